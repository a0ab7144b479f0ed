//! What a scene says about its humanoid beyond the bare skeleton.

use glam::{DVec4, Mat4, Vec3};
use spring_rig::{Hints, Transform};

use super::{bind_pose, surface};
use crate::{ModelDef, Skin};

/// Poses sampled from all the clips together: enough to outvote a fall or a somersault.
const FRAMES: usize = 96;
/// In all those poses together, so that a huge scene gets fewer.
const MOST_TRANSFORMS: usize = 250_000;
/// Fewer bones than this with anything on them are a prop on a bare skeleton, and say nothing of the body.
const FEWEST_CLOTHED_BONES: usize = 6;

pub(super) fn gather(model: &ModelDef) -> Hints {
    let mut hints = Hints::default();
    (hints.up, hints.left_handed) = (model.up, model.left_handed);
    (hints.skin_weights, hints.skin_centres) = skin(model);
    hints.frames = frames(model);
    hints.bind_pose = bind_pose::recover(model, &hints.skin_weights, &hints.frames);
    hints.ends = vec![None; model.skeleton.bones().len()];
    for site in model.end_sites.iter().filter(|site| site.offset != [0.0; 3]) {
        hints.ends[site.node] = Some(site.offset);
    }
    hints
}

/// For each node, how much of the meshes it moves, and the middle of what is skin in its own space.
fn skin(model: &ModelDef) -> (Vec<f32>, Vec<Option<[f32; 3]>>) {
    let bones = model.skeleton.bones();
    let rest = model.skeleton.matrices(&model.skeleton.rest_pose());
    let (mut weights, mut moments) = (vec![0.0; bones.len()], vec![DVec4::ZERO; bones.len()]);
    let moment = |space: &Mat4, point: [f32; 3]| space.transform_point3(point.into()).extend(1.0).as_dvec4();
    // A rigid mesh on a joint that no other hangs from is worn or held, and elsewhere may be scenery.
    let is_joint = model.skin_joints();
    let holds_props = |node: usize| is_joint[node] && !model.skeleton.children(node).iter().any(|&it| is_joint[it]);
    for (instance, carrier) in surface::instances(model) {
        for primitive in &model.meshes[instance.mesh].primitives {
            let Some(skin) = instance.skin.filter(|_| !primitive.influences.is_empty()) else {
                weights[carrier] += primitive.positions.len() as f32;
                let space = rest[carrier].inverse() * rest[instance.node];
                let points = if holds_props(carrier) { &primitive.positions[..] } else { &[] };
                moments[carrier] += points.iter().map(|&point| moment(&space, point)).sum::<DVec4>();
                continue;
            };
            let Skin { joints, inverse_binds } = &model.skins[skin];
            for (vertex, &point) in primitive.influences.iter().zip(&primitive.positions) {
                for (joint, weight) in
                    vertex.joints.map(usize::from).into_iter().zip(vertex.weights).filter(|it| it.1 > 0.0)
                {
                    weights[joints[joint]] += weight;
                    moments[joints[joint]] +=
                        f64::from(weight) * moment(&Mat4::from_cols_array_2d(&inverse_binds[joint]), point);
                }
            }
        }
    }
    if weights.iter().filter(|&&weight| weight > 0.0).count() < FEWEST_CLOTHED_BONES {
        return Default::default();
    }
    let centre =
        |moment: DVec4| Some((moment.truncate() / moment.w).as_vec3()).filter(|it| it.is_finite()).map(Vec3::into);
    (weights, moments.into_iter().map(centre).collect())
}

/// Spread evenly over the clips laid end to end, each given the same share.
fn frames(model: &ModelDef) -> Vec<Vec<Transform>> {
    let count = FRAMES.min(MOST_TRANSFORMS / model.skeleton.bones().len().max(1));
    let sample = |frame: usize| {
        let place = (frame as f32 + 0.5) / count as f32 * model.clips.len() as f32;
        let (clip, mut pose) = (model.clips.get(place as usize)?, model.skeleton.rest_pose());
        clip.sample(place.fract() * clip.duration(), &mut pose);
        pose.iter().all(Transform::is_sound).then_some(pose)
    };
    (0..count).filter_map(sample).collect()
}
