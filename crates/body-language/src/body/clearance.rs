//! Keeps a placed forearm and hand out of the body, so that the solver's contacts have little left to do.

use glam::{Quat, Vec3};
use spring_rig::internal::Solid;

use super::arm::{Aim, Arm, Reached};
use crate::ease::smooth;

/// Each round mends most of what the last left, in the hand's direction and in the overlap.
const ROUNDS: usize = 5;
/// m. A miss, or an overlap, that is not worth another round.
const NEAR_ENOUGH: f32 = 0.0005;
/// m. A hand that lies on the body keeps this far off, so that it does not lean on the solver's contact.
pub(super) const AIR: f32 = 0.002;
/// m. One that is left further off than this is not reaching for it with its fingers.
const WITHIN_TOUCH: f32 = 0.16;
/// How much rather the elbow swings than the hand leaves its place.
const ELBOW_FIRST: f32 = 5.0;
/// rad. The most that the elbow swings in a round.
const FURTHEST_SWING: f32 = 0.3;
/// rad. Likewise that the hand tilts.
const FURTHEST_TILT: f32 = 0.2;
/// From the palm's middle to the fingertips, over the whole hand.
const TILTED: f32 = 0.55;
/// m. An overlap counts in full from this depth.
const FELT: f32 = 0.005;

/// The angles that meet the aim as nearly as the obstacles allow.
pub(super) fn reach(arm: &Arm, mut aim: Aim, obstacles: &[Solid]) -> [f32; 7] {
    let mut reached = arm.reach(&aim, arm.likely_palm(&aim));
    for round in 0..ROUNDS {
        // The first try only finds how the hand lies.
        let mended = if round > 0 { mend(arm, &mut reached, obstacles, &mut aim) } else { f32::MAX };
        let palm = reached.palm;
        reached = arm.reach(&aim, palm);
        if mended < NEAR_ENOUGH && reached.palm.distance(palm) < NEAR_ENOUGH {
            break;
        }
    }
    arm.bend_toward_the_palm(reached.angles, shortfall(&overlap(reached.flesh[1], obstacles), &aim))
}

/// Changes the aim by what would clear the overlaps. Returns the most that was wrong.
fn mend(arm: &Arm, reached: &mut Reached, obstacles: &[Solid], aim: &mut Aim) -> f32 {
    let [forearm, hand] = reached.flesh.map(|flesh| overlap(flesh, obstacles));
    // What is out of reach would take up the push and move nothing.
    aim.point = aim.point.lerp(reached.wrist + reached.palm, smooth(forearm.depth.max(hand.depth) / FELT));
    let line = (reached.wrist - arm.shoulder).normalize_or_zero();
    let out = (reached.elbow - arm.shoulder).reject_from_normalized(line);
    let round = line.cross(out).normalize_or_zero();
    // Least squares over the two ways to clear the forearm: swinging the elbow round, and moving the hand out.
    let gains = [(1.0 - forearm.along) * round.dot(forearm.way), forearm.along.max(0.5)];
    let need = forearm.depth / (gains[0] * gains[0] * ELBOW_FIRST + gains[1] * gains[1]);
    let swing = (need * gains[0] * ELBOW_FIRST / out.length().max(0.05)).clamp(-FURTHEST_SWING, FURTHEST_SWING);
    aim.elbow = (aim.elbow.reject_from_normalized(line).normalize_or_zero() + round * swing).normalize_or(aim.elbow);
    let by_the_forearm = forearm.way * (need * gains[1]);
    // A hand that should lie on the body keeps its fingertips there as its wrist is lifted.
    let tilted = by_the_forearm * (aim.touches * TILTED);
    let tilted = tilted.clamp_length_max(FURTHEST_TILT * reached.palm.length());
    if tilted != Vec3::ZERO {
        let [from, to] = [reached.palm, reached.palm - tilted].map(|along| along.normalize_or(Vec3::X));
        let tilt = Quat::from_rotation_arc(from, to);
        (aim.palm, aim.fingers, reached.palm) = (tilt * aim.palm, tilt * aim.fingers, tilt * reached.palm);
    }
    let lifted = by_the_forearm - tilted;
    aim.point += lifted + hand.way * (hand.depth - lifted.dot(hand.way).max(0.0)).max(0.0);
    forearm.depth.max(hand.depth)
}

/// How far a hand that should lie on the body has been left off it.
fn shortfall(hand: &Overlap, aim: &Aim) -> f32 {
    (hand.gap - 2.0 * AIR).max(0.0) * smooth(2.0 - 2.0 * hand.gap / WITHIN_TOUCH) * aim.touches
}

struct Overlap {
    depth: f32,
    /// To the nearest obstacle. It is the depth's negative where there is any.
    gap: f32,
    /// Out of the obstacles.
    way: Vec3,
    /// Where on the limb, from its first end.
    along: f32,
}

/// The deepest overlap. Its way and place are means, so they do not jump from one obstacle to the next.
fn overlap(limb: Solid, obstacles: &[Solid]) -> Overlap {
    let (mut gap, mut way, mut place, mut total) = (f32::MAX, Vec3::ZERO, 0.0, 1e-12);
    for obstacle in obstacles {
        let (along, between) = nearest(limb.ends, obstacle.ends);
        let apart = between.length() - limb.radius - obstacle.radius;
        gap = gap.min(apart);
        if apart < 0.0 {
            let weight = apart * apart;
            (way, place, total) = (way + between.normalize_or_zero() * weight, place + along * weight, total + weight);
        }
    }
    Overlap { depth: (-gap).max(0.0), gap, way: way.normalize_or_zero(), along: place / total }
}

/// The place on the first segment that is nearest the second, and the way to it from there. Projecting back and forth
/// from the middle keeps it from leaping between the ends of parallel segments.
fn nearest([start, end]: [Vec3; 2], other: [Vec3; 2]) -> (f32, Vec3) {
    let (run, other_run) = (end - start, (other[1] - other[0]).normalize_or_zero());
    let (across, from) = (run.reject_from_normalized(other_run), (other[0] - start).reject_from_normalized(other_run));
    let lean = 0.02 * run.length_squared() + 1e-12;
    let crossing = ((across.dot(from) + 0.5 * lean) / (across.length_squared() + lean)).clamp(0.0, 1.0);
    let along = share_along([start, end], on(other, start + run * crossing));
    (along, start + run * along - on(other, start + run * along))
}

/// The point of a segment that is nearest to another.
pub(super) fn on(segment: [Vec3; 2], point: Vec3) -> Vec3 {
    segment[0].lerp(segment[1], share_along(segment, point))
}

fn share_along([start, end]: [Vec3; 2], point: Vec3) -> f32 {
    ((point - start).dot(end - start) / start.distance_squared(end).max(1e-12)).clamp(0.0, 1.0)
}
