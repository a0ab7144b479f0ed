//! Turns the fitted skeleton back into the host's local transforms and the puppets' state.

use super::algebra::{Rotation, Vector, each};
use super::base_pose::BasePose;
use super::blank::blank;
use super::forward_kinematics::{Configuration, Placement};
use super::lanes::{Lanes, members};
use super::real::{Real, apart};
use super::unroll::unrolled;
use super::{Timestep, Workspace, shear};
use crate::anatomy::{ANKLES, SPEC};
use crate::joint::BALLS;
use crate::puppet::Puppet;
use crate::puppet::state::{
    COORDINATES, DISTANCE_SQUARED, FOOT_SHIFTS, FOOT_TURNS, SHIFT, SPEED_SQUARED, TURN, VELOCITIES,
};
use crate::rig::plan::{Layout, MOST_WRITES, Role, Write};
use crate::skeleton::Transform;
use crate::tuning::SKIN_RADIUS;

/// The written bones, regrouped for each lane to take its own.
pub(super) struct WriteBuffer<R> {
    rotations: [[R; 4]; MOST_WRITES],
    translations: [[R; 4]; MOST_WRITES],
    /// Each pull's effort and its two bends.
    pulls: [[[R; 4]; 3]; BALLS],
    turned: Turned<R>,
}
blank!(WriteBuffer: rotations, translations, pulls, turned);

/// Each written bone's orientation in the solver's space.
pub(super) struct Turned<R>([Rotation<R>; MOST_WRITES]);
blank!(Turned: 0);

impl<R: Real> Turned<R> {
    /// Turns a written bone, after those above it. Returns its parent's orientation and its own local rotation.
    #[inline(always)]
    pub fn turn(
        &mut self,
        lanes: &Lanes<R>,
        home: &BasePose<R>,
        (pose, figure): (&Configuration<R>, &Placement<R>),
        index: usize,
    ) -> (Rotation<R>, Rotation<R>) {
        let (write, bone) = (&lanes.layout.writes[index], &home.bones[index]);
        let parent = match write.above {
            Some(above) if write.direct => self.0[above],
            _ => self.change_above(home, write) * bone.parent,
        };
        let turned = match write.role {
            Role::Whole(joint) => {
                figure.frames[joint] * Rotation::of(lanes.of_rigs(|rig| rig.to_anatomy[joint])).inverse()
            }
            Role::Half(joint) => figure.half_change(home, joint) * bone.rotation,
            Role::Twist(wrist) => {
                let [.., share] = lanes.of_rigs(|rig| rig.twists[index]);
                let (from, to) = (home.coordinates[wrist].0[2], pose.coordinates[wrist].0[2]);
                // The tangent of a difference, for quarter angles.
                let tangent = (to - from) * 4.0 / (to * from + 16.0).at_least(1.0);
                self.change_above(home, write) * Rotation::about(bone.detail, tangent * share) * bone.rotation
            }
        };
        self.0[index] = turned;
        match write.flip {
            Some(axis) => (parent, parent.inverse() * turned * Rotation::half_turn(lanes.zero, axis)),
            None => (parent, parent.inverse() * turned),
        }
    }

    /// How the nearest written ancestor's orientation differs from the base pose.
    #[inline(always)]
    fn change_above(&self, home: &BasePose<R>, write: &Write) -> Rotation<R> {
        match write.above {
            Some(above) => self.0[above] * home.bones[above].rotation.inverse(),
            None => Rotation::identity(home.scale),
        }
    }
}

impl<R: Real> Workspace<R> {
    /// Gives a lane its pose and its state, after a step.
    #[inline(always)]
    pub fn hand_back(
        &self,
        lane: usize,
        puppet: &mut Puppet,
        base: &[Transform],
        pose: &mut [Transform],
        frame: Timestep,
    ) {
        let (plan, WriteBuffer { rotations, translations, .. }) = (puppet.rig().plan(), &*self.results);
        pose.copy_from_slice(base);
        for (&bone, rotation) in plan.written_bones.iter().zip(rotations) {
            pose[bone].rotation = R::quad(rotation, lane);
        }
        for write in members(plan.layout.translated) {
            let [x, y, z, _] = R::quad(&translations[write], lane);
            pose[plan.written_bones[write]].translation = [x, y, z];
        }
        puppet.rig().carry_followers(base, pose);
        if frame.substeps > 0 {
            R::run(&self.motion, lane, &mut puppet.motion);
            for ball in members(puppet.drives.held) {
                let (pull, [effort, last, before]) = (&mut puppet.drives.pulls[ball], &self.results.pulls[ball]);
                pull.effort = R::quad(effort, lane);
                pull.bends[0] = R::quad(last, lane);
                pull.bends[1] = R::quad(before, lane);
            }
            if puppet.drives.slack != 0 {
                R::run(&self.limp.0, lane, &mut puppet.around.memory);
            }
            for (slot, joints) in puppet.drives.touched.into_iter().enumerate() {
                for joint in members(joints) {
                    puppet.around.surfaces[joint][slot].force = R::quad(&self.contacts.forces[joint][slot], lane);
                }
            }
            puppet.stepped(frame.seconds());
        }
        if puppet.is_asleep() {
            pose.copy_from_slice(base);
        }
    }

