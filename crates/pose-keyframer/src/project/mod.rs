//! The project: all that makes an animation, as plain data that needs no model to be read, edited or saved.

mod check;
mod cues;
mod edit;
mod file;
mod key;
mod layout;
mod names;
mod parts;
mod take;
mod walks;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rig_io::{Character, Scene};
use serde::{Deserialize, Serialize};
use spring_rig::{BoneMap, Joint, Transform};

use crate::error::{Error, InFile, Mistake, unknown};
use crate::paths;
pub use edit::Edit;
pub(crate) use key::Channels;
pub use key::{Easing, Key};
pub(crate) use names::Names;
pub use take::Take;
use world::Mark;

/// Reads a model or a clip, as [`Scene::open`] does.
pub type Opener = Arc<dyn Fn(&Path) -> Result<Scene, rig_io::Error> + Send + Sync>;

/// An animation in the making. From the bottom up: a base clip, keys, follow-through, takes.
///
/// A clone shares its keys and takes, and so is cheap. An [`Animation`](crate::Animation) turns it into poses.
#[derive(Clone, Debug, PartialEq)]
pub struct Project {
    /// What the other characters' takes and links call it.
    name: String,
    model: PathBuf,
    /// The [name](Names) of each joint's bone. A joint that the character lacks is left out.
    map: Arc<BTreeMap<Joint, String>>,
    fps: f64,
    looping: bool,
    length: Option<u32>,
    follow_through: f32,
    base: Option<BaseClip>,
    /// In order, no two on one frame.
    keys: Arc<Vec<Arc<Key>>>,
    takes: Vec<Take>,
    props: Vec<Prop>,
    place: Mark,
    /// The further characters. They have no loop, length, props or others of their own.
    others: Vec<Project>,
}

/// The clip that plays under a project's keys.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object such as { \"index\": 0, \"name\": \"Walk\" }")]
pub struct BaseClip {
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<PathBuf>,
    #[serde(default)]
    index: usize,
    #[serde(default)]
    name: String,
}

/// A model that stands in the scene beside the character.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prop {
    /// Its file, or the word for a built-in one.
    pub path: PathBuf,
    /// In the first character's scene space, before that is placed.
    pub placement: Transform,
}

impl Project {
    /// The extension of a project's file.
    pub const EXTENSION: &str = "marionette";

    /// An empty project at 60 frames a second, which accepts the character's bone map.
    pub fn new(character: &Character) -> Project {
        Project {
            name: "1".to_owned(),
            model: paths::anchored(&character.scene().file),
            map: named_map(character),
            fps: 60.0,
            looping: false,
            length: None,
            follow_through: 0.0,
            base: None,
            keys: Arc::default(),
            takes: Vec::new(),
            props: Vec::new(),
            place: Mark::default(),
            others: Vec::new(),
        }
    }

    /// Whether a file is named as a project is.
    pub fn is_named_by(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(Project::EXTENSION))
    }

    /// Opens the first character, with the accepted bone map. If its file has gone, the error is [`Error::Missing`].
    pub fn character(&self) -> Result<Character, Error> {
        self.character_by(&(Arc::new(Scene::open) as Opener))
    }

    /// The same, for a host that reads the files.
    pub fn character_by(&self, open: &Opener) -> Result<Character, Error> {
        let scene = open_scene(&self.model, open)?;
        let names = Names::of(&scene);
        let mut map = BoneMap::default();
        for (&joint, name) in self.map.iter() {
            let lacks = || unknown("bone", name, names.bones().iter().map(String::as_str));
            let misfit = || Mistake::at(format!("it does not fit the project's {joint}"), lacks()).in_file(&self.model);
            map[joint] = Some(names.bone(name).ok_or_else(misfit)?);
        }
        Ok(Character::with_map(scene, &map)?)
    }

    /// The character's file, or the word `mannequin`.
    pub fn model(&self) -> &Path {
        &self.model
    }

    /// Frames a second. Keys and takes lie on whole frames.
    pub fn fps(&self) -> f64 {
        self.fps
    }

    /// The frame nearest to a time in seconds.
    pub fn frame_at(&self, seconds: f64) -> u32 {
        (seconds * self.fps).round() as u32
    }

    /// A frame's time in seconds.
    pub fn time_of(&self, frame: u32) -> f64 {
        f64::from(frame) / self.fps
    }

    /// Whether the last key leads back to the first.
    pub fn is_looping(&self) -> bool {
        self.looping
    }

    /// The last frame, if one has been chosen. [`Animation::last_frame`](crate::Animation::last_frame) always has one.
    pub fn length(&self) -> Option<u32> {
        self.length
    }

    /// From 0 to 1: how far the spine, head and arms trail behind the keys.
    pub fn follow_through(&self) -> f32 {
        self.follow_through
    }

    /// The clip under the keys.
    pub fn base(&self) -> Option<&BaseClip> {
        self.base.as_ref()
    }

    /// In order of time.
    pub fn keys(&self) -> &[Arc<Key>] {
        &self.keys
    }

    /// The key on a frame.
    pub fn key_at(&self, frame: u32) -> Option<&Arc<Key>> {
        self.keys.binary_search_by_key(&frame, |key| key.frame).ok().map(|index| &self.keys[index])
    }

    /// Each plays over those before it.
    pub fn takes(&self) -> &[Take] {
        &self.takes
    }

    /// Where the character stands.
    pub fn place(&self) -> Mark {
        self.place
    }

    /// How many characters it may have.
    pub const MOST_CHARACTERS: usize = 32;

    /// The scenery.
    pub fn props(&self) -> &[Prop] {
        &self.props
    }
}

impl BaseClip {
    /// One of the model's own clips.
    pub fn own(scene: &Scene, index: usize) -> BaseClip {
        BaseClip { file: None, index, name: scene.clips.get(index).map_or("", |clip| clip.name()).to_owned() }
    }

    /// A clip of another file, to be retargeted.
    pub fn imported(scene: &Scene, index: usize) -> BaseClip {
        BaseClip { file: Some(paths::anchored(&scene.file)), ..BaseClip::own(scene, index) }
    }

    /// `None` if the clip is the model's own.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// Its name when it was chosen.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where it is among a scene's clips. The name decides, since a new export may order them otherwise; a BVH's one
    /// clip is named after its file, and so may have been renamed.
    pub(crate) fn index_in(&self, scene: &Scene) -> Option<usize> {
        let fits = |index: &usize| scene.clips.get(*index).is_some_and(|clip| clip.name() == self.name);
        let only = (scene.clips.len() == 1).then_some(0);
        std::iter::once(self.index).chain(0..scene.clips.len()).find(fits).or(only)
    }
}

pub(crate) fn open_scene(path: &Path, open: &Opener) -> Result<Scene, Error> {
    open(path).map_err(|error| match error {
        rig_io::Error::Read { file, cause, .. } if cause.kind() == std::io::ErrorKind::NotFound => {
            Error::Missing { file }
        }
        other => other.into(),
    })
}

fn named_map(character: &Character) -> Arc<BTreeMap<Joint, String>> {
    let (names, map) = (Names::of(character.scene()), character.rig().definition().map);
    Arc::new(Joint::ALL.into_iter().filter_map(|joint| Some((joint, names.bones()[map[joint]?].clone()))).collect())
}
