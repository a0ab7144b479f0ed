//! The body's solid parts, and what they touch.

use crate::joint::Joint;
use crate::tuning::FRICTION;

/// All the points within `radius` of the line between two ends.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Capsule {
    /// On a limb, the end nearer the trunk comes first; on a foot, the heel.
    pub ends: [[f32; 3]; 2],
    /// In the same units as the ends.
    pub radius: f32,
}

/// A flat surface that one of the body's capsules must keep in front of, for one step. It is in scene space.
///
/// This is how a host with collision detection of its own makes its world solid. Give a surface before it is
/// reached, as soon as the step could bring it into contact: then nothing passes through, however fast or thin.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// Whose capsule. It must be [solid](Joint::is_solid).
    pub joint: Joint,
    /// The place on the capsule's line that is kept a radius away: 0 is its first end and 1 its second.
    pub along: f32,
    /// Any point of the surface, at the start of the step.
    pub point: [f32; 3],
    /// Out of the surface, toward the body.
    pub normal: [f32; 3],
    /// Of the surface, in scene units a second.
    pub velocity: [f32; 3],
    /// Kilograms behind the surface, beside a body of 70. Infinite for what does not give way.
    pub mass: f32,
    /// The coefficient for a limp body. A part with full tone slides freely.
    pub friction: f32,
}

impl Touch {
    /// How many touches one capsule can have in a step.
    pub const MOST_PER_JOINT: usize = 3;

    /// A surface that stays where it is.
    pub fn new(joint: Joint, along: f32, point: [f32; 3], normal: [f32; 3]) -> Touch {
        Touch { joint, along, point, normal, velocity: [0.0; 3], mass: f32::INFINITY, friction: FRICTION }
    }
}
