//! The second scene: a body with no tone is shoved, and falls from standing to lying, over and over.

use glam::{Vec2, Vec3};
use spring_rig::{Ball, Joint, Puppet, Rig, Transform, step_crowd};

use crate::{FRAME, rest_pose, rig};

/// By then a body is on the floor, and neither kind has come to rest and become cheap.
pub const FALL_FRAMES: usize = 90;
/// The ball that is shoved.
pub const SHOVED: Ball = Ball::Chest;

/// A way to make a limp body fall.
pub trait Faller {
    /// Stands in the rest pose again, goes limp, and takes a shove in N·s.
    fn topple(&mut self, shove: Vec3);

    /// Advances by one frame.
    fn fall(&mut self, base: &[Transform], pose: &mut [Transform]);
}

impl Faller for Puppet {
    fn topple(&mut self, shove: Vec3) {
        self.reset();
        self.set_collide(true);
        self.set_tone(Joint::Pelvis, 0.0).expect("the tone is in range");
        self.shove(SHOVED, shove.into()).expect("the shove is finite");
    }

    fn fall(&mut self, base: &[Transform], pose: &mut [Transform]) {
        self.step(FRAME, base, pose).expect("the base pose is sound");
    }
}

/// Level, and of 30 to 60 N·s. Irrational strides spread them evenly, and repeat none.
fn shove(number: usize) -> Vec3 {
    let [turns, strength] =
        [0.618_033_988_749_895, 0.414_213_562_373_095].map(|stride| (number as f64 * stride).fract());
    let level = Vec2::from_angle(std::f32::consts::TAU * turns as f32) * (30.0 + 30.0 * strength as f32);
    Vec3::new(level.x, 0.0, level.y)
}

/// One body's falls.
pub struct Falls<B> {
    pub body: B,
    pub pose: Vec<Transform>,
    base: Vec<Transform>,
    next_shove: usize,
    /// Until that shove.
    frames_left: usize,
}

impl<B: Faller> Falls<B> {
    /// `build` is such as `Puppet::new`.
    pub fn new(build: impl FnOnce(&Rig) -> B) -> Falls<B> {
        Falls::of(&rig(), build)
    }

    fn of(rig: &Rig, build: impl FnOnce(&Rig) -> B) -> Falls<B> {
        Falls { body: build(rig), pose: rest_pose(rig), base: rest_pose(rig), next_shove: 0, frames_left: 0 }
    }

    /// Advances by one frame.
    pub fn frame(&mut self) {
        self.cue();
        self.body.fall(&self.base, &mut self.pose);
    }

    fn cue(&mut self) {
        if self.frames_left == 0 {
            self.body.topple(shove(self.next_shove));
            (self.next_shove, self.frames_left) = (self.next_shove + 1, FALL_FRAMES);
        }
        self.frames_left -= 1;
    }
}

/// Many puppets, each with its own shoves, and at a stage of the fall that is far from its neighbours'.
pub struct FallingCrowd {
    pub members: Vec<Falls<Puppet>>,
}

impl FallingCrowd {
    /// All are falling after [`FALL_FRAMES`].
    pub fn new(size: usize) -> FallingCrowd {
        let rig = rig();
        let member = |index: usize| Falls {
            next_shove: 1000 * index,
            frames_left: 37 * index % FALL_FRAMES,
            ..Falls::of(&rig, Puppet::new)
        };
        FallingCrowd { members: (0..size).map(member).collect() }
    }

    /// Advances by one frame.
    pub fn frame(&mut self) {
        let members = self.members.iter_mut().map(|member| {
            member.cue();
            (&mut member.body, &member.base[..], &mut member.pose[..])
        });
        step_crowd(FRAME, members).expect("the base poses are sound");
    }
}
