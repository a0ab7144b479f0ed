//! `VRMC_node_constraint`: a node that turns as another does, or points at it.

use glam::{Quat, Vec3};
use marionette_plain_words::loose::{index, number};
use serde_json::Value;
use spring_rig::kinematics::{matrix, position};
use spring_rig::{Skeleton, Transform};

use crate::arc;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Constraint {
    pub node: usize,
    pub source: usize,
    kind: Kind,
    weight: f32,
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Rotation,
    /// Each has an axis of the node's own.
    Roll(Vec3),
    Aim(Vec3),
}

impl Constraint {
    /// An avatar has a dozen, for its twist bones and sleeves.
    pub const MOST: usize = 1_024;

    /// From a node's `extensions`.
    pub fn read(node: usize, extensions: &Value) -> Option<Constraint> {
        let stated = &extensions["VRMC_node_constraint"]["constraint"];
        let (name, spec) =
            ["rotation", "roll", "aim"].map(|it| (it, &stated[it])).into_iter().find(|it| it.1.is_object())?;
        let axis = |field: &str| {
            let word = spec[field].as_str()?;
            let axis = Vec3::AXES[['X', 'Y', 'Z'].into_iter().position(|letter| word.ends_with(letter))?];
            Some(if word.starts_with("Negative") { -axis } else { axis })
        };
        let kind = match name {
            "roll" => Kind::Roll(axis("rollAxis")?),
            "aim" => Kind::Aim(axis("aimAxis")?),
            _ => Kind::Rotation,
        };
        let weight = number(&spec["weight"]).unwrap_or(1.0).clamp(0.0, 1.0);
        Some(Constraint { node, source: index(&spec["source"])?, kind, weight })
    }

    /// Each after those that it depends on. Those in a cycle, which the format forbids, are left out.
    pub fn in_order(all: &[Constraint], skeleton: &Skeleton) -> Vec<Constraint> {
        let needs = |one: &Constraint, other: &Constraint| match one.kind {
            Kind::Aim(_) => {
                let is_above = other.node != one.node && skeleton.carries(other.node, one.node);
                is_above || other.node != one.source && skeleton.carries(other.node, one.source)
            }
            _ => other.node == one.source,
        };
        let mut waits: Vec<usize> =
            all.iter().map(|one| all.iter().filter(|other| needs(one, other)).count()).collect();
        let mut ordered = Vec::new();
        while let Some(next) = waits.iter().position(|&count| count == 0) {
            waits[next] = usize::MAX;
            waits.iter_mut().zip(all).for_each(|(count, one)| *count -= usize::from(needs(one, &all[next])));
            ordered.push(all[next]);
        }
        ordered
    }

    pub fn apply(&self, skeleton: &Skeleton, pose: &mut [Transform]) {
        let [own, source] = [self.node, self.source].map(|node| skeleton.bones()[node].rest);
        let (rest, now) = (own.quat(), pose[self.source].quat());
        let wanted = match self.kind {
            Kind::Rotation | Kind::Roll(_) if pose[self.source].rotation == source.rotation => {
                return pose[self.node].rotation = own.rotation;
            }
            Kind::Rotation => rest * source.quat().inverse() * now,
            Kind::Roll(axis) => {
                let turn = rest.inverse() * now * source.quat().inverse() * rest;
                rest * arc(turn * axis, axis) * turn
            }
            Kind::Aim(axis) => {
                let target = position(skeleton, pose, self.source);
                let above = skeleton.parent(self.node).map(|parent| matrix(skeleton, pose, parent));
                let in_parent = above.map_or(target, |above| above.inverse().transform_point3(target));
                arc(rest * axis, in_parent - Vec3::from(pose[self.node].translation)) * rest
            }
        };
        pose[self.node].rotation = Quat::slerp(rest, wanted, self.weight).normalize().into();
    }
}
