//! Typed text, as timed syllables, accents and orders.

mod letters;
mod minmax;
mod rhythm;
mod scan;
mod tag;
mod words;

use std::sync::Arc;

use super::{Accent, Order, Rise, Vowel};
use crate::{Error, Repertoire};
use rhythm::Rhythm;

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
}

#[derive(Debug, PartialEq)]
pub(super) enum SpeechEvent {
    Syllable { vowel: Vowel, stress: Option<Rise> },
    Accent(Accent),
    Order(Order),
}

impl Speech {
    /// Reads up to 100,000 characters. An unknown or malformed tag is refused, with its line and column.
    pub fn parse(text: &str, repertoire: &Repertoire) -> Result<Speech, Error> {
        if text.chars().nth(MOST_CHARACTERS).is_some() {
            return Err(Error::new(format!("the text may have at most {MOST_CHARACTERS} characters")));
        }
        let rhythm = Rhythm::of(&scan::tokens(text, repertoire)?);
        Ok(Speech { moments: rhythm.moments.into(), seconds: rhythm.now })
    }

    /// The seconds that it takes to say, with the pause after its last sentence. A string that it pulls may last longer.
    pub fn duration(&self) -> f32 {
        self.seconds as f32
    }
}
