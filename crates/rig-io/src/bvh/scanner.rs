//! The words of a BVH file, however it is spaced.

use marionette_plain_words::Mistake;

use crate::error::quoted;
use crate::limits::count_bytes;

/// Far beyond any length or angle, and small enough that sums and squares of such numbers stay finite.
const LARGEST_NUMBER: f64 = 1e12;

/// A place in the text.
#[derive(Clone, Copy)]
pub(super) struct Scanner<'a> {
    text: &'a str,
    at: usize,
}

/// Control characters count as space: old tools end a file with NUL or Ctrl-Z.
fn is_space(byte: u8) -> bool {
    byte <= b' '
}

fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

fn is_brace(byte: u8) -> bool {
    byte == b'{' || byte == b'}'
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Scanner<'a> {
        Scanner { text, at: 0 }
    }

    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    /// `wanted` must treat all bytes outside ASCII alike, so that no character is split.
    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a str {
        let start = self.at;
        self.at += self.rest().iter().take_while(|&&byte| wanted(byte)).count();
        &self.text[start..self.at]
    }

    /// Moves to the next word, and says whether there is one.
    pub fn has_more(&mut self) -> bool {
        self.take_while(is_space);
        !self.rest().is_empty()
    }

    /// As [`Scanner::has_more`], within this line.
    pub fn line_has_more(&mut self) -> bool {
        self.take_while(|byte| is_space(byte) && !is_line_end(byte));
        self.rest().first().is_some_and(|&byte| !is_line_end(byte))
    }

    /// Passes `keyword`, in any case, if it comes next.
    pub fn accept(&mut self, keyword: &str) -> bool {
        self.take_while(is_space);
        let Some((head, tail)) = self.rest().split_at_checked(keyword.len()) else { return false };
        let word_goes_on =
            head.iter().all(u8::is_ascii_alphabetic) && tail.first().is_some_and(u8::is_ascii_alphabetic);
        let found = head.eq_ignore_ascii_case(keyword.as_bytes()) && !word_goes_on;
        if found {
            self.at += keyword.len();
        }
        found
    }

    pub fn expect(&mut self, keyword: &str) -> Result<(), Mistake> {
        if self.accept(keyword) { Ok(()) } else { Err(self.unexpected(keyword)) }
    }

    /// The rest of the line, up to a brace.
    pub fn name(&mut self) -> &'a str {
        self.take_while(|byte| !is_line_end(byte) && !is_brace(byte))
    }

    pub fn number(&mut self) -> Result<f64, Mistake> {
        self.take_while(is_space);
        let start = *self;
        let word = self.take_while(|byte| !is_space(byte) && !is_brace(byte));
        word.parse()
            .ok()
            .filter(|number: &f64| number.abs() <= LARGEST_NUMBER)
            .ok_or_else(|| start.unexpected("a number"))
    }

    pub fn unexpected(mut self, wanted: &str) -> Mistake {
        match self.take_while(|byte| !is_space(byte)) {
            "" => self.fault(format!("the file ends where {wanted} should be: it is cut short")),
            word => self.fault(format!("expected {wanted}, but found {}", quoted(word))),
        }
    }

    /// Lines are counted only here, since only a message needs them.
    pub fn fault(&self, cause: impl ToString) -> Mistake {
        let before = &self.text.as_bytes()[..self.at];
        // A file with any LF has one for each line; old Macintosh files have only CR.
        let end = if before.contains(&b'\n') { b'\n' } else { b'\r' };
        Mistake::at(format!("line {}", 1 + count_bytes(before, |byte| byte == end)), cause)
    }
}
