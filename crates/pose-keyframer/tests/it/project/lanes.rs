//! Keys for one part of the body.

use pose_keyframer::{Edit, Part, Project};
use serde_json::json;
use spring_rig::{Ball, Side};

use super::bench::{Bench, Move, take, worst};

const ARM: Part = Part::Arm(Side::Left);

/// Drags the left wrist, and keys its arm alone.
fn key_arm(bench: &mut Bench, frame: u32, by: [f32; 3]) {
    let shown = bench.at(frame);
    let bones = bench.posed(&shown, &[Move::Drag(Ball::LeftWrist, by)]);
    let (wanted, pose) = (bench.place(&bones, Ball::LeftWrist), humanoid::Pose { bones, weights: Vec::new() });
    bench.animation.keys((0, ARM), frame, &pose, &[], true).into_iter().for_each(|key| _ = bench.edit(Edit::Key(key)));
    assert!(bench.ball(frame, Ball::LeftWrist).distance(wanted) < 0.002);
}

/// The furthest apart that a ball is in the two, over some frames.
fn gap(benches: [&mut Bench; 2], ball: Ball, frames: std::ops::Range<u32>) -> f32 {
    worst(frames.map(|frame| benches[0].ball(frame, ball).distance(benches[1].ball(frame, ball))))
}

#[test]
fn an_arm_has_its_own_rhythm_and_is_moved_and_saved_by_itself() {
    let (mut plain, mut bench, folder) = (Bench::waving(), Bench::waving(), tempfile::tempdir().unwrap());
    key_arm(&mut bench, 10, [-0.25, -0.2, 0.2]);
    key_arm(&mut bench, 30, [0.0, 0.3, 0.0]);
    assert!(gap([&mut plain, &mut bench], Ball::RightWrist, 0..60) < 1e-5);
    bench.edit(Edit::InLane(ARM, Edit::Move { keys: vec![30], by: 5 }.into()));
    let file = folder.path().join("a.marionette");
    bench.project.save(&file).unwrap();
    let mut opened = Bench::of(Project::open(&file).unwrap(), &bench.character);
    assert_eq!(Vec::from_iter(opened.project.lane(ARM).iter().map(|key| key.frame())), [10, 35]);
    assert_eq!((opened.frames(), opened.all()), (vec![0, 30, 60], bench.all()));
}

#[test]
fn over_a_clip_it_mends_only_the_stretch_that_it_keys() {
    let (mut plain, mut bench) = (Bench::walking(), Bench::walking());
    key_arm(&mut bench, 35, [0.0, 0.25, 0.1]);
    assert!(gap([&mut plain, &mut bench], Ball::LeftWrist, 35..36) > 0.2);
    assert!([0..11, 59..66].into_iter().all(|far| gap([&mut plain, &mut bench], Ball::LeftWrist, far) < 1e-5));
    assert!(gap([&mut plain, &mut bench], Ball::HeadTop, 0..66) < 1e-5);
}

#[test]
fn gestures_leave_a_keyed_arm_alone_and_a_drag_does_not() {
    let mut bench = Bench::new();
    key_arm(&mut bench, 0, [-0.3, -0.3, 0.1]);
    let elbow = bench.bone(spring_rig::Joint::LeftElbow);
    let (keyed, right) = (bench.at(0)[elbow], bench.ball(0, Ball::RightWrist));
    bench.edit(Edit::AddTake(take(0, 2.0, json!([{ "string": "shrug" }]))));
    assert!(bench.at(45)[elbow] == keyed && bench.ball(45, Ball::RightWrist).distance(right) > 0.1);
    bench.edit(Edit::AddTake(super::bench::lift(Ball::LeftWrist, 15)));
    assert_ne!(bench.at(45)[elbow], keyed);
}
