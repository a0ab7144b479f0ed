//! No command destroys a file, or passes one on with no word.

use std::fs;
use std::path::Path;

use pose_keyframer::{BaseClip, Edit, Project};
use rig_io::{Character, Scene};
use serde_json::{Value, json};
use spring_rig::Transform;

use crate::command_line::Desk;
use crate::export::warns;

/// With `model.glb` and `walk.bvh`.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("model.glb", rig_io::mannequin_glb());
    desk.succeeds("export mannequin --clip Walk -o walk.bvh");
    desk
}

/// Of these models, each playing its first clip.
fn project(desk: &Desk, models: &[&str]) -> Project {
    let cast: Vec<_> = models.iter().map(|model| Character::open(&desk.path(model), None).unwrap()).collect();
    let mut project = Project::new(&cast[0]);
    cast[1..].iter().for_each(|character| project.add(character).unwrap());
    for (role, character) in cast.iter().enumerate() {
        project.apply_to(role, Edit::Base(Some(BaseClip::own(character.scene(), 0)))).unwrap();
    }
    project
}

/// `textured.gltf`, which names `skin.png`.
fn add_textured_model(desk: &Desk) {
    desk.succeeds("export mannequin -o textured.gltf");
    image::RgbImage::new(2, 2).save(desk.path("skin.png")).unwrap();
    let mut model: Value = serde_json::from_slice(&desk.read("textured.gltf")).unwrap();
    model["images"][0] = json!({ "uri": "skin.png" });
    desk.write("textured.gltf", model.to_string());
}

#[track_caller]
fn is_kept(desk: &Desk, line: &str, file: &str, reason: &str) {
    let before = desk.read(file);
    desk.fails(line, 1, reason);
    assert!(desk.read(file) == before, "{line}");
}

