//! Sound files are read or refused. The tones hold 1.5 s of 440 Hz at half of full scale, in stereo at 8 kHz.

use std::f32::consts::TAU;

use pose_keyframer::Sound;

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
fn joined_files_play_one_after_another() {
    assert_eq!(open("twice.ogg", &PACKED[0].1.repeat(2)).unwrap().duration(), 3.0);
    // Between two MP3s lie the first one's padding and the second one's lead-in: under five frames of 72 ms in all.
    let twice = open("twice.mp3", &PACKED[2].1.repeat(2)).unwrap();
    assert!((3.0..3.36).contains(&twice.duration()), "{}", twice.duration());
    assert!(twice.samples()[22_000..23_000].iter().any(|&sample| sample > 0.45));
}

#[test]
fn aac_in_an_m4a_gives_its_tone() {
    let sound = open("tone.m4a", include_bytes!("fixtures/tone.m4a")).unwrap();
    let middle = &sound.samples()[2000..10_000];
    let rises = middle.windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count();
    assert!(rises.abs_diff(440) <= 1 && (1.5..1.8).contains(&sound.duration()), "{rises} in {}", sound.duration());
}

#[test]
fn a_file_that_is_cut_short_or_scratched_plays_as_far_as_it_can() {
    let mut scratched = PACKED[1].1.to_vec();
    scratched[PACKED[1].1.len() / 2] ^= 0xff;
    let lost = 12_000 - open("scratched.flac", &scratched).unwrap().samples().len();
    assert!(lost <= 4608, "{lost} samples are more than one block");
    let second = wav(INTEGERS, 1, 8000, 16, &[1; 16_000]);
    assert_eq!(open("half.wav", &second[..8044]).unwrap().duration(), 0.5);
    for (name, bytes) in &PACKED[1..] {
        let seconds = open(name, &bytes[..bytes.len() * 3 / 4]).unwrap().duration();
        assert!((0.5..1.3).contains(&seconds), "{name}: {seconds}");
    }
    let not_a_number = [0.5, f32::NAN, 0.25].map(f32::to_le_bytes).concat();
    assert_eq!(open("nan.wav", &wav(FLOATS, 1, 8000, 32, &not_a_number)).unwrap().samples(), [0.5, 0.0, 0.25]);
}

#[test]
fn a_wav_whose_length_was_never_filled_in_is_read_to_its_end() {
    for claimed in [0, 0x7fff_f000, u32::MAX] {
        let mut bytes = wav(INTEGERS, 1, 8000, 16, &[1; 16_000]);
        bytes[4..8].copy_from_slice(&claimed.saturating_add(36).to_le_bytes());
        bytes[40..44].copy_from_slice(&claimed.to_le_bytes());
        assert_eq!(open("piped.wav", &bytes).unwrap().duration(), 1.0);
    }
}

#[test]
fn a_bad_file_is_named_with_its_fault() {
    let cases = [
        ("empty.wav", Vec::new(), "the file is empty"),
        ("text.wav", b"Hello".to_vec(), "this is not a sound that can be read"),
        ("nothing.wav", wav(INTEGERS, 1, 8000, 16, &[]), "the file holds no sound"),
        ("slow.wav", wav(INTEGERS, 1, 10, 16, &[1; 100]), "the sample rate is 10, and must be from 1000 to 768000"),
        ("long.wav", wav(INTEGERS, 1, 1000, 8, &vec![128; 3_600_001]), "over the limit of 60 minutes"),
        ("tone.opus", include_bytes!("fixtures/tone.opus").to_vec(), "Opus sound is not read; convert it"),
    ];
    for (name, bytes, cause) in cases {
        let message = open(name, &bytes).map(|sound| sound.duration()).expect_err(name);
        assert!(message.contains(name) && message.contains(cause), "{message}");
    }
}
