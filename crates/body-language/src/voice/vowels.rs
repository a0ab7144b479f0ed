//! Tells vowels apart by their first two formants, which linear prediction finds (Makhoul, 1975).

use std::f32::consts::{PI, TAU};

use glam::Vec2;

use super::{Loudness, Viseme};

/// Samples a second at which a voice is looked at. Its first four formants lie below half of that.
const RATE: u32 = 10_000;
/// Samples: 40 ms, three periods of the lowest voice.
const WINDOW: usize = 400;
/// Two poles for each formant, and four for the glottis and the lips.
const ORDER: usize = 12;
/// Samples from one pulse of the glottis to the next: 400 to 72 Hz.
const PERIODS: std::ops::Range<usize> = 25..140;
/// How like itself a vowel is, a period on.
const VOICED: f32 = 0.3;
/// Hertz. A resonance that is lower is the pitch, and one that is wider no formant.
const LOWEST: f32 = 180.0;
const WIDEST: f32 = 400.0;
/// Hertz, of a man's voice, whose pitch is about `PITCH`. Languages differ, so each vowel has several.
#[rustfmt::skip]
const FORMANTS: [(char, &[[f32; 2]]); 5] = [
    ('a', &[[760.0, 1250.0], [730.0, 1080.0], [700.0, 1600.0]]),
    ('e', &[[540.0, 1800.0], [430.0, 2000.0], [600.0, 1750.0]]),
    ('i', &[[280.0, 2250.0], [320.0, 2150.0], [360.0, 2400.0]]),
    ('o', &[[470.0, 850.0], [600.0, 930.0], [470.0, 1000.0]]),
    ('u', &[[310.0, 780.0], [370.0, 980.0], [330.0, 1400.0]]),
];
const PITCH: f32 = 120.0;

/// Names the sound of each of [`Loudness`]'s values: one of `aeiou`, `s` for a hiss, or `.` for anything else. How the
/// stream is cut into pieces makes no difference.
#[derive(Clone, Debug)]
pub struct Vowels {
    sample_rate: u64,
    /// Samples so far, and the part of the next of our own that they have made.
    count: u64,
    sum: f32,
    recent: Vec<f32>,
}

impl Vowels {
    /// All that it may give.
    pub const LETTERS: &str = "aeious.";

    /// For sound of this many samples a second.
    pub fn new(sample_rate: u32) -> Vowels {
        Vowels { sample_rate: sample_rate.max(Loudness::RATE).into(), count: 0, sum: 0.0, recent: vec![0.0; WINDOW] }
    }

    /// Appends a letter for each value that these samples complete.
    pub fn measure(&mut self, samples: &[f32], letters: &mut String) {
        let (theirs, ours) = (self.sample_rate, u64::from(RATE));
        // In parts of a second of which a sample of theirs lasts `ours`, and one of ours `theirs`.
        let (mut filled, mut value) = (self.count * ours % theirs, self.count * u64::from(Loudness::RATE) % theirs);
        for &sample in samples {
            let mut left = ours;
            while filled + left >= theirs {
                self.recent.push(std::mem::take(&mut self.sum) + sample * (theirs - filled) as f32);
                (left, filled) = (left - (theirs - filled), 0);
            }
            (self.sum, filled, value) =
                (self.sum + sample * left as f32, filled + left, value + u64::from(Loudness::RATE));
            if value >= theirs {
                value -= theirs;
                self.recent.drain(..self.recent.len() - WINDOW);
                letters.push(letter(&self.recent).unwrap_or('.'));
            }
        }
        self.count = (self.count + samples.len() as u64) % theirs;
    }

    pub(super) fn viseme(letter: u8) -> Option<Viseme> {
        use Viseme::*;
        [Aa, E, I, O, U, Ss].get(Vowels::LETTERS.bytes().position(|known| known == letter)?).copied()
    }
}

