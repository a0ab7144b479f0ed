//! For Marionette's own crates. It is no part of the API, and may change in any release.

pub use crate::disk::{Consent, Draft, Kept, Opened, Output, Stamp, read_whole};
pub use crate::export::{Export, review_for_second_life, taken_from_outside};
pub use crate::face::Expression;
pub use crate::gltf::Terms;
pub use crate::human::{HandShape, HumanBone, HumanPose};
pub use crate::mannequin::mannequin_glb;
pub use crate::material::{Alpha, Image, Material, Pixels, Texture, Wrap};
pub use crate::mesh::{Influences, Instance, Mesh, MorphTarget, Primitive, Skin};
pub use crate::parameter::Parameter;
pub use crate::retarget::lift_out_of_floor;
pub use crate::scene::{EndSite, Format};
