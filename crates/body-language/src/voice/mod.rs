//! The voice as puppeteer. Sound and typed text both come down to accents, which bring units of gesture.

mod ear;
mod loudness;
mod meter;
mod reader;
mod text;
mod tracker;
mod units;

use std::ops::RangeInclusive;

use fastrand::Rng;

pub use loudness::Loudness;
pub use meter::{Meter, Rise};
pub use text::Speech;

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
/// The jaw's weight for a shout. At the speaker's usual peak it is two thirds of that.
const WIDEST_JAW: f32 = 0.7;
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
        if let Some(index) = loudness.iter().position(|value| !(0.0..=f32::MAX).contains(value)) {
            return Err(Error::new(format!("loudness {index} must be finite and at least 0, not {}", loudness[index])));
        }
        self.voice.ear.queue_loudness(loudness);
        Ok(())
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
        let meter =
            voice.reader.utterance().map_or_else(|| voice.ear.tracker.meter(), |(effort, _)| Tracker::meter_at(effort));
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
}

/// The weights of the jaw, the funnel and the stretch.
pub(crate) type Mouth = [f32; 3];

/// A moment of speech that the body answers.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Accent {
    Rise(Rise),
    Question,
    Break,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Vowel {
    Open,
    Wide,
    Round,
}

impl Vowel {
    const ALL: [Vowel; 3] = [Vowel::Open, Vowel::Wide, Vowel::Round];

    /// The jaw, the funnel and the stretch, as shares of the mouth's opening.
    fn shape(self) -> [f32; 3] {
        match self {
            Vowel::Open => [1.0, 0.0, 0.0],
            Vowel::Wide => [0.8, 0.0, 0.6],
            Vowel::Round => [0.8, 0.8, 0.0],
        }
    }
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
    /// Loudness does not tell the vowel, so each rise draws one.
    heard_vowel: Vowel,
    mouth: [Damper; 3],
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
            heard_vowel: Vowel::Open,
            mouth: Default::default(),
        }
    }

    pub fn is_speaking(&self) -> bool {
        self.ear.is_speaking() || self.reader.is_speaking()
    }

    pub fn is_still(&self) -> bool {
        self.ear.is_still() && self.reader.is_still() && self.mouth.iter().all(|weight| weight.is_at(0.0))
    }

    pub fn pass(&mut self, seconds: f32, repertoire: &Repertoire, orders: &mut Vec<Order>) -> Mouth {
        self.time += f64::from(seconds);
        let mut accents = Vec::new();
        self.ear.pass(seconds, |accent, number, age| accents.push((accent, number, age)));
        self.reader.pass(seconds, |event, number, age| match event {
            SpeechEvent::Accent(accent) => accents.push((*accent, !number, age)),
            SpeechEvent::Order(order) => orders.push(order.clone()),
            SpeechEvent::Syllable { .. } => {}
        });
        for (accent, number, age) in accents {
            // Each accent has dice of its own, so that one trigger more or less does not change all that follow.
            let rng = Rng::with_seed(self.seed ^ number.wrapping_mul(SCATTER));
            let mut now = Occasion { time: self.time - age, rng, repertoire, orders };
            self.units.answer(accent, &mut now);
            if let Accent::Rise(rise) = accent {
                self.trigger = Some((rise, now.time));
                self.heard_vowel = Vowel::ALL[now.rng.u32(..3) as usize];
            }
        }
        let heard = (self.ear.tracker.effort(), self.heard_vowel);
        let (effort, vowel) = self.reader.utterance().filter(|said| said.0 >= heard.0).unwrap_or(heard);
        let goals = vowel.shape().map(|share| share * WIDEST_JAW * effort / (effort + 0.5));
        [0, 1, 2].map(|it| self.mouth[it].follow(goals[it], MOUTH_TIME, seconds))
    }
}
