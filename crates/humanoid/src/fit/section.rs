//! Where a plane cuts a mesh, seen from a point inside the body.

use crate::median;
use glam::{Vec2, Vec3};

/// rad. Each extent is the median of five rays this far apart, so a seam, an eye or a buckle does not decide it.
const FAN: f32 = 0.2;
/// A bone need not run through the middle of its flesh, so the middle is sought this many times.
const ROUNDS: usize = 3;

/// The innermost outline round a point. Whatever is worn or held lies outside it.
pub(super) struct Section {
    origin: Vec3,
    axes: [Vec3; 2],
    /// Counter-clockwise round the flesh.
    edges: Vec<[Vec2; 2]>,
}

/// The middle of an outline, and half its size along each of the section's axes, where it is closed on both sides.
#[derive(Clone, Copy)]
pub(super) struct Oval {
    pub centre: Vec3,
    pub halves: [Option<f32>; 2],
}

impl Section {
    /// `axes` span the plane: they are of unit length, and at right angles.
    pub fn cut(triangles: impl Iterator<Item = [Vec3; 3]>, origin: Vec3, axes: [Vec3; 2]) -> Section {
        let normal = axes[0].cross(axes[1]);
        let edge = |corners: [Vec3; 3]| {
            let heights = corners.map(|corner| (corner - origin).dot(normal));
            let crossing = |rising: bool| {
                let mut sides = [(0, 1), (1, 2), (2, 0)].into_iter();
                let (a, b) = sides.find(|&(a, b)| (heights[a] < 0.0) == rising && (heights[b] < 0.0) != rising)?;
                let point = corners[a].lerp(corners[b], heights[a] / (heights[a] - heights[b])) - origin;
                Some(Vec2::new(point.dot(axes[0]), point.dot(axes[1])))
            };
            Some([crossing(false)?, crossing(true)?])
        };
        Section { origin, axes, edges: triangles.filter_map(edge).collect() }
    }

    pub fn oval(&self) -> Oval {
        let (mut centre, mut halves) = (Vec2::ZERO, [None; 2]);
        for axis in [1, 0].repeat(ROUNDS) {
            let way = Vec2::AXES[axis];
            let extents = self.extent(centre, way).zip(self.extent(centre, -way));
            centre += extents.map_or(Vec2::ZERO, |(ahead, behind)| way * (ahead - behind) / 2.0);
            halves[axis] = extents.map(|(ahead, behind)| ahead.midpoint(behind));
        }
        Oval { centre: self.origin + centre.x * self.axes[0] + centre.y * self.axes[1], halves }
    }

    /// How far the flesh reaches from a point of the plane.
    pub fn extent(&self, from: Vec2, way: Vec2) -> Option<f32> {
        let rays = [-2.0, -1.0, 0.0, 1.0, 2.0].map(|step| self.exit(from, Vec2::from_angle(step * FAN).rotate(way)));
        median(rays.into_iter().map(|exit| exit.unwrap_or(f32::INFINITY))).filter(|extent| extent.is_finite())
    }

    /// Only a face that looks away counts, so a ray passes out of a mouth, and into an overlapping part, unhindered.
    fn exit(&self, from: Vec2, way: Vec2) -> Option<f32> {
        let hit = |&[a, b]: &[Vec2; 2]| {
            let (a, b) = (a - from, b - from);
            (way.perp_dot(a) <= 0.0 && way.perp_dot(b) > 0.0).then(|| a.perp_dot(b) / way.perp_dot(b - a))
        };
        self.edges.iter().filter_map(hit).filter(|&distance| distance > 0.0).reduce(f32::min)
    }
}
