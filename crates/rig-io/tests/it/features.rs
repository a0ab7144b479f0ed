//! Named weights on faces and fingers of every kind.

use glam::{Quat, Vec3};
use humanoid::HumanBone::{self, *};
use humanoid::{HandShape, HumanPose};
use rig_io::{Character, Features};
use serde_json::{Value, json};
use spring_rig::Transform;

use crate::characters::MANNEQUIN;
use crate::doll::{Doll, degrees_apart};
use crate::faces::{face, face_node, target};

pub type Shown = (Vec<Transform>, Vec<Vec<f32>>);

pub fn at_rest(character: &Character) -> Shown {
    (character.rig().definition().standing.clone(), character.scene().rest_weights())
}

pub fn over((mut pose, mut morphs): Shown, character: &Character, named: &[(&str, f32)]) -> Shown {
    let (names, weights): (Vec<&str>, Vec<f32>) = named.iter().copied().unzip();
    Features::new(character, &names).apply(&weights, &mut pose, &mut morphs);
    (pose, morphs)
}

pub fn show(character: &Character, named: &[(&str, f32)]) -> Shown {
    over(at_rest(character), character, named)
}

/// The morph targets with weight are just these, by the mannequin's names for them.
#[track_caller]
pub fn assert_face(shown: &Shown, expected: &[(&str, f32)]) {
    for (name, &weight) in MANNEQUIN.scene().meshes[1].target_names.iter().zip(&shown.1[face_node()]) {
        let wanted = expected.iter().find(|(own, _)| own == name).map_or(0.0, |&(_, weight)| weight);
        assert!((weight - wanted).abs() < 0.01, "{name} is {weight}, not {wanted}");
    }
}

/// A VRM 1.0 preset that is made of the mannequin's targets.
pub fn preset(targets: &[&str]) -> Value {
    let bind = |name: &&str| json!({ "node": face_node(), "index": target(name), "weight": 1 });
    json!({ "morphTargetBinds": Vec::from_iter(targets.iter().map(bind)) })
}

/// A face whose targets have no names, with the usual presets as `edit` leaves them.
fn avatar(edit: impl FnOnce(&mut Value)) -> Character {
    let mut presets = json!({
        "blink": preset(&["eyeBlinkLeft", "eyeBlinkRight"]), "blinkLeft": preset(&["eyeBlinkLeft"]),
        "happy": preset(&["cheekSquintLeft"]), "angry": preset(&["browDownLeft"]), "sad": preset(&["browInnerUp"]),
        "surprised": preset(&["browOuterUpLeft"]), "aa": preset(&["jawOpen"]), "oh": preset(&["mouthFunnel"]),
    });
    edit(&mut presets);
    face(|_| String::new(), json!({ "VRMC_vrm": { "expressions": { "preset": presets } } }))
}

const SMILE: [(&str, f32); 2] = [("mouthSmileLeft", 1.0), ("mouthSmileRight", 1.0)];
const BLINK: [(&str, f32); 2] = [("eyeBlinkLeft", 1.0), ("eyeBlinkRight", 1.0)];

#[test]
fn zeros_and_what_cannot_be_shown_change_no_bit() {
    let names = ["jawOpen", "eyeBlinkLeft", "mouthSmileLeft", "gaze", "gazeLeft", "leftHand", "leftIndex"];
    for character in [MANNEQUIN.clone(), avatar(|_| ()), Doll::new().character()] {
        let mut base = at_rest(&character);
        base.0.iter_mut().for_each(|bone| bone.rotation = [0.1, 0.2, 0.3, 0.9]);
        base.1.iter_mut().flatten().for_each(|weight| *weight = 0.3);
        for nothing in [0.0, f32::NAN] {
            assert_eq!(over(base.clone(), &character, &names.map(|name| (name, nothing))), base);
        }
        assert_eq!(over(base.clone(), &character, &[("tailWag", 1.0), ("leftIndex", 1.0), ("gazeUp", 9.0)]), base);
    }
}

