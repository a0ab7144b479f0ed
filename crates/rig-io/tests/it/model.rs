//! Small glTF files, made in memory, and ways to look at what was read from them.

use std::io::Cursor;
use std::path::PathBuf;

use glam::{Mat4, Vec3};
use image::{ImageFormat, Rgba, RgbaImage};
use rig_io::{Error, Scene};
use serde_json::{Value, json};
use spring_rig::Transform;
use tempfile::TempDir;

pub const I8: u32 = 5120;
pub const U8: u32 = 5121;
pub const I16: u32 = 5122;
pub const U16: u32 = 5123;
pub const F32: u32 = 5126;

pub const ARMATURE: usize = 0;
pub const SHOULDER: usize = 1;
pub const ELBOW: usize = 2;
pub const SLEEVE: usize = 3;

/// Pairs of vertices at the shoulder, the elbow and the wrist.
pub const SLEEVE_VERTICES: [[f32; 3]; 6] =
    [[0.0, 1.0, 0.0], [0.0, 1.5, 0.0], [1.0, 1.0, 0.0], [1.0, 1.5, 0.0], [2.0, 1.0, 0.0], [2.0, 1.5, 0.0]];
/// The elbow's share of each; the shoulder has the rest.
pub const ELBOW_SHARES: [f32; 6] = [0.0, 0.0, 0.5, 0.5, 1.0, 1.0];
/// The sleeve with the elbow turned a quarter about +Z.
pub const BENT_SLEEVE: [[f32; 3]; 6] =
    [[0.0, 1.0, 0.0], [0.0, 1.5, 0.0], [1.0, 1.0, 0.0], [0.75, 1.25, 0.0], [1.0, 2.0, 0.0], [0.5, 2.0, 0.0]];
pub const QUARTER_TURN: [f32; 4] = [0.0, 0.0, std::f32::consts::FRAC_1_SQRT_2, std::f32::consts::FRAC_1_SQRT_2];

/// [`Model::arm`], compressed by the formats' own encoders: `gltf-transform draco` and `meshopt`.
pub const DRACO_ARM: &[u8] = include_bytes!("fixtures/arm_draco.glb");
pub const MESHOPT_ARM: &[u8] = include_bytes!("fixtures/arm_meshopt.glb");

/// A glTF document and its one buffer.
#[derive(Clone)]
pub struct Model {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Model {
    /// An arm of two bones along +X, one unit up, in a sleeve. Its clip bends the elbow a quarter turn in a second.
    pub fn arm() -> Model {
        let nodes = json!([
            { "name": "Armature", "children": [SHOULDER] },
            { "name": "Shoulder", "translation": [0, 1, 0], "children": [ELBOW] },
            { "name": "Elbow", "translation": [1, 0, 0] },
            { "name": "Sleeve", "mesh": 0, "skin": 0 },
        ]);
        let scenes = json!([{ "nodes": [ARMATURE, SLEEVE] }]);
        let json = json!({ "asset": { "version": "2.0" }, "scene": 0, "scenes": scenes, "nodes": nodes });
        let mut model = Model { json, binary: Vec::new() };
        let positions = model.floats("VEC3", SLEEVE_VERTICES.as_flattened());
        model.json["accessors"][positions]["min"] = json!([0, 1, 0]);
        model.json["accessors"][positions]["max"] = json!([2, 1.5, 0]);
        let attributes = json!({
            "POSITION": positions,
            "NORMAL": model.floats("VEC3", &[0.0, 0.0, 1.0].repeat(6)),
            "JOINTS_0": model.accessor("VEC4", U8, 6, &[0, 1, 0, 0].repeat(6)),
            "WEIGHTS_0": model.floats("VEC4", ELBOW_SHARES.map(|share| [1.0 - share, share, 0.0, 0.0]).as_flattened()),
        });
        let indices = model.accessor("SCALAR", U8, 12, &[0, 2, 1, 1, 2, 3, 2, 4, 3, 3, 4, 5]);
        model.push("meshes", json!({ "primitives": [{ "attributes": attributes, "indices": indices }] }));
        model.skin(&[(SHOULDER, bind_at(0.0)), (ELBOW, bind_at(1.0))]);
        let keys = model.floats("VEC4", [[0.0, 0.0, 0.0, 1.0], QUARTER_TURN].as_flattened());
        model.animate(ELBOW, "rotation", "LINEAR", &[0.0, 1.0], keys);
        model
    }

    /// The arm with a texture, and a sparse morph target that the second clip drives.
    pub fn dressed_arm() -> Model {
        let mut model = Model::arm();
        let view = model.view(&image(ImageFormat::Png));
        model.wear(json!({ "bufferView": view, "mimeType": "image/png" }));
        let (indices, values) = (model.view(&[5]), model.view(&bytes_of(&[0.0, 0.0, 2.0])));
        let sparse = json!({
            "count": 1, "indices": { "bufferView": indices, "componentType": U8 }, "values": { "bufferView": values },
        });
        let target =
            model.push("accessors", json!({ "type": "VEC3", "componentType": F32, "count": 6, "sparse": sparse }));
        model.primitive()["targets"] = json!([{ "POSITION": target }]);
        model.json["meshes"][0]["extras"] = json!({ "targetNames": ["cuff"] });
        let keys = model.floats("SCALAR", &[0.0, 1.0]);
        model.animate(SLEEVE, "weights", "LINEAR", &[0.0, 1.0], keys);
        model
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// Adds to one of the document's lists, and returns the index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json.as_object_mut().unwrap().entry(list).or_insert(json!([])).as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.json["buffers"] = json!([{ "byteLength": self.binary.len() }]);
        self.push("bufferViews", view)
    }

