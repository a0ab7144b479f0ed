//! The drag on many puppets at once.

use glam::Vec3;
use spring_rig::{Puppet, Transform, step_crowd};

use crate::path::Path;
use crate::{Dancer, FRAME, HELD, Scene, rig};

/// Puppets spread evenly round the circle, each with its own base pose and its own output.
pub struct Crowd {
    members: Vec<(Puppet, Dancer)>,
    path: Path,
}

impl Crowd {
    /// Starts from the rest pose.
    pub fn new(size: usize) -> Crowd {
        let rig = rig();
        let member = |index| (Puppet::new(&rig), Dancer::new(&rig, index as f32 / size as f32));
        Crowd { members: (0..size).map(member).collect(), path: Path::new(&rig) }
    }
}

impl Scene for Crowd {
    fn frame(&mut self) {
        self.path.advance();
        let members = self.members.iter_mut().map(|(puppet, dancer)| {
            puppet.pull(HELD, self.path.target(dancer.phase).into()).expect("the target is finite");
            (puppet, dancer.base.as_slice(), dancer.pose.as_mut_slice())
        });
        step_crowd(FRAME, members).expect("the base poses are sound");
    }

    fn results(&self) -> impl Iterator<Item = (&[Transform], Vec3)> {
        self.members.iter().map(|(_, dancer)| dancer.result(&self.path))
    }
}
