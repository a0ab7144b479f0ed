//! The stiff forces: pulls, pins, turns and planted feet.
//!
//! Each is a very stiff spring with a cap on its force. A pass sees it as a plain spring whose stiffness is the cap
//! over the miss that it will leave (iteratively reweighted least squares).

use super::Substep;
use super::algebra::{Rotation, Vector};
use super::base_pose::BasePose;
use super::blank::{Blank, blank};
use super::forward_kinematics::Placement;
use super::lanes::{Lanes, has, members};
use super::real::Real;
use super::rest_pose::RestPose;
use super::tree_solver::Sweep;
use crate::anatomy::{ANKLES, CORE, LEGS, TRUNK};
use crate::joint::{BALLS, Ball, JOINTS};
use crate::tuning::{
    BEARING_STIFFNESS, FOOT_LEVER, HOLD_STIFFNESS, LIMB_TORQUE, PIN_PULL, PLANTED_PULL, SOLE_STIFFNESS, TAKE_HOLD_TIME,
    TRUNK_PULL, TRUNK_TORQUE, TURN_STIFFNESS,
};

const FEET: u32 = 1 << ANKLES[0] | 1 << ANKLES[1];
/// m. A hold whose miss would change by more asks for another pass.
const NEAR_ENOUGH: f32 = 0.0003;
/// m. Likewise for a planted foot, which the hardest pulls strain nearly this far.
const FOOT_SLIP: f32 = 0.0005;
/// m. A pin this near its point is holding, and one further off is hauling.
const PIN_HOLDS: f32 = 0.01;
/// N, on a foot. A miss that the last pass left by its own curvature would pass for a huge load.
const MOST_LOAD: f32 = 4000.0;
/// m. Over these depths below the pelvis, a pull on the upper body grows as strong as one on the trunk.
const STOOP: [f32; 2] = [0.0, 1.0];
/// N. A foot that is half-way to taking hold pulls with half of this.
const LANDING_PULL: f32 = 400.0;
/// N. The feet of a body that gets up are drawn in with this.
const GATHERING_PULL: f32 = 3000.0;
/// m. They come down from this height, so that their toes clear the floor as they turn.
const GATHERING_LIFT: f32 = 0.25;
/// An ankle is at most this many of its foot's radii above the sole.
const ANKLE_HEIGHT: f32 = 3.0;
/// A pull that last exerted under this share of its cap, and now misses by under this many metres, is taken to be
/// within reach. It is fully stiff from the first pass.
const EASY_STRAIN: f32 = 0.5;
const EASY_MISS: f32 = 0.04;
/// The most by which that share may rise in a pass that is to be trusted.
const STRAIN_RISE: f32 = 0.2;
/// rad. A slower turn has no curvature worth expecting.
const BRISK_TURN: f32 = 0.005;
/// m. A turn takes a ball off its tangent by at most this times its square.
const LONGEST_LEVER: f32 = 0.5;
/// N. Under less, a limb is not taut. Damping it by its whole load would make it lag by frames, not by time.
const TAUT: f32 = 1000.0;

#[derive(Clone, Copy)]
pub(super) struct Constraint<R, Goal> {
    pub goal: Goal,
    cap: R,
    last_miss: R,
    last_exerted: R,
    /// From the body to the goal.
    pub error: Vector<R>,
    pub weight: R,
    /// The weight, or zero where it only resists and no longer pulls.
    pub acting: R,
    /// The force that a pull was last found to exert.
    pub effort: Vector<R>,
    /// What the chain behind it bears.
    pub load: R,
}

pub(super) struct Constraints<R> {
    pub pulled: u32,
    pub turned: u32,
    pub pulls: [Constraint<R, Vector<R>>; BALLS],
    pub turns: [Constraint<R, Rotation<R>>; JOINTS],
    /// As a pull's.
    pub bends: [[Vector<R>; 2]; BALLS],
}
blank!(Constraints: pulls, turns, bends;; pulled, turned);

