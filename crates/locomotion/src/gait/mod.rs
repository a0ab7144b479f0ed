//! A body on its feet. It is planned in ticks of its own, so that it walks alike at any frame rate, and shown between them.

mod footsteps;
mod landing;
mod posture;

use glam::{FloatExt, Vec3};
use spring_rig::smoothstep;

use crate::build::Build;
use crate::crowd::{Neighbour, dodge, hold_off};
use crate::curves::{FITTED, Track};
use crate::foot::Footprint;
use crate::manner::{Manner, wander};
use crate::plane::{OUTWARD, ahead, between, catching_up, flat, left_of, yaw};
use crate::steering::{Course, Motion, Route, Urge};
use crate::terrain::{Room, Terrain};
use footsteps::Footsteps;
use posture::Poise;
pub use posture::{AT_EASE, Stance};

/// Seconds of the world's.
pub const TICK: f32 = 1.0 / 60.0;
/// It looks about once in so many ticks.
pub const GLANCE: u32 = 6;
/// m/s. From this pace on, it runs.
const RUNS: f32 = 1.95;
/// [`Track::Figures`] in a run, from gait studies: the share of a stride that a foot is down, and its lead.
const RUNNING: (f32, f32) = (0.31, 0.3);
/// m/s. At this speed it has the whole of a walk's roll and swing.
const STRIDING: f32 = 0.75;
/// s, for a step: on the spot, in a stagger, and on a stair.
const SHUFFLING: f32 = 0.48;
const CATCHING: f32 = 0.28;
const CLIMBING: f32 = 0.56;
/// m, that a step rises where the ground is steep.
const RISER: f32 = 0.17;
/// m. How far the body may get ahead of both its feet.
const LEASH: f32 = 0.24;
/// m. How far the ground that the body is over may be above both its feet, or below.
const ABREAST: f32 = 0.1;
/// rad. How far the body may turn from its feet.
const TWIST: f32 = 0.9;
/// rad, by which the toes point out.
pub const TOE_OUT: f32 = 0.11;

/// What a gait depends on, besides its course.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub terrain: &'a Terrain,
    pub others: &'a [Neighbour],
    pub manner: Manner,
    /// The velocity of a stagger.
    pub push: Vec3,
}

#[derive(Clone)]
pub struct Gait {
    pub motion: Motion,
    course: Course,
    /// m/s on a route, unless the mind sets it.
    pub pace: Option<f32>,
    pub feet: Footsteps,
    urge: Urge,
    rhythm: Rhythm,
    manner: Manner,
    poise: Poise,
    /// Whether there is nothing near but the floor.
    is_open: bool,
    ticks: u32,
    /// At the tick before the last and at the last, and the share of a tick by which that is ahead of what is shown.
    stances: [Stance; 2],
    early: f32,
}

/// How it steps at its present speed.
#[derive(Clone, Copy, Default)]
struct Rhythm {
    /// m/s, forward.
    speed: f32,
    /// From 0 to 1: how far it strides and does not shuffle; how far it runs; and how far it staggers.
    striding: f32,
    running: f32,
    alarm: f32,
    /// Of the ground ahead and underfoot, and that smoothed.
    steepest: f32,
    slope: f32,
    /// Seconds for a step.
    step: f32,
    /// [`Track::Figures`].
    lean: f32,
    duty: f32,
    lead: f32,
}

impl Rhythm {
    fn at(&self, track: Track, phase: f32) -> glam::Vec4 {
        FITTED.at(track, phase, self.speed, self.running)
    }
}

impl Gait {
    /// Standing on these footprints.
    pub fn new(build: &Build, prints: [Footprint; 2], heading: f32, setting: &Setting) -> Gait {
        let motion = Motion { at: prints[0].at.midpoint(prints[1].at), heading, ..Motion::default() };
        let course = Course::Route(Route::new(&motion, &[(motion.at, false)], Some(heading), |_, _| prints));
        let urge = Urge { pace: 0.0, limit: f32::INFINITY, will: 1.0, dodge: Vec3::Z, push: Vec3::ZERO };
        let mut gait = Gait {
            motion,
            course,
            pace: None,
            feet: Footsteps::new(build, prints),
            urge,
            rhythm: Rhythm::default(),
            manner: setting.manner,
            poise: Poise::new(build, motion.at.y),
            is_open: false,
            ticks: 0,
            stances: [Stance::default(); 2],
            early: 0.0,
        };
        gait.keep_time(0.0);
        gait.stances = [gait.stance(build, 0.0); 2];
        gait
    }

