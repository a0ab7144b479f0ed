//! A watcher's end: a short buffer, a clock of its own, and a curve through the frames.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::{Vec3, Vec4};
use humanoid::{HumanBone, HumanPose, Humanoid, Pose};

use super::channels::{self, BODY, WEIGHT};
use super::feet::Feet;
use super::packet::History;
use super::{Error, PERIOD};
use crate::face::Face;

/// Seconds. It keeps behind the quickest packet by what a curve needs, and by the lateness that it has lately seen, up to
/// the second.
const BUFFER: [f64; 2] = [2.5 * PERIOD, 0.25];
/// Seconds of lateness that it forgets in a second, and by which two clocks may drift apart in one.
const FORGETS: f64 = 0.01;
const DRIFT: f64 = 0.002;
/// The slowest and the fastest that it plays, to get back to its place in the buffer; and the seconds that that takes.
const RATES: [f64; 2] = [0.85, 2.0];
const SETTLING: f64 = 0.5;
/// Seconds. From further behind it skips, and blends across for so long.
const FURTHEST_BEHIND: f64 = 4.0;
const BLEND: f32 = 0.4;
/// That wait to be played. Past this, the oldest are skipped.
const MOST_FRAMES: usize = 512;

#[derive(Clone)]
struct Sample {
    /// Seconds on the owner's clock.
    time: f64,
    human: Arc<HumanPose>,
    weights: Arc<[f32]>,
    planted: [bool; 2],
}

/// Plays one owner's packets on one character. Its times are seconds on any one clock of the watcher's.
#[derive(Clone)]
pub struct Player {
    humanoid: Humanoid,
    history: Option<History>,
    samples: VecDeque<Sample>,
    /// The least by which the watcher's clock has been ahead at a packet, and the most beyond that.
    lead: f64,
    lateness: f64,
    /// The watcher's time at the last pose, and the owner's that it showed.
    clock: Option<(f64, f64)>,
    shown: Option<Pose>,
    /// The pose before a skip, and the seconds since.
    fade: Option<(Pose, f32)>,
    feet: Feet,
    face: Face,
}

impl Player {
    /// It shows nothing until a whole frame has come.
    pub fn new(humanoid: &Humanoid) -> Player {
        let (history, samples, clock, shown, fade, feet, face) = Default::default();
        Player {
            humanoid: humanoid.clone(),
            history,
            samples,
            lead: f64::MAX,
            lateness: 0.0,
            clock,
            shown,
            fade,
            feet,
            face,
        }
    }

    /// The character that it plays on.
    pub fn humanoid(&self) -> &Humanoid {
        &self.humanoid
    }

    /// Plays on, on another character.
    pub fn recast(&mut self, humanoid: &Humanoid) {
        (self.shown, self.fade, self.feet, self.face) = Default::default();
        self.humanoid = humanoid.clone();
    }

    /// Takes any bytes, as they come at the time `now`.
    pub fn take(&mut self, now: f64, packet: &[u8]) -> Result<(), Error> {
        let history = History::read(self.history.as_ref(), packet)?;
        let (frame, time) = (&history.last, history.last.time as f64 / 1e3);
        let is_continued = self.history.as_ref().is_some_and(|old| frame.names.starts_with(&old.last.names));
        // The owner has started again.
        if !is_continued || self.samples.back().is_some_and(|last| time <= last.time) {
            self.samples.clear();
            (self.lead, self.clock) = (f64::MAX, None);
        }
        self.lead = self.lead.min(now - time);
        self.lateness = self.lateness.max(now - time - self.lead).min(BUFFER[1]);
        // It had been still until the frame before.
        if let Some(last) =
            self.samples.back().filter(|_| self.is_still()).filter(|last| time - last.time > 2.0 * PERIOD)
        {
            self.samples.push_back(Sample { time: time - PERIOD, ..last.clone() });
        }
        let weights = frame.channels[BODY..].iter().map(|&steps| (steps as f32 / WEIGHT).clamp(0.0, 1.0)).collect();
        self.samples.push_back(Sample {
            time,
            human: channels::pose(&frame.channels).into(),
            weights,
            planted: frame.planted,
        });
        self.samples.drain(..self.samples.len().saturating_sub(MOST_FRAMES));
        self.history = Some(history);
        Ok(())
    }

    /// Metres from the owner's hip to its ankle. A character that is scaled to that length goes as far with each step.
    pub fn leg(&self) -> Option<f32> {
        self.history.as_ref().map(|it| it.last.leg)
    }

