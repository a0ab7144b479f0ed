//! Pull any joint of a humanoid skeleton and the whole body follows.
//!
//! A [`Skeleton`] and a [`BoneMap`] make a [`RigDef`], or [`RigDef::find`] makes one from the skeleton alone. That
//! builds a shared [`Rig`]. Each body is a [`Puppet`]: drive it, then [`step`](Puppet::step) it once a frame from the
//! pose that it would have had to the pose that it has. [`step_crowd`] steps many at once.
//!
//! The crate reads no file and no clock, and a step allocates nothing.

#![warn(missing_docs)]

mod anatomy;
mod definition;
mod grip;
mod humanoid;
mod joint;
mod kernel;
mod puppet;
mod rig;
mod skeleton;
mod step;
mod tuning;

pub use definition::{BoneMap, RigDef};
pub use grip::{Drag, Knob};
pub use humanoid::{Found, Hints, NotHumanoid, Refusal};
pub use joint::{Ball, Joint};
pub use puppet::{DriveError, Mode, Puppet};
pub use rig::{Rig, RigError};
pub use skeleton::{Bone, Skeleton, SkeletonError, Transform};
pub use step::{CrowdError, StepError, step_crowd};
