//! Finds the skeleton that lies nearest to the balls' goals, in as few passes as each lane needs.

use super::Workspace;
use super::algebra::{Rotation, Vector, each};
use super::forward_kinematics::Configuration;
use super::lanes::{Lanes, has, members};
use super::limits::JointLimits;
use super::real::{Real, apart};
use super::rest_pose::RestPose;
use super::shear;
use super::tree_solver::{PassInput, Sweep};
use super::unroll::unrolled;
use crate::anatomy::SPEC;
use crate::puppet::state::{PASSES, STRAIN};
use crate::rig::plan::Layout;
use crate::tuning::{FURTHEST_TURN, LIMIT_GIVE};

/// A fall meets new limits and contacts in every pass, and what is left over can wait for the next substep.
const MOST_FALLING_PASSES: usize = 3;
/// A pull or a pin on a fallen body may ask for more.
const MOST_HAULED_PASSES: usize = 5;
/// The last passes only mend what the others did to feet, pins and limits.
const MOST_EAGER_PASSES: usize = 7;
/// Unless less than this share of the allowed turn is used: mending a body at rest would unload it, and set it rocking.
const BUSY: f32 = 0.3;
/// m. At a lower quality, a planted foot that is left this far off gets one more pass, which only mends.
const PLAIN_SLIP: f32 = 0.006;
/// rad. After a pass that turned no bone further, the linear model was good to 0.1 mm. It is less in substeps
/// shorter than 1/60 s, whose errors would add up.
const SMALL_TURN: f32 = 0.02;
/// rad. A first pass that turned no bone further needs nothing after it.
const SLIGHT_TURN: f32 = 0.001;
/// rad. Up to here, a first pass that had the holds' forces right needs at most straightening.
const SMOOTH_TURN: f32 = 0.1;
/// m. It needs that if a hold has strayed further than this.
const STRAYED: f32 = 0.00005;
/// rad. Going this much further past a limit asks for another pass.
const TRESPASS: f32 = 0.0001;
/// rad. No pass goes further past a limit. The next one feels its spring.
const MOST_TRESPASS: f32 = 0.015;
/// The share of the turn still allowed that a pass may use. The rest is kept for those after it.
const PASS_SHARE: f32 = 0.7;
/// The turn allowed to a body that is down, over the usual. Holding back one limb slows its whole fall, but at 20° a frame
/// a bone is seen to pop. With mending, this allows 18.5°.
const FLAILING: f32 = 1.25;
/// The turn allowed when mending, over the usual.
const MENDING_ROOM: f32 = 1.2;

struct PassResult<R: Real> {
    /// How far the whole step would turn the fastest bone.
    wanted: R,
    /// How much of it was taken.
    share: R,
    /// The lanes that went through a limit.
    trespassed: R::Mask,
}

