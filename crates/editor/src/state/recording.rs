//! Recording a take: the timeline plays, and all that is applied to the document's world is logged.

use anyhow::Result;
use glam::Vec2;
use humanoid::Pose;
use pose_keyframer::{Edit, Recorder, Take};
use world::Cue;

use super::company::Talk;
use super::document::{Document, Selection};
use super::playhead::Playback;
use super::walking::Outing;
use super::{Editor, Member, Motion};

pub struct Recording {
    pub(super) recorder: Recorder,
    /// The frame on which the take starts.
    pub start: u32,
    /// Until a joint is taken or a cue is given, the timeline waits.
    pub is_rolling: bool,
    /// Seconds. A take over a loop of keys or takes ends with that loop, as a longer one would stretch it.
    pub end: Option<f64>,
    /// If it records itself, for a walk.
    pub(super) outing: Option<Outing>,
    /// Once its character has gone to others.
    pub(super) talk: Option<Talk>,
    /// The poses that a tracker has given, each with its frame. They become keys under the take.
    pub(super) tracked: Vec<(u32, Pose)>,
    /// For undo, or for when nothing comes of it.
    before: Document,
    /// The frames, or the part of one, that have passed and have not been stepped.
    owed: f64,
    /// Where the pointer was in the last frame.
    pointer: Option<Vec2>,
}

impl Recording {
    /// The edits that would keep the take, were it to end now.
    pub(super) fn so_far(&self, document: &Document) -> Vec<(usize, Edit)> {
        let take = self.recorder.clone().finish("Unfinished take", self.start);
        [document.edits_for_tracked(&self.tracked), take.map(|take| document.edits_for(take)).unwrap_or_default()]
            .concat()
    }
}

impl Document {
    /// Those that it met need a pose of their own under it.
    fn edits_for(&self, take: Take) -> Vec<(usize, Edit)> {
        let Some(work) = &self.work else { return Vec::new() };
        let blank = take.partners().filter_map(|name| self.role_of(name)).filter(|&role| !work.moves(role));
        let key = |role: usize| work.animation().key(role, take.start(), &self.members[role].base, &[], true);
        let keys: Vec<_> = blank.map(|role| (role, Edit::Key(key(role)))).collect();
        keys.into_iter().chain([(work.selected, Edit::AddTake(take))]).collect()
    }
}

impl Editor {
    pub fn recording(&self) -> Option<&Recording> {
        self.recording.as_ref()
    }

    pub(super) fn is_rolling(&self) -> bool {
        self.recording.as_ref().is_some_and(|recording| recording.is_rolling)
    }

    pub(super) fn arm(&mut self, outing: Option<Outing>) {
        self.arm_with(outing, Vec::new());
    }

    /// `others` is the rest of the cast's part of the opening.
    pub(super) fn arm_with(&mut self, outing: Option<Outing>, others: Vec<Cue>) {
        self.land();
        let before = self.document.clone();
        if let Err(error) = self.start_recording(before.clone(), outing, others) {
            self.give_up_take(before);
            self.complain(error);
        }
    }

    fn start_recording(&mut self, before: Document, outing: Option<Outing>, others: Vec<Cue>) -> Result<()> {
        self.document.key_for_take()?;
        // Keying has restored the tone and calmed the wind, but the take is to have them.
        self.document.body.iter_mut().zip(&before.body).for_each(|(body, was)| body.settings = was.settings);
        let (Some(work), Some(was)) = (&self.document.work, &before.work) else { return Ok(()) };
        let starts_over = outing.is_none() && (before.playback.playing || before.frame() >= work.last_frame());
        let start = if starts_over { work.first_frame() } else { before.frame().max(work.first_frame()) };
        let has_lap = was.has_any_take() || was.parts().iter().any(|part| part.lanes().any(|(_, keys)| keys.len() > 1));
        let has_loop = work.project().is_looping() && has_lap && outing.is_none();
        let (end, time) = (has_loop.then(|| work.end()), work.project().time_of(start));
        work.suppose(work.selected, Edit::Loop(has_loop))?;
        self.document.members.iter_mut().for_each(|member| member.is_posed = false);
        self.document.show(Playback::paused_at(time));
        self.document.share();

        let seed = self.troupe.seed();
        let opening = self.troupe.of_mut(&self.document).map(|actor| actor.restart(seed)).unwrap_or_default();
        let recorder = self.document.start_take(seed, self.troupe.shelf.repertoire(), [opening, others].concat())?;
        self.troupe.voice.fall_silent();
        self.recording = Some(Recording {
            recorder,
            start,
            is_rolling: false,
            end,
            outing,
            talk: None,
            tracked: Vec::new(),
            before,
            owed: 0.0,
            pointer: None,
        });
        (self.motion, self.notice) = (Motion::Held, None);
        self.follow(f32::INFINITY);
        Ok(())
    }

