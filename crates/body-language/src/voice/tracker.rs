//! Finds rises in loudness, and grades them against the speaker's own level.
//!
//! Every test is of a ratio, so gain does not matter. A rise is graded as it grows and not at its peak, which may come
//! 0.2 s later: it is small first, and may be promoted.

use super::{Loudness, Meter, Rise};

/// RMS, -100 dB: about the rounding noise of a 16-bit recording. Anything less is silence.
const QUIETEST: f32 = 1e-5;
/// RMS. Above any recording, even in the units of 32-bit integers, and low enough to be squared.
const LOUDEST: f32 = 1e12;
/// Values. The background is the quietest of the last two seconds: speech dips within that, and a hum does not.
const BACKGROUND_SPAN: usize = 2 * Loudness::RATE as usize;
/// 9.5 dB. Hiss and rumble do not flutter this far above their own quietest.
const ABOVE_BACKGROUND: f32 = 3.0;
/// Of the speaker's level. A breath or a rustle is less.
const FAINTEST: f32 = 0.06;
/// Values. A rise is measured from the quietest of the last eighth of a second.
const RISE_SPAN: usize = 7;
/// 4.6 dB over that, which a held vowel does not waver by.
const LEAST_RATIO: f32 = 1.7;
/// A rise is over when it has fallen to this share of its peak, or has lasted this many values, as a syllable does.
const FALLEN: f32 = 0.8;
const LONGEST_RISE: u32 = 12;
/// The height of a small, a medium and a large rise, in levels. In read speech they come about 3, 1 and 0.2 times a
/// second.
const HEIGHTS: [f32; 3] = [0.33, 0.85, 1.55];
/// Rises that must have been heard before each grade is given, since a first word says little of what is loud.
const EXPERIENCE: [u32; 3] = [0, 1, 6];
/// The share of each peak in the level, which so follows about the last sentence.
const LEARNING: f32 = 0.08;
/// A peak this many times the level is another speaker, or the first after mere noises, and is learnt at once.
const STRANGE: f32 = 3.0;
/// Levels at the top of the meter.
const FULL_SCALE: f32 = 2.2;

#[derive(Clone, Copy)]
struct Climb {
    foot: f32,
    peak: f32,
    age: u32,
    /// How many of `HEIGHTS` it has passed.
    passed: usize,
}

#[derive(Clone)]
pub(super) struct Tracker {
    /// The last value, or `None` before a stream's first.
    last: Option<f32>,
    /// A ring of smoothed values, of which `newest` is the last.
    past: [f32; BACKGROUND_SPAN],
    newest: usize,
    background: f32,
    /// Values since the last rise ended. The next is measured from among those.
    since_climb: usize,
    climb: Option<Climb>,
    /// The speaker's usual peak.
    level: f32,
    peaks: u32,
}

impl Tracker {
    pub fn new() -> Tracker {
        let past = [QUIETEST; BACKGROUND_SPAN];
        Tracker { last: None, past, newest: 0, background: QUIETEST, since_climb: 0, climb: None, level: 0.0, peaks: 0 }
    }

    /// The stream has stopped. The next has a background of its own, and most likely the same speaker.
    pub fn end_stream(&mut self) {
        *self = Tracker { level: self.level, peaks: self.peaks, ..Tracker::new() };
    }

    /// Takes the next value, and returns the grade that a rise has just reached.
    pub fn hear(&mut self, value: f32) -> Option<Rise> {
        let now = self.remember(value.clamp(QUIETEST, LOUDEST));
        if let Some(climb) = self.climb.take_if(|climb| now < FALLEN * climb.peak || climb.age >= LONGEST_RISE) {
            self.learn(climb.peak);
            self.since_climb = 0;
        }
        self.since_climb = (self.since_climb + 1).min(RISE_SPAN);
        let foot = self.foot();
        if self.climb.is_none() && now > self.least_rise() {
            self.climb = Some(Climb { foot, peak: now, age: 0, passed: 0 });
        }
        let is_passed = |grade: &usize| now - foot > HEIGHTS[*grade] * self.level && self.peaks >= EXPERIENCE[*grade];
        let passed = (0..HEIGHTS.len()).take_while(is_passed).count();
        let climb = self.climb.as_mut()?;
        let is_promoted = passed > climb.passed;
        *climb = Climb { foot, peak: climb.peak.max(now), age: climb.age + 1, passed: climb.passed.max(passed) };
        is_promoted.then(|| [Rise::Small, Rise::Medium, Rise::Large][passed - 1])
    }

    fn remember(&mut self, value: f32) -> f32 {
        // A stream opens on its background, so a hum that was always there has no onset.
        let last = self.last.replace(value).unwrap_or_else(|| {
            self.past.fill(value);
            value
        });
        // Two values span several periods of the lowest voice.
        let now = (0.5 * (value * value + last * last)).sqrt();
        self.newest = (self.newest + 1) % BACKGROUND_SPAN;
        self.past[self.newest] = now;
        self.background = self.past.iter().fold(now, |least, &value| if value < least { value } else { least });
        now
    }

    fn learn(&mut self, peak: f32) {
        self.peaks = if peak > STRANGE * self.level { 1 } else { self.peaks.saturating_add(1) };
        self.level += (peak - self.level) * LEARNING.max(1.0 / self.peaks as f32);
    }

    /// What a rise is, or would be, measured from.
    fn foot(&self) -> f32 {
        let recent =
            (0..self.since_climb).map(|age| self.past[(self.newest + BACKGROUND_SPAN - age) % BACKGROUND_SPAN]);
        self.climb.map_or_else(|| recent.fold(self.loudness(), f32::min), |climb| climb.foot)
    }

    fn least_rise(&self) -> f32 {
        (LEAST_RATIO * self.foot()).max(ABOVE_BACKGROUND * self.background)
    }

    pub fn loudness(&self) -> f32 {
        self.past[self.newest]
    }

    /// Whether the sound stands out from its background.
    pub fn is_voiced(&self) -> bool {
        self.loudness() > (ABOVE_BACKGROUND * self.background).max(FAINTEST * self.level)
    }

    /// The voice against the speaker's usual peak, unsmoothed so that the jaw is not late.
    pub fn effort(&self) -> f32 {
        let voice = self.last.filter(|_| self.is_voiced()).map_or(0.0, |last| (last - self.background).max(0.0));
        voice / self.scale()
    }

    /// The level, or before it is known, the best guess at it.
    fn scale(&self) -> f32 {
        let guess = self.climb.map_or(0.0, |climb| climb.peak / if self.peaks == 0 { 1.0 } else { STRANGE });
        self.level.max(guess).max(ABOVE_BACKGROUND * self.background)
    }

    pub fn meter(&self) -> Meter {
        let shown = |loudness: f32| (loudness / (FULL_SCALE * self.scale())).min(1.0);
        let threshold = |height: f32| shown((self.foot() + height * self.scale()).max(self.least_rise()));
        match self.last {
            Some(_) => Meter { level: shown(self.loudness()), thresholds: HEIGHTS.map(threshold), ..Meter::default() },
            None => Tracker::meter_at(0.0),
        }
    }

    /// The meter for a voice of this effort that rises from silence.
    pub fn meter_at(effort: f32) -> Meter {
        let thresholds = HEIGHTS.map(|height| height / FULL_SCALE);
        Meter { level: (effort / FULL_SCALE).min(1.0), thresholds, ..Meter::default() }
    }

    /// An effort that makes a rise of this grade.
    pub fn effort_of(rise: Rise) -> f32 {
        HEIGHTS[rise as usize] + 0.3
    }
}
