//! Sound files, decoded and mixed to mono. Whatever symphonia can decode of one is played.

use std::io::Cursor;
use std::ops::RangeInclusive;

use symphonia::core::audio::GenericAudioBufferRef;
use symphonia::core::codecs::audio::well_known::CODEC_ID_OPUS;
use symphonia::core::errors::Error as Failure;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;

use super::Sound;
use crate::error::Mistake;

const MAX_SECONDS: usize = 3600;
/// In memory, 1 GiB. It is the tighter limit above 74 kHz.
const MAX_SAMPLES: usize = 1 << 28;
/// Hertz. A telephone has 8,000.
const RATES: RangeInclusive<u32> = 1_000..=768_000;
/// Samples that an encoder may add at the end: Vorbis's longest block.
const PADDING: usize = 8192;

const FORMATS: &str = "WAV, Ogg Vorbis, FLAC, MP3 or M4A";

pub(super) fn decode(mut bytes: Vec<u8>) -> Result<Sound, Mistake> {
    if bytes.is_empty() {
        return Err(Mistake::at("", "the file is empty"));
    }
    open_the_end(&mut bytes);
    let source = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let probed =
        symphonia::default::get_probe().probe(&Default::default(), source, Default::default(), Default::default());
    let mut reader = probed.map_err(|failure| match failure {
        Failure::Unsupported(_) => Mistake::at("", format!("this is not a sound that can be read, such as {FORMATS}")),
        _ => damaged(failure),
    })?;
    let mut mono = Mono::default();
    while decode_stream(reader.as_mut(), &mut mono)? {}
    mono.rate.and_then(|rate| Sound::new(mono.samples, rate)).ok_or_else(|| Mistake::at("", "the file holds no sound"))
}

fn damaged(failure: Failure) -> Mistake {
    Mistake::at("", format!("the sound's header is damaged ({failure})"))
}

/// A recorder that was stopped leaves a WAV's lengths at 0. This says "unknown" instead, in the way that symphonia takes.
fn open_the_end(bytes: &mut [u8]) {
    /// Bytes in which a WAV's samples start.
    const HEADER: usize = 4096;
    let at = bytes.windows(8).take(HEADER).position(|chunk| chunk.starts_with(b"data"));
    if let Some(at) = at.filter(|at| bytes.starts_with(b"RIFF") && bytes[at + 4..at + 8] == [0; 4]) {
        [4, at + 4].into_iter().for_each(|length| bytes[length..length + 4].fill(0xff));
    }
}

/// Appends the reader's stream, and says whether another follows, as it does in Ogg files that were joined.
fn decode_stream(reader: &mut dyn FormatReader, mono: &mut Mono) -> Result<bool, Mistake> {
    let unknown = |what: &str| Mistake::at("", format!("{what} is not read; convert it to {FORMATS}"));
    let track = reader.default_track(TrackType::Audio).ok_or_else(|| Mistake::at("", "the file holds no sound"))?;
    let parameters = track.codec_params.as_ref().and_then(|parameters| parameters.audio());
    let (id, parameters) = (track.id, parameters.ok_or_else(|| unknown("this kind of sound"))?.clone());
    let new_decoder = || {
        let made = symphonia::default::get_codecs().make_audio_decoder(&parameters, &Default::default());
        made.map_err(|failure| match failure {
            Failure::Unsupported(_) if parameters.codec == CODEC_ID_OPUS => unknown("Opus sound"),
            Failure::Unsupported(_) => unknown("this kind of sound"),
            _ => damaged(failure),
        })
    };
    // Samples past the end that the header states.
    let (mut decoder, mut beyond) = (new_decoder()?, 0);
    let is_followed = loop {
        let mut packet = match reader.next_packet() {
            Ok(Some(packet)) if packet.track_id == id => packet,
            Ok(Some(_)) => continue,
            end => break matches!(end, Err(Failure::ResetRequired)),
        };
        // The header of two MP3s that were joined is the first one's, and would have all the second trimmed.
        let trimmed = std::mem::take(&mut packet.trim_end).get() as usize;
        let before = mono.samples.len();
        match decoder.decode(&packet) {
            Ok(decoded) => mono.add(&decoded)?,
            // A decoder keeps to the rate and the channels that it began with. What a new one refuses too is damaged.
            Err(_) => {
                decoder = new_decoder()?;
                decoder.decode(&packet).map_or(Ok(()), |decoded| mono.add(&decoded))?;
            }
        }
        beyond += trimmed.min(mono.samples.len() - before);
    };
    if beyond <= PADDING {
        mono.length -= beyond as f64;
        mono.samples.truncate(mono.length as usize);
    }
    Ok(is_followed)
}

/// The sound so far, at the rate of its first part.
#[derive(Default)]
struct Mono {
    samples: Vec<f32>,
    rate: Option<u32>,
    /// What has been added, counted in samples at that rate.
    length: f64,
}

impl Mono {
    fn add(&mut self, decoded: &GenericAudioBufferRef) -> Result<(), Mistake> {
        let own_rate = decoded.spec().rate();
        if !RATES.contains(&own_rate) {
            let (least, most) = RATES.into_inner();
            return Err(Mistake::at("", format!("the sample rate is {own_rate}, and must be from {least} to {most}")));
        }
        let (rate, channels) = (*self.rate.get_or_insert(own_rate), decoded.num_planes().max(1));
        let mut interleaved = Vec::<f32>::new();
        decoded.copy_to_vec_interleaved(&mut interleaved);
        for frame in interleaved.chunks_exact(channels) {
            let sample = frame.iter().sum::<f32>() / channels as f32;
            self.length += f64::from(rate) / f64::from(own_rate);
            self.samples.resize(self.length as usize, if sample.is_finite() { sample } else { 0.0 });
        }
        let limit = MAX_SAMPLES.min(MAX_SECONDS * rate as usize);
        if self.samples.len() > limit {
            return Err(Mistake::at(
                "",
                format!("the sound is over the limit of {} minutes", limit / rate as usize / 60),
            ));
        }
        Ok(())
    }
}
