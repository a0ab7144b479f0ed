//! A few forces between parts of the body, each just enough to keep a gap open.
//!
//! The sweep inward says how the body gives under each. That leaves a few unknowns, which projected Gauss-Seidel solves.

use super::algebra::{Vector, each};
use super::blank::{Blank, blank};
use super::lanes::members;
use super::real::Real;
use super::stiffness::Spatial;
use super::tree_solver::Sweep;
use crate::joint::{CARRIER, JOINTS};
use crate::rig::plan::Layout;

pub(super) const FORCES: usize = 9;
/// The first so many are all that most bodies have.
pub(super) const USUAL_FORCES: usize = 6;
/// m/N. A hand's whole pull sinks it by 0.7 mm.
pub(super) const GIVE: f32 = 7e-7;
/// N. Pins and planted feet win.
pub(super) const MOST_FORCE: f32 = 4000.0;
const ROUNDS: usize = 4;

/// Each joint and those that it hangs from, as bits.
const PATHS: [u32; JOINTS] = {
    let (mut paths, mut joint) = ([1; JOINTS], 1);
    while joint < JOINTS {
        paths[joint] = paths[CARRIER[joint]] | 1 << joint;
        joint += 1;
    }
    paths
};

pub(super) struct ContactForces<R> {
    /// The forces that are in use, those that reach each joint, and the joints that each reaches, as bits.
    used: u32,
    reaching: [u32; JOINTS],
    reached: [u32; FORCES],
    /// m.
    gaps: [R; FORCES],
    /// What a unit of each force does at each joint. At first it is a push about the joint's centre. Once that has been
    /// passed on, `angular` is the torque on each coordinate and `linear` the step that it gives.
    effects: [[Spatial<R>; FORCES]; JOINTS],
    /// What is left of each at the pelvis.
    left: [Vector<R>; FORCES],
}
blank!(ContactForces: gaps, effects, left;; used, reaching, reached);

impl<R: Real> ContactForces<R> {
    #[inline(always)]
    pub fn clear(&mut self, zero: R) {
        (self.used, self.reaching, self.gaps) = (0, [0; _], [zero; _]);
    }

    /// Brings in a force that will push on some joints, given as bits.
    #[inline(always)]
    pub fn open(&mut self, force: usize, gap: R, joints: u32) {
        self.reached[force] = members(joints).fold(1, |reached, joint| reached | PATHS[joint]);
        (self.used, self.gaps[force]) = (self.used | 1 << force, gap);
        for joint in members(self.reached[force]) {
            self.reaching[joint] |= 1 << force;
            self.effects[joint][force] = Spatial::blank(gap.constant(0.0));
        }
    }

    /// Adds to what a unit of a force does, at the end of a lever from a joint's centre.
    #[inline(always)]
    pub fn push(&mut self, force: usize, joint: usize, push: Vector<R>, lever: Vector<R>) {
        self.effects[joint][force] = self.effects[joint][force].with_force(push, lever);
    }

    /// Adds the forces to a sweep that has come inward. Returns the `active` lanes in which there are any.
    #[inline(always)]
    pub fn solve(&mut self, layout: &Layout, sweep: &mut Sweep<R>, active: R::Mask) -> R::Mask {
        self.transmit(layout, sweep);
        let mut closes = active & !active;
        for force in members(self.used) {
            self.gaps[force] = self.left[force].dot_add(sweep.drift, self.gaps[force]);
            closes = closes | active & self.gaps[force].under(0.0);
        }
        if R::bitmask(closes) == 0 {
            return closes;
        }

        let zero = self.gaps[0].constant(0.0);
        // How far a unit of one force opens another's gap.
        let (mut opens, mut drifts) = ([[zero; FORCES]; FORCES], [Vector([zero; 3]); FORCES]);
        for one in members(self.used) {
            drifts[one] = sweep.mass.solve(self.left[one]);
            for other in members(self.used & ((2 << one) - 1)) {
                let mut sums = each!(i => self.left[one].0[i] * drifts[other].0[i]);
                for joint in members(self.reached[one] & self.reached[other] & layout.moving) {
                    let (steps, torques) = (self.effects[joint][one].linear, self.effects[joint][other].angular);
                    sums = each!(i => steps.0[i].mul_add(torques.0[i], sums[i]));
                }
                (opens[one][other], opens[other][one]) = (Vector(sums).sum(), Vector(sums).sum());
            }
        }
        let sizes = match self.used >> USUAL_FORCES {
            0 => relax::<R, USUAL_FORCES>(&opens, &self.gaps),
            _ => relax::<R, FORCES>(&opens, &self.gaps),
        };
        for force in members(self.used) {
            if R::bitmask(active & sizes[force].over(0.0)) != 0 {
                sweep.drift = drifts[force].mul_add(sizes[force], sweep.drift);
                for joint in members(self.reached[force] & layout.moving) {
                    for (freedom, step) in sweep.freedoms[joint].iter_mut().zip(&self.effects[joint][force].linear.0) {
                        freedom.step = step.mul_add(sizes[force], freedom.step);
                    }
                }
            }
        }
        closes
    }

    /// Follows a unit of each force in to the pelvis, and adds to its gap what the joints' own steps do.
    ///
    /// The way in is one long chain of arithmetic, so the forces go abreast.
    #[inline(always)]
    fn transmit(&mut self, layout: &Layout, sweep: &Sweep<R>) {
        for joint in (0..JOINTS).rev() {
            let freedoms = &sweep.freedoms[joint];
            for force in members(self.reaching[joint]) {
                let mut push = self.effects[joint][force];
                let torques = Vector(sweep.relieve(layout, joint, &mut push));
                if super::has(layout.moving, joint) {
                    let steps = Vector(each!(i => torques.0[i] * freedoms[i].give));
                    self.effects[joint][force] = Spatial { angular: torques, linear: steps };
                    self.gaps[force] = torques.dot_add(Vector(each!(i => freedoms[i].step)), self.gaps[force]);
                }
                match joint {
                    0 => self.left[force] = push.linear,
                    _ => self.effects[CARRIER[joint]][force] = self.effects[CARRIER[joint]][force].plus(push),
                }
            }
        }
    }
}

/// The forces that keep the first `COUNT` gaps open.
#[inline(always)]
fn relax<R: Real, const COUNT: usize>(opens: &[[R; FORCES]; FORCES], gaps: &[R; FORCES]) -> [R; FORCES] {
    let mut sizes = [gaps[0].constant(0.0); FORCES];
    let mut firmness = sizes;
    for one in 0..COUNT {
        firmness[one] = gaps[0].constant(-1.0) / (opens[one][one] + GIVE);
    }
    for _ in 0..ROUNDS {
        for one in 0..COUNT {
            let mut gap = gaps[one];
            // The force that was found last comes last, so that the rest need not wait for it.
            for later in 1..COUNT {
                gap = opens[one][(one + later) % COUNT].mul_add(sizes[(one + later) % COUNT], gap);
            }
            sizes[one] = (gap * firmness[one]).at_least(0.0).at_most(MOST_FORCE);
        }
    }
    sizes
}
