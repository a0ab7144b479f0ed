//! Which bone is which joint.

use fastrand::Rng;
use glam::Quat;
use spring_rig::{BoneMap, Joint, Rig, RigDef, Transform};

use crate::doll::{Build, Doll, Node, all_conventions, between};

const SEEDS: u64 = 40;
/// Every limb hangs from the root, so that only names can tell what it is.
const FLAT: [&str; 3] = ["Rigify, deforming bones", "Rigify, flattened", "Auto-Rig Pro, deforming bones"];

/// A doll of any build, dressed and jumbled, and a stage of any unit and facing.
pub fn disguised(convention: &str, seed: u64) -> (Doll, Transform) {
    let mut rng = Rng::with_seed(seed);
    let build = Build::random(&mut rng);
    let mut doll = Doll::new(convention, &build);
    doll.dress(&build, &mut rng);
    doll.jumble(&mut rng);
    let stage = Transform {
        translation: [between(&mut rng, -2.0, 2.0), 0.0, 0.0],
        rotation: Quat::from_rotation_y(between(&mut rng, -3.2, 3.2)).into(),
        scale: [[0.01, 1.0, 39.37, 100.0][rng.usize(..4)]; 3],
    };
    (doll, stage)
}

/// The joints that `map` gets wrong, among those that are `judged`.
fn mistakes(doll: &Doll, map: &BoneMap, judged: impl Fn(Joint) -> bool) -> Vec<String> {
    let truth = doll.nodes.iter().enumerate().filter_map(|(index, node)| Some((node.joint?, index)));
    let name = |bone: Option<usize>| bone.and_then(|bone| doll.nodes.get(bone)).map_or("nothing", |node| &node.name);
    let wrong = truth.filter(|&(joint, bone)| judged(joint) && map[joint] != Some(bone));
    wrong.map(|(joint, _)| format!("{joint} is {}", name(map[joint]))).collect()
}

