//! Learning never ends: what is new slowly displaces what is old.

use std::ops::Range;

use spring_rig::figure::Figure;
use spring_rig::{Rig, Transform};

use super::segment::{self, FINE, Sample};
use super::{Frame, Gesture, Idiolect, LONGEST_WORD, MOST_GESTURES, MOST_WORDS, VERSION};
use crate::error::{Error, bounded};
use crate::voice::Heard;
use crate::{Loudness, TimedWord};

/// Seconds of talk that outweigh all before them.
const MEMORY: f32 = 300.0;
/// What is left of a word's ties each time that it is heard again. So five new showings outweigh any old ones.
const RECALL: f32 = 0.85;
/// Seconds from a stroke within which a word or a stress is its own, and the share of a word that is only in the gesture.
const WITH: f32 = 0.25;
const NEAR: f32 = 0.8;
/// Arm's lengths by which two showings of a gesture differ, at most, and what is added for each of its size if they
/// share a word.
const ALIKE: [f32; 2] = [0.08, 0.3];
/// These come with any gesture.
const EMPTY_WORDS: [&str; 10] = ["a", "an", "the", "and", "of", "to", "is", "was", "it", "in"];
/// Degrees. A captured skeleton's standing pose is only guessed, so more is no habit.
const MOST_LEAN: f32 = 12.0;

/// Somebody talking.
#[derive(Clone, Copy)]
pub struct Lesson<'a> {
    /// Whose poses they are.
    pub rig: &'a Rig,
    /// At [`Lesson::FPS`], for 2 seconds to an hour.
    pub poses: &'a [Vec<Transform>],
    /// Of their voice from the first pose on, as [`Loudness`] gives it. With none, they talk throughout.
    pub loudness: &'a [f32],
    /// In order, if they are known.
    pub words: &'a [TimedWord],
}

impl Lesson<'_> {
    /// Poses a second.
    pub const FPS: f32 = FINE;

    /// How many there are in so many seconds. It refuses too few to learn from, and too many.
    pub fn poses_in(seconds: f32) -> Result<usize, Error> {
        Ok((bounded("the motion's length in seconds", seconds, [2.0, 3600.0])? * FINE) as usize + 1)
    }
}

impl Idiolect {
    /// What `old` becomes through a lesson, or a new one.
    pub fn learn(name: &str, old: Option<&Idiolect>, lesson: &Lesson) -> Result<Idiolect, Error> {
        let Lesson { rig, poses, loudness, words } = *lesson;
        Lesson::poses_in(poses.len().saturating_sub(1) as f32 / FINE)?;
        let (standing, bones) = (Figure::of(rig, &rig.definition().standing), rig.definition().skeleton.bones().len());
        if poses.iter().any(|pose| pose.len() != bones) {
            return Err(Error::new("a pose is not of this character"));
        }
        let samples = Vec::from_iter(poses.iter().map(|pose| Sample::of(rig, pose, &standing)));
        let heard = Heard::of(loudness);
        let talks =
            |at: usize| loudness.is_empty() || heard.talks_at((at as f32 / FINE * Loudness::RATE as f32) as usize);
        let seconds = (0..samples.len()).filter(|&at| talks(at)).count() as f32 / FINE;
        if seconds < 1.0 {
            return Err(Error::new("nobody talks while the motion lasts; leave the voice out to learn from all of it"));
        }

        let resting = &samples[segment::rest(&samples)];
        let usual: [f32; 12] = std::array::from_fn(|channel| {
            humanoid::median(samples.iter().map(|it| it.degrees[channel])).unwrap_or(0.0)
        });
        // Which way it is turned says only where its listener was.
        let leans = std::array::from_fn(|at| if at % 3 == 1 { 0.0 } else { usual[at].clamp(-MOST_LEAN, MOST_LEAN) });
        let runs = segment::gestures(&samples, resting).into_iter().filter(|run| talks(run.start.midpoint(run.end)));
        let made = Vec::from_iter(runs.map(|run| (gesture(&samples[run.clone()], resting, &usual), run)));
        let mut new = Idiolect {
            version: VERSION.into(),
            name: name.to_owned(),
            seconds,
            rate: (made.len() as f32 / seconds * 60.0).min(120.0),
            size: 0.0,
            right_handed: 0.5,
            head: head(&samples),
            rest: Frame::new(resting.hands, leans),
            words: Default::default(),
            gestures: Vec::new(),
        };
        let habits = new.habits_of(&Vec::from_iter(made.iter().map(|it| it.0.clone())));
        [new.size, new.right_handed] = habits.or(old.map(|it| [it.size, it.right_handed])).unwrap_or([0.0, 0.5]);
        let mut idiolect = old.map_or(new.clone(), |old| old.toward(&new));
        idiolect.take_up(made, words, &heard);
        idiolect.tidy();
        idiolect.check().map(|()| idiolect)
    }

