//! Why a stage refuses something.

use super::{ActorId, LinkId};
use crate::joint::Ball;
use crate::step::StepError;

/// Why a call on a [`Stage`](super::Stage) or an [`Actor`](super::Actor) was refused.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum StageError {
    #[error("a place needs a translation under 10⁹, a finite rotation that is not zero, and a scale from 10⁻⁶ to 10⁶")]
    BadPlace,
    #[error("the {of} must be finite, and under 10⁹ in size")]
    BadNumber { of: &'static str },
    #[error("the wind's velocity must be finite, and its gusts from 0 to 1")]
    BadWind,
    #[error("the share of inertia must be from 0 to 1, not {share}")]
    BadInertia { share: f32 },
    #[error("the hardest push must be from 0 to 10⁹ newtons")]
    BadPush,
    #[error("the time step must be finite and not negative, but is {seconds}")]
    BadTime { seconds: f32 },
    #[error("actor {} is not on the stage", actor.0)]
    NoActor { actor: ActorId },
    #[error("there is no shape {shape}")]
    NoShape { shape: usize },
    #[error("the {ball} of actor {} is already held by link {}", actor.0, link.0)]
    AlreadyLinked { actor: ActorId, ball: Ball, link: LinkId },
    #[error("actor {} cannot be linked to itself", actor.0)]
    SelfLink { actor: ActorId },
    #[error("actor {}: {error}", actor.0)]
    Step { actor: ActorId, error: StepError },
}
