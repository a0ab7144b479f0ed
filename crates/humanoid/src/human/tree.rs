//! A character's nodes as it stands, and single nodes of any pose.

use std::ops::Mul;

use glam::{Affine3A, Mat3, Quat, Vec3};
use spring_rig::{Rig, Skeleton, Transform};

use crate::ModelDef;
use crate::clip::unit;

/// A change of axes. Between a left-handed scene and the body it also reverses points, which leaves rotations alone.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Axes {
    turn: Quat,
    sign: f32,
}

impl Axes {
    /// From the scene's to the standing character's left, up and forward.
    pub fn to_body(rig: &Rig) -> Axes {
        let sign = if rig.definition().left_handed { -1.0 } else { 1.0 };
        Axes { turn: Quat::from_mat3(&(Mat3::from_cols_array_2d(&rig.axes()) * sign)).inverse().normalize(), sign }
    }

    pub fn inverse(self) -> Axes {
        Axes { turn: self.turn.inverse(), ..self }
    }
}

impl Mul<Vec3> for Axes {
    type Output = Vec3;

    fn mul(self, point: Vec3) -> Vec3 {
        self.turn * point * self.sign
    }
}

impl Mul<Quat> for Axes {
    type Output = Quat;

    fn mul(self, orientation: Quat) -> Quat {
        self.turn * orientation
    }
}

/// The standing character. Points and orientations are on body axes.
pub(super) struct Tree<'a> {
    pub model: &'a ModelDef,
    pub rig: &'a Rig,
    pub to_body: Axes,
    pub positions: Vec<Vec3>,
    /// Without the meshes that merely hang from a bone.
    pub children: Vec<Vec<usize>>,
}

impl<'a> Tree<'a> {
    pub fn new(model: &'a ModelDef, rig: &'a Rig) -> Tree<'a> {
        let to_body = Axes::to_body(rig);
        let matrices = model.skeleton.scene_matrices(&rig.definition().standing);
        let positions = matrices.iter().map(|matrix| to_body * Vec3::from_slice(&matrix[3])).collect();
        let bones = model.skeleton.bones();
        let mut is_prop = model.mesh_nodes();
        bones.iter().filter_map(|bone| bone.parent).for_each(|parent| is_prop[parent] = false);
        let mut children = vec![Vec::new(); bones.len()];
        for (node, bone) in bones.iter().enumerate().filter(|&(node, _)| !is_prop[node]) {
            bone.parent.into_iter().for_each(|parent| children[parent].push(node));
        }
        Tree { model, rig, to_body, positions, children }
    }

    pub fn orientation(&self, node: usize) -> Quat {
        self.to_body * orientation(&self.model.skeleton, &self.rig.definition().standing, node)
    }

    pub fn parent(&self, node: usize) -> Option<usize> {
        self.model.skeleton.bones()[node].parent
    }

    /// In lower case, and without a namespace such as `mixamorig:`.
    pub fn name(&self, node: usize) -> String {
        self.model.skeleton.bones()[node].name.rsplit(':').next().unwrap_or_default().to_lowercase()
    }

    /// Whether a node is named as the marker at the end of a chain.
    pub fn is_end(&self, node: usize) -> bool {
        // MikuMikuDance's 足先 is the toes, though 先 is otherwise a tip.
        let name = self.name(node).replace("足先", "").replace("bend", "");
        self.children[node].is_empty() && ["end", "tip", "nub", "leaf", "先"].iter().any(|word| name.contains(word))
    }

    /// Whether a node only bridges a gap between two bones, as in MakeHuman's BVH files.
    pub fn is_spacer(&self, node: usize) -> bool {
        self.name(node).starts_with("__")
    }

    /// All that a node carries, the nearest first.
    pub fn below(&self, node: usize) -> Vec<usize> {
        let (mut below, mut next) = (self.children[node].clone(), 0);
        while let Some(&node) = below.get(next) {
            below.extend(&self.children[node]);
            next += 1;
        }
        below
    }

    pub fn carries(&self, top: usize, node: usize) -> bool {
        upward(&self.model.skeleton, node).skip(1).any(|above| above == top)
    }

    /// The nodes strictly between two, from the top down. Empty if `top` does not carry `bottom`.
    pub fn between(&self, top: usize, bottom: usize) -> Vec<usize> {
        let mut chain: Vec<usize> = upward(&self.model.skeleton, bottom).skip(1).collect();
        chain.truncate(chain.iter().position(|&node| node == top).unwrap_or(0));
        chain.reverse();
        chain
    }

    pub fn distance(&self, from: usize, to: usize) -> f32 {
        self.positions[from].distance(self.positions[to])
    }
}