impl<R: Real> Constraints<R> {
    /// Each substep of a frame goes an equal part of the way to the targets.
    #[inline(always)]
    pub fn aim(&mut self, lanes: &Lanes<R>, home: &BasePose<R>, now: (&Placement<R>, &RestPose<R>), at: Substep) {
        let (zero, elapsed) = (lanes.zero, (at.start() + 0.5 * at.length) / TAKE_HOLD_TIME);
        let (figure, pelvis_height) = (now.0, now.1.balls[0].0[1]);
        let presence = (lanes.number(|puppet| puppet.drives.presence) + elapsed).at_least(0.0).at_most(1.0);
        // While a puppet comes on, its targets close in at a rate that starts at nothing and ends without bound.
        let closing = presence * (3.0 * at.length / TAKE_HOLD_TIME) / (-presence + 1.0).at_least(1e-9);
        let share = closing.at_most(at.share());
        (self.pulled, self.turned) = (lanes.any.held, lanes.any.turned);

        for ankle in ANKLES {
            self.pulls[ankle] = Constraint::new(figure.points[ankle], zero, HOLD_STIFFNESS);
            self.turns[ankle] = Constraint::new(figure.frames[ankle], zero, TURN_STIFFNESS);
        }
        for ball in members(lanes.any.held) {
            let [x, y, z, cap] = lanes.of_puppets(|puppet| puppet.drives.pulls[ball].target);
            if at.index == 0 {
                for age in 0..2 {
                    self.bends[ball][age] = Vector::of(lanes.of_puppets(|puppet| puppet.drives.pulls[ball].bends[age]));
                }
            }
            let target = home.to_body.rotate(Vector([x, y, z])) * home.scale - home.origin;
            let goal = target - (target - figure.points[ball]) * (-share + 1.0);
            // A body gives way to its own weight, so a pull toward the floor counts for more.
            let stoop = (pelvis_height - target.0[1]).smoothstep(STOOP[0], STOOP[1])
                * if has(LEGS, ball) { 0.0 } else { TRUNK_PULL };
            let cap = cap.max(stoop.only(cap.over(0.0)));
            self.pulls[ball] = Constraint::new(goal, cap * presence * presence, HOLD_STIFFNESS);
        }
        for joint in members(lanes.any.turned) {
            let target = Rotation::of(lanes.of_puppets(|puppet| puppet.drives.orientations[joint]));
            let [held, ..] = lanes.of_puppets(|puppet| [(puppet.drives.turned >> joint & 1) as f32; 4]);
            let frame = home.to_body * target * Rotation::of(lanes.of_rigs(|rig| rig.to_anatomy[joint]));
            let goal = figure.frames[joint].toward(frame, share);
            self.turns[joint] = Constraint::new(goal, held * presence * presence * most_torque(joint), TURN_STIFFNESS);
        }
        self.plant_feet(lanes, home, now, at);
    }

    #[inline(always)]
    fn plant_feet(
        &mut self,
        lanes: &Lanes<R>,
        home: &BasePose<R>,
        (figure, rest): (&Placement<R>, &RestPose<R>),
        at: Substep,
    ) {
        let elapsed = (at.start() + 0.5 * at.length) / TAKE_HOLD_TIME;
        let grips = lanes.of_puppets(|puppet| puppet.drives.grips);
        for (side, ankle) in ANKLES.into_iter().enumerate() {
            let ((mut point, mut frame), mut least_force) = (rest.foot(home, side), lanes.zero);
            let (place, face) = (grips[2 * side] + elapsed, grips[2 * side + 1] + elapsed);
            if R::bitmask(place.over(0.0) | face.over(0.0)) == 0 {
                continue;
            }
            (self.pulled, self.turned) = (self.pulled | 1 << ankle, self.turned | 1 << ankle);

            if lanes.any.slack != 0 {
                // The feet of a body that is getting up may be a leg's length away, so they are paced.
                let rises = lanes.which(|puppet| puppet.drives.slack != 0) & place.under(1.0);
                let share = (place * (3.0 * at.length / TAKE_HOLD_TIME) / (-place + 1.0).at_least(1e-6))
                    .at_most(1.0)
                    .at_least(0.0);
                point.0[1] = point.0[1] + ((-place + 1.0).at_most(1.0) * GATHERING_LIFT).only(rises);
                point =
                    Vector::select(rises, (point - figure.points[ankle]).mul_add(share, figure.points[ankle]), point);
                frame = Rotation::select(rises, figure.frames[ankle].toward(frame, share), frame);
                least_force = place.constant(GATHERING_PULL).only(rises);
            }

            let (pull, planted) = (&mut self.pulls[ankle], place.over(0.0));
            pull.goal.overwrite(planted, point);
            pull.cap.overwrite(planted, planting_force(place).max(least_force));
            let (hold, planted) = (&mut self.turns[ankle], face.over(0.0));
            hold.goal.overwrite(planted, frame);
            hold.cap.overwrite(planted, planting_force(face).max(least_force * 0.3) * FOOT_LEVER);
        }
    }

