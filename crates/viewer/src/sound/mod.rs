//! The microphone and the loudspeaker.
//!
//! cpal links ALSA on Linux, which would have every build need its headers and every run its library. So there the
//! default is to talk to the sound server, PulseAudio or PipeWire, through its socket.

#[cfg_attr(any(target_os = "macos", windows, feature = "alsa"), path = "system.rs")]
#[cfg_attr(not(any(target_os = "macos", windows, feature = "alsa")), path = "server.rs")]
mod device;
mod inbox;
#[cfg(not(any(target_os = "macos", windows, feature = "alsa")))]
mod socket;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use pose_keyframer::internal::Sound;

use inbox::Inbox;

/// How long after a sound's end the device may still be playing it.
const LATEST_OUTPUT: Duration = Duration::from_millis(500);

/// The system's default input, open until this is dropped.
pub struct Microphone {
    inbox: Arc<Inbox>,
    _stream: device::Input,
}

impl Microphone {
    pub fn open() -> Result<Microphone> {
        let inbox = Arc::new(Inbox::default());
        let stream = device::record(inbox.clone()).map_err(|cause| anyhow!("no microphone can be opened: {cause}"))?;
        Ok(Microphone { inbox, _stream: stream })
    }

    /// The loudness that has come in, for a frame in which the body moves on by `seconds`.
    pub fn listen(&mut self, seconds: f32) -> Result<Vec<f32>> {
        self.inbox.take(seconds).ok_or_else(|| anyhow!("the microphone has stopped sending sound"))
    }
}

/// Plays a sound on the system's default output, until it ends or this is dropped.
pub struct Speaker {
    end: Instant,
    _stream: device::Output,
}

impl Speaker {
    pub fn play(sound: &Sound) -> Result<Speaker> {
        let stream = device::play(sound.clone()).map_err(|cause| anyhow!("no loudspeaker can be opened: {cause}"))?;
        Ok(Speaker { end: Instant::now() + Duration::from_secs_f64(sound.duration()) + LATEST_OUTPUT, _stream: stream })
    }

    pub fn is_done(&self) -> bool {
        Instant::now() >= self.end
    }
}
