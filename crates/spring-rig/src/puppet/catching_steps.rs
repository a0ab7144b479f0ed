//! Catching steps. A push that the feet cannot bear moves the place that the body springs back to, and the feet
//! step after it; then they walk back. Feet that are [lent](super::footwork) are left to the base pose.
//!
//! Vectors are level, left and forward, and in metres for an adult's legs.

use std::f32::consts::PI;

use glam::Vec2;

use crate::easing::smoothstep;
use crate::kernel::Quad;

/// m/s². What the ankles and hips bear with no step.
const BORNE: f32 = 1.8;
/// The share of a push beyond that which goes into a stagger. It is over 1, since a startled person oversteps.
const STARTLE: f32 = 1.5;
/// m/s². How quickly stepping takes the speed off.
const BRAKING: f32 = 1.5;
/// m/s. Over the first a body steps, and over the second it falls: shoves of about 37 and 120 N·s.
const STEPS: f32 = 0.35;
const FALLS: f32 = 2.1;
/// s, for a catching step and for a step back.
const SWING_TIME: [f32; 2] = [0.26, 0.42];
/// m.
const LIFT: f32 = 0.07;
/// m.
const STRADDLE: f32 = 0.08;
/// m. A foot left this far behind the body steps too.
const LEFT_BEHIND: f32 = 0.22;
/// m. The feet come no nearer to crossing than this.
const NARROWING: f32 = 0.03;
/// s. The body gathers itself before it walks back.
const PAUSE: f32 = 0.35;
/// m/s, and m.
const WALK_SPEED: f32 = 0.55;
const STRIDE: f32 = 0.36;
/// m/s. The walk back slows to this as it ends. At less, the last centimetres take half a second.
const ARRIVAL_SPEED: f32 = 0.2;
/// m. An alarmed body bends its knees.
const CROUCH: f32 = 0.05;

#[derive(Clone, Debug, Default)]
pub(crate) struct CatchingSteps {
    velocity: Vec2,
    /// Where the body is to be.
    sway: Vec2,
    /// From 0 to 1: how far the arms are out.
    alarm: f32,
    feet: [Vec2; 2],
    /// The side that stepped first.
    leading: usize,
    swing: Option<FootSwing>,
    /// Seconds since a stagger stopped. `None` while the body stands its ground.
    stopped: Option<f32>,
}

#[derive(Clone, Copy, Debug)]
struct FootSwing {
    side: usize,
    from: Vec2,
    to: Vec2,
    seconds: f32,
    /// From 0 to 1.
    progress: f32,
}

impl CatchingSteps {
    pub fn is_stepping(&self) -> bool {
        self.stopped.is_some()
    }

    pub fn is_idle(&self) -> bool {
        !self.is_stepping() && self.velocity == Vec2::ZERO
    }

    /// While it is alarmed and takes no steps itself: the velocity at which it would be carried off.
    pub fn stagger(&self) -> Option<Vec2> {
        let stopped = self.stopped.filter(|_| self.is_in_place())?;
        Some(if stopped == 0.0 { self.velocity } else { Vec2::ZERO })
    }

    fn is_in_place(&self) -> bool {
        self.swing.is_none() && [self.sway, self.feet[0], self.feet[1]] == [Vec2::ZERO; 3]
    }

    /// The body's shift and its alarm, then each foot's shift, for legs that are this share of an adult's.
    pub fn shifts(&self, legs: f32) -> [Quad; 3] {
        let foot = |side: usize| {
            let swing = self.swing.filter(|swing| swing.side == side);
            let lift = swing.map_or(0.0, |swing| LIFT * (PI * swing.progress).sin());
            [self.feet[side].x, lift, self.feet[side].y, 0.0].map(|metres| metres * legs)
        };
        let alarm = smoothstep(self.alarm);
        [[self.sway.x * legs, -CROUCH * alarm * legs, self.sway.y * legs, alarm], foot(0), foot(1)]
    }

    /// `acceleration` is what outside forces would give a free body. Returns the velocity of one that falls.
    pub fn pass(&mut self, seconds: f32, acceleration: Vec2, is_lent: bool) -> Option<Vec2> {
        let excess = acceleration - acceleration.clamp_length_max(BORNE);
        self.velocity = (self.velocity + excess * (STARTLE * seconds)).move_towards(Vec2::ZERO, BRAKING * seconds);
        let speed = self.velocity.length();
        if speed > FALLS {
            return Some(std::mem::take(self).velocity);
        }
        let begins = self.stopped.is_none_or(|stopped| stopped > 0.0) && speed > STEPS;
        let stopped = if begins { 0.0 } else { self.stopped? };
        let stopped = if speed > if stopped > 0.0 { STEPS } else { 0.0 } { 0.0 } else { stopped + seconds };

        let walked = (3.0 * (stopped - PAUSE)).clamp(0.0, 1.0)
            * WALK_SPEED.min(4.0 * self.sway.length() + ARRIVAL_SPEED)
            * seconds;
        if !(is_lent && self.is_in_place()) {
            self.sway = (self.sway + self.velocity * seconds).move_towards(Vec2::ZERO, walked);
            self.move_feet(seconds, begins, stopped > PAUSE);
        }
        self.alarm = (self.alarm + seconds * if speed > 0.1 { 5.0 * speed.min(1.0) } else { -1.3 }).clamp(0.0, 1.0);
        let is_home = self.is_in_place() && self.velocity == Vec2::ZERO;
        self.stopped = Some(stopped).filter(|_| !is_home || self.alarm > 0.0);
        None
    }

    fn move_feet(&mut self, seconds: f32, begins: bool, returning: bool) {
        if begins {
            self.leading = usize::from(self.velocity.x <= 0.0);
        }
        let ahead = (self.velocity.length() / (2.0 * BRAKING)).min(SWING_TIME[0]);
        let aim = match returning {
            true => self.sway.move_towards(Vec2::ZERO, STRIDE),
            false => self.sway + self.velocity * ahead,
        };
        let [left, right] = self.feet;
        // The foot that catches the body goes beyond it, and the other stays short of it.
        let spread = if returning { Vec2::ZERO } else { self.sway.clamp_length_max(STRADDLE) };
        let [left_aim, right_aim] = [0, 1].map(|side| if side == self.leading { aim + spread } else { aim - spread });
        let aims = [
            left_aim.with_x(left_aim.x.max(right.x - NARROWING)),
            right_aim.with_x(right_aim.x.min(left.x + NARROWING)),
        ];
        if self.swing.is_none() {
            let wants = [0, 1].map(|side| aims[side].distance(self.feet[side]));
            let side = if begins { self.leading } else { usize::from(wants[1] > wants[0]) };
            let must = match returning {
                true => wants[side] > STRIDE || aim == Vec2::ZERO && wants[side] > 0.0,
                false => begins || wants[side].min(self.feet[side].distance(self.sway)) > LEFT_BEHIND,
            };
            let (from, seconds) = (self.feet[side], SWING_TIME[usize::from(returning)]);
            self.swing = must.then_some(FootSwing { side, from, to: aims[side], seconds, progress: 0.0 });
        }
        let Some(swing) = &mut self.swing else { return };
        swing.progress += seconds / swing.seconds;
        if swing.progress < 0.6 {
            swing.to = aims[swing.side];
        }
        // It travels only while it is well off the floor.
        let travelled = smoothstep((swing.progress - 0.1) / 0.8);
        self.feet[swing.side] = if travelled < 1.0 { swing.from.lerp(swing.to, travelled) } else { swing.to };
        if swing.progress >= 1.0 {
            self.swing = None;
        }
    }
}
