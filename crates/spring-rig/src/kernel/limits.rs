//! Joint limits, widened to include the base pose so that no clip pops when it is grabbed.

use super::algebra::Vector;
use super::base_pose::BasePose;
use super::blank::blank;
use super::real::Real;
use super::unroll::unrolled;
use crate::anatomy::{ANKLES, SPEC, suppleness};
use crate::joint::JOINTS;
use crate::rig::plan::Layout;
use crate::tuning::LIMIT_GIVE;

/// rad. A pose that was let go against a limit gets this much room, or settling would tap the limit for ever.
const ROOM: f32 = 0.001;

#[derive(Clone, Copy)]
pub(super) struct JointRange<R> {
    low: R,
    high: R,
}
blank!(JointRange: low, high);

impl<R: Real> JointRange<R> {
    #[inline(always)]
    pub fn of(layout: &Layout, home: &BasePose<R>, joint: usize, axis: usize) -> Self {
        let (base, range) = (home.coordinates[joint].0[axis], layout.range(joint));
        let [lower, higher] = suppleness(joint, axis);
        let mut low = base.constant(SPEC[joint].low[axis] * range);
        let mut high = match ANKLES.iter().position(|&ankle| ankle == joint) {
            Some(side) if axis == 0 => home.legs[side],
            _ => base.constant(SPEC[joint].high[axis] * range),
        };
        if lower != 0.0 {
            low = low + home.supple * lower;
        }
        if higher != 0.0 {
            high = high + home.supple * higher;
        }
        JointRange { low: base.min(low), high: base.max(high) }
    }

    #[inline(always)]
    pub fn widened(self, by: f32) -> Self {
        JointRange { low: self.low - by, high: self.high + by }
    }

    #[inline(always)]
    pub fn nearest(self, coordinate: R) -> R {
        coordinate.max(self.low).min(self.high)
    }
}

/// Where each coordinate meets a stiff spring.
pub(super) struct JointLimits<R>(pub [[JointRange<R>; 3]; JOINTS]);
blank!(JointLimits: 0);

impl<R: Real> JointLimits<R> {
    /// They take in the rest pose too, but only so far, or each release could work them wider.
    #[inline(always)]
    pub fn set(&mut self, layout: &Layout, home: &BasePose<R>, rest: &[Vector<R>; JOINTS]) {
        self.0[0] = [JointRange { low: home.scale.constant(f32::MIN), high: home.scale.constant(f32::MAX) }; 3];
        unrolled!(joint in joints {
            for axis in 0..SPEC[joint].freedoms() {
                let JointRange { low, high } = JointRange::of(layout, home, joint, axis);
                let rest = JointRange { low, high }.widened(0.5 * LIMIT_GIVE).nearest(rest[joint].0[axis]);
                self.0[joint][axis] = JointRange { low: low.min(rest - ROOM), high: high.max(rest + ROOM) };
            }
        });
    }
}
