//! What an expression does to the vertices, where its name does not tell.

use glam::Vec3;

use super::{Bind, Expression};
use crate::{Instance, ModelDef, Primitive};

/// The binds of an expression that are measured, since each is a pass over a mesh. A blink has two or three.
const MOST_MEASURED: usize = 12;
/// Of a target's largest shift. Less is an exporter's rounding.
const STILL: f32 = 0.02;

impl Expression {
    /// How much of what `other` does this one does too, from 0 to 1: the projection of its shifts onto the other's.
    pub(crate) fn share_of(&self, other: &Expression, model: &ModelDef) -> f32 {
        let whole = dot(other, other, model);
        Some(dot(self, other, model) / whole)
            .filter(|share| share.is_finite())
            .map_or(0.0, |share| share.clamp(0.0, 1.0))
    }

    /// Without the morph targets that move what these bones move.
    pub(crate) fn sparing(&self, bones: &[usize], model: &ModelDef) -> Expression {
        let spares = |bind: &Bind| instance(bind, model).is_none_or(|instance| !moves(bind, instance, bones, model));
        Expression { binds: self.binds.iter().copied().take(MOST_MEASURED).filter(spares).collect(), ..self.clone() }
    }
}

fn instance<'a>(bind: &Bind, model: &'a ModelDef) -> Option<&'a Instance> {
    model.all_instances().find(|instance| instance.node == bind.node)
}

fn shifts<'a>(primitive: &'a Primitive, bind: &Bind) -> impl Iterator<Item = Vec3> + Clone + use<'a> {
    primitive.targets.get(bind.target).into_iter().flat_map(|target| &target.positions).map(|&shift| shift.into())
}

fn dot(first: &Expression, second: &Expression, model: &ModelDef) -> f32 {
    let mut sum = 0.0;
    for a in first.binds.iter().take(MOST_MEASURED) {
        let primitives = instance(a, model).map_or(&[][..], |instance| &model.meshes[instance.mesh].primitives);
        for b in second.binds.iter().take(MOST_MEASURED).filter(|b| b.node == a.node) {
            let pairs = primitives.iter().flat_map(|primitive| shifts(primitive, a).zip(shifts(primitive, b)));
            sum += a.weight * b.weight * pairs.map(|(a, b)| a.dot(b)).sum::<f32>();
        }
    }
    sum
}

fn moves(bind: &Bind, instance: &Instance, bones: &[usize], model: &ModelDef) -> bool {
    let Some(skin) = instance.skin else {
        return model.skeleton.lineage(instance.node).any(|node| bones.contains(&node));
    };
    let is_bone =
        |joint: u16| model.skins[skin].joints.get(usize::from(joint)).is_some_and(|node| bones.contains(node));
    let primitives = &model.meshes[instance.mesh].primitives;
    let largest = primitives.iter().flat_map(|primitive| shifts(primitive, bind)).map(Vec3::length).fold(0.0, f32::max);
    let mut vertices = primitives.iter().flat_map(|primitive| shifts(primitive, bind).zip(&primitive.influences));
    vertices.any(|(shift, held)| {
        shift.length() > STILL * largest
            && held.joints.iter().zip(held.weights).any(|(&joint, weight)| weight > 0.5 && is_bone(joint))
    })
}
