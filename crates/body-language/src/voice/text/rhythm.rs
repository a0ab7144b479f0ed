//! Gives words their time and their stress.

use super::letters::{self, Stop};
use super::scan::Token;
use super::{Order, SYLLABLE, SpeechEvent, words};
use crate::voice::{Accent, Rise, TimedWord};

/// Seconds between words. With `SYLLABLE`, English comes to about 170 words a minute.
const WORD_GAP: f64 = 0.05;
/// Seconds of silence at a comma, at the end of a sentence, and for an emoticon.
const CLAUSE_GAP: f64 = 0.25;
const SENTENCE_GAP: f64 = 0.65;
const SIGN_GAP: f64 = 0.3;
/// Seconds into its gap at which a sentence's break comes.
const BREAK_DELAY: f64 = 0.3;
/// Seconds. Stresses come at least this often, whatever the words, as they must in a script with no spaces.
const LONGEST_FOOT: f64 = 0.55;
/// Seconds, likewise, for those that the hands join.
const LONGEST_PHRASE: f64 = 1.5;
/// Letters. A shorter word of one syllable is a "the" or an "of", and has no stress of its own.
const PLAIN_WORD: usize = 4;
/// Letters. A word this long is rare, and so is most likely the point.
const WEIGHTY_WORD: usize = 7;

pub(super) struct Rhythm {
    pub moments: Vec<(f64, SpeechEvent)>,
    pub words: Vec<TimedWord>,
    /// Each one's time, and how many words come before it.
    pub marks: Vec<(f64, usize)>,
    /// Seconds.
    pub now: f64,
    last_stress: f64,
    last_strong_stress: f64,
    /// Whether a word has come since the last pause, and since the last break.
    in_clause: bool,
    in_sentence: bool,
}

/// Whether a word whose sound is heard should have a beat, so many seconds after the last.
pub(in crate::voice) fn is_weighty(word: &str, since: f64) -> bool {
    word.chars().count() >= if since >= LONGEST_PHRASE { PLAIN_WORD } else { WEIGHTY_WORD }
}

impl Rhythm {
    pub fn of(tokens: &[Token]) -> Rhythm {
        let never = f64::NEG_INFINITY;
        let mut rhythm = Rhythm {
            moments: Vec::new(),
            words: Vec::new(),
            marks: Vec::new(),
            now: 0.0,
            last_stress: never,
            last_strong_stress: never,
            in_clause: false,
            in_sentence: false,
        };
        for (index, token) in tokens.iter().enumerate() {
            match token {
                Token::Word(word) => rhythm.say(word, &tokens[index + 1..]),
                Token::Stop(stop) => rhythm.pause(*stop),
                Token::Mark => rhythm.marks.push((rhythm.now, rhythm.words.len())),
                Token::Tag(order) => rhythm.order(order),
                Token::Sign(order) => {
                    rhythm.order(order);
                    rhythm.now += SIGN_GAP;
                }
            }
        }
        // A line of chat seldom has its full stop.
        rhythm.pause(Stop::Sentence);
        rhythm
    }

    fn say(&mut self, word: &str, rest: &[Token]) {
        let lower = word.to_lowercase();
        let syllables = letters::syllables(&lower);
        let is_followed_by = |wanted: Stop| {
            let between = rest.iter().take_while(|token| !matches!(token, Token::Word(_)));
            between.into_iter().any(|token| matches!(token, Token::Stop(stop) if *stop == wanted))
        };
        let length = word.chars().count();
        let is_shouted = length > 1 && word.chars().all(char::is_uppercase);
        // A word that pulls a string has its gesture already.
        let pulled = words::word(&lower).inspect(|order| self.order(order));
        // Within a foot of the end, since in a script with no spaces the word is the whole sentence.
        let last_foot = syllables.saturating_sub(3);
        let until = self.now + syllables as f64 * SYLLABLE;
        self.words.push(TimedWord { word: word.to_owned(), t: self.now, until });
        for index in 0..syllables {
            let is_first = index == 0;
            let is_stressed = is_first && (length >= PLAIN_WORD || syllables > 1);
            let stress = if pulled.is_some() {
                self.last_stress = self.now;
                None
            } else if is_first && is_shouted || index == last_foot && is_followed_by(Stop::Exclamation) {
                Some(Rise::Large)
            } else if is_stressed || self.now - self.last_stress >= LONGEST_FOOT {
                let is_due = self.now - self.last_strong_stress >= LONGEST_PHRASE;
                Some(if is_due || is_first && length >= WEIGHTY_WORD { Rise::Medium } else { Rise::Small })
            } else {
                None
            };
            if let Some(rise) = stress {
                self.stress(rise);
            }
            if index == last_foot && is_followed_by(Stop::Question) {
                self.add(0.0, SpeechEvent::Accent(Accent::Question));
            }
            self.add(0.0, SpeechEvent::Syllable { stress });
            self.now += SYLLABLE;
        }
        self.now += WORD_GAP;
        (self.in_clause, self.in_sentence) = (true, true);
    }

    fn stress(&mut self, rise: Rise) {
        self.add(0.0, SpeechEvent::Accent(Accent::Rise(rise)));
        self.last_stress = self.now;
        if rise > Rise::Small {
            self.last_strong_stress = self.now;
        }
    }

    /// A run of marks, such as "?!" or "...", is one pause.
    fn pause(&mut self, stop: Stop) {
        if stop > Stop::Clause && std::mem::take(&mut self.in_sentence) {
            self.add(BREAK_DELAY, SpeechEvent::Accent(Accent::Break));
            self.now += SENTENCE_GAP;
        } else if self.in_clause {
            self.now += CLAUSE_GAP;
        }
        self.in_clause = false;
    }

    fn order(&mut self, order: &Order) {
        self.add(0.0, SpeechEvent::Order(order.clone()));
    }

    fn add(&mut self, delay: f64, event: SpeechEvent) {
        self.moments.push((self.now + delay, event));
    }
}
