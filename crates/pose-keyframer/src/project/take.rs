//! A recorded performance, and its place on the timeline.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Script, Sound};

/// A performance script that plays over a project from some frame on. A [`Recorder`](crate::Recorder) makes one.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a take: an object with a \"script\"")]
pub struct Take {
    #[serde(default)]
    pub(crate) name: String,
    #[serde(default)]
    pub(crate) start: u32,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) muted: bool,
    /// It plays over the other characters' takes that have a lower one.
    #[serde(default, skip_serializing_if = "is_lowest")]
    pub(crate) layer: u32,
    #[serde(serialize_with = "write_script", deserialize_with = "read_script")]
    pub(crate) script: Arc<world::Script>,
    /// What it speaks, by the names that its actions have for them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) sounds: BTreeMap<String, Sound>,
}

impl PartialEq for Take {
    fn eq(&self, other: &Take) -> bool {
        let same_script = || Arc::ptr_eq(&self.script, &other.script) || self.script == other.script;
        (&self.name, self.start, self.muted, self.layer) == (&other.name, other.start, other.muted, other.layer)
            && same_script()
            && self.sounds == other.sounds
    }
}

impl Take {
    /// A take of any script. It plays at the project's frame rate, and over the project instead of its own base clip.
    pub fn new(name: &str, start: u32, script: &Script) -> Take {
        let mut body = script.content.clone();
        body.base = None;
        body.spell_out();
        Take::of(name, start, body)
    }

    pub(crate) fn of(name: &str, start: u32, script: world::Script) -> Take {
        Take { name: name.to_owned(), start, muted: false, layer: 0, script: Arc::new(script), sounds: BTreeMap::new() }
    }

    /// The performance alone, to be played on any character.
    pub fn script(&self) -> Script {
        let (named, sounds) = Default::default();
        Script { file: self.name.clone().into(), named, sounds, content: world::Script::clone(&self.script) }
    }

    /// For the user.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The frame at which the script's time is 0.
    pub fn start(&self) -> u32 {
        self.start
    }

    /// In seconds.
    pub fn duration(&self) -> f64 {
        self.script.duration
    }

    /// The [names](crate::Project::name) of the other characters that play in it.
    pub fn partners(&self) -> impl Iterator<Item = &str> {
        self.script.others.iter().map(|role| role.name.as_str())
    }

    /// Whether it is kept but not played.
    pub fn is_muted(&self) -> bool {
        self.muted
    }
}

fn is_lowest(layer: &u32) -> bool {
    *layer == 0
}

fn write_script<S: Serializer>(script: &Arc<world::Script>, serializer: S) -> Result<S::Ok, S::Error> {
    let mut script = world::Script::clone(script);
    script.natural.take_if(|natural| *natural == 0.0);
    script.footwork.take_if(|footwork| !*footwork);
    world::Script::serialize(&script, serializer)
}

fn read_script<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<world::Script>, D::Error> {
    let mut script = world::Script::deserialize(deserializer)?;
    // A take that does not say was recorded on plain springs, by a body that never stepped by itself.
    script.natural.get_or_insert(0.0);
    script.footwork.get_or_insert(false);
    Ok(Arc::new(script))
}
