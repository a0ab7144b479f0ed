//! Why a script or a project is refused, in words for the person who wrote it.

use std::io;
use std::path::PathBuf;

use marionette_plain_words::location;
pub(crate) use marionette_plain_words::{Mistake, clipped, unknown};

use crate::paths::slip_in;

/// Why something could not be read, played or changed. `Display` gives the whole message for the user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file could not be read.
    #[error("{}: cannot read the script: {cause}", file.display())]
    #[non_exhaustive]
    Unreadable {
        /// The script.
        file: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The file is wrong, or asks for what this character or this version cannot do.
    #[error("{}: {}{cause}", file.display(), location(*line, place))]
    #[non_exhaustive]
    Refused {
        /// Which.
        file: PathBuf,
        /// Counted from 1. Known for faults of syntax, type and spelling.
        line: Option<usize>,
        /// The way to the value, such as `actions[2].path[0].by`. Empty for the file as a whole.
        place: String,
        /// What is wrong there.
        cause: String,
    },
    /// A file that a project uses is not where it was.
    #[error("{}: the project uses this file, which has been moved, renamed or deleted{}", file.display(), slip_in(file))]
    #[non_exhaustive]
    Missing {
        /// Where it was.
        file: PathBuf,
    },
    /// What was asked would pass one of a project's limits. The project is as it was.
    #[error("{}{cause}", location(None, place))]
    #[non_exhaustive]
    Limit {
        /// The setting or the list.
        place: String,
        /// What is wrong there.
        cause: String,
    },
    /// The caller stopped the work.
    #[error("stopped before it was done")]
    Stopped,
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] rig_io::Error),
}

/// Makes an [`Error`] of a refusal that does not know its file yet.
pub(crate) trait InFile {
    fn in_file(self, file: impl Into<PathBuf>) -> Error;
    fn into_limit(self) -> Error;
}

impl InFile for Mistake {
    fn in_file(self, file: impl Into<PathBuf>) -> Error {
        Error::Refused { file: file.into(), line: self.line, place: self.place, cause: self.cause }
    }

    fn into_limit(self) -> Error {
        Error::Limit { place: self.place, cause: self.cause }
    }
}
