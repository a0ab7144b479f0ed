//! The clips that play under a project's keys, one after another.

use std::path::{Path, PathBuf};

use rig_io::Scene;
use serde::{Deserialize, Serialize};

use crate::paths;

/// Which clip of which file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object such as { \"index\": 0, \"name\": \"Walk\" }")]
pub struct BaseClip {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) file: Option<PathBuf>,
    #[serde(default)]
    index: usize,
    #[serde(default)]
    name: String,
}

/// A clip on the timeline. It starts when the one before ends, from where that has got to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a strip: an object with a \"clip\"")]
#[non_exhaustive]
pub struct Strip {
    /// What plays.
    pub clip: BaseClip,
    /// The clip's own seconds at which it starts.
    #[serde(default)]
    pub from: f64,
    /// And at which it ends, unless that is its end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<f64>,
    /// 2 plays it twice as fast.
    #[serde(default = "one")]
    pub speed: f64,
    /// How often it plays: at least once, and perhaps a part of a time more.
    #[serde(default = "one")]
    pub repeat: f64,
    /// Seconds that the body takes to come into it, and into each repeat.
    #[serde(default = "usual_blend")]
    pub blend: f64,
    /// Whether left and right are exchanged.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub mirror: bool,
    /// Whether the sliding is taken out of its feet. One that walks on the spot then travels.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub planted: bool,
    /// Whether each repeat starts where the first did.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub jumps_back: bool,
}

fn one() -> f64 {
    1.0
}

/// Time for a step with each foot.
fn usual_blend() -> f64 {
    0.6
}

impl Strip {
    /// The whole clip, once, as it is.
    pub fn new(clip: BaseClip) -> Strip {
        let (mirror, planted, jumps_back) = Default::default();
        Strip { clip, from: 0.0, to: None, speed: 1.0, repeat: 1.0, blend: usual_blend(), mirror, planted, jumps_back }
    }

    /// What a file's `base` stands for.
    pub(super) fn of_base(clip: BaseClip) -> Strip {
        Strip { jumps_back: true, ..Strip::new(clip) }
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
