//! Keys, takes and performance scripts for a character, with no window.
//!
//! A [`Project`] holds keys and takes, changes by [`Edit`]s, and is saved as one file. An [`Animation`] gives its pose
//! at any time, and bakes it to a clip.
//!
//! A [`Script`] says which balls are dragged, pinned, turned and shoved, and when. [`perform`] plays it through the
//! solver and returns the motion as a clip.

#![warn(missing_docs)]

mod animation;
mod drives;
mod error;
mod history;
mod library;
mod perform;
mod player;
mod project;
mod record;
mod script;

pub use animation::Animation;
pub use error::Error;
pub use history::History;
pub use library::{HandPose, Part, Pose, PoseFolder, SavedPose, Side, place_chair, place_scenery};
pub use perform::perform;
pub use project::{Autosave, BaseClip, Easing, Edit, Key, Project, Prop, Recovery, Take};
pub use record::{Handling, Recorder};
pub use script::Script;
