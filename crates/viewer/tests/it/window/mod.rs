//! The real window on a virtual display, judged only by its pixels.

mod animating;
mod desktop;
mod filming;
mod handshake;
mod peer;
mod puppet;
mod walking;

use std::fs;
use std::process::Command;

use glam::{Vec2, vec2};

use desktop::{Desktop, Shot};

/// Pixels between a joint and the pointer that holds it, at most.
const TOLERANCE: f32 = 2.0;

/// The middle of the marble on the puppet's left wrist.
fn wrist(shot: &Shot) -> Option<Vec2> {
    shot.middle_of(|[red, green, blue]| red > 150 && blue > 150 && green < 70)
}

fn has_dot(shot: &Shot, at: Vec2) -> bool {
    let [red, green, blue] = shot.pixel(at);
    red < 110 && green > 170 && blue > 230
}

fn is_near(found: Option<Vec2>, wanted: Vec2) -> bool {
    found.is_some_and(|found| found.distance(wanted) <= TOLERANCE)
}

/// Ctrl-drags the wrist `by` some pixels, and returns where it was.
fn check_drag(desktop: &mut Desktop, by: Vec2) -> Vec2 {
    let from = desktop.until_still("the puppet is drawn", wrist).round();
    desktop.point(from);
    assert!(!has_dot(&desktop.shot(), from));
    desktop.xdotool("keydown ctrl");
    desktop.until("Ctrl shows a dot on the wrist", |shot| has_dot(shot, from).then_some(()));

    let to = (from + by).round();
    desktop.xdotool("mousedown 1");
    for step in 1..=4 {
        desktop.point(from.lerp(to, step as f32 / 4.0));
    }
    desktop.until("the wrist follows the pointer", |shot| is_near(wrist(shot), to).then_some(()));
    desktop.xdotool("mouseup 1 keyup ctrl");
    let left = desktop.until_still("the dot goes", |shot| wrist(shot).filter(|_| !has_dot(shot, to)));
    assert!(is_near(Some(left), to), "the wrist was left at {left}, and the pointer at {to}");
    from
}

#[test]
fn ctrl_shows_a_dot_and_a_drag_leaves_the_wrist_under_the_pointer_at_any_scale_and_size() {
    for scale in [1.0, 1.5, 2.0] {
        // With no window manager, nothing gives the window the focus: Ctrl must be heard without it.
        let mut desktop = Desktop::showing_puppet(scale);
        check_drag(&mut desktop, vec2(-30.0, -40.0) * scale);

        let size = vec2(720.0, 790.0) * scale;
        desktop.xdotool(&format!("search --name Marionette windowsize {} {} windowfocus", size.x, size.y));
        desktop.until("the window is redrawn taller", |shot| (shot.pixel(size - 3.0) != [0; 3]).then_some(()));
        let before = check_drag(&mut desktop, vec2(-8.0, 50.0) * scale);

        desktop.xdotool("key ctrl+z");
        desktop.until("undo puts the wrist back", |shot| is_near(wrist(shot), before).then_some(()));
        desktop.until_asleep();
    }
}

#[test]
fn the_act_tab_brings_life_a_key_crosses_the_arms_and_escape_lets_the_window_sleep() {
    let mut desktop = Desktop::showing_puppet(1.0);
    desktop.until_still("the puppet is drawn", wrist);
    desktop.xdotool("search --name Marionette windowfocus --sync mousemove --window %1 253 95 click 1");
    // An arm that is held out ends above 200, and one that hangs below 250.
    let hanging = |shot: &Shot| Some([wrist(shot).filter(|at| at.x > 620.0 && at.y > 225.0)?]);
    let [opened] = desktop.until_steady("the panel opens and the arms come down", hanging);
    desktop.xdotool("keydown 0");
    desktop.until("the wrist moves", |shot| wrist(shot).filter(|at| at.distance(opened) > 30.0));
    desktop.xdotool("keyup 0 key Escape");
    desktop.until_asleep();
}

#[test]
fn with_no_display_or_a_bad_file_there_is_one_plain_message() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("cut.glb"), b"glTF\x02").unwrap();
    for (arguments, words) in [(&[][..], "needs a display"), (&["view", "cut.glb"][..], "cut.glb")] {
        let mut viewer = Command::new(env!("CARGO_BIN_EXE_marionette"));
        viewer.args(arguments).current_dir(&folder).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        let output = viewer.output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!((output.status.code(), message.lines().count()), (Some(1), 1), "{message}");
        assert!(message.contains(words), "{message}");
    }
}
