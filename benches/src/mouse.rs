//! Where a hand on a mouse takes a wrist: strokes of uneven length and speed, with pauses, in whole pixels.

use glam::Vec3;
use spring_rig::Joint;

use crate::place;

const STROKES: usize = 24;
/// Metres: a pixel, when the body fills a window.
const PIXEL: f32 = 0.003;
/// Metres from the shoulder to the corners of the box that the strokes end in. It is within reach, and takes in a little of
/// the chest.
const BOX: [Vec3; 2] = [Vec3::new(-0.16, -0.3, 0.14), Vec3::new(0.2, 0.1, 0.28)];
/// Of a frame: how early or late the pointer is read.
const JITTER: f32 = 0.25;

/// A loop of about 15 s, with a point for each frame.
pub fn strokes() -> Vec<Vec3> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut end =
        || place(Joint::LeftShoulder) + BOX[0] + (BOX[1] - BOX[0]) * Vec3::new(rng.f32(), rng.f32(), rng.f32());
    let (ends, mut points) = ([(); STROKES].map(|()| end()), Vec::new());
    for (&from, &to) in ends.iter().zip(ends.iter().cycle().skip(1)) {
        let (frames, pause) = (rng.usize(14..45), rng.usize(..16));
        points.extend((0..frames + pause).map(|frame| {
            let t = ((frame as f32 + JITTER * (2.0 * rng.f32() - 1.0)) / frames as f32).clamp(0.0, 1.0);
            // The least jerk, as people move (Flash and Hogan, 1985).
            (from.lerp(to, t * t * t * (10.0 + t * (6.0 * t - 15.0))) / PIXEL).round() * PIXEL
        }));
    }
    points
}
