//! A refusal names its place and its cause, and changes nothing.

use world::Action;

use super::*;

#[test]
fn a_wrong_script_is_refused_at_its_place() {
    let link = |to: Value| json!({ "actions": [{ "link": "left_wrist", "to": to }] });
    let cases = [
        (
            json!({ "actions": [{ "who": "boo", "pin": "head" }] }),
            r#"actions[0].who: unknown character "boo"; did you"#,
        ),
        (
            json!({ "name": null, "others": [], "actions": [{ "who": "bo", "pin": "head" }] }),
            "give the script a \"name\"",
        ),
        (json!({ "others": [{ "name": "ada" }] }), "others[0].name: another character is called \"ada\""),
        (json!({ "others": [{ "name": "bo", "place": { "turn": 999 } }] }), "others[0].place.turn: must be from"),
        (json!({ "others": [{ "name": "bo", "base": { "clip": "Wolk" } }] }), "others[0].base.clip: unknown clip"),
        (json!({ "actions": [{ "play": 9 }] }), "actions[0].play: no clip 9"),
        (link(json!({ "who": "ada", "ball": "head" })), "actions[0].to.who: a character cannot be linked to itself"),
        (link(json!({ "ball": "head" })), "actions[0].to: say \"who\""),
        (link(json!({ "who": "bo", "ball": "left_hand" })), "did you mean \"left_wrist\"?"),
        (link(json!({ "who": "bo" })), "a spot has \"to\", or \"by\", or a \"ball\""),
        (json!({ "actions": [{ "link": "head" }] }), "a link needs \"to\""),
        (json!({ "scenery": [{ "by": [0, 0, 1] }] }), "scenery[0]: scenery is either a \"box\" or a \"file\""),
        (json!({ "scenery": [{ "box": [1, -1, 1] }] }), "scenery[0].box: must be from 0"),
        (json!({ "scenery": [{ "box": [1, 1, 1], "to": [0, 0, 0], "by": [0, 0, 0] }] }), "not both"),
        (json!({ "scenery": [{ "file": "chair" }] }), "scenery[0].file: only a script's own file reads others"),
        (json!({ "actions": [{ "turn": "head", "by": [0, 1, 0] }] }), "a turn has no \"by\""),
        (json!({ "actions": [{ "set": { "solide": false } }] }), "did you mean \"solid\"?"),
    ];
    for (fields, wanted) in cases {
        let message = try_staged(fields).err().expect(wanted).to_string();
        assert!(message.contains(wanted), "{message}");
    }
}

#[test]
fn what_is_refused_changes_nothing() {
    let (mut world, mut short) = (alone(), MANNEQUIN.rest_pose());
    short.bones.pop();
    let refusals = [
        (world.apply(ADA, Action::string("wav")), "did you mean \"wave\"?"),
        (world.apply(ADA, Action::drag(Ball::Head, [f32::NAN; 3])), "to: must be from"),
        (world.apply(BO, Action::string("wave")), "there is no character 1"),
        (world.apply(ADA, cue(json!({ "link": "head", "to": { "who": "0", "ball": "chest" } }))), "itself"),
        (world.play(&script(json!({})).unwrap(), &[ADA]), "needs 2 different characters"),
        (world.play(&script(json!({})).unwrap(), &[ADA, ADA]), "needs 2 different characters"),
        (world.set_base(ADA, &short), "bones"),
        (world.step(f64::NAN), "seconds: must be from 0 to 100"),
        (world.step(1e9), "seconds: must be from 0 to 100"),
    ];
    for (outcome, wanted) in refusals {
        let message = outcome.expect_err(wanted).to_string();
        assert!(message.contains(wanted), "{message}");
    }
    run(&mut world, 0.5);
    assert!(world.is_done() && world.pose(ADA) == &MANNEQUIN.rest_pose());
}

#[test]
fn a_drag_to_somebody_who_has_left_is_refused_once_and_ends() {
    let mut world = staged(json!({ "actions": [{ "drag": "left_wrist", "to": { "who": "bo", "ball": "head" } }] }));
    run(&mut world, 0.5);
    world.remove(BO);
    assert!(world.step(FRAME).unwrap_err().to_string().contains("actions[0]: unknown character \"bo\""));
    run(&mut world, 5.0);
    assert!(world.is_done());
}
