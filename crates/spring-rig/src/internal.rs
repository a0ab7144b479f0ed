//! For Marionette's own crates, which name this one by its exact version. It is no part of the API.

use glam::Vec3;

pub use crate::rig::figure::{Figure, Hinge, Solid, angles, coordinate, rotation};
use crate::{Joint, Puppet};

/// How what was let go in pose mode has changed a joint, other than the pelvis, as a [bend](Puppet::bend).
pub fn posed(puppet: &Puppet, joint: Joint) -> Vec3 {
    puppet.posed(joint)
}
