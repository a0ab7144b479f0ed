//! Describes a character's meshes, skins, morph targets and VRM, for its body to be found and sized.

use std::sync::Arc;

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemParam;
use bevy::mesh::PrimitiveTopology;
use bevy::mesh::VertexAttributeValues::{Float32x4, Uint16x4};
use bevy::mesh::morph::MorphAttributes;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use humanoid::{Influences, Instance, ModelDef, MorphTarget, Primitive, Skin, Vrm};

use super::hierarchy::Tree;
use super::vrm::VrmNode;

#[derive(SystemParam)]
pub(crate) struct Meshes<'w, 's> {
    parts: Query<'w, 's, (&'static Mesh3d, &'static Transform)>,
    skins: Query<'w, 's, &'static SkinnedMesh>,
    morphs: Query<'w, 's, &'static MorphWeights>,
    vrm_nodes: Query<'w, 's, &'static VrmNode>,
    meshes: Option<Res<'w, Assets<Mesh>>>,
    inverse_binds: Option<Res<'w, Assets<SkinnedMeshInverseBindposes>>>,
}

impl Meshes<'_, '_> {
    pub(super) fn ids(&self, tree: &Tree) -> Vec<AssetId<Mesh>> {
        self.parts.iter_many(tree.meshes.iter().map(|part| part.0)).map(|(mesh, _)| mesh.id()).collect()
    }

    pub(super) fn describe(&self, tree: &Tree, model: &mut ModelDef) {
        let bones: EntityHashMap<usize> = tree.entities.iter().copied().zip(0..).collect();
        // Of two VRMs, the one that is carried comes later.
        let vrm = self.vrm_nodes.iter_many(&tree.entities).next().map(|first| &first.vrm);
        let is_own = |node: &&VrmNode| vrm.is_some_and(|vrm| Arc::ptr_eq(vrm, &node.vrm));
        let stated: Vec<_> = tree.entities.iter().map(|&bone| self.vrm_nodes.get(bone).ok().filter(is_own)).collect();
        // VRM 0.x names meshes by their places in the file.
        model.meshes.resize_with(stated.iter().flatten().flat_map(|it| it.mesh).max().map_or(0, |it| it + 1), default);

        let joints = |entity: Entity| self.skins.get(entity).ok().map(|skin| (&skin.joints, &skin.inverse_bindposes));
        for parts in tree.meshes.chunk_by(|a, b| a.1 == b.1 && joints(a.0) == joints(b.0)) {
            let (first, holder) = parts[0];
            let skin = self.skin(first, &bones);
            // A skin may hang from the character itself, and its node is then of no account.
            let Some(node) = holder.or(skin.as_ref().map(|_| 0)) else { continue };
            let morphs = self.morphs.get(tree.entities[node]).ok().filter(|_| holder.is_some());
            let weights = vec![0.0; morphs.map_or(0, |morphs| morphs.weights().len())];
            let names = self.mesh(first).and_then(|mesh| mesh.try_morph_target_names().ok()?);
            let mut target_names = names.unwrap_or_default().to_vec();
            target_names.resize(weights.len(), String::new());
            let primitive = |&(part, _): &(Entity, _)| self.primitive(part, skin.as_ref(), bones.contains_key(&part));
            let primitives = parts.iter().filter_map(primitive).collect();

            let mesh =
                stated[node].and_then(|it| it.mesh).filter(|_| !weights.is_empty()).unwrap_or(model.meshes.len());
            model.meshes.resize_with(model.meshes.len().max(mesh + 1), default);
            model.meshes[mesh] = humanoid::Mesh { primitives, target_names, ..default() };
            let index = skin.as_ref().map(|_| model.skins.len());
            model.instances.push(Instance { node, mesh, skin: index, weights, ..default() });
            model.skins.extend(skin);
        }
        let mut vrm = vrm.map_or_else(Vrm::default, |vrm| Vrm::clone(vrm));
        vrm.renumber(|node| stated.iter().position(|it| it.is_some_and(|it| it.node == node)));
        model.set_vrm(vrm);
    }

    fn mesh(&self, part: Entity) -> Option<&Mesh> {
        self.meshes.as_ref()?.get(self.parts.get(part).ok()?.0)
    }

    /// `None` too if a joint is not one of the character's.
    fn skin(&self, part: Entity, bones: &EntityHashMap<usize>) -> Option<Skin> {
        let skin = self.skins.get(part).ok()?;
        let matrices = self.inverse_binds.as_ref()?.get(&skin.inverse_bindposes)?.get(..skin.joints.len())?;
        let joints = skin.joints.iter().map(|joint| bones.get(joint).copied()).collect::<Option<_>>()?;
        Some(Skin { joints, inverse_binds: matrices.iter().map(Mat4::to_cols_array_2d).collect() })
    }

    /// `None` if its place cannot be known, as when its vertices are kept only on the GPU.
    fn primitive(&self, part: Entity, skin: Option<&Skin>, is_bone: bool) -> Option<Primitive> {
        let mesh = self.mesh(part).filter(|mesh| mesh.primitive_topology() == PrimitiveTopology::TriangleList)?;
        let mut positions = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).ok()?.as_float3()?.to_vec();
        let (count, mut influences) = (positions.len(), Vec::new());
        let skinning = [Mesh::ATTRIBUTE_JOINT_INDEX, Mesh::ATTRIBUTE_JOINT_WEIGHT].map(|it| mesh.try_attribute(it));
        if let (true, [Ok(Uint16x4(joints)), Ok(Float32x4(weights))]) = (self.skins.contains(part), skinning) {
            let known = skin?.joints.len();
            influences.extend(joints.iter().zip(weights).map(|(joints, weights)| ranked(joints, weights, known)));
        } else if !is_bone {
            let in_holder = self.parts.get(part).ok()?.1;
            positions.iter_mut().for_each(|point| *point = in_holder.transform_point((*point).into()).into());
        }
        let corners: Vec<usize> = mesh.try_indices().map_or_else(|_| (0..count).collect(), |all| all.iter().collect());
        let whole = corners.as_chunks::<3>().0.iter().filter(|corners| corners.iter().all(|&corner| corner < count));
        let triangles = whole.map(|corners| corners.map(|corner| corner as u32)).collect();
        let target = |shifts: &[MorphAttributes]| MorphTarget {
            positions: shifts.iter().map(|shift| shift.position.into()).collect(),
            ..default()
        };
        let targets =
            mesh.try_morph_targets().iter().flat_map(|all| all.chunks_exact(count.max(1))).map(target).collect();
        Some(Primitive { positions, influences, targets, triangles, ..default() })
    }
}

/// The strongest first. A joint that the skin lacks carries nothing.
fn ranked(joints: &[u16; 4], weights: &[f32; 4], known: usize) -> Influences {
    let is_used = |&at: &usize| weights[at] > 0.0 && usize::from(joints[at]) < known;
    let mut used: Vec<usize> = (0..4).filter(is_used).collect();
    used.sort_by(|&a, &b| weights[b].total_cmp(&weights[a]));
    let (sum, mut ranked) = (used.iter().map(|&at| weights[at]).sum::<f32>(), Influences::default());
    for (rank, at) in used.into_iter().enumerate() {
        (ranked.joints[rank], ranked.weights[rank]) = (joints[at], weights[at] / sum);
    }
    ranked
}
