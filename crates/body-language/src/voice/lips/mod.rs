//! The mouth's shape over time, from timed visemes or timed words.

mod align;
mod spelling;
mod viseme;

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use spring_rig::smoothstep;

pub(crate) use viseme::Mouth;
pub use viseme::{TimedViseme, TimedWord, Viseme};

/// Seconds before its sound at which a word is told. A gesture needs about as long to get to its stroke.
const AHEAD: f64 = 0.25;
/// Seconds over which one shape passes into the next, and in which lips close or part.
const BLEND: f64 = 0.07;
const CLOSING: f64 = 0.04;
/// Seconds for which closed lips stay so, at least: more than a frame of film.
const CLOSED: f64 = 0.05;
/// Seconds that the last viseme lasts, unless it says.
const LAST: f64 = 0.15;

#[derive(Clone, Default)]
pub(super) struct Lips {
    pieces: VecDeque<Piece>,
    /// The shapes that are about to show, or do.
    near: Vec<(Viseme, Range<f64>)>,
    /// When the timings that have begun end.
    until: Option<f64>,
}

/// The timings of one piece of speech, in order. They are shared, so that a checkpoint does not copy them.
#[derive(Clone)]
struct Piece {
    origin: f64,
    words: Arc<[TimedWord]>,
    visemes: Arc<[TimedViseme]>,
    /// How many of each have been taken.
    taken: [usize; 2],
}

impl Lips {
    /// Their times count from `origin`. Where there are visemes, the words do not shape the mouth.
    pub fn queue(&mut self, origin: f64, words: Arc<[TimedWord]>, visemes: Arc<[TimedViseme]>) {
        if !(words.is_empty() && visemes.is_empty()) {
            self.pieces.push_back(Piece { origin, words, visemes, taken: [0; 2] });
        }
    }

    /// Tells each word a little ahead. `loudness` gives that of a stretch, or nothing if it is not known.
    pub fn pass(&mut self, now: f64, loudness: impl Fn(Range<f64>) -> Vec<f32>, mut tell: impl FnMut(String)) {
        self.near.retain(|(_, during)| during.end + BLEND > now);
        self.until.take_if(|until| *until + BLEND < now);
        for Piece { origin, words, visemes, taken } in self.pieces.iter_mut().take_while(|it| it.origin < now + AHEAD) {
            let (origin, before) = (*origin, *taken);
            for TimedWord { word, t, until } in words[taken[0]..].iter().take_while(|it| origin + it.t < now + AHEAD) {
                let word = TimedWord::bare(word);
                if visemes.is_empty() {
                    let (phones, mut start) = (spelling::phones(&word), origin + t);
                    for (&(viseme, _), share) in
                        phones.iter().zip(align::ends(&phones, &loudness(start..origin + until)))
                    {
                        let end = origin + t + f64::from(share) * (until - t);
                        self.near.push(shown(viseme, std::mem::replace(&mut start, end)..end));
                    }
                }
                taken[0] += 1;
                tell(word);
            }
            while let Some(next) = visemes.get(taken[1]).filter(|it| origin + it.t < now + AHEAD) {
                taken[1] += 1;
                let end = next.until.or(visemes.get(taken[1]).map(|it| it.t)).unwrap_or(next.t + LAST);
                self.near.push(shown(next.viseme, origin + next.t..origin + end));
            }
            if *taken != before {
                let ends = [words.last().map(|it| it.until), visemes.last().map(|it| it.until.unwrap_or(it.t + LAST))];
                self.until = ends.into_iter().flatten().map(|end| origin + end).chain(self.until).reduce(f64::max);
            }
        }
        while self.pieces.pop_front_if(|it| it.taken == [it.words.len(), it.visemes.len()]).is_some() {}
    }

    pub fn is_timed(&self) -> bool {
        self.until.is_some()
    }

    /// `None` where there are no timings. `opening` is the weight of a vowel.
    pub fn mouth(&self, now: f64, opening: f32) -> Option<Mouth> {
        self.until?;
        let (mut mouth, mut closed) = (Mouth::default(), 0.0_f32);
        for (viseme, during) in &self.near {
            let within = (now - during.start).min(during.end - now);
            match viseme {
                Viseme::Pp => closed = closed.max(smoothstep((1.0 + within / CLOSING) as f32)),
                _ => mouth[*viseme as usize] += smoothstep((0.5 + within / BLEND) as f32),
            }
        }
        let room = (1.0 - closed) / mouth.iter().sum::<f32>().max(1.0);
        Some(Viseme::ALL.map(|viseme| match viseme {
            Viseme::Sil => 0.0,
            Viseme::Pp => closed,
            _ => mouth[viseme as usize] * room * if viseme.is_vowel() { opening } else { 1.0 },
        }))
    }
}

fn shown(viseme: Viseme, during: Range<f64>) -> (Viseme, Range<f64>) {
    let lack = if viseme == Viseme::Pp { (CLOSED - (during.end - during.start)).max(0.0) } else { 0.0 };
    (viseme, during.start - lack / 2.0..during.end + lack / 2.0)
}
