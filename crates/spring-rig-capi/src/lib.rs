//! spring-rig behind a C interface. `include/spring_rig.h` is generated from this crate, and docs/c.md is its manual.
//!
//! # Safety
//! Every function has the same contract. A pointer is null, or valid for its type and count while the call lasts. A
//! handle came from this library and has not been freed. No other thread writes what a call reads, or touches what it
//! writes.

#![allow(unsafe_code, reason = "C hands over raw pointers")]
#![allow(clippy::missing_safety_doc, reason = "the crate's one contract is stated above, and atop the header")]
#![warn(missing_docs)]

mod cast;
mod definition;
mod enums;
mod handle;
mod model;
mod overlap;
mod pointers;
mod puppet;
mod rig;
mod shape;
mod stage;
mod status;
mod step;
mod surroundings;

pub use cast::*;
pub use definition::*;
pub use enums::*;
pub use model::*;
pub use puppet::*;
pub use rig::*;
pub use shape::*;
pub use stage::*;
pub use status::*;
pub use step::*;
pub use surroundings::*;
