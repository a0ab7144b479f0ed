//! Plans where the feet go, so that they slide no more than the source's did.
//!
//! Copied rotations put each ankle near the source's, scaled, but off by a gap that changes as the body moves: hips
//! are wider, shins longer, feet larger. Any change of that gap under a planted foot is sliding. So the gap is held
//! while the foot is down, and catches up while it is in the air.

use glam::Vec3;

use super::legs::{Leg, Legs};
use super::smoothing::{EASE, fade, nearby, smooth};
use crate::human::TPose;

/// Leg lengths. A sole is on the floor up to the first of these heights, and clear of it from the second.
const CLEARANCE: [f32; 2] = [0.02, 0.15];
/// Leg lengths a second. A foot that is slower is at rest, on the floor or on a stair.
const STILL: f32 = 0.01;
/// Leg lengths. The gap catches up over about this much of a foot's travel: in the air, and on the floor, where it
/// shuffles or rides a treadmill.
const CATCH_UP: [f32; 2] = [0.02, 2.0];
/// Leg lengths. When heel and ball are level to within this, the foot rocks on a point between them.
const ROCKER: f32 = 0.01;

/// What is asked of the target at one key.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub ankles: [Vec3; 2],
    /// For each foot, from 0 on the floor to 1.
    pub airborne: [f32; 2],
    /// How far the whole body is raised.
    pub lift: f32,
}

/// `free` has, for each time, the source's legs and the target's with the same rotations.
pub(super) fn plan(free: &[[Legs; 2]], times: &[f32], bodies: [&TPose; 2]) -> Vec<Step> {
    let foot = |legs: &[Legs; 2], side: usize| Foot::new(legs.each_ref().map(|legs| &legs.0[side]), bodies, side);
    let feet: [Vec<Foot>; 2] = [0, 1].map(|side| free.iter().map(|legs| foot(legs, side)).collect());
    // The body rises with the feet that bear it, so that the knees stay bent as they were.
    let rise = |(left, right): (&Foot, &Foot)| {
        let part = |foot: &Foot| foot.grounded * (foot.height - foot.free.y);
        (part(left) + part(right)) / (left.grounded + right.grounded).max(1.0)
    };
    let rises = smooth(&feet[0].iter().zip(&feet[1]).map(rise).collect::<Vec<_>>(), times);
    let paths = feet.each_ref().map(|feet| path(feet, &rises, times, bodies[1].leg));
    // Where a leg would fall short of the floor, the body dips. A mean of the deepest dips nearby is always enough.
    let dip = |key: usize| {
        let room = |side: usize| headroom(&free[key][1].0[side], paths[side][key], bodies[1].leg) - rises[key];
        [0, 1].into_iter().map(|side| feet[side][key].grounded * room(side)).fold(0.0, f32::min)
    };
    let dips: Vec<f32> = (0..free.len()).map(dip).collect();
    let deepest = |key| nearby(times, key).map(|(other, _)| dips[other]).fold(0.0, f32::min);
    let dips = smooth(&(0..free.len()).map(deepest).collect::<Vec<_>>(), times);
    let step = |key: usize| {
        // A foot in the air dips with the body, so long as it stays clear of the floor.
        let ankle = |side: usize| paths[side][key] + Vec3::Y * dips[key] * (1.0 - feet[side][key].grounded).powi(2);
        Step {
            ankles: [ankle(0), ankle(1)],
            airborne: [0, 1].map(|side| 1.0 - feet[side][key].grounded),
            lift: rises[key] + dips[key],
        }
    };
    let mut steps: Vec<Step> = (0..free.len()).map(step).collect();
    if feet.iter().all(|feet| is_loop(feet, bodies[1].leg)) {
        close(&mut steps, times);
    }
    steps
}

/// The path of a hand that may bear on the floor, planned as a foot's is. For each key: where the source's is when
/// scaled, where the target's would be, and how surely it is on the floor. Only the level part is of use.
pub(super) fn hand_path(keys: impl Iterator<Item = (Vec3, Vec3, f32)>, times: &[f32], leg: f32) -> Vec<Vec3> {
    let soles = [[Vec3::ZERO; 2]; 2];
    let as_foot =
        |(scaled, free, grounded): (_, Vec3, _)| Foot { scaled, free, height: free.y, soles, rocker: 0.5, grounded };
    path(&keys.map(as_foot).collect::<Vec<_>>(), &vec![0.0; times.len()], times, leg)
}

/// One foot at one key, in the target's units.
struct Foot {
    /// Where the source's ankle would be, were the source as large as the target and stood in its place.
    scaled: Vec3,
    /// Where copied rotations put the target's.
    free: Vec3,
    /// The height of the target's ankle at which its sole is as high as the source's.
    height: f32,
    /// From the ankle to the heel and to the ball: the scaled source's, then the target's.
    soles: [[Vec3; 2]; 2],
    /// From 0, on the heel, to 1, on the ball.
    rocker: f32,
    /// From 1, on the floor, to 0.
    grounded: f32,
}

