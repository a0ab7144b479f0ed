//! Shapes for the fingers of one hand.

use glam::Quat;
use humanoid::{HandShape, HumanBone};
use rig_io::Character;
use serde::Deserialize;
use spring_rig::Transform;

use super::{Side, edit_in_place};

/// A shape for the fingers of one hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum HandPose {
    /// Straight and a little spread.
    Open,
    /// As a hand hangs.
    Relaxed,
    /// Closed, with the thumb across the fingers.
    Fist,
    /// A fist with the index finger out.
    Point,
}

impl HandPose {
    /// From the most open to the most closed, and then the gesture.
    pub const ALL: [HandPose; 4] = [HandPose::Open, HandPose::Relaxed, HandPose::Fist, HandPose::Point];

    /// As a button shows it.
    pub fn label(self) -> &'static str {
        match self {
            HandPose::Open => "Open",
            HandPose::Relaxed => "Relaxed",
            HandPose::Fist => "Fist",
            HandPose::Point => "Point",
        }
    }

    /// Whether the character has any finger bone on that hand.
    pub fn fits(character: &Character, side: Side) -> bool {
        HandPose::Open.rotations(side).any(|(bone, _)| character.bone(bone).is_some())
    }

    /// Sets the fingers of one hand, and nothing else.
    ///
    /// # Panics
    /// If `pose` is shorter than the skeleton.
    pub fn apply(self, character: &Character, side: Side, pose: &mut [Transform]) {
        edit_in_place(character, pose, |human| self.rotations(side).for_each(|(bone, turn)| human[bone] = turn.into()));
    }

    pub(super) fn rotations(self, side: Side) -> impl Iterator<Item = (HumanBone, Quat)> {
        let shape = match self {
            HandPose::Open => HandShape::OPEN,
            HandPose::Relaxed => HandShape::RELAXED,
            HandPose::Fist => HandShape::FIST,
            HandPose::Point => HandShape::POINT,
        };
        shape.rotations(side as usize)
    }
}
