//! The clip underneath a performance.

use std::fs;
use std::sync::LazyLock;

use rig_io::Character;
use serde_json::{Value, json};
use spring_rig::Joint;

use crate::stage::{MANNEQUIN, Take, try_play_on};

const FACE: usize = Joint::ALL.len();

/// A stick figure with a face. From 0.5 s to 1.5 s, its one clip slides the face, which is no joint, from x = 0 to 1
/// and raises its smile from 0 to 1: both tell the clip's time.
static FIGURE: LazyLock<Character> = LazyLock::new(|| {
    let places = MANNEQUIN.rig().balls(&MANNEQUIN.scene().skeleton.rest_pose()).map(glam::Vec3::from);
    let node = |joint: Joint| {
        let offset = places[joint as usize] - joint.parent().map_or(glam::Vec3::ZERO, |parent| places[parent as usize]);
        let children: Vec<usize> = (0..FACE).filter(|&child| Joint::ALL[child].parent() == Some(joint)).collect();
        json!({ "name": joint.name(), "translation": offset.to_array(), "children": children })
    };
    let nodes: Vec<Value> = Joint::ALL.map(node).into_iter().chain([json!({ "mesh": 0 })]).collect();
    let data: [(&str, usize, &[f32]); 4] = [
        ("VEC3", 3, &[0.0, 1.0, 0.0, 0.1, 1.0, 0.0, 0.0, 1.1, 0.0]),
        ("SCALAR", 2, &[0.5, 1.5]),
        ("VEC3", 2, &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0]),
        ("SCALAR", 2, &[0.0, 1.0]),
    ];
    let mut bytes = Vec::new();
    let accessors = data.map(|(kind, count, numbers)| {
        let offset = bytes.len();
        bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
        json!({ "bufferView": 0, "byteOffset": offset, "componentType": 5126, "type": kind, "count": count })
    });
    let document = json!({
        "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0, FACE] }], "nodes": nodes, "accessors": accessors,
        "buffers": [{ "uri": "figure.bin", "byteLength": bytes.len() }],
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "targets": [{ "POSITION": 0 }] }] }],
        "animations": [{ "name": "test", "samplers": [{ "input": 1, "output": 2 }, { "input": 1, "output": 3 }],
            "channels": [{ "sampler": 0, "target": { "node": FACE, "path": "translation" } },
                         { "sampler": 1, "target": { "node": FACE, "path": "weights" } }] }],
    });
    let map: serde_json::Map<_, _> =
        Joint::ALL.iter().map(|&joint| (joint.to_string(), json!(joint as usize))).collect();
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str| folder.path().join(name);
    fs::write(file("figure.bin"), bytes).unwrap();
    fs::write(file("figure.gltf"), document.to_string()).unwrap();
    fs::write(file("map.json"), Value::from(map).to_string()).unwrap();
    Character::open(&file("figure.gltf"), Some(&file("map.json"))).unwrap()
});

fn play_over(base: Value) -> Take {
    try_play_on(&FIGURE, json!({ "duration": 2.5, "fps": 4, "base": base })).unwrap()
}

#[track_caller]
fn assert_slides(base: Value, quarters: [u8; 11]) {
    let take = play_over(base);
    let wanted = quarters.map(|quarters| f32::from(quarters) / 4.0);
    assert_eq!(take.poses.iter().map(|pose| pose[FACE].translation[0]).collect::<Vec<_>>(), wanted);
    let smile = |frame: u8| {
        let mut weights = FIGURE.scene().rest_weights();
        take.clip.sample_weights(f32::from(frame) / 4.0, &mut weights);
        weights[FACE][0]
    };
    assert_eq!((0..11).map(smile).collect::<Vec<_>>(), wanted);
}

#[test]
fn the_base_keeps_its_key_times_and_loops() {
    assert_slides(json!({ "clip": "test" }), [0, 0, 0, 1, 2, 3, 4, 0, 0, 1, 2]);
}

#[test]
fn the_base_holds_before_its_start() {
    assert_slides(json!({ "clip": 0, "start": -1 }), [0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 4]);
    assert_slides(json!({ "clip": 0, "start": 1.25, "speed": -1 }), [3, 2, 1, 0, 0, 0, 0, 0, 0, 0, 0]);
}

#[test]
fn a_speed_of_zero_holds_one_frame() {
    assert_slides(json!({ "clip": 0, "start": 1, "speed": 0 }), [2; 11]);
}

#[test]
fn the_new_clip_does_not_take_the_name_of_an_old_one() {
    assert_eq!(play_over(json!({ "clip": 0 })).clip.name(), "test 2");
}

#[test]
fn a_clip_that_is_not_there_is_refused() {
    let refusal = |clip: Value| {
        try_play_on(&FIGURE, json!({ "duration": 1, "base": { "clip": clip } })).err().unwrap().to_string()
    };
    assert_eq!(refusal(json!("Test")), r#"test.json: base.clip: unknown clip "Test"; did you mean "test"?"#);
    assert!(refusal(json!(1)).starts_with("test.json: base.clip: no clip 1; the model's last is 0"));
}
