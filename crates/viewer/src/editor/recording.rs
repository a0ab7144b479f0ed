//! Recording a take: the timeline plays, and what the pointer does to the body is written down.

use glam::Vec3;
use pose_keyframer::internal::{Edit, Handling, Recorder};
use spring_rig::Ball;

use super::body::Body;
use super::document::{Document, Selection};
use super::grip::Grip;
use super::playhead::Playback;
use super::work::Work;
use super::{Editor, Motion};

pub struct Recording {
    recorder: Recorder,
    /// The frame on which the take starts.
    pub start: u32,
    /// Until a joint is taken, the timeline waits.
    pub is_rolling: bool,
    /// Seconds. A take over a loop of keys or takes ends with that loop, as a longer one would stretch it.
    pub end: Option<f64>,
    /// For undo, or for when nothing comes of it.
    before: Document,
    /// Those given since the last frame.
    shoves: Vec<Handling>,
}

impl Recording {
    pub(super) fn note_shove(&mut self, ball: Ball, impulse: Vec3) {
        self.shoves.push(Handling::Shove { ball, impulse: impulse.into() });
    }
}

impl Editor {
    pub fn recording(&self) -> Option<&Recording> {
        self.recording.as_ref()
    }

    pub(super) fn is_rolling(&self) -> bool {
        self.recording.as_ref().is_some_and(|recording| recording.is_rolling)
    }

    pub(super) fn arm(&mut self) {
        self.land();
        let before = self.document.clone();
        let Some(work) = &before.work else { return };
        // A take is played over the project, so the pose that it starts from has to be in it.
        let is_blank = !work.is_animated() && work.project().base().is_none();
        if (is_blank || before.is_posed && !before.playback.playing)
            && let Err(error) = self.document.key()
        {
            return self.complain(error);
        }
        let (Some(work), Some(body), Some(was)) = (&self.document.work, &mut self.document.body, &before.body) else {
            return;
        };
        // Keying has restored the tone and calmed the wind, but the take is to have them.
        let (project, settings) = (work.project(), was.settings());
        body.configure(settings).expect("these settings were accepted before");
        let starts_over = before.playback.playing || before.frame() >= work.last_frame();
        let start = if starts_over { 0 } else { before.frame() };
        let has_lap = |work: &Work| work.project().keys().len() > 1 || work.has_playing_takes();
        let has_loop = project.is_looping() && before.cast().flat_map(|member| &member.work).any(has_lap);
        let recorder =
            Recorder::new(project, &body.rig, start, settings.mode, settings.plant_feet).with_collide(settings.collide);
        let (end, time) = (has_loop.then(|| work.duration()), project.time_of(start));
        let outcome = work.suppose(Edit::Loop(has_loop));
        self.document.show(Playback::paused_at(time));
        self.recording = Some(Recording { recorder, start, is_rolling: false, end, before, shoves: Vec::new() });
        (self.motion, self.notice) = (Motion::Held, None);
        self.follow(f32::INFINITY);
        self.report(outcome);
    }

    pub(super) fn start_rolling(&mut self) {
        if let Some(recording) = &mut self.recording {
            (recording.is_rolling, self.motion) = (true, Motion::Stirred);
            self.document.seek(Playback { playing: true, ..self.document.playback() });
        }
    }

    /// Writes down what is held as the playhead now stands.
    pub(super) fn write_down(&mut self) {
        let grip: Option<&Grip> = self.grip().or(self.landing.as_ref().map(|(grip, _)| grip));
        let Some(body) = &self.document.body else { return };
        let blocked_at = self.document.balls().filter(|_| body.is_blocked());
        let mut held: Vec<Handling> = grip.into_iter().flat_map(|grip| grip.handlings(blocked_at)).collect();
        held.extend(body.conditions(self.document.place()));
        let is_free = |ball: &_| grip.is_none_or(|grip| !grip.pulls(*ball));
        held.extend(self.document.pinned().into_iter().filter(is_free).map(Handling::Pin));
        let time = self.document.playback.time;
        let Some(recording) = &mut self.recording else { return };
        held.append(&mut recording.shoves);
        recording.recorder.record(time, &held);
        if recording.end.is_some_and(|end| time >= end) {
            self.finish_take();
        }
    }

    /// Keeps the take, if anything was moved, and plays it back.
    pub(super) fn finish_take(&mut self) {
        let (Some(Recording { recorder, start, before, .. }), Some(mut work)) =
            (self.stop_recording(), self.document.work.clone())
        else {
            return;
        };
        let takes = work.project().takes();
        let is_free = |name: &String| takes.iter().all(|take| take.name() != name);
        let name = (takes.len() + 1..).map(|number| format!("Take {number}")).find(is_free).unwrap_or_default();
        let Some(take) = recorder.finish(&name) else { return self.restore(before) };
        let (selection, lap) = (Selection::Take(takes.len()), work.last_frame());
        let mut outcome = work.apply(Edit::AddTake(take));
        // Or a clip that loops underneath would be cut off in mid-stride.
        if work.project().base().is_some() && work.project().is_looping() && (1..work.last_frame()).contains(&lap) {
            outcome = outcome.and_then(|_| work.apply(Edit::Length(Some(work.last_frame().next_multiple_of(lap)))));
        }
        if let Err(error) = outcome {
            self.restore(before);
            return self.complain(error);
        }
        let time = work.project().time_of(start);
        (self.document.work, self.document.selection) = (Some(work), selection);
        self.record(before);
        // The wind and the tone are in the take now, and would otherwise act twice.
        self.document.body.iter_mut().for_each(Body::reset);
        self.document.keep_time();
        self.document.show(Playback { time, playing: true });
        (self.motion, self.is_behind, self.progress.has_played) = (Motion::Stirred, true, true);
    }

    pub(super) fn discard_take(&mut self) {
        if let Some(recording) = self.stop_recording() {
            self.restore(recording.before);
        }
    }

    fn stop_recording(&mut self) -> Option<Recording> {
        self.recording.as_ref()?;
        self.let_go();
        self.recording.take()
    }
}
