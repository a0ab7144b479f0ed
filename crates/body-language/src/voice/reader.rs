//! Queued text, said as time passes.

use std::collections::VecDeque;
use std::f64::consts::PI;

use super::lips::Lips;
use super::text::{SYLLABLE, Speech, SpeechEvent};
use super::tracker::Tracker;
use super::{Mouth, Rise};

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
    /// Of the queue's first speech, once that has begun.
    lips: Option<Lips>,
}

#[derive(Clone, Copy)]
struct Syllable {
    stress: Option<Rise>,
    /// Seconds.
    age: f64,
}

impl TextReader {
    pub fn hush(&mut self) {
        *self = TextReader { count: self.count, ..TextReader::default() };
    }

    /// Reports each event that comes within `seconds`, with its number and the seconds since it came. It tells each
    /// word that may be gestured to, a little ahead.
    pub fn pass(&mut self, seconds: f32, mut report: impl FnMut(&SpeechEvent, u64, f64), mut tell: impl FnMut(String)) {
        let seconds = f64::from(seconds);
        self.syllable = self.syllable.map(|it| Syllable { age: it.age + seconds, ..it }).filter(|it| it.age < LINGERS);
        self.time += seconds;
        while let Some(speech) = self.queue.front() {
            for (time, event) in speech.moments[self.cursor..].iter().take_while(|(time, _)| *time <= self.time) {
                let age = self.time - time;
                if let SpeechEvent::Syllable { stress } = *event {
                    self.syllable = Some(Syllable { stress, age });
                }
                (self.cursor, self.count) = (self.cursor + 1, self.count + 1);
                report(event, self.count, age);
            }
            let lips = self.lips.get_or_insert_with(|| {
                let mut lips = Lips::default();
                lips.queue(0.0, speech.words.clone(), [].into());
                lips
            });
            lips.pass(
                self.time,
                |_| Vec::new(),
                |word| speech.gestures.then_some(word).into_iter().for_each(&mut tell),
            );
            if self.time < speech.seconds {
                return;
            }
            (self.time, self.cursor, self.lips) = (self.time - speech.seconds, 0, None);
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

    /// How loud the syllable would be at its peak, against the usual one.
    pub fn effort(&self) -> Option<f32> {
        Some(self.syllable?.stress.map_or(UNSTRESSED, Tracker::effort_of))
    }

    /// And how loud now.
    pub fn loudness(&self) -> Option<f32> {
        let age = self.syllable?.age;
        Some(self.effort()? * if age < SYLLABLE { (PI * age / SYLLABLE).sin().powi(2) as f32 } else { 0.0 })
    }

    pub fn mouth(&self, opening: f32) -> Option<Mouth> {
        self.lips.as_ref()?.mouth(self.time, opening)
    }
}