/// Runs every convention but those `excused` through `change`, and checks the joints that are `judged`.
fn check_all(excused: &[&str], judged: fn(Joint) -> bool, change: impl Fn(&mut Doll, &mut Transform, u64)) {
    let mut failures = Vec::new();
    for (convention, _) in all_conventions().filter(|(title, _)| !excused.contains(title)) {
        let failed = (0..SEEDS).filter_map(|seed| {
            let (mut truth, mut stage) = disguised(convention, seed);
            let mut doll = truth.clone();
            change(&mut doll, &mut stage, seed);
            // Mistakes are reported under the names that the bones had.
            truth.nodes.extend_from_slice(&doll.nodes[truth.nodes.len()..]);
            truth.nodes.iter_mut().zip(&doll.nodes).for_each(|(node, changed)| node.joint = changed.joint);
            let wrong = match RigDef::find(&doll.skeleton(stage), &doll.hints()) {
                Ok(found) => {
                    Rig::new(&found.definition).unwrap();
                    mistakes(&truth, &found.definition.map, judged)
                }
                Err(refusal) => vec![refusal.to_string(), mistakes(&truth, &refusal.guess, judged).join(", ")],
            };
            (!wrong.is_empty()).then(|| format!("seed {seed}: {}", wrong.join(", ")))
        });
        let failed: Vec<String> = failed.collect();
        failures.extend(failed.first().map(|first| format!("{convention}, {} of {SEEDS}; {first}", failed.len())));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn is_required(joint: Joint) -> bool {
    !joint.is_optional()
}

/// Which of several spine bones are the torso and the chest is a matter of taste.
fn is_clear_cut(joint: Joint) -> bool {
    !matches!(joint, Joint::Torso | Joint::Chest)
}

#[test]
fn every_convention_maps_whatever_its_build_unit_facing_order_and_extras() {
    check_all(&[], is_clear_cut, |_, _, _| ());
}

#[test]
fn names_may_be_prefixed_numbered_or_in_one_case() {
    check_all(&[], is_clear_cut, |doll, _, seed| {
        for (index, node) in doll.nodes.iter_mut().enumerate() {
            node.name = match seed % 7 {
                5 => format!("LittleGirl_{}", node.name.replace(':', "_")),
                6 => format!("{} (Sword Man)", node.name),
                0 => format!("{}_0{index}", node.name.replace(':', "")),
                1 => format!("Left Hand Man:{}", node.name),
                2 => format!("Armature_{}", node.name.replace([' ', ':'], "_")),
                3 => node.name.to_lowercase(),
                _ => node.name.to_uppercase(),
            };
        }
    });
}

#[test]
fn shape_alone_finds_the_limbs_and_the_head() {
    // A fitted mesh has its skin on collision volumes, which only their names tell from joints.
    check_all(&[&FLAT[..], &["Second Life, fitted mesh"]].concat(), is_required, |doll, _, seed| {
        let mut rng = Rng::with_seed(seed);
        for (index, node) in doll.nodes.iter_mut().enumerate() {
            node.name = match seed % 3 {
                0 => String::new(),
                1 => format!("Bone.{index:03}"),
                _ => format!("{:x}", rng.u64(..)),
            };
        }
    });
}

#[test]
fn a_pair_of_bones_named_for_the_wrong_sides_is_outvoted() {
    check_all(&FLAT, is_required, |doll, _, seed| {
        let joint = [Joint::LeftShoulder, Joint::LeftElbow, Joint::LeftWrist, Joint::LeftHip, Joint::LeftKnee]
            [seed as usize % 5];
        let [left, right] = [joint, joint.opposite()].map(|joint| doll.node_of(joint));
        let [left, right] = doll.nodes.get_disjoint_mut([left, right]).unwrap();
        std::mem::swap(&mut left.name, &mut right.name);
    });
}

#[test]
fn a_mirrored_character_s_left_is_where_it_is_seen() {
    check_all(&[], is_clear_cut, |doll, stage, _| {
        stage.scale[0] *= -1.0;
        doll.nodes.iter_mut().for_each(|node| node.joint = node.joint.map(Joint::opposite));
    });
}

#[test]
fn bare_pivots_above_each_bone_are_passed_over() {
    check_all(&[], is_required, |doll, _, _| {
        for bone in 0..doll.nodes.len() {
            for kind in
                ["Translation", "PreRotation"].into_iter().take(if doll.nodes[bone].weight > 0.0 { 2 } else { 0 })
            {
                let name = format!("{}_$AssimpFbx$_{kind}", doll.nodes[bone].name);
                doll.nodes.push(Node { name, weight: 0.0, joint: None, ..doll.nodes[bone].clone() });
                doll.nodes[bone].parent = Some(doll.nodes.len() - 1);
            }
        }
    });
}

#[test]
fn a_helper_with_a_joint_s_name_and_place_is_passed_over_whatever_its_skin() {
    let conventions = ["Mixamo", "Unreal", "Character Creator", "Biped", "DAZ", "MakeHuman"];
    let helpers = [
        "=knee > Ankle_{L|R}@knee~ankle~ankle~ankle~ankle",
        "=knee > Foot_{L|R}@ankle",
        "=elbow > Wrist_{L|R}@wrist",
        "=elbow > Hand_{L|R}_Middle@wrist~knuckle~wrist",
        "=hip > Knee_{L|R}@knee",
        "=shoulder > Elbow_{L|R}@elbow",
        "=collar > UpperArm_{L|R}@shoulder",
        "=pelvis > Thigh_{L|R}@hip",
    ];
    let mut failures = Vec::new();
    for (convention, helper) in conventions.iter().flat_map(|it| helpers.map(|helper| (it, helper))) {
        for (seed, weight) in (0..).zip([0.0, 0.3, 100.0, 2000.0]) {
            let mut rng = Rng::with_seed(seed);
            let build = Build::random(&mut rng);
            let mut doll = Doll::new(convention, &build);
            doll.add(helper, &build);
            doll.nodes.iter_mut().rev().take(2).for_each(|node| node.weight = weight);
            doll.jumble(&mut rng);
            let map = RigDef::find(&doll.skeleton(Transform::IDENTITY), &doll.hints()).unwrap().definition.map;
            let wrong = mistakes(&doll, &map, is_clear_cut);
            failures.extend(wrong.first().map(|wrong| format!("{convention}, {helper}, {weight}: {wrong}")));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn with_no_names_a_marker_that_has_the_face_s_skin_is_not_the_head() {
    for (seed, knows_centres) in (0..SEEDS).zip([false, true].into_iter().cycle()) {
        let (mut truth, stage) = disguised("Mixamo", seed);
        let marker = truth.nodes.iter().position(|node| node.name.ends_with("HeadTop_End")).unwrap();
        let (head, is_inside) = (truth.node_of(Joint::Head), seed % 4 == 3 || seed % 16 == 0);
        let skull = truth.nodes[marker].at - truth.nodes[head].at;
        truth.nodes[marker].at -= skull * if is_inside { 0.9 } else { 0.0 };
        let mut doll = truth.clone();
        doll.nodes.iter_mut().for_each(|node| node.name.clear());
        (doll.nodes[marker].weight, doll.nodes[head].weight) = (900.0, 200.0);
        let mut hints = doll.hints();
        if seed % 8 == 0 {
            hints.skin_weights.clear();
        } else if knows_centres {
            hints.skin_centres = vec![Some([0.0; 3]); doll.nodes.len()];
            for (bone, share) in [(marker, 0.6), (head, 0.27)] {
                let Node { at, orientation, .. } = doll.nodes[bone];
                let centre = doll.nodes[head].at + share * skull;
                hints.skin_centres[bone] = Some((orientation.inverse() * (centre - at)).into());
            }
        }
        let map = RigDef::find(&doll.skeleton(stage), &hints).unwrap().definition.map;
        assert_eq!(mistakes(&truth, &map, is_required), [""; 0], "seed {seed}");
    }
}

#[test]
fn with_no_names_and_no_skin_foot_controls_are_not_legs() {
    let controls = [
        "",
        "Root > a{L|R}@toe, b{L|R}@heel, c{L|R}@ball, d{L|R}@ankle",
        "Root > a{L|R}@ankle, b{L|R}@heel, c{L|R}@toe, d{L|R}@ball, e{L|R}@ankle",
        "Root > a{L|R}@heel, b{L|R}@ankle, c{L|R}@pole",
        "Root > a{L|R}@ankle, b{L|R}@knee, c{L|R}@hip",
    ];
    let mut failures = Vec::new();
    for (chains, seed) in controls.iter().flat_map(|chains| (0..SEEDS).map(move |seed| (chains, seed))) {
        let mut rng = Rng::with_seed(seed);
        let build = Build::stubby(between(&mut rng, 0.25, 1.0));
        let mut truth = Doll::new("Unity", &build);
        truth.add(chains, &build);
        truth.jumble(&mut rng);
        let mut doll = truth.clone();
        doll.nodes.iter_mut().for_each(|node| (node.name, node.weight) = Default::default());
        let found = RigDef::find(&doll.skeleton(Transform::IDENTITY), &doll.hints());
        let wrong =
            found.map_or_else(|it| vec![it.to_string()], |it| mistakes(&truth, &it.definition.map, is_required));
        failures.extend((!wrong.is_empty()).then(|| format!("{chains}, seed {seed}: {wrong:?}")));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_flat_skeleton_with_no_names_is_refused_and_not_misread() {
    let mut failures = Vec::new();
    for (convention, seed) in FLAT.into_iter().flat_map(|convention| (0..SEEDS).map(move |seed| (convention, seed))) {
        let (truth, stage) = disguised(convention, seed);
        let mut doll = truth.clone();
        doll.nodes.iter_mut().for_each(|node| node.name.clear());
        let found = RigDef::find(&doll.skeleton(stage), &doll.hints());
        let wrong = found.map_or(Vec::new(), |found| mistakes(&truth, &found.definition.map, is_required));
        failures.extend((!wrong.is_empty()).then(|| format!("{convention}, seed {seed}: {wrong:?}")));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_leg_of_three_long_bones_bends_at_its_forward_knee_and_ends_at_its_foot() {
    for names in
        [["Thigh", "Shin", "Hock", "Foot"], ["UpLeg", "Leg", "Leg2", "Foot"], ["Thigh", "Calf", "HorseLink", "Foot"]]
    {
        let mut doll = Doll::default();
        let trunk = all_conventions().next().unwrap().1.split("mixamorig:Hips > ").next().unwrap();
        let [hip, knee, hock, foot] = names;
        let leg = format!(
            "=pelvis > {{L|R}}_{hip}=hip, {{L|R}}_{knee}=knee, {{L|R}}_{hock}@ankle, {{L|R}}_{foot}=ankle, {{L|R}}_Toe@ball"
        );
        doll.add(&format!("{trunk}{leg}"), &Build::adult());
        for node in &mut doll.nodes {
            match node.name.split_once('_').map(|it| it.1) {
                Some(name) if name == knee => (node.at.y, node.at.z) = (0.6, 0.15),
                Some(name) if name == hock => (node.at.y, node.at.z) = (0.35, -0.12),
                _ => (),
            }
        }
        let map = RigDef::find(&doll.skeleton(Transform::IDENTITY), &doll.hints()).unwrap().definition.map;
        assert_eq!(mistakes(&doll, &map, is_required), [""; 0], "{names:?}");
    }
}

#[test]
fn an_end_marker_behind_the_heel_does_not_exchange_the_sides() {
    let mut doll = Doll::new("Feet on the root", &Build::adult());
    for node in &mut doll.nodes {
        node.at.z = if node.name.starts_with("Foot") && node.name.ends_with("end") { -0.2 } else { 0.0 };
    }
    let found = RigDef::find(&doll.skeleton(Transform::IDENTITY), &doll.hints()).unwrap();
    assert_eq!(mistakes(&doll, &found.definition.map, is_clear_cut), [""; 0]);
}

#[test]
fn the_spine_is_shared_out_from_below() {
    for (convention, _) in all_conventions() {
        let doll = Doll::new(convention, &Build::adult());
        let map = RigDef::find(&doll.skeleton(Transform::IDENTITY), &doll.hints()).unwrap().definition.map;
        assert_eq!(mistakes(&doll, &map, |_| true), [""; 0], "{convention}");
    }
}

#[test]
fn a_fixed_joint_is_kept_and_the_rest_are_found_around_it() {
    let doll = Doll::new("SMPL", &Build::adult());
    let hand = doll.nodes.iter().position(|node| node.name == "left_hand");
    let mut hints = doll.hints();
    hints.fixed.extend([(Joint::LeftWrist, hand), (Joint::Neck, None)]);
    let found = RigDef::find(&doll.skeleton(Transform::IDENTITY), &hints).unwrap();
    assert_eq!(mistakes(&doll, &found.definition.map, |_| true), ["neck is nothing", "left_wrist is left_hand"]);
    assert_eq!(found.warnings, [""; 0]);
}

#[test]
fn a_lopsided_character_is_taken_with_a_warning() {
    let mut doll = Doll::new("Unity", &Build::adult());
    let wrist = doll.node_of(Joint::LeftWrist);
    doll.nodes[wrist].at.x += 0.2;
    let found = RigDef::find(&doll.skeleton(Transform::IDENTITY), &doll.hints()).unwrap();
    assert_eq!(mistakes(&doll, &found.definition.map, is_clear_cut), [""; 0]);
    assert!(found.warnings.concat().contains("differ in length"), "{:?}", found.warnings);
}

#[test]
fn of_two_characters_one_is_taken_whole() {
    for seed in 0..SEEDS {
        let (build, mut doll) = (Build::adult(), Doll::default());
        (0..2).for_each(|_| doll.add(all_conventions().next().unwrap().1, &build));
        let half = doll.nodes.len() / 2;
        doll.nodes[half..].iter_mut().for_each(|node| node.at.x += 0.7);
        doll.jumble(&mut Rng::with_seed(seed));
        let found = RigDef::find(&doll.skeleton(Transform::IDENTITY), &doll.hints()).unwrap();
        let root = |bone| std::iter::successors(bone, |&bone: &usize| doll.nodes[bone].parent).last();
        let roots = Joint::ALL.map(|joint| root(found.definition.map[joint]));
        assert_eq!(roots, [roots[0]; 19], "seed {seed}");
        assert!(found.warnings.concat().contains("more than one humanoid"), "{:?}", found.warnings);
    }
}
