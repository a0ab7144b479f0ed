//! Seeded handling of every kind, on bodies of every shape.

use fastrand::Rng;
use glam::{Quat, Vec3};
use spring_rig::{Ball, Joint, Mode};

use super::actor::{Actor, FRAME, MM, ease, most_moved};
use super::ranges::{GIVE, worst_trespass};
use crate::doll::{any_rotation, between};

/// Metres a frame.
const STILL: f32 = 0.1 * MM;
/// Seconds. A body that is free to drift, or torn two ways, may roll on from one hollow to the next.
const PATIENCE: u32 = 30;

#[derive(Clone, Copy, Debug)]
pub enum Handling {
    Drag(Ball, Vec3, Vec3),
    Turn(Joint, Quat, Vec3),
    Pin(Ball, Vec3),
    Shove(Ball, Vec3),
}

impl Handling {
    pub fn random(actor: &Actor, rng: &mut Rng) -> Handling {
        let (ball, direction) = (rng.choice(Ball::ALL).unwrap(), any_rotation(rng) * Vec3::X);
        match rng.u8(0..8) {
            0..4 => Handling::Drag(ball, actor.at(ball), direction * actor.rig.height() * rng.f32().powi(2)),
            4..6 => Handling::Turn(ball.joint(), actor.orientation(ball.joint()), direction * between(rng, 0.0, 2.5)),
            6 => Handling::Pin(ball, actor.at(ball)),
            _ => Handling::Shove(ball, direction * between(rng, 0.0, 60.0)),
        }
    }

    /// `share` of the way through, for the first time or again.
    pub fn apply(self, actor: &mut Actor, share: f32, first: bool) {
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

    pub fn release(self, actor: &mut Actor) {
        match self {
            Handling::Drag(ball, ..) | Handling::Pin(ball, _) => actor.puppet.release(ball),
            Handling::Turn(joint, ..) => actor.puppet.release_turn(joint),
            Handling::Shove(..) => {}
        }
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
    /// Metres a frame, after `seconds_held`.
    tremble: f32,
    seconds_held: u32,
    /// From the base pose in live mode, or from where it was let go in pose mode.
    left_behind: f32,
    restless: bool,
}

fn handle(seed: u64, most_at_once: usize, collide: bool) -> (Worst, String) {
    let rng = &mut Rng::with_seed(seed);
    let mut actor = Actor::random(rng);
    let (mode, planted) = (if rng.bool() { Mode::Pose } else { Mode::Live }, rng.u8(0..6) > 0);
    actor.puppet.set_mode(mode);
    actor.puppet.set_plant_feet(planted);
    actor.puppet.set_balance(false);
    actor.puppet.set_collide(collide);
    let handlings: Vec<_> = (0..rng.usize(1..=most_at_once)).map(|_| Handling::random(&actor, rng)).collect();
    let feet_stay = planted && !handlings.iter().any(|handling| handling.frees_a_foot());
    let (frames, to_adult) = (rng.usize(1..60), 1.75 / actor.rig.height());

    let mut worst = Worst::default();
    let mut step = |actor: &mut Actor| {
        actor.step(FRAME);
        let (joint, trespass) = worst_trespass(actor);
        if trespass > worst.trespass {
            (worst.trespass, worst.trespasser) = (trespass, Some(joint));
        }
        worst.slip = worst.slip.max(if feet_stay { actor.foot_slip() * to_adult } else { 0.0 });
    };
    for frame in 1..=frames + 20 {
        handlings
            .iter()
            .for_each(|handling| handling.apply(&mut actor, ease(frame as f32 / frames as f32), frame == 1));
        step(&mut actor);
    }
    let (mut tremble, mut seconds_held) = (f32::INFINITY, 0);
    while tremble > STILL && seconds_held < PATIENCE {
        actor.wait(1.0);
        let before = actor.balls();
        step(&mut actor);
        (tremble, seconds_held) = (most_moved(&before, &actor.balls()) * to_adult, seconds_held + 1);
    }
    let held = actor.balls();
    handlings.iter().for_each(|handling| handling.release(&mut actor));
    (0..20).for_each(|_| step(&mut actor));
    actor.wait(3.7);

    worst.turn = actor.fastest_turn;
    (worst.tremble, worst.seconds_held) = (tremble, seconds_held);
    worst.left_behind =
        if mode == Mode::Pose { most_moved(&held, &actor.balls()) } else { actor.off_base() } * to_adult;
    worst.restless = !actor.puppet.is_at_rest();
    let story =
        format!("seed {seed}, {mode:?}, planted {planted}, {frames} frames, {handlings:.2?}, {:?}", worst.trespasser);
    (worst, story)
}

fn check(seeds: std::ops::Range<u64>, most_at_once: usize, collide: bool) {
    let (mut faults, mut slow, runs) = (Vec::new(), 0, seeds.clone().count());
    for (worst, story) in seeds.map(|seed| handle(seed, most_at_once, collide)) {
        slow += usize::from(worst.seconds_held > 2);
        let checks = [
            ("past a limit", worst.trespass, GIVE),
            ("snapped", worst.turn, 15.0),
            ("foot slipped", worst.slip / MM, 2.0),
            ("trembled", worst.tremble / MM, STILL / MM),
            ("left behind", worst.left_behind / MM, 1.0),
            ("restless", f32::from(worst.restless), 0.0),
        ];
        let failed = checks.into_iter().filter(|(_, value, most)| value.is_nan() || value > most);
        faults.extend(failed.map(|(fault, value, _)| format!("{fault}: {value:.2}: {story}")));
    }
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
    assert!(slow < runs / 40, "{slow} of {runs} took over two seconds to hold still");
}

#[test]
fn one_handling_at_a_time_leaves_the_body_sound() {
    check(0..2000, 1, false);
}

#[test]
fn handlings_that_fight_each_other_leave_the_body_sound() {
    check(2000..3000, 3, false);
}

#[test]
fn a_solid_body_stays_sound_too() {
    check(3000..4000, 1, true);
}
