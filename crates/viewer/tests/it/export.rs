//! `export`, and the formats of `perform`, as a shell meets them.

use std::path::Path;

use pose_keyframer::{BaseClip, Edit, Project};
use rig_io::{Character, Format, Scene};

use crate::command_line::Desk;

fn open(desk: &Desk, name: &str) -> Scene {
    Scene::open(&desk.path(name)).unwrap()
}

fn has(bytes: &[u8], name: &str) -> bool {
    bytes.windows(name.len()).any(|window| window == name.as_bytes())
}

/// Returns standard error.
#[track_caller]
pub fn warns(desk: &Desk, line: &str) -> String {
    let output = desk.command(line).output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && message.lines().all(|line| line.starts_with("warning: ")), "{line}: {message}");
    message
}

#[test]
fn perform_writes_every_format_and_each_plays_on_the_mannequin() {
    let desk = Desk::new();
    desk.succeeds("perform mannequin wave.json -o wave.glb");
    let duration = open(&desk, "wave.glb").clips.last().unwrap().duration();
    for output in ["a.gltf", "a.bvh", "a.vrma", "a.anim", "b.bvh --format sl-bvh"] {
        desk.succeeds(&format!("perform mannequin wave.json -o {output}"));
        desk.succeeds(&format!("export {} --onto mannequin -o back.glb", output.split(' ').next().unwrap()));
        let back = open(&desk, "back.glb");
        assert!(!back.meshes.is_empty() && (back.clips.last().unwrap().duration() - duration).abs() < 1e-4, "{output}");
    }
    assert_eq!([open(&desk, "a.bvh").format, open(&desk, "b.bvh").format], [Format::Bvh, Format::SecondLife]);
}

#[test]
fn a_clip_is_chosen_by_name_or_index_or_else_is_the_last() {
    let desk = Desk::new();
    desk.succeeds("perform mannequin wave.json -o wave.glb");
    let first = open(&desk, "wave.glb").clips[0].name().to_owned();
    let bvh = |choice: &str| {
        warns(&desk, &format!("export wave.glb -o out.bvh{choice}"));
        desk.read("out.bvh")
    };
    assert!(bvh("") == bvh(" --clip wave") && bvh(" --clip 0") == bvh(&format!(" --clip {first}")));
    assert!(bvh("") != bvh(" --clip 0"));
    assert!(has(&bvh(" --fps 25"), "Frame Time: 0.040000"));
    desk.fails("export wave.glb --clip wav -o out.bvh", 1, "error: wave.glb: no clip \"wav\"; it has \"wave\"");
}

#[test]
fn a_project_brings_its_frame_rate_and_its_loop() {
    let (desk, character) = (Desk::new(), Character::open(Path::new("mannequin"), None).unwrap());
    let mut project = Project::new(&character);
    for edit in [Edit::Fps(8.0), Edit::Base(Some(BaseClip::own(character.scene(), 0))), Edit::Loop(true)] {
        project.apply(edit).unwrap();
    }
    project.save(&desk.path("idle.marionette")).unwrap();
    desk.succeeds("export idle.marionette -o a.glb");
    assert_eq!(open(&desk, "a.glb").clips.last().unwrap().name(), "idle");
    assert!(warns(&desk, "export idle.marionette -o a.bvh").contains("no face weights"));
    assert!(has(&desk.read("a.bvh"), "Frame Time: 0.125000"));
    for (option, looped) in [("", 1), (" --no-loop", 0)] {
        warns(&desk, &format!("export idle.marionette -o a.anim{option}"));
        assert_eq!(desk.read("a.anim")[21], looped);
    }
    desk.fails("export idle.marionette --clip 0 -o a.glb", 1, "leave --clip out");
}

#[test]
fn second_life_s_options_reach_the_file() {
    let desk = Desk::new();
    let options = "--priority 6 --loop-in 0.5 --ease-in 0 --ease-out 1.5 --hand-pose fist --parts head,arms";
    warns(&desk, &format!("perform mannequin wave.json -o a.anim {options}"));
    let bytes = desk.read("a.anim");
    let float = |at: usize| f32::from_le_bytes(bytes[at..at + 4].try_into().unwrap());
    assert_eq!((bytes[4], bytes[21], bytes[33], bytes[37]), (6, 1, 3, 10));
    assert_eq!([float(13), float(17), float(25), float(29)], [0.5, float(8), 0.0, 1.5]);
    assert!(has(&bytes, "mWristLeft") && !has(&bytes, "mPelvis"));
    assert!(warns(&desk, "perform mannequin wave.json -o a.bvh --format sl-bvh --loop").contains("upload dialog"));
}

#[test]
fn a_second_life_file_written_again_keeps_what_is_not_given() {
    let desk = Desk::new();
    warns(&desk, "perform mannequin wave.json -o a.anim --priority 2 --loop-in 0.5 --hand-pose fist --parts head");
    warns(&desk, "export a.anim -o same.anim");
    assert_eq!(desk.read("same.anim"), desk.read("a.anim"));
    let header = |options: &str| {
        warns(&desk, &format!("export a.anim -o b.anim {options}"));
        let bytes = desk.read("b.anim");
        [4, 21, 33, 37].map(|at| bytes[at])
    };
    assert_eq!(header("--onto mannequin"), [2, 1, 3, 2]);
    assert_eq!(header("--priority 4 --no-loop --hand-pose relaxed"), [4, 0, 1, 2]);
    assert_eq!(header("--parts arms"), [2, 1, 3, 8]);
}

