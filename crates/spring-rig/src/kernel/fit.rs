//! Finds the skeleton that lies nearest to the balls' goals, in as few passes as each lane needs.

use super::Workspace;
use super::algebra::{Rotation, Vector, each};
use super::figure::Pose;
use super::limits::Limits;
use super::real::Real;
use super::sweep::{Problem, Sweep};
use crate::rig::plan::Plan;
use crate::tuning::{FURTHEST_TURN, LIMIT_GIVE};

/// The last passes only mend what the others did to feet, pins and limits.
const MOST_EAGER_PASSES: usize = 7;
/// Unless less than this share of the allowed turn is used: mending a body at rest would unload it, and set it rocking.
const BUSY: f32 = 0.3;
/// rad. After a pass that turned no bone further, the linear model was good to 0.1 mm. It is less in substeps
/// shorter than 1/60 s, whose errors would add up.
const SMALL_TURN: f32 = 0.02;
/// rad. A first pass does not yet know the holds' forces, so it is the only one just when nearly nothing moves.
const SLIGHT_TURN: f32 = 0.001;
/// rad. Going this much further past a limit asks for another pass.
const TRESPASS: f32 = 0.0001;
/// rad. No pass goes further past a limit. The next one feels its spring.
const MOST_TRESPASS: f32 = 0.015;
/// The share of the turn still allowed that a pass may use. The rest is kept for those after it.
const PASS_SHARE: f32 = 0.7;
/// The turn allowed when mending, over the usual.
const MENDING_ROOM: f32 = 1.2;

impl<R: Real> Workspace<R> {
    /// Moves `pose` and `figure` to the end of a substep of `h` seconds. Returns how far the fastest bone turned.
    #[inline(always)]
    pub(super) fn fit(&mut self, plan: &Plan, h: f32, most_passes: usize) -> R {
        let (zero, budget) = (self.zero, FURTHEST_TURN * (60.0 * h).sqrt());
        let mut turned = zero;
        let mut active = zero.under(1.0);
        let mut eager = active;
        self.holds.weigh(&self.figure, eager, true);
        for pass in 1..=most_passes {
            let Workspace { home, rest, limits, springs, holds, pose, figure, sweep, .. } = self;
            let problem =
                Problem { plan, home, rest, limits, springs, holds, pose, figure, eager: (zero + 1.0).only(eager) };
            sweep.inward(&problem);
            let wanted = sweep.outward(plan, figure);

            // Scaling the whole step keeps its direction, and so keeps the feet where they are.
            let allowed = (R::pick(eager, zero + budget, zero + MENDING_ROOM * budget) - turned) * PASS_SHARE;
            let share = (allowed / wanted.at_least(1e-12)).at_most(1.0).only(active);
            let (share, trespassed) = self.advance(plan, share, active);
            self.figure.place(plan, &self.home, &self.pose);
            turned = wanted.times_plus(share, turned);

            eager = eager & turned.under(if pass < MOST_EAGER_PASSES { 0.9 * budget } else { BUSY * budget });
            let unsettled = self.holds.weigh(&self.figure, eager, false);
            let curved = wanted.over(if pass == 1 { SLIGHT_TURN } else { SMALL_TURN * (60.0 * h).min(1.0) });
            active = active & (unsettled | trespassed | curved);
            if R::bits(active) == 0 {
                break;
            }
        }
        turned
    }

    /// Takes up to a share of the sweep's step, stopping just past the first limit in its way: clamping one joint
    /// alone would tear a foot from the floor. Returns the share taken, and the lanes that went through a limit.
    #[inline(always)]
    fn advance(&mut self, plan: &Plan, mut share: R, active: R::Flags) -> (R, R::Flags) {
        let Workspace { limits, pose, sweep, .. } = self;
        let trespass = move_joints(plan, limits, sweep, pose, share);
        if R::bits(trespass.over(MOST_TRESPASS)) != 0 {
            let blocked = trespass.over(MOST_TRESPASS);
            let back = excess(plan, limits, sweep, pose, share).only(blocked);
            move_joints(plan, limits, sweep, pose, -back);
            for &(joint, axis) in &plan.freedoms {
                let now = &mut pose.coordinates[joint].0[axis];
                // The limits themselves may have taken up the other half of the give.
                *now = R::pick(blocked, limits.0[joint][axis].widened(0.48 * LIMIT_GIVE).nearest(*now), *now);
            }
            share = share - back;
        }

        let spin = Vector(each!(i => sweep.freedoms[0][i].step * share));
        let turn = (Rotation { xyz: spin.scaled(0.5), w: share.constant(1.0) } * pose.turn).normalized();
        pose.turn = Rotation::pick(active, turn, pose.turn);
        pose.shift = sweep.drift.times_plus(share, pose.shift);
        pose.coordinates[0] = pose.coordinates[0] + spin;
        (share, trespass.over(TRESPASS))
    }
}

/// Returns the furthest that the move took a joint past its limit.
#[inline(always)]
fn move_joints<R: Real>(plan: &Plan, limits: &Limits<R>, sweep: &Sweep<R>, pose: &mut Pose<R>, share: R) -> R {
    let mut trespass = share.constant(0.0);
    for &(joint, axis) in &plan.freedoms {
        let (now, step) = (&mut pose.coordinates[joint].0[axis], sweep.freedoms[joint][axis].step * share);
        *now = *now + step;
        let beyond = *now - limits.0[joint][axis].nearest(*now);
        trespass = trespass.most((beyond * step.sign()).least(step.magnitude()));
    }
    trespass
}

/// The share of the step to take back, so that it took no joint more than [`MOST_TRESPASS`] past its limit. One that
/// was past it already is overloaded, and must not hold up the rest.
#[inline(always)]
fn excess<R: Real>(plan: &Plan, limits: &Limits<R>, sweep: &Sweep<R>, pose: &Pose<R>, share: R) -> R {
    let mut excess = pose.turn.w.constant(0.0);
    for &(joint, axis) in &plan.freedoms {
        let (now, step) = (pose.coordinates[joint].0[axis], sweep.freedoms[joint][axis].step);
        let range = limits.0[joint][axis];
        let crossed = (now - range.nearest(now)).magnitude().below(step.magnitude() * share * 1.001);
        excess = excess.most(((now - range.widened(MOST_TRESPASS).nearest(now)) / step).only(crossed));
    }
    excess
}
