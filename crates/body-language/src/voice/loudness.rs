//! From samples to loudness.

use std::f64::consts::TAU;

/// Hertz. Below this lie a microphone's offset, rumble and mains hum, and little of a voice.
const LOWEST_HEARD: f64 = 100.0;
/// Far below any recording's noise. A filter left to decay further would reach the slow subnormal numbers.
const NOTHING: f64 = 1e-20;

/// Measures the loudness of a stream of mono samples. How the stream is cut into pieces makes no difference.
///
/// ```
/// use body_language::Loudness;
///
/// let tone: Vec<f32> = (0..8000).map(|index| (index as f32 * 0.8).sin()).collect();
/// let mut values = Vec::new();
/// Loudness::new(8000).measure(&tone, &mut values);
/// assert_eq!(values.len(), Loudness::RATE as usize);
/// ```
#[derive(Clone, Debug)]
pub struct Loudness {
    sample_rate: u32,
    /// The high-pass filter: what is left after one sample, its last input and its last output.
    decay: f64,
    last: Option<f64>,
    filtered: f64,
    /// Gains `RATE` with each sample, so that a value need not span a whole number of them.
    phase: u64,
    squares: f64,
    count: u32,
}

impl Loudness {
    /// Values a second. Each is the root mean square of its own stretch of sound.
    pub const RATE: u32 = 50;

    /// For sound of this many samples a second.
    pub fn new(sample_rate: u32) -> Loudness {
        let decay = 1.0 / (1.0 + TAU * LOWEST_HEARD / f64::from(sample_rate.max(Loudness::RATE)));
        Loudness { sample_rate, decay, last: None, filtered: 0.0, phase: 0, squares: 0.0, count: 0 }
    }

    /// Appends the values that these samples complete. A sample that is not finite counts as zero.
    pub fn measure(&mut self, samples: &[f32], values: &mut Vec<f32>) {
        let period = u64::from(self.sample_rate.max(Loudness::RATE));
        for &sample in samples {
            let sample = if sample.is_finite() { f64::from(sample) } else { 0.0 };
            let step = sample - self.last.replace(sample).unwrap_or(sample);
            self.filtered = self.decay * (self.filtered + step);
            self.squares += self.filtered * self.filtered;
            self.count += 1;
            self.phase += u64::from(Loudness::RATE);
            if self.phase >= period {
                values.push(((self.squares / f64::from(self.count)).sqrt() as f32).min(f32::MAX));
                (self.phase, self.squares, self.count) = (self.phase - period, 0.0, 0);
                if self.filtered.abs() < NOTHING {
                    self.filtered = 0.0;
                }
            }
        }
    }

    pub(crate) fn sample_rate(&self) -> u32 {
        self.sample_rate
    }
}
