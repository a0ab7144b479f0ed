//! A part's surface, stretched over its rings.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::description::{Block, Form, Hollow};
use super::patch::{Patch, shares};

/// Metres. How far a facet may lie inside the true surface: under a pixel until the view is closer than half the body.
const SAG: f32 = 0.000_45;
/// Metres. A thinner part, such as a finger's, is rounded once less.
const SLIM: f32 = 0.015;

#[derive(Clone, Copy)]
struct Ring {
    centre: Vec3,
    radii: Vec2,
}

impl Ring {
    fn lerp(self, other: Ring, share: f32) -> Ring {
        Ring { centre: self.centre.lerp(other.centre, share), radii: self.radii.lerp(other.radii, share) }
    }
}

pub struct Loft {
    rings: Vec<Ring>,
    along: Vec3,
    squareness: f32,
    hollows: Vec<Hollow>,
    /// Vertices round a ring.
    sides: usize,
}

impl Loft {
    pub fn new(block: &Block) -> Loft {
        let along = Vec3::from(block.along).normalize();
        match &block.shape {
            &Form::Ball(radius) => {
                let ring =
                    |(sin, cos): (f32, f32)| Ring { centre: -radius * cos * along, radii: Vec2::splat(radius * sin) };
                let rings = shares(sides(radius) / 2).map(|share| ring((PI * share).sin_cos())).collect();
                Loft { rings, along, squareness: 2.0, hollows: Vec::new(), sides: sides(radius) }
            }
            Form::Loft { squareness, rings, hollows } => {
                let ring = |&[x, y, z, wide, deep]: &[f32; 5]| Ring {
                    centre: Vec3::new(x, y, z),
                    radii: Vec2::new(wide, deep),
                };
                let mut rings: Vec<Ring> = rings.iter().map(ring).collect();
                let radius = rings.iter().map(|ring| ring.radii.max_element()).fold(0.0, f32::max);
                rings.insert(0, Ring { radii: Vec2::ZERO, ..rings[0] });
                rings.push(Ring { radii: Vec2::ZERO, ..rings[rings.len() - 1] });
                // Hollows are small beside the part, and need a finer mesh than its outline does.
                let fine = usize::from(!hollows.is_empty());
                let rings = (0..1 + usize::from(radius > SLIM) + fine).fold(rings, |rings, _| cut_corners(&rings));
                Loft { rings, along, squareness: *squareness, hollows: hollows.clone(), sides: sides(radius) << fine }
            }
        }
    }

    pub fn patch(&self) -> Patch {
        let wide = self.along.cross(Vec3::Y).normalize_or(Vec3::X);
        let deep = self.along.cross(wide);
        let section = |side: usize| {
            let direction = Vec2::from_angle(TAU * side as f32 / self.sides as f32);
            direction / direction.abs().powf(self.squareness).element_sum().powf(self.squareness.recip())
        };
        let section: Vec<Vec2> = (0..self.sides).map(section).collect();
        let vertex = |ring: &Ring, unit: Vec2| {
            let offset = unit.x * ring.radii.x * wide + unit.y * ring.radii.y * deep;
            let point = ring.centre + offset;
            if offset.z > 0.0 { point - self.dent(point.xy()) * Vec3::Z } else { point }
        };
        let row = |ring| section.iter().map(|&unit| vertex(ring, unit)).collect();
        Patch::tube(&self.rings.iter().map(row).collect::<Vec<_>>())
    }

    /// The point on the front of an upright loft that has this x and y.
    pub fn front(&self, at: Vec2) -> Vec3 {
        let above = self.rings.partition_point(|ring| ring.centre.y < at.y);
        let (low, high) = (self.rings[above - 1], self.rings[above]);
        let ring = low.lerp(high, (at.y - low.centre.y) / (high.centre.y - low.centre.y));
        let across = ((at.x - ring.centre.x) / ring.radii.x).abs().powf(self.squareness);
        at.extend(ring.centre.z + ring.radii.y * (1.0 - across).powf(self.squareness.recip()) - self.dent(at))
    }

    fn dent(&self, at: Vec2) -> f32 {
        let depth = |hollow: &Hollow, at: Vec2| {
            hollow.depth * (-((at - Vec2::from(hollow.at)) / Vec2::from(hollow.radii)).length_squared()).exp()
        };
        self.hollows.iter().map(|hollow| depth(hollow, at) + depth(hollow, Vec2::new(-at.x, at.y))).sum()
    }
}

/// A side of a polygon with n sides sags by r π² / 2n². A multiple of 4 keeps both mirror planes.
fn sides(radius: f32) -> usize {
    ((PI * (0.5 * radius / SAG).sqrt()) as usize).next_multiple_of(4)
}

/// Chaikin's subdivision, which never overshoots its control points. The ends stay.
fn cut_corners(rings: &[Ring]) -> Vec<Ring> {
    let mut cut: Vec<Ring> =
        rings.windows(2).flat_map(|pair| [0.25, 0.75].map(|share| pair[0].lerp(pair[1], share))).collect();
    let last = cut.len() - 1;
    (cut[0], cut[last]) = (rings[0], rings[rings.len() - 1]);
    cut
}
