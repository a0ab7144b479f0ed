//! Stands VRM's presets in for the ARKit shapes that a face lacks.

use super::Slot;
use super::face::BLINKS;
use crate::face::{Group, Override, Room};
use crate::{Expression, Humanoid};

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
    /// Expressions that leave less room for blinks, the gaze or the mouth.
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
    /// Its place in [`Presets::asked`], if it stands in for some weights. The base may show it in any case.
    preset: Option<usize>,
    /// The weight of its own name.
    slot: Option<Slot>,
    /// Of blinks, the gaze and the mouth.
    overrides: [Override; 3],
}

impl Presets {
    /// `slot` finds a weight, unless it has morph targets of its own. `own_slot` finds one that names an expression.
    pub fn new(
        humanoid: &Humanoid,
        slot: impl Fn(&str) -> Slot,
        own_slot: impl Fn(&Expression) -> Option<Slot>,
    ) -> Presets {
        let mix = |(name, parts): Recipe| {
            // A face that has the preset's main shape shows that, and does without the lesser ones.
            let preset = humanoid.expression(name).filter(|_| slot(parts[0].0).0.is_some());
            let parts = parts.iter().map(|&(part, share)| (slot(part), share));
            preset.map_or_else(Mix::default, |preset| Mix { preset: Some(preset.clone()), parts: parts.collect() })
        };
        let presets = Presets {
            emotions: EMOTION_RECIPES.map(mix),
            masks: Vec::new(),
            vowels: VOWEL_RECIPES.map(mix),
            blink_slots: BLINKS.map(&slot),
            blink: humanoid.expression("blink").cloned(),
            winks: ["blinkLeft", "blinkRight"].map(|name| humanoid.expression(name).cloned()),
        };
        let mask = |expression: &Expression| {
            let preset =
                presets.asked(&[], &[0.0; EMOTIONS]).position(|(preset, _)| preset.as_ref() == Some(expression));
            let mut overrides = expression.overrides;
            // VRM 0.x cannot say that an emotion shuts the eyes or opens the mouth, so that is measured.
            for (group, name) in [(Group::Blink, "blink"), (Group::Mouth, "aa")] {
                let other = humanoid.expression(name).filter(|_| preset.is_some_and(|place| place < EMOTIONS));
                if let Some(other) = other.filter(|_| overrides[group as usize] == Override::None) {
                    overrides[group as usize] = Override::Overlap(expression.share_of(other, humanoid.model()));
                }
            }
            let mask = || Mask { expression: expression.clone(), preset, slot: own_slot(expression), overrides };
            (overrides != [Override::None; 3]).then(mask)
        };
        Presets { masks: humanoid.expressions().iter().filter_map(mask).collect(), ..presets }
    }

    pub fn emotions(&self, weights: &[f32]) -> [f32; EMOTIONS] {
        contest(self.emotions.each_ref().map(|mix| (mix.weight(weights) - TWITCH).max(0.0) / (1.0 - TWITCH)))
    }

    /// `morphs` are the base's.
    pub fn room(&self, weights: &[f32], emotions: &[f32; EMOTIONS], morphs: &[Vec<f32>]) -> Room {
        Room::left_by(self.masks.iter().map(|Mask { expression, preset, slot, overrides }| {
            let asked =
                preset.and_then(|place| self.asked(weights, emotions).nth(place)).map_or(0.0, |(_, weight)| weight);
            let added = asked + slot.map_or(0.0, |slot| slot.share(weights));
            (*overrides, expression.shown((added + expression.weight(morphs)).clamp(0.0, 1.0)))
        }))
    }

    pub fn apply(&self, weights: &[f32], emotions: &[f32; EMOTIONS], room: Room, morphs: &mut [Vec<f32>]) {
        for (preset, weight) in self.asked(weights, emotions) {
            preset.iter().for_each(|preset| room.add(preset, weight, morphs));
        }
    }

    /// Each preset, emotions first, and what the weights ask of it.
    fn asked(&self, weights: &[f32], emotions: &[f32; EMOTIONS]) -> impl Iterator<Item = (&Option<Expression>, f32)> {
        let vowels = contest(self.vowels.each_ref().map(|mix| mix.weight(weights)));
        let mixes = self.emotions.iter().zip(*emotions).chain(self.vowels.iter().zip(vowels));
        let shut = self.blink_slots.map(|slot| slot.share(weights));
        let both = self.blink.as_ref().map_or(0.0, |_| shut[0].min(shut[1]));
        let blinks = [(&self.blink, both), (&self.winks[0], shut[0] - both), (&self.winks[1], shut[1] - both)];
        mixes.map(|(mix, weight)| (&mix.preset, weight)).chain(blinks)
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
