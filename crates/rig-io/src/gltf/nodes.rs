//! The node tree, and skins.

use glam::{DMat3, DMat4, DQuat, DVec3, Mat4};
use gltf::json::accessor::Type;
use gltf::json::{Index, Node};
use humanoid::{Skin, unit};
use marionette_plain_words::Mistake;
use spring_rig::{Bone, Skeleton, SkeletonError, Transform};

use super::{GltfReader, lookup};
use crate::Scene;
use crate::limits::{MAX_DEPTH, MAX_NODES, at_most};

/// The cosine between two axes of a matrix above which it is sheared, and not just rounded.
const SHEAR: f64 = 1e-3;

impl GltfReader<'_> {
    pub fn skeleton(&self) -> Result<Skeleton, Mistake> {
        let nodes = &self.document.nodes;
        at_most(MAX_NODES, nodes.len(), "nodes", "nodes")?;
        let bone =
            |(node, parent): (&Node, _)| Bone { name: node.name.clone().unwrap_or_default(), parent, rest: rest(node) };
        let bones = nodes.iter().zip(parents(nodes)?).map(bone).collect();
        let skeleton = Skeleton::new(bones).map_err(|error| match error {
            SkeletonError::Cycle { bone } => Mistake::at(format!("nodes[{bone}]"), "it is its own ancestor"),
            SkeletonError::BadRest { bone } => Mistake::at(format!("nodes[{bone}]"), "its transform is too large"),
            other => Mistake::at("nodes", other),
        })?;
        if let Some(node) = (0..nodes.len()).find(|&node| skeleton.ancestors(node).nth(MAX_DEPTH - 1).is_some()) {
            return Err(Mistake::at(
                format!("nodes[{node}]"),
                format!("it is nested deeper than the limit of {MAX_DEPTH}"),
            ));
        }
        match skeleton.matrices(&skeleton.rest_pose()).iter().position(|matrix| !matrix.is_finite()) {
            Some(node) => Err(Mistake::at(format!("nodes[{node}]"), "with its parents', its transform is too large")),
            None => Ok(skeleton),
        }
    }

    /// For each node, what its transform lacks of its own matrix and its parents': the shear, in the node's own space.
    ///
    /// It stops at a joint, whose rotation and scale could not be animated if it had any.
    pub fn shears(&self, scene: &Scene) -> Vec<Option<Mat4>> {
        let (nodes, bones) = (&self.document.nodes, scene.skeleton.bones());
        let (mut shears, is_joint) = (vec![None; nodes.len()], scene.skin_joints());
        for &node in scene.skeleton.order() {
            let sheared = matrix(&nodes[node]).filter(|&matrix| decompose(matrix).1).map(|matrix| matrix.as_mat4());
            let above: Option<Mat4> = bones[node].parent.and_then(|parent| shears[parent]);
            if sheared.is_none() && above.is_none() {
                continue;
            }
            let plain = bones[node].rest.matrix();
            let shear = plain.inverse() * above.unwrap_or_default() * sheared.unwrap_or(plain);
            shears[node] = Some(shear).filter(|shear| shear.is_finite() && !is_joint[node]);
            if is_joint[node] {
                let cause = "it is a joint, and its matrix or one above it is sheared, which glTF forbids";
                self.warn(Mistake::at(format!("nodes[{node}]"), cause), "the shear is left out");
            }
        }
        shears
    }

    /// For each node, whether it is in the default scene. A file that lists no nodes there shows all.
    pub fn shown_nodes(&self, skeleton: &Skeleton) -> Result<Vec<bool>, Mistake> {
        let (nodes, scene) = (&self.document.nodes, self.document.scene.map_or(0, |scene| scene.value()));
        let listed = self.document.scenes.get(scene).map_or(&[][..], |scene| &scene.nodes);
        let mut shown = vec![listed.is_empty(); nodes.len()];
        for node in listed.iter().map(Index::value) {
            lookup(nodes, "nodes", node, format_args!("scenes[{scene}].nodes"))?;
            shown[node] = true;
        }
        for &node in skeleton.order() {
            shown[node] |= skeleton.bones()[node].parent.is_some_and(|parent| shown[parent]);
        }
        Ok(shown)
    }

    pub fn skins(&self) -> Result<Vec<Skin>, Mistake> {
        (0..self.document.skins.len()).map(|index| self.skin(index)).collect()
    }

    fn skin(&self, index: usize) -> Result<Skin, Mistake> {
        let skin = &self.document.skins[index];
        let joints: Vec<usize> = skin.joints.iter().map(Index::value).collect();
        for &joint in &joints {
            lookup(&self.document.nodes, "nodes", joint, format_args!("skins[{index}].joints"))?;
        }
        let Some(accessor) = skin.inverse_bind_matrices else {
            return Ok(Skin { inverse_binds: vec![Mat4::IDENTITY.to_cols_array_2d(); joints.len()], joints });
        };
        let place = format!("skins[{index}].inverseBindMatrices");
        let accessor = self.accessor(accessor.value(), &[Type::Mat4], &place)?;
        if accessor.count < joints.len() {
            return Err(Mistake::at(place, format!("there are {} for {} joints", accessor.count, joints.len())));
        }
        let rows = accessor.finite_rows::<16>(Some(&Vec::from_iter(0..joints.len() as u32)))?;
        Ok(Skin {
            inverse_binds: rows.iter().map(|row| Mat4::from_cols_array(row).to_cols_array_2d()).collect(),
            joints,
        })
    }
}

