//! Expressions: found by name, read from a VRM, and carried between faces.

use rig_io::{Character, Clip, retarget};
use serde_json::{Value, json};

use crate::characters::{MANNEQUIN, figure};
use crate::features::show;
use crate::vrma::{face_animation, opened, played, written};

pub fn face_node() -> usize {
    MANNEQUIN.scene().instances[1].node
}

pub fn target(name: &str) -> usize {
    MANNEQUIN.scene().meshes[1].target_names.iter().position(|own| own == name).unwrap()
}

/// The mannequin with its morph targets renamed, and these root extensions.
pub fn face(rename: impl Fn(&str) -> String, extensions: Value) -> Character {
    let mut model = figure();
    let names = MANNEQUIN.scene().meshes[1].target_names.iter().map(|name| rename(name));
    model.json["meshes"][1]["extras"]["targetNames"] = names.collect();
    model.json["extensions"] = extensions;
    Character::new(model.read(), None).unwrap()
}

/// Over a second, the face goes from rest to these weights.
pub fn grimace(character: &Character, named: &[(&str, f32)]) -> Clip {
    let scene = character.scene();
    let mut weights = vec![scene.rest_weights(); 2];
    named.iter().for_each(|(name, weight)| character.expression(name).unwrap().add(*weight, &mut weights[1]));
    Clip::from_frames("grimace", 1.0, scene, &vec![scene.skeleton.rest_pose(); 2], &weights)
}

/// The morph targets that have weight at the end of a clip.
pub fn shown(clip: &Clip) -> Vec<(usize, f32)> {
    let mut weights = MANNEQUIN.scene().rest_weights();
    clip.sample_weights(clip.duration(), &mut weights);
    weights[face_node()].iter().copied().enumerate().filter(|(_, weight)| *weight != 0.0).collect()
}

#[test]
fn presets_are_known_by_the_morph_targets_names() {
    assert!(MANNEQUIN.expression("blink").unwrap().is_preset());
    let both = [(target("eyeBlinkLeft"), 0.5), (target("eyeBlinkRight"), 0.5)];
    assert_eq!(shown(&grimace(&MANNEQUIN, &[("blink", 0.5)])), both);
    assert_eq!(shown(&grimace(&MANNEQUIN, &[("blinkLeft", 0.7), ("eyeBlinkLeft", 0.7)])), [(both[0].0, 1.0)]);
    assert!(MANNEQUIN.expression("relaxed").is_none());
}

#[test]
fn a_vrm_of_either_version_states_its_own() {
    let old = json!({ "VRM": { "blendShapeMaster": { "blendShapeGroups": [
        { "name": "Joy", "presetName": "joy", "binds": [{ "mesh": 1, "index": 3, "weight": 50 }] },
        { "name": "Smug", "presetName": "unknown", "isBinary": true, "binds": [{ "mesh": 1, "index": 4, "weight": 100 }] },
        { "name": "Broken", "binds": [{ "mesh": 1, "index": 999, "weight": 100 }, { "mesh": 9 }] },
    ] } } });
    let bind = |index: usize, weight: f32| json!([{ "node": face_node(), "index": index, "weight": weight }]);
    let new = json!({ "VRMC_vrm": { "expressions": {
        "preset": { "happy": { "morphTargetBinds": bind(3, 0.5) } },
        "custom": {
            "Smug": { "isBinary": true, "morphTargetBinds": bind(4, 1.0) },
            "Broken": { "morphTargetBinds": bind(999, 1.0) },
        },
    } } });
    for extensions in [old, new] {
        let avatar = face(str::to_owned, extensions);
        assert_eq!(shown(&grimace(&avatar, &[("happy", 1.0), ("Smug", 0.6)])), [(3, 0.5), (4, 1.0)]);
        assert!(avatar.expression("Broken").is_none());
    }
}

#[test]
fn weights_are_carried_across_spellings() {
    let other = face(|name| format!("blendShape1.{}", name.replace("Left", "_L").replace("Right", "_R")), json!({}));
    let clip = grimace(&MANNEQUIN, &[("eyeSquintLeft", 0.25), ("happy", 0.5)]);
    assert_eq!(shown(&clip).len(), 3);
    assert_eq!(shown(&retarget(&clip, &MANNEQUIN, &other)), shown(&clip));
}

#[test]
fn faces_with_no_name_in_common_share_the_presets() {
    let vroid = |name: &str| match name {
        "browInnerUp" => "Face.M_F00_000_00_Fcl_EYE_Close".into(),
        "mouthFunnel" => "Fcl_MTH_A".into(),
        _ => String::new(),
    };
    let clip = grimace(&MANNEQUIN, &[("blink", 1.0), ("jawOpen", 0.5), ("eyeWideLeft", 1.0)]);
    let carried = retarget(&clip, &MANNEQUIN, &face(vroid, json!({})));
    let mut expected = [(target("browInnerUp"), 1.0), (target("mouthFunnel"), 0.5)];
    expected.sort_by_key(|&(target, _)| target);
    assert_eq!(shown(&carried), expected);
}

/// `happy` moves the first morph target and holds back the others by this rule. `blink` moves the second, `aa` the third.
fn overriding(rule: &str, is_binary: bool) -> Character {
    let bound = |index: usize| json!([{ "node": face_node(), "index": index, "weight": 1 }]);
    let presets = json!({
        "happy": { "morphTargetBinds": bound(0), "overrideBlink": rule, "overrideMouth": rule },
        "blink": { "morphTargetBinds": bound(1), "isBinary": is_binary, "overrideBlink": "block" },
        "aa": { "morphTargetBinds": bound(2) },
    });
    face(|_| String::new(), json!({ "VRMC_vrm": { "expressions": { "preset": presets } } }))
}

#[test]
fn overrides_hold_in_retargeting_and_in_acting_and_a_binary_blink_goes_under_any() {
    let cases: [(_, _, _, &[(usize, f32)]); 5] = [
        ("none", true, 0.25, &[(0, 0.25), (1, 1.0), (2, 0.5)]),
        ("block", false, 0.25, &[(0, 0.25)]),
        ("block", false, 0.0, &[(1, 1.0), (2, 0.5)]),
        ("blend", false, 0.25, &[(0, 0.25), (1, 0.75), (2, 0.375)]),
        ("blend", true, 0.25, &[(0, 0.25), (2, 0.375)]),
    ];
    for (rule, is_binary, happy, expected) in cases {
        let (avatar, named) = (overriding(rule, is_binary), [("happy", happy), ("blink", 1.0), ("aa", 0.5)]);
        let clip = played(&opened(&face_animation(&named, 0.0)), &avatar);
        assert_eq!(shown(&clip), expected, "{rule}");
        assert_eq!(shown(&played(&written(&avatar, &clip).1, &avatar)), expected, "{rule}, written and played again");
        let (pose, weights) = show(&avatar, &named);
        assert_eq!(shown(&Clip::from_frames("", 1.0, avatar.scene(), &[pose], &[weights])), expected, "{rule}, acted");
    }
}
