//! One Gauss-Newton step on the joint tree, solved exactly: a sweep in from the tips and a sweep back out.

use super::algebra::{Rotation, Symmetric, Vector, each};
use super::base_pose::BasePose;
use super::blank::{Blank, blank};
use super::constraints::Constraints;
use super::contacts::ContactSet;
use super::coordinates::{self, mounted};
use super::forward_kinematics::{Configuration, Placement};
use super::lanes::{Lanes, has, members};
use super::limits::JointLimits;
use super::posture;
use super::real::{Real, apart};
use super::rest_pose::RestPose;
use super::springs::Springs;
use super::stiffness::{Freedom, Spatial, Stiffness};
use super::unroll::unrolled;
use crate::anatomy::{ANKLES, HINGES, JointKind, SPEC, forks, hinge};
use crate::joint::{BALLS, CARRIER, JOINTS, Joint};
use crate::rig::plan::Layout;
use crate::tuning::{LIMIT_STIFFNESS, NUDGE};

/// rad.
const ANKLE_NEARLY_SPENT: f32 = 0.2;
/// rad. A hinge that only leans on its limit does not count as bent backward.
const BACKWARD: f32 = -0.003;
/// m.
const UNMOVED: f32 = 0.0002;
/// N along a limb that is bent backward.
const SNAP_THROUGH: [f32; 2] = [30.0, 60.0];

/// All that a pass reads.
pub(super) struct PassInput<'a, R: Real> {
    pub lanes: &'a Lanes<'a, R>,
    pub home: &'a BasePose<R>,
    pub rest: RestPose<'a, R>,
    pub limits: &'a JointLimits<R>,
    pub springs: &'a Springs<R>,
    pub constraints: &'a Constraints<R>,
    pub contacts: &'a ContactSet<R>,
    pub pose: &'a Configuration<R>,
    pub figure: &'a Placement<R>,
    /// 1, or 0 where the soft springs only resist and no longer pull.
    pub eager: R,
    /// The lanes that take the pass, as bits.
    pub active: u32,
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
blank!(Branch: stiffness, load, torque;; held);

pub(super) struct Sweep<R> {
    pub freedoms: [[Freedom<R>; 3]; JOINTS],
    pub drift: Vector<R>,
    /// What the step does, to first order, to each held ball and to each joint about its centre.
    pub shifts: [Vector<R>; BALLS],
    pub motions: [Spatial<R>; JOINTS],
    slides: [Vector<R>; HINGES],
    /// From the centre of each joint's parent to its own.
    bones: [Vector<R>; JOINTS],
    /// To each held ball, from the centre of the joint that carries it.
    levers: [Vector<R>; BALLS],
    /// How the whole body resists drifting.
    pub mass: Symmetric<R>,
}
blank!(Sweep: freedoms, drift, shifts, motions, slides, bones, levers, mass);

impl<R: Real> Sweep<R> {
    #[inline(always)]
    pub fn inward(&mut self, problem: &PassInput<R>) {
        let PassInput { lanes: Lanes { layout, prefetcher, .. }, figure, constraints, eager, .. } = *problem;
        for ball in members(constraints.pulled) {
            self.levers[ball] = figure.points[ball] - figure.centre(layout, CARRIER[ball]);
        }
        apart!(eager, self.mount(problem));
        let zero = eager.constant(0.0);
        // What has reached the chest, and later the pelvis.
        let (mut fork, mut branch) = (&mut Branch::blank(zero), &mut Branch::blank(zero));
        if R::LANES > 1 {
            // They do not fit in the registers. A compiler that tries copies them from one spill to the next.
            (fork, branch) = std::hint::black_box((fork, branch));
        }
        unrolled!(joint in inward {
            if let Some(tip) = Joint::ALL[joint].tip() {
                branch.start(problem, tip as usize);
            } else if forks(joint) {
                std::mem::swap(&mut branch, &mut fork);
                *fork = Branch::blank(zero);
            }
            branch.take_joint(problem, joint);
            prefetcher.fetch();
            self.free(problem, joint, &mut branch.stiffness);
            if joint != 0 {
                self.leave(problem, joint, branch);
                if forks(CARRIER[joint]) {
                    fork.add(branch);
                }
            }
        });
        self.mass = branch.stiffness.moving;
        self.drift = self.mass.solve(branch.stiffness.push.linear);
    }

