//! Everything that a model file holds.

use std::path::{Path, PathBuf};

use spring_rig::Skeleton;

use crate::disk::{self, Consent, Opened, Output};
use crate::error::Fault;
use crate::gltf::Folder;
use crate::limits::{MAX_ANIM_BYTES, MAX_FILE_BYTES, MAX_TEXT_BYTES};
use crate::{Clip, Error, ExportFormat, Image, Instance, Material, Mesh, Parameter, Skin, bvh, gltf, second_life};

/// The content of a glTF, GLB, VRM or BVH file, in the file's own units and axes.
///
/// A *node* is an index into `skeleton`. Every index in a scene that was read is in range, and every number finite.
#[derive(Debug)]
#[non_exhaustive]
pub struct Scene {
    /// The path that was opened, for messages.
    #[doc(hidden)]
    pub file: PathBuf,
    /// What kind of file it was.
    #[doc(hidden)]
    pub format: Format,
    /// Every node, in file order. For BVH, the `ROOT` and `JOINT` entries.
    pub skeleton: Skeleton,
    /// In file order, then one for each node that repeats or shears its mesh.
    #[doc(hidden)]
    pub meshes: Vec<Mesh>,
    /// What is drawn when no clip plays: the visible nodes of the file's default scene that carry a mesh.
    #[doc(hidden)]
    pub instances: Vec<Instance>,
    /// Those that are not visible. A clip may show them.
    pub(crate) hidden: Vec<Instance>,
    /// What else has weights. Each has a list in [`Scene::rest_weights`], after the nodes'.
    #[doc(hidden)]
    pub parameters: Vec<Parameter>,
    /// In file order.
    #[doc(hidden)]
    pub skins: Vec<Skin>,
    /// In file order, then a plain one for primitives that name none.
    #[doc(hidden)]
    pub materials: Vec<Material>,
    /// In file order.
    #[doc(hidden)]
    pub images: Vec<Image>,
    /// In file order. A BVH file with frames has one.
    pub clips: Vec<Clip>,
    /// A VRM's own bone map: its name for a bone (`leftUpperArm`), and the node. Empty in other files.
    #[doc(hidden)]
    pub vrm_bones: Vec<(String, usize)>,
    /// The tips of a BVH file's chains. Empty in other files.
    #[doc(hidden)]
    pub end_sites: Vec<EndSite>,
    /// What was left out or mended in reading, in words for the user.
    pub warnings: Vec<String>,
    /// Every file that it was read from, its own first, by absolute paths.
    #[doc(hidden)]
    pub sources: Vec<PathBuf>,
    /// `None` if it came from no file.
    opened: Option<Opened>,
    /// `None` for BVH.
    pub(crate) source: Option<gltf::Source>,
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
    /// A Second Life `.anim` or upload BVH, on that avatar's skeleton: metres, +Y is up, and it faces +Z.
    SecondLife,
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
    /// Reads a `.glb`, `.gltf`, `.vrm`, `.vrma`, `.bvh` or `.anim` file. A GLB is known by its content, whatever its name.
    ///
    /// The words `mannequin`, `chair`, `cup` and `table` open the built-in ones.
    pub fn open(path: &Path) -> Result<Scene, Error> {
        let built_in = match path.to_str() {
            Some("mannequin") => Some(crate::mannequin_glb()),
            word => word.and_then(crate::mannequin::furniture_glb),
        };
        if let Some(bytes) = built_in {
            return gltf::read_binary(path, bytes.into(), Folder::NONE).map_err(|fault| fault.in_file(path));
        }
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let limit = match extension.as_str() {
            "bvh" => MAX_TEXT_BYTES,
            "anim" => MAX_ANIM_BYTES,
            _ => MAX_FILE_BYTES,
        };
        let bytes = disk::read(path, limit).map_err(|cause| Error::Read { file: path.to_owned(), cause })?;
        let folder = Folder::of(path, bytes.len());
        let opened = Opened::new(path, &bytes);
        let mut scene = match extension.as_str() {
            _ if bytes.is_empty() => Err(Fault::new("byte 0", "the file is empty")),
            _ if bytes.starts_with(gltf::GLB_MAGIC) => gltf::read_binary(path, bytes.into(), folder),
            "glb" | "vrm" | "vrma" if !bytes.starts_with(b"{") => gltf::read_binary(path, bytes.into(), folder),
            "gltf" | "glb" | "vrm" | "vrma" => gltf::read_text(path, &bytes, folder),
            "bvh" => bvh::read(path, &bytes).map(second_life::as_uploaded),
            "anim" => second_life::read_anim(path, &bytes),
            _ => Err(Fault::new(
                "file type",
                "only .glb, .gltf, .vrm, .vrma, .bvh and .anim are read; export it as .glb",
            )),
        }
        .map_err(|fault| fault.in_file(path))?;
        scene.sources.insert(0, opened.path.clone());
        scene.opened = Some(opened);
        Ok(scene)
    }