    /// The lanes in which the floor holds a foot's direction in full.
    #[inline(always)]
    pub fn flat(&self, ankle: usize) -> R::Mask {
        self.turns[ankle].cap.over(0.5 * PLANTED_PULL * FOOT_LEVER)
    }

    /// The lanes in which the floor holds each foot's place in full.
    #[inline(always)]
    pub fn planted(&self) -> [R::Mask; 2] {
        [self.pulls[ANKLES[0]].cap.over(0.5 * PLANTED_PULL), self.pulls[ANKLES[1]].cap.over(0.5 * PLANTED_PULL)]
    }

    /// A ball that is pulled into the floor is only laid on it. The two would otherwise wrestle. One that is lower
    /// already, in the base pose or on a body that is posed naturally, may stay so.
    #[inline(always)]
    pub fn keep_above(&mut self, lanes: &Lanes<R>, home: &BasePose<R>, figure: &Placement<R>, floor: R) {
        for ball in members(self.pulled) {
            let radius = lanes.of_rigs(|rig| rig.capsules[Ball::ALL[ball].joint() as usize][0])[3];
            let height = radius * if has(FEET, ball) { ANKLE_HEIGHT } else { 1.0 };
            let (pull, mut lowest) = (&mut self.pulls[ball], (floor + height).min(home.points[ball].0[1]));
            if lanes.any.natural {
                lowest.overwrite(home.supple.over(0.0), lowest.min(figure.points[ball].0[1]));
            }
            pull.goal.0[1].overwrite(pull.is_pull(), pull.goal.0[1].max(lowest));
        }
    }

    /// How far the furthest pull is from its goal.
    #[inline(always)]
    pub fn furthest(&self, figure: &Placement<R>) -> R {
        let mut furthest = figure.frames[0].w.constant(0.0);
        for ball in members(self.pulled) {
            furthest = furthest
                .max((self.pulls[ball].goal - figure.points[ball]).length().only(self.pulls[ball].cap.over(0.0)));
        }
        furthest
    }

    /// The lanes in which a planted ankle is further than this from its place.
    #[inline(always)]
    pub fn slipped(&self, figure: &Placement<R>, metres: f32) -> R::Mask {
        let ([left, right], planted) = (ANKLES, self.planted());
        planted[0] & (self.pulls[left].goal - figure.points[left]).length().over(metres)
            | planted[1] & (self.pulls[right].goal - figure.points[right]).length().over(metres)
    }

    /// Weighs each hold by its miss in `figure`. Where `eager` is clear, only planted feet and pins still act.
    ///
    /// Returns the lanes in which another pass would bring a hold much nearer.
    #[inline(always)]
    pub fn weigh(&mut self, figure: &Placement<R>, eager: R::Mask, first: bool) -> R::Mask {
        let mut unsettled = eager & !eager;
        for ball in members(self.pulled) {
            let pull = &mut self.pulls[ball];
            let error = pull.goal - figure.points[ball];
            let planted = pull.cap.over(0.5 * PLANTED_PULL);
            let pinned = pull.cap.over(0.9 * PIN_PULL) & error.length().under(PIN_HOLDS);
            let most_load = if has(FEET, ball) { MOST_LOAD } else { PIN_PULL };
            let overdone = (pull.cap * 1.05).lt(pull.weight * error.length());
            let (miss, expected) = pull.weigh(error, pull_stiffness(ball), most_load, eager | planted | pinned, first);
            let changing =
                (eager | pinned) & pull.cap.over(0.0) & (overdone | (miss - expected).abs().over(NEAR_ENOUGH));
            unsettled = unsettled | changing | planted & miss.over(FOOT_SLIP);
        }
        for joint in members(self.turned) {
            let (planted, error) = (self.flat(joint), self.turn_error(figure, joint));
            // A turn's miss has parts that close easily and parts that never will, so its progress foretells nothing.
            self.turns[joint].weigh(error, turn_stiffness(joint), most_torque(joint), eager | planted, true);
        }
        unsettled
    }