    fn toward(&self, new: &Idiolect) -> Idiolect {
        let share = new.seconds / (new.seconds + self.seconds.min(MEMORY));
        let mix = |old: f32, new: f32| old + share * (new - old);
        let hands =
            [0, 1].map(|side| std::array::from_fn(|at| self.rest.hand(side)[at].lerp(new.rest.hand(side)[at], share)));
        let fading = |old: &Gesture| Gesture { weight: old.weight * (-new.seconds / MEMORY).exp(), ..old.clone() };
        Idiolect {
            seconds: self.seconds + new.seconds,
            rate: mix(self.rate, new.rate),
            size: mix(self.size, new.size),
            right_handed: mix(self.right_handed, new.right_handed),
            head: [0, 1, 2].map(|axis| mix(self.head[axis], new.head[axis])),
            rest: Frame::new(hands, std::array::from_fn(|at| mix(self.rest.degrees()[at], new.rest.degrees()[at]))),
            words: self.words.clone(),
            gestures: self.gestures.iter().map(fading).collect(),
            ..new.clone()
        }
    }

    /// Each gesture joins one that is like it, or is new. Then each word, in turn, is tied to what came with it.
    fn take_up(&mut self, made: Vec<(Gesture, Range<usize>)>, words: &[TimedWord], heard: &Heard) {
        let mut ties = vec![None::<(usize, f32)>; words.len()];
        for (mut gesture, run) in made {
            let [start, stroke, end] = [run.start, run.start + 2 * gesture.stroke, run.end].map(|at| at as f32 / FINE);
            let overlaps = |at: usize, from: f32, to: f32| words[at].t < to.into() && words[at].until > from.into();
            let first = words.partition_point(|word| word.until < f64::from(start - WITH));
            let own = (first..words.len()).take_while(|&at| words[at].t < end.into());
            let own = Vec::from_iter(own.filter_map(|at| Some((at, telling(&words[at].word)?))));
            gesture.words = own.iter().map(|(_, word)| (word.clone(), 0.0)).collect();
            heard
                .stress(stroke - WITH..stroke + WITH)
                .into_iter()
                .for_each(|rise| gesture.stresses[rise as usize] = 1.0);
            let index = self.join(gesture);
            for (at, _) in own {
                let share = if overlaps(at, stroke - WITH, stroke + WITH) { 1.0 } else { NEAR };
                ties[at] = ties[at].filter(|earlier| earlier.1 > share).or(Some((index, share)));
            }
        }
        for (word, tie) in words.iter().zip(ties).filter_map(|(word, tie)| Some((telling(&word.word)?, tie))) {
            self.gestures.iter_mut().filter_map(|it| it.words.get_mut(&word)).for_each(|count| *count *= RECALL);
            tie.into_iter().for_each(|(at, share)| *self.gestures[at].words.entry(word.clone()).or_default() += share);
            let count = self.words.entry(word).or_default();
            *count = *count * RECALL + 1.0;
        }
    }

