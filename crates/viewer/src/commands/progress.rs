//! How far a long job has come, on a terminal.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

/// A job that ends sooner than this shows nothing.
const PATIENCE: Duration = Duration::from_millis(250);
/// Characters.
const BAR: usize = 25;

/// A line on standard error that is wiped when this is dropped. A pipe or a log gets nothing.
pub struct Progress {
    job: &'static str,
    /// `None` where there is no terminal.
    start: Option<Instant>,
    /// The percentage on show, and the length of its line.
    shown: Option<(usize, usize)>,
}

impl Progress {
    pub fn new(job: &'static str) -> Progress {
        Progress { job, start: io::stderr().is_terminal().then(Instant::now), shown: None }
    }

    /// `done` runs from 0 to 1.
    pub fn show(&mut self, done: f32) {
        let percent = (done.clamp(0.0, 1.0) * 100.0) as usize;
        let is_news = self.shown.is_none_or(|(shown, _)| shown != percent);
        if is_news && self.start.is_some_and(|start| start.elapsed() >= PATIENCE) {
            let line = format!("{} [{:BAR$}] {percent:3}%", self.job, "#".repeat(percent * BAR / 100));
            // The job matters more than the news of it.
            let _ = write!(io::stderr(), "\r{line}");
            self.shown = Some((percent, line.len()));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((_, length)) = self.shown {
            let _ = write!(io::stderr(), "\r{:length$}\r", "");
        }
    }
}
