//! Two characters shake hands across a table. It is recorded, saved, reopened and exported.

use std::fs;
use std::path::{Path, PathBuf};

use glam::{Vec2, Vec3};
use pose_keyframer::{Animation, Edit, Part, Pose, Project};
use rig_io::{Character, ExportOptions};
use serde_json::{Value, json};
use spring_rig::{Joint, Transform};
use world::Mark;

use super::animating::{press, until_titled};
use super::desktop::{Desktop, Shot};
use super::{has_dot, puppet, wrist};

/// Metres between the middles of the palms, at most.
const GAP: f32 = 0.005;
/// Metres. They have met once they have been so near.
const MET: f32 = 0.001;
/// Pixels that the hands are led up and down.
const STROKE: f32 = 24.0;
const HOLDING_OUT: &str = r#"{ "version": 1, "hands": { "left": "relaxed", "right": "relaxed" },
    "bones": { "leftUpperArm": [0, 0, -80], "rightUpperArm": [0, 48, 82], "rightLowerArm": [0, 45, 0] } }"#;

/// The mannequin, with a marble of this colour on its right wrist.
fn marked(file: &Path, color: [u8; 4]) -> Character {
    let plain = Character::open(Path::new("mannequin"), None).unwrap();
    rig_io::export(&plain, &plain.scene().clips[0], file, &ExportOptions::default(), |_| ()).unwrap();
    let read = |file: &Path| serde_json::from_slice::<Value>(&fs::read(file).unwrap()).unwrap();
    let (mut model, puppet) = (read(file), read(&puppet::write(file.parent().unwrap())));
    let mut add = |list: &str, mut item: Value, fields: Value| {
        item.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        model[list].as_array_mut().unwrap().push(item);
        model[list].as_array().unwrap().len() - 1
    };
    let buffer = add("buffers", puppet["buffers"][0].clone(), json!({}));
    let view = add("bufferViews", puppet["bufferViews"][0].clone(), json!({ "buffer": buffer }));
    let corners = add("accessors", puppet["accessors"][1].clone(), json!({ "bufferView": view }));
    let paint = json!({ "pbrMetallicRoughness": { "baseColorFactor": color } });
    let material = add("materials", puppet["materials"][1].clone(), paint);
    let primitive = json!({ "attributes": { "POSITION": corners }, "material": material });
    let mesh = add("meshes", json!({}), json!({ "primitives": [primitive] }));
    model["nodes"][plain.rig().definition().map[Joint::RightWrist].unwrap()]["mesh"] = mesh.into();
    fs::write(file, model.to_string()).unwrap();
    Character::open(file, None).unwrap()
}

/// They stand face to face, and each holds out a hand over the table.
fn set_the_table(folder: &Path) -> PathBuf {
    let cast = [marked(&folder.join("ada.gltf"), [1, 0, 1, 1]), marked(&folder.join("bo.gltf"), [0, 1, 0, 1])];
    let (mut project, mut pose) = (Project::new(&cast[0]), cast[0].rest_pose());
    Pose::from_json(HOLDING_OUT, "pose.json").unwrap().apply(&cast[0], Part::Whole, &mut pose.bones);
    let key = Edit::Key(Animation::new(&project, &cast[0]).unwrap().key(0, 0, &pose, &[], true));
    let opposite = Edit::Place(Mark { forward: 1.2, turn: 180.0, ..Mark::default() });
    let placement = Transform { scale: [2.4, 0.8, 1.8], ..Transform::at([0.0, 0.0, 0.6]) };
    let table = Edit::AddProp { path: "table".into(), placement };
    project.add(&cast[1]).unwrap();
    for (role, edit) in [(0, key.clone()), (1, key), (1, opposite), (0, table), (0, Edit::Loop(false))] {
        project.apply_to(role, edit).unwrap();
    }
    let file = folder.join("shake.marionette");
    project.save(&file).unwrap();
    file
}

fn other_wrist(shot: &Shot) -> Option<Vec2> {
    shot.middle_of(|[red, green, blue]| green > 200 && red < 50 && blue < 50)
}

