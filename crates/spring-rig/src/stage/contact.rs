//! What an actor pushed on.

use super::ActorId;
use crate::joint::Joint;
use crate::shape::Reaction;

/// What a body may run into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Obstacle {
    /// One of the stage's shapes, by its index.
    Shape(usize),
    /// The capsule of a joint of another actor.
    Actor { actor: ActorId, joint: Joint },
}

/// A place where an actor [pushed](super::Actor::touching) on something in the last step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// What it pushed on.
    pub obstacle: Obstacle,
    /// The part of its own body.
    pub joint: Joint,
    /// On the obstacle, in newtons: the mean over the step.
    pub force: [f32; 3],
    /// Where it acts, in the world.
    pub point: [f32; 3],
}

impl Contact {
    /// If it is with a shape.
    pub(crate) fn reaction(self) -> Option<Reaction> {
        let Contact { obstacle: Obstacle::Shape(shape), joint, force, point } = self else { return None };
        Some(Reaction { shape, joint, force, point })
    }
}
