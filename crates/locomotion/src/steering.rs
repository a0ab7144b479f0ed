//! Where the body goes: its course, and how it speeds up, turns and stops on it. The feet follow.

use std::sync::Arc;

use glam::Vec3;
use spring_rig::smoothstep;

use crate::foot::Footprint;
use crate::plane::{ahead, between, catching_up, flat, heading_of};

/// m/s², in a walk: the most by which its velocity changes, and what it plans to stop with. A run has more.
const ACCELERATION: f32 = 1.9;
const BRAKING: f32 = 1.25;
/// A host that steers wants this many times the acceleration.
const STEERED: f32 = 2.0;
/// 1/s. The last of the way is closed at this rate, which with the lag is about critical.
const CLOSING: f32 = 3.2;
/// s. The velocity and the rate of turning lag by this.
const LAG: f32 = 0.08;
/// A push is given so many times over, for what that lag loses of it.
const MAKING_UP: f32 = 1.3;
/// rad/s: as fast as feet turn with no spin; and 1/s, at which the last of a turn is closed.
const TURNING: (f32, f32) = (2.1, 5.0);
/// m/s: the fastest side step, and the fastest back step.
const SIDEWAYS: f32 = 0.42;
const BACKWARD: f32 = 0.65;
/// m. A shorter way is stepped with no turn.
const SHORT: f32 = 0.7;
/// m. The turn to face the way that it is to stand begins so far from the end, for each radian.
const TURNING_IN: f32 = 0.1;
/// m. How near it comes to a corner before it makes for the next.
const ROUNDING: f32 = 0.24;

/// The point of the ground that the body is over.
#[derive(Clone, Copy, Debug, Default)]
pub struct Motion {
    pub at: Vec3,
    pub velocity: Vec3,
    pub heading: f32,
    /// rad/s.
    pub turning: f32,
    /// The one of a route that it is making for.
    pub corner: usize,
}

#[derive(Clone, Debug)]
pub enum Course {
    Route(Route),
    /// At a velocity, and facing that way or another.
    Steer(Vec3, Option<f32>),
}

#[derive(Clone, Debug)]
pub struct Route {
    pub corners: Arc<[Corner]>,
    /// How it stands at the end.
    pub heading: f32,
    pub feet: [Footprint; 2],
    /// Whether it keeps to that heading all the way.
    sidles: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Corner {
    pub at: Vec3,
    /// Whether it was asked for, and is not only a way round something.
    pub is_spot: bool,
    /// How far the route goes on from here, and the share of its pace that the turn here allows.
    pub beyond: f32,
    ease: f32,
}

/// What shapes the way in which a course is followed.
#[derive(Clone, Copy, Debug)]
pub struct Urge {
    /// m/s, on a route.
    pub pace: f32,
    /// The most m/s that the ground allows, and a share of the speed that the mind does.
    pub limit: f32,
    pub will: f32,
    /// To pass others: the turn from the course as a sine, 0 and a cosine, whose length is the share of the speed.
    pub dodge: Vec3,
    /// A velocity that it is given, whatever it wants.
    pub push: Vec3,
}

impl Route {
    /// With no `heading`, it ends facing the way that it came. `stand` gives its feet at a point and a heading.
    pub fn new(
        from: &Motion,
        points: &[(Vec3, bool)],
        heading: Option<f32>,
        stand: impl FnOnce(Vec3, f32) -> [Footprint; 2],
    ) -> Route {
        let mut corners: Vec<Corner> =
            points.iter().map(|&(at, is_spot)| Corner { at, is_spot, beyond: 0.0, ease: 1.0 }).collect();
        let leg = |corners: &[Corner], index: usize| {
            flat(corners[index].at - index.checked_sub(1).map_or(from.at, |it| corners[it].at))
        };
        for index in (1..corners.len()).rev() {
            let [before, after] = [leg(&corners, index - 1), leg(&corners, index)];
            corners[index - 1].beyond = corners[index].beyond + after.length();
            corners[index - 1].ease =
                (0.55 + 0.45 * before.normalize_or_zero().dot(after.normalize_or_zero())).max(0.3);
        }
        let (last, sidles) = (corners.len() - 1, leg(&corners, 0).length() + corners[0].beyond < SHORT);
        let came = (0..=last).rev().map(|index| leg(&corners, index)).find(|leg| leg.length() > ROUNDING);
        let heading = heading.or(came.filter(|_| !sidles).map(heading_of)).unwrap_or(from.heading);
        Route { feet: stand(corners[last].at, heading), corners: corners.into(), heading, sidles }
    }

    /// It keeps its heading on a way that is shorter than this.
    pub fn sidling_within(self, metres: f32, from: &Motion) -> Route {
        Route { sidles: self.remaining(&Motion { corner: 0, ..*from }) < metres, ..self }
    }

