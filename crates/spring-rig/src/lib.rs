#![doc = include_str!("../README.md")]
#![warn(missing_docs)]

mod anatomy;
mod batching;
mod capsule;
mod checks;
mod definition;
mod easing;
pub mod figure;
mod humanoid;
mod joint;
mod kernel;
pub mod kinematics;
mod manipulators;
#[cfg(feature = "nalgebra")]
mod nalgebra_types;
pub mod names;
#[cfg(feature = "rayon")]
mod parallel;
mod puppet;
mod repose;
mod rig;
pub mod segment;
mod shape;
mod skeleton;
mod stage;
mod step;
mod tuning;

pub use anatomy::{ADULT_HEIGHT, ADULT_MASS};
pub use capsule::{Capsule, Touch};
pub use definition::{BoneMap, Follower, RigDef};
pub use easing::smoothstep;
pub use humanoid::{Found, Hints, NotHumanoid, Refusal};
pub use joint::{Ball, Joint, Side};
pub use manipulators::{Drag, Knob};
#[cfg(feature = "rayon")]
pub use parallel::step_crowd_parallel;
pub use puppet::{DriveError, Mode, Puppet, Quality, Wind};
pub use rig::{Rig, RigError};
pub use shape::meeting::{Contact, Meeting, Obstacle};
pub use shape::{Form, Reaction, Shape, ShapeError};
pub use skeleton::{Bone, Skeleton, SkeletonError, Transform};
pub use stage::{Actor, ActorId, Anchor, LinkId, Place, Stage, StageError};
pub use step::{CrowdError, StepError, step_crowd, step_crowd_on};
pub use tuning::LONGEST_STEP;
