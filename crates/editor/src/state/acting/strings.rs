//! Tapping, holding and dragging a string.

use anyhow::Result;
use glam::Vec3;
use spring_rig::Ball;
use world::Action;

use super::actor::{ALONE, alone};
use super::pull;
use crate::state::Editor;

/// Seconds. A key or a button that is down for longer is held, not tapped.
const TAP: f32 = 0.35;
/// Seconds, and the steps in them, for which a string is tried out to see where its handle goes.
const REHEARSAL: (f32, u8) = (1.5, 45);

/// A string whose key, button or handle is down.
pub(super) struct Held {
    string: String,
    amount: f32,
    /// `None` until a frame has passed, since that frame's time lay before the press.
    seconds: Option<f32>,
    is_dragged: bool,
}

/// The ball by which the string that was last pulled can be worked in the scene.
pub struct Handle {
    pub string: String,
    pub ball: Ball,
    /// In scene space: how far the whole string takes the ball.
    pub stroke: Vec3,
}

impl Editor {
    pub fn handle(&self) -> Option<&Handle> {
        self.troupe.handle.as_ref()
    }

    pub(super) fn press_string(&mut self, string: String, amount: f32) -> Result<()> {
        let stays = self.length_of(&string)?.is_none();
        if stays && self.actor().is_some_and(|actor| actor.performer().amount(&string) > 0.0) {
            return self.cue(Action::Release { release: string });
        }
        self.cue(pull(&string, amount, None))?;
        self.hold(Held { string, amount, seconds: None, is_dragged: false });
        Ok(())
    }

    pub(super) fn work_string(&mut self, string: String, amount: f32) -> Result<()> {
        let amount = (100.0 * amount.clamp(0.0, 1.0)).round() / 100.0;
        if self.troupe.held.iter().any(|held| held.is_dragged && held.string == string && held.amount == amount) {
            return Ok(());
        }
        self.cue(pull(&string, amount, Some(f32::INFINITY)))?;
        self.hold(Held { string, amount, seconds: None, is_dragged: true });
        Ok(())
    }

    /// What was tapped plays on, and so does a posture that was dragged. What was held is let go.
    pub(super) fn lift_string(&mut self, string: &str) -> Result<()> {
        let Some(held) = self.troupe.held.extract_if(.., |held| held.string == string).last() else { return Ok(()) };
        let (Held { string, amount, .. }, seconds) = (&held, held.seconds.unwrap_or(0.0));
        match self.length_of(string)? {
            None if held.is_dragged && *amount > 0.0 => Ok(()),
            _ if held.is_dragged => self.cue(Action::Release { release: held.string }),
            _ if seconds <= TAP => Ok(()),
            // A slow click must not cut a gesture short.
            Some(length) if seconds < length => self.cue(pull(string, *amount, Some(length - seconds))),
            _ => self.cue(Action::Release { release: held.string }),
        }
    }

    /// The window will not hear of the keys coming up.
    pub(in crate::state) fn lift_strings(&mut self) {
        let strings: Vec<String> = self.troupe.held.iter().map(|held| held.string.clone()).collect();
        let outcome = strings.iter().try_for_each(|string| self.lift_string(string));
        self.report(outcome);
    }

    /// Keeps a gesture going once its key has been down for longer than a tap.
    pub(super) fn sustain(&mut self, dt: f32) -> Result<()> {
        let mut due = Vec::new();
        for held in self.troupe.held.iter_mut().filter(|held| !held.is_dragged) {
            let (before, now) = held.seconds.map_or((0.0, 0.0), |before| (before, before + dt));
            held.seconds = Some(now);
            due.extend((before <= TAP && now > TAP).then(|| (held.string.clone(), held.amount)));
        }
        for (string, amount) in due {
            if self.length_of(&string)?.is_some() {
                self.cue(pull(&string, amount, Some(f32::INFINITY)))?;
            }
        }
        Ok(())
    }

    /// `None` for a string that stays.
    fn length_of(&self, string: &str) -> Result<Option<f32>> {
        Ok(self.shelf().repertoire().string(string)?.duration())
    }

    fn hold(&mut self, held: Held) {
        if self.handle().is_none_or(|handle| handle.string != held.string) {
            self.troupe.handle = self.rehearse(&held.string);
        }
        self.troupe.held.retain(|other| other.string != held.string);
        self.troupe.held.push(held);
    }

    /// Plays the string in a spare world, and takes its handle's furthest excursion.
    fn rehearse(&self, string: &str) -> Option<Handle> {
        let (repertoire, character) = (self.shelf().repertoire(), self.document.model.humanoid().ok()?);
        let (ball, mut world) = (repertoire.string(string).ok()?.handle()?, alone(character, repertoire, 0));
        world.set_base(ALONE, &self.document.pose).ok()?;
        world.apply(ALONE, pull(string, 1.0, Some(f32::INFINITY))).ok()?;
        let (home, mut stroke) = (self.document.balls()?[ball as usize], Vec3::ZERO);
        for _ in 0..REHEARSAL.1 {
            world.step(REHEARSAL.0 / f32::from(REHEARSAL.1)).ok()?;
            let way = Vec3::from(world.ball(ALONE, ball)) - home;
            stroke = if way.length() > stroke.length() { way } else { stroke };
        }
        Some(Handle { string: string.to_owned(), ball, stroke })
    }
}
