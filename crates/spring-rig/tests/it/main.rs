//! The crate from outside.

mod humanoid;
