//! Everything that a model file holds.

use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use humanoid::ModelDef;
use spring_rig::Skeleton;

use crate::disk::{self, Consent, Opened, Output};
use crate::error::Fault;
use crate::gltf::Folder;
use crate::limits::{MAX_ANIM_BYTES, MAX_FILE_BYTES, MAX_TEXT_BYTES};
use crate::{Clip, Error, ExportFormat, Image, Material, bvh, gltf, second_life};

/// The content of a glTF, GLB, VRM or BVH file, in the file's own units and axes.
///
/// It derefs to the [`ModelDef`] that has its `skeleton`, `clips`, meshes and `warnings`. Every index in a scene that was read is in range, and every number finite.
#[derive(Debug)]
#[non_exhaustive]
pub struct Scene {
    /// The path that was opened, for messages.
    pub file: PathBuf,
    /// What kind of file it was.
    pub format: Format,
    model: Arc<ModelDef>,
    /// In file order, then a plain one for primitives that name none.
    pub materials: Vec<Material>,
    /// In file order.
    pub images: Vec<Image>,
    /// Every file that it was read from, its own first, by absolute paths.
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

impl Deref for Scene {
    type Target = ModelDef;

    fn deref(&self) -> &ModelDef {
        &self.model
    }
}

impl DerefMut for Scene {
    fn deref_mut(&mut self) -> &mut ModelDef {
        Arc::make_mut(&mut self.model)
    }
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
        let mut model = ModelDef::new(skeleton);
        model.up = model.up.filter(|_| format != Format::Bvh);
        Scene {
            file: file.to_owned(),
            format,
            model: Arc::new(model),
            materials: Vec::new(),
            images: Vec::new(),
            sources: Vec::new(),
            opened: None,
            source: None,
        }
    }

    /// All that a [`Humanoid`](humanoid::Humanoid) is built from.
    pub fn model(&self) -> &Arc<ModelDef> {
        &self.model
    }

    /// The clip that plays if none is named: a VRM animation's first, as its format says, or else the last, where an
    /// export puts the new one.
    pub fn default_clip(&self) -> Option<&Clip> {
        let is_plain = matches!(ExportFormat::of_path(&self.file), Some(ExportFormat::Glb | ExportFormat::Gltf));
        let is_vrma = !is_plain && self.vrm.is_animation();
        if is_vrma { self.clips.first() } else { self.clips.last() }
    }
}
