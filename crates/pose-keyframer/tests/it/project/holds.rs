//! Planted feet and pinned balls between keys.

use glam::Quat;
use pose_keyframer::{Easing, Edit};
use spring_rig::{Ball, Joint, Transform};

use super::bench::{Bench, CROUCH_AND_TWIST, Move, Pose, degrees_between, worst, write_stranger};

const FEET: [Ball; 4] = [Ball::LeftAnkle, Ball::RightAnkle, Ball::LeftToe, Ball::RightToe];
const MILLIMETRE: f32 = 0.001;

fn plain_blend(from: &[Transform], to: &[Transform]) -> Pose {
    let halfway = |(a, b): (&Transform, &Transform)| Transform {
        translation: [0, 1, 2].map(|axis| a.translation[axis].midpoint(b.translation[axis])),
        rotation: Quat::from_array(a.rotation).slerp(Quat::from_array(b.rotation), 0.5).into(),
        ..*a
    };
    from.iter().zip(to).map(halfway).collect()
}

/// Keys `from` and, half a second on, `moves` over it. Checks that blending alone would move each of `balls` by
/// centimetres, and that the project keeps them within `most`.
#[track_caller]
fn check_held(bench: &mut Bench, from: &[Transform], moves: &[Move], pins: &[Ball], balls: &[Ball], most: f32) {
    let to = bench.posed(from, moves);
    bench.key(0, from, pins);
    bench.key(30, &to, pins);
    for &ball in balls {
        let (blended, held) = (bench.place(&plain_blend(from, &to), ball), bench.wander(ball));
        let blended = blended.distance(bench.place(from, ball));
        println!("{ball}: {:.3} mm, blended {:.1} mm", held / MILLIMETRE, blended / MILLIMETRE);
        assert!(blended > 10.0 * MILLIMETRE && held < most, "{ball} moves {held}, and blended {blended}");
    }
}

#[test]
fn planted_feet_stay_through_a_deep_crouch_with_a_twist() {
    let folder = tempfile::tempdir().unwrap();
    for mut bench in [Bench::new(), Bench::on(&write_stranger(&folder.path().join("other.bvh")))] {
        let standing = bench.standing();
        check_held(&mut bench, &standing, &CROUCH_AND_TWIST, &[], &FEET, MILLIMETRE);
        assert!(bench.wander(Ball::Pelvis) > 0.4);
        for edit in [Edit::Loop(true), Edit::FollowThrough(1.0), Edit::Ease { keys: vec![0, 30], easing: Easing::Ease }]
        {
            bench.edit(edit);
            assert!(worst(FEET.map(|ball| bench.wander(ball))) < MILLIMETRE);
        }
    }
}

#[test]
fn knees_bend_forward_and_without_a_jump() {
    let mut bench = Bench::new();
    bench.correct(0, &[]);
    bench.correct(30, &CROUCH_AND_TWIST);
    let poses = bench.all();
    for (knee, pair) in
        [Joint::LeftKnee, Joint::RightKnee].into_iter().flat_map(|knee| poses.windows(2).map(move |pair| (knee, pair)))
    {
        let step = degrees_between(pair[0][bench.bone(knee)].rotation, pair[1][bench.bone(knee)].rotation);
        assert!(step < 8.0, "{step}°");
        assert!(bench.place(&pair[1], knee.ball()).z > bench.place(&poses[0], knee.ball()).z - MILLIMETRE);
    }
}

#[test]
fn straight_legs_that_swing_round_lower_the_body_instead_of_lifting_a_foot() {
    let mut bench = Bench::new();
    for (frame, side) in [(0, 1.0), (30, -1.0)] {
        let moves =
            [Move::Drag(Ball::Pelvis, [0.1 * side, 0.0, 0.0]), Move::Turn(Joint::Pelvis, [0.0, 40.0 * side, 0.0])];
        bench.key(frame, &bench.posed(&bench.standing(), &moves), &[]);
    }
    assert!(worst(FEET.map(|ball| bench.wander(ball))) < MILLIMETRE);
}

#[test]
fn a_pinned_hand_stays_while_the_body_goes_down() {
    let (mut bench, hand) = (Bench::new(), Ball::LeftWrist);
    let from = bench.posed(&bench.standing(), &[Move::Drag(hand, [-0.4, -0.3, 0.35])]);
    check_held(
        &mut bench,
        &from,
        &[Move::Pin(hand), Move::Drag(Ball::Pelvis, [0.0, -0.4, 0.0])],
        &[hand],
        &[hand],
        MILLIMETRE,
    );
    bench.edit(Edit::FollowThrough(1.0));
    assert!(bench.wander(hand) < MILLIMETRE && worst(FEET.map(|ball| bench.wander(ball))) < MILLIMETRE);
}

#[test]
fn a_pinned_elbow_stays_too() {
    let (mut bench, elbow) = (Bench::new(), Ball::LeftElbow);
    let from = bench.posed(&bench.standing(), &[Move::Drag(elbow, [-0.2, -0.2, 0.15])]);
    let moves = [Move::Pin(elbow), Move::Drag(Ball::Pelvis, [0.0, -0.35, 0.0])];
    check_held(&mut bench, &from, &moves, &[elbow], &[elbow, Ball::LeftAnkle], MILLIMETRE);
}

#[test]
fn a_foot_rises_on_its_toe() {
    let mut bench = Bench::new();
    let moves = [Move::Pin(Ball::LeftToe), Move::Turn(Joint::LeftAnkle, [45.0, 0.0, 0.0]), CROUCH_AND_TWIST[0]];
    let standing = bench.standing();
    check_held(&mut bench, &standing, &moves, &[], &[Ball::LeftToe], MILLIMETRE);
    assert!(bench.wander(Ball::LeftAnkle) > 0.05);
}

#[test]
fn a_foot_that_slides_stays_out_of_the_floor() {
    let mut bench = Bench::new();
    for (frame, forward) in [(0, -0.3), (30, 0.3)] {
        let moves = [Move::Drag(Ball::LeftAnkle, [0.0, 0.0, forward]), Move::Drag(Ball::Pelvis, [0.0, -0.15, 0.0])];
        bench.key(frame, &bench.posed(&bench.standing(), &moves), &[]);
    }
    let level = bench.ball(0, Ball::LeftAnkle).y;
    assert!(worst((0..=30).map(|frame| bench.ball(frame, Ball::LeftAnkle).y - level)) < MILLIMETRE);
}

#[test]
fn a_kick_swings_in_an_arc() {
    let mut bench = Bench::new();
    bench.key(0, &bench.standing(), &[]);
    bench.key(30, &bench.bent(Joint::LeftHip, Quat::from_rotation_x(-1.4)), &[]);
    let mut length = |frame: u32| bench.ball(frame, Ball::LeftAnkle).distance(bench.ball(frame, Ball::LeftHip));
    assert!((length(15) - length(0)).abs() < MILLIMETRE);
}
