//! Seeded handling of every kind, on bodies of every shape.

use std::ops::Range;

use fastrand::Rng;
use glam::{Quat, Vec3};
use spring_rig::{Ball, Joint, Mode};

use super::dummy::{Dummy, FRAME, MM, ease, most_moved};
use super::ranges::{GIVE, worst_trespass};
use crate::doll::{any_rotation, between};

/// Metres a frame.
const STILL: f32 = 0.1 * MM;
/// Seconds from the last move of any hold.
const PATIENCE: f32 = 3.0;
/// N·s. A harder shove may bring a catching step.
const STEPPING_SHOVE: f32 = 36.0;

#[derive(Clone, Copy, Debug)]
pub enum Handling {
    Drag(Ball, Vec3, Vec3),
    Turn(Joint, Quat, Vec3),
    Pin(Ball, Vec3),
    Shove(Ball, Vec3),
}

impl Handling {
    pub fn random(actor: &Dummy, rng: &mut Rng) -> Handling {
        Handling::of(rng.choice(Ball::ALL).unwrap(), 0..8, actor, rng)
    }

    fn of(ball: Ball, kinds: Range<u8>, actor: &Dummy, rng: &mut Rng) -> Handling {
        let direction = any_rotation(rng) * Vec3::X;
        match rng.u8(kinds) {
            0..4 => Handling::Drag(ball, actor.at(ball), direction * actor.rig.height() * rng.f32().powi(2)),
            4..6 => Handling::Turn(ball.joint(), actor.orientation(ball.joint()), direction * between(rng, 0.0, 2.5)),
            6 => Handling::Pin(ball, actor.at(ball)),
            _ => Handling::Shove(ball, direction * between(rng, 0.0, 60.0)),
        }
    }

    /// Two or three that are on one limb, and so mostly at odds.
    pub fn on_one_limb(actor: &Dummy, rng: &mut Rng) -> Vec<Handling> {
        use Ball::*;
        let limbs = [
            [LeftShoulder, LeftElbow, LeftWrist, LeftFingertip],
            [LeftHip, LeftKnee, LeftAnkle, LeftToe],
            [Chest, Neck, Head, HeadTop],
        ];
        let mut limb = limbs[rng.usize(0..5) / 2];
        if rng.bool() {
            limb = limb.map(Ball::opposite);
        }
        rng.shuffle(&mut limb);
        limb[..rng.usize(2..=3)].iter().map(|&ball| Handling::of(ball, 0..7, actor, rng)).collect()
    }

    /// `share` of the way through, for the first time or again.
    pub fn apply(self, actor: &mut Dummy, share: f32, first: bool) {
        match self {
            Handling::Drag(ball, from, by) => actor.puppet.pull(ball, (from + by * share).into()),
            Handling::Turn(joint, from, by) => {
                actor.puppet.turn(joint, (Quat::from_scaled_axis(by * share) * from).into())
            }
            Handling::Pin(ball, at) => actor.puppet.pin(ball, at.into()),
            Handling::Shove(ball, impulse) if first => actor.puppet.shove(ball, impulse.into()),
            Handling::Shove(..) => Ok(()),
        }
        .unwrap();
    }

    pub fn release(self, actor: &mut Dummy) {
        match self {
            Handling::Drag(ball, ..) | Handling::Pin(ball, _) => actor.puppet.release(ball),
            Handling::Turn(joint, ..) => actor.puppet.release_turn(joint),
            Handling::Shove(..) => {}
        }
    }

    fn impulse(self) -> Vec3 {
        if let Handling::Shove(_, impulse) = self { impulse } else { Vec3::ZERO }
    }

    pub fn frees_a_foot(self) -> bool {
        let on_foot = |ball: Ball| matches!(ball.joint(), Joint::LeftAnkle | Joint::RightAnkle);
        matches!(self, Handling::Drag(ball, ..) | Handling::Pin(ball, _) if on_foot(ball))
    }
}

/// The worst that one seed's handling did.
#[derive(Debug, Default)]
struct Worst {
    trespass: f32,
    trespasser: Option<Joint>,
    turn: f32,
    slip: f32,
    /// From the last move of a hold to the last frame in which the body was not still.
    seconds_to_still: f32,
    /// From the base pose in live mode, or from where it was let go in pose mode.
    left_behind: f32,
    restless: bool,
}

type Choice = fn(&Dummy, &mut Rng) -> Vec<Handling>;