fn matrix(node: &Node) -> Option<DMat4> {
    node.matrix.map(|matrix| DMat4::from_cols_array(&matrix.map(f64::from)))
}

fn rest(node: &Node) -> Transform {
    if let Some(matrix) = matrix(node) {
        return decompose(matrix).0;
    }
    let identity = Transform::IDENTITY;
    Transform {
        translation: node.translation.unwrap_or(identity.translation),
        rotation: node.rotation.map_or(identity.rotation, |rotation| unit(&rotation.0).to_array()),
        scale: node.scale.unwrap_or(identity.scale),
    }
}

fn parents(nodes: &[Node]) -> Result<Vec<Option<usize>>, Mistake> {
    let mut parents = vec![None; nodes.len()];
    for (parent, node) in nodes.iter().enumerate() {
        for child in node.children.iter().flatten().map(Index::value) {
            lookup(nodes, "nodes", child, format_args!("nodes[{parent}].children"))?;
            if let Some(other) = parents[child].replace(parent).filter(|&other| other != parent) {
                let cause =
                    format!("it is a child of both nodes[{other}] and nodes[{parent}], so the nodes are no tree");
                return Err(Mistake::at(format!("nodes[{child}]"), cause));
            }
        }
    }
    Ok(parents)
}

/// The transform, and whether shear was lost. A mirroring matrix gets a negative scale on all three axes.
fn decompose(matrix: DMat4) -> (Transform, bool) {
    let linear = DMat3::from_mat4(matrix);
    let sign = if linear.determinant() < 0.0 { -1.0 } else { 1.0 };
    let columns = [linear.x_axis, linear.y_axis, linear.z_axis];
    let axes = columns.map(|column| sign * column.normalize_or_zero());
    // An axis that is scaled to nothing follows from the other two.
    let [x, y, z] = std::array::from_fn(|i| match axes[i] {
        DVec3::ZERO => axes[(i + 1) % 3].cross(axes[(i + 2) % 3]).normalize_or(DVec3::AXES[i]),
        axis => axis,
    });
    let transform = Transform {
        translation: matrix.w_axis.truncate().as_vec3().into(),
        rotation: unit(&DQuat::from_mat3(&DMat3::from_cols(x, y, z)).as_quat().to_array()).to_array(),
        scale: columns.map(|column| (sign * column.length()) as f32),
    };
    (transform, (0..3).any(|i| axes[i].dot(axes[(i + 1) % 3]).abs() > SHEAR))
}
