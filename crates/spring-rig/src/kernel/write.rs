//! Turns the fitted skeleton back into the host's local transforms and the puppets' state.

use super::Workspace;
use super::algebra::{Rotation, Vector, each};
use super::lanes::Lanes;
use super::real::Real;
use crate::anatomy::ANKLES;
use crate::joint::{BALLS, JOINTS};
use crate::puppet::{Motion, Progress};
use crate::rig::plan::{MOST_WRITES, Plan, Role, Write};
use crate::skeleton::Transform;
use crate::tuning::SKIN_RADIUS;

/// A step's results, regrouped for each lane to take its own.
pub(crate) struct Results<R> {
    rotations: [[R; 4]; MOST_WRITES],
    translations: [[R; 4]; MOST_WRITES],
    velocities: [[R; 4]; BALLS],
    joints: [[R; 4]; JOINTS],
    turn: [R; 4],
    feet: [[[R; 4]; 2]; 2],
    progress: [R; 4],
    changes: [Rotation<R>; MOST_WRITES],
}

impl<R: Real> Results<R> {
    #[inline(always)]
    pub(super) fn blank(zero: R) -> Self {
        let quad = [zero; 4];
        Results {
            rotations: [quad; MOST_WRITES],
            translations: [quad; MOST_WRITES],
            velocities: [quad; BALLS],
            joints: [quad; JOINTS],
            turn: quad,
            feet: [[quad; 2]; 2],
            progress: quad,
            changes: [Rotation::of(quad); MOST_WRITES],
        }
    }

    /// `None` if the lane's numbers are not finite.
    #[inline(always)]
    pub fn progress(&self, lane: usize) -> Option<Progress> {
        let [checksum, speed_squared, distance_squared, _] = R::quad(&self.progress, lane);
        checksum.is_finite().then_some(Progress { speed_squared, distance_squared })
    }

    /// Changes a copy of the base pose into the lane's pose.
    #[inline(always)]
    pub fn copy_pose(&self, plan: &Plan, lane: usize, pose: &mut [Transform]) {
        for ((write, rotation), translation) in plan.writes.iter().zip(&self.rotations).zip(&self.translations) {
            let bone = &mut pose[write.bone];
            bone.rotation = R::quad(rotation, lane);
            if write.translated {
                let [x, y, z, _] = R::quad(translation, lane);
                bone.translation = [x, y, z];
            }
        }
    }

    #[inline(always)]
    pub fn copy_motion(&self, lane: usize, motion: &mut Motion) {
        for (to, from) in motion.velocities.iter_mut().zip(&self.velocities) {
            *to = R::quad(from, lane);
        }
        for (to, from) in motion.now.body.joints.iter_mut().zip(&self.joints) {
            *to = R::quad(from, lane);
        }
        motion.now.body.turn = R::quad(&self.turn, lane);
        for (foot, [shift, turn]) in motion.now.feet.iter_mut().zip(&self.feet) {
            (foot.shift, foot.turn) = (R::quad(shift, lane), R::quad(turn, lane));
        }
    }
}

impl<R: Real> Workspace<R> {
    /// Applies each joint's change from the base pose to the host's own bones. Returns a checksum.
    #[inline(always)]
    pub(super) fn write_bones(&mut self, plan: &Plan, lanes: &Lanes<R>) -> R {
        let mut checksum = self.home.checksum;
        for (index, write) in plan.writes.iter().enumerate() {
            let bone = self.home.bones[index];
            let above = match write.above {
                Some(above) => self.results.changes[above],
                None => Rotation::identity(self.zero),
            };
            let change = match write.role {
                Role::Whole(joint) => self.figure.change(&self.home, joint),
                Role::Half(joint) => self.figure.half_change(&self.home, joint),
                Role::Twist { wrist, share, .. } => {
                    let (from, to) = (self.home.coordinates[wrist].0[2], self.pose.coordinates[wrist].0[2]);
                    // The tangent of a difference, for quarter angles.
                    let tangent = (to - from) * 4.0 / (to * from + 16.0).at_least(1.0);
                    above * Rotation::about(bone.detail, tangent * share)
                }
            };
            self.results.changes[index] = change;
            // Keeping the base rotation's sign spares whoever blends the result a flip.
            let own = above.inverse() * change;
            let own = own.scaled(own.w.sign() * (own.dot(own) * -0.5 + 1.5));
            let local = bone.parent.inverse().conjugate(own) * bone.local;
            self.results.rotations[index] = R::regroup(local.xyzw());
            checksum = checksum + local.w;

            if write.translated {
                let moved = (above * bone.parent).inverse().rotate(self.shortfall(plan, write, above));
                let base = lanes.of_bone(write.bone, |bone| {
                    [bone.translation[0], bone.translation[1], bone.translation[2], bone.rotation[0]]
                });
                let scale = bone.detail.0;
                let unscaled = Vector(each!(i => (moved.0[i] / scale[i]).only(scale[i].magnitude().over(1e-20))));
                self.results.translations[index] = R::regroup((Vector::of(base) + unscaled).extend(self.zero));
                checksum = checksum + unscaled.sum();
            }
        }
        checksum
    }

    /// From where the bones above take a bone's origin, to where it should be.
    #[inline(always)]
    fn shortfall(&self, plan: &Plan, write: &Write, change_above: Rotation<R>) -> Vector<R> {
        let (home, now) = (&self.home.points, &self.figure.points);
        match write.above {
            Some(above) => {
                let pivot = plan.writes[above].point;
                now[write.point] - now[pivot] - change_above.rotate(home[write.point] - home[pivot])
            }
            None => now[write.point] - home[write.point],
        }
    }

    /// `turn_rate` is that of the fastest bone.
    #[inline(always)]
    pub(super) fn write_motion(&mut self, turn_rate: R, mut checksum: R) {
        let Workspace { zero, home, pose, figure, springs, results, .. } = self;
        let mut speed = turn_rate * turn_rate * (SKIN_RADIUS * SKIN_RADIUS);
        for (velocity, result) in springs.velocities.iter().zip(&mut results.velocities) {
            let squared = velocity.dot(*velocity);
            (speed, checksum) = (speed.most(squared), checksum + squared);
            *result = R::regroup(velocity.extend(*zero));
        }

        let to_pelvis = home.frames[0].inverse();
        let mut distance = pose.turn.chord().dot(pose.turn.chord());
        for (joint, result) in results.joints.iter_mut().enumerate() {
            let offset = match joint {
                0 => to_pelvis.rotate(pose.shift),
                _ => pose.coordinates[joint] - home.coordinates[joint],
            };
            distance = distance.most(offset.dot(offset));
            *result = R::regroup(offset.extend(*zero));
        }
        results.turn = R::regroup(to_pelvis.conjugate(pose.turn).xyzw());
        for (ankle, result) in ANKLES.into_iter().zip(&mut results.feet) {
            let shift = to_pelvis.rotate(figure.points[ankle] - home.points[ankle]);
            let turn = to_pelvis.conjugate(figure.change(home, ankle));
            *result = [R::regroup(shift.extend(*zero)), R::regroup(turn.xyzw())];
        }
        results.progress = R::regroup([checksum, speed, distance, *zero]);
    }
}
