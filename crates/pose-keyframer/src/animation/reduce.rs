//! Turns any motion into a few keys. They are judged by the very in-betweens that will be shown.

use std::collections::BTreeSet;
use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use glam::Vec3;
use humanoid::Pose;
use spring_rig::ADULT_HEIGHT;

use super::binding::Binding;
use super::curve::{log, short};
use super::keyed::Keyed;
use super::{Animation, Extent};
use crate::error::{Error, InFile, Mistake};
use crate::{Edit, Key};
use marionette_plain_words::within;

/// Metres. No ball shows a turned head or a curled finger, so a bone's angle counts as the arc at this radius, and a
/// morph weight of 1 as this length.
const LEVER: f32 = 0.05;
/// Frames. A longer span is split in its middle half, which keeps the work near n log n.
const LONG_SPAN: u32 = 128;

impl Animation {
    /// Edits that replace a character's strips, keys and takes by keys alone, with no frame further than `tolerance`
    /// from how it was. That is in metres on a body 1.75 m tall. Those that it meets are reduced too, so each edit comes
    /// with its role. `progress` is as for [`bake_cast`](Self::bake_cast).
    pub fn reduce(
        &mut self,
        role: usize,
        tolerance: f32,
        mut progress: impl FnMut(f32) -> ControlFlow<()>,
    ) -> Result<Vec<(usize, Edit)>, Error> {
        within("tolerance", tolerance, 0.0..=1.0).map_err(Mistake::into_limit)?;
        let (extent, fps, open) = (self.extent(), self.project.fps(), self.open.clone());
        let (group, _) = self.find(role);
        let all = group.frames(false, |share| progress(0.1 * share))?;
        let goal = |(keyed, wanted): (&Keyed, Vec<Pose>)| {
            let binding = Arc::new(Binding::new(&keyed.binding().character, &[], None, &open)?);
            Ok(Goal { balls: wanted.iter().map(|pose| binding.rig().balls(&pose.bones)).collect(), binding, wanted })
        };
        let goals: Vec<Goal> = group.keyed.members.iter().zip(all).map(goal).collect::<Result<_, Error>>()?;
        // Fitted from frame 0, and then put back where it was.
        let (first, last_frame, count) = (extent.first(), extent.length(), goals.len() as f32);
        // A clip that travels does not end where it began, and keys that looped would walk it back.
        let looping =
            group.keyed.is_looping() && goals.iter().all(|it| it.miss(last_frame, &it.wanted[0]) <= tolerance);
        let mut edits = Vec::new();
        for (goal, &role) in goals.into_iter().zip(&group.roles) {
            let keyed = Keyed::of_keys(goal.binding.clone(), Vec::new(), fps, looping, Extent::new(0, last_frame));
            let (mut fit, done) = (Fit { goal, keyed, tolerance }, edits.len() as f32);
            let mut stopped = |share: f32| match progress(0.1 + 0.9 * (done + share) / count) {
                ControlFlow::Continue(()) => Ok(()),
                ControlFlow::Break(()) => Err(Error::Stopped),
            };
            fit.add_keys(|share| stopped(0.7 * share))?;
            fit.drop_keys(|share| stopped(0.7 + 0.3 * share))?;
            let keys = fit.keyed.keys().iter().map(|key| Key { frame: first + key.frame, ..Key::clone(key) }).collect();
            edits.push((role, Edit::Flatten { keys, last_frame, looping }));
        }
        Ok(edits)
    }
}

struct Goal {
    binding: Arc<Binding>,
    wanted: Vec<Pose>,
    balls: Vec<[[f32; 3]; 24]>,
}

impl Goal {
    fn miss(&self, frame: u32, found: &Pose) -> f32 {
        let (wanted, scale) = (&self.wanted[frame as usize], ADULT_HEIGHT / self.binding.rig().height());
        let balls = self.binding.rig().balls(&found.bones).into_iter().zip(self.balls[frame as usize]);
        let bones = found.bones.iter().zip(&wanted.bones).filter(|(found, wanted)| found.rotation != wanted.rotation);
        let places = balls.map(|(found, wanted)| Vec3::from(found).distance(wanted.into()) * scale);
        let angles = bones.map(|(found, wanted)| log(short(found.quat().conjugate() * wanted.quat())).length());
        let weights = found.weights.iter().flatten().zip(wanted.weights.iter().flatten()).map(|(a, b)| (a - b).abs());
        places.chain(angles.chain(weights).map(|amount| amount * LEVER)).fold(0.0, f32::max)
    }
}

