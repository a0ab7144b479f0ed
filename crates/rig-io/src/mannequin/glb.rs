//! The carved figure as a GLB file.

use std::collections::BTreeMap;

use glam::{Mat4, Vec3};
use serde_json::{Value, json};

use super::bones::{Bone, Bones};
use super::description::Finish;
use super::face::Face;
use super::motion::Baked;
use super::patch::Patch;
use super::wood;

const UNSIGNED_BYTE: u32 = 5121;
const UNSIGNED_SHORT: u32 = 5123;
const FLOAT: u32 = 5126;
const VERTEX_VIEW: Option<u32> = Some(34962);
const INDEX_VIEW: Option<u32> = Some(34963);

/// Nodes are the bones, then the body, then the face.
pub fn write(
    finishes: &BTreeMap<String, Finish>,
    bones: &Bones,
    body: &[Patch],
    face: &Face,
    clips: &[Baked],
) -> Vec<u8> {
    let mut file = File::default();
    let count = bones.0.len();
    let node = |(index, bone): (usize, &Bone)| {
        let mut node = json!({ "name": bone.name, "translation": bone.offset.to_array() });
        let children: Vec<usize> = (0..count).filter(|&child| bones.0[child].parent == Some(index)).collect();
        if !children.is_empty() {
            node["children"] = json!(children);
        }
        node
    };
    let mut nodes: Vec<Value> = bones.0.iter().enumerate().map(node).collect();
    nodes.extend([json!({ "name": "Body", "mesh": 0, "skin": 0 }), json!({ "name": "Face", "mesh": 1, "skin": 0 })]);
    let binds = (0..count).map(|bone| Mat4::from_translation(-bones.origin(bone)).to_cols_array());
    let target_names: Vec<&String> = face.targets.iter().map(|(name, _)| name).collect();
    let animations: Vec<Value> = clips.iter().map(|clip| file.animation(clip, count + 1)).collect();
    let root = json!({
        "scenes": [{ "name": "Mannequin", "nodes": [0, count, count + 1] }],
        "nodes": nodes,
        "skins": [{ "joints": Vec::from_iter(0..count), "inverseBindMatrices": file.floats(binds, None) }],
        "meshes": [
            { "name": "Body", "primitives": file.primitives(finishes, body, &[]) },
            {
                "name": "Face",
                "primitives": file.primitives(finishes, &face.rest, &face.targets),
                "extras": { "targetNames": target_names },
            },
        ],
        "animations": animations,
    });
    file.finish(root, finishes)
}

/// One node with one mesh, and no skin.
pub fn write_rigid(name: &str, finishes: &BTreeMap<String, Finish>, patches: &[Patch]) -> Vec<u8> {
    let mut file = File { rigid: true, ..File::default() };
    let root = json!({
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "name": name, "mesh": 0 }],
        "meshes": [{ "name": name, "primitives": file.primitives(finishes, patches, &[]) }],
    });
    file.finish(root, finishes)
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

/// One list of vectors of all the patches that have a finish, end to end.
fn gather(patches: &[Patch], finish: &str, list: fn(&Patch) -> &Vec<Vec3>) -> Vec<[f32; 3]> {
    patches.iter().filter(|patch| patch.finish == finish).flat_map(list).map(Vec3::to_array).collect()
}

#[derive(Default)]
struct File {
    binary: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
    /// Vertices follow their node, and no joint.
    rigid: bool,
}

impl File {
    fn finish(mut self, mut root: Value, finishes: &BTreeMap<String, Finish>) -> Vec<u8> {
        root["asset"] = json!({ "version": "2.0", "generator": "Marionette" });
        root["scene"] = 0.into();
        root["materials"] = finishes.iter().map(material).collect();
        root["textures"] = json!([{ "source": 0 }]);
        root["images"] =
            json!([{ "name": "grain", "mimeType": "image/png", "bufferView": self.view(wood::texture_png(), None) }]);
        root["accessors"] = self.accessors.into();
        root["bufferViews"] = self.views.into();
        root["buffers"] = json!([{ "byteLength": self.binary.len() }]);
        crate::gltf::container::join(root.to_string().as_bytes(), &self.binary).expect("it is far under 4 GiB")
    }

    /// One for each finish in use.
    fn primitives(
        &mut self,
        finishes: &BTreeMap<String, Finish>,
        patches: &[Patch],
        targets: &[(String, Vec<Patch>)],
    ) -> Vec<Value> {
        let mut primitives = Vec::new();
        for (material, (name, finish)) in finishes.iter().enumerate() {
            let chosen: Vec<&Patch> = patches.iter().filter(|patch| patch.finish == *name).collect();
            if chosen.is_empty() {
                continue;
            }
            let mut primitive = self.primitive(&chosen, finish.grain);
            primitive["material"] = material.into();
            if !targets.is_empty() {
                let target = |(_, moved): &(String, Vec<Patch>)| {
                    let mut shift = |list| self.shifts(&gather(patches, name, list), &gather(moved, name, list));
                    json!({ "POSITION": shift(|patch| &patch.positions), "NORMAL": shift(|patch| &patch.normals) })
                };
                primitive["targets"] = targets.iter().map(target).collect();
            }
            primitives.push(primitive);
        }
        primitives
    }

