//! A field of puppets in gusts of wind. Lengths are metres, +Y is up, and the front row stands at z = 0.

mod build;
mod gust;

use fastrand::Rng;
use glam::{Quat, Vec3};
use spring_rig::{Ball, Joint, Puppet, Quality, Transform, Wind, step_crowd};

use build::Build;
use gust::Gust;

/// The numbers of puppets on offer.
pub const SIZES: [usize; 4] = [64, 256, 1024, 4096];

/// Shapes of body in a crowd.
const BUILDS: usize = 32;
/// Metres between neighbours, and the most that one stands off its mark.
const SPACING: (f32, f32) = (1.4, 0.35);
/// Radians by which a body may face to either side.
const YAW: f32 = 0.7;
/// Metres from the eye within which the quality is full, and then reduced.
const QUALITY_RANGES: [f32; 2] = [20.0, 40.0];

pub struct Crowd {
    members: Vec<Member>,
    gust: Gust,
    pub is_windy: bool,
}

pub struct Member {
    pub puppet: Puppet,
    /// Where it stands, on the floor.
    pub place: Vec3,
    pub balls: [Vec3; 24],
    /// How thick it is drawn, where the mannequin is 1.
    pub girth: f32,
    /// From 0 to 1: how dark its wood is.
    pub shade: f32,
    pub quality: Quality,
    base: Vec<Transform>,
    pose: Vec<Transform>,
    /// Whether `balls` are those of the base pose.
    is_home: bool,
    /// Whether it was last given any wind. Most have none, and need not be told so in every frame.
    is_blown: bool,
}

impl Crowd {
    /// The same crowd each time, asleep.
    pub fn new(size: usize) -> Crowd {
        let mut random = Rng::with_seed(1);
        let builds = Build::assortment(BUILDS, &mut random);
        let mut marks: Vec<usize> = (0..size).collect();
        random.shuffle(&mut marks);
        let columns = size.isqrt();
        let member = |(index, mark): (usize, usize)| {
            let [column, row] = [mark % columns, mark / columns].map(|steps| steps as f32);
            let [x, z] = [column - (columns - 1) as f32 / 2.0, -row]
                .map(|steps| steps * SPACING.0 + spread(&mut random, SPACING.1));
            Member::new(&builds[index * BUILDS / size], Vec3::new(x, 0.0, z), &mut random)
        };
        Crowd { members: marks.into_iter().enumerate().map(member).collect(), gust: Gust::default(), is_windy: true }
    }

    pub fn members(&self) -> &[Member] {
        &self.members
    }

    pub fn puppet_mut(&mut self, member: usize) -> &mut Puppet {
        &mut self.members[member].puppet
    }

    pub fn awake(&self) -> usize {
        self.members.iter().filter(|member| !member.puppet.is_asleep()).count()
    }

    /// Lowers the quality with the distance from the eye, for all but the member that is held.
    pub fn grade(&mut self, eye: Vec3, held: Option<usize>) {
        for (index, member) in self.members.iter_mut().enumerate() {
            member.quality = match member.place.distance(eye) {
                distance if distance < QUALITY_RANGES[0] || held == Some(index) => Quality::Full,
                distance if distance < QUALITY_RANGES[1] => Quality::Reduced,
                _ => Quality::Draft,
            };
            member.puppet.set_quality(member.quality);
        }
    }

    /// Moves the gusts on by `dt` seconds, and gives each its wind.
    pub fn blow(&mut self, dt: f32) {
        self.gust.advance(if self.is_windy { dt } else { 0.0 });
        for (seed, member) in (0..).zip(&mut self.members) {
            let mut wind = if self.is_windy { self.gust.wind(member.place) } else { Wind::CALM };
            wind.seed = seed;
            let is_blown = wind.velocity != [0.0; 3];
            if std::mem::replace(&mut member.is_blown, is_blown) || is_blown {
                member.puppet.set_wind(wind).expect("a gust is finite");
            }
        }
    }

    /// The solver's share of a frame, and nothing else.
    pub fn step(&mut self, dt: f32) {
        let members = self.members.iter_mut().map(|one| (&mut one.puppet, &one.base[..], &mut one.pose[..]));
        step_crowd(dt, members).expect("the base poses are sound");
    }

    /// Brings the balls up to date after a step.
    pub fn locate(&mut self) {
        self.members
            .iter_mut()
            .filter(|member| !(member.is_home && member.puppet.is_asleep()))
            .for_each(Member::locate);
    }
}

impl Member {
    fn new(build: &Build, place: Vec3, random: &mut Rng) -> Member {
        let mut base = build.stance.clone();
        let pelvis = &mut base[Joint::Pelvis as usize];
        let facing = Quat::from_rotation_y(spread(random, YAW));
        pelvis.rotation = (facing * Quat::from_array(pelvis.rotation)).into();
        pelvis.translation = (place + Vec3::from(pelvis.translation)).into();
        let mut puppet = Puppet::new(&build.rig);
        // They stand too close together to step.
        puppet.set_balance(false);
        Member {
            puppet,
            place,
            balls: build.rig.balls(&base).map(Vec3::from),
            girth: build.girth,
            shade: random.f32(),
            quality: Quality::Full,
            pose: base.clone(),
            base,
            is_home: true,
            is_blown: false,
        }
    }

    pub fn ball(&self, ball: Ball) -> Vec3 {
        self.balls[ball as usize]
    }

    fn locate(&mut self) {
        self.balls = self.puppet.rig().balls(&self.pose).map(Vec3::from);
        // The step in which a puppet falls asleep leaves it a hair off its base pose.
        self.is_home = self.pose == self.base;
    }
}

/// A number within `by` of 0.
fn spread(random: &mut Rng, by: f32) -> f32 {
    by * (2.0 * random.f32() - 1.0)
}
