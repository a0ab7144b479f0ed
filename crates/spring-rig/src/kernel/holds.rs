//! The stiff forces: pulls, pins, turns and planted feet.
//!
//! Each is a very stiff spring with a cap on its force. A pass sees it as a plain spring whose stiffness is the cap
//! over the present miss (iteratively reweighted least squares).

use super::Substep;
use super::algebra::{Rotation, Vector};
use super::figure::Figure;
use super::home::Home;
use super::lanes::{Lanes, members};
use super::real::Real;
use crate::anatomy::ANKLES;
use crate::joint::{BALLS, JOINTS, Joint};
use crate::rig::Rig;
use crate::tuning::{FOOT_LEVER, HOLD_STIFFNESS, PIN_PULL, PLANTED_PULL, TAKE_HOLD_TIME, TURN_STIFFNESS, TURN_TORQUE};

/// m. A hold that misses by more asks for another pass.
const NEAR_ENOUGH: f32 = 0.0003;
/// m. A pin this near its point is holding, and one further off is hauling.
const PIN_HOLDS: f32 = 0.01;
/// N. A miss that the last pass left by its own curvature would pass for a huge load.
const MOST_LOAD: f32 = 4000.0;
/// N. A foot that is half-way to taking hold pulls with half of this.
const LANDING_PULL: f32 = 400.0;

#[derive(Clone, Copy)]
pub(super) struct Hold<R, Goal> {
    goal: Goal,
    cap: R,
    miss: R,
    /// The force or torque.
    pub effort: Vector<R>,
    pub weight: R,
    /// What the chain behind it bears.
    pub load: R,
}

pub(super) struct Holds<R> {
    pub pulled: u32,
    pub turned: u32,
    pub pulls: [Hold<R, Vector<R>>; BALLS],
    pub turns: [Hold<R, Rotation<R>>; JOINTS],
}

impl<R: Real> Holds<R> {
    #[inline(always)]
    pub fn blank(zero: R) -> Self {
        let (effort, goal) = (Vector([zero; 3]), Rotation::of([zero; 4]));
        Holds {
            pulled: 0,
            turned: 0,
            pulls: [Hold { goal: effort, cap: zero, miss: zero, effort, weight: zero, load: zero }; BALLS],
            turns: [Hold { goal, cap: zero, miss: zero, effort, weight: zero, load: zero }; JOINTS],
        }
    }

    /// Each substep of a frame goes an equal part of the way to the targets.
    #[inline(always)]
    pub fn aim(&mut self, rig: &Rig, lanes: &Lanes<R>, home: &Home<R>, figure: &Figure<R>, at: Substep) {
        let (zero, elapsed) = (lanes.zero, (at.start() + at.length) / TAKE_HOLD_TIME);
        let to_body = Rotation::constant(zero, rig.to_body().into());
        let presence = (lanes.of_puppets(|puppet| [puppet.drives.presence; 4])[0] + elapsed).ease(0.0, 1.0);
        let feet = 1 << ANKLES[0] | 1 << ANKLES[1];
        self.pulled = lanes.any(|puppet| puppet.drives.held) | feet;
        self.turned = lanes.any(|puppet| puppet.drives.turned) | feet;

        for ball in members(self.pulled) {
            let [x, y, z, cap] = lanes.of_puppets(|puppet| puppet.drives.targets[ball]);
            let target = to_body.rotate(Vector([x, y, z])).scaled(rig.scale()) - home.origin;
            let goal = target - (target - figure.points[ball]).scaled(1.0 - at.share());
            self.pulls[ball] = Hold::new(goal, cap * presence * presence, HOLD_STIFFNESS);
        }
        for joint in members(self.turned) {
            let target = Rotation::of(lanes.of_puppets(|puppet| puppet.drives.orientations[joint]));
            let [held, ..] = lanes.of_puppets(|puppet| [(puppet.drives.turned >> joint & 1) as f32; 4]);
            let frame = to_body * target * Rotation::constant(zero, rig.to_anatomy(Joint::ALL[joint]).into());
            let goal = figure.frames[joint].toward(frame, at.share());
            self.turns[joint] = Hold::new(goal, held * presence * presence * TURN_TORQUE, TURN_STIFFNESS);
        }
        self.plant_feet(lanes, home, elapsed);
    }