    /// Returns its place in the vocabulary. The latest showing is the one that is kept.
    fn join(&mut self, new: Gesture) -> usize {
        let [left, right] = new.sizes(&self.rest);
        let unlikeness = |old: &Gesture| {
            let shares_a_word = new.words.keys().any(|word| old.words.contains_key(word));
            distance(old, &new) / (ALIKE[0] + if shares_a_word { ALIKE[1] * left.max(right) } else { 0.0 })
        };
        let nearest = self.gestures.iter().map(unlikeness).zip(0..).min_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, at)) = nearest.filter(|it| it.0 < 1.0) else {
            self.gestures.push(new);
            return self.gestures.len() - 1;
        };
        let old = &mut self.gestures[at];
        new.words.into_keys().for_each(|word| _ = old.words.entry(word).or_default());
        (old.weight, old.stroke, old.frames) = (old.weight + new.weight, new.stroke, new.frames);
        old.stresses.iter_mut().zip(new.stresses).for_each(|(old, new)| *old += new);
        at
    }

    /// Keeps the commonest gestures, and of equals the latest, and keeps the file short.
    fn tidy(&mut self) {
        self.gestures.reverse();
        self.gestures.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        self.gestures.truncate(MOST_GESTURES);
        for gesture in &mut self.gestures {
            let mut words = Vec::from_iter(std::mem::take(&mut gesture.words).into_iter().filter(|it| it.1 > 0.1));
            words.sort_by(|a, b| b.1.total_cmp(&a.1));
            gesture.words = words.into_iter().take(MOST_WORDS).collect();
        }
        self.words.retain(|word, _| self.gestures.iter().any(|gesture| gesture.words.contains_key(word)));
        let own = [&mut self.seconds, &mut self.rate, &mut self.size, &mut self.right_handed];
        let of_gestures = self.gestures.iter_mut().flat_map(|it| it.words.values_mut().chain([&mut it.weight]));
        for number in own.into_iter().chain(&mut self.head).chain(self.words.values_mut()).chain(of_gestures) {
            *number = (*number * 100.0).round() / 100.0;
        }
    }
}

/// As it is kept, if it is one word, and says anything.
fn telling(word: &str) -> Option<String> {
    let is_one = |word: &str| (1..=LONGEST_WORD).contains(&word.chars().count()) && !word.contains(char::is_whitespace);
    Some(TimedWord::bare(word)).filter(|word| is_one(word) && !EMPTY_WORDS.contains(&word.as_str()))
}

fn gesture(samples: &[Sample], rest: &Sample, usual: &[f32; 12]) -> Gesture {
    let kept = Vec::from_iter(samples.iter().step_by(2));
    let fullest = kept.iter().map(|it| it.distance(rest)).fold(0.0, f32::max);
    let stroke = kept.iter().position(|it| it.distance(rest) >= 0.9 * fullest).unwrap_or(0);
    let frame = |it: &&Sample| Frame::new(it.hands, std::array::from_fn(|at| it.degrees[at] - usual[at]));
    Gesture {
        weight: 1.0,
        stroke,
        stresses: [0.0; 3],
        words: Default::default(),
        frames: kept.iter().map(frame).collect(),
    }
}

/// The root mean square of the further hand's, with both brought to one length.
fn distance(one: &Gesture, other: &Gesture) -> f32 {
    const POINTS: usize = 8;
    let at = |it: &Gesture, point: usize, side| it.frames[(2 * point + 1) * it.frames.len() / (2 * POINTS)].reach(side);
    let squares =
        |side| (0..POINTS).map(|point| at(one, point, side).distance_squared(at(other, point, side))).sum::<f32>();
    (squares(0).max(squares(1)) / POINTS as f32).sqrt()
}

/// About its mean over the second round each sample, so that a change of listener does not count.
fn head(samples: &[Sample]) -> [f32; 3] {
    [0, 1, 2].map(|axis| {
        let angles = Vec::from_iter(samples.iter().map(|it| it.degrees[6 + axis] + it.degrees[9 + axis]));
        let off = |near: &[f32]| (near[near.len() / 2] - near.iter().sum::<f32>() / near.len() as f32).powi(2);
        (angles.windows(FINE as usize).map(off).sum::<f32>() / angles.len() as f32).sqrt().min(45.0)
    })
}
