//! Portable poses, and the bones that they need beyond the puppet's.

use glam::{Quat, Vec3};
use humanoid::{HumanBone, HumanPose};
use rig_io::Character;
use serde_json::json;
use spring_rig::Transform;

use crate::characters::MANNEQUIN;
use crate::doll::{Doll, degrees_apart, directions, origin, turn, widest};

pub fn random_pose(seed: u64, character: &Character) -> HumanPose {
    let (mut random, mut pose) = (fastrand::Rng::with_seed(seed), HumanPose::default());
    for bone in HumanBone::ALL {
        let turn = turn(&mut random, 0.7);
        pose[bone] = if character.bone(bone).is_some() { turn } else { Quat::IDENTITY }.into();
    }
    pose.hips = [random.f32(), -0.3 * random.f32(), random.f32()];
    pose
}

pub fn posed(character: &Character, human: &HumanPose) -> Vec<Transform> {
    let mut pose = character.scene().skeleton.rest_pose();
    character.from_human(human, &mut pose);
    pose
}

/// The doll as a VRM of either version, with names that say nothing. Version 0.x faces −Z.
pub fn vrm(doll: &Doll, is_old: bool) -> Character {
    let mut doll = doll.clone().renamed(|_| String::new());
    let bones = HumanBone::ALL.into_iter().filter_map(|bone| Some((bone.name(), MANNEQUIN.bone(bone)?)));
    let extensions = if is_old {
        doll.armature["rotation"] = json!([0, 1, 0, 0]);
        let old = |name: &str| name.replace("ThumbProximal", "ThumbIntermediate").replace("Metacarpal", "Proximal");
        let list: Vec<_> = bones.map(|(name, node)| json!({ "bone": old(name), "node": node })).collect();
        json!({ "VRM": { "humanoid": { "humanBones": list } } })
    } else {
        let map: serde_json::Map<_, _> = bones.map(|(name, node)| (name.into(), json!({ "node": node }))).collect();
        json!({ "VRMC_vrm": { "humanoid": { "humanBones": map } } })
    };
    let mut model = doll.model();
    model.json["extensions"] = extensions;
    Character::new(model.read(), None).unwrap()
}

fn nodes(character: &Character, wanted: impl Fn(HumanBone) -> bool) -> Vec<Option<usize>> {
    HumanBone::ALL.into_iter().filter(|&bone| wanted(bone)).map(|bone| character.bone(bone)).collect()
}

#[test]
fn the_mannequin_has_its_fingers_toes_and_eyes() {
    let name = |bone| MANNEQUIN.bone(bone).map(|node| MANNEQUIN.scene().skeleton.bones()[node].name.as_str());
    assert_eq!(name(HumanBone::LeftThumbMetacarpal), Some("left_thumb_1"));
    assert_eq!(name(HumanBone::RightLittleDistal), Some("right_little_3"));
    assert_eq!(name(HumanBone::RightToes), Some("right_toes"));
    assert_eq!(name(HumanBone::LeftEye), Some("left_eye"));
    let absent: Vec<_> = HumanBone::ALL.into_iter().filter(|&bone| name(bone).is_none()).collect();
    assert_eq!(absent, [HumanBone::UpperChest, HumanBone::Jaw]);
}

#[test]
fn fingers_are_found_by_a_vrm_s_map_by_name_and_by_shape() {
    let with_palm = Doll::new().split("left_index_1").split("left_index_1");
    let characters = [
        vrm(&Doll::new(), true),
        vrm(&Doll::new(), false),
        Doll::new().renamed(|name| format!("Spring_{}", name.replace("little", "Pinky"))).character(),
        Doll::new().a_pose().renamed(|_| String::new()).character(),
    ];
    for (case, character) in characters.iter().enumerate() {
        assert_eq!(nodes(character, HumanBone::is_finger), nodes(&MANNEQUIN, HumanBone::is_finger), "case {case}");
    }
    let knuckle = HumanBone::LeftIndexProximal;
    assert_eq!(with_palm.character().bone(knuckle), MANNEQUIN.bone(knuckle));
}

