//! Turns the sliders' levels into posture, face and strings.

use std::sync::Arc;

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use crate::channel::Channel;
use crate::ease::Damper;
use crate::mix::Mix;
use crate::playing::{Id, StringPull, Strings};
use crate::repertoire::{Extreme, Repertoire, Slider};
use crate::span::Span;

/// Where the `pain` slider hurts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "the names say it all")]
#[non_exhaustive]
pub enum Hurt {
    #[default]
    Head,
    Stomach,
    LeftHand,
    RightHand,
    LeftFoot,
    RightFoot,
}

impl Hurt {
    /// Every one.
    pub const ALL: [Hurt; 6] =
        [Hurt::Head, Hurt::Stomach, Hurt::LeftHand, Hurt::RightHand, Hurt::LeftFoot, Hurt::RightFoot];

    /// As files spell it.
    pub fn name(self) -> &'static str {
        ["head", "stomach", "left_hand", "right_hand", "left_foot", "right_foot"][self as usize]
    }

    /// The one with this [name](Hurt::name).
    pub fn from_name(name: &str) -> Option<Hurt> {
        Hurt::ALL.into_iter().find(|hurt| hurt.name() == name)
    }
}

/// s. The body follows a slider in this time.
const MOOD_TIME: f32 = 0.7;
/// Of a wait, over its mean.
const WAITS: Span = Span::new(0.8, 1.2);
/// s. Between two holds of one action. A shorter rest would look like a twitch.
const LEAST_REST: f32 = 2.0;
/// A slider is indifferent within this share of the way to its ends, and energy is low under this excitement.
const INDIFFERENT: f32 = 0.25;
const LOW_ENERGY: f32 = -0.15;
/// The strings whose first keys are the ends of the face's three axes.
const FACES: [[&str; 2]; 3] =
    [["face_depress", "face_excite"], ["face_pain", "face_pleasure"], ["face_aversion", "face_desire"]];

type FacePose = Vec<(Channel, f32)>;

#[derive(Clone)]
pub(crate) struct Mind {
    pub hurt: Hurt,
    moods: Vec<SliderState>,
    faces: Arc<[[FacePose; 2]; 3]>,
    excitement: f32,
}

#[derive(Clone)]
struct SliderState {
    slider: Arc<Slider>,
    level: f32,
    /// From −1 at the low end, through 0 at neutral, to 1.
    felt: Damper,
    /// The string that each end always pulls.
    always: [Option<Id>; 2],
    /// The end and the place of the action that the level calls for.
    called: Option<(usize, usize)>,
    acting: Option<Id>,
    /// Seconds that it has waited or acted, and the share of the usual that it will take.
    clock: [f32; 2],
    has_acted: bool,
    /// Seconds of indifference with low energy.
    bored: f32,
    rng: Rng,
}

impl Mind {
    pub fn new(repertoire: &Repertoire, rng: &mut Rng) -> Mind {
        let mut mind = Mind { hurt: Hurt::Head, moods: Vec::new(), faces: Arc::default(), excitement: 0.0 };
        mind.learn(repertoire, &mut Strings::new(rng.fork()), rng);
        mind
    }

    /// Sliders that it knew keep their levels.
    pub fn learn(&mut self, repertoire: &Repertoire, strings: &mut Strings, rng: &mut Rng) {
        let mut old = std::mem::take(&mut self.moods);
        for slider in repertoire.shared_sliders() {
            let known = old.iter().position(|mood| mood.slider.name() == slider.name());
            let fresh = SliderState::new(slider, rng.fork());
            self.moods.push(match known {
                Some(place) if Arc::ptr_eq(&old[place].slider, slider) => old.swap_remove(place),
                Some(place) => SliderState { level: old[place].level, felt: old[place].felt, ..fresh },
                None => fresh,
            });
        }
        old.iter()
            .flat_map(|mood| mood.always.into_iter().chain([mood.acting]))
            .flatten()
            .for_each(|id| strings.stop(id));
        let pose = |name| -> Vec<(Channel, f32)> {
            let tracks = repertoire.string(name).into_iter().flat_map(|strand| &strand.motion.tracks);
            tracks.map(|track| (track.channel, track.at(0.0))).collect()
        };
        self.faces = Arc::new(FACES.map(|ends| ends.map(pose)));
    }

    pub fn set(&mut self, slider: &str, level: f32) {
        self.moods.iter_mut().filter(|mood| mood.slider.name() == slider).for_each(|mood| mood.level = level);
    }

    pub fn level(&self, slider: &str) -> Option<f32> {
        self.moods.iter().find(|mood| mood.slider.name() == slider).map(|mood| mood.level)
    }

    pub fn walking_speed(&self) -> f32 {
        let factor =
            |mood: &SliderState| 1.0 + (mood.extreme(mood.felt.value).1.walk - 1.0) * mood.felt.value.abs().min(1.0);
        self.moods.iter().map(factor).product()
    }

    pub fn is_still(&self) -> bool {
        self.moods.iter().all(|mood| mood.felt.is_at(mood.strength()) && mood.called.is_none() && mood.bored == 0.0)
    }

    pub fn pass(&mut self, seconds: f32, repertoire: &Repertoire, strings: &mut Strings) {
        for mood in &mut self.moods {
            let strength = mood.strength();
            if strength != 0.0 || !mood.felt.is_at(0.0) || mood.called.is_some() || mood.always != [None; 2] {
                mood.felt.follow(strength, MOOD_TIME, seconds);
                mood.keep_pulling(repertoire, strings);
                mood.act(seconds, self.hurt, repertoire, strings);
            }
            mood.grow_bored(seconds, self.excitement < LOW_ENERGY, repertoire, strings);
        }
    }

