//! A scene and the humanoid in it.

mod bind_pose;
mod flesh;
mod hints;
mod map_file;
mod section;
mod surface;
mod vrm;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use spring_rig::{BoneMap, Found, Joint, NotHumanoid, Refusal, Rig, RigDef, Transform};

use crate::disk::{Consent, Output};
use crate::human::Human;
use crate::{Error, Expression, HumanBone, HumanPose, Scene, disk, face};

/// Joints whose bones are not to be guessed. `None` says that the character lacks the bone.
type Fixed = BTreeMap<Joint, Option<usize>>;

/// A scene with a humanoid in it, ready to be posed. Clones share the scene and the rig.
#[derive(Clone, Debug)]
pub struct Character {
    scene: Arc<Scene>,
    rig: Rig,
    human: Arc<Human>,
    expressions: Arc<[Expression]>,
    still_pose: Arc<[Transform]>,
    as_bound: Option<Arc<Character>>,
    warnings: Vec<String>,
    map_file: Option<PathBuf>,
}

impl Character {
    /// Opens a model file or, for the word `mannequin`, the built-in figure. `map` is as for [`Character::new`].
    pub fn open(model: &Path, map: Option<&Path>) -> Result<Character, Error> {
        Character::new(Scene::open(model)?, map)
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

    /// The humanoid. Its bone map is `rig().definition().map`.
    pub fn rig(&self) -> &Rig {
        &self.rig
    }

    /// The pose to show when no clip plays: the rest pose if it stands, or else the standing pose.
    #[doc(hidden)]
    pub fn still_pose(&self) -> &[Transform] {
        &self.still_pose
    }

    /// What was mended in reading, then what was guessed or is absent, in words for the user.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The node of one of the humanoid's bones, if the character has it. Fingers, toes, eyes, the jaw and the upper
    /// chest come from a VRM's own map, or else from names and shape. Where the puppet's chest is the top of a long
    /// spine, it is the upper chest here.
    #[doc(hidden)]
    pub fn bone(&self, bone: HumanBone) -> Option<usize> {
        self.human.nodes[bone as usize]
    }

    /// The pose in terms that any character can take. A bone that this one lacks is not turned, except that a missing
    /// finger copies its neighbour.
    ///
    /// # Panics
    /// If `pose` is shorter than the skeleton.
    #[doc(hidden)]
    pub fn to_human(&self, pose: &[Transform]) -> HumanPose {
        self.human.read(pose)
    }

    /// Writes the humanoid's bones, and those between them, into `pose`. Hair, props and roots are left as they are.
    ///
    /// # Panics
    /// If `pose` is shorter than the skeleton.
    #[doc(hidden)]
    pub fn from_human(&self, human: &HumanPose, pose: &mut [Transform]) {
        self.human.write(human, pose);
    }

    /// What the face can do: VRM's presets, whether stated or known by the morph targets' names, then a VRM's other
    /// expressions, then each morph target.
    #[doc(hidden)]
    pub fn expressions(&self) -> &[Expression] {
        &self.expressions
    }

    /// The expression of this name. Case, punctuation and an exporter's prefix count only to tell two apart.
    #[doc(hidden)]
    pub fn expression(&self, name: &str) -> Option<&Expression> {
        face::named(&self.expressions, name)
    }

    /// The character facing as its clips take it to, for passing them on. A rest pose may have the hips swung from there.
    #[doc(hidden)]
    pub fn as_bound(&self) -> &Character {
        self.as_bound.as_deref().unwrap_or(self)
    }

    pub(crate) fn human(&self) -> &Human {
        &self.human
    }

    /// Every file that it was read from.
    #[doc(hidden)]
    pub fn sources(&self) -> impl Iterator<Item = &PathBuf> {
        self.scene.sources.iter().chain(&self.map_file)
    }

    /// Writes the whole bone map as a file for [`Character::new`], but not over its model or one of `sources`.
    #[doc(hidden)]
    pub fn save_map(&self, path: &Path, sources: &[PathBuf]) -> Result<(), Error> {
        let text = map_file::text(&self.rig.definition().map, &self.scene.skeleton);
        Output::new(path, Consent::Named, &[&self.scene.sources, sources].concat(), None)?.write(text.as_bytes())
    }

    fn build(scene: Arc<Scene>, fixed: &Fixed, map_file: Option<&Path>) -> Result<Character, Error> {
        let refused = |cause: String, guess: Box<BoneMap>| Error::NotHumanoid {
            file: scene.file.clone(),
            cause: map_file.map_or(String::new(), |map| format!("with the bone map {}: ", map.display())) + &cause,
            guess,
        };
        let found = find(&scene, fixed).map_err(|refusal| {
            let may_be_misread = matches!(refusal.reason, Refusal::Missing(_) | Refusal::Stooped);
            let advice = if may_be_misread && fixed.is_empty() { "; if it is one, give a bone map" } else { "" };
            refused(format!("{refusal}{advice}"), refusal.guess)
        })?;
        let (expressions, still_pose): (Arc<[_]>, Arc<[_]>) =
            (face::expressions(&scene).into(), found.still_pose.into());
        let measured = |mut definition: RigDef| {
            let misfits = surface::measure(&scene, &mut definition);
            vrm::stand_animation(&scene, &mut definition);
            let rig = Rig::new(&definition).map_err(|error| refused(error.to_string(), Box::new(definition.map)))?;
            Ok(Character {
                scene: scene.clone(),
                human: Arc::new(Human::new(&scene, &rig)),
                rig,
                expressions: expressions.clone(),
                still_pose: still_pose.clone(),
                as_bound: None,
                warnings: scene.warnings.iter().chain(&found.warnings).cloned().chain(misfits).collect(),
                map_file: map_file.map(disk::absolute),
            })
        };
        let as_bound = found.as_bound.map(measured).transpose()?.map(Arc::new);
        Ok(Character { as_bound, ..measured(found.definition)? })
    }
}

/// The user's word comes first, then a VRM's own map unless it makes no body, then the search.
fn find(scene: &Scene, fixed: &Fixed) -> Result<Found, NotHumanoid> {
    let mut hints = hints::gather(scene);
    hints.fixed = vrm::joints(scene);
    hints.fixed.retain(|_, bone| !fixed.values().any(|taken| taken == bone));
    hints.fixed.extend(fixed);
    RigDef::find(&scene.skeleton, &hints).or_else(|refusal| {
        if hints.fixed == *fixed {
            return Err(refusal);
        }
        hints.fixed.clone_from(fixed);
        let mut found = RigDef::find(&scene.skeleton, &hints)?;
        found.warnings.push(format!("The VRM's own bone map was set aside: {refusal}."));
        Ok(found)
    })
}
