//! A VRM's own bone map, in terms of our joints.

use spring_rig::{Joint, RigDef};

use super::Fixed;
use crate::{HumanBone, Scene};

/// The joints that the file names. Any that it leaves out are searched for.
pub(super) fn joints(scene: &Scene) -> Fixed {
    let node = |name: &str| scene.vrm_bones.iter().find(|(bone, _)| bone == name).map(|&(_, node)| node);
    Joint::ALL.into_iter().filter_map(|joint| Some((joint, Some(node(HumanBone::of(joint).name())?)))).collect()
}

/// A VRM animation has no soles to measure, but is meant to stand on y = 0. One whose ankles say otherwise is not held
/// to that.
pub(super) fn stand_animation(scene: &Scene, definition: &mut RigDef) {
    if scene.source.as_ref().is_some_and(|source| source.is_vrm_animation()) {
        let matrices = scene.skeleton.scene_matrices(&definition.standing);
        let height = |joint: Joint| definition.map[joint].map_or(0.0, |node| matrices[node][3][1]);
        if (0.0..height(Joint::LeftKnee) - height(Joint::LeftAnkle)).contains(&height(Joint::LeftAnkle)) {
            definition.floor = Some(0.0);
        }
    }
}
