//! Where the wrist is told to be.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use spring_rig::{Joint, smoothstep};

use crate::{HELD, place};

/// A lap in two seconds: 0.8 m/s, a brisk drag of the mouse.
pub const LAP_FRAMES: usize = 120;
pub const REACH_FRAMES: usize = 60;
/// In arm lengths from the shoulder. The circle faces forward, and lies from 0.6 to 0.9 of the arm's reach.
const CENTRE: Vec3 = Vec3::new(0.2, 0.0, 0.5);
const RADIUS: f32 = 0.55;

/// The wrist eases from its rest onto a circle, and goes round for ever.
pub struct Path {
    pub frame: usize,
    /// The frames that pass in each.
    pace: usize,
    home: Vec3,
    centre: Vec3,
    arm: f32,
    spoke: Vec2,
    /// 0 at rest, 1 on the circle.
    reached: f32,
    strokes: Vec<Vec3>,
}

impl Path {
    pub fn new(pace: usize) -> Path {
        let (shoulder, home) = (place(Joint::LeftShoulder), place(HELD.joint()));
        let arm = shoulder.distance(home);
        Path {
            frame: 0,
            pace,
            home,
            centre: shoulder + CENTRE * arm,
            arm,
            spoke: Vec2::ZERO,
            reached: 0.0,
            strokes: crate::mouse::strokes(),
        }
    }

    pub fn advance(&mut self) {
        self.frame += self.pace;
        self.spoke = Vec2::from_angle(TAU * ((self.frame % LAP_FRAMES) as f32 / LAP_FRAMES as f32)) * RADIUS * self.arm;
        self.reached = smoothstep(self.frame as f32 / REACH_FRAMES as f32);
    }

    /// The mouse's, for the body of this number. Neighbours are far apart on it.
    pub fn pointer(&self, body: usize) -> Vec3 {
        self.home.lerp(self.strokes[(self.frame + 389 * body) % self.strokes.len()], self.reached)
    }

    /// The frames after which the mouse comes round.
    pub fn strokes_last(&self) -> usize {
        self.strokes.len()
    }

    /// For a body that is ahead by `phase`, a unit complex number.
    pub fn target(&self, phase: Vec2) -> Vec3 {
        self.home.lerp(self.centre + phase.rotate(self.spoke).extend(0.0), self.reached)
    }
}