#[test]
fn weights_add_to_the_targets_of_their_names_and_a_blink_shuts_a_wide_eye() {
    let base = show(&MANNEQUIN, &[("jawOpen", 0.25), ("mouthSmileLeft", 0.75)]);
    let named = [("jawOpen", 0.5), ("mouthSmileLeft", 0.5), ("eyeWideLeft", 1.0), ("eyeWideRight", 1.0), BLINK[0]];
    let expected = [("jawOpen", 0.75), ("mouthSmileLeft", 1.0), ("eyeWideRight", 1.0), BLINK[0]];
    assert_face(&over(base, &MANNEQUIN, &named), &expected);
}

#[test]
fn a_mouth_opens_no_more_than_wholly() {
    let shown = show(&MANNEQUIN, &[("jawOpen", 1.0), ("mouthFunnel", 0.25)]);
    assert_face(&shown, &[("jawOpen", 0.8), ("mouthFunnel", 0.2)]);
}

#[test]
fn other_makers_targets_stand_in_and_two_sides_share_one() {
    let rename = |name: &str| match name {
        "browDownLeft" => "Fcl_BRW_Angry".into(),
        "mouthSmileRight" => "h_expressions.RsmileClose_h".into(),
        "eyeBlinkLeft" => "blendShape1.vrc_blink_left".into(),
        _ => String::new(),
    };
    let named = [("browDownLeft", 1.0), ("browDownRight", 0.5), SMILE[0], SMILE[1], BLINK[0]];
    assert_face(&show(&face(rename, json!({})), &named), &[("browDownLeft", 0.75), SMILE[1], BLINK[0]]);
}

#[test]
fn presets_stand_in_and_do_not_stack() {
    let avatar = avatar(|_| ());
    assert_face(&show(&avatar, &SMILE), &[("cheekSquintLeft", 1.0)]);
    assert_face(&show(&avatar, &[BLINK[0], ("eyeBlinkRight", 0.25)]), &[BLINK[0], ("eyeBlinkRight", 0.25)]);
    let torn = [SMILE, [("browDownLeft", 1.0), ("browDownRight", 1.0)], [("jawOpen", 1.0), ("mouthFunnel", 1.0)]];
    let halves = ["cheekSquintLeft", "browDownLeft", "jawOpen", "mouthFunnel"].map(|name| (name, 0.5));
    assert_face(&show(&avatar, torn.as_flattened()), &halves);
    let worried = [("mouthFrownLeft", 0.0), ("browInnerUp", 1.0), ("browOuterUpLeft", 0.0), ("browOuterUpRight", 0.0)];
    assert_face(&show(&avatar, &worried), &[("browInnerUp", 0.46)]);
    let raised = [worried[0], worried[1], ("browOuterUpLeft", 1.0), ("browOuterUpRight", 1.0)];
    assert_face(&show(&avatar, &raised), &[("browOuterUpLeft", 0.67)]);
}

#[test]
fn an_emotion_holds_back_what_the_vrm_says() {
    let busy = |smile: f32| [(SMILE[0].0, smile), (SMILE[1].0, smile), BLINK[0], BLINK[1], ("jawOpen", 1.0)];
    let flagged = avatar(|presets| {
        (presets["happy"]["overrideBlink"], presets["happy"]["overrideMouth"]) = ("blend".into(), "block".into());
    });
    let half = [("cheekSquintLeft", 0.5), ("eyeBlinkLeft", 0.5), ("eyeBlinkRight", 0.5)];
    assert_face(&show(&flagged, &busy(0.54)), &half);
    let happy_already = show(&flagged, &SMILE);
    assert_face(&over(happy_already, &flagged, &busy(0.0)), &[("cheekSquintLeft", 1.0)]);

    let binary = avatar(|presets| {
        (presets["happy"]["overrideBlink"], presets["happy"]["isBinary"]) = ("blend".into(), true.into());
    });
    assert_face(&show(&binary, &busy(0.4)[..4]), &BLINK);
    assert_face(&show(&binary, &busy(0.7)[..4]), &[("cheekSquintLeft", 1.0)]);
}

