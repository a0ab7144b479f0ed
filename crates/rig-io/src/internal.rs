//! For Marionette's own crates. It is no part of the API, and may change in any release.

pub use crate::disk::{read_whole, write_atomically};
pub use crate::export::review_for_second_life;
pub use crate::face::Expression;
pub use crate::human::{HandShape, HumanBone, HumanPose};
pub use crate::mannequin::mannequin_glb;
pub use crate::material::{Alpha, Image, Material, Pixels, Texture, Wrap};
pub use crate::mesh::{Influences, Instance, Mesh, MorphTarget, Primitive, Skin};
pub use crate::scene::{EndSite, Format};
