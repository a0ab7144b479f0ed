//! Any humanoid in Bevy can be dragged, and gesture, gaze and speak, over its playing animation.
//!
//! Add [`MarionettePlugin`] to the app and [`Marionette`] to a character. Ctrl and the mouse then move it, and once its
//! scene has spawned it has a [`Puppet`], which code drives in world space. docs/bevy.md is the manual.

#![warn(missing_docs)]

mod bones;
mod cast;
mod mouse;
mod placement;
mod puppet;
mod rigging;
mod step;

use bevy::app::AnimationSystems;
use bevy::input::InputSystems;
use bevy::prelude::*;

pub use cast::Cast;
pub use mouse::{IgnoresMouse, MouseDrag};
pub use puppet::{Capsule, OtherRig, Puppet, Snapshot};
pub use rigging::{Marionette, Refused};
pub use spring_rig::{Ball, DriveError, Form, Joint, Mode, Quality, Shape, ShapeError, Wind};
pub use world::{self, Action, Cue, Doing, Happening, Lie, Script, Status};

/// Gives each [`Marionette`] a [`Puppet`], steps them all, and lets the mouse move them.
#[derive(Debug, Default)]
pub struct MarionettePlugin;

/// When the plug-in's work is done, for ordering other systems around it.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MarionetteSystems {
    /// In `First`: the bones' `Transform`s go back to the base pose.
    RestoreBase,
    /// In `PreUpdate`, after input: the mouse pulls and shoves.
    Mouse,
    /// In `PostUpdate`, between animation and transform propagation: the response is laid over bones and faces.
    Step,
}

impl Plugin for MarionettePlugin {
    fn build(&self, app: &mut App) {
        let step = MarionetteSystems::Step.after(AnimationSystems).before(TransformSystems::Propagate);
        app.init_resource::<MouseDrag>()
            .init_resource::<Cast>()
            .configure_sets(PreUpdate, MarionetteSystems::Mouse.after(InputSystems))
            .configure_sets(PostUpdate, step)
            .add_systems(First, step::restore_bases.in_set(MarionetteSystems::RestoreBase))
            .add_systems(PreUpdate, mouse::handle.in_set(MarionetteSystems::Mouse))
            .add_systems(PostUpdate, rigging::rig_new.before(AnimationSystems).before(MarionetteSystems::Step))
            .add_systems(PostUpdate, (step::read_bases, step::step).chain().in_set(MarionetteSystems::Step))
            .add_observer(rigging::forget)
            .add_observer(rigging::reconsider)
            .add_observer(step::restore_removed);
    }

    fn finish(&self, app: &mut App) {
        rigging::vrm::install(app);
    }
}
