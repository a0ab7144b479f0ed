//! Bone map files: a JSON object from joint names to bone names or node indices.

use std::path::Path;

use marionette_plain_words::{Mistake, check_version, nearest, text, unknown};
use serde::Deserialize;
use serde_json::{Map, Value};
use spring_rig::{BoneMap, Joint, Skeleton};

use super::Fixed;
use crate::error::quoted;
use crate::limits::MIB;
use crate::{Error, Scene, disk};

const VERSION: u32 = 1;
/// A whole map is under a kilobyte.
const MAX_BYTES: usize = MIB;

#[derive(Deserialize)]
#[serde(expecting = r#"a bone map such as { "head": "Head" }"#)]
struct MapFile {
    version: Option<f64>,
    #[serde(flatten)]
    joints: Map<String, Value>,
}

pub(super) fn read(path: &Path, scene: &Scene) -> Result<Fixed, Error> {
    parse(&disk::read_whole(path, MAX_BYTES)?, scene).map_err(Error::of(path))
}

/// Bones are written by name, which outlives a new export of the model, unless the name is empty or shared.
pub(super) fn text(map: &BoneMap, skeleton: &Skeleton) -> String {
    let bone = |node: usize| match skeleton.bones()[node].name.as_str() {
        name if !name.is_empty() && named(skeleton, name).len() == 1 => Value::from(name),
        _ => Value::from(node),
    };
    let joints = Joint::ALL.map(|joint| (joint.to_string(), map[joint].map_or(Value::Null, bone)));
    let fields: Map<_, _> = [("version".to_owned(), VERSION.into())].into_iter().chain(joints).collect();
    format!("{:#}\n", Value::from(fields))
}

fn parse(bytes: &[u8], scene: &Scene) -> Result<Fixed, Mistake> {
    let MapFile { version, joints } = marionette_plain_words::parse(&text::decode(bytes)?)?;
    // It may be left out, and is judged first, since a later one may have fields that this one does not know.
    check_version(version.or(Some(VERSION.into())), VERSION)?;
    let entry = |(name, bone): (&String, &Value)| {
        let wrong = || Mistake::at(quoted(name), unknown("joint", name, Joint::ALL.map(Joint::name)));
        let joint = Joint::from_name(name).ok_or_else(wrong)?;
        Ok((joint, node(bone, scene).map_err(|cause| Mistake::at(joint, cause))?))
    };
    joints.iter().map(entry).collect()
}

fn node(value: &Value, scene: &Scene) -> Result<Option<usize>, String> {
    let count = scene.skeleton.bones().len();
    match value {
        Value::Null => Ok(None),
        Value::String(name) => node_named(name, scene).map(Some),
        Value::Number(number) => match number.as_f64() {
            Some(index) if index.fract() == 0.0 && (0.0..count as f64).contains(&index) => Ok(Some(index as usize)),
            _ => Err(format!("there is no node {number}; the model has {count}, counted from 0")),
        },
        _ => Err("expected a bone's name, a node index or null".to_owned()),
    }
}

fn node_named(name: &str, scene: &Scene) -> Result<usize, String> {
    let mut nodes = named(&scene.skeleton, name);
    // A rigid part is often named after the bone that it hangs from.
    let has_mesh = scene.mesh_nodes();
    if nodes.iter().any(|&node| !has_mesh[node]) {
        nodes.retain(|&node| !has_mesh[node]);
    }
    match nodes[..] {
        [node] => Ok(node),
        [first, second, ..] => {
            Err(format!("nodes {first} and {second} are both named {}; give the index of one", quoted(name)))
        }
        [] if name.parse::<usize>().is_ok() => {
            Err(format!("the model has no bone named {}; a node index takes no quotes", quoted(name)))
        }
        [] => {
            let near = nearest(name, scene.skeleton.bones().iter().map(|bone| bone.name.as_str()));
            let advice = near.map_or(String::new(), |near| format!("; did you mean {}?", quoted(near)));
            Err(format!("the model has no bone named {}{advice}", quoted(name)))
        }
    }
}

fn named(skeleton: &Skeleton, name: &str) -> Vec<usize> {
    (0..skeleton.bones().len()).filter(|&node| skeleton.bones()[node].name == name).collect()
}
