//! How far a posture is from the captured one, and the way downhill.
//!
//! Distances count as they are, not squared. Where people do one thing or another, the answer is then the commoner
//! one, and not a mean that nobody does.

use glam::{Quat, Vec3};
use humanoid::chain::Posture;
use spring_rig::figure::rotation;
use spring_rig::{Ball, Joint};

use crate::examples::Example;

/// m. The loss is rounded within this of zero.
const ROUNDING: f32 = 0.01;
/// A handle counts so many times, since the solver must make up what it misses.
const HELD: f32 = 2.0;
/// m for each radian that a frame is off: of the head, a hand or a foot, and of any other joint.
const LEVERS: [f32; 2] = [0.08, 0.04];
/// The step by which an angle's axis is found.
const NUDGE: f32 = 0.01;

/// The loss, and its gradient.
pub fn judge(example: &Example, posture: &Posture) -> (f32, Posture) {
    let (placed, mut loss) = (example.chain.place(posture), 0.0);
    let mut downhill = |miss: Vec3, weight: f32| {
        let length = (miss.length_squared() + ROUNDING * ROUNDING).sqrt();
        loss += weight * length;
        miss * (weight / length)
    };
    // What each joint bears of all beyond it: a force, and its torque about the origin.
    let mut loads = [[Vec3::ZERO; 2]; Joint::ALL.len()];
    for ball in Ball::ALL {
        let weight = if example.handles.points[ball as usize].is_some() { HELD } else { 1.0 };
        let force = downhill(placed.at(ball) - example.answer.at(ball), weight);
        let [forces, torques] = &mut loads[ball.joint() as usize];
        (*forces, *torques) = (*forces + force, *torques + placed.at(ball).cross(force));
    }
    let mut gradient = Posture { seat: Vec3::ZERO, angles: [Vec3::ZERO; _] };
    for joint in Joint::ALL.into_iter().rev() {
        let lever = LEVERS[usize::from(joint.tip().is_none())];
        let miss = chord(placed.frame(joint) * example.answer.frame(joint).inverse());
        let ([force, torque], angles) = (loads[joint as usize], posture.angles[joint as usize]);
        let torque = torque + downhill(miss * lever, 1.0) * lever;
        let pivot = if joint == Joint::Pelvis { posture.seat } else { placed.at(joint.ball()) };
        let (own, back) =
            (placed.mount(joint).inverse() * (torque - pivot.cross(force)), rotation(joint, angles).inverse());
        let rate = |axis: Vec3| chord(rotation(joint, angles + axis * NUDGE) * back).dot(own) / NUDGE;
        gradient.angles[joint as usize] = Vec3::AXES.map(rate).into();
        match joint.parent() {
            Some(parent) => {
                let [forces, torques] = &mut loads[parent as usize];
                (*forces, *torques) = (*forces + force, *torques + torque);
            }
            None => gradient.seat = force,
        }
    }
    (loss, gradient)
}

/// Near the rotation vector, the short way round.
fn chord(turn: Quat) -> Vec3 {
    turn.xyz() * 2f32.copysign(turn.w)
}
