//! Pull any joint of a humanoid skeleton and the whole body follows.

mod anatomy;
mod definition;
mod humanoid;
mod joint;
mod rig;
mod skeleton;

pub use definition::{BoneMap, RigDef};
pub use humanoid::{Found, Hints, NotHumanoid, Refusal};
pub use joint::{Ball, Joint};
pub use rig::{Rig, RigError};
pub use skeleton::{Bone, Skeleton, SkeletonError, Transform};
