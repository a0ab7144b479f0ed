//! Writes a scene's own file again, as a GLB or a glTF, with one more animation.
//!
//! The file's JSON is edited, not rebuilt, so that extensions and extras survive whether or not they are understood.

use std::collections::HashMap;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use glam::Quat;
use serde_json::{Map, Value, json};
use spring_rig::{Bone, Skeleton};

use super::materials::index;
use super::schema::Shape;
use super::{Source, container};
use crate::clip::{Interpolation, Property, Track, unit};
use crate::error::Fault;
use crate::{Clip, Image, Scene};

const FLOAT: u32 = 5126;
const MESHOPT_NAMES: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

pub(crate) fn write(scene: &Scene, clip: &Clip) -> Result<Vec<u8>, Fault> {
    with_animation(scene, clip)?.into_binary()
}

/// As a `.gltf` with its data inside, so that one atomic write makes it and no `.bin` of the user's is overwritten.
pub(crate) fn write_text(scene: &Scene, clip: &Clip) -> Result<Vec<u8>, Fault> {
    let Glb { mut json, binary } = with_animation(scene, clip)?;
    json["buffers"][0]["byteLength"] = binary.len().into();
    json["buffers"][0]["uri"] = format!("data:application/octet-stream;base64,{}", STANDARD.encode(binary)).into();
    Ok(format!("{json:#}\n").into_bytes())
}

fn with_animation(scene: &Scene, clip: &Clip) -> Result<Glb, Fault> {
    check(&scene.skeleton, clip)?;
    let mut glb = match &scene.source {
        Some(source) => Glb::of_source(source, &scene.images),
        None => {
            let mut glb = Glb::of_skeleton(&scene.skeleton);
            glb.json["asset"]["extras"] = json!({ super::FROM_BVH: true });
            scene.clips.iter().filter(|own| *own != clip).for_each(|own| glb.add_animation(own, &scene.skeleton));
            glb
        }
    };
    glb.add_animation(clip, &scene.skeleton);
    Ok(glb)
}

pub(super) fn check(skeleton: &Skeleton, clip: &Clip) -> Result<(), Fault> {
    if clip.tracks.is_empty() {
        return Err(Fault::new("the new animation", "it has no keys"));
    }
    for track in &clip.tracks {
        let place = || format!("the new animation's {} of nodes[{}]", track.property.path(), track.node);
        if track.node >= skeleton.bones().len() {
            return Err(Fault::new(place(), "the model has no such node"));
        }
        if !track.times.iter().chain(&*track.values).all(|number| number.is_finite()) {
            return Err(Fault::new(place(), "a key is not a finite number"));
        }
    }
    Ok(())
}

/// A document whose first buffer is `binary`.
pub(super) struct Glb {
    pub json: Value,
    binary: Vec<u8>,
}

impl Glb {
    pub fn into_binary(mut self) -> Result<Vec<u8>, Fault> {
        self.json["buffers"][0]["byteLength"] = self.binary.len().into();
        container::join(self.json.to_string().as_bytes(), &self.binary)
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
            let required = self.json["extensionsRequired"].as_array().is_some_and(|all| all.contains(&name.into()));
            if !required && buffer.get("extensions").is_some_and(|all| all.get(name).is_some()) {
                push(&mut self.json["extensionsRequired"], name.into());
            }
        }
    }

    /// An image that was missing keeps its URI. So does a file that is no image, lest a model smuggle it out.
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

    pub fn add_animation(&mut self, clip: &Clip, skeleton: &Skeleton) {
        let mut inputs = HashMap::new();
        let (mut samplers, mut channels) = (Vec::new(), Vec::new());
        for track in &clip.tracks {
            let input = *inputs.entry(Arc::as_ptr(&track.times)).or_insert_with(|| self.add_times(&track.times));
            let output = match track.property {
                Property::Translation | Property::Scale => self.add_accessor(&track.values, Shape::Vec3),
                Property::Rotation => self.add_accessor(&rotations(track), Shape::Vec4),
                Property::Weights => self.add_accessor(&track.values, Shape::Scalar),
            };
            let target = json!({ "node": track.node, "path": track.property.path() });
            channels.push(json!({ "sampler": samplers.len(), "target": target }));
            samplers.push(json!({ "input": input, "output": output, "interpolation": track.interpolation }));
            self.replace_matrix(track.node, &skeleton.bones()[track.node]);
        }
        push(&mut self.json["animations"], json!({ "name": clip.name(), "channels": channels, "samplers": samplers }));
    }

    /// An animated node may not have a matrix.
    fn replace_matrix(&mut self, node: usize, bone: &Bone) {
        let Some(node) = self.json["nodes"].get_mut(node).and_then(Value::as_object_mut) else { return };
        if node.shift_remove("matrix").is_some() {
            node.extend(Property::OF_TRANSFORM.map(|part| (part.path().to_owned(), part.of(&bone.rest).into())));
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
fn push(list: &mut Value, item: Value) -> usize {
    let mut items = if let Value::Array(items) = list.take() { items } else { Vec::new() };
    items.push(item);
    let index = items.len() - 1;
    *list = items.into();
    index
}

fn objects(list: &mut Value) -> impl Iterator<Item = &mut Map<String, Value>> {
    list.as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut)
}
