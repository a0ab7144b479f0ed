//! Reads a document's geometry and motion into the `gltf` crate's types.
//!
//! Those are stricter than exporters are, and in places than glTF. So they are given only the fields that are read,
//! spelt as they want them. Looks are read from the JSON itself, since a fault there must not cost the model.

use gltf::json::Root;
use marionette_plain_words::{Mistake, from_value};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

/// Meshopt compression has two names, and nearly the same form under both.
pub(super) const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
pub(super) const DRACO: &str = "KHR_draco_mesh_compression";
/// An index that the crate insists on, and the file leaves out.
pub(super) const NOTHING: usize = u32::MAX as usize;

/// Indices that may be absent. Older VRM exporters write -1 for that.
const OPTIONAL: [&str; 10] =
    ["scene", "bufferView", "mesh", "skin", "indices", "material", "inverseBindMatrices", "node", "POSITION", "NORMAL"];
/// Every other number is an index, a count, a size or a code.
const REAL: [&str; 5] = ["matrix", "translation", "rotation", "scale", "weights"];

pub(super) fn read(json: &Value) -> Result<Root, Mistake> {
    from_value(&fitted(json, "")?)
}

/// The extension that has one of these names, among those of the object at `place`.
pub(super) fn extension<T: DeserializeOwned>(
    extensions: Option<&Map<String, Value>>,
    names: &[&str],
    place: &str,
) -> Result<Option<T>, Mistake> {
    let Some((name, value)) = names.iter().find_map(|&name| extensions?.get_key_value(name)) else { return Ok(None) };
    from_value(value).map_err(|mistake| mistake.within(format!("{place}.extensions.{name}")))
}

/// The fields that are read of an object under this key, and values for those that only the crate requires.
#[rustfmt::skip]
fn fields(key: &str) -> (&'static [&'static str], Value) {
    match key {
        "" => (
            &["buffers", "bufferViews", "accessors", "nodes", "scene", "scenes", "meshes", "skins", "images", "animations",
              "extensionsRequired"],
            json!({ "asset": { "version": "2.0" } }),
        ),
        "buffers" => (&["uri", "byteLength", "extensions"], json!({})),
        "bufferViews" => (&["buffer", "byteOffset", "byteLength", "byteStride", "extensions"], json!({})),
        "accessors" => (&["bufferView", "byteOffset", "componentType", "normalized", "count", "type", "sparse"], json!({})),
        "sparse" => (&["count", "indices", "values"], json!({ "count": 0, "indices": fields("values").1, "values": fields("values").1 })),
        "indices" | "values" => (&["bufferView", "byteOffset", "componentType"], json!({ "bufferView": NOTHING, "componentType": 0 })),
        "nodes" => (&["name", "children", "matrix", "translation", "rotation", "scale", "mesh", "skin", "weights"], json!({})),
        "scenes" => (&["nodes"], json!({ "nodes": [] })),
        "meshes" => (&["name", "primitives", "weights"], json!({ "primitives": [] })),
        "primitives" => (&["attributes", "indices", "material", "mode", "targets", "extensions"], json!({ "attributes": {} })),
        "targets" => (&["POSITION", "NORMAL"], json!({})),
        "skins" => (&["joints", "inverseBindMatrices"], json!({ "joints": [] })),
        "images" => (&["uri", "bufferView"], json!({})),
        "animations" => (&["name", "channels", "samplers"], json!({ "channels": [], "samplers": [] })),
        "channels" => (&["sampler", "target"], json!({})),
        "target" => (&["node", "path"], json!({ "node": NOTHING })),
        "samplers" => (&["input", "output", "interpolation"], json!({})),
        "extensions" => (&[MESHOPT[0], MESHOPT[1], DRACO], json!({})),
        DRACO => (&["bufferView", "attributes"], json!({})),
        _ if MESHOPT.contains(&key) => {
            (&["fallback", "buffer", "byteOffset", "byteLength", "byteStride", "count", "mode", "filter"], json!({}))
        }
        _ => (&[], json!({})),
    }
}

/// What the crate is given in place of `value`, which is under `key` or in a list that is.
fn fitted(value: &Value, key: &str) -> Result<Value, Mistake> {
    match value {
        Value::Object(stated) => {
            let (known, mut object) = fields(key);
            // Attributes have any name, and each is an index as POSITION is.
            let is_attribute = key == "attributes";
            for (name, field) in stated.iter().filter(|(name, _)| is_attribute || known.contains(&name.as_str())) {
                let key = if is_attribute { "POSITION" } else { name };
                if !(field.is_null() || (OPTIONAL.contains(&key) && *field == -1.0)) {
                    object[name] = fitted(field, key).map_err(|mistake| mistake.within(name))?;
                }
            }
            Ok(object)
        }
        Value::Array(items) => {
            let fitted_item = |(index, item): (usize, &Value)| match item.as_array() {
                // Some languages write an empty object so.
                Some(list) if list.is_empty() => Ok(fields(key).1),
                _ => fitted(item, key).map_err(|mistake| mistake.within(format!("[{index}]"))),
            };
            items.iter().enumerate().map(fitted_item).collect()
        }
        _ => value.as_f64().map_or_else(|| Ok(value.clone()), |number| fitted_number(number, key)),
    }
}

/// glTF allows `4.0` for 4. The crate would cut an index to 32 bits, and take too large a real for infinity.
fn fitted_number(number: f64, key: &str) -> Result<Value, Mistake> {
    let cause = match REAL.contains(&key) {
        true if (number as f32).is_finite() => return Ok(number.into()),
        true => format!("{number:e} is too large"),
        false if f64::from(number as u32) == number => return Ok((number as u32).into()),
        false => format!("expected a whole number from 0 to {}, but found {number:?}", u32::MAX),
    };
    Err(Mistake::at("", cause))
}
