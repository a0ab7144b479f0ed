//! Plays performance scripts on a character, with no window.
//!
//! A [`Script`] says which balls are dragged, pinned, turned and shoved, and when. [`perform`] plays it through the
//! solver and returns the motion as a clip.

#![warn(missing_docs)]

mod drives;
mod error;
mod perform;
mod script;

pub use error::Error;
pub use perform::perform;
pub use script::Script;
