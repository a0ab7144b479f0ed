//! The voice as puppeteer. Sound and typed text both come down to accents, which bring units of gesture.

mod ear;
mod heard;
mod lips;
mod loudness;
mod meter;
mod reader;
mod text;
mod tracker;
mod units;
mod vowels;

use std::ops::RangeInclusive;

use fastrand::Rng;

pub use heard::Heard;
pub(crate) use lips::Mouth;
pub use lips::{TimedViseme, TimedWord, Viseme};
pub use loudness::Loudness;
pub use meter::{Meter, Rise};
pub use text::Speech;
pub use vowels::Vowels;

use crate::ease::Damper;
use crate::playing::StringPull;
use crate::{Error, Performer, Repertoire, Span};
use ear::Ear;
use reader::TextReader;
use text::SpeechEvent;
use tracker::Tracker;
use units::{Occasion, Units};

/// Hertz. A telephone has 8,000.
const SAMPLE_RATES: RangeInclusive<u32> = 1_000..=768_000;
/// The least weight of a vowel whose time is known, and the seconds in which such a mouth shuts when it is hushed.
const LEAST_OPENING: f32 = 0.45;
const SNAP: f32 = 0.03;
/// Seconds for the mouth to follow. It must open and close within a syllable.
const MOUTH_TIME: f32 = 0.06;
/// Odd, and with its bits well mixed: 2⁶⁴ over the golden ratio.
const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;

impl Performer {
    /// Queues mono samples, `rate` to a second, to be heard as [`drive`](Performer::drive) lets time pass. They may
    /// come all at once or piece by piece, and at any gain.
    pub fn hear(&mut self, samples: &[f32], rate: u32) -> Result<(), Error> {
        if !SAMPLE_RATES.contains(&rate) {
            let (least, most) = SAMPLE_RATES.into_inner();
            return Err(Error::new(format!("the sample rate must be from {least} to {most}, not {rate}")));
        }
        // With no early exit, this runs in vectors.
        if !samples.iter().fold(true, |all, sample| all & (sample.abs() < f32::INFINITY)) {
            let index = samples.iter().take_while(|sample| sample.is_finite()).count();
            return Err(Error::new(format!("sample {index} is not a finite number")));
        }
        self.voice.ear.queue_samples(samples, rate);
        Ok(())
    }

    /// As [`hear`](Performer::hear), for sound that [`Loudness`] has measured already.
    pub fn hear_loudness(&mut self, loudness: &[f32]) -> Result<(), Error> {
        self.hear_vowels(loudness, "")
    }

    /// Likewise, with what [`Vowels`] has made of it. Without those, the lips' shapes are drawn at random.
    pub fn hear_vowels(&mut self, loudness: &[f32], vowels: &str) -> Result<(), Error> {
        if let Some(index) = loudness.iter().position(|value| !(0.0..=f32::MAX).contains(value)) {
            return Err(Error::new(format!("loudness {index} must be finite and at least 0, not {}", loudness[index])));
        }
        self.voice.ear.queue_loudness(loudness, vowels);
        Ok(())
    }

    /// Gives the timings of the sound that is queued next, each list in order. The lips then follow these. Words also
    /// place beats, and pull the strings that typed ones do.
    pub fn time_speech(&mut self, words: &[TimedWord], visemes: &[TimedViseme]) {
        self.voice.ear.queue_timings(words.into(), visemes.into());
    }

    /// Has only the lips move to the sound that has been queued so far.
    pub fn hold_gestures(&mut self) {
        self.voice.ear.hold_gestures();
    }

    /// Queues typed text, after any that is still being said. It does not wait for queued sound.
    pub fn say(&mut self, speech: &Speech) {
        self.voice.reader.queue.push_back(speech.clone());
    }

    /// Drops the sound and the text that are queued. Gestures that have begun play out.
    pub fn hush(&mut self) {
        self.voice.ear.hush();
        self.voice.reader.hush();
    }

    /// Whether there is sound, or text being said. It bridges the gaps between words, but not those between sentences.
    pub fn is_speaking(&self) -> bool {
        self.voice.is_speaking()
    }

    /// What a level meter should show.
    pub fn meter(&self) -> Meter {
        let voice = &self.voice;
        let meter = voice.reader.loudness().map_or_else(|| voice.ear.tracker.meter(), Tracker::meter_at);
        let since_trigger = voice.trigger.map_or(0.0, |(_, time)| (voice.time - time).max(0.0) as f32);
        Meter { trigger: voice.trigger.map(|(rise, _)| rise), since_trigger, ..meter }
    }
}

/// What the voice asks of the body.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Order {
    Pull(String, StringPull),
    Release(String),
    Mind(String, f32),
    Idle(String, Span),
    /// For an idiolect to answer. A word is told a little ahead.
    Stress(Rise),
    Word(String),
}

/// A moment of speech that the body answers.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Accent {
    Rise(Rise),
    Question,
    Break,
}

