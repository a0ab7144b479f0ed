//! Cameras, and where one stands to keep the whole subject in the picture.

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};

use super::Ground;
use crate::state::View;

/// Radians, from top to bottom: a portrait lens, which does not swell the nearer limbs.
const FIELD_OF_VIEW: f32 = 0.45;
/// The share of the picture's width or height that the subject may fill.
const FILL: f32 = 0.88;
/// Subject sizes. One that travels further is followed, since a fixed camera would have to stand far back.
const FURTHEST_WANDER: f32 = 0.9;
/// The camera follows the subject's mean place over this many frames each way.
const FOLLOW_FRAMES: usize = 15;
/// Subject sizes behind it that are still drawn.
const SCENERY_DEPTH: f32 = 60.0;

#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub eye: Vec3,
    /// Columns: right, up, and toward the viewer.
    pub axes: Mat3,
    /// Radians, from top to bottom.
    pub field_of_view: f32,
    /// The nearest and the furthest that is drawn.
    pub depth_range: [f32; 2],
}

impl From<&View> for Camera {
    fn from(view: &View) -> Camera {
        let axes = Mat3::from_cols(view.right, view.up, -view.ahead);
        Camera { eye: view.eye, axes, field_of_view: view.field_of_view(), depth_range: view.depth_range }
    }
}

impl Camera {
    /// Degrees that it usually looks down.
    pub const PITCH: f32 = 9.74;

    /// Fills a picture of `size` pixels with these points, from `yaw` degrees toward the ground's left.
    pub fn framing(ground: Ground, size: [u32; 2], yaw: f32, points: &[Vec3]) -> Camera {
        Camera::tracking(ground, size, [yaw, Camera::PITCH], 1, |_| points.to_vec())[0]
    }

    /// A camera for each frame. `outline` gives the points to hold in one.
    pub fn tracking(
        ground: Ground,
        size: [u32; 2],
        [yaw, pitch]: [f32; 2],
        frames: usize,
        mut outline: impl FnMut(usize) -> Vec<Vec3>,
    ) -> Vec<Camera> {
        let subject = super::bounds(outline(0)).map_or(ground.size, |[low, high]| low.distance(high).min(ground.size));
        let middle = |frame| {
            let points = outline(frame);
            (points.iter().sum::<Vec3>() / points.len().max(1) as f32).reject_from_normalized(ground.axes.y_axis)
        };
        let track = follow(&(0..frames).map(middle).collect::<Vec<_>>(), FURTHEST_WANDER * subject);

        let axes = ground.axes * Mat3::from_rotation_y(yaw.to_radians()) * Mat3::from_rotation_x(-pitch.to_radians());
        // A point is in view if |xy − eye.xy| ≤ slope (eye.z − z), so the extremes of xy ± slope z decide.
        let slope = FILL * (0.5 * FIELD_OF_VIEW).tan() * Vec2::new(size[0] as f32 / size[1] as f32, 1.0);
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
        let depth_range = [0.5 * (back - high.z), back - low.z + SCENERY_DEPTH * ground.size];
        let eye = axes * low.midpoint(high).with_z(back);
        track.iter().map(|moved| Camera { eye: eye + moved, axes, field_of_view: FIELD_OF_VIEW, depth_range }).collect()
    }
}

/// Points for [`Camera::framing`] that take in a ball of this size.
pub fn around(centre: Vec3, radius: f32) -> Vec<Vec3> {
    Vec3::AXES.into_iter().flat_map(|axis| [centre + axis * radius, centre - axis * radius]).collect()
}

/// How far to move a camera for each of a subject's places. It stays put unless the subject strays further than this.
pub fn follow(places: &[Vec3], furthest: f32) -> Vec<Vec3> {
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
