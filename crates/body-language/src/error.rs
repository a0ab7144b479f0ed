//! Why a file, a name or a number is refused.

use std::fmt;

use marionette_plain_words::{Mistake, location};

/// Why something was refused. `Display` gives the whole message for the user. Nothing has changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    file: String,
    line: Option<usize>,
    /// The way to the value, such as `keys[2].pose`.
    place: String,
    cause: String,
}

impl Error {
    pub(crate) fn new(cause: impl ToString) -> Error {
        Error { file: String::new(), line: None, place: String::new(), cause: cause.to_string() }
    }

    /// The same error, seen from the value that holds it.
    pub(crate) fn within(self, parent: impl fmt::Display) -> Error {
        let dot = if self.place.is_empty() { "" } else { "." };
        Error { place: format!("{parent}{dot}{}", self.place), ..self }
    }

    pub(crate) fn in_file(self, file: &str) -> Error {
        Error { file: file.to_owned(), ..self }
    }
}

/// Refuses a number that is outside its bounds, or is none.
pub(crate) fn bounded(place: &str, number: f32, [least, most]: [f32; 2]) -> Result<f32, Error> {
    match (least..=most).contains(&number) {
        true => Ok(number),
        false => Err(Error::new(format!("must be from {least} to {most}, not {number}")).within(place)),
    }
}

impl From<Mistake> for Error {
    fn from(Mistake { line, place, cause }: Mistake) -> Error {
        Error { file: String::new(), line, place, cause }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let colon = if self.file.is_empty() { "" } else { ": " };
        write!(f, "{}{colon}{}{}", self.file, location(self.line, &self.place), self.cause)
    }
}

impl std::error::Error for Error {}
