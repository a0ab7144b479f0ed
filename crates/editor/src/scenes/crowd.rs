//! A field of characters in gusts of wind. The front row stands at z = 0.

use std::f32::consts::PI;
use std::time::Duration;

use fastrand::Rng;
use glam::Vec3;
use spring_rig::Actor;
use world::{Action, ActorId, Place, Quality, Settings, World};

use super::build::{Build, spread};
use super::show::on_body_axes;
use crate::host::Host;

/// The numbers of puppets on offer.
pub const SIZES: [usize; 4] = [64, 256, 1024, 4096];

/// Shapes of body in a crowd, of which one in so many is a child's.
const BUILDS: (usize, usize) = (32, 8);
/// Metres between neighbours, and the most that one stands off its mark.
const SPACING: (f32, f32) = (1.4, 0.35);
/// Radians by which a body may face to either side.
const YAW: f32 = 0.7;
/// Metres from the eye within which the quality is full, and then reduced.
const QUALITY_RANGES: [f32; 2] = [20.0, 40.0];
/// m/s, of the air in the middle of a gust: across the screen, where a lean shows best.
const WIND: Vec3 = Vec3::new(28.8, 0.0, -8.4);
/// A gust's speed over the field in m/s, and the metres from its front to its back.
const GUST: (f32, f32) = (6.0, 6.0);
/// Metres from one gust to the next: time enough for a body to go back to sleep.
const LULL: f32 = 48.0;
/// Metres by which a gust's front weaves, and radians of that weave in a metre.
const WEAVE: (f32, f32) = (1.5, 0.22);
/// Characters along a side of each world. They never meet, so each square of the field can be a world of its own, which
/// stays in the processor's caches through its step, and is not stepped while it sleeps.
const SIDE: usize = 8;
const SQUARE: usize = SIDE * SIDE;
const SOUND: &str = "the crowd's numbers are in range";

pub struct Crowd {
    worlds: Vec<World>,
    /// World by world.
    pub members: Vec<Member>,
    pub is_windy: bool,
    /// Metres downwind of the origin that a gust's front has come.
    front: f32,
    /// Of the last half second, so that it can be read, and of the one that is passing.
    pub cost: [Cost; 2],
}

/// What is drawn of one character.
pub struct Member {
    /// Where it stands, on the floor.
    pub place: Vec3,
    pub balls: [Vec3; 24],
    /// How thick it is drawn, where the mannequin is 1.
    pub girth: f32,
    /// From 0 to 1: how dark its wood is.
    pub shade: f32,
    pub quality: Quality,
    pub is_asleep: bool,
    /// Whether `balls` are those of the base pose.
    is_home: bool,
    /// The share of the wind that it was last given.
    blown: f32,
}

/// Sums over some frames.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub frames: u32,
    pub seconds: f32,
    /// In the worlds' steps.
    pub stepping: Duration,
    pub awake: u32,
}

impl Crowd {
    /// The same crowd each time, asleep.
    pub fn new(size: usize) -> Crowd {
        let (mut worlds, mut random, columns) = (vec![World::new(); size / SQUARE], Rng::with_seed(1), size.isqrt());
        let (mannequin, mut stances) = (super::mannequin(), pose_keyframer::Pose::starters());
        stances.retain(|pose| ["Stand", "At ease"].contains(&pose.name()));
        let builds = Vec::from_iter((0..BUILDS.0).map(|index| {
            let size = if index.is_multiple_of(BUILDS.1) { 0.66 } else { 0.95 } + spread(&mut random, 0.07);
            Build::new(&mannequin, size, &stances[random.usize(..stances.len())], &mut random)
        }));
        // They stand too close together to step, and too far apart to meet.
        let set = Settings { balance: Some(false), collide: Some(false), solid: Some(false), ..Settings::default() };
        let member = |number: usize| {
            let (square, within, across) = (number / SQUARE, number % SQUARE, columns / SIDE);
            let (column, row) = (square % across * SIDE + within % SIDE, square / across * SIDE + within / SIDE);
            let [x, z] = [column as f32 - (columns - 1) as f32 / 2.0, -(row as f32)]
                .map(|steps| steps * SPACING.0 + spread(&mut random, SPACING.1));
            let (world, build, place) = (&mut worlds[square], &builds[random.usize(..BUILDS.0)], Vec3::new(x, 0.0, z));
            let id = world.add(&build.humanoid, Place::at(place.into()).turned(spread(&mut random, YAW))).expect(SOUND);
            world.set_base(id, &build.stance).and(world.apply(id, Action::Set { set })).expect(SOUND);
            let (balls, girth, shade, quality) = (balls(&world.stage()[id]), build.girth, random.f32(), Quality::Full);
            Member { place, balls, girth, shade, quality, is_asleep: true, is_home: true, blown: 0.0 }
        };
        let members = (0..size).map(member).collect();
        // The first gust is soon in view.
        Crowd { worlds, members, is_windy: true, front: -9.0, cost: Default::default() }
    }

