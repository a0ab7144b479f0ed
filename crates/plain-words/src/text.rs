//! The one way from bytes to text.

use std::borrow::Cow;
use std::fmt;

use encoding_rs::{Encoding, UTF_8};

/// Bytes that are not valid in their encoding.
#[derive(Debug)]
pub struct NotText {
    encoding: &'static str,
    /// Counted from 1.
    pub line: usize,
}

/// UTF-8, or the encoding that a byte-order mark names. The mark is no part of the text.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, NotText> {
    decode_as(None, bytes)
}

/// Likewise, for a format that may declare its encoding by name, as XML does.
pub fn decode_as<'a>(label: Option<&[u8]>, bytes: &'a [u8]) -> Result<Cow<'a, str>, NotText> {
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    let declared = label.and_then(Encoding::for_label).map_or(UTF_8, Encoding::output_encoding);
    let (text, encoding, is_malformed) = declared.decode(bytes);
    if is_malformed {
        let sound = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        return Err(NotText { encoding: encoding.name(), line: sound.matches('\n').count() + 1 });
    }
    Ok(text)
}

impl fmt::Display for NotText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the text is not valid {}; if it is in another encoding, save it as UTF-8", self.encoding)
    }
}

impl std::error::Error for NotText {}

impl From<NotText> for crate::Mistake {
    fn from(error: NotText) -> crate::Mistake {
        crate::Mistake { line: Some(error.line), place: String::new(), cause: error.to_string() }
    }
}