impl<R: Real> Workspace<R> {
    /// Moves `pose` and `figure` to the end of a substep of `h` seconds. Returns how far the fastest bone turned.
    #[inline(always)]
    pub(super) fn solve(&mut self, lanes: &Lanes<R>, h: f32) -> R {
        let (zero, furthest, pace) = (lanes.zero, FURTHEST_TURN * (60.0 * h).sqrt(), (60.0 * h).min(1.0));
        let mut budget = zero + furthest;
        if R::bitmask(self.contacts.down) != 0 {
            let liveliness =
                lanes.number(|puppet| if puppet.drives.only_falls() { puppet.drives.tone.liveliness() } else { 1.0 });
            budget = R::select(self.contacts.down, liveliness * (FLAILING * furthest), budget);
        }
        let most_passes = lanes.puppets[0].quality.most_passes();
        let (mut turned, mut passes) = (zero, zero);
        let mut active = zero.under(1.0);
        let mut eager = active;
        self.constraints.weigh(&self.figure, eager, true);
        self.constraints.recall(lanes, self.motion[STRAIN]);
        let mut pressed = self.weigh_contacts(lanes, Some(h), active).1;
        let has_spare = most_passes < MOST_EAGER_PASSES;
        for pass in 1..=most_passes + usize::from(has_spare) {
            apart!(
                zero,
                self.sweep.inward(&PassInput {
                    lanes,
                    home: &self.home,
                    rest: RestPose::new(&self.home, lanes.any.displaced.then_some(&self.posed)),
                    limits: &self.limits,
                    springs: &self.springs,
                    constraints: &self.constraints,
                    contacts: &self.contacts,
                    pose: &self.pose,
                    figure: shear::rigid(&self.home, &self.figure, &self.rigid),
                    eager: (zero + 1.0).only(eager),
                    active: R::bitmask(active),
                })
            );
            if self.self_collision.near != 0 {
                let (now, scratch) = ((&*self.figure, pass > 1), (&mut *self.sweep, &mut *self.contact_forces));
                pressed = pressed | apart!(zero, self.self_collision.solve(lanes, now, scratch, active));
            }

            let allowed = R::select(eager, budget, budget * MENDING_ROOM) - turned;
            let PassResult { wanted, share, mut trespassed } = self.take_step(lanes, allowed, active);
            turned = wanted.mul_add(share, turned);
            let (strain, informed) = self.constraints.bear(&self.sweep, share, self.motion[STRAIN], active & eager);
            self.contacts.bear(&self.sweep.motions, share, eager, R::bitmask(active));
            passes = passes + (zero + 1.0).only(active);
            self.motion[STRAIN].overwrite(active & eager, strain);
            let mut curved = wanted.over(if pass == 1 { SLIGHT_TURN } else { SMALL_TURN * pace });

            let smooth = informed & !pressed & !trespassed & !share.under(1.0) & wanted.under(SMOOTH_TURN * pace);
            let mut straightened = active & if pass >= most_passes { curved } else { !active };
            if pass == 1 {
                straightened = straightened & !smooth
                    | smooth
                        & self.constraints.learn(lanes.any.held, &self.figure, smooth, wanted).over(STRAYED)
                        & curved;
                curved = curved & !smooth;
            }
            if R::bitmask(straightened) != 0 {
                apart!(zero, self.sweep.straighten(lanes.layout, &self.constraints, &self.figure));
                let second = self.take_step(lanes, budget * MENDING_ROOM - turned, straightened);
                turned = second.wanted.mul_add(second.share, turned);
                trespassed = trespassed | second.trespassed;
                curved = curved | straightened & second.wanted.over(SMALL_TURN * pace);
            }

            eager = eager & turned.lt(budget * if pass < MOST_EAGER_PASSES { 0.9 } else { BUSY });
            let is_spent = has_spare && pass == most_passes;
            if is_spent {
                eager = eager & !eager;
            }
            let touching = self.weigh_contacts(lanes, None, active);
            pressed = touching.1;
            let unsettled = self.constraints.weigh(&self.figure, eager, false);
            active = active & (unsettled | touching.0 | trespassed | curved);
            if is_spent {
                active = active & self.constraints.slipped(&self.figure, PLAIN_SLIP);
            }
            if pass >= MOST_HAULED_PASSES {
                active = active & !self.contacts.down;
            } else if pass >= MOST_FALLING_PASSES {
                active = active & (!self.contacts.down | unsettled);
            }
            if R::bitmask(active) == 0 {
                break;
            }
        }
        self.motion[PASSES] = passes;
        turned
    }

    #[inline(always)]
    fn weigh_contacts(&mut self, lanes: &Lanes<R>, first: Option<f32>, active: R::Mask) -> (R::Mask, R::Mask) {
        match self.contacts.joints {
            0 => (lanes.zero.over(1.0), lanes.zero.over(1.0)),
            _ => apart!(lanes.zero, self.contacts.weigh(lanes.layout, &self.figure, first, R::bitmask(active))),
        }
    }

