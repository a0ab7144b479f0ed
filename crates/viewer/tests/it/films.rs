//! `render`'s backgrounds, frames and films. `./test` installs ffmpeg.

use std::fs;
use std::path::Path;
use std::process::Command;

use pose_keyframer::Sound;
use tempfile::{TempDir, tempdir};

use crate::render::{png, render, rendered};

/// A folder with `talk.json`: a second, in whose second half a tone is spoken.
fn talk() -> TempDir {
    let (folder, tone) = (tempdir().unwrap(), (0..4_000_i16).map(|at| 0.5 * (f32::from(at) * 0.3).sin()));
    fs::write(folder.path().join("tone.wav"), Sound::new(tone.collect(), 8_000).unwrap().to_wav()).unwrap();
    let script = r#"{ "version": 1, "duration": 1, "actions": [{ "speak": "tone.wav", "t": 0.5 }] }"#;
    fs::write(folder.path().join("talk.json"), script).unwrap();
    folder
}

/// What ffmpeg makes of a file, with these options.
pub fn decoded(file: &Path, options: &str) -> Vec<u8> {
    let output = Command::new("ffmpeg").arg("-i").arg(file).args(options.split(' ')).arg("-").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// Seconds.
fn onset(file: &Path) -> f32 {
    let samples = decoded(file, "-f u8 -ac 1 -ar 8000");
    samples.iter().position(|sample| sample.abs_diff(128) > 20).unwrap() as f32 / 8_000.0
}

#[test]
fn the_background_is_clear_or_of_the_chosen_colour() {
    let folder = tempdir().unwrap();
    let [clear, orange] = ["clear", "ff8800"].map(|it| png(&folder, &format!("mannequin --size 64 --background {it}")));
    assert_eq!((clear[(1, 1)][3], clear[(32, 22)][3], orange[(1, 1)].0), (0, 255, [255, 136, 0, 255]));
    assert_eq!(clear[(32, 22)], orange[(32, 22)]);
    assert!(clear.pixels().any(|pixel| (50..200).contains(&pixel[3])), "its edges are soft");
}

#[test]
fn a_film_has_every_frame_and_its_sound_on_time_whatever_its_name() {
    let folder = talk();
    for name in ["./-a:b%d.mp4", "out.webm"] {
        rendered(&folder, "talk.json --size 64 --fps 10", name);
        let file = folder.path().join(name);
        assert_eq!(decoded(&file, "-f rawvideo -pix_fmt gray").len(), 11 * 64 * 64, "{name}");
        assert!((onset(&file) - 0.52).abs() < 0.01, "{name}: {}", onset(&file));
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 4, "nothing else is left");
}

#[test]
fn frames_are_numbered_and_replace_nothing_unasked() {
    let (folder, line) = (talk(), "talk.json --size 32 --fps 2 --frames -o out.png");
    fs::write(folder.path().join("out-0002.png"), "mine").unwrap();
    assert!(render(&folder, line).1.contains("out-0002.png: not replaced"));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
    assert_eq!(render(&folder, &format!("{line} --overwrite")).0, Some(0));
    assert!((1..=3).all(|frame| image::open(folder.path().join(format!("out-000{frame}.png"))).is_ok()));
    assert!((onset(&folder.path().join("out.wav")) - 0.52).abs() < 0.002);
}

#[test]
fn without_ffmpeg_it_says_how_to_get_it_and_the_rest_works() {
    let folder = tempdir().unwrap();
    let run = |name: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_marionette"));
        command.args(["render", "mannequin", "--size", "32", "-o", name]).current_dir(&folder);
        command.env("PATH", folder.path()).output().unwrap()
    };
    assert!(String::from_utf8(run("a.mp4").stderr).unwrap().contains("install ffmpeg"));
    assert!(run("a.gif").status.success() && fs::read_dir(&folder).unwrap().count() == 1);
}

#[test]
#[cfg(unix)]
fn an_interrupt_leaves_the_old_file_and_nothing_else() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("a.mp4"), "mine").unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_marionette"));
    command.args("render mannequin --clip Idle --fps 240 -o a.mp4".split(' ')).current_dir(&folder);
    let mut child = command.spawn().unwrap();
    let is_filming = |entry: fs::DirEntry| entry.path().join("film").exists();
    while child.try_wait().unwrap().is_none() && !fs::read_dir(&folder).unwrap().flatten().any(is_filming) {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    Command::new("sh").args(["-c", "kill -INT $0", &child.id().to_string()]).status().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert_eq!((fs::read_dir(&folder).unwrap().count(), fs::read(folder.path().join("a.mp4")).unwrap().len()), (1, 4));
}

#[test]
fn a_carried_prop_tilts_with_the_hand_and_is_exported_with_the_scene() {
    let folder = tempdir().unwrap();
    let script = r#"{ "version": 1, "duration": 9, "fps": 30, "scenery": [{ "file": "cup", "by": [0.2, 1, 0.4] }],
        "actions": [{ "string": "pick_up", "target": { "by": [0.2, 1.05, 0.4] } }, { "string": "drink", "t": 3 }] }"#;
    fs::write(folder.path().join("drink.json"), script).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_marionette"));
    command.args("perform mannequin drink.json --props -o drink.glb".split(' ')).current_dir(&folder);
    assert!(command.status().unwrap().success());
    let scene = rig_io::Scene::open(&folder.path().join("drink.glb")).unwrap();
    let cup = |time: f32| {
        let mut pose = scene.skeleton.rest_pose();
        scene.clips.last().unwrap().sample(time, &mut pose);
        glam::Mat4::from_cols_array_2d(&scene.skeleton.scene_matrices(&pose)[scene.instances.last().unwrap().node])
    };
    let highest =
        (0..90_u8).map(|tenth| cup(f32::from(tenth) / 10.0)).max_by_key(|it| (1e3 * it.w_axis.y) as i32).unwrap();
    let tilt = |cup: glam::Mat4| cup.y_axis.truncate().angle_between(glam::Vec3::Y).to_degrees();
    assert!(tilt(cup(0.0)) < 0.1 && highest.w_axis.y > 1.4 && tilt(highest) > 20.0, "{highest}");
}

#[test]
fn a_sound_is_heard_when_its_turn_comes_and_stops_when_it_is_interrupted() {
    let (folder, tone) = (tempdir().unwrap(), (0..32_000_i16).map(|at| 0.5 * (f32::from(at) * 0.3).sin()));
    fs::write(folder.path().join("tone.wav"), Sound::new(tone.collect(), 8_000).unwrap().to_wav()).unwrap();
    let script = r#"{ "version": 1, "duration": 5, "name": "ada", "others": [{ "name": "bo", "place": { "forward": 1, "turn": 180 } }],
        "actions": [{ "say": "Is that really you?", "to": "bo" }, { "who": "bo", "speak": "tone.wav", "to": "ada" },
            { "say": "Stop!", "interrupt": true, "t": 3 }] }"#;
    fs::write(folder.path().join("talk.json"), script).unwrap();
    rendered(&folder, "talk.json --size 32 --fps 2", "out.mp4");
    let file = folder.path().join("out.mp4");
    let end = decoded(&file, "-f u8 -ac 1 -ar 8000").iter().rposition(|sample| sample.abs_diff(128) > 20).unwrap();
    assert!((1.0..2.0).contains(&onset(&file)) && (26_800..28_000).contains(&end), "{} {end}", onset(&file));
}
