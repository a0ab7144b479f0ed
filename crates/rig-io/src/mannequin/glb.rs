//! A carving as a GLB file.

use std::collections::BTreeMap;

use glam::{Mat4, Vec3};
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::buffer::Target::{ArrayBuffer, ElementArrayBuffer};
use humanoid::Clip;
use serde_json::{Value, json};
use spring_rig::{Bone, Skeleton, Transform};

use super::bones::CarvedBones;
use super::description::Finish;
use super::face::CarvedFace;
use super::patch::Patch;
use super::wood;
use crate::gltf::{GlbBuilder, bytes_of, push};

type Finishes = BTreeMap<String, Finish>;
/// Each name, with the same patches at weight 1.
type Morphs = [(String, Vec<Patch>)];

/// Nodes are the bones, then the body, then the face.
pub fn skinned(
    name: &str,
    finishes: &Finishes,
    bones: &CarvedBones,
    body: &[Patch],
    face: &CarvedFace,
    clips: &[Clip],
) -> Vec<u8> {
    let (count, nodes) = (bones.0.len(), with_holders(&bones.0, &["Body", "Face"]));
    let mut file = GlbBuilder::of_skeleton(&nodes);
    let binds = (0..count).flat_map(|bone| Mat4::from_translation(-bones.origin(bone)).to_cols_array());
    let binds = file.add_floats(&Vec::from_iter(binds), Type::Mat4);
    file.json["skins"] = json!([{ "joints": Vec::from_iter(0..count), "inverseBindMatrices": binds }]);
    for (node, patches, morphs) in [(count, body, &[][..]), (count + 1, &face.rest, &face.targets)] {
        file.json["nodes"][node]["skin"] = 0.into();
        add_mesh(&mut file, node, finishes, patches, morphs);
    }
    file.json["meshes"][1]["extras"]["targetNames"] = face.targets.iter().map(|(name, _)| name.as_str()).collect();
    clips.iter().for_each(|clip| file.add_animation(clip, &nodes, &[]));
    finish(file, name, finishes)
}

/// One node with one mesh, and no skin.
pub fn rigid(name: &str, finishes: &Finishes, patches: &[Patch]) -> Vec<u8> {
    let mut file = GlbBuilder::of_skeleton(&with_holders(&[], &[name]));
    add_mesh(&mut file, 0, finishes, patches, &[]);
    finish(file, name, finishes)
}

/// The bones, and then a node for each mesh.
fn with_holders(bones: &[Bone], meshes: &[&str]) -> Skeleton {
    let holders = meshes.iter().map(|&name| Bone { name: name.to_owned(), parent: None, rest: Transform::IDENTITY });
    Skeleton::new(bones.iter().cloned().chain(holders).collect()).expect("the bones are a tree")
}

fn finish(mut file: GlbBuilder, name: &str, finishes: &Finishes) -> Vec<u8> {
    let grain = file.add_view(&wood::texture_png());
    file.json["scenes"][0]["name"] = name.into();
    file.json["materials"] = finishes.iter().map(material).collect();
    file.json["textures"] = json!([{ "source": 0 }]);
    file.json["images"] = json!([{ "name": "grain", "mimeType": "image/png", "bufferView": grain }]);
    file.into_binary().expect("it is far within the limits")
}

fn material((name, finish): (&String, &Finish)) -> Value {
    let [red, green, blue] = finish.color;
    let mut surface =
        json!({ "baseColorFactor": [red, green, blue, 1], "metallicFactor": 0, "roughnessFactor": finish.roughness });
    if finish.grain {
        surface["baseColorTexture"] = json!({ "index": 0 });
    }
    json!({ "name": name, "pbrMetallicRoughness": surface })
}

/// Gives a node a mesh of its name, with a primitive for each finish in use.
fn add_mesh(file: &mut GlbBuilder, node: usize, finishes: &Finishes, patches: &[Patch], morphs: &Morphs) {
    let mut mesh = json!({ "name": file.json["nodes"][node]["name"] });
    let is_skinned = file.json["nodes"][node]["skin"].is_number();
    for (material, (name, finish)) in finishes.iter().enumerate() {
        let (whole, joints) = Patch::joined(patches, name);
        if joints.is_empty() {
            continue;
        }
        let mut primitive = add_primitive(file, &whole, finish.grain, is_skinned.then_some(&joints));
        primitive["material"] = material.into();
        for (moved, _) in morphs.iter().map(|(_, moved)| Patch::joined(moved, name)) {
            let positions = add_shifts(file, &whole.positions, &moved.positions);
            let normals = add_shifts(file, &whole.normals, &moved.normals);
            push(&mut primitive["targets"], json!({ "POSITION": positions, "NORMAL": normals }));
        }
        push(&mut mesh["primitives"], primitive);
    }
    file.json["nodes"][node]["mesh"] = push(&mut file.json["meshes"], mesh).into();
}

/// `joints` has the one that carries each vertex.
fn add_primitive(file: &mut GlbBuilder, patch: &Patch, grain: bool, joints: Option<&[u8]>) -> Value {
    let indices = file.add_vertex_data(
        &shorts(patch.triangles.as_flattened()),
        ComponentType::U16,
        Type::Scalar,
        ElementArrayBuffer,
    );
    let uvs = patch.uvs.iter().filter(|_| grain).flat_map(|uv| uv.to_array()).collect();
    let mut attributes = json!({});
    for (name, kind, numbers) in [
        ("POSITION", Type::Vec3, flat(&patch.positions)),
        ("NORMAL", Type::Vec3, flat(&patch.normals)),
        ("COLOR_0", Type::Vec3, flat(&patch.tints)),
        ("TEXCOORD_0", Type::Vec2, uvs),
    ] {
        if !numbers.is_empty() {
            attributes[name] = file.add_vertex_data(&bytes_of(&numbers), ComponentType::F32, kind, ArrayBuffer).into();
        }
    }
    if let Some(joints) = joints {
        let [joints, weights] = [joints, &vec![u8::MAX; joints.len()]].map(|firsts| {
            let fours: Vec<u8> = firsts.iter().flat_map(|&first| [first, 0, 0, 0]).collect();
            file.add_vertex_data(&fours, ComponentType::U8, Type::Vec4, ArrayBuffer)
        });
        (attributes["JOINTS_0"], attributes["WEIGHTS_0"]) = (joints.into(), weights.into());
        file.json["accessors"][weights]["normalized"] = true.into();
    }
    // The positions come next after the indices.
    file.bound(indices + 1, &flat(&patch.positions), 3);
    json!({ "attributes": attributes, "indices": indices })
}

fn add_shifts(file: &mut GlbBuilder, rest: &[Vec3], moved: &[Vec3]) -> usize {
    file.add_shifts(&Vec::from_iter(rest.iter().zip(moved).map(|(rest, moved)| (moved - rest).to_array())), rest.len())
}

fn flat(vectors: &[Vec3]) -> Vec<f32> {
    vectors.iter().flat_map(Vec3::to_array).collect()
}

fn shorts(indices: &[usize]) -> Vec<u8> {
    indices.iter().flat_map(|&index| u16::try_from(index).expect("a finish has few vertices").to_le_bytes()).collect()
}
