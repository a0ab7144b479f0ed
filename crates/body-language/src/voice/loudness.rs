//! From samples to loudness.

/// Each value's stretch is cut into this many spans of 5 ms, and each span is measured about its own mean. That halves
/// the power at 90 Hz. Below it lie a microphone's offset, rumble and mains hum, and little of a voice.
const SPANS: usize = 4;
/// Far above any recording, even in the units of 32-bit integers, and low enough for its squares to be added up.
const GREATEST: f32 = 1e15;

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
    pub(super) sample_rate: u32,
    /// The samples of the next value, so far.
    stretch: Vec<f32>,
    /// The values so far, less whole seconds. A value need not span a whole number of samples.
    count: u32,
}

impl Loudness {
    /// Values a second. Each is the root mean square of its own stretch of sound.
    pub const RATE: u32 = 50;

    /// For sound of this many samples a second.
    pub fn new(sample_rate: u32) -> Loudness {
        Loudness { sample_rate, stretch: Vec::new(), count: 0 }
    }

    /// Appends the values that these samples complete. A sample that is not finite counts as zero.
    pub fn measure(&mut self, mut samples: &[f32], values: &mut Vec<f32>) {
        let tamed = |sample: &f32| if sample.abs() < f32::INFINITY { sample.clamp(-GREATEST, GREATEST) } else { 0.0 };
        while !samples.is_empty() {
            let length = self.start_of(self.count + 1) - self.start_of(self.count);
            let (now, later) = samples.split_at(samples.len().min(length - self.stretch.len()));
            self.stretch.extend(now.iter().map(tamed));
            if self.stretch.len() == length {
                let squares: f32 = self.stretch.chunks(length.div_ceil(SPANS)).map(squares_about_the_mean).sum();
                values.push((squares / length as f32).sqrt());
                self.stretch.clear();
                self.count = (self.count + 1) % Loudness::RATE;
            }
            samples = later;
        }
    }

    /// Seconds of sound that are in no value yet.
    pub(super) fn pending(&self) -> f64 {
        self.stretch.len() as f64 / f64::from(self.sample_rate)
    }

    fn start_of(&self, value: u32) -> usize {
        (u64::from(value) * u64::from(self.sample_rate.max(Loudness::RATE))).div_ceil(Loudness::RATE.into()) as usize
    }
}

fn squares_about_the_mean(span: &[f32]) -> f32 {
    let mean = sum(span, |sample| sample) / span.len() as f32;
    sum(span, |sample| (sample - mean) * (sample - mean))
}

/// In several running sums, which the compiler keeps in vectors.
fn sum(samples: &[f32], term: impl Fn(f32) -> f32) -> f32 {
    let (rows, rest) = samples.as_chunks::<16>();
    let sums = rows.iter().fold([0.0; 16], |sums, row| std::array::from_fn(|lane| sums[lane] + term(row[lane])));
    sums.into_iter().chain(rest.iter().map(|&sample| term(sample))).sum()
}
