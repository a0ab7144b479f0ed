//! Keeps a pose's weight over what bears it. Capture is full of bodies that fall, swing, or sit on chairs unseen.

use glam::{Quat, Vec3};
use spring_rig::figure::centre_of_mass;
use spring_rig::{Ball, Joint, segment};

use crate::ends::ramp;
use humanoid::chain::{BALLS, Chain, Placement, Posture};

/// m. A part bears weight fully at the second of these heights, and not at all from the first.
const BEARING: [f32; 2] = [0.22, 0.04];
/// Of the way from an ankle to its toe: weight rests no nearer than this to either.
const SOLE: [f32; 2] = [0.1, 0.7];
/// Likewise of the way from a hip to its knee.
const THIGH: f32 = 0.15;
/// m, that the weight moves for each radian that the trunk leans, or a little more, so that no lean overshoots.
const LEVER: f32 = 0.25;
/// rad. Nobody leans further to save their balance.
const MOST_LEAN: f32 = 0.8;
/// How much of a lean each joint's frame takes. The head stays nearer to level.
const LEANING: [(Joint, f32); 5] =
    [(Joint::Pelvis, 0.6), (Joint::Torso, 0.85), (Joint::Chest, 1.05), (Joint::Neck, 0.9), (Joint::Head, 0.7)];

/// The level way to a pose's weight from the nearest place that could bear it.
///
/// `heights` are those of the balls above what they would lie on. One that is not to bear any has an infinite one.
pub fn overhang(balls: &[Vec3; BALLS], heights: &[f32; BALLS]) -> Vec3 {
    use Ball::*;
    let (at, height) = (|ball: Ball| balls[ball as usize].with_y(0.0), |ball: Ball| heights[ball as usize]);
    let foot = |ankle: Ball, toe: Ball| {
        let lowest = height(ankle).min(height(toe));
        // A heel that is lifted bears nothing.
        let heel = SOLE[0] + (SOLE[1] - SOLE[0]) * ramp(height(ankle) - lowest, [0.02, 0.08]);
        [heel, SOLE[1]].map(|along| (at(ankle).lerp(at(toe), along), lowest))
    };
    let thigh = |hip: Ball, knee: Ball| (at(hip).lerp(at(knee), THIGH), height(hip));
    let others = [LeftKnee, RightKnee, LeftWrist, RightWrist, Chest].map(|it| (at(it), height(it)));
    let mut supports = [(Vec3::ZERO, 0.0); 11];
    let all = foot(LeftAnkle, LeftToe)
        .into_iter()
        .chain(foot(RightAnkle, RightToe))
        .chain([thigh(LeftHip, LeftKnee), thigh(RightHip, RightKnee)])
        .chain(others);
    supports.iter_mut().zip(all).for_each(|(slot, (point, height))| *slot = (point, ramp(height, BEARING)));

    // As a part lifts, its point is drawn in among the others, so that nothing jumps.
    let total: f32 = supports.iter().map(|support| support.1).sum();
    let middle = supports.iter().map(|(point, share)| point * share).sum::<Vec3>() / total.max(1e-6);
    let points = || supports.iter().filter(|it| it.1 > 0.0).map(|&(point, share)| middle.lerp(point, share));
    let weight = centre_of_mass(balls).with_y(0.0);
    let mut way = None::<Vec3>;
    for (index, one) in points().enumerate() {
        for other in points().skip(index) {
            let from_edge = weight - segment::nearest([one, other], weight);
            way = way.filter(|way| way.length_squared() <= from_edge.length_squared()).or(Some(from_edge));
        }
    }
    let way = way.unwrap_or_default();
    let is_outside = points().all(|point| (point - weight).dot(way) <= 0.0);
    way * f32::from(is_outside) * total.min(1.0)
}

/// Leans the trunk about the hips, so that the weight moves by about `shift`. The thighs stay, and free arms hang.
pub fn lean(chain: &Chain, shift: Vec3, posture: &mut Posture, placed: &mut Placement) {
    let turn = Vec3::Y.cross(shift / LEVER).clamp_length_max(MOST_LEAN);
    let arms = Joint::ARMS.map(|[shoulder, ..]| [(shoulder.parent().unwrap_or(shoulder), 1.05), (shoulder, 0.3)]);
    for &(joint, share) in LEANING.iter().chain(arms.as_flattened()) {
        placed.frames[joint as usize] = Quat::from_scaled_axis(turn * share) * placed.frame(joint);
    }
    let moved = LEANING.iter().chain(arms.as_flattened()).map(|it| it.0).chain([Joint::LeftHip, Joint::RightHip]);
    moved.for_each(|joint| posture.angles[joint as usize] = placed.angles_for(joint, placed.frame(joint)));
    *placed = chain.place(posture);
}