    /// Readies the results for [`Workspace::hand_back`]. Returns the lanes whose numbers are finite, as bits.
    #[inline(always)]
    pub(super) fn write_back(&mut self, lanes: &Lanes<R>, turn_rate: R) -> u32 {
        let zero = lanes.zero;
        if R::bitmask(self.home.sheared) != 0 {
            let posed = (&*self.pose, &*self.figure);
            apart!(zero, shear::find_shifts(lanes, &self.home, posed, &mut self.results.translations));
        }
        let checksum = apart!(zero, self.write_bones(lanes)) + apart!(zero, self.write_motion(turn_rate));
        apart!(zero, self.write_forces(lanes));
        R::bitmask(checksum.abs().under(f32::INFINITY))
    }

    /// Applies each joint's change from the base pose to the host's own bones. Returns a checksum.
    #[inline(always)]
    fn write_bones(&mut self, lanes: &Lanes<R>) -> R {
        let mut checksum = self.home.checksum;
        for (index, write) in lanes.layout.writes.iter().enumerate() {
            let bone = &self.home.bones[index];
            let (parent, local) = self.results.turned.turn(lanes, &self.home, (&self.pose, &self.figure), index);
            // Keeping the base rotation's sign spares whoever blends the result a flip.
            let local = local.scaled((local.dot(local) * -0.5 + 1.5).copysign(local.dot(bone.local)));
            self.results.rotations[index] = R::regroup(local.xyzw());
            checksum = checksum + local.w;

            if write.translated {
                let change_above = self.results.turned.change_above(&self.home, write);
                let moved = parent.inverse().rotate(self.shortfall(lanes.layout, write, change_above));
                let scale = bone.detail.0;
                let unscaled = Vector(each!(i => (moved.0[i] / scale[i]).only(scale[i].abs().over(1e-20))));
                let shift = Vector::select(self.home.sheared, Vector::of(self.results.translations[index]), unscaled);
                self.results.translations[index] = R::regroup((bone.translation + shift).extend(lanes.zero));
                checksum = checksum + shift.sum();
            }
        }
        checksum
    }

    /// From where the bones above take a bone's origin, to where it should be.
    #[inline(always)]
    fn shortfall(&self, layout: &Layout, write: &Write, change_above: Rotation<R>) -> Vector<R> {
        let (home, now) = (&self.home.points, &self.figure.points);
        match write.above {
            Some(above) => {
                let pivot = layout.writes[above].point;
                now[write.point] - now[pivot] - change_above.rotate(home[write.point] - home[pivot])
            }
            None => now[write.point] - home[write.point],
        }
    }

    /// Readies what pulls and touches exerted, and what a limp body must remember.
    #[inline(always)]
    fn write_forces(&mut self, lanes: &Lanes<R>) {
        for ball in members(lanes.any.held) {
            let vectors =
                [self.constraints.pulls[ball].effort, self.constraints.bends[ball][0], self.constraints.bends[ball][1]];
            self.results.pulls[ball] = each!(i => R::regroup(vectors[i].extend(lanes.zero)));
        }
        for (slot, joints) in lanes.any.touched.into_iter().enumerate() {
            for joint in members(joints) {
                self.contacts.forces[joint][slot] = R::regroup(self.contacts.forces[joint][slot]);
            }
        }
        if lanes.any.slack != 0 {
            self.limp.remember(&self.home, &self.pose, self.contacts.heights);
        }
    }

    /// `turn_rate` is that of the fastest bone. Returns a checksum.
    #[inline(always)]
    fn write_motion(&mut self, turn_rate: R) -> R {
        let Workspace { home, pose, figure, motion, .. } = self;
        let mut speed = turn_rate * turn_rate * (SKIN_RADIUS * SKIN_RADIUS);
        let mut checksum = speed;
        for ball in 0..BALLS {
            let velocity = Vector::at(motion, VELOCITIES + 3 * ball);
            (speed, checksum) = (speed.max(velocity.dot(velocity)), checksum + velocity.dot(velocity));
        }

        let (to_pelvis, shift) = (home.frames[0].inverse(), pose.shift - home.travel);
        let mut distance = pose.turn.chord().dot(pose.turn.chord()).max(shift.dot(shift));
        unrolled!(joint in joints {
            let mut squared = speed.constant(0.0);
            for axis in 0..SPEC[joint].freedoms() {
                let offset = pose.coordinates[joint].0[axis] - home.coordinates[joint].0[axis];
                (motion[COORDINATES[joint] + axis], squared) = (offset, offset.mul_add(offset, squared));
            }
            distance = distance.max(squared);
        });
        to_pelvis.rotate(shift).put(motion, SHIFT);
        to_pelvis.conjugate(pose.turn).put(motion, TURN);
        for (side, ankle) in ANKLES.into_iter().enumerate() {
            to_pelvis.rotate(figure.points[ankle] - home.points[ankle] - home.travel).put(motion, FOOT_SHIFTS[side]);
            to_pelvis.conjugate(figure.change(home, ankle)).put(motion, FOOT_TURNS[side]);
        }
        (motion[SPEED_SQUARED], motion[DISTANCE_SQUARED]) = (speed, distance);
        R::collect(motion);
        checksum
    }
}
