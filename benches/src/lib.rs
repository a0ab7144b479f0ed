//! The scenes that the benchmarks time: a game's character that walks while its wrist follows a mouse, a left wrist dragged
//! round a wide circle over planted feet, and a fall.
//!
//! A frame is the same job for every [`Body`]: from the base pose's local rotations and the wrist's target or a shove, to
//! the posed local rotations. Accuracy is judged on those rotations alone.

mod character;
mod figure;
mod mouse;
mod path;
mod scene;

use glam::Vec3;
use spring_rig::{Ball, Joint, Puppet, Rig, Transform};

pub use character::CHARACTER;
pub use figure::{offset, place, rig};
pub use scene::{Accuracy, Job, Scene};

/// The reach from the rest pose to the circle, and a lap in which to settle.
pub const WARM_UP_FRAMES: usize = path::REACH_FRAMES + path::LAP_FRAMES;
/// By then a body is on the floor, and neither kind has come to rest and become cheap.
pub const FALL_FRAMES: usize = 90;
/// Seconds.
pub const FRAME: f32 = 1.0 / 60.0;
/// The ball that is dragged.
pub const HELD: Ball = Ball::LeftWrist;
/// The ball that is shoved.
pub const SHOVED: Ball = Ball::Chest;

/// A puppet, or its rival.
pub trait Body {
    /// Has a wrist follow a target in the next frame.
    fn follow(&mut self, wrist: Ball, target: Vec3);

    /// Stands in the rest pose again, goes limp, and takes a shove in N·s.
    fn topple(&mut self, shove: Vec3);

    /// Advances by one frame.
    fn advance(&mut self, base: &[Transform], pose: &mut [Transform]);
}

impl Body for Puppet {
    fn follow(&mut self, wrist: Ball, target: Vec3) {
        self.pull(wrist, target.into()).expect("the target is finite");
    }

    fn topple(&mut self, shove: Vec3) {
        self.reset();
        self.set_collide(true);
        self.set_tone(Joint::Pelvis, 0.0).expect("the tone is in range");
        self.shove(SHOVED, shove.into()).expect("the shove is finite");
    }

    fn advance(&mut self, base: &[Transform], pose: &mut [Transform]) {
        self.step(FRAME, base, pose).expect("the base pose is sound");
    }
}

/// A puppet with its contacts on.
pub fn solid(rig: &Rig) -> Puppet {
    let mut puppet = Puppet::new(rig);
    puppet.set_collide(true);
    puppet
}
