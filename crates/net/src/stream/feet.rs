//! Holds a foot still while its owner's is. Rounding would have it tremble, and other proportions slide.

use glam::Vec3;
use humanoid::{HumanBone, HumanPose, Humanoid};
use spring_rig::Transform;

/// Of a leg's length: the furthest that a foot is held from where the pose has it.
const FURTHEST: f32 = 0.12;
/// Of a leg's length: so much is made up by stretching it. A straight knee would move 15 mm to make up half a millimetre.
const STRETCH: f32 = 0.005;
/// Seconds in which a foot that is lifted makes up half of that.
const HALF_LIFE: f32 = 0.06;

#[derive(Clone, Default)]
pub struct Feet {
    /// Where each ankle is held, and by how much it was last moved.
    holds: [Option<Vec3>; 2],
    shifts: [Vec3; 2],
}

impl Feet {
    /// Writes `human` into `pose`.
    pub fn hold(
        &mut self,
        humanoid: &Humanoid,
        mut human: HumanPose,
        planted: [bool; 2],
        seconds: f32,
        pose: &mut [Transform],
    ) {
        humanoid.from_human(&human, pose);
        let (leg, mut stretches) = (humanoid.t_pose().leg, [Vec3::ZERO; 2]);
        for (side, is_planted) in planted.into_iter().enumerate() {
            let ([hip, _, ankle], shift) = (humanoid.limb(pose, 2 + side), self.shifts[side]);
            let hold = is_planted.then(|| self.holds[side].unwrap_or(ankle + shift));
            let shift = hold.map_or(shift * (-seconds / HALF_LIFE).exp2(), |hold| hold - ankle);
            self.shifts[side] = shift.clamp_length_max(FURTHEST * leg);
            self.holds[side] = hold.map(|_| ankle + self.shifts[side]);
            let wanted = ankle + self.shifts[side] - hip;
            let longer = (wanted.length() - hip.distance(ankle)).max(-STRETCH * leg).min(STRETCH * leg);
            stretches[side] = wanted.normalize_or_zero() * longer;
            humanoid.move_limb_end(pose, 2 + side, self.shifts[side] - stretches[side], &mut human);
        }
        humanoid.from_human(&human, pose);
        (0..2).for_each(|side| humanoid.shift(pose, HumanBone::LeftFoot.on(side), stretches[side]));
    }
}
