//! `render` as a shell meets it, with no display.

use std::fs;
use std::io::Cursor;
use std::process::Command;

use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, RgbaImage};
use tempfile::{TempDir, tempdir};

/// No humanoid: one bone, which travels ten times its length in 0.4 s.
const STICK: &str = "HIERARCHY\nROOT a\n{\nOFFSET 0 0 0\nCHANNELS 3 Xposition Yposition Zposition\nEnd Site\n{\n\
    OFFSET 0 1 0\n}\n}\nMOTION\nFrames: 2\nFrame Time: 0.4\n0 0 0\n10 0 0\n";

/// The exit status and standard error.
pub fn render(folder: &TempDir, line: &str) -> (Option<i32>, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_marionette"));
    command.arg("render").args(line.split(' ')).current_dir(folder.path());
    let output = command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[track_caller]
pub fn rendered(folder: &TempDir, line: &str, output: &str) -> Vec<u8> {
    let (status, message) = render(folder, &format!("{line} -o {output}"));
    assert_eq!(status, Some(0), "{message}");
    fs::read(folder.path().join(output)).unwrap()
}

#[track_caller]
pub fn png(folder: &TempDir, line: &str) -> RgbaImage {
    image::load_from_memory(&rendered(folder, line, "out.PNG")).unwrap().into_rgba8()
}

fn frames(gif: &[u8]) -> Vec<image::Frame> {
    GifDecoder::new(Cursor::new(gif)).unwrap().into_frames().collect_frames().unwrap()
}

/// The width and height of the subject, which is warm against a cool backdrop. It must clear every edge.
#[track_caller]
fn extent(picture: &RgbaImage) -> [u32; 2] {
    let warm = picture.enumerate_pixels().filter(|(_, _, pixel)| pixel[0] > pixel[2]);
    let (xs, ys): (Vec<u32>, Vec<u32>) = warm.map(|(x, y, _)| (x, y)).unzip();
    [(xs, picture.width()), (ys, picture.height())].map(|(places, side)| {
        let (first, last) = (*places.iter().min().expect("something is drawn"), *places.iter().max().unwrap());
        assert!(first > 0 && last < side - 1, "the subject is cut off");
        last - first
    })
}

#[test]
fn the_subject_fills_a_picture_of_any_shape() {
    let folder = tempdir().unwrap();
    let (wide, tall) = (png(&folder, "mannequin --size 300x100"), png(&folder, "mannequin --size 100x300"));
    assert_eq!((wide.dimensions(), tall.dimensions()), ((300, 100), (100, 300)));
    assert!(extent(&wide)[1] > 80 && extent(&tall)[0] > 80);
}

#[test]
fn clip_time_and_yaw_choose_the_view() {
    let folder = tempdir().unwrap();
    let width = |options: &str| extent(&png(&folder, &format!("mannequin --size 200 {options}")))[0];
    let arms_out = width("--yaw 0");
    assert!(width("--yaw -90") < arms_out / 2 && width("--yaw 0 --clip Idle") < arms_out / 2);
    let striding = width("--yaw 90 --clip Walk");
    assert!(width("--yaw 90 --clip 1 --time 0.33") < striding * 2 / 3);
    assert_eq!(width("--yaw 90 --time 2.2"), striding, "the last clip plays, and loops");
}

#[test]
fn a_gif_loops_and_shows_what_a_png_does() {
    let folder = tempdir().unwrap();
    let gif = rendered(&folder, "mannequin --clip Walk --size 96 --yaw 90", "out.gif");
    assert!(gif.windows(16).any(|bytes| bytes == b"NETSCAPE2.0\x03\x01\0\0\0"), "it repeats for ever");
    let frames = frames(&gif);
    assert_eq!((frames.len(), frames[0].delay().numer_denom_ms()), (28, (40, 1)));
    let [striding, passing, striding_again] = [0, 8, 14].map(|frame| extent(frames[frame].buffer())[0]);
    assert!(passing < striding * 2 / 3 && passing < striding_again * 2 / 3);
    let still = extent(&png(&folder, "mannequin --clip Walk --size 96 --yaw 90"))[0];
    assert!(striding.abs_diff(still) <= 3, "{striding} against {still}");
}

#[test]
fn bones_are_drawn_and_a_traveller_is_followed() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("stick.bvh"), STICK).unwrap();
    let frames = frames(&rendered(&folder, "stick.bvh --size 64", "out.gif"));
    assert_eq!(frames.len(), 10);
    assert!(frames.iter().all(|frame| extent(frame.buffer())[1] > 48));
}