/// Whether it is so of any pixel within about a hand of `at`.
fn is_around(at: Vec2, is_so: impl Fn(Vec2) -> bool) -> bool {
    (-20_i8..20).any(|x| (-20_i8..20).any(|y| is_so(at + Vec2::new(x.into(), y.into()))))
}

/// The amber mark of a link.
fn has_chain(shot: &Shot, at: Vec2) -> bool {
    is_around(at, |at| matches!(shot.pixel(at), [240..=255, 185..205, 70..100]))
}

/// In each frame of an exported file.
fn palms(file: &Path) -> Vec<Vec3> {
    let character = Character::open(file, None).unwrap();
    let (clip, mut pose) = (character.scene().clips.last().unwrap(), character.rest_pose().bones);
    let palm = |&time: &f32| {
        clip.sample(time, &mut pose);
        let [from, to] = character.rig().capsules(&pose)[Joint::RightWrist as usize].unwrap().ends.map(Vec3::from);
        from.midpoint(to)
    };
    clip.key_times().iter().map(palm).collect()
}

#[test]
fn a_handshake_across_a_table_is_recorded_saved_reopened_and_exported_with_the_hands_together() {
    let mut desktop = Desktop::showing(1.0, set_the_table);
    until_titled(&mut desktop, "shake.marionette");
    press(&mut desktop, "2");
    let (own, other) = desktop.until_still("both are drawn", |shot| wrist(shot).zip(other_wrist(shot)));
    desktop.keep_shot("handshake-before.png");

    desktop.point(own);
    desktop.xdotool("key t keydown ctrl mousedown 1");
    let to_palm = 0.2 * (own - other);
    // The pointer keeps after the hand, since the take's lane moves the picture.
    desktop.until_true("holding on is offered", |desktop| {
        let shot = desktop.shot();
        let palm = other_wrist(&shot).unwrap_or(other) + to_palm;
        desktop.point(palm);
        has_chain(&shot, palm)
    });
    desktop.keep_shot("handshake-offered.png");
    desktop.xdotool("mouseup 1 keyup ctrl");
    let [held, level] = desktop.until_steady("they hold on by themselves", |shot| {
        let (own, other) = wrist(shot).zip(other_wrist(shot))?;
        (has_chain(shot, other + to_palm) && !is_around(own, |at| has_dot(shot, at))).then_some([own, other])
    });

    desktop.point(held);
    desktop.xdotool("keydown ctrl mousedown 1");
    for way in [-1.0, 1.0, -1.0, 1.0, -1.0] {
        desktop.point(held + Vec2::Y * STROKE * way);
        desktop.until("the other hand follows", |shot| other_wrist(shot).filter(|at| (at.y - level.y) * way > 8.0));
    }
    desktop.xdotool("mouseup 1 keyup ctrl key space");
    until_titled(&mut desktop, "shake.marionette*");
    desktop.xdotool("key ctrl+s");
    until_titled(&mut desktop, "shake.marionette");
    desktop.keep_shot("handshake-saved.png");

    desktop.relaunch("shake.marionette");
    until_titled(&mut desktop, "shake.marionette");
    for keys in ["End", "ctrl+e", "Return", "Return"] {
        press(&mut desktop, keys);
    }
    desktop.keep_shot("handshake-exported.png");
    let files = ["shake.glb", "shake-2.glb"].map(|name| desktop.folder().join(name));
    desktop.until_true("both files are written", |_| files.iter().all(|file| file.exists()));
    let [ada, bo] = files.map(|file| palms(&file));
    let gaps: Vec<f32> = ada.iter().zip(&bo).map(|(ada, bo)| ada.distance(*bo)).collect();
    let met = gaps.iter().position(|&gap| gap < MET).unwrap_or_else(|| panic!("they never meet: {gaps:?}"));
    let widest = gaps[met..].iter().copied().fold(0.0, f32::max);
    let heights = || bo[met..].iter().map(|palm| palm.y);
    let travel = heights().fold(f32::MIN, f32::max) - heights().fold(f32::MAX, f32::min);
    println!("from frame {met} of {} the palms are {widest} m apart at most, and travel {travel} m", gaps.len());
    assert!(ada.len() == bo.len() && gaps[0] > 0.1 && travel > 0.08, "{} m apart at first", gaps[0]);
    assert!(widest < GAP, "{:?}", &gaps[met..]);
}
