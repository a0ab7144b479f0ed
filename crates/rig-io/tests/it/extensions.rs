//! glTF's extensions that hide, repeat or animate things, and shear.

use glam::{Mat4, Quat, Vec3};
use rig_io::{Character, Clip, Scene};
use serde_json::{Value, json};

use crate::characters::{MANNEQUIN, figure};
use crate::model::*;

const VISIBLE: &str = "/nodes/3/extensions/KHR_node_visibility/visible";

fn hide(model: &mut Model, node: usize) {
    model.json["nodes"][node]["extensions"] = json!({ "KHR_node_visibility": { "visible": false } });
    model.json["extensionsRequired"] = json!(["KHR_node_visibility"]);
}

/// Adds a clip whose one channel has this pointer, and returns its index.
fn point(model: &mut Model, pointer: &str, interpolation: &str, times: &[f32], output: usize) -> usize {
    let clip = model.animate(0, "pointer", interpolation, times, output);
    model.json["animations"][clip]["channels"][0]["target"] =
        json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": pointer } } });
    clip
}

fn weights_at(scene: &Scene, clip: &Clip, time: f32) -> Vec<Vec<f32>> {
    let mut weights = scene.rest_weights();
    clip.sample_weights(time, &mut weights);
    weights
}

/// The file with the clip baked at four frames a second.
fn baked(scene: &Scene, clip: &Clip) -> Model {
    let weights =
        Vec::from_iter((0..=(4.0 * clip.duration()) as usize).map(|k| weights_at(scene, clip, k as f32 / 4.0)));
    let clip = Clip::from_frames("baked", 4.0, scene, &vec![scene.skeleton.rest_pose(); weights.len()], &weights);
    Model::of_glb(&scene.to_glb(&clip).unwrap())
}

fn rigid_arm() -> Model {
    let mut model = Model::dressed_arm();
    model.json["nodes"][SLEEVE] = json!({ "mesh": 0, "translation": [0, 0, 5] });
    model
}

#[test]
fn a_hidden_node_hides_all_below_it_and_keeps_its_morph_targets() {
    let mut model = Model::dressed_arm();
    let holder = model.push("nodes", json!({ "children": [SLEEVE] }));
    model.json["scenes"][0]["nodes"] = json!([ARMATURE, holder]);
    model.json["nodes"][SLEEVE]["extensions"] = json!({ "KHR_node_visibility": { "visible": true } });
    assert_eq!(model.read().instances.len(), 1);
    hide(&mut model, holder);
    let scene = model.read();
    assert!(scene.instances.is_empty());
    let after = baked(&scene, &scene.clips[1]).read();
    assert!(after.instances.is_empty());
    assert_eq!(weights_at(&after, &after.clips[2], 0.5)[SLEEVE], [0.5]);
}

#[test]
fn a_hidden_mesh_is_not_measured() {
    let mut model = figure();
    let giant = model.push("nodes", json!({ "mesh": 0, "skin": 1 }));
    model.json["scenes"][0]["nodes"].as_array_mut().unwrap().push(giant.into());
    let skin = &MANNEQUIN.scene().skins[0];
    let grown = |bind| Mat4::from_scale(Vec3::splat(1.0 / 1.1)) * Mat4::from_cols_array_2d(bind).inverse();
    model.skin(&Vec::from_iter(skin.joints.iter().copied().zip(skin.inverse_binds.iter().map(grown))));
    let height = |model: &Model| Character::new(model.read(), None).unwrap().rig().height();
    assert!(height(&model) > 1.05 * MANNEQUIN.rig().height());
    hide(&mut model, giant);
    assert_eq!(height(&model), MANNEQUIN.rig().height());
}

