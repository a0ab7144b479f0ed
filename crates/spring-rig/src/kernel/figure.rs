//! A pose in coordinates, and the skeleton that it gives.

use super::algebra::{Rotation, Vector, each};
use super::coordinates;
use super::home::Home;
use super::lanes::Lanes;
use super::limits::Range;
use super::real::Real;
use crate::anatomy::{Kind, POINTS, SPEC, hinge};
use crate::joint::{BALLS, CARRIER, JOINTS};
use crate::puppet::{Departure, Puppet};
use crate::rig::plan::Plan;
use crate::tuning::LIMIT_GIVE;

#[derive(Clone, Copy)]
pub(super) struct Pose<R> {
    /// The pelvis, from its home.
    pub shift: Vector<R>,
    pub turn: Rotation<R>,
    /// The pelvis's entry is how far it has turned in this substep, as a rotation vector.
    pub coordinates: [Vector<R>; JOINTS],
}

impl<R: Real> Pose<R> {
    #[inline(always)]
    pub fn blank(zero: R) -> Self {
        Pose { shift: Vector([zero; 3]), turn: Rotation::of([zero; 4]), coordinates: [Vector([zero; 3]); JOINTS] }
    }

    #[inline(always)]
    pub fn set_home(&mut self, home: &Home<R>, zero: R) {
        *self = Pose { shift: Vector([zero; 3]), turn: Rotation::identity(zero), coordinates: home.coordinates };
    }

    /// Lays each puppet's departure over the base pose.
    #[inline(always)]
    pub fn load(&mut self, plan: &Plan, home: &Home<R>, lanes: &Lanes<R>, of: impl Fn(&Puppet) -> &Departure) {
        self.shift = home.frames[0].rotate(Vector::of(lanes.of_puppets(|puppet| of(puppet).joints[0])));
        self.turn = home.frames[0].conjugate(Rotation::of(lanes.of_puppets(|puppet| of(puppet).turn)));
        for joint in 1..JOINTS {
            let (base, offset) = (home.coordinates[joint], lanes.of_puppets(|puppet| of(puppet).joints[joint]));
            self.coordinates[joint] =
                Vector(each!(i => Range::of(plan, home, joint, i).widened(LIMIT_GIVE).nearest(base.0[i] + offset[i])));
        }
    }
}

pub(super) struct Figure<R> {
    pub points: [Vector<R>; POINTS],
    pub frames: [Rotation<R>; JOINTS],
    /// Each joint's frame with its coordinates at zero.
    pub mounts: [Rotation<R>; JOINTS],
}

impl<R: Real> Figure<R> {
    #[inline(always)]
    pub fn blank(zero: R) -> Self {
        let rotations = [Rotation::of([zero; 4]); JOINTS];
        Figure { points: [Vector([zero; 3]); POINTS], frames: rotations, mounts: rotations }
    }

    /// Forward kinematics. Only rotations and the root move, so bones keep their lengths exactly.
    #[inline(always)]
    pub fn place(&mut self, plan: &Plan, home: &Home<R>, pose: &Pose<R>) {
        self.points[0] = pose.shift;
        self.frames[0] = pose.turn * home.frames[0];
        for joint in 1..JOINTS {
            let mount = self.frames[CARRIER[joint]] * Rotation::constant(pose.turn.w, plan.joints[joint].neutral);
            let local = match SPEC[joint].kind {
                Kind::Hinge => home.hinges[hinge(joint)].rotation(pose.coordinates[joint].0[0]),
                kind => coordinates::rotation(kind, pose.coordinates[joint]),
            };
            (self.mounts[joint], self.frames[joint]) = (mount, mount * local);
        }
        for (ball, &carrier) in CARRIER.iter().enumerate().take(BALLS).skip(1) {
            let from_pivot = self.frames[carrier].rotate(home.offsets[ball]);
            self.points[ball] = self.points[plan.joints[carrier].pivot] + from_pivot;
            if let Some(second) = plan.second_pivot(ball) {
                let first_bone = self.half_change(home, ball).rotate(home.points[second] - home.points[ball]);
                self.points[second] = self.points[ball] + first_bone;
            }
        }
    }

    /// How a joint's orientation differs from the base pose.
    #[inline(always)]
    pub fn change(&self, home: &Home<R>, joint: usize) -> Rotation<R> {
        self.frames[joint] * home.frames[joint].inverse()
    }

    /// The change of the first of two real bones that share a joint's bend.
    #[inline(always)]
    pub fn half_change(&self, home: &Home<R>, joint: usize) -> Rotation<R> {
        self.change(home, CARRIER[joint]).toward(self.change(home, joint), home.checksum.constant(0.5))
    }

    /// What a joint turns about. Equal turns about two pivots are, to first order, one turn about their middle.
    #[inline(always)]
    pub fn centre(&self, plan: &Plan, joint: usize) -> Vector<R> {
        match plan.second_pivot(joint) {
            Some(second) => (self.points[joint] + self.points[second]).scaled(0.5),
            None => self.points[joint],
        }
    }
}
