//! A file that has been opened, with or without a humanoid found in it.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use glam::Vec3;
use humanoid::{Pose, Secondary};
use pose_keyframer::Part;
use rig_io::{Character, Error, Format, Scene};
use spring_rig::figure::Figure;
use spring_rig::{BoneMap, Joint, Rig, Transform};

use crate::host::{Storage, has_extension};

/// The word that stands for the built-in character.
pub const MANNEQUIN: &str = "mannequin";

#[derive(Clone)]
pub struct Model {
    scene: Arc<Scene>,
    humanoid: Result<Character, Misfit>,
    /// With no clip and no key: standing, even if the file rests lying down. Arms that were modelled held out hang.
    pub(super) still_pose: Pose,
    /// Before its first step.
    pub(super) secondary: Option<Secondary>,
}

/// A bone map that makes no body.
#[derive(Clone)]
pub struct Misfit {
    pub map: Box<BoneMap>,
    pub cause: String,
}

impl Model {
    /// A file that reads but holds no humanoid is opened all the same, so that it can be mapped by hand.
    pub fn open(storage: &dyn Storage, file: &Path) -> Result<Model, Error> {
        let scene = Arc::new(storage.open_scene(file)?);
        match Character::new(scene.clone(), None) {
            Ok(character) => Ok(Model::of(character)),
            Err(Error::NotHumanoid { cause, guess, .. }) => Ok(Model {
                still_pose: scene.rest_pose(),
                secondary: Secondary::new(&scene),
                scene,
                humanoid: Err(Misfit { map: guess, cause }),
            }),
            Err(error) => Err(error),
        }
    }

    pub fn of(character: Character) -> Model {
        let (scene, mut still_pose) = (character.scene().clone(), character.still_pose());
        if scene.file == Path::new(MANNEQUIN) {
            scene.clips[0].sample(0.0, &mut still_pose.bones);
        } else if has_arms_out(character.rig(), &still_pose.bones) {
            let stand = pose_keyframer::Pose::starters().swap_remove(0);
            stand.apply(&character, Part::Arms, &mut still_pose.bones);
        }
        Model { secondary: Secondary::new(&scene), scene, humanoid: Ok(character), still_pose }
    }

    pub fn remapped(&self, map: BoneMap) -> Result<Model, Misfit> {
        match Character::with_map(self.scene.clone(), &map) {
            Ok(character) => Ok(Model::of(character)),
            Err(Error::NotHumanoid { cause, .. }) => Err(Misfit { map: Box::new(map), cause }),
            Err(other) => Err(Misfit { map: Box::new(map), cause: other.to_string() }),
        }
    }

    pub fn name(&self) -> String {
        file_name(&self.scene.file)
    }

    pub fn scene(&self) -> &Arc<Scene> {
        &self.scene
    }

    pub fn humanoid(&self) -> Result<&Character, &Misfit> {
        self.humanoid.as_ref()
    }

    pub fn rig(&self) -> Option<&Rig> {
        self.humanoid().ok().map(Character::rig)
    }

    /// Why the model cannot be posed, as a whole message.
    pub fn refusal(&self) -> Option<String> {
        self.humanoid().err().map(|misfit| format!("{}: {}", self.scene.file.display(), misfit.cause))
    }

    pub fn warnings(&self) -> &[String] {
        self.humanoid().map_or(&self.scene.warnings, Character::warnings)
    }

    /// The nodes that could be joints, each before its children. One that only holds a skinned mesh is left out, as its
    /// place means nothing.
    pub fn outline(&self) -> Vec<usize> {
        let (skeleton, skinned) = (&self.scene.skeleton, self.scene.instances.iter().filter(|it| it.skin.is_some()));
        let skins: HashSet<usize> = skinned.map(|it| it.node).filter(|&it| skeleton.children(it).is_empty()).collect();
        skeleton.depth_first().iter().copied().filter(|node| !skins.contains(node)).collect()
    }

    pub fn bone_name(&self, node: usize) -> String {
        match self.scene.skeleton.bones()[node].name.trim() {
            "" => format!("Node {node}"),
            name => one_line(name),
        }
    }

    pub fn has_secondary_motion(&self) -> bool {
        self.secondary.is_some()
    }

    /// Whether the file is of a kind that is made to be played on somebody else.
    pub fn is_only_a_clip(&self) -> bool {
        self.scene.format == Format::SecondLife || has_extension(&self.scene.file, &["vrma"])
    }
}

/// As in a T-pose or an A-pose: both are straight, alike, and more than 25° from hanging.
fn has_arms_out(rig: &Rig, pose: &[Transform]) -> bool {
    let figure = Figure::of(rig, pose);
    let [left, right] =
        Joint::ARMS.map(|arm| arm.map(|joint| figure.at(joint.ball()))).map(|[shoulder, elbow, wrist]| {
            ((elbow - shoulder).angle_between(-Vec3::Y), (elbow - shoulder).angle_between(wrist - elbow))
        });
    left.0.min(right.0) > 0.44 && (left.0 - right.0).abs() < 0.2 && left.1.max(right.1) < 1.0
}

/// Without its folder, and fit for a label.
pub fn file_name(file: &Path) -> String {
    one_line(&file.file_name().unwrap_or_default().to_string_lossy())
}

/// A name from a file, fit for a label.
pub fn one_line(name: &str) -> String {
    /// Characters: more than any label has room for.
    const LONGEST: usize = 120;
    name.chars().take(LONGEST).map(|letter| if letter.is_control() { ' ' } else { letter }).collect()
}
