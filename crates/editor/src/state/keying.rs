//! Making keys, and editing the project.

use std::mem::Discriminant;

use pose_keyframer::Error;
use pose_keyframer::{Edit, Key};
use spring_rig::Transform;

use super::body::Body;
use super::document::{Document, Selection};
use super::playhead::Playback;
use super::{Actor, Command, Editor, Motion};

/// Seconds from a new key to the next: an unhurried gesture.
const KEY_STEP: f64 = 0.5;

/// A slider or a drag on the timeline that has not been let go. All that it does is one undo step.
pub(super) struct Slide {
    pub kind: Discriminant<Command>,
    pub origin: Document,
}

impl Document {
    /// Keys what is shown, and makes that the pose under the puppet. The slump and the lean are then in the pose, so the
    /// tone comes back and the wind drops.
    pub(super) fn key(&mut self) -> Result<(), Error> {
        let (frame, pins) = (self.frame(), self.pinned());
        let (Some(work), Some(body)) = (&mut self.work, &self.body) else { return Ok(()) };
        // A key is made net of the trail that follow-through will add. A new key's trail is not the one shown now.
        if work.project().key_at(frame).is_none() {
            work.suppose(Edit::FollowThrough(0.0))?;
        }
        let key = work.animation().key(frame, &self.pose, &self.weights, &pins, body.settings().plant_feet);
        work.resume()?;
        self.selection = Selection::of_keys(work.apply(Edit::Key(key))?);
        self.body.iter_mut().for_each(Body::reset);
        self.show_unchanged(self.playback.time);
        Ok(())
    }

    /// Whether a character has been posed that has neither key nor take. That pose is all the work on it.
    pub(super) fn has_lone_pose(&self) -> bool {
        self.cast().any(|member| member.is_posed && !member.is_animated())
    }

    /// The key that saving would make of this character's lone pose.
    pub(super) fn lone_key(&self) -> Option<Key> {
        let (work, body) =
            self.work.as_ref().zip(self.body.as_ref()).filter(|_| self.is_posed && !self.is_animated())?;
        Some(work.animation().key(self.frame(), &self.pose, &self.weights, &self.pinned(), body.settings().plant_feet))
    }

    /// A take is played over the project, so the pose that it starts from has to be in it.
    pub(super) fn key_for_take(&mut self) -> Result<(), Error> {
        let is_blank = self.work.as_ref().is_some_and(|work| !work.is_animated() && work.project().base().is_none());
        if is_blank || self.is_posed && !self.playback.playing { self.key() } else { Ok(()) }
    }

    /// Keys those of the other characters that have been posed and that `is_due`.
    pub(super) fn key_others(&mut self, is_due: fn(&Document) -> bool) -> Result<(), Error> {
        self.others.iter_mut().filter(|other| other.is_posed && is_due(other)).try_for_each(Document::key)
    }

    /// Moves the playhead, and keeps the pose that is shown.
    fn show_unchanged(&mut self, time: f64) {
        let (pose, weights) = (self.pose.clone(), self.weights.clone());
        self.show(Playback::paused_at(time));
        self.base.clone_from(&pose);
        (self.pose, self.weights) = (pose, weights);
        if let Some((body, pose)) = self.body_mut() {
            body.move_pins(pose);
        }
    }

    fn move_on(&mut self) {
        let (Some(work), now) = (&self.work, self.frame()) else { return };
        let project = work.project();
        let next_key = project.keys().iter().map(|key| key.frame()).find(|&key| key > now);
        let clip_end = project.base().map(|_| work.last_frame()).filter(|&end| end > now);
        let next = next_key.into_iter().chain(clip_end).fold(now + project.frame_at(KEY_STEP).max(1), u32::min);
        if work.end_of_keys() == Some(now) {
            self.show_unchanged(project.time_of(next));
        } else {
            self.show(Playback::paused_at(project.time_of(next)));
        }
    }

