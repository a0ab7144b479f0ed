//! Moving the playhead.

use super::playhead::Playback;
use super::{Editor, Motion};

/// Where to put the playhead, from where it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Jump {
    Start,
    End,
    PreviousKey,
    NextKey,
    Frames(i32),
}

impl Editor {
    pub(super) fn toggle_play(&mut self) {
        let (Some(work), Playback { time, playing }) = (&self.document.work, self.document.playback()) else { return };
        if playing {
            self.go(Playback::paused_at(time));
        } else if work.last_frame() > 0 {
            let time = if self.document.frame() < work.last_frame() { time.max(work.start()) } else { work.start() };
            self.progress.has_played |= work.is_animated();
            self.go(Playback { time, playing: true });
        } else {
            self.remark("There is nothing to play yet. Key two poses with K, or choose a clip.".into());
        }
    }

    pub(super) fn jump(&mut self, jump: Jump) {
        let (Some(work), now) = (&self.document.work, self.document.frame()) else { return };
        let mut keys = self.document.keys().iter().map(|key| key.frame());
        let frame = match jump {
            Jump::Start => work.first_frame(),
            Jump::End => work.last_frame(),
            Jump::PreviousKey => keys.rfind(|&key| key < now).unwrap_or(work.first_frame().min(now)),
            Jump::NextKey => keys.find(|&key| key > now).unwrap_or(work.last_frame().max(now)),
            Jump::Frames(frames) => now.saturating_add_signed(frames),
        };
        let (time, is_key) = (work.project().time_of(frame), self.document.key_at(frame).is_some());
        self.go(Playback::paused_at(time));
        if is_key && !matches!(jump, Jump::Frames(_)) {
            self.document.selection = super::Selection::Keys(vec![frame]);
        }
    }

    /// Over a bare clip, what is posed rides along. Among keys it belongs to its frame, and is left behind.
    pub(super) fn go(&mut self, to: Playback) {
        if self.document.is_animated() {
            self.land();
        }
        let document = &self.document;
        let lost = (0..document.cast().len()).any(|role| document.would_lose_pose(role, to)).then(|| document.clone());
        let stays = document.is_posed && !document.playback.playing && !document.would_lose_pose(document.number(), to);
        if !document.is_animated() {
            self.document.seek(to);
            self.motion = Motion::Stirred;
        } else if stays {
            let member = super::Member::clone(document);
            self.document.seek(to);
            *self.document = member;
        } else {
            self.document.show(to);
            self.motion = if to.playing { Motion::Stirred } else { self.stillest() };
        }
        lost.into_iter().for_each(|before| self.keep_lost_pose(before));
        self.follow(f32::INFINITY);
    }

    fn keep_lost_pose(&mut self, before: super::Document) {
        // Just after an undo, redo leads on from this pose, and a new step would put an end to that.
        if !self.can_redo() {
            self.record(before);
            self.remark("That pose was not keyed. Undo brings it back, and K then keeps it.".to_owned());
        }
    }

    /// Comes before a pose is made: among keys, that is done on a frame that stands still.
    pub(super) fn pause_to_pose(&mut self) {
        let Playback { time, playing } = self.document.playback();
        let is_animated = self.document.work.iter().any(|work| (0..work.parts().len()).any(|role| work.animates(role)));
        if playing && is_animated && self.recording.is_none() {
            self.go(Playback::paused_at(time));
        }
    }

    /// Lets the camera trail the body for `dt` seconds.
    pub(super) fn follow(&mut self, dt: f32) {
        /// In body heights: how far the body strays before the camera follows. A clip on the spot leaves it still,
        /// and so does a keyed step or a sit.
        const LEASHES: [f32; 2] = [0.12, 0.5];
        let is_keyed = self.document.work.iter().flat_map(|work| work.parts()).all(|part| part.base().is_none());
        self.camera.follow(self.document.anchor(), LEASHES[usize::from(is_keyed)], dt);
    }
}
