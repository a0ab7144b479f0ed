//! A character of grey beads with one magenta marble, on its left wrist, for a screenshot to find.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

/// Metres. The marble shows all round the dot that is drawn on it.
const RADII: [f32; 2] = [0.03, 0.085];

/// Writes the character into `folder`, and returns its path.
pub fn write(folder: &Path) -> PathBuf {
    let mut nodes = vec![json!({ "name": "Hips", "translation": [0.0, 0.95, 0.0], "children": [] })];
    let chest = chain(&mut nodes, 0, "", &[("Spine", [0.0, 0.12, 0.0]), ("Chest", [0.0, 0.18, 0.0])]);
    chain(
        &mut nodes,
        chest,
        "",
        &[("Neck", [0.0, 0.22, 0.0]), ("Head", [0.0, 0.1, 0.0]), ("HeadTop", [0.0, 0.17, 0.0])],
    );
    for (side, x) in [("Left", 1.0), ("Right", -1.0)] {
        let arm = [("Arm", [0.18 * x, 0.17, 0.0]), ("ForeArm", [0.28 * x, 0.0, 0.0]), ("Hand", [0.26 * x, 0.0, 0.0])];
        chain(&mut nodes, chest, side, &arm);
        let leg = [("UpLeg", [0.1 * x, -0.05, 0.0]), ("Leg", [0.0, -0.42, 0.0]), ("Foot", [0.0, -0.42, 0.0])];
        let ankle = chain(&mut nodes, 0, side, &leg);
        chain(&mut nodes, ankle, side, &[("Toe", [0.0, -0.03, 0.15])]);
    }
    for node in &mut nodes {
        node["mesh"] = usize::from(node["name"] == "LeftHand").into();
    }

    let corners: Vec<u8> = RADII.into_iter().flat_map(octahedron).flat_map(f32::to_le_bytes).collect();
    let accessor = |index: usize| {
        let (min, max) = ([-RADII[index]; 3], [RADII[index]; 3]);
        json!({ "bufferView": 0, "byteOffset": index * corners.len() / 2, "componentType": 5126, "count": 24,
                "type": "VEC3", "min": min, "max": max })
    };
    let mesh = |index: usize| json!({ "primitives": [{ "attributes": { "POSITION": index }, "material": index }] });
    let material = |color: [f32; 4]| {
        json!({ "pbrMetallicRoughness": { "baseColorFactor": color }, "doubleSided": true,
                "extensions": { "KHR_materials_unlit": {} } })
    };
    let document = json!({
        "asset": { "version": "2.0" },
        "extensionsUsed": ["KHR_materials_unlit"],
        "scenes": [{ "nodes": [0] }],
        "nodes": nodes,
        "meshes": [mesh(0), mesh(1)],
        "materials": [material([0.6, 0.6, 0.6, 1.0]), material([1.0, 0.0, 1.0, 1.0])],
        "accessors": [accessor(0), accessor(1)],
        "bufferViews": [{ "buffer": 0, "byteLength": corners.len(), "byteStride": 12 }],
        "buffers": [{ "uri": "puppet.bin", "byteLength": corners.len() }],
    });
    let path = folder.join("puppet.gltf");
    fs::write(folder.join("puppet.bin"), &corners).unwrap();
    fs::write(&path, document.to_string()).unwrap();
    path
}

/// Hangs each bone from the one before, and returns the last.
fn chain(nodes: &mut Vec<Value>, from: usize, side: &str, bones: &[(&str, [f32; 3])]) -> usize {
    bones.iter().fold(from, |parent, (name, offset)| {
        let node = nodes.len();
        nodes.push(json!({ "name": format!("{side}{name}"), "translation": offset, "children": [] }));
        nodes[parent]["children"].as_array_mut().unwrap().push(node.into());
        node
    })
}

/// Eight triangles. From any side, the middle of the outline is the centre.
fn octahedron(radius: f32) -> impl Iterator<Item = f32> {
    (0..8).flat_map(move |octant| {
        let [x, y, z] = [1, 2, 4].map(|bit| if octant & bit == 0 { radius } else { -radius });
        [x, 0.0, 0.0, 0.0, y, 0.0, 0.0, 0.0, z]
    })
}
