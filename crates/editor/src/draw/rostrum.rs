//! A camera that keeps the whole subject in the picture.

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};
use three_d::{Camera, Viewport};

use super::Ground;

/// Radians, from top to bottom: a portrait lens, which does not swell the nearer limbs.
const FIELD_OF_VIEW: f32 = 0.45;
/// Radians that the camera looks down.
const TILT: f32 = 0.17;
/// The share of the picture's width or height that the subject may fill.
const FILL: f32 = 0.88;
/// Subject sizes. One that travels further is followed, since a fixed camera would have to stand far back.
const FURTHEST_WANDER: f32 = 0.9;
/// The camera follows the subject's mean place over this many frames each way.
const FOLLOW_FRAMES: usize = 15;
/// Subject sizes behind it that are still drawn.
const SCENERY_DEPTH: f32 = 60.0;

pub struct Rostrum {
    viewport: Viewport,
    /// Columns: right, up, and toward the camera.
    axes: Mat3,
    /// For each frame, how far the camera has moved with the subject.
    track: Vec<Vec3>,
    /// On the camera's axes, before it has moved.
    eye: Vec3,
    depths: [f32; 2],
}

impl Rostrum {
    /// `outline` gives points in scene space that surround the subject in a frame.
    pub fn new(
        ground: Ground,
        viewport: Viewport,
        yaw: f32,
        frames: usize,
        outline: impl Fn(usize) -> Vec<Vec3>,
    ) -> Rostrum {
        let axes = ground.axes * Mat3::from_rotation_y(yaw.to_radians()) * Mat3::from_rotation_x(-TILT);
        let up = ground.axes.y_axis;
        let middle = |frame| {
            let points = outline(frame);
            (points.iter().sum::<Vec3>() / points.len().max(1) as f32).reject_from_normalized(up)
        };
        let track = follow(&(0..frames).map(middle).collect::<Vec<_>>(), FURTHEST_WANDER * ground.size);

        // A point is in view if |xy − eye.xy| ≤ slope (eye.z − z), so the extremes of xy ± slope z decide.
        let slope = FILL * (0.5 * FIELD_OF_VIEW).tan() * Vec2::new(viewport.aspect(), 1.0);
        let (mut low, mut high) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
        for (frame, moved) in track.iter().enumerate() {
            for point in outline(frame).into_iter().map(|point| axes.transpose() * (point - moved)) {
                low = low.min((point.xy() - slope * point.z).extend(point.z));
                high = high.max((point.xy() + slope * point.z).extend(point.z));
            }
        }
        if !(high - low).is_finite() {
            (low, high) = (Vec3::splat(-ground.size), Vec3::splat(ground.size));
        }
        let back = (0.5 * (high - low).xy() / slope).max_element().max(high.z + 0.1 * ground.size);
        let depths = [0.5 * (back - high.z), back - low.z + SCENERY_DEPTH * ground.size];
        Rostrum { viewport, axes, track, eye: low.midpoint(high).with_z(back), depths }
    }

    pub fn camera(&self, frame: usize) -> Camera {
        let ([near, far], eye) = (self.depths, self.axes * self.eye + self.track[frame]);
        let [eye, focus, up] =
            [eye, eye - far * self.axes.z_axis, self.axes.y_axis].map(|vector| vector.to_array().into());
        Camera::new_perspective(self.viewport, eye, focus, up, three_d::radians(FIELD_OF_VIEW), near, far)
    }
}

fn follow(places: &[Vec3], furthest: f32) -> Vec<Vec3> {
    if places.iter().all(|place| place.distance(places[0]) <= furthest) {
        return vec![Vec3::ZERO; places.len()];
    }
    // Near the ends the window shrinks on both sides, or the camera would lag there.
    let mean = |frame: usize| {
        let reach = FOLLOW_FRAMES.min(frame).min(places.len() - 1 - frame);
        places[frame - reach..=frame + reach].iter().sum::<Vec3>() / (2 * reach + 1) as f32
    };
    (0..places.len()).map(mean).collect()
}
