//! The plain description from which a humanoid is built.

mod check;
mod mesh;
mod parameter;

use spring_rig::{BoneMap, Skeleton};

use crate::{Clip, Pose, Vrm};
pub use mesh::{Influences, Instance, Mesh, MorphTarget, Primitive, Skin};
pub use parameter::{Parameter, ParameterKind};

/// A model in its own units and axes. All but the skeleton is optional. A *node* is an index into the skeleton.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ModelDef {
    /// Every node. For BVH, the `ROOT` and `JOINT` entries.
    pub skeleton: Skeleton,
    /// `None` for a capture, which states no axes, floor or standing pose: its clips show them.
    pub up: Option<[f32; 3]>,
    /// Whether the axes are left-handed, as in Unity and Unreal.
    pub left_handed: bool,
    /// From a glTF: in file order, then one for each node that repeats or shears its mesh.
    pub meshes: Vec<Mesh>,
    /// What is drawn when no clip plays. The body is sized from these.
    pub instances: Vec<Instance>,
    /// Those that are not visible. A clip may show them.
    pub hidden: Vec<Instance>,
    /// What deforms the instances.
    pub skins: Vec<Skin>,
    /// What else has weights. Each has a list in [`ModelDef::rest_weights`], after the nodes'.
    pub parameters: Vec<Parameter>,
    /// In file order. A BVH file with frames has one.
    pub clips: Vec<Clip>,
    /// What a VRM states of itself. See [`ModelDef::set_vrm`].
    pub vrm: Vrm,
    /// The tips of a capture's chains.
    pub end_sites: Vec<EndSite>,
    /// What was left out or mended in reading, in words for the user.
    pub warnings: Vec<String>,
}

/// Where a chain of bones ends, as a BVH's `End Site` says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EndSite {
    /// The joint that it ends.
    pub node: usize,
    /// In that joint's frame.
    pub offset: [f32; 3],
}

/// Why a model gives no [`Humanoid`](crate::Humanoid).
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each variant documents its fields")]
pub enum ModelError {
    /// The lists do not fit each other. `place` names the entry, such as `instances[2]`.
    #[error("{place}: {cause}")]
    Invalid { place: String, cause: String },
    /// No body was found. `guess` has the joints that were, for a person to complete.
    #[error("{cause}")]
    NotHumanoid { cause: String, guess: Box<BoneMap> },
}

impl ModelDef {
    /// Bare bones, right-handed and with +Y up.
    pub fn new(skeleton: Skeleton) -> ModelDef {
        ModelDef {
            skeleton,
            up: Some([0.0, 1.0, 0.0]),
            left_handed: false,
            meshes: Vec::new(),
            instances: Vec::new(),
            hidden: Vec::new(),
            skins: Vec::new(),
            parameters: Vec::new(),
            clips: Vec::new(),
            vrm: Vrm::default(),
            end_sites: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Gives a node morph targets that are known only by name, for a host that keeps its vertices to itself.
    pub fn add_morph_targets(&mut self, node: usize, target_names: Vec<String>) {
        let (mesh, weights) = (self.meshes.len(), vec![0.0; target_names.len()]);
        self.instances.push(Instance { node, mesh, weights, ..Instance::default() });
        self.meshes.push(Mesh { target_names, ..Mesh::default() });
    }

    /// Call it once the instances are in place: an expression that moves none of them gets a parameter for its weight.
    pub fn set_vrm(&mut self, vrm: Vrm) {
        self.parameters.extend(vrm.expression_parameters(self));
        self.vrm = vrm;
    }

    /// Whether the skeleton is a capture's.
    pub fn is_captured(&self) -> bool {
        self.up.is_none()
    }

    /// The instances that are visible when no clip plays, then the others.
    pub fn all_instances(&self) -> impl Iterator<Item = &Instance> {
        self.instances.iter().chain(&self.hidden)
    }

    /// For each node, whether it carries any vertices.
    pub fn mesh_nodes(&self) -> Vec<bool> {
        let mut has_mesh = vec![false; self.skeleton.bones().len()];
        self.all_instances().for_each(|it| has_mesh[it.node] |= !self.meshes[it.mesh].primitives.is_empty());
        has_mesh
    }

    /// For each node, whether it is a joint of any skin.
    pub fn skin_joints(&self) -> Vec<bool> {
        let mut is_joint = vec![false; self.skeleton.bones().len()];
        self.skins.iter().flat_map(|skin| &skin.joints).for_each(|&node| is_joint[node] = true);
        is_joint
    }

    /// The bones and weights when no clip plays.
    pub fn rest_pose(&self) -> Pose {
        Pose { bones: self.skeleton.rest_pose(), weights: self.rest_weights() }
    }

    /// The morph weights when no clip plays: a list for each node, empty unless its mesh has morph targets.
    ///
    /// Further lists follow if there are other things that are played as weights are: a node's visibility, an
    /// animated value of a material, or a VRM's expression that moves no morph target.
    pub fn rest_weights(&self) -> Vec<Vec<f32>> {
        let mut weights = vec![Vec::new(); self.skeleton.bones().len()];
        for instance in self.all_instances() {
            weights[instance.node].clone_from(&instance.weights);
        }
        weights.extend(self.parameters.iter().map(|parameter| parameter.rest.clone()));
        weights
    }

    /// The list and the name of each of [`ModelDef::rest_weights`] in turn, for a host that keeps them in one array.
    pub fn weight_names(&self) -> impl Iterator<Item = (usize, &str)> {
        let mut names = vec![Vec::new(); self.skeleton.bones().len()];
        for instance in self.all_instances() {
            names[instance.node] = self.meshes[instance.mesh].target_names.iter().map(String::as_str).collect();
        }
        names.extend(self.parameters.iter().map(|parameter| vec![parameter.name.as_str(); parameter.rest.len()]));
        names.into_iter().enumerate().flat_map(|(list, names)| names.into_iter().map(move |name| (list, name)))
    }

    /// The parameter that a list among the weights belongs to. `None` for a node's.
    pub fn parameter(&self, list: usize) -> Option<&Parameter> {
        self.parameters.get(list.checked_sub(self.skeleton.bones().len())?)
    }
}
