#![doc = include_str!("../README.md")]
#![warn(missing_docs)]

mod contact;
mod contact_reduction;
mod exchange;
mod jointed;
mod moving_collider;
mod presence;
mod sweep;

pub use presence::{MeetError, Presence};
/// The version that this crate is built on.
pub use rapier3d;
