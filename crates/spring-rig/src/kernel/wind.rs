//! What wind and a jolt do to each ball.

use super::algebra::Vector;
use super::lanes::{Lanes, has};
use super::real::Real;
use crate::anatomy::ARMS;
use crate::joint::{BALLS, Ball};

/// 1/m: a limp ball's acceleration over the square of the air's speed past it. A person has 0.7 m² of drag area.
const DRAG: f32 = 0.006;
/// The same for a ball with full tone. Tone is a spring of 70 N/m for each kilogram, far firmer than a person's
/// muscles, so these are larger, and more so for what is high and light.
#[rustfmt::skip]
const SAIL: [f32; BALLS] = [
    0.004, 0.012, 0.028, 0.04, 0.05,
    0.035, 0.03, 0.04, 0.06, 0.035, 0.03, 0.04, 0.06,
    0.004, 0.0, 0.0, 0.004, 0.0, 0.0,
    0.05, 0.09, 0.09, 0.0, 0.0,
];
/// How far a body leans into a steady wind, over how far that wind would bend it.
const LEAN: f32 = 1.35;
/// Likewise, a body with full tone is made to feel a jolt this many times over at its head.
const LURCH: f32 = 40.0;

pub(super) struct Weather<R> {
    flows: [Vector<R>; 3],
    braced: Vector<R>,
    jolt: Vector<R>,
    /// 1 or 0.
    windy: R,
}

impl<R: Real> Weather<R> {
    #[inline(always)]
    pub fn of(lanes: &Lanes<R>) -> Self {
        let felt = lanes.number(|puppet| f32::from(puppet.drives.blown && puppet.drives.enabled()));
        let flows = super::algebra::each!(i => Vector::of(lanes.of_puppets(|puppet| puppet.around.air.flows[i])));
        Weather {
            flows,
            braced: Vector::of(lanes.of_puppets(|puppet| puppet.around.air.braced)) * felt,
            jolt: -Vector::of(lanes.of_puppets(|puppet| puppet.around.acceleration)) * felt,
            windy: felt.only(flows[0].dot(flows[0]).over(0.0)),
        }
    }

    #[inline(always)]
    pub fn acceleration(&self, ball: usize, velocity: Vector<R>, tone: R) -> Vector<R> {
        let is_left = Ball::ALL[ball] < Ball::ALL[ball].opposite();
        let flow = self.flows[if has(ARMS, ball) { 2 - usize::from(is_left) } else { 0 }];
        let past = velocity.neg_mul_add(-tone + 1.0, flow);
        let blown = past * (past.length() * (tone * (SAIL[ball] - DRAG) + DRAG) * self.windy);
        let leaning = tone * if has(ARMS, ball) { 0.0 } else { LEAN * SAIL[ball] };
        self.jolt.mul_add(tone * (LURCH * SAIL[ball]) + 1.0, self.braced.neg_mul_add(leaning, blown))
    }
}
