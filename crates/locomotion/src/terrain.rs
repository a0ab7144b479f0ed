//! The ground and the scenery, as one body meets them.

use glam::{Affine3A, Mat3, Quat, Vec3};
use rustc_hash::FxHashMap;
use spring_rig::figure::Solid;
use spring_rig::{Form, Shape};

use crate::foot::{Footprint, Sole};
use crate::plane::{ahead, flat};

/// The cosine of 41°. What is steeper cannot be stood on.
const STANDABLE: f32 = 0.75;
/// m, of a square of the index; and how many squares a solid may cover before it is listed apart.
const SQUARE: f32 = 1.0;
const MOST_SQUARES: f32 = 400.0;
/// m. A sole that is off the ground by less than this lies on it.
const EVEN: f32 = 0.008;

/// What a body needs to get by.
#[derive(Clone, Copy, Debug)]
pub struct Bulk {
    /// From its middle to its side.
    pub radius: f32,
    /// The least room round its middle that it squeezes through, and what it likes to have.
    pub least: f32,
    pub ample: f32,
    pub height: f32,
    /// The highest that it steps up or down.
    pub step: f32,
}

#[derive(Clone)]
struct Item {
    solid: Solid,
    /// Its lowest corner, and its highest.
    bounds: [Vec3; 2],
    /// Of a box that stands upright, as most do: its level axes, each over half its size that way.
    upright: Option<[Vec3; 2]>,
}

/// In a [`Build`](crate::Build)'s space.
#[derive(Clone)]
pub struct Terrain {
    pub(crate) bulk: Bulk,
    floor: Option<f32>,
    items: Vec<Item>,
    /// The items that come within ample room of each square, and those that are too wide to list so.
    squares: FxHashMap<[i32; 2], Vec<usize>>,
    wide: Vec<usize>,
}

/// A place where a body can stand.
#[derive(Clone, Copy, Debug)]
pub struct Room {
    pub at: Vec3,
    /// To the nearest obstacle, up to what is ample; and the level way from that.
    pub clearance: f32,
    pub away: Vec3,
}

impl Bulk {
    pub fn new(radius: f32, height: f32, step: f32, scale: f32) -> Bulk {
        // Stairs go at least a quarter of a metre, and the next but one must not count as a wall.
        let least = (0.85 * radius).min(0.22 * scale);
        Bulk { radius, least, ample: radius + 0.17 * scale.max(1.0), height, step }
    }
}

impl Item {
    /// [`Solid::cast`], for a line that runs straight down.
    fn cast(&self, line: [Vec3; 2]) -> Option<(f32, Vec3)> {
        let (Some(axes), [low, high]) = (self.upright, self.bounds) else { return self.solid.cast(line) };
        let is_over = axes.iter().all(|axis| axis.dot(flat(line[0] - low.midpoint(high))).abs() <= 1.0);
        is_over.then(|| (((line[0].y - high.y) / (line[0].y - line[1].y)).max(0.0), Vec3::Y))
    }
}

impl Terrain {
    /// `inward` takes the shapes into this space. What is flying by is left out.
    pub fn new(build: &crate::Build, floor: Option<f32>, shapes: &[Shape], inward: Affine3A) -> Terrain {
        let stays = |shape: &&Shape| shape.mass.is_infinite() || Vec3::from(shape.velocity).length() < 0.05;
        let items = shapes.iter().filter(stays).map(|shape| item(&taken(shape, inward)));
        let mut terrain =
            Terrain { bulk: build.bulk, floor, items: Vec::new(), squares: FxHashMap::default(), wide: Vec::new() };
        items.for_each(|item| terrain.add(item));
        terrain
    }

    pub(crate) fn with_floor(&self, floor: f32) -> Terrain {
        Terrain { floor: Some(floor), ..self.clone() }
    }

    /// With an upright post of some radius on each of these points.
    pub(crate) fn with_posts(&self, posts: impl Iterator<Item = (Vec3, f32)>) -> Terrain {
        let mut terrain = self.clone();
        for (foot, radius) in posts {
            terrain.add(item(&Shape::capsule([foot.into(), (foot + Vec3::Y * self.bulk.height).into()], radius)));
        }
        terrain
    }

    fn add(&mut self, item: Item) {
        let (index, margin) = (self.items.len(), self.bulk.ample);
        let [low, high] = [item.bounds[0] - margin, item.bounds[1] + margin];
        if (high.x - low.x + SQUARE) * (high.z - low.z + SQUARE) > MOST_SQUARES * SQUARE * SQUARE {
            self.wide.push(index);
        } else {
            let ([x0, z0], [x1, z1]) = (square(low), square(high));
            for square in (x0..=x1).flat_map(|x| (z0..=z1).map(move |z| [x, z])) {
                self.squares.entry(square).or_default().push(index);
            }
        }
        self.items.push(item);
    }

