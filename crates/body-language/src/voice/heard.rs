//! What a whole recording's loudness tells.

use std::ops::Range;

use super::tracker::Tracker;
use super::{Loudness, Rise};

/// For each value, whether it is voiced, and any rise.
pub struct Heard(Vec<(bool, Option<Rise>)>);

impl Heard {
    /// Seconds. A shorter silence is part of the talk.
    pub(crate) const PAUSE: f32 = 1.0;

    /// Of values as [`Loudness`] gives them.
    pub fn of(loudness: &[f32]) -> Heard {
        /// Of the loudest value: plainly sound, however steady it is.
        const PLAIN: f32 = 0.3;
        let (mut tracker, peak) = (Tracker::new(), loudness.iter().copied().fold(0.0, f32::max));
        let mut hear = |value: f32| (tracker.hear(value), tracker.is_voiced() || value > PLAIN * peak);
        Heard(loudness.iter().map(|&value| hear(value)).map(|(rise, is_voiced)| (is_voiced, rise)).collect())
    }

    /// Seconds from the first sound of a voice to its last.
    pub fn voiced(&self) -> Option<Range<f64>> {
        let [first, last] = [self.0.iter().position(|it| it.0)?, self.0.iter().rposition(|it| it.0)? + 1];
        Some(first as f64 / f64::from(Loudness::RATE)..last as f64 / f64::from(Loudness::RATE))
    }

    pub(crate) fn talks_at(&self, value: usize) -> bool {
        let reach = (Heard::PAUSE * Loudness::RATE as f32) as usize / 2;
        self.0.iter().skip(value.saturating_sub(reach)).take(2 * reach).any(|it| it.0)
    }

    /// The greatest in these seconds.
    pub(crate) fn stress(&self, seconds: Range<f32>) -> Option<Rise> {
        let [from, to] = [seconds.start, seconds.end].map(|it| (it * Loudness::RATE as f32) as usize);
        self.0.iter().take(to).skip(from).filter_map(|it| it.1).max()
    }
}
