use body_language::{Look, Repertoire};

use crate::actor::Actor;

fn refusal(files: &[&str]) -> String {
    let named = ["a.json", "b.json"].into_iter().zip(files.iter().copied());
    Repertoire::built_in().with(named).unwrap_err().to_string()
}

#[test]
fn bad_files_are_refused_with_the_place_and_the_cause() {
    let cases = [
        (
            r#""string":"x","keys":[{"pose":{"head_nodd":3}}]"#,
            r#"keys[0].pose: unknown channel "head_nodd"; did you mean "head_nod"?"#,
        ),
        (r#""string":"x","keys":[{"pose":{"head_nod":1e30}}]"#, "keys[0].pose.head_nod: must be from -180 to 180"),
        (r#""string":"x","keys":[{"t":1},{"t":1}]"#, "keys[1].t: 1 must be later than the key before"),
        (
            r#""string":"x","keys":[{"hands":{"on":"haed"}}]"#,
            r#"line 1, keys[0].hands.on: unknown value "haed"; did you mean "head"?"#,
        ),
        (r#""string":"x","keys":[{"hands":{"on":"head","reach":[0,0,1]}}]"#, "keys[0].hands: give only one of"),
        (
            r#""string":"x","keys":[{"left_hand":{"reach":[0,0,1],"palm":[0,0,0]}}]"#,
            "keys[0].left_hand.palm: it has no direction",
        ),
        (r#""string":"x","kees":[]"#, r#"line 1, kees: unknown field "kees"; did you mean "keys"?"#),
        (
            r#""string":"x","pulls":[{"string":"shrugg"}]"#,
            r#"pulls[0].string: unknown string "shrugg"; did you mean "shrug"?"#,
        ),
        (r#""string":"x","pulls":[{"string":"x"}]"#, r#"the string "x" pulls itself: x → x"#),
        (r#""string":"yawn","pulls":[{"string":"tired"}]"#, r#"the string "yawn" pulls itself: yawn → tired → yawn"#),
        (r#""string":"x","mirror_of":"x""#, r#"mirror_of: "x" is itself a mirror"#),
        (r#""string":"x","tags":[{"probability":3}]"#, "tags[0].probability: must be from 0 to 1, not 3"),
        (r#""string":"x","tags":[{"head":[1,2,3]}]"#, "line 1, tags[0].head: a range is a list of two numbers"),
        (r#""string":"x","level":"gestur""#, r#"line 1, level: unknown value "gestur"; did you mean "gesture"?"#),
        (r#""string":" ""#, "its name must be one line"),
        (r#""slider":"x","high":{"always":"nodd"}"#, r#"unknown string "nodd"; did you mean "nod"?"#),
        (
            r#""slider":"x","neutral":0.5,"low":{"actions":[{"past":0.8,"string":"nod"}]}"#,
            "low.actions[0].past: must be from 0 to 0.5",
        ),
        (r#""personality":"x","idle":{"elbow":{"values":[0,9],"times":0}}"#, "idle.elbow.times: must be from 0.1"),
        (r#""name":"x""#, r#"it needs a field "string", "slider" or "personality""#),
    ];
    for (fields, message) in cases {
        let refusal = refusal(&[&format!(r#"{{"version":1,{fields}}}"#)]);
        assert!(refusal.starts_with(&format!("a.json: {message}")), "{refusal}");
    }
    assert!(refusal(&[r#"{"version":2,"string":"x","new":1}"#]).contains("needs a newer Marionette"));
    assert!(refusal(&[r#"{"version":1,"string":"x"}"#, "[1"]).starts_with("b.json"));
}

#[test]
fn every_kind_of_file_may_write_its_version_with_a_point() {
    let files = ["string", "slider", "personality"].map(|kind| format!(r#"{{"version":1.0,"{kind}":"x"}}"#));
    let repertoire = Repertoire::built_in().with(files.iter().map(|json| ("a.json", json.as_str()))).unwrap();
    assert!(repertoire.personality("x").is_ok() && repertoire.sliders().any(|slider| slider.name() == "x"));
}

#[test]
fn strings_that_pull_too_deep_are_refused_and_a_wide_tree_is_cut_short() {
    let chain = |depth: usize| -> Vec<String> {
        let pulls = |level| if level == depth { "nod".to_owned() } else { format!("s{}", level + 1) };
        let file = |level| {
            format!(
                r#"{{"version":1,"string":"s{level}","pulls":[{}]}}"#,
                vec![format!(r#"{{"string":"{}"}}"#, pulls(level)); 200].join(",")
            )
        };
        (0..=depth).map(file).collect()
    };
    let too_deep = Repertoire::built_in().with(chain(40).iter().map(|json| ("deep.json", json.as_str())));
    assert!(too_deep.unwrap_err().to_string().contains("at most 16 deep"));
    let mut actor = Actor::mannequin().knowing(&chain(12).iter().map(String::as_str).collect::<Vec<_>>());
    actor.performer.pull("s0", 1.0).unwrap();
    actor.wait(0.5);
    actor.performer.release("s0");
    actor.wait(3.0);
    assert!(actor.performer.is_still());
}

#[test]
fn every_built_in_file_can_be_copied_and_read_back() {
    let built_in = Repertoire::built_in();
    let mut files: Vec<String> = built_in.personalities().map(|it| it.to_json()).collect();
    files.extend(
        built_in.strings().map(|it| it.json()).chain(built_in.sliders().map(|it| it.json())).map(str::to_owned),
    );
    let saved_on_windows: Vec<String> =
        files.iter().map(|json| format!("\u{feff}{}", json.replace('\n', "\r\n"))).collect();
    let copy = built_in.with(saved_on_windows.iter().map(|json| ("copy", json.as_str()))).unwrap();
    assert!(copy.personalities().eq(built_in.personalities()));
    assert!(copy.strings().map(|it| (it.name(), it.level())).eq(built_in.strings().map(|it| (it.name(), it.level()))));
    assert_eq!((built_in.additions().count(), copy.additions().count()), (0, files.len()));
}

#[test]
fn bad_calls_are_refused_and_change_nothing() {
    let mut actor = Actor::mannequin();
    let (performer, nowhere) = (&mut actor.performer, [f32::NAN; 3]);
    assert_eq!(
        performer.pull("shrugg", 1.0).unwrap_err().to_string(),
        r#"unknown string "shrugg"; did you mean "shrug"?"#
    );
    assert_eq!(performer.set_mind("anger", 2.0).unwrap_err().to_string(), "anger: must be from 0 to 1, not 2");
    let mut unsound = actor.base.clone();
    unsound[actor.character.rig().definition().map[spring_rig::Joint::Chest].unwrap()].rotation = [0.0; 4];
    let refused = [
        performer.pull("nod", f32::NAN),
        performer.pull_for("nod", 1.0, -1.0),
        performer.set_mind("angst", 1.0),
        performer.set_target(Some(nowhere)),
        performer.look(Look::at(nowhere)),
        performer.drive(f32::NAN, &mut actor.puppet, &actor.base),
        performer.drive(0.1, &mut actor.puppet, &actor.base[1..]),
        performer.drive(0.1, &mut actor.puppet, &unsound),
    ];
    assert!(refused.iter().all(Result::is_err), "{refused:?}");
    actor.wait(1.0);
    assert!(actor.pose == actor.base && actor.performer.is_still());
}
