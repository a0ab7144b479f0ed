//! The strings that are pulled at present, and what each of them pulls in turn.

mod blending;
mod timing;

use std::sync::Arc;

use fastrand::Rng;
use glam::Vec3;

use crate::ease::{Damper, Fade};
use crate::idle::Drift;
use crate::repertoire::{Repertoire, Strand};
use timing::Timing;
pub use timing::{Phases, TimedPull};

/// Over 1, a gesture is exaggerated.
pub(crate) const AMOUNTS: [f32; 2] = [0.0, 2.0];
/// With more playing than this, the oldest of those that are on their way out is dropped, or else the new one.
const MOST_PLAYING: usize = 64;
/// s. To follow a new amount.
const AMOUNT_TIME: f32 = 0.3;

/// One pull of a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Id(u64);

/// How a string is pulled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct StringPull {
    pub amount: f32,
    /// For which it repeats or holds. With none, it does as its file says.
    pub seconds: Option<f32>,
    pub mirrored: bool,
    /// Whether it answers to its name. What the mind, the voice's beat and other strings pull does not.
    pub by_name: bool,
}

impl StringPull {
    /// As the user pulls one.
    pub fn named(amount: f32, seconds: Option<f32>) -> StringPull {
        StringPull { amount, seconds, mirrored: false, by_name: true }
    }
}

#[derive(Clone)]
pub(crate) struct Playing {
    id: Id,
    pub strand: Arc<Strand>,
    pull: StringPull,
    cause: Option<Id>,
    priority: i32,
    /// Of its cause's amount, if it has a cause.
    share: f32,
    level: Damper,
    fade: Fade,
    is_released: bool,
    /// Seconds into the string, before and after the last step.
    times: [f32; 2],
    /// Where the target was when it began, if a hand had carried it off.
    object: Option<Vec3>,
    /// Seconds until it chooses again, the choice that is playing, and its place among the choices.
    pause: f32,
    chosen: Option<(Id, usize)>,
    drift: Drift,
    rng: Rng,
    timing: Option<Timing>,
    /// A target of its own.
    aim: Option<Vec3>,
}

/// What happens on a string's timeline that concerns others.
pub(crate) enum StringEvent<'a> {
    Tag(&'a Strand, usize),
    Grasp { by: Id, side: usize, holds: bool },
}

#[derive(Clone)]
pub(crate) struct Strings {
    /// From the highest priority down, and within one from the oldest on.
    playing: Vec<Playing>,
    started: u64,
    /// The side of the hand that would go to the target, and where a hand holds that.
    pub handling: (usize, Option<Vec3>),
    rng: Rng,
}

impl Strings {
    pub fn new(rng: Rng) -> Strings {
        Strings { playing: Vec::new(), started: 0, handling: (1, None), rng }
    }

    pub fn pull(&mut self, strand: &Arc<Strand>, pull: StringPull) -> Id {
        strand.motion.releases.iter().for_each(|name| self.release(name));
        let goes_on =
            |it: &&mut Playing| pull.by_name && it.answers_to(strand.name()) && Arc::ptr_eq(&it.strand, strand);
        if let Some(playing) = self.playing.iter_mut().filter(goes_on).find(|it| !it.is_released)
            && (strand.motion.stays || pull.seconds.is_some())
        {
            (playing.pull.amount, playing.pull.seconds) = (pull.amount, pull.seconds);
            return playing.id;
        }
        if pull.by_name {
            self.release(strand.name());
        }
        self.start(strand, pull, None)
    }

    /// `aim` is the pull's, in the figure's space.
    pub fn pull_timed(&mut self, strand: Arc<Strand>, timed: &TimedPull, aim: Option<Vec3>) -> Id {
        let pull = StringPull { amount: timed.amount, seconds: Some(f32::INFINITY), mirrored: false, by_name: false };
        let id = self.start(&strand, pull, None);
        for playing in self.playing.iter_mut().filter(|it| it.id == id) {
            (playing.timing, playing.aim) = (Some(Timing::new(&strand, timed)), aim);
            timed.side.inspect(|&side| playing.pull.mirrored = strand.motion.hands[side.min(1)].is_empty());
        }
        id
    }

