//! Finds out how a seat is sat on: which way, how far back, and from where.

use std::f32::consts::TAU;

use glam::Vec3;
use spring_rig::{Ball, Joint};

use crate::build::Build;
use crate::journey::Obstacle;
use crate::plane::{ahead, flat, heading_of, left_of};
use crate::terrain::Terrain;

/// m, beside a body 1.75 m tall: the lowest seat and the highest, how far one is looked for round a spot that is not on
/// it, and the way from the middle of one that is not solid to its edge.
const HEIGHTS: std::ops::Range<f32> = 0.14..0.95;
const AROUND: f32 = 0.45;
const HALF_DEPTH: f32 = 0.21;
/// m, likewise. A top may be this uneven, and is measured in steps of this.
const UNEVEN: f32 = 0.05;
const STEP: f32 = 0.02;
const DIRECTIONS: u8 = 24;

#[derive(Clone, Copy, Debug)]
pub struct Seat {
    /// Between the hip joints of the sitter.
    pub hips: Vec3,
    pub heading: f32,
    /// On the ground, between the feet as it sits down; and a step further out, where the way there ends.
    pub feet: Vec3,
    pub porch: Vec3,
}

struct Survey<'a> {
    terrain: &'a Terrain,
    metre: f32,
    /// A point of the top.
    top: Vec3,
    is_solid: bool,
}

impl Seat {
    /// The one at a spot or beside it, for a body that is at `from`.
    pub fn find(
        build: &Build,
        terrain: &Terrain,
        spot: Vec3,
        face: Option<Vec3>,
        from: Vec3,
    ) -> Result<Seat, Obstacle> {
        let mut survey = Survey { terrain, metre: build.scale, top: spot, is_solid: true };
        let is_on_it = survey.level(spot).is_some() && survey.has_headroom(spot);
        match if is_on_it { Some(spot) } else { survey.nearest_top(from.y) } {
            Some(top) => survey.top = top.with_y(survey.level(top).unwrap_or(top.y)),
            None if terrain.room_on(spot - Vec3::Y * terrain.bulk.step).clearance > 0.0 => survey.is_solid = false,
            None => return Err(Obstacle::NoSeat),
        }
        if survey.is_solid {
            survey.top = survey.centred();
        }
        let heading = face.map(|face| flat(face - spot)).filter(|way| way.length() > 0.01).map(heading_of);
        let heading = heading.or_else(|| survey.best_heading(from)).ok_or(Obstacle::NoSeat)?;
        let (forward, thigh) = (ahead(heading), build.chain.length(Ball::LeftKnee));
        let (edge, behind) = (survey.edge(forward).ok_or(Obstacle::NoSeat)?, survey.backrest(-forward));
        let ground = survey.ground(forward * (edge + 0.15)).ok_or(Obstacle::NoSeat)?;

        // The knees must be past the edge, and the back clear of its rest.
        let [calf, rump] = [Joint::LeftKnee, Joint::Pelvis].map(|joint| build.radii[joint as usize]);
        let back = behind.map_or(f32::MIN, |behind| rump + 0.05 - behind);
        let along = (edge - thigh + calf + 0.03).max(back).max((edge - 0.6 * thigh).min(0.0));
        let rise = build.radii[Joint::LeftHip as usize].clamp(0.075 * build.scale, 0.12 * build.scale);
        let hips = survey.top + forward * along + Vec3::Y * rise;
        let out = (along + 0.78 * thigh).max(edge + calf + 0.06);
        let [feet, porch] =
            [out, out.max(edge + terrain.bulk.least + 0.04)].map(|it| (survey.top + forward * it).with_y(ground));
        Ok(Seat { hips, heading, feet, porch })
    }
}

