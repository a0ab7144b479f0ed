//! Drag and shove any humanoid in Bevy, over its playing animation.
//!
//! Add [`MarionettePlugin`] to the app and [`Marionette`] to a character. Ctrl and the mouse then move it, and once its
//! scene has spawned it has a [`Puppet`], which code drives in world space.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_spring_rig::{Ball, Marionette, MarionettePlugin, Puppet};
//!
//! fn main() {
//!     App::new()
//!         .add_plugins((DefaultPlugins, MarionettePlugin))
//!         .add_systems(Startup, spawn)
//!         .add_systems(Update, hit)
//!         .run();
//! }
//!
//! fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands.spawn((WorldAssetRoot(assets.load("hero.glb#Scene0")), Marionette::default()));
//!     commands.spawn((Camera3d::default(), Transform::from_xyz(0.0, 1.0, 3.5)));
//!     commands.spawn(DirectionalLight::default());
//! }
//!
//! fn hit(keys: Res<ButtonInput<KeyCode>>, mut hero: Single<&mut Puppet>) -> Result {
//!     if keys.just_pressed(KeyCode::Space) {
//!         hero.shove(Ball::Chest, Vec3::NEG_Z * 25.0)?;
//!     }
//!     Ok(())
//! }
//! ```

#![warn(missing_docs)]

mod bones;
mod mouse;
mod placement;
mod puppet;
mod rigging;
mod step;

use bevy::app::AnimationSystems;
use bevy::input::InputSystems;
use bevy::prelude::*;

pub use mouse::{IgnoresMouse, MouseDrag};
pub use puppet::{Capsule, OtherRig, Puppet, Snapshot};
pub use rigging::{Marionette, Refused};
pub use spring_rig::{Ball, DriveError, Form, Joint, Mode, Quality, Shape, ShapeError, Wind};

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
    /// In `PostUpdate`, after animation and before transform propagation: the response is laid over the bones.
    Step,
}

impl Plugin for MarionettePlugin {
    fn build(&self, app: &mut App) {
        let step = MarionetteSystems::Step.after(AnimationSystems).before(TransformSystems::Propagate);
        app.init_resource::<MouseDrag>()
            .configure_sets(PreUpdate, MarionetteSystems::Mouse.after(InputSystems))
            .configure_sets(PostUpdate, step)
            .add_systems(First, step::restore_bases.in_set(MarionetteSystems::RestoreBase))
            .add_systems(PreUpdate, mouse::handle.in_set(MarionetteSystems::Mouse))
            .add_systems(PostUpdate, rigging::rig_new.before(AnimationSystems).before(MarionetteSystems::Step))
            .add_systems(PostUpdate, (step::read_bases, step::step_awake).chain().in_set(MarionetteSystems::Step))
            .add_observer(rigging::forget)
            .add_observer(rigging::reconsider)
            .add_observer(step::restore_removed);
    }
}
