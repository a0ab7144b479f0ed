#![doc = include_str!("../README.md")]

mod json;
mod likeness;
mod limits;
mod names;
mod repeats;
pub mod text;

pub use json::{Mistake, check_version, location, parse, parse_versioned};
pub use likeness::{likeness, nearest};
pub use limits::{at_most, check_each, no_larger, within};
pub use names::{clipped, unknown};
