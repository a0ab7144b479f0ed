//! The mouth follows timings, typed text, or the spectrum. Vowels are made here: pulses through three resonances.

use std::f32::consts::{PI, TAU};

use body_language::{Repertoire, Speech, TimedViseme, TimedWord, Viseme};

use crate::actor::{Actor, FRAME, most, rises};

const RATE: u32 = 16_000;
/// Hertz: the pitch, and the formants of "hod", "head", "heed", "hawed" and "who'd" (Peterson and Barney, 1952).
#[rustfmt::skip]
const VOICES: [(f32, [[f32; 3]; 5]); 2] = [
    (125.0, [[730.0, 1090.0, 2440.0], [530.0, 1840.0, 2480.0], [270.0, 2290.0, 3010.0], [570.0, 840.0, 2410.0], [300.0, 870.0, 2240.0]]),
    (215.0, [[850.0, 1220.0, 2810.0], [610.0, 2330.0, 2990.0], [310.0, 2790.0, 3310.0], [590.0, 920.0, 2710.0], [370.0, 950.0, 2670.0]]),
];
const VOWELS: [&str; 5] = ["viseme_aa", "viseme_E", "viseme_I", "viseme_O", "viseme_U"];

fn vowel(pitch: f32, formants: [f32; 3], seconds: f32) -> Vec<f32> {
    let period = (RATE as f32 / pitch) as usize;
    let mut wave = Vec::from_iter((0..(seconds * RATE as f32) as usize).map(|at| 0.9_f32.powi((at % period) as i32)));
    for hertz in formants {
        let (radius, mut past) = ((-PI * 80.0 / RATE as f32).exp(), [0.0; 2]);
        for sample in &mut wave {
            *sample += 2.0 * radius * (TAU * hertz / RATE as f32).cos() * past[0] - radius * radius * past[1];
            past = [*sample, past[0]];
        }
    }
    let peak = most(wave.iter().copied());
    wave.into_iter().map(|sample| 0.3 * sample / peak).collect()
}

fn drone(seconds: f32) -> Vec<f32> {
    vowel(VOICES[0].0, VOICES[0].1[0], seconds)
}

/// "ma ma ma", with each m at 0.3 s after the last.
fn mamama() -> Vec<TimedViseme> {
    let syllable =
        |t: f64| [(Viseme::Aa, t), (Viseme::Pp, t + 0.22)].map(|(viseme, t)| TimedViseme { viseme, t, until: None });
    [0.0, 0.3, 0.6].into_iter().flat_map(syllable).collect()
}

fn closings(actor: &mut Actor, seconds: f32) -> Vec<f32> {
    let closed = actor.watch(seconds, |now| now.weight("viseme_PP") * f32::from(now.weight("jawOpen") < 0.02));
    rises(&closed, [0.2, 0.95]).into_iter().map(|frame| (frame + 1) as f32 * FRAME).collect()
}

#[test]
fn sound_alone_tells_five_vowels_of_a_low_and_a_high_voice() {
    for (pitch, all) in VOICES {
        for (name, formants) in VOWELS.into_iter().zip(all) {
            let mut actor = Actor::mannequin();
            actor.performer.hear(&[vec![0.0; 3200], vowel(pitch, formants, 0.5)].concat(), RATE).unwrap();
            actor.wait(0.5);
            let shown = VOWELS.into_iter().max_by(|a, b| actor.weight(a).total_cmp(&actor.weight(b))).unwrap();
            assert!(shown == name && actor.weight(name) > 0.3, "{shown} for {name} at {pitch} Hz");
        }
    }
}

#[test]
fn timed_visemes_close_the_lips_on_time_through_a_loud_sound_however_it_is_cut() {
    for piece in [usize::MAX, 777] {
        let mut actor = Actor::mannequin();
        actor.performer.hear(&drone(0.5), RATE).unwrap();
        actor.performer.time_speech(&[], &mamama());
        drone(1.2).chunks(piece).for_each(|piece| actor.performer.hear(piece, RATE).unwrap());
        let found = closings(&mut actor, 2.0);
        assert_eq!(found.len(), 3);
        assert!(
            found.iter().zip([0.72, 1.02, 1.32]).all(|(found, due)| (found - due).abs() < 1.5 * FRAME),
            "{found:?}"
        );
    }
}

#[test]
fn timings_wait_for_sound_that_is_late() {
    let mut actor = Actor::mannequin();
    actor.performer.time_speech(&[], &mamama());
    assert_eq!(closings(&mut actor, 1.0), [0.0; 0]);
    actor.performer.hear(&drone(1.2), RATE).unwrap();
    assert!((closings(&mut actor, 1.5)[0] - 0.22).abs() < 1.5 * FRAME);
}

#[test]
fn typed_and_timed_words_close_the_lips_on_m_b_and_p_and_on_nothing_else() {
    for (text, wanted) in [("a lemon or a rubber apple", 3), ("she knows the photo is there", 0)] {
        let mut typed = Actor::mannequin();
        typed.performer.say(&Speech::parse(text, &Repertoire::built_in()).unwrap());
        assert_eq!(closings(&mut typed, 4.0).len(), wanted, "{text}");

        let timed = |(at, word): (usize, &str)| TimedWord {
            word: word.into(),
            t: 0.4 * at as f64,
            until: 0.4 * (at + 1) as f64,
        };
        let mut heard = Actor::mannequin();
        heard.performer.time_speech(&Vec::from_iter(text.split(' ').enumerate().map(timed)), &[]);
        heard.performer.hear(&drone(3.0), RATE).unwrap();
        assert_eq!(closings(&mut heard, 4.0).len(), wanted, "{text}");
    }
}

#[test]
fn a_timed_word_pulls_its_string() {
    let highest = |word: &str| {
        let mut actor = Actor::mannequin().at_ease();
        actor.performer.time_speech(&[TimedWord { word: word.into(), t: 0.3, until: 0.7 }], &[]);
        actor.performer.hear_loudness(&[0.0; 50]).unwrap();
        most(actor.watch(2.0, |now| now.at(spring_rig::Ball::RightWrist).y))
    };
    assert!(highest("Hello,") > highest("so") + 0.3);
}

#[test]
fn cut_short_the_mouth_shuts_within_a_fifth_of_a_second_and_the_timings_go_too() {
    for visemes in [mamama(), Vec::new()] {
        let mut actor = Actor::mannequin();
        actor.performer.hear(&[0.0; 3200], RATE).unwrap();
        actor.performer.time_speech(&[], &visemes);
        actor.performer.hear(&drone(2.0), RATE).unwrap();
        actor.wait(0.35);
        assert!(actor.weight("jawOpen") > 0.2);
        actor.performer.hush();
        actor.wait(0.2);
        assert!(actor.weight("jawOpen") < 0.02 && !actor.performer.is_speaking());
        actor.performer.hear(&drone(1.0), RATE).unwrap();
        assert_eq!(closings(&mut actor, 1.0), [0.0; 0]);
    }
}
