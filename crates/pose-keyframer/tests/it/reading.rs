//! What is read, and what a refusal says.

use std::fs;

use pose_keyframer::Script;

const FULL: &str = r#"{ "version": 1, "duration": 3, "fps": 29.97, "mode": "pose", "seed": 7, "collide": false,
  "plant_feet": false, "base": { "clip": "Walk", "start": 0.1, "speed": 0.5 },
  "actions": [
    { "mirror": true, "until": 2, "path": [{ "t": 0, "by": [0, 0, 0] }, { "t": 1, "to": [1, 2, 3e-1] }], "drag": "left_wrist" },
    { "turn": "head", "path": [{ "t": 0.5, "degrees": [25, 0, 0] }] },
    { "pin": "left_toe", "t": 0.1, "until": 0.7 },
    { "shove": "left_shoulder", "t": 2.2, "impulse": [0, 0, -25] } ] }"#;

const WEATHER: &str = r#"{ "version": 1, "duration": 3, "actions": [
    { "wind": [20, 0, -5], "gusts": 0.25, "t": 0.5, "until": 2 },
    { "tone": 0.5, "part": "left_shoulder", "t": 1, "until": 2.5 } ] }"#;

fn read(text: &str) -> Script {
    Script::from_json(text, "s.json").unwrap()
}

#[track_caller]
fn assert_refused(text: &str, wanted: &str) {
    let message = Script::from_json(text, "s.json").unwrap_err().to_string();
    assert!(message.starts_with("s.json: ") && message.contains(wanted), "{message:?} lacks {wanted:?}");
    assert!(!message.contains('\n') && message.len() < 1000, "{message:?}");
}

/// Each case is a piece of `FULL`, what replaces it, and what the message must then say.
#[track_caller]
fn assert_edits_refused(cases: &[(&str, &str, &str)]) {
    for (piece, edit, wanted) in cases {
        assert!(FULL.contains(piece), "{piece}");
        assert_refused(&FULL.replacen(piece, edit, 1), wanted);
    }
}

