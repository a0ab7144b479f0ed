//! One Gauss-Newton step on the joint tree, solved exactly: a sweep in from the tips and a sweep back out.

use std::ops::Range as Joints;

use super::algebra::{Rotation, Vector};
use super::coordinates;
use super::figure::{Figure, Pose};
use super::holds::Holds;
use super::home::Home;
use super::lanes::has;
use super::limits::Limits;
use super::posture;
use super::real::Real;
use super::springs::{Rest, Springs};
use super::stiffness::{Freedom, Spatial, Stiffness};
use crate::anatomy::{ANKLES, HINGES, Kind, SPEC, hinge};
use crate::joint::{Ball, CARRIER, JOINTS, Joint};
use crate::rig::plan::Plan;
use crate::tuning::{LIMIT_STIFFNESS, NUDGE};

/// The unbranched runs of joints, each with its tip. Every run comes before the one that it hangs from.
const CHAINS: [(Joints<usize>, Option<Ball>); 7] = [
    (3..5, Some(Ball::HeadTop)),
    (5..9, Some(Ball::LeftFingertip)),
    (9..13, Some(Ball::RightFingertip)),
    (1..3, None),
    (13..16, Some(Ball::LeftToe)),
    (16..19, Some(Ball::RightToe)),
    (0..1, None),
];

/// rad.
const ANKLE_NEARLY_SPENT: f32 = 0.2;
/// rad. A hinge that only leans on its limit does not count as bent backward.
const BACKWARD: f32 = -0.003;
/// m.
const UNMOVED: f32 = 0.0002;
/// N along a limb that is bent backward.
const SNAP_THROUGH: [f32; 2] = [30.0, 60.0];

/// All that a pass reads.
pub(super) struct Problem<'a, R: Real> {
    pub plan: &'a Plan,
    pub home: &'a Home<R>,
    pub rest: &'a Rest<R>,
    pub limits: &'a Limits<R>,
    pub springs: &'a Springs<R>,
    pub holds: &'a Holds<R>,
    pub pose: &'a Pose<R>,
    pub figure: &'a Figure<R>,
    /// 1, or 0 where the soft springs only resist and no longer pull.
    pub eager: R,
}

/// All that lies beyond a joint.
#[derive(Clone, Copy)]
struct Branch<R> {
    stiffness: Stiffness<R>,
    /// The forces and the torques that its holds exert, by size.
    load: R,
    torque: R,
    /// Whether any lane has a hold in it.
    held: bool,
}

pub(super) struct Sweep<R> {
    pub freedoms: [[Freedom<R>; 3]; JOINTS],
    pub drift: Vector<R>,
    slides: [Vector<R>; HINGES],
}

impl<R: Real> Sweep<R> {
    #[inline(always)]
    pub fn blank(zero: R) -> Self {
        let drift = Vector([zero; 3]);
        Sweep { freedoms: [[Freedom::blank(zero); 3]; JOINTS], drift, slides: [drift; HINGES] }
    }

    #[inline(always)]
    pub fn inward(&mut self, problem: &Problem<R>) {
        let Problem { plan, figure, holds, springs, eager, .. } = *problem;
        let zero = eager.constant(0.0);
        let bare = Branch { stiffness: Stiffness::none(zero), load: zero, torque: zero, held: false };
        // What has reached the chest, and later the pelvis.
        let mut fork = bare;
        for (joints, tip) in CHAINS {
            let mut branch = bare;
            match tip {
                Some(tip) => {
                    branch.take_ball(problem, tip as usize);
                    branch.carry(figure.points[tip as usize] - figure.points[joints.end - 1]);
                }
                None => std::mem::swap(&mut branch, &mut fork),
            }
            for joint in joints.rev() {
                if has(holds.turned, joint) {
                    let turn = &holds.turns[joint];
                    branch.stiffness.turn(turn.weight, turn.effort);
                    (branch.torque, branch.held) = (branch.torque + turn.load, true);
                }
                match Joint::ALL[joint] {
                    Joint::Pelvis => {
                        branch.take_ball(problem, joint);
                        branch.stiffness.twist(-(springs.swivels[2] + springs.swivels[3]) * eager);
                    }
                    Joint::LeftHip => problem.steer_knee(0, &mut branch.stiffness),
                    Joint::RightHip => problem.steer_knee(1, &mut branch.stiffness),
                    Joint::Chest => branch.stiffness.twist(springs.righting * eager),
                    Joint::LeftShoulder => branch.stiffness.twist(springs.swivels[0] * eager),
                    Joint::RightShoulder => branch.stiffness.twist(springs.swivels[1] * eager),
                    _ => {}
                }
                self.free(problem, joint, &mut branch.stiffness);
                if joint == 0 {
                    self.drift = branch.stiffness.drift();
                    return;
                }
                if plan.second_pivot(joint).is_some() {
                    branch.carry(figure.centre(plan, joint) - figure.points[joint]);
                }
                branch.take_ball(problem, joint);
                branch.carry(figure.points[joint] - figure.centre(plan, CARRIER[joint]));
            }
            fork.stiffness.add(&branch.stiffness);
            (fork.load, fork.torque) = (fork.load + branch.load, fork.torque + branch.torque);
            fork.held |= branch.held;
        }
    }