    pub fn course(&self) -> &Course {
        &self.course
    }

    pub fn set_course(&mut self, course: Course) {
        if matches!(course, Course::Route(_)) || matches!(self.course, Course::Route(_)) {
            self.feet.leave();
        }
        (self.course, self.motion.corner) = (course, 0);
    }

    /// Has a foot go to where it is to stand from the start, if the other is there already.
    pub fn step_straight_home(&mut self) {
        let Course::Route(route) = &self.course else { return };
        let is_there = [0, 1].map(|side| self.feet.prints()[side] == route.feet[side]);
        self.feet.is_lunging = is_there.contains(&true);
    }

    /// Where it would come to rest.
    pub fn stopping_place(&self, terrain: &Terrain) -> Vec3 {
        let Motion { at, velocity, .. } = self.motion;
        let ahead = at + velocity * (0.12 + 0.24 * velocity.length().min(2.0));
        let [left, right] = self.feet.prints().map(|print| print.at);
        let is_fit = |room: &Room| {
            room.clearance > terrain.bulk.least
                && (room.at.y - at.y).abs() < ABREAST + 0.7 * room.at.distance(at).min(velocity.length())
        };
        terrain.room(ahead).filter(is_fit).map_or(left.midpoint(right), |room| room.at)
    }

    /// Whether both feet are where its route ends.
    pub fn has_arrived(&self) -> bool {
        self.feet.are_home()
    }

    /// Whether it has stopped swaying, too.
    pub fn is_still(&self) -> bool {
        self.has_arrived() && self.stances[0].distance(&self.stances[1]) < 4e-5 && self.rhythm.striding < 0.002
    }

    /// Lets so many of the world's seconds pass. `each` comes before each tick, and is told whether it looks about in that.
    pub fn advance(&mut self, build: &Build, seconds: f32, setting: &Setting, mut each: impl FnMut(&mut Gait, bool)) {
        self.early -= seconds / TICK;
        // A frame of a tick's length takes one, whatever its rounding.
        while self.early < -1e-3 {
            each(self, self.ticks.is_multiple_of(GLANCE));
            self.tick(build, setting);
            self.early += 1.0;
        }
    }

    pub fn shown(&self) -> Stance {
        if self.early > 1e-3 { self.stances[1].lerp(&self.stances[0], self.early) } else { self.stances[1] }
    }

    fn tick(&mut self, build: &Build, setting: &Setting) {
        let seconds = TICK * build.tempo;
        if self.ticks.is_multiple_of(GLANCE) {
            self.manner.follow(&setting.manner, catching_up(seconds * GLANCE as f32, 0.3));
            self.look_about(setting, seconds);
        }
        self.urge.push = setting.push;
        self.travel(setting, seconds);
        self.keep_time(seconds);
        self.step(build, setting, seconds);
        self.stances = [self.stances[1], self.stance(build, seconds)];
        self.ticks = self.ticks.wrapping_add(1);
    }

