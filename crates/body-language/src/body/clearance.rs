//! Keeps a placed forearm and hand out of the body, so that the solver's contacts have little left to do.

use glam::{Quat, Vec3};
use spring_rig::smoothstep;

use super::arm::{Arm, HandAim, Reached};
use super::obstacles::{Obstacles, Overlap};

/// Each round mends most of what the last left, in the hand's direction and in the overlap.
const ROUNDS: usize = 5;
/// m. A miss, or an overlap, that is not worth another round.
const NEAR_ENOUGH: f32 = 0.001;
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
pub(super) fn reach(arm: &Arm, mut aim: HandAim, obstacles: &Obstacles) -> [f32; 7] {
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
    let angles = arm.angles(&reached);
    match aim.touches {
        0.0 => angles,
        _ => arm.bend_toward_the_palm(angles, shortfall(&obstacles.overlap(reached.flesh[1]), &aim)),
    }
}

/// Changes the aim by what would clear the overlaps. Returns the most that was wrong.
fn mend(arm: &Arm, reached: &mut Reached, obstacles: &Obstacles, aim: &mut HandAim) -> f32 {
    let [forearm, hand] = reached.flesh.map(|flesh| obstacles.overlap(flesh));
    if forearm.depth + hand.depth == 0.0 {
        return 0.0;
    }
    // What is out of reach would take up the push and move nothing.
    aim.point = aim.point.lerp(reached.wrist + reached.palm, smoothstep(forearm.depth.max(hand.depth) / FELT));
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
fn shortfall(hand: &Overlap, aim: &HandAim) -> f32 {
    (hand.gap - 2.0 * AIR).max(0.0) * smoothstep(2.0 - 2.0 * hand.gap / WITHIN_TOUCH) * aim.touches
}
