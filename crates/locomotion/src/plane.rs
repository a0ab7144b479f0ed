//! Directions over the ground. A heading is radians from forward toward the left.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3};

/// For the left and the right: the sign of a way outward.
pub const OUTWARD: [f32; 2] = [1.0, -1.0];

pub fn yaw(heading: f32) -> Quat {
    Quat::from_rotation_y(heading)
}

pub fn ahead(heading: f32) -> Vec3 {
    let (sin, cos) = heading.sin_cos();
    Vec3::new(sin, 0.0, cos)
}

pub fn left_of(ahead: Vec3) -> Vec3 {
    Vec3::new(ahead.z, 0.0, -ahead.x)
}

pub fn heading_of(vector: Vec3) -> f32 {
    vector.x.atan2(vector.z)
}

/// The short way round from one heading to another.
pub fn between(from: f32, to: f32) -> f32 {
    let turn = to - from;
    if turn.abs() > PI { turn - TAU * (turn / TAU).round() } else { turn }
}

pub fn flat(vector: Vec3) -> Vec3 {
    vector.with_y(0.0)
}

/// The share of its way that something which lags by `lag` seconds goes in `seconds`.
pub fn catching_up(seconds: f32, lag: f32) -> f32 {
    seconds / (seconds + lag)
}

/// The smaller of two numbers, with the corner between them rounded over `width`.
pub fn soft_min(a: f32, b: f32, width: f32) -> f32 {
    let overlap = (width - (a - b).abs()).max(0.0);
    a.min(b) - overlap * overlap / (4.0 * width).max(f32::MIN_POSITIVE)
}
