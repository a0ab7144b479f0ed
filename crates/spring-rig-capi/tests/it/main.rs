//! Calls the library as C would. `scripts/check-c` does so from C itself.

#![allow(unsafe_code, reason = "the C interface takes raw pointers")]
#![allow(clippy::undocumented_unsafe_blocks, reason = "every pointer is to a live local, or is meant to be refused")]

mod crowds;
mod definitions;
mod drives;
mod host;
mod stages;
mod surroundings;
mod worlds;
