//! Files damaged at random are refused in one line, or give a scene that can be posed and written. None panics.

use fastrand::Rng;
use rig_io::{Clip, Error, Scene};
use serde_json::{Value, json};

use crate::bvh::LEG;
use crate::extensions::extended_arm;
use crate::model::*;

const ROUNDS: u64 = 1_500;

fn check_mutants(read_mutant: impl Fn(&mut Rng) -> Result<Scene, Error>) {
    let mut refused = 0;
    for seed in 0..ROUNDS {
        match read_mutant(&mut Rng::with_seed(seed)) {
            Ok(scene) => {
                check_sound(&scene, seed);
                if !scene.skeleton.bones().is_empty() {
                    check_written(&scene);
                }
            }
            Err(error) => {
                let message = error.to_string();
                assert!(message.len() < 500 && !message.contains(char::is_control), "seed {seed}: {message:?}");
                refused += 1;
            }
        }
    }
    assert!((ROUNDS / 50..ROUNDS * 49 / 50).contains(&refused), "{refused} refused: one outcome is barely tried");
}

fn check_sound(scene: &Scene, seed: u64) {
    for primitive in scene.meshes.iter().flat_map(|mesh| &mesh.primitives) {
        let count = primitive.positions.len();
        assert!(primitive.triangles.as_flattened().iter().all(|&corner| (corner as usize) < count), "seed {seed}");
        assert!(primitive.normals.len() == count && primitive.material < scene.materials.len(), "seed {seed}");
        let numbers = primitive.positions.iter().chain(&primitive.normals).flatten();
        assert!(numbers.into_iter().all(|number| number.is_finite()), "seed {seed}");
    }
    let vertices = scene.instances.iter().flat_map(|instance| &scene.meshes[instance.mesh].primitives);
    let vertices: usize = vertices.map(|primitive| primitive.positions.len()).sum();
    for (index, clip) in scene.clips.iter().enumerate() {
        assert_eq!(vertices_at(scene, index, 0.4 * clip.duration()).len(), vertices, "seed {seed}");
    }
    for pixels in scene.images.iter().filter_map(|image| image.decode().ok()) {
        assert_eq!(pixels.rgba.len() as u32, 4 * pixels.width * pixels.height, "seed {seed}");
    }
}

fn check_written(scene: &Scene) {
    let mut weights = scene.rest_weights();
    weights.iter_mut().flatten().for_each(|weight| *weight = 0.75);
    let still = Clip::from_frames("still", 30.0, scene, &[scene.skeleton.rest_pose()], &[weights]);
    assert_eq!(Scene::from_glb(&scene.to_glb(&still).unwrap()).unwrap().clips.len(), scene.clips.len() + 1);
}

fn damage_bytes(bytes: &mut [u8], random: &mut Rng) {
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..bytes.len());
        bytes[at] = [0, 0x7f, 0xff, bytes[at] ^ (1 << random.u8(..8)), random.u8(..)][random.usize(..5)];
    }
}

/// Walks down to some value, and puts another in its place.
fn damage_value(value: &mut Value, random: &mut Rng) {
    let children: Vec<&mut Value> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(fields) => fields.values_mut().collect(),
        _ => Vec::new(),
    };
    if let Some(child) = random.choice(children).filter(|_| random.u8(..10) > 0) {
        return damage_value(child, random);
    }
    let odd = json!([null, -1, 0.5, 255, 65_536, u32::MAX, 1e38, U8, I16, F32, "", "MAT4", "a\nb", [], [0], {}, true]);
    *value =
        if random.bool() { random.u8(..12).into() } else { random.choice(odd.as_array().unwrap()).unwrap().clone() };
}

fn models() -> [Model; 4] {
    [Model::dressed_arm(), Model::of_glb(DRACO_ARM), Model::of_glb(MESHOPT_ARM), extended_arm()]
}

#[test]
fn damaged_json_values() {
    for model in models() {
        check_mutants(|random| {
            let mut model = model.clone();
            (0..random.usize(1..3)).for_each(|_| damage_value(&mut model.json, random));
            Scene::from_glb(&model.glb())
        });
    }
}

#[test]
fn damaged_binary_data() {
    for model in models() {
        check_mutants(|random| {
            let mut model = model.clone();
            damage_bytes(&mut model.binary, random);
            Scene::from_glb(&model.glb())
        });
    }
}

#[test]
fn damage_anywhere_in_a_glb() {
    let whole = Model::dressed_arm().glb();
    check_mutants(|random| {
        let mut bytes = whole.clone();
        damage_bytes(&mut bytes, random);
        Scene::from_glb(&bytes)
    });
}

#[test]
fn damaged_bvh() {
    let folder = Folder::new();
    check_mutants(|random| {
        let mut bytes = LEG.as_bytes().to_vec();
        let start = random.usize(..bytes.len());
        let part = start..bytes.len().min(start + random.usize(..30));
        match random.u8(..3) {
            0 => damage_bytes(&mut bytes, random),
            1 => drop(bytes.drain(part)),
            _ => drop(bytes.splice(start..start, LEG.as_bytes()[part].iter().copied())),
        }
        folder.open("leg.bvh", bytes)
    });
}

#[test]
#[cfg(feature = "fbx")]
fn an_fbx() {
    let folder = Folder::new();
    check_mutants(|random| {
        let mut bytes = crate::fbx::ARM.as_bytes().to_vec();
        let digits = Vec::from_iter((0..bytes.len()).filter(|&at| bytes[at].is_ascii_digit()));
        let at = digits[random.usize(..digits.len())];
        let number = ["-1", "0", "7", "1e38", "1e308", "nan", "4294967295", "}"][random.usize(..8)];
        bytes.splice(at..=at, number.bytes());
        folder.open("arm.fbx", bytes)
    });
}
