//! A written glTF: the user's own file, whole, plus one animation; or nothing at all.

use std::fs;
use std::path::Path;

use glam::Quat;
use image::ImageFormat;
use rig_io::{Character, Clip, ExportFormat, ExportOptions, Scene, export};
use serde_json::json;

use crate::bvh::LEG;
use crate::characters::figure;
use crate::model::*;

/// Node 0 turns 50° about +Y in each of ten frames, and every other quaternion is negated.
fn spin(scene: &Scene) -> Clip {
    let frame = |k: i32| {
        let mut pose = scene.skeleton.rest_pose();
        pose[0].rotation = (Quat::from_rotation_y((50.0 * k as f32).to_radians()) * (-1.0_f32).powi(k)).into();
        pose
    };
    Clip::from_frames("a \"spin\"\n{}", 10.0, scene, &(0..10).map(frame).collect::<Vec<_>>(), &[])
}

fn written(scene: &Scene, clip: &Clip) -> Model {
    Model::of_glb(&scene.to_glb(clip).unwrap())
}

#[test]
fn the_file_is_kept_whole_and_the_animation_comes_last() {
    let mut before = Model::dressed_arm();
    before.json["extensions"] = json!({ "VRM": { "meta": { "title": "名前" } }, "EXT_unknown": [0.1, null] });
    let scene = before.read();
    let after = written(&scene, &spin(&scene));
    assert!(after.binary.starts_with(&before.binary));
    for (key, old) in before.json.as_object().unwrap() {
        match key.as_str() {
            "buffers" => {}
            "accessors" | "bufferViews" | "animations" => {
                assert!(after.json[key].as_array().unwrap().starts_with(old.as_array().unwrap()), "{key}");
            }
            _ => assert_eq!(&after.json[key], old),
        }
    }
    let names: Vec<_> = after.read().clips.iter().map(|clip| clip.name().to_owned()).collect();
    assert_eq!(names, ["rotation", "weights", "a \"spin\"\n{}"]);
}

#[test]
fn neighbouring_rotations_are_of_unit_length_and_on_one_side() {
    let scene = Model::arm().read();
    let after = written(&scene, &spin(&scene));
    let index = |value: &serde_json::Value| value.as_u64().unwrap() as usize;
    let accessor = &after.json["accessors"][index(&after.json["animations"][1]["samplers"][0]["output"])];
    let bytes = &after.binary[index(&after.json["bufferViews"][index(&accessor["bufferView"])]["byteOffset"])..];
    let numbers: Vec<f32> = bytes.as_chunks().0[..40].iter().copied().map(f32::from_le_bytes).collect();
    let unbroken: Vec<_> = (0..10).map(|k| Quat::from_rotation_y((50.0 * k as f32).to_radians()).to_array()).collect();
    assert_near(numbers.as_chunks().0, &unbroken, 1e-6);
}

#[test]
fn a_gltf_holds_what_the_glb_does_and_stands_alone() {
    let (mut model, folder) = (figure(), Folder::new());
    model.json["nodes"][0]["name"] = "a \"b\" {c}\n".into();
    let character = Character::new(model.read(), None).unwrap();
    let blinking = character.scene().clips[0].clone();
    for (clip, name) in [(spin(character.scene()), "spin"), (blinking, "blink")] {
        let [binary, text] = ["glb", "gltf"].map(|extension| folder.path(&format!("{name}.{extension}")));
        for path in [&binary, &text] {
            export(&character, &clip, path, &ExportOptions::default(), |_| ()).unwrap();
        }
        let glb = Model::of_glb(&fs::read(&binary).unwrap());
        let mut json: serde_json::Value = serde_json::from_slice(&fs::read(&text).unwrap()).unwrap();
        json["buffers"][0].as_object_mut().unwrap().remove("uri").unwrap();
        assert_eq!(json, glb.json);
        assert_eq!(Scene::open(&text).unwrap().clips, glb.read().clips);
    }
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 4);
}

#[test]
fn an_animated_nodes_matrix_becomes_its_parts() {
    let mut before = Model::arm();
    before.json["nodes"][ARMATURE]["matrix"] = json!([2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 5, 0, 0, 1]);
    let scene = before.read();
    let after = written(&scene, &spin(&scene));
    assert!(after.json["nodes"][ARMATURE].get("matrix").is_none());
    assert_eq!(after.read().skeleton, scene.skeleton);
}

