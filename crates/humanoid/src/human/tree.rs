//! A character's nodes as it stands.

use std::ops::Mul;

use glam::{Mat3, Quat, Vec3};
use spring_rig::Rig;
use spring_rig::kinematics::orientation;
use spring_rig::names::Detail;

use crate::ModelDef;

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
        let (skeleton, has_mesh) = (&model.skeleton, model.mesh_nodes());
        let matrices = skeleton.matrices(&rig.definition().standing);
        let positions = matrices.iter().map(|matrix| to_body * matrix.w_axis.truncate()).collect();
        let is_bone = |node: &usize| !has_mesh[*node] || !skeleton.children(*node).is_empty();
        let children =
            (0..matrices.len()).map(|node| skeleton.children(node).iter().copied().filter(is_bone).collect());
        Tree { model, rig, to_body, positions, children: children.collect() }
    }

    pub fn orientation(&self, node: usize) -> Quat {
        self.to_body * orientation(&self.model.skeleton, &self.rig.definition().standing, node)
    }

    pub fn parent(&self, node: usize) -> Option<usize> {
        self.model.skeleton.parent(node)
    }

    pub fn name(&self, node: usize) -> &str {
        &self.model.skeleton.bones()[node].name
    }

    /// Whether a node is named as the marker at the end of a chain.
    pub fn is_end(&self, node: usize) -> bool {
        self.children[node].is_empty() && Detail::End.is_in(self.name(node))
    }

    /// Whether it is neither that, nor a spacer.
    pub fn is_bone(&self, node: usize) -> bool {
        !self.is_end(node) && !Detail::Spacer.is_in(self.name(node))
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
        top != node && self.model.skeleton.carries(top, node)
    }

    pub fn distance(&self, from: usize, to: usize) -> f32 {
        self.positions[from].distance(self.positions[to])
    }
}