    /// Stiffens the pulls that were within reach in the last substep, whose `strain` tells their load. Otherwise a
    /// first pass takes any miss for a full load, and a second is needed to learn better.
    #[inline(always)]
    pub fn recall(&mut self, lanes: &Lanes<R>, strain: R) {
        for ball in members(self.pulled) {
            let pull = &mut self.pulls[ball];
            let unplanted = pull.cap.over(0.0) & pull.cap.under(0.5 * PLANTED_PULL);
            let easy = unplanted & strain.under(EASY_STRAIN) & pull.last_miss.under(EASY_MISS);
            pull.weight.overwrite(easy, strain.constant(pull_stiffness(ball)));
            pull.acting = pull.weight;
            if has(lanes.any.held, ball) {
                // In a smooth drag the curvature changes smoothly too, so the pass aims off by what it expects.
                let [last, before] = self.bends[ball];
                let is_held = lanes.which(|puppet| has(puppet.drives.held, ball));
                let expected = (last + last - before) * strain.constant(1.0).only(easy & is_held);
                (pull.error, self.bends[ball]) = (pull.error + expected, [expected, last]);
            }
            let force = strain * pull.cap;
            pull.load.overwrite(easy, pull.load.min(force * (force * TAUT.recip()).at_most(1.0)));
        }
    }

    /// Takes each error to what a share of the sweep's step would leave if the body were linear.
    ///
    /// Returns the strain that this gives, and the lanes in which the pass had every hold's weight and load right.
    #[inline(always)]
    pub fn bear(&mut self, sweep: &Sweep<R>, share: R, last_strain: R, counts: R::Mask) -> (R, R::Mask) {
        let mut strain = share.constant(0.0);
        let mut yielding = strain.over(1.0);
        for ball in members(self.pulled) {
            let pull = &mut self.pulls[ball];
            pull.error = sweep.shifts[ball].neg_mul_add(share, pull.error);
            pull.effort.overwrite(counts, pull.error * pull.weight.min(pull.cap / pull.error.length()));
            strain = strain.max((pull.weight * pull.error.length() / pull.cap).only(pull.cap.over(0.0)));
            yielding = yielding | pull.cap.over(0.0) & pull.weight.under(pull_stiffness(ball));
        }
        for joint in members(self.turned) {
            let turn = &mut self.turns[joint];
            turn.error = sweep.motions[joint].angular.neg_mul_add(share, turn.error);
            let overdone = turn.cap.lt(turn.weight * turn.error.length());
            yielding = yielding | turn.cap.over(0.0) & (overdone | turn.weight.under(turn_stiffness(joint)));
        }
        (strain, !yielding & strain.lt(last_strain + STRAIN_RISE))
    }

    /// After a first pass, notes its curvature where it was `smooth` and turned bones by `turn`. Returns the furthest that a hold has strayed.
    #[inline(always)]
    pub fn learn(&mut self, held: u32, figure: &Placement<R>, smooth: R::Mask, turn: R) -> R {
        let mut squared = figure.frames[0].w.constant(0.0);
        for ball in members(self.pulled) {
            let (pull, acts) = (&self.pulls[ball], self.pulls[ball].cap.over(0.0));
            let strayed = pull.goal - figure.points[ball] - pull.error;
            squared = squared.max(strayed.dot(strayed).only(acts));
            if has(held, ball) {
                // More than that is a straight limb's pretence of bending, and aiming off by it would set it rocking.
                let bend = self.bends[ball][0] + strayed;
                let is_curvature = turn.over(BRISK_TURN) & bend.length().lt(turn * turn * LONGEST_LEVER);
                let kept = turn.constant(1.0).only(smooth & is_curvature & pull.is_pull());
                self.bends[ball] = [bend * kept, self.bends[ball][1] * kept];
            }
        }
        for joint in members(self.turned) {
            let strayed = (self.turn_error(figure, joint) - self.turns[joint].error).scaled(FOOT_LEVER);
            squared = squared.max(strayed.dot(strayed).only(self.turns[joint].cap.over(0.0)));
        }
        squared.sqrt()
    }

