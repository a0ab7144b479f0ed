//! Typed text, as timed syllables, accents and orders.

mod letters;
mod minmax;
mod rhythm;
mod scan;
mod tag;
mod words;

use std::sync::Arc;

use super::{Accent, Order, Rise, TimedWord};
use crate::{Error, Repertoire};
pub(crate) use letters::{is_letter, is_syllable, vowel, without_silent_e};
use rhythm::Rhythm;
pub(super) use rhythm::is_weighty;
pub(super) use words::word as pulled_by;

/// Seconds, as in easy conversation.
pub(super) const SYLLABLE: f64 = 0.19;
/// Some two hours of talk.
const MOST_CHARACTERS: usize = 100_000;

/// Typed text, checked and timed, for a performer to [`say`](crate::Performer::say). Clones share it.
///
/// ```
/// use body_language::{Repertoire, Speech};
///
/// let repertoire = Repertoire::built_in();
/// assert!(Speech::parse("Well, <confidence 0.9/> a < b.", &repertoire)?.duration() > 1.0);
/// let error = Speech::parse("Well, <confidense 0.9/>", &repertoire).unwrap_err();
/// assert_eq!(error.to_string(), r#"line 1, column 7: unknown tag "confidense"; did you mean "confidence"?"#);
/// # Ok::<(), body_language::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Speech {
    /// Each after its time in seconds, and in that order.
    pub(super) moments: Arc<[(f64, SpeechEvent)]>,
    pub(super) seconds: f64,
    pub(super) words: Arc<[TimedWord]>,
    /// Whether more than the lips move to it.
    pub(super) gestures: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum SpeechEvent {
    Syllable { stress: Option<Rise> },
    Accent(Accent),
    Order(Order),
}

impl Speech {
    /// Reads up to 100,000 characters. An unknown or malformed tag is refused, with its line and column.
    pub fn parse(text: &str, repertoire: &Repertoire) -> Result<Speech, Error> {
        check_length(text.chars())?;
        Ok(Speech::of(Rhythm::of(&scan::tokens(text, Some(repertoire))?)))
    }

    /// Reads text in pieces, in which nothing is a tag. With it comes each place between two pieces: its time, and how
    /// many words are before it.
    pub fn of_pieces(pieces: &[String]) -> Result<(Speech, Vec<(f64, usize)>), Error> {
        check_length(pieces.iter().flat_map(|piece| piece.chars()))?;
        let mut tokens = Vec::new();
        for (index, piece) in pieces.iter().enumerate() {
            tokens.extend((index > 0).then_some(scan::Token::Mark).into_iter().chain(scan::tokens(piece, None)?));
        }
        let mut rhythm = Rhythm::of(&tokens);
        let (marks, speech) = (std::mem::take(&mut rhythm.marks), Speech::of(rhythm));
        let marks = marks.into_iter().map(|(time, words)| (time.min(speech.spoken()), words)).collect();
        Ok((speech, marks))
    }

    fn of(Rhythm { moments, now, words, .. }: Rhythm) -> Speech {
        Speech { moments: moments.into(), seconds: now, words: words.into(), gestures: true }
    }

    /// The same with its times moved, linearly between pairs of an old and a new one, of which there is one at least. It
    /// ends on the last. Without `gestures`, only the lips move.
    pub fn retimed(&self, pairs: &[(f64, f64)], gestures: bool) -> Speech {
        let moved = |time: f64| {
            let next = pairs.partition_point(|pair| pair.0 <= time);
            let (from, to) = (pairs[next.max(1) - 1], pairs[next.min(pairs.len() - 1)]);
            from.1 + if to.0 > from.0 { (time - from.0) / (to.0 - from.0) * (to.1 - from.1) } else { 0.0 }
        };
        let moments =
            self.moments.iter().filter(|(_, event)| gestures || matches!(event, SpeechEvent::Syllable { .. }));
        let word = |it: &TimedWord| TimedWord { word: it.word.clone(), t: moved(it.t), until: moved(it.until) };
        let (moments, words) = (moments.map(|(time, it)| (moved(*time), it.clone())), self.words.iter().map(word));
        Speech { moments: moments.collect(), seconds: moved(f64::MAX), words: words.collect(), gestures }
    }

    /// Whether more than the lips move to it.
    pub fn has_gestures(&self) -> bool {
        self.gestures
    }

    /// The seconds until its last word has been said.
    pub fn spoken(&self) -> f64 {
        self.words.last().map_or(0.0, |word| word.until)
    }

    /// The seconds that it takes to say, with the pause after its last sentence. A string that it pulls may last longer.
    pub fn duration(&self) -> f32 {
        self.seconds as f32
    }
}

fn check_length(mut text: impl Iterator<Item = char>) -> Result<(), Error> {
    text.nth(MOST_CHARACTERS)
        .map_or(Ok(()), |_| Err(Error::new(format!("the text may have at most {MOST_CHARACTERS} characters"))))
}