    /// Gives each coordinate its axis and its spring. These wait for no other joint, as all else in the sweep does.
    #[inline(always)]
    fn mount(&mut self, problem @ &PassInput { lanes, home, pose, figure, eager, .. }: &PassInput<R>) {
        unrolled!(joint in inward {
            let (now, freedoms) = (pose.coordinates[joint], &mut self.freedoms[joint]);
            if SPEC[joint].kind == JointKind::Hinge {
                let axis = figure.hinge_axis(home, joint) * coordinates::rate(now.0[0]);
                freedoms[0].mount(axis, problem.spring(joint, 0));
            } else {
                let axes = match joint {
                    0 => Rotation::identity(eager).matrix().0,
                    _ => coordinates::axes(SPEC[joint].kind, now, mounted(&figure.frames, joint), figure.frames[joint]),
                };
                let _ = each!(i => freedoms[i].mount(axes[i], problem.spring(joint, i)));
            }
            lanes.prefetcher.fetch();
        });
    }

    /// Takes a branch from a joint's centre to its parent's.
    #[inline(always)]
    fn leave(
        &mut self,
        problem @ PassInput { lanes, figure, .. }: &PassInput<R>,
        joint: usize,
        branch: &mut Branch<R>,
    ) {
        let bone = figure.points[joint] - figure.centre(lanes.layout, CARRIER[joint]);
        self.bones[joint] = bone;
        if lanes.layout.second_pivot(joint).is_some() {
            let to_centre = figure.centre(lanes.layout, joint) - figure.points[joint];
            self.bones[joint] = bone + to_centre;
            branch.carry(to_centre);
        }
        branch.take_ball(problem, joint);
        branch.carry(bone);
        lanes.prefetcher.fetch();
    }

    #[inline(always)]
    fn free(&mut self, problem: &PassInput<R>, joint: usize, stiffness: &mut Stiffness<R>) {
        let PassInput { lanes, pose, figure, .. } = *problem;
        if SPEC[joint].kind == JointKind::Hinge {
            let (flex, bone) = (pose.coordinates[joint].0[0], figure.points[joint + 1] - figure.points[joint]);
            let slide =
                nudge(flex, bone, stiffness.push.linear, figure.points[joint - 1] - problem.rest.balls[joint - 1]);
            self.slides[hinge(joint)] = slide;
            stiffness.free_sliding(slide, &mut self.freedoms[joint][0]);
        } else if has(lanes.layout.moving, joint) {
            // On a copy, which the compiler need not store after each axis.
            let mut freed = *stiffness;
            freed.free(&mut self.freedoms[joint]);
            *stiffness = freed;
        }
    }

    /// In place of another sweep inward, answers only how far the holds have strayed by the curvature of the last
    /// step, with that sweep's stiffness: a second-order correction, at a fifth of the cost.
    #[inline(always)]
    pub fn straighten(&mut self, layout: &Layout, constraints: &Constraints<R>, figure: &Placement<R>) {
        let zero = Vector([self.drift.0[0].constant(0.0); 3]);
        let none = Spatial::blank(zero.0[0]);
        let (mut fork, mut push, mut held) = (none, none, false);
        unrolled!(joint in inward {
            if let Some(tip) = Joint::ALL[joint].tip() {
                push = none;
                held = self.take_straying(constraints, figure, tip as usize, &mut push);
            } else if forks(joint) {
                (push, held) = (std::mem::replace(&mut fork, none), true);
            }
            if has(constraints.turned, joint) {
                (push.angular, held) = (push.angular + constraints.straying_torque(figure, joint), true);
            }
            if joint == 0 {
                self.take_straying(constraints, figure, joint, &mut push);
            }
            let torques = if held { self.relieve(layout, joint, &mut push) } else { zero.0 };
            for (freedom, torque) in self.freedoms[joint].iter_mut().zip(torques).take(SPEC[joint].freedoms()) {
                freedom.step = torque * freedom.give;
            }
            if joint != 0 {
                held |= self.take_straying(constraints, figure, joint, &mut push);
                if forks(CARRIER[joint]) {
                    fork = fork.plus(push);
                }
            }
        });
        self.drift = self.mass.solve(push.linear);
    }

