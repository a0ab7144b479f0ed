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

#![warn(missing_docs)]

mod bvh;
mod character;
mod disk;
mod error;
mod export;
mod gltf;
mod limits;
mod mannequin;
mod material;
mod parameter;
mod read;
mod scene;
mod second_life;

pub use character::Character;
pub use disk::{Consent, Kept, Opened, Output, Stamp, read_whole};
pub use error::Error;
pub use export::{Encoded, Export, ExportFormat, ExportOptions, Planned, export, taken_from_outside};
pub use gltf::Terms;
pub use humanoid::{
    Clip, Expression, Features, HandShape, HumanBone, HumanPose, Influences, MorphTarget, Parameter, Primitive, Skin,
    lift_out_of_floor, retarget,
};
pub use mannequin::mannequin_glb;
pub use material::{Alpha, Image, Material, Pixels, Texture, Wrap};
pub use scene::{Format, Scene};
pub use second_life::{AvatarPart, SecondLife};
