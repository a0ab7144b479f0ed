//! A glTF document that is being added to.

use std::collections::HashMap;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use glam::Quat;
use gltf::json::accessor::{ComponentType, Type};
use humanoid::{Clip, Interpolation, Parameter, ParameterKind, Property, Track, unit};
use marionette_plain_words::Mistake;
use serde_json::{Value, json};
use spring_rig::{Bone, Skeleton, Transform};

use super::accessor::of_width;
use super::size::check_whole;
use super::{container, pointers};

/// A document whose first buffer is `binary`.
pub(crate) struct GlbBuilder {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl GlbBuilder {
    pub fn into_binary(mut self) -> Result<Vec<u8>, Mistake> {
        self.json["buffers"][0]["byteLength"] = self.binary.len().into();
        let json = self.json.to_string();
        check_whole(&json, self.binary.len(), false)?;
        container::join(json.as_bytes(), &self.binary)
    }

    /// As a `.gltf` with its data inside, so that one atomic write makes it and no `.bin` of the user's is overwritten.
    pub fn into_text(mut self) -> Result<Vec<u8>, Mistake> {
        self.json["buffers"][0]["byteLength"] = self.binary.len().into();
        check_whole(&format!("{:#}", self.json), self.binary.len(), true)?;
        let mut uri = "data:application/octet-stream;base64,".to_owned();
        STANDARD.encode_string(self.binary, &mut uri);
        self.json["buffers"][0]["uri"] = uri.into();
        Ok(format!("{:#}\n", self.json).into_bytes())
    }

    pub fn of_skeleton(skeleton: &Skeleton) -> GlbBuilder {
        let generator = concat!("Marionette ", env!("CARGO_PKG_VERSION"));
        let asset = json!({ "version": "2.0", "generator": generator });
        let json = json!({ "asset": asset, "scene": 0, "scenes": [{}], "nodes": [], "buffers": [{}] });
        let mut glb = GlbBuilder { json, binary: Vec::new() };
        glb.json["scenes"][0]["nodes"] = glb.add_nodes(skeleton).into();
        glb
    }

    /// After those that it has. Returns the roots.
    pub fn add_nodes(&mut self, skeleton: &Skeleton) -> Vec<usize> {
        let (first, mut roots) = (self.node_count(), Vec::new());
        for (index, Bone { name, parent, rest }) in skeleton.bones().iter().enumerate() {
            let mut node = json!({ "name": name, "translation": rest.translation });
            for part in [Property::Rotation, Property::Scale]
                .into_iter()
                .filter(|it| it.of(rest) != it.of(&Transform::IDENTITY))
            {
                node[part.path()] = part.of(rest).into();
            }
            skeleton.children(index).iter().for_each(|&child| _ = push(&mut node["children"], (first + child).into()));
            let added = push(&mut self.json["nodes"], node);
            roots.extend(parent.is_none().then_some(added));
        }
        roots
    }

    pub fn node_count(&self) -> usize {
        self.json["nodes"].as_array().map_or(0, Vec::len)
    }

    /// A track past the nodes is of one of the `parameters`.
    pub fn add_animation(&mut self, clip: &Clip, skeleton: &Skeleton, parameters: &[Parameter]) {
        let mut inputs = HashMap::new();
        let (mut samplers, mut channels) = (Vec::new(), Vec::new());
        let parameter = |track: &Track| parameters.get(track.node.checked_sub(skeleton.bones().len())?);
        let is_held = |track: &&Track| parameter(track).is_none_or(|it| it.kind != ParameterKind::Expression);
        // An animation needs a channel, which also gives it its duration.
        let first = skeleton.bones().first().filter(|_| clip.tracks().iter().all(|track| !is_held(&track)));
        let times = [0.0, clip.duration()].into();
        let still = first.map(|bone| Track::linear(0, Property::Translation, &times, bone.rest.translation.repeat(2)));
        for track in clip.tracks().iter().filter(is_held).chain(&still) {
            let input = *inputs.entry(Arc::as_ptr(&track.times)).or_insert_with(|| self.add_times(&track.times));
            let (target, output, interpolation) = match parameter(track) {
                Some(parameter) => self.add_pointer_keys(track, parameter),
                None => self.add_node_keys(track, skeleton.bones()[track.node].rest),
            };
            channels.push(json!({ "sampler": samplers.len(), "target": target }));
            samplers.push(json!({ "input": input, "output": output, "interpolation": interpolation }));
        }
        push(&mut self.json["animations"], json!({ "name": clip.name(), "channels": channels, "samplers": samplers }));
    }