    pub(super) fn start_rolling(&mut self) {
        if let Some(recording) = &mut self.recording {
            (recording.is_rolling, self.motion) = (true, Motion::Stirred);
            self.document.move_playhead(Playback { playing: true, ..self.document.playback() });
        }
    }

    /// While a take is recorded, the selected character's body language is the document's too.
    pub(super) fn record_cue(&mut self, cue: Cue) -> Result<()> {
        let Some(recording) = &mut self.recording else { return Ok(()) };
        self.document.apply(cue, Some(&mut recording.recorder))
    }

    /// Steps whole frames, as the replay will: a performer draws its dice in the order of its steps.
    pub(super) fn roll_take(&mut self, dt: f32) {
        /// Frames. A display at the project's own rate then steps once each time, whatever its jitter.
        const EARLY: f64 = 0.25;
        let (Some(recording), Some(fps)) = (&mut self.recording, self.document.project().map(|project| project.fps()))
        else {
            return;
        };
        recording.owed += f64::from(dt) * fps;
        let (frames, to) = ((recording.owed + EARLY) as u32, self.pointer.at);
        let from = if frames > 0 { std::mem::replace(&mut recording.pointer, to) } else { to };
        recording.owed -= f64::from(frames);
        for frame in 1..=frames {
            if self.is_rolling() {
                self.pointer.at = from.zip(to).map(|(from, to)| from.lerp(to, frame as f32 / frames as f32)).or(to);
                self.step(fps.recip() as f32);
                self.perform(fps.recip() as f32);
                let outcome = self.converse(fps.recip());
                self.report(outcome);
                let time = self.document.playback.time;
                if self.is_back(fps.recip())
                    || self.recording.as_ref().is_some_and(|it| it.end.is_some_and(|end| time >= end))
                {
                    self.finish_take();
                }
            }
        }
        self.pointer.at = to;
    }

    /// Keeps the take, if anything was moved, and plays it back. After a walk, the playhead waits at its end for the next.
    pub(super) fn finish_take(&mut self) {
        let (Some(Recording { recorder, start, outing, tracked, before, .. }), Some(mut work)) =
            (self.stop_recording(), self.document.work.clone())
        else {
            return;
        };
        let takes = work.project().takes();
        let is_free = |name: &String| takes.iter().all(|take| take.name() != name);
        let name = (takes.len() + 1..).map(|number| format!("Take {number}")).find(is_free).unwrap_or_default();
        let take = recorder.finish(&name, start);
        if take.is_none() && tracked.is_empty() {
            return self.give_up_take(before);
        }
        let selection = if take.is_some() { Selection::Take(takes.len()) } else { Selection::Nothing };
        let (lap, end) = (work.last_frame(), take.as_ref().map_or(start, |take| work.project().frames_of(take).end));
        // A character that has gone somewhere could only slide back.
        let unloop = (take.iter().any(Take::is_a_walk) || outing.is_some() || !tracked.is_empty())
            .then_some((work.selected, Edit::Loop(false)));
        let of_take = take.into_iter().flat_map(|take| self.document.edits_for(take));
        let mut edits = self.document.edits_for_tracked(&tracked).into_iter().chain(of_take).chain(unloop);
        let mut outcome = edits.try_for_each(|(role, it)| work.apply(role, it).map(drop));
        // Or a clip that loops underneath would be cut off in mid-stride.
        if work.project().base().is_some() && work.project().is_looping() && (1..work.last_frame()).contains(&lap) {
            let length = Edit::Length(Some(work.last_frame().next_multiple_of(lap)));
            outcome = outcome.and_then(|()| work.apply(work.selected, length).map(drop));
        }
        if let Err(error) = outcome {
            self.give_up_take(before);
            return self.complain(error);
        }
        let time = work.project().time_of(if outing.is_some() { end } else { start });
        (self.document.work, self.document.selection) = (Some(work), selection);
        self.record(before);
        // The wind and the tone are in the take now, and would otherwise act twice.
        self.document.members.iter_mut().for_each(Member::becalm);
        self.document.end_take();
        if !tracked.is_empty() {
            self.stop_tracking();
        }
        self.calm_after_take();
        self.document.move_playhead(Playback { time, playing: outing.is_none() });
        (0..self.document.members.len()).for_each(|role| self.document.show_member(role));
        (self.motion, self.is_behind, self.progress.has_played) = (Motion::Stirred, true, true);
    }

    pub(super) fn discard_take(&mut self) {
        if let Some(recording) = self.stop_recording() {
            self.give_up_take(recording.before);
        }
    }

    /// The character keeps its state of mind, for another try.
    fn give_up_take(&mut self, before: Document) {
        let seed = self.troupe.seed();
        self.troupe.of_mut(&self.document).into_iter().for_each(|actor| drop(actor.restart(seed)));
        self.troupe.voice.fall_silent();
        self.restore(before);
    }

    fn stop_recording(&mut self) -> Option<Recording> {
        self.recording.as_ref()?;
        self.let_go();
        self.steering = None;
        self.recording.take()
    }
}