#[test]
fn with_onto_each_map_has_its_own_character() {
    let desk = Desk::new();
    desk.succeeds("perform mannequin wave.json -o wave.anim");
    desk.write("ours.json", r#"{ "head": "head" }"#);
    desk.write("theirs.json", r#"{ "head": "mHead" }"#);
    desk.succeeds("export wave.anim --onto mannequin --map ours.json --source-map theirs.json -o a.glb");
    desk.succeeds("export wave.anim --map theirs.json -o a.glb");
    desk.fails("export wave.anim --onto mannequin --map theirs.json -o a.glb", 1, "theirs.json");
}

#[test]
fn a_refusal_is_one_line_and_leaves_the_output_alone() {
    let desk = Desk::new();
    desk.succeeds("perform mannequin wave.json -o out.anim");
    let before = desk.read("out.anim");
    desk.write("cut.anim", &before[..before.len() / 2]);
    desk.write("long.json", r#"{ "version": 1, "duration": 61, "fps": 1 }"#);
    for (line, wanted) in [
        ("export cut.anim", "error: cut.anim: byte "),
        ("export absent.marionette", "error: absent.marionette: "),
        ("export chair", "error: chair: it has no clips"),
        ("export mannequin --onto absent.glb", "error: absent.glb: "),
        ("perform mannequin long.json", "error: out.anim: Second Life would refuse it: it lasts 61.00 s"),
    ] {
        assert_eq!(desk.fails(&format!("{line} -o out.anim"), 1, wanted).lines().count(), 1);
        assert!(desk.read("out.anim") == before);
    }
}

#[test]
fn options_that_disagree_are_wrong_usage() {
    let desk = Desk::new();
    for (options, wanted) in [
        ("-o a.glb --format sl-bvh", "writes a .bvh file"),
        ("-o a.bvh --priority 3", "--format sl-bvh"),
        ("-o a.anim --priority 7", "0..=6"),
        ("-o a.anim --parts left-arn", "left-arm"),
        ("-o a.bvh --fps 0", "above 0"),
    ] {
        desk.fails(&format!("export mannequin {options}"), 2, wanted);
    }
}

#[test]
fn each_character_of_a_project_gets_a_file_of_the_same_length() {
    let (desk, character) = (Desk::new(), Character::open(Path::new("mannequin"), None).unwrap());
    let mut walker = Project::new(&character);
    walker.add(&character).unwrap();
    walker.apply(Edit::Base(Some(BaseClip::own(character.scene(), 0)))).unwrap();
    walker.apply_to(1, Edit::Place(world::Mark { left: 2.0, forward: 0.0, turn: 90.0, height: None })).unwrap();
    walker.save(&desk.path("two.marionette")).unwrap();
    for (extension, option, left) in [("glb", "", 2.0), ("bvh", "", 2.0), ("glb", " --in-place", 0.0)] {
        warns(&desk, &format!("export two.marionette -o two.{extension}{option} --overwrite"));
        let [first, second] =
            ["two", "two-2"].map(|name| Character::open(&desk.path(&format!("{name}.{extension}")), None).unwrap());
        let (clip, mut pose) = (second.scene().clips.last().unwrap(), second.scene().skeleton.rest_pose());
        assert_eq!(clip.duration(), first.scene().clips.last().unwrap().duration());
        clip.sample(0.0, &mut pose);
        let pelvis =
            second.rig().ball(&pose, spring_rig::Ball::Pelvis)[0] / second.rig().height() * character.rig().height();
        assert!((pelvis - left).abs() < 0.1, "{extension}{option}: {pelvis}");
    }
}

#[test]
fn a_scripts_cast_is_written_alike_by_perform_and_export_and_drawn_with_its_scenery() {
    let desk = Desk::new();
    let script = |scenery: &str| {
        let others = r#"[{ "name": "bo", "model": "mannequin", "place": { "left": 2.5 } }]"#;
        format!(r#"{{ "version": 1, "duration": 0.2, "others": {others}, "scenery": [{scenery}], "actions": [] }}"#)
    };
    desk.write("two.json", script(r#"{ "box": [0.5, 1, 0.5], "by": [1.25, 0.5, 0] }"#));
    desk.write("bare.json", script(""));
    assert!(warns(&desk, "perform mannequin two.json -o a.glb").contains("The scenery is left out"));
    warns(&desk, "export two.json -o b.glb");
    assert!(desk.read("a.glb") == desk.read("b.glb") && desk.read("a-2.glb") == desk.read("b-2.glb"));
    desk.fails("perform mannequin two.json -o a.glb", 1, "a-2.glb: not replaced");
    warns(&desk, "perform mannequin two.json -o a.glb --overwrite");
    desk.fails("export two.json --clip Walk -o c.glb", 1, "two.json: a script takes neither");

    // Wood is warm, and the backdrop cool.
    let warm_thirds = |script: &str| {
        desk.succeeds(&format!("render {script} --size 150x90 --yaw 0 -o out.png"));
        let picture = image::open(desk.path("out.png")).unwrap().into_rgb8();
        [20..55, 70..80, 95..130]
            .map(|xs| picture.enumerate_pixels().any(|(x, y, it)| xs.contains(&x) && y > 50 && it[0] > it[2]))
    };
    assert_eq!([warm_thirds("two.json"), warm_thirds("bare.json")], [[true; 3], [true, false, true]]);
}
