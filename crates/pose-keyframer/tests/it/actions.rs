//! What each action does to the body.

use glam::Quat;
use serde_json::{Value, json};
use spring_rig::Ball::{LeftAnkle, LeftWrist, RightWrist};
use spring_rig::Joint;

use crate::stage::{apart, assert_near, by, play};
use crate::timing::REACH;

fn drag(ball: &str, start: f64, offset: [f32; 3]) -> Value {
    json!({ "drag": ball, "path": [{ "t": start, "by": [0, 0, 0] }, { "t": start + 0.5, "by": offset }] })
}

fn with(mut action: Value, field: &str, value: impl Into<Value>) -> Value {
    action[field] = value.into();
    action
}

#[test]
fn by_and_to_mix_in_one_path() {
    let home = play(json!({ "duration": 0 })).ball(LeftWrist, 0);
    let (first, second) = (by(REACH), by([-0.2, 0.2, 0.2]));
    let path =
        json!([{ "t": 0, "by": [0, 0, 0] }, { "t": 1, "by": REACH }, { "t": 2, "to": (home + second).to_array() }]);
    let take = play(json!({ "duration": 3, "actions": [{ "drag": "left_wrist", "path": path }] }));
    assert_near(take.moved(LeftWrist, 90), first.lerp(second, 0.5));
    assert_near(take.moved(LeftWrist, 180), second);
}

#[test]
fn a_path_of_a_hundred_thousand_points_plays_as_its_straight_line() {
    let point = |index: u32| index as f32 / 100_000.0;
    let path: Vec<Value> = (0..=100_000).map(point).map(|t| json!({ "t": t, "by": REACH.map(|x| x * t) })).collect();
    let take = play(json!({ "duration": 1, "actions": [{ "drag": "left_wrist", "path": path }] }));
    assert_near(take.moved(LeftWrist, 45), by(REACH) * 0.75);
}

#[test]
fn the_later_action_wins_and_the_earlier_resumes() {
    let (earlier, later) = (drag("left_wrist", 0.0, REACH), with(drag("left_wrist", 1.0, [0.0, 0.1, 0.0]), "until", 2));
    for actions in [[&earlier, &later], [&later, &earlier]] {
        let take = play(json!({ "duration": 3, "actions": actions }));
        assert_near(take.moved(LeftWrist, 120), by(REACH) + by([0.0, 0.1, 0.0]));
        assert_near(take.moved(LeftWrist, 180), by(REACH));
    }
}

#[test]
fn an_earlier_action_that_ends_does_not_release_a_later_one() {
    let actions = json!([with(drag("left_wrist", 0.0, REACH), "until", 1.5), { "pin": "left_wrist", "t": 1 }]);
    assert_near(play(json!({ "duration": 3, "actions": actions })).moved(LeftWrist, 180), by(REACH));
}

#[test]
fn of_two_that_start_together_the_lower_in_the_script_wins() {
    let actions = json!([{ "pin": "left_wrist" }, drag("left_wrist", 0.0, REACH)]);
    assert_near(play(json!({ "duration": 1, "actions": actions })).moved(LeftWrist, 60), by(REACH));
}

#[test]
fn a_mirrored_drag_moves_and_releases_both_balls() {
    let action = with(with(drag("left_wrist", 0.0, REACH), "mirror", true), "until", 1);
    let take = play(json!({ "duration": 4, "actions": [action] }));
    assert_near(take.moved(LeftWrist, 60), by(REACH));
    assert_near(take.moved(RightWrist, 60), by([-REACH[0], REACH[1], REACH[2]]));
    assert!(apart(&take.poses[240], &take.poses[0]) < 0.001);
}

#[test]
fn a_pin_takes_one_side_of_a_mirrored_drag() {
    let actions = json!([with(drag("left_wrist", 0.0, REACH), "mirror", true), { "pin": "right_wrist", "t": 0.25 }]);
    let take = play(json!({ "duration": 1, "actions": actions }));
    assert_near(take.moved(LeftWrist, 60), by(REACH));
    assert_near(take.ball(RightWrist, 60), take.ball(RightWrist, 15));
}

#[test]
fn pose_mode_keeps_what_is_let_go() {
    let action = with(drag("left_wrist", 0.0, REACH), "until", 1);
    assert_near(play(json!({ "duration": 3, "mode": "pose", "actions": [action] })).moved(LeftWrist, 180), by(REACH));
}

#[test]
fn feet_stay_only_when_planted() {
    let slip = |planted: bool| {
        let script = json!({ "duration": 2, "plant_feet": planted, "actions": [drag("pelvis", 0.0, [0.0, 0.0, 0.3])] });
        play(script).moved(LeftAnkle, 120).length()
    };
    assert!(slip(true) < 0.002 && slip(false) > 0.1, "{} and {}", slip(true), slip(false));
}

#[test]
fn a_turn_is_a_rotation_vector_on_body_axes_until_let_go() {
    let path = json!([{ "t": 0, "degrees": [0, 0, 0] }, { "t": 0.5, "degrees": [20, 30, 0] }]);
    let take = play(json!({ "duration": 4, "actions": [{ "turn": "head", "path": path, "until": 1.25 }] }));
    let wanted = Quat::from_axis_angle(by([20.0, 30.0, 0.0]).normalize(), 20f32.hypot(30.0).to_radians());
    assert!(take.turned(Joint::Head, 75).angle_between(wanted).to_degrees() < 1.0);
    assert!(take.turned(Joint::Head, 240).angle_between(Quat::IDENTITY).to_degrees() < 1.0);
}

#[test]
fn a_mirrored_turn_goes_the_other_way_on_the_other_side() {
    let path = json!([{ "t": 0, "degrees": [0, 0, 0] }, { "t": 0.5, "degrees": [0, 0, 30] }]);
    let take = play(json!({ "duration": 1.5, "actions": [{ "turn": "left_shoulder", "mirror": true, "path": path }] }));
    let wanted = Quat::from_axis_angle(by([0.0, 0.0, 1.0]).normalize(), -30f32.to_radians());
    assert!(take.turned(Joint::RightShoulder, 90).angle_between(wanted).to_degrees() < 1.0);
}
