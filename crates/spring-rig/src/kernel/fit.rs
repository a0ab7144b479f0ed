//! Finds the skeleton that lies nearest to the balls' goals, in as few passes as each lane needs.

use super::Workspace;
use super::algebra::{Rotation, Vector, each};
use super::figure::Range;
use super::real::Real;
use super::sweep::Problem;
use crate::anatomy::SPEC;
use crate::joint::JOINTS;
use crate::rig::plan::Plan;
use crate::tuning::FASTEST_TURN;

const MOST_PASSES: usize = 8;
/// The last passes only mend what the others did to feet, pins and limits.
const MOST_EAGER_PASSES: usize = 5;
/// rad. After a pass that turned no bone further, the linear model was good to 0.1 mm.
const SMALL_TURN: f32 = 0.02;
/// rad. A first pass does not yet know the holds' forces, so it is the only one just when nearly nothing moves.
const SLIGHT_TURN: f32 = 0.001;
/// rad. Going this much further past a limit asks for another pass.
const TRESPASS: f32 = 0.002;
/// The share of the turn still allowed that a pass may use. The rest is kept for those after it.
const PASS_SHARE: f32 = 0.7;
/// The share of a substep's turn that a pass may always use to keep the feet planted.
const MENDING_SHARE: f32 = 0.05;

impl<R: Real> Workspace<R> {
    /// Moves `pose` and `figure` to the end of a substep of `h` seconds. Returns how far the fastest bone turned.
    #[inline(always)]
    pub(super) fn fit(&mut self, plan: &Plan, h: f32) -> R {
        let (zero, budget) = (self.zero, FASTEST_TURN * h);
        let mut turned = zero;
        let mut active = zero.under(1.0);
        let mut eager = active;
        self.holds.weigh(&self.figure, eager);
        for pass in 1..=MOST_PASSES {
            let Workspace { home, rest, springs, holds, pose, figure, sweep, .. } = self;
            let problem = Problem { plan, home, rest, springs, holds, pose, figure, eager: (zero + 1.0).only(eager) };
            sweep.inward(&problem);
            let wanted = sweep.outward(plan, figure);

            // Scaling the whole step keeps its direction, and so keeps the feet where they are.
            let allowed = ((-turned + budget) * PASS_SHARE).at_least(MENDING_SHARE * budget);
            let share = (allowed / wanted.at_least(1e-12)).at_most(1.0).only(active);
            let trespassed = self.advance(plan, share, active);
            self.figure.place(plan, &self.home, &self.pose);
            turned = wanted.times_plus(share, turned);

            eager = eager & turned.under(if pass < MOST_EAGER_PASSES { 0.9 * budget } else { 0.0 });
            let unsettled = self.holds.weigh(&self.figure, eager);
            active = active & (unsettled | trespassed | wanted.over(if pass == 1 { SLIGHT_TURN } else { SMALL_TURN }));
            if R::bits(active) == 0 {
                break;
            }
        }
        turned
    }

    /// Takes a share of the sweep's step. Returns the lanes in which a joint went through a limit.
    #[inline(always)]
    fn advance(&mut self, plan: &Plan, share: R, active: R::Flags) -> R::Flags {
        let Workspace { home, rest, pose, sweep, .. } = self;
        let spin = Vector(each!(i => sweep.freedoms[0][i].step * share));
        let turn = (Rotation { xyz: spin.scaled(0.5), w: share.constant(1.0) } * pose.turn).normalized();
        pose.turn = Rotation::pick(active, turn, pose.turn);
        pose.shift = sweep.drift.times_plus(share, pose.shift);
        pose.coordinates[0] = pose.coordinates[0] + spin;

        let mut trespass = share.constant(0.0);
        for joint in (1..JOINTS).filter(|&joint| plan.joints[joint].moves) {
            for axis in 0..SPEC[joint].freedoms() {
                let (range, now) = (Range::of(plan, home, joint, axis), &mut pose.coordinates[joint].0[axis]);
                let next = range.confine(sweep.freedoms[joint][axis].step.times_plus(share, *now));
                let beyond = rest.back_to_limit(range, joint, axis, next).magnitude();
                trespass = trespass.most(beyond.least((next - *now).magnitude()));
                *now = next;
            }
        }
        trespass.over(TRESPASS)
    }
}
