//! Sound through PulseAudio or PipeWire. The server mixes channels and converts rates.

use std::ffi::CStr;
use std::os::unix::net::UnixStream;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use futures::executor::block_on;
use pose_keyframer::Sound;
use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
use pulseaudio::protocol::{PlaybackStreamParams, Prop, Props, RecordStreamParams, SampleFormat, SampleSpec};
use pulseaudio::{AsPlaybackSource, Client};
pub(super) use pulseaudio::{PlaybackStream as Output, RecordStream as Input};

use super::{Inbox, socket};

/// Hertz. It holds all that makes a voice loud.
const INPUT_RATE: u32 = 16_000;
/// Seconds in one delivery from the microphone, and held ready for the loudspeaker. The server's own choice is 2.
const INPUT_LATENCY: f32 = 0.02;
const OUTPUT_LATENCY: f32 = 0.08;
const SAMPLE_BYTES: usize = size_of::<f32>();

pub(super) fn record(inbox: Arc<Inbox>) -> Result<Input> {
    let parameters = RecordStreamParams {
        sample_spec: mono(INPUT_RATE),
        buffer_attr: BufferAttr { fragment_size: bytes(INPUT_LATENCY, INPUT_RATE), ..Default::default() },
        flags: StreamFlags { adjust_latency: true, ..Default::default() },
        props: titled(c"Microphone"),
        ..Default::default()
    };
    let deliver = move |bytes: &[u8]| {
        let samples: Vec<f32> = bytes.as_chunks().0.iter().map(|&sample| f32::from_le_bytes(sample)).collect();
        inbox.put(&samples, INPUT_RATE);
    };
    block_on(connect()?.create_record_stream(parameters, deliver)).map_err(refusal)
}

pub(super) fn play(sound: Sound) -> Result<Output> {
    let parameters = PlaybackStreamParams {
        sample_spec: mono(sound.rate()),
        buffer_attr: BufferAttr { target_length: bytes(OUTPUT_LATENCY, sound.rate()), ..Default::default() },
        flags: StreamFlags { adjust_latency: true, ..Default::default() },
        props: titled(c"Speech"),
        ..Default::default()
    };
    let mut next = 0;
    // Silence follows the end, since the server would hold back a last piece that does not fill its buffer.
    let fill = move |bytes: &mut [u8]| {
        let slots = bytes.as_chunks_mut().0;
        for slot in slots.iter_mut() {
            *slot = sound.samples().get(next).unwrap_or(&0.0).to_le_bytes();
            next += 1;
        }
        slots.len() * SAMPLE_BYTES
    };
    block_on(connect()?.create_playback_stream(parameters, fill.as_playback_source())).map_err(refusal)
}

fn connect() -> Result<Client> {
    let cookie = pulseaudio::cookie_path_from_env().and_then(|file| std::fs::read(file).ok());
    let greet = |path| Client::new_unix(c"Marionette", UnixStream::connect(path).ok()?, cookie.as_ref()).ok();
    socket::candidates(|name| std::env::var_os(name)).into_iter().find_map(greet).ok_or_else(|| {
        anyhow!("neither PipeWire nor PulseAudio answers. For plain ALSA, build Marionette with `--features alsa`")
    })
}

fn refusal(cause: pulseaudio::ClientError) -> anyhow::Error {
    match cause {
        pulseaudio::ClientError::ServerError(pulseaudio::protocol::PulseError::NoEntity) => anyhow!("there is none"),
        cause => anyhow!("the sound server refuses ({cause})"),
    }
}

fn mono(sample_rate: u32) -> SampleSpec {
    SampleSpec { format: SampleFormat::Float32Le, channels: 1, sample_rate }
}

fn bytes(seconds: f32, rate: u32) -> u32 {
    (seconds * rate as f32) as u32 * SAMPLE_BYTES as u32
}

/// As the desktop's mixer lists the stream.
fn titled(title: &CStr) -> Props {
    let mut props = Props::new();
    props.set(Prop::MediaName, title);
    props
}
