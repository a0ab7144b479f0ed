//! A VRM's own bone map, in terms of our joints.

use spring_rig::Joint;

use super::Fixed;
use crate::Scene;

/// In the order of [`Joint::ALL`]. Versions 0.x and 1.0 agree on these.
#[rustfmt::skip]
const NAMES: [&str; Joint::ALL.len()] = [
    "hips", "spine", "chest", "neck", "head",
    "leftShoulder", "leftUpperArm", "leftLowerArm", "leftHand",
    "rightShoulder", "rightUpperArm", "rightLowerArm", "rightHand",
    "leftUpperLeg", "leftLowerLeg", "leftFoot",
    "rightUpperLeg", "rightLowerLeg", "rightFoot",
];

/// The joints that the file names. Any that it leaves out are searched for.
pub(super) fn joints(scene: &Scene) -> Fixed {
    let node = |name: &str| scene.vrm_bones.iter().find(|(bone, _)| bone == name).map(|&(_, node)| node);
    Joint::ALL.into_iter().zip(NAMES).filter_map(|(joint, name)| Some((joint, Some(node(name)?)))).collect()
}
