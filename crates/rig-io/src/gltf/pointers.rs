//! `KHR_animation_pointer` and `KHR_node_visibility`: what a channel's JSON pointer means.

use std::collections::HashMap;

use humanoid::{Parameter, ParameterKind, Property};
use marionette_plain_words::Mistake;
use marionette_plain_words::loose::number;
use serde_json::Value;

use super::GltfReader;
use crate::limits::{MAX_NODES, at_most};

pub(super) const EXTENSION: &str = "KHR_animation_pointer";
const VISIBLE: &str = "extensions/KHR_node_visibility/visible";

/// What a channel animates.
#[derive(Clone, Copy)]
pub(crate) enum Animated {
    Node(usize, Property),
    /// A node, and one of its morph targets.
    Weight(usize, usize),
    /// An index into the parameters.
    Parameter(usize),
}

/// The file's parameters, each of which a pointer names.
#[derive(Default)]
pub(crate) struct Pointers {
    pub parameters: Vec<Parameter>,
    places: HashMap<String, usize>,
}

impl Pointers {
    pub fn aim(&self, pointer: &str) -> Option<Animated> {
        of_node(pointer).or_else(|| self.places.get(pointer).copied().map(Animated::Parameter))
    }

    fn add(&mut self, pointer: &str, kind: ParameterKind, rest: Vec<f32>) {
        self.places.entry(pointer.to_owned()).or_insert_with_key(|name| {
            self.parameters.push(Parameter { name: name.clone(), rest, kind });
            self.parameters.len() - 1
        });
    }
}

impl GltfReader<'_> {
    /// Of a channel's target. The `gltf` crate knows no pointers.
    pub fn path_and_pointer(&self, animation: usize, channel: usize) -> (&str, Option<&str>) {
        let target = &self.json["animations"][animation]["channels"][channel]["target"];
        let path = target["path"].as_str().unwrap_or_default();
        (path, target["extensions"][EXTENSION]["pointer"].as_str().filter(|_| path == "pointer"))
    }

    /// The visibility of each hidden node, then whatever else a channel points to that is no node's own property.
    pub fn pointers(&self) -> Result<Pointers, Mistake> {
        let mut pointers = Pointers::default();
        for node in 0..self.document.nodes.len() {
            if self.json["nodes"][node]["extensions"]["KHR_node_visibility"]["visible"] == false {
                pointers.add(&format!("/nodes/{node}/{VISIBLE}"), ParameterKind::Visibility(node), vec![0.0]);
            }
        }
        for (index, animation) in self.document.animations.iter().enumerate() {
            for (number, channel) in animation.channels.iter().enumerate() {
                let pointer = self.path_and_pointer(index, number).1.filter(|pointer| of_node(pointer).is_none());
                let sampler = animation.samplers.get(channel.sampler.value());
                let output = sampler.and_then(|sampler| self.stated_size(sampler.output.value()));
                let (Some(pointer), Some((_, width @ 1..=4))) = (pointer, output) else { continue };
                // A value may be left to its default, but the object that holds it must be there.
                let holder = pointer.rsplit_once('/').and_then(|(holder, _)| self.json.pointer(holder));
                match item(pointer, "nodes").filter(|&(node, _)| node < self.document.nodes.len()) {
                    Some((node, VISIBLE)) => pointers.add(pointer, ParameterKind::Visibility(node), vec![1.0]),
                    _ if holder.is_none() => {}
                    _ => {
                        let kind = item(pointer, "materials")
                            .map_or(ParameterKind::Other, |(material, _)| ParameterKind::Material(material));
                        pointers.add(pointer, kind, rest(self.json, pointer, width));
                    }
                }
            }
        }
        at_most(MAX_NODES, pointers.parameters.len(), "values that they point to", "animations")?;
        Ok(pointers)
    }
}

/// The index in a pointer into one of the document's lists, and the rest of the way.
fn item<'a>(pointer: &'a str, list: &str) -> Option<(usize, &'a str)> {
    let (index, path) = pointer.strip_prefix('/')?.strip_prefix(list)?.strip_prefix('/')?.split_once('/')?;
    Some((index.parse().ok()?, path))
}

fn of_node(pointer: &str) -> Option<Animated> {
    let (node, path) = item(pointer, "nodes")?;
    match path.strip_prefix("weights/") {
        Some(target) => Some(Animated::Weight(node, target.parse().ok()?)),
        None => Some(Animated::Node(node, Property::of_path(path)?)),
    }
}

/// What the file states there, or else glTF's default.
fn rest(json: &Value, pointer: &str, width: usize) -> Vec<f32> {
    let default = match pointer.rsplit('/').next().unwrap_or_default() {
        "baseColorFactor"
        | "metallicFactor"
        | "roughnessFactor"
        | "emissiveStrength"
        | "scale"
        | "strength"
        | "color"
        | "intensity"
        | "specularFactor"
        | "specularColorFactor"
        | "attenuationColor" => 1.0,
        "alphaCutoff" => super::materials::DEFAULT_CUTOFF,
        "ior" => 1.5,
        _ => 0.0,
    };
    let stated = json.pointer(pointer).unwrap_or(&Value::Null);
    (0..width).map(|part| number(if width == 1 { stated } else { &stated[part] }).unwrap_or(default)).collect()
}
