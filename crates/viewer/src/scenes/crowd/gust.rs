//! Gusts that cross the field one after another.

use std::f32::consts::PI;

use glam::Vec3;
use spring_rig::Ball;

/// The way it blows: across the screen, where a lean shows best.
const HEADING: Vec3 = Vec3::new(0.96, 0.0, -0.28);
/// m/s.
const SPEED: f32 = 6.0;
/// Metres from a gust's front to its back.
const DEPTH: f32 = 6.0;
/// Metres from one gust to the next: time enough for a body to go back to sleep.
const SPACING: f32 = 42.0;
/// Metres upwind of the origin at which a gust starts, so that it is soon in view.
const START: f32 = 9.0;
/// Metres by which the front weaves, and radians of that weave in a metre.
const WEAVE: (f32, f32) = (1.5, 0.22);
/// Newtons on each ball at a gust's height, on a body of the usual size. The windward arm is left out, since nothing
/// would keep it from passing through the trunk.
const FORCES: [(Ball, f32); 3] = [(Ball::Chest, 700.0), (Ball::Head, 480.0), (Ball::LeftWrist, 120.0)];

#[derive(Default)]
pub struct Gust {
    /// Metres, round and round from 0 to [`SPACING`].
    travelled: f32,
}

impl Gust {
    pub fn advance(&mut self, dt: f32) {
        self.travelled = (self.travelled + SPEED * dt) % SPACING;
    }

    /// The force on each ball of a body that stands at `place`. Between gusts there are none.
    pub fn forces(&self, place: Vec3) -> impl Iterator<Item = (Ball, Vec3)> {
        let downwind = place.dot(HEADING) + WEAVE.0 * (WEAVE.1 * place.z).sin();
        let behind_front = (self.travelled - START - downwind).rem_euclid(SPACING);
        let strength = (behind_front < DEPTH).then(|| (PI * behind_front / DEPTH).sin().powi(2));
        strength.into_iter().flat_map(|strength| FORCES.map(|(ball, force)| (ball, HEADING * force * strength)))
    }
}