    /// The force that takes a held ball from where `figure` has it to where [`Constraints::bear`] expected it.
    #[inline(always)]
    pub fn straying_force(&self, figure: &Placement<R>, ball: usize) -> Vector<R> {
        let pull = &self.pulls[ball];
        (pull.goal - figure.points[ball] - pull.error) * pull.weight
    }

    #[inline(always)]
    pub fn straying_torque(&self, figure: &Placement<R>, joint: usize) -> Vector<R> {
        (self.turn_error(figure, joint) - self.turns[joint].error) * self.turns[joint].weight
    }

    #[inline(always)]
    fn turn_error(&self, figure: &Placement<R>, joint: usize) -> Vector<R> {
        (self.turns[joint].goal * figure.frames[joint].inverse()).chord()
    }
}

impl<R: Real, Goal: Blank<R>> Blank<R> for Constraint<R, Goal> {
    #[inline(always)]
    fn blank(zero: R) -> Self {
        Constraint::new(Goal::blank(zero), zero, 0.0)
    }
}

impl<R: Real, Goal> Constraint<R, Goal> {
    #[inline(always)]
    fn new(goal: Goal, cap: R, stiffness: f32) -> Self {
        let zero = cap.constant(0.0);
        Constraint {
            goal,
            cap,
            last_miss: zero,
            last_exerted: zero,
            error: Vector([zero; 3]),
            acting: zero,
            effort: Vector([zero; 3]),
            weight: cap.constant(stiffness),
            load: zero,
        }
    }

    /// The lanes in which it is a pull, and neither a pin nor the floor's.
    #[inline(always)]
    pub fn is_pull(&self) -> R::Mask {
        self.cap.over(0.0) & self.cap.under(0.9 * PIN_PULL)
    }

    /// Returns the miss, and the miss that the next pass should leave.
    #[inline(always)]
    fn weigh(&mut self, error: Vector<R>, stiffness: f32, most_load: f32, acts: R::Mask, first: bool) -> (R, R) {
        let miss = error.length();
        let exerted = self.weight * miss;
        let mut expected = miss;
        if !first {
            // The secant through the last two passes tells how much of the miss the rest of the cap would close.
            let (closed, added) = (self.last_miss - miss, exerted - self.last_exerted);
            let give = (closed * added / added.mul_add(added, miss.constant(1.0))).at_least(0.0);
            expected = give.neg_mul_add(self.cap - exerted, miss).max(miss * (1.0 / 16.0)).min(miss * 2.0);
            self.last_exerted = exerted;
        }
        self.last_miss = miss;
        self.load = exerted.min(self.cap).at_most(most_load);
        self.weight = (self.cap / expected).at_most(stiffness);
        (self.error, self.acting) = (error, self.weight.only(acts));
        (miss, expected)
    }
}

fn pull_stiffness(ball: usize) -> f32 {
    if has(FEET | CORE, ball) { BEARING_STIFFNESS } else { HOLD_STIFFNESS }
}

fn turn_stiffness(joint: usize) -> f32 {
    if has(FEET, joint) { SOLE_STIFFNESS } else { TURN_STIFFNESS }
}

fn most_torque(joint: usize) -> f32 {
    if has((TRUNK | LEGS) & !FEET, joint) { TRUNK_TORQUE } else { LIMB_TORQUE }
}

/// Gentle at first, so that a foot travels to its place, and without bound as `grip` reaches 1.
#[inline(always)]
fn planting_force<R: Real>(grip: R) -> R {
    let grip = grip.at_least(0.0).at_most(1.0);
    grip * grip * LANDING_PULL / (-grip + 1.0).at_least(LANDING_PULL / PLANTED_PULL)
}
