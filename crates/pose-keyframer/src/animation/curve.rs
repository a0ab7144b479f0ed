//! Cubic curves from one key to the next, shaped by the keys on either side.

use glam::{Quat, Vec3};
use spring_rig::{Transform, smoothstep};

use crate::Easing;

/// The pacing of a span. Of four keys in a row, the span lies between the middle two.
#[derive(Clone, Copy)]
pub(super) struct Pacing {
    /// The frames from each key to the next. 0 where there is no outer key.
    pub gaps: [f32; 3],
    /// Of the first three keys.
    pub easings: [Easing; 3],
}

/// The three legs of a cubic Bézier's control polygon.
#[derive(Clone, Copy, PartialEq)]
struct Legs([Vec3; 3]);

/// How much of each leg has been gone: the cumulative Bernstein basis. With it is the share of the time.
#[derive(Clone, Copy)]
pub(super) struct Progress([f32; 3], pub f32);

impl Pacing {
    /// `share` runs from 0 to 1 over the span.
    pub fn progress(&self, share: f32) -> Progress {
        let s = if self.easings[1] == Easing::Hold { 0.0 } else { share };
        Progress([1.0 - (1.0 - s).powi(3), smoothstep(s), s.powi(3)], s)
    }

    /// The first and last legs, from the steps between the four keys.
    fn outer_legs(&self, steps: [Vec3; 3]) -> [Vec3; 2] {
        if self.easings[1] == Easing::Linear {
            return [steps[1] / 3.0; 2];
        }
        let speed = |span: usize| match self.gaps[span] > 0.0 && self.easings[span] != Easing::Hold {
            true => steps[span] / self.gaps[span],
            false => Vec3::ZERO,
        };
        [1, 2].map(|key| match self.easings[key] {
            Easing::Ease => Vec3::ZERO,
            _ => through(speed(key - 1), speed(key)) * self.gaps[1] / 3.0,
        })
    }

    fn legs(&self, points: [Vec3; 4]) -> Legs {
        let steps = [0, 1, 2].map(|span| points[span + 1] - points[span]);
        let [first, last] = self.outer_legs(steps);
        Legs([first, steps[1] - first - last, last])
    }
}

/// The velocity through a key, from the mean velocities before and after it.
///
/// Along a line this is their harmonic mean, which never overshoots (Fritsch and Butland, 1984): it is zero where the
/// motion turns back or rests. Being free of axes, it rounds a corner alike on every rig and keeps a hinge a hinge.
fn through(before: Vec3, after: Vec3) -> Vec3 {
    let (a, b) = (before.length(), after.length());
    if a + b > 0.0 { (before * b + after * a) / (a + b) } else { Vec3::ZERO }
}

impl Legs {
    const STILL: Legs = Legs([Vec3::ZERO; 3]);

    fn at(&self, Progress(shares, _): Progress) -> Vec3 {
        (0..3).map(|leg| self.0[leg] * shares[leg]).sum()
    }
}

pub(super) struct NumberCurve {
    from: f32,
    legs: Legs,
}

impl NumberCurve {
    pub fn new(pacing: &Pacing, values: [f32; 4]) -> NumberCurve {
        NumberCurve { from: values[1], legs: pacing.legs(values.map(|value| Vec3::X * value)) }
    }

    pub fn at(&self, progress: Progress) -> f32 {
        self.from + self.legs.at(progress).x
    }
}

/// Its rotation is a cumulative quaternion Bézier (Kim, Kim and Shin, 1995), whose legs are rotation vectors.
pub(super) struct Curve {
    from: Transform,
    translation: Legs,
    rotation: Legs,
    scale: Legs,
}

impl Curve {
    pub fn new(pacing: &Pacing, keys: [Transform; 4]) -> Curve {
        let turns = [0, 1, 2].map(|span| turn_between(&keys[span], &keys[span + 1]));
        let [first, last] = pacing.outer_legs(turns.map(log));
        let middle = Quat::from_scaled_axis(-first) * turns[1] * Quat::from_scaled_axis(-last);
        Curve {
            from: keys[1],
            translation: pacing.legs(keys.map(|key| key.translation.into())),
            rotation: Legs([first, log(middle), last]),
            scale: pacing.legs(keys.map(|key| key.scale.into())),
        }
    }

    pub fn at(&self, progress: Progress) -> Transform {
        let turn = |leg: usize| Quat::from_scaled_axis(self.rotation.0[leg] * progress.0[leg]);
        let still = self.rotation == Legs::STILL || progress.0[0] == 0.0;
        let from = Quat::from_array(self.from.rotation);
        Transform {
            translation: (Vec3::from(self.from.translation) + self.translation.at(progress)).into(),
            rotation: if still { from } else { (from * turn(0) * turn(1) * turn(2)).normalize() }.into(),
            scale: (Vec3::from(self.from.scale) + self.scale.at(progress)).into(),
        }
    }
}

/// The short way, in the bone's own frame.
fn turn_between(from: &Transform, to: &Transform) -> Quat {
    if from.rotation == to.rotation {
        Quat::IDENTITY
    } else {
        short(Quat::from_array(from.rotation).conjugate() * Quat::from_array(to.rotation))
    }
}

pub(super) fn short(turn: Quat) -> Quat {
    if turn.w < 0.0 { -turn } else { turn }
}

/// The rotation vector. By the arc tangent, which unlike the arc cosine keeps small angles.
pub(super) fn log(turn: Quat) -> Vec3 {
    let sine = turn.xyz().length();
    if sine > 0.0 { turn.xyz() * (2.0 * sine.atan2(turn.w) / sine) } else { Vec3::ZERO }
}
