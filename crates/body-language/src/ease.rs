//! Numbers that change with no jump, alike at any frame rate.

use spring_rig::smoothstep;

/// Nearer than this, a follower has arrived.
const ARRIVED: f32 = 1e-4;
/// s. Rounds the corner where a fade is reversed midway.
const ROUNDING: f32 = 0.03;

/// Goes between 0 and 1 in a given time.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Fade {
    ramp: f32,
    pub value: f32,
}

impl Fade {
    pub fn at(value: f32) -> Fade {
        Fade { ramp: value, value }
    }

    pub fn pass(&mut self, is_on: bool, takes: f32, seconds: f32) -> f32 {
        if !self.is_settled(is_on) {
            self.ramp = (self.ramp + if is_on { seconds / takes } else { -seconds / takes }).clamp(0.0, 1.0);
            let behind = (self.value - smoothstep(self.ramp)) * (-seconds / ROUNDING).exp();
            self.value = smoothstep(self.ramp) + if behind.abs() > ARRIVED { behind } else { 0.0 };
        }
        self.value
    }

    pub fn is_settled(&self, is_on: bool) -> bool {
        [self.ramp, self.value] == [f32::from(is_on); 2]
    }
}

/// Follows a moving goal on a critically damped spring.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Damper {
    pub value: f32,
    speed: f32,
}

impl Damper {
    pub fn at(value: f32) -> Damper {
        Damper { value, speed: 0.0 }
    }

    /// It is nine tenths of the way after `takes` seconds.
    pub fn follow(&mut self, goal: f32, takes: f32, seconds: f32) -> f32 {
        let (rate, off) = (3.9 / takes, self.value - goal);
        if off.abs() < ARRIVED && self.speed.abs() < ARRIVED * rate {
            *self = Damper::at(goal);
        } else {
            // The closed form is (off + (speed + rate · off) t) e^(−rate · t).
            let (slope, kept) = (self.speed + rate * off, (-rate * seconds).exp());
            self.value = goal + (off + slope * seconds) * kept;
            self.speed = (self.speed - rate * slope * seconds) * kept;
        }
        self.value
    }

    pub fn is_at(&self, goal: f32) -> bool {
        self.value == goal && self.speed == 0.0
    }
}
