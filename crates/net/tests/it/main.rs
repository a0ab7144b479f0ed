//! A pose goes out as bytes and comes back, whatever the sender's habits and the network's faults.

mod room;
mod stream;
mod vmc;

use std::sync::LazyLock;

use glam::Vec3;
use humanoid::{HumanBone, Humanoid, Pose};
use rig_io::Character;
use serde_json::{Value, json};
use world::{ActorId, Script, World};

static MANNEQUIN: LazyLock<Character> = LazyLock::new(|| Character::open("mannequin".as_ref(), None).unwrap());

const FRAME: f64 = 1.0 / 60.0;

/// The mannequin, and the files that `MARIONETTE_MODELS` lists.
fn cast() -> Vec<Character> {
    let listed = std::env::var_os("MARIONETTE_MODELS").unwrap_or_default();
    let files = std::env::split_paths(&listed).filter(|it| it.is_file());
    [MANNEQUIN.clone()].into_iter().chain(files.map(|file| Character::open(&file, None).unwrap())).collect()
}

/// Each frame of a script, at 60 fps.
fn performed(character: &Humanoid, seconds: f64, actions: Value) -> Vec<Pose> {
    let script = json!({ "version": 1, "duration": seconds, "standing": true, "actions": actions });
    let mut world = World::of_script(&Script::from_json(&script.to_string()).unwrap(), [character]).unwrap();
    (0..(seconds / FRAME) as usize)
        .map(|_| world.step(FRAME).map(|()| world.pose(ActorId(0)).clone()).unwrap())
        .collect()
}

/// It dances and talks, and then walks off talking.
fn lively(character: &Humanoid) -> Vec<Pose> {
    let say = "Haha, yes! I went down to the harbour this morning, and every boat had gone. ".repeat(5);
    let actions = json!([{ "autonomy": ["breath", "blink", "glance", "shift", "idle"] }, { "string": "dance", "until": 12 },
        { "say": say }, { "walk": [{ "by": [2, 0, 3] }, { "by": [-1, 0, 1] }], "t": 12 }]);
    performed(character, 20.0, actions)
}

/// In metres, on the body's axes.
fn at(character: &Humanoid, pose: &Pose, bone: HumanBone) -> Vec3 {
    character.as_bound().position(&pose.bones, bone) * world::Mark::default().place(character.rig()).scale
}

fn is_finite(pose: &Pose) -> bool {
    let bones = pose.bones.iter().flat_map(|it| it.translation.into_iter().chain(it.rotation).chain(it.scale));
    bones.chain(pose.weights.iter().flatten().copied()).all(f32::is_finite)
}

/// With some bytes changed, and perhaps cut short.
fn mutated(rng: &mut fastrand::Rng, bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..rng.usize(1..6) {
        let place = rng.usize(..bytes.len());
        bytes[place] = [rng.u8(..), 0xff, 0x7f, 0][rng.usize(..4)];
    }
    bytes.truncate(if rng.u8(..5) == 0 { rng.usize(..bytes.len()) } else { bytes.len() });
    bytes
}
