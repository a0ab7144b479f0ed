//! Reading, applying and saving bone maps.

use rig_io::{Character, Error};
use spring_rig::{BoneMap, Joint};

use crate::characters::{MANNEQUIN, figure, node_of};
use crate::model::{Folder, assert_refused};

fn mapped_by(text: impl AsRef<[u8]>) -> Result<BoneMap, Error> {
    let folder = Folder::new();
    let character = Character::new(MANNEQUIN.scene().clone(), Some(&folder.put("map.json", text)))?;
    Ok(character.rig().definition().map)
}

/// The mannequin's map with its chest taken for the torso, and no chest or left collar.
fn corrected() -> BoneMap {
    let mut map = MANNEQUIN.rig().definition().map;
    map[Joint::Torso] = map[Joint::Chest].take();
    map[Joint::LeftCollar] = None;
    map
}

#[test]
fn a_partial_map_changes_only_what_it_names() {
    let chest = node_of(Joint::Chest);
    let by_name = r#"{ "version": 1, "torso": "chest", "left_collar": null }"#.to_owned();
    let by_index = format!(r#"{{ "torso": {chest}, "chest": null, "left_collar": null }}"#);
    let from_windows = format!("\u{feff}\r\n{}\r\n\r\n", by_name.replace(", ", ",\r\n\t"));
    for text in [by_name, by_index, from_windows] {
        assert_eq!(mapped_by(&text).unwrap(), corrected(), "{text}");
    }
    assert_eq!(mapped_by("{}").unwrap(), MANNEQUIN.rig().definition().map);
}

#[test]
fn a_saved_map_reads_back_whatever_the_names() {
    let mut model = figure();
    let names =
        [(Joint::Head, "a \"b\"\n頭"), (Joint::Neck, ""), (Joint::LeftKnee, "knee"), (Joint::RightKnee, "knee")];
    names.into_iter().for_each(|(joint, name)| model.json["nodes"][node_of(joint)]["name"] = name.into());
    let character = Character::with_map(model.read(), &corrected()).unwrap();
    let folder = Folder::new();
    let path = folder.path("saved.json");
    character.save_map(&path, &[]).unwrap();

    let saved: serde_json::Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    assert_eq!((&saved["version"], &saved["pelvis"]), (&1.into(), &"pelvis".into()));
    assert_eq!(saved["left_knee"], node_of(Joint::LeftKnee));
    assert_eq!(Character::new(character.scene().clone(), Some(&path)).unwrap().rig().definition().map, corrected());

    let ambiguous = folder.put("knee.json", r#"{ "left_knee": "knee" }"#);
    assert_refused(Character::new(character.scene().clone(), Some(&ambiguous)), "both named \"knee\"; give the index");
}

#[test]
fn rebuilding_with_the_same_map_changes_nothing() {
    let rebuilt = Character::with_map(MANNEQUIN.scene().clone(), &MANNEQUIN.rig().definition().map).unwrap();
    assert_eq!(rebuilt.rig().definition(), MANNEQUIN.rig().definition());
}

#[test]
fn a_wrong_map_is_refused_with_its_place_and_cause() {
    for (text, words) in [
        ("", "map.json: line 1: not valid JSON: the file ends too soon"),
        ("[]", "expected a bone map such as"),
        ("{\n\"head\": \"head\",\n}", "map.json: line 3: not valid JSON at column 1: trailing comma"),
        (r#"{ "version": 2, "tail": 3 }"#, "map.json: version: 2 needs a newer"),
        (r#"{ "version": "one" }"#, "version: expected a number"),
        (r#"{ "LeftElbow": 3 }"#, "unknown joint \"LeftElbow\"; did you mean \"left_elbow\"?"),
        (r#"{ "x": 3 }"#, "expected one of \"pelvis\", \"torso\""),
        (r#"{ "head": "Head" }"#, "map.json: head: the model has no bone named \"Head\"; did you mean \"head\"?"),
        (r#"{ "head": "4" }"#, "a node index takes no quotes"),
        (r#"{ "head": 999 }"#, "head: there is no node 999"),
        (r#"{ "head": -1 }"#, "head: there is no node -1"),
        (r#"{ "head": [1] }"#, "head: expected a bone's name"),
        (r#"{ "head": "head", "head": "neck" }"#, "\"head\" is given twice"),
        (r#"{ "head": null }"#, "map.json: head cannot be left without a bone"),
        (r#"{ "head": "neck", "neck": "neck" }"#, "neck and head are both given"),
        (r#"{ "left_hip": "left_knee", "left_knee": "left_hip" }"#, "wrong order"),
    ] {
        assert_refused(mapped_by(text), words);
    }
}