    pub fn accessor(&mut self, shape: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        self.push("accessors", json!({ "bufferView": view, "type": shape, "componentType": component, "count": count }))
    }

    pub fn floats(&mut self, shape: &str, numbers: &[f32]) -> usize {
        let width = match shape {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" => 4,
            _ => 16,
        };
        self.accessor(shape, F32, numbers.len() / width, &bytes_of(numbers))
    }

    /// From each joint's node, and its matrix in the bind pose.
    pub fn skin(&mut self, joints: &[(usize, Mat4)]) -> usize {
        let inverses: Vec<f32> = joints.iter().flat_map(|(_, bind)| bind.inverse().to_cols_array()).collect();
        let inverses = self.floats("MAT4", &inverses);
        let nodes: Vec<usize> = joints.iter().map(|joint| joint.0).collect();
        self.push("skins", json!({ "joints": nodes, "inverseBindMatrices": inverses }))
    }

    /// Adds a clip of one channel.
    pub fn animate(&mut self, node: usize, path: &str, interpolation: &str, times: &[f32], output: usize) -> usize {
        let input = self.floats("SCALAR", times);
        let sampler = json!({ "input": input, "output": output, "interpolation": interpolation });
        let channel = json!({ "sampler": 0, "target": { "node": node, "path": path } });
        self.push("animations", json!({ "name": path, "channels": [channel], "samplers": [sampler] }))
    }

    /// Gives the sleeve a material with this image as its base colour.
    pub fn wear(&mut self, image: Value) {
        let image = self.push("images", image);
        let texture = self.push("textures", json!({ "source": image }));
        let material = json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": texture } } });
        self.primitive()["material"] = self.push("materials", material).into();
        let uvs = self.floats("VEC2", SLEEVE_VERTICES.map(|[x, y, _]| [x, y]).as_flattened());
        self.primitive()["attributes"]["TEXCOORD_0"] = uvs.into();
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + text.len() + self.binary.len()), word(text.len()), *b"JSON"];
        [header.as_flattened(), &text, &word(self.binary.len()), b"BIN\0", &self.binary].concat()
    }

    pub fn of_glb(bytes: &[u8]) -> Model {
        let end = 20 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
        Model { json: serde_json::from_slice(&bytes[20..end]).unwrap(), binary: bytes[end + 8..].to_vec() }
    }

    /// The JSON of a `.gltf` whose buffer is at `uri`.
    pub fn gltf(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"][0]["uri"] = uri.into();
        serde_json::to_string_pretty(&json).unwrap()
    }

    pub fn read(&self) -> Scene {
        Scene::from_glb(&self.glb()).unwrap()
    }
}

/// A temporary folder.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Folder {
        Folder(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn put(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    pub fn open(&self, name: &str, content: impl AsRef<[u8]>) -> Result<Scene, Error> {
        Scene::open(&self.put(name, content))
    }
}

/// The bind matrix of a joint this far along the arm.
pub fn bind_at(x: f32) -> Mat4 {
    Mat4::from_translation(Vec3::new(x, 1.0, 0.0))
}

pub fn bytes_of(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

/// Two orange pixels, side by side.
pub fn image(format: ImageFormat) -> Vec<u8> {
    let pixels = image::DynamicImage::from(RgbaImage::from_pixel(2, 1, Rgba([240, 120, 0, 255])));
    let mut bytes = Cursor::new(Vec::new());
    pixels.into_rgb8().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn pose_at(scene: &Scene, clip: usize, time: f32) -> Vec<Transform> {
    let mut pose = scene.skeleton.rest_pose();
    scene.clips[clip].sample(time, &mut pose);
    pose
}

/// The vertices of every instance, one after another, at a time in a clip.
pub fn vertices_at(scene: &Scene, clip: usize, time: f32) -> Vec<[f32; 3]> {
    let nodes = scene.skeleton.scene_matrices(&pose_at(scene, clip, time));
    let mut weights = scene.rest_weights();
    scene.clips[clip].sample_weights(time, &mut weights);
    let posed =
        scene.instances.iter().flat_map(|instance| scene.posed_vertices(instance, &nodes, &weights[instance.node]));
    posed.flatten().collect()
}

#[track_caller]
pub fn assert_near<const N: usize>(found: &[[f32; N]], expected: &[[f32; N]], tolerance: f32) {
    let near = found.as_flattened().iter().zip(expected.as_flattened()).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(near && found.len() == expected.len(), "found {found:?}, expected {expected:?}");
}

/// The result is an error of one line that holds these words.
#[track_caller]
pub fn assert_refused<T>(result: Result<T, Error>, words: &str) {
    let Err(error) = result else { panic!("expected a refusal with {words:?}") };
    let message = error.to_string();
    assert!(message.contains(words) && !message.contains('\n'), "expected {words:?} in {message:?}");
}
