//! The files that a script names, and what a refusal says.

use std::fs;
use std::path::PathBuf;

use body_language::Repertoire;
use pose_keyframer::{Edit, Project, Script, Take, perform};
use serde_json::{Value, json};

use super::{call, shape_at};
use crate::stage::MANNEQUIN;

/// A script's folder, with a sound, a string and a personality beside it.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Folder {
        let (folder, built_in) = (Folder(tempfile::tempdir().unwrap()), Repertoire::built_in());
        fs::create_dir(folder.0.path().join("my sounds")).unwrap();
        folder.write("my sounds/call.wav", call());
        folder.write("mine.json", format!("\u{feff}{}", own_string().to_string().replace(',', ",\r\n")));
        folder.write("self.JSON", built_in.personalities().last().unwrap().to_json());
        folder
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        fs::write(self.0.path().join(name), content).unwrap();
        self.0.path().join(name)
    }

    fn open(&self, mut fields: Value) -> Result<Script, String> {
        (fields["version"], fields["duration"]) = (json!(1), json!(2));
        Script::open(&self.write("s.json", fields.to_string())).map_err(|error| error.to_string())
    }

    #[track_caller]
    fn refuses(&self, fields: Value, wanted: &[&str]) {
        let message = self.open(fields).unwrap_err();
        assert!(message.contains("s.json: ") && !message.contains('\n') && message.len() < 1000, "{message:?}");
        wanted.iter().for_each(|wanted| assert!(message.contains(wanted), "{message:?} lacks {wanted:?}"));
    }
}

/// A copy of a built-in string, as a user would start one.
fn own_string() -> Value {
    let mut string: Value = serde_json::from_str(Repertoire::built_in().string("raise_brows").unwrap().json()).unwrap();
    string["string"] = json!("doubt");
    string.as_object_mut().unwrap().remove("key");
    string
}

fn everything() -> Value {
    let built_in = Repertoire::built_in();
    let tag = &built_in.string("drink").unwrap().tags()[0];
    json!({ "repertoire": ["mine.json"],
        "opening": [{ "autonomy": ["breath", "idle"] }, { "personality": "self.JSON" }],
        "actions": [
            { "speak": "my sounds/call.wav" }, { "speak": [0, 0.25], "t": 2 }, { "say": "Yes :)" },
            { "string": "doubt", "amount": 0.7, "until": 1.5 }, { "release": "doubt", "t": 1.2 },
            { "hurt": "stomach" }, { "mind": { "pain": 0.3, "anger": 0.1 }, "target": [1, 1, 1] },
            { "target": null, "t": 1 }, { "notice": [1, 2, 3] }, { "look": [0, 1, 2], "until": 1 },
            { "look": [0, 1, 2], "probability": 0.3, "seconds": [2, 1], "head": [0, 1], "priority": 2 },
            { "stop": "looking", "t": 1.5 }, { "stop": "speaking", "t": 1.9 }, { "tag": tag, "of": "drink" },
            { "personality": built_in.personalities().next().unwrap().name, "t": 1 } ] })
}

#[test]
fn a_script_takes_in_its_files_and_is_written_as_it_was_read() {
    let script = Folder::new().open(everything()).unwrap();
    let copy = Script::from_json(&script.to_json(), "elsewhere/s.json").unwrap();
    assert_eq!(copy.to_json(), script.to_json());
    let clip = perform(&MANNEQUIN, &copy).unwrap();
    assert!(shape_at("browInnerUp", &clip, 1.0) > 0.3);
}

#[test]
fn a_recording_opens_the_jaw_while_it_sounds() {
    let script = Folder::new().open(json!({ "actions": [{ "speak": "my sounds/call.wav", "t": 0.25 }] })).unwrap();
    let clip = perform(&MANNEQUIN, &script).unwrap();
    let [before, during, after] = [0.7, 1.0, 1.9].map(|time| shape_at("jawOpen", &clip, time));
    assert!(before == 0.0 && during > 0.2 && after < 0.02, "{before} {during} {after}");
}

#[test]
fn a_take_holds_all_that_it_needs_and_reads_no_file() {
    let (folder, mut project) = (Folder::new(), Project::new(&MANNEQUIN));
    project.apply(Edit::AddTake(Take::new("Talk", 0, &Folder::new().open(everything()).unwrap()))).unwrap();
    let file = folder.0.path().join("talk.marionette");
    project.save(&file).unwrap();
    assert_eq!(Project::open(&file).unwrap(), project);

    let saved: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    for (pointer, path, place) in [
        ("/actions/0/speak", "my sounds/call.wav", "actions[0].speak"),
        ("/repertoire/0", "mine.json", "repertoire[0]"),
        ("/opening/1/personality", "self.JSON", "opening[1].personality"),
    ] {
        let mut changed = saved.clone();
        *changed["takes"][0]["script"].pointer_mut(pointer).unwrap() = json!(path);
        let message = Project::open(&folder.write("talk.marionette", changed.to_string())).unwrap_err().to_string();
        assert!(
            message.contains(&format!("takes[0].script.{place}: only a script's own file reads others")),
            "{message}"
        );
    }
}

