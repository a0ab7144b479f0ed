//! The cues that are still to come.

use std::sync::Arc;

use spring_rig::{ActorId, Place};

use crate::{Cue, Error};

/// Seconds. Times that are nearer than this are the same, so that no step is only a rounding error long.
pub(super) const SOON: f64 = 4e-4;
/// Hertz. A script's starts and ends are rounded to about a millisecond: finer than anybody can see, and coarse enough
/// that 0.167 is frame 10 at 60 fps.
const LEAST_TICK_RATE: f64 = 480.0;

/// Takes the times of a cue to the world's.
#[derive(Clone, Copy)]
pub(super) struct Clock {
    /// The world's time at the cue's 0.
    pub origin: f64,
    /// Ticks a second. A whole number of them make a frame.
    rate: f64,
}

impl Clock {
    pub fn new(origin: f64, fps: f64) -> Clock {
        Clock { origin, rate: (LEAST_TICK_RATE / fps).ceil() * fps }
    }

    pub fn at(self, seconds: f64) -> f64 {
        self.origin + (seconds * self.rate).round() / self.rate
    }
}

/// A cue that has been given to a character.
pub(super) struct Entry {
    pub cue: Cue,
    pub who: ActorId,
    pub clock: Clock,
    /// The cue's start, which is before 0 in an opening.
    pub time: f64,
    /// Takes the cue's points into the world.
    pub space: Place,
    /// Its list and its index, if it is a script's.
    pub source: Option<(&'static str, usize)>,
}

impl Entry {
    pub fn start(&self) -> f64 {
        self.clock.at(self.time)
    }

    /// However brief, a hold lasts one tick.
    pub fn end(&self) -> f64 {
        self.cue.end().map_or(f64::INFINITY, |end| self.clock.at(end).max(self.start() + self.clock.rate.recip()))
    }

    pub fn blame(&self, error: Error) -> Error {
        match self.source {
            Some((list, index)) => error.within(format_args!("{list}[{index}]")),
            None => error,
        }
    }
}

/// Each list is in order of time, and is shared, so that a checkpoint need not copy it. With it is how many have started.
#[derive(Clone, Default)]
pub(super) struct Agenda(Vec<(Arc<[Arc<Entry>]>, usize)>);

impl Agenda {
    pub fn add(&mut self, entries: impl IntoIterator<Item = Entry>) {
        self.0.push((entries.into_iter().map(Arc::new).collect(), 0));
        self.0.pop_if(|(entries, _)| entries.is_empty());
    }

    /// When the next starts.
    pub fn next(&self) -> Option<f64> {
        self.0.iter().map(|(entries, started)| entries[*started].start()).reduce(f64::min)
    }

    pub fn take_due(&mut self, now: f64) -> Option<Arc<Entry>> {
        let list = self.0.iter().position(|(entries, started)| entries[*started].start() <= now + SOON)?;
        let (entries, started) = &mut self.0[list];
        let entry = entries[*started].clone();
        *started += 1;
        self.0.retain(|(entries, started)| *started < entries.len());
        Some(entry)
    }
}
