//! A recorded performance, and its place on the timeline.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Script;
use crate::script::Body;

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
    #[serde(serialize_with = "write_script", deserialize_with = "read_script")]
    pub(crate) script: Arc<Body>,
}

impl PartialEq for Take {
    fn eq(&self, other: &Take) -> bool {
        let same_script = || Arc::ptr_eq(&self.script, &other.script) || self.script == other.script;
        (&self.name, self.start, self.muted) == (&other.name, other.start, other.muted) && same_script()
    }
}

impl Take {
    /// A take of any script. It plays at the project's frame rate, and over the project instead of its own base clip.
    pub fn new(name: &str, start: u32, script: &Script) -> Take {
        let mut body = script.body.clone();
        body.base = None;
        Take { name: name.to_owned(), start, muted: false, script: Arc::new(body) }
    }

    /// The performance alone, to be played on any character.
    pub fn script(&self) -> Script {
        Script { file: self.name.clone().into(), named: Vec::new(), body: Body::clone(&self.script) }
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

    /// Whether it is kept but not played.
    pub fn is_muted(&self) -> bool {
        self.muted
    }
}

fn write_script<S: Serializer>(script: &Arc<Body>, serializer: S) -> Result<S::Ok, S::Error> {
    Body::serialize(script, serializer)
}

fn read_script<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<Body>, D::Error> {
    Body::deserialize(deserializer).map(Arc::new)
}
