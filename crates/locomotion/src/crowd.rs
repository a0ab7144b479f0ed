//! Gets by other people: it takes the velocity that is nearest to its wish and furthest from a collision.
//!
//! That is a velocity obstacle by sampling (van den Berg, Lin and Manocha, 2008), with a habit of keeping to the right.

use glam::Vec3;
use spring_rig::segment;

use crate::plane::{ahead, flat, left_of};
use crate::steering::Motion;
use crate::terrain::Terrain;

/// s. A collision that is further off is no concern.
const HORIZON: f32 = 2.5;
/// s. What a collision costs, over the time until it, beside turning right round at 2.
const DREAD: f32 = 0.9;
/// m, kept between two bodies' sides: by choice, and at the least, for the feet and the hands that swing.
const COURTESY: f32 = 0.3;
const LEAST_GAP: f32 = 0.17;
/// s. Legs reach further at speed, and need a gap that is wider by this much of it.
const STRIDE: f32 = 0.07;
/// m, between the middles of two people's feet.
const TREAD: f32 = 0.36;
/// 1/s. It closes a gap no faster than this, so two that meet never use up more than the whole.
const CLOSING: f32 = 2.2;
/// rad, to either side.
const TURNS: [f32; 13] = [0.0, -0.2, 0.2, -0.45, 0.45, -0.75, 0.75, -1.1, 1.1, -1.55, 1.55, -2.1, 2.1];

/// Somebody else.
#[derive(Clone, Copy, Debug)]
pub struct Neighbour {
    pub at: Vec3,
    pub velocity: Vec3,
    pub radius: f32,
    /// For each foot: where its middle is, and where that is to land.
    pub feet: [[Vec3; 2]; 2],
}

impl Neighbour {
    /// m. Those who are further off make no difference.
    pub const RANGE: f32 = 5.0;

    /// How far off a body's middle keeps when it plans its way.
    pub fn berth(&self, terrain: &Terrain) -> f32 {
        self.radius + terrain.bulk.radius + LEAST_GAP + 0.03
    }
}

/// For [`Urge::dodge`](crate::steering::Urge::dodge). The body has `remaining` metres to go.
pub fn dodge(motion: &Motion, wish: Vec3, remaining: f32, others: &[Neighbour], terrain: &Terrain) -> Vec3 {
    let (speed, radius) = (wish.length(), terrain.bulk.radius);
    let horizon = HORIZON.min(remaining / speed.max(0.01));
    let dread = |velocity: Vec3| {
        let each = others.iter().map(|other| {
            let (way, closing) = (flat(other.at - motion.at), velocity - other.velocity);
            // A way that was planned round somebody who stands must be open.
            let gap = (0.8 * LEAST_GAP + 0.4 * other.velocity.length()).min(COURTESY);
            let (reach, rate) = (radius + other.radius + gap, way.dot(closing));
            let (outside, squared) = (way.length_squared() - reach * reach, closing.length_squared());
            match rate * rate - squared * outside {
                _ if rate <= 0.0 => 0.0,
                _ if outside < 0.0 => DREAD * 5.0 * rate / way.length().max(0.01),
                square if square > 0.0 => {
                    let time = (rate - square.sqrt()) / squared;
                    DREAD * ((time + 0.2).recip() - (horizon + 0.2).recip()).max(0.0) * (rate / way.length()).min(1.0)
                }
                _ => 0.0,
            }
        });
        each.fold(0.0, |sum, one: f32| sum + one)
    };
    if speed < 0.02 || dread(wish) == 0.0 {
        return Vec3::Z;
    }
    let is_open = terrain.is_open(motion.at, 1.5);
    let cost = |dodge: Vec3| {
        let velocity = wish * dodge.z + left_of(wish) * dodge.x;
        let room = || terrain.room(motion.at + velocity.normalize_or_zero() * 0.35);
        let is_free = is_open || room().is_some_and(|room| room.clearance > terrain.bulk.least);
        let habit = 0.35 * velocity.distance(motion.velocity) / speed + 0.25 * dodge.x.max(0.0);
        dodge.distance(Vec3::Z) + habit + dread(velocity) + if is_free { 0.0 } else { 2.0 }
    };
    let choices = TURNS.into_iter().flat_map(|turn| [1.0, 0.55].map(|share| ahead(turn) * share)).chain([Vec3::ZERO]);
    choices.map(|dodge| (cost(dodge), dodge)).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Vec3::Z, |(_, dodge)| dodge)
}

/// As much of a velocity as takes the body into nobody.
pub fn hold_off(at: Vec3, mut velocity: Vec3, radius: f32, others: &[Neighbour]) -> Vec3 {
    let speed = velocity.length();
    let excess = |velocity: Vec3, other: &Neighbour| {
        let (way, distance) = flat(other.at - at).normalize_and_length();
        let gap = LEAST_GAP + STRIDE * (speed + other.velocity.length()).min(2.6);
        way * (velocity.dot(way) - CLOSING * (distance - radius - other.radius - gap).max(0.0)).max(0.0)
    };
    for _ in 0..3 {
        let before = velocity;
        others.iter().for_each(|other| velocity -= excess(velocity, other));
        if velocity.distance(before) < 0.01 {
            return velocity;
        }
    }
    Vec3::ZERO
}

/// By how much a foot that goes along a line comes too near to the feet of others.
pub fn treading(line: [Vec3; 2], others: &[Neighbour]) -> f32 {
    let line = line.map(flat);
    let feet = others.iter().filter(|it| flat(it.at - line[1]).length() < 2.0).flat_map(|it| it.feet);
    let distance = |other: [Vec3; 2]| {
        let nearest = segment::at(line, segment::along_to_line(line, other));
        nearest.distance(segment::nearest(other, nearest))
    };
    feet.map(|foot| TREAD - distance(foot.map(flat))).fold(0.0, f32::max)
}
