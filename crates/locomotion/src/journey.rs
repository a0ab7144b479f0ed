//! An errand, the course that it comes to, and what is done when that leads nowhere.

use std::fmt;

use glam::Vec3;

use crate::build::Build;
use crate::crowd::Neighbour;
use crate::foot::Footprint;
use crate::gait::{Gait, Setting, stand};
use crate::plane::{flat, heading_of, yaw};
use crate::reading::Reading;
use crate::route::route;
use crate::seat::Seat;
use crate::steering::{Course, Route};
use crate::terrain::Terrain;

/// s, and m. A body that has got no further than this in so long looks for another way, and gives up after so many tries.
const PATIENCE: (f32, f32) = (2.5, 0.1);
const TRIES: u8 = 5;
/// m/s. Somebody who is slower stands in the way.
const LOITERING: f32 = 0.1;
/// m/s. To be steered no faster is to stand.
pub const CREEP: f32 = 0.01;

/// In a [`Build`]'s space and time.
#[derive(Clone, Debug)]
pub enum Errand {
    /// Through spots, of which there may be none, to stop `short` of the last and face a point.
    Walk {
        spots: Vec<Vec3>,
        speed: Option<f32>,
        face: Option<Vec3>,
        short: f32,
    },
    Steer {
        velocity: Vec3,
        face: Option<Vec3>,
    },
    Sit {
        spot: Vec3,
        face: Option<Vec3>,
    },
    /// Only to be on its feet, and still.
    Stand,
}

/// Why an errand cannot be done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// To the spot of this index.
    NoWay(usize),
    NoSeat,
}

/// What pulls at a hand.
#[derive(Clone, Copy, Debug)]
pub struct Tug {
    pub toward: Vec3,
    /// How far from that point the pull may act: the length of the other's arm.
    pub slack: f32,
    /// Or else a drag.
    pub is_link: bool,
}

#[derive(Clone)]
pub struct Journey {
    pub errand: Errand,
    pub seat: Option<Seat>,
    /// Where its way ends.
    pub end: Option<Vec3>,
    /// Whether the gait is yet to be given its course.
    pub is_new: bool,
    /// What is left of a way that was found as the errand was given.
    way: Option<Vec<(Vec3, bool)>>,
    /// The least that has remained of the route, and the seconds since.
    best: (f32, f32),
    tries: u8,
    /// Whether its way was found round somebody, who may have been on its last spot.
    is_crowded: bool,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Obstacle::NoWay(_) => {
                "there is no way there: every way is blocked, too narrow, too steep or too high a step"
            }
            Obstacle::NoSeat => {
                "there is no seat there: it needs a level top, 0.14 to 0.95 m up, with room for legs in front"
            }
        })
    }
}

impl Errand {
    /// So that it faces a point.
    pub fn turn(face: Vec3) -> Errand {
        Errand::Walk { spots: Vec::new(), speed: None, face: Some(face), short: 0.0 }
    }
}

impl Tug {
    /// The velocity that keeps up with it, once it is too far to lean after or `is_led`.
    pub(crate) fn velocity(&self, build: &Build, from: Vec3, is_led: bool) -> Option<Vec3> {
        let (way, distance) = flat(self.toward - from).normalize_and_length();
        let reach = build.arm() + self.slack + build.back() * if self.is_link { 0.45 } else { 1.15 };
        let easy = 0.75 * (build.arm() + self.slack);
        (is_led || distance > reach).then(|| way * ((distance - easy) * 4.0 - 0.2).clamp(0.0, 3.5))
    }
}

impl Journey {
    pub fn new(errand: Errand, build: &Build, setting: &Setting, from: Vec3) -> Result<Journey, Obstacle> {
        let seat = match errand {
            Errand::Sit { spot, face } => Some(Seat::find(build, setting.terrain, spot, face, from)?),
            _ => None,
        };
        let (end, way, tries, is_crowded) = Default::default();
        let mut journey = Journey { errand, seat, end, is_new: true, way, best: (f32::MAX, 0.0), tries, is_crowded };
        let way = journey.find_way(setting, from)?;
        (journey.end, journey.way) = (way.last().map(|corner| corner.0), Some(way));
        Ok(journey)
    }

    /// For a body that has been elsewhere since.
    pub fn resume(&mut self) {
        (self.is_new, self.way) = (true, None);
    }

    /// At the end of its way. If somebody kept it off its spot, they may have left since.
    pub fn tries_again(&mut self) -> bool {
        let (Errand::Walk { spots, short: 0.0, .. }, Some(end)) = (&mut self.errand, self.end) else { return false };
        let is_short = spots.last().is_some_and(|&spot| flat(spot - end).length() > PATIENCE.1);
        let tries = is_short && self.is_crowded && self.tries < TRIES;
        if tries {
            spots.drain(..spots.len() - 1);
            self.tries += 1;
            self.resume();
        }
        tries
    }

    /// Round those who stand about, if it can.
    fn find_way(&mut self, setting: &Setting, from: Vec3) -> Result<Vec<(Vec3, bool)>, Obstacle> {
        let terrain = setting.terrain;
        let post = |it: &Neighbour| (it.at, it.berth(terrain) - terrain.bulk.least);
        let mut posts = setting.others.iter().filter(|other| other.velocity.length() < LOITERING).map(post).peekable();
        let crowded = posts.peek().is_some().then(|| self.way_over(&terrain.with_posts(posts), from).ok()).flatten();
        self.is_crowded = crowded.is_some();
        crowded.map_or_else(|| self.way_over(terrain, from), Ok)
    }

