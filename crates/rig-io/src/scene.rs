//! Everything that a model file holds.

use std::path::{Path, PathBuf};

use spring_rig::Skeleton;

use crate::{Clip, Error, Image, Instance, Material, Mesh, Skin};

/// The content of a glTF, GLB, VRM or BVH file, in the file's own units and axes.
///
/// A *node* is an index into `skeleton`. Every index in a scene that was read is in range, and every number finite.
#[derive(Debug)]
#[non_exhaustive]
pub struct Scene {
    /// The path that was opened, for messages.
    pub file: PathBuf,
    /// What kind of file it was.
    pub format: Format,
    /// Every node, in file order. For BVH, the `ROOT` and `JOINT` entries.
    pub skeleton: Skeleton,
    /// In file order.
    pub meshes: Vec<Mesh>,
    /// What is drawn: the nodes of the file's default scene that carry a mesh.
    pub instances: Vec<Instance>,
    /// In file order.
    pub skins: Vec<Skin>,
    /// In file order, then a plain one for primitives that name none.
    pub materials: Vec<Material>,
    /// In file order.
    pub images: Vec<Image>,
    /// In file order. A BVH file with frames has one.
    pub clips: Vec<Clip>,
    /// A VRM's own bone map: its name for a bone (`leftUpperArm`), and the node. Empty in other files.
    pub vrm_bones: Vec<(String, usize)>,
    /// The tips of a BVH file's chains. Empty in other files.
    pub end_sites: Vec<EndSite>,
    /// What was left out or mended in reading, in words for the user.
    pub warnings: Vec<String>,
}

/// The kind of file that a scene came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// glTF or GLB: +Y is up.
    Gltf,
    /// VRM 0.x: +Y is up, and the character faces −Z.
    Vrm0,
    /// VRM 1.0: +Y is up, and the character faces +Z.
    Vrm1,
    /// BVH, which states neither unit nor axes.
    Bvh,
}

/// A BVH `End Site`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct EndSite {
    /// The joint that it ends.
    pub node: usize,
    /// In that joint's frame.
    pub offset: [f32; 3],
}

impl Scene {
    /// Reads a `.glb`, `.gltf`, `.vrm`, `.vrma` or `.bvh` file.
    pub fn open(path: &Path) -> Result<Scene, Error> {
        Err(crate::error::Fault::new("header", "no reader for this format").in_file(path))
    }

    /// Reads a GLB or VRM that is in memory. It must point to no other file.
    pub fn from_glb(_bytes: &[u8]) -> Result<Scene, Error> {
        Scene::open(Path::new("GLB in memory"))
    }

    /// Writes the file that was read, whole, as a GLB that stands alone, with `clip` as its last animation.
    pub fn write_glb(&self, _clip: &Clip, path: &Path) -> Result<(), Error> {
        Err(crate::error::Fault::new("header", "no writer for this format").in_file(path))
    }

    /// The morph weights when no clip plays: a list for each node, empty unless its mesh has morph targets.
    pub fn rest_weights(&self) -> Vec<Vec<f32>> {
        let mut weights = vec![Vec::new(); self.skeleton.bones().len()];
        for instance in &self.instances {
            weights[instance.node].clone_from(&instance.weights);
        }
        weights
    }
}