    fn look_about(&mut self, &Setting { terrain, others, .. }: &Setting, seconds: f32) {
        let Motion { at, velocity, .. } = self.motion;
        self.is_open = terrain.is_open(at, 2.0 + velocity.length());
        self.urge.pace = match self.course {
            Course::Steer(velocity, _) => velocity.length().max(0.6),
            Course::Route(_) => self.pace.unwrap_or(self.manner.pace()),
        };
        (self.urge.will, self.urge.limit) = (self.manner.will(), f32::INFINITY);
        let (wish, facing) = self.course.wish(&self.motion, &self.urge);
        let slope = if self.is_open { 0.0 } else { slope(terrain, at, wish.normalize_or_zero(), velocity.length()) };
        let [left, right] = self.feet.each().map(|foot| foot.level());
        let fading = if (left - right).abs() > 0.05 { 0.15 } else { 0.7 };
        self.rhythm.steepest = slope.max(self.rhythm.steepest - fading * seconds * GLANCE as f32);
        self.urge.limit = self.longest_step() / (CLIMBING * (2.5 * self.rhythm.steepest).min(1.0));
        // It does not stride off from a foot that points another way.
        let astray =
            self.feet.each().map(|foot| wish.normalize_or(ahead(foot.pose.heading)).dot(ahead(foot.pose.heading)));
        let footed = 0.3 + 2.2 * (astray[0].min(astray[1]) + 0.25).max(0.0).powi(2);
        let is_turning = facing.is_none() && astray[0].min(astray[1]) < 0.5;
        self.urge.limit = self.urge.limit.min(self.feet.allowed).min(if is_turning {
            footed.max(0.8 * velocity.length())
        } else {
            f32::MAX
        });

        let remaining = if let Course::Route(route) = &self.course { route.remaining(&self.motion) } else { f32::MAX };
        let wish = wish.clamp_length_max(self.urge.limit);
        self.urge.dodge =
            if others.is_empty() { Vec3::Z } else { dodge(&self.motion, wish, remaining, others, terrain) };
        if self.manner.drunk > 0.01 {
            let (drunk, time) = (self.manner.drunk * smoothstep(remaining - 0.4), self.ticks as f32 * seconds);
            self.urge.dodge =
                yaw(0.5 * drunk * wander(time, 0.0)) * self.urge.dodge * (1.0 + 0.4 * drunk * wander(time, 1.0));
        }
    }

    fn longest_step(&self) -> f32 {
        (RISER / self.rhythm.steepest).max(0.28)
    }

    /// Moves the body on, but into nothing and nobody.
    fn travel(&mut self, &Setting { terrain, others, .. }: &Setting, seconds: f32) {
        let (from, mut next) = (self.motion.at, self.course.follow(self.motion, &self.urge, seconds));
        if !others.is_empty() {
            next.velocity = hold_off(from, next.velocity, terrain.bulk.radius, others);
        }
        // It waits for feet that the ground has held back.
        let way = next.velocity.normalize_or_zero();
        let beyond = self.feet.prints().map(|print| way.dot(from - print.at)).into_iter().fold(f32::MAX, f32::min);
        next.velocity = next.velocity.clamp_length_max((LEASH - beyond).max(0.0) * 25.0);
        next.at = from + next.velocity * seconds;
        if !self.is_open && next.velocity != Vec3::ZERO {
            // The end of a route may be closer to something, as to a seat, than the way there.
            let end = if let Course::Route(route) = &self.course { Some(route.end()) } else { None };
            let end =
                end.filter(|end| end.distance(from) < terrain.bulk.ample).map(|end| terrain.room_on(end).clearance);
            let least = (terrain.bulk.least * 0.9).min(end.unwrap_or(f32::MAX) - 0.02);
            let [left, right] = self.feet.prints().map(|print| print.at);
            let (levels, feet) =
                ([left.y.min(right.y) - ABREAST, left.y.max(right.y) + ABREAST], flat(left.midpoint(right) - from));
            let sliding = [0.0, 0.5, -0.5, 1.0, -1.0, 1.35, -1.35].into_iter().find_map(|turn: f32| {
                let velocity = yaw(turn) * next.velocity * turn.cos();
                // It goes where its feet do, and does not climb what they pass beside.
                let at = from + velocity * seconds;
                let at = terrain.footing(at).or((velocity.dot(feet) > 0.0).then_some(at))?;
                let at = at.with_y(at.y.clamp(levels[0], levels[1]));
                let clearance = terrain.room_on(at).clearance;
                (clearance >= least || clearance >= terrain.room_on(from.with_y(at.y)).clearance)
                    .then_some((at, velocity))
            });
            (next.at, next.velocity) = sliding.unwrap_or((from, Vec3::ZERO));
        }
        let feet = self.feet.heading();
        let twist = between(feet, next.heading);
        if twist.abs() > TWIST && twist * next.turning > 0.0 {
            let spare = (TWIST + 0.3 - twist.abs()).max(0.0) / 0.3;
            next.heading = self.motion.heading + next.turning * spare * seconds;
        }
        self.poise.feel((next.velocity - self.motion.velocity) / seconds, seconds);
        self.motion = next;
    }

