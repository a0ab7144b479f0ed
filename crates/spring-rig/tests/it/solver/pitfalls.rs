//! What goes wrong for users of other solvers.

use fastrand::Rng;
use glam::{Vec3, vec3};
use spring_rig::{Ball, Drag, Joint, Transform};

use super::dummy::{ANKLES, Dummy, FRAME, MM, ease, most_moved, most_turned};
use super::ranges::angles;
use crate::doll::{Build, Doll};

#[test]
fn a_wrist_goes_overhead_across_and_behind_with_no_flip_and_no_wind_up() {
    let mut actor = Dummy::adult().posing();
    let (start, before) = (actor.at(Ball::LeftWrist), actor.orientations());
    let overhead = [vec3(0.5, 1.7, 0.1), vec3(0.15, 1.9, 0.05)];
    let across = [vec3(0.0, 1.6, 0.35), vec3(-0.2, 1.3, 0.2)];
    let behind = [vec3(0.15, 1.05, 0.3), vec3(0.35, 0.98, 0.0), vec3(0.0, 1.05, -0.2), vec3(0.45, 1.1, -0.15)];
    let mut target = start;
    for stop in [&overhead[..], &across, &behind, &[start]].concat() {
        while target.distance(stop) > 0.0 {
            target = target.move_towards(stop, 5.0 * MM);
            actor.pull(Ball::LeftWrist, target);
            actor.step(FRAME);
            assert!(actor.at(Ball::LeftWrist).distance(target) < 2.0 * MM, "at {target}");
        }
    }
    actor.wait(1.0);
    assert!(actor.fastest_turn < 10.0, "{}", actor.fastest_turn);
    assert!(most_turned(&before, &actor.orientations()) < 5.0);
}

#[test]
fn a_straight_limb_pushed_along_its_line_bends_the_right_way() {
    let rng = &mut Rng::with_seed(1);
    for (end, forward) in [(Joint::LeftWrist, -1.0), (Joint::RightWrist, -1.0), (Joint::LeftAnkle, 1.0)] {
        let (middle, root) = (Joint::ALL[end as usize - 1], Joint::ALL[end as usize - 2]);
        // Dead straight, then resting a little bent the wrong way.
        for wrong_way in [0.0, 0.0, 0.0, 0.005, 0.01] {
            let mut doll = Doll::new("Mixamo", &Build::adult());
            let node = doll.node_of(middle);
            doll.nodes[node].at.z = -forward * wrong_way;
            doll.jumble(rng);
            let mut actor = Dummy::of(&doll, Transform::IDENTITY);
            let (from, toward) = (actor.at(end.ball()), actor.at(root.ball()));
            for frame in 1..=90 {
                actor.pull(end.ball(), from.lerp(toward, 0.3 * ease(frame as f32 / 60.0)));
                actor.step(FRAME);
                assert!(angles(&actor, &actor.pose, middle).x > -5.0);
            }
            let bulge = actor.at(middle.ball()) - actor.at(root.ball()).midpoint(actor.at(end.ball()));
            assert!(bulge.z * forward > 0.05, "{middle} went to {bulge}");
        }
    }
}

#[test]
fn a_body_hauled_far_from_its_pinned_feet_holds_still() {
    let clear =
        [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_Z, vec3(0.6, -0.5, 0.6), vec3(-0.7, 0.0, 0.7)].map(|way| (way, 1.0));
    // Hauled through itself or into the floor, the body first has to topple one way or the other.
    for (direction, seconds) in clear.into_iter().chain([(Vec3::NEG_X, 5.0), (Vec3::NEG_Y, 5.0)]) {
        let mut actor = Dummy::adult();
        let lengths = |actor: &Dummy| -> Vec<f32> {
            let limbs = Ball::bones().filter(|[near, _]| *near > Ball::Head);
            limbs.map(|[near, far]| actor.at(near).distance(actor.at(far))).collect()
        };
        let before = lengths(&actor);
        ANKLES.into_iter().for_each(|ankle| actor.pin(ankle));
        for ball in [Ball::LeftWrist, Ball::Pelvis] {
            actor.drag(ball, actor.home(ball) + 3.0 * direction, 1.0);
            actor.wait(seconds);
            for _ in 0..30 {
                let last = actor.balls();
                actor.step(FRAME);
                let moved = most_moved(&last[..19], &actor.balls()[..19]);
                assert!(moved < 0.1 * MM, "{ball} toward {direction}: {moved}");
            }
            assert!(actor.foot_slip() < 2.0 * MM);
            assert!(before.iter().zip(lengths(&actor)).all(|(before, now)| (now / before - 1.0).abs() < 0.001));
            actor.puppet.release(ball);
        }
    }
}

