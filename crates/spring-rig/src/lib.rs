#![doc = include_str!("../README.md")]
#![warn(missing_docs)]

mod anatomy;
mod capsule;
mod definition;
mod grip;
mod humanoid;
#[doc(hidden)]
pub mod internal;
mod joint;
mod kernel;
#[cfg(feature = "rayon")]
mod parallel;
mod puppet;
mod queue;
mod rig;
mod shape;
mod skeleton;
mod stage;
mod step;
mod tuning;

pub use capsule::{Capsule, Touch};
pub use definition::{BoneMap, Follower, RigDef};
pub use grip::{Drag, Knob};
pub use humanoid::{Found, Hints, NotHumanoid, Refusal};
pub use joint::{Ball, Joint};
#[cfg(feature = "rayon")]
pub use parallel::step_crowd_parallel;
pub use puppet::{DriveError, Mode, Puppet, Quality, Wind};
pub use rig::{Rig, RigError};
pub use shape::meeting::Meeting;
pub use shape::{Form, Reaction, Shape, ShapeError};
pub use skeleton::{Bone, Skeleton, SkeletonError, Transform};
pub use stage::{Actor, ActorId, Anchor, LinkId, Place, Stage, StageError};
pub use step::{CrowdError, StepError, step_crowd};
