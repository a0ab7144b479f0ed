//! Reads how the hips have turned where the thighs do not hang straight from their bone.

use glam::{Quat, Vec3};

use super::HumanBone::{Head, Hips, LeftUpperLeg};
use super::Nodes;
use super::t_pose::arc;
use super::tree::Tree;

#[derive(Debug, Default)]
pub(super) struct Pelvis {
    /// A bone below the hips that carries both legs and no more, as in Daz, Humanoid Creator and MikuMikuDance rigs,
    /// with its standing orientation.
    second: Option<(usize, Quat)>,
    /// From the right hip joint to the left when standing, if other bones can move them.
    line: Option<Vec3>,
}

impl Pelvis {
    pub fn of(tree: &Tree, nodes: &Nodes) -> Pelvis {
        let bones = [Hips, Head, LeftUpperLeg, LeftUpperLeg.opposite()].map(|bone| nodes[bone as usize]);
        let [Some(hips), Some(head), Some(left), Some(right)] = bones else { return Pelvis::default() };
        let fork = tree.model.skeleton.fork(&[left, right]);
        let second = fork.filter(|&fork| tree.carries(hips, fork) && !tree.carries(fork, head));
        let is_rigid = [left, right].iter().all(|&thigh| tree.parent(thigh) == Some(hips));
        Pelvis {
            second: second.map(|node| (node, tree.orientation(node))),
            line: (!is_rigid).then(|| tree.positions[left] - tree.positions[right]),
        }
    }

    /// `own` is the turn of the hips' own bone, `orientation` gives a node's, and `line` is as it is now.
    pub fn turn(&self, own: Quat, orientation: impl Fn(usize) -> Quat, line: Vec3) -> Quat {
        let turn = self.second.map_or(own, |(node, standing)| orientation(node) * standing.inverse());
        self.line.map_or(turn, |standing| arc(turn * standing, line) * turn)
    }
}
