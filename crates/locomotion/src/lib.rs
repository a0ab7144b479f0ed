#![doc = include_str!("../README.md")]

mod between;
mod build;
mod crowd;
pub mod curves;
mod foot;
mod gait;
mod grounding;
mod journey;
mod limbs;
mod manner;
mod moves;
mod plane;
mod reading;
mod route;
mod seat;
mod steering;
mod terrain;
mod walker;

pub use between::Steps;
pub use build::Build;
pub use crowd::Neighbour;
pub use grounding::{Ground, Grounding};
pub use journey::{Errand, Obstacle, Tug};
pub use manner::Manner;
pub use reading::{Lie, Reading};
pub use terrain::Terrain;
pub use walker::{Around, Doing, Walker};
