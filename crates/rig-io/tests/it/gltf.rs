//! The many ways in which glTF stores the same model.

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::Vec3;
use rig_io::{Format, Scene};
use serde_json::json;

use crate::model::*;

#[test]
fn buffers_are_embedded_beside_the_model_or_below_it() {
    let (model, folder) = (Model::arm(), Folder::new());
    folder.put("data/är m.bin", &model.binary);
    let embedded = format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(&model.binary));
    for uri in [&embedded, "data/är m.bin", "data/%C3%A4r%20m.bin", "data\\är m.bin", "./data/../data/är m.bin"] {
        assert_near(&vertices_at(&folder.open("arm.gltf", model.gltf(uri)).unwrap(), 0, 1.0), &BENT_SLEEVE, 1e-5);
    }
}

#[test]
fn a_file_saved_on_windows_or_misnamed_reads_the_same() {
    let (model, folder) = (Model::arm(), Folder::new());
    folder.put("arm.bin", &model.binary);
    let windows = format!("\u{feff}{}", model.gltf("arm.bin").replace('\n', "\r\n")).into_bytes();
    for (name, bytes) in [("ARM.GLTF", windows), ("ARM.GLB", model.glb()), ("arm.glb.download", model.glb())] {
        assert_near(&vertices_at(&folder.open(name, bytes).unwrap(), 0, 1.0), &BENT_SLEEVE, 1e-5);
    }
}

#[test]
fn quantised_positions_honour_their_stride() {
    let mut model = Model::arm();
    let padded = SLEEVE_VERTICES.map(|[x, y, z]| [x, -y, z, 7.0].map(|part| ((part * 16_000.0) as i16).to_le_bytes()));
    let positions = model.accessor("VEC3", I16, 6, padded.as_flattened().as_flattened());
    model.json["bufferViews"].as_array_mut().unwrap().last_mut().unwrap()["byteStride"] = 8.into();
    model.primitive()["attributes"]["POSITION"] = positions.into();
    model.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    for (normalized, scale) in [(false, 16_000.0), (true, 16_000.0 / 32_767.0)] {
        model.json["accessors"][positions]["normalized"] = normalized.into();
        let expected = SLEEVE_VERTICES.map(|[x, y, z]| [x * scale, -y * scale, z]);
        assert_near(&model.read().meshes[0].primitives[0].positions, &expected, 1e-6);
    }
}

#[test]
fn sparse_values_replace_those_of_the_view() {
    let mut model = Model::arm();
    let (indices, values) = (model.view(&[1, 0, 4, 0]), model.view(&bytes_of(&[7.0, 7.0, 7.0, 9.0, 9.0, 9.0])));
    model.json["accessors"][0]["sparse"] = json!({
        "count": 2, "indices": { "bufferView": indices, "componentType": U16 }, "values": { "bufferView": values },
    });
    let mut expected = SLEEVE_VERTICES;
    (expected[1], expected[4]) = ([7.0; 3], [9.0; 3]);
    assert_eq!(model.read().meshes[0].primitives[0].positions, expected);
}

#[test]
fn compressed_arms_bend_like_the_plain_one() {
    for bytes in [DRACO_ARM, MESHOPT_ARM] {
        let scene = Scene::from_glb(bytes).unwrap();
        let primitive = &scene.meshes[0].primitives[0];
        assert_eq!(primitive.triangles.len(), 4);
        assert_near(&primitive.normals, &[[0.0, 0.0, 1.0]; 6], 0.01);
        // Encoders reorder vertices, and round weights to 8 bits.
        let bent = vertices_at(&scene, 0, 1.0);
        for expected in BENT_SLEEVE {
            assert!(bent.iter().any(|&found| Vec3::from(found).distance(expected.into()) < 0.003), "{bent:?}");
        }
    }
}

#[test]
fn strips_and_fans_without_normals_get_flat_ones_that_face_one_way() {
    for (mode, indices) in [(5, [1, 0, 3, 2, 5, 4]), (6, [0, 2, 4, 5, 3, 1])] {
        let mut model = Model::arm();
        model.primitive()["mode"] = mode.into();
        model.primitive()["indices"] = model.accessor("SCALAR", U8, 6, &indices).into();
        model.primitive()["attributes"].as_object_mut().unwrap().remove("NORMAL");
        let scene = model.read();
        // The fan's first triangle has no area.
        assert_eq!(scene.meshes[0].primitives[0].normals[3..], [[0.0, 0.0, 1.0]; 9]);
    }
}

#[test]
fn lines_are_left_out_with_a_warning() {
    let mut model = Model::arm();
    model.primitive()["mode"] = 1.into();
    let scene = model.read();
    assert!(scene.meshes[0].primitives.is_empty());
    assert_eq!(scene.warnings, ["meshes[0].primitives[0]: it is made of points or lines; it is not drawn"]);
}

