//! How a state of mind shows in the walk.

/// Each is from 0 to 1, and `Default` is a plain walk.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Manner {
    /// By what factor the mind quickens the pace.
    pub haste: f32,
    /// From −1 to 1.
    pub confidence: f32,
    pub anger: f32,
    pub pain: f32,
    /// How much of that pain is in each foot, and in each hand.
    pub sore_feet: [f32; 2],
    pub sore_hands: [f32; 2],
    pub tired: f32,
    pub drunk: f32,
}

/// m/s, of an adult in no particular mood; and the fastest that a mood makes it.
const PACE: (f32, f32) = (1.3, 1.85);
/// Pain begins to stop a walk at the first, and has at the second.
const UNBEARABLE: (f32, f32) = (0.75, 0.85);

impl Default for Manner {
    fn default() -> Manner {
        let (sore_feet, sore_hands) = Default::default();
        Manner { haste: 1.0, confidence: 0.0, anger: 0.0, pain: 0.0, sore_feet, sore_hands, tired: 0.0, drunk: 0.0 }
    }
}

impl Manner {
    /// m/s, where no speed is asked for.
    pub(crate) fn pace(&self) -> f32 {
        (PACE.0 * self.haste * (1.0 - 0.35 * self.tired) * (1.0 - 0.3 * self.drunk)).min(PACE.1)
    }

    /// The share of its speed that it can bear. A hand hurts no more for walking.
    pub(crate) fn will(&self) -> f32 {
        let pain = self.pain - self.sore_hands[0] - self.sore_hands[1];
        ((UNBEARABLE.1 - pain) / (UNBEARABLE.1 - UNBEARABLE.0)).clamp(0.0, 1.0)
    }

    /// Factors, of the length of a step at a given speed; of the lift of the legs; and of each arm's swing.
    pub(crate) fn stride(&self) -> f32 {
        1.0 + 0.1 * self.confidence.min(0.0) + 0.06 * self.confidence - 0.05 * self.anger - 0.12 * self.pain
    }

    pub(crate) fn lift(&self) -> f32 {
        (1.0 + 0.3 * self.confidence + 0.15 * self.anger - 0.4 * self.tired).max(0.5)
    }

    pub(crate) fn swing(&self, side: usize) -> f32 {
        let mood =
            1.0 + 0.35 * self.confidence + 0.35 * self.confidence.min(0.0) + 0.35 * self.anger - 0.55 * self.tired;
        mood.max(0.15) * (1.0 - 4.0 * self.sore_hands[side]).max(0.0)
    }

    /// From 0 to 1: how it spares each foot.
    pub(crate) fn limp(&self, side: usize) -> f32 {
        (self.sore_feet[side] * 1.7).min(1.0)
    }

    /// Goes a share of the way to another.
    pub(crate) fn follow(&mut self, other: &Manner, share: f32) {
        let numbers = |it: &Manner| {
            let Manner { haste, confidence, anger, pain, sore_feet: [a, b], sore_hands: [c, d], tired, drunk } = *it;
            [haste, confidence, anger, pain, a, b, c, d, tired, drunk]
        };
        let (from, to) = (numbers(self), numbers(other));
        let [haste, confidence, anger, pain, a, b, c, d, tired, drunk] =
            std::array::from_fn(|at| from[at] + (to[at] - from[at]) * share);
        *self = Manner { haste, confidence, anger, pain, sore_feet: [a, b], sore_hands: [c, d], tired, drunk };
    }
}

/// From −1 to 1, with no period that shows: a drunkard's wandering, in one of several streams.
pub(crate) fn wander(seconds: f32, stream: f32) -> f32 {
    0.6 * (1.3 * seconds + 2.1 * stream).sin() + 0.4 * (3.1 * seconds + 5.3 * stream).sin()
}
