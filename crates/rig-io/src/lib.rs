//! Characters and clips, in and out of files.

mod bvh;
mod bytes;
mod character;
mod clip;
mod disk;
mod error;
mod export;
mod face;
mod gltf;
mod human;
mod limits;
mod mannequin;
mod material;
mod mesh;
mod retarget;
mod scene;
mod second_life;

pub use character::Character;
pub use clip::Clip;
pub use disk::{read_whole, write_atomically};
pub use error::Error;
pub use export::{ExportFormat, ExportOptions, export, review_for_second_life};
pub use face::Expression;
pub use human::{HumanBone, HumanPose};
pub use mannequin::mannequin_glb;
pub use material::{Alpha, Image, Material, Pixels, Texture, Wrap};
pub use mesh::{Influences, Instance, Mesh, MorphTarget, Primitive, Skin};
pub use retarget::retarget;
pub use scene::{EndSite, Format, Scene};
pub use second_life::{AvatarPart, SecondLife};
