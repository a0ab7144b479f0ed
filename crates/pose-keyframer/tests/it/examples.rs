//! The example scripts do what their names say.

use std::fs;

use spring_rig::Ball;

use crate::stage::{MANNEQUIN, Take, apart, by, play};

fn played(name: &str) -> Take {
    let text = fs::read_to_string(format!("{}/../../data/scripts/{name}.json", env!("CARGO_MANIFEST_DIR"))).unwrap();
    play(serde_json::from_str(&text).unwrap())
}

/// It ends as it began, so that it loops.
fn looping(name: &str) -> Take {
    let take = played(name);
    assert!(apart(&take.poses[0], take.poses.last().unwrap()) < 0.002);
    take
}

/// It loops, and leaves the feet where they are.
fn example(name: &str) -> Take {
    let take = looping(name);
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
fn the_shove_throws_the_shoulder_back_and_brings_a_step() {
    let take = looping("shove");
    assert!(furthest(&take, Ball::LeftShoulder, [0.0, 0.0, -1.0]) > 0.04);
    assert!([Ball::LeftAnkle, Ball::RightAnkle].iter().any(|&foot| furthest(&take, foot, [1.0, 0.0, 0.0]) > 0.05));
}

#[test]
fn the_gale_blows_the_head_back() {
    assert!(furthest(&looping("gale"), Ball::HeadTop, [0.0, 0.0, -1.0]) > 0.05);
}

#[test]
fn the_faint_lies_down_and_gets_up() {
    let take = played("faint");
    assert!(take.ball(Ball::Head, 300).y < 0.4);
    assert!(take.moved(Ball::Head, take.poses.len() - 1).y.abs() < 0.002);
}

#[test]
fn the_talk_opens_at_ease_and_moves_the_jaw() {
    let (take, jaw) = (played("talk"), MANNEQUIN.expression("jawOpen").unwrap());
    assert!(take.ball(Ball::LeftWrist, 0).y < take.ball(Ball::LeftShoulder, 0).y - 0.3);
    let is_open = |&frame: &usize| {
        let mut morphs = MANNEQUIN.scene().rest_weights();
        take.clip.sample_weights(frame as f32 / 60.0, &mut morphs);
        jaw.weight(&morphs) > 0.1
    };
    assert!((0..take.poses.len()).filter(is_open).count() > 100 && !is_open(&(take.poses.len() - 1)));
}

#[test]
fn no_two_of_the_moods_stand_alike() {
    let take = played("moods");
    let held: Vec<_> = (1..=6).map(|mood| &take.poses[mood * 6 * 30]).collect();
    for (index, pose) in held.iter().enumerate() {
        assert!(held[..index].iter().all(|other| apart(pose, other) > 0.05), "{index}");
    }
}