    /// `cause` gives its id, its priority and its amount.
    fn start(&mut self, strand: &Arc<Strand>, pull: StringPull, cause: Option<(Id, i32, f32)>) -> Id {
        self.started += 1;
        let (id, mut rng) = (Id(self.started), self.rng.fork());
        if self.playing.len() >= MOST_PLAYING {
            let leaving = self.playing.iter().enumerate().filter(|(_, it)| it.is_released);
            let Some((oldest, _)) = leaving.min_by_key(|(_, it)| it.id.0) else { return id };
            self.playing.remove(oldest);
        }
        let (priority, amount) = cause.map_or((strand.motion.priority, pull.amount), |it| (it.1, it.2 * pull.amount));
        let ((side, object), motion) = (self.handling, &strand.motion);
        let mirrored = if motion.handles_the_target() {
            motion.hands[side].is_empty()
        } else {
            pull.mirrored != strand.is_mirror()
        };
        let playing = Playing {
            id,
            strand: Arc::clone(strand),
            pull: StringPull { amount, mirrored, ..pull },
            cause: cause.map(|cause| cause.0),
            priority,
            share: pull.amount,
            level: Damper::at(amount),
            fade: Fade::default(),
            is_released: false,
            times: [-1.0; 2],
            object,
            pause: 0.0,
            chosen: None,
            drift: Drift::new(&strand.motion.idle, &mut rng),
            rng,
            timing: None,
            aim: None,
        };
        self.playing.insert(self.playing.partition_point(|other| other.priority >= priority), playing);
        id
    }

    pub fn release(&mut self, name: &str) {
        self.playing.iter_mut().filter(|it| it.answers_to(name)).for_each(|it| it.is_released = true);
    }

    pub fn stop(&mut self, id: Id) {
        self.playing.iter_mut().filter(|it| it.id == id).for_each(|it| it.is_released = true);
    }

    pub fn set_amount(&mut self, id: Id, amount: f32) {
        self.playing.iter_mut().filter(|it| it.id == id).for_each(|it| it.pull.amount = amount);
    }

    pub fn amount(&self, name: &str) -> f32 {
        self.playing.iter().find(|it| it.answers_to(name) && !it.is_released).map_or(0.0, |it| it.pull.amount)
    }

    /// Whether it is playing, and not on its way out.
    pub fn holds(&self, id: Id) -> bool {
        self.held(id).is_some()
    }

    fn held(&self, id: Id) -> Option<&Playing> {
        self.playing.iter().find(|it| it.id == id && !it.is_released)
    }

    pub fn is_still(&self) -> bool {
        self.playing.iter().all(Playing::is_still)
    }

    pub fn pass(&mut self, seconds: f32, repertoire: &Repertoire, mut tell: impl FnMut(StringEvent)) {
        let mut calls = Vec::new();
        for place in 0..self.playing.len() {
            let cause = self.playing[place].cause.map(|id| self.held(id).map(|cause| cause.pull.amount));
            let is_choosing = self.playing[place].chosen.is_none_or(|(id, _)| !self.holds(id));
            let playing = &mut self.playing[place];
            match cause {
                Some(Some(amount)) => playing.pull.amount = (amount * playing.share).min(AMOUNTS[1]),
                Some(None) => playing.is_released = true,
                None => {}
            }
            playing.pass(seconds);
            let motion = &playing.strand.motion;
            let is_calling = !motion.pulls.is_empty() || is_choosing && !motion.chooses.is_empty();
            if !playing.is_released {
                playing.report(&mut tell);
                if is_calling {
                    playing.call(is_choosing.then_some(seconds), &mut calls);
                }
            }
        }
        self.playing.retain(|it| !(it.is_released && it.fade.is_settled(false)));
        for Called { cause, name, pull, choice } in calls {
            // A new repertoire may lack what an older string names.
            let Ok(strand) = repertoire.shared_string(&name) else { continue };
            let id = self.start(strand, pull, Some(cause));
            if let Some((choice, chooser)) = choice.zip(self.playing.iter_mut().find(|it| it.id == cause.0)) {
                chooser.chosen = Some((id, choice));
            }
        }
    }
}

struct Called {
    cause: (Id, i32, f32),
    name: String,
    pull: StringPull,
    choice: Option<usize>,
}

impl Playing {
    fn answers_to(&self, name: &str) -> bool {
        self.pull.by_name && self.strand.name() == name
    }

    fn is_sustained(&self) -> bool {
        self.pull.seconds.is_some() || self.strand.motion.stays
    }