    /// Reads a GLB or VRM that is in memory. It must point to no other file.
    pub fn from_glb(bytes: &[u8]) -> Result<Scene, Error> {
        let file = Path::new("GLB in memory");
        gltf::read_binary(file, bytes.to_vec().into(), Folder::NONE).map_err(|fault| fault.in_file(file))
    }

    /// Writes the file that was read, whole, as a GLB that stands alone, with `clip` as its last animation.
    ///
    /// After a failure, an existing file at `path` is as it was.
    #[doc(hidden)]
    pub fn write_glb(&self, clip: &Clip, path: &Path) -> Result<(), Error> {
        let bytes = gltf::write(self, clip).map_err(|fault| fault.in_file(path))?;
        Output::new(path, Consent::Named, &self.sources, self.original())?.write(&bytes)
    }

    /// Its own file, if a glTF that is written from it holds all of that.
    pub(crate) fn original(&self) -> Option<&Opened> {
        self.opened.as_ref().filter(|_| self.source.is_some())
    }

    /// A scene of nodes alone, for a reader to fill.
    pub(crate) fn of_nodes(file: &Path, format: Format, skeleton: Skeleton) -> Scene {
        Scene {
            file: file.to_owned(),
            format,
            skeleton,
            meshes: Vec::new(),
            instances: Vec::new(),
            hidden: Vec::new(),
            parameters: Vec::new(),
            skins: Vec::new(),
            materials: Vec::new(),
            images: Vec::new(),
            clips: Vec::new(),
            vrm_bones: Vec::new(),
            end_sites: Vec::new(),
            warnings: Vec::new(),
            sources: Vec::new(),
            opened: None,
            source: None,
        }
    }

    /// Whether the skeleton is a BVH file's, which has no stated axes, floor or standing pose.
    pub(crate) fn is_captured(&self) -> bool {
        self.format == Format::Bvh || self.source.as_ref().is_some_and(|source| source.is_from_bvh())
    }

    /// Whether it is a VRM animation of a face or a gaze alone, whose body is not the file's.
    pub(crate) fn is_face_only(&self) -> bool {
        self.source.as_ref().is_some_and(|source| source.is_face_only)
    }

    /// The clip that plays if none is named: a VRM animation's first, as its format says, or else the last, where an
    /// export puts the new one.
    #[doc(hidden)]
    pub fn default_clip(&self) -> Option<&Clip> {
        let is_plain = matches!(ExportFormat::of_path(&self.file), Some(ExportFormat::Glb | ExportFormat::Gltf));
        let is_vrma = !is_plain && self.source.as_ref().is_some_and(|source| source.is_vrm_animation());
        if is_vrma { self.clips.first() } else { self.clips.last() }
    }

    /// The instances that are visible when no clip plays, then the others.
    #[doc(hidden)]
    pub fn all_instances(&self) -> impl Iterator<Item = &Instance> {
        self.instances.iter().chain(&self.hidden)
    }

    /// The morph weights when no clip plays: a list for each node, empty unless its mesh has morph targets.
    ///
    /// Further lists follow if the file has other things that are played as weights are: a node's visibility, an
    /// animated value of a material, or a VRM's expression that moves no morph target.
    pub fn rest_weights(&self) -> Vec<Vec<f32>> {
        let mut weights = vec![Vec::new(); self.skeleton.bones().len()];
        for instance in self.all_instances() {
            weights[instance.node].clone_from(&instance.weights);
        }
        weights.extend(self.parameters.iter().map(|parameter| parameter.rest.clone()));
        weights
    }

    /// The parameter that a list among the weights belongs to. `None` for a node's.
    pub(crate) fn parameter(&self, list: usize) -> Option<&Parameter> {
        self.parameters.get(list.checked_sub(self.skeleton.bones().len())?)
    }
}
