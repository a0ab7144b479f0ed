//! The viewer's state, and what every click and command does to it. Nothing here knows of a window.
//!
//! [`Input`] and [`Command`] go in, [`Editor::advance`] lets time pass, and the panels and the stage only read.

mod body;
mod camera;
mod command;
mod document;
mod gesture;
mod grip;
mod hints;
mod history;
mod knee;
mod model;
mod opening;
mod picking;
mod stillness;
#[cfg(test)]
pub mod tests;

use std::fmt::Display;

use glam::Vec2;

pub use body::Settings;
pub use camera::View;
pub use command::Command;
pub use document::Document;
pub use gesture::{Button, Gesture, Input, Modifiers};
pub use grip::{Grip, Hold, Turn};
pub use hints::{GRAB_KEY, Hint, label};
pub use model::{MANNEQUIN, Model, one_line};

use camera::Orbit;
use gesture::Pointer;
use history::History;
use stillness::Stillness;

/// Seconds. After a stall, the clip and the body carry on from about where they were, and do not leap.
const LONGEST_STEP: f32 = 0.25;

pub struct Editor {
    document: Document,
    history: History<Document>,
    options: Options,
    notice: Option<Notice>,
    camera: Orbit,
    /// Of the scene on screen, in points.
    size: Vec2,
    pointer: Pointer,
    /// A grip that has been released, and the seconds left for the body to catch up with it.
    landing: Option<(Grip, f32)>,
    /// The document before the drag in progress, and whether that drag is an undo step.
    before_drag: Option<(Document, bool)>,
    /// The tone slider made the last edit, so its next move joins that undo step.
    sliding: bool,
    motion: Motion,
    stillness: Stillness,
    has_dragged: bool,
}

/// Choices that are not part of the pose, and that undo leaves alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// What is done to one side is done to the other.
    pub mirror: bool,
    /// The balls and springs are drawn.
    pub springs: bool,
    /// The bone-map panel is open.
    pub bone_map: bool,
}

/// A message for the user. It stays until it is dismissed or replaced.
pub struct Notice {
    pub text: String,
    pub is_error: bool,
    /// A model that was read but is not shown, because no humanoid was found in it.
    pub unmapped: Option<Model>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Motion {
    /// Something has changed that the body has not yet been stepped through.
    Stirred,
    /// The body is stepped until it comes to rest.
    Free,
    /// The body is not stepped until the next edit. A snapshot taken while it settled would otherwise drift on.
    Held,
}

impl Editor {
    pub fn new(model: Model) -> Editor {
        let document = Document::new(model);
        Editor {
            camera: Orbit::framing(&document.framing()),
            options: Options { bone_map: document.body.is_none(), ..Options::default() },
            document,
            history: History::new(),
            notice: None,
            size: Vec2::ONE,
            pointer: Pointer::default(),
            landing: None,
            before_drag: None,
            sliding: false,
            motion: Motion::Stirred,
            stillness: Stillness::default(),
            has_dragged: false,
        }
    }

    /// Lets `dt` seconds pass.
    pub fn advance(&mut self, dt: f32) {
        if !self.is_moving() {
            return;
        }
        let dt = dt.min(LONGEST_STEP);
        if self.document.play(dt) {
            self.camera.catch_up(self.document.anchor());
        } else if self.document.playback().playing {
            self.camera.follow(self.document.anchor(), dt);
        }
        self.drive(dt);
        let outcome = self.document.step(dt);
        self.motion = if outcome.is_err() || self.has_gone_still(dt) { Motion::Held } else { Motion::Free };
        self.report(outcome);
    }

    fn has_gone_still(&mut self, dt: f32) -> bool {
        if self.motion == Motion::Stirred || self.before_drag.is_some() || self.document.playback().playing {
            self.stillness = Stillness::default();
        }
        let body = self.document.body.as_ref();
        body.is_some_and(|body| self.stillness.watch(body.balls(self.document.pose()), body.rig.height(), dt))
    }

    /// Whether [`Editor::advance`] would change anything. While not, the window sleeps.
    pub fn is_moving(&self) -> bool {
        match self.motion {
            Motion::Stirred => true,
            Motion::Free => self.before_drag.is_some() || !self.document.is_at_rest(),
            Motion::Held => false,
        }
    }

    pub fn resize(&mut self, size: Vec2) {
        self.size = size;
    }

    pub fn view(&self) -> View {
        self.camera.view(self.size)
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    pub fn options(&self) -> Options {
        self.options
    }

    pub fn notice(&self) -> Option<&Notice> {
        self.notice.as_ref()
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    /// Whether the user has yet found out how to take hold of the body.
    pub fn has_dragged(&self) -> bool {
        self.has_dragged
    }

    /// Shows an error.
    pub fn complain(&mut self, error: impl Display) {
        self.notice = Some(Notice { text: error.to_string(), is_error: true, unmapped: None });
    }

    /// Shows a message that is no error.
    pub fn inform(&mut self, text: String) {
        self.notice = Some(Notice { text, is_error: false, unmapped: None });
    }

    fn report(&mut self, outcome: Result<(), impl Display>) {
        if let Err(error) = outcome {
            self.complain(error);
        }
    }

    fn begin_drag(&mut self, grip: &Grip) {
        let moves_pin = self.document.body.as_ref().is_some_and(|body| grip.balls().any(|ball| body.is_pinned(ball)));
        // In live mode a drag leaves nothing behind to undo, unless it moves a pin.
        self.before_drag = Some((self.document.clone(), moves_pin || self.document.keeps_pose()));
        self.motion = Motion::Stirred;
        self.has_dragged = true;
    }

    fn end_drag(&mut self, grip: Grip) {
        if let Some((before, true)) = self.before_drag.take() {
            self.record(before);
        }
        let outcome = self.document.body_mut().map_or(Ok(()), |(body, pose)| grip.release(body, pose));
        self.report(outcome);
        self.motion = Motion::Stirred;
    }

    fn record(&mut self, before: Document) {
        self.history.record(before);
        self.sliding = false;
    }
}
