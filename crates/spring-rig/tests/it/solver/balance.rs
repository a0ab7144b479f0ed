//! Shoves, wind and jolts on a body that stands.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Vec2, Vec3};
use spring_rig::{Ball, Joint, Mode, Wind};

use super::dummy::{ANKLES, Dummy, FRAME, MM, most_moved};
use crate::doll::between;

#[derive(Debug, Default)]
struct Answer {
    lift: f32,
    /// The furthest that a foot went in a frame while it was on the floor.
    skate: f32,
    arms_raised: f32,
    lowest_head: f32,
}

/// Lengths are for a body of 1.75 m.
fn shove(actor: &mut Dummy, angle: f32, impulse: f32, seconds: f32) -> Answer {
    let (way, scale) = (Vec2::from_angle(angle) * impulse, 1.75 / actor.rig.height());
    actor.puppet.shove(Ball::Chest, [way.x, 0.0, way.y]).unwrap();
    let mut answer = Answer { lowest_head: 1.0, ..Answer::default() };
    for _ in 0..(seconds / FRAME) as usize {
        let before = actor.balls();
        actor.step(FRAME);
        for ankle in ANKLES {
            let (now, was) = (actor.at(ankle), before[ankle as usize]);
            let lift = (now.y.max(was.y) - actor.home(ankle).y) * scale;
            answer.lift = answer.lift.max(lift);
            answer.skate = answer.skate.max(if lift < 0.005 { (now - was).with_y(0.0).length() * scale } else { 0.0 });
        }
        answer.arms_raised = answer.arms_raised.max(actor.at(Ball::LeftWrist).y - actor.home(Ball::LeftWrist).y);
        answer.lowest_head = answer.lowest_head.min(actor.at(Ball::Head).y / actor.home(Ball::Head).y);
    }
    answer
}

#[test]
fn a_small_shove_sways_a_larger_one_steps_and_a_huge_one_fells() {
    for angle in (0..8).map(|eighth| eighth as f32 * TAU / 8.0) {
        let [small, larger, huge] =
            [25.0, 60.0, 250.0].map(|impulse| shove(&mut Dummy::adult().at_ease().solid(), angle, impulse, 2.0));
        assert!(small.lift < MM && small.skate < MM && small.arms_raised < 0.06, "{angle}: {small:?}");
        assert!(larger.lift > 0.05 && larger.arms_raised > 0.1 && larger.lowest_head > 0.9, "{angle}: {larger:?}");
        assert!(huge.lowest_head < 0.3, "{angle}: {huge:?}");
    }
}

#[test]
fn feet_that_step_never_skate_and_walk_back() {
    let mut faults = Vec::new();
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let (mut actor, impulse) = (Dummy::random(rng).at_ease().solid(), between(rng, 40.0, 110.0));
        let answer = shove(&mut actor, TAU * rng.f32(), impulse, 9.0);
        if !(answer.skate < 2.0 * MM
            && answer.lowest_head > 0.75
            && actor.fastest_turn < 15.0
            && actor.puppet.is_asleep())
        {
            faults.push(format!(
                "seed {seed}, {impulse} N·s: {answer:?}, {}°, {} off",
                actor.fastest_turn,
                actor.off_base()
            ));
        }
    }
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn a_second_shove_on_the_way_back_brings_another_step() {
    let mut actor = Dummy::adult().at_ease();
    shove(&mut actor, 4.7, 45.0, 1.2);
    shove(&mut actor, 0.0, 60.0, 0.6);
    assert!((actor.at(Ball::LeftAnkle) - actor.home(Ball::LeftAnkle)).x > 0.2);
}

#[test]
fn a_felled_body_gets_up_by_itself() {
    let mut actor = Dummy::adult().solid();
    assert!(shove(&mut actor, 1.0, 200.0, 10.0).lowest_head < 0.3);
    assert!(!actor.puppet.is_down() && (actor.at(Ball::Head).y - actor.home(Ball::Head).y).abs() < MM);
}

#[test]
fn with_balance_off_no_shove_moves_the_feet() {
    let mut actor = Dummy::adult();
    actor.puppet.set_balance(false);
    let answer = shove(&mut actor, 2.0, 250.0, 3.0);
    assert!(answer.lift < 2.0 * MM && answer.skate < 2.0 * MM, "{answer:?}");
}