    /// Takes another push through a joint, with the stiffness of the last sweep inward, to its parent's centre. Returns
    /// the torque on each coordinate.
    #[inline(always)]
    pub fn relieve(&self, layout: &Layout, joint: usize, push: &mut Spatial<R>) -> [R; 3] {
        let (freedoms, mut torques) = (&self.freedoms[joint], [self.drift.0[0].constant(0.0); 3]);
        if SPEC[joint].kind == JointKind::Hinge {
            torques[0] = freedoms[0].axis.dot_add(push.angular, self.slides[hinge(joint)].dot(push.linear));
            freedoms[0].relieve(push, torques[0]);
        } else if has(layout.moving, joint) {
            for axis in (0..3).rev() {
                torques[axis] = freedoms[axis].axis.dot(push.angular);
                freedoms[axis].relieve(push, torques[axis]);
            }
        }
        push.angular = self.bones[joint].cross_add(push.linear, push.angular);
        torques
    }

    /// Returns whether any lane holds the ball.
    #[inline(always)]
    fn take_straying(
        &self,
        constraints: &Constraints<R>,
        figure: &Placement<R>,
        ball: usize,
        push: &mut Spatial<R>,
    ) -> bool {
        if has(constraints.pulled, ball) {
            *push = push.with_force(constraints.straying_force(figure, ball), self.levers[ball]);
        }
        has(constraints.pulled, ball)
    }

    /// Leaves each coordinate's step in its freedom. Returns the furthest that any bone turns.
    #[inline(always)]
    pub fn outward(&mut self, Lanes { layout, prefetcher, .. }: &Lanes<R>, constraints: &Constraints<R>) -> R {
        let mut peak = self.drift.0[0].constant(0.0);
        self.motions[0] = Spatial { angular: Vector([peak; 3]), linear: self.drift };
        unrolled!(joint in outward {
            let mut motion = self.motions[CARRIER[joint]];
            self.note_shift(constraints, joint, motion);
            self.follow(layout, joint, &mut motion);
            self.motions[joint] = motion;
            peak = peak.max(motion.angular.dot(motion.angular));
            if let Some(tip) = Joint::ALL[joint].tip() {
                self.note_shift(constraints, tip as usize, motion);
            }
            prefetcher.fetch();
        });
        peak.sqrt()
    }

    /// Takes the motion of a joint's parent to its own.
    #[inline(always)]
    fn follow(&mut self, layout: &Layout, joint: usize, motion: &mut Spatial<R>) {
        motion.linear = motion.angular.cross_add(self.bones[joint], motion.linear);
        let freedoms = &mut self.freedoms[joint];
        if SPEC[joint].kind == JointKind::Hinge {
            freedoms[0].follow(motion);
            motion.linear = self.slides[hinge(joint)].mul_add(freedoms[0].step, motion.linear);
        } else if has(layout.moving, joint) {
            let _ = each!(axis => freedoms[axis].follow(motion));
        }
    }

    /// `motion` is that of the joint that carries the ball.
    #[inline(always)]
    fn note_shift(&mut self, constraints: &Constraints<R>, ball: usize, motion: Spatial<R>) {
        if has(constraints.pulled, ball) {
            self.shifts[ball] = motion.angular.cross_add(self.levers[ball], motion.linear);
        }
    }
}

/// A limb bent by θ shortens at half a bone times θ, so a straight one cannot tell which way to give. While it is
/// pushed along its length, its hinge is made to slide `bone` in as if it were bent by [`NUDGE`].
#[inline(always)]
fn nudge<R: Real>(flex: R, bone: Vector<R>, force: Vector<R>, root_moved: Vector<R>) -> Vector<R> {
    let push = -force.dot(bone) / bone.length();
    // One that is bent backward would snap through at a rounding error, so it waits for a real push or a real move.
    let waits = flex.under(BACKWARD) & root_moved.dot(root_moved).under(UNMOVED * UNMOVED);
    let pushed = R::select(waits, push.smoothstep(SNAP_THROUGH[0], SNAP_THROUGH[1]), push.smoothstep(0.0, 1.0));
    bone * ((flex - NUDGE).at_most(0.0) * pushed * 0.5)
}

