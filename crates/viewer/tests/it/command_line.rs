//! `inspect` and `perform` as a shell meets them: output, messages and exit statuses.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use rig_io::Scene;
use serde_json::Value;
use spring_rig::{Ball, Joint};

const WAVE: &str = include_str!("../../../../data/scripts/wave.json");

/// A folder to work in, with `wave.json` in it.
pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn new() -> Desk {
        let desk = Desk(tempfile::tempdir().unwrap());
        desk.write("wave.json", WAVE);
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_marionette"));
        command.args(line.split(' ')).current_dir(self.0.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    /// Returns standard output.
    #[track_caller]
    pub fn succeeds(&self, line: &str) -> String {
        let Output { status, stdout, stderr } = self.command(line).output().unwrap();
        assert_eq!((status.code(), String::from_utf8_lossy(&stderr).as_ref()), (Some(0), ""), "{line}");
        String::from_utf8(stdout).unwrap()
    }

    /// Returns standard error.
    #[track_caller]
    pub fn fails(&self, line: &str, code: i32, wanted: &str) -> String {
        let Output { status, stdout, stderr } = self.command(line).output().unwrap();
        let message = String::from_utf8(stderr).unwrap();
        assert_eq!(status.code(), Some(code), "{line}: {message}");
        assert!(stdout.is_empty() && message.contains(wanted), "{line}: {message:?} lacks {wanted:?}");
        message
    }

    pub fn report(&self, line: &str) -> Value {
        serde_json::from_str(&self.succeeds(line)).unwrap()
    }
}

fn keys(object: &Value) -> Vec<&str> {
    object.as_object().unwrap().keys().map(String::as_str).collect()
}

#[test]
fn inspect_reports_every_joint_and_ball_as_json() {
    let report = Desk::new().report("inspect mannequin --json");
    assert_eq!(keys(&report), ["joints", "balls", "height", "floor", "clips", "warnings"]);
    assert_eq!(keys(&report["joints"]), Joint::ALL.map(Joint::name));
    assert_eq!(keys(&report["joints"]["head"]), ["node", "name"]);
    assert_eq!(keys(&report["balls"]), Ball::ALL.map(Ball::name));
    assert_eq!(keys(&report["clips"][0]), ["name", "duration"]);
    let (top, height) = (report["balls"]["head_top"][1].as_f64().unwrap(), report["height"].as_f64().unwrap());
    assert!((top - height).abs() < 0.01, "{top} and {height}");
}

#[test]
fn the_readable_report_agrees_with_the_json() {
    let desk = Desk::new();
    let (text, report) = (desk.succeeds("inspect mannequin"), desk.report("inspect mannequin --json"));
    for (joint, bone) in report["joints"].as_object().unwrap() {
        let row = text.lines().find(|line| line.starts_with(joint)).unwrap();
        assert!(row.ends_with(&format!(" {}  {}", bone["node"], bone["name"])), "{row}");
    }
    assert!(text.contains(&report["clips"][0]["name"].to_string()));
}

#[test]
fn a_bone_map_counts_before_or_after_the_command() {
    let desk = Desk::new();
    desk.write("map.json", r#"{ "neck": null }"#);
    for line in ["inspect mannequin --json --map map.json", "--map map.json inspect mannequin --json"] {
        let report = desk.report(line);
        assert!(report["joints"]["neck"].is_null() && report["balls"]["neck"].is_array());
    }
}

#[test]
fn a_closed_standard_output_is_no_failure() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Desk::new().command("inspect mannequin").stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}

#[test]
fn perform_adds_one_animation_and_gives_the_same_bytes_twice() {
    let desk = Desk::new();
    assert_eq!(desk.succeeds("perform mannequin wave.json -o a.glb"), "");
    desk.succeeds("perform mannequin wave.json -o B.GLB");
    assert!(desk.read("a.glb") == desk.read("B.GLB"));

    let before = desk.report("inspect mannequin --json")["clips"].as_array().unwrap().len();
    let clips = Scene::open(&desk.path("a.glb")).unwrap().clips.clone();
    let duration = serde_json::from_str::<Value>(WAVE).unwrap()["duration"].as_f64().unwrap() as f32;
    assert_eq!((clips.len(), clips[before].name(), clips[before].duration()), (before + 1, "wave", duration));
}

#[test]
fn perform_reads_a_voice_beside_the_script_and_writes_the_face() {
    let desk = Desk::new();
    fs::create_dir(desk.path("talk")).unwrap();
    desk.write("talk/voice.ogg", include_bytes!("../../../pose-keyframer/tests/it/fixtures/bursts.ogg"));
    desk.write("talk/talk.json", r#"{ "version": 1, "duration": 9, "actions": [{ "speak": "voice.ogg" }] }"#);
    for out in ["a.glb", "b.glb", "a.vrma"] {
        desk.succeeds(&format!("perform mannequin talk/talk.json -o {out}"));
    }
    assert!(desk.read("a.glb") == desk.read("b.glb"));
    for out in ["a.glb", "a.vrma"] {
        desk.succeeds(&format!("export {out} --onto mannequin -o shown.glb"));
        let shown = rig_io::Character::open(&desk.path("shown.glb"), None).unwrap();
        let mut morphs = shown.scene().rest_weights();
        shown.scene().clips.last().unwrap().sample_weights(0.4, &mut morphs);
        assert!(shown.expression("jawOpen").unwrap().weight(&morphs) > 0.1, "{out}");
    }

    desk.write("talk/voice.ogg", "OggS, and no more");
    let message = desk.fails("perform mannequin talk/talk.json -o a.glb", 1, "talk.json: actions[0].speak: ");
    assert!(message.contains("voice.ogg") && message.lines().count() == 1 && desk.read("a.glb") == desk.read("b.glb"));
}

#[test]
fn perform_may_write_over_its_own_model() {
    let desk = Desk::new();
    desk.succeeds("perform mannequin wave.json -o a.glb");
    desk.succeeds("perform a.glb wave.json -o a.glb");
    assert_eq!(Scene::open(&desk.path("a.glb")).unwrap().clips.last().unwrap().name(), "wave 2");
}

#[test]
fn a_refused_input_gives_one_line_and_leaves_the_output_alone() {
    let desk = Desk::new();
    desk.succeeds("perform mannequin wave.json -o out.glb");
    let before = desk.read("out.glb");
    desk.write("cut.glb", &before[..before.len() / 2]);
    desk.write("typo.json", WAVE.replacen("\"by\"", "\"bye\"", 1));
    desk.write("clip.json", r#"{ "version": 1, "duration": 1, "base": { "clip": "Moonwalk" } }"#);
    desk.write("map.json", r#"{ "head": "no such bone" }"#);
    for (inputs, wanted) in [
        ("absent.glb wave.json", "error: absent.glb: "),
        ("cut.glb wave.json", "error: cut.glb: "),
        ("mannequin absent.json", "error: absent.json: "),
        ("mannequin typo.json", "actions[0].path[0].bye: unknown field \"bye\"; did you mean \"by\"?"),
        ("mannequin clip.json", "error: clip.json: base.clip: unknown clip \"Moonwalk\""),
        ("mannequin wave.json --map map.json", "map.json"),
        ("wave.json mannequin", "error: mannequin: "),
    ] {
        assert_eq!(desk.fails(&format!("perform {inputs} -o out.glb"), 1, wanted).lines().count(), 1);
        assert!(desk.read("out.glb") == before);
    }
    desk.fails("perform mannequin wave.json -o absent/out.glb", 1, "out.glb: cannot write");
    desk.fails("inspect cut.glb --json", 1, "error: cut.glb: ");
}

#[test]
fn wrong_usage_exits_with_two() {
    let desk = Desk::new();
    desk.fails("inspect", 2, "<MODEL>");
    desk.fails("perform mannequin wave.json", 2, "--output");
    desk.fails("perform mannequin wave.json -o out.fbx", 2, "must be .glb, .gltf");
    desk.fails("inspect mannequin --jsn", 2, "--json");
    desk.fails("perfrom mannequin wave.json -o out.glb", 2, "'perform'");
    assert!(desk.succeeds("--help").contains("perform"));
}

#[test]
fn perform_plays_a_bml_file_in_its_own_encoding_and_writes_the_events() {
    let desk = Desk::new();
    desk.write("say.xml", b"<?xml version='1.0' encoding='ISO-8859-1'?>\r\n<bml id='caf\xe9'><head id='n' lexeme='NOD' stroke='0.5'/></bml>");
    desk.write("s.json", r#"{ "version": 1, "duration": 2, "actions": [{ "bml": "say.xml", "t": 0.25 }] }"#);
    desk.succeeds("perform mannequin s.json -o s.glb --events s.jsonl");
    let lines = String::from_utf8(desk.read("s.jsonl")).unwrap();
    let stroke =
        lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).find(|it| it["id"] == "café:n:stroke");
    assert!((stroke.unwrap()["t"].as_f64().unwrap() - 0.75).abs() < 1e-3);
    desk.fails("perform mannequin s.json -o s.glb --events say.xml", 1, "one of the files that were read");
    desk.fails("perform mannequin s.json -o s.glb --events ./s.glb", 1, "another name");
}
