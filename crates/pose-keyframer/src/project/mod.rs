//! The project: all that makes an animation, as plain data that needs no model to be read, edited or saved.

mod check;
mod cues;
mod edit;
mod file;
mod key;
mod layout;
mod names;
mod parts;
mod strip;
mod take;
mod walks;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rig_io::{Character, Scene};
use spring_rig::{BoneMap, Joint, Transform};

use crate::error::{Error, InFile, Mistake, unknown};
use crate::{Part, paths};
pub use edit::Edit;
pub(crate) use key::Channels;
pub use key::{Easing, Key};
pub(crate) use names::Names;
pub use strip::{BaseClip, Strip};
pub use take::Take;
use world::Mark;

/// Reads a model or a clip, as [`Scene::open`] does.
pub type Opener = Arc<dyn Fn(&Path) -> Result<Scene, rig_io::Error> + Send + Sync>;

/// An animation in the making. From the bottom up: strips, keys, follow-through, takes.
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
    secondary_motion: bool,
    strips: Vec<Strip>,
    /// The keys of each of [`Part::ALL`]: in order, and no two on one frame.
    lanes: [Arc<Vec<Arc<Key>>>; Part::ALL.len()],
    takes: Vec<Take>,
    props: Vec<Prop>,
    place: Mark,
    /// The further characters. They have no loop, length, props or others of their own.
    others: Vec<Project>,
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
            secondary_motion: true,
            strips: Vec::new(),
            lanes: Default::default(),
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

    /// Whether a VRM's hair and helper bones move.
    pub fn has_secondary_motion(&self) -> bool {
        self.secondary_motion
    }

    /// The first clip under the keys.
    pub fn base(&self) -> Option<&BaseClip> {
        self.strips.first().map(|strip| &strip.clip)
    }

    /// All the clips under the keys, in order.
    pub fn strips(&self) -> &[Strip] {
        &self.strips
    }

    /// Those of the whole body, in order of time.
    pub fn keys(&self) -> &[Arc<Key>] {
        self.lane(Part::Whole)
    }

    /// The whole body's key on a frame.
    pub fn key_at(&self, frame: u32) -> Option<&Arc<Key>> {
        self.key_in(Part::Whole, frame)
    }

    /// The keys of one part alone, in order of time.
    pub fn lane(&self, part: Part) -> &[Arc<Key>] {
        &self.lanes[part.index()]
    }

    /// The parts that have keys, from the largest to the smallest, and those keys.
    pub fn lanes(&self) -> impl Iterator<Item = (Part, &[Arc<Key>])> {
        Part::ALL.into_iter().map(|part| (part, self.lane(part))).filter(|(_, keys)| !keys.is_empty())
    }

    /// A part's key on a frame.
    pub fn key_in(&self, part: Part, frame: u32) -> Option<&Arc<Key>> {
        self.lane(part).binary_search_by_key(&frame, |key| key.frame).ok().map(|index| &self.lane(part)[index])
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
