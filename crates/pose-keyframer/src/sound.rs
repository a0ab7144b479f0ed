//! Sound files, decoded and mixed to mono.

use std::io::{Cursor, ErrorKind};
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use body_language::Loudness;
use rig_io::internal::read_whole;
use symphonia::core::codecs::audio::well_known::CODEC_ID_OPUS;
use symphonia::core::errors::Error as Failure;
use symphonia::core::formats::well_known::FORMAT_ID_WAVE;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSourceStream, ReadOnlySource};

use crate::Error;
use crate::error::Fault;

/// An hour of 24-bit stereo WAV at 48 kHz fits.
const MAX_BYTES: usize = 1 << 30;
const MAX_SECONDS: u64 = 3600;
/// In memory, 1 GiB. It is the tighter limit above 74 kHz.
const MAX_SAMPLES: u64 = 1 << 28;
/// Hertz. A telephone has 8,000.
const RATES: RangeInclusive<u32> = 1_000..=768_000;
/// Samples by which a header may overstate the length, since encoders count their padding differently: two MP3 frames.
const PADDING: u64 = 2304;

const FORMATS: &str = "WAV, Ogg Vorbis, FLAC or MP3";

/// A whole recording, in mono. Clones share the samples.
#[derive(Clone, Debug)]
pub struct Sound {
    samples: Arc<Vec<f32>>,
    rate: u32,
}

impl Sound {
    /// What a file dialog should offer. The format is told by a file's content, not by its name.
    pub const EXTENSIONS: &[&str] = &["wav", "ogg", "oga", "flac", "mp3"];

    /// Reads a WAV, Ogg Vorbis, FLAC or MP3 file of up to an hour and 1 GiB.
    pub fn open(path: &Path) -> Result<Sound, Error> {
        decode(read_whole(path, MAX_BYTES)?).map_err(|fault| fault.in_file(path))
    }

    /// Full scale is 1. There is at least one, and all are finite.
    pub fn samples(&self) -> &[f32] {
        &self.samples
    }

    /// Samples a second.
    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// Seconds.
    pub fn duration(&self) -> f64 {
        self.samples.len() as f64 / f64::from(self.rate)
    }

    /// All that a performer needs of it, for `hear_loudness`.
    pub fn loudness(&self) -> Vec<f32> {
        let mut values = Vec::new();
        Loudness::new(self.rate).measure(&self.samples, &mut values);
        values
    }
}

fn decode(bytes: Vec<u8>) -> Result<Sound, Fault> {
    if bytes.is_empty() {
        return Err(Fault::at("", "the file is empty"));
    }
    // Where it can seek, symphonia guesses at an MP3's length, and a guess cannot show that a file is cut short.
    let source = MediaSourceStream::new(Box::new(ReadOnlySource::new(Cursor::new(bytes))), Default::default());
    let probed =
        symphonia::default::get_probe().probe(&Default::default(), source, Default::default(), Default::default());
    let mut reader = probed.map_err(|failure| match failure {
        Failure::DecodeError(cause) => Fault::at("", format!("the sound's header is damaged ({cause})")),
        Failure::IoError(cause) if cause.kind() == ErrorKind::UnexpectedEof => Fault::at("", "the file is cut short"),
        _ => Fault::at("", format!("this is not a {FORMATS} sound that can be read")),
    })?;
    let (mut samples, mut rate) = (Vec::new(), None);
    while decode_stream(reader.as_mut(), &mut samples, &mut rate)? {}
    match rate {
        Some(rate) if !samples.is_empty() => Ok(Sound { samples: Arc::new(samples), rate }),
        _ => Err(Fault::at("", "the file holds no sound")),
    }
}

/// Appends the reader's stream, and says whether another follows, as it does in Ogg files that were joined.
fn decode_stream(reader: &mut dyn FormatReader, samples: &mut Vec<f32>, rate: &mut Option<u32>) -> Result<bool, Fault> {
    let unknown = |what: &str| Fault::at("", format!("{what} is not read; convert it to {FORMATS}"));
    let track = reader.default_track(TrackType::Audio).ok_or_else(|| unknown("this kind of sound"))?;
    let parameters = track.codec_params.as_ref().and_then(|parameters| parameters.audio());
    let parameters = parameters.ok_or_else(|| unknown("this kind of sound"))?;
    let own_rate = parameters.sample_rate.unwrap_or(0);
    if !RATES.contains(&own_rate) {
        let (least, most) = RATES.into_inner();
        return Err(Fault::at("", format!("the sample rate is {own_rate}, and must be from {least} to {most}")));
    }
    let at = |samples: &[f32], cause: &str| {
        Fault::at(format!("at {:.2} s", samples.len() as f64 / f64::from(own_rate)), cause)
    };
    if *rate.get_or_insert(own_rate) != own_rate {
        return Err(at(samples, "the sample rate changes"));
    }
    let mut decoder =
        symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default()).map_err(|failure| {
            match failure {
                Failure::Unsupported(_) if parameters.codec == CODEC_ID_OPUS => unknown("Opus sound"),
                Failure::Unsupported(_) => unknown("this kind of sound"),
                _ => Fault::at("", format!("the sound's header is damaged ({failure})")),
            }
        })?;

    let limit = MAX_SAMPLES.min(MAX_SECONDS * u64::from(own_rate));
    let too_long =
        || Fault::at("", format!("the sound is over the limit of {} minutes", limit / u64::from(own_rate) / 60));
    // A WAV that was written to a pipe claims to be of the greatest length, and simply ends.
    let is_wave = reader.format_info().format == FORMAT_ID_WAVE;
    let promised = track.num_frames.filter(|&frames| frames <= limit || !is_wave);
    if promised.is_some_and(|frames| frames > limit) {
        return Err(too_long());
    }

    let (id, start, mut interleaved) = (track.id, samples.len(), Vec::<f32>::new());
    let mut due = None;
    let is_followed = loop {
        let packet = match reader.next_packet() {
            Ok(Some(packet)) if packet.track_id == id => packet,
            Ok(Some(_)) => continue,
            Ok(None) => break false,
            Err(Failure::ResetRequired) => break true,
            Err(Failure::IoError(cause)) if cause.kind() == ErrorKind::UnexpectedEof => {
                match is_wave && promised.is_none() {
                    true => break false,
                    false => return Err(at(samples, "the file is cut short")),
                }
            }
            Err(failure) => return Err(at(samples, &format!("the sound is damaged ({failure})"))),
        };
        // The readers pass over what fails its checksum, which would put all that follows out of time.
        if due.is_some_and(|due: i64| packet.pts.get().saturating_sub(due) > PADDING as i64) {
            return Err(at(samples, "the sound is damaged (a part is missing)"));
        }
        due = Some(packet.pts.get().saturating_add_unsigned(packet.dur.get()));
        let decoded =
            decoder.decode(&packet).map_err(|failure| at(samples, &format!("the sound is damaged ({failure})")))?;
        decoded.copy_to_vec_interleaved(&mut interleaved);
        let channels = decoded.num_planes().max(1);
        for frame in interleaved.chunks_exact(channels) {
            let sample = frame.iter().sum::<f32>() / channels as f32;
            if !sample.is_finite() {
                return Err(at(samples, "the sound is damaged (a sample is not a finite number)"));
            }
            samples.push(sample);
        }
        if samples.len() as u64 > limit {
            return Err(too_long());
        }
    };
    if promised.is_some_and(|frames| frames > (samples.len() - start) as u64 + PADDING) {
        return Err(at(samples, "the file is cut short"));
    }
    Ok(is_followed)
}
