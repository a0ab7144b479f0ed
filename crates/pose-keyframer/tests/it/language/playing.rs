//! What the actions of body language do in a performance.

use serde_json::json;
use spring_rig::Ball;

use super::{act, facing_error, shape_at};
use crate::stage::{MANNEQUIN, Take, apart, play};

#[test]
fn frame_0_is_the_base_pose_and_the_seed_decides_the_rest() {
    let actions =
        json!([{ "autonomy": ["breath", "blink", "glance", "shift", "idle"] }, { "say": "Well, hello there!" }]);
    let [one, same, other] = [1, 1, 2].map(|seed| play(json!({ "duration": 3, "seed": seed, "actions": actions })));
    assert_eq!(one.poses[0], MANNEQUIN.scene().skeleton.rest_pose());
    assert!(one.poses == same.poses && apart(&one.poses[180], &other.poses[180]) > 0.005);
}

#[test]
fn nothing_moves_before_its_time() {
    for action in [
        json!({ "string": "nod", "t": 0.5 }),
        json!({ "mind": { "confidence": 0 }, "t": 0.5 }),
        json!({ "look": [2, 1.6, 1], "t": 0.5 }),
        json!({ "say": "No, no, no!", "t": 0.5 }),
        json!({ "autonomy": ["breath"], "t": 0.5 }),
    ] {
        let first = act(1.5, json!([action])).first_motion();
        assert!(first.is_some_and(|frame| (31..50).contains(&frame)), "{action}: {first:?}");
    }
}

#[test]
fn a_string_shows_on_the_face_by_its_amount_until_it_is_let_go() {
    let full = act(2.0, json!([{ "string": "raise_brows", "until": 1 }])).clip;
    let half = act(2.0, json!([{ "string": "raise_brows", "amount": 0.5 }])).clip;
    let raised = shape_at("browInnerUp", &full, 0.9);
    assert!(raised > 0.5 && shape_at("browInnerUp", &full, 0.0) == 0.0 && shape_at("browInnerUp", &full, 2.0) < 0.01);
    assert!((shape_at("browInnerUp", &half, 2.0) - raised / 2.0).abs() < 0.05);
}

#[test]
fn a_gesture_plays_once_or_until_its_end() {
    let is_nodding = |take: &Take| {
        (270..330).any(|frame| (take.ball(Ball::HeadTop, frame) - take.ball(Ball::HeadTop, 270)).length() > 0.01)
    };
    assert!(!is_nodding(&act(6.0, json!([{ "string": "nod" }]))));
    assert!(is_nodding(&act(6.0, json!([{ "string": "nod", "until": 6 }]))));
    assert!(!is_nodding(&act(6.0, json!([{ "string": "nod", "until": 6 }, { "release": "nod", "t": 2 }]))));
}

#[test]
fn of_holds_on_one_string_the_last_has_it_and_the_earlier_resumes() {
    let pull =
        |amount: f32, t: f32, until: f32| json!({ "string": "raise_brows", "amount": amount, "t": t, "until": until });
    let clip = act(6.0, json!([pull(0.25, 1.0, 2.0), pull(1.0, 0.0, 4.0), pull(0.5, 3.0, 5.0)])).clip;
    let full = shape_at("browInnerUp", &clip, 0.95);
    for (time, amount) in [(1.95, 0.25), (2.95, 1.0), (3.95, 0.5), (4.95, 0.5), (6.0, 0.0)] {
        let found = shape_at("browInnerUp", &clip, time) / full;
        assert!((found - amount).abs() < 0.03, "{found} at {time}");
    }
}

#[test]
fn a_plain_look_is_met_until_it_ends_and_an_earlier_one_resumes() {
    let (left, right) = ([6.0, 1.6, 6.0], [-4.0, 3.0, 8.0]);
    let take = act(8.0, json!([{ "look": left, "until": 6 }, { "look": right, "t": 2, "until": 4 }]));
    for (frame, point) in [(119, left), (239, right), (359, left), (480, [0.0, 1.6, 100.0])] {
        assert!(facing_error(&take, frame, point) < 2.0, "{} at {frame}", facing_error(&take, frame, point));
    }
}

#[test]
fn a_look_may_be_left_to_chance_or_to_the_eyes() {
    let point = [2.0, 1.6, 6.0];
    assert_eq!(act(1.0, json!([{ "look": point, "probability": 0 }])).first_motion(), None);
    let take = act(1.0, json!([{ "look": point, "head": 0, "shoulders": 0, "seconds": [2, 3] }]));
    let eye = MANNEQUIN.scene().skeleton.bones().iter().position(|bone| bone.name == "left_eye").unwrap();
    assert!(facing_error(&take, 60, point) > 15.0 && take.poses[60][eye] != take.poses[0][eye]);
}

#[test]
fn a_drag_wins_over_a_gesture() {
    let path = json!([{ "t": 0, "by": [0, 0, 0] }, { "t": 0.5, "by": [0.2, -0.1, 0.2] }]);
    let take = act(1.5, json!([{ "string": "wave" }, { "drag": "right_wrist", "path": path }]));
    crate::stage::assert_near(take.moved(Ball::RightWrist, 80), crate::stage::by([0.2, -0.1, 0.2]));
}

#[test]
fn a_hand_goes_to_its_target() {
    let point = [-0.2, 1.2, 0.4];
    for actions in [
        json!([{ "string": "reach", "target": point, "until": 3 }]),
        json!([{ "target": point }, { "string": "reach", "until": 3 }]),
    ] {
        let take = act(3.0, actions);
        let nearest = (0..180).map(|frame| take.ball(Ball::RightFingertip, frame).distance(point.into()));
        assert!(nearest.fold(f32::MAX, f32::min) < 0.15);
    }
}

#[test]
fn an_opening_has_settled_by_frame_0() {
    let mood = json!([{ "mind": { "confidence": 0.2 } }]);
    let (opened, plain) = (play(json!({ "duration": 1, "opening": mood })), act(3.0, mood));
    assert!(apart(&plain.poses[0], &plain.poses[120]) > 0.05);
    assert!((0..=60).all(|frame| apart(&opened.poses[frame], &plain.poses[frame + 120]) < 1e-4));
}
