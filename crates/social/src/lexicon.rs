//! From lexemes to strings.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use body_language::{Repertoire, Strand};
use marionette_plain_words::clipped;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::feedback::{Fault, Refusal};
use crate::xml::word;

/// Each key is one lexeme, or several with spaces between, as [`word`] writes them.
#[derive(Deserialize)]
pub(crate) struct Lexicon {
    /// A string's name, or a string's fields.
    pub head: Entries,
    pub gesture: Entries,
    pub pose: Entries,
    /// A pose of the face. Action units are `au1` and so on.
    face: Entries,
}

#[derive(Deserialize)]
pub(crate) struct Entries(BTreeMap<String, Value>);

pub(crate) static LEXICON: LazyLock<Lexicon> =
    LazyLock::new(|| serde_json::from_str(marionette_data::LEXICON).expect("the tests read it"));

impl Entries {
    /// Greta writes a category first, as in `performative=greet`.
    pub fn get(&self, lexeme: &str) -> Option<&Value> {
        let lexeme = word(lexeme.rsplit('=').next().unwrap_or_default());
        self.0.iter().find(|(names, _)| names.split(' ').any(|name| name == lexeme)).map(|(_, entry)| entry)
    }

    /// A lexeme that is not listed may be any string's name.
    pub fn string(&self, lexeme: &str, repertoire: &Repertoire) -> Result<Strand, Refusal> {
        let name = match self.get(lexeme) {
            Some(Value::String(name)) => word(name),
            Some(fields) => return made(fields.clone()),
            None => word(lexeme.rsplit('=').next().unwrap_or_default()),
        };
        repertoire.strings().find(|string| word(string.name()) == name).cloned().ok_or_else(|| unknown(lexeme))
    }
}

/// `side` is `Left` or `Right`, or empty for both.
pub(crate) fn face(lexeme: &str, side: &str) -> Result<Strand, Refusal> {
    let pose = LEXICON.face.get(lexeme).and_then(Value::as_object).ok_or_else(|| unknown(lexeme))?;
    let sided = |(name, value): (&String, &Value)| {
        let own = format!("{name}{side}");
        (if body_language::Weights::NAMES.contains(&own.as_str()) { own } else { name.clone() }, value.clone())
    };
    made(json!({ "keys": [{ "pose": Map::from_iter(pose.iter().map(sided)) }] }))
}

fn made(fields: Value) -> Result<Strand, Refusal> {
    Strand::unnamed(fields).map_err(|cause| (Fault::CannotCreateBehavior, cause.to_string()))
}

fn unknown(lexeme: &str) -> Refusal {
    (Fault::CannotCreateBehavior, format!("no lexeme or string {:?}", clipped(lexeme)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_can_be_played() {
        let (repertoire, names) =
            (Repertoire::built_in(), |all: &Entries| all.0.keys().cloned().collect::<Vec<_>>().join(" "));
        for entries in [&LEXICON.head, &LEXICON.gesture, &LEXICON.pose] {
            names(entries).split(' ').for_each(|name| _ = entries.string(name, &repertoire).unwrap());
        }
        names(&LEXICON.face).split(' ').for_each(|name| _ = face(name, "Left").unwrap());
    }
}