#[test]
fn pointers_to_a_nodes_properties_play_as_plain_channels_do() {
    let (plain, mut model) = (Model::dressed_arm().read(), Model::dressed_arm());
    for (clip, pointer) in [(0, "/nodes/2/rotation"), (1, "/nodes/3/weights"), (1, "/nodes/3/weights/0")] {
        let output = model.json["animations"][clip]["samplers"][0]["output"].as_u64().unwrap() as usize;
        let pointed = point(&mut model, pointer, "LINEAR", &[0.0, 1.0], output);
        let scene = model.read();
        assert_eq!((scene.clips[pointed].duration(), scene.warnings.len()), (1.0, 0));
        assert_near(&vertices_at(&scene, pointed, 0.7), &vertices_at(&plain, clip, 0.7), 1e-5);
    }
}

#[test]
fn visibility_and_a_materials_values_are_played_and_written() {
    let mut model = Model::dressed_arm();
    hide(&mut model, SLEEVE);
    let (switches, colors) = (model.accessor("SCALAR", U8, 3, &[0, 255, 0]), [1.0, 1.0, 1.0, 1.0, 0.0, 1.0, 0.0, 1.0]);
    let blink = point(&mut model, VISIBLE, "STEP", &[0.0, 1.0, 2.0], switches);
    let colors = model.floats("VEC4", &colors);
    let fade = point(&mut model, "/materials/0/pbrMetallicRoughness/baseColorFactor", "LINEAR", &[0.0, 2.0], colors);
    let scene = model.read();
    let switch = scene.all_instances().next().unwrap().switches[0];

    let written = baked(&scene, &scene.clips[blink]);
    let sampler = &written.json["animations"][4]["samplers"][0];
    let component = &written.json["accessors"][sampler["output"].as_u64().unwrap() as usize]["componentType"];
    assert_eq!((&sampler["interpolation"], component), (&json!("STEP"), &json!(U8)));
    assert_eq!(written.json["extensionsUsed"], json!(["KHR_animation_pointer"]));
    for (scene, clip) in [(&scene, blink), (&written.read(), 4)] {
        assert_eq!(
            [0.9, 1.0, 1.9, 2.0].map(|time| weights_at(scene, &scene.clips[clip], time)[switch][0]),
            [0.0, 1.0, 1.0, 0.0]
        );
    }
    for (scene, clip) in [(&scene, fade), (&baked(&scene, &scene.clips[fade]).read(), 4)] {
        let mut material = scene.materials[0].clone();
        material.animate(&scene.parameters[1], weights_at(scene, &scene.clips[clip], 1.0).last().unwrap());
        assert_eq!((scene.clips[clip].duration(), material.base_color), (2.0, [0.5, 1.0, 0.5, 1.0]));
    }
}

#[test]
fn a_pointer_that_makes_no_sense_costs_only_its_channel() {
    for pointer in ["/nodes/9/rotation", "/materials/7/alphaCutoff", "/nodes/2/scale", "nonsense"] {
        let mut model = Model::arm();
        let output = model.floats("SCALAR", &[0.0, 1.0]);
        point(&mut model, pointer, "LINEAR", &[0.0, 1.0], output);
        let warnings = model.read().warnings.clone();
        assert!(matches!(&warnings[..], [only] if only.ends_with("the channel is not played")), "{warnings:?}");
    }
}

fn repeat(model: &mut Model, attributes: Value) {
    model.json["nodes"][SLEEVE]["extensions"] = json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } });
    model.json["extensionsRequired"] = json!(["EXT_mesh_gpu_instancing"]);
}

