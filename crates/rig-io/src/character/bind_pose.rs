//! Recovers the pose in which the skin was bound, from the inverse bind matrices.

use std::cmp::Reverse;

use glam::{Mat4, Quat, Vec3};
use spring_rig::Transform;

use crate::Scene;

/// Nodes that no skin names keep their rest transforms.
pub(super) fn recover(scene: &Scene) -> Option<Vec<Transform>> {
    let mut pose = scene.skeleton.rest_pose();
    let rest: Vec<Mat4> = scene.skeleton.scene_matrices(&pose).iter().map(Mat4::from_cols_array_2d).collect();
    let bound = bound_matrices(scene, &rest)?;
    let mut children = vec![Vec::new(); pose.len()];
    let mut pending = Vec::new();
    for (node, bone) in scene.skeleton.bones().iter().enumerate() {
        match bone.parent {
            Some(parent) => children[parent].push(node),
            None => pending.push((node, Mat4::IDENTITY)),
        }
    }
    while let Some((node, parent)) = pending.pop() {
        if let Some(bound) = bound[node] {
            pose[node] = decompose(parent.inverse() * bound, pose[node].scale)?;
        }
        let Transform { translation, rotation, scale } = pose[node];
        let local = Mat4::from_scale_rotation_translation(scale.into(), Quat::from_array(rotation), translation.into());
        pending.extend(children[node].iter().map(|&child| (child, parent * local)));
    }
    Some(pose)
}

/// Each joint's scene matrix when it was bound.
///
/// A skin's matrices lead to its mesh's space, which may have any unit and origin. The largest skin is brought to
/// the scene's unit, and each other is laid on it by a joint that they share.
fn bound_matrices(scene: &Scene, rest: &[Mat4]) -> Option<Vec<Option<Mat4>>> {
    let mut skins: Vec<_> = scene.skins.iter().collect();
    skins.sort_by_key(|skin| Reverse(skin.joints.len()));
    let mut bound: Vec<Option<Mat4>> = vec![None; rest.len()];
    for skin in skins {
        let joints = || skin.joints.iter().copied().zip(skin.inverse_binds.iter().map(Mat4::from_cols_array_2d));
        let shared = joints().find_map(|(node, inverse_bind)| Some(bound[node]? * inverse_bind));
        let unit = joints().next().map(|(node, inverse_bind)| (rest[node] * inverse_bind).determinant().cbrt());
        let Some(to_scene) = shared.or(unit.map(|unit| Mat4::from_scale(Vec3::splat(unit)))) else { continue };
        for (node, inverse_bind) in joints() {
            bound[node] = bound[node].or(Some(to_scene * inverse_bind.inverse()).filter(Mat4::is_finite));
        }
    }
    bound.iter().any(Option::is_some).then_some(bound)
}

/// A mirrored matrix can be split in several ways. This keeps the signs of the rest scale, as every pose must.
fn decompose(matrix: Mat4, rest_scale: [f32; 3]) -> Option<Transform> {
    let signs = Vec3::from(rest_scale).signum();
    let unmirrored = matrix * Mat4::from_scale(signs);
    let (scale, rotation, translation) = unmirrored.to_scale_rotation_translation();
    let transform = Transform {
        translation: translation.into(),
        rotation: rotation.normalize().into(),
        scale: (scale * signs).into(),
    };
    (unmirrored.determinant() > 0.0 && is_sound(&transform)).then_some(transform)
}

pub(super) fn is_sound(transform: &Transform) -> bool {
    let mut numbers = transform.translation.iter().chain(&transform.scale);
    numbers.all(|number| number.is_finite()) && Quat::from_array(transform.rotation).length_squared().is_normal()
}