#[test]
fn only_the_default_scene_is_shown() {
    let mut model = Model::arm();
    let other = model.push("nodes", json!({ "mesh": 0 }));
    model.json["scene"] = model.push("scenes", json!({ "nodes": [other] })).into();
    assert_eq!(model.read().instances.iter().map(|instance| instance.node).collect::<Vec<_>>(), [other]);
}

#[test]
fn both_versions_of_vrm_give_their_bone_map() {
    let list = json!([{ "bone": "leftLowerArm", "node": ELBOW }, { "bone": "jaw", "node": -1 }]);
    let map = json!({ "leftLowerArm": { "node": ELBOW } });
    for (extension, bones, format) in [("VRM", list, Format::Vrm0), ("VRMC_vrm", map, Format::Vrm1)] {
        let mut model = Model::arm();
        model.json["extensions"] = json!({ extension: { "humanoid": { "humanBones": bones } } });
        let scene = model.read();
        assert_eq!((scene.format, &scene.vrm.bones[..]), (format, &[(humanoid::HumanBone::LeftLowerArm, ELBOW)][..]));
    }
}

#[test]
fn the_habits_of_early_vrm_exporters_are_accepted() {
    let mut model = Model::arm();
    model.json["nodes"][ELBOW]["mesh"] = (-1).into();
    model.json["bufferViews"][0]["byteStride"] = 0.into();
    model.json["accessors"][0]["count"] = 6.0.into();
    model.primitive()["targets"] = json!([{ "POSITION": 0, "NORMAL": -1 }]);
    model.primitive()["extras"] = json!({ "targetNames": ["blink"] });
    let scene = model.read();
    assert_eq!(scene.meshes[0].target_names, ["blink"]);
    assert_near(&vertices_at(&scene, 0, 1.0), &BENT_SLEEVE, 1e-5);
}

#[test]
fn what_is_not_read_may_be_anything_and_what_gltf_leaves_out_may_be_missing() {
    let cases = [
        ("/extras", json!("a note")),
        ("/cameras", json!([{ "type": "perspective" }, 7])),
        ("/materials", json!([{ "alphaMode": 3, "normalTexture": {} }])),
        ("/textures", json!([{ "sampler": -1 }])),
        ("/scenes", json!([{}, []])),
        ("/nodes/1/camera", json!(-1)),
        ("/nodes/1/extras", json!(0.5)),
        ("/nodes/1/extensions", json!([])),
        ("/nodes/1/children", json!([2.0])),
        ("/accessors/0/name", json!(7)),
        ("/accessors/0/sparse", json!({ "count": 0 })),
        ("/bufferViews/0/target", json!("vertices")),
        ("/skins/0/skeleton", json!(-1)),
        ("/meshes/0/primitives/0/attributes/_ID", json!(-1)),
        ("/meshes/0/primitives/0/targets", json!([{ "TANGENT": -1 }])),
    ];
    for (pointer, value) in cases {
        let mut model = Model::arm();
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        model.json.pointer_mut(parent).unwrap()[key] = value;
        let channels = model.json["animations"][0]["channels"].as_array_mut().unwrap();
        channels.push(json!({ "sampler": 0, "target": { "path": "scale" } }));
        model.push("animations", json!({}));
        assert_near(&vertices_at(&model.read(), 0, 1.0), &BENT_SLEEVE, 1e-5);
    }
}

#[test]
fn whatever_follows_a_glb_s_own_chunks_is_skipped() {
    let mut embedded = Model::arm();
    let uri = format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(&embedded.binary));
    (embedded.json["buffers"][0]["uri"], embedded.binary) = (uri.into(), Vec::new());
    let empty_binary = embedded.glb();
    let json_only = &empty_binary[..empty_binary.len() - 8];
    for whole in [json_only, &Model::arm().glb()] {
        for (tail, is_counted) in [(&b"\x04\0\0\0VNDRdata"[..], true), (b"\0\0\0", true), (b"trailing bytes", false)] {
            let mut bytes = [whole, tail].concat();
            let length = if is_counted { bytes.len() } else { whole.len() } as u32;
            bytes[8..12].copy_from_slice(&length.to_le_bytes());
            assert_near(&vertices_at(&Scene::from_glb(&bytes).unwrap(), 0, 1.0), &BENT_SLEEVE, 1e-5);
        }
    }
}

#[test]
fn a_model_may_be_read_without_its_materials() {
    let bytes = Model::dressed_arm().glb();
    let (whole, bare) = (Scene::from_glb(&bytes).unwrap(), Scene::from_glb_without_materials(&bytes).unwrap());
    assert_eq!([whole.materials.len(), whole.images.len(), bare.materials.len(), bare.images.len()], [2, 1, 1, 0]);
    assert_eq!(bare.meshes[0].primitives[0].material, 0);
    assert_eq!(vertices_at(&bare, 1, 0.5), vertices_at(&whole, 1, 0.5));
}
