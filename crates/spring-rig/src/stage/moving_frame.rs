//! What a body feels of the way that its place moves.

use glam::{Mat3, Quat, Vec3};

use super::Place;
use crate::joint::BALLS;
use crate::puppet::Puppet;
use crate::puppet::state::{ORIGIN, TURN, VELOCITIES};

/// As a share of the body's height. A place that is further than this from where it was heading has been teleported.
const JUMP: f32 = 0.5;
/// rad. Likewise one that turns further in a step.
const ABOUT_TURN: f32 = 1.5;
/// m/s². A game starts and stops a character within a frame, which would fell a real passenger. This makes it a sway.
const SHARPEST: f32 = 15.0;
/// s. The acceleration is smoothed over this time, since it is a second difference of places.
const SMOOTHING: f32 = 0.06;
/// m/s². Less is rounding, and lets the puppet sleep.
const UNFELT: f32 = 0.1;

#[derive(Clone, Copy, Debug)]
pub(super) struct MovingFrame {
    /// Of the last step, and of the coming one.
    pub last: Place,
    pub next: Place,
    pub inertia: f32,
    /// Of the body's seat. Unknown until it has been seen to move for a step.
    velocity: Option<Vec3>,
    acceleration: Vec3,
}

impl MovingFrame {
    pub fn new(place: Place) -> MovingFrame {
        MovingFrame { last: place, next: place, inertia: 1.0, velocity: None, acceleration: Vec3::ZERO }
    }

    pub fn jump_to(&mut self, place: Place) {
        *self = MovingFrame { inertia: self.inertia, ..MovingFrame::new(place) };
    }

    /// Moves the scene's origin to one of its own points, unfelt.
    pub fn shift(&mut self, to: Vec3) {
        for place in [&mut self.last, &mut self.next] {
            place.translation = place.outward(to).into();
        }
    }

    /// Returns the acceleration that is felt, in the world, at a point of the scene.
    pub fn pass(&mut self, seat: Vec3, height: f32, seconds: f32) -> Vec3 {
        let moved = self.next.outward(seat) - self.last.outward(seat);
        let strayed = moved - self.velocity.unwrap_or_default() * seconds;
        let has_jumped = self.last != self.next
            && (strayed.length().min(moved.length()) > JUMP * height.max(seconds * 30.0)
                || self.last.turn().angle_between(self.next.turn()) > ABOUT_TURN
                || seconds == 0.0);
        if has_jumped {
            self.jump_to(self.next);
        } else if seconds > 0.0 {
            let velocity = moved / seconds;
            let change = self.velocity.replace(velocity).map_or(Vec3::ZERO, |before| velocity - before);
            let sudden = change.clamp_length_max(SHARPEST * seconds) / seconds;
            self.acceleration = sudden.lerp(self.acceleration, (-seconds / SMOOTHING).exp());
        }
        if self.acceleration.length() < UNFELT { Vec3::ZERO } else { self.acceleration * self.inertia }
    }

    /// Keeps a limp body in the world while its place moves on. The solver takes its clip's motion back out of such a
    /// body, so it is told that the clip was last where the old place had it.
    pub fn leave_behind(&self, puppet: &mut Puppet) {
        if self.last == self.next || !puppet.around.remembers {
            return;
        }
        let (rig, scale) = (puppet.rig().clone(), puppet.scale());
        let origin = &mut puppet.around.memory[ORIGIN..][..3];
        let before = self.last.outward(rig.on_scene_axes(Vec3::from_slice(origin)) / scale);
        (rig.on_body_axes(self.next.inward(before).into()) * scale).write_to_slice(origin);
        if self.last.rotation == self.next.rotation {
            return;
        }
        let back = self.next.turn().inverse() * self.last.turn();
        let [x, y, z] = Vec3::AXES.map(|axis| rig.on_body_axes((back * rig.on_scene_axes(axis)).into()));
        let (back, frame) = (Quat::from_mat3(&Mat3::from_cols(x, y, z)), &mut puppet.around.memory[TURN..][..4]);
        (back * Quat::from_slice(frame)).normalize().write_to_slice(frame);
        if puppet.is_limp() {
            for velocity in &mut puppet.motion[VELOCITIES..].as_chunks_mut::<3>().0[..BALLS] {
                *velocity = (back * Vec3::from(*velocity)).into();
            }
        }
    }
}
