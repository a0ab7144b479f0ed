//! The soft drive.

use fastrand::Rng;
use glam::Vec3;
use spring_rig::figure::{Figure, angles, rotation};
use spring_rig::{Ball, DriveError, Joint, step_crowd};

use super::dummy::{Dummy, FRAME, MM, most_moved};

const BENDS: [(Joint, [f32; 3]); 5] = [
    (Joint::Head, [0.2, -0.1, 0.3]),
    (Joint::LeftShoulder, [0.5, -0.3, 0.2]),
    (Joint::LeftElbow, [0.8, 0.0, 0.0]),
    (Joint::RightElbow, [0.6, 0.0, 0.0]),
    (Joint::RightWrist, [0.1, 0.4, -0.5]),
];

fn bend_all(actor: &mut Dummy, share: f32) {
    for (joint, bend) in BENDS {
        actor.puppet.bend(joint, bend.map(|angle| angle * share)).unwrap();
    }
}

#[test]
fn joints_settle_on_their_bends_and_sleep_again_without_them() {
    for seed in 0..40 {
        let mut actor = Dummy::random(&mut Rng::with_seed(seed));
        bend_all(&mut actor, 1.0);
        actor.wait(2.5);
        let [base, bent] = [&actor.base, &actor.pose].map(|pose| Figure::of(&actor.rig, pose));
        for (joint, bend) in BENDS {
            let miss = bent.angles(joint) - base.angles(joint) - Vec3::from(bend);
            // A pose's elbow gives its own axis, which takes in the slight sideways bend of the base.
            assert!(miss.length() < 0.03, "seed {seed}, {joint}: {miss}");
        }
        assert!(actor.puppet.is_at_rest() && actor.foot_slip() < MM, "seed {seed}");
        bend_all(&mut actor, 0.0);
        actor.wait(3.0);
        assert!(actor.puppet.is_asleep() && actor.pose == actor.base, "seed {seed}");
        assert!(actor.fastest_turn < 20.0, "seed {seed}: {}", actor.fastest_turn);
    }
}

#[test]
fn a_quick_nod_keeps_its_size_at_any_frame_rate() {
    for fps in [30.0, 60.0, 144.0] {
        let (mut actor, mut deepest) = (Dummy::adult(), 0f32);
        for frame in 0..(2.0 * fps) as usize {
            let nod = 0.2 * (frame as f32 / fps * 2.5 * std::f32::consts::TAU).sin();
            actor.puppet.bend(Joint::Head, [nod, 0.0, 0.0]).unwrap();
            actor.step(1.0 / fps);
            deepest = deepest.max(Figure::of(&actor.rig, &actor.pose).angles(Joint::Head).x);
        }
        assert!((0.15..0.25).contains(&deepest), "{fps} fps: {deepest}");
    }
}

#[test]
fn a_held_hand_stays_and_a_release_in_pose_mode_keeps_the_bend_apart() {
    let mut actor = Dummy::adult().at_ease().posing();
    let goal = actor.at(Ball::LeftWrist) + Vec3::new(0.1, 0.3, 0.25);
    actor.drag(Ball::LeftWrist, goal, 0.5);
    for frame in 1..=120 {
        bend_all(&mut actor, (frame as f32 / 30.0).min(1.0));
        actor.step(FRAME);
        assert!(actor.at(Ball::LeftWrist).distance(goal) < MM, "frame {frame}");
    }
    let held = actor.balls();
    actor.puppet.release(Ball::LeftWrist);
    actor.wait(1.0);
    assert!(most_moved(&held, &actor.balls()) < 2.0 * MM);
    bend_all(&mut actor, 0.0);
    actor.wait(2.0);
    assert!(Figure::of(&actor.rig, &actor.pose).angles(Joint::Head).z.abs() < 0.1);
}

#[test]
fn a_sway_moves_the_hips_over_planted_feet_in_a_crowd_as_alone() {
    let mut alone = Dummy::adult();
    alone.puppet.sway([0.04, -0.03, 0.0]).unwrap();
    let mut crowd = [alone.clone(), Dummy::adult(), alone.clone()];
    for _ in 0..90 {
        alone.step(FRAME);
        step_crowd(FRAME, crowd.iter_mut().map(|it| (&mut it.puppet, &it.base[..], &mut it.pose[..]))).unwrap();
    }
    assert!((alone.at(Ball::Pelvis) - alone.home(Ball::Pelvis)).x > 0.025 && alone.foot_slip() < MM);
    assert!(crowd[0].pose == alone.pose && crowd[1].pose == crowd[1].base);
}

#[test]
fn a_sway_downward_bends_the_legs_and_sinks_the_pelvis_all_the_way() {
    for seed in 0..60 {
        let mut actor = Dummy::random(&mut Rng::with_seed(seed)).solid();
        let to_adult = 1.75 / actor.rig.height();
        actor.puppet.sway([0.0, -0.15, 0.0]).unwrap();
        actor.wait(2.0);
        let moved = (actor.at(Ball::Pelvis) - actor.home(Ball::Pelvis)) * to_adult;
        assert!(moved.distance(Vec3::NEG_Y * 0.15) < 5.0 * MM && actor.foot_slip() < MM, "seed {seed}: {moved}");
        actor.puppet.sway([0.0; 3]).unwrap();
        actor.wait(3.0);
        assert!(actor.puppet.is_asleep() && actor.fastest_turn < 15.0, "seed {seed}");
    }
}

#[test]
fn a_pose_that_is_let_go_in_a_sway_stays_and_stands_up_when_the_sway_ends() {
    let mut actor = Dummy::adult().posing();
    actor.puppet.sway([0.0, -0.15, 0.0]).unwrap();
    actor.wait(2.0);
    actor.drag(Ball::LeftWrist, actor.at(Ball::LeftWrist) + Vec3::new(-0.2, 0.0, 0.2), 0.5);
    actor.wait(1.0);
    let held = actor.balls();
    actor.puppet.release(Ball::LeftWrist);
    actor.wait(2.0);
    assert!(most_moved(&held, &actor.balls()) < 2.0 * MM);
    actor.puppet.sway([0.0; 3]).unwrap();
    actor.wait(2.0);
    assert!((actor.at(Ball::Pelvis) - actor.home(Ball::Pelvis)).y.abs() < 0.01);
}

#[test]
fn angles_and_rotations_are_inverses_and_bad_bends_are_refused() {
    for joint in [Joint::LeftShoulder, Joint::RightWrist] {
        let given = Vec3::new(0.9, -0.6, 1.3);
        assert!(angles(joint, rotation(joint, given)).distance(given) < 1e-5);
    }
    let mut actor = Dummy::adult();
    assert_eq!(actor.puppet.bend(Joint::Neck, [f32::NAN; 3]), Err(DriveError::BadBend { joint: Joint::Neck }));
    assert!(actor.puppet.sway([1e9; 3]).is_err() && actor.puppet.is_asleep());
}