#[test]
fn the_default_is_a_t_pose_on_every_rig() {
    let expected =
        [Vec3::X, Vec3::X, Vec3::NEG_Y, Vec3::NEG_Y, Vec3::X].map(|way| [way, way * Vec3::new(-1.0, 1.0, 1.0)]);
    for (name, doll) in Doll::all() {
        let off = widest(&directions(&doll, &posed(&doll, &HumanPose::default())), expected.as_flattened());
        assert!(off < 0.05, "{name}: {off}°");
    }
}

#[test]
fn one_pose_makes_the_same_gesture_on_every_rig_and_reads_back() {
    let vrms = [("VRM 0.x", vrm(&Doll::new(), true)), ("VRM 1.0", vrm(&Doll::new(), false))];
    for (seed, (name, doll)) in (0..).zip(Doll::all().into_iter().chain(vrms)) {
        let human = random_pose(seed, &MANNEQUIN);
        let pose = posed(&doll, &human);
        let off = widest(&directions(&doll, &pose), &directions(&MANNEQUIN, &posed(&MANNEQUIN, &human)));
        assert!(off < 0.05, "{name}: {off}°");
        let back = doll.to_human(&pose);
        for bone in HumanBone::ALL {
            assert!(degrees_apart(back[bone], human[bone]) < 0.05, "{name}: {bone:?}");
        }
        assert!(Vec3::from(back.hips).distance(human.hips.into()) < 1e-4, "{name}");
    }
}

#[test]
fn a_rotation_means_what_vrm_says() {
    let mut human = HumanPose::default();
    human[HumanBone::LeftUpperArm] = Quat::from_rotation_y(-std::f32::consts::FRAC_PI_2).into();
    let doll = vrm(&Doll::new(), true);
    assert!(widest(&directions(&doll, &posed(&doll, &human))[..1], &[Vec3::Z]) < 0.05, "the left arm points forward");
}

#[test]
fn loose_feet_stay_on_their_legs() {
    let (loose, human) = (Doll::new().loose_feet().character(), random_pose(1, &MANNEQUIN));
    let toes = |who: &Character| origin(who, &posed(who, &human), who.bone(HumanBone::LeftToes).unwrap());
    assert!(toes(&loose).distance(toes(&MANNEQUIN)) < 1e-4);
}

#[test]
fn a_shin_points_at_a_loose_foot_that_was_moved_alone() {
    let loose = Doll::new().loose_feet().character();
    let mut pose = loose.scene().skeleton.rest_pose();
    pose[loose.bone(HumanBone::LeftFoot).unwrap()].translation[2] -= 0.2;
    let copy = posed(&MANNEQUIN, &loose.to_human(&pose));
    assert!(widest(&directions(&loose, &pose), &directions(&MANNEQUIN, &copy)) < 0.05);
}

#[test]
fn an_upper_chest_folds_into_a_short_spine() {
    let mut human = HumanPose::default();
    human[HumanBone::UpperChest] = Quat::from_rotation_x(0.5).into();
    let back = MANNEQUIN.to_human(&posed(&MANNEQUIN, &human));
    assert!(degrees_apart(back[HumanBone::Chest], human[HumanBone::UpperChest]) < 0.05);
    assert!(degrees_apart(back[HumanBone::Neck], human[HumanBone::Neck]) < 0.05);
}

#[test]
fn a_twist_bone_takes_its_share_of_the_wrist() {
    let doll = Doll::new().split("left_wrist").character();
    let mut human = HumanPose::default();
    human[HumanBone::LeftHand] = Quat::from_rotation_x(1.0).into();
    let twist_bone = doll.scene().skeleton.bones()[doll.bone(HumanBone::LeftHand).unwrap()].parent.unwrap();
    assert!(degrees_apart(posed(&doll, &human)[twist_bone].rotation, Quat::from_rotation_x(0.5).into()) < 0.05);
}
