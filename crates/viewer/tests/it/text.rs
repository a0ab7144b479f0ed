//! Every text format takes the same encodings, and refuses the same slips.

use std::fs;

use pose_keyframer::Project;
use rig_io::Character;

use crate::command_line::Desk;

const STRING: &str = r#"{ "version": 1, "string": "größer", "keys": [{ "pose": { "head_tilt": 9 } }] }"#;
const SCRIPT: &str = r#"{ "version": 1, "duration": 1, "repertoire": ["own/string.json"],
    "actions": [{ "string": "größer" }, { "mind": { "anger": 0.5 } }] }"#;
const POSE: &str = r#"{ "version": 1, "name": "größer", "bones": { "head": [0, 30, 0] } }"#;

/// Files with a word outside ASCII, each with a command that reads it, and what that writes.
fn cases() -> (Desk, Vec<(&'static str, &'static str, &'static str)>) {
    let desk = Desk::new();
    fs::create_dir(desk.path("own")).unwrap();
    desk.write("own/string.json", STRING);
    desk.write("script.json", SCRIPT);
    desk.write("pose.json", POSE);
    desk.write("map.json", r#"{ "head": "größer" }"#);
    for (name, head, renamed) in [("model.bvh", "JOINT head", "JOINT größer"), ("model.gltf", "\"head\"", "\"größer\"")]
    {
        desk.succeeds(&format!("export mannequin --clip Walk -o {name}"));
        desk.write(name, String::from_utf8(desk.read(name)).unwrap().replacen(head, renamed, 1));
    }
    desk.write("own/größer.glb", rig_io::mannequin_glb());
    let project = Project::new(&Character::open(&desk.path("own/größer.glb"), None).unwrap());
    project.save(&desk.path("shot.marionette")).unwrap();
    let cases = vec![
        ("script.json", "perform mannequin script.json -o out.glb", "out.glb"),
        ("own/string.json", "perform mannequin script.json -o out.glb", "out.glb"),
        ("own/string.json", "strings --strings own --only größer --size 32 -o out.png", "out.png"),
        ("pose.json", "render mannequin --pose pose.json --size 32 -o out.png", "out.png"),
        ("shot.marionette", "export shot.marionette -o out.glb", "out.glb"),
        ("model.bvh", "export model.bvh -o out.glb", "out.glb"),
        ("model.gltf", "export model.gltf -o out.glb", "out.glb"),
        ("map.json", "export model.bvh --map map.json -o out.vrma", "out.vrma"),
    ];
    (desk, cases)
}

#[test]
fn utf_16_gives_what_utf_8_does_and_an_old_encoding_is_refused_as_such() {
    let (desk, cases) = cases();
    for (file, line, output) in cases {
        let written = || {
            assert!(desk.command(line).output().unwrap().status.success(), "{file}: {line}");
            desk.read(output)
        };
        let (text, clean) = (String::from_utf8(desk.read(file)).unwrap(), written());
        assert!(!text.is_ascii(), "{file}");
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            desk.write(file, format!("\u{feff}{text}").encode_utf16().flat_map(order).collect::<Vec<u8>>());
            assert!(written() == clean, "{file}");
        }
        desk.write(file, text.chars().map(|letter| letter as u8).collect::<Vec<u8>>());
        let message = desk.fails(line, 1, "the text is not valid UTF-8");
        assert!(message.contains(file.rsplit('/').next().unwrap()) && message.contains("line "), "{message}");
        desk.write(file, text);
    }
}

#[test]
fn a_name_that_is_given_twice_is_refused_wherever_it_is() {
    let (desk, _) = cases();
    for (file, line, name, value) in [
        ("script.json", "perform mannequin script.json -o out.glb", "anger", "0.1"),
        ("own/string.json", "perform mannequin script.json -o out.glb", "head_tilt", "1"),
        ("shot.marionette", "export shot.marionette -o out.glb", "left_knee", "null"),
    ] {
        let (text, name) = (String::from_utf8(desk.read(file)).unwrap(), format!("{name:?}"));
        desk.write(file, text.replacen(&name, &format!("{name}: {value}, {name}"), 1));
        desk.fails(line, 1, &format!("{name} is given twice"));
        desk.write(file, text);
    }
}

#[test]
fn a_backslash_in_a_path_is_a_slash() {
    let (desk, _) = cases();
    for (file, line) in
        [("shot.marionette", "export shot.marionette"), ("script.json", "perform mannequin script.json")]
    {
        let text = String::from_utf8(desk.read(file)).unwrap();
        desk.succeeds(&format!("{line} -o clean.glb"));
        desk.write(file, text.replace("own/", r"own\\"));
        desk.succeeds(&format!("{line} -o out.glb"));
        assert!(text.contains("own/") && desk.read("out.glb") == desk.read("clean.glb"));
        desk.write(file, text.replace("own/", r"own\"));
        desk.fails(&format!("{line} -o out.glb"), 1, "a backslash is written twice in JSON");
    }
}
