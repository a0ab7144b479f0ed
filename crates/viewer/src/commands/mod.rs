//! The commands, and how they talk to the terminal.

pub mod export;
pub mod inspect;
pub mod learn;
mod progress;
pub mod render;
pub mod room;
mod second_life;
mod source;
pub mod strings;
pub mod view;
pub mod vmc;

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::anyhow;

/// Writes one labelled line to standard error.
pub fn tell(label: &str, message: impl Display) {
    // With standard error closed there is nobody left to tell; the exit status still says how it went.
    let _ = writeln!(io::stderr(), "{label}: {message}");
}

/// Call it last, so that a failure is the only message.
fn warn(warnings: &[String]) {
    warnings.iter().for_each(|warning| tell("warning", warning));
}

/// Writes to standard output. A reader that leaves early, as `head` does, has had all that it wanted.
fn print(text: &str) -> anyhow::Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(anyhow!("cannot write the output: {error}")),
        _ => Ok(()),
    }
}
