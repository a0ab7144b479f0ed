//! Writes a scene's own file again, as a GLB or a glTF, with one more animation.
//!
//! The file's JSON is edited, not rebuilt, so that extensions and extras survive whether or not they are understood.

use std::collections::HashMap;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use glam::Quat;
use serde_json::{Map, Value, json};
use spring_rig::{Bone, Skeleton, Transform};

use super::materials::index;
use super::schema::Shape;
use super::size::{check_keys, check_whole};
use super::{Source, container, pointers};
use crate::clip::{Interpolation, Property, Track, unit};
use crate::error::{Fault, listed};
use crate::parameter::ParameterKind;
use crate::{Clip, Image, Parameter, Scene};

const UNSIGNED_BYTE: u32 = 5121;
const FLOAT: u32 = 5126;
const MESHOPT_NAMES: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

pub(crate) fn write(scene: &Scene, clip: &Clip) -> Result<Vec<u8>, Fault> {
    with_animation(scene, clip, false)?.into_binary()
}

/// As a `.gltf` with its data inside, so that one atomic write makes it and no `.bin` of the user's is overwritten.
pub(crate) fn write_text(scene: &Scene, clip: &Clip) -> Result<Vec<u8>, Fault> {
    let Glb { mut json, binary } = with_animation(scene, clip, true)?;
    json["buffers"][0]["byteLength"] = binary.len().into();
    check_whole(&format!("{json:#}"), binary.len(), true)?;
    let mut uri = "data:application/octet-stream;base64,".to_owned();
    STANDARD.encode_string(binary, &mut uri);
    json["buffers"][0]["uri"] = uri.into();
    Ok(format!("{json:#}\n").into_bytes())
}

/// A warning, if the clip shows what a glTF's animation cannot hold.
pub(crate) fn left_out(scene: &Scene, clip: &Clip) -> Option<String> {
    let moved = clip.moved_weights(scene).filter_map(|list| scene.parameter(list));
    let names: Vec<&str> = moved.filter(|it| it.kind == ParameterKind::Expression).map(|it| it.name.as_str()).collect();
    (!names.is_empty())
        .then(|| format!("Expressions that move no morph target are left out: {}. A .vrma holds them.", listed(&names)))
}

fn with_animation(scene: &Scene, clip: &Clip, as_text: bool) -> Result<Glb, Fault> {
    check(scene.skeleton.bones().len(), &scene.parameters, clip)?;
    let own = scene.clips.iter().filter(|own| scene.source.is_none() && *own != clip);
    let clips: Vec<&Clip> = own.chain([clip]).collect();
    check_keys(Some(scene), as_text, clips.iter().copied().map(key_bytes).sum())?;
    let mut glb = match &scene.source {
        Some(source) => Glb::of_source(source, &scene.images),
        None => {
            let mut glb = Glb::of_skeleton(&scene.skeleton);
            glb.json["asset"]["extras"] = json!({ super::FROM_BVH: true });
            glb
        }
    };
    clips.into_iter().for_each(|clip| glb.add_animation(clip, &scene.skeleton, &scene.parameters));
    Ok(glb)
}

pub(super) fn check(nodes: usize, parameters: &[Parameter], clip: &Clip) -> Result<(), Fault> {
    if clip.tracks().is_empty() {
        return Err(Fault::new("the new animation", "it has no keys"));
    }
    for track in clip.tracks() {
        let place = || format!("the new animation's {} of nodes[{}]", track.property.path(), track.node);
        if track.node >= nodes + if track.property == Property::Weights { parameters.len() } else { 0 } {
            return Err(Fault::new(place(), "the model has no such node"));
        }
        if !track.times.iter().chain(&*track.values).all(|number| number.is_finite()) {
            return Err(Fault::new(place(), "a key is not a finite number"));
        }
    }
    Ok(())
}

pub(super) fn key_bytes(clip: &Clip) -> usize {
    let times: HashMap<_, _> =
        clip.tracks().iter().map(|track| (Arc::as_ptr(&track.times), track.times.len())).collect();
    (times.values().sum::<usize>() + clip.tracks().iter().map(|track| track.values.len()).sum::<usize>())
        * size_of::<f32>()
}

