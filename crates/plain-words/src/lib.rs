#![doc = include_str!("../README.md")]

mod json;
mod likeness;
mod names;
mod repeats;
pub mod text;

pub use json::{Mistake, check_version, location, parse, parse_versioned};
pub use likeness::{likeness, nearest};
pub use names::{clipped, unknown};
