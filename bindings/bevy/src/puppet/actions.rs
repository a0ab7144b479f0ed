//! The whole character: gestures, gaze, moods, speech and links.

use world::{Cue, Error, Humanoid, Status};

use super::Puppet;

impl Puppet {
    /// Does an [`Action`](crate::Action) now, or a [`Cue`], whose times count from now. Its points are in world space.
    pub fn apply(&mut self, cue: impl Into<Cue>) -> Result<(), Error> {
        self.cast.world().apply(self.id, cue)
    }

    /// What its body is doing, where, and which way round.
    pub fn status(&self) -> Status {
        self.cast.world().status(self.id)
    }

    /// Speaks mono sound of `rate` samples a second, given whole or piece by piece.
    pub fn hear(&mut self, samples: &[f32], rate: u32) -> Result<(), Error> {
        self.cast.world().hear(self.id, samples, rate)
    }

    /// Gives it the name by which others' actions know it, as in a link's `who`.
    pub fn set_name(&mut self, name: &str) {
        self.cast.world().set_name(self.id, name).expect("it is in the world");
    }

    /// What is asked of the face, eyes or fingers by [such a name](world::Weights) as `jawOpen`, whatever the model shows.
    pub fn face(&self, name: &str) -> Option<f32> {
        self.cast.world().face(self.id).find_map(|(known, weight)| (known == name).then_some(weight))
    }

    /// How much of an expression, such as a VRM's `happy`, the last step showed. One that only changes a colour or a
    /// texture is yours to draw.
    pub fn expression(&self, name: &str) -> Option<f32> {
        Some(self.humanoid().expression(name)?.weight(&self.bones.pose.weights))
    }

    /// The body that was found, with its rig, expressions and warnings.
    pub fn humanoid(&self) -> &Humanoid {
        &self.model.humanoid
    }
}
