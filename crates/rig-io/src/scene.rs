//! Everything that a model file holds.

use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use humanoid::{Clip, ModelDef};
use spring_rig::Skeleton;

use crate::disk::Opened;
use crate::{ExportFormat, Image, Material, gltf};

/// The content of a glTF, GLB, VRM, FBX or BVH file, in the file's own units and axes.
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
    pub(crate) opened: Option<Opened>,
    /// `None` for BVH. An FBX has the glTF that was made of it.
    pub(crate) source: Option<gltf::GltfFile>,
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
    /// FBX, which is converted: metres, and +Y is up.
    Fbx,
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
    /// Its own file, if a glTF that is written from it holds all of that.
    pub(crate) fn original(&self) -> Option<&Opened> {
        self.opened.as_ref().filter(|_| self.source.is_some() && self.format != Format::Fbx)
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

    /// Whether it is a file of motion: one with clips, in a format that has no mesh or that has left it out.
    pub fn is_motion(&self) -> bool {
        matches!(self.format, Format::Bvh | Format::SecondLife | Format::Fbx)
            && self.meshes.is_empty()
            && !self.clips.is_empty()
    }

    /// The clip that plays if none is named: a VRM animation's first, as its format says, or else the last, where an
    /// export puts the new one.
    pub fn default_clip(&self) -> Option<&Clip> {
        let is_plain = matches!(ExportFormat::of_path(&self.file), Some(ExportFormat::Glb | ExportFormat::Gltf));
        let is_vrma = !is_plain && self.vrm.is_animation();
        if is_vrma { self.clips.first() } else { self.clips.last() }
    }
}