    /// Whether there is nothing but the floor within some distance.
    pub(crate) fn is_open(&self, at: Vec3, distance: f32) -> bool {
        let is_far = |Item { bounds: [low, high], .. }: &Item| flat(at - at.clamp(*low, *high)).length() > distance;
        self.floor.is_some_and(|floor| (floor - at.y).abs() < EVEN) && self.items.iter().all(is_far)
    }

    /// The corners of all that is solid, and of these points.
    pub(crate) fn bounds(&self, points: [Vec3; 2]) -> [Vec3; 2] {
        let corners = self.items.iter().flat_map(|item| item.bounds).chain(points);
        corners.fold([points[0]; 2], |[low, high], corner| [low.min(corner), high.max(corner)])
    }

    /// Those that come within `margin` of an upright line, of which this is the top and then the bottom.
    fn near(&self, [top, bottom]: [Vec3; 2], margin: f32) -> impl Iterator<Item = &Item> {
        let listed = self.squares.get(&square(top)).into_iter().flatten().chain(&self.wide);
        let items = listed.map(|&index| &self.items[index]);
        items.filter(move |it| (top + margin).cmpge(it.bounds[0]).all() && (bottom - margin).cmple(it.bounds[1]).all())
    }

    /// The distance from such a line of each that is higher than its bottom, and the way out.
    fn sides(&self, line: [Vec3; 2], margin: f32) -> impl Iterator<Item = (f32, Vec3)> {
        let high = self.near(line, margin).filter(move |it| it.bounds[1].y > line[1].y - EVEN);
        high.map(move |it| it.solid.clearance(line))
    }

    /// The level and the normal of the first surface on the way down, from `above` a point to `below` it. `None` if there is
    /// none, or if that way starts inside something.
    pub fn ground(&self, at: Vec3, above: f32, below: f32) -> Option<(f32, Vec3)> {
        let line = [at + Vec3::Y * above, at - Vec3::Y * below];
        let floor = self.floor.map(|floor| ((line[0].y - floor) / (above + below), Vec3::Y)).filter(|it| it.0 <= 1.0);
        let hits = self.near(line, 0.0).filter_map(|item| item.cast(line)).chain(floor);
        let (along, normal) = hits.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|(along, _)| *along > 0.0)?;
        let is_floor = floor.is_some_and(|floor| floor.0 == along);
        let level = self.floor.filter(|_| is_floor).unwrap_or(line[0].y - along * (above + below));
        Some((level, if normal.y > 0.9999 { Vec3::Y } else { normal }))
    }

    /// Over or under a point, within a step of its level.
    pub(crate) fn footing(&self, at: Vec3) -> Option<Vec3> {
        let (level, normal) = self.ground(at, self.bulk.step, self.bulk.step)?;
        (normal.y > STANDABLE).then(|| at.with_y(level))
    }

    /// Whether a body could stand at a point, or within a step of its level.
    pub fn has_room(&self, at: Vec3) -> bool {
        self.room(at)
            .is_some_and(|room| room.clearance >= self.bulk.radius && self.unevenness(room.at) < self.bulk.step)
    }

    pub(crate) fn room(&self, at: Vec3) -> Option<Room> {
        Some(self.room_on(self.footing(at)?))
    }

    pub(crate) fn room_on(&self, at: Vec3) -> Room {
        let Bulk { step, height, ample, least, .. } = self.bulk;
        // The line ends short of the head's top by the room that is kept all round it.
        let line = [at + Vec3::Y * (height - least).max(step + EVEN), at + Vec3::Y * (step + EVEN)];
        // What is low enough to step on is no obstacle.
        let sides = self.sides(line, ample).filter(|&(distance, normal)| normal.y * distance < EVEN || distance < 0.0);
        let (clearance, normal) = sides.fold((ample, Vec3::ZERO), |near, it| if it.0 < near.0 { it } else { near });
        Room { at, clearance, away: flat(normal).normalize_or_zero() }
    }

    /// Whether a point is within `margin` of the side of anything that is higher than it.
    pub(crate) fn is_at_a_wall(&self, at: Vec3, margin: f32) -> bool {
        let line = [at + Vec3::Y * self.bulk.step, at];
        self.sides(line, margin).any(|(distance, normal)| distance < margin && normal.y.abs() < 0.5 || distance < -0.1)
    }

    /// How far the ground to any side is above or below a level, beyond what a slope accounts for. A drop is infinite.
    pub(crate) fn unevenness(&self, at: Vec3) -> f32 {
        let Bulk { step, radius, .. } = self.bulk;
        if self.floor == Some(at.y) && self.near([at + Vec3::Y * step, at], radius).next().is_none() {
            return 0.0;
        }
        let off = |way: Vec3| match self.ground(at + way * radius, step, step) {
            Some((level, normal)) => normal.dot(way * radius + Vec3::Y * (level - at.y)).abs(),
            None if self.floor.is_some_and(|floor| at.y - floor < step) => 0.0,
            None => f32::INFINITY,
        };
        [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z].into_iter().map(off).fold(0.0, f32::max)
    }

    /// The nearest footprint to `wanted` on which the sole is on one surface, within a step of `level`. Failing that, it hangs
    /// over an edge. `inward` is the way to the body's own path.
    pub(crate) fn foothold(&self, sole: &Sole, wanted: &Footprint, level: f32, inward: Vec3) -> Option<Footprint> {
        const NUDGES: [i8; 17] = [0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6, -6, -8, -10, -12, -15];
        let (forward, step, mut best) = (ahead(wanted.heading), self.bulk.step, None::<(f32, Footprint)>);
        for (aside, nudge) in [0.0, 0.5, 1.0].into_iter().flat_map(|aside| NUDGES.map(|nudge| (aside, nudge))) {
            let moved = forward * (0.03 * f32::from(nudge)) + inward * aside;
            if best.is_some_and(|(cost, _)| cost <= moved.length()) {
                continue;
            }
            let at = (wanted.at + moved).with_y(level);
            let under = |along: f32| {
                let at = at + forward * along;
                self.ground(at, step, 50.0).map(|(level, normal)| (at.with_y(level), normal))
            };
            let [Some(heel), Some(middle), Some(tip)] = [-sole.heel - 0.02, 0.3 * sole.tip, sole.tip + 0.03].map(under)
            else {
                continue;
            };
            let (point, normal) = (middle.0, if middle.1.y > STANDABLE { middle.1 } else { Vec3::Y });
            let [behind, before] = [heel, tip].map(|(end, _)| normal.dot(end - point) / normal.y);
            let arch =
                [0.0, 0.65 * sole.tip].into_iter().filter_map(under).map(|(it, _)| normal.dot(it - point) / normal.y);
            let raised = Some(arch.fold(behind.max(before), f32::max)).filter(|&by| by > EVEN).unwrap_or(0.0);
            let hangs = |end: f32| f32::from(end < raised - EVEN);
            let cost = moved.length() + 0.1 * (hangs(behind) + hangs(before)) + hangs(0.0);
            let at = at.with_y(point.y + raised - normal.dot(flat(at - point)) / normal.y);
            if at.y > level - step && best.is_none_or(|(least, _)| cost < least) {
                best = Some((cost, Footprint { at, heading: wanted.heading, normal }));
            }
        }
        best.map(|(_, print)| print)
    }
}

