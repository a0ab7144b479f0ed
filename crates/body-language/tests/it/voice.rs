//! Sound pulls the strings. It is made here: syllables of a buzzing vowel, over a faint hiss.

use std::f32::consts::{PI, TAU};

use body_language::{Loudness, Rise, Vowels};
use fastrand::Rng;
use spring_rig::{Ball, Joint};

use crate::actor::{Actor, FRAME, most};

const RATE: u32 = 8000;
/// Seconds.
const SYLLABLE: f32 = 0.2;

fn sound(seconds: f32, mut wave: impl FnMut(f32) -> f32) -> Vec<f32> {
    (0..(seconds * RATE as f32) as u32).map(|index| wave(index as f32 / RATE as f32)).collect()
}

fn hiss(seconds: f32, amplitude: f32) -> Vec<f32> {
    let mut rng = Rng::with_seed(1);
    sound(seconds, |_| amplitude * (rng.f32() - 0.5))
}

fn buzz(time: f32, hertz: f32) -> f32 {
    (1..6).map(|harmonic| (TAU * hertz * harmonic as f32 * time).sin() / harmonic as f32).sum()
}

/// Each syllable is its start and its loudness. The sound ends a second after the last one starts.
fn talk(syllables: &[(f32, f32)]) -> Vec<f32> {
    let mut samples = hiss(syllables.last().unwrap().0 + 1.0, 0.004);
    for &(start, loudness) in syllables {
        let vowel = sound(SYLLABLE, |time| 0.1 * loudness * (PI * time / SYLLABLE).sin() * buzz(time, 140.0));
        samples[(start * RATE as f32) as usize..].iter_mut().zip(vowel).for_each(|(sample, vowel)| *sample += vowel);
    }
    samples
}

/// Three sentences of uneven syllables, in about 11 s.
fn chatter() -> Vec<f32> {
    let (mut rng, mut time) = (Rng::with_seed(2), 0.0);
    let syllable = |index| {
        time += if index % 12 == 0 { 0.9 } else { 0.2 + 0.1 * rng.f32() };
        (time, 0.4 + 2.0 * rng.f32().powi(4))
    };
    talk(&(0..36).map(syllable).collect::<Vec<_>>())
}

fn hearing(samples: &[f32]) -> Actor {
    let mut actor = Actor::mannequin().at_ease();
    actor.performer.hear(samples, RATE).unwrap();
    actor
}

/// Degrees.
fn turned(one: &Actor, other: &Actor, joint: Joint) -> f32 {
    let turn = one.orientation(joint) * other.orientation(joint).inverse();
    2.0 * turn.xyz().length().atan2(turn.w.abs()).to_degrees()
}

/// Metres, for the hand that is further off.
pub fn hands_apart(one: &Actor, other: &Actor) -> f32 {
    most([Ball::LeftWrist, Ball::RightWrist].map(|wrist| one.at(wrist).distance(other.at(wrist))))
}

/// The most that the head, a hand and the chest move from where they are, in the next `seconds`.
pub fn motion(actor: &mut Actor, seconds: f32) -> [f32; 3] {
    let start = actor.clone();
    let measure =
        |now: &Actor| [turned(now, &start, Joint::Head), hands_apart(now, &start), turned(now, &start, Joint::Chest)];
    let frames = actor.watch(seconds, measure);
    [0, 1, 2].map(|part| most(frames.iter().map(|frame| frame[part])))
}

#[test]
fn the_larger_the_rise_the_more_of_the_body_answers_and_the_head_within_150_ms() {
    let usual: Vec<_> = (1..10).map(|index| (0.3 * index as f32, 1.0)).collect();
    for seed in 0..6 {
        let [small, medium, large] =
            [(0.6, Rise::Small), (1.3, Rise::Medium), (2.5, Rise::Large)].map(|(loudness, rise)| {
                let mut actor = Actor::mannequin().seeded(seed);
                actor.performer.hear(&talk(&[usual.as_slice(), &[(8.0, loudness)]].concat()), RATE).unwrap();
                actor.wait(8.0);
                let at_first = motion(&mut actor.clone(), 0.15)[0];
                assert!(at_first > 0.5, "{rise:?}, seed {seed}: {at_first}°");
                let moved = motion(&mut actor, 0.9);
                assert_eq!(actor.performer.meter().trigger, Some(rise));
                moved
            });
        let report = format!("seed {seed}: {small:?}, {medium:?}, {large:?}");
        assert!(small[0] > 2.0 && medium[0] > 1.3 * small[0], "{report}");
        assert!(small[1] < 0.01 && medium[1] > 0.15 && large[1] > 0.15, "{report}");
        assert!(medium[2] < 3.0 && large[2] > 5.0, "{report}");
    }
}

