//! From a file to a script, with the JSON parser's errors put in the user's terms.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::error::Category;

use super::{Body, Script, VERSION};
use crate::error::{Error, Fault, clipped, unknown};

/// A ten-minute take of seven balls, a point for each frame at 60 fps, is about 25 MiB.
const MOST_MEBIBYTES: usize = 64;
const MOST_BYTES: usize = MOST_MEBIBYTES << 20;

/// Actions that the format reserves and this version does not play, each with the fields that give it away.
const UNSUPPORTED: [&[&str]; 6] = [&["string", "amount"], &["mind"], &["look"], &["speak"], &["say"], &["autonomy"]];

impl Script {
    /// Reads and checks a script file: JSON in UTF-8, of at most 64 MiB.
    pub fn open(file: &Path) -> Result<Script, Error> {
        let unreadable = |cause| Error::Unreadable { file: file.to_owned(), cause };
        let mut bytes = Vec::new();
        File::open(file).and_then(|f| f.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)).map_err(unreadable)?;
        if bytes.len() > MOST_BYTES {
            return Err(Fault::at("", format!("a script may be at most {MOST_MEBIBYTES} MiB")).in_file(file));
        }
        let not_text = |_| unreadable(io::Error::new(io::ErrorKind::InvalidData, "it must be JSON, saved as UTF-8"));
        Script::from_json(str::from_utf8(&bytes).map_err(not_text)?, file)
    }

    /// Parses and checks a script. `file` names it in messages, and its stem names the clip that it makes.
    pub fn from_json(text: &str, file: impl Into<PathBuf>) -> Result<Script, Error> {
        let file = file.into();
        match read_body(text.trim_start_matches('\u{feff}')) {
            Ok(body) => Ok(Script { file, body }),
            Err(fault) => Err(fault.in_file(file)),
        }
    }
}

fn read_body(text: &str) -> Result<Body, Fault> {
    // A comment at the top is left to the parser, and is then refused as a comment.
    if !text.trim_start().starts_with(['{', '/', '#']) {
        return Err(Fault::at("", r#"not a script, which is a JSON object: { "version": 1, "duration": 2, … }"#));
    }
    let body: Body = parse_versioned(text, VERSION)?;
    body.check()?;
    Ok(body)
}

/// A newer file is refused for its version, and not for its first new field.
pub(crate) fn parse_versioned<T: DeserializeOwned>(text: &str, known: u32) -> Result<T, Fault> {
    #[derive(Deserialize)]
    struct Header {
        version: Option<f64>,
    }
    let wrong_version = || check_version(serde_json::from_str::<Header>(text).ok()?.version, known).err();
    parse(text).map_err(|fault| wrong_version().unwrap_or(fault))
}

pub(crate) fn check_version(version: Option<f64>, known: u32) -> Result<(), Fault> {
    let known = f64::from(known);
    let cause = match version {
        Some(version) if version == known => return Ok(()),
        Some(newer) if newer > known => format!("{newer} needs a newer Marionette; this one reads version {known}"),
        Some(other) => format!("there is no version {other}; write \"version\": {known}"),
        None => format!("missing; the file must say \"version\": {known}"),
    };
    Err(Fault::at("version", cause))
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T, Fault> {
    let mut json = serde_json::Deserializer::from_str(text);
    let value = serde_path_to_error::deserialize(&mut json).map_err(|error| {
        // A syntax error leaves the last step of the way unknown, which is written `?`.
        explain(text, error.inner(), error.path().to_string().trim_end_matches(['.', '?']))
    })?;
    json.end().map_err(|error| explain(text, &error, ""))?;
    Ok(value)
}

fn explain(text: &str, error: &serde_json::Error, place: &str) -> Fault {
    let whole = error.to_string();
    let message = whole.rsplit_once(" at line ").map_or(whole.as_str(), |(message, _)| message);
    let cause = match error.classify() {
        Category::Data => misspelling(message, place).unwrap_or_else(|| in_plain_words(message)),
        Category::Eof => "not valid JSON: the file ends too soon; is a closing bracket missing?".to_owned(),
        _ => format!("not valid JSON at column {}: {}", error.column(), habit(text, error, message).unwrap_or(message)),
    };
    Fault { line: Some(error.line()), place: clipped(place).escape_debug().to_string(), cause }
}

/// Knows, by the character at which the parser stopped, what other languages and word processors leave in a script.
fn habit(text: &str, error: &serde_json::Error, message: &str) -> Option<&'static str> {
    let (at_value, at_key) = (message == "expected value", message == "key must be a string");
    let line = text.lines().nth(error.line().checked_sub(1)?)?;
    match line.get(error.column().checked_sub(1)?..)?.chars().next()? {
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
fn misspelling(message: &str, place: &str) -> Option<String> {
    let (name, expected) = message.strip_prefix("unknown field `")?.rsplit_once("`, expected ")?;
    let in_action = place.contains("actions[") && !place.contains(".path[");
    if let Some([action, ..]) = UNSUPPORTED.into_iter().find(|fields| in_action && fields.contains(&name)) {
        return Some(format!(
            "the {action:?} action is not supported by this version, which has drag, pin, turn, shove, wind and tone"
        ));
    }
    Some(unknown("field", name, expected.split('`').skip(1).step_by(2)))
}

/// Rewords serde's "invalid type: string "3", expected f64" and its kin, which speak of Rust's types.
fn in_plain_words(message: &str) -> String {
    let mismatch = ["invalid type: ", "invalid value: "].iter().find_map(|start| message.strip_prefix(start));
    let Some((found, expected)) = mismatch.and_then(|rest| rest.rsplit_once(", expected ")) else {
        return message.replace('`', "\"");
    };
    let expected = match expected {
        "f64" | "f32" | "a JSON number" => "a number",
        "u64" | "u32" | "usize" => "a whole number from 0",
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