    /// Sweeps outward, and moves the active lanes as far along that step as they may go.
    #[inline(always)]
    fn take_step(&mut self, lanes: &Lanes<R>, allowed_turn: R, active: R::Mask) -> PassResult<R> {
        let pass = apart!(lanes.zero, {
            let wanted = self.sweep.outward(lanes, &self.constraints);
            // Scaling the whole step keeps its direction, and so keeps the feet where they are.
            let share = (allowed_turn * PASS_SHARE / wanted.at_least(1e-12)).min(self.home.trust).only(active);
            let (share, trespassed) = self.advance(lanes.layout, share, active);
            PassResult { wanted, share, trespassed }
        });
        self.place(lanes);
        pass
    }

    /// Takes up to a share of the sweep's step, stopping just past the first limit in its way: clamping one joint
    /// alone would tear a foot from the floor. Returns the share taken, and the lanes that went through a limit.
    #[inline(always)]
    fn advance(&mut self, layout: &Layout, mut share: R, active: R::Mask) -> (R, R::Mask) {
        let Workspace { limits, pose, sweep, .. } = self;
        let trespass = move_joints(layout, limits, sweep, pose, share);
        if R::bitmask(trespass.over(MOST_TRESPASS)) != 0 {
            let blocked = trespass.over(MOST_TRESPASS);
            let back = excess(layout, limits, sweep, pose, share).only(blocked);
            move_joints(layout, limits, sweep, pose, -back);
            for joint in members(layout.moving & !1) {
                for axis in 0..SPEC[joint].freedoms() {
                    let now = &mut pose.coordinates[joint].0[axis];
                    // The limits themselves may have taken up the other half of the give.
                    now.overwrite(blocked, limits.0[joint][axis].widened(0.48 * LIMIT_GIVE).nearest(*now));
                }
            }
            share = share - back;
        }

        let spin = Vector(each!(i => sweep.freedoms[0][i].step * share));
        let turn = (Rotation { xyz: spin.scaled(0.5), w: share.constant(1.0) } * pose.turn).normalized();
        pose.turn.overwrite(active, turn);
        pose.shift = sweep.drift.mul_add(share, pose.shift);
        pose.coordinates[0] = pose.coordinates[0] + spin;
        (share, trespass.over(TRESPASS))
    }
}

/// Returns the furthest that the move took a joint past its limit.
#[inline(always)]
fn move_joints<R: Real>(
    layout: &Layout,
    limits: &JointLimits<R>,
    sweep: &Sweep<R>,
    pose: &mut Configuration<R>,
    share: R,
) -> R {
    apart!(share, {
        let mut trespass = share.constant(0.0);
        unrolled!(joint in joints {
            for axis in (0..SPEC[joint].freedoms()).filter(|_| has(layout.moving, joint)) {
                let (now, step) = (&mut pose.coordinates[joint].0[axis], sweep.freedoms[joint][axis].step * share);
                *now = *now + step;
                let beyond = *now - limits.0[joint][axis].nearest(*now);
                trespass = trespass.max((beyond * step.signum()).min(step.abs()));
            }
        });
        trespass
    })
}

/// The share of the step to take back, so that it took no joint more than [`MOST_TRESPASS`] past its limit. One that
/// was past it already is overloaded, and must not hold up the rest.
#[inline(always)]
fn excess<R: Real>(layout: &Layout, limits: &JointLimits<R>, sweep: &Sweep<R>, pose: &Configuration<R>, share: R) -> R {
    let mut excess = pose.turn.w.constant(0.0);
    for joint in members(layout.moving & !1) {
        for axis in 0..SPEC[joint].freedoms() {
            let (now, step) = (pose.coordinates[joint].0[axis], sweep.freedoms[joint][axis].step);
            let range = limits.0[joint][axis];
            let crossed = (now - range.nearest(now)).abs().lt(step.abs() * share * 1.001);
            excess = excess.max(((now - range.widened(MOST_TRESPASS).nearest(now)) / step).only(crossed));
        }
    }
    excess
}
