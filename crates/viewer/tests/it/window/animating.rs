//! A whole sitting at the keyframer, from the first pose to the exported file.

use std::fs;

use glam::{Vec2, Vec3, vec2};
use pose_keyframer::Project;
use rig_io::Character;
use spring_rig::Ball;

use super::desktop::Desktop;
use super::peer::Peer;
use super::{check_drag, is_near, wrist};

/// Presses keys, and waits until the viewer has drawn its answer and come to rest.
#[track_caller]
pub fn press(desktop: &mut Desktop, keys: &str) {
    desktop.until_asleep();
    let before = desktop.shot();
    desktop.xdotool(&format!("key {keys}"));
    desktop.until(&format!("{keys} shows"), |shot| (*shot != before).then_some(()));
    desktop.until_asleep();
}

#[track_caller]
fn check_wrist(desktop: &mut Desktop, keys: &str, wanted: Vec2) {
    press(desktop, keys);
    desktop.until(&format!("{keys} puts the wrist at {wanted}"), |shot| is_near(wrist(shot), wanted).then_some(()));
}

#[track_caller]
pub fn until_titled(desktop: &mut Desktop, name: &str) {
    desktop.until_true(&format!("the title has {name}"), |desktop| desktop.title() == format!("{name} - Marionette"));
    desktop.xdotool("search --name Marionette windowfocus --sync");
}

fn pose_and_key(desktop: &mut Desktop, by: Vec2) -> Vec2 {
    let posed = check_drag(desktop, by) + by;
    check_wrist(desktop, "k", posed);
    posed
}

#[test]
fn a_wave_is_keyed_undone_redone_saved_reopened_exported_and_recovered() {
    let mut desktop = Desktop::showing_puppet(1.0);
    let [project, exported] = ["puppet.marionette", "puppet-animation.glb"].map(|name| desktop.folder().join(name));
    until_titled(&mut desktop, "puppet.gltf");
    let raised = pose_and_key(&mut desktop, vec2(-30.0, -45.0));
    let lowered = pose_and_key(&mut desktop, vec2(-5.0, 85.0));
    until_titled(&mut desktop, "puppet.gltf*");

    check_wrist(&mut desktop, "ctrl+z ctrl+z", raised);
    check_wrist(&mut desktop, "ctrl+shift+z ctrl+shift+z", lowered);
    check_wrist(&mut desktop, "Home", raised);
    press(&mut desktop, "ctrl+s");
    press(&mut desktop, "Return");
    until_titled(&mut desktop, "puppet.marionette");
    let frames: Vec<u32> = Project::open(&project).unwrap().keys().iter().map(|key| key.frame()).collect();
    assert_eq!(frames, [0, 30]);
    desktop.xdotool("key ctrl+q");
    desktop.until_true("the viewer quits without a question", Desktop::has_exited_well);

    // The camera frames the first key now, so only the way from key to key is as before.
    desktop.relaunch("puppet.marionette");
    until_titled(&mut desktop, "puppet.marionette");
    let first = desktop.until_still("the project is drawn", wrist);
    press(&mut desktop, "Right");
    let way = desktop.until_still("the second key is drawn", wrist) - first;
    assert!(way.distance(lowered - raised) < 0.1 * raised.distance(lowered), "{way} against {}", lowered - raised);

    for keys in ["ctrl+e", "Return", "Return"] {
        press(&mut desktop, keys);
    }
    desktop.until_true("the GLB is written", |_| exported.exists());
    let character = Character::open(&exported, None).unwrap();
    let (clip, rig) = (character.scene().clips.last().unwrap(), character.rig());
    let [start, middle, end] = [0.0, 0.5, 1.0].map(|time| {
        let mut pose = character.scene().skeleton.rest_pose();
        clip.sample(time, &mut pose);
        Vec3::from(rig.ball(&pose, Ball::LeftWrist))
    });
    assert!(start.y - middle.y > 0.3 && start.distance(end) < 1e-4 && clip.duration() == 1.0, "{start} {middle} {end}");

    desktop.until_asleep();
    press(&mut desktop, "Delete");
    desktop.until_true("the edit is autosaved", |desktop| {
        let sessions = fs::read_dir(desktop.folder().join("marionette")).into_iter().flatten().flatten();
        sessions
            .map(|session| fs::read(session.path().join("origin.txt")))
            .any(|origin| origin.is_ok_and(|path| !path.is_empty()))
    });
    desktop.relaunch("puppet.gltf");
    until_titled(&mut desktop, "puppet.gltf");
    press(&mut desktop, "Return");
    until_titled(&mut desktop, "puppet.marionette*");
    press(&mut desktop, "ctrl+q");
    desktop.xdotool("key Return");
    desktop.until_true("the viewer saves and quits", Desktop::has_exited_well);
    assert_eq!(Project::open(&project).unwrap().keys().len(), 1);
}

#[test]
fn a_dropped_file_opens_a_key_is_pasted_and_closing_asks_about_it() {
    let mut desktop = Desktop::showing_puppet(1.0);
    until_titled(&mut desktop, "puppet.gltf");
    let (peer, dropped) = (Peer::of(&desktop), desktop.folder().join("other.gltf"));
    fs::copy(desktop.folder().join("puppet.gltf"), &dropped).unwrap();
    peer.drop_file(&dropped);
    until_titled(&mut desktop, "other.gltf");

    pose_and_key(&mut desktop, vec2(-30.0, -45.0));
    press(&mut desktop, "ctrl+a ctrl+c");
    press(&mut desktop, "shift+Right ctrl+v");
    let before = desktop.shot();
    peer.ask_to_close();
    desktop.until_still("the question shows", |shot| (*shot != before).then_some(()));
    press(&mut desktop, "Return");
    desktop.xdotool("key Return");
    desktop.until_true("the viewer saves and quits", Desktop::has_exited_well);
    assert_eq!(Project::open(&desktop.folder().join("other.marionette")).unwrap().keys().len(), 2);

    desktop.relaunch("other.marionette");
    until_titled(&mut desktop, "other.marionette");
    Peer::of(&desktop).ask_to_close();
    desktop.until_true("the viewer closes without a question", Desktop::has_exited_well);
}
