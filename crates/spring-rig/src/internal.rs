//! For Marionette's own crates, which name this one by its exact version. It is no part of the API.

use glam::Vec3;

use crate::puppet::Layer;
pub use crate::rig::figure::{Figure, Hinge, Solid, angles, coordinate, rotation};
/// For the tests, which try each instruction set. A unit test would have the kernel compiled a second time.
pub use crate::step::{step_singly, step_widest};
use crate::{DriveError, Joint, Puppet};

/// How what was let go in pose mode has changed a joint, other than the pelvis, as a [bend](Puppet::bend).
pub fn posed(puppet: &Puppet, joint: Joint) -> Vec3 {
    puppet.posed(joint)
}

/// Sets body language's sway and bends, which add to the host's own. The sway is in a [`Figure`]'s metres, and the legs'
/// bends must suit it.
pub fn act(puppet: &mut Puppet, sway: Vec3, bends: &[Vec3; Joint::ALL.len()]) -> Result<(), DriveError> {
    puppet.sway_in(Layer::Acting, (sway * puppet.size.magnification).into())?;
    Joint::ALL.into_iter().zip(bends).try_for_each(|(joint, &bend)| puppet.bend_in(Layer::Acting, joint, bend.into()))
}
