//! A pose in coordinates, and the skeleton that it gives.

use super::algebra::{Rotation, Vector};
use super::base_pose::BasePose;
use super::blank::blank;
use super::coordinates::{self, mounted};
use super::lanes::Lanes;
use super::limits::JointRange;
use super::real::{Real, apart};
use super::unroll::unrolled;
use crate::anatomy::{JointKind, POINTS, SPEC, hinge};
use crate::joint::{CARRIER, JOINTS};
use crate::puppet::state::{COORDINATES, SHIFT, TURN};
use crate::rig::plan::Layout;
use crate::tuning::LIMIT_GIVE;

#[derive(Clone, Copy)]
pub(super) struct Configuration<R> {
    /// The pelvis, from its home.
    pub shift: Vector<R>,
    pub turn: Rotation<R>,
    /// The pelvis's entry is how far it has turned in this substep, as a rotation vector.
    pub coordinates: [Vector<R>; JOINTS],
}
blank!(Configuration: shift, turn, coordinates);

impl<R: Real> Configuration<R> {
    /// Lays a stance over the base pose.
    #[inline(always)]
    pub fn load<const LENGTH: usize>(&mut self, layout: &Layout, home: &BasePose<R>, stance: &[R; LENGTH]) {
        apart!(home.scale, {
            self.shift = home.frames[0].rotate(Vector::at(stance, SHIFT)) + home.travel;
            self.turn = home.frames[0].conjugate(Rotation::at(stance, TURN));
            unrolled!(joint in joints {
                for axis in 0..SPEC[joint].freedoms() {
                    let now = home.coordinates[joint].0[axis] + stance[COORDINATES[joint] + axis];
                    let range = JointRange::of(layout, home, joint, axis).widened(LIMIT_GIVE);
                    self.coordinates[joint].0[axis] = range.nearest(now);
                }
            });
        });
    }
}

pub(super) struct Placement<R> {
    pub points: [Vector<R>; POINTS],
    pub frames: [Rotation<R>; JOINTS],
}
blank!(Placement: points, frames);

impl<R: Real> Placement<R> {
    /// Forward kinematics. Only rotations and the root move, so bones keep their lengths exactly.
    #[inline(always)]
    pub fn place(&mut self, Lanes { layout, prefetcher, .. }: &Lanes<R>, home: &BasePose<R>, pose: &Configuration<R>) {
        apart!(home.scale, {
            self.points[0] = pose.shift;
            self.frames[0] = pose.turn * home.frames[0];
            unrolled!(joint in joints {
                self.place_ball(layout, home, joint);
                self.turn_joint(layout, home, joint, pose.coordinates[joint]);
                prefetcher.fetch();
            });
            unrolled!(tip in tips { self.place_ball(layout, home, tip) });
        });
    }

    #[inline(always)]
    pub fn carry(&mut self, shift: Vector<R>) {
        for point in &mut self.points {
            *point = *point + shift;
        }
    }

    #[inline(always)]
    fn place_ball(&mut self, layout: &Layout, home: &BasePose<R>, ball: usize) {
        let from_pivot = self.frames[CARRIER[ball]].rotate(home.offsets[ball]);
        self.points[ball] = self.points[layout.pivot(CARRIER[ball])] + from_pivot;
    }

    #[inline(always)]
    fn turn_joint(&mut self, layout: &Layout, home: &BasePose<R>, joint: usize, coordinates: Vector<R>) {
        let local = match SPEC[joint].kind {
            JointKind::Hinge => home.hinges[hinge(joint)].rotation(coordinates.0[0]),
            kind => coordinates::rotation(kind, coordinates),
        };
        self.frames[joint] = mounted(&self.frames, joint) * local;
        if let Some(second) = layout.second_pivot(joint) {
            let first_bone = self.half_change(home, joint).rotate(home.points[second] - home.points[joint]);
            self.points[second] = self.points[joint] + first_bone;
        }
    }

    #[inline(always)]
    pub fn hinge_axis(&self, home: &BasePose<R>, joint: usize) -> Vector<R> {
        mounted(&self.frames, joint).rotate(home.hinges[hinge(joint)].axis)
    }

    /// How a joint's orientation differs from the base pose.
    #[inline(always)]
    pub fn change(&self, home: &BasePose<R>, joint: usize) -> Rotation<R> {
        self.frames[joint] * home.frames[joint].inverse()
    }

    /// The change of the first of two real bones that share a joint's bend.
    #[inline(always)]
    pub fn half_change(&self, home: &BasePose<R>, joint: usize) -> Rotation<R> {
        self.change(home, CARRIER[joint]).toward(self.change(home, joint), home.checksum.constant(0.5))
    }

    /// What a joint turns about. Equal turns about two pivots are, to first order, one turn about their middle.
    #[inline(always)]
    pub fn centre(&self, layout: &Layout, joint: usize) -> Vector<R> {
        match layout.second_pivot(joint) {
            Some(second) => (self.points[joint] + self.points[second]).scaled(0.5),
            None => self.points[joint],
        }
    }
}