#[test]
fn grabbing_a_paused_stride_moves_nothing() {
    for (ball, seconds) in Ball::ALL.into_iter().flat_map(|ball| [0.2, 0.5, 0.9].map(|seconds| (ball, seconds))) {
        let mut actor = Dummy::adult().posing();
        actor.stride(seconds);
        actor.step(FRAME);
        let before = actor.orientations();
        let drag = Drag::grab(&actor.rig, &actor.pose, ball).mirrored([1.0, 0.0, 0.0]);
        drag.move_to(&mut actor.puppet, drag.origin()).unwrap();
        for frame in 0..60 {
            if frame == 30 {
                drag.release(&mut actor.puppet);
            }
            actor.step(FRAME);
            assert!(
                actor.off_base() < 0.1 * MM && most_turned(&before, &actor.orientations()) < 0.1,
                "{ball} at {seconds} s, frame {frame}: {}",
                actor.off_base()
            );
        }
    }
}

/// The balls every sixth of a second, of a one-second drag that is let go a second later.
fn replay(actor: &Dummy, ball: Ball, by: Vec3, mut frame_time: impl FnMut() -> f32) -> Vec<[Vec3; 24]> {
    let (mut actor, mut now) = (actor.clone(), 0.0);
    let sixth = |sixth: usize| {
        if sixth == 13 {
            actor.puppet.release(ball);
        }
        let end = sixth as f32 / 6.0;
        while now < end - 1e-4 {
            let seconds = frame_time().min(end - now);
            now += seconds;
            if sixth < 13 {
                actor.pull(ball, actor.home(ball) + by * ease(now));
            }
            actor.step(seconds);
        }
        actor.balls()
    };
    (1..=30).map(sixth).collect()
}

#[test]
fn a_drag_is_alike_at_any_frame_rate() {
    let drags = [
        (Ball::LeftWrist, vec3(-0.5, 0.2, 0.4)),
        (Ball::LeftWrist, vec3(-0.3, -0.3, 0.9)),
        (Ball::Pelvis, vec3(0.1, -0.25, 0.0)),
        (Ball::RightAnkle, vec3(0.0, 0.3, 0.2)),
    ];
    for actor in [Dummy::adult(), Dummy::adult().posing()] {
        for (ball, by) in drags {
            let mut rng = Rng::with_seed(1);
            let mut runs = Vec::from([30.0, 60.0, 144.0, 240.0].map(|fps| replay(&actor, ball, by, || 1.0 / fps)));
            runs.push(replay(&actor, ball, by, || 0.002 + 0.04 * rng.f32()));
            for (run, other) in runs.iter().flat_map(|run| runs.iter().map(move |other| (run, other))) {
                let apart: Vec<f32> = run.iter().zip(other).map(|(a, b)| most_moved(&a[..19], &b[..19])).collect();
                assert!(apart.iter().all(|&apart| apart < 10.0 * MM) && apart[29] < MM, "{ball}: {apart:.4?}");
            }
        }
    }
}

#[test]
fn odd_frames_in_a_drag_leave_no_trace() {
    let (ball, target) = (Ball::LeftWrist, vec3(0.1, 1.0, 0.7));
    let mut steady = Dummy::adult();
    steady.drag(ball, target, 1.0);
    steady.wait(3.0);

    let mut actor = Dummy::adult();
    actor.drag(ball, actor.at(ball).midpoint(target), 0.5);
    actor.pull(ball, target);
    let before = actor.balls();
    actor.step(0.0);
    assert!(most_moved(&before, &actor.balls()) < 0.01 * MM);
    for seconds in [1e-9, 0.25, 10.0, 2.0, f32::MAX].into_iter().chain([0.2; 10]) {
        actor.step(seconds);
        assert!(actor.foot_slip() < 2.0 * MM);
    }
    assert!(most_moved(&steady.balls(), &actor.balls()) < MM);
}

#[test]
fn the_work_of_a_long_frame_is_capped() {
    let mut actor = Dummy::adult();
    actor.puppet.shove(Ball::Chest, [0.0, 0.0, 30.0]).unwrap();
    let mut longer = actor.clone();
    actor.step(0.32);
    longer.step(1000.0);
    assert!(actor.off_base() > 5.0 * MM && most_moved(&actor.balls(), &longer.balls()) < 0.01 * MM);
}

#[test]
fn a_teleport_takes_the_motion_along() {
    let mut actor = Dummy::adult();
    actor.puppet.shove(Ball::LeftShoulder, [0.0, 0.0, -25.0]).unwrap();
    actor.wait(0.15);
    let (mut moved, leap) = (actor.clone(), vec3(40.0, 3.0, -25.0));
    *moved.base.last_mut().unwrap() = Transform::at(leap.into());
    for _ in 0..60 {
        actor.step(FRAME);
        moved.step(FRAME);
        assert!(most_moved(&actor.balls(), &moved.balls().map(|ball| ball - leap)) < MM);
    }
}
