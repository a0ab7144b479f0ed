//! Reads the entities below a character as a skeleton.

use std::sync::Arc;

use bevy::asset::{AssetLoadError, LoadState};
use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::world_serialization::{WorldInstance, WorldInstanceSpawner};
use spring_rig::Bone;

use super::Marionette;
use crate::bones::to_solver;

/// Parents come before their children.
#[derive(Default)]
pub(super) struct Tree {
    pub entities: Vec<Entity>,
    pub bones: Vec<Bone>,
    /// The bones' transforms now, which may be in mid-clip.
    pub pose: Vec<spring_rig::Transform>,
    /// Each entity with a mesh, and the bone that it is or hangs from.
    pub meshes: Vec<(Entity, Option<usize>)>,
}

/// A scene's transforms as its file has them, by a node's name and its parent's. `None` where two nodes share both.
type Authored<'a> = HashMap<(&'a str, &'a str), Option<&'a Transform>>;

/// The resources are optional, since an app that spawns its own bones needs no assets.
#[derive(SystemParam)]
pub(crate) struct Hierarchy<'w, 's> {
    /// A rider is a character of its own.
    nodes: Query<'w, 's, (&'static Transform, Has<Mesh3d>), Without<Marionette>>,
    meshes: Query<'w, 's, (), With<Mesh3d>>,
    names: Query<'w, 's, &'static Name>,
    children: Query<'w, 's, &'static Children>,
    parents: Query<'w, 's, &'static ChildOf>,
    scene_roots: Query<'w, 's, (&'static WorldAssetRoot, Option<&'static WorldInstance>)>,
    scenes: Option<Res<'w, Assets<WorldAsset>>>,
    spawner: Option<Res<'w, WorldInstanceSpawner>>,
    server: Option<Res<'w, AssetServer>>,
}

impl Hierarchy<'_, '_> {
    /// `None` while a scene on or below the character is still to come.
    pub(super) fn tree(&self, character: Entity) -> Option<Tree> {
        if self.children.iter_descendants(character).chain([character]).any(|entity| self.is_loading(entity)) {
            return None;
        }
        let mut above = std::iter::once(character).chain(self.parents.iter_ancestors(character));
        let mut scenes = vec![above.find_map(|entity| self.authored(entity)).unwrap_or_default()];
        let mut tree = Tree::default();
        let mut pending = vec![(character, None, 0)];
        while let Some((holder, parent, scene)) = pending.pop() {
            for &entity in self.children.get(holder).into_iter().flatten() {
                let Ok((transform, has_mesh)) = self.nodes.get(entity) else { continue };
                // Bevy hangs a node's primitives from it. Only in a figure built of meshes is each of them a bone.
                if has_mesh && !self.children.contains(entity) && !self.meshes.contains(holder) {
                    tree.meshes.push((entity, parent));
                    continue;
                }
                let (bone, name) = (tree.bones.len(), self.name(entity));
                let rest = scenes[scene].get(&(name, self.name(holder))).copied().flatten().unwrap_or(transform);
                tree.entities.push(entity);
                tree.bones.push(Bone { name: name.into(), parent, rest: to_solver(rest) });
                tree.pose.push(to_solver(transform));
                tree.meshes.extend(has_mesh.then_some((entity, Some(bone))));
                let inner_scene = self.authored(entity).map(|inner| {
                    scenes.push(inner);
                    scenes.len() - 1
                });
                pending.push((entity, Some(bone), inner_scene.unwrap_or(scene)));
            }
        }
        Some(tree)
    }

    /// Why a scene on or below the character did not load.
    pub(super) fn load_error(&self, character: Entity) -> Option<Arc<AssetLoadError>> {
        self.children.iter_descendants(character).chain([character]).find_map(|entity| self.failure(entity))
    }

    fn failure(&self, scene_root: Entity) -> Option<Arc<AssetLoadError>> {
        match self.server.as_ref()?.load_state(self.scene_roots.get(scene_root).ok()?.0.id()) {
            LoadState::Failed(error) => Some(error),
            _ => None,
        }
    }

    fn name(&self, entity: Entity) -> &str {
        self.names.get(entity).map_or("", Name::as_str)
    }

    fn is_loading(&self, entity: Entity) -> bool {
        let (Ok((_, instance)), Some(spawner)) = (self.scene_roots.get(entity), &self.spawner) else { return false };
        self.failure(entity).is_none() && !instance.is_some_and(|instance| spawner.instance_is_ready(**instance))
    }

    /// The rest pose comes from the asset, so that a character is rigged the same at any moment of a clip.
    fn authored(&self, scene_root: Entity) -> Option<Authored<'_>> {
        let world = &self.scenes.as_ref()?.get(self.scene_roots.get(scene_root).ok()?.0.id())?.world;
        let mut authored = Authored::default();
        for (name, transform, child_of) in world.try_query::<(&Name, &Transform, &ChildOf)>()?.iter(world) {
            let parent = world.get::<Name>(child_of.parent()).map_or("", Name::as_str);
            authored.entry((name.as_str(), parent)).and_modify(|twin| *twin = None).or_insert(Some(transform));
        }
        Some(authored)
    }
}
