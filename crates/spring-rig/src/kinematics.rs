//! Where one bone of a pose is in scene space, and how to put it somewhere else. It speaks glam's types.
//!
//! Each function walks from the bone to its root, and panics if the pose is shorter than the skeleton. For all the bones
//! at once there is [`Skeleton::matrices`].

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};

use crate::names::Detail;
use crate::skeleton::{Skeleton, Transform};

/// From a bone's own space to the scene's.
pub fn matrix(skeleton: &Skeleton, pose: &[Transform], bone: usize) -> Affine3A {
    skeleton.ancestors(bone).fold(pose[bone].affine(), |below, above| pose[above].affine() * below)
}

/// A bone's origin.
pub fn position(skeleton: &Skeleton, pose: &[Transform], bone: usize) -> Vec3 {
    point(skeleton, pose, bone, Vec3::ZERO)
}

/// Where a point of a bone's own space is.
pub fn point(skeleton: &Skeleton, pose: &[Transform], bone: usize, local: Vec3) -> Vec3 {
    let outward = |point: Vec3, it: &Transform| Vec3::from(it.translation) + it.quat() * (Vec3::from(it.scale) * point);
    skeleton.lineage(bone).map(|bone| &pose[bone]).fold(local, outward)
}

/// The product of the rotations from the root down to a bone, with the half turns that mirrored bones hide.
pub fn orientation(skeleton: &Skeleton, pose: &[Transform], bone: usize) -> Quat {
    let turn = |below: Quat, bone: usize| pose[bone].quat() * half_turn(skeleton, bone) * below;
    skeleton.lineage(bone).fold(Quat::IDENTITY, turn).normalize()
}

/// Gives a bone an [`orientation`]. Its quaternion keeps its sign, which spares whoever blends the result a flip.
pub fn orient(skeleton: &Skeleton, pose: &mut [Transform], bone: usize, wanted: Quat) {
    let above = skeleton.bones()[bone].parent.map_or(Quat::IDENTITY, |parent| orientation(skeleton, pose, parent));
    let rotation = (above.inverse() * wanted * half_turn(skeleton, bone).inverse()).normalize();
    if rotation.is_finite() {
        let is_far_side = rotation.dot(Quat::from_array(pose[bone].rotation)) < 0.0;
        pose[bone].rotation = if is_far_side { -rotation } else { rotation }.into();
    }
}

/// Brings a bone's origin to a point, unless its parent is scaled to nothing.
pub fn place(skeleton: &Skeleton, pose: &mut [Transform], bone: usize, wanted: Vec3) {
    let above = skeleton.bones()[bone].parent.map_or(Affine3A::IDENTITY, |parent| matrix(skeleton, pose, parent));
    let translation = above.inverse().transform_point3(wanted);
    if translation.is_finite() {
        pose[bone].translation = translation.into();
    }
}

/// The bones on a forearm's line, in its chain or named as twisting, each with how far along it lies. `at` gives a
/// bone's origin.
pub fn twist_bones(skeleton: &Skeleton, [forearm, hand]: [usize; 2], at: impl Fn(usize) -> Vec3) -> Vec<(usize, f32)> {
    let (chain, start, end) = (skeleton.between(forearm, hand), at(forearm), at(hand));
    let is_beside = |bone: &&usize| Detail::Twist.is_in(&skeleton.bones()[**bone].name) && !chain.contains(bone);
    let place = |&bone: &usize| {
        let along = (at(bone) - start).dot(end - start) / start.distance_squared(end);
        let is_on_line = at(bone).distance(start.lerp(end, along)) < 0.1 * start.distance(end);
        (is_on_line && (0.1..0.9).contains(&along)).then_some((bone, along))
    };
    chain.iter().chain(skeleton.children(forearm).iter().filter(is_beside)).filter_map(place).collect()
}

/// Where a matrix takes the origin.
pub(crate) fn origin(matrix: &Mat4) -> Vec3 {
    matrix.w_axis.truncate()
}

fn half_turn(skeleton: &Skeleton, bone: usize) -> Quat {
    flip(skeleton.bones()[bone].rest.scale).map_or(Quat::IDENTITY, |axis| Quat::from_vec4(Vec4::AXES[axis]))
}

/// The axis of the half turn hidden in a scale of mixed signs. What is left, a sign on all three axes, commutes with every
/// rotation, so mirrored skeletons need no other care.
pub(crate) fn flip(scale: [f32; 3]) -> Option<usize> {
    let [x, y, z] = scale.map(f32::is_sign_negative);
    [y == z, x == z, x == y].iter().position(|&others_agree| others_agree).filter(|_| x != y || y != z)
}