#[derive(Clone)]
pub(crate) struct Voice {
    seed: u64,
    /// Seconds.
    time: f64,
    ear: Ear,
    reader: TextReader,
    units: Units,
    /// The last, with its time.
    trigger: Option<(Rise, f64)>,
    /// Loudness alone does not tell the vowel, so each rise draws one.
    drawn_vowel: Viseme,
    /// When a timed word last brought a beat.
    last_beat: f64,
    /// What follows the sound, what follows timings, and how wide the vowels of that are.
    mouth: [Damper; Viseme::ALL.len()],
    timed: Mouth,
    opening: Damper,
}

impl Voice {
    pub fn new(seed: u64) -> Voice {
        Voice {
            seed,
            time: 0.0,
            ear: Ear::new(),
            reader: TextReader::default(),
            units: Units::new(),
            trigger: None,
            drawn_vowel: Viseme::Aa,
            last_beat: f64::NEG_INFINITY,
            mouth: Default::default(),
            timed: Mouth::default(),
            opening: Damper::at(LEAST_OPENING),
        }
    }

    pub fn is_speaking(&self) -> bool {
        self.ear.is_speaking() || self.reader.is_speaking()
    }

    pub fn is_still(&self) -> bool {
        let is_shut = || self.mouth.iter().all(|weight| weight.is_at(0.0)) && self.timed == Mouth::default();
        self.ear.is_still() && self.reader.is_still() && is_shut()
    }

    /// `style` is the share of the hands' gestures that is left to the built-in ones, and a factor on the head's.
    pub fn pass(&mut self, seconds: f32, repertoire: &Repertoire, style: (f32, f32), orders: &mut Vec<Order>) -> Mouth {
        self.time += f64::from(seconds);
        if self.is_still() {
            return Mouth::default();
        }
        for (accent, number, age) in self.accents(seconds, orders) {
            // Each accent has dice of its own, so that one trigger more or less does not change all that follow.
            let rng = Rng::with_seed(self.seed ^ number.wrapping_mul(SCATTER));
            let mut now = Occasion { time: self.time - age, rng, repertoire, style, orders };
            self.units.answer(accent, &mut now);
            if let Accent::Rise(rise) = accent {
                self.trigger = Some((rise, now.time));
                self.drawn_vowel = [Viseme::Aa, Viseme::E, Viseme::O][now.rng.u32(..3) as usize];
                orders.push(Order::Stress(rise));
            }
        }
        self.shape_mouth(seconds)
    }

    /// Each with its number and its age. Where words are timed, they bring the hands' beats, and loudness does not.
    fn accents(&mut self, seconds: f32, orders: &mut Vec<Order>) -> Vec<(Accent, u64, f64)> {
        let (mut accents, mut words) = (Vec::new(), Vec::new());
        self.ear.pass(seconds, |accent, number, age| accents.push((accent, number, age)), |word| words.push(word));
        if self.ear.is_plain() {
            (accents, words) = Default::default();
        }
        if self.ear.has_words() {
            let beats = accents.iter_mut().filter(|it| it.0 == Accent::Rise(Rise::Medium));
            beats.for_each(|it| it.0 = Accent::Rise(Rise::Small));
        }
        for word in &words {
            let pulled = text::pulled_by(word);
            if pulled.is_none() && text::is_weighty(word, self.time - self.last_beat) {
                self.last_beat = self.time;
                accents.push((Accent::Rise(Rise::Medium), self.ear.heard().rotate_left(32), 0.0));
            }
            orders.extend(pulled);
        }
        let report = |event: &SpeechEvent, number: u64, age| match event {
            SpeechEvent::Accent(accent) => accents.push((*accent, !number, age)),
            SpeechEvent::Order(order) => orders.push(order.clone()),
            SpeechEvent::Syllable { .. } => {}
        };
        self.reader.pass(seconds, report, |word| words.push(word));
        orders.extend(words.into_iter().map(Order::Word));
        accents
    }

    fn shape_mouth(&mut self, seconds: f32) -> Mouth {
        // Two thirds at the speaker's usual peak.
        let opening = |effort: f32| effort / (effort + 0.5);
        let heard = opening(self.ear.tracker.effort());
        let wanted = self.reader.effort().map_or(heard, opening).max(LEAST_OPENING);
        let wide = self.opening.follow(wanted, MOUTH_TIME, seconds);
        let timed = self.ear.mouth(wide).or(self.reader.mouth(wide));
        if timed.is_none() {
            self.opening = Damper::at(LEAST_OPENING);
        }
        let vowel = self.ear.vowel().unwrap_or(self.drawn_vowel) as usize;
        std::array::from_fn(|at| {
            self.timed[at] = timed.map_or((self.timed[at] - seconds / SNAP).max(0.0), |mouth| mouth[at]);
            let goal = if at == vowel && timed.is_none() { heard } else { 0.0 };
            (self.timed[at] + self.mouth[at].follow(goal, MOUTH_TIME, seconds)).clamp(0.0, 1.0)
        })
    }
}
