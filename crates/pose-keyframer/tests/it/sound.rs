//! Sound files are read or refused. The tones hold 1.5 s of 440 Hz at half of full scale, in stereo at 8 kHz.

use std::f32::consts::TAU;

use pose_keyframer::internal::Sound;

const PACKED: [(&str, &[u8]); 3] = [
    ("tone.ogg", include_bytes!("fixtures/tone.ogg")),
    ("tone.flac", include_bytes!("fixtures/tone.flac")),
    ("tone.mp3", include_bytes!("fixtures/tone.mp3")),
];
const INTEGERS: u16 = 1;
const FLOATS: u16 = 3;

fn wav(format: u16, channels: u16, rate: u32, bits: u16, data: &[u8]) -> Vec<u8> {
    let (length, frame) = (data.len() as u32, channels * bits / 8);
    let parts: [&[u8]; 13] = [
        b"RIFF",
        &(36 + length).to_le_bytes(),
        b"WAVEfmt ",
        &16_u32.to_le_bytes(),
        &format.to_le_bytes(),
        &channels.to_le_bytes(),
        &rate.to_le_bytes(),
        &(rate * u32::from(frame)).to_le_bytes(),
        &frame.to_le_bytes(),
        &bits.to_le_bytes(),
        b"data",
        &length.to_le_bytes(),
        data,
    ];
    parts.concat()
}

fn open(name: &str, bytes: &[u8]) -> Result<Sound, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    Sound::open(&folder.path().join(name)).map_err(|error| error.to_string())
}

#[test]
fn a_wav_of_any_sample_format_is_mixed_to_mono() {
    let floats: Vec<u8> = [0.5_f32, 0.25, 0.0].iter().flat_map(|sample| sample.to_le_bytes()).collect();
    let files = [
        wav(INTEGERS, 1, 11_025, 8, &[160; 10]),
        wav(INTEGERS, 2, 11_025, 16, &[0, 0x40, 0, 0].repeat(10)),
        wav(INTEGERS, 2, 11_025, 24, &[0, 0, 0x60, 0, 0, 0xe0].repeat(10)),
        wav(FLOATS, 3, 11_025, 32, &floats.repeat(10)),
    ];
    for bytes in files {
        let sound = open("voice.wav", &bytes).unwrap();
        assert_eq!((sound.samples(), sound.rate()), ([0.25; 10].as_slice(), 11_025));
    }
}

#[test]
fn packed_formats_give_their_tone_whatever_the_file_is_called() {
    for (name, bytes) in PACKED {
        let sound = open("misnamed.wav", bytes).unwrap();
        assert!((sound.duration() - 1.5).abs() < 0.01, "{name} lasts {}", sound.duration());
        let tone = |index: usize| 0.5 * (TAU * 440.0 * index as f32 / 8000.0).sin();
        let miss = (1000..11_000).map(|index| (sound.samples()[index] - tone(index)).abs()).fold(0.0, f32::max);
        assert!(miss < 0.05, "{name} is off by {miss}");
    }
}

#[test]
fn joined_ogg_files_play_one_after_another() {
    assert_eq!(open("twice.ogg", &PACKED[0].1.repeat(2)).unwrap().duration(), 3.0);
}

#[test]
fn a_wav_that_was_written_to_a_pipe_is_read_to_its_end() {
    for claimed in [0x7fff_f000, u32::MAX] {
        let mut bytes = wav(INTEGERS, 1, 8000, 16, &[1; 16_000]);
        bytes[4..8].copy_from_slice(&claimed.saturating_add(36).to_le_bytes());
        bytes[40..44].copy_from_slice(&claimed.to_le_bytes());
        assert_eq!(open("piped.wav", &bytes).unwrap().duration(), 1.0);
    }
}

#[test]
fn a_bad_file_is_named_with_its_fault() {
    let second = wav(INTEGERS, 1, 8000, 16, &[1; 16_000]);
    let mut scratched = PACKED[1].1.to_vec();
    scratched[PACKED[1].1.len() / 2] ^= 0xff;
    let not_a_number = [vec![0; 16_000], f32::NAN.to_le_bytes().to_vec()].concat();
    let mut cases = vec![
        ("empty.wav", Vec::new(), "the file is empty"),
        ("text.wav", b"Hello".to_vec(), "this is not a WAV, Ogg Vorbis, FLAC or MP3 sound"),
        ("nothing.wav", wav(INTEGERS, 1, 8000, 16, &[]), "the file holds no sound"),
        ("half.wav", second[..8044].to_vec(), "at 0.50 s: the file is cut short"),
        ("slow.wav", wav(INTEGERS, 1, 10, 16, &[1; 100]), "the sample rate is 10, and must be from 1000 to 768000"),
        ("nan.wav", wav(FLOATS, 1, 8000, 32, &not_a_number), "at 0.50 s: the sound is damaged"),
        ("long.wav", wav(INTEGERS, 1, 1000, 8, &vec![128; 3_600_001]), "over the limit of 60 minutes"),
        ("scratched.flac", scratched, "the sound is damaged"),
        ("tone.opus", include_bytes!("fixtures/tone.opus").to_vec(), "Opus sound is not read; convert it"),
    ];
    cases.extend(PACKED.map(|(name, bytes)| (name, bytes[..bytes.len() * 3 / 4].to_vec(), "the file is cut short")));
    for (name, bytes, cause) in cases {
        let message = open(name, &bytes).map(|sound| sound.duration()).expect_err(name);
        assert!(message.contains(name) && message.contains(cause), "{message}");
    }
}
