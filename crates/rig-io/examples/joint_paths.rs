//! Prints, as JSON, where Marionette puts every node in each frame of a clip. No writer has a part in it, so
//! `scripts/check-exports` holds the exports to it.
//!
//! `cargo run --release -p rig-io --example joint_paths -- SOURCE CLIP_INDEX FPS [ONTO]`

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;

use humanoid::{HumanBone, Secondary};
use rig_io::{Character, retarget};
use serde_json::json;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [source, clip, fps, onto @ ..] = &arguments[..] else { return Err("SOURCE CLIP_INDEX FPS [ONTO]".into()) };
    let from = Character::open(Path::new(source), None)?;
    let onto = onto.first().map_or(Ok(from.clone()), |model| Character::open(Path::new(model), None))?;
    let clip = retarget(from.scene().clips.get(clip.parse::<usize>()?).ok_or("no such clip")?, &from, &onto);
    let (scene, fps) = (onto.scene(), fps.parse::<f64>()?);

    let last = (f64::from(clip.duration()) * fps + 1e-3) as usize;
    let (mut positions, mut weights) = (Vec::new(), Vec::new());
    for time in (0..=last).map(|frame| (frame as f64 / fps) as f32) {
        let (mut pose, mut face) = (scene.skeleton.rest_pose(), scene.rest_weights());
        clip.sample(time, &mut pose);
        clip.sample_weights(time, &mut face);
        let matrices = scene.skeleton.scene_matrices(&pose);
        positions.push(Vec::from_iter(matrices.into_iter().map(|[.., [x, y, z, _]]| [x, y, z])));
        weights.push(face.concat());
    }
    let bones: BTreeMap<_, _> =
        HumanBone::ALL.into_iter().filter_map(|bone| Some((bone.name(), onto.bone(bone)?))).collect();
    let names: Vec<_> = scene.skeleton.bones().iter().map(|bone| &bone.name).collect();
    // A glTF is given secondary motion too, which `swung_paths` shows.
    let swung = Vec::from_iter(Secondary::new(scene).iter().flat_map(Secondary::nodes));
    let swings = |node: usize| scene.skeleton.ancestors(node).any(|above| swung.contains(&above));
    let is_joint = |&node: &usize| scene.instances.iter().all(|instance| instance.node != node) && !swings(node);
    let joints: Vec<usize> = (0..names.len()).filter(is_joint).collect();
    let (height, axes) = (onto.rig().height(), onto.as_bound().rig().axes());
    let paths = json!({
        "height": height, "axes": axes, "names": names, "bones": bones, "joints": joints,
        "positions": positions, "weights": weights,
    });
    println!("{paths}");
    Ok(())
}
