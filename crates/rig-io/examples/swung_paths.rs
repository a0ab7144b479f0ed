//! Prints, as JSON, each node's matrix in each sixtieth of a second of a file's last clip, with its spring bones and
//! constraints. The file need hold no humanoid. `scripts/check-exports` holds these to three-vrm's.
//!
//! `cargo run --release -p rig-io --example swung_paths -- FILE`

use std::error::Error;

use rig_io::Scene;

fn main() -> Result<(), Box<dyn Error>> {
    let scene = Scene::open(std::env::args_os().nth(1).ok_or("FILE")?.as_ref())?;
    let clip = scene.clips.last().ok_or("it has no clip")?.with_secondary_motion(&scene);
    let frame = |frame: usize| {
        let mut pose = scene.skeleton.rest_pose();
        clip.sample(frame as f32 / 60.0, &mut pose);
        scene.skeleton.scene_matrices(&pose)
    };
    println!("{}", serde_json::json!(Vec::from_iter((0..=(clip.duration() * 60.0) as usize).map(frame))));
    Ok(())
}
