//! Each frame's work on the puppets, in its order.

use bevy::prelude::*;
use spring_rig::{Joint, StepError, step_crowd};

use crate::puppet::Puppet;

pub(crate) fn restore_bases(mut puppets: Query<&mut Puppet>, mut transforms: Query<&mut Transform>) {
    for mut puppet in puppets.iter_mut().filter(|puppet| puppet.bones.is_overlaid()) {
        puppet.bones.restore(&mut transforms);
    }
}

pub(crate) fn restore_removed(
    removal: On<Remove, Puppet>,
    mut puppets: Query<&mut Puppet>,
    mut transforms: Query<&mut Transform>,
) {
    if let Ok(mut puppet) = puppets.get_mut(removal.entity) {
        puppet.bones.restore(&mut transforms);
    }
}

/// Sleepers are read too, so that their balls can be asked for and picked.
pub(crate) fn read_bases(
    time: Res<Time>,
    mut puppets: Query<(Entity, &mut Puppet, &GlobalTransform)>,
    transforms: Query<&Transform>,
    helper: TransformHelper,
    commands: ParallelCommands,
) {
    puppets.par_iter_mut().for_each(|(entity, mut puppet, last_frame)| {
        let puppet = puppet.bypass_change_detection();
        // Shapes are met from the last pose, which reading the bones overwrites.
        puppet.place(&helper.compute_global_transform(entity).unwrap_or(*last_frame), time.delta_secs());
        puppet.bones.read(&transforms);
        // Its scene was exchanged or reloaded. With no puppet, the character is rigged afresh.
        if Joint::ALL.into_iter().filter_map(|joint| puppet.bone(joint)).any(|bone| !transforms.contains(bone)) {
            commands.command_scope(|mut commands| {
                commands.entity(entity).try_remove::<Puppet>();
            });
        }
    });
}

pub(crate) fn step_awake(
    time: Res<Time>,
    mut puppets: Query<(Entity, &mut Puppet)>,
    mut transforms: Query<&mut Transform>,
    mut awake: Local<Vec<Entity>>,
    mut last_refusal: Local<Option<(Entity, StepError)>>,
) {
    awake.clear();
    let crowd = puppets.iter_mut().filter(|(_, puppet)| !puppet.is_asleep()).map(|(entity, puppet)| {
        awake.push(entity);
        puppet.into_inner().as_crowd_member()
    });
    let refusal = step_crowd(time.delta_secs(), crowd).err().map(|refusal| (awake[refusal.index], refusal.error));
    if let Some((entity, error)) = refusal.filter(|_| refusal != *last_refusal) {
        let bone = match (error, puppets.get(entity)) {
            (StepError::BadBase { bone }, Ok((_, puppet))) => format!(" (entity {})", puppet.bones.entities[bone]),
            _ => String::new(),
        };
        warn!("Marionette {entity} shows its base pose, since {error}{bone}");
    }
    *last_refusal = refusal;

    let mut stepped = puppets.iter_many_mut(awake.iter());
    while let Some((_, mut puppet)) = stepped.fetch_next() {
        puppet.bones.overlay(&mut transforms);
    }
}