    #[inline(always)]
    fn plant_feet(&mut self, lanes: &Lanes<R>, home: &Home<R>, elapsed: f32) {
        let grips = lanes.of_puppets(|puppet| puppet.drives.grips);
        for (side, ankle) in ANKLES.into_iter().enumerate() {
            let shift = Vector::of(lanes.of_puppets(|puppet| puppet.rest().feet[side].shift));
            let turn = Rotation::of(lanes.of_puppets(|puppet| puppet.rest().feet[side].turn));
            let (place, face) = (grips[2 * side] + elapsed, grips[2 * side + 1] + elapsed);

            let (pull, planted) = (&mut self.pulls[ankle], place.over(0.0));
            pull.goal = Vector::pick(planted, home.points[ankle] + home.frames[0].rotate(shift), pull.goal);
            pull.cap = R::pick(planted, planting_force(place), pull.cap);
            let (hold, planted) = (&mut self.turns[ankle], face.over(0.0));
            hold.goal = Rotation::pick(planted, home.frames[0].conjugate(turn) * home.frames[ankle], hold.goal);
            hold.cap = R::pick(planted, planting_force(face) * FOOT_LEVER, hold.cap);
        }
    }

    /// Weighs each hold by its miss in `figure`. Where `eager` is clear, only planted feet and pins still act.
    ///
    /// Returns the lanes in which another pass would bring a hold much nearer.
    #[inline(always)]
    pub fn weigh(&mut self, figure: &Figure<R>, eager: R::Flags) -> R::Flags {
        let mut unsettled = eager & !eager;
        for ball in members(self.pulled) {
            let pull = &mut self.pulls[ball];
            let (error, earlier) = (pull.goal - figure.points[ball], pull.miss);
            let planted = pull.cap.over(0.5 * PLANTED_PULL);
            let pinned = pull.cap.over(0.9 * PIN_PULL) & error.length().under(PIN_HOLDS);
            pull.weigh(error, HOLD_STIFFNESS, MOST_LOAD, eager | planted | pinned);
            let closing = (eager | pinned) & pull.cap.over(0.0) & pull.miss.below(earlier * 0.6);
            unsettled = unsettled | (planted | closing) & pull.miss.over(NEAR_ENOUGH);
        }
        for joint in members(self.turned) {
            let turn = &mut self.turns[joint];
            let planted = turn.cap.over(0.5 * PLANTED_PULL * FOOT_LEVER);
            let error = (turn.goal * figure.frames[joint].inverse()).chord();
            turn.weigh(error, TURN_STIFFNESS, TURN_TORQUE, eager | planted);
        }
        unsettled
    }
}

impl<R: Real, Goal> Hold<R, Goal> {
    #[inline(always)]
    fn new(goal: Goal, cap: R, stiffness: f32) -> Self {
        let zero = cap.constant(0.0);
        Hold { goal, cap, miss: zero, effort: Vector([zero; 3]), weight: cap.constant(stiffness), load: zero }
    }

    #[inline(always)]
    fn weigh(&mut self, error: Vector<R>, stiffness: f32, most_load: f32, acts: R::Flags) {
        let miss = error.length();
        let over_miss = miss.inverse();
        // If a pass at the cap more than halved the miss, less than the cap will close it: hurry.
        let headroom = (self.miss * over_miss * 0.5).at_least(1.0).at_most(4.0);
        self.load = (self.weight * miss).least(self.cap).at_most(most_load);
        self.weight = (self.cap * over_miss * headroom * headroom).at_most(stiffness);
        self.effort = error * self.weight.only(acts);
        self.miss = miss;
    }
}

/// Gentle at first, so that a foot travels to its place, and without bound as `grip` reaches 1.
#[inline(always)]
fn planting_force<R: Real>(grip: R) -> R {
    let grip = grip.at_least(0.0).at_most(1.0);
    grip * grip * LANDING_PULL / (-grip + 1.0).at_least(LANDING_PULL / PLANTED_PULL)
}
