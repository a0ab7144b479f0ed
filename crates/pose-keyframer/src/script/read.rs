//! From a file to a script, with the JSON parser's errors put in the user's terms.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::{Body, Script, VERSION};
use crate::error::{Error, Fault};

/// A ten-minute take of seven balls, a point for each frame at 60 fps, is about 25 MiB.
const MOST_MEBIBYTES: usize = 64;
const MOST_BYTES: usize = MOST_MEBIBYTES << 20;

impl Script {
    /// Reads and checks a script file: JSON in UTF-8, of at most 64 MiB. The files that it names are read too.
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
    ///
    /// The sounds and other files that the script names are read now, from `file`'s folder.
    pub fn from_json(text: &str, file: impl Into<PathBuf>) -> Result<Script, Error> {
        let file = file.into();
        match read_body(text.trim_start_matches('\u{feff}'), file.parent().unwrap_or(Path::new(""))) {
            Ok(body) => Ok(Script { file, body }),
            Err(fault) => Err(fault.in_file(file)),
        }
    }
}

fn read_body(text: &str, folder: &Path) -> Result<Body, Fault> {
    // A comment at the top is left to the parser, and is then refused as a comment.
    if !text.trim_start().starts_with(['{', '/', '#']) {
        return Err(Fault::at("", r#"not a script, which is a JSON object: { "version": 1, "duration": 2, … }"#));
    }
    let mut body: Body = parse_versioned(text, VERSION)?;
    body.check_numbers()?;
    body.read_files(folder)?;
    body.check_language()?;
    Ok(body)
}

pub(crate) fn parse_versioned<T: DeserializeOwned>(text: &str, known: u32) -> Result<T, Fault> {
    Ok(marionette_plain_words::parse_versioned(text, known)?)
}

pub(crate) fn check_version(version: Option<f64>, known: u32) -> Result<(), Fault> {
    Ok(marionette_plain_words::check_version(version, known)?)
}
