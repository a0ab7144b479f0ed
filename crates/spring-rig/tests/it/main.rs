//! The crate from outside.

mod doll;
mod humanoid;
mod solver;
mod stage;
