//! Plays performance scripts on a character, with no window.
//!
//! A [`Script`] says which balls are dragged, pinned, turned and shoved, and when.

#![warn(missing_docs)]

mod error;
mod script;

pub use error::Error;
pub use script::Script;
