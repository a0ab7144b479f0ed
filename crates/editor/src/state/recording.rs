//! Recording a take: the timeline plays, and what the pointer and the cues do to the body is written down.

use anyhow::Result;
use glam::{Vec2, Vec3};
use pose_keyframer::{Cue, Edit, Handling, Recorder, Take};
use spring_rig::Ball;

use super::body::Body;
use super::document::{Document, Selection};
use super::grip::Grip;
use super::playhead::Playback;
use super::work::Work;
use super::{Editor, Motion, is_setting};

pub struct Recording {
    recorder: Recorder,
    /// The frame on which the take starts.
    pub start: u32,
    /// Until a joint is taken or a cue is given, the timeline waits.
    pub is_rolling: bool,
    /// Seconds. A take over a loop of keys or takes ends with that loop, as a longer one would stretch it.
    pub end: Option<f64>,
    /// For undo, or for when nothing comes of it.
    before: Document,
    /// Those given since the last frame.
    shoves: Vec<Handling>,
    /// The frames, or the part of one, that have passed and have not been stepped.
    owed: f64,
    /// Where the pointer was in the last frame.
    pointer: Option<Vec2>,
}

impl Recording {
    /// The take, were it to end now.
    pub(super) fn so_far(&self) -> Option<Take> {
        self.recorder.clone().finish("Unfinished take")
    }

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
        if let Err(error) = self.document.key_for_take() {
            return self.complain(error);
        }
        let (Some(work), Some(body), Some(was)) = (&self.document.work, &mut self.document.body, &before.body) else {
            return;
        };
        // Keying has restored the tone and calmed the wind, but the take is to have them.
        let (project, settings) = (work.project(), was.settings());
        body.configure(settings).expect("these settings were accepted before");
        let starts_over = before.playback.playing || before.frame() >= work.last_frame();
        let start = if starts_over { work.first_frame() } else { before.frame().max(work.first_frame()) };
        let has_lap = |work: &Work| work.project().keys().len() > 1 || work.has_playing_takes();
        let has_loop = project.is_looping() && before.cast().flat_map(|member| &member.work).any(has_lap);
        let seed = self.troupe.seed();
        let mut recorder = Recorder::new(project, &body.rig, start, settings.mode, settings.plant_feet)
            .with_collide(settings.collide)
            .with_performer(seed, self.troupe.shelf.repertoire());
        let (end, time) = (has_loop.then(|| work.end()), project.time_of(start));
        let outcome = work.suppose(Edit::Loop(has_loop));
        self.document.show(Playback::paused_at(time));
        let actor = self.troupe.of_mut(&self.document);
        let opened = actor.map_or(Ok(()), |actor| actor.open_take(seed, &mut recorder, &mut self.document));
        self.troupe.voice.fall_silent();
        let (shoves, owed, pointer) = Default::default();
        self.recording = Some(Recording { recorder, start, is_rolling: false, end, before, shoves, owed, pointer });
        (self.motion, self.notice) = (Motion::Held, None);
        self.follow(f32::INFINITY);
        self.report(opened.and(outcome.map_err(Into::into)));
    }

    pub(super) fn start_rolling(&mut self) {
        if let Some(recording) = &mut self.recording {
            (recording.is_rolling, self.motion) = (true, Motion::Stirred);
            self.document.seek(Playback { playing: true, ..self.document.playback() });
        }
    }

    /// Comes after the selected character's performer has taken a cue from the user.
    pub(super) fn note_cue(&mut self, cue: Cue) {
        if !is_setting(&cue) {
            self.start_rolling();
        }
        self.write_cue(cue);
    }

    pub(super) fn write_cue(&mut self, cue: Cue) {
        if let Some(recording) = &mut self.recording {
            recording.recorder.cue(self.document.playback.time, cue);
        }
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
                self.write_down();
            }
        }
        self.pointer.at = to;
    }

    /// Lets the performer bend the body that is being recorded, before a step of `dt` seconds.
    pub(super) fn lead(&mut self, dt: f32) -> Result<()> {
        let actor = if self.is_rolling() { self.troupe.of_mut(&self.document) } else { None };
        let Document { body, base, .. } = &mut self.document;
        actor.zip(body.as_mut()).map_or(Ok(()), |(actor, body)| actor.lead(dt, body, base))
    }

    /// Writes down what is held as the playhead now stands.
    fn write_down(&mut self) {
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
        let Some(take) = recorder.finish(&name) else { return self.give_up_take(before) };
        let (selection, lap) = (Selection::Take(takes.len()), work.last_frame());
        let mut outcome = work.apply(Edit::AddTake(take));
        // Or a clip that loops underneath would be cut off in mid-stride.
        if work.project().base().is_some() && work.project().is_looping() && (1..work.last_frame()).contains(&lap) {
            outcome = outcome.and_then(|_| work.apply(Edit::Length(Some(work.last_frame().next_multiple_of(lap)))));
        }
        if let Err(error) = outcome {
            self.give_up_take(before);
            return self.complain(error);
        }
        let time = work.project().time_of(start);
        (self.document.work, self.document.selection) = (Some(work), selection);
        self.record(before);
        // The wind and the tone are in the take now, and would otherwise act twice.
        self.document.body.iter_mut().for_each(Body::reset);
        self.calm_after_take();
        self.document.keep_time();
        self.document.show(Playback { time, playing: true });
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
        self.troupe.of_mut(&self.document).into_iter().for_each(|actor| actor.restart(seed));
        self.troupe.voice.fall_silent();
        self.restore(before);
    }

    fn stop_recording(&mut self) -> Option<Recording> {
        self.recording.as_ref()?;
        self.let_go();
        self.recording.take()
    }
}