#[test]
fn silence_hiss_hum_and_rumble_move_nothing() {
    let mut level = 0.0;
    let rumble = hiss(6.0, 0.1).into_iter().map(|step| {
        level = 0.99 * level + step;
        level
    });
    let sounds = [
        ("silence", vec![0.0; 48_000]),
        ("an offset", vec![0.3; 48_000]),
        ("hiss", hiss(6.0, 0.5)),
        ("hum", sound(6.0, |time| 0.2 * buzz(time, 60.0))),
        ("a tone", sound(6.0, |time| 0.5 * (TAU * 440.0 * time).sin())),
        ("rumble", rumble.collect()),
    ];
    for (name, samples) in sounds {
        let mut actor = hearing(&samples);
        assert!(most(motion(&mut actor, 8.0)) < 0.01, "{name}");
        assert!(actor.performer.meter().trigger.is_none() && actor.performer.is_still(), "{name}");
    }
}

#[test]
fn a_steady_sound_has_an_onset_and_nothing_after_it() {
    for steady in [sound(7.0, |time| 0.5 * (TAU * 440.0 * time).sin()), hiss(7.0, 0.5)] {
        let mut actor = hearing(&[vec![0.0; 4000], steady, vec![0.0; 16_000]].concat());
        assert!(motion(&mut actor, 2.5)[0] > 1.0);
        assert!(actor.performer.is_speaking());
        assert!(most(motion(&mut actor, 7.0)) < 0.05);
        assert!(!actor.performer.is_speaking());
    }
}

#[test]
fn gain_makes_no_difference() {
    for gain in [0.1, 32_768.0] {
        let scaled: Vec<f32> = chatter().iter().map(|sample| sample * gain).collect();
        let (mut one, mut other) = (hearing(&chatter()), hearing(&scaled));
        for _ in 0..24 {
            one.wait(0.5);
            other.wait(0.5);
            assert!(turned(&one, &other, Joint::Head) < 0.1 && hands_apart(&one, &other) < 0.001);
            assert!((one.weight("jawOpen") - other.weight("jawOpen")).abs() < 0.01);
        }
        assert!(one.performer.meter().trigger.is_some());
    }
}

#[test]
fn the_thresholds_follow_a_speaker_who_drops_their_voice() {
    let syllables: Vec<_> = (1..90).map(|index| (0.3 * index as f32, if index < 20 { 5.0 } else { 0.5 })).collect();
    let mut actor = hearing(&talk(&syllables));
    let mut longest_wait = |seconds| most(actor.watch(seconds, |now| now.performer.meter().since_trigger));
    assert!(longest_wait(14.0) > 1.0);
    assert!(longest_wait(12.0) < 0.35);
}

#[test]
fn pieces_loudness_and_checkpoints_give_the_same_bits() {
    let samples = chatter();
    let (mut whole, mut pieces, mut measured) = (hearing(&samples), hearing(&[]), hearing(&[]));
    samples.chunks(37).for_each(|piece| pieces.performer.hear(piece, RATE).unwrap());
    let (mut loudness, mut vowels) = (Vec::new(), String::new());
    Loudness::new(RATE).measure(&samples, &mut loudness);
    Vowels::new(RATE).measure(&samples, &mut vowels);
    measured.performer.hear_vowels(&loudness, &vowels).unwrap();
    whole.wait(3.0);
    let mut saved = whole.clone();
    whole.wait(3.0);
    for (actor, seconds) in [(&mut saved, 3.0), (&mut pieces, 6.0), (&mut measured, 6.0)] {
        actor.wait(seconds);
        assert!(actor.pose == whole.pose && actor.performer.weights().values() == whole.performer.weights().values());
    }
    assert!(hands_apart(&whole, &hearing(&[])) > 0.1);
}

#[test]
fn the_frame_rate_and_live_delivery_make_little_difference() {
    let samples = chatter();
    let (mut usual, mut slow, mut fast, mut live) =
        (hearing(&samples), hearing(&samples), hearing(&samples), hearing(&[]));
    for tenth in samples.chunks_exact(800) {
        usual.wait(0.1);
        (0..3).for_each(|_| slow.step(2.0 * FRAME));
        (0..12).for_each(|_| fast.step(0.5 * FRAME));
        for piece in [&tenth[..250], &tenth[250..500], &tenth[500..]] {
            live.performer.hear(piece, RATE).unwrap();
            live.wait(2.0 * FRAME);
        }
        for (name, other) in [("slow", &slow), ("fast", &fast), ("live", &live)] {
            let (head, hands) = (turned(&usual, other, Joint::Head), hands_apart(&usual, other));
            assert!(head < 4.0 && hands < 0.08, "{name}: {head}°, {hands} m");
        }
    }
}