#[test]
fn each_copy_is_scaled_turned_and_shifted_within_its_node() {
    let mut model = rigid_arm();
    let once = vertices_at(&model.read(), 1, 1.0);
    let attributes = json!({
        "TRANSLATION": model.floats("VEC3", &[1.0, 0.0, 0.0, 0.0, 3.0, 0.0]),
        "ROTATION": model.floats("VEC4", [[0.0, 0.0, 0.0, 1.0], QUARTER_TURN].as_flattened()),
        "SCALE": model.floats("VEC3", &[1.0, 1.0, 1.0, 2.0, 1.0, -3.0]),
    });
    repeat(&mut model, attributes);
    let second =
        Mat4::from_scale_rotation_translation([2.0, 1.0, -3.0].into(), Quat::from_array(QUARTER_TURN), Vec3::Y * 3.0);
    let place = |copy: Mat4| {
        once.iter().map(move |&point| (copy.transform_point3(Vec3::from(point) - Vec3::Z * 5.0) + Vec3::Z * 5.0).into())
    };
    let expected: Vec<[f32; 3]> = [Mat4::from_translation(Vec3::X), second].into_iter().flat_map(place).collect();
    let scene = model.read();
    assert_near(&vertices_at(&scene, 1, 1.0), &expected, 1e-5);
    assert_near(&vertices_at(&baked(&scene, &scene.clips[1]).read(), 2, 1.0), &expected, 1e-5);

    // The mirrored copy is not inside out.
    let primitive = &scene.meshes[scene.instances[0].mesh].primitives[0];
    for triangle in &primitive.triangles {
        let [a, b, c] = triangle.map(|corner| Vec3::from(primitive.positions[corner as usize]));
        assert!((b - a).cross(c - a).normalize().dot(primitive.normals[triangle[0] as usize].into()) > 0.999);
    }
}

#[test]
fn copies_past_the_limits_are_left_out_with_a_warning() {
    let mut model = rigid_arm();
    let zeros = model.push("accessors", json!({ "type": "VEC3", "componentType": F32, "count": u32::MAX }));
    repeat(&mut model, json!({ "TRANSLATION": zeros }));
    // These are paid for, which leaves little room, and cost no time, since no channel reads them.
    let keys = model.push("accessors", json!({ "type": "SCALAR", "componentType": F32, "count": 268_000_000 }));
    model.push("animations", json!({ "samplers": [{ "input": keys, "output": keys }] }));
    let scene = model.read();
    assert!(scene.warnings[0].contains("4294967295 copies are over the limits"), "{:?}", scene.warnings);
    assert!((600..60_000).contains(&vertices_at(&scene, 0, 0.0).len()));
}

#[test]
fn shear_reaches_the_meshes_on_and_below_its_node_and_stops_at_a_joint() {
    let shear =
        Mat4::from_cols_array(&[1.0, 0.0, 0.0, 0.0, 0.5, 2.0, 0.0, 0.0, 0.0, 0.3, 1.0, 0.0, 7.0, 0.0, 0.0, 1.0]);
    let mut model = rigid_arm();
    model.json["nodes"][SLEEVE]["rotation"] = json!(QUARTER_TURN);
    let plain = vertices_at(&model.read(), 1, 1.0);
    let holder = model.push("nodes", json!({ "matrix": shear.to_cols_array(), "children": [SLEEVE] }));
    model.json["scenes"][0]["nodes"] = json!([ARMATURE, holder]);
    let expected = Vec::from_iter(plain.iter().map(|&point| shear.transform_point3(point.into()).to_array()));
    assert_near(&vertices_at(&model.read(), 1, 1.0), &expected, 1e-5);
    assert!(model.read().warnings.is_empty());

    model.json["nodes"][ARMATURE]["matrix"] = json!(shear.to_cols_array());
    assert!(matches!(&model.read().warnings[..], [only] if only.starts_with("nodes[1]: it is a joint")));
}

/// With all of the above, to be damaged at random.
pub fn extended_arm() -> Model {
    let mut model = rigid_arm();
    let (shifts, ramp) = (model.floats("VEC3", &[1.0, 0.0, 0.0, 0.0, 3.0, 0.0]), model.floats("SCALAR", &[0.0, 1.0]));
    repeat(&mut model, json!({ "TRANSLATION": shifts, "SCALE": shifts }));
    hide(&mut model, ELBOW);
    model.json["nodes"][ARMATURE]["matrix"] = json!([1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]);
    for pointer in [VISIBLE, "/nodes/3/weights/0", "/materials/0/alphaCutoff"] {
        point(&mut model, pointer, "LINEAR", &[0.0, 1.0], ramp);
    }
    model.json["extensions"] = json!({ "VRMC_vrm_animation": { "lookAt": { "node": ELBOW } } });
    model
}
