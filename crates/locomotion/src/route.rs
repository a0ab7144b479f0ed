//! Finds a way over and round the scenery: A* on a grid that is measured as it is reached, and then pulled straight.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::plane::flat;
use crate::terrain::{Room, Terrain};

/// Of the least room that the body needs: the grid's spacing.
const SPACING: f32 = 0.6;
/// Places that one search may look at. They cover 30 m by 30.
const MOST_PLACES: usize = 80_000;
/// What a metre costs, over a metre in the open: with no room to spare, along a high step or a brink, and straight up or down.
const CRAMPED: f32 = 6.0;
const BRINK: f32 = 2.0;
const CLIMBING: f32 = 4.0;
/// The share of its highest step that a body takes with ease, and what a metre more than that costs.
const STAIR: f32 = 0.62;
const CLAMBERING: f32 = 60.0;
/// Of ample room. A spot that is inside something is gone up to, if the body gets this near.
const NEAR_ENOUGH: f32 = 2.6;
/// The estimate's weight. Over 1, it looks at far fewer places for a slightly longer way.
const EAGERNESS: f32 = 1.4;

struct Search<'a> {
    terrain: &'a Terrain,
    start: Room,
    goal: Vec3,
    /// Whether the goal is on a surface at its own height. If not, any level over or under it will do.
    is_on_a_level: bool,
    spacing: f32,
}

/// The corners of a way from one point of the ground to another, or next to it. The start is not among them.
pub fn route(terrain: &Terrain, from: Vec3, to: Vec3) -> Option<Vec<Vec3>> {
    if terrain.is_open(from, flat(to - from).length() + terrain.bulk.ample) && to.y - from.y < terrain.bulk.height {
        return Some(vec![to.with_y(from.y)]);
    }
    let spacing = (SPACING * terrain.bulk.least).max(0.08);
    let (goal, is_on_a_level) = clear_of_things(terrain, from, to);
    let search = Search { terrain, start: terrain.room_on(from), goal, is_on_a_level, spacing };
    match search.line(from, goal, 1.05 * flat(goal - from).length() + spacing) {
        Some((end, _)) if search.is_goal(end) => Some(vec![end]),
        _ => Some(search.straightened(search.run()?)),
    }
}

/// A spot that is close against something is moved out from it. With it is whether it is on a surface.
fn clear_of_things(terrain: &Terrain, from: Vec3, to: Vec3) -> (Vec3, bool) {
    let (bulk, mut goal) = (terrain.bulk, to);
    for _ in 0..4 {
        let Some(room) = terrain.room(goal) else { return (to, false) };
        if room.clearance >= bulk.least {
            return (room.at, true);
        }
        let away = room.away.normalize_or(flat(from - to).normalize_or_zero());
        goal = room.at + away * (bulk.least + 0.02 - room.clearance).min(bulk.ample);
    }
    (to, false)
}

