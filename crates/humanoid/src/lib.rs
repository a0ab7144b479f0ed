#![doc = include_str!("../README.md")]
#![warn(missing_docs)]

pub mod chain;
mod character;
mod clip;
mod face;
mod features;
mod fingers;
mod fit;
mod human;
mod limb;
mod median;
mod model;
mod pose;
mod retarget;
mod secondary;
mod vrm;

pub use character::Humanoid;
pub use clip::{Clip, Interpolation, Property, Track, unit};
pub use face::{Expression, Paints};
pub use features::Features;
pub use fingers::{Curls, Fingers};
pub use human::{HandShape, HumanBone, HumanPose, TPose, Turns, arc, mirrored};
pub use limb::{Limb, LimbShape, TwoBones, modelled_arm, move_body, rotation_vector, shift_body, turn_bone};
pub use median::median;
pub use model::{
    EndSite, Influences, Instance, Mesh, ModelDef, ModelError, MorphTarget, Parameter, ParameterKind, Primitive, Skin,
};
pub use pose::{NO_CHANGE, Pose, blend, minus, over};
pub use retarget::{lift_out_of_floor, retarget, rises};
pub use secondary::{Air, Secondary};
pub use vrm::{Paint, Painted, Vrm};
