//! Drags and turns that start from where a joint is, and that the other side of the body can mirror.

use glam::{Quat, Vec3};

use crate::joint::{Ball, Joint};
use crate::puppet::{DriveError, Puppet};
use crate::rig::Rig;
use crate::skeleton::Transform;

/// A ball that has been grabbed.
#[derive(Clone, Copy, Debug)]
pub struct Drag {
    ball: Ball,
    /// Where it and its opposite were.
    origins: [Vec3; 2],
    mirror: Option<Vec3>,
}

impl Drag {
    /// Takes hold of a ball where it is in `pose`.
    pub fn grab(rig: &Rig, pose: &[Transform], ball: Ball) -> Drag {
        Drag { ball, origins: [ball, ball.opposite()].map(|ball| rig.ball(pose, ball).into()), mirror: None }
    }

    /// The opposite ball gets the same displacement, reflected along `left`. A ball of the trunk has no opposite.
    pub fn mirrored(self, left: [f32; 3]) -> Drag {
        Drag { mirror: Vec3::from(left).try_normalize().filter(|_| self.ball.opposite() != self.ball), ..self }
    }

    /// Where the ball was when it was grabbed.
    pub fn origin(&self) -> [f32; 3] {
        self.origins[0].into()
    }

    /// Pulls the ball toward a point.
    pub fn move_to(&self, puppet: &mut Puppet, point: [f32; 3]) -> Result<(), DriveError> {
        puppet.pull(self.ball, point)?;
        self.mirror.map_or(Ok(()), |left| {
            let reflected = (Vec3::from(point) - self.origins[0]).reflect(left);
            puppet.pull(self.ball.opposite(), (self.origins[1] + reflected).into())
        })
    }

    /// Lets go.
    pub fn release(&self, puppet: &mut Puppet) {
        puppet.release(self.ball);
        if self.mirror.is_some() {
            puppet.release(self.ball.opposite());
        }
    }
}

/// A joint that has been grabbed to be turned.
#[derive(Clone, Copy, Debug)]
pub struct Knob {
    joint: Joint,
    /// How it and its opposite faced.
    origins: [Quat; 2],
    mirror: Option<Vec3>,
}

impl Knob {
    /// Takes hold of a joint as it is in `pose`.
    pub fn grab(rig: &Rig, pose: &[Transform], joint: Joint) -> Knob {
        let origins = [joint, joint.opposite()].map(|joint| Quat::from_array(rig.orientation(pose, joint)));
        Knob { joint, origins, mirror: None }
    }

    /// The opposite joint gets the same turn, reflected along `left`. A joint of the trunk has no opposite.
    pub fn mirrored(self, left: [f32; 3]) -> Knob {
        Knob { mirror: Vec3::from(left).try_normalize().filter(|_| self.joint.opposite() != self.joint), ..self }
    }

    /// Turns the joint from how it was grabbed, by a rotation in scene space (`xyzw`).
    pub fn turn_by(&self, puppet: &mut Puppet, rotation: [f32; 4]) -> Result<(), DriveError> {
        let rotation = Quat::from_array(rotation);
        puppet.turn(self.joint, (rotation * self.origins[0]).into())?;
        self.mirror.map_or(Ok(()), |left| {
            // An axis is a pseudovector: a mirror reflects it and reverses it.
            let reflected = Quat::from_vec4((-rotation.xyz().reflect(left)).extend(rotation.w));
            puppet.turn(self.joint.opposite(), (reflected * self.origins[1]).into())
        })
    }

    /// Lets go.
    pub fn release(&self, puppet: &mut Puppet) {
        puppet.release_turn(self.joint);
        if self.mirror.is_some() {
            puppet.release_turn(self.joint.opposite());
        }
    }
}