#[test]
fn a_shove_swings_a_foot_that_is_in_the_air_and_not_one_that_stands() {
    let by_its_clip = |actor: &mut Dummy| {
        actor.bend_base(Joint::LeftHip, Vec3::X, -40.0);
        actor.bend_base(Joint::LeftKnee, Vec3::X, 70.0);
    };
    let by_hand = |actor: &mut Dummy| {
        actor.puppet.set_mode(Mode::Pose);
        actor.drag(Ball::LeftAnkle, actor.at(Ball::LeftAnkle) + Vec3::new(0.0, 0.2, 0.1), 0.5);
        actor.wait(1.0);
        actor.puppet.release(Ball::LeftAnkle);
    };
    for (lift, floor) in [(by_its_clip as fn(&mut Dummy), Some(0.0)), (by_its_clip, None), (by_hand, Some(0.0))] {
        for (ball, swings) in [(Ball::LeftAnkle, true), (Ball::LeftToe, true), (Ball::RightAnkle, false)] {
            let mut actor = Dummy::adult().solid();
            actor.puppet.set_floor(floor).unwrap();
            lift(&mut actor);
            actor.wait(0.5);
            let before = actor.balls();
            actor.fastest_turn = 0.0;
            actor.puppet.shove(ball, [15.0, 0.0, 0.0]).unwrap();
            let furthest = (0..180).map(|_| (actor.step(FRAME), (actor.at(ball) - before[ball as usize]).x).1);
            let furthest = furthest.fold(0.0, f32::max);
            assert!(if swings { furthest > 0.05 } else { furthest < MM }, "{ball}: {furthest}");
            assert!(most_moved(&before, &actor.balls()) < MM && actor.fastest_turn < 15.0, "{ball}");
        }
    }
}

fn head_in_wind(actor: &mut Dummy, seconds: f32) -> Vec<f32> {
    (0..(seconds / FRAME) as usize)
        .map(|_| (actor.step(FRAME), (actor.at(Ball::Head) - actor.home(Ball::Head)).x).1)
        .collect()
}

#[test]
fn a_gale_bends_the_body_then_it_leans_in_and_afterward_it_recovers() {
    let mean = |values: &[f32]| values.iter().sum::<f32>() / values.len() as f32;
    let mut actor = Dummy::adult().at_ease().solid();
    actor.puppet.set_wind(Wind::new([20.0, 0.0, 0.0])).unwrap();
    let head = head_in_wind(&mut actor, 40.0);
    assert!(mean(&head[20..120]) > 0.07, "{}", mean(&head[20..120]));
    let late = &head[1200..];
    assert!(mean(late) < -0.01 && late.iter().any(|&x| x > mean(late) + 0.04), "{}", mean(late));
    assert!(actor.foot_slip() < MM);

    actor.puppet.set_wind(Wind::CALM).unwrap();
    actor.wait(4.0);
    assert!(actor.puppet.is_asleep());
}

#[test]
fn the_seed_chooses_the_gusts() {
    let [first, again, other] = [1, 1, 2].map(|seed| {
        let (mut actor, mut wind) = (Dummy::adult(), Wind::new([15.0, 0.0, 0.0]));
        wind.seed = seed;
        actor.puppet.set_wind(wind).unwrap();
        head_in_wind(&mut actor, 3.0)
    });
    assert!(first == again && first.iter().zip(other).any(|(a, b)| (a - b).abs() > 0.01));
}

#[test]
fn a_braking_bus_throws_the_body_forward_and_hard_braking_makes_it_step() {
    let [gentle, hard] = [1.5, 4.0].map(|braking| {
        let mut actor = Dummy::adult().at_ease();
        actor.puppet.set_acceleration([0.0, 0.0, -braking]).unwrap();
        actor.wait(0.8);
        let [head, feet] = [&[Ball::Head][..], &ANKLES]
            .map(|balls| balls.iter().map(|&ball| actor.at(ball) - actor.home(ball)).sum::<Vec3>().z);
        actor.puppet.set_acceleration([0.0; 3]).unwrap();
        actor.wait(9.0);
        assert!(actor.puppet.is_asleep());
        (head, feet)
    });
    assert!(gentle.0 > 0.03 && gentle.1.abs() < MM && hard.1 > 0.2, "{gentle:?} {hard:?}");
}
