//! Places on a line between two points, such as a bone or a capsule's core. It speaks glam's types.
//!
//! A place is 0 at the first end, and 1 at the second.

use glam::Vec3;

/// Its two ends, which may be the same.
pub type Line = [Vec3; 2];

/// The point at a place.
#[inline]
pub fn at(line: Line, along: f32) -> Vec3 {
    line[0] + (line[1] - line[0]) * along
}

/// The place that is nearest to a point.
#[inline]
pub fn along(line: Line, point: Vec3) -> f32 {
    let run = line[1] - line[0];
    (run.dot(point - line[0]) / run.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0)
}

/// The point that is nearest to another.
#[inline]
pub fn nearest(line: Line, point: Vec3) -> Vec3 {
    at(line, along(line, point))
}

/// The place on `line` that is nearest to `other`.
#[inline]
pub fn along_to_line(line: Line, other: Line) -> f32 {
    let (run, way) = (line[1] - line[0], (other[1] - other[0]).normalize_or_zero());
    // Seen down the other line, that is a point. Clamping to each in turn then deals with their ends.
    let across = run - way * way.dot(run);
    let free = across.dot(other[0] - line[0]) / across.length_squared().max(f32::MIN_POSITIVE);
    along(line, nearest(other, at(line, free.clamp(0.0, 1.0))))
}
