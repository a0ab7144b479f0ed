//! Carries poses between the world and the bones' `Transform`s and `MorphWeights`.

use bevy::prelude::*;
use spring_rig::Transform as Local;
use world::Pose;

pub(crate) type Nodes<'w, 's> = Query<'w, 's, (&'static Transform, Option<&'static MorphWeights>)>;
pub(crate) type NodesMut<'w, 's> = Query<'w, 's, (&'static mut Transform, Option<&'static mut MorphWeights>)>;

/// A character's bone entities, with the pose that they were given and the pose that they show.
#[derive(Debug)]
pub(crate) struct Bones {
    pub entities: Vec<Entity>,
    pub base: Pose,
    pub pose: Pose,
    /// Whether the entities hold `pose`, and not `base`.
    pub is_overlaid: bool,
}

impl Bones {
    pub fn new(entities: Vec<Entity>, base: Pose) -> Bones {
        Bones { entities, pose: base.clone(), base, is_overlaid: false }
    }

    /// Takes what the entities hold as both poses. One that is gone, such as a dropped prop, keeps its last.
    pub fn read(&mut self, nodes: &Nodes) {
        for ((&entity, bone), weights) in self.entities.iter().zip(&mut self.base.bones).zip(&mut self.base.weights) {
            let Ok((transform, morphs)) = nodes.get(entity) else { continue };
            *bone = to_solver(transform);
            weights.iter_mut().zip(morphs.map_or(&[][..], MorphWeights::weights)).for_each(|(own, now)| *own = *now);
        }
        self.pose.clone_from(&self.base);
    }

    pub fn overlay(&mut self, pose: &Pose, nodes: &mut NodesMut) {
        self.pose.clone_from(pose);
        exchange(&self.entities, &self.base, &self.pose, nodes);
        self.is_overlaid = true;
    }

    /// Without this, a bone that no clip animates would offer the last output as the next base, and drift.
    pub fn restore(&mut self, nodes: &mut NodesMut) {
        if std::mem::take(&mut self.is_overlaid) {
            exchange(&self.entities, &self.pose, &self.base, nodes);
        }
    }
}

/// Touches only what differs, and leaves alone a part that someone else has written since. The world never scales.
fn exchange(entities: &[Entity], old: &Pose, new: &Pose, nodes: &mut NodesMut) {
    let differs = |&(at, _): &(usize, _)| old.bones[at] != new.bones[at] || old.weights[at] != new.weights[at];
    for (at, &entity) in entities.iter().enumerate().filter(differs) {
        let Ok((mut transform, morphs)) = nodes.get_mut(entity) else { continue };
        if transform.translation.to_array() == old.bones[at].translation {
            transform.translation = new.bones[at].translation.into();
        }
        if transform.rotation.to_array() == old.bones[at].rotation {
            transform.rotation = Quat::from_array(new.bones[at].rotation);
        }
        let weights = morphs.into_iter().flat_map(|morphs| morphs.into_inner().weights_mut());
        for ((weight, old), new) in weights.zip(&old.weights[at]).zip(&new.weights[at]) {
            if weight == old {
                *weight = *new;
            }
        }
    }
}

pub(crate) fn to_solver(transform: &Transform) -> Local {
    Local {
        translation: transform.translation.into(),
        rotation: transform.rotation.into(),
        scale: transform.scale.into(),
    }
}
