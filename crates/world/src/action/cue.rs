//! An action with its who and its when.

use serde::{Deserialize, Serialize};

use super::Action;
use super::fields::Fields;
use crate::Error;

/// One entry of a script. Times are seconds from the script's start or, when it is applied alone, from then.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Fields")]
pub struct Cue {
    /// The character that does it: by default the first of a script, or the one that it is applied to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub who: Option<String>,
    /// What is done.
    #[serde(flatten)]
    pub action: Action,
    /// When it starts, unless it has a path. By default, at once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub t: Option<f64>,
    /// When it lets go, if ever.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<f64>,
    /// Of a drag, a pin, a turn, a reach, a hint or an aim: from 0, which leaves the base pose, to 1, as by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strength: Option<f32>,
}

impl Cue {
    /// Seconds. An `until` that never comes: JSON has no infinity, and a string with no `until` is pulled only once.
    pub const NEVER: f64 = 1e9;

    /// Reads one action as a script has it, such as `{ "string": "wave", "until": 2 }`.
    pub fn from_json(text: &str) -> Result<Cue, Error> {
        marionette_plain_words::parse(text).map_err(|error| Error { line: None, ..error })
    }

    /// When it takes hold.
    pub fn start(&self) -> f64 {
        // Adding 0 makes −0 sort as 0 does.
        self.action.path().first().map(|point| point.t).or(self.t).unwrap_or(0.0) + 0.0
    }

    /// Its `until`, which may be infinite.
    pub(crate) fn end(&self) -> Option<f64> {
        self.until.map(|until| if until < Cue::NEVER { until } else { f64::INFINITY })
    }
}

impl From<Action> for Cue {
    fn from(action: Action) -> Cue {
        Cue { who: None, action, t: None, until: None, strength: None }
    }
}
