//! A state of mind: what it always does, and what it does past thresholds.

use std::collections::BTreeMap;
use std::sync::Arc;

use marionette_plain_words::parse;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::strand_file::read_pose;
use super::{LONGEST_TIME, each};
use crate::channel::Channel;
use crate::error::{Error, bounded};
use crate::mind::Hurt;
use crate::span::Span;

const MOST_ACTIONS: usize = 64;

/// A state of mind, with a level from 0 to 1.
#[derive(Debug)]
pub struct Slider {
    name: String,
    pub(super) file: String,
    json: Arc<str>,
    neutral: f32,
    /// Below neutral, and above.
    pub(crate) extremes: [Extreme; 2],
    pub(crate) indifference: Option<Indifference>,
}

/// What a slider does at one end. Nearer to neutral it does less of it.
#[derive(Debug)]
pub(crate) struct Extreme {
    pub pose: Vec<(Channel, f32)>,
    pub always: Option<String>,
    /// A factor on the speed of walking.
    pub walk: f32,
    pub actions: Vec<MoodAction>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an action: an object with \"past\" and \"string\"")]
pub(crate) struct MoodAction {
    /// The slider's level.
    pub past: f32,
    pub string: String,
    /// Only for a hurt there.
    pub hurt: Option<Hurt>,
    /// Seconds until it comes: the most at its threshold, the least at the slider's end.
    #[serde(default = "usual_wait")]
    pub after: Span,
    /// Seconds for which it is held: the least at its threshold, the most at the end.
    #[serde(default = "usual_hold")]
    pub lasts: Span,
}

fn usual_wait() -> Span {
    Span::new(0.3, 3.0)
}

fn usual_hold() -> Span {
    Span::new(4.0, 40.0)
}

/// What comes of staying near neutral while the body has little energy.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with \"string\" and \"after\"")]
pub(crate) struct Indifference {
    pub string: String,
    pub after: Span,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SliderFile {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    slider: String,
    #[serde(rename = "about")]
    _about: String,
    neutral: f32,
    low: ExtremeFile,
    high: ExtremeFile,
    indifference: Option<Indifference>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object")]
struct ExtremeFile {
    pose: BTreeMap<String, f32>,
    always: Option<String>,
    walk: Option<f32>,
    actions: Vec<MoodAction>,
}

impl ExtremeFile {
    /// `levels` are those on its side of neutral.
    fn read(self, levels: [f32; 2]) -> Result<Extreme, Error> {
        if self.actions.len() > MOST_ACTIONS {
            return Err(Error::new(format!("there may be at most {MOST_ACTIONS}")).within("actions"));
        }
        let check = |action: MoodAction| {
            bounded("past", action.past, levels)?;
            action.after.check("after", [0.0, LONGEST_TIME]).and(action.lasts.check("lasts", [0.1, LONGEST_TIME]))?;
            Ok(action)
        };
        Ok(Extreme {
            pose: read_pose(&self.pose)?,
            always: self.always,
            walk: bounded("walk", self.walk.unwrap_or(1.0), [0.0, 10.0])?,
            actions: each("actions", self.actions, check)?,
        })
    }
}

impl Slider {
    pub(super) fn read(name: &str, json: &str) -> Result<Slider, Error> {
        let file: SliderFile = parse(json)?;
        let neutral = bounded("neutral", file.neutral, [0.0, 1.0])?;
        let low = file.low.read([0.0, neutral]).map_err(|error| error.within("low"))?;
        let high = file.high.read([neutral, 1.0]).map_err(|error| error.within("high"))?;
        let (extremes, indifference) = ([low, high], file.indifference);
        indifference.iter().try_for_each(|it| it.after.check("indifference.after", [1.0, LONGEST_TIME]))?;
        Ok(Slider { name: file.slider, file: name.into(), json: json.into(), neutral, extremes, indifference })
    }

    /// What it is set by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The level at which it does nothing, and at which it starts.
    pub fn neutral(&self) -> f32 {
        self.neutral
    }

    /// Its file, for users to copy and change.
    pub fn json(&self) -> &str {
        &self.json
    }

    /// The names of all that it may pull.
    pub(super) fn strings(&self) -> impl Iterator<Item = &String> {
        let of_extremes = self.extremes.iter().flat_map(|it| it.actions.iter().map(|it| &it.string).chain(&it.always));
        of_extremes.chain(self.indifference.iter().map(|it| &it.string))
    }
}
