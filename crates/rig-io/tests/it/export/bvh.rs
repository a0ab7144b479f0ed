//! Plain BVH.

use glam::{Mat4, Quat, Vec3};
use rig_io::{Character, Clip, ExportFormat};
use serde_json::json;
use spring_rig::Joint;

use super::bvh_reader::Bvh;
use super::*;
use crate::characters::figure;
use crate::doll::{directions, widest};

/// Checks that every joint is within 0.5 mm (as on an adult) at every frame, by both readings of position channels.
#[track_caller]
fn check(character: &Character, clip: &Clip) -> (Bvh, Vec<String>) {
    let (bytes, warnings) = exported(character, clip, &options(ExportFormat::Bvh)).unwrap();
    let (bvh, skeleton) = (Bvh::parse(&bytes), &character.scene().skeleton);
    assert!((bvh.frame_time * FPS - 1.0).abs() < 1e-9);
    assert_eq!(bvh.rows.len() - 1, (f64::from(clip.duration()) * FPS).round() as usize);
    let node = |name: &str| skeleton.bones().iter().position(|bone| bone.name == name);
    let pairs: Vec<_> = bvh.entries.iter().enumerate().filter_map(|(i, entry)| Some((i, node(&entry.name)?))).collect();
    assert!(pairs.len() > 40, "only {} joints kept their names", pairs.len());
    for (frame, adds_offset) in (0..bvh.rows.len()).flat_map(|frame| [(frame, false), (frame, true)]) {
        let (theirs, ours) = (bvh.posed(frame, adds_offset), skeleton.scene_matrices(&pose_at(character, clip, frame)));
        for &(entry, node) in &pairs {
            let miss = theirs[entry].0.as_vec3().distance(Vec3::from_slice(&ours[node][3]));
            let millimetres = miss / character.rig().height() * 1750.0;
            assert!(millimetres < 0.5, "{} is {millimetres} mm off in frame {frame}", bvh.entries[entry].name);
        }
    }
    (bvh, warnings)
}

fn with_positions(bvh: &Bvh) -> Vec<&str> {
    bvh.entries.iter().filter(|entry| entry.channels.len() == 6).map(|entry| entry.name.as_str()).collect()
}

#[test]
fn the_skeleton_keeps_its_names_and_its_tree() {
    let (bvh, warnings) = check(&MANNEQUIN, &dance(&MANNEQUIN, 40, 1.0));
    assert_eq!((with_positions(&bvh), warnings), (vec!["pelvis"], vec![]));
    let bones = MANNEQUIN.scene().skeleton.bones();
    for entry in &bvh.entries[1..] {
        let bone = bones.iter().find(|bone| bone.name == entry.name).unwrap();
        assert_eq!(bones[bone.parent.unwrap()].name, bvh.entries[entry.parent.unwrap()].name);
    }
}

#[test]
fn an_armature_may_be_scaled_turned_and_mirrored() {
    let turn = Quat::from_rotation_y(1.1).to_array();
    for scale in [[0.01; 3], [100.0; 3], [-1.0, 1.0, 1.0]] {
        let mut model = figure();
        let children = [node_of(Joint::Pelvis)];
        let armature =
            json!({ "scale": scale, "rotation": turn, "translation": [0.03, 0, 0.02], "children": children });
        model.json["scenes"][0]["nodes"][0] = model.push("nodes", armature).into();
        let character = Character::new(model.read(), None).unwrap();
        let (bvh, _) = check(&character, &dance(&character, 20, 1.0));
        assert_eq!(with_positions(&bvh), ["pelvis"], "{scale:?}");
    }
}

#[test]
fn shifted_and_stretched_bones_are_right_in_every_reader() {
    let clip = clip_of(&MANNEQUIN, 20, |share, pose| {
        turn(pose, Joint::LeftShoulder, Vec3::new(20.0, 50.0, -40.0) * share);
        turn(pose, Joint::RightKnee, Vec3::X * 70.0 * share);
        shift(pose, Joint::LeftElbow, Vec3::new(0.1, 0.05, 0.0) * share);
        pose[node_of(Joint::RightHip)].scale = [1.0, 1.0 + share, 1.0 - 0.3 * share];
        pose[node_of(Joint::RightWrist)].scale = [1.0 - share; 3];
    });
    let (bvh, warnings) = check(&MANNEQUIN, &clip);
    assert_warned(&warnings, "shifts or stretches");
    let elbow = &bvh.entries[bvh.find("left_elbow")];
    assert!(bvh.entries[elbow.parent.unwrap()].name.starts_with("slide") && elbow.offset.x > 0.2);
    let again = reopened("a.bvh", &exported(&MANNEQUIN, &clip, &options(ExportFormat::Bvh)).unwrap().0);
    let name = |joint| again.scene().skeleton.bones()[again.rig().definition().map[joint].unwrap()].name.as_str();
    assert_eq!(Joint::ALL.map(name), Joint::ALL.map(Joint::name));
}

