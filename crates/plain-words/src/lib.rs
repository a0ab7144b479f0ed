#![doc = include_str!("../README.md")]

mod json;
mod likeness;
mod limits;
pub mod loose;
mod names;
mod repeats;
pub mod text;

pub use json::{Mistake, check_version, from_value, location, parse, parse_versioned, parse_with_repeats};
pub use likeness::{likeness, nearest};
pub use limits::{at_most, check_each, no_larger, within};
pub use names::{clipped, unknown};