    /// The seconds on the owner's clock that the last pose showed.
    pub fn time(&self) -> Option<f64> {
        self.clock.map(|(_, shown)| shown)
    }

    /// The pose to draw at the time `now`. Where packets are late it waits, and then plays faster until it has caught up.
    pub fn pose(&mut self, now: f64) -> Option<&Pose> {
        let (first, newest) = (self.samples.front()?.time, self.samples.back()?.time);
        let seconds = self.clock.map_or(0.0, |(then, _)| (now - then).max(0.0));
        (self.lead, self.lateness) = (self.lead + DRIFT * seconds, (self.lateness - FORGETS * seconds).max(0.0));
        let wanted = now - self.lead - self.lateness - BUFFER[0];
        // Nothing is sent of a body that is still, so its time runs on.
        let end = if self.is_still() { f64::MAX } else { newest };
        let time = match self
            .clock
            .filter(|&(_, shown)| wanted.min(newest) - shown < FURTHEST_BEHIND && shown > first - 1.0)
        {
            Some((_, shown)) => {
                shown + seconds * (1.0 + (wanted - shown - seconds) / SETTLING).clamp(RATES[0], RATES[1])
            }
            None => {
                (self.fade, self.feet) = (self.shown.take().map(|pose| (pose, 0.0)), Feet::default());
                wanted
            }
        };
        let time = time.min(end).min(now - self.lead);
        self.clock = Some((now, time));
        let passed = self.samples.partition_point(|it| it.time <= time);
        self.samples.drain(..passed.saturating_sub(2));
        let mut pose = self.at(time.min(newest + 2.0 * PERIOD), seconds as f32);
        self.fade.iter_mut().for_each(|(_, since)| *since += seconds as f32);
        self.fade.take_if(|(_, since)| *since >= BLEND);
        if let Some((old, since)) = &self.fade {
            pose = old.blend(&pose, since / BLEND);
        }
        Some(self.shown.insert(pose))
    }

    fn is_still(&self) -> bool {
        let mut newest = self.samples.iter().rev();
        newest
            .next()
            .zip(newest.next())
            .is_some_and(|(last, before)| last.human == before.human && last.weights == before.weights)
    }

    fn at(&mut self, time: f64, seconds: f32) -> Pose {
        let next = self.samples.partition_point(|it| it.time <= time);
        let around =
            [-2, -1, 0, 1].map(|by: isize| &self.samples[next.saturating_add_signed(by).min(self.samples.len() - 1)]);
        let [_, from, to, _] = around;
        let along = if to.time > from.time { ((time - from.time) / (to.time - from.time)) as f32 } else { 0.0 };
        let shares = curve(around.map(|it| it.time), along);
        let mut human = HumanPose::default();
        for bone in HumanBone::ALL {
            let (near, turns) = (Vec4::from(from.human[bone]), around.map(|it| Vec4::from(it.human[bone])));
            let sum: Vec4 =
                turns.into_iter().zip(shares).map(|(turn, share)| turn * turn.dot(near).signum() * share).sum();
            human[bone] = sum.normalize_or(near).into();
        }
        human.hips =
            around.into_iter().zip(shares).map(|(it, share)| Vec3::from(it.human.hips) * share).sum::<Vec3>().into();

        let (humanoid, mut pose) = (self.humanoid.as_bound(), self.humanoid.rest_pose());
        self.feet.hold(humanoid, human, to.planted, seconds, &mut pose.bones);
        let weight = |at: usize| from.weights.get(at).unwrap_or(&0.0) * (1.0 - along) + to.weights[at] * along;
        let (names, weights) = (
            self.history.as_ref().map_or(&[][..], |it| &it.last.names),
            Vec::from_iter((0..to.weights.len()).map(weight)),
        );
        self.face.show(&self.humanoid, names, &weights, &mut pose);
        pose
    }
}

/// The shares of four samples in a Catmull-Rom curve between the middle two, at their uneven times.
fn curve([before, from, to, after]: [f64; 4], along: f32) -> [f32; 4] {
    let [first, second] =
        [to - before, after - from].map(|span| if span > 0.0 { ((to - from) / span) as f32 } else { 0.0 });
    let (ease, rest) = (along * along * (3.0 - 2.0 * along), 1.0 - along);
    let (leaving, arriving) = (first * along * rest * rest, -second * along * along * rest);
    [-leaving, 1.0 - ease - arriving, ease + leaving, arriving]
}
