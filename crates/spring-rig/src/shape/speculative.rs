//! Which planes a moving capsule should keep in front of, to stay out of one solid for a step.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::convex::{Convex, SupportPlane};
use crate::segment::{Line, at};

/// As shares of the capsule's radius: how deep a graze may go unanswered, and how near two touches count as one.
const GRAZE: f32 = 0.05;
const SAME_PLACE: f32 = 0.4;
/// The cosine between normals that count as one: 0.8°.
const SAME_WAY: f32 = 0.9999;
const MOST_ADVANCES: usize = 8;

/// A capsule, and what is expected of it in a step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SweptCapsule {
    pub line: Line,
    pub radius: f32,
    /// Of each end.
    pub moves: Line,
}

impl SweptCapsule {
    pub fn solid(&self) -> Convex {
        Convex::Capsule { line: self.line, radius: self.radius }
    }

    /// The centre and radius of a ball round all its way.
    pub fn bound(&self) -> (Vec3, f32) {
        let moved = self.moves[0].length_squared().max(self.moves[1].length_squared()).sqrt();
        (at(self.line, 0.5), self.line[0].distance(self.line[1]) / 2.0 + self.radius + moved)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SpeculativeContact {
    pub facing: SupportPlane,
    /// What the expected move would leave.
    pub gap: f32,
    /// That, and a little more for all but the nearest place.
    pub urgency: f32,
}

/// The planes that the limb would end within `margin` of. `drift` gives the move of a point of the solid.
pub(crate) fn speculative_contacts(
    limb: &SweptCapsule,
    solid: &Convex,
    drift: impl Fn(Vec3) -> Vec3,
    margin: f32,
) -> ArrayVec<SpeculativeContact, 3> {
    let mut found = ArrayVec::new();
    let first = solid.nearest(limb.line);
    let drifted = drift(first.point);
    let (moves, gap) = (limb.moves.map(|end| end - drifted), first.height(limb.line) - limb.radius);
    if gap > margin + moves[0].length().max(moves[1].length()) {
        return found;
    }
    let (line, nearest) = advance(&SweptCapsule { moves, ..*limb }, solid, first);
    let mut offer = |facing: SupportPlane, handicap: f32| {
        let now = facing.height(limb.line) - limb.radius;
        let then = now + facing.normal.dot(at(moves, facing.along));
        // A plane that the limb is behind, while it is clear of the solid, is not one that it is coming at.
        if now.min(then) < margin && now > gap.min(0.0) - GRAZE * limb.radius {
            found.push(SpeculativeContact { facing, gap: then, urgency: then + handicap });
        }
    };
    let length = line[0].distance(line[1]);
    let are_apart = |a: &SupportPlane, b: &SupportPlane| (a.along - b.along).abs() * length > SAME_PLACE * limb.radius;
    let is_parallel = |end: &SupportPlane| end.normal.dot(nearest.normal) > SAME_WAY;
    match solid.beside(line, &nearest) {
        // Along a face the nearest place jumps from end to end, but the ends themselves stay.
        Some(ends) if are_apart(&ends[0], &ends[1]) && ends.iter().all(is_parallel) => {
            let is_higher = ends[0].height(line) > ends[1].height(line);
            offer(ends[0], limb.radius * f32::from(is_higher));
            offer(ends[1], limb.radius * f32::from(!is_higher));
        }
        ends => {
            offer(nearest, 0.0);
            let distinct = ends.iter().flat_map(|ends| &ends[..1 + usize::from(are_apart(&ends[0], &ends[1]))]);
            distinct.filter(|end| are_apart(end, &nearest)).for_each(|&end| offer(end, limb.radius));
        }
    }
    found
}

/// Moves a limb on to where it first meets the solid, or passes nearest. The plane from where it is now would stand in
/// the way of a limb that is only going past an edge.
fn advance(limb: &SweptCapsule, solid: &Convex, first: SupportPlane) -> (Line, SupportPlane) {
    let (mut line, mut facing, mut time, mut past) = (limb.line, first, 0.0, None);
    let closing = |facing: &SupportPlane| -facing.normal.dot(at(limb.moves, facing.along));
    for _ in 0..MOST_ADVANCES {
        let room = facing.height(line) - limb.radius * (1.0 - GRAZE);
        if room < 0.5 * GRAZE * limb.radius || closing(&facing) * (1.0 - time) <= room {
            break;
        }
        let next = past.map_or(time + room / closing(&facing), |past: f32| past.midpoint(time));
        let moved = [0, 1].map(|end| limb.line[end] + limb.moves[end] * next);
        let there = solid.nearest(moved);
        if closing(&there) < 0.0 {
            past = Some(next);
        } else {
            (line, facing, time) = (moved, there, next);
        }
    }
    (line, facing)
}