    pub fn awake(&self) -> usize {
        self.members.iter().filter(|member| !member.is_asleep).count()
    }

    pub(super) fn actor(&self, number: usize) -> &Actor {
        &self.worlds[number / SQUARE].stage()[ActorId((number % SQUARE) as u32)]
    }

    pub(super) fn apply(&mut self, number: usize, action: Action) {
        // It may wake it, which only a step will tell.
        self.members[number].is_asleep &= matches!(action, Action::Set { .. });
        self.worlds[number / SQUARE].apply(ActorId((number % SQUARE) as u32), action).expect(SOUND);
    }

    /// Lowers the quality with the distance from the eye, for all but the one that is held.
    pub fn grade(&mut self, eye: Vec3, held: Option<usize>) {
        for number in 0..self.members.len() {
            let quality = match self.members[number].place.distance(eye) {
                distance if distance < QUALITY_RANGES[0] || held == Some(number) => Quality::Full,
                distance if distance < QUALITY_RANGES[1] => Quality::Reduced,
                _ => Quality::Draft,
            };
            if std::mem::replace(&mut self.members[number].quality, quality) != quality {
                self.apply(number, Action::Set { set: Settings { quality: Some(quality), ..Settings::default() } });
            }
        }
    }

    /// Lets `step` seconds pass, in a frame of `dt`.
    pub fn advance(&mut self, step: f32, dt: f32, host: &dyn Host) {
        self.blow(step);
        let (awake, [shown, cost]) = (self.awake() as u32, &mut self.cost);
        *cost = Cost { frames: cost.frames + 1, seconds: cost.seconds + dt, awake: cost.awake + awake, ..*cost };
        let squares = self.worlds.iter_mut().zip(self.members.chunks_mut(SQUARE));
        for (world, members) in squares.filter(|(_, members)| !members.iter().all(|it| it.is_asleep && it.is_home)) {
            let start = host.now();
            world.step(step).expect(SOUND);
            cost.stepping += host.now() - start;
            for (member, actor) in members.iter_mut().zip(world.stage().actors()) {
                member.is_asleep = actor.puppet().is_asleep();
                if !(member.is_home && member.is_asleep) {
                    // The step in which a puppet falls asleep leaves it a hair off its base pose.
                    (member.balls, member.is_home) = (balls(actor), actor.pose() == actor.base());
                }
            }
        }
        if cost.seconds >= 0.5 {
            *shown = std::mem::take(cost);
        }
    }

    /// Moves the gusts on, and gives each the wind where it stands, when that has changed by a tenth.
    fn blow(&mut self, seconds: f32) {
        self.front = (self.front + if self.is_windy { GUST.0 * seconds } else { 0.0 }) % LULL;
        for number in 0..self.members.len() {
            let Member { place, blown, .. } = &mut self.members[number];
            let downwind = place.dot(WIND.normalize()) + WEAVE.0 * (WEAVE.1 * place.z).sin();
            let passed = (self.front - downwind).rem_euclid(LULL) / GUST.1;
            let share = if self.is_windy && passed < 1.0 { (10.0 * (PI * passed).sin()).round() / 10.0 } else { 0.0 };
            if std::mem::replace(blown, share) != share {
                let velocity = on_body_axes(self.actor(number), WIND * share);
                self.apply(number, Action::Wind { velocity, gusts: 0.3, seed: Some(number as u32) });
            }
        }
    }
}

fn balls(actor: &Actor) -> [Vec3; 24] {
    actor.puppet().rig().balls(actor.pose()).map(|ball| actor.place().to_world(ball).into())
}
