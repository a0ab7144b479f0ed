//! Writes a scene's own file again, as a GLB or a glTF, with one more animation.
//!
//! The file's JSON is edited, not rebuilt, so that extensions and extras survive whether or not they are understood.

use humanoid::{Clip, ParameterKind};
use marionette_plain_words::Mistake;
use marionette_plain_words::loose::index;
use serde_json::{Map, Value, json};

use super::schema::MESHOPT;
use super::size::{check_clip, check_keys, key_bytes};
use super::{GlbBuilder, GltfFile, Prop};
use crate::error::listed;
use crate::{Error, ExportFormat, Image, Scene};

impl Scene {
    /// The file that was read, whole, as a GLB that stands alone, with `clip` as its last animation. Unlike an
    /// [`Export`](crate::Export), it needs no humanoid.
    pub fn to_glb(&self, clip: &Clip) -> Result<Vec<u8>, Error> {
        write(self, clip, &[], ExportFormat::Glb, &mut Vec::new()).map_err(Error::of(&self.file))
    }

    /// As [`Scene::to_glb`] with no new clip, for others to show. It is refused if the model's terms forbid that.
    pub fn to_shared_glb(&self) -> Result<Vec<u8>, Error> {
        let refused = |cause| Error::of(&self.file)(Mistake::at("cannot share it", cause));
        let source = self.source.as_ref().ok_or_else(|| refused("it is only a skeleton"))?;
        if !self.terms().allows_passing_on() {
            return Err(refused("its licence does not let it be passed on"));
        }
        GlbBuilder::of_source(source, &self.images).into_binary().map_err(Error::of(&self.file))
    }
}

pub(crate) fn write(
    scene: &Scene,
    clip: &Clip,
    props: &[Prop],
    format: ExportFormat,
    warnings: &mut Vec<String>,
) -> Result<Vec<u8>, Mistake> {
    // A file that is not glTF has its own clip written too, but only once.
    let beside: Vec<&Clip> = scene.clips.iter().filter(|own| scene.source.is_some() || *own != clip).collect();
    // Other programs look a clip up by name, and would find the older of two.
    let mut names =
        std::iter::once(clip.name().to_owned()).chain((2..).map(|number| format!("{} {number}", clip.name())));
    let name = names.find(|name| beside.iter().all(|own| own.name() != name)).unwrap_or_default();
    let named = Clip::new(name, clip.tracks().to_vec());
    let clips: Vec<&Clip> = beside.into_iter().filter(|_| scene.source.is_none()).chain([&named]).collect();
    check_clip(clip, scene.skeleton.bones().len(), scene.parameters.len())?;
    check_keys(Some(scene), format == ExportFormat::Gltf, clips.iter().copied().map(key_bytes).sum())?;

    let mut glb = match &scene.source {
        Some(source) => GlbBuilder::of_source(source, &scene.images),
        None => {
            let mut glb = GlbBuilder::of_skeleton(&scene.skeleton);
            glb.json["asset"]["extras"] = json!({ super::FROM_BVH: true });
            glb
        }
    };
    clips.into_iter().for_each(|clip| glb.add_animation(clip, &scene.skeleton, &scene.parameters));
    props.iter().for_each(|prop| glb.add_prop(prop, clip.duration()));
    let models = std::iter::once(scene).chain(props.iter().map(|prop| &*prop.scene));
    warnings.extend(left_out(scene, clip).into_iter().chain(models.filter_map(|model| model.terms().warning())));
    if format == ExportFormat::Gltf { glb.into_text() } else { glb.into_binary() }
}

/// A warning, if the clip shows what a glTF's animation cannot hold.
fn left_out(scene: &Scene, clip: &Clip) -> Option<String> {
    let moved = clip.moved_weights(scene).filter_map(|list| scene.parameter(list));
    let names: Vec<&str> = moved.filter(|it| it.kind == ParameterKind::Expression).map(|it| it.name.as_str()).collect();
    (!names.is_empty())
        .then(|| format!("Expressions that move no morph target are left out: {}. A .vrma holds them.", listed(&names)))
}

impl GlbBuilder {
    fn of_source(source: &GltfFile, images: &[Image]) -> GlbBuilder {
        let mut glb = GlbBuilder { json: source.json.clone(), binary: Vec::new() };
        glb.merge_buffers(source);
        images.iter().for_each(|image| glb.embed(image));
        glb
    }

    /// A GLB has room for one buffer's data. Buffers that only stand in for compressed views follow it, still empty.
    fn merge_buffers(&mut self, source: &GltfFile) {
        let (mut merged, mut stand_ins, mut moves) = (None, Vec::new(), Vec::new());
        for (bytes, buffer) in source.buffers.iter().zip(objects(&mut self.json["buffers"].take())) {
            let had_uri = buffer.shift_remove("uri").is_some();
            if let Some(bytes) = bytes {
                moves.push((0, self.append(bytes)));
                buffer.shift_remove("extensions");
                merged.get_or_insert_with(|| buffer.clone());
            } else {
                stand_ins.push(buffer.clone());
                moves.push((stand_ins.len(), 0));
                if had_uri {
                    self.require_meshopt(buffer);
                }
            }
        }
        self.json["buffers"] = std::iter::once(merged.unwrap_or_default()).chain(stand_ins).collect();

        let relocate = |range: &mut Map<String, Value>| {
            let Some(&(buffer, shift)) = range.get("buffer").and_then(index).and_then(|old| moves.get(old)) else {
                return;
            };
            range.insert("buffer".into(), buffer.into());
            if shift > 0 {
                let offset = range.get("byteOffset").and_then(index).unwrap_or(0);
                range.insert("byteOffset".into(), (offset + shift).into());
            }
        };
        for view in self.json.get_mut("bufferViews").into_iter().flat_map(objects) {
            relocate(view);
            for name in MESHOPT {
                view.get_mut("extensions").and_then(|all| all.get_mut(name)?.as_object_mut()).map(relocate);
            }
        }
    }

    /// The file with the uncompressed copy was not there, so from now on a reader must unpack.
    fn require_meshopt(&mut self, buffer: &Map<String, Value>) {
        for name in MESHOPT {
            if buffer.get("extensions").is_some_and(|all| all.get(name).is_some()) {
                self.list_once("extensionsRequired", name);
            }
        }
    }

    /// An image that could not be read keeps its URI.
    fn embed(&mut self, image: &Image) {
        let spec = &self.json["images"][image.index];
        let is_outside = spec["uri"].is_string() && index(&spec["bufferView"]).is_none();
        let Some(mime_type) = image.mime_type().filter(|_| is_outside) else { return };
        let view = self.add_view(&image.bytes);
        if let Some(spec) = self.json["images"][image.index].as_object_mut() {
            spec.shift_remove("uri");
            spec.extend([("bufferView".to_owned(), view.into()), ("mimeType".to_owned(), mime_type.into())]);
        }
    }
}

fn objects(list: &mut Value) -> impl Iterator<Item = &mut Map<String, Value>> {
    list.as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut)
}
