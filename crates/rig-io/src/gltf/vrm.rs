//! What VRM adds to glTF: its version, and its own map of the humanoid.

use serde_json::Value;

use super::Reader;
use super::materials::index;
use crate::Format;
use crate::error::{Fault, quoted};

pub(super) fn format(json: &Value) -> Format {
    match (json["extensions"]["VRMC_vrm"].is_object(), json["extensions"]["VRM"].is_object()) {
        (true, _) => Format::Vrm1,
        (false, true) => Format::Vrm0,
        (false, false) => Format::Gltf,
    }
}

impl Reader<'_> {
    /// VRM 0.x has a list of bones; VRM 1.0 and VRM animations have a map.
    pub fn vrm_bones(&self) -> Vec<(String, usize)> {
        let bones = |extension| &self.json["extensions"][extension]["humanoid"]["humanBones"];
        let bones = ["VRMC_vrm", "VRM", "VRMC_vrm_animation"].map(bones).into_iter().find(|bones| !bones.is_null());
        let entries: Vec<(&str, &Value)> = match bones {
            Some(Value::Object(map)) => map.iter().map(|(name, entry)| (name.as_str(), entry)).collect(),
            Some(Value::Array(list)) => {
                list.iter().filter_map(|entry| Some((entry["bone"].as_str()?, entry))).collect()
            }
            _ => Vec::new(),
        };
        let resolve = |(name, entry): (&str, &Value)| {
            let node = index(&entry["node"])?;
            if node >= self.document.nodes.len() {
                let cause = format!("{} is nodes[{node}], which does not exist", quoted(name));
                self.warn(Fault::new("humanoid.humanBones", cause), "it is left out");
                return None;
            }
            Some((name.to_owned(), node))
        };
        entries.into_iter().filter_map(resolve).collect()
    }
}
