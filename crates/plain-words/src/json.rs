//! Reads JSON, with the parser's errors put in the user's terms.

use std::fmt;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::error::Category;

use crate::repeats::Screened;
use crate::{clipped, unknown};

/// A refusal that does not know its file.
#[derive(Clone, Debug, PartialEq)]
pub struct Mistake {
    /// Counted from 1.
    pub line: Option<usize>,
    /// The way to the value, such as `actions[2].path[0].by`.
    pub place: String,
    pub cause: String,
}

impl Mistake {
    pub fn at(place: impl ToString, cause: impl ToString) -> Mistake {
        Mistake { line: None, place: place.to_string(), cause: cause.to_string() }
    }

    /// The same mistake, seen from the value that holds it.
    pub fn within(self, parent: impl fmt::Display) -> Mistake {
        let dot = if self.place.is_empty() || self.place.starts_with('[') { "" } else { "." };
        Mistake { place: format!("{parent}{dot}{}", self.place), ..self }
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", location(self.line, &self.place), self.cause)
    }
}

impl std::error::Error for Mistake {}

/// What a message says between the file and the cause.
pub fn location(line: Option<usize>, place: &str) -> String {
    match (line, place) {
        (None, "") => String::new(),
        (None, place) => format!("{place}: "),
        (Some(line), "") => format!("line {line}: "),
        (Some(line), place) => format!("line {line}, {place}: "),
    }
}

/// A newer file is refused for its version, and not for its first new field.
pub fn parse_versioned<T: DeserializeOwned>(text: &str, known: u32) -> Result<T, Mistake> {
    #[derive(Deserialize)]
    struct Header {
        version: Option<f64>,
    }
    let wrong_version = || check_version(serde_json::from_str::<Header>(text).ok()?.version, known).err();
    parse(text).map_err(|mistake| wrong_version().unwrap_or(mistake))
}

pub fn check_version(version: Option<f64>, known: u32) -> Result<(), Mistake> {
    let known = f64::from(known);
    let cause = match version {
        Some(version) if version == known => return Ok(()),
        Some(newer) if newer > known => format!("{newer} needs a newer Marionette; this one reads version {known}"),
        Some(other) => format!("there is no version {other}; write \"version\": {known}"),
        None => format!("missing; the file must say \"version\": {known}"),
    };
    Err(Mistake::at("version", cause))
}

/// No object may have a name twice.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, Mistake> {
    read::<Screened<false>>(text).and_then(|_| read(text))
}

/// For the files of other programs. Of two values with one name, the later counts.
pub fn parse_with_repeats(text: &str) -> Result<Value, Mistake> {
    read::<Screened<true>>(text).and_then(|_| read(text))
}

/// As [`parse`], for a value that is parsed already, and so has no lines.
pub fn from_value<T: DeserializeOwned>(value: &Value) -> Result<T, Mistake> {
    serde_path_to_error::deserialize(value)
        .map_err(|error| Mistake { line: None, ..explain("", error.inner(), error.path()) })
}

/// Keeping track of the place costs an allocation for each name, so only a text with a mistake is read that way.
fn read<T: DeserializeOwned>(text: &str) -> Result<T, Mistake> {
    serde_json::from_str(text).or_else(|_| read_with_places(text))
}

fn read_with_places<T: DeserializeOwned>(text: &str) -> Result<T, Mistake> {
    let mut json = serde_json::Deserializer::from_str(text);
    let value =
        serde_path_to_error::deserialize(&mut json).map_err(|error| explain(text, error.inner(), error.path()))?;
    json.end().map_err(|error| explain(text, &error, ""))?;
    Ok(value)
}

fn explain(text: &str, error: &serde_json::Error, place: impl ToString) -> Mistake {
    let whole = error.to_string();
    let message = whole.rsplit_once(" at line ").map_or(whole.as_str(), |(message, _)| message);
    let cause = match error.classify() {
        Category::Data => misspelling(message).unwrap_or_else(|| in_plain_words(message)),
        Category::Eof => {
            "not valid JSON: the file ends too soon; is it cut short, or is a closing bracket missing?".to_owned()
        }
        _ if message == "recursion limit exceeded" => "the JSON is nested deeper than the limit of 127".to_owned(),
        _ => format!("not valid JSON at column {}: {}", error.column(), habit(text, error, message).unwrap_or(message)),
    };
    // A syntax error leaves the last step of the way unknown, which is written `?`.
    Mistake {
        line: Some(error.line()),
        place: clipped(place.to_string().trim_end_matches(['.', '?'])).escape_debug().to_string(),
        cause,
    }
}

/// Knows, by the character at which the parser stopped, what other languages and word processors leave in a script.
fn habit(text: &str, error: &serde_json::Error, message: &str) -> Option<&'static str> {
    if message == "invalid escape" {
        return Some("a backslash is written twice in JSON; in a path, write / instead");
    }
    let (at_value, at_key) = (message == "expected value", message == "key must be a string");
    let line = text.lines().nth(error.line().checked_sub(1)?)?;
    match line.get(error.column().checked_sub(1)?..)?.chars().next()? {
        '\0' => Some("this looks like UTF-16 with no byte-order mark; save it as UTF-8"),
        '/' | '*' | '#' => Some("JSON has no comments and no arithmetic"),
        '\'' | '‘' | '’' | '“' | '”' => Some("JSON needs straight double quotes"),
        '−' | '–' => Some("a minus sign must be a plain hyphen"),
        '\u{a0}' => Some("this is a no-break space; type an ordinary one"),
        '.' | '+' if at_value => Some("a number starts with a digit or a minus sign, as in 0.5"),
        '0'..='9' if at_key => Some("a number has a decimal point, not a comma"),
        'a'..='z' | 'A'..='Z' if at_value || at_key => Some("a word needs double quotes, but for true, false and null"),
        _ => None,
    }
}

/// Rewords serde's "unknown field `bye`, expected one of `t`, `by`", which is the only way to learn the names.
fn misspelling(message: &str) -> Option<String> {
    let (kind, rest) = message.strip_prefix("unknown ")?.split_once(" `")?;
    let (name, expected) = rest.rsplit_once("`, expected ")?;
    Some(unknown(if kind == "field" { kind } else { "value" }, name, expected.split('`').skip(1).step_by(2)))
}

/// Rewords serde's "invalid type: string "3", expected f64" and its kin, which speak of Rust's types.
fn in_plain_words(message: &str) -> String {
    let mismatch = ["invalid type: ", "invalid value: "].iter().find_map(|start| message.strip_prefix(start));
    let Some((found, expected)) = mismatch.and_then(|rest| rest.rsplit_once(", expected ")) else {
        return message.replace('`', "\"");
    };
    let expected = match expected {
        "f64" | "f32" | "a JSON number" => "a number",
        "u64" | "u32" | "usize" | "index into child of root" => "a whole number from 0",
        "a boolean" => "true or false",
        "a sequence" => "a list",
        "a map" => "an object",
        "a string" | "path string" => "a name in quotes",
        other => other,
    };
    let found = match found {
        "map" => "an object",
        "sequence" => "a list",
        // A number or a boolean is named by its type, and then given in backticks.
        _ if found.ends_with('`') => found.split('`').nth(1).unwrap_or(found),
        _ => found.trim_start_matches("string "),
    };
    format!("expected {expected}, not {}", clipped(found))
}
