//! Meshes and skins, and where their vertices lie in a pose.

use glam::{Mat4, Vec3};

use crate::ModelDef;

/// Primitives that share one list of morph weights.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    /// May be empty.
    pub name: String,
    /// The parts, each with one material. Points and lines are left out.
    pub primitives: Vec<Primitive>,
    /// One for each morph target; empty where the file gives no name.
    pub target_names: Vec<String>,
}

/// Vertices with one material. A list of vertex data is as long as `positions`, or empty.
///
/// A body is sized from the positions, influences and triangles. The rest is for drawing.
#[derive(Clone, Debug, Default)]
pub struct Primitive {
    /// In the mesh's own space.
    pub positions: Vec<[f32; 3]>,
    /// Of unit length. Flat ones are made where the file has none.
    pub normals: Vec<[f32; 3]>,
    /// Texture coordinates by set, from the image's top left. There may be fewer sets than a material asks for.
    pub uvs: Vec<Vec<[f32; 2]>>,
    /// Linear RGBA, multiplied into the base colour. May be empty.
    pub colors: Vec<[f32; 4]>,
    /// Empty if the primitive is rigid: it then follows its node, even in an instance with a skin.
    pub influences: Vec<Influences>,
    /// As many as the mesh has `target_names`.
    pub targets: Vec<MorphTarget>,
    /// `(b − a) × (c − a)` points outward. From a file, there is at least one, and every vertex is in one.
    pub triangles: Vec<[u32; 3]>,
    /// An index into the materials of whoever draws it.
    pub material: usize,
}

/// The joints that carry one vertex, the strongest first.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Influences {
    /// Indices into [`Skin::joints`]; 0 where the weight is 0.
    pub joints: [u16; 8],
    /// They sum to 1.
    pub weights: [f32; 8],
}

/// What a morph target adds to each vertex at weight 1. A list that would be all zeros is empty.
#[derive(Clone, Debug, Default)]
pub struct MorphTarget {
    /// Added to the positions.
    pub positions: Vec<[f32; 3]>,
    /// Added to the normals.
    pub normals: Vec<[f32; 3]>,
}

/// A mesh placed in the scene.
#[derive(Clone, Debug, Default)]
pub struct Instance {
    /// The node that carries it. Skinned vertices ignore its transform.
    pub node: usize,
    /// An index into [`ModelDef::meshes`].
    pub mesh: usize,
    /// An index into [`ModelDef::skins`].
    pub skin: Option<usize>,
    /// One for each of the mesh's morph targets, when no clip plays.
    pub weights: Vec<f32>,
    /// The lists among [`ModelDef::rest_weights`] that can hide it. It shows while each [is on](crate::Parameter::is_on).
    pub switches: Vec<usize>,
}

/// The nodes that deform a mesh.
#[derive(Clone, Debug)]
pub struct Skin {
    /// Nodes.
    pub joints: Vec<usize>,
    /// From the mesh's space to each joint's, column by column.
    pub inverse_binds: Vec<[[f32; 4]; 4]>,
}

impl ModelDef {
    /// Where an instance's vertices are in scene space, a list for each primitive: morphs first, then the skin, or
    /// the node's matrix if rigid.
    ///
    /// `nodes` is from `Skeleton::scene_matrices`, and `weights` are this instance's, such as `instance.weights`.
    pub fn posed_vertices(&self, instance: &Instance, nodes: &[[[f32; 4]; 4]], weights: &[f32]) -> Vec<Vec<[f32; 3]>> {
        // From the mesh's space to scene space, for each joint.
        let product = |(&node, bind)| Mat4::from_cols_array_2d(&nodes[node]) * Mat4::from_cols_array_2d(bind);
        let skin = instance.skin.iter().map(|&skin| &self.skins[skin]);
        let joints: Vec<Mat4> =
            skin.flat_map(|skin| skin.joints.iter().zip(&skin.inverse_binds)).map(product).collect();
        let own = Mat4::from_cols_array_2d(&nodes[instance.node]);
        let pose = |primitive: &Primitive| {
            let mut points: Vec<Vec3> = primitive.positions.iter().copied().map(Vec3::from).collect();
            for (target, &weight) in primitive.targets.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
                points.iter_mut().zip(&target.positions).for_each(|(point, &by)| *point += weight * Vec3::from(by));
            }
            let place = |(vertex, point)| match primitive.influences.get::<usize>(vertex) {
                Some(held) if !joints.is_empty() => {
                    let used = held.joints.iter().zip(held.weights).take_while(|(_, weight)| *weight > 0.0);
                    used.map(|(&joint, weight)| weight * joints[usize::from(joint)].transform_point3(point)).sum()
                }
                _ => own.transform_point3(point),
            };
            points.into_iter().enumerate().map(place).map(|point: Vec3| point.to_array()).collect()
        };
        self.meshes[instance.mesh].primitives.iter().map(pose).collect()
    }
}