impl Survey<'_> {
    /// Of the top, over or under a point.
    fn level(&self, at: Vec3) -> Option<f32> {
        let uneven = UNEVEN * self.metre;
        self.terrain.ground(at.with_y(self.top.y), uneven, uneven).filter(|it| it.1.y > 0.85).map(|it| it.0)
    }

    fn has_headroom(&self, at: Vec3) -> bool {
        let is_clear = |at: Vec3| {
            self.terrain.ground(at, 0.7 * self.metre, 0.1).is_some_and(|it| it.0 < at.y + UNEVEN * self.metre)
        };
        let is_broad = |way: Vec3| [way, -way].into_iter().any(|way| self.is_at(at + way * 0.09 * self.metre, at.y));
        is_clear(at) && is_broad(Vec3::X) && is_broad(Vec3::Z)
    }

    fn is_at(&self, at: Vec3, level: f32) -> bool {
        self.terrain.ground(at.with_y(level), UNEVEN * self.metre, UNEVEN * self.metre).is_some()
    }

    /// For a spot on a chair's back or leg.
    fn nearest_top(&self, floor: f32) -> Option<Vec3> {
        let grid = (-8..=8).flat_map(|x| (-8..=8).map(move |z| Vec3::new(x as f32, 0.0, z as f32) * (AROUND / 8.0)));
        let top = |by: Vec3| {
            let at = self.top + by * self.metre;
            let (level, normal) = self.terrain.ground(at, 0.6 * self.metre, 0.7 * self.metre)?;
            let is_seat = normal.y > 0.85 && HEIGHTS.contains(&((level - floor) / self.metre));
            Some(at.with_y(level)).filter(|&at| is_seat && self.has_headroom(at))
        };
        grid.filter_map(top).min_by(|a, b| a.distance(self.top).total_cmp(&b.distance(self.top)))
    }

    /// How far the top goes one way, up to a metre.
    fn extent(&self, from: Vec3, way: Vec3) -> f32 {
        let steps = (1..50).take_while(|&step| self.level(from + way * (step as f32 * STEP * self.metre)).is_some());
        (steps.count() as f32 + 0.5) * STEP * self.metre
    }

    /// The middle of a top that has room for only one, and otherwise in from its sides.
    fn centred(&self) -> Vec3 {
        [Vec3::X, Vec3::Z, Vec3::X, Vec3::Z].into_iter().fold(self.top, |at, way| {
            let [ahead, behind] = [way, -way].map(|way| self.extent(at, way));
            let room = (0.27 * self.metre).min(ahead.midpoint(behind));
            at + way * ((room - behind).max(0.0) - (room - ahead).max(0.0))
        })
    }

    fn edge(&self, way: Vec3) -> Option<f32> {
        if self.is_solid {
            Some(self.extent(self.top, way)).filter(|&it| it < 0.95 * self.metre)
        } else {
            Some(HALF_DEPTH * self.metre)
        }
    }

    /// The level on which the feet would be, so far from the top.
    fn ground(&self, by: Vec3) -> Option<f32> {
        let (level, _) = self.terrain.ground(self.top + by, 0.5 * self.metre, HEIGHTS.end * self.metre)?;
        HEIGHTS.contains(&((self.top.y - level) / self.metre)).then_some(level)
    }

    /// How far it is one way to something that a back would lean on.
    fn backrest(&self, way: Vec3) -> Option<f32> {
        let is_there = |at: Vec3| {
            self.terrain.ground(at, 0.8 * self.metre, self.metre).is_none_or(|it| it.0 > at.y + 0.2 * self.metre)
        };
        let steps = (1..20).map(|step| step as f32 * STEP * self.metre);
        steps.filter(|_| self.is_solid).find(|&along| is_there(self.top + way * along))
    }

    /// Square to an open edge, with its back to a rest, or else toward the body.
    fn best_heading(&self, from: Vec3) -> Option<f32> {
        let ways = (0..DIRECTIONS).map(|turn| ahead(TAU * f32::from(turn) / f32::from(DIRECTIONS)));
        let rests = ways.clone().filter_map(|way| Some(way * self.metre / self.backrest(way)?));
        let (away, toward) = (-rests.sum::<Vec3>().normalize_or_zero(), flat(from - self.top).normalize_or_zero());
        let cost = |way: Vec3| {
            let edge = self.edge(way).filter(|_| self.backrest(way).is_none())?;
            let porch = (self.top + way * (edge + self.terrain.bulk.ample)).with_y(self.ground(way * (edge + 0.15))?);
            let [left, right] =
                [1.0, -1.0].map(|side| self.extent(self.top + left_of(way) * (side * 0.1 * self.metre), way));
            let askew = if self.is_solid { (left - right).abs() + edge } else { 0.0 };
            let is_open = self.terrain.room_on(porch).clearance > self.terrain.bulk.least;
            is_open.then(|| askew / self.metre - 0.5 * way.dot(away) - 0.03 * way.dot(toward))
        };
        ways.filter_map(|way| Some((cost(way)?, heading_of(way)))).min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
    }
}