    fn keep_time(&mut self, seconds: f32) {
        let (Gait { motion, urge, manner, .. }, longest) = (&*self, self.longest_step());
        let (forward, speed, mut rhythm) =
            (motion.velocity.dot(ahead(motion.heading)), motion.velocity.length(), self.rhythm);
        let ease = |now: &mut f32, wanted: f32, lag: f32| *now += (wanted - *now) * catching_up(seconds, lag);
        ease(&mut rhythm.slope, rhythm.steepest, 0.15);
        ease(&mut rhythm.speed, forward.max(0.0), 0.1);
        ease(&mut rhythm.alarm, smoothstep(urge.push.length() / 0.4), if urge.push == Vec3::ZERO { 0.4 } else { 0.01 });
        ease(&mut rhythm.striding, smoothstep(forward / STRIDING), 0.13);
        let runs = if urge.pace * urge.will >= RUNS {
            smoothstep((speed - 1.1) / 0.7)
        } else {
            smoothstep((speed - RUNS) / 0.5)
        };
        ease(&mut rhythm.running, runs, 0.12);
        rhythm.running = if (rhythm.running - runs).abs() < 0.002 { runs } else { rhythm.running };
        // Steps a minute grow as the root of a walk's speed, and slowly in a run.
        let walking = 60.0 / (96.5 * speed.max(0.86 * urge.pace.min(RUNS)).max(0.5).sqrt());
        let striding = (walking + (60.0 / (136.0 + 10.5 * speed) - walking) * rhythm.running) * manner.stride();
        let step = SHUFFLING.lerp(striding, rhythm.striding).min(longest.max(CLIMBING * 0.9 * speed) / speed.max(0.01));
        rhythm.step = step + (CATCHING - step).min(0.0) * rhythm.alarm;
        [rhythm.lean, rhythm.duty, rhythm.lead, _] = rhythm.at(Track::Figures, 0.0).to_array();
        // The captures count a foot as down until its toes have left, and a runner's leave late.
        rhythm.duty = rhythm.duty.clamp(0.57, 0.66).lerp(RUNNING.0 - 0.025 * (speed - 3.0).min(3.0), rhythm.running);
        rhythm.lead = rhythm.lead.lerp(RUNNING.1, rhythm.running);
        rhythm.duty -= (rhythm.duty - 0.53).max(0.0) * rhythm.alarm;
        self.rhythm = rhythm;
    }
}

/// Where the feet are of a body that stands at ease.
pub fn stand(build: &Build, terrain: &Terrain, at: Vec3, heading: f32) -> [Footprint; 2] {
    [0, 1].map(|side| {
        let out = left_of(ahead(heading)) * (OUTWARD[side] * build.treads()[0]);
        let wanted = Footprint::level(at + out, heading + OUTWARD[side] * TOE_OUT);
        terrain.foothold(&build.soles[side], &wanted, at.y, -out).unwrap_or(wanted)
    })
}

/// The steepest of the next few steps.
fn slope(terrain: &Terrain, at: Vec3, way: Vec3, speed: f32) -> f32 {
    const SPACING: f32 = 0.3;
    let next = |at: &Vec3| Some(terrain.room(at + flat(way) * SPACING)?.at);
    let (mut levels, mut steepest) = ([at.y; 2], 0.0_f32);
    for at in std::iter::successors(next(&at), next).take(2 + (speed * 1.6) as usize) {
        steepest = steepest.max((at.y - levels[0]).abs() / (2.0 * SPACING));
        levels = [levels[1], at.y];
    }
    steepest
}