impl Search<'_> {
    fn price(&self, from: Vec3, to: Vec3, toll: f32) -> f32 {
        let rise = (to.y - from.y).abs();
        flat(to - from).length() * toll
            + CLIMBING * rise
            + CLAMBERING * (rise - STAIR * self.terrain.bulk.step).max(0.0)
    }

    fn is_goal(&self, at: Vec3) -> bool {
        !self.is_on_a_level || (at.y - self.goal.y).abs() < self.terrain.bulk.step
    }

    /// The ground near a point, and what a metre costs there. A body may leave a place that it would not enter.
    fn entered(&self, at: Vec3) -> Option<(Vec3, f32)> {
        let (bulk, room) = (self.terrain.bulk, self.terrain.room(at)?);
        let is_leaving =
            room.clearance > self.start.clearance - 0.01 && room.at.distance(self.start.at) < 2.0 * bulk.ample;
        let cramped = ((bulk.ample - room.clearance) / bulk.ample).min(1.0).powi(2);
        let toll = || 1.0 + CRAMPED * cramped + BRINK * (self.terrain.unevenness(room.at) / bulk.step).min(1.0);
        (room.clearance >= bulk.least || is_leaving).then(|| (room.at, toll()))
    }

    /// Where a straight line ends on the ground, and what it costs, if that is less than `most`.
    fn line(&self, from: Vec3, to: Vec3, most: f32) -> Option<(Vec3, f32)> {
        let moves = (flat(to - from).length() / (0.6 * self.spacing)).ceil().clamp(1.0, MOST_PLACES as f32);
        (1..=moves as u32).try_fold((from, 0.0), |(at, cost), index| {
            let (next, toll) = self.entered(from.lerp(to, index as f32 / moves).with_y(at.y))?;
            let more = self.price(at, next, toll);
            (cost + more + flat(to - next).length() < most).then_some((next, cost + more))
        })
    }

    /// Each place on the way, with the cost of getting there.
    fn run(&self) -> Option<Vec<(Vec3, f32)>> {
        let (bulk, start, left) = (self.terrain.bulk, self.start.at, |at: Vec3| flat(self.goal - at).length());
        let [low, high] = self.terrain.bounds([start, self.goal]);
        let is_within = |at: Vec3| flat(at - at.clamp(low, high)).length() < 2.0 * bulk.ample;
        let key =
            |at: Vec3| ((at - start) / Vec3::new(self.spacing, bulk.step, self.spacing)).round().as_ivec3().to_array();
        let (mut places, mut costs) = (vec![(start, 0.0, 0)], FxHashMap::from_iter([(key(start), 0.0)]));
        // The bits of positive numbers sort as the numbers do.
        let (mut open, mut nearest) = (BinaryHeap::from([Reverse((0, 0))]), None::<(f32, usize)>);
        let mut measured = FxHashMap::default();
        let way_to = |places: &[(Vec3, f32, usize)], last: usize| {
            let back = std::iter::successors(Some(last), |&index| (index > 0).then(|| places[index].2));
            back.map(|index| (places[index].0, places[index].1)).collect::<Vec<_>>().into_iter().rev().collect()
        };
        while let Some(Reverse((_, index))) = open.pop().filter(|_| places.len() < MOST_PLACES) {
            let (at, cost, _) = places[index];
            if costs[&key(at)] < cost {
                continue;
            }
            let last =
                Some(at).filter(|&at| left(at) < 1.5 * self.spacing).and_then(|at| self.line(at, self.goal, f32::MAX));
            if let Some((end, more)) = last.filter(|&(end, _)| self.is_goal(end)) {
                places.push((end, cost + more, index));
                return Some(way_to(&places, places.len() - 1));
            }
            let miss = left(at) + 0.05 * cost;
            if left(at) < NEAR_ENOUGH * bulk.ample && self.is_goal(at) && nearest.is_none_or(|(least, _)| miss < least)
            {
                nearest = Some((miss, index));
            }
            for [x, z] in [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]] {
                let next = at + Vec3::new(x as f32, 0.0, z as f32) * self.spacing;
                let is_new = is_within(next) && costs.get(&key(next)).is_none_or(|&known| known > cost + self.spacing);
                let measured = || *measured.entry(key(next)).or_insert_with(|| self.entered(next));
                let Some((next, toll)) = is_new.then(measured).flatten() else { continue };
                let more = self.price(at, next, toll);
                if costs.get(&key(next)).is_none_or(|&known| known > cost + more + 0.2 * self.spacing) {
                    costs.insert(key(next), cost + more);
                    open.push(Reverse(((cost + more + EAGERNESS * left(next)).to_bits(), places.len())));
                    places.push((next, cost + more, index));
                }
            }
        }
        nearest.map(|(_, index)| way_to(&places, index))
    }

    /// Leaves out each place that a straight line passes by at no more cost.
    fn straightened(&self, way: Vec<(Vec3, f32)>) -> Vec<Vec3> {
        let (mut corners, mut from) = (Vec::new(), 0);
        while from + 1 < way.len() {
            let is_direct = |&to: &usize| {
                let line = self.line(way[from].0, way[to].0, way[to].1 - way[from].1 + 0.5 * self.spacing);
                line.is_some_and(|(end, _)| (end.y - way[to].0.y).abs() < 0.01)
            };
            // Ever longer strides back from the end keep this quick on a long way.
            let further = std::iter::successors(Some(way.len() - 1), |to| Some(to - 1 - (to - from) / 6));
            from = further.take_while(|&to| to > from + 1).find(is_direct).unwrap_or(from + 1);
            corners.push(way[from].0);
        }
        if corners.is_empty() { vec![self.start.at] } else { corners }
    }
}
