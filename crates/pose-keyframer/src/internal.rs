//! Editing, for Marionette's viewer. It is no part of the API, and may change in any release.

pub use crate::animation::{Cast, Extent, capture_poses};
pub use crate::cue::Cue;
pub use crate::history::History;
pub use crate::library::{HandPose, PoseFolder, SavedPose, Side, place_chair, place_scenery};
pub use crate::project::{Autosave, BaseClip, Easing, Edit, Key, Prop, Recovery, Take};
pub use crate::record::{Handling, Recorder};
pub use crate::sound::Sound;
pub use world::Mark as Place;
