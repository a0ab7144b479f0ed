//! Bends the legs so that the feet stay where they are while the pelvis moves. The solver plants them exactly; this
//! only keeps its springs from pulling against that.

use glam::{Quat, Vec3};
use humanoid::TwoBones;
use spring_rig::figure::{Figure, coordinate};
use spring_rig::{Ball, Joint};

use super::JointBends;

/// m, from the pelvis to an ankle. Shifts are for legs this long.
pub(crate) const ADULT_LEG: f32 = 0.88;
/// m for each radian of bowing from the hips, which keeps the weight over the feet.
pub(crate) const SITTING_BACK: f32 = 0.2;

/// `shift` is to the pelvis's left, up and forward. Returns the shift that the legs allow.
pub(super) fn follow(base: &Figure, shift: Vec3, bends: &mut JointBends) -> Vec3 {
    let pelvis = bends[Joint::Pelvis as usize];
    if shift == Vec3::ZERO && pelvis == Vec3::ZERO {
        return shift;
    }
    // In the pelvis's frame, whose axes are up, left and back.
    let local = |ball: Ball| base.frame(Joint::Pelvis).inverse() * (base.at(ball) - base.at(Ball::Pelvis));
    let legs = Joint::LEGS.map(|leg| leg.map(|joint| local(joint.ball())));
    let turn = Quat::from_scaled_axis(Vec3::new(pelvis.z, pelvis.x, pelvis.y));
    let scale = legs[0][2].length().max(legs[1][2].length()) / ADULT_LEG;
    let mut shift = Vec3::new(shift.y * scale, shift.x * scale, SITTING_BACK * pelvis.x - shift.z * scale);

    let too_far = |[hip, _, ankle]: [Vec3; 3]| (turn * hip + shift).distance(ankle) - hip.distance(ankle);
    shift.x -= too_far(legs[0]).max(too_far(legs[1])).max(0.0);
    for ([hip, knee, ankle], joints) in legs.into_iter().zip(Joint::LEGS) {
        let (before, after) = (ankle - hip, turn.inverse() * (ankle - shift) - hip);
        let (thigh, shin) = (hip.distance(knee), knee.distance(ankle));
        let [from, to] = [before, after].map(|leg| TwoBones::straight(thigh, shin).bend_for(leg.length_squared()));
        let swing =
            Quat::from_rotation_arc(before.normalize_or(-Vec3::X), after.normalize_or(-Vec3::X)).to_scaled_axis();
        // A hip's axes are down, right and back.
        let at_the_hip = Vec3::new(-swing.y + (to - from) * shin / (thigh + shin), swing.z, pelvis.z);
        bends[joints[0] as usize] = at_the_hip;
        bends[joints[1] as usize] = Vec3::X * (coordinate(to) - coordinate(from));
        bends[joints[2] as usize] = Vec3::new(to - from - at_the_hip.x + pelvis.x, -at_the_hip.y - pelvis.y, 0.0);
    }
    Vec3::new(shift.y, shift.x, -shift.z)
}
