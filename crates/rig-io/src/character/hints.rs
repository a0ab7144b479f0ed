//! What a scene says about its humanoid beyond the bare skeleton.

use spring_rig::{Hints, Transform};

use super::{bind_pose, surface};
use crate::Scene;

/// Poses sampled from all the clips together: enough to outvote a fall or a somersault.
const FRAMES: usize = 96;
/// In all those poses together, so that a huge scene gets fewer.
const MOST_TRANSFORMS: usize = 250_000;
/// Fewer bones than this with anything on them are a prop on a bare skeleton, and say nothing of the body.
const FEWEST_CLOTHED_BONES: usize = 6;

pub(super) fn gather(scene: &Scene) -> Hints {
    let mut hints = Hints::default();
    hints.up = (!scene.is_captured()).then_some([0.0, 1.0, 0.0]);
    hints.skin_weights = skin_weights(scene);
    hints.bind_pose = bind_pose::recover(scene);
    hints.frames = frames(scene);
    hints.ends = vec![None; scene.skeleton.bones().len()];
    for site in scene.end_sites.iter().filter(|site| site.offset != [0.0; 3]) {
        hints.ends[site.node] = Some(site.offset);
    }
    hints
}

fn skin_weights(scene: &Scene) -> Vec<f32> {
    let mut weights = vec![0.0; scene.skeleton.bones().len()];
    for (instance, carrier) in surface::instances(scene) {
        for primitive in &scene.meshes[instance.mesh].primitives {
            let Some(skin) = instance.skin.filter(|_| !primitive.influences.is_empty()) else {
                weights[carrier] += primitive.positions.len() as f32;
                continue;
            };
            let shares = primitive.influences.iter().flat_map(|vertex| vertex.joints.into_iter().zip(vertex.weights));
            for (joint, weight) in shares.filter(|(_, weight)| *weight > 0.0) {
                weights[scene.skins[skin].joints[usize::from(joint)]] += weight;
            }
        }
    }
    if weights.iter().filter(|&&weight| weight > 0.0).count() < FEWEST_CLOTHED_BONES {
        weights.clear();
    }
    weights
}

/// Spread evenly over the clips laid end to end, each given the same share.
fn frames(scene: &Scene) -> Vec<Vec<Transform>> {
    let count = FRAMES.min(MOST_TRANSFORMS / scene.skeleton.bones().len().max(1));
    let sample = |frame: usize| {
        let place = (frame as f32 + 0.5) / count as f32 * scene.clips.len() as f32;
        let (clip, mut pose) = (scene.clips.get(place as usize)?, scene.skeleton.rest_pose());
        clip.sample(place.fract() * clip.duration(), &mut pose);
        pose.iter().all(bind_pose::is_sound).then_some(pose)
    };
    (0..count).filter_map(sample).collect()
}
