//! Carries poses between the bones' `Transform`s and the solver.

use bevy::prelude::*;
use spring_rig::Transform as Local;

/// A character's bone entities, with the pose that they were given and the pose that they show.
#[derive(Debug)]
pub(crate) struct Bones {
    pub entities: Vec<Entity>,
    pub base: Vec<Local>,
    pub pose: Vec<Local>,
    /// Whether the entities hold `pose`, and not `base`.
    overlaid: bool,
}

impl Bones {
    pub fn new(entities: Vec<Entity>, base: Vec<Local>) -> Bones {
        Bones { entities, pose: base.clone(), base, overlaid: false }
    }

    /// Takes the entities' transforms as both poses. One that is gone, such as a dropped prop, keeps its last.
    pub fn read(&mut self, transforms: &Query<&Transform>) {
        for (&entity, base) in self.entities.iter().zip(&mut self.base) {
            if let Ok(transform) = transforms.get(entity) {
                *base = to_solver(transform);
            }
        }
        self.pose.copy_from_slice(&self.base);
    }

    pub fn is_overlaid(&self) -> bool {
        self.overlaid
    }

    pub fn overlay(&mut self, transforms: &mut Query<&mut Transform>) {
        exchange(&self.entities, &self.base, &self.pose, transforms);
        self.overlaid = true;
    }

    /// Without this, a bone that no clip animates would offer the last output as the next base, and drift.
    pub fn restore(&mut self, transforms: &mut Query<&mut Transform>) {
        if std::mem::take(&mut self.overlaid) {
            exchange(&self.entities, &self.pose, &self.base, transforms);
        }
    }
}

/// Touches only bones that differ, and leaves alone a part that someone else has written since. The solver never scales.
fn exchange(entities: &[Entity], old: &[Local], new: &[Local], transforms: &mut Query<&mut Transform>) {
    for ((&entity, old), new) in entities.iter().zip(old).zip(new) {
        if old != new
            && let Ok(mut transform) = transforms.get_mut(entity)
        {
            if transform.translation.to_array() == old.translation {
                transform.translation = new.translation.into();
            }
            if transform.rotation.to_array() == old.rotation {
                transform.rotation = Quat::from_array(new.rotation);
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
