//! Holds at odds come to rest, and a body at rest is as ready to move as ever.

use fastrand::Rng;
use glam::{Quat, Vec3, vec3};
use spring_rig::{Ball, Joint, Touch};

use super::dummy::{Dummy, FRAME, MM, most_moved};
use crate::doll::any_rotation;

const HAND: Vec3 = vec3(0.35, 1.3, 0.3);

/// A knee and its toe are pulled apart, and a hand is within reach of its point.
fn torn() -> Dummy {
    let mut actor = Dummy::adult().solid();
    actor.drag(Ball::RightKnee, actor.at(Ball::RightKnee) + vec3(-0.42, -0.32, -0.34), 1.0);
    actor.drag(Ball::RightToe, actor.at(Ball::RightToe) + vec3(0.36, 0.07, -0.17), 1.0);
    actor.drag(Ball::LeftWrist, HAND, 0.5);
    actor
}

fn settled() -> Dummy {
    let mut actor = torn();
    actor.wait(5.0);
    actor
}

#[test]
fn a_knee_and_a_toe_at_odds_are_still_within_two_seconds_and_cost_the_hand_nothing() {
    let mut actor = torn();
    actor.wait(2.0);
    assert!((0..120).all(|_| actor.motion() < 0.1 * MM) && actor.puppet.is_at_rest());
    assert!(actor.at(Ball::LeftWrist).distance(HAND) < 0.2 * MM);
}

#[test]
fn a_settled_body_follows_the_slightest_drag_from_its_first_frame() {
    let mut actor = settled();
    for frame in 1..=300 {
        let point = HAND + Vec3::Y * (0.002 + 0.02 * MM * frame as f32);
        actor.pull(Ball::LeftWrist, point);
        actor.step(FRAME);
        assert!(actor.at(Ball::LeftWrist).distance(point) < 0.5 * MM, "frame {frame}");
    }
}

#[test]
fn a_settled_body_keeps_its_hold_when_the_clip_starts() {
    let mut actor = settled();
    for frame in 0..240 {
        actor.bend_base(Joint::Chest, Vec3::Y, 0.5 * (frame as f32 * 0.1).cos());
        actor.step(FRAME);
        assert!(actor.at(Ball::LeftWrist).distance(HAND) < MM, "frame {frame}");
    }
}

#[test]
fn a_settled_body_answers_every_drive_as_one_that_was_just_moved() {
    let drives: [fn(&mut Dummy, usize); 6] = [
        |actor, frame| actor.puppet.shove(Ball::RightWrist, [0.0, 0.0, f32::from(frame == 0) * 8.0]).unwrap(),
        |actor, _| actor.puppet.bend(Joint::RightElbow, [1.0, 0.0, 0.0]).unwrap(),
        |actor, _| actor.puppet.turn(Joint::Head, Quat::from_rotation_x(0.7).into()).unwrap(),
        |actor, _| actor.puppet.set_tone(Joint::RightShoulder, 0.0).unwrap(),
        |actor, _| actor.puppet.release(Ball::RightToe),
        |actor, _| {
            let shelf = actor.home(Ball::RightWrist) + Vec3::Y * 0.3;
            actor.puppet.touch(&Touch::new(Joint::RightWrist, 0.5, shelf.into(), [0.0, 1.0, 0.0])).unwrap();
        },
    ];
    for (index, drive) in drives.into_iter().enumerate() {
        let (mut actor, mut roused) = (settled(), settled());
        let before = actor.balls();
        roused.pull(Ball::LeftWrist, HAND + 0.001 * MM);
        for frame in 0..15 {
            for actor in [&mut actor, &mut roused] {
                drive(actor, frame);
                actor.step(FRAME);
            }
        }
        let (moved, apart) = (most_moved(&before, &actor.balls()), most_moved(&roused.balls(), &actor.balls()));
        assert!(moved > 0.02 && apart < 0.1 * moved, "drive {index}: {moved}, {apart}");
    }
}

#[test]
fn a_hand_that_has_settled_against_a_wall_goes_on_when_the_wall_is_gone() {
    let mut actor = Dummy::adult();
    actor.drag(Ball::LeftWrist, HAND.with_z(0.1), 0.5);
    actor.pull(Ball::LeftWrist, HAND);
    for _ in 0..240 {
        actor.puppet.touch(&Touch::new(Joint::LeftWrist, 0.0, [0.0, 0.0, 0.2], [0.0, 0.0, -1.0])).unwrap();
        actor.step(FRAME);
    }
    assert!(actor.at(Ball::LeftWrist).distance(HAND) > 0.05 && actor.puppet.is_at_rest());
    actor.wait(0.3);
    assert!(actor.at(Ball::LeftWrist).distance(HAND) < MM);
}

#[test]
fn a_ragdoll_that_swings_by_a_hand_stays_loose() {
    let mut held = Dummy::adult().solid();
    held.puppet.set_tone(Joint::Pelvis, 0.0).unwrap();
    let mut stirred = held.clone();
    held.puppet.pin(Ball::LeftWrist, [0.5, 3.0, 0.0]).unwrap();
    for frame in 0..480 {
        // This never settles, and changes nothing else.
        stirred.puppet.pin(Ball::LeftWrist, [0.5, 3.0, if frame % 2 == 0 { 0.0 } else { -0.0 }]).unwrap();
        held.step(FRAME);
        stirred.step(FRAME);
    }
    assert!(most_moved(&held.balls(), &stirred.balls()) < MM && held.clearance() > 0.5);
}

#[test]
fn a_ragdoll_that_is_torn_two_ways_comes_to_rest() {
    let mut faults = Vec::new();
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let mut actor = Dummy::random(rng).solid();
        actor.puppet.set_tone(Joint::Pelvis, 0.0).unwrap();
        actor.wait(2.0);
        for ball in [Ball::RightKnee, Ball::RightToe] {
            let by = (any_rotation(rng) * Vec3::X * 0.8).with_y(0.1 * rng.f32());
            actor.drag(ball, actor.at(ball) + by, 0.5);
        }
        actor.wait(4.0);
        let motion = (0..30).map(|_| actor.motion()).fold(0.0, f32::max);
        faults.extend((motion > 0.1 * MM).then_some((seed, motion)));
    }
    assert_eq!(faults, []);
}
