//! A character's bones as BVH has them: one tree, with no rest rotation and no scale.
//!
//! The zero pose is the standing pose in scene space. A joint's rotation is how its bone has turned since then, so the
//! armature's turn and scale end up in the offsets, and every joint is where the scene has it.

use glam::{DMat3, DMat4, DQuat, DVec3, Quat, Vec3};
use spring_rig::{BoneMap, RigDef, Skeleton, Transform};

use crate::{Character, Scene};

/// A bone that is written.
pub(super) struct ArmatureBone {
    /// `None` for a root that was added above several.
    pub node: Option<usize>,
    /// An earlier member.
    pub parent: Option<usize>,
    /// All the humanoid's joints are at or below it.
    pub carries_body: bool,
    /// Takes scene directions at rest into the bone's own.
    unrest: DMat3,
}

pub(super) struct Armature<'a> {
    skeleton: &'a Skeleton,
    /// Each directly followed by those below it.
    pub members: Vec<ArmatureBone>,
    /// A BVH has no bind pose, so a reader would take the pose that a model was stored in for the way that it stands.
    /// A capture keeps its own.
    pub zero_pose: Vec<Transform>,
}

impl<'a> Armature<'a> {
    pub fn of(character: &'a Character) -> Armature<'a> {
        let (scene, RigDef { map, standing, .. }) = (character.scene(), character.rig().definition());
        let (skeleton, bones) = (&scene.skeleton, scene.skeleton.bones());
        let is_bone = find_bones(scene, map);
        let joints: Vec<usize> = map.mapped().map(|(_, node)| node).collect();
        let (bones_below, all_bones) =
            (skeleton.totals(|node| usize::from(is_bone[node])), is_bone.iter().filter(|&&it| it).count());

        // Whatever lies above the lowest node that holds every bone is folded into it.
        let top = skeleton.depth_first().iter().copied().rfind(|&node| bones_below[node] == all_bones);
        let is_written = |node: usize| Some(node) == top || (1..all_bones).contains(&bones_below[node]);
        let added_root = ArmatureBone { node: None, parent: None, carries_body: true, unrest: DMat3::IDENTITY };
        let members = top.is_none().then_some(added_root).into_iter().collect();
        let zero_pose = if scene.is_captured() { skeleton.rest_pose() } else { standing.clone() };
        let mut armature = Armature { skeleton, members, zero_pose };
        let rest = armature.scene_matrices(&armature.zero_pose);
        let mut member_of = vec![None; bones.len()];
        for &node in skeleton.depth_first().iter().filter(|&&node| is_written(node)) {
            member_of[node] = Some(armature.members.len());
            armature.members.push(ArmatureBone {
                node: Some(node),
                parent: bones[node].parent.map_or(top.is_none().then_some(0), |parent| member_of[parent]),
                carries_body: joints.iter().all(|&joint| skeleton.carries(node, joint)),
                unrest: inverse(DMat3::from_mat4(rest[node])).unwrap_or(DMat3::ZERO),
            });
        }
        armature
    }

    /// Each member's position and rotation in its parent.
    pub fn places(&self, pose: &[Transform]) -> Vec<(DVec3, DQuat)> {
        let matrices = self.scene_matrices(pose);
        let mut in_scene: Vec<(DVec3, DQuat)> = Vec::with_capacity(self.members.len());
        let place = |member: &ArmatureBone| {
            let (origin, above) = member.parent.map_or((DVec3::ZERO, DQuat::IDENTITY), |parent| in_scene[parent]);
            let matrix = member.node.map_or(DMat4::IDENTITY, |node| matrices[node]);
            // A bone that is scaled to nothing faces no way of its own.
            let turn = nearest_rotation(DMat3::from_mat4(matrix) * member.unrest).unwrap_or(above);
            let position = matrix.w_axis.truncate();
            in_scene.push((position, turn));
            (above.inverse() * (position - origin), above.inverse() * turn)
        };
        self.members.iter().map(place).collect()
    }

    /// In double precision, so that rounding far from the origin is not taken for a bone that stretches.
    pub fn scene_matrices(&self, pose: &[Transform]) -> Vec<DMat4> {
        let mut matrices = vec![DMat4::IDENTITY; pose.len()];
        for &node in self.skeleton.order() {
            let Transform { translation, rotation, scale } = pose[node];
            let [translation, scale] = [translation, scale].map(|part| Vec3::from(part).as_dvec3());
            let rotation = Quat::from_array(rotation).as_dquat().normalize();
            let local = DMat4::from_scale_rotation_translation(scale, rotation, translation);
            matrices[node] = self.skeleton.parent(node).map_or(local, |parent| matrices[parent] * local);
        }
        matrices
    }
}

/// The nodes that are bones, as against meshes, cameras and scenery: the humanoid's joints, the joints of skins, and
/// whatever hangs from those and carries no mesh. In a file with no mesh, all are.
fn find_bones(scene: &Scene, map: &BoneMap) -> Vec<bool> {
    let (mut is_bone, mut has_mesh) = (scene.skin_joints(), vec![false; scene.skeleton.bones().len()]);
    scene.all_instances().for_each(|instance| has_mesh[instance.node] = true);
    for &node in scene.skeleton.order() {
        is_bone[node] |= scene.instances.is_empty() || map.joint_of(node).is_some();
        is_bone[node] |= !has_mesh[node] && scene.skeleton.parent(node).is_some_and(|parent| is_bone[parent]);
    }
    is_bone
}

fn inverse(matrix: DMat3) -> Option<DMat3> {
    matrix.determinant().is_normal().then(|| matrix.inverse())
}

/// The rotation of the polar decomposition, by Newton's iteration.
fn nearest_rotation(mut matrix: DMat3) -> Option<DQuat> {
    /// The error is squared in each step; a stretch of a million to one takes about ten.
    const MOST_STEPS: usize = 24;
    for _ in 0..MOST_STEPS {
        let unscaled = matrix / matrix.determinant().cbrt();
        matrix = (unscaled + inverse(unscaled)?.transpose()) / 2.0;
        if matrix.abs_diff_eq(unscaled, 1e-5) {
            return Some(DQuat::from_mat3(&matrix).normalize());
        }
    }
    None
}
