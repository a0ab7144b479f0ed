//! `learn`, and a script that wears what it wrote.

use serde_json::{Value, json};

use crate::command_line::Desk;

#[test]
fn it_learns_from_a_clip_goes_on_in_place_and_a_script_wears_the_result() {
    let desk = Desk::new();
    let waves = [1, 6, 11].map(|t| json!({ "string": "wave", "t": t }));
    desk.write("lesson.json", json!({ "version": 1, "duration": 16, "actions": waves }).to_string());
    desk.write(
        "words.vtt",
        "WEBVTT\n\n00:01.500 --> 00:02.200\nAhoy\n\n00:06.500 --> 00:07.200\nahoy!\n\n00:11.500 --> 00:12.200\nahoy\n",
    );
    desk.succeeds("perform mannequin lesson.json -o lesson.glb");
    assert!(desk.succeeds("learn lesson.glb --words words.vtt -o me.json").contains("From 16 s of talk"));
    assert!(desk.succeeds("learn lesson.json --from me.json -o me.json").contains("From 32 s of talk"));
    let learned: Value = serde_json::from_slice(&desk.read("me.json")).unwrap();
    assert!(learned["idiolect"] == "me" && learned["words"].get("ahoy").is_some());

    let [worn, plain] = [json!("me.json"), Value::Null].map(|idiolect| {
        let actions = json!([{ "idiolect": idiolect }, { "say": "well ahoy then" }]);
        desk.write("talk.json", json!({ "version": 1, "duration": 3, "actions": actions }).to_string());
        desk.succeeds("perform mannequin talk.json -o talk.glb");
        desk.read("talk.glb")
    });
    assert!(worn != plain);

    desk.fails("learn lesson.glb --words words.vtt -o words.vtt", 1, "one of the files that were read");
    desk.fails("learn lesson.glb --from lesson.json -o you.json", 1, "lesson.json");
    desk.fails("learn mannequin --clip Walk -o you.json", 1, "length in seconds");
}
