//! The example scripts do what their names say.

use std::fs;

use spring_rig::Ball;

use crate::stage::{Take, apart, by, play};

/// Every example ends as it began, so that it loops, and leaves the feet where they are.
fn example(name: &str) -> Take {
    let text = fs::read_to_string(format!("{}/../../data/scripts/{name}.json", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let take = play(serde_json::from_str(&text).unwrap());
    assert!(apart(&take.poses[0], take.poses.last().unwrap()) < 0.002);
    for foot in [Ball::LeftAnkle, Ball::RightAnkle] {
        assert!((0..take.poses.len()).all(|frame| take.moved(foot, frame).length() < 0.002));
    }
    take
}

fn furthest(take: &Take, ball: Ball, direction: [f32; 3]) -> f32 {
    (0..take.poses.len()).map(|frame| take.moved(ball, frame).dot(by(direction).normalize())).fold(0.0, f32::max)
}

#[test]
fn the_wave_swings_a_hand_above_the_shoulder() {
    let take = example("wave");
    let raised = |&frame: &usize| take.ball(Ball::RightWrist, frame).y > take.ball(Ball::RightShoulder, frame).y + 0.15;
    let across: Vec<f32> = (0..take.poses.len()).filter(raised).map(|f| take.ball(Ball::RightWrist, f).x).collect();
    let swings = across.windows(3).filter(|x| (x[1] - x[0]) * (x[2] - x[1]) < 0.0).count();
    assert!(swings >= 4, "{swings}");
}

#[test]
fn the_bow_brings_the_head_forward_and_down() {
    let take = example("bow");
    assert!(furthest(&take, Ball::HeadTop, [0.0, 0.0, 1.0]) > 0.3);
    assert!(furthest(&take, Ball::HeadTop, [0.0, -1.0, 0.0]) > 0.15);
}

#[test]
fn the_shove_throws_the_shoulder_back() {
    assert!(furthest(&example("shove"), Ball::LeftShoulder, [0.0, 0.0, -1.0]) > 0.04);
}
