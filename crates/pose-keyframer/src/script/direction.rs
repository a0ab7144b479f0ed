//! The actions that direct the body's language, and do not handle its joints. Each stands for a [`Cue`] or a few.

use std::collections::BTreeMap;

use body_language::{Habit, Hurt, Personality, Span, Tag, TagSlider};
use serde::{Deserialize, Serialize, Serializer};

use super::values::Given;
use crate::Cue;
use crate::error::unknown;

/// Seconds. An `until` that never comes: JSON has no infinity, and a string with no `until` is pulled only once.
pub(crate) const NEVER: f64 = 1e9;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Direction {
    #[serde(flatten)]
    pub what: What,
    /// Left out in a script's opening, which has no times.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub t: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(crate) enum What {
    String {
        string: String,
        amount: f32,
        #[serde(skip_serializing_if = "Option::is_none")]
        target: Option<[f32; 3]>,
    },
    Release {
        release: String,
    },
    Mind {
        mind: BTreeMap<String, f32>,
        #[serde(skip_serializing_if = "Option::is_none")]
        target: Option<[f32; 3]>,
    },
    Hurt {
        #[serde(serialize_with = "write_hurt")]
        hurt: Hurt,
    },
    Target {
        target: Option<[f32; 3]>,
    },
    Look(Gaze),
    Notice {
        notice: [f32; 3],
    },
    /// A sound file, or its loudness.
    Speak {
        speak: Given<Vec<f32>>,
    },
    Say {
        say: String,
    },
    Stop {
        stop: Stop,
    },
    Autonomy {
        #[serde(serialize_with = "write_habits")]
        autonomy: Vec<Habit>,
    },
    /// A name, a file, or the personality itself.
    Personality {
        personality: Given<Box<Personality>>,
    },
    Tag {
        tag: Tag,
        of: String,
        index: usize,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Gaze {
    #[serde(rename = "look")]
    pub point: [f32; 3],
    pub probability: f32,
    /// Without it, the look lasts until the action ends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<Span>,
    pub eyes: Span,
    pub head: Span,
    pub shoulders: Span,
    pub priority: i32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sliders: Vec<TagSlider>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", try_from = "String")]
pub(crate) enum Stop {
    Looking,
    Speaking,
}

impl TryFrom<String> for Stop {
    type Error = String;

    fn try_from(name: String) -> Result<Stop, String> {
        match name.as_str() {
            "looking" => Ok(Stop::Looking),
            "speaking" => Ok(Stop::Speaking),
            _ => Err(unknown("thing to stop", &name, ["looking", "speaking"])),
        }
    }
}

impl Direction {
    /// The action that gives `cue` at `time`. A time before 0 is in the opening, which starts at `opening`.
    pub fn of(cue: Cue, time: f64, opening: f64) -> Direction {
        let (t, start) = if time < 0.0 { (None, opening) } else { (Some(time), time) };
        let mut until = None;
        let what = match cue {
            Cue::Pull { string, amount, seconds } => {
                until = seconds.map(|seconds| (start + f64::from(seconds)).clamp(0.0, NEVER));
                What::String { string, amount, target: None }
            }
            Cue::Release(release) => What::Release { release },
            Cue::Mind(slider, level) => What::Mind { mind: [(slider, level)].into(), target: None },
            Cue::Hurt(hurt) => What::Hurt { hurt },
            Cue::Target(target) => What::Target { target },
            Cue::Look { point, tag: Tag { probability, seconds, eyes, head, shoulders, priority, sliders, .. } } => {
                let seconds = Some(seconds).filter(|seconds| seconds.high.is_finite());
                What::Look(Gaze { point, probability, seconds, eyes, head, shoulders, priority, sliders })
            }
            Cue::StopLooking => What::Stop { stop: Stop::Looking },
            Cue::Notice(notice) => What::Notice { notice },
            Cue::Loudness(loudness) => What::Speak { speak: Given::Inline(loudness) },
            Cue::Say(say) => What::Say { say },
            Cue::Hush => What::Stop { stop: Stop::Speaking },
            Cue::Autonomy(autonomy) => What::Autonomy { autonomy },
            Cue::Personality(personality) => What::Personality { personality: Given::Inline(personality) },
            Cue::Tag { string, index, tag } => What::Tag { tag, of: string, index },
        };
        Direction { what, t, until }
    }

    /// What it does when it starts, at `start`. `named` finds a personality. Files must have been read in.
    pub fn cues(&self, start: f64, named: impl FnOnce(&str) -> Option<Personality>) -> Vec<Cue> {
        let seconds = self.until.map(|until| if until < NEVER { (until - start) as f32 } else { f32::INFINITY });
        let aim = |target: Option<[f32; 3]>| target.map(|point| Cue::Target(Some(point))).into_iter();
        let only = match self.what.clone() {
            What::String { string, amount, target } => {
                return aim(target).chain([Cue::Pull { string, amount, seconds }]).collect();
            }
            What::Mind { mind, target } => {
                return aim(target).chain(mind.into_iter().map(|(slider, level)| Cue::Mind(slider, level))).collect();
            }
            What::Personality { personality: Given::Named(name) } => {
                return named(&name).map(|found| Cue::Personality(Box::new(found))).into_iter().collect();
            }
            What::Speak { speak: Given::Named(_) } => return Vec::new(),
            What::Release { release } => Cue::Release(release),
            What::Hurt { hurt } => Cue::Hurt(hurt),
            What::Target { target } => Cue::Target(target),
            What::Look(gaze) => Cue::Look { point: gaze.point, tag: gaze.tag(seconds.unwrap_or(f32::INFINITY)) },
            What::Notice { notice } => Cue::Notice(notice),
            What::Speak { speak: Given::Inline(loudness) } => Cue::Loudness(loudness),
            What::Say { say } => Cue::Say(say),
            What::Stop { stop: Stop::Looking } => Cue::StopLooking,
            What::Stop { stop: Stop::Speaking } => Cue::Hush,
            What::Autonomy { autonomy } => Cue::Autonomy(autonomy),
            What::Personality { personality: Given::Inline(personality) } => Cue::Personality(personality),
            What::Tag { tag, of, index } => Cue::Tag { string: of, index, tag },
        };
        vec![only]
    }
}

impl Gaze {
    /// With `seconds`, unless it has its own.
    pub fn tag(self, seconds: f32) -> Tag {
        let mut tag = Tag::default();
        tag.seconds = self.seconds.unwrap_or(Span::new(seconds, seconds));
        (tag.eyes, tag.head, tag.shoulders) = (self.eyes, self.head, self.shoulders);
        (tag.probability, tag.priority, tag.sliders) = (self.probability, self.priority, self.sliders);
        tag
    }
}

fn write_hurt<S: Serializer>(hurt: &Hurt, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(hurt.name())
}

fn write_habits<S: Serializer>(habits: &[Habit], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(habits.iter().map(|habit| habit.name()))
}
