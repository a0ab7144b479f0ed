//! Gusts that cross the field one after another.

use std::f32::consts::PI;

use glam::Vec3;
use spring_rig::Wind;

/// The way it blows: across the screen, where a lean shows best.
const HEADING: Vec3 = Vec3::new(0.96, 0.0, -0.28);
/// m/s.
const SPEED: f32 = 6.0;
/// Metres from a gust's front to its back.
const DEPTH: f32 = 6.0;
/// Metres from one gust to the next: time enough for a body to go back to sleep.
const SPACING: f32 = 48.0;
/// Metres upwind of the origin at which a gust starts, so that it is soon in view.
const START: f32 = 9.0;
/// Metres by which the front weaves, and radians of that weave in a metre.
const WEAVE: (f32, f32) = (1.5, 0.22);
/// m/s, of the air in the middle of a gust.
const STRONGEST: f32 = 30.0;

#[derive(Default)]
pub struct Gust {
    /// Metres, round and round from 0 to [`SPACING`].
    travelled: f32,
}

impl Gust {
    pub fn advance(&mut self, dt: f32) {
        self.travelled = (self.travelled + SPEED * dt) % SPACING;
    }

    /// Where a body stands. Between gusts it is calm.
    pub fn wind(&self, place: Vec3) -> Wind {
        let downwind = place.dot(HEADING) + WEAVE.0 * (WEAVE.1 * place.z).sin();
        let behind_front = (self.travelled - START - downwind).rem_euclid(SPACING);
        let speed = if behind_front < DEPTH { STRONGEST * (PI * behind_front / DEPTH).sin() } else { 0.0 };
        Wind::new((HEADING * speed).into())
    }
}