    #[inline(always)]
    fn free(&mut self, problem: &Problem<R>, joint: usize, stiffness: &mut Stiffness<R>) {
        let Problem { plan, home, pose, figure, eager, .. } = *problem;
        if !plan.joints[joint].moves {
            return;
        }
        let now = pose.coordinates[joint];
        let axes = match SPEC[joint].kind {
            _ if joint == 0 => Rotation::identity(eager).matrix().0,
            Kind::Hinge => {
                let flex = now.0[0];
                let axis = figure.mounts[joint].rotate(home.hinges[hinge(joint)].axis) * coordinates::rate(flex);
                let root_moved = figure.points[joint - 1] - problem.rest.balls[joint - 1];
                let slide = nudge(flex, figure.points[joint + 1] - figure.points[joint], stiffness.force(), root_moved);
                let (weight, torque) = problem.spring(joint, 0);
                self.slides[hinge(joint)] = slide;
                self.freedoms[joint][0] = stiffness.free_sliding(axis, slide, weight, torque);
                return;
            }
            kind => coordinates::axes(kind, now, figure.mounts[joint], figure.frames[joint]),
        };
        for axis in (0..3).rev() {
            let (weight, torque) = problem.spring(joint, axis);
            self.freedoms[joint][axis] = stiffness.free(axes[axis], weight, torque);
        }
    }

    /// Leaves each coordinate's step in its freedom. Returns the furthest that any bone turns.
    #[inline(always)]
    pub fn outward(&mut self, plan: &Plan, figure: &Figure<R>) -> R {
        let mut peak = self.drift.0[0].constant(0.0);
        let still = Spatial { angular: Vector([peak; 3]), linear: self.drift };
        let (mut motion, mut pelvis, mut chest) = (still, still, still);
        for (joint, freedoms) in self.freedoms.iter_mut().enumerate() {
            let parent = CARRIER[joint];
            if parent == Joint::Pelvis as usize {
                motion = pelvis;
            } else if parent == Joint::Chest as usize {
                motion = chest;
            }
            let bone = figure.centre(plan, joint) - figure.centre(plan, parent);
            motion.linear = motion.angular.cross_plus(bone, motion.linear);
            if SPEC[joint].kind == Kind::Hinge {
                freedoms[0].follow(&mut motion);
                motion.linear = self.slides[hinge(joint)].times_plus(freedoms[0].step, motion.linear);
            } else if plan.joints[joint].moves {
                for freedom in freedoms {
                    freedom.follow(&mut motion);
                }
            }
            peak = peak.most(motion.angular.dot(motion.angular));
            if joint == Joint::Pelvis as usize {
                pelvis = motion;
            } else if joint == Joint::Chest as usize {
                chest = motion;
            }
        }
        peak.root()
    }
}

/// A limb bent by θ shortens at half a bone times θ, so a straight one cannot tell which way to give. While it is
/// pushed along its length, its hinge is made to slide `bone` in as if it were bent by [`NUDGE`].
#[inline(always)]
fn nudge<R: Real>(flex: R, bone: Vector<R>, force: Vector<R>, root_moved: Vector<R>) -> Vector<R> {
    let push = -force.dot(bone) / bone.length();
    // One that is bent backward would snap through at a rounding error, so it waits for a real push or a real move.
    let waits = flex.under(BACKWARD) & root_moved.dot(root_moved).under(UNMOVED * UNMOVED);
    let pushed = R::pick(waits, push.ease(SNAP_THROUGH[0], SNAP_THROUGH[1]), push.ease(0.0, 1.0));
    bone * ((flex - NUDGE).at_most(0.0) * pushed * 0.5)
}

impl<R: Real> Problem<'_, R> {
    #[inline(always)]
    fn steer_knee(&self, side: usize, thigh: &mut Stiffness<R>) {
        thigh.twist(self.springs.swivels[2 + side] * self.eager);
        let ankle = ANKLES[side];
        let to_spare = -self.pose.coordinates[ankle].0[0] + self.plan.joints[ankle].high[0];
        let spent =
            to_spare.ease(ANKLE_NEARLY_SPENT, 0.0).only(self.holds.flat(ankle)) * self.springs.swivelling[2 + side];
        if R::bits(spent.over(0.0)) != 0 {
            let (axis, weight, stretch) = posture::brace_knee(self.home, self.figure, side, &self.rest.balls);
            thigh.turn_about(axis, weight * spent, weight * spent * stretch * self.eager);
        }
    }

    /// The weight and the torque of a coordinate's own spring and of its limit.
    #[inline(always)]
    fn spring(&self, joint: usize, axis: usize) -> (R, R) {
        let now = self.pose.coordinates[joint].0[axis];
        let weight = self.springs.joint_weights[joint] * self.plan.joints[joint].stiffness[axis];
        let torque = (self.springs.joint_goals[joint].0[axis] - now) * weight * self.eager;
        if joint == 0 {
            return (weight, torque);
        }
        let back = self.limits.0[joint][axis].nearest(now) - now;
        let limit = now.constant(LIMIT_STIFFNESS).only(back.magnitude().over(0.0));
        // Held a rounding error beyond its limit, a joint cannot slip off it and on again in turns.
        let back = (back.sign() * now.magnitude()).times_from(now.constant(4.0 * f32::EPSILON), back);
        (weight + limit, back.times_plus(limit, torque))
    }
}

impl<R: Real> Branch<R> {
    /// Adds the ball that the branch is taken about.
    #[inline(always)]
    fn take_ball(&mut self, Problem { springs, holds, figure, eager, .. }: &Problem<R>, ball: usize) {
        let weight = springs.ball_weights[ball];
        self.stiffness.hold(weight, (springs.ball_goals[ball] - figure.points[ball]) * (weight * *eager));
        if has(holds.pulled, ball) {
            let pull = &holds.pulls[ball];
            self.stiffness.hold(pull.weight, pull.effort);
            (self.load, self.held) = (self.load + pull.load, true);
        }
    }

    /// Goes in along a bone.
    #[inline(always)]
    fn carry(&mut self, bone: Vector<R>) {
        self.stiffness.shift(bone);
        if self.held {
            self.stiffness.tighten(self.load, self.torque, bone);
        }
    }
}
