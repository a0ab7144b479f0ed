//! The ways in: a file, or its bytes, in any format.

use std::path::Path;

use marionette_plain_words::Mistake;

use crate::disk::{self, Opened};
use crate::gltf::{self, Folder, GLB_MAGIC};
use crate::limits::{MAX_ANIM_BYTES, MAX_FILE_BYTES, MAX_TEXT_BYTES};
use crate::{Error, Scene, bvh, mannequin, second_life};

/// For messages.
const IN_MEMORY: &str = "GLB in memory";

impl Scene {
    /// Reads a `.glb`, `.gltf`, `.vrm`, `.vrma`, `.fbx`, `.bvh` or `.anim` file. A GLB is known by its content, whatever its name.
    ///
    /// The words `mannequin`, `chair`, `cup` and `table` open the built-in ones.
    pub fn open(path: &Path) -> Result<Scene, Error> {
        if let Some(bytes) = path.to_str().and_then(mannequin::built_in) {
            return Scene::from_bytes(path, bytes);
        }
        let bytes = disk::read_whole(path, limit(path))?;
        let (opened, folder) = (Opened::new(path, &bytes), Folder::of(path, bytes.len()));
        let mut scene = read(path, bytes, folder).map_err(Error::of(path))?;
        scene.sources.insert(0, opened.path.clone());
        scene.opened = Some(opened);
        Ok(scene)
    }

    /// As [`Scene::open`], for a file that is in memory and points to no other. The disk is not touched: `name` gives
    /// the format, and is for messages.
    pub fn from_bytes(name: &Path, bytes: Vec<u8>) -> Result<Scene, Error> {
        disk::check_length(bytes.len() as u64, limit(name))
            .map_err(|cause| Error::Read { file: name.to_owned(), cause })?;
        read(name, bytes, Folder::NONE).map_err(Error::of(name))
    }

    /// Reads a GLB or VRM that is in memory. It must point to no other file.
    pub fn from_glb(bytes: &[u8]) -> Result<Scene, Error> {
        let file = Path::new(IN_MEMORY);
        gltf::read_binary(file, bytes.to_vec(), Folder::NONE, gltf::LOOKS).map_err(Error::of(file))
    }

    /// As [`Scene::from_glb`], for a host that draws the model itself: there is no image, and one plain material. A
    /// program that reads only so is linked with no image decoder.
    pub fn from_glb_without_materials(bytes: &[u8]) -> Result<Scene, Error> {
        let file = Path::new(IN_MEMORY);
        gltf::read_binary(file, bytes.to_vec(), Folder::NONE, gltf::NO_LOOKS).map_err(Error::of(file))
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Bytes.
fn limit(path: &Path) -> usize {
    match extension(path).as_str() {
        "bvh" => MAX_TEXT_BYTES,
        "anim" => MAX_ANIM_BYTES,
        _ => MAX_FILE_BYTES,
    }
}

fn read(file: &Path, bytes: Vec<u8>, folder: Folder) -> Result<Scene, Mistake> {
    match extension(file).as_str() {
        _ if bytes.is_empty() => Err(Mistake::at("byte 0", "the file is empty")),
        _ if bytes.starts_with(GLB_MAGIC) => gltf::read_binary(file, bytes, folder, gltf::LOOKS),
        "glb" | "vrm" | "vrma" if !bytes.starts_with(b"{") => gltf::read_binary(file, bytes, folder, gltf::LOOKS),
        "gltf" | "glb" | "vrm" | "vrma" => gltf::read(file, &bytes, None, folder, gltf::LOOKS),
        #[cfg(feature = "fbx")]
        "fbx" => crate::fbx::read(file, &bytes, folder),
        #[cfg(not(feature = "fbx"))]
        "fbx" => Err(Mistake::at("file type", "this program was built without the feature \"fbx\"")),
        "bvh" => bvh::read(file, &bytes).map(second_life::as_uploaded),
        "anim" => second_life::read_anim(file, &bytes),
        _ => Err(Mistake::at(
            "file type",
            "only .glb, .gltf, .vrm, .vrma, .fbx, .bvh and .anim are read; export it as .glb",
        )),
    }
}