/// A document whose first buffer is `binary`.
pub(super) struct Glb {
    pub json: Value,
    binary: Vec<u8>,
}

impl Glb {
    pub fn into_binary(mut self) -> Result<Vec<u8>, Fault> {
        self.json["buffers"][0]["byteLength"] = self.binary.len().into();
        let json = self.json.to_string();
        check_whole(&json, self.binary.len(), false)?;
        container::join(json.as_bytes(), &self.binary)
    }

    pub fn of_skeleton(skeleton: &Skeleton) -> Glb {
        let node = |bone: &Bone| json!({ "name": bone.name, "translation": bone.rest.translation });
        let (mut nodes, mut roots): (Vec<_>, _) = (skeleton.bones().iter().map(node).collect(), Vec::new());
        for (index, bone) in skeleton.bones().iter().enumerate() {
            match bone.parent {
                Some(parent) => _ = push(&mut nodes[parent]["children"], index.into()),
                None => roots.push(index),
            }
        }
        let generator = concat!("Marionette ", env!("CARGO_PKG_VERSION"));
        let asset = json!({ "version": "2.0", "generator": generator });
        let json =
            json!({ "asset": asset, "scene": 0, "scenes": [{ "nodes": roots }], "nodes": nodes, "buffers": [{}] });
        Glb { json, binary: Vec::new() }
    }

    fn of_source(source: &Source, images: &[Image]) -> Glb {
        let mut glb = Glb { json: source.json.clone(), binary: Vec::new() };
        glb.merge_buffers(source);
        images.iter().for_each(|image| glb.embed(image));
        glb
    }