    /// Comes after the strings, which may have feelings of their own.
    pub fn blend(&mut self, mix: &mut Mix) {
        for mood in self.moods.iter().filter(|mood| mood.felt.value != 0.0) {
            let felt = mood.felt.value;
            mood.extreme(felt).1.pose.iter().for_each(|&(channel, value)| mix.hold(channel, value * felt.abs()));
        }
        let feelings = Channel::FEELINGS.map(|axis| mix.total(axis).clamp(-1.0, 1.0));
        for (ends, feeling) in self.faces.iter().zip(feelings).filter(|(_, feeling)| *feeling != 0.0) {
            ends[usize::from(feeling > 0.0)]
                .iter()
                .for_each(|&(channel, value)| mix.hold(channel, value * feeling.abs()));
        }
        self.excitement = feelings[0];
    }
}

impl SliderState {
    fn new(slider: &Arc<Slider>, rng: Rng) -> SliderState {
        SliderState {
            slider: Arc::clone(slider),
            level: slider.neutral(),
            felt: Damper::default(),
            always: [None; 2],
            called: None,
            acting: None,
            clock: [0.0, 1.0],
            has_acted: false,
            bored: 0.0,
            rng,
        }
    }

    fn strength(&self) -> f32 {
        self.strength_of(self.level)
    }

    fn strength_of(&self, level: f32) -> f32 {
        let neutral = self.slider.neutral();
        (level - neutral) / if level < neutral { neutral } else { (1.0 - neutral).max(f32::EPSILON) }
    }

    fn extreme(&self, strength: f32) -> (usize, &Extreme) {
        (usize::from(strength > 0.0), &self.slider.extremes[usize::from(strength > 0.0)])
    }

    fn keep_pulling(&mut self, repertoire: &Repertoire, strings: &mut Strings) {
        for (end, amount) in [-self.strength(), self.strength()].into_iter().enumerate() {
            match (self.always[end], &self.slider.extremes[end].always) {
                (Some(id), _) if amount > 0.0 => strings.set_amount(id, amount),
                (Some(_), _) => self.always[end].take().into_iter().for_each(|id| strings.stop(id)),
                (None, Some(name)) if amount > 0.0 => self.always[end] = start(name, amount, true, repertoire, strings),
                (None, _) => {}
            }
        }
    }

    /// Of the actions whose thresholds are passed, only the furthest acts.
    fn act(&mut self, seconds: f32, hurt: Hurt, repertoire: &Repertoire, strings: &mut Strings) {
        let (slider, strength) = (Arc::clone(&self.slider), self.strength());
        let end = self.extreme(strength).0;
        let actions =
            slider.extremes[end].actions.iter().enumerate().filter(|it| it.1.hurt.is_none_or(|it| it == hurt));
        let thresholds = actions.map(|(place, action)| (place, self.strength_of(action.past).abs()));
        let passed =
            thresholds.filter(|it| it.1 <= strength.abs() && strength != 0.0).max_by(|a, b| a.1.total_cmp(&b.1));
        if self.called != passed.map(|(place, _)| (end, place)) {
            self.acting.take().into_iter().for_each(|id| strings.stop(id));
            (self.called, self.has_acted) = (passed.map(|(place, _)| (end, place)), false);
            self.clock = [0.0, WAITS.draw(&mut self.rng)];
        }
        let Some((place, threshold)) = passed else { return };
        let action = &slider.extremes[end].actions[place];
        let excess = if threshold < 1.0 { (strength.abs() - threshold) / (1.0 - threshold) } else { 1.0 };
        let between = |span: Span, share: f32| span.low + (span.high - span.low) * share;
        let usual = match self.acting {
            Some(_) => between(action.lasts, excess),
            None => between(action.after, 1.0 - excess) + if self.has_acted { LEAST_REST } else { 0.0 },
        };
        self.clock[0] += seconds;
        if self.clock[0] >= usual * self.clock[1] {
            (self.clock, self.has_acted) = ([0.0, WAITS.draw(&mut self.rng)], true);
            match self.acting.take() {
                Some(id) => strings.stop(id),
                None => self.acting = start(&action.string, 1.0, true, repertoire, strings),
            }
        }
    }

    fn grow_bored(&mut self, seconds: f32, is_weary: bool, repertoire: &Repertoire, strings: &mut Strings) {
        let Some(indifference) = &self.slider.indifference else { return };
        if !is_weary || self.strength().abs() > INDIFFERENT {
            self.bored = 0.0;
        } else if self.bored == 0.0 {
            self.bored = -indifference.after.draw(&mut self.rng);
        } else {
            self.bored = (self.bored + seconds).min(0.0);
            if self.bored == 0.0 {
                start(&indifference.string, 1.0, false, repertoire, strings);
            }
        }
    }
}

fn start(name: &str, amount: f32, is_held: bool, repertoire: &Repertoire, strings: &mut Strings) -> Option<Id> {
    let pull = StringPull { amount, seconds: is_held.then_some(f32::INFINITY), mirrored: false, by_name: false };
    repertoire.shared_string(name).ok().map(|strand| strings.pull(strand, pull))
}
