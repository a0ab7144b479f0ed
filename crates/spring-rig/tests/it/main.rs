//! The crate from outside.

mod doll;
mod humanoid;
#[cfg(feature = "nalgebra")]
mod nalgebra_types;
mod solver;
mod stage;
