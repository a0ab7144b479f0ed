//! Making keys, and editing the project.

use std::mem::Discriminant;

use humanoid::Pose;
use pose_keyframer::{Edit, Error, Key, Part};

use super::document::{Document, Selection};
use super::playhead::Playback;
use super::{Command, Editor, LiveActing, Member, Motion};

/// Seconds from a new key to the next: an unhurried gesture.
const KEY_STEP: f64 = 0.5;

/// A slider or a drag on the timeline that has not been let go. All that it does is one undo step.
pub(super) struct Slide {
    pub kind: Discriminant<Command>,
    pub origin: Document,
}

impl Document {
    /// Keys what is shown of these characters, and makes that their base pose. The slump and the lean are then in the
    /// pose, so the tone comes back and the wind drops.
    pub(super) fn key(&mut self, roles: &[usize]) -> Result<(), Error> {
        let (selected, lane) = (self.number(), self.lane);
        let part = |role: usize| if role == selected { lane } else { Part::Whole };
        if let Some(work) =
            self.work.as_ref().filter(|work| lane != Part::Whole && roles.contains(&selected) && !work.moves(selected))
        {
            // The rest of the body needs a pose too.
            let rest = work.animation().key(selected, self.frame(), &self.base, &[], true);
            self.edit(Edit::Key(rest))?;
        }
        // All are made before any is put in, since one's key changes the takes that it shares.
        let keys: Vec<Vec<Key>> = roles.iter().map(|&role| self.keys_of(role, part(role))).collect::<Result<_, _>>()?;
        for (&role, keys) in roles.iter().zip(keys) {
            keys.into_iter().try_for_each(|key| self.edit_part(role, Edit::Key(key)))?;
            self.members[role].becalm();
        }
        for &role in roles {
            if part(role) == Part::Whole { self.show_unchanged(role) } else { self.show_member(role) }
        }
        self.find_ghosts();
        Ok(())
    }

    pub(super) fn keys_of(&self, role: usize, part: Part) -> Result<Vec<Key>, Error> {
        let (frame, member) = (self.frame(), &self.members[role]);
        let (Some(work), Some(body)) = (&self.work, &member.body) else { return Ok(Vec::new()) };
        // A key is made net of the trail that follow-through will add. A new key's trail is not the one shown now.
        let is_new = work.parts()[role].key_in(part, frame).is_none() && work.animates(role);
        if is_new {
            work.suppose(role, Edit::FollowThrough(0.0))?;
        }
        let keys = work.animation().keys((role, part), frame, &member.pose, &body.holds, body.settings.plant_feet);
        if is_new { work.resume().map(|()| keys) } else { Ok(keys) }
    }

    /// The characters that have been posed, and the selected one too if it is `included`.
    pub(super) fn posed(&self, included: bool) -> Vec<usize> {
        let is_due = |&role: &usize| self.members[role].is_posed || included && role == self.number();
        (0..self.members.len()).filter(is_due).collect()
    }

    /// Those that have been posed, and have neither key nor take. That pose is all the work on them.
    pub(super) fn lone_poses(&self) -> Vec<usize> {
        self.posed(false).into_iter().filter(|&role| self.work.iter().all(|work| !work.animates(role))).collect()
    }

    /// A take is played over the project, so the poses that it starts from have to be in it.
    pub(super) fn key_for_take(&mut self) -> Result<(), Error> {
        let is_blank = self.work.as_ref().is_some_and(|work| !work.moves(work.selected));
        let is_due = |role: &usize| !self.playback.playing || is_blank && *role == self.number();
        self.key(&self.posed(is_blank).into_iter().filter(is_due).collect::<Vec<_>>())
    }

    /// Keys the untouched clip on each side of the playhead that has no key, so that a correction here stays local.
    fn hold_clip(&mut self) -> Result<(), Error> {
        let Some(work) = self.work.clone().filter(|work| self.lane == Part::Whole && work.project().base().is_some())
        else {
            return Ok(());
        };
        let (project, now, role) = (work.project(), self.frame(), work.selected);
        let (step, frames) = (project.frame_at(KEY_STEP).max(1), || project.keys().iter().map(|key| key.frame()));
        let before = (now > 0 && frames().all(|key| key >= now)).then(|| now.saturating_sub(step));
        let after =
            (now < work.last_frame() && frames().all(|key| key <= now)).then(|| work.last_frame().min(now + step));
        let untouched = |frame: u32| {
            let pose = work.animation().body_pose(role, project.time_of(frame));
            work.animation().key(role, frame, &pose, &[], true)
        };
        Vec::from_iter(before.into_iter().chain(after).map(untouched))
            .into_iter()
            .try_for_each(|key| self.edit(Edit::Key(key)))
    }

    /// Takes on what is keyed at the playhead, but keeps the pose that is shown.
    fn show_unchanged(&mut self, role: usize) {
        let Member { pose, body, .. } = self.members[role].clone();
        self.show_member(role);
        self.members[role].show_again(pose, body);
    }

    fn move_on(&mut self) {
        let (Some(work), now) = (&self.work, self.frame()) else { return };
        let project = work.project();
        let next_key = self.keys().iter().map(|key| key.frame()).find(|&key| key > now);
        let clip_end = project.base().map(|_| work.last_frame()).filter(|&end| end > now);
        let next = next_key.into_iter().chain(clip_end).fold(now + project.frame_at(KEY_STEP).max(1), u32::min);
        let ends_here = |(role, _): &(usize, _)| work.end_of_keys(*role) == Some(now);
        let kept: Vec<_> = self.cast().cloned().enumerate().filter(ends_here).collect();
        self.show(Playback::paused_at(project.time_of(next)));
        for (role, Member { pose, body, .. }) in kept {
            self.show_member(role);
            self.members[role].show_again(pose, body);
        }
    }

