//! The gaze: on eye bones, through a VRM's look-at and on morph targets, and from one of those to another.

use glam::{Quat, Vec2, Vec3};
use humanoid::HumanBone::{LeftEye, RightEye};
use rig_io::{Character, Clip, Features, retarget};
use serde_json::{Value, json};
use spring_rig::Transform;

use crate::characters::{MANNEQUIN, figure};
use crate::doll::Doll;
use crate::faces::{face, target};
use crate::features::{Shown, assert_face, at_rest, over, preset, show};
use crate::vrma::{face_animation, opened, played, written};

fn gaze(left: f32, up: f32) -> [(&'static str, f32); 3] {
    [("gaze", 1.0), ("gazeLeft", left), ("gazeUp", up)]
}

/// Degrees to the left and up, of the left eye and of the right.
#[track_caller]
fn assert_eyes(character: &Character, pose: &[Transform], expected: [[f32; 2]; 2]) {
    let human = character.to_human(pose);
    for (eye, expected) in [LeftEye, RightEye].into_iter().zip(expected) {
        let aim = Quat::from_array(human[eye]) * Vec3::Z;
        let found = Vec2::new(aim.x.atan2(aim.z), aim.y.asin()).map(f32::to_degrees);
        assert!(found.distance(expected.into()) < 0.1, "{eye:?} is at {found}, not {expected:?}");
    }
}

/// In either version: inward 40° gives 8°, outward 12°, down 20°, and up is at its most, 5°, from 10°.
fn mapped() -> [Character; 2] {
    let maps = |prefix: &str, [input, output]: [&str; 2]| -> Value {
        let maps =
            [("HorizontalInner", 40, 8), ("HorizontalOuter", 40, 12), ("VerticalDown", 40, 20), ("VerticalUp", 10, 5)];
        maps.into_iter()
            .map(|(name, from, to)| (format!("{prefix}{name}"), json!({ input: from, output: to })))
            .collect()
    };
    let old = json!({ "VRM": { "firstPerson": maps("lookAt", ["xRange", "yRange"]) } });
    let new = json!({ "VRMC_vrm": { "lookAt": maps("rangeMap", ["inputMaxValue", "outputScale"]) } });
    [old, new].map(|extensions| face(|_| String::new(), extensions))
}

/// Looks by expressions, which are full at 40° sideways and at 20° up.
fn painted() -> Character {
    let map = |input: u8| json!({ "inputMaxValue": input, "outputScale": 1 });
    let look_at = json!({ "type": "expression", "rangeMapHorizontalOuter": map(40), "rangeMapVerticalUp": map(20) });
    let presets = json!({
        "lookLeft": preset(&["mouthLeft"]), "lookRight": preset(&["mouthRight"]), "lookUp": preset(&["browInnerUp"]),
    });
    face(|_| String::new(), json!({ "VRMC_vrm": { "lookAt": look_at, "expressions": { "preset": presets } } }))
}

#[test]
fn eye_bones_follow_whatever_their_axes() {
    for (_, character) in Doll::all() {
        assert_eyes(&character, &show(&character, &gaze(30.0, -20.0)).0, [[30.0, -20.0]; 2]);
    }
    let between = Vec3::from(Features::new(&MANNEQUIN, &[]).between_eyes().unwrap());
    assert!(between.distance(Vec3::new(0.0, 1.745, 0.0615)) < 1e-3, "{between}");
    let blind = Doll::new().renamed(|name| name.replace("eye", "ear")).character();
    assert_eq!(Features::new(&blind, &[]).between_eyes(), None);
}

#[test]
fn a_gaze_replaces_its_share_of_the_pose_s_own() {
    let half = [("gaze", 0.5), ("gazeLeft", -10.0)];
    assert_eyes(&MANNEQUIN, &over(show(&MANNEQUIN, &gaze(30.0, 0.0)), &MANNEQUIN, &half).0, [[10.0, 0.0]; 2]);
    assert_face(&over(show(&MANNEQUIN, &gaze(0.0, 15.0)), &MANNEQUIN, &gaze(0.0, 0.0)), &[]);
}

#[test]
fn lids_follow_unless_they_are_shut() {
    let winking = [&gaze(0.0, -15.0)[..], &[("eyeBlinkLeft", 1.0)]].concat();
    assert_face(&show(&MANNEQUIN, &winking), &[("eyeLookDownRight", 0.5), ("eyeBlinkLeft", 1.0)]);
}

#[test]
fn a_blink_lowers_lids_that_have_no_targets_for_looking() {
    let character = face(|name| name.replace("eyeLook", "other"), json!({}));
    let drowsy = show(&character, &[("eyeBlinkLeft", 0.5)]);
    assert_face(&over(drowsy, &character, &gaze(0.0, -15.0)), &[("eyeBlinkLeft", 0.6), ("eyeBlinkRight", 0.2)]);
}

#[test]
fn a_target_that_turns_the_eyeball_is_not_added_to_the_bone() {
    let mut model = figure();
    for (index, primitive) in MANNEQUIN.scene().meshes[1].primitives.iter().enumerate() {
        let shifts = model.floats("VEC3", &[0.0, 0.001, 0.0].repeat(primitive.positions.len()));
        model.json["meshes"][1]["primitives"][index]["targets"][target("eyeLookUpLeft")]["POSITION"] = shifts.into();
    }
    let character = Character::new(model.read(), None).unwrap();
    assert_face(&show(&character, &gaze(0.0, 15.0)), &[("eyeLookUpRight", 0.5)]);
}

#[test]
fn a_vrm_s_range_maps_scale_the_eye_bones() {
    for character in mapped() {
        assert_eyes(&character, &show(&character, &gaze(20.0, 25.0)).0, [[6.0, 5.0], [4.0, 5.0]]);
        assert_eyes(&character, &show(&character, &gaze(-20.0, -20.0)).0, [[-4.0, -10.0], [-6.0, -10.0]]);
    }
}

#[test]
fn expressions_look_where_the_vrm_says_so_or_there_are_no_bones() {
    let painted = painted();
    let shown = show(&painted, &gaze(-10.0, 25.0));
    assert_face(&shown, &[("mouthRight", 0.25), ("browInnerUp", 1.0)]);
    assert_eq!(shown.0, at_rest(&painted).0);

    let mut model = figure();
    for eye in [LeftEye, RightEye] {
        model.json["nodes"][MANNEQUIN.bone(eye).unwrap()]["name"] = "ball".into();
    }
    for (old, new) in [("mouthLeft", "eyeLookOutLeft"), ("mouthRight", "eyeLookInRight")] {
        model.json["meshes"][1]["extras"]["targetNames"][target(old)] = new.into();
    }
    let boneless = Character::new(model.read(), None).unwrap();
    assert_face(&show(&boneless, &gaze(15.0, 0.0)), &[("mouthLeft", 0.5), ("mouthRight", 0.5)]);
    let between = Vec3::from(Features::new(&boneless, &[]).between_eyes().unwrap());
    assert!(between.distance(Vec3::new(0.0, 1.745, 0.0615)) < 0.02, "{between}");
}

fn last_frame(character: &Character, clip: &Clip) -> Shown {
    let (mut pose, mut morphs) = at_rest(character);
    clip.sample(clip.duration(), &mut pose);
    clip.sample_weights(clip.duration(), &mut morphs);
    (pose, morphs)
}

#[test]
fn a_gaze_passes_between_all_kinds_of_eyes_and_through_a_vrm_animation() {
    let [mapped, _] = mapped();
    let (plain, painted) = (Doll::new().character(), painted());
    for from in [&plain, &mapped, &painted] {
        let (poses, morphs): (Vec<_>, Vec<_>) = [at_rest(from), show(from, &gaze(20.0, 8.0))].into_iter().unzip();
        let clip = Clip::from_frames("glance", 1.0, from.scene(), &poses, &morphs);
        let (json, file) = written(from, &clip);
        assert!(json["extensions"]["VRMC_vrm_animation"]["expressions"]["preset"].is_null());
        assert_eyes(&plain, &last_frame(&plain, &retarget(&clip, from, &plain)).0, [[20.0, 8.0]; 2]);
        assert_eyes(&plain, &last_frame(&plain, &played(&file, &plain)).0, [[20.0, 8.0]; 2]);
        assert_eyes(&mapped, &last_frame(&mapped, &played(&file, &mapped)).0, [[6.0, 4.0], [4.0, 4.0]]);
        assert_face(&last_frame(&painted, &played(&file, &painted)), &[("mouthLeft", 0.5), ("browInnerUp", 0.4)]);
    }
}

#[test]
fn a_wide_gaze_reaches_the_range_map_whole_and_is_written_again_whole() {
    let (usual, file) =
        (face(|_| String::new(), json!({ "VRMC_vrm": { "lookAt": {} } })), opened(&face_animation(&[], 80.0)));
    let again = written(&file, &file.scene().clips[0]).1;
    let through_the_avatar = written(&usual, &played(&file, &usual)).1;
    for file in [file, again, through_the_avatar] {
        assert_eyes(&usual, &last_frame(&usual, &played(&file, &usual)).0, [[8.89, 0.0]; 2]);
    }
}

#[test]
fn an_override_of_the_gaze_holds_back_the_look_expressions_and_not_the_bones() {
    let avatar = |kind: &str, rule: &str| {
        let mut presets = json!({ "happy": preset(&["jawOpen"]), "lookLeft": preset(&["mouthLeft"]) });
        presets["happy"]["overrideLookAt"] = rule.into();
        let look_at = json!({ "type": kind, "rangeMapHorizontalOuter": { "inputMaxValue": 40 } });
        face(|_| String::new(), json!({ "VRMC_vrm": { "lookAt": look_at, "expressions": { "preset": presets } } }))
    };
    let both_ways = |avatar: &Character| {
        let carried = played(&opened(&face_animation(&[("happy", 0.25)], 80.0)), avatar);
        [show(avatar, &[&gaze(80.0, 0.0)[..], &[("happy", 0.25)]].concat()), last_frame(avatar, &carried)]
    };
    let boned = avatar("bone", "block");
    both_ways(&boned).iter().for_each(|shown| assert_eyes(&boned, &shown.0, [[10.0, 0.0], [8.89, 0.0]]));
    for (rule, left) in [("block", 0.0), ("blend", 0.75)] {
        both_ways(&avatar("expression", rule))
            .iter()
            .for_each(|shown| assert_face(shown, &[("jawOpen", 0.25), ("mouthLeft", left)]));
    }
}

#[test]
fn a_vrm_0_s_curve_shapes_a_live_gaze_and_a_clips_stays_straight() {
    // An ease in and out that starts above 0.
    let map = json!({ "xRange": 40, "yRange": 20, "curve": [0, 0.1, 0, 0, 1, 1.1, 0, 0] });
    let maps = json!({ "lookAtHorizontalInner": map, "lookAtHorizontalOuter": map });
    let avatar = face(|_| String::new(), json!({ "VRM": { "firstPerson": maps } }));
    for (left, turn) in [(0.01, 0.0), (10.0, 3.125), (-30.0, -16.875), (50.0, 20.0)] {
        assert_eyes(&avatar, &show(&avatar, &gaze(left, 0.0)).0, [[turn, 0.0]; 2]);
    }
    assert_eyes(
        &avatar,
        &last_frame(&avatar, &played(&opened(&face_animation(&[], 10.0)), &avatar)).0,
        [[5.0, 0.0]; 2],
    );
}
