//! Queued sound, heard as time passes: its rises, and the breaks between its sentences.

use std::collections::VecDeque;
use std::sync::Arc;

use super::lips::Lips;
use super::tracker::Tracker;
use super::{Accent, Loudness, Mouth, TimedViseme, TimedWord, Viseme, Vowels};

/// Seconds that one value lasts.
const TICK: f64 = 1.0 / Loudness::RATE as f64;
/// Seconds. An empty queue is a late delivery for this long, and then the end of the stream.
const PATIENCE: f64 = 0.2;
/// Values of silence, 0.24 s, before `is_speaking` ends. The gaps between words are shorter.
const WORD_GAP: u32 = 12;
/// Values of silence, 0.4 s, that make a sentence break.
const SENTENCE_GAP: u32 = 20;
/// A sentence has this many triggers. The one rise of a knock or a tone gives three at most, and no break follows it.
const FEWEST_TRIGGERS: u32 = 4;
/// RMS, -30 dB. A sound this loud counts for `is_speaking` however steady it is, since no usable room is so noisy.
const PLAINLY_SOUND: f32 = 0.03;

#[derive(Clone)]
pub(super) struct Ear {
    gauge: Option<(Loudness, Vowels)>,
    /// Shared, so that a checkpoint does not copy it. None is empty.
    queue: VecDeque<(Arc<[f32]>, Arc<str>)>,
    /// Values of the queue's first piece that have been heard.
    cursor: usize,
    /// Values heard in all, and queued in all.
    heard: u64,
    queued: u64,
    /// The last of those that brings no gesture.
    plain: Option<u64>,
    /// On the stream's own clock, which counts those.
    lips: Lips,
    has_words: bool,
    vowel: Option<Viseme>,
    /// Seconds that have passed beyond the end of the last value. Negative while that still lasts.
    ahead: f64,
    /// Seconds for which the queue has been empty.
    waited: f64,
    pub tracker: Tracker,
    /// Values since the last voiced one.
    silence: u32,
    /// In this sentence.
    triggers: u32,
}

impl Ear {
    pub fn new() -> Ear {
        Ear {
            gauge: None,
            queue: VecDeque::new(),
            cursor: 0,
            heard: 0,
            queued: 0,
            plain: None,
            lips: Lips::default(),
            has_words: false,
            vowel: None,
            ahead: 0.0,
            waited: PATIENCE,
            tracker: Tracker::new(),
            silence: SENTENCE_GAP,
            triggers: 0,
        }
    }

    pub fn queue_samples(&mut self, samples: &[f32], rate: u32) {
        self.gauge.take_if(|gauge| gauge.0.sample_rate != rate);
        let (mut values, mut letters) = (Vec::new(), String::new());
        let (loudness, vowels) = self.gauge.get_or_insert_with(|| (Loudness::new(rate), Vowels::new(rate)));
        loudness.measure(samples, &mut values);
        vowels.measure(samples, &mut letters);
        self.queue_loudness(&values, &letters);
    }

    pub fn queue_loudness(&mut self, values: &[f32], vowels: &str) {
        if !values.is_empty() {
            self.queue.push_back((values.into(), vowels.into()));
            self.queued += values.len() as u64;
        }
    }

    pub fn queue_timings(&mut self, words: Arc<[TimedWord]>, visemes: Arc<[TimedViseme]>) {
        let origin = self.queued as f64 * TICK + self.gauge.as_ref().map_or(0.0, |gauge| gauge.0.pending());
        self.lips.queue(origin, words, visemes);
    }

    pub fn hush(&mut self) {
        *self = Ear { heard: self.heard, queued: self.heard, tracker: self.tracker.clone(), ..Ear::new() };
        self.tracker.end_stream();
    }

    pub fn hold_gestures(&mut self) {
        self.plain = Some(self.queued);
    }

    pub fn is_plain(&self) -> bool {
        self.plain.is_some_and(|last| self.heard <= last)
    }

    pub fn heard(&self) -> u64 {
        self.heard
    }

