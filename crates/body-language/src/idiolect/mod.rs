//! One person's way of moving while they talk.

mod learn;
mod segment;
mod wearing;

use std::collections::BTreeMap;

use glam::Vec3;
use marionette_plain_words::{at_most, check_each, check_version, parse_versioned, within};
use serde::{Deserialize, Serialize};

use crate::Error;
pub use learn::Lesson;
pub(crate) use wearing::Wearing;
pub use wearing::Worn;

const VERSION: u32 = 1;
/// A gesture's frames a second.
const RATE: f32 = 10.0;
const MOST_GESTURES: usize = 40;
/// Of a gesture: four seconds.
const MOST_FRAMES: usize = 40;
/// Of a gesture, and letters of each.
const MOST_WORDS: usize = 6;
const LONGEST_WORD: usize = 40;
/// The trunk's channels, which a gesture has, and then the head's, which only the resting posture has.
#[rustfmt::skip]
const CHANNELS: [&str; 12] = [
    "torso_nod", "torso_turn", "torso_tilt", "chest_nod", "chest_turn", "chest_tilt",
    "neck_nod", "neck_turn", "neck_tilt", "head_nod", "head_turn", "head_tilt",
];

/// How somebody moves while they talk, in body terms. It holds no sound and no sentences.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an idiolect, as `marionette learn` writes it")]
pub struct Idiolect {
    version: serde_json::Number,
    /// What a shelf calls it.
    #[serde(rename = "idiolect")]
    pub name: String,
    /// Of talk that it has learned from.
    pub seconds: f32,
    /// Gestures in a minute of speech.
    pub rate: f32,
    /// How far a hand goes from rest in a gesture, in arm's lengths.
    pub size: f32,
    /// The right hand's share of that, from 0 to 1.
    pub right_handed: f32,
    /// Degrees by which the head nods, turns and tilts, as a root mean square.
    pub head: [f32; 3],
    rest: Frame<12>,
    /// How often it has lately heard each word that came with a gesture.
    words: BTreeMap<String, f32>,
    gestures: Vec<Gesture>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a gesture: an object")]
struct Gesture {
    /// How often it has lately been made.
    weight: f32,
    /// The frame on which it is at its fullest.
    stroke: usize,
    /// How often it came with a small, a medium and a large rise of the voice.
    stresses: [f32; 3],
    /// And with each word.
    words: BTreeMap<String, f32>,
    frames: Vec<Frame<6>>,
}

/// For the left hand and the right, a hand key's `reach`, `palm`, `fingers` and `elbow`, in hundredths. Then the first
/// `N` of [`CHANNELS`], in tenths of a degree: a gesture's count from the resting posture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Frame<const N: usize>([[[i16; 3]; 4]; 2], Vec<i16>);

impl Idiolect {
    /// Reads and checks one.
    pub fn from_json(text: &str) -> Result<Idiolect, Error> {
        let idiolect: Idiolect = parse_versioned(text, VERSION)?;
        idiolect.check().map(|()| idiolect)
    }

    /// What [`Idiolect::from_json`] reads.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("it holds only numbers and words") + "\n"
    }

    /// How many gestures it has.
    pub fn vocabulary(&self) -> usize {
        self.gestures.len()
    }

    /// Refuses what is out of range.
    pub fn check(&self) -> Result<(), Error> {
        let count = |count: &f32| within("", *count, 0.0..=1e9);
        check_version(self.version.as_f64(), VERSION)?;
        at_most("idiolect", self.name.chars().count(), 80)?;
        within("seconds", self.seconds, 0.0..=1e9)?;
        within("rate", self.rate, 0.0..=120.0)?;
        within("size", self.size, 0.0..=3.0)?;
        within("right_handed", self.right_handed, 0.0..=1.0)?;
        check_each("head", self.head, |degrees| within("", degrees, 0.0..=45.0))?;
        within("rest's angles", self.rest.1.len(), 12..=12)?;
        at_most("words", self.words.len(), MOST_GESTURES * MOST_WORDS)?;
        check_each("words", self.words.values(), count)?;
        at_most("gestures", self.gestures.len(), MOST_GESTURES)?;
        Ok(check_each("gestures", &self.gestures, |gesture| {
            within("frames", gesture.frames.len(), 2..=MOST_FRAMES)?;
            within("stroke", gesture.stroke, 0..=gesture.frames.len() - 1)?;
            at_most("words", gesture.words.len(), MOST_WORDS)?;
            check_each("frames", &gesture.frames, |frame| within("angles", frame.1.len(), 6..=6))?;
            [gesture.weight].iter().chain(&gesture.stresses).chain(gesture.words.values()).try_for_each(count)
        })?)
    }

    /// The mean of [`Gesture::sizes`] by weight: of the larger hand's, and of the right's share.
    fn habits_of(&self, gestures: &[Gesture]) -> Option<[f32; 2]> {
        let total = Some(gestures.iter().map(|it| it.weight).sum::<f32>()).filter(|&it| it > 0.0)?;
        let mean =
            |of: fn([f32; 2]) -> f32| gestures.iter().map(|it| it.weight * of(it.sizes(&self.rest))).sum::<f32>();
        Some([
            mean(|[left, right]| left.max(right)) / total,
            mean(|[left, right]| right / (left + right).max(1e-6)) / total,
        ])
    }
}

impl Gesture {
    /// How far each hand gets from rest, in arm's lengths.
    fn sizes(&self, rest: &Frame<12>) -> [f32; 2] {
        [0, 1].map(|side| self.frames.iter().map(|it| it.reach(side).distance(rest.reach(side))).fold(0.0, f32::max))
    }
}

impl<const N: usize> Frame<N> {
    fn new(hands: [[Vec3; 4]; 2], degrees: [f32; N]) -> Frame<N> {
        let whole = |vector: Vec3| vector.to_array().map(|it| (100.0 * it).round() as i16);
        Frame(hands.map(|hand| hand.map(whole)), degrees.map(|it| (10.0 * it).round() as i16).into())
    }

    fn hand(&self, side: usize) -> [Vec3; 4] {
        self.0[side].map(|vector| Vec3::from(vector.map(f32::from)) / 100.0)
    }

    fn reach(&self, side: usize) -> Vec3 {
        self.hand(side)[0]
    }

    fn degrees(&self) -> [f32; N] {
        std::array::from_fn(|at| f32::from(self.1[at]) / 10.0)
    }
}