    fn way_over(&self, terrain: &Terrain, from: Vec3) -> Result<Vec<(Vec3, bool)>, Obstacle> {
        let (spots, short) = match (&self.errand, &self.seat) {
            (Errand::Walk { spots, short, .. }, _) => (&spots[..], *short),
            (_, Some(seat)) => (std::slice::from_ref(&seat.porch), 0.0),
            _ => (&[][..], 0.0),
        };
        let mut way: Vec<(Vec3, bool)> = Vec::new();
        for (index, &spot) in spots.iter().enumerate() {
            let corners = route(terrain, way.last().map_or(from, |it| it.0), spot).ok_or(Obstacle::NoWay(index))?;
            way.extend(corners.iter().enumerate().map(|(at, &corner)| (corner, at + 1 == corners.len())));
        }
        if let Some(&spot) = spots.last().filter(|_| short > 0.0) {
            stop_short(&mut way, from, spot, short);
        }
        if let (Some(seat), Some(last)) = (&self.seat, way.last_mut()) {
            if last.0.distance(seat.porch) > terrain.bulk.ample {
                return Err(Obstacle::NoWay(0));
            }
            // The last of the way is stepped backward, or to the side.
            last.0 = seat.feet;
        }
        Ok(way)
    }

    /// Gives the gait its course. `under` is the pose that it will stand in afterwards, if there is one.
    pub fn set_off(
        &mut self,
        gait: &mut Gait,
        build: &Build,
        setting: &Setting,
        under: Option<&Reading>,
    ) -> Result<(), Obstacle> {
        let (from, terrain) = (gait.motion.at, setting.terrain);
        let facing = |face: Option<Vec3>, from: Vec3| {
            face.map(|face| flat(face - from)).filter(|it| it.length() > 0.01).map(heading_of)
        };
        let way = self.way.take().map_or_else(|| self.find_way(setting, from), Ok)?;
        (self.is_new, self.best, gait.pace) = (false, (f32::MAX, 0.0), None);
        self.end = way.last().map(|corner| corner.0);
        let face = match self.errand {
            Errand::Steer { velocity, face } if velocity.length() > CREEP => {
                gait.set_course(Course::Steer(velocity, facing(face, from)));
                return Ok(());
            }
            Errand::Walk { speed, face, .. } => {
                gait.pace = speed;
                face
            }
            Errand::Steer { face, .. } => face,
            _ => None,
        };
        let way = if way.is_empty() { vec![(gait.stopping_place(terrain), false)] } else { way };
        let heading = self.seat.map(|seat| seat.heading).or(facing(face, way[way.len() - 1].0));
        go(gait, build, terrain, &way, heading, under.filter(|_| self.seat.is_none()));
        Ok(())
    }

    /// Comes every so many seconds. It looks for another way if this one leads no further.
    pub fn watch(&mut self, gait: &mut Gait, seconds: f32, is_willing: bool) -> Result<(), Obstacle> {
        let route = match (gait.course(), &self.errand) {
            (Course::Route(route), _) => route,
            (_, &Errand::Steer { velocity, face: Some(face) }) => {
                gait.set_course(Course::Steer(velocity, Some(heading_of(face - gait.motion.at))));
                return Ok(());
            }
            _ => return Ok(()),
        };
        let (remaining, slow) = (route.remaining(&gait.motion), gait.pace.map_or(1.0, |pace| (pace / 0.3).min(1.0)));
        if let Errand::Walk { spots, .. } = &mut self.errand {
            let left = route.corners[gait.motion.corner..].iter().filter(|corner| corner.is_spot).count();
            spots.drain(..spots.len().saturating_sub(left.max(1)));
        }
        self.best = if remaining < self.best.0 - PATIENCE.1 || !is_willing {
            (remaining, 0.0)
        } else {
            (self.best.0, self.best.1 + seconds * slow)
        };
        if self.best.1 > PATIENCE.0 * if remaining < PATIENCE.1 { 2.0 } else { 1.0 } {
            self.tries += 1;
            self.resume();
        }
        if self.tries > TRIES { Err(Obstacle::NoWay(0)) } else { Ok(()) }
    }
}

/// Sends a gait along a way, to stand at its end as `under` does if the ground there is level.
pub fn go(
    gait: &mut Gait,
    build: &Build,
    terrain: &Terrain,
    way: &[(Vec3, bool)],
    heading: Option<f32>,
    under: Option<&Reading>,
) {
    let feet = |at: Vec3, heading: f32| {
        let like = under.map(|under| stand_like(under, at, heading));
        let is_even = |side: usize, print: &Footprint| {
            terrain
                .foothold(&build.soles[side], print, at.y, Vec3::ZERO)
                .is_some_and(|found| found.distance(print) < 1e-3 && found.normal == Vec3::Y)
        };
        like.filter(|feet| is_even(0, &feet[0]) && is_even(1, &feet[1]))
            .unwrap_or_else(|| stand(build, terrain, at, heading))
    };
    gait.set_course(Course::Route(Route::new(&gait.motion, way, heading, feet)));
}

/// The feet of a pose, moved to a point and a heading.
pub fn stand_like(pose: &Reading, at: Vec3, heading: f32) -> [Footprint; 2] {
    let turn = heading - pose.heading;
    pose.prints.map(|print| Footprint::level(at + yaw(turn) * flat(print.at - pose.at()), print.heading + turn))
}

fn stop_short(way: &mut Vec<(Vec3, bool)>, from: Vec3, spot: Vec3, short: f32) {
    let Some(within) = way.iter().position(|corner| flat(corner.0 - spot).length() < short) else { return };
    let (outside, inside) = (within.checked_sub(1).map_or(from, |before| way[before].0), way[within].0);
    let mut points = (0..=200).map(|step| outside.lerp(inside, step as f32 / 200.0));
    way.truncate(within);
    way.push((points.find(|&at| flat(at - spot).length() < short).unwrap_or(inside), true));
}