    pub(super) fn edit(&mut self, edit: Edit) -> Result<(), Error> {
        let Some(work) = &mut self.work else { return Ok(()) };
        let placed = work.apply(edit)?;
        let project = work.project();
        self.selection = match &self.selection {
            _ if !placed.is_empty() => Selection::of_keys(placed),
            kept if kept.take().is_some_and(|take| take < project.takes().len()) => kept.clone(),
            other => {
                Selection::of_keys(other.keys().iter().copied().filter(|&key| project.key_at(key).is_some()).collect())
            }
        };
        self.keep_time();
        Ok(())
    }

    /// Stretches the keys of every character about the first of them all, so that they stay in step.
    fn stretch_cast(&mut self, factor: f64) -> Result<(), Error> {
        let frames = |member: &Document| -> Vec<u32> {
            member.project().into_iter().flat_map(|project| project.keys()).map(|key| key.frame()).collect()
        };
        let start = self.cast().flat_map(frames).min().unwrap_or(0);
        let stretch = |member: &mut Document| {
            let keys = frames(member);
            let by = (f64::from(keys.first().map_or(0, |first| first - start)) * (factor - 1.0)).round() as i64;
            member.edit(Edit::Retime { keys, factor })?;
            member.edit(Edit::Move { keys: frames(member), by })
        };
        for other in &mut self.others {
            stretch(other)?;
            if !other.is_posed && other.is_animated() {
                other.show(other.playback);
            }
        }
        stretch(self)?;
        let length = self.project().and_then(|project| project.length());
        self.edit(Edit::Length(length.map(|length| (f64::from(length) * factor).round() as u32)))
    }
}

impl Editor {
    pub fn can_paste(&self) -> bool {
        !self.clipboard.is_empty()
    }

    pub(super) fn key_pose(&mut self) {
        self.land();
        // The body must have been stepped over the very frame that is keyed.
        if self.document.playback.playing {
            self.document.seek(Playback::paused_at(self.document.playback.time));
            self.motion = Motion::Stirred;
        }
        if self.motion == Motion::Stirred {
            let outcome = self.document.step(f32::EPSILON);
            self.report(outcome);
        }
        if self.attempt(|document| document.key_others(|_| true).and_then(|()| document.key())) {
            self.document.keep_time();
            self.document.move_on();
            self.motion = self.stillest();
            self.follow(f32::INFINITY);
            if self.actor().is_some_and(Actor::is_acting) {
                self.remark("The key holds the pose without the acting. To keep that, record a take with T.".into());
            }
        }
    }

    /// Shows this pose, to be posed further and keyed.
    pub(super) fn pose_as(&mut self, pose: Vec<Transform>, weights: Option<Vec<Vec<f32>>>) {
        self.stand_still();
        self.begin_edit(true);
        let outcome = self.document.take_pose(pose);
        self.report(outcome);
        weights.into_iter().for_each(|weights| self.document.weights = weights);
        self.note_posing();
    }

    /// Comes after the body or the face has been changed, within the same undo step.
    pub(super) fn note_posing(&mut self) {
        let is_playing = self.document.playback.playing;
        self.document.is_posed |= self.recording.is_none();
        if self.options.auto_key && !is_playing && self.recording.is_none() {
            let outcome = self.document.key();
            self.report(outcome);
            self.is_behind = true;
        }
    }

    /// Makes one undo step of the edits, or none of them and a complaint. Says which.
    pub(super) fn edit(&mut self, edits: impl IntoIterator<Item = Edit>) -> bool {
        let is_made = self.attempt(|document| edits.into_iter().try_for_each(|edit| document.edit(edit)));
        self.refresh();
        is_made
    }

    /// A change that leaves the project as it was is no undo step.
    pub(super) fn attempt(&mut self, change: impl FnOnce(&mut Document) -> Result<(), Error>) -> bool {
        self.let_go();
        let before = self.document.clone();
        let outcome = change(&mut self.document);
        let is_made = outcome.is_ok();
        if !is_made {
            self.restore(before);
        } else if before.whole() != self.document.whole() || before.is_posed != self.document.is_posed {
            self.record(before);
        }
        self.report(outcome);
        self.is_behind = true;
        is_made
    }

