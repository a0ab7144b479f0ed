//! Says what is wrong with a name or a JSON file, for the person who typed it.
//!
//! This crate has no API: it serves Marionette's other crates, which name it by its exact version.

mod json;
mod likeness;
mod names;

pub use json::{Mistake, check_version, location, parse, parse_versioned};
pub use likeness::{likeness, nearest};
pub use names::{clipped, unknown};
