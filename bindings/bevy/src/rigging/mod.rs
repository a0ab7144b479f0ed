//! Finds the humanoid in a `Marionette`'s entities, and gives it a `Puppet`.

mod hierarchy;
mod meshes;
pub(crate) mod vrm;

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use bevy::asset::AssetLoadError;
use bevy::prelude::*;
use bevy::world_serialization::WorldInstanceReady;
use humanoid::{Humanoid, ModelDef, ModelError, Pose};
use spring_rig::{Joint, Skeleton, SkeletonError};

use crate::bones::Bones;
use crate::{Cast, Puppet};
use hierarchy::{Hierarchy, Tree};
use meshes::Meshes;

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
    #[error("{0} (Marionette::with_bone gives a joint its bone)")]
    Model(#[from] ModelError),
    #[error(transparent)]
    Skeleton(#[from] SkeletonError),
}

/// A humanoid and what it was made from. Characters of one model share it, so a crowd is searched and measured once.
#[derive(Debug)]
pub(crate) struct Model {
    pub humanoid: Humanoid,
    settings: Marionette,
    meshes: Vec<AssetId<Mesh>>,
}

type Waiting = (Without<Puppet>, Without<Refused>);

pub(crate) fn rig_new(
    waiting: Query<(Entity, NameOrEntity, &Marionette), Waiting>,
    hierarchy: Hierarchy,
    meshes: Meshes,
    cast: Res<Cast>,
    helper: TransformHelper,
    mut models: Local<Vec<Weak<Model>>>,
    mut commands: Commands,
) {
    models.retain(|model| model.strong_count() > 0);
    for (entity, name, settings) in &waiting {
        let Some(tree) = hierarchy.tree(entity) else { continue };
        match model(&tree, settings, &meshes, &mut models) {
            Ok(model) => {
                // Only with a model that is new.
                let warnings = model.humanoid.warnings().iter().filter(|_| Arc::strong_count(&model) == 1);
                warnings.for_each(|warning| warn!("Marionette {name}: {warning}"));
                let placement = helper.compute_global_transform(entity).unwrap_or_default();
                let bones = Bones::new(tree.entities, Pose { bones: tree.pose, ..model.humanoid.rest_pose() });
                commands.entity(entity).try_insert(Puppet::new(&cast, model, bones, &placement));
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

fn model(
    tree: &Tree,
    settings: &Marionette,
    assets: &Meshes,
    known: &mut Vec<Weak<Model>>,
) -> Result<Arc<Model>, Cause> {
    if tree.bones.is_empty() {
        return Err(Cause::NoBones);
    }
    let meshes = assets.ids(tree);
    let is_same = |model: &Arc<Model>| {
        model.meshes == meshes && model.settings == *settings && model.humanoid.model().skeleton.bones() == tree.bones
    };
    if let Some(model) = known.iter().filter_map(Weak::upgrade).find(is_same) {
        return Ok(model);
    }

    let mut fixed = BTreeMap::new();
    for (&joint, name) in &settings.bones {
        fixed.insert(joint, name.as_deref().map(|name| bone_named(tree, joint, name)).transpose()?);
    }
    let mut definition = ModelDef::new(Skeleton::new(tree.bones.clone())?);
    definition.up = Some(settings.up.to_array());
    assets.describe(tree, &mut definition);
    let model = Arc::new(Model { humanoid: Humanoid::new(definition, &fixed)?, settings: settings.clone(), meshes });
    known.push(Arc::downgrade(&model));
    Ok(model)
}

fn bone_named(tree: &Tree, joint: Joint, name: &str) -> Result<usize, Cause> {
    let named: Vec<usize> = (0..tree.bones.len()).filter(|&bone| tree.bones[bone].name == name).collect();
    match named[..] {
        [bone] => Ok(bone),
        _ => Err(Cause::NotOneBone { joint, name: name.into(), count: named.len() }),
    }
}
