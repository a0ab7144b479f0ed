//! Bone map files: a JSON object from joint names to bone names or node indices.

use std::fmt;
use std::path::Path;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::{Map, Value};
use spring_rig::{BoneMap, Joint, Skeleton};

use super::Fixed;
use crate::error::{Fault, quoted};
use crate::limits::MIB;
use crate::{Error, Scene, disk};
use marionette_plain_words::nearest;

const VERSION: u64 = 1;
/// A whole map is under a kilobyte.
const MAX_BYTES: usize = MIB;

pub(super) fn read(path: &Path, scene: &Scene) -> Result<Fixed, Error> {
    let bytes = disk::read(path, MAX_BYTES).map_err(|cause| Error::Read { file: path.to_owned(), cause })?;
    parse(&bytes, scene).map_err(|fault| fault.in_file(path))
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

fn parse(bytes: &[u8], scene: &Scene) -> Result<Fixed, Fault> {
    let text = marionette_plain_words::text::decode(bytes)?;
    let mut reader = serde_json::Deserializer::from_str(&text);
    let fields = reader.deserialize_map(Fields).and_then(|fields| reader.end().map(|()| fields)).map_err(syntax)?;
    // The version is judged first, since a later one may have fields that this one does not know.
    let (versions, joints): (Vec<_>, Vec<_>) = fields.into_iter().partition(|(key, _)| key == "version");
    if let Some((_, version)) = versions.iter().find(|(_, version)| version.as_f64() != Some(VERSION as f64)) {
        let cause = match version.as_u64() {
            Some(later) if later > VERSION => {
                format!("version {later} needs a newer Marionette; this one reads {VERSION}")
            }
            _ => format!("expected the number {VERSION}"),
        };
        return Err(Fault::new("version", cause));
    }
    let mut fixed = Fixed::new();
    for (key, value) in joints {
        let joint = Joint::from_name(&key).ok_or_else(|| unknown_joint(&key))?;
        let node = node(&value, scene).map_err(|cause| Fault::new(joint, cause))?;
        if fixed.insert(joint, node).is_some() {
            return Err(Fault::new(joint, "it is given twice"));
        }
    }
    Ok(fixed)
}

/// An object's fields as they stand. A plain map would keep only the last of two with one name.
struct Fields;

impl<'de> Visitor<'de> for Fields {
    type Value = Vec<(String, Value)>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(r#"a bone map such as { "head": "Head" }"#)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}

fn syntax(error: serde_json::Error) -> Fault {
    let (message, place) = (error.to_string(), format!("line {} column {}", error.line(), error.column()));
    let cause = message.strip_suffix(&format!(" at {place}")).unwrap_or(&message);
    Fault::new(&place, if error.is_data() { cause.to_owned() } else { format!("it is not valid JSON: {cause}") })
}

fn unknown_joint(key: &str) -> Fault {
    let names = Joint::ALL.map(Joint::name);
    let advice = suggestion(key, names).unwrap_or_else(|| format!("the joints are {}", names.join(", ")));
    Fault::new(quoted(key), format!("there is no such joint; {advice}"))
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
            let advice = suggestion(name, scene.skeleton.bones().iter().map(|bone| bone.name.as_str()));
            Err(format!(
                "the model has no bone named {}{}",
                quoted(name),
                advice.map_or(String::new(), |advice| format!("; {advice}"))
            ))
        }
    }
}

fn named(skeleton: &Skeleton, name: &str) -> Vec<usize> {
    (0..skeleton.bones().len()).filter(|&node| skeleton.bones()[node].name == name).collect()
}

fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    nearest(name, known).map(|nearest| format!("did you mean {}?", quoted(nearest)))
}