#[test]
fn curves_do_not_jump_in_a_full_turn_or_through_gimbal_lock() {
    // One turn about each axis in turn passes through 90° on the middle axis of every order.
    let clip = clip_of(&MANNEQUIN, 217, |share, pose| {
        turn(pose, Joint::Pelvis, Vec3::Y * 720.0 * share);
        turn(pose, Joint::LeftShoulder, Vec3::AXES[(share * 2.999) as usize] * 1080.0 * share);
        turn(pose, Joint::RightShoulder, Vec3::new(180.0 * share, 0.3, 0.2));
    });
    let (bvh, _) = check(&MANNEQUIN, &clip);
    for (frame, rows) in bvh.rows.windows(2).enumerate() {
        let step = rows[0].iter().zip(&rows[1]).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
        assert!(step < 5.1, "a channel moves by {step}° after frame {frame}");
    }
    let rest = MANNEQUIN.scene().skeleton.rest_pose();
    for (frame, joint) in (0..bvh.rows.len()).flat_map(|frame| Joint::ALL.map(|joint| (frame, joint))) {
        let [now, rest] = [&pose_at(&MANNEQUIN, &clip, frame), &rest].map(|pose| {
            Quat::from_mat4(&Mat4::from_cols_array_2d(&MANNEQUIN.scene().skeleton.scene_matrices(pose)[node_of(joint)]))
        });
        let read = bvh.posed(frame, false)[bvh.find(joint.name())].1.as_quat();
        assert!(degrees_between(read, now * rest.inverse()) < 0.1, "{joint} in frame {frame}");
    }
}

#[test]
fn a_bvh_written_again_keeps_its_frames() {
    let (first, _) = exported(&MANNEQUIN, &dance(&MANNEQUIN, 31, 1.0), &options(ExportFormat::Bvh)).unwrap();
    let character = reopened("first.bvh", &first);
    let (again, _) = check(&character, &character.scene().clips[0]);
    let names = |bvh: &Bvh| bvh.entries.iter().map(|entry| entry.name.clone()).collect::<Vec<_>>();
    assert_eq!((again.rows.len(), names(&again)), (31, names(&Bvh::parse(&first))));
}

#[test]
fn no_name_can_break_a_file() {
    let names =
        ["two words", "{", "a}b", "\"it's\"", "new\nJOINT line\r", "ROOT_MOTION", "", "two_words", "頭\u{2028}"];
    let names = [&names[..], &["End Site", "neck", "\0"]].concat();
    let mut model = figure();
    let renamed = &Joint::ALL[5..][..names.len()];
    renamed.iter().zip(&names).for_each(|(&joint, &name)| model.json["nodes"][node_of(joint)]["name"] = name.into());
    let character = Character::with_map(model.read(), &MANNEQUIN.rig().definition().map).unwrap();
    let (bvh, warnings) = check(&character, &dance(&character, 3, 1.0));
    assert_warned(&warnings, "\"two words\"");
    assert!(warnings.iter().all(|warning| !warning.contains('\n')));
    assert_eq!(bvh.entries[bvh.entries[bvh.find("two_words")].parent.unwrap()].name, "right_elbow");

    let poses = [0, 1].map(|frame| pose_at(&character, &dance(&character, 2, 1.0), frame));
    let clip = Clip::from_frames(&names.concat(), FPS, character.scene(), &poses, &[]);
    for &format in ExportFormat::ALL {
        let (bytes, _) = exported(&character, &clip, &options(format)).unwrap();
        let scene = Folder::new().open(&format!("a.{}", format.extension()), bytes).unwrap();
        let last = scene.clips.last().unwrap();
        assert!((last.duration() - clip.duration()).abs() < 1e-6, "{format:?}");
        if matches!(format, ExportFormat::Glb | ExportFormat::Gltf) {
            assert_eq!((last.name(), &scene.skeleton), (clip.name(), &character.scene().skeleton));
        }
    }
}

#[test]
fn names_hold_nothing_that_three_js_takes_for_a_path_and_still_map_back() {
    let mut model = figure();
    for node in model.json["nodes"].as_array_mut().unwrap() {
        node["name"] = format!("left_ik_mixamorig:{}", node["name"].as_str().unwrap()).into();
    }
    for (joint, name) in [(Joint::Torso, "rig/spine:[1]"), (Joint::Chest, "chest.bones"), (Joint::LeftHip, "thigh.L")] {
        model.json["nodes"][node_of(joint)]["name"] = name.into();
    }
    let character = Character::new(model.read(), None).unwrap();
    let clip = dance(&character, 5, 1.0);
    let again = reopened("a.bvh", &exported(&character, &clip, &options(ExportFormat::Bvh)).unwrap().0);
    assert_eq!(again.warnings(), [""; 0]);
    let name = |joint| again.scene().skeleton.bones()[again.rig().definition().map[joint].unwrap()].name.as_str();
    let names = [Joint::Pelvis, Joint::Torso, Joint::Chest, Joint::LeftHip].map(name);
    assert_eq!(names, ["pelvis", "rig_spine__1_", "chest_bones", "thigh.L"]);
    let back = rig_io::retarget(&again.scene().clips[0], &again, &character);
    let [made, back] = [&clip, &back].map(|clip| directions(&character, &pose_at(&character, clip, 3)));
    assert!(widest(&made, &back) < 1.0, "{}°", widest(&made, &back));
}

#[test]
fn a_face_is_said_to_be_left_out() {
    let (scene, mut weights) = (MANNEQUIN.scene(), MANNEQUIN.scene().rest_weights());
    weights.iter_mut().flatten().for_each(|weight| *weight = 0.5);
    let clip = Clip::from_frames("smile", FPS, scene, &[scene.skeleton.rest_pose()], &[weights]);
    assert_warned(&check(&MANNEQUIN, &clip).1, "no face weights");
}

#[test]
fn a_rate_that_would_be_refused_on_reading_is_not_written() {
    let mut options = options(ExportFormat::Bvh);
    options.fps = Some(0.2);
    crate::model::assert_refused(exported(&MANNEQUIN, &dance(&MANNEQUIN, 151, 1.0), &options), "needs over 0.2");
}
