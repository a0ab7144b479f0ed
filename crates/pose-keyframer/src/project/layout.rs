//! JSON laid out to be read and compared: one line for each bone of a key, and for each point of a path.

use std::io::{Result, Write};

use serde_json::ser::Formatter;

/// The project is 1 deep, its list of keys 2, a key 3, its pose 4. Deeper objects stay on one line.
const DEEPEST_BROKEN: usize = 4;

/// Lists have a line for each item only if the items are objects.
#[derive(Default)]
pub(super) struct Layout {
    /// For each open list or object, whether it has had a line break.
    broken: Vec<bool>,
    /// An item of a list is due, and it is not yet known whether it is an object.
    item_due: bool,
    /// Whether the field that is being written is `others`, whose characters lie two deeper than the first.
    in_others: bool,
}

impl Layout {
    fn line<W: ?Sized + Write>(&self, writer: &mut W) -> Result<()> {
        writer.write_all(b"\n")?;
        self.broken.iter().filter(|broken| **broken).try_for_each(|_| writer.write_all(b"  "))
    }

    fn break_line<W: ?Sized + Write>(&mut self, writer: &mut W) -> Result<()> {
        if let Some(broken) = self.broken.last_mut() {
            *broken = true;
        }
        self.line(writer)
    }

    fn close<W: ?Sized + Write>(&mut self, writer: &mut W, bracket: &[u8]) -> Result<()> {
        if self.broken.pop() == Some(true) {
            self.line(writer)?;
        }
        writer.write_all(bracket)
    }
}

impl Formatter for Layout {
    fn begin_array<W: ?Sized + Write>(&mut self, writer: &mut W) -> Result<()> {
        self.broken.push(false);
        writer.write_all(b"[")
    }

    fn begin_array_value<W: ?Sized + Write>(&mut self, writer: &mut W, first: bool) -> Result<()> {
        self.item_due = true;
        match self.broken.last() {
            _ if first => Ok(()),
            Some(true) => writer.write_all(b","),
            _ => writer.write_all(b", "),
        }
    }

    fn end_array_value<W: ?Sized + Write>(&mut self, _: &mut W) -> Result<()> {
        self.item_due = false;
        Ok(())
    }

    fn end_array<W: ?Sized + Write>(&mut self, writer: &mut W) -> Result<()> {
        self.close(writer, b"]")
    }

    fn begin_object<W: ?Sized + Write>(&mut self, writer: &mut W) -> Result<()> {
        if std::mem::take(&mut self.item_due) {
            self.break_line(writer)?;
        }
        self.broken.push(false);
        writer.write_all(b"{")
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, writer: &mut W, first: bool) -> Result<()> {
        if self.broken.len() > DEEPEST_BROKEN + 2 * usize::from(self.in_others) {
            return writer.write_all(if first { b"" } else { b", " });
        }
        writer.write_all(if first { b"" } else { b"," })?;
        self.break_line(writer)
    }

    fn write_string_fragment<W: ?Sized + Write>(&mut self, writer: &mut W, fragment: &str) -> Result<()> {
        if self.broken.len() == 1 {
            self.in_others = fragment == "others";
        }
        writer.write_all(fragment.as_bytes())
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, writer: &mut W) -> Result<()> {
        writer.write_all(b": ")
    }

    fn end_object<W: ?Sized + Write>(&mut self, writer: &mut W) -> Result<()> {
        self.close(writer, b"}")
    }
}
