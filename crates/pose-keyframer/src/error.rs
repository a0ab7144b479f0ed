//! Why a script or a project is refused, in words for the person who wrote it.

use std::io;
use std::path::PathBuf;

use rig_io::internal::nearest;

/// Why something could not be read, played or changed. `Display` gives the whole message for the user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file could not be read as text.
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
    #[error("{}: the project uses this file, which has been moved, renamed or deleted", file.display())]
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
    #[doc(hidden)]
    Stopped,
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] rig_io::Error),
}

fn location(line: Option<usize>, place: &str) -> String {
    match (line, place) {
        (None, "") => String::new(),
        (None, place) => format!("{place}: "),
        (Some(line), "") => format!("line {line}: "),
        (Some(line), place) => format!("line {line}, {place}: "),
    }
}

/// A refusal that does not know its file yet.
#[derive(Debug)]
pub(crate) struct Fault {
    pub line: Option<usize>,
    pub place: String,
    pub cause: String,
}

impl Fault {
    pub fn at(place: impl Into<String>, cause: impl ToString) -> Fault {
        Fault { line: None, place: place.into(), cause: cause.to_string() }
    }

    /// The same fault, seen from the value that holds it.
    pub fn within(self, parent: impl std::fmt::Display) -> Fault {
        Fault { place: format!("{parent}.{}", self.place), ..self }
    }

    pub fn into_limit(self) -> Error {
        Error::Limit { place: self.place, cause: self.cause }
    }

    pub fn in_file(self, file: impl Into<PathBuf>) -> Error {
        Error::Refused { file: file.into(), line: self.line, place: self.place, cause: self.cause }
    }
}

/// Characters of the user's text that a message repeats.
const LONGEST_SHOWN: usize = 200;
/// Enough for every ball. A model may have hundreds of clips.
const MOST_LISTED: usize = 24;

/// Says that `name` is no known `kind` of thing, and suggests the nearest that is.
pub(crate) fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let name = clipped(name);
    let known: Vec<&str> = known.into_iter().filter(|name| !name.is_empty()).map(clipped).collect();
    let advice = match nearest(name, known.iter().copied()) {
        Some(nearest) => format!("did you mean {nearest:?}?"),
        None if known.is_empty() => format!("no {kind} has a name, so give its index from 0"),
        None => {
            let listed: Vec<String> = known.iter().take(MOST_LISTED).map(|name| format!("{name:?}")).collect();
            format!("expected one of {}{}", listed.join(", "), if known.len() > MOST_LISTED { ", …" } else { "" })
        }
    };
    format!("unknown {kind} {name:?}; {advice}")
}

/// As much of the user's text as is worth repeating in a message.
pub(crate) fn clipped(text: &str) -> &str {
    text.char_indices().nth(LONGEST_SHOWN).map_or(text, |(end, _)| &text[..end])
}

#[cfg(test)]
mod tests {
    use super::unknown;

    #[test]
    fn unnamed_clips_are_not_listed() {
        assert_eq!(
            unknown("clip", "Idle", ["", ""]),
            r#"unknown clip "Idle"; no clip has a name, so give its index from 0"#
        );
    }

    #[test]
    fn a_long_list_is_cut_short() {
        let names: Vec<String> = (0..1000).map(|index| index.to_string()).collect();
        assert!(unknown("clip", "Idle", names.iter().map(String::as_str)).ends_with(r#""22", "23", …"#));
    }
}