#[test]
fn a_wrong_action_is_placed_even_if_it_would_never_play() {
    let folder = Folder::new();
    for (mut action, wanted) in [
        (json!({ "string": "shrugg" }), r#".string: unknown string "shrugg"; did you mean "shrug"?"#),
        (json!({ "release": "Wave" }), r#".release: unknown string "Wave"; did you mean "wave"?"#),
        (json!({ "string": "nod", "amount": 80 }), ".amount: must be from 0 to 2, not 80"),
        (json!({ "string": "nod", "until": 1 }), ".until: 1 is before the action starts"),
        (json!({ "string": "nod", "say": "Hi" }), ": an action needs exactly one of"),
        (json!({ "mind": { "angre": 1 } }), r#".mind: unknown slider "angre"; did you mean "anger"?"#),
        (json!({ "mind": { "anger": 1.2 } }), ".mind.anger: must be from 0 to 1, not 1.2"),
        (json!({ "mind": "anger" }), ".mind: expected an object"),
        (json!({ "mind": {}, "until": 200 }), r#": a mind has no "until""#),
        (json!({ "hurt": "stomache" }), r#"did you mean "stomach"?"#),
        (
            json!({ "autonomy": ["blink", "breathe"] }),
            r#".autonomy[1]: unknown habit "breathe"; did you mean "breath"?"#,
        ),
        (json!({ "look": [0, 1] }), ".look: expected three numbers, and found fewer"),
        (json!({ "look": [0, 1, 1e20] }), ".look: must be from"),
        (json!({ "look": [0, 1, 2], "probability": 30 }), ": probability: must be from 0 to 1"),
        (json!({ "look": [0, 1, 2], "seconds": 1, "until": 200 }), "not both"),
        (json!({ "speak": [0, -1] }), ".speak[1]: must be a number from 0"),
        (json!({ "speak": 3 }), ".speak: expected a name or a file's path in quotes, not 3"),
        (json!({ "speak": "sounds\talk.wav" }), r#".speak: "sounds\talk.wav" is no path"#),
        (json!({ "say": "Hi <PoseSequencer-MINMAX noSuchLimits,params=?-2,2/>" }), ".say: "),
        (json!({ "stop": "talking" }), ".stop: unknown thing to stop"),
        (json!({ "personality": "nobody" }), r#".personality: unknown personality "nobody""#),
        (json!({ "personality": "mine.json" }), ".personality: mine.json: it is not a personality"),
        (json!({ "tag": {}, "of": "drink", "index": 99 }), ".index: "),
    ] {
        action["t"] = json!(100);
        folder.refuses(json!({ "actions": [{ "pin": "head" }, action] }), &["actions[1]", wanted]);
    }
    folder.refuses(json!({ "opening": [{ "pin": "head" }] }), &["opening[0]: only body language"]);
    folder.refuses(json!({ "opening": [{ "say": "Hi", "t": 1 }] }), &["opening[0].t: the opening has no times"]);
}

#[test]
fn a_missing_or_corrupt_file_is_named() {
    let folder = Folder::new();
    folder.write("noise.ogg", [b"OggS".as_slice(), &[7; 500]].concat());
    folder.write("cut.json", "{\n  \"version\": 1,\n  \"string\": ");
    for file in ["absent.wav", "noise.ogg", "my sounds"] {
        folder.refuses(json!({ "actions": [{ "speak": file }] }), &["actions[0].speak: ", file]);
    }
    folder.refuses(json!({ "repertoire": ["mine.json", "absent.json"] }), &["repertoire[1]: ", "absent.json"]);
    folder.refuses(json!({ "repertoire": ["cut.json"] }), &["repertoire[0]: cut.json: line 3"]);
}

#[test]
fn subtitles_shape_the_lips_and_wrong_timings_are_refused() {
    let folder = Folder::new();
    folder.write("call.srt", "\u{feff}1\r\n00:00:00,500 --> 00:00:01,000\r\nmmm\r\n");
    let speaking = |words: Value| json!({ "actions": [{ "speak": "my sounds/call.wav", "words": words }] });
    let jaw = |words| shape_at("jawOpen", &perform(&MANNEQUIN, &folder.open(speaking(words)).unwrap()).unwrap(), 0.75);
    assert!(jaw(json!("call.srt")) == 0.0 && jaw(json!([{ "word": "ah", "t": 0.5, "until": 1 }])) > 0.2);

    let word = |t: f64, until: f64| json!({ "word": "so", "t": t, "until": until });
    folder.refuses(speaking(json!([word(1.0, 2.0), word(0.5, 1.0)])), &["words[1].t", "in order"]);
    folder.refuses(speaking(json!([word(1.0, 0.5)])), &["words[0].until"]);
    folder.refuses(speaking(json!("mine.json")), &["words", "mine.json", "neither SubRip nor WebVTT"]);
    folder.refuses(json!({ "actions": [{ "speak": [], "visemes": [{ "viseme": "P", "t": 0 }] }] }), &["viseme", "PP"]);
    folder.refuses(json!({ "actions": [{ "speak": [0.1, 0.1], "vowels": "a" }] }), &["vowels", "each of the 2"]);
    folder.refuses(json!({ "actions": [{ "idiolect": "mine.json" }] }), &["idiolect", "mine.json"]);
}
