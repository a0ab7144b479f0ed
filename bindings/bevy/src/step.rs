//! Each frame's work on the puppets, in its order.

use bevy::prelude::*;
use spring_rig::Joint;

use crate::bones::{Nodes, NodesMut};
use crate::{Cast, Puppet};

pub(crate) fn restore_bases(mut puppets: Query<&mut Puppet>, mut nodes: NodesMut) {
    for mut puppet in puppets.iter_mut().filter(|puppet| puppet.bones.is_overlaid) {
        puppet.bones.restore(&mut nodes);
    }
}

pub(crate) fn restore_removed(removal: On<Remove, Puppet>, mut puppets: Query<&mut Puppet>, mut nodes: NodesMut) {
    if let Ok(mut puppet) = puppets.get_mut(removal.entity) {
        puppet.bones.restore(&mut nodes);
    }
}

/// Sleepers are read too, so that their balls can be asked for and picked.
pub(crate) fn read_bases(
    time: Res<Time>,
    mut puppets: Query<(Entity, &mut Puppet, &GlobalTransform)>,
    nodes: Nodes,
    helper: TransformHelper,
    commands: ParallelCommands,
) {
    puppets.par_iter_mut().for_each(|(entity, mut puppet, last_frame)| {
        let puppet = puppet.bypass_change_detection();
        puppet.bones.read(&nodes);
        let outcome =
            puppet.prepare(&helper.compute_global_transform(entity).unwrap_or(*last_frame), time.delta_secs());
        if !std::mem::replace(&mut puppet.has_bad_base, outcome.is_err())
            && let Err(error) = outcome
        {
            let is_bad = |&&bone: &&Entity| nodes.get(bone).is_ok_and(|(transform, _)| !transform.is_finite());
            let bone = puppet.bones.entities.iter().find(is_bad).map(|bone| format!(" (entity {bone})"));
            warn!("Marionette {entity} shows its base pose: {error}{}", bone.unwrap_or_default());
        }
        // Its scene was exchanged or reloaded. With no puppet, the character is rigged afresh.
        if Joint::ALL.into_iter().filter_map(|joint| puppet.bone(joint)).any(|bone| !nodes.contains(bone)) {
            commands.command_scope(|mut commands| _ = commands.entity(entity).try_remove::<Puppet>());
        }
    });
}

pub(crate) fn step(
    time: Res<Time>,
    cast: ResMut<Cast>,
    mut puppets: Query<&mut Puppet>,
    mut nodes: NodesMut,
    mut last_refusal: Local<Option<String>>,
) {
    let mut world = cast.world();
    let refusal = world.step(time.delta_secs_f64()).err().map(|error| error.to_string());
    if let Some(error) = refusal.as_ref().filter(|_| refusal != *last_refusal) {
        warn!("Marionette: {error}");
    }
    *last_refusal = refusal;
    for mut puppet in &mut puppets {
        let pose = world.pose(puppet.id);
        if !puppet.has_bad_base && *pose != puppet.bones.base {
            puppet.bones.overlay(pose, &mut nodes);
        }
    }
}