#[test]
fn eyes_that_an_emotion_has_shut_do_not_blink() {
    let beaming = avatar(|presets| presets["happy"] = preset(&["eyeBlinkLeft", "eyeBlinkRight", "mouthLeft"]));
    let named = [(SMILE[0].0, 0.54), (SMILE[1].0, 0.54), ("eyeBlinkLeft", 0.5), ("eyeBlinkRight", 0.5)];
    assert_face(&show(&beaming, &named), &[("eyeBlinkLeft", 0.75), ("eyeBlinkRight", 0.75), ("mouthLeft", 0.5)]);
}

#[test]
fn a_jaw_bone_drops_whatever_its_axes() {
    let mut doll = Doll { axes: Some(3), ..Doll::new() };
    let head = doll.node("head");
    doll.names.push("Jaw".into());
    doll.parents.push(Some(head));
    doll.points.push(doll.points[head] + Vec3::Z * 0.02);
    let character = doll.character();
    let chin = Quat::from_array(character.to_human(&show(&character, &[("jawOpen", 1.0)]).0)[Jaw]) * Vec3::Z;
    assert!(chin.x.abs() < 1e-3 && (-0.4..-0.3).contains(&chin.y), "{chin}");
}

const RIGHT_HAND: [&str; 7] =
    ["rightHand", "rightSpread", "rightThumb", "rightIndex", "rightMiddle", "rightRing", "rightLittle"];

fn hand(share: f32, spread: f32, curl: f32) -> Vec<(&'static str, f32)> {
    RIGHT_HAND.into_iter().zip([share, spread, curl, curl, curl, curl, curl]).collect()
}

#[test]
fn curls_give_the_hand_poses_on_any_skeleton_and_move_nothing_else() {
    for (name, character) in Doll::all() {
        for (curl, shape) in [(0.2, HandShape::RELAXED), (1.0, HandShape::FIST)] {
            let (pose, rest) = (show(&character, &hand(1.0, 0.0, curl)).0, at_rest(&character).0);
            let human = character.to_human(&pose);
            for (bone, turn) in shape.rotations(1) {
                assert!(degrees_apart(human[bone], turn.into()) < 0.2, "{name}: {bone:?}");
            }
            assert_eq!(pose.iter().zip(rest).filter(|(now, rest)| *now != rest).count(), 15, "{name}");
        }
    }
}

#[test]
fn a_hand_blends_in_and_spreads() {
    let human = |named: &[(&str, f32)]| MANNEQUIN.to_human(&show(&MANNEQUIN, named).0);
    let bend = |human: &HumanPose, bone: HumanBone| degrees_apart(human[bone], Quat::IDENTITY.into());
    assert!((bend(&human(&hand(0.5, 0.0, 1.0)), RightMiddleIntermediate) - 50.0).abs() < 0.5);
    let fan = |spread: f32| {
        let human = human(&hand(1.0, spread, 0.0));
        degrees_apart(human[RightIndexProximal], human[RightLittleProximal])
    };
    assert!(fan(0.0) < 5.0 && fan(1.0) > 30.0, "{} {}", fan(0.0), fan(1.0));
}

#[test]
fn what_is_shown_reads_back() {
    let mut named = vec![(SMILE[0].0, 0.6), (SMILE[1].0, 0.6), ("eyeBlinkLeft", 0.7), ("jawOpen", 0.3)];
    named.extend(RIGHT_HAND.into_iter().zip([1.0, 0.6, 0.5, 0.0, 0.1, 0.8, 1.0]));
    let (names, weights): (Vec<&str>, Vec<f32>) = named.iter().copied().unzip();
    for character in [MANNEQUIN.clone(), avatar(|_| ())] {
        let (pose, morphs) = show(&character, &named);
        let read = Features::new(&character, &names).read(&pose, &morphs);
        assert!(read.iter().zip(&weights).all(|(read, given)| (read - given).abs() < 0.03), "{read:?}");
    }
}
