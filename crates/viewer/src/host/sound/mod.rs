//! The microphone and the loudspeaker.
//!
//! cpal links ALSA on Linux, which would have every build need its headers and every run its library. So there the
//! default is to talk to the sound server, PulseAudio or PipeWire, through its socket.

#[cfg_attr(any(target_os = "macos", windows, feature = "alsa"), path = "system.rs")]
#[cfg_attr(not(any(target_os = "macos", windows, feature = "alsa")), path = "server.rs")]
mod device;
#[cfg(not(any(target_os = "macos", windows, feature = "alsa")))]
mod socket;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use editor::host::{Inbox, Microphone, Speaker};
use pose_keyframer::Sound;

/// How long after a sound's end the device may still be playing it.
const LATEST_OUTPUT: Duration = Duration::from_millis(500);

pub fn listen() -> Result<Microphone> {
    let inbox = Arc::new(Inbox::default());
    let stream = device::record(inbox.clone()).map_err(|cause| anyhow!("no microphone can be opened: {cause}"))?;
    Ok(Box::new(move |seconds| {
        let _open: &device::Input = &stream;
        inbox.take(seconds).ok_or_else(|| anyhow!("the microphone has stopped sending sound"))
    }))
}

pub fn play(sound: &Sound) -> Result<Speaker> {
    let stream = device::play(sound.clone()).map_err(|cause| anyhow!("no loudspeaker can be opened: {cause}"))?;
    let end = Instant::now() + Duration::from_secs_f64(sound.duration()) + LATEST_OUTPUT;
    Ok(Box::new(move || {
        let _open: &device::Output = &stream;
        Instant::now() >= end
    }))
}
