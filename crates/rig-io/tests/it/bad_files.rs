//! Truncated, corrupt, cyclic and huge glTF files each get one message that names the place and the cause.

use std::fs::File;

use rig_io::Scene;
use serde_json::{Value, json};

use crate::model::*;

/// The dressed arm is refused once the value at this JSON pointer is set.
#[track_caller]
fn check(pointer: &str, value: Value, message: &str) {
    let mut model = Model::dressed_arm();
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    model.json.pointer_mut(parent).unwrap()[key] = value;
    assert_refused(Scene::from_glb(&model.glb()), message);
}

#[test]
fn a_glb_cut_anywhere_says_so() {
    let whole = Model::dressed_arm().glb();
    for length in 4..whole.len() {
        assert_refused(Scene::from_glb(&whole[..length]), "cut short");
    }
}

#[test]
fn a_glb_whose_header_is_wrong_says_so() {
    let cases = [
        (4, 1, "GLB version 1"),
        (8, 0, "cut short"),
        (8, 11, "cut short"),
        (12, u32::MAX, "cut short"),
        (16, 0, "not JSON"),
    ];
    for (at, word, words) in cases {
        let mut bytes = Model::arm().glb();
        bytes[at..at + 4].copy_from_slice(&word.to_le_bytes());
        assert_refused(Scene::from_glb(&bytes), words);
    }
}

#[test]
fn a_gltf_or_its_buffer_cut_short_says_so() {
    let (model, folder) = (Model::arm(), Folder::new());
    let text = model.gltf("arm.bin");
    assert_refused(folder.open("arm.gltf", &text[..text.len() / 2]), "the file ends too soon; is it cut short");
    assert_refused(folder.open("arm.gltf", &text), "arm.gltf: buffers[0]: cannot read \"arm.bin\"");
    folder.put("arm.bin", &model.binary[..100]);
    assert_refused(folder.open("arm.gltf", &text), "buffers[0]: the data is cut short: it has 100 of");
}

#[test]
fn what_is_no_model_is_refused() {
    let folder = Folder::new();
    assert_refused(folder.open("a.glb", ""), "a.glb: byte 0: the file is empty");
    assert_refused(folder.open("a.vrm", "<!DOCTYPE html>"), "not a GLB file");
    assert_refused(folder.open("a.gltf", "[1, 2]"), "not a glTF file");
    assert_refused(folder.open("a.fbx", "Kaydara FBX Binary"), "cut short");
    assert_refused(Scene::open(&folder.path("lost.glb")), "lost.glb: cannot read it");
    assert_refused(Scene::open(&folder.path("")), "it is a folder");
    check("/asset/version", json!("1.0"), "only 2.0 is read");
    check("/extensionsRequired", json!(["EXT_new"]), "\"EXT_new\" is not supported");
}

#[test]
fn nodes_must_form_a_tree() {
    check("/nodes/2/children", json!([ARMATURE]), "it is its own ancestor");
    check("/nodes/3/children", json!([SLEEVE]), "nodes[3]: it is its own ancestor");
    check("/nodes/3/children", json!([ELBOW]), "nodes[2]: it is a child of both nodes[1] and nodes[3]");
}

#[test]
fn indices_must_point_to_something() {
    check("/nodes/2/children", json!([9]), "nodes[2].children: it points to nodes[9]");
    check("/nodes/3/skin", json!(9), "nodes[3]: it points to skins[9]");
    check("/nodes/3/skin", json!(1_u64 << 32), "nodes[3].skin: expected a whole number from 0 to 4294967295");
    check("/nodes/3/skin", json!("0"), "nodes[3].skin: expected a whole number from 0, not \"0\"");
    check("/skins/0/joints", json!([1, 9]), "skins[0].joints: it points to nodes[9]");
    check("/skins/0/joints", json!([1]), "weighted to joint 1, but skins[0] has only 1");
    check("/animations/0/channels/0/sampler", json!(9), "animations[0].channels[0]: it points to samplers[9]");
    check("/accessors/0/count", json!(5), "meshes[0].primitives[0]: index 5 is beyond its 5 vertices");
}

