//! Finds a talker's resting posture, and cuts their motion into gestures.

use std::ops::Range;

use glam::Vec3;
use spring_rig::figure::Figure;
use spring_rig::{Rig, Transform};

use super::{CHANNELS, RATE};
use crate::capture::{arm, spine};

/// Samples a second: two for each of a gesture's frames.
pub(super) const FINE: f32 = 2.0 * RATE;
/// In arm's lengths: how near a hand is to its rest if it is there, and how far it goes in the least gesture.
pub(super) const AT_REST: f32 = 0.13;
const LEAST: f32 = 0.08;
/// Arm's lengths a second. A hand that is faster is gesturing, wherever it is.
const ASTIR: f32 = 0.35;
/// Seconds: a pause within one gesture; what is kept on either side; and how long each lasts where they follow on.
const PAUSE: f32 = 0.25;
const MARGIN: f32 = 0.15;
const LENGTHS: Range<f32> = 1.0..2.6;
/// Postures that are tried as the resting one.
const CANDIDATES: usize = 300;

pub(super) struct Sample {
    pub hands: [[Vec3; 4]; 2],
    /// Of [`CHANNELS`], from the standing pose.
    pub degrees: [f32; 12],
}

impl Sample {
    pub fn of(rig: &Rig, pose: &[Transform], standing: &Figure) -> Sample {
        let figure = Figure::of(rig, pose);
        let bends: Vec<_> = spine(&figure, standing).collect();
        let degrees = CHANNELS.map(|name| bends.iter().find(|it| it.0.name() == name).map_or(0.0, |it| it.1));
        Sample { hands: [0, 1].map(|side| arm(&figure, side)), degrees }
    }

    /// The further hand's, in arm's lengths.
    pub fn distance(&self, other: &Sample) -> f32 {
        [0, 1].map(|side| self.hands[side][0].distance(other.hands[side][0])).into_iter().fold(0.0, f32::max)
    }
}

fn speed(samples: &[Sample], at: usize) -> f32 {
    samples[at.max(1) - 1].distance(&samples[(at + 1).min(samples.len() - 1)]) * FINE / 2.0
}

/// The sample near which the hands are longest still.
pub(super) fn rest(samples: &[Sample]) -> usize {
    let stillness = Vec::from_iter((0..samples.len()).map(|at| 1.0 / (1.0 + speed(samples, at) / (ASTIR / 2.0))));
    let support = |one: &Sample| {
        let near = |other: &Sample, side: usize| {
            1.0 / (1.0 + one.hands[side][0].distance_squared(other.hands[side][0]) / (AT_REST / 2.0).powi(2))
        };
        samples.iter().zip(&stillness).map(|(other, still)| still * (near(other, 0) + near(other, 1))).sum::<f32>()
    };
    let tried = (0..samples.len()).step_by(samples.len().div_ceil(CANDIDATES)).map(|at| (support(&samples[at]), at));
    tried.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, at)| at)
}

/// The samples of each.
pub(super) fn gestures(samples: &[Sample], rest: &Sample) -> Vec<Range<usize>> {
    let [pause, margin, shortest, longest] = [PAUSE, MARGIN, LENGTHS.start, LENGTHS.end].map(|it| (it * FINE) as usize);
    let mut runs: Vec<Range<usize>> = Vec::new();
    for at in (0..samples.len()).filter(|&at| samples[at].distance(rest) > AT_REST || speed(samples, at) > ASTIR) {
        match runs.last_mut().filter(|run| at <= run.end + pause) {
            Some(run) => run.end = at + 1,
            None => runs.push(at..at + 1),
        }
    }
    let mut all = Vec::new();
    for mut run in runs {
        while run.len() > longest {
            let cuts = run.start + shortest..(run.end - shortest).min(run.start + longest);
            let cut = cuts.min_by(|&a, &b| speed(samples, a).total_cmp(&speed(samples, b))).unwrap_or(run.end);
            all.push(std::mem::replace(&mut run.start, cut)..cut);
        }
        all.push(run);
    }
    all.retain(|run| samples[run.clone()].iter().any(|it| it.distance(rest) > LEAST));
    all.into_iter().map(|run| run.start.saturating_sub(margin)..(run.end + margin).min(samples.len())).collect()
}