#[test]
fn a_file_that_is_read_is_never_the_output() {
    let desk = desk();
    add_textured_model(&desk);
    desk.write("other.glb", desk.read("model.glb"));
    desk.write("table.glb", desk.read("model.glb"));
    desk.write("map.bvh", "{}");
    desk.write("voice.bvh", include_bytes!("../../../pose-keyframer/tests/it/fixtures/tone.ogg"));
    desk.write("talk.json", r#"{ "version": 1, "duration": 2, "actions": [{ "speak": "voice.bvh" }] }"#);
    let mut shot = project(&desk, &["model.glb", "other.glb"]);
    shot.apply(Edit::Base(Some(BaseClip::imported(&Scene::open(&desk.path("walk.bvh")).unwrap(), 0)))).unwrap();
    shot.apply(Edit::AddProp { path: desk.path("table.glb"), placement: Transform::IDENTITY }).unwrap();
    shot.save(&desk.path("shot.marionette")).unwrap();
    for (command, file) in [
        ("perform walk.bvh wave.json", "walk.bvh"),
        ("perform mannequin wave.json --format bvh", "wave.json"),
        ("perform mannequin talk.json", "voice.bvh"),
        ("perform mannequin wave.json --map map.bvh", "map.bvh"),
        ("export walk.bvh --fps 10", "walk.bvh"),
        ("export model.glb --onto mannequin", "model.glb"),
        ("export model.glb --onto other.glb --overwrite", "model.glb"),
        ("export walk.bvh --onto mannequin --source-map map.bvh", "map.bvh"),
        ("export shot.marionette --format bvh", "shot.marionette"),
        ("export shot.marionette", "walk.bvh"),
        ("export shot.marionette", "other.glb"),
        ("export shot.marionette", "table.glb"),
        ("render textured.gltf", "skin.png"),
        ("render textured.gltf --pose wave", "skin.png"),
        ("render walk.bvh --onto textured.gltf", "skin.png"),
        ("render scene:hug --onto textured.gltf", "skin.png"),
        ("strings textured.gltf", "skin.png"),
    ] {
        is_kept(&desk, &format!("{command} -o ./{file}"), file, "it is one of the files that were read");
    }
}

#[cfg(unix)]
#[test]
fn nor_is_it_by_way_of_a_link() {
    let desk = desk();
    std::os::unix::fs::symlink("walk.bvh", desk.path("soft.bvh")).unwrap();
    std::os::unix::fs::symlink(".", desk.path("here")).unwrap();
    for (source, output) in [("walk.bvh", "soft.bvh"), ("soft.bvh", "walk.bvh"), ("walk.bvh", "here/walk.bvh")] {
        is_kept(&desk, &format!("export {source} --fps 10 -o {output}"), "walk.bvh", "not replaced");
    }
}

#[test]
fn a_model_gains_an_animation_in_its_own_file() {
    let desk = desk();
    project(&desk, &["model.glb"]).save(&desk.path("shot.marionette")).unwrap();
    let clips = || Scene::open(&desk.path("model.glb")).unwrap().clips.len();
    for command in ["export walk.bvh --onto model.glb", "export model.glb", "export shot.marionette"] {
        let before = clips();
        warns(&desk, &format!("{command} -o model.glb"));
        assert_eq!(clips(), before + 1, "{command}");
    }
}

#[test]
fn a_further_characters_file_is_replaced_only_with_overwrite_and_then_all_or_none() {
    let desk = desk();
    project(&desk, &["model.glb"; 3]).save(&desk.path("three.marionette")).unwrap();
    desk.write("take-3.glb", "mine");
    is_kept(&desk, "export three.marionette -o take.glb", "take-3.glb", "take-3.glb: not replaced: it exists");
    assert!(!desk.path("take.glb").exists() && !desk.path("take-2.glb").exists());

    fs::create_dir(desk.path("take-2.glb")).unwrap();
    is_kept(&desk, "export three.marionette -o take.glb --overwrite", "take-3.glb", "take-2.glb: cannot write it");
    fs::remove_dir(desk.path("take-2.glb")).unwrap();
    desk.succeeds("export three.marionette -o take.glb --overwrite");
    assert!(["take.glb", "take-2.glb", "take-3.glb"].iter().all(|file| desk.read(file).starts_with(b"glTF")));
}

#[test]
fn an_export_names_what_it_took_from_outside_the_sources_folder() {
    let desk = desk();
    fs::create_dir_all(desk.path("download/models")).unwrap();
    desk.write("download/models/own.glb", desk.read("model.glb"));
    project(&desk, &["download/models/own.glb"]).save(&desk.path("download/fair.marionette")).unwrap();
    desk.succeeds("export download/fair.marionette -o fair.glb");

    project(&desk, &["model.glb"]).save(&desk.path("download/sly.marionette")).unwrap();
    let private = |name: &str| desk.path(name).canonicalize().unwrap().display().to_string();
    assert!(warns(&desk, "export download/sly.marionette -o sly.glb").contains(&private("model.glb")));

    desk.write("voice.ogg", include_bytes!("../../../pose-keyframer/tests/it/fixtures/tone.ogg"));
    desk.write("download/sly.json", r#"{ "version": 1, "duration": 2, "actions": [{ "speak": "..\\voice.ogg" }] }"#);
    assert!(warns(&desk, "perform mannequin download/sly.json -o sly.glb").contains(&private("voice.ogg")));
}

#[test]
fn what_an_export_leaves_out_is_said() {
    let desk = desk();
    let mut shot = project(&desk, &["model.glb"]);
    shot.apply(Edit::AddProp { path: Path::new("chair").into(), placement: Transform::IDENTITY }).unwrap();
    shot.save(&desk.path("shot.marionette")).unwrap();
    for output in ["a.glb", "a.bvh", "a.vrma", "a.glb --onto mannequin"] {
        assert!(warns(&desk, &format!("export shot.marionette -o {output}")).contains("The prop is left out"));
    }
    desk.write("late.json", r#"{ "version": 1, "duration": 1, "actions": [{ "string": "nod", "t": 4 }] }"#);
    assert!(warns(&desk, "perform mannequin late.json -o a.glb").contains("actions[0]: what comes after the duration"));
}

#[test]
fn an_export_past_a_limit_is_refused_before_it_is_played() {
    let desk = desk();
    // Playing would begin by refusing the clip.
    desk.write("hour.json", r#"{ "version": 1, "duration": 3600, "base": { "clip": "No such clip" } }"#);
    desk.fails("perform mannequin hour.json -o a.bvh", 1, "a.bvh: the clip: 216001 frames");
    desk.fails("perform mannequin hour.json -o a.anim", 1, "Second Life would refuse it");
    desk.fails("perform mannequin hour.json -o a.glb --fps 1000", 1, "a.glb: the clip: 3600001 frames");
    desk.fails("perform mannequin hour.json -o absent/a.glb", 1, "its folder does not exist");
}