#[test]
fn a_script_is_written_as_it_was_read() {
    for script in [read(FULL), read(WEATHER), read(r#"{ "version": 1, "duration": 1, "base": { "clip": 0 } }"#)] {
        assert_eq!(read(&script.to_json()), script);
    }
}

#[test]
fn the_defaults_are_the_manuals() {
    let spelt_out = r#"{ "version": 1, "duration": 1, "fps": 60, "mode": "live", "plant_feet": true, "collide": true,
        "seed": 0, "actions": [], "base": { "clip": 0, "start": 0, "speed": 1 } }"#;
    assert_eq!(read(r#"{ "version": 1, "duration": 1, "base": { "clip": 0 } }"#), read(spelt_out));
}

#[test]
fn a_script_as_windows_saves_it_reads_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("WAVE.JSON");
    fs::write(&file, format!("\u{feff}{}\r\n", FULL.replace('\n', "\r\n\r\n").replace(' ', "\t"))).unwrap();
    assert_eq!(Script::open(&file).unwrap().to_json(), read(FULL).to_json());
}

#[test]
fn a_misspelling_is_placed_and_corrected() {
    assert_edits_refused(&[
        ("\"by\"", "\"bye\"", r#"line 4, actions[0].path[0].bye: unknown field "bye"; did you mean "by"?"#),
        ("\"fps\"", "\"FPS\"", r#"line 1, FPS: unknown field "FPS"; did you mean "fps"?"#),
        ("\"pin\"", "\"pinn\"", r#"line 6, actions[2].pinn: unknown field "pinn"; did you mean "pin"?"#),
        ("left_wrist", "LeftWrist", r#"line 4, actions[0].drag: unknown ball "LeftWrist"; did you mean "left_wrist"?"#),
        ("left_wrist", "wrist_left", r#"did you mean "left_wrist"?"#),
        ("left_wrist", "right_hand", r#"did you mean "right_wrist"?"#),
        ("\"head\"", "\"haed\"", r#"line 5, actions[1].turn: unknown joint "haed"; did you mean "head"?"#),
        ("\"head\"", "\"head_top\"", r#"is a tip, not a joint; did you mean "head"?"#),
        ("\"pose\"", "\"posed\"", r#"line 1, mode: unknown mode "posed"; did you mean "pose"?"#),
        ("\"start\"", "\"zzz\"", r#"base.zzz: unknown field "zzz"; expected one of "clip", "start", "speed""#),
    ]);
}

#[test]
fn a_wrong_shape_is_placed() {
    assert_edits_refused(&[
        ("\"duration\": 3,", "", "missing field \"duration\""),
        ("\"duration\": 3", "\"duration\": \"3\"", "duration: expected a number, not \"3\""),
        ("\"pose\"", "1", "mode: expected a name in quotes, not 1"),
        ("true", "[]", "actions[0].mirror: expected true or false, not a list"),
        ("\"seed\": 7", "\"seed\": -7", "seed: expected a whole number from 0, not -7"),
        ("\"seed\": 7", "\"fps\": 7", "\"fps\" is given twice"),
        ("\"Walk\"", "-1", "base.clip: expected a clip's name, or its index"),
        ("[25, 0, 0]", "[25, 0]", "actions[1].path[0].degrees: expected three numbers, and found fewer"),
        ("[25, 0, 0]", "[25, 0, 0, 1]", "actions[1].path[0].degrees: expected three numbers, and found more"),
        ("\"degrees\"", "\"by\"", "actions[1].path[0]: a point of a turn must have \"degrees\""),
        ("\"t\": 1,", "\"t\": 1, \"by\": [0, 0, 0],", "actions[0].path[1]: a point needs exactly one of"),
        ("[{ \"t\": 0.5, \"degrees\": [25, 0, 0] }]", "[]", "actions[1]: this action needs a \"path\""),
        ("\"t\": 0.1", "\"mirror\": true", "actions[2]: a pin has no \"mirror\""),
        ("\"t\": 0.1", "\"drag\": \"head\"", "actions[2]: an action needs exactly one of"),
        (", \"impulse\": [0, 0, -25]", "", "actions[3]: a shove needs an \"impulse\""),
    ]);
    ["", "HIERARCHY", "[1, 3]"].into_iter().for_each(|text| assert_refused(text, "not a script"));
}

#[test]
fn habits_from_outside_json_are_named() {
    assert_edits_refused(&[
        ("-25] }", "-25] },", "line 7, actions: not valid JSON at column 69: trailing comma"),
        ("\"actions\"", "// Wave\n\"actions\"", "line 3: not valid JSON at column 3: JSON has no comments"),
        ("\"pose\"", "'pose'", "straight double quotes"),
        ("\"mode\"", "“mode”", "straight double quotes"),
        ("-25", "−25", "a plain hyphen"),
        (" 29.97", "\u{a0}29.97", "no-break space"),
        ("0.5", ".5", "a number starts with a digit"),
        ("29.97", "29,97", "a decimal point"),
        ("2.2", "1/6", "no arithmetic"),
        ("true", "True", "a word needs double quotes"),
        ("{", "# Wave\n{", "line 1: not valid JSON at column 1: JSON has no comments"),
    ]);
}

#[test]
fn numbers_must_be_ordered_and_sane() {
    assert_edits_refused(&[
        ("\"t\": 0,", "\"t\": 1.5,", "actions[0].path[1].t: 1 is before the previous point's 1.5"),
        ("\"until\": 0.7", "\"until\": 0.05", "actions[2].until: 0.05 is before the action starts"),
        ("2.2", "-1", "actions[3].t: must be from 0"),
        ("3e-1", "1e30", "actions[0].path[1].to: must be from"),
        ("3e-1", "1e999", "number out of range"),
        ("3e-1", "NaN", "line 4, actions[0].path[1].to[2]: not valid JSON"),
        ("-25", "-1e5", "actions[3].impulse: must be from -10000 to 10000"),
        ("29.97", "0", "fps: must be from 0.01 to 1000"),
        ("\"duration\": 3", "\"duration\": 1e12", "duration: must be from 0 to 3600"),
        ("3, \"fps\": 29.97", "3000, \"fps\": 1000", "duration: 3000001 frames are over the limit of 250000"),
    ]);
}

#[test]
fn wind_and_tone_are_checked() {
    for (piece, edit, wanted) in [
        ("[20, 0, -5]", "20", "line 2, actions[0].wind: expected a list of three numbers, not 20"),
        ("-5", "-5e3", "actions[0].wind: must be from -1000 to 1000"),
        ("0.25", "25", "actions[0].gusts: must be from 0 to 1, not 25"),
        ("\"gusts\": 0.25", "\"part\": \"head\"", "actions[0]: a wind has no \"part\""),
        ("\"until\": 2 ", "\"until\": 0.1", "actions[0].until: 0.1 is before the action starts"),
        ("\"tone\": 0.5", "\"tone\": 50", "actions[1].tone: must be from 0 to 1, not 50"),
        ("\"tone\": 0.5", "\"tone\": \"head\"", "line 3, actions[1].tone: expected a number"),
        ("\"tone\": 0.5,", "", "actions[1]: an action needs exactly one of"),
        ("\"t\": 1", "\"t\": -1", "actions[1].t: must be from 0"),
        ("left_shoulder", "left_leg", r#"actions[1].part: unknown joint "left_leg"; did you mean "left_hip"?"#),
    ] {
        assert_refused(&WEATHER.replacen(piece, edit, 1), wanted);
    }
}

#[test]
fn the_version_is_checked_before_anything_else() {
    assert_refused(r#"{ "novelty": 1, "version": 2 }"#, "version: 2 needs a newer Marionette");
    assert_refused(r#"{ "duration": 1 }"#, "version: missing");
    assert_refused(r#"{ "duration": 1, "version": 0 }"#, "version: there is no version 0");
}

#[test]
fn every_truncation_and_any_depth_or_length_is_refused_in_a_line() {
    (1..FULL.len()).for_each(|end| assert_refused(&FULL[..end], "not valid JSON"));
    let deep = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    assert_edits_refused(&[
        ("\"Walk\"", &deep, "nested deeper than the limit of 127"),
        ("left_wrist", &"x".repeat(1 << 20), "unknown ball"),
        ("mirror", &"x\\n".repeat(1 << 16), "unknown field"),
        ("29.97", &format!("{:?}", "x".repeat(1 << 20)), "expected a number"),
    ]);
}

#[test]
fn a_file_that_is_missing_huge_or_not_text_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("s.json");
    let message = || Script::open(&file).unwrap_err().to_string();
    assert!(message().contains("s.json: cannot read the script"));
    fs::write(&file, b"{\n\"say\": \"caf\xe9\" }").unwrap();
    assert!(message().contains("line 2: the text is not valid UTF-8"));
    fs::write(&file, b"{\0}\0").unwrap();
    assert!(message().contains("UTF-16 with no byte-order mark"));
    fs::File::create(&file).unwrap().set_len(1 << 32).unwrap();
    assert!(message().contains("at most 64 MiB"));
}

#[test]
fn what_comes_after_the_duration_is_said() {
    let second_of_sound = format!("{:?}", [0.5; 50]);
    let needs = |actions: &str| {
        let actions = actions.replace("SOUND", &second_of_sound);
        let warnings = read(&format!(r#"{{ "version": 1, "duration": 2, "actions": [{actions}] }}"#)).warnings();
        warnings.first().map(|warning| warning.rsplit("needs ").next().unwrap().to_owned())
    };
    for (actions, seconds) in [
        (r#"{ "shove": "head", "t": 2.5, "impulse": [1, 0, 0] }"#, "2.50 s"),
        (r#"{ "drag": "head", "path": [{ "t": 0, "by": [0, 0, 0] }, { "t": 3, "by": [0, 1, 0] }] }"#, "3.00 s"),
        (r#"{ "mind": { "anger": 1 }, "t": 4 }"#, "4.00 s"),
        (r#"{ "speak": SOUND, "t": 1.5 }"#, "2.50 s"),
        (r#"{ "speak": SOUND, "t": 0.25 }, { "speak": SOUND, "t": 0.5 }"#, "2.25 s"),
    ] {
        assert_eq!(needs(actions).as_deref(), Some(seconds), "{actions}");
    }
    assert!(needs(r#"{ "say": "This is rather more than anybody could say in two seconds." }"#).is_some());
    assert!(needs(r#"{ "string": "bow", "t": 1.9 }"#).is_some());
    for whole in [
        r#"{ "speak": SOUND, "t": 1 }"#,
        r#"{ "speak": SOUND, "t": 1.5 }, { "stop": "speaking", "t": 1.8 }"#,
        r#"{ "pin": "head", "until": 100 }, { "string": "wave", "until": 100 }, { "string": "smile", "t": 2 }"#,
    ] {
        assert_eq!(needs(whole), None, "{whole}");
    }
}
