//! Poses, clips, faces and retargeting for any humanoid skeleton. It reads no file.
//!
//! A [`ModelDef`] is plain data: a skeleton and, if the host has them, its meshes, clips and [`Vrm`] extensions. A
//! [`Humanoid`] is the body that is found in it, and gives the [`Rig`](spring_rig::Rig) for a puppet. A [`Pose`] is its
//! bones and morph weights at one moment, and a [`HumanPose`] the same bones in terms that any humanoid can take.
//! [`retarget()`] carries a [`Clip`] from one to another, and [`Features`] shows named weights on a face, eyes and
//! fingers.
//!
//! ```
//! use humanoid::{Humanoid, ModelDef};
//!
//! # let skeleton = rig_io::Scene::open("mannequin".as_ref())?.skeleton.clone();
//! let mut model = ModelDef::new(skeleton);
//! model.add_morph_targets(0, vec!["Blink_L".into(), "Blink_R".into()]);
//! let humanoid = Humanoid::new(model, &Default::default())?;
//!
//! let mut pose = humanoid.rest_pose();
//! humanoid.expression("blink").expect("two winks make a blink").add(1.0, &mut pose.weights);
//! assert_eq!(pose.weights[0], [1.0, 1.0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

mod character;
mod clip;
mod face;
mod features;
mod fit;
mod human;
mod limb;
mod model;
mod pose;
mod retarget;
mod vrm;

pub use character::Humanoid;
pub use clip::{Clip, Interpolation, Property, Track, unit};
pub use face::Expression;
pub use features::Features;
pub use human::{HandShape, HumanBone, HumanPose, TPose, Turns, mirrored};
pub use limb::{Limb, LimbShape, TwoBones, shift_body, turn_bone};
pub use model::{
    EndSite, Influences, Instance, Mesh, ModelDef, ModelError, MorphTarget, Parameter, ParameterKind, Primitive, Skin,
};
pub use pose::{NO_CHANGE, Pose, blend, minus, over};
pub use retarget::{lift_out_of_floor, retarget, rises};
pub use vrm::Vrm;
