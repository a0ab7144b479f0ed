//! Why a file, a name or a number is refused.

use std::fmt;

use marionette_plain_words::Mistake;

/// Why something was refused. `Display` gives the whole message for the user. Nothing has changed.
#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    file: String,
    mistake: Mistake,
}

impl Error {
    pub(crate) fn new(cause: impl ToString) -> Error {
        Mistake::at("", cause).into()
    }

    /// The same error, seen from the value that holds it.
    pub(crate) fn within(self, parent: impl fmt::Display) -> Error {
        Error { mistake: self.mistake.within(parent), ..self }
    }

    pub(crate) fn in_file(self, file: &str) -> Error {
        Error { file: file.to_owned(), ..self }
    }
}

/// Refuses a number that is outside its bounds, or is none.
pub(crate) fn bounded(place: &str, number: f32, [least, most]: [f32; 2]) -> Result<f32, Error> {
    let refusal = || Mistake::at(place, format!("must be from {least} to {most}, not {number}")).into();
    (least..=most).contains(&number).then_some(number).ok_or_else(refusal)
}

impl From<Mistake> for Error {
    fn from(mistake: Mistake) -> Error {
        Error { file: String::new(), mistake }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let colon = if self.file.is_empty() { "" } else { ": " };
        write!(f, "{}{colon}{}", self.file, self.mistake)
    }
}

impl Eq for Error {}

impl std::error::Error for Error {}
