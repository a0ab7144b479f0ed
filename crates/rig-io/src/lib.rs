#![doc = include_str!("../README.md")]
#![warn(missing_docs)]

mod bvh;
mod character;
mod disk;
mod error;
mod export;
#[cfg(feature = "fbx")]
mod fbx;
mod gltf;
mod limits;
mod mannequin;
mod material;
mod parameter;
mod read;
mod scene;
mod second_life;
mod toon;

pub use character::Character;
#[cfg(target_os = "unknown")]
pub use disk::memory;
pub use disk::{Consent, Draft, Kept, Opened, Output, Stamp, open_stream, read_whole};
pub use error::Error;
pub use export::{Encoded, Export, ExportFormat, ExportOptions, Planned, export, taken_from_outside};
pub use gltf::{Prop, Terms};
pub use humanoid::{Clip, Features, retarget};
pub use mannequin::mannequin_glb;
pub use material::{Alpha, Image, Material, Pixels, Texture, Wrap};
pub use scene::{Format, Scene};
pub use second_life::{AvatarPart, SecondLife};
pub use toon::Toon;