    /// The channel's target, and its sampler's output and interpolation.
    pub fn add_node_keys(&mut self, track: &Track, rest: Transform) -> (Value, usize, Interpolation) {
        // An animated node may not have a matrix.
        if let Some(node) = self.json["nodes"][track.node].as_object_mut()
            && node.shift_remove("matrix").is_some()
        {
            node.extend(Property::OF_TRANSFORM.map(|part| (part.path().to_owned(), part.of(&rest).into())));
        }
        let output = match track.property {
            Property::Translation | Property::Scale => self.add_floats(&track.values, Type::Vec3),
            Property::Rotation => self.add_floats(&rotations(track), Type::Vec4),
            Property::Weights => self.add_floats(&track.values, Type::Scalar),
        };
        (json!({ "node": track.node, "path": track.property.path() }), output, track.interpolation)
    }

    fn add_pointer_keys(&mut self, track: &Track, parameter: &Parameter) -> (Value, usize, Interpolation) {
        self.list_once("extensionsUsed", pointers::EXTENSION);
        let target = json!({ "path": "pointer", "extensions": { pointers::EXTENSION: { "pointer": parameter.name } } });
        if !matches!(parameter.kind, ParameterKind::Visibility(_)) {
            return (target, self.add_floats(&track.values, of_width(parameter.rest.len())), track.interpolation);
        }
        let switches: Vec<u8> = track.values.chunks(1).map(|key| Parameter::is_on(key).into()).collect();
        (target, self.add_accessor(&switches, ComponentType::U8, Type::Scalar), Interpolation::Step)
    }

    pub fn list_once(&mut self, list: &str, extension: &str) {
        if !self.json[list].as_array().is_some_and(|all| all.contains(&extension.into())) {
            push(&mut self.json[list], extension.into());
        }
    }

    /// glTF wants times that rise strictly from 0 or later.
    pub fn add_times(&mut self, times: &[f32]) -> usize {
        let rise = |earliest: &mut f32, &time: &f32| {
            let time = time.max(*earliest);
            *earliest = time.next_up();
            Some(time)
        };
        let times: Vec<f32> = times.iter().scan(0.0, rise).collect();
        let accessor = self.add_floats(&times, Type::Scalar);
        self.bound(accessor, &times, 1);
        accessor
    }

    /// Gives an accessor of these numbers its `min` and `max`, which times and positions must have.
    pub fn bound(&mut self, accessor: usize, numbers: &[f32], width: usize) {
        for (name, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            let of_axis = |axis: usize| numbers.iter().copied().skip(axis).step_by(width).reduce(pick);
            self.json["accessors"][accessor][name] = (0..width).map(of_axis).collect();
        }
    }

    pub fn add_floats(&mut self, numbers: &[f32], kind: Type) -> usize {
        self.add_accessor(&bytes_of(numbers), ComponentType::F32, kind)
    }

    /// With a view of its own.
    pub fn add_accessor(&mut self, bytes: &[u8], component: ComponentType, kind: Type) -> usize {
        let (view, count) = (self.add_view(bytes), bytes.len() / (component.size() * kind.multiplicity()));
        push(
            &mut self.json["accessors"],
            json!({ "bufferView": view, "componentType": component, "count": count, "type": kind }),
        )
    }

    pub fn add_view(&mut self, bytes: &[u8]) -> usize {
        let offset = self.append(bytes);
        push(&mut self.json["bufferViews"], json!({ "buffer": 0, "byteOffset": offset, "byteLength": bytes.len() }))
    }

    /// Returns the offset, which is aligned for any component.
    pub fn append(&mut self, bytes: &[u8]) -> usize {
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
pub(crate) fn push(list: &mut Value, item: Value) -> usize {
    let mut items = if let Value::Array(items) = list.take() { items } else { Vec::new() };
    items.push(item);
    let index = items.len() - 1;
    *list = items.into();
    index
}

pub(crate) fn bytes_of(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}