fn square(point: Vec3) -> [i32; 2] {
    [point.x, point.z].map(|along| (along / SQUARE).floor() as i32)
}

fn taken(shape: &Shape, inward: Affine3A) -> Shape {
    let (scale, mut taken) = (inward.x_axis.length(), *shape);
    let [x, y, _] =
        Vec3::AXES.map(|axis| inward.transform_vector3(Quat::from_array(shape.rotation) * axis).normalize());
    taken.rotation = Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))).into();
    taken.centre = inward.transform_point3(shape.centre.into()).into();
    taken.form = match shape.form {
        Form::Sphere { radius } => Form::Sphere { radius: radius * scale },
        Form::Capsule { half_length, radius } => {
            Form::Capsule { half_length: half_length * scale, radius: radius * scale }
        }
        Form::Cuboid { half_size } => Form::Cuboid { half_size: half_size.map(|half| half * scale) },
        other => other,
    };
    taken
}

fn item(shape: &Shape) -> Item {
    let axes = Mat3::from_quat(Quat::from_array(shape.rotation).normalize()).abs();
    let half = match shape.form {
        Form::Sphere { radius } => Vec3::splat(radius),
        Form::Capsule { half_length, radius } => axes.y_axis * half_length + radius,
        Form::Cuboid { half_size } => axes * Vec3::from(half_size),
        _ => Vec3::splat(1e9),
    };
    let turn = Quat::from_array(shape.rotation).normalize();
    let upright = match shape.form {
        Form::Cuboid { half_size: [x, _, z] } if axes.y_axis.y > 1.0 - 1e-7 => {
            Some([turn * Vec3::X / x, turn * Vec3::Z / z])
        }
        _ => None,
    };
    Item {
        upright,
        solid: Solid::of(shape),
        bounds: [Vec3::from(shape.centre) - half, Vec3::from(shape.centre) + half],
    }
}
