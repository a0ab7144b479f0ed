//! The one world that every character is in.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy::prelude::Resource;
use world::{Error, Event, Script, Shape, World};

use crate::Puppet;

/// What concerns all the characters together. It takes the world to be in metres.
// Each `Puppet` shares it, so that a drive acts and is refused at once, with no resource in the system's signature.
#[derive(Resource, Clone, Default)]
pub struct Cast(Arc<Mutex<World>>);

impl Cast {
    /// Starts a script, with a character for each of its roles, wherever those stand.
    pub fn play<'a>(&mut self, script: &Script, roles: impl IntoIterator<Item = &'a Puppet>) -> Result<(), Error> {
        let cast: Vec<_> = roles.into_iter().map(|puppet| puppet.id).collect();
        self.world().play(script, &cast)
    }

    /// Replaces the shapes that are solid to everybody; a script's stay. Give those that move in each frame.
    pub fn set_scenery(&mut self, shapes: &[Shape]) -> Result<(), Error> {
        self.world().set_scenery(shapes)
    }

    /// What happened in the last frame: who joins, leaves and takes a turn, and BML's feedback.
    pub fn events(&self) -> Vec<Event> {
        self.world().events().to_vec()
    }

    /// A panic has been reported where it happened, and puppets are still dropped after it.
    pub(crate) fn world(&self) -> MutexGuard<'_, World> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Cast {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Cast").finish_non_exhaustive()
    }
}