fn handle(seed: u64, choose: Choice, collide: bool) -> (Worst, String) {
    let rng = &mut Rng::with_seed(seed);
    let mut actor = Dummy::random(rng);
    let (mode, planted) = (if rng.bool() { Mode::Pose } else { Mode::Live }, rng.u8(0..6) > 0);
    actor.puppet.set_mode(mode);
    actor.puppet.set_plant_feet(planted);
    actor.puppet.set_collide(collide);
    let handlings = choose(&actor, rng);
    let shoved: Vec3 = handlings.iter().map(|handling| handling.impulse()).sum();
    let may_step = mode == Mode::Live && shoved.with_y(0.0).length() > STEPPING_SHOVE;
    let feet_stay = planted && !may_step && !handlings.iter().any(|handling| handling.frees_a_foot());
    let (frames, to_adult) = (rng.usize(1..60), 1.75 / actor.rig.height());

    let mut worst = Worst::default();
    let mut step = |actor: &mut Dummy| {
        actor.step(FRAME);
        let (joint, trespass) = worst_trespass(actor);
        if trespass > worst.trespass {
            (worst.trespass, worst.trespasser) = (trespass, Some(joint));
        }
        worst.slip = worst.slip.max(if feet_stay { actor.foot_slip() * to_adult } else { 0.0 });
    };
    let mut last_moved = 0;
    for held in 1..=frames + ((PATIENCE + 0.5) / FRAME) as usize {
        handlings.iter().for_each(|handling| handling.apply(&mut actor, ease(held as f32 / frames as f32), held == 1));
        let before = actor.balls();
        if held <= frames + 20 || held % 30 == 0 {
            step(&mut actor)
        } else {
            actor.step(FRAME)
        }
        if most_moved(&before, &actor.balls()) * to_adult > STILL {
            last_moved = held;
        }
    }
    let held = actor.balls();
    handlings.iter().for_each(|handling| handling.release(&mut actor));
    (0..20).for_each(|_| step(&mut actor));
    actor.wait(3.7);

    worst.turn = actor.fastest_turn;
    worst.seconds_to_still = last_moved.saturating_sub(frames) as f32 * FRAME;
    worst.left_behind =
        if mode == Mode::Pose { most_moved(&held, &actor.balls()) } else { actor.off_base() } * to_adult;
    worst.restless = !actor.puppet.is_at_rest();
    let story =
        format!("seed {seed}, {mode:?}, planted {planted}, {frames} frames, {handlings:.2?}, {:?}", worst.trespasser);
    (worst, story)
}

fn check(seeds: Range<u64>, choose: Choice, collide: bool) {
    let (mut faults, mut slow, runs) = (Vec::new(), 0, seeds.clone().count());
    for (worst, story) in seeds.map(|seed| handle(seed, choose, collide)) {
        slow += usize::from(worst.seconds_to_still > 2.0);
        let checks = [
            ("past a limit", worst.trespass, GIVE),
            ("snapped", worst.turn, 15.0),
            ("foot slipped", worst.slip / MM, 2.0),
            ("trembled", worst.seconds_to_still, PATIENCE),
            ("left behind", worst.left_behind / MM, 1.0),
            ("restless", f32::from(worst.restless), 0.0),
        ];
        let failed = checks.into_iter().filter(|(_, value, most)| value.is_nan() || value > most);
        faults.extend(failed.map(|(fault, value, _)| format!("{fault}: {value:.2}: {story}")));
    }
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
    assert!(slow < runs / 40, "{slow} of {runs} took over two seconds to hold still");
}

fn up_to<const MOST: usize>(actor: &Dummy, rng: &mut Rng) -> Vec<Handling> {
    (0..rng.usize(1..=MOST)).map(|_| Handling::random(actor, rng)).collect()
}

#[test]
fn one_handling_at_a_time_leaves_the_body_sound() {
    check(0..2000, up_to::<1>, false);
}

#[test]
fn handlings_that_fight_each_other_leave_the_body_sound() {
    check(2000..3000, up_to::<3>, false);
}

#[test]
fn a_solid_body_stays_sound_too() {
    check(3000..4000, up_to::<1>, true);
}

#[test]
fn two_or_three_holds_on_one_limb_of_a_solid_body_come_to_rest() {
    check(4000..5000, Handling::on_one_limb, true);
}

#[test]
fn unplanted_legs_that_are_let_go_while_crossed_get_home() {
    let (worst, story) = handle(15109, Handling::on_one_limb, true);
    assert!(worst.left_behind < MM && story.contains("planted false"), "{worst:?}: {story}");
}
