//! All that is asked of the body in one frame. Strings add to it from the highest priority down.

use glam::Vec3;

use crate::channel::{Channel, Channels};
use crate::repertoire::{HandShape, Watch};

/// Among an arm's angles.
const ELBOW: usize = 3;

pub(crate) struct Mix {
    /// What is held, or drifts. A gaze makes up for it.
    pub posture: Channels,
    /// What is keyed to move, as a nod is. It rides on top of a gaze.
    pub accents: Channels,
    /// For each [`Region`](crate::channel::Region), the share that no string has claimed yet.
    pub free: [f32; 5],
    pub arms: [WeightedSum<7>; 2],
    pub fingers: [WeightedSum<6>; 2],
    /// The one of the highest priority, with that priority and its weight.
    pub watch: Option<(i32, Watch, f32)>,
    /// A point that a hand is making for, with that hand's side and how far it is on its way.
    pub errand: Option<(Vec3, usize, f32)>,
}

/// A weighted sum of values that replace the base pose's.
#[derive(Clone, Copy)]
pub(crate) struct WeightedSum<const N: usize> {
    sum: [f32; N],
    pub share: f32,
}

impl<const N: usize> WeightedSum<N> {
    const NONE: Self = WeightedSum { sum: [0.0; N], share: 0.0 };

    pub fn add(&mut self, values: &[f32; N], share: f32) {
        self.sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += value * share);
        self.share += share;
    }
}

impl WeightedSum<7> {
    /// The elbow bends first and straightens last, as a person's does. Otherwise a hand would sweep across the groin.
    pub fn over(&self, under: &[f32; 7]) -> [f32; 7] {
        let haste = |index: usize| if index == ELBOW { 2.0 - self.share } else { 1.0 };
        std::array::from_fn(|index| under[index] + (self.sum[index] - under[index] * self.share) * haste(index))
    }
}

impl WeightedSum<6> {
    /// The mean shape, and how far it replaces the base pose's.
    pub fn shape(&self) -> (HandShape, f32) {
        (self.sum.map(|sum| sum / self.share.max(1e-9)), self.share.min(1.0))
    }
}

impl Mix {
    pub const NOTHING: Mix = Mix {
        posture: Channels::ZERO,
        accents: Channels::ZERO,
        free: [1.0; 5],
        arms: [WeightedSum::NONE; 2],
        fingers: [WeightedSum::NONE; 2],
        watch: None,
        errand: None,
    };

    /// Adds to the posture, as far as no string has claimed the channel's part.
    pub fn hold(&mut self, channel: Channel, value: f32) {
        self.posture[channel] += value * self.free[channel.part() as usize];
    }

    pub fn total(&self, channel: Channel) -> f32 {
        self.posture[channel] + self.accents[channel]
    }

    /// The share of its own restlessness that the body keeps.
    pub fn liveliness(&self) -> f32 {
        1.0 - self.total(Channel::STILL).clamp(0.0, 1.0)
    }

    pub fn moves_the_body(&self) -> bool {
        let is_restless = self.total(Channel::FIDGET) + self.total(Channel::TREMBLE) != 0.0;
        let has_arms = self.arms.iter().any(|arm| arm.share > 0.0);
        self.posture.moves_the_body()
            || self.accents.moves_the_body()
            || is_restless
            || has_arms
            || self.watch.is_some()
    }
}
