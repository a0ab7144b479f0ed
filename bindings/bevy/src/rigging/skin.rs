//! What the skinned meshes say about the skeleton: which bones carry the body, and how it stood when it was bound.

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemParam;
use bevy::mesh::VertexAttributeValues::{Float32x4, Uint16x4};
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;

use super::hierarchy::Figure;
use crate::bones::to_solver;

/// Skin on fewer bones than this is a prop's or a cape's, and says nothing of the body.
const FEWEST_SKINNED_BONES: usize = 6;

#[derive(SystemParam)]
pub(crate) struct Skins<'w, 's> {
    instances: Query<'w, 's, (&'static Mesh3d, Option<&'static SkinnedMesh>)>,
    meshes: Option<Res<'w, Assets<Mesh>>>,
    inverse_binds: Option<Res<'w, Assets<SkinnedMeshInverseBindposes>>>,
}

impl Skins<'_, '_> {
    pub(super) fn mesh_ids(&self, figure: &Figure) -> Vec<AssetId<Mesh>> {
        self.instances(figure).map(|(mesh, ..)| mesh.id()).collect()
    }

    /// How many vertices each bone moves. Empty if that is not known, as when meshes are kept only on the GPU.
    pub(super) fn weights(&self, figure: &Figure) -> Vec<f32> {
        let skins = self.joints(figure);
        let mut is_joint = vec![false; figure.bones.len()];
        skins.values().flatten().flatten().for_each(|&bone| is_joint[bone] = true);

        let mut weights = vec![0.0; figure.bones.len()];
        for (handle, entity, holder) in self.instances(figure) {
            let Some(mesh) = self.meshes.as_ref().and_then(|meshes| meshes.get(handle)) else { continue };
            let [positions, joints, shares] =
                [Mesh::ATTRIBUTE_POSITION, Mesh::ATTRIBUTE_JOINT_INDEX, Mesh::ATTRIBUTE_JOINT_WEIGHT]
                    .map(|attribute| mesh.try_attribute(attribute).ok());
            if let (Some(bones), Some(Uint16x4(joints)), Some(Float32x4(shares))) = (skins.get(&entity), joints, shares)
            {
                for (&joint, &share) in joints.as_flattened().iter().zip(shares.as_flattened()) {
                    if let Some(&Some(bone)) = bones.get(usize::from(joint)).filter(|_| share > 0.0) {
                        weights[bone] += share;
                    }
                }
            } else if let Some(positions) = positions
                && let Some(bone) =
                    std::iter::successors(holder, |&bone| figure.bones[bone].parent).find(|&bone| is_joint[bone])
            {
                weights[bone] += positions.len() as f32;
            }
        }
        if weights.iter().filter(|&&weight| weight > 0.0).count() < FEWEST_SKINNED_BONES {
            weights.clear();
        }
        weights
    }

    /// A joint whose parent is in the same skin was bound at `inverse_bind(parent) × inverse_bind(joint)⁻¹`, in which
    /// the mesh's own space cancels. Other bones keep their rest transforms, as do mirrored ones: their matrices do not
    /// say which axis was mirrored.
    pub(super) fn bind_pose(&self, figure: &Figure) -> Option<Vec<spring_rig::Transform>> {
        let skins = self.joints(figure);
        let mut bound = vec![None; figure.bones.len()];
        for (entity, _) in &figure.meshes {
            let Ok((_, Some(skin))) = self.instances.get(*entity) else { continue };
            let Some(matrices) = self.inverse_binds.as_ref()?.get(&skin.inverse_bindposes) else { continue };
            let mut inverse_binds = vec![None; figure.bones.len()];
            for (bone, matrix) in skins[entity].iter().zip(matrices.iter()) {
                bone.iter().for_each(|&bone| inverse_binds[bone] = Some(*matrix));
            }
            for ((bound, bone), inverse_bind) in bound.iter_mut().zip(&figure.bones).zip(&inverse_binds) {
                let local = || inverse_binds[bone.parent?].zip(*inverse_bind).map(|(above, own)| above * own.inverse());
                let is_plain =
                    |local: &Mat4| local.determinant() > 0.0 && Vec3::from(bone.rest.scale).min_element() >= 0.0;
                *bound =
                    bound.or_else(|| local().filter(is_plain).map(Transform::from_matrix).filter(Transform::is_finite));
            }
        }
        let pose = bound.iter().zip(&figure.bones).map(|(bound, bone)| bound.as_ref().map_or(bone.rest, to_solver));
        bound.iter().any(Option::is_some).then(|| pose.collect())
    }

    fn instances(&self, figure: &Figure) -> impl Iterator<Item = (&Mesh3d, Entity, Option<usize>)> {
        figure.meshes.iter().filter_map(|&(entity, holder)| Some((self.instances.get(entity).ok()?.0, entity, holder)))
    }

    /// For each skinned mesh's entity, the bone of each of its joints.
    fn joints(&self, figure: &Figure) -> EntityHashMap<Vec<Option<usize>>> {
        let bones: EntityHashMap<usize> = figure.entities.iter().copied().zip(0..).collect();
        let of_mesh = |&(entity, _): &(Entity, _)| {
            let skin = self.instances.get(entity).ok()?.1?;
            Some((entity, skin.joints.iter().map(|joint| bones.get(joint).copied()).collect()))
        };
        figure.meshes.iter().filter_map(of_mesh).collect()
    }
}