#[test]
fn morph_weights_are_written() {
    let scene = Model::dressed_arm().read();
    let mut weights = vec![scene.rest_weights(); 2];
    weights[1][SLEEVE][0] = 1.0;
    let clip = Clip::from_frames("cuff", 2.0, &scene, &vec![scene.skeleton.rest_pose(); 2], &weights);
    assert_eq!(vertices_at(&written(&scene, &clip).read(), 2, 0.25)[5], [2.0, 1.5, 1.0]);
}

#[test]
fn a_clip_in_which_nothing_moves_keeps_its_duration() {
    let scene = Model::arm().read();
    let clip = Clip::from_frames("still", 4.0, &scene, &vec![scene.skeleton.rest_pose(); 7], &[]);
    assert_eq!(written(&scene, &clip).read().clips[1].duration(), 1.5);
}

#[test]
fn outside_buffers_and_images_are_gathered_in() {
    let (mut model, folder) = (Model::arm(), Folder::new());
    model.wear(json!({ "uri": "skin.png" }));
    model.push("images", json!({ "uri": "diary.txt" }));
    // The positions move to a second buffer, after a first whose length is not a multiple of 4.
    model.json["buffers"] = json!([{ "byteLength": model.binary.len() + 1 }, { "byteLength": 76, "uri": "b.bin" }]);
    model.json["bufferViews"][0] = json!({ "buffer": 1, "byteOffset": 4, "byteLength": 72 });
    folder.put("a.bin", [&[0; 72], &model.binary[72..], &[0]].concat());
    folder.put("b.bin", [&[0; 4], &model.binary[..72]].concat());
    folder.put("skin.png", image(ImageFormat::Png));
    folder.put("diary.txt", "private");
    let scene = folder.open("arm.gltf", model.gltf("a.bin")).unwrap();

    let after = written(&scene, &spin(&scene));
    assert_near(&vertices_at(&after.read(), 0, 1.0), &BENT_SLEEVE, 1e-5);
    assert_eq!(after.read().images[0].decode().unwrap(), scene.images[0].decode().unwrap());
    assert_eq!(after.json["bufferViews"][0]["byteOffset"].as_u64().unwrap() % 4, 0);
    assert!(!after.binary.windows(7).any(|bytes| bytes == b"private"), "a file that is no image stays out");
}

#[test]
fn compressed_models_stay_as_they_are() {
    for bytes in [DRACO_ARM, MESHOPT_ARM] {
        let scene = Scene::from_glb(bytes).unwrap();
        let after = written(&scene, &spin(&scene));
        assert_eq!(after.json["extensionsRequired"], Model::of_glb(bytes).json["extensionsRequired"]);
        assert_eq!(vertices_at(&after.read(), 0, 0.5), vertices_at(&scene, 0, 0.5));
    }
}

#[test]
fn a_bvh_becomes_one_node_for_each_joint() {
    let scene = Folder::new().open("leg.bvh", LEG).unwrap();
    let after = written(&scene, &spin(&scene)).read();
    assert_eq!(after.skeleton, scene.skeleton);
    assert_eq!(after.clips.len(), 2);
    assert_eq!(pose_at(&after, 0, 0.3), pose_at(&scene, 0, 0.3));
}

#[test]
fn a_failure_leaves_the_folder_as_it_was() {
    let (character, folder) = (Character::new(figure().read(), None).unwrap(), Folder::new());
    let mut options = ExportOptions::default();
    options.format = Some(ExportFormat::Glb);
    let write = |clip: &Clip, path: &Path| export(&character, clip, path, &options, |_| ());
    let (scene, out) = (character.scene(), folder.put("out.glb", "old"));
    let mut pose = scene.skeleton.rest_pose();
    pose[ELBOW].translation[0] = f32::NAN;
    let broken = Clip::from_frames("broken", 30.0, scene, &[pose], &[]);
    assert_refused(write(&broken, &out), "a key is not a finite number");
    assert_refused(scene.to_glb(&broken), "translation of nodes[2]: a key is not a finite number");
    assert_refused(write(&spin(scene), &folder.path("lost/out.glb")), "out.glb: cannot write it");
    assert_refused(write(&spin(scene), &folder.path("")), "it is a folder");
    let mut permissions = fs::metadata(&out).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&out, permissions).unwrap();
    assert_refused(write(&spin(scene), &out), "it is read-only");
    assert_eq!(fs::read(&out).unwrap(), b"old");
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn writing_goes_through_a_link_and_keeps_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    let real = folder.put("real.glb", "old");
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&real, folder.path("link.glb")).unwrap();
    let output = rig_io::Output::new(&folder.path("link.glb"), rig_io::Consent::Named, &[], None);
    output.unwrap().write(b"new").unwrap();
    assert_eq!(fs::read(&real).unwrap(), b"new");
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
}
