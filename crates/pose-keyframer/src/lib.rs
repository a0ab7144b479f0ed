//! Plays what was made in Marionette's viewer or written as a script, with no window.
//!
//! - A [`Script`] says which balls are dragged, pinned, turned and shoved, how the wind blows and the tone goes, what
//!   the character says, feels and gestures, and when. [`perform()`] plays it and returns the motion as a clip.
//! - A [`Project`] is a `.marionette` file of keys and takes. An [`Animation`] gives its pose at any time, and bakes it
//!   to a clip.
//! - A [`Pose`] is one of the starter poses or a saved one, and fits any character.
//!
//! ```
//! use pose_keyframer::{Script, perform};
//!
//! let character = rig_io::Character::open("mannequin".as_ref(), None)?;
//! let text = r#"{ "version": 1, "duration": 2, "actions": [{ "pin": "left_wrist", "t": 0 }] }"#;
//! let clip = perform(&character, &Script::from_json(text, "hold.json")?)?;
//! assert_eq!((clip.name(), clip.duration()), ("hold", 2.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

mod animation;
mod block;
pub mod boxes;
mod error;
mod history;
mod learn;
mod library;
mod paths;
mod perform;
mod project;
mod record;
mod script;
mod sound;
mod subtitles;

pub use animation::{Animation, Extent, Portable, Span, capture_poses, moved};
pub use block::read_block;
pub use error::Error;
pub use history::History;
pub use learn::{learn, read_idiolect};
pub use library::{HandPose, Part, Pose, Side, place_chair, place_scenery};
pub use perform::{check_length, free_name, perform, perform_by, perform_cast};
pub use project::{BaseClip, Easing, Edit, Key, Opener, Project, Prop, Strip, Take};
pub use record::Recorder;
pub use script::Script;
pub use sound::{Sound, Soundtrack};
use spring_rig::ADULT_HEIGHT;
pub use subtitles::read_subtitles;
