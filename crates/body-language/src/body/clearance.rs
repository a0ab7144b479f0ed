//! Keeps a placed forearm and hand out of the body, so that the solver's contacts have little left to do.

use glam::Vec3;
use spring_rig::internal::Solid;

use super::arm::{Aim, Arm, Reached};

/// Each round mends most of what the last left, in the hand's direction and in the overlap.
const ROUNDS: usize = 5;
/// m. A miss, or an overlap, that is not worth another round.
const NEAR_ENOUGH: f32 = 0.0005;
/// How much rather the elbow swings than the hand leaves its place.
const ELBOW_FIRST: f32 = 5.0;
/// rad. The most that the elbow swings in a round.
const FURTHEST_SWING: f32 = 0.3;

/// The angles that meet the aim as nearly as the obstacles allow.
pub(super) fn reach(arm: &Arm, mut aim: Aim, obstacles: &[Solid]) -> [f32; 7] {
    let mut reached = arm.reach(&aim, arm.likely_palm(&aim));
    for round in 0..ROUNDS {
        let palm = reached.palm;
        // The first try only finds how the hand lies.
        let mended = if round > 0 { mend(arm, &reached, obstacles, &mut aim) } else { f32::MAX };
        reached = arm.reach(&aim, palm);
        if mended < NEAR_ENOUGH && reached.palm.distance(palm) < NEAR_ENOUGH {
            break;
        }
    }
    reached.angles
}

/// Changes the aim by what would clear the overlaps. Returns the deepest.
fn mend(arm: &Arm, reached: &Reached, obstacles: &[Solid], aim: &mut Aim) -> f32 {
    let [forearm, hand] = reached.flesh.map(|flesh| overlap(flesh, obstacles));
    let line = (reached.wrist - arm.shoulder).normalize_or_zero();
    let out = (reached.elbow - arm.shoulder).reject_from_normalized(line);
    let round = line.cross(out).normalize_or_zero();
    // Least squares over the two ways to clear the forearm: swinging the elbow round, and moving the hand out.
    let gains = [(1.0 - forearm.along) * round.dot(forearm.way), forearm.along.max(0.5)];
    let need = forearm.depth / (gains[0] * gains[0] * ELBOW_FIRST + gains[1] * gains[1]);
    let swing = (need * gains[0] * ELBOW_FIRST / out.length().max(0.05)).clamp(-FURTHEST_SWING, FURTHEST_SWING);
    aim.elbow = (aim.elbow.reject_from_normalized(line).normalize_or_zero() + round * swing).normalize_or(aim.elbow);
    let by_the_forearm = forearm.way * (need * gains[1]);
    aim.point += by_the_forearm + hand.way * (hand.depth - by_the_forearm.dot(hand.way).max(0.0)).max(0.0);
    forearm.depth.max(hand.depth)
}

struct Overlap {
    depth: f32,
    /// Out of the obstacles.
    way: Vec3,
    /// Where on the limb, from its first end.
    along: f32,
}

/// The deepest overlap. Its way and place are means, so they do not jump from one obstacle to the next.
fn overlap(limb: Solid, obstacles: &[Solid]) -> Overlap {
    let (mut sum, mut total) = (Overlap { depth: 0.0, way: Vec3::ZERO, along: 0.0 }, 1e-12);
    for obstacle in obstacles {
        let (along, between) = nearest(limb.ends, obstacle.ends);
        let girth = limb.radius + obstacle.radius;
        if between.length_squared() < girth * girth {
            let depth = girth - between.length();
            let (weight, way) = (depth * depth, between.normalize_or_zero());
            sum =
                Overlap { depth: sum.depth.max(depth), way: sum.way + way * weight, along: sum.along + along * weight };
            total += weight;
        }
    }
    Overlap { way: sum.way.normalize_or_zero(), along: sum.along / total, ..sum }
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
