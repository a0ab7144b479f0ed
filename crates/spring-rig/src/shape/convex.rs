//! Where a line comes nearest to a convex solid.

use glam::{Quat, Vec3};

use super::{Form, Shape};
use crate::segment::{self, Line, along, along_to_line, at};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Convex {
    Capsule { line: Line, radius: f32 },
    Cuboid { centre: Vec3, turn: Quat, half: Vec3 },
    HalfSpace { point: Vec3, normal: Vec3 },
}

/// A plane that touches a solid and has all of it behind, and the place on a line that faces it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SupportPlane {
    pub along: f32,
    pub point: Vec3,
    pub normal: Vec3,
}

impl SupportPlane {
    /// Of the line's place, above the plane.
    pub fn height(&self, line: Line) -> f32 {
        self.normal.dot(at(line, self.along) - self.point)
    }
}

impl Convex {
    pub fn of(shape: &Shape) -> Convex {
        let (centre, turn) = (Vec3::from(shape.centre), shape.turn());
        match shape.form {
            Form::Sphere { radius } => Convex::Capsule { line: [centre; 2], radius },
            Form::Capsule { half_length, radius } => {
                Convex::Capsule { line: [-half_length, half_length].map(|y| centre + turn * Vec3::Y * y), radius }
            }
            Form::Cuboid { half_size } => Convex::Cuboid { centre, turn, half: half_size.into() },
            Form::Plane => Convex::HalfSpace { point: centre, normal: turn * Vec3::Y },
        }
    }

    /// Negative inside.
    pub fn distance(&self, point: Vec3) -> f32 {
        self.facing([point; 2], 0.0).height([point; 2])
    }

    /// The plane nearest to one place on a line.
    pub fn facing(&self, line: Line, place: f32) -> SupportPlane {
        let from = at(line, place);
        let (point, normal) = match *self {
            Convex::Capsule { line: core, radius } => {
                let nearest = segment::nearest(core, from);
                let crossing = || (line[1] - line[0]).cross(core[1] - core[0]).normalize_or(Vec3::Y);
                let normal = (from - nearest).try_normalize().unwrap_or_else(crossing);
                (nearest + normal * radius, normal)
            }
            Convex::Cuboid { centre, turn, half } => {
                let local = turn.inverse() * (from - centre);
                let nearest = local.clamp(-half, half);
                let (nearest, normal) = match (local - nearest).try_normalize() {
                    Some(normal) => (nearest, normal),
                    None => {
                        let axis = (half - local.abs()).min_position();
                        let normal = Vec3::AXES[axis] * local[axis].signum();
                        (local + normal * (half[axis] - local[axis].abs()), normal)
                    }
                };
                (centre + turn * nearest, turn * normal)
            }
            Convex::HalfSpace { point, normal } => (from - normal * normal.dot(from - point), normal),
        };
        SupportPlane { along: place, point, normal }
    }

    /// The plane that parts a line from the solid or, if they overlap, the one by which it is soonest out.
    pub fn nearest(&self, line: Line) -> SupportPlane {
        match *self {
            Convex::Capsule { line: core, .. } => self.facing(line, along_to_line(line, core)),
            Convex::HalfSpace { normal, .. } => self.facing(line, f32::from(normal.dot(line[1] - line[0]) < 0.0)),
            Convex::Cuboid { centre, turn, half } => {
                let local = line.map(|end| turn.inverse() * (end - centre));
                if clip(local, half, None).is_none() {
                    return self.facing(line, along_to_block(local, half));
                }
                let SupportPlane { along, point, normal } = way_out(local, half);
                SupportPlane { along, point: centre + turn * point, normal: turn * normal }
            }
        }
    }

    /// The two ends of the stretch of a line that lies over the side of the solid that `nearest` is on.
    pub fn beside(&self, line: Line, nearest: &SupportPlane) -> Option<[SupportPlane; 2]> {
        match *self {
            Convex::Capsule { line: core, .. } => Some(core.map(|end| self.facing(line, along(line, end)))),
            Convex::HalfSpace { .. } => Some([0.0, 1.0].map(|end| self.facing(line, end))),
            Convex::Cuboid { centre, turn, half } => {
                let (local, out) = (line.map(|end| turn.inverse() * (end - centre)), turn.inverse() * nearest.normal);
                let axis = out.abs().max_position();
                let normal = Vec3::AXES[axis] * out[axis].signum();
                let on_face = |along: f32| {
                    let point = at(local, along);
                    let point = point + normal * (half[axis] - normal.dot(point));
                    SupportPlane { along, point: centre + turn * point, normal: turn * normal }
                };
                clip(local, half, Some(axis)).map(|stretch| stretch.map(on_face))
            }
        }
    }
}

/// The stretch of a line inside a block about the origin, which may be endless along one axis.
pub(super) fn clip(line: Line, half: Vec3, endless: Option<usize>) -> Option<[f32; 2]> {
    let (run, mut stretch) = (line[1] - line[0], [0.0_f32, 1.0]);
    for axis in (0..3).filter(|&axis| Some(axis) != endless) {
        if run[axis] != 0.0 {
            let [low, high] = [-half[axis], half[axis]].map(|side| (side - line[0][axis]) / run[axis]);
            stretch = [stretch[0].max(low.min(high)), stretch[1].min(low.max(high))];
        } else if line[0][axis].abs() > half[axis] {
            return None;
        }
    }
    (stretch[0] <= stretch[1]).then_some(stretch)
}

/// The slope of the squared distance rises along the line, and is straight between the planes of the faces.
fn along_to_block(line: Line, half: Vec3) -> f32 {
    let run = line[1] - line[0];
    let slope = |along: f32| (along, run.dot(at(line, along) - at(line, along).clamp(-half, half)));
    let (mut falling, mut rising) = (slope(0.0), slope(1.0));
    if falling.1 >= 0.0 || rising.1 <= 0.0 {
        return f32::from(falling.1 < 0.0);
    }
    for corner in [-half, half].into_iter().flat_map(|side| ((side - line[0]) / run).to_array()) {
        if falling.0 < corner && corner < rising.0 {
            let here = slope(corner);
            *(if here.1 < 0.0 { &mut falling } else { &mut rising }) = here;
        }
    }
    falling.0 + (rising.0 - falling.0) * falling.1 / (falling.1 - rising.1)
}

/// For a line that enters a block: the shortest way out is through a face, or sideways over an edge.
fn way_out(line: Line, half: Vec3) -> SupportPlane {
    let (run, middle) = (line[1] - line[0], at(line, 0.5));
    let sideways = Vec3::AXES.map(|edge| Some((edge.cross(run).try_normalize()?, edge)));
    let ways = Vec3::AXES.map(|face| (face, Vec3::ZERO)).into_iter().chain(sideways.into_iter().flatten());
    let depth = |way: Vec3| way.abs().dot(half) + way.dot(run).abs() / 2.0 - way.dot(middle).abs();
    let (way, edge) = ways.min_by(|a, b| depth(a.0).total_cmp(&depth(b.0))).unwrap_or_default();
    let normal = way * way.dot(middle).signum();
    let corner = half * normal.signum();
    let along = match edge == Vec3::ZERO {
        true => clip(line, half, None).unwrap_or_default()[usize::from(normal.dot(run) < 0.0)],
        false => along_to_line(line, [corner, corner - 2.0 * edge * corner]),
    };
    SupportPlane { along, point: at(line, along) + normal * normal.dot(corner - at(line, along)), normal }
}
