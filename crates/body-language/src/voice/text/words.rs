//! The words, emoticons and emoji that pull strings.

use std::sync::LazyLock;

use serde::Deserialize;

use super::Order;
use super::letters::is_letter;
use crate::playing::StringPull;

#[derive(Deserialize)]
struct Table {
    words: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    string: String,
    /// For a string that would otherwise stay.
    seconds: Option<f32>,
    /// In lower case.
    on: Vec<String>,
}

static TABLE: LazyLock<Table> =
    LazyLock::new(|| serde_json::from_str(marionette_data::WORDS).expect("the built-in table of words is valid"));

fn spellings() -> impl Iterator<Item = (&'static str, &'static Entry)> {
    TABLE.words.iter().flat_map(|entry| entry.on.iter().map(move |spelling| (spelling.as_str(), entry)))
}

fn pull(entry: &Entry) -> Order {
    Order::Pull(entry.string.clone(), StringPull::named(1.0, entry.seconds))
}

/// What a whole word, in lower case, pulls.
pub(in crate::voice) fn word(word: &str) -> Option<Order> {
    spellings().find(|&(spelling, _)| spelling == word).map(|(_, entry)| pull(entry))
}

/// The emoticon or emoji that starts `text`: its length in bytes, and what it pulls.
pub(super) fn sign(text: &str) -> Option<(usize, Order)> {
    let is_here = |spelling: &str| {
        let is_spelt = text.get(..spelling.len()).is_some_and(|start| start.eq_ignore_ascii_case(spelling));
        // Not the start of "://", ":Days" or "<30".
        let runs_on = || text[spelling.len()..].starts_with(|next| is_letter(next) || next == '/');
        is_spelt && !(spelling.is_ascii() && runs_on())
    };
    spellings().find(|&(spelling, _)| is_here(spelling)).map(|(spelling, entry)| (spelling.len(), pull(entry)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Repertoire;

    #[test]
    fn every_spelling_is_found_and_pulls_a_string_that_ends() {
        let repertoire = Repertoire::built_in();
        for (spelling, entry) in spellings() {
            let found = match spelling.chars().all(is_letter) {
                true => word(&spelling.to_lowercase()),
                false => sign(spelling).map(|(_, order)| order),
            };
            assert_eq!(found, Some(pull(entry)), "{spelling}");
            let string = repertoire.string(&entry.string).unwrap();
            assert!(entry.seconds.or(string.duration()).is_some(), "{} would stay for good", entry.string);
        }
    }
}
