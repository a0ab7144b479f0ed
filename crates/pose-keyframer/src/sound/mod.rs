//! Recordings, and when a project or a script plays them.

mod decode;
mod track;

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use body_language::{Loudness, Vowels};
use hound::SampleFormat;
use rig_io::read_whole;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use world::{Action, Address, Given, Phonetics};

use crate::Error;
use crate::error::InFile;
pub use track::Soundtrack;

/// An hour of 24-bit stereo WAV at 48 kHz fits.
const MAX_BYTES: usize = 1 << 30;
const FULL_SCALE: f32 = 32_768.0;

/// A whole recording, in mono. Clones share the samples.
#[derive(Clone, Debug)]
pub struct Sound {
    samples: Arc<Vec<f32>>,
    rate: u32,
}

impl Sound {
    /// What a file dialog should offer. The format is told by a file's content, not by its name.
    pub const EXTENSIONS: &[&str] =
        &["wav", "ogg", "oga", "flac", "mp3", "mp2", "m4a", "mp4", "aac", "aif", "aiff", "caf", "mka", "mkv", "webm"];

    /// Reads a sound file of up to an hour and 1 GiB.
    pub fn open(path: &Path) -> Result<Sound, Error> {
        decode::decode(read_whole(path, MAX_BYTES)?).map_err(|fault| fault.in_file(path))
    }

    /// `None` if there are no samples. One that is not finite counts as zero.
    pub fn new(mut samples: Vec<f32>, rate: u32) -> Option<Sound> {
        samples.iter_mut().filter(|sample| !sample.is_finite()).for_each(|sample| *sample = 0.0);
        (!samples.is_empty() && rate > 0).then(|| Sound { samples: Arc::new(samples), rate })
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

    /// For `hear_loudness`.
    pub fn loudness(&self) -> Vec<f32> {
        let mut values = Vec::new();
        Loudness::new(self.rate).measure(&self.samples, &mut values);
        values
    }

    /// The action that speaks it, with its loudness and its vowels. `name` is what its host calls it.
    pub fn spoken(&self, name: Option<String>) -> Action {
        self.speech(name, &mut Vowels::new(self.rate), false)
    }

    /// Likewise for a piece of a stream that is being heard now. A vowel takes longer to tell than a piece may last, so
    /// keep one `meter` for them all.
    pub fn spoken_live(&self, meter: &mut Vowels) -> Action {
        self.speech(None, meter, true)
    }

    fn speech(&self, sound: Option<String>, meter: &mut Vowels, live: bool) -> Action {
        let (loudness, vowels) = self.measured(meter);
        let phonetics = Phonetics { vowels, ..Phonetics::default() };
        Action::Speak {
            speak: Given::Inline(loudness),
            sound,
            phonetics,
            address: Address::default(),
            live,
            gestures: true,
        }
    }

    /// Its loudness, and a vowel for each value of that.
    pub(crate) fn measured(&self, meter: &mut Vowels) -> (Vec<f32>, String) {
        let (loudness, mut letters) = (self.loudness(), String::new());
        meter.measure(&self.samples, &mut letters);
        let vowels = letters.chars().chain(std::iter::repeat('.')).take(loudness.len()).collect();
        (loudness, vowels)
    }

    /// As a WAV file of 16 bits.
    pub fn to_wav(&self) -> Vec<u8> {
        let spec = hound::WavSpec {
            channels: 1,
            sample_rate: self.rate,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        let mut file = Cursor::new(Vec::new());
        let written = hound::WavWriter::new(&mut file, spec).and_then(|mut writer| {
            self.samples.iter().try_for_each(|&sample| writer.write_sample(whole(sample)))?;
            writer.finalize()
        });
        written.expect("memory takes what it is given");
        file.into_inner()
    }

    /// As it will be when a project that holds it is opened again.
    pub(crate) fn as_stored(&self) -> Sound {
        Sound { samples: Arc::new(self.samples.iter().map(|&it| f32::from(whole(it)) / FULL_SCALE).collect()), ..*self }
    }
}

fn whole(sample: f32) -> i16 {
    (sample * FULL_SCALE).round() as i16
}

impl PartialEq for Sound {
    fn eq(&self, other: &Sound) -> bool {
        self.rate == other.rate && (Arc::ptr_eq(&self.samples, &other.samples) || self.samples == other.samples)
    }
}

/// In a project it is a WAV file in base 64, which holds nothing else of the file that it came from.
impl Serialize for Sound {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&STANDARD.encode(self.to_wav()))
    }
}

impl<'de> Deserialize<'de> for Sound {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Sound, D::Error> {
        let bytes = STANDARD.decode(String::deserialize(deserializer)?);
        let bytes = bytes.map_err(|_| D::Error::custom("a sound is a WAV file in base 64, and this one is damaged"))?;
        decode::decode(bytes).map_err(|fault| D::Error::custom(fault.cause))
    }
}
