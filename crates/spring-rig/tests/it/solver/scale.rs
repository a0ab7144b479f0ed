//! Characters that are scaled unevenly, and base poses that are scaled away from their rig.

use fastrand::Rng;
use glam::{Quat, Vec3, vec3};
use spring_rig::{Ball, Joint, Puppet, Rig, Transform};

use super::dummy::{Dummy, FRAME, MM, most_moved};
use crate::doll::{Build, Doll, between};

/// Scales a bone of the base pose, and of the rig too if it was `built` so.
fn scale_bone(actor: &mut Dummy, bone: usize, scale: [f32; 3], built: bool) {
    actor.base[bone].scale = scale;
    if built {
        let mut definition = actor.rig.definition().clone();
        definition.standing[bone].scale = scale;
        actor.rig = Rig::new(&definition).unwrap();
        actor.puppet = Puppet::new(&actor.rig);
    }
    actor.step(FRAME);
}

fn scaled_adult(scale: [f32; 3]) -> Dummy {
    Dummy::of(&Doll::new("Mixamo", &Build::adult()), Transform { scale, ..Transform::IDENTITY })
}

/// Up and forward from the shoulder, at two thirds of the arm's length.
fn within_reach(actor: &Dummy) -> Vec3 {
    let [shoulder, elbow, wrist] = [Ball::LeftShoulder, Ball::LeftElbow, Ball::LeftWrist].map(|ball| actor.home(ball));
    shoulder + vec3(0.1, 0.4, 0.5) * (shoulder.distance(elbow) + elbow.distance(wrist))
}

#[test]
fn any_bone_may_be_scaled_unevenly_and_the_hand_still_arrives() {
    let mut faults = Vec::new();
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let mut actor = Dummy::random(rng);
        let (top, map) = (actor.base.len() - 1, actor.rig.definition().map);
        let bone = if seed % 3 == 0 { top } else { map[rng.choice(Joint::ALL).unwrap()].unwrap_or(top) };
        let scale = [(); 3].map(|()| between(rng, 0.75, 1.35));
        scale_bone(&mut actor, bone, scale, rng.bool());
        let (mut actor, ball) = (actor.posing(), if rng.bool() { Ball::LeftWrist } else { Ball::LeftFingertip });
        let (hand, hips) = (within_reach(&actor), actor.at(Ball::Pelvis) * vec3(1.0, 0.92, 1.0));
        actor.drag(Ball::Pelvis, hips, 0.5);
        actor.drag(ball, hand, 1.0);
        let arrival = actor.at(ball).distance(hand);
        actor.wait(2.0);
        let (held, miss) = (actor.balls(), actor.at(ball).distance(hand).max(actor.at(Ball::Pelvis).distance(hips)));
        [ball, Ball::Pelvis].into_iter().for_each(|ball| actor.puppet.release(ball));
        actor.wait(1.0);
        let (slip, crept) = (actor.foot_slip(), most_moved(&held, &actor.balls()));
        if !(arrival < 2.0 * MM && miss < MM && slip < MM && crept < MM && actor.fastest_turn < 15.0) {
            faults
                .push(format!("seed {seed}, {bone} by {scale:.2?}: {arrival}, {miss}, slipped {slip}, crept {crept}"));
        }
    }
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn a_character_that_is_stretched_threefold_reaches_too() {
    for scale in [[1.0, 2.0, 1.0], [2.0, 1.0, 2.0], [1.0, 1.0, 0.5], [1.0, 3.0, 1.0], [-1.0, 1.0, 0.33]] {
        let mut actor = scaled_adult(scale);
        let hand = within_reach(&Dummy::adult()) * Vec3::from(scale);
        actor.drag(Ball::LeftWrist, hand, 1.0);
        actor.wait(2.0);
        let (miss, motion) = (actor.at(Ball::LeftWrist).distance(hand), actor.motion());
        assert!(miss < MM && motion < 0.1 * MM && actor.foot_slip() < MM, "{scale:?}: {miss}, {motion}");
    }
}

#[test]
fn an_unevenly_scaled_body_falls_lies_still_and_gets_up() {
    for scale in [[1.0, 1.25, 1.0], [1.25, 1.0, 1.25]] {
        let mut actor = scaled_adult(scale).solid();
        actor.puppet.set_tone(Joint::Pelvis, 0.0).unwrap();
        actor.wait(4.0);
        assert!(actor.motion() < 0.5 * MM && actor.clearance().abs() < 0.03, "{scale:?}: {}", actor.clearance());
        actor.puppet.set_tone(Joint::Pelvis, 1.0).unwrap();
        actor.wait(5.0);
        actor.puppet.take_travel();
        actor.wait(0.1);
        assert!(actor.puppet.is_asleep(), "{scale:?}");
    }
}

#[test]
fn a_base_pose_of_any_size_moves_as_the_rig_does() {
    let play = |size: f32| {
        let mut actor = Dummy::adult().solid();
        let turned = Transform { rotation: Quat::from_rotation_y(0.3).into(), ..Transform::IDENTITY };
        *actor.base.last_mut().unwrap() = Transform { scale: [size; 3], ..turned };
        actor.step(FRAME);
        let hand = vec3(0.15, 1.2, 0.3) * size;
        actor.drag(Ball::LeftWrist, hand, 1.0);
        actor.wait(1.0);
        assert!(actor.at(Ball::LeftWrist).distance(hand) < 0.2 * MM * size, "{size}");
        let reached = actor.balls().map(|ball| ball / size);
        actor.puppet.release(Ball::LeftWrist);
        actor.puppet.throw([0.0, 0.0, 4.0 * size]).unwrap();
        actor.wait(8.0);
        let travel = Vec3::from(actor.puppet.take_travel());
        assert!((actor.at(Ball::Head) - actor.home(Ball::Head)).distance(travel) < MM * size, "{size}");
        (reached, travel / size)
    };
    let (pose, travel) = play(1.0);
    for size in [0.01, 0.05, 0.5, 3.0, 100.0] {
        let scaled = play(size);
        assert!(most_moved(&pose, &scaled.0) < MM && travel.distance(scaled.1) < 0.3, "{size}: {}", scaled.1);
    }
}