#[test]
fn the_jaw_opens_with_loudness_and_the_brows_join_in() {
    let mut actor = hearing(&talk(&[(0.2, 1.0), (0.6, 1.0), (1.0, 0.3), (1.4, 2.0)]));
    actor.wait(0.55);
    let [usual, soft, loud, none] = [(); 4].map(|()| most(actor.watch(0.4, |now| now.weight("jawOpen"))));
    assert!(none < 0.01 && 0.1 < soft && soft < usual && usual < loud, "{none}, {soft}, {usual}, {loud}");
    assert!(most(hearing(&chatter()).watch(11.0, |now| now.weight("browInnerUp"))) > 0.3);
}

#[test]
fn a_sentence_ends_in_a_resettling_and_then_in_stillness() {
    let syllables: Vec<_> = (1..9).map(|index| (0.3 * index as f32, 1.0)).collect();
    let mut actor = hearing(&talk(&syllables));
    let start = actor.clone();
    assert!(!actor.watch(0.25, |now| now.performer.is_speaking()).contains(&true));
    actor.wait(0.1);
    assert!(!actor.watch(2.3, |now| now.performer.is_speaking()).contains(&false));
    let mut cut_off = actor.clone();
    cut_off.performer.hush();
    assert!(!cut_off.performer.is_speaking());
    [&mut actor, &mut cut_off].into_iter().for_each(|actor| actor.wait(1.3));
    assert!(!actor.performer.is_speaking() && turned(&actor, &cut_off, Joint::Head) > 1.5);
    actor.wait(2.5);
    assert!(
        actor.performer.is_still() && turned(&actor, &start, Joint::Head) < 0.1 && hands_apart(&actor, &start) < 0.002
    );
}

#[test]
fn talk_is_smooth_on_any_character_and_leaves_crossed_arms_alone() {
    for (name, actor) in Actor::cast() {
        let mut actor = actor.at_ease();
        let mut crossed = actor.clone();
        actor.performer.hear(&chatter(), RATE).unwrap();
        assert!(motion(&mut actor, 12.0)[1] > 0.2, "{name}");
        assert!(actor.fastest_turn.0 < 15.0, "{name}: {:?}", actor.fastest_turn);

        crossed.performer.pull("cross_arms", 1.0).unwrap();
        crossed.wait(2.0);
        crossed.performer.hear(&chatter(), RATE).unwrap();
        let spans = crossed.watch(12.0, |now| now.at(Ball::LeftWrist).distance(now.at(Ball::RightElbow)));
        let strayed = most(spans.iter().map(|span| (span - spans[0]).abs()));
        assert!(strayed < 0.04, "{name}: {strayed} m");
    }
}

#[test]
fn the_meter_shows_a_trigger_as_the_level_passes_its_threshold() {
    let meters = hearing(&chatter()).watch(11.0, |now| now.performer.meter());
    let triggers: Vec<_> = meters[120..].iter().filter(|meter| meter.since_trigger < FRAME).collect();
    assert!(triggers.len() > 15);
    for meter in triggers {
        assert!(meter.level >= meter.thresholds[meter.trigger.unwrap() as usize], "{meter:?}");
    }
    assert!(meters.iter().all(|meter| meter.thresholds.is_sorted() && (0.0..=1.0).contains(&meter.level)));
}

#[test]
fn unsound_input_is_refused_and_queues_nothing() {
    let performer = &mut Actor::mannequin().performer;
    let refusals = [
        (performer.hear(&[0.0, f32::NAN], RATE), "sample 1 is not a finite number"),
        (performer.hear(&[0.0], 0), "the sample rate must be from 1000 to 768000, not 0"),
        (performer.hear_loudness(&[0.1, -1.0]), "loudness 1 must be finite and at least 0, not -1"),
    ];
    refusals.into_iter().for_each(|(result, message)| assert_eq!(result.unwrap_err().to_string(), message));
    assert!(performer.is_still());

    let mut actor = hearing(&[f32::MAX, f32::MIN, 0.0].repeat(2000));
    actor.performer.hear_loudness(&[0.0, 0.0, f32::MAX, 0.0]).unwrap();
    assert!(
        !actor
            .watch(1.5, |now| now.weight("jawOpen").is_finite() && now.performer.meter().level <= 1.0)
            .contains(&false)
    );
}
