//! The shapes of a speaking mouth, and what a speech synthesiser tells of its sound.

use humanoid::Features;
use marionette_plain_words::unknown;
use serde::{Deserialize, Serialize};

/// One of Oculus's fifteen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "&str", try_from = "String")]
#[allow(missing_docs, reason = "these are Oculus's")]
pub enum Viseme {
    Sil,
    Pp,
    Ff,
    Th,
    Dd,
    Kk,
    Ch,
    Ss,
    Nn,
    Rr,
    Aa,
    E,
    I,
    O,
    U,
}

/// A weight for each viseme.
pub(crate) type Mouth = [f32; Viseme::ALL.len()];

/// Its times are seconds into its sound.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = r#"an object such as { "word": "hello", "t": 0.1, "until": 0.5 }"#)]
pub struct TimedWord {
    /// As it is spelt.
    pub word: String,
    /// When it starts.
    pub t: f64,
    /// When it ends.
    pub until: f64,
}

/// Its times are seconds into its sound.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = r#"an object such as { "viseme": "PP", "t": 0.1 }"#)]
pub struct TimedViseme {
    /// The mouth's shape.
    pub viseme: Viseme,
    /// When it starts.
    pub t: f64,
    /// When it ends, unless that is when the next starts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<f64>,
}

impl Viseme {
    /// In Oculus's order.
    pub const ALL: [Viseme; 15] = {
        use Viseme::*;
        [Sil, Pp, Ff, Th, Dd, Kk, Ch, Ss, Nn, Rr, Aa, E, I, O, U]
    };

    /// As Oculus spells it, such as `PP` or `aa`.
    pub fn name(self) -> &'static str {
        Features::VISEMES[self as usize].0.trim_start_matches("viseme_")
    }

    pub(crate) fn is_vowel(self) -> bool {
        self as usize >= Viseme::Aa as usize
    }
}

impl From<Viseme> for &str {
    fn from(viseme: Viseme) -> &'static str {
        viseme.name()
    }
}

impl TryFrom<String> for Viseme {
    type Error = String;

    /// In any case, and by Oculus's older names too.
    fn try_from(name: String) -> Result<Viseme, String> {
        let own = Viseme::ALL.map(|viseme| (viseme.name(), viseme));
        let mut all = own.into_iter().chain([("ih", Viseme::I), ("oh", Viseme::O), ("ou", Viseme::U)]);
        let found = all.find(|(known, _)| known.eq_ignore_ascii_case(name.trim_start_matches("viseme_")));
        found.map(|(_, viseme)| viseme).ok_or_else(|| unknown("viseme", &name, own.map(|(name, _)| name)))
    }
}

impl TimedWord {
    /// In lower case, and without the punctuation round it.
    pub(crate) fn bare(word: &str) -> String {
        word.trim_matches(|letter| !crate::voice::text::is_letter(letter)).to_lowercase()
    }
}