#[test]
fn a_clip_is_seen_from_its_own_front() {
    let folder = tempdir().unwrap();
    let scene = rig_io::Scene::open("mannequin".as_ref()).unwrap();
    let mut pose = scene.skeleton.rest_pose();
    pose[0].rotation = glam::Quat::from_rotation_y(90_f32.to_radians()).into();
    let clip = rig_io::Clip::from_frames("turned", 1.0, &scene, &[pose.clone(), pose], &[]);
    std::fs::write(folder.path().join("turned.glb"), scene.to_glb(&clip).unwrap()).unwrap();
    let [turned, rest] =
        ["turned.glb --clip turned", "mannequin"].map(|source| png(&folder, &format!("{source} --size 64")));
    assert!(turned.iter().zip(rest.iter()).filter(|(a, b)| a.abs_diff(**b) > 16).count() < 10);
}

#[test]
fn a_refusal_names_its_cause_and_keeps_the_old_file() {
    let folder = tempdir().unwrap();
    let lasting = |seconds: usize| {
        let (hierarchy, frames) = (STICK.split("Frames").next().unwrap(), seconds / 4 + 1);
        format!("{hierarchy}Frames: {frames}\nFrame Time: 4\n{}", "0 0 0\n".repeat(frames))
    };
    let inputs = [
        ("cut.glb", "glTF"),
        ("still.gltf", r#"{ "asset": { "version": "2.0" }, "nodes": [{}] }"#),
        ("empty.gltf", r#"{ "asset": { "version": "2.0" } }"#),
        ("vast.gltf", r#"{ "asset": { "version": "2.0" }, "nodes": [{}, { "translation": [1e30, 0, 0] }] }"#),
        ("long.bvh", &lasting(604)),
        ("slow.bvh", &lasting(60)),
        ("map.json", r#"{ "head": "skull" }"#),
        ("out.gif", "old"),
    ];
    inputs.iter().for_each(|(name, content)| fs::write(folder.path().join(name), content).unwrap());
    let cases = [
        ("absent.glb -o out.gif", 1, "absent.glb"),
        ("cut.glb -o out.gif", 1, "cut short"),
        ("still.gltf -o out.gif", 1, "still.gltf: it has no clips"),
        ("empty.gltf -o out.png", 1, "nothing to draw"),
        ("vast.gltf -o out.png", 1, "measures 1e30 units"),
        ("long.bvh -o out.gif", 1, "may last 600 s"),
        ("slow.bvh --size 4096 -o out.gif", 1, "smaller size"),
        ("mannequin --clip walk -o out.gif", 1, r#"no clip "walk"; it has "Walk" (1), "Idle" (0)"#),
        ("mannequin --map map.json -o out.gif", 1, "skull"),
        ("mannequin -o absent/out.gif", 1, "absent/out.gif: cannot write it"),
        ("mannequin -o out.jpg", 2, ".mp4 or .webm"),
        ("mannequin --size 0 -o out.gif", 2, "16 to 4096"),
        ("mannequin --time -1 -o out.gif", 2, "0 or more"),
        ("mannequin --yaw NaN -o out.gif", 2, "a number"),
    ];
    for (line, wanted_status, wanted) in cases {
        let (status, message) = render(&folder, line);
        assert!(status == Some(wanted_status) && message.contains(wanted), "{line}: {status:?} {message}");
        assert_eq!(fs::read(folder.path().join("out.gif")).unwrap(), b"old");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), inputs.len());
}

#[test]
fn a_project_is_drawn_with_its_keys_and_its_props() {
    let folder = tempdir().unwrap();
    let project = include_str!("../../../pose-keyframer/tests/it/fixtures/version_1.marionette");
    fs::write(folder.path().join("near.marionette"), project).unwrap();
    fs::write(folder.path().join("far.marionette"), project.replace("-0.5]", "-50.0]")).unwrap();
    let [start, keyed, bare] = ["near.marionette", "near.marionette --time 0.5", "far.marionette"]
        .map(|source| png(&folder, &format!("{source} --size 96 --yaw 90")));
    assert!(start != keyed && extent(&start)[0] > extent(&bare)[0] + 10);
}

#[test]
fn a_pose_is_drawn_by_name_or_from_a_file() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("t.json"), r#"{ "version": 1, "bones": {} }"#).unwrap();
    let slimness = |pose: &str| {
        let [width, height] = extent(&png(&folder, &format!("mannequin --size 128 --yaw 0 --pose {pose}")));
        height as f32 / width as f32
    };
    assert!(slimness("stand") > 2.5 && slimness("t.json") < 1.4 && slimness("Lie-Down") < 1.0);
    let (status, message) = render(&folder, "mannequin --pose stnad -o out.png");
    assert!(status == Some(1) && message.contains("stnad") && message.contains("Stand, "), "{message}");
}

#[test]
fn a_ready_scene_is_drawn_at_a_moment_and_a_wrong_name_gets_the_right_ones() {
    let folder = tempdir().unwrap();
    let [apart, together] = [0, 4].map(|time| extent(&png(&folder, &format!("scene:hug --size 96 --time {time}"))));
    assert!(together[0] * 3 < apart[0] * 2, "{apart:?} and {together:?}");
    let (status, message) = render(&folder, "scene:hugs -o out.png");
    assert!(status == Some(1) && message.contains("scene:hugs") && message.contains("slap, hug, slump"), "{message}");
}
