//! For Marionette's own crates, which name this one by its exact version. It is no part of the API.

use glam::Vec3;

pub use crate::rig::figure::{Figure, Hinge, Solid, angles, coordinate, rotation};
/// For the tests, which try each instruction set. A unit test would have the kernel compiled a second time.
pub use crate::step::{step_singly, step_widest};
use crate::{Joint, Puppet};

/// How what was let go in pose mode has changed a joint, other than the pelvis, as a [bend](Puppet::bend).
pub fn posed(puppet: &Puppet, joint: Joint) -> Vec3 {
    puppet.posed(joint)
}