    /// A GLB has room for one buffer's data. Buffers that only stand in for compressed views follow it, still empty.
    fn merge_buffers(&mut self, source: &Source) {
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
            for name in MESHOPT_NAMES {
                view.get_mut("extensions").and_then(|all| all.get_mut(name)?.as_object_mut()).map(relocate);
            }
        }
    }

    /// The file with the uncompressed copy was not there, so from now on a reader must unpack.
    fn require_meshopt(&mut self, buffer: &Map<String, Value>) {
        for name in MESHOPT_NAMES {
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

    /// A track past the nodes is of one of the `parameters`.
    pub fn add_animation(&mut self, clip: &Clip, skeleton: &Skeleton, parameters: &[Parameter]) {
        let mut inputs = HashMap::new();
        let (mut samplers, mut channels) = (Vec::new(), Vec::new());
        let parameter = |track: &Track| parameters.get(track.node.checked_sub(skeleton.bones().len())?);
        let is_held = |track: &&Track| parameter(track).is_none_or(|it| it.kind != ParameterKind::Expression);
        // An animation needs a channel, which also gives it its duration.
        let still = clip.tracks().iter().all(|track| !is_held(&track)).then(|| {
            let rest = skeleton.bones().first().map_or([0.0; 3], |bone| bone.rest.translation);
            Track::linear(0, Property::Translation, &[0.0, clip.duration()].into(), rest.repeat(2))
        });
        for track in clip.tracks().iter().filter(is_held).chain(&still) {
            let input = *inputs.entry(Arc::as_ptr(&track.times)).or_insert_with(|| self.add_times(&track.times));
            let (target, output, interpolation) = match parameter(track) {
                Some(parameter) => self.add_pointer_keys(track, parameter),
                None => {
                    self.replace_matrix(track.node, skeleton.bones()[track.node].rest);
                    (
                        json!({ "node": track.node, "path": track.property.path() }),
                        self.add_keys(track),
                        track.interpolation,
                    )
                }
            };
            channels.push(json!({ "sampler": samplers.len(), "target": target }));
            samplers.push(json!({ "input": input, "output": output, "interpolation": interpolation }));
        }
        push(&mut self.json["animations"], json!({ "name": clip.name(), "channels": channels, "samplers": samplers }));
    }

    fn add_keys(&mut self, track: &Track) -> usize {
        match track.property {
            Property::Translation | Property::Scale => self.add_accessor(&track.values, Shape::Vec3),
            Property::Rotation => self.add_accessor(&rotations(track), Shape::Vec4),
            Property::Weights => self.add_accessor(&track.values, Shape::Scalar),
        }
    }

    /// The channel's target, and its sampler's output and interpolation.
    fn add_pointer_keys(&mut self, track: &Track, parameter: &Parameter) -> (Value, usize, Interpolation) {
        self.list_once("extensionsUsed", pointers::EXTENSION);
        let target = json!({ "path": "pointer", "extensions": { pointers::EXTENSION: { "pointer": parameter.name } } });
        if !matches!(parameter.kind, ParameterKind::Visibility(_)) {
            return (
                target,
                self.add_accessor(&track.values, Shape::of_width(parameter.rest.len())),
                track.interpolation,
            );
        }
        let view = self.add_view(&Vec::from_iter(track.values.chunks(1).map(|key| u8::from(Parameter::is_on(key)))));
        let accessor = json!({ "bufferView": view, "componentType": UNSIGNED_BYTE, "count": track.values.len(), "type": "SCALAR" });
        (target, push(&mut self.json["accessors"], accessor), Interpolation::Step)
    }

    fn list_once(&mut self, list: &str, extension: &str) {
        if !self.json[list].as_array().is_some_and(|all| all.contains(&extension.into())) {
            push(&mut self.json[list], extension.into());
        }
    }

    /// An animated node may not have a matrix.
    fn replace_matrix(&mut self, node: usize, rest: Transform) {
        let Some(node) = self.json["nodes"].get_mut(node).and_then(Value::as_object_mut) else { return };
        if node.shift_remove("matrix").is_some() {
            node.extend(Property::OF_TRANSFORM.map(|part| (part.path().to_owned(), part.of(&rest).into())));
        }
    }

    /// glTF wants times that rise strictly from 0 or later.
    fn add_times(&mut self, times: &[f32]) -> usize {
        let rise = |earliest: &mut f32, &time: &f32| {
            let time = time.max(*earliest);
            *earliest = time.next_up();
            Some(time)
        };
        let times: Vec<f32> = times.iter().scan(0.0, rise).collect();
        let index = self.add_accessor(&times, Shape::Scalar);
        let accessor = &mut self.json["accessors"][index];
        accessor["min"] = json!([times.first()]);
        accessor["max"] = json!([times.last()]);
        index
    }

    fn add_accessor(&mut self, numbers: &[f32], shape: Shape) -> usize {
        let view = self.add_view(&numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>());
        let count = numbers.len() / shape.width();
        let accessor = json!({ "bufferView": view, "componentType": FLOAT, "count": count, "type": shape.name() });
        push(&mut self.json["accessors"], accessor)
    }

    fn add_view(&mut self, bytes: &[u8]) -> usize {
        let offset = self.append(bytes);
        push(&mut self.json["bufferViews"], json!({ "buffer": 0, "byteOffset": offset, "byteLength": bytes.len() }))
    }

    /// Returns the offset, which is aligned for any component.
    fn append(&mut self, bytes: &[u8]) -> usize {
        let offset = self.binary.len().next_multiple_of(4);
        self.binary.resize(offset, 0);
        self.binary.extend_from_slice(bytes);
        offset
    }
}

/// Unit quaternions, each on the side of the one before, so that even a player that blends naively takes the short arc.
fn rotations(track: &Track) -> Vec<f32> {
    if track.interpolation == Interpolation::Cubic {
        // The signs are part of the curve.
        return track.values.to_vec();
    }
    let follow = |previous: &mut Quat, key: &[f32]| {
        let key = unit(key);
        *previous = if key.dot(*previous) < 0.0 { -key } else { key };
        Some(previous.to_array())
    };
    track.values.chunks_exact(4).scan(Quat::IDENTITY, follow).flatten().collect()
}

/// Adds to a list that need not exist yet, and returns the new index.
pub(super) fn push(list: &mut Value, item: Value) -> usize {
    let mut items = if let Value::Array(items) = list.take() { items } else { Vec::new() };
    items.push(item);
    let index = items.len() - 1;
    *list = items.into();
    index
}

fn objects(list: &mut Value) -> impl Iterator<Item = &mut Map<String, Value>> {
    list.as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut)
}
