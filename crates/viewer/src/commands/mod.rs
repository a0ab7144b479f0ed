//! The commands that need no window, and how they talk to the terminal.

use std::fmt::Display;
use std::io::{self, Write};

/// Writes one labelled line to standard error.
pub fn tell(label: &str, message: impl Display) {
    // With standard error closed there is nobody left to tell; the exit status still says how it went.
    let _ = writeln!(io::stderr(), "{label}: {message}");
}