    fn primitive(&mut self, patches: &[&Patch], grain: bool) -> Value {
        let (mut indices, mut joints) = (Vec::new(), Vec::new());
        for patch in patches {
            indices.extend(patch.triangles.as_flattened().iter().map(|vertex| joints.len() + vertex));
            joints.resize(joints.len() + patch.positions.len(), [patch.bone as u8, 0, 0, 0]);
        }
        let mut vectors = |list: fn(&Patch) -> &Vec<Vec3>| {
            self.floats(patches.iter().flat_map(|patch| list(patch)).map(Vec3::to_array), VERTEX_VIEW)
        };
        let mut attributes =
            json!({ "POSITION": vectors(|patch| &patch.positions), "NORMAL": vectors(|patch| &patch.normals) });
        if !patches[0].tints.is_empty() {
            attributes["COLOR_0"] = vectors(|patch| &patch.tints).into();
        }
        if grain {
            let uvs = patches.iter().flat_map(|patch| &patch.uvs).map(|uv| uv.to_array());
            attributes["TEXCOORD_0"] = self.floats(uvs, VERTEX_VIEW).into();
        }
        let skin = [("JOINTS_0", joints.concat()), ("WEIGHTS_0", [u8::MAX, 0, 0, 0].repeat(joints.len()))];
        for (name, bytes) in (!self.rigid).then_some(skin).into_iter().flatten() {
            let (view, normalized) = (self.view(bytes, VERTEX_VIEW), name == "WEIGHTS_0");
            let accessor = json!({
                "bufferView": view, "componentType": UNSIGNED_BYTE, "normalized": normalized, "count": joints.len(), "type": "VEC4",
            });
            attributes[name] = self.accessor(accessor).into();
        }
        let view = self.view(shorts(&indices), INDEX_VIEW);
        let indices =
            json!({ "bufferView": view, "componentType": UNSIGNED_SHORT, "count": indices.len(), "type": "SCALAR" });
        json!({ "attributes": attributes, "indices": self.accessor(indices) })
    }

    /// A sparse accessor, since a morph target leaves most of the face alone.
    fn shifts(&mut self, rest: &[[f32; 3]], moved: &[[f32; 3]]) -> usize {
        let shift = |(&rest, &moved)| (Vec3::from(moved) - Vec3::from(rest)).to_array();
        let shifts: Vec<[f32; 3]> = rest.iter().zip(moved).map(shift).collect();
        let mut accessor = describe(&shifts);
        // The first is always there: glTF allows an accessor with no data, but Bevy's loader refuses it.
        let (vertices, values): (Vec<usize>, Vec<[f32; 3]>) =
            shifts.into_iter().enumerate().filter(|&(vertex, by)| vertex == 0 || by != [0.0; 3]).unzip();
        accessor["sparse"] = json!({
            "count": vertices.len(),
            "indices": { "bufferView": self.view(shorts(&vertices), None), "componentType": UNSIGNED_SHORT },
            "values": { "bufferView": self.view(bytes(&values), None) },
        });
        self.accessor(accessor)
    }

    fn animation(&mut self, clip: &Baked, face_node: usize) -> Value {
        let times = self.floats(clip.times.iter().map(|&time| [time]), None);
        let mut tracks = vec![(0, "translation", times, self.floats(clip.root.iter().map(Vec3::to_array), None))];
        for (&bone, turns) in &clip.rotations {
            tracks.push((
                bone,
                "rotation",
                times,
                self.floats(turns.iter().map(|turn| turn.normalize().to_array()), None),
            ));
        }
        if !clip.face.is_empty() {
            let times = self.floats(clip.face.iter().map(|&(time, _)| [time]), None);
            let weights = clip.face.iter().flat_map(|(_, weights)| weights).map(|&weight| [weight]);
            tracks.push((face_node, "weights", times, self.floats(weights, None)));
        }
        let track = |(sampler, (node, path, input, output))| {
            (
                json!({ "sampler": sampler, "target": { "node": node, "path": path } }),
                json!({ "input": input, "output": output }),
            )
        };
        let (channels, samplers): (Vec<Value>, Vec<Value>) = tracks.into_iter().enumerate().map(track).unzip();
        json!({ "name": clip.name, "channels": channels, "samplers": samplers })
    }

    fn floats<const N: usize>(&mut self, elements: impl Iterator<Item = [f32; N]>, target: Option<u32>) -> usize {
        let elements: Vec<[f32; N]> = elements.collect();
        let mut accessor = describe(&elements);
        accessor["bufferView"] = self.view(bytes(&elements), target).into();
        self.accessor(accessor)
    }

    fn accessor(&mut self, accessor: Value) -> usize {
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    fn view(&mut self, bytes: Vec<u8>, target: Option<u32>) -> usize {
        let mut view = json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.views.push(view);
        self.views.len() - 1
    }
}

/// An accessor for `elements` that has no data yet.
fn describe<const N: usize>(elements: &[[f32; N]]) -> Value {
    let kind = match N {
        1 => "SCALAR".to_owned(),
        16 => "MAT4".to_owned(),
        _ => format!("VEC{N}"),
    };
    let bound = |pick: fn(f32, f32) -> f32| {
        Vec::from_iter((0..N).map(|axis| elements.iter().map(|element| element[axis]).reduce(pick)))
    };
    json!({ "componentType": FLOAT, "count": elements.len(), "type": kind, "min": bound(f32::min), "max": bound(f32::max) })
}

fn bytes<const N: usize>(elements: &[[f32; N]]) -> Vec<u8> {
    elements.as_flattened().iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn shorts(indices: &[usize]) -> Vec<u8> {
    indices.iter().flat_map(|&index| u16::try_from(index).expect("a finish has few vertices").to_le_bytes()).collect()
}
