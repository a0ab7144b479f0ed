//! Holds a foot still while its owner's is. Rounding would have it tremble, and other proportions slide.

use glam::Vec3;
use humanoid::{HumanPose, Humanoid};
use spring_rig::Transform;

/// Of a leg's length: the furthest that a foot is held from where the pose has it.
const FURTHEST: f32 = 0.12;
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
        for (side, is_planted) in planted.into_iter().enumerate() {
            let (ankle, shift) = (humanoid.limb(pose, 2 + side)[2], self.shifts[side]);
            let hold = is_planted.then(|| self.holds[side].unwrap_or(ankle + shift));
            let shift = hold.map_or(shift * (-seconds / HALF_LIFE).exp2(), |hold| hold - ankle);
            self.shifts[side] = shift.clamp_length_max(FURTHEST * humanoid.t_pose().leg);
            self.holds[side] = hold.map(|_| ankle + self.shifts[side]);
            humanoid.move_limb_end(pose, 2 + side, self.shifts[side], &mut human);
        }
        humanoid.from_human(&human, pose);
    }
}
