//! Reads and writes glTF 2.0, and VRM, which is glTF with extensions.

mod accessor;
mod animations;
mod buffers;
mod builder;
mod container;
mod copies;
mod draco;
mod folder;
mod images;
mod materials;
mod meshes;
mod nodes;
mod parts;
mod pointers;
mod primitive;
mod props;
mod schema;
mod size;
mod terms;
mod toon;
mod usage;
mod vrm;
mod vrma;
mod write;

use std::cell::RefCell;
use std::fmt;
use std::path::Path;

use bytes::Bytes;
use gltf::json::Root;
use humanoid::Parameter;
use marionette_plain_words::{Mistake, parse_with_repeats, text};
use serde_json::Value;

use crate::error::quoted;
use crate::limits::{Budget, MAX_JSON_VALUES, at_most, check_text, count_bytes};
use crate::{Material, Scene};
use buffers::BufferView;
pub(crate) use builder::{GlbBuilder, bytes_of, push};
pub(crate) use container::GLB_MAGIC;
pub(crate) use folder::Folder;
#[cfg(feature = "fbx")]
pub(crate) use primitive::strongest;
pub use props::Prop;
pub(crate) use size::check_frames;
pub use terms::Terms;
pub(crate) use vrma::write as write_vrma;
pub(crate) use write::write;

/// A file may require these, by the start of their names. Each is either read, or changes only looks or physics.
const ACCEPTED_EXTENSIONS: [&str; 16] = [
    "KHR_mesh_quantization",
    "KHR_draco_mesh_compression",
    "KHR_meshopt_compression",
    "EXT_meshopt_compression",
    "KHR_materials_",
    "EXT_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "MSFT_texture_",
    "KHR_lights_",
    "EXT_lights_",
    "KHR_animation_pointer",
    "KHR_node_visibility",
    "EXT_mesh_gpu_instancing",
    "KHR_xmp",
    "VRM",
];

/// More than this would bury the warnings about the humanoid.
const MAX_WARNINGS: usize = 20;

/// The file as it came, kept so that it can be written again with nothing lost.
pub(crate) struct GltfFile {
    json: Value,
    /// `None` for a buffer that only stands in for compressed views.
    buffers: Vec<Option<Bytes>>,
    /// What reading it took of the [`Budget`].
    unpacked_bytes: usize,
}

/// A key in `asset.extras`. It marks a GLB that was written from a BVH file, and so has that file's axes.
const FROM_BVH: &str = "marionetteFromBvh";

impl fmt::Debug for GltfFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GltfFile").finish_non_exhaustive()
    }
}

/// What every part of the reading needs.
pub(crate) struct GltfReader<'a> {
    /// For conventions and extensions that exporters fill loosely.
    json: &'a Value,
    document: &'a Root,
    views: Vec<BufferView>,
    budget: Budget,
    warnings: RefCell<Vec<String>>,
}

/// Gives a scene its images and materials. It is passed in, so that a program that wants none links no decoder.
type Looks = fn(&GltfReader, &mut Scene, &mut Folder) -> Result<(), Mistake>;
pub(crate) const LOOKS: Looks = |reader, scene, folder| {
    scene.images = reader.images(&scene.file, folder)?;
    reader.materials(&scene.images).map(|materials| scene.materials = materials)
};
pub(crate) const NO_LOOKS: Looks = |_, _, _| Ok(());

pub(crate) fn read_binary(file: &Path, bytes: Vec<u8>, folder: Folder, looks: Looks) -> Result<Scene, Mistake> {
    let (text, binary) = container::split(bytes)?;
    read(file, &text, binary, folder, looks)
}

pub(crate) fn read(
    file: &Path,
    text: &[u8],
    binary: Option<Bytes>,
    mut folder: Folder,
    looks: Looks,
) -> Result<Scene, Mistake> {
    let mut json = parse(text)?;
    check_version(&json)?;
    let is_face_only = vrm::lend_body(&mut json);
    let document = schema::read(&json)?;
    check_extensions(&document)?;
    let (buffers, unused) = buffers::load(&json, &document, binary, &mut folder)?;
    let budget = Budget::default();
    let views = buffers::views(&document, &buffers, &budget)?;
    let reader = GltfReader { json: &json, document: &document, views, budget, warnings: RefCell::default() };
    unused.into_iter().for_each(|fault| reader.warn(fault, "it is not read, and is left out of exports"));

    let mut scene = Scene::of_nodes(file, vrm::format(&json), reader.skeleton()?);
    reader.pay_for_keys()?;
    scene.skins = reader.skins()?;
    looks(&reader, &mut scene, &mut folder)?;
    scene.materials.push(Material::default());
    let pointers = reader.pointers()?;
    scene.parameters.clone_from(&pointers.parameters);
    let instances;
    (scene.meshes, instances) = reader.meshes_and_instances(&scene)?;
    let is_on = |&list: &usize| scene.parameter(list).is_none_or(|switch| Parameter::is_on(&switch.rest));
    (scene.instances, scene.hidden) = instances.into_iter().partition(|instance| instance.switches.iter().all(is_on));
    scene.clips = reader.clips(&scene, &pointers)?;
    scene.set_vrm(reader.vrm());
    scene.vrm.is_face_only = is_face_only;
    scene.up = scene.up.filter(|_| json["asset"]["extras"][FROM_BVH] != true);
    let unpacked_bytes = reader.budget.spent();
    scene.warnings = reader.warnings.into_inner();
    scene.sources = folder.sources;
    scene.source = Some(GltfFile { json, buffers, unpacked_bytes });
    Ok(scene)
}

fn parse(bytes: &[u8]) -> Result<Value, Mistake> {
    check_text(bytes, "JSON")?;
    at_most(MAX_JSON_VALUES, count_values(bytes), "values", "JSON")?;
    // Some exporters pad a GLB's JSON with zeros instead of spaces.
    parse_with_repeats(text::decode(bytes)?.trim_end_matches('\0'))
}

/// Every value but the outermost follows one of these bytes.
fn count_values(json: &[u8]) -> usize {
    count_bytes(json, |byte| matches!(byte, b',' | b'[' | b'{'))
}

fn check_version(json: &Value) -> Result<(), Mistake> {
    let version = &json["asset"]["version"];
    let cause = match version.as_str() {
        Some(version) if version.split('.').next() == Some("2") => return Ok(()),
        Some(version) => format!("this is glTF {}, and only 2.0 is read; export it again", quoted(version)),
        None => "it is missing, so this is not a glTF file".to_owned(),
    };
    Err(Mistake::at("asset.version", cause))
}

fn check_extensions(document: &Root) -> Result<(), Mistake> {
    let accepted = |name: &&String| ACCEPTED_EXTENSIONS.iter().any(|start| name.starts_with(start));
    document.extensions_required.iter().find(|name| !accepted(name)).map_or(Ok(()), |name| {
        let cause = format!("the extension {} is not supported; export the model without it", quoted(name));
        Err(Mistake::at("extensionsRequired", cause))
    })
}

impl GltfReader<'_> {
    fn warn(&self, fault: Mistake, outcome: &str) {
        let mut warnings = self.warnings.borrow_mut();
        let warning = match warnings.len() {
            ..MAX_WARNINGS => format!("{fault}; {outcome}"),
            _ => "there are more such warnings, which are not listed".to_owned(),
        };
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
}

/// Follows the index found at `place` into the document's list called `name`.
fn lookup<'a, T>(list: &'a [T], name: &str, index: usize, place: impl ToString) -> Result<&'a T, Mistake> {
    list.get(index).ok_or_else(|| Mistake::at(place, format!("it points to {name}[{index}], which does not exist")))
}
