//! Where the wrist is told to be.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use spring_rig::{Ball, Rig, smoothstep};

use crate::{HELD, rest_pose};

/// A lap in two seconds: 0.8 m/s, a brisk drag of the mouse.
pub const LAP_FRAMES: usize = 120;
pub const REACH_FRAMES: usize = 60;
/// In arm lengths from the shoulder. The circle faces forward, and lies from 0.6 to 0.9 of the arm's reach.
const CENTRE: Vec3 = Vec3::new(0.2, 0.0, 0.5);
const RADIUS: f32 = 0.55;

/// How far round the circle a body is ahead, as a unit complex number, so that a target costs no trigonometry.
#[derive(Clone, Copy)]
pub struct Phase(Vec2);

impl Phase {
    pub fn new(laps: f32) -> Phase {
        Phase(Vec2::from_angle(TAU * laps))
    }
}

/// The wrist eases from its rest onto a circle, and goes round for ever.
pub struct Path {
    home: Vec3,
    centre: Vec3,
    spokes: [Vec2; LAP_FRAMES],
    frame: usize,
    spoke: Vec2,
    /// 0 at rest, 1 on the circle.
    reached: f32,
}

impl Path {
    pub fn new(rig: &Rig) -> Path {
        let balls = rig.balls(&rest_pose(rig)).map(Vec3::from);
        let (shoulder, home) = (balls[Ball::LeftShoulder as usize], balls[HELD as usize]);
        let arm = shoulder.distance(home);
        let spokes = std::array::from_fn(|frame| Phase::new(frame as f32 / LAP_FRAMES as f32).0 * RADIUS * arm);
        Path { home, centre: shoulder + CENTRE * arm, spokes, frame: 0, spoke: spokes[0], reached: 0.0 }
    }

    pub fn advance(&mut self) {
        self.frame += 1;
        self.spoke = self.spokes[self.frame % LAP_FRAMES];
        self.reached = smoothstep(self.frame as f32 / REACH_FRAMES as f32);
    }

    pub fn target(&self, phase: Phase) -> Vec3 {
        self.home.lerp(self.centre + phase.0.rotate(self.spoke).extend(0.0), self.reached)
    }
}
