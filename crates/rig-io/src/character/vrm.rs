//! A VRM's own bone map, in terms of our joints.

use spring_rig::Joint;

use super::Fixed;
use crate::{HumanBone, Scene};

/// The joints that the file names. Any that it leaves out are searched for.
pub(super) fn joints(scene: &Scene) -> Fixed {
    let node = |name: &str| scene.vrm_bones.iter().find(|(bone, _)| bone == name).map(|&(_, node)| node);
    Joint::ALL.into_iter().filter_map(|joint| Some((joint, Some(node(HumanBone::of(joint).name())?)))).collect()
}
