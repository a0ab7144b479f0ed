//! Where a document's playhead is, and so which pose lies under each character.

use std::sync::Arc;

use super::body::partner;
use super::document::Document;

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

    /// Whether moving the playhead there would take back what has been posed of one character. Past a run of keys, where
    /// the next would be added, all frames are alike.
    pub(super) fn would_lose_pose(&self, role: usize, to: Playback) -> bool {
        let Some(work) = self.work.as_ref().filter(|work| work.animates(role)) else { return false };
        let (from, frame) = (self.frame(), work.project().frame_at(to.time));
        let stays = frame == from || work.end_of_keys(role).is_some_and(|end| from.min(frame) > end);
        self.members[role].is_posed && !self.playback.playing && (to.playing || !stays)
    }

    /// As [`Document::show`], and with full tone and the pose that the model opened in.
    pub(super) fn restart(&mut self, to: Playback) {
        let selected = self.number();
        self.restart_member(selected);
        self.show(to);
    }

    pub(super) fn restart_member(&mut self, role: usize) {
        let member = &mut self.members[role];
        member.base = member.model.still_pose.clone();
        member.becalm();
    }

    /// Shows a frame, with nothing posed over the selected character.
    pub(super) fn show(&mut self, to: Playback) {
        self.is_posed = false;
        self.go(to, true);
    }

    /// Changes the selected character's base pose, and leaves its body to follow at the next step.
    pub(super) fn seek(&mut self, to: Playback) {
        self.go(to, false);
    }

    /// What has been posed of another character stays on its frame or, over a bare clip, rides along.
    fn go(&mut self, to: Playback, shows_selected: bool) {
        let lost: Vec<bool> = (0..self.members.len()).map(|role| self.would_lose_pose(role, to)).collect();
        let plays_on = self.playback.playing && to.playing;
        self.move_playhead(to);
        for (role, is_lost) in lost.into_iter().enumerate() {
            let (is_posed, is_animated) = (self.members[role].is_posed, self.work.iter().any(|it| it.animates(role)));
            let is_selected = role == self.number();
            let shows = if is_selected { shows_selected } else { is_lost || !is_posed && !plays_on };
            if shows {
                self.show_member(role);
            } else if is_selected || plays_on || !is_animated {
                self.sample(role);
            }
        }
    }

    /// Leaves every pose as it is.
    pub(super) fn move_playhead(&mut self, to: Playback) {
        let Some(project) = self.project() else { return };
        self.playback = if to.playing { to } else { Playback::paused_at(project.time_of(project.frame_at(to.time))) };
        self.find_ghosts();
    }

    /// With nothing posed over it. Paused, it has the pins and links of the key before, ready to be keyed again.
    pub(super) fn show_member(&mut self, role: usize) {
        self.sample(role);
        let (frame, member) = (self.frame(), &mut self.members[role]);
        member.set_pose(member.base.clone());
        member.is_posed = false;
        let (Some(work), Some(body), false) = (&self.work, &mut member.body, self.playback.playing) else { return };
        let keys = work.parts()[role].keys();
        let (before, after) = keys.split_at(keys.partition_point(|key| key.frame() <= frame));
        if let Some(key) = before.last() {
            body.hold_as_keyed(key, key.frame() == frame, after.first().map(Arc::as_ref), &member.pose.bones);
            let is_here = |name: &str| work.parts().iter().any(|part| part.name() == name);
            body.holds.retain(|hold| partner(hold).is_none_or(|(name, _)| is_here(name)));
        }
    }

    fn sample(&mut self, role: usize) {
        let Some(work) = self.work.as_ref().filter(|work| work.moves(role)) else { return };
        let (project, Playback { time, playing }) = (work.project(), self.playback);
        // The next pose is made from the last key's, and not from wherever the loop has come round to.
        let is_beyond = !playing && project.is_looping() && self.frame() >= work.last_frame();
        let time = work.end_of_keys(role).filter(|_| is_beyond).map_or(time, |end| project.time_of(end));
        self.members[role].base = work.animation().body_pose(role, time);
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
        let (keys, frame) = (work.project().lane(self.lane), self.frame());
        let before = keys.partition_point(|key| key.frame() < frame).checked_sub(1).map(|index| &keys[index]);
        let after = keys.get(keys.partition_point(|key| key.frame() <= frame));
        let round = [keys.last(), keys.first()].map(|key| key.filter(|_| work.project().is_looping()));
        self.ghosts = [before.or(round[0]), after.or(round[1])].map(|key| {
            let time = work.project().time_of(key.filter(|key| key.frame() != frame)?.frame());
            Some(Arc::from(work.animation().body_pose(self.number(), time).bones))
        });
        if self.ghosts[0] == self.ghosts[1] {
            self.ghosts[usize::from(before.is_some())] = None;
        }
    }
}
