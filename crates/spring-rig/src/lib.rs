//! Pull any joint of a humanoid skeleton and the whole body follows.

mod definition;
mod joint;
mod skeleton;

pub use definition::{BoneMap, RigDef};
pub use joint::{Ball, Joint};
pub use skeleton::{Bone, Skeleton, SkeletonError, Transform};
