//! Joint limits, widened to include the base pose so that no clip pops when it is grabbed.

use super::figure::Pose;
use super::home::Home;
use super::real::Real;
use crate::anatomy::SPEC;
use crate::joint::JOINTS;
use crate::rig::plan::Plan;
use crate::tuning::LIMIT_GIVE;

/// rad. A pose that was let go against a limit gets this much room, or settling would tap the limit for ever.
const ROOM: f32 = 0.001;

#[derive(Clone, Copy)]
pub(super) struct Range<R> {
    low: R,
    high: R,
}

impl<R: Real> Range<R> {
    #[inline(always)]
    pub fn of(plan: &Plan, home: &Home<R>, joint: usize, axis: usize) -> Self {
        let (base, joint) = (home.coordinates[joint].0[axis], &plan.joints[joint]);
        Range { low: base.at_most(joint.low[axis]), high: base.at_least(joint.high[axis]) }
    }

    #[inline(always)]
    pub fn widened(self, by: f32) -> Self {
        Range { low: self.low - by, high: self.high + by }
    }

    #[inline(always)]
    pub fn nearest(self, coordinate: R) -> R {
        coordinate.most(self.low).least(self.high)
    }
}

/// Where each coordinate meets a stiff spring.
pub(super) struct Limits<R>(pub [[Range<R>; 3]; JOINTS]);

impl<R: Real> Limits<R> {
    #[inline(always)]
    pub fn blank(zero: R) -> Self {
        Limits([[Range { low: zero, high: zero }; 3]; JOINTS])
    }

    /// They take in the rest pose too, but only so far, or each release could work them wider.
    #[inline(always)]
    pub fn set(&mut self, plan: &Plan, home: &Home<R>, rest: &Pose<R>) {
        for (joint, ranges) in self.0.iter_mut().enumerate().skip(1) {
            for (axis, range) in ranges.iter_mut().enumerate().take(SPEC[joint].freedoms()) {
                let Range { low, high } = Range::of(plan, home, joint, axis);
                let rest = Range { low, high }.widened(0.5 * LIMIT_GIVE).nearest(rest.coordinates[joint].0[axis]);
                *range = Range { low: low.least(rest - ROOM), high: high.most(rest + ROOM) };
            }
        }
    }
}
