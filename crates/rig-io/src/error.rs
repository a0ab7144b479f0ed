//! What goes wrong with files.

use std::io;
use std::path::{Path, PathBuf};

/// Why a file was not read or written. Its `Display` is the whole message for the user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its fields")]
pub enum Error {
    /// The system would not hand the file over.
    #[error("{}: cannot read it: {cause}", file.display())]
    Read { file: PathBuf, cause: io::Error },
    /// The file was not written, and an earlier one of that name is as it was.
    #[error("{}: cannot write it: {cause}", file.display())]
    Write { file: PathBuf, cause: io::Error },
    /// The file's content is wrong, or past a limit. `place` is a JSON path, a line, or a byte.
    #[error("{}: {place}: {cause}", file.display())]
    Invalid { file: PathBuf, place: String, cause: String },
}

/// What is wrong with some content and where, before it is known which file holds it.
#[derive(Debug)]
pub(crate) struct Fault {
    pub place: String,
    pub cause: String,
}

impl Fault {
    pub fn new(place: impl ToString, cause: impl ToString) -> Fault {
        Fault { place: place.to_string(), cause: cause.to_string() }
    }

    pub fn in_file(self, file: &Path) -> Error {
        Error::Invalid { file: file.to_owned(), place: self.place, cause: self.cause }
    }
}
