#![doc = include_str!("../README.md")]

pub mod balance;
mod blend;
mod detour;
pub mod encoding;
mod ends;
mod goal;
pub mod network;
mod poser;
pub mod predictor;
mod roles;
mod start;

pub use poser::{Poser, Scene};
