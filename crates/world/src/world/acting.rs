//! One character's body language.
//!
//! A performer's timers run out on whole steps, so at another rate its choices would drift apart from those that were
//! recorded. While a script plays, it therefore keeps that script's frames, whatever rate the world is stepped at. A
//! step that ends between them is shown by a copy of the performer, which is then thrown away.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use body_language::{Error as Refusal, Habit, Performer, Repertoire};
use humanoid::{Features, Humanoid, Pose};
use spring_rig::figure::handling;
use spring_rig::{Actor, Quality, Transform};

use super::agenda::{Entry, SOON};
use super::refused;
use super::step::LONGEST_STEP;
use crate::Error;

/// Seconds between the performer's steps at draft quality. The springs smooth over them.
const DISTANT_STEP: f64 = 1.0 / 15.0;

#[derive(Clone)]
pub(super) struct Acting {
    features: Arc<Features>,
    performer: Performer,
    /// The world's time at which the performer is.
    at: f64,
    /// The performer as it would be now, if that is later.
    partway: Option<Box<Performer>>,
    /// Whether it sits out the step in hand.
    skips: bool,
    /// A script's frame rate, and the world's times over which it plays.
    frames: Option<(f64, Range<f64>)>,
    /// A performer knows only the last pull of a string, but one that was interrupted resumes afterwards. The latest is
    /// last, and each outlasts those above it.
    pulls: BTreeMap<String, Vec<Pull>>,
    target: Option<[f32; 3]>,
    /// Whether anybody has said which are on, since it last stopped acting.
    has_habits: bool,
}

/// A target in a hand, in its character's scene space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Carried {
    /// The target's own point.
    pub from: [f32; 3],
    /// Where the hand has it.
    pub at: [f32; 3],
    /// How the hand has turned it since it took hold, as `[x, y, z, w]`.
    pub turn: [f32; 4],
}

#[derive(Clone, Copy)]
struct Pull {
    amount: f32,
    /// The world's time at which it ends, and the tick on which that falls.
    end: f64,
    due: f64,
}

impl Acting {
    pub fn new(humanoid: &Humanoid, features: Arc<Features>, repertoire: &Repertoire, seed: u64, now: f64) -> Acting {
        let mut performer = Performer::new(humanoid.rig(), repertoire, seed);
        performer.set_eyes(features.between_eyes());
        Acting {
            features,
            performer,
            at: now,
            partway: None,
            skips: false,
            frames: None,
            pulls: BTreeMap::new(),
            target: None,
            has_habits: false,
        }
    }

    pub fn performer(&self) -> &Performer {
        self.partway.as_deref().unwrap_or(&self.performer)
    }

    /// Brought up to `now`, to be told something.
    pub fn performer_mut(&mut self, now: f64) -> &mut Performer {
        if let Some(partway) = self.partway.take() {
            (self.performer, self.at) = (*partway, now);
        }
        &mut self.performer
    }

    pub fn keep_frames(&mut self, fps: f64, playing: Range<f64>) {
        self.frames = Some((fps, playing));
    }

    pub fn has_eyes(&self) -> bool {
        self.features.between_eyes().is_some()
    }

    pub fn target(&self) -> Option<[f32; 3]> {
        self.target
    }

    pub fn set_arm_swing(&mut self, swing: [f32; 2]) {
        self.performer.set_arm_swing(swing);
    }

    pub fn carried(&self) -> Option<Carried> {
        Some(Carried { from: self.target?, at: self.performer().carried()?, turn: self.performer().carried_turn()? })
    }

    /// When the performer's own step ends, or a string passes back to an earlier pull.
    pub fn next_cut(&self) -> f64 {
        let handed_back = self.pulls.values().filter(|pulls| pulls.len() > 1).filter_map(|pulls| pulls.last());
        handed_back.map(|pull| pull.due).fold(self.next_frame().unwrap_or(f64::INFINITY), f64::min)
    }

    fn next_frame(&self) -> Option<f64> {
        let (fps, playing) = self.frames.as_ref().filter(|(_, playing)| self.at < playing.end)?;
        let frame = ((self.at + SOON - playing.start) * fps).floor() + 1.0;
        Some((playing.start + frame / fps).min(self.at + LONGEST_STEP))
    }