    /// Of the selected character.
    pub(super) fn edit(&mut self, edit: Edit) -> Result<(), Error> {
        self.edit_part(self.number(), edit)
    }

    /// Has an edit name the keys of its lane.
    pub(super) fn in_lane(&self, edit: Edit) -> Edit {
        Edit::InLane(self.lane, edit.into())
    }

    pub(super) fn edit_part(&mut self, role: usize, edit: Edit) -> Result<(), Error> {
        let Some(work) = &mut self.work else { return Ok(()) };
        let placed = work.apply(role, edit)?;
        let project = work.project();
        self.selection = match &self.selection {
            _ if role == work.selected && !placed.is_empty() => Selection::of_keys(placed),
            kept if kept.take().is_some_and(|take| take < project.takes().len()) => kept.clone(),
            &Selection::Strip(index) if index < project.strips().len() => Selection::Strip(index),
            other => Selection::of_keys(
                other.keys().iter().copied().filter(|&key| project.key_in(self.lane, key).is_some()).collect(),
            ),
        };
        self.share();
        Ok(())
    }

    /// Stretches the keys of every character about the first of them all, so that they stay in step.
    fn stretch_cast(&mut self, factor: f64) -> Result<(), Error> {
        let frames = |document: &Document, (role, part): (usize, Part)| -> Vec<u32> {
            document.work.iter().flat_map(|work| work.parts()[role].lane(part)).map(|key| key.frame()).collect()
        };
        let mut lanes = Vec::from_iter((0..self.members.len()).flat_map(|role| Part::ALL.map(|part| (role, part))));
        lanes.retain(|&lane| !frames(self, lane).is_empty());
        // The keys that were placed last are selected.
        lanes.sort_by_key(|&(_, part)| part == self.lane);
        let start = lanes.iter().flat_map(|&lane| frames(self, lane)).min().unwrap_or(0);
        for lane @ (role, part) in lanes {
            let keys = frames(self, lane);
            let by = (f64::from(keys[0] - start) * (factor - 1.0)).round() as i64;
            self.edit_part(role, Edit::InLane(part, Edit::Retime { keys, factor }.into()))?;
            self.edit_part(role, Edit::InLane(part, Edit::Move { keys: frames(self, lane), by }.into()))?;
        }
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
            let outcome = self.document.step(f32::EPSILON, None, None);
            self.report(outcome);
        }
        if self.attempt(|document| document.key(&document.posed(true))) {
            self.document.move_on();
            self.motion = self.stillest();
            self.follow(f32::INFINITY);
            if self.actor().is_some_and(LiveActing::is_acting) {
                self.remark("The key holds the pose without the acting. To keep that, record a take with T.".into());
            }
        }
    }

    /// Shows this pose, to be posed further and keyed.
    pub(super) fn pose_as(&mut self, pose: Pose) {
        self.stand_still();
        self.begin_edit(true);
        self.document.take_pose(pose);
        self.note_posing();
    }

    /// Comes after the body or the face has been changed, within the same undo step.
    pub(super) fn note_posing(&mut self) {
        if self.recording.is_some() {
            return;
        }
        // Those that hold hands have been pulled along.
        let (selected, document) = (self.document.number(), &mut self.document);
        let pairs = document.links().filter_map(|(near, far)| Some([near.0, far?.0]));
        let moved: Vec<usize> = pairs.filter(|pair| pair.contains(&selected)).flatten().chain([selected]).collect();
        moved.into_iter().for_each(|role| document.members[role].is_posed = true);
        let is_trailed = std::mem::take(&mut self.pointer.has_trail);
        if (self.options.auto_key || is_trailed) && !document.playback.playing {
            if document.reaching > 0.0 {
                self.land();
            }
            let outcome = if is_trailed { self.document.hold_clip() } else { Ok(()) };
            let outcome = outcome.and_then(|()| self.document.key(&self.document.posed(true)));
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
        } else if before.whole() != self.document.whole() || before.posed(false) != self.document.posed(false) {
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
        self.document.selection = Selection::of_keys(self.document.keys().iter().map(|key| key.frame()).collect());
    }

    pub(super) fn delete(&mut self) {
        match self.document.selection.clone() {
            Selection::Nothing => {}
            Selection::Keys(keys) => drop(self.edit([self.document.in_lane(Edit::Delete(keys))])),
            Selection::Strip(index) => self.remove_strip(index),
            Selection::Tag(..) => self.delete_tag(),
            Selection::Take(take) => {
                self.edit([Edit::RemoveTake(take)]);
                self.document.selection = Selection::Nothing;
            }
        }
    }

    pub(super) fn copy(&mut self) {
        if let Selection::Keys(keys) = &self.document.selection {
            self.clipboard = keys.iter().filter_map(|&frame| self.document.key_at(frame).cloned()).collect();
        }
    }

    /// Leaves the playhead where another copy would follow on.
    pub(super) fn paste(&mut self) {
        self.land();
        self.go(Playback::paused_at(self.document.playback.time));
        self.document.lane = self.clipboard.first().map_or(self.document.lane, |key| key.part());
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
        if (2..project.lanes().map(|(_, keys)| keys.len()).sum()).contains(&selected.len()) {
            self.edit([self.document.in_lane(Edit::Retime { keys: selected.to_vec(), factor })]);
        } else {
            self.attempt(|document| document.stretch_cast(factor));
            self.refresh();
        }
    }
}
