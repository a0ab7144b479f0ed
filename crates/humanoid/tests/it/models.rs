//! Models that a host describes itself.

use humanoid::{HumanBone, Humanoid, ModelDef};

use crate::MANNEQUIN;

#[test]
fn the_right_side_mirrors_the_left() {
    let bone = HumanBone::from_name("rightRingDistal").unwrap();
    assert_eq!((bone, bone.parent()), (HumanBone::RightRingDistal, Some(HumanBone::RightRingIntermediate)));
    assert_eq!(HumanBone::RightShoulder.parent(), Some(HumanBone::UpperChest));
    assert!(HumanBone::ALL.into_iter().all(|bone| format!("{bone:?}").eq_ignore_ascii_case(bone.name())));
}

#[test]
fn lists_that_do_not_fit_each_other_are_refused_with_their_place() {
    let refusal = |spoil: fn(&mut ModelDef)| {
        let mut model = MANNEQUIN.model().clone();
        spoil(&mut model);
        Humanoid::new(model, &Default::default()).unwrap_err().to_string()
    };
    assert!(refusal(|model| model.instances[0].mesh = 9).starts_with("instances[0]: there is no mesh 9"));
    assert!(refusal(|model| model.instances[1].weights.clear()).starts_with("instances[1]: each morph target"));
    assert!(refusal(|model| model.skins[0].inverse_binds.clear()).starts_with("skins[0]: each joint needs"));
    assert!(refusal(|model| model.meshes[0].primitives[0].positions.clear()).contains("there is no vertex"));
    assert!(refusal(|model| model.vrm.bones.push((HumanBone::Jaw, 999))).starts_with("jaw: there is no node 999"));
}