    /// Bends the puppet for a step over `span`.
    pub fn drive(&mut self, span: &Range<f64>, base: &[Transform], actor: &mut Actor) -> Result<(), Error> {
        // Each has a beat of its own, so that every frame has as much work.
        let beat = |time: f64| (time / DISTANT_STEP + 0.382 * f64::from(actor.id().0)).floor();
        let is_distant = handling(actor.puppet()).quality == Quality::Draft && self.next_frame().is_none();
        self.skips = is_distant && beat(span.end) == beat(self.at);
        if self.skips {
            return Ok(());
        }
        let (seconds, is_whole) = (span.end - self.at, self.next_frame().is_none_or(|frame| frame <= span.end + SOON));
        self.partway = (!is_whole).then(|| Box::new(self.performer.clone()));
        if is_whole {
            self.at = span.end;
        }
        self.shown().drive(seconds as f32, actor.puppet_mut(), base).map_err(refused)
    }

    /// Comes after that step, and aims the eyes from where it has left the head.
    pub fn observe(&mut self, pose: &[Transform]) {
        if !self.skips {
            self.shown().observe(pose);
        }
    }

    pub fn express(&self, pose: &mut Pose) {
        self.features.apply(self.performer().weights().values(), &mut pose.bones, &mut pose.weights);
    }

    fn shown(&mut self) -> &mut Performer {
        self.partway.as_deref_mut().unwrap_or(&mut self.performer)
    }

    pub fn set_target(&mut self, point: Option<[f32; 3]>, now: f64) -> Result<(), Refusal> {
        self.performer_mut(now).set_target(point).map(|()| self.target = point)
    }

    pub fn pull(&mut self, string: &str, amount: f32, entry: &Entry) -> Result<(), Refusal> {
        let once = self.performer.repertoire().string(string)?.duration().map(|it| entry.time + f64::from(it));
        let end = entry.cue.end().or(once).unwrap_or(f64::INFINITY);
        let pull = Pull { amount, end: entry.clock.origin + end, due: entry.clock.at(end) };
        let pulls = self.pulls.entry(string.to_owned()).or_default();
        while pulls.pop_if(|earlier| earlier.end <= pull.end).is_some() {}
        pulls.push(pull);
        match entry.cue.until {
            Some(_) => self.resume(string, entry.clock.origin + entry.time),
            None => self.performer.pull(string, amount),
        }
    }

    /// Ends the pulls that are over. Each hands its string back to the one under it, for the rest of its time.
    pub fn hand_back(&mut self, now: f64) -> Result<(), Refusal> {
        let mut over = Vec::new();
        self.pulls.retain(|string, pulls| {
            let last = std::iter::from_fn(|| pulls.pop_if(|pull| pull.due <= now + SOON)).last();
            over.extend(last.filter(|_| !pulls.is_empty()).map(|last| (string.clone(), last.end)));
            !pulls.is_empty()
        });
        over.into_iter().try_for_each(|(string, time)| {
            self.performer_mut(now);
            self.resume(&string, time)
        })
    }

    /// Gives the performer a string's latest pull, from `time` on. One that will hand back must not let go a moment before.
    fn resume(&mut self, string: &str, time: f64) -> Result<(), Refusal> {
        match self.pulls[string][..] {
            [only] => self.performer.pull_for(string, only.amount, (only.end - time).max(0.0) as f32),
            [.., last] => self.performer.pull_for(string, last.amount, f32::INFINITY),
            [] => Ok(()),
        }
    }

    pub fn release(&mut self, string: &str) {
        self.pulls.remove(string);
        self.performer.release(string);
    }

    pub fn set_habits(&mut self, habits: &[Habit], now: f64) {
        self.has_habits = true;
        Habit::ALL.into_iter().for_each(|habit| self.performer_mut(now).set_habit(habit, habits.contains(&habit)));
    }

    /// Nobody stands like a statue in company. Where it looks is left to its manners.
    pub fn enliven(&mut self, now: f64) {
        if !self.has_habits {
            self.set_habits(&[Habit::Breath, Habit::Blink, Habit::Shift, Habit::Idle], now);
        }
    }

    /// Turns everything off, so that the body eases back.
    pub fn calm(&mut self) -> Result<(), Refusal> {
        let (repertoire, performer) = (self.performer.repertoire().clone(), &mut self.performer);
        self.has_habits = false;
        performer.hush();
        performer.stop_looking();
        Habit::ALL.into_iter().for_each(|habit| performer.set_habit(habit, false));
        repertoire.sliders().try_for_each(|slider| performer.set_mind(slider.name(), slider.neutral()))?;
        repertoire.strings().for_each(|string| self.release(string.name()));
        Ok(())
    }
}
