//! What goes wrong with files.

use std::io;
use std::path::{Path, PathBuf};

use marionette_plain_words::{Mistake, location};
use spring_rig::BoneMap;

use crate::disk::Kept;

/// Why a file was not read or written. Its `Display` is the whole message for the user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its fields")]
pub enum Error {
    /// The system would not hand the file over.
    #[error("{}: cannot read it: {cause}", file.display())]
    #[non_exhaustive]
    Read { file: PathBuf, cause: io::Error },
    /// The file was not written, and an earlier one of that name is as it was.
    #[error("{}: cannot write it: {cause}", file.display())]
    #[non_exhaustive]
    Write { file: PathBuf, cause: io::Error },
    /// Something would have been lost, so nothing was written.
    #[error("{}: not replaced: {reason}", file.display())]
    #[non_exhaustive]
    Kept { file: PathBuf, reason: Kept },
    /// The file's content is wrong, or past a limit. `place` is a JSON path, a line, or a byte.
    #[error("{}: {place}: {cause}", file.display())]
    #[non_exhaustive]
    Invalid { file: PathBuf, place: String, cause: String },
    /// The file was read, but no humanoid was found in it. `guess` has the joints that were, for a person to complete.
    #[error("{}: {cause}", file.display())]
    #[non_exhaustive]
    NotHumanoid { file: PathBuf, cause: String, guess: Box<BoneMap> },
}

impl Error {
    /// A failure to write `file`.
    pub fn write(file: PathBuf, cause: io::Error) -> Error {
        Error::Write { file, cause }
    }

    /// Blames a file for a mistake in its content.
    pub(crate) fn of(file: &Path) -> impl Fn(Mistake) -> Error {
        move |Mistake { line, place, cause }| Error::Invalid {
            file: file.to_owned(),
            place: location(line, &place).trim_end_matches(": ").into(),
            cause,
        }
    }
}

/// Text from a file, made fit for a one-line message: quoted, short, and with no control characters.
pub(crate) fn quoted(text: &str) -> String {
    /// Characters. Enough to recognise a path.
    const LONGEST: usize = 80;
    let mut shown: String = text.chars().take(LONGEST).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect();
    if text.chars().nth(LONGEST).is_some() {
        shown.push('…');
    }
    format!("\"{shown}\"")
}

/// Names from a file, for a sentence: the first few, quoted, and how many more there are.
pub(crate) fn listed(names: &[&str]) -> String {
    const SHOWN: usize = 3;
    let shown: Vec<String> = names.iter().take(SHOWN).map(|name| quoted(name)).collect();
    match shown.split_last() {
        _ if names.len() > SHOWN => format!("{} and {} more", shown.join(", "), names.len() - SHOWN),
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => shown.concat(),
    }
}
