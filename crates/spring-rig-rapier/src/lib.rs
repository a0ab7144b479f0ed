#![doc = include_str!("../README.md")]
#![warn(missing_docs)]

mod choice;
mod contact;
mod exchange;
mod jointed;
mod obstacle;
mod presence;
mod sweep;

pub use presence::{MeetError, Presence};
/// The version that this crate is built on.
pub use rapier3d;
