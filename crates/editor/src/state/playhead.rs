//! Where a document's playhead is, and so which pose lies under the puppet.

use std::sync::Arc;

use spring_rig::{Ball, Transform};

use super::body::Body;
use super::document::Document;
use super::work::Work;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Playback {
    /// In seconds. While paused it is a whole frame's, and may lie past the end.
    pub time: f64,
    pub playing: bool,
}

impl Playback {
    pub fn paused_at(time: f64) -> Playback {
        Playback { time, playing: false }
    }
}

impl Document {
    /// The frame nearest the playhead.
    pub fn frame(&self) -> u32 {
        self.project().map_or(0, |project| project.frame_at(self.playback.time))
    }

    /// Whether the playhead lies where the next key would be added to a run of keys. There is nothing to see there.
    pub fn is_past_keys(&self) -> bool {
        self.work.as_ref().and_then(Work::end_of_keys).is_some_and(|end| self.frame() > end)
    }

    /// As [`Document::show`], and with full tone and the pose that the model opened in.
    pub(super) fn restart(&mut self, playback: Playback) {
        (self.base, self.weights) = (self.model.still_pose().to_vec(), self.model.scene().rest_weights());
        self.body.iter_mut().for_each(Body::reset);
        self.show(playback);
    }

    /// Shows a frame with nothing posed over it. Paused, it has the pins of the key before, ready to be keyed again.
    pub(super) fn show(&mut self, playback: Playback) {
        self.seek(playback);
        self.set_pose(self.base.clone());
        self.is_posed = false;
        let frame = self.frame();
        let (Some(work), Some(body), false) = (&self.work, &mut self.body, self.playback.playing) else { return };
        let keys = work.project().keys();
        if let Some(key) = keys[..keys.partition_point(|key| key.frame() <= frame)].last() {
            body.hold_as_keyed(key, key.frame() == frame, &self.pose);
        }
    }

    /// Changes the base pose, and leaves the body to follow at its next step.
    pub(super) fn seek(&mut self, playback: Playback) {
        let Some(work) = &self.work else { return };
        let (project, frame) = (work.project(), work.project().frame_at(playback.time));
        self.playback = if playback.playing { playback } else { Playback::paused_at(project.time_of(frame)) };
        if work.is_animated() || project.base().is_some() {
            // The next pose is made from the last key's, and not from wherever the loop has come round to.
            let is_beyond = !playback.playing && project.is_looping() && frame >= work.last_frame();
            let time = work.end_of_keys().filter(|_| is_beyond).map_or(self.playback.time, |end| project.time_of(end));
            work.animation().sample_timeline(time, &mut self.base, &mut self.weights);
        }
        self.find_ghosts();
    }

    /// Plays `dt` seconds, and says whether the playhead jumped or stopped.
    pub(super) fn play(&mut self, dt: f32) -> bool {
        let Some(work) = self.work.as_ref().filter(|_| self.playback.playing) else { return false };
        let (time, start, end) = (self.playback.time + f64::from(dt), work.start(), work.end());
        if time < end {
            self.seek(Playback { time, playing: true });
        } else if work.project().is_looping() && end > start {
            self.seek(Playback { time: start + (time - start) % (end - start), playing: true });
        } else {
            self.seek(Playback::paused_at(end));
        }
        time >= end
    }

    pub(super) fn find_ghosts(&mut self) {
        self.ghosts = [None, None];
        let Some(work) = self.work.as_ref().filter(|_| !self.playback.playing) else { return };
        let (keys, frame) = (work.project().keys(), self.frame());
        let before = keys.partition_point(|key| key.frame() < frame).checked_sub(1).map(|index| &keys[index]);
        let after = keys.get(keys.partition_point(|key| key.frame() <= frame));
        let round = [keys.last(), keys.first()].map(|key| key.filter(|_| work.project().is_looping()));
        self.ghosts = [before.or(round[0]), after.or(round[1])].map(|key| {
            let mut pose: Vec<Transform> = self.base.clone();
            let time = work.project().time_of(key.filter(|key| key.frame() != frame)?.frame());
            work.animation().sample_timeline(time, &mut pose, &mut []);
            Some(Arc::from(pose))
        });
        if self.ghosts[0] == self.ghosts[1] {
            self.ghosts[usize::from(before.is_some())] = None;
        }
    }

    /// The pinned balls.
    pub(super) fn pinned(&self) -> Vec<Ball> {
        self.body.iter().flat_map(Body::pins).map(|(ball, _)| ball).collect()
    }
}