    /// Seconds into the stream.
    fn now(&self) -> f64 {
        self.heard as f64 * TICK + if self.waited == 0.0 { self.ahead.min(0.0) } else { 0.0 }
    }

    pub fn has_words(&self) -> bool {
        self.has_words
    }

    /// The last that was plain to hear, if the sound tells.
    pub fn vowel(&self) -> Option<Viseme> {
        self.vowel
    }

    /// `None` unless sound is coming whose timings are known.
    pub fn mouth(&self, opening: f32) -> Option<Mouth> {
        self.lips.mouth(self.now(), opening).filter(|_| self.waited < PATIENCE / 2.0)
    }

    fn read_ahead(&mut self, seconds: f32, mut tell: impl FnMut(String)) {
        let (now, Ear { lips, queue, cursor, heard, has_words, .. }) = (self.now(), self);
        let loudness = |seconds: std::ops::Range<f64>| {
            let [from, to] =
                [seconds.start, seconds.end].map(|time| ((time / TICK).round() as u64).checked_sub(*heard));
            let Some((from, to)) = from.zip(to).map(|(from, to)| (from as usize, to as usize)) else {
                return Vec::new();
            };
            let values =
                Vec::from_iter(queue.iter().flat_map(|piece| &*piece.0).skip(*cursor).take(to).skip(from).copied());
            if from + values.len() == to { values } else { Vec::new() }
        };
        *has_words &= lips.is_timed();
        lips.pass(now + f64::from(seconds), loudness, |word| {
            *has_words = true;
            tell(word);
        });
    }

    /// Hears every value that starts within `seconds`, and reports each accent with its value's number and age. It
    /// tells each timed word a little ahead.
    pub fn pass(&mut self, seconds: f32, mut report: impl FnMut(Accent, u64, f64), tell: impl FnMut(String)) {
        if !self.queue.is_empty() {
            self.read_ahead(seconds, tell);
        }
        self.ahead += f64::from(seconds);
        // A step of exactly some ticks, once rounded to an f32, must not reach into the next.
        while self.ahead > 1e-3 * TICK {
            if let Some(value) = self.next_value() {
                self.waited = 0.0;
                self.heard += 1;
                if let Some(rise) = self.tracker.hear(value) {
                    self.triggers += 1;
                    report(Accent::Rise(rise), self.heard, self.ahead);
                }
            } else if self.waited < PATIENCE {
                // Waiting puts the stream back by as much, so that the next delivery is in time.
                let wait = self.ahead.min(PATIENCE - self.waited);
                self.ahead -= wait;
                self.waited = if self.ahead > 0.0 { PATIENCE } else { self.waited + wait };
                if self.waited >= PATIENCE {
                    self.tracker.end_stream();
                    self.silence = self.silence.max((PATIENCE / TICK) as u32);
                }
                continue;
            } else if self.silence >= SENTENCE_GAP && self.triggers == 0 {
                self.ahead = 0.0;
                return;
            }
            self.ahead -= TICK;
            self.silence = if self.tracker.is_voiced() { 0 } else { (self.silence + 1).min(SENTENCE_GAP) };
            if self.silence == SENTENCE_GAP && std::mem::take(&mut self.triggers) >= FEWEST_TRIGGERS {
                report(Accent::Break, self.heard, self.ahead + TICK);
            }
        }
    }

    fn next_value(&mut self) -> Option<f32> {
        let (piece, vowels) = self.queue.front()?;
        let (value, letter) = (piece[self.cursor], vowels.as_bytes().get(self.cursor));
        self.vowel = letter.map(|&letter| Vowels::viseme(letter).or(self.vowel).unwrap_or(Viseme::Aa));
        self.cursor += 1;
        if self.cursor == piece.len() {
            self.queue.pop_front();
            self.cursor = 0;
        }
        Some(value)
    }

    pub fn is_speaking(&self) -> bool {
        self.silence < WORD_GAP || self.tracker.loudness() > PLAINLY_SOUND
    }

    pub fn is_still(&self) -> bool {
        self.queue.is_empty() && self.waited >= PATIENCE && self.silence >= SENTENCE_GAP && self.triggers == 0
    }
}