    /// Shows the edited project at the playhead, unless a pose is being made there.
    pub(super) fn refresh(&mut self) {
        let playback = self.document.playback();
        if playback.playing || self.document.is_posed {
            self.document.find_ghosts();
        } else {
            self.document.show(playback);
            self.motion = self.stillest();
        }
    }

    /// Starts an undo step, unless this command made the last one and has not been let go.
    pub(super) fn begin_slide(&mut self, kind: Discriminant<Command>) {
        self.let_go();
        if self.slide.as_ref().is_none_or(|slide| slide.kind != kind) {
            self.record(self.document.clone());
            self.slide = Some(Slide { kind, origin: self.document.clone() });
        }
        self.motion = Motion::Stirred;
    }

    /// Edits the project as it was when the slide began, so that a key which is dragged across another spares it.
    pub(super) fn slide_edit(&mut self, kind: Discriminant<Command>, edit: impl FnOnce(Vec<u32>) -> Edit) {
        self.begin_slide(kind);
        let Some(Slide { origin, .. }) = &self.slide else { return };
        let (keys, playhead) = (origin.selection.keys().to_vec(), origin.frame());
        let mut edited =
            Document { work: origin.work.clone(), selection: origin.selection.clone(), ..self.document.clone() };
        let carried = keys.binary_search(&playhead).ok().filter(|_| !edited.playback.playing);
        if let Err(error) = edited.edit(edit(keys)) {
            return self.complain(error);
        }
        // The playhead rides on its key, so that the pose in view stays.
        if let Some((project, &frame)) =
            carried.and_then(|index| edited.project().zip(edited.selection.keys().get(index)))
        {
            edited.playback.time = project.time_of(frame);
        }
        (self.document, self.is_behind) = (edited, true);
        self.refresh();
    }

    pub(super) fn select_all(&mut self) {
        let keys = self.document.project().into_iter().flat_map(|project| project.keys());
        self.document.selection = Selection::of_keys(keys.map(|key| key.frame()).collect());
    }

    pub(super) fn delete(&mut self) {
        match self.document.selection.clone() {
            Selection::Nothing => {}
            Selection::Keys(keys) => drop(self.edit([Edit::Delete(keys)])),
            Selection::Tag(..) => self.delete_tag(),
            Selection::Take(take) => {
                self.edit([Edit::RemoveTake(take)]);
                self.document.selection = Selection::Nothing;
            }
        }
    }

    pub(super) fn copy(&mut self) {
        let (Some(project), Selection::Keys(keys)) = (self.document.project(), &self.document.selection) else {
            return;
        };
        self.clipboard = keys.iter().filter_map(|&frame| project.key_at(frame).cloned()).collect();
    }

    /// Leaves the playhead where another copy would follow on.
    pub(super) fn paste(&mut self) {
        self.land();
        self.go(Playback::paused_at(self.document.playback.time));
        let paste = Edit::Paste { keys: self.clipboard.clone(), at: self.document.frame() };
        if !self.can_paste() || !self.edit([paste]) {
            return;
        }
        if let (Some(project), Some(&last)) = (self.document.project(), self.document.selection.keys().last()) {
            self.document.show(Playback::paused_at(project.time_of(last)));
            self.document.move_on();
        }
    }

    /// Stretches the selected keys or, unless several are selected, the whole animation.
    pub(super) fn scale_time(&mut self, factor: f64) {
        let (Some(project), selected) = (self.document.project(), self.document.selection.keys()) else { return };
        if (2..project.keys().len()).contains(&selected.len()) {
            self.edit([Edit::Retime { keys: selected.to_vec(), factor }]);
        } else {
            self.attempt(|document| document.stretch_cast(factor));
            self.refresh();
        }
    }
}