#[test]
fn data_must_fit_its_description() {
    check("/accessors/0/byteOffset", json!(4), "accessors[0]: its 6 elements run past");
    check("/accessors/0/type", json!("VEC2"), "accessors[0]: its type is \"VEC2\"");
    check("/accessors/0/count", json!(-6), "accessors[0].count: expected a whole number");
    check("/accessors/0/componentType", json!(5124), "accessors[0]: componentType 5124 is unknown");
    check("/accessors/0/sparse", json!({ "count": 1, "indices": { "componentType": U8 } }), "has no bufferView");
    check("/meshes/0/primitives/0/mode", json!(7), "meshes[0].primitives[0]: its mode is unknown");
    check("/animations/0/samplers/0/interpolation", json!("BEZIER"), "not LINEAR, STEP or CUBICSPLINE");
    check("/accessors/1/count", json!(5), "NORMAL: it has 5 values for 6 vertices");
    check("/bufferViews/0/byteOffset", json!(u32::MAX), "bufferViews[0]: 72 bytes from byte 4294967295 run past");
    check("/bufferViews/0/byteStride", json!(4), "overlap");
    check("/nodes/1/scale", json!([1e300, 1, 1]), "nodes[1].scale[0]: 1e300 is too large");
    check("/animations/0/samplers/0/interpolation", json!("CUBICSPLINE"), "its 2 keys need 24 numbers");
}

#[test]
fn positions_must_be_finite_and_times_in_order() {
    let mut model = Model::arm();
    model.binary[12..16].copy_from_slice(&f32::NAN.to_le_bytes());
    assert_refused(Scene::from_glb(&model.glb()), "the position of vertex 1 is not a finite number");
    let mut model = Model::arm();
    let keys = model.floats("VEC3", &[1.0; 6]);
    model.animate(ELBOW, "scale", "LINEAR", &[1.0, 0.5], keys);
    assert_refused(Scene::from_glb(&model.glb()), "key 1 is earlier than the key before it");
}

#[test]
fn size_and_depth_have_limits() {
    let chain: Vec<_> = (1..=2_000).map(|next| json!({ "children": [next] })).chain([json!({})]).collect();
    check("/nodes", chain.into(), "deeper than the limit of 1024");
    check("/nodes", vec![json!({}); 70_000].into(), "70000 nodes are over the limit of 65536");
    check("/materials", vec![json!({}); 70_000].into(), "70000 materials are over the limit");
    check("/meshes/0/primitives", vec![json!({}); 70_000].into(), "70000 primitives are over the limit");
    check("/accessors/4/count", json!(4_000_000_000_u32), "triangles are over the limit");

    let folder = Folder::new();
    assert_refused(folder.open("a.gltf", "[".repeat(10_000)), "nested deeper than the limit of 127");
    assert_refused(folder.open("a.gltf", r#"{ "\u0024serde_json::private::RawValue": "[]" }"#), "may not be a name");
    assert_refused(folder.open("a.gltf", format!("[{}0]", "0,".repeat(2_000_000))), "values are over the limit");
    for name in ["a.gltf", "a.bvh"] {
        assert_refused(folder.open(name, vec![0xff; 5 << 20]), "binary data where text should be");
    }
    for (name, limit) in [("a.glb", "513 MiB are over the limit of 512"), ("a.bvh", "over the limit of 256")] {
        File::create(folder.path(name)).unwrap().set_len(513 << 20).unwrap();
        assert_refused(Scene::open(&folder.path(name)), limit);
    }
}

#[test]
fn a_small_file_cannot_ask_for_much_memory() {
    // An accessor with no buffer view is that many zeros.
    let mut model = Model::arm();
    let zeros = model.push("accessors", json!({ "type": "VEC3", "componentType": F32, "count": 3_000_000 }));
    *model.primitive() =
        json!({ "attributes": { "POSITION": zeros }, "targets": vec![json!({ "POSITION": zeros }); 100] });
    assert_refused(Scene::from_glb(&model.glb()), "unpacks to over the limit of 1024 MiB");

    let mut model = Model::of_glb(MESHOPT_ARM);
    model.json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["count"] = u32::MAX.into();
    assert_refused(Scene::from_glb(&model.glb()), "unpacks to over the limit of 1024 MiB");
}

#[test]
fn a_buffer_outside_the_models_folder_is_not_read() {
    let (model, folder) = (Model::arm(), Folder::new());
    let outside = folder.put("arm.bin", &model.binary).display().to_string();
    let as_url = format!("file://{outside}");
    for uri in ["../arm.bin", "%2E%2E%2Farm.bin", "..\\arm.bin", "below/../../arm.bin", &outside, &as_url] {
        assert_refused(folder.open("model/arm.gltf", model.gltf(uri)), "only files in the model's own folder or below");
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, folder.path("model/link.bin")).unwrap();
        assert_refused(folder.open("model/arm.gltf", model.gltf("link.bin")), "own folder or below");
    }
}