impl Foot {
    fn new([given, free]: [&Leg; 2], [source, target]: [&TPose; 2], side: usize) -> Foot {
        let scale = target.leg / source.leg;
        let origin = |body: &TPose| body.seat().with_y(body.floor);
        let scaled = origin(target) + scale * (given.ankle - origin(source));
        let soles = [source.soles[side].map(|point| scale * point), target.soles[side]];
        let soles = soles.map(|sole| sole.map(|point| given.foot * point));
        let lowest = soles.map(|[heel, ball]| heel.y.min(ball.y));
        let clearance = (scaled.y + lowest[0] - target.floor) / target.leg;
        Foot {
            scaled,
            free: free.ankle,
            height: scaled.y + lowest[0] - lowest[1],
            rocker: (0.5 + (soles[0][0].y - soles[0][1].y) / (2.0 * ROCKER * target.leg)).clamp(0.0, 1.0),
            grounded: fade(clearance, CLEARANCE),
            soles,
        }
    }

    fn gap(&self) -> Vec3 {
        self.free - self.scaled
    }
}

/// The ankle's path. Its gaps `g` minimise Σ |g − free gap|² dt + Σ |Δg − rolled|² / give, where `rolled` is the change
/// that rocking on a sole of another size calls for, and `give` grows with the speed and height of the foot.
fn path(feet: &[Foot], rises: &[f32], times: &[f32], leg: f32) -> Vec<Vec3> {
    let joins = feet.windows(2).zip(times.windows(2)).map(|(feet, times)| {
        let (rocker, dt) = (feet[0].rocker.midpoint(feet[1].rocker), times[1] - times[0]);
        let swing = |body: usize| {
            let [before, after] = [0, 1].map(|key| feet[key].soles[body][0].lerp(feet[key].soles[body][1], rocker));
            after - before
        };
        let speed = (feet[1].scaled - feet[0].scaled + swing(0)).length() / (leg * dt);
        let airborne = 1.0 - feet[0].grounded.max(feet[1].grounded);
        // The seconds in which the gap catches up are the square root of dt / give.
        let rate = (speed - STILL).max(0.0) * (airborne / CATCH_UP[0] + 1.0 / CATCH_UP[1]);
        Join { rolled: swing(0) - swing(1), dt, give: (rate * rate * dt).min(1e6) }
    });
    let settle = |foot: &Foot, ankle: Vec3| ankle.lerp(ankle.with_y(foot.height), foot.grounded);
    let wanted = feet.iter().zip(rises).map(|(foot, rise)| settle(foot, foot.free + Vec3::Y * rise) - foot.scaled);
    let (joins, wanted): (Vec<Join>, Vec<Vec3>) = (joins.collect(), wanted.collect());
    // A loop is solved as the middle one of three laps.
    let gaps = if is_loop(feet, leg) {
        let lap = &wanted[1..];
        relax(&[&wanted[..], lap, lap].concat(), &joins.repeat(3)).split_off(lap.len())
    } else {
        relax(&wanted, &joins)
    };
    feet.iter().zip(gaps).map(|(foot, gap)| settle(foot, foot.scaled + gap)).collect()
}

/// What ties one key's gap to the next.
#[derive(Clone, Copy)]
struct Join {
    rolled: Vec3,
    dt: f32,
    give: f32,
}

/// Solves the chain exactly: a sweep forward gathers a weighted mean of all that came before, and a sweep back
/// settles each key against the next. In this form a give of 0 needs no care.
fn relax(wanted: &[Vec3], joins: &[Join]) -> Vec<Vec3> {
    let mut gathered = vec![(wanted[0], joins.first().map_or(1.0, |join| join.dt))];
    for (join, &wanted) in joins.iter().zip(&wanted[1..]) {
        let (mean, weight) = gathered[gathered.len() - 1];
        let weight = weight / (1.0 + weight * join.give) + join.dt;
        gathered.push(((mean + join.rolled).lerp(wanted, join.dt / weight), weight));
    }
    let mut gaps: Vec<Vec3> = gathered.iter().map(|&(mean, _)| mean).collect();
    for (key, join) in joins.iter().enumerate().rev() {
        gaps[key] = gaps[key].lerp(gaps[key + 1] - join.rolled, 1.0 / (1.0 + gathered[key].1 * join.give));
    }
    gaps
}

/// Whether the foot ends as it began, wherever the body has travelled.
fn is_loop(feet: &[Foot], leg: f32) -> bool {
    let [first, .., last] = feet else { return false };
    let apart =
        [first.gap() - last.gap(), first.soles[1][1] - last.soles[1][1], Vec3::Y * (first.height - last.height)];
    apart.iter().all(|apart| apart.length() < 1e-4 * leg)
}

/// Eases both ends of a loop down to the lower of the two, which is within reach of both.
fn close(steps: &mut [Step], times: &[f32]) {
    let ends = [0, steps.len() - 1];
    let [high, low] = if steps[ends[0]].lift > steps[ends[1]].lift { ends } else { [ends[1], ends[0]] };
    let (excess, span) = (steps[high].lift - steps[low].lift, times[ends[1]].min(2.0 * EASE));
    for (step, time) in steps.iter_mut().zip(times) {
        step.lift -= excess * (1.0 - (time - times[high]).abs() / span).max(0.0);
    }
}

/// How far the hip may rise before the leg is too short. A leg that is held out level cannot be helped by a dip, so
/// the steeper it stands the more it may ask.
fn headroom(leg: &Leg, ankle: Vec3, size: f32) -> f32 {
    /// Leg lengths, for a leg that stands upright.
    const DEEPEST: f32 = 0.15;
    let down = leg.hip - ankle;
    let room = (leg.reach().powi(2) - down.with_y(0.0).length_squared()).max(0.0).sqrt() - down.y;
    room.max(-DEEPEST * size * (2.0 * down.y / size - 1.0).clamp(0.0, 1.0))
}
