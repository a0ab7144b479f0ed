//! Where a capsule may meet a collider in the coming step.

use rapier3d::prelude::*;
use spring_rig::Joint;

/// In world space. Shifts are over the whole step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ColliderContact {
    pub joint: Joint,
    pub collider: ColliderHandle,
    /// The collider's body, unless that is fixed.
    pub mover: Option<RigidBodyHandle>,
    pub along: f32,
    /// Of the surface's plane, at the start of the step.
    pub point: Vector,
    /// Out of the collider.
    pub normal: Vector,
    /// From a dynamic body's centre of mass.
    pub lever: Vector,
    pub surface_shift: Vector,
    pub limb_shift: Vector,
    /// From the plane, at the start of the step.
    pub gap: f32,
    /// From the convex piece that it is on, at the start of the step.
    pub distance: f32,
}

impl ColliderContact {
    /// How much of the gap the step closes, if both go on as they are.
    pub fn closing(&self) -> f32 {
        self.normal.dot(self.surface_shift - self.limb_shift)
    }

    pub fn final_gap(&self) -> f32 {
        self.gap - self.closing()
    }

    /// Moves the plane away from the capsule.
    pub fn lower(&mut self, depth: f32) {
        self.point -= self.normal * depth;
        self.gap += depth;
    }
}