struct Fit {
    goal: Goal,
    keyed: Keyed,
    tolerance: f32,
}

impl Fit {
    /// Keys the worst frame of the earliest span that misses, until none does.
    fn add_keys(&mut self, mut progress: impl FnMut(f32) -> Result<(), Error>) -> Result<(), Error> {
        let last = self.keyed.last_frame();
        self.insert(0);
        if last > 0 && !self.keyed.is_looping() {
            self.insert(last);
        }
        // Spans, by the frame on which they start.
        let mut unchecked = BTreeSet::from([0]);
        let mut furthest = 0;
        while let Some(start) = unchecked.pop_first() {
            furthest = furthest.max(start);
            progress(furthest as f32 / last.max(1) as f32)?;
            if let Some(worst) = self.split(self.between(start)) {
                let place = self.insert(worst);
                unchecked.extend(self.starts_near(place, -2..2));
            }
        }
        Ok(())
    }

    /// A key that was needed early on may be made needless by those that came after.
    fn drop_keys(&mut self, mut progress: impl FnMut(f32) -> Result<(), Error>) -> Result<(), Error> {
        let (mut place, kept_last) = (1, usize::from(!self.keyed.is_looping()));
        while place + kept_last < self.keyed.keys().len() {
            progress(place as f32 / self.keyed.keys().len() as f32)?;
            let key = self.keyed.keys_mut().remove(place);
            let spans = self.starts_near(place - 1, -1..2).into_iter().map(|start| self.between(start));
            let frames: Vec<u32> = std::iter::once(key.frame).chain(spans.flatten()).collect();
            if frames.into_iter().any(|frame| self.misses(frame)) {
                self.keyed.keys_mut().insert(place, key);
                place += 1;
            }
        }
        Ok(())
    }

    fn split(&mut self, frames: Range<u32>) -> Option<u32> {
        let margin = if frames.len() as u32 > LONG_SPAN { frames.len() as u32 / 4 } else { 0 };
        let middle = frames.start + margin..frames.end - margin;
        // A long span is only sampled for its worst frame, as the exact one hardly matters yet.
        let looked_at = middle.step_by(1 + margin as usize / 16).map(|frame| (self.miss(frame), frame));
        let (miss, worst) = looked_at.max_by(|a, b| a.0.total_cmp(&b.0))?;
        (miss > self.tolerance || margin > 0 && frames.into_iter().any(|frame| self.misses(frame))).then_some(worst)
    }

    fn miss(&mut self, frame: u32) -> f32 {
        self.goal.miss(frame, &self.keyed.plain(frame))
    }

    fn misses(&mut self, frame: u32) -> bool {
        self.miss(frame) > self.tolerance
    }

    /// The frames after the key on `start` and before the next.
    fn between(&self, start: u32) -> Range<u32> {
        let keys = self.keyed.keys();
        let next = keys.get(keys.partition_point(|key| key.frame <= start));
        start + 1..next.map_or(self.keyed.last_frame(), |key| key.frame).max(start + 1)
    }

    fn starts_near(&self, place: usize, offsets: Range<i64>) -> Vec<u32> {
        let (keys, count) = (self.keyed.keys(), self.keyed.keys().len() as i64);
        let places = offsets.map(|offset| place as i64 + offset);
        let places = places.filter(|place| self.keyed.is_looping() || (0..count).contains(place));
        places.map(|place| keys[place.rem_euclid(count) as usize].frame).collect()
    }

    fn insert(&mut self, frame: u32) -> usize {
        let key = self.keyed.binding().key(frame, &self.goal.wanted[frame as usize], None);
        let place = self.keyed.keys().partition_point(|key| key.frame < frame);
        self.keyed.keys_mut().insert(place, Arc::new(key));
        place
    }
}
