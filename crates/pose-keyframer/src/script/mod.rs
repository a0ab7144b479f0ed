//! The performance script: what it holds, and its JSON form.

mod action;
pub(crate) mod check;
mod direction;
mod fields;
mod files;
mod language;
mod names;
mod overrun;
pub(crate) mod read;
pub(crate) mod values;

use std::path::PathBuf;

use serde::{Deserialize, Serialize, Serializer};

use crate::error::unknown;
pub(crate) use action::{Action, DragPoint, Target, TurnPoint};
pub(crate) use direction::{Direction, What};
pub(crate) use language::{OPENING_SECONDS, Spot};
pub(crate) use values::{ClipChoice, Given, Vector};

/// The only version of the format so far.
const VERSION: u32 = 1;

/// A performance script that has been read and checked.
#[derive(Clone, Debug, PartialEq)]
pub struct Script {
    /// Names the script in messages, and the clip that it makes.
    pub(crate) file: PathBuf,
    /// The files that it names, whose content is now in `body`.
    pub(crate) named: Vec<PathBuf>,
    pub(crate) body: Body,
}

impl Script {
    /// Frames a second.
    pub fn fps(&self) -> f64 {
        self.body.fps
    }

    /// Seconds.
    pub fn duration(&self) -> f64 {
        self.body.duration
    }

    /// Every file that it was read from, its own first.
    #[doc(hidden)]
    pub fn sources(&self) -> Vec<PathBuf> {
        [&self.file].into_iter().chain(&self.named).cloned().collect()
    }

    /// How many frames the performance has, frame 0 included.
    #[doc(hidden)]
    pub fn frames(&self) -> usize {
        self.body.frames()
    }

    /// The script as JSON that [`from_json`](Self::from_json) reads back unchanged.
    #[doc(hidden)]
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(&self.body).expect("a script holds only numbers, names and lists")
    }
}

/// The script's own fields. Times are in seconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Body {
    #[serde(serialize_with = "whole")]
    version: f64,
    pub duration: f64,
    #[serde(default = "usual_fps")]
    pub fps: f64,
    #[serde(default)]
    pub mode: Mode,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base: Option<Base>,
    #[serde(default = "yes")]
    pub plant_feet: bool,
    #[serde(default = "yes")]
    pub collide: bool,
    /// Chooses the gusts, and all that the body's language leaves to chance.
    #[serde(default)]
    pub seed: u64,
    /// The user's own strings, sliders and personalities.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub repertoire: Vec<Given<Definition>>,
    /// Directions that have been in force for [`OPENING_SECONDS`] by frame 0.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub opening: Vec<Action>,
    #[serde(default)]
    pub actions: Vec<Action>,
}

/// What the file of a string, a slider or a personality holds.
pub(crate) type Definition = serde_json::Map<String, serde_json::Value>;

impl Body {
    pub fn empty(mode: Mode, plant_feet: bool) -> Body {
        let (version, fps, actions) = (VERSION.into(), usual_fps(), Vec::new());
        let (duration, base, repertoire, opening) = (0.0, None, Vec::new(), Vec::new());
        Body { version, duration, fps, mode, base, plant_feet, collide: true, seed: 0, repertoire, opening, actions }
    }

    pub fn frames(&self) -> usize {
        (self.duration * self.fps).round() as usize + 1
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", try_from = "String")]
pub(crate) enum Mode {
    Pose,
    #[default]
    Live,
}

/// By way of a string, since the parser would call a number here a fault of syntax.
impl TryFrom<String> for Mode {
    type Error = String;

    fn try_from(name: String) -> Result<Mode, String> {
        match name.as_str() {
            "pose" => Ok(Mode::Pose),
            "live" => Ok(Mode::Live),
            _ => Err(unknown("mode", &name, ["pose", "live"])),
        }
    }
}

/// The clip underneath, sampled at `start + speed × t`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object such as { \"clip\": \"Walk\" }")]
pub(crate) struct Base {
    pub clip: ClipChoice,
    #[serde(default)]
    pub start: f64,
    #[serde(default = "usual_speed")]
    pub speed: f64,
}

fn whole<S: Serializer>(version: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_u32(*version as u32)
}

pub(crate) fn usual_fps() -> f64 {
    60.0
}

fn usual_speed() -> f64 {
    1.0
}

pub(crate) fn yes() -> bool {
    true
}
