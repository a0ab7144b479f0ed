//! Which frame shows what.

use serde_json::{Value, json};
use spring_rig::Ball::{LeftShoulder, LeftWrist};

use crate::stage::{MANNEQUIN, apart, assert_near, by, play};

/// Within the arm's reach, whether the arms rest level or hang.
pub const REACH: [f32; 3] = [-0.15, 0.1, 0.2];

fn reach(from: f64, to: f64) -> Value {
    json!([{ "t": from, "by": [0, 0, 0] }, { "t": to, "by": REACH }])
}

#[test]
fn frames_run_from_zero_to_the_rounded_duration() {
    for (duration, fps, frames) in [(1.0, 60.0, 61), (1.0, 29.97, 31), (0.104, 100.0, 11), (0.0, 60.0, 1)] {
        let take = play(json!({ "duration": duration, "fps": fps }));
        assert_eq!(take.poses.len(), frames);
        assert_eq!(take.clip.duration(), ((frames - 1) as f64 / fps) as f32);
    }
}

#[test]
fn frame_zero_is_the_base_pose_whatever_pulls() {
    let take =
        play(json!({ "duration": 0.1, "actions": [{ "drag": "left_wrist", "path": [{ "t": 0, "by": REACH }] }] }));
    assert!(apart(&take.poses[0], &MANNEQUIN.scene().skeleton.rest_pose()) < 1e-6);
    assert_eq!(take.first_motion(), Some(1));
}

#[test]
fn a_frame_shows_the_target_of_its_own_time() {
    // A frame early or late would be 9 mm off.
    let take =
        play(json!({ "duration": 1, "fps": 30, "actions": [{ "drag": "left_wrist", "path": reach(0.0, 1.0) }] }));
    for frame in 15..=30 {
        assert_near(take.moved(LeftWrist, frame), by(REACH) * frame as f32 / 30.0);
    }
}

#[test]
fn the_frame_at_until_is_the_last_one_held() {
    for (fps, until, last) in
        [(60.0, 0.1 + 0.2 + 0.7, 60), (60.0, 1.167, 70), (29.97, 30.0 / 29.97, 30), (50.0, 1.1, 55)]
    {
        let script = |until: Value| {
            let drag = json!({ "drag": "left_wrist", "until": until, "path": reach(0.0, 0.9) });
            play(json!({ "duration": 1.5, "fps": fps, "actions": [drag] }))
        };
        let (released, held) = (script(json!(until)), script(Value::Null));
        let first_difference = released.poses.iter().zip(&held.poses).position(|(a, b)| a != b);
        assert_eq!(first_difference, Some(last + 1), "until {until} at {fps} fps");
    }
}

#[test]
fn a_path_that_ends_at_until_arrives_even_between_frames() {
    let drag = json!({ "drag": "left_wrist", "until": 1.04, "path": reach(0.0, 1.04) });
    let take = play(json!({ "duration": 2, "fps": 10, "mode": "pose", "actions": [drag] }));
    assert_near(take.moved(LeftWrist, 20), by(REACH));
}

#[test]
fn a_shove_first_shows_in_the_frame_after() {
    for (t, fps, first) in [(0.0, 60.0, 1), (1.0 / 6.0, 60.0, 11), (1.0 / 6.0, 144.0, 25), (0.11, 30.0, 4)] {
        let shove = json!({ "shove": "left_shoulder", "t": t, "impulse": [0, 0, -100] });
        let take = play(json!({ "duration": 0.5, "fps": fps, "actions": [shove] }));
        assert_eq!(take.first_motion(), Some(first), "at {t} s and {fps} fps");
        assert!(take.moved(LeftShoulder, first + 3).dot(by([0.0, 0.0, 1.0])) < 0.0);
    }
}

#[test]
fn a_pin_between_frames_holds_the_place_of_its_own_time() {
    let actions = json!([{ "drag": "left_wrist", "path": reach(0.0, 1.0) }, { "pin": "left_wrist", "t": 0.75 }]);
    let take = play(json!({ "duration": 2, "fps": 10, "actions": actions }));
    assert_near(take.moved(LeftWrist, 20), by(REACH) * 0.75);
}

#[test]
fn a_frame_of_several_seconds_loses_no_time() {
    let drag = json!({ "drag": "left_wrist", "until": 1, "path": reach(0.0, 0.5) });
    let take = play(json!({ "duration": 4, "fps": 0.25, "actions": [drag] }));
    assert!(apart(&take.poses[1], &take.poses[0]) < 0.001);
}

#[test]
fn actions_after_the_end_do_nothing() {
    let take = play(json!({ "duration": 0.5, "actions": [{ "drag": "head", "until": 1e9, "path": reach(0.5, 1e9) }] }));
    assert_eq!(take.first_motion(), None);
}
