//! Measures a limb against the body's capsules, four at a time.

use std::array::from_fn;

use glam::{Vec3, Vec4};
use spring_rig::figure::Rod;

const LANES: usize = 4;
/// The trunk, the head, the thighs and the other arm.
const MOST_PACKS: usize = 3;

pub(super) struct Obstacles {
    packs: [Pack; MOST_PACKS],
    count: usize,
}

#[derive(Clone, Copy, Default)]
struct Pack {
    start: Vectors,
    direction: Vectors,
    length: Vec4,
    radius: Vec4,
}

pub(super) struct Overlap {
    pub depth: f32,
    /// To the nearest obstacle. It is the depth's negative where there is any.
    pub gap: f32,
    /// Out of the obstacles.
    pub way: Vec3,
    /// Where on the limb, from its first end.
    pub along: f32,
}

impl Obstacles {
    pub fn new(solids: impl Iterator<Item = Rod>) -> Obstacles {
        // A spare lane's radius keeps it from ever being the nearest.
        let mut obstacles = Obstacles { packs: [Pack { radius: Vec4::splat(-1e6), ..Pack::default() }; _], count: 0 };
        for Rod { ends: [start, end], radius } in solids {
            let (pack, lane) = (&mut obstacles.packs[obstacles.count / LANES], obstacles.count % LANES);
            let (direction, length) = (end - start).normalize_and_length();
            for axis in 0..3 {
                (pack.start[axis][lane], pack.direction[axis][lane]) = (start[axis], direction[axis]);
            }
            (pack.length[lane], pack.radius[lane]) = (length, radius);
            obstacles.count += 1;
        }
        obstacles
    }

    /// The deepest overlap. Its way and its place are means, so they do not jump from one obstacle to the next.
    pub fn overlap(&self, limb: Rod) -> Overlap {
        let (mut gap, mut way, mut place, mut total) = (Vec4::MAX, Vectors::default(), Vec4::ZERO, Vec4::ZERO);
        for pack in &self.packs[..self.count.div_ceil(LANES)] {
            let (along, between) = pack.nearest(limb.ends);
            let distance = dot(between, between).sqrt().max(Vec4::splat(1e-9));
            let apart = distance - pack.radius - limb.radius;
            let weight = apart.min(Vec4::ZERO) * apart;
            (gap, total) = (gap.min(apart), total + weight);
            let pull = weight / distance;
            (way, place) = (from_fn(|axis| way[axis] + between[axis] * pull), place + along * weight);
        }
        let (gap, way) = (gap.min_element(), Vec3::from(way.map(Vec4::element_sum)).normalize_or_zero());
        Overlap { depth: (-gap).max(0.0), gap, way, along: place.element_sum() / (total.element_sum() + 1e-12) }
    }
}

impl Pack {
    /// The place on a segment that is nearest each of these, and the way to it from there. It leans a little toward
    /// the middle, or it would leap between the ends of parallel segments.
    fn nearest(&self, [start, end]: [Vec3; 2]) -> (Vec4, Vectors) {
        let (squared, share) = (start.distance_squared(end) + 1e-12, |it: Vec4| it.clamp(Vec4::ZERO, Vec4::ONE));
        let from: Vectors = from_fn(|axis| Vec4::splat(start[axis]) - self.start[axis]);
        let run = (end - start).to_array().map(Vec4::splat);
        let (from_along, run_along, ahead) = (dot(from, self.direction), dot(run, self.direction), dot(from, run));
        let lean = 0.02 * squared;
        let crossing = share((from_along * run_along - ahead + 0.5 * lean) / (squared - run_along * run_along + lean));
        let on_the_other = |along: Vec4| (from_along + run_along * along).clamp(Vec4::ZERO, self.length);
        let along = share((on_the_other(crossing) * run_along - ahead) * squared.recip());
        let reached = on_the_other(along);
        (along, from_fn(|axis| from[axis] + run[axis] * along - self.direction[axis] * reached))
    }
}

/// Four vectors, axis by axis.
type Vectors = [Vec4; 3];

fn dot(a: Vectors, b: Vectors) -> Vec4 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}
