//! Finds the humanoid in a `Marionette`'s entities, and gives it a `Puppet`.

mod hierarchy;
mod skin;

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use bevy::asset::AssetLoadError;
use bevy::prelude::*;
use bevy::world_serialization::WorldInstanceReady;
use spring_rig::{Hints, Joint, NotHumanoid, Refusal, Rig, RigDef, RigError, Skeleton, SkeletonError};

use crate::bones::Bones;
use crate::puppet::Puppet;
use hierarchy::{Figure, Hierarchy};
use skin::Skins;

/// Makes a character of the entities below this one. Its scene may be loading, or already playing a clip.
///
/// The entity gets a [`Puppet`], or [`Refused`] if no humanoid is found. Inserting it again starts afresh, and removing
/// it leaves the bones on their base pose.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(immutable)]
#[require(Transform)]
pub struct Marionette {
    bones: BTreeMap<Joint, Option<String>>,
    up: Dir3,
}

impl Default for Marionette {
    fn default() -> Marionette {
        Marionette { bones: BTreeMap::new(), up: Dir3::Y }
    }
}

impl Marionette {
    /// Gives a joint the bone of this `Name`. The joints that are not given are still found.
    pub fn with_bone(mut self, joint: Joint, name: impl Into<String>) -> Marionette {
        self.bones.insert(joint, Some(name.into()));
        self
    }

    /// Says that the character has no bone for an [optional](Joint::is_optional) joint.
    pub fn without_bone(mut self, joint: Joint) -> Marionette {
        self.bones.insert(joint, None);
        self
    }

    /// Which way is up in the entity's own space, for a model that does not follow glTF's +Y.
    pub fn with_up(self, up: Dir3) -> Marionette {
        Marionette { up, ..self }
    }
}

/// Why a [`Marionette`] has no [`Puppet`]. Its text is also logged, once.
#[derive(Component, Debug, thiserror::Error)]
#[error(transparent)]
pub struct Refused(Cause);

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("its scene did not load: {0}")]
    NotLoaded(Arc<AssetLoadError>),
    #[error("it has no bones below it; the component belongs on the entity with the WorldAssetRoot")]
    NoBones,
    #[error("{joint} is given the bone {name:?}, but {count} entities below it have that name")]
    NotOneBone { joint: Joint, name: String, count: usize },
    #[error("{0}; if it is a humanoid, name its bones with Marionette::with_bone")]
    NotFound(NotHumanoid),
    #[error(transparent)]
    BadMap(NotHumanoid),
    #[error(transparent)]
    Skeleton(#[from] SkeletonError),
    #[error(transparent)]
    Rig(#[from] RigError),
}

/// A rig and what it was made from. Characters of one model share it, so a crowd is searched and measured once.
#[derive(Debug)]
pub(crate) struct Model {
    pub rig: Rig,
    settings: Marionette,
    meshes: Vec<AssetId<Mesh>>,
}

type Waiting = (Without<Puppet>, Without<Refused>);

pub(crate) fn rig_new(
    waiting: Query<(Entity, NameOrEntity, &Marionette), Waiting>,
    hierarchy: Hierarchy,
    skins: Skins,
    helper: TransformHelper,
    mut models: Local<Vec<Weak<Model>>>,
    mut commands: Commands,
) {
    models.retain(|model| model.strong_count() > 0);
    for (entity, name, settings) in &waiting {
        let Some(figure) = hierarchy.figure(entity) else { continue };
        match model(&figure, settings, &skins, &mut models) {
            Ok((model, warnings)) => {
                warnings.iter().for_each(|warning| warn!("Marionette {name}: {warning}"));
                let placement = helper.compute_global_transform(entity).unwrap_or_default();
                let bones = Bones::new(figure.entities, figure.pose);
                commands.entity(entity).try_insert(Puppet::new(model, bones, &placement));
            }
            Err(cause) => {
                let cause = hierarchy.load_error(entity).map_or(cause, Cause::NotLoaded);
                error!("Marionette {name} cannot be moved: {cause}");
                commands.entity(entity).try_insert(Refused(cause));
            }
        }
    }
}

pub(crate) fn forget(discard: On<Discard, Marionette>, mut commands: Commands) {
    commands.entity(discard.entity).try_remove::<(Puppet, Refused)>();
}

/// A new scene may bring the humanoid that was lacking.
pub(crate) fn reconsider(
    ready: On<WorldInstanceReady>,
    parents: Query<&ChildOf>,
    refused: Query<Entity, With<Refused>>,
    mut commands: Commands,
) {
    for entity in refused.iter_many(parents.iter_ancestors(ready.entity).chain([ready.entity])) {
        commands.entity(entity).try_remove::<Refused>();
    }
}

/// Warnings come only with a model that is new.
fn model(
    figure: &Figure,
    settings: &Marionette,
    skins: &Skins,
    known: &mut Vec<Weak<Model>>,
) -> Result<(Arc<Model>, Vec<String>), Cause> {
    if figure.bones.is_empty() {
        return Err(Cause::NoBones);
    }
    let meshes = skins.mesh_ids(figure);
    let is_same = |model: &Arc<Model>| {
        model.meshes == meshes && model.settings == *settings && model.rig.definition().skeleton.bones() == figure.bones
    };
    if let Some(model) = known.iter().filter_map(Weak::upgrade).find(is_same) {
        return Ok((model, Vec::new()));
    }

    let mut hints = Hints::default();
    hints.up = Some(settings.up.to_array());
    hints.skin_weights = skins.weights(figure);
    hints.bind_pose = skins.bind_pose(figure);
    for (&joint, name) in &settings.bones {
        hints.fixed.insert(joint, name.as_deref().map(|name| bone_named(figure, joint, name)).transpose()?);
    }
    let found = RigDef::find(&Skeleton::new(figure.bones.clone())?, &hints).map_err(|error| match error.reason {
        Refusal::Missing(_) | Refusal::Stooped => Cause::NotFound(error),
        _ => Cause::BadMap(error),
    })?;
    let model = Arc::new(Model { rig: Rig::new(&found.definition)?, settings: settings.clone(), meshes });
    known.push(Arc::downgrade(&model));
    Ok((model, found.warnings))
}

fn bone_named(figure: &Figure, joint: Joint, name: &str) -> Result<usize, Cause> {
    let named: Vec<usize> = (0..figure.bones.len()).filter(|&bone| figure.bones[bone].name == name).collect();
    match named[..] {
        [bone] => Ok(bone),
        _ => Err(Cause::NotOneBone { joint, name: name.into(), count: named.len() }),
    }
}
