//! The solver's time, averaged so that it can be read.

use std::time::Duration;

/// Seconds between readings.
const PERIOD: f32 = 0.5;

/// Means over the frames of one period.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    pub per_frame: Duration,
    /// The whole time, shared among those awake, if any were.
    pub per_awake: Option<Duration>,
    pub frames_a_second: f32,
}

#[derive(Default)]
pub struct Meter {
    reading: Option<Reading>,
    seconds: f32,
    frames: u32,
    solving: Duration,
    awake: u32,
}

impl Meter {
    /// Counts a frame of `dt` seconds, in which the solver took `solving` over `awake` puppets.
    pub fn add(&mut self, dt: f32, solving: Duration, awake: usize) {
        self.seconds += dt;
        self.frames += 1;
        self.solving += solving;
        self.awake += awake as u32;
        if self.seconds >= PERIOD {
            let reading = Reading {
                per_frame: self.solving / self.frames,
                per_awake: self.solving.checked_div(self.awake),
                frames_a_second: self.frames as f32 / self.seconds,
            };
            *self = Meter { reading: Some(reading), ..Meter::default() };
        }
    }

    pub fn reading(&self) -> Option<Reading> {
        self.reading
    }
}
