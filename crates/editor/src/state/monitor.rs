//! Plays the timeline's sound: along with the playhead, and a snatch of it wherever that is put.

use std::time::Duration;

use super::{Editor, Playback};
use crate::host::Speaker;

/// Seconds that are heard for each move of the playhead: about a syllable.
const SNATCH: f64 = 0.12;
/// Seconds that are mixed at a time.
const STRETCH: f64 = 120.0;
/// Seconds. After a stall has put the picture further from the sound than this, the sound starts again.
const SLIP: f64 = 0.2;

#[derive(Default)]
pub(super) struct Monitor {
    speaker: Option<Speaker>,
    /// What it was started for, and when on the host's clock.
    started: (Playback, Duration),
    /// So that the user is told once.
    has_failed: bool,
}

impl Monitor {
    pub fn is_snatching(&self) -> bool {
        self.speaker.is_some() && !self.started.0.playing
    }
}

impl Editor {
    pub(super) fn sound_timeline(&mut self) {
        // A microphone would hear it.
        let work = self.document.work.as_ref().filter(|work| !work.soundtrack().is_silent() && !self.is_listening());
        let (playback @ Playback { time, playing }, now) = (self.document.playback(), self.host.now());
        let Some(work) = work else {
            return self.monitor = Monitor { started: (Playback::paused_at(time), now), ..Monitor::default() };
        };
        let Monitor { speaker, started, has_failed } = &mut self.monitor;
        speaker.take_if(|has_ended| has_ended());
        let (was, passed) = (started.0, now.saturating_sub(started.1).as_secs_f64());
        let heard = match (was.playing, playing) {
            (true, true) if (was.time + passed - time).abs() < SLIP && passed < STRETCH => return,
            (_, true) => time..work.end().min(time + STRETCH),
            (true, false) => time..time,
            (false, false) if was.time == time || passed < SNATCH / 2.0 => return,
            (false, false) => time..time + SNATCH,
        };
        let outcome = work.soundtrack().mix(heard).map(|sound| self.host.play(&sound)).transpose();
        *started = (playback, now);
        match outcome {
            Ok(opened) => *speaker = opened,
            Err(_) if std::mem::replace(has_failed, true) => {}
            Err(error) => self.remark(format!("It plays in silence: {error}")),
        }
    }
}
