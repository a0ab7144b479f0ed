//! Asks of a shape what a walker must know. It speaks glam's types.

use glam::Vec3;

use super::Shape;
use super::convex::{Convex, clip};
use crate::segment::{Line, at};

/// Halvings, which find a place to a millionth of its line.
const HALVINGS: usize = 20;

/// A [`Shape`], ready to be measured against.
#[derive(Clone, Copy, Debug)]
pub struct Solid(Convex);

impl Solid {
    /// Of a shape that a stage would accept.
    pub fn of(shape: &Shape) -> Solid {
        Solid(Convex::of(shape))
    }

    /// How far a line is from it, and which way is out. Inside, the distance is negative.
    pub fn clearance(&self, line: Line) -> (f32, Vec3) {
        let plane = self.0.nearest(line);
        (plane.height(line), plane.normal)
    }

    /// The place at which a line first is in it, and the normal there.
    pub fn cast(&self, line: Line) -> Option<(f32, Vec3)> {
        let along = match self.0 {
            Convex::Cuboid { centre, turn, half } => {
                clip(line.map(|end| turn.inverse() * (end - centre)), half, None)?[0]
            }
            _ => {
                let nearest = Some(self.0.nearest(line)).filter(|nearest| nearest.height(line) <= 0.0)?;
                let halve = |[outside, inside]: [f32; 2], _| match outside.midpoint(inside) {
                    middle if self.0.distance(at(line, middle)) > 0.0 => [middle, inside],
                    middle => [outside, middle],
                };
                (0..HALVINGS).fold([0.0, nearest.along], halve)[0]
            }
        };
        // From a little outside, where rounding cannot choose another face.
        Some((along, self.0.facing(line, along - 0.01).normal))
    }
}