/// The node itself, its parent, and so on.
pub(super) fn upward(skeleton: &Skeleton, node: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(node), |&node| skeleton.bones()[node].parent)
}

pub(super) fn matrix(skeleton: &Skeleton, pose: &[Transform], node: usize) -> Affine3A {
    upward(skeleton, node).fold(Affine3A::IDENTITY, |below, node| local(&pose[node]) * below)
}

pub(super) fn position(skeleton: &Skeleton, pose: &[Transform], node: usize) -> Vec3 {
    point(skeleton, pose, node, Vec3::ZERO)
}

/// Where a point of a node's own space is in the scene.
pub(super) fn point(skeleton: &Skeleton, pose: &[Transform], node: usize, local: Vec3) -> Vec3 {
    upward(skeleton, node).fold(local, |point, node| {
        let Transform { translation, rotation, scale } = pose[node];
        Vec3::from(translation) + unit(&rotation) * (Vec3::from(scale) * point)
    })
}

fn local(transform: &Transform) -> Affine3A {
    let Transform { translation, rotation, scale } = *transform;
    Affine3A::from_scale_rotation_translation(scale.into(), unit(&rotation), translation.into())
}

pub(super) fn orientation(skeleton: &Skeleton, pose: &[Transform], node: usize) -> Quat {
    let turn = |below, node: usize| unit(&pose[node].rotation) * half_turn(skeleton, node) * below;
    upward(skeleton, node).fold(Quat::IDENTITY, turn).normalize()
}

/// A scale of mixed signs is a half turn about its odd axis, times a sign that commutes with every rotation.
fn half_turn(skeleton: &Skeleton, node: usize) -> Quat {
    match skeleton.bones()[node].rest.scale.map(f32::is_sign_negative) {
        [x, y, z] if x == y && y == z => Quat::IDENTITY,
        [_, y, z] if y == z => Quat::from_xyzw(1.0, 0.0, 0.0, 0.0),
        [x, _, z] if x == z => Quat::from_xyzw(0.0, 1.0, 0.0, 0.0),
        _ => Quat::from_xyzw(0.0, 0.0, 1.0, 0.0),
    }
}

/// Gives a node this orientation in scene space.
pub(super) fn orient(skeleton: &Skeleton, pose: &mut [Transform], node: usize, wanted: Quat) {
    let above = skeleton.bones()[node].parent.map_or(Quat::IDENTITY, |parent| orientation(skeleton, pose, parent));
    let rotation = (above.inverse() * wanted * half_turn(skeleton, node).inverse()).normalize();
    if rotation.is_finite() {
        let is_far_side = rotation.dot(Quat::from_array(pose[node].rotation)) < 0.0;
        pose[node].rotation = if is_far_side { -rotation } else { rotation }.into();
    }
}

/// Brings a node to this point in scene space, unless its parent is scaled to nothing.
pub(super) fn place(skeleton: &Skeleton, pose: &mut [Transform], node: usize, wanted: Vec3) {
    let above = skeleton.bones()[node].parent.map_or(Affine3A::IDENTITY, |parent| matrix(skeleton, pose, parent));
    let translation = above.inverse().transform_point3(wanted);
    if translation.is_finite() {
        pose[node].translation = translation.into();
    }
}
