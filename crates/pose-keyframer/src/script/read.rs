//! From a file to a script, with the JSON parser's errors put in the user's terms.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use marionette_plain_words::text;
use serde::de::DeserializeOwned;

use super::{Body, Script, VERSION};
use crate::error::{Error, Fault};

/// A ten-minute take of seven balls, a point for each frame at 60 fps, is about 25 MiB.
const MOST_MEBIBYTES: usize = 64;
const MOST_BYTES: usize = MOST_MEBIBYTES << 20;

impl Script {
    /// Reads and checks a script file: JSON of at most 64 MiB. The files that it names are read too.
    pub fn open(file: &Path) -> Result<Script, Error> {
        let unreadable = |cause| Error::Unreadable { file: file.to_owned(), cause };
        let mut bytes = Vec::new();
        File::open(file).and_then(|f| f.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)).map_err(unreadable)?;
        if bytes.len() > MOST_BYTES {
            return Err(Fault::at("", format!("a script may be at most {MOST_MEBIBYTES} MiB")).in_file(file));
        }
        read(&bytes, file).map_err(|fault| fault.in_file(file))
    }

    /// Parses and checks a script. `file` names it in messages, and its stem names the clip that it makes.
    ///
    /// The sounds and other files that the script names are read now, from `file`'s folder.
    pub fn from_json(text: &str, file: impl Into<PathBuf>) -> Result<Script, Error> {
        let file = file.into();
        read(text.as_bytes(), &file).map_err(|fault| fault.in_file(file))
    }
}

fn read(bytes: &[u8], file: &Path) -> Result<Script, Fault> {
    let text = &*text::decode(bytes)?;
    // A comment at the top is left to the parser, and is then refused as a comment.
    if !text.trim_start().starts_with(['{', '/', '#']) {
        return Err(Fault::at("", r#"not a script, which is a JSON object: { "version": 1, "duration": 2, … }"#));
    }
    let mut body: Body = parse_versioned(text, VERSION)?;
    body.check_numbers()?;
    let named = body.read_files(file.parent().unwrap_or(Path::new("")))?;
    body.check_language()?;
    Ok(Script { file: file.to_owned(), named, body })
}

pub(crate) fn parse_versioned<T: DeserializeOwned>(text: &str, known: u32) -> Result<T, Fault> {
    Ok(marionette_plain_words::parse_versioned(text, known)?)
}

pub(crate) fn check_version(version: Option<f64>, known: u32) -> Result<(), Fault> {
    Ok(marionette_plain_words::check_version(version, known)?)
}
