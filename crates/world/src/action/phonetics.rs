//! What is known of a voice beyond its loudness.

use body_language::{TimedViseme, TimedWord, Vowels};
use marionette_plain_words::{at_most, check_each, within};
use serde::Serialize;

use super::Given;
use super::check::no_files;
use crate::Error;

/// Far more than an hour of quick speech has.
const MOST_TIMINGS: usize = 200_000;
const LONGEST_WORD: usize = 200;
const LATEST_SECONDS: f64 = 86_400.0;

/// What shapes the lips: visemes if there are any, else words, else vowels. Times count from the start of the sound.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Phonetics {
    /// A letter for each value of loudness, as [`Vowels`] gives them, or none.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub vowels: String,
    /// In order. Only a script that is read from a file may name subtitles.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub words: Option<Given<Vec<TimedWord>>>,
    /// In order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub visemes: Vec<TimedViseme>,
}

impl Phonetics {
    /// Its words, if they are written out.
    pub fn timed_words(&self) -> &[TimedWord] {
        if let Some(Given::Inline(words)) = &self.words { words } else { &[] }
    }

    /// Whether it has words or visemes.
    pub fn is_timed(&self) -> bool {
        self.words.is_some() || !self.visemes.is_empty()
    }

    pub(super) fn check(&self, values: usize) -> Result<(), Error> {
        let Phonetics { vowels, words, visemes } = self;
        if let Some(Given::Named(file)) = words {
            return Err(no_files("words", file, "a list of timed words"));
        }
        if ![0, values].contains(&vowels.len()) || vowels.contains(|it| !Vowels::LETTERS.contains(it)) {
            let cause = format!("must be one of the letters {:?} for each of the {values} values", Vowels::LETTERS);
            return Err(Error::at("vowels", cause));
        }
        check_each("words", self.timed_words(), |it| at_most("word", it.word.chars().count(), LONGEST_WORD))?;
        in_order("words", self.timed_words().iter().map(|it| (it.t, it.until)))?;
        in_order("visemes", visemes.iter().map(|it| (it.t, it.until.unwrap_or(it.t))))
    }
}

fn in_order(list: &str, spans: impl ExactSizeIterator<Item = (f64, f64)>) -> Result<(), Error> {
    at_most(list, spans.len(), MOST_TIMINGS)?;
    let mut last = 0.0;
    check_each(list, spans, |(t, until)| {
        within("t", t, 0.0..=LATEST_SECONDS)?;
        if t < std::mem::replace(&mut last, t) {
            return Err(Error::at("t", "is before that of the one above; put them in order"));
        }
        within("until", until, t..=LATEST_SECONDS)
    })
}