fn letter(window: &[f32]) -> Option<char> {
    let mean = window.iter().sum::<f32>() / WINDOW as f32;
    let peak = Some(window.iter().fold(0.0, |peak, it| (it - mean).abs().max(peak))).filter(|it| it.is_normal())?;
    let wave: [f32; WINDOW] = std::array::from_fn(|at| (window[at] - mean) / peak);
    let (power, likeness) = (correlation(&wave, 0), PERIODS.map(|period| (correlation(&wave, period), period)));
    let (likeness, period) = likeness.max_by(|a, b| a.0.total_cmp(&b.0))?;
    if likeness < VOICED * power {
        return (correlation(&wave, 1) < 0.0).then_some('s');
    }
    // A higher voice has a shorter tract: a woman's formants are a sixth higher, at nearly twice the pitch.
    let tract = (RATE as f32 / period as f32 / PITCH).powf(0.25).clamp(0.95, 1.35);
    let heard = formants(&wave)?.map(|hertz| hertz / tract);
    let miss = |known: &[f32; 2]| (heard[0] / known[0]).ln().powi(2) + (heard[1] / known[1]).ln().powi(2);
    let misses = FORMANTS.iter().flat_map(|(vowel, all)| all.iter().map(move |known| (miss(known), *vowel)));
    misses.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, vowel)| vowel)
}

/// Hertz.
fn formants(wave: &[f32; WINDOW]) -> Option<[f32; 2]> {
    // The difference undoes the voice's falling spectrum, and the parabola tapers the ends.
    let taper = |at: usize| (4.0 * at as f32 / WINDOW as f32 * (1.0 - at as f32 / WINDOW as f32)).powi(2);
    let tilted: [f32; WINDOW] = std::array::from_fn(|at| taper(at) * (wave[at] - 0.94 * wave[at.max(1) - 1]));
    let mut lags: [f32; ORDER + 1] = std::array::from_fn(|lag| correlation(&tilted, lag));
    lags[0] *= 1.0001;
    let resonance = |pole: &Vec2| (pole.to_angle() / TAU * RATE as f32, -pole.length().ln() / PI * RATE as f32);
    let poles = roots(&predictor(&lags));
    let mut found = Vec::from_iter(poles.iter().map(resonance).filter(|&(at, width)| at > LOWEST && width < WIDEST));
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    Some(found.first_chunk()?.map(|(hertz, _)| hertz))
}

/// By Levinson's recursion. The first coefficient is 1.
fn predictor(lags: &[f32; ORDER + 1]) -> [f32; ORDER + 1] {
    let (mut all, mut error) = (std::array::from_fn(|at| f32::from(at == 0)), lags[0]);
    for order in 1..=ORDER {
        let reflection = -(0..order).map(|at| all[at] * lags[order - at]).sum::<f32>() / error;
        let before: [f32; ORDER + 1] = all;
        (1..=order).for_each(|at| all[at] += reflection * before[order - at]);
        error *= 1.0 - reflection * reflection;
    }
    all
}

/// By Weierstrass's iteration, as complex numbers, which `rotate` multiplies.
fn roots(polynomial: &[f32; ORDER + 1]) -> [Vec2; ORDER] {
    let mut roots: [Vec2; ORDER] =
        std::array::from_fn(|at| 0.9 * Vec2::from_angle(TAU * (at as f32 + 0.3) / ORDER as f32));
    for _ in 0..60 {
        let mut furthest = 0.0_f32;
        for at in 0..ORDER {
            let (root, others) = (roots[at], (0..ORDER).filter(|&other| other != at));
            let value = polynomial.iter().fold(Vec2::ZERO, |sum, &term| sum.rotate(root) + Vec2::X * term);
            let slope = others.fold(Vec2::X, |product, other| product.rotate(root - roots[other]));
            let step = value.rotate(Vec2::new(slope.x, -slope.y)) / slope.length_squared();
            (roots[at], furthest) = (root - step, furthest.max(step.length_squared()));
        }
        if furthest < 1e-7 {
            break;
        }
    }
    roots
}

/// In several running sums, which the compiler keeps in vectors.
fn correlation(wave: &[f32], lag: usize) -> f32 {
    let ((early, first), (late, last)) = (wave[..wave.len() - lag].as_chunks::<8>(), wave[lag..].as_chunks::<8>());
    let sums = early.iter().zip(late).fold([0.0; 8], |sums, (a, b)| std::array::from_fn(|at| sums[at] + a[at] * b[at]));
    sums.into_iter().chain(first.iter().zip(last).map(|(a, b)| a * b)).sum()
}
