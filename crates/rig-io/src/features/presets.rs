//! Stands VRM's presets in for the ARKit shapes that a face lacks.

use super::Slot;
use super::face::BLINKS;
use crate::gltf::Override;
use crate::{Character, Expression};

/// A preset, and the share that each weight has in it.
type Recipe = (&'static str, &'static [(&'static str, f32)]);

pub(super) const EMOTIONS: usize = 4;
#[rustfmt::skip]
const EMOTION_RECIPES: [Recipe; EMOTIONS] = [
    ("happy", &[("mouthSmileLeft", 0.5), ("mouthSmileRight", 0.5)]),
    ("angry", &[("browDownLeft", 0.5), ("browDownRight", 0.5)]),
    // Brows that rise only in the middle are sad; with their outer ends, surprised.
    ("sad", &[
        ("mouthFrownLeft", 0.5), ("mouthFrownRight", 0.5),
        ("browInnerUp", 0.5), ("browOuterUpLeft", -0.5), ("browOuterUpRight", -0.5),
    ]),
    ("surprised", &[("browOuterUpLeft", 0.35), ("browOuterUpRight", 0.35), ("eyeWideLeft", 0.15), ("eyeWideRight", 0.15)]),
];
const VOWEL_RECIPES: [Recipe; 4] = [
    ("aa", &[("jawOpen", 1.0)]),
    ("oh", &[("mouthFunnel", 1.0)]),
    ("ou", &[("mouthPucker", 1.0)]),
    ("ee", &[("mouthStretchLeft", 0.5), ("mouthStretchRight", 0.5)]),
];
/// An emotion starts at this weight. Less is a twitch, and should not stop the blinks of a face that blocks them.
const TWITCH: f32 = 0.08;

#[derive(Clone, Debug)]
pub(super) struct Presets {
    emotions: [Mix; EMOTIONS],
    /// Emotions that leave less room for blinks, the gaze or the mouth.
    masks: Vec<Mask>,
    vowels: [Mix; 4],
    blink_slots: [Slot; 2],
    blink: Option<Expression>,
    winks: [Option<Expression>; 2],
}

/// A preset, and the weights that are left to it. With no preset there are none.
#[derive(Clone, Debug, Default)]
struct Mix {
    preset: Option<Expression>,
    parts: Vec<(Slot, f32)>,
}

#[derive(Clone, Debug)]
struct Mask {
    expression: Expression,
    /// Its place among the emotions, if weights add to it. The base may show it in any case.
    emotion: Option<usize>,
    /// Of blinks, the gaze and the mouth.
    overrides: [Override; 3],
}

/// The share of each that the emotions leave.
#[derive(Clone, Copy)]
pub(super) struct Room {
    pub blink: f32,
    pub gaze: f32,
    pub mouth: f32,
}

impl Presets {
    /// `slot` finds a weight, unless it has morph targets of its own.
    pub fn new(character: &Character, slot: impl Fn(&str) -> Slot) -> Presets {
        let mix = |(name, parts): Recipe| {
            // A face that has the preset's main shape shows that, and does without the lesser ones.
            let preset = character.expression(name).filter(|_| slot(parts[0].0).0.is_some());
            let parts = parts.iter().map(|&(part, share)| (slot(part), share));
            preset.map_or_else(Mix::default, |preset| Mix { preset: Some(preset.clone()), parts: parts.collect() })
        };
        let emotions = EMOTION_RECIPES.map(mix);
        let mask = |expression: &Expression| {
            let emotion = emotions.iter().position(|mix| mix.preset.as_ref() == Some(expression));
            let mut overrides = expression.overrides;
            // VRM 0.x cannot say that an emotion shuts the eyes or opens the mouth, so that is measured.
            for (place, name) in [(0, "blink"), (2, "aa")] {
                let other = character.expression(name).filter(|_| emotion.is_some());
                if let Some(other) = other.filter(|_| overrides[place] == Override::NONE) {
                    overrides[place] = Override::Blend(expression.share_of(other, character.scene()));
                }
            }
            (overrides != [Override::NONE; 3]).then(|| Mask { expression: expression.clone(), emotion, overrides })
        };
        Presets {
            masks: character.expressions().iter().filter_map(mask).collect(),
            emotions,
            vowels: VOWEL_RECIPES.map(mix),
            blink_slots: BLINKS.map(&slot),
            blink: character.expression("blink").cloned(),
            winks: ["blinkLeft", "blinkRight"].map(|name| character.expression(name).cloned()),
        }
    }

    pub fn emotions(&self, weights: &[f32]) -> [f32; EMOTIONS] {
        contest(self.emotions.each_ref().map(|mix| (mix.weight(weights) - TWITCH).max(0.0) / (1.0 - TWITCH)))
    }

    /// `morphs` are the base's.
    pub fn room(&self, emotions: &[f32; EMOTIONS], morphs: &[Vec<f32>]) -> Room {
        let mut left = [1.0; 3];
        for Mask { expression, emotion, overrides } in &self.masks {
            let added = emotion.map_or(0.0, |emotion| expression.shown(emotions[emotion]));
            let weight = (added + expression.weight(morphs)).clamp(0.0, 1.0);
            left.iter_mut().zip(overrides).for_each(|(left, rule)| *left -= rule.takes(weight));
        }
        let [blink, gaze, mouth] = left.map(|left| left.max(0.0));
        Room { blink, gaze, mouth }
    }

    pub fn apply(&self, weights: &[f32], emotions: &[f32; EMOTIONS], room: Room, morphs: &mut [Vec<f32>]) {
        let vowels = contest(self.vowels.each_ref().map(|mix| mix.weight(weights))).map(|vowel| room.mouth * vowel);
        let mixes = self.emotions.iter().zip(emotions).chain(self.vowels.iter().zip(&vowels));
        let shut = self.blink_slots.map(|slot| room.blink * slot.share(weights));
        let both = self.blink.as_ref().map_or(0.0, |_| shut[0].min(shut[1]));
        let blinks = [(&self.blink, both), (&self.winks[0], shut[0] - both), (&self.winks[1], shut[1] - both)];
        for (preset, weight) in mixes.map(|(mix, &weight)| (&mix.preset, weight)).chain(blinks) {
            preset.iter().for_each(|preset| preset.add(weight, morphs));
        }
    }

    /// Takes each preset out of the morph weights, and gives it to the weights that would show it.
    pub fn claim(&self, morphs: &mut [Vec<f32>], weights: &mut [f32]) {
        for (mix, least) in
            self.emotions.iter().map(|mix| (mix, TWITCH)).chain(self.vowels.iter().map(|mix| (mix, 0.0)))
        {
            let held = mix.preset.as_ref().map_or(0.0, |preset| preset.claim(morphs));
            // The first parts that come to a whole.
            let mut sum = 0.0;
            for &(slot, share) in mix.parts.iter().filter(|_| held > 0.0) {
                sum += share;
                if sum > 1.001 {
                    break;
                }
                slot.set(least + held * (1.0 - least), weights);
            }
        }
        if self.blink_slots.iter().any(|slot| slot.0.is_some()) {
            let mut claim = |preset: &Option<Expression>| preset.as_ref().map_or(0.0, |preset| preset.claim(morphs));
            let both = claim(&self.blink);
            self.blink_slots.iter().zip(&self.winks).for_each(|(slot, wink)| slot.set(both + claim(wink), weights));
        }
    }
}

impl Mix {
    fn weight(&self, weights: &[f32]) -> f32 {
        self.parts.iter().map(|(slot, share)| share * slot.share(weights)).sum::<f32>().clamp(0.0, 1.0)
    }
}

/// Presets that each move the same parts cannot be stacked. Each keeps its share of the sum, so one alone is whole, the
/// strongest leads, and together they come to no more than it.
fn contest<const N: usize>(weights: [f32; N]) -> [f32; N] {
    let sum: f32 = weights.iter().sum();
    weights.map(|weight| if weight > 0.0 { weight * (weight / sum) } else { 0.0 })
}
