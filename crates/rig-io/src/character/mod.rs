//! A file's scene and the humanoid in it.

mod map_file;

use std::collections::BTreeMap;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use humanoid::{Humanoid, ModelError};
use spring_rig::{BoneMap, Joint, Rig};

use crate::disk::{Consent, Output};
use crate::{Error, Scene, disk};

/// Joints whose bones are not to be guessed. `None` says that the character lacks the bone.
type Fixed = BTreeMap<Joint, Option<usize>>;

/// A [`Humanoid`] with the file that it came from. Clones share both.
#[derive(Clone, Debug)]
pub struct Character {
    scene: Arc<Scene>,
    humanoid: Humanoid,
    map_file: Option<PathBuf>,
}

impl Deref for Character {
    type Target = Humanoid;

    fn deref(&self) -> &Humanoid {
        &self.humanoid
    }
}

impl Character {
    /// Opens a model file or, for the word `mannequin`, the built-in figure. `map` is as for [`Character::new`].
    pub fn open(model: &Path, map: Option<&Path>) -> Result<Character, Error> {
        Character::new(Scene::open(model)?, map)
    }

    /// Reads a GLB or VRM that is in memory, and touches no disk. It must point to no other file.
    pub fn from_glb(bytes: &[u8]) -> Result<Character, Error> {
        Character::build(Scene::from_glb(bytes)?.into(), &Fixed::new(), None)
    }

    /// Finds the humanoid in a scene. `map` is a bone map file, which overrides the joints that it names.
    pub fn new(scene: impl Into<Arc<Scene>>, map: Option<&Path>) -> Result<Character, Error> {
        let scene = scene.into();
        let fixed = map.map(|file| map_file::read(file, &scene)).transpose()?;
        Character::build(scene, &fixed.unwrap_or_default(), map)
    }

    /// Builds the character with every joint given, as when a person has corrected the map.
    pub fn with_map(scene: impl Into<Arc<Scene>>, map: &BoneMap) -> Result<Character, Error> {
        Character::build(scene.into(), &Joint::ALL.into_iter().map(|joint| (joint, map[joint])).collect(), None)
    }

    /// What the file holds.
    pub fn scene(&self) -> &Arc<Scene> {
        &self.scene
    }

    /// The character apart from its file.
    pub fn humanoid(&self) -> &Humanoid {
        &self.humanoid
    }

    /// For a puppet. Its bone map is `rig().definition().map`.
    pub fn rig(&self) -> &Rig {
        self.humanoid.rig()
    }

    /// What was mended in reading, then what was guessed or is absent, in words for the user.
    pub fn warnings(&self) -> &[String] {
        self.humanoid.warnings()
    }

    /// As [`Humanoid::as_bound`].
    pub fn as_bound(&self) -> Character {
        Character { humanoid: self.humanoid.as_bound().clone(), ..self.clone() }
    }

    /// Every file that it was read from.
    pub fn sources(&self) -> impl Iterator<Item = &PathBuf> {
        self.scene.sources.iter().chain(&self.map_file)
    }

    /// Writes the whole bone map as a file for [`Character::new`], but not over its model or one of `sources`.
    pub fn save_map(&self, path: &Path, sources: &[PathBuf]) -> Result<(), Error> {
        let text = map_file::text(&self.rig().definition().map, &self.scene.skeleton);
        Output::new(path, Consent::Named, &[&self.scene.sources, sources].concat(), None)?.write(text.as_bytes())
    }

    fn build(scene: Arc<Scene>, fixed: &Fixed, map_file: Option<&Path>) -> Result<Character, Error> {
        let humanoid = Humanoid::new(scene.model().clone(), fixed).map_err(|error| match error {
            ModelError::Invalid { place, cause } => Error::Invalid { file: scene.file.clone(), place, cause },
            ModelError::NotHumanoid { cause, guess } => Error::NotHumanoid {
                file: scene.file.clone(),
                cause: map_file.map_or(String::new(), |map| format!("with the bone map {}: ", map.display())) + &cause,
                guess,
            },
        })?;
        Ok(Character { scene, humanoid, map_file: map_file.map(disk::absolute) })
    }
}