    fn pass(&mut self, seconds: f32) {
        let motion = &self.strand.motion;
        if let Some(mut timing) = self.timing.take().filter(|_| !self.is_released) {
            let (time, fade) = timing.pass(seconds, &self.strand);
            (self.times, self.fade) = ([self.times[1], time.min(motion.length)], Fade::at(fade));
            (self.timing, self.is_released) =
                (Some(timing).filter(|it| !it.is_over()), timing.is_over() && !timing.stays());
            return self.drift.pass(seconds);
        }
        let (repeat, mut time) = (motion.repeat, self.times[1].max(0.0) + seconds);
        if self.is_sustained() && time > repeat.high && self.times[1] <= repeat.high {
            let lap = repeat.high - repeat.low;
            time = if lap > 0.0 { repeat.low + (time - repeat.high) % lap } else { repeat.high };
        }
        self.times = [self.times[1], time.min(motion.length)];
        self.pull.seconds = self.pull.seconds.map(|left| left - seconds);
        self.is_released |= self.pull.seconds.map_or(!motion.stays && time >= motion.length, |left| left <= 0.0);
        self.fade.pass(!self.is_released, motion.fades[usize::from(self.is_released)], seconds);
        self.level.follow(self.pull.amount, AMOUNT_TIME, seconds);
        self.drift.pass(seconds);
    }

    /// Whether the last step went over a time.
    fn passed(&self, time: f32) -> bool {
        let ([before, now], repeat) = (self.times, self.strand.motion.repeat);
        match before <= now {
            true => before < time && time <= now,
            false => before < time && time <= repeat.high || repeat.low <= time && time <= now,
        }
    }

    fn report(&self, tell: &mut impl FnMut(StringEvent)) {
        let motion = &self.strand.motion;
        for (index, _) in motion.tags.iter().enumerate().filter(|(_, tag)| self.passed(tag.t)) {
            tell(StringEvent::Tag(&self.strand, index));
        }
        for (hand, keys) in motion.hands.iter().enumerate() {
            let near = keys.partition_point(|key| key.time <= self.times[0].min(self.times[1]) - f32::EPSILON);
            for key in
                keys[near..].iter().take_while(|key| key.time <= self.times[1]).filter(|key| self.passed(key.time))
            {
                key.grasp
                    .into_iter()
                    .for_each(|holds| tell(StringEvent::Grasp { by: self.id, side: self.side(hand), holds }));
            }
        }
    }

    /// `idle_seconds` have passed with no choice playing.
    fn call(&mut self, idle_seconds: Option<f32>, calls: &mut Vec<Called>) {
        let motion = Arc::clone(&self.strand.motion);
        let mut choice = None;
        if let Some(seconds) = idle_seconds.filter(|_| !motion.chooses.is_empty()) {
            self.pause -= seconds;
            if self.pause < 0.0 {
                self.pause = motion.every.draw(&mut self.rng);
                // Never the same twice running.
                let (count, last) = (motion.chooses.len(), self.chosen.map(|chosen| chosen.1));
                let next = last.filter(|_| count > 1).map_or(0..count, |last| last + 1..last + count);
                choice = Some(self.rng.usize(next) % count);
            }
        }
        let due: Vec<_> = motion.pulls.iter().filter(|call| self.passed(call.t)).map(|call| (call, None)).collect();
        for (call, choice) in due.into_iter().chain(choice.map(|choice| (&motion.chooses[choice], Some(choice)))) {
            let pull = StringPull {
                amount: call.amount.draw(&mut self.rng),
                seconds: call.seconds.map(|seconds| seconds.draw(&mut self.rng)),
                mirrored: self.pull.mirrored != (self.rng.f32() < call.mirror),
                by_name: false,
            };
            let cause = (self.id, self.priority, self.pull.amount);
            calls.push(Called { cause, name: call.string.clone(), pull, choice });
        }
    }

    /// The side on which one of its file's hands plays.
    fn side(&self, hand: usize) -> usize {
        hand ^ usize::from(self.pull.mirrored)
    }

    fn is_still(&self) -> bool {
        let motion = &self.strand.motion;
        let is_held = self.is_sustained() && self.pull.seconds.is_none_or(f32::is_infinite) && !self.is_released;
        let has_arrived = self.fade.is_settled(true) && self.level.is_at(self.pull.amount);
        let is_one_moment =
            self.times[1] == motion.length || [motion.repeat.low, motion.repeat.high] == [self.times[1]; 2];
        is_held
            && self.timing.is_none()
            && has_arrived
            && is_one_moment
            && self.times[0] == self.times[1]
            && motion.chooses.is_empty()
            && motion.idle.is_empty()
    }
}
