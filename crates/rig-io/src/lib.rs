//! Characters and clips, in and out of files.
//!
//! A [`Scene`] is what a glTF, VRM or BVH file holds. A [`Character`] is a scene with the humanoid found in it, and
//! gives the [`Rig`](spring_rig::Rig) for a puppet. [`retarget()`] carries a [`Clip`] from one character to another,
//! and [`export()`] writes it in any format. [`Features`] shows named weights on its face, eyes and fingers.
//!
//! ```
//! use rig_io::{Character, ExportOptions};
//!
//! // The word `mannequin` stands for the built-in figure. Any other is the path of a file.
//! let character = Character::open("mannequin".as_ref(), None)?;
//! let walk = character.scene().clips.iter().find(|clip| clip.name() == "Walk").expect("it walks");
//!
//! let mut pose = character.scene().skeleton.rest_pose();
//! walk.sample(walk.looped(2.5), &mut pose);
//! assert!(character.rig().ball(&pose, spring_rig::Ball::Head)[1] > 1.5);
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("walk.vrma");
//! let warnings = rig_io::export(&character, walk, &path, &ExportOptions::default(), |_share_done| ())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Stability
//!
//! What these pages show is the API, and follows semantic versioning. The `internal` module and the members that are
//! hidden from these pages serve Marionette's other crates, which name this one by its exact version. They may change
//! in any release.

#![warn(missing_docs)]

mod bvh;
mod bytes;
mod character;
mod clip;
mod disk;
mod error;
mod export;
mod face;
mod features;
mod gltf;
mod human;
#[doc(hidden)]
pub mod internal;
mod limits;
mod mannequin;
mod material;
mod mesh;
mod parameter;
mod retarget;
mod scene;
mod second_life;

pub use character::Character;
pub use clip::Clip;
pub use error::Error;
pub use export::{ExportFormat, ExportOptions, export};
pub use features::Features;
pub use retarget::retarget;
pub use scene::Scene;
pub use second_life::{AvatarPart, SecondLife};

use internal::*;