    pub fn end(&self) -> Vec3 {
        self.corners[self.corners.len() - 1].at
    }

    pub fn remaining(&self, motion: &Motion) -> f32 {
        flat(self.corners[motion.corner].at - motion.at).length() + self.corners[motion.corner].beyond
    }
}

impl Course {
    /// The velocity that it would like, and the heading if that is not the velocity's.
    pub fn wish(&self, motion: &Motion, urge: &Urge) -> (Vec3, Option<f32>) {
        let route = match self {
            Course::Steer(velocity, heading) => return (velocity.clamp_length_max(urge.limit) * urge.will, *heading),
            Course::Route(route) => route,
        };
        let (corner, pace) = (route.corners[motion.corner], urge.pace.min(urge.limit) * urge.will);
        let (way, distance) = flat(corner.at - motion.at).normalize_and_length();
        let (remaining, braking) = (distance + corner.beyond, 2.0 * BRAKING * vigour(urge.pace));
        let turning = (corner.ease * pace).min(0.4 + 1.1 * corner.ease / (1.05 - corner.ease).sqrt());
        let limits = [braking * remaining, turning * turning + braking * (distance - ROUNDING).max(0.0)].map(f32::sqrt);
        let turns_in = remaining < 0.12 + TURNING_IN * between(heading_of(way), route.heading).abs();
        let speed = pace.min(limits[0]).min(limits[1]).min(CLOSING * remaining);
        (if distance > 0.0 { way * speed } else { Vec3::ZERO }, (route.sidles || turns_in).then_some(route.heading))
    }

    /// So many seconds on.
    pub fn follow(&self, mut motion: Motion, urge: &Urge, seconds: f32) -> Motion {
        let mut most = ACCELERATION * vigour(urge.pace) * seconds;
        match self {
            Course::Route(route) => motion.corner += usize::from(is_passed(route, &motion)),
            Course::Steer(..) => most *= STEERED,
        }
        let (wish, heading) = self.wish(&motion, urge);
        let wish = Vec3::new(
            wish.x * urge.dodge.z + wish.z * urge.dodge.x,
            0.0,
            wish.z * urge.dodge.z - wish.x * urge.dodge.x,
        );
        let (speed, forward) = (wish.length(), ahead(motion.heading));
        let along = if speed > 0.0 { wish.dot(forward) / speed } else { 1.0 };
        // It turns before it sets off, unless it is to face some other way.
        let allowed = match heading {
            None => speed * (0.08 + 0.92 * smoothstep((along + 0.1) / 0.95)),
            Some(_) if along > 0.0 => speed.min(SIDEWAYS / (1.0 - along * along).max(1e-4).sqrt()),
            Some(_) => speed.min(SIDEWAYS + (BACKWARD - SIDEWAYS) * along * along),
        };
        let wanted = if speed > 0.0 { wish * (allowed / speed) } else { wish };
        motion.velocity += ((wanted - motion.velocity) * catching_up(seconds, LAG)).clamp_length_max(most);
        if urge.push != Vec3::ZERO {
            motion.velocity = motion.velocity.lerp(wanted * 0.6 + urge.push * MAKING_UP, catching_up(seconds, LAG));
        }
        motion.at += motion.velocity * seconds;

        let heading = heading.or((speed > 0.02).then(|| heading_of(wish))).unwrap_or(motion.heading);
        let turn = between(motion.heading, heading);
        let rate = (turn * TURNING.1.min(seconds.recip())).clamp(-TURNING.0, TURNING.0);
        motion.turning += (rate - motion.turning) * catching_up(seconds, LAG / 2.0);
        motion.heading += motion.turning * seconds;
        motion
    }

    /// About where it will be in so many seconds.
    pub fn foresee(&self, motion: Motion, urge: &Urge, seconds: f32) -> Motion {
        const STEPS: u8 = 6;
        let mut urge = *urge;
        (0..STEPS).fold(motion, |motion, _| {
            // A stagger dies away.
            urge.push = urge.push.move_towards(Vec3::ZERO, BRAKING * seconds / f32::from(STEPS));
            let next = self.follow(motion, &urge, seconds / f32::from(STEPS));
            Motion { at: next.at + (motion.velocity - next.velocity) * (0.5 * seconds / f32::from(STEPS)), ..next }
        })
    }
}

fn vigour(pace: f32) -> f32 {
    (pace / 1.4).max(1.0)
}

fn is_passed(route: &Route, motion: &Motion) -> bool {
    let [corner, next, ..] = &route.corners[motion.corner..] else { return false };
    let (off, rounding) = (flat(motion.at - corner.at), ROUNDING.max(0.2 * motion.velocity.length()));
    off.length() < rounding || off.length() < 3.0 * rounding && corner.ease > 0.6 && off.dot(next.at - corner.at) > 0.0
}