impl<R: Real> PassInput<'_, R> {
    #[inline(always)]
    fn steer_knee(&self, side: usize, thigh: &mut Stiffness<R>) {
        thigh.twist(self.springs.swivels[2 + side] * self.eager);
        let ankle = ANKLES[side];
        let to_spare = -self.pose.coordinates[ankle].0[0] + self.home.legs[side];
        let spent = to_spare.smoothstep(ANKLE_NEARLY_SPENT, 0.0).only(self.constraints.flat(ankle))
            * self.springs.swivelling[2 + side];
        if R::bitmask(spent.over(0.0)) != 0 {
            let (axis, weight, stretch) = posture::brace_knee(self.home, self.figure, side, self.rest.balls);
            thigh.turn_about(axis, weight * spent, weight * spent * stretch * self.eager);
        }
    }

    /// The weight and the force of a ball's soft springs.
    #[inline(always)]
    fn ball_spring(&self, ball: usize) -> (R, Vector<R>) {
        let weight = self.springs.ball_weights[ball];
        (weight, (self.springs.ball_goals[ball] - self.figure.points[ball]) * (weight * self.eager))
    }

    /// The weight and the torque of a coordinate's own spring and of its limit.
    #[inline(always)]
    fn spring(&self, joint: usize, axis: usize) -> (R, R) {
        let now = self.pose.coordinates[joint].0[axis];
        let weight = self.springs.joint_weights[joint] * SPEC[joint].stiffness[axis];
        let torque = (self.springs.joint_goals[joint].0[axis] - now) * weight * self.eager;
        let back = self.limits.0[joint][axis].nearest(now) - now;
        let limit = now.constant(LIMIT_STIFFNESS).only(back.abs().over(0.0));
        // Held a rounding error beyond its limit, a joint cannot slip off it and on again in turns.
        let back = now.copysign(back).neg_mul_add(now.constant(4.0 * f32::EPSILON), back);
        (weight + limit, back.mul_add(limit, torque))
    }
}

impl<R: Real> Branch<R> {
    #[inline(always)]
    fn add(&mut self, other: &Self) {
        self.stiffness.add(&other.stiffness);
        (self.load, self.torque, self.held) =
            (self.load + other.load, self.torque + other.torque, self.held | other.held);
    }

    /// Adds what acts on a joint's own bone.
    #[inline(always)]
    fn take_joint(
        &mut self,
        problem @ &PassInput { constraints, springs, contacts, eager, .. }: &PassInput<R>,
        joint: usize,
    ) {
        if has(constraints.turned, joint) {
            let turn = &constraints.turns[joint];
            self.stiffness.turn(turn.weight, turn.error * turn.acting);
            (self.torque, self.held) = (self.torque + turn.load, true);
        }
        if has(contacts.joints, joint)
            && let Some(load) = contacts.press(joint, &mut self.stiffness, problem.active)
        {
            (self.load, self.held) = (self.load + load, true);
        }
        match Joint::ALL[joint] {
            Joint::Pelvis => {
                self.take_ball(problem, joint);
                self.stiffness.twist(-(springs.swivels[2] + springs.swivels[3]) * eager);
            }
            Joint::LeftHip => problem.steer_knee(0, &mut self.stiffness),
            Joint::RightHip => problem.steer_knee(1, &mut self.stiffness),
            Joint::Chest => self.stiffness.twist(springs.righting * eager),
            Joint::LeftShoulder => self.stiffness.twist(springs.swivels[0] * eager),
            Joint::RightShoulder => self.stiffness.twist(springs.swivels[1] * eager),
            _ => {}
        }
    }

    /// Starts from a tip, and goes in to its joint.
    #[inline(always)]
    fn start(&mut self, problem @ PassInput { constraints, figure, .. }: &PassInput<R>, tip: usize) {
        let (mut weight, mut force) = problem.ball_spring(tip);
        let bone = figure.points[tip] - figure.points[CARRIER[tip]];
        (self.load, self.torque, self.held) =
            (weight.constant(0.0), weight.constant(0.0), has(constraints.pulled, tip));
        if self.held {
            let pull = &constraints.pulls[tip];
            (weight, force, self.load) = (weight + pull.weight, force + pull.error * pull.acting, pull.load);
        }
        self.stiffness = Stiffness::of_spring(weight, force, bone);
        if self.held {
            self.stiffness.tighten(self.load, self.torque, bone);
        }
    }

    /// Adds the ball that the branch is taken about.
    #[inline(always)]
    fn take_ball(&mut self, problem @ PassInput { constraints, .. }: &PassInput<R>, ball: usize) {
        let (weight, force) = problem.ball_spring(ball);
        self.stiffness.hold(weight, force);
        if has(constraints.pulled, ball) {
            let pull = &constraints.pulls[ball];
            self.stiffness.hold(pull.weight, pull.error * pull.acting);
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
