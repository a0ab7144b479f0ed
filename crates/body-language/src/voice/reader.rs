//! Queued text, said as time passes.

use std::collections::VecDeque;
use std::f64::consts::PI;

use super::text::{SYLLABLE, Speech, SpeechEvent};
use super::tracker::Tracker;
use super::{Rise, Vowel};

/// Seconds after a syllable's start for which speech goes on: past the gap between words, but not past a comma's.
const LINGERS: f64 = SYLLABLE + 0.2;
/// Of a syllable with no stress, against the usual peak.
const UNSTRESSED: f32 = 0.3;

#[derive(Clone, Default)]
pub(super) struct TextReader {
    pub queue: VecDeque<Speech>,
    /// Seconds into the queue's first speech, and how many of its moments have come.
    time: f64,
    cursor: usize,
    /// Moments that have come in all.
    count: u64,
    syllable: Option<Syllable>,
}

#[derive(Clone, Copy)]
struct Syllable {
    vowel: Vowel,
    stress: Option<Rise>,
    /// Seconds.
    age: f64,
}

impl TextReader {
    pub fn hush(&mut self) {
        *self = TextReader { count: self.count, ..TextReader::default() };
    }

    /// Reports each event that comes within `seconds`, with its number and the seconds since it came.
    pub fn pass(&mut self, seconds: f32, mut report: impl FnMut(&SpeechEvent, u64, f64)) {
        let seconds = f64::from(seconds);
        self.syllable = self.syllable.map(|it| Syllable { age: it.age + seconds, ..it }).filter(|it| it.age < LINGERS);
        self.time += seconds;
        while let Some(speech) = self.queue.front() {
            for (time, event) in speech.moments[self.cursor..].iter().take_while(|(time, _)| *time <= self.time) {
                let age = self.time - time;
                if let SpeechEvent::Syllable { vowel, stress } = *event {
                    self.syllable = Some(Syllable { vowel, stress, age });
                }
                (self.cursor, self.count) = (self.cursor + 1, self.count + 1);
                report(event, self.count, age);
            }
            if self.time < speech.seconds {
                return;
            }
            (self.time, self.cursor) = (self.time - speech.seconds, 0);
            self.queue.pop_front();
        }
        self.time = 0.0;
    }

    pub fn is_speaking(&self) -> bool {
        self.syllable.is_some_and(|syllable| syllable.age < LINGERS)
    }

    pub fn is_still(&self) -> bool {
        self.queue.is_empty() && self.syllable.is_none()
    }

    /// How loud the syllable would be now against the usual peak, and its vowel.
    pub fn utterance(&self) -> Option<(f32, Vowel)> {
        let Syllable { vowel, stress, age } = self.syllable?;
        let swell = if age < SYLLABLE { (PI * age / SYLLABLE).sin().powi(2) as f32 } else { 0.0 };
        Some((swell * stress.map_or(UNSTRESSED, Tracker::effort_of), vowel))
    }
}
