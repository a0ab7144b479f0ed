//! The editor's state, and what every click and command does to it. Nothing here knows of a window.
//!
//! [`Input`] and [`Command`] go in, [`Editor::advance`] lets time pass, and the panels and the stage only read.

mod acting;
mod body;
mod camera;
mod cast;
mod command;
mod company;
mod document;
mod gesture;
mod grip;
mod handling;
mod hints;
mod joint;
mod keying;
mod knee;
mod linking;
mod mapping;
mod member;
mod model;
mod monitor;
mod opening;
pub mod picking;
mod playhead;
mod pose_folder;
mod recording;
mod reduction;
mod saving;
mod secondary;
mod stillness;
mod strips;
#[cfg(test)]
pub mod tests;
mod tracking;
mod transport;
mod walking;
mod work;

use std::fmt::Display;
use std::sync::Arc;

use glam::Vec2;
use pose_keyframer::{BaseClip, History, Key, Opener};
use spring_rig::Ball;
use world::Action;

pub use acting::{Act, LiveActing, Marker, Object, Shelf, Source};
pub use body::{LIMBS, Settings};
pub use camera::{Framing, Orbit, View, Viewpoint};
pub use command::Command;
pub use document::{Document, Selection};
pub use gesture::{Button, CLICK_SLOP, Gesture, Input, Modifiers, POKE, ZOOM_STEP};
pub use grip::{Grip, Hold, Turn};
pub use hints::Hint;
pub use joint::{RING_RADIUS, angle_ranges, angles_of, spokes_round};
pub use member::Member;
pub use model::{MANNEQUIN, Model, file_name, one_line};
pub use playhead::Playback;
pub use pose_folder::PoseFolder;
pub use saving::{Answer, Question};
pub(crate) use tracking::take_datagrams;
pub use tracking::{Tracking, Vmc};
pub use transport::Jump;
pub use walking::spots_of;
pub use work::{Prop, Work};

use crate::host::{Autosave, Host};
use acting::Troupe;
use gesture::Pointer;
use hints::Progress;
use keying::Slide;
use monitor::Monitor;
use recording::Recording;
use reduction::Reduction;
use secondary::Swinging;
use stillness::Stillness;

/// Seconds. After a stall, the clip and the body carry on from about where they were, and do not leap.
const LONGEST_STEP: f32 = 0.25;

/// Frames of takes that are played ahead in each frame drawn: a few milliseconds' work.
const WORK_AHEAD: u32 = 240;

pub struct Editor {
    host: Arc<dyn Host>,
    document: Document,
    history: History<Document>,
    options: Options,
    notice: Option<Notice>,
    camera: Orbit,
    /// Of the scene on screen, in points.
    size: Vec2,
    pointer: Pointer,
    /// The ball that was last taken, whose joint has the rings.
    selected: Option<Ball>,
    /// The document before the drag in progress, and whether that drag is an undo step.
    before_drag: Option<(Document, bool)>,
    slide: Option<Slide>,
    motion: Motion,
    stillness: Stillness,
    progress: Progress,
    /// The keys that were copied.
    clipboard: Vec<Arc<Key>>,
    /// The clips of other files that have been given.
    imported: Vec<BaseClip>,
    recording: Option<Recording>,
    /// What the arrow keys that are down ask for.
    steering: Option<(Vec2, bool)>,
    troupe: Troupe,
    tracking: Tracking,
    swinging: Vec<Swinging>,
    monitor: Monitor,
    /// Whether takes have yet to be played ahead, for scrubbing to be quick.
    is_behind: bool,
    reduction: Option<Reduction>,
    question: Option<Question>,
    /// One that has been opened, and is yet to be shown.
    script: Option<std::path::PathBuf>,
    autosave: Option<Box<dyn Autosave>>,
    /// Whether the document may have changed since the autosave was brought up to date.
    is_unkept: bool,
    /// Seconds since the autosave was brought up to date.
    unkept: f32,
    has_quit: bool,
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
    /// Each change of pose is keyed at once.
    pub auto_key: bool,
    /// The keys either side of the playhead are drawn.
    pub ghosts: bool,
    /// The selected joint's path is drawn.
    pub trail: bool,
    /// While a joint is pulled, a small second view shows its depth.
    pub inset: bool,
    /// The root has its handles.
    pub root: bool,
    /// In a talk, the others find things to say by themselves.
    pub small_talk: bool,
    /// The only axis that a pull goes along, of the scene's left, up and forward, or that a turn goes about.
    pub lock: Option<usize>,
}

/// A message for the user. It stays until it is dismissed or replaced.
pub struct Notice {
    pub text: String,
    pub is_error: bool,
    /// A model that was read but is not shown, because no humanoid was found in it.
    pub unmapped: Option<Model>,
    /// It is about the last thing done, and goes with the next.
    pub is_fleeting: bool,
}

impl Notice {
    fn error(text: String) -> Notice {
        Notice { text, is_error: true, unmapped: None, is_fleeting: false }
    }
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
    pub fn new(host: Arc<dyn Host>, model: Model) -> Editor {
        let (document, mut troupe) = (Document::opening(model, &opener(&*host)), Troupe::default());
        troupe.cast(&document);
        Editor {
            host,
            camera: Orbit::framing(&document.framing()),
            options: Options { bone_map: document.body.is_none(), ghosts: true, inset: true, ..Options::default() },
            document,
            history: History::new(),
            notice: None,
            size: Vec2::ONE,
            pointer: Pointer::default(),
            selected: None,
            before_drag: None,
            slide: None,
            motion: Motion::Stirred,
            stillness: Stillness::default(),
            progress: Progress::default(),
            clipboard: Vec::new(),
            imported: Vec::new(),
            recording: None,
            steering: None,
            troupe,
            tracking: Tracking::default(),
            swinging: Vec::new(),
            monitor: Monitor::default(),
            is_behind: false,
            reduction: None,
            question: None,
            script: None,
            autosave: None,
            is_unkept: true,
            unkept: 0.0,
            has_quit: false,
        }
    }

    /// Lets `dt` seconds pass.
    pub fn advance(&mut self, dt: f32) {
        self.is_unkept |= self.body_is_moving() || self.recording.is_some() || self.reduction.is_some();
        self.collect_reduction();
        self.unkept += dt;
        self.is_behind =
            self.is_behind && self.document.work.iter().any(|work| work.animation().work_ahead(WORK_AHEAD));
        self.pointer.frame = dt;
        let dt = dt.min(LONGEST_STEP);
        self.troupe.cast(&self.document);
        self.attend(dt);
        let outcome = self.hear_tracker();
        self.report(outcome);
        if self.is_rolling() {
            self.roll_take(dt);
        } else {
            if self.body_is_moving() {
                self.step(dt);
            }
            self.perform(dt);
        }
        let outcome = self.broadcast(dt);
        self.report(outcome);
        self.swing(dt);
        self.sound_timeline();
    }

    fn step(&mut self, dt: f32) {
        self.play(dt);
        self.track(dt);
        self.aim_grip(dt);
        let recorder = self.recording.as_mut().map(|recording| &mut recording.recorder);
        let outcome = self.document.step(dt, self.pointer.driving_grip(), recorder);
        self.motion = if outcome.is_err() || self.has_gone_still(dt) { Motion::Held } else { Motion::Free };
        self.report(outcome);
    }

    fn play(&mut self, dt: f32) {
        let Playback { time, playing } = self.document.playback();
        if let Some(recording) = self.recording.as_ref().filter(|_| playing) {
            let time = (time + f64::from(dt)).min(recording.end.unwrap_or(f64::INFINITY));
            self.document.seek(Playback { time, playing });
            self.follow(dt);
        } else if playing {
            let has_jumped = self.document.play(dt);
            self.follow(if has_jumped { f32::INFINITY } else { dt });
        }
    }

    fn has_gone_still(&mut self, dt: f32) -> bool {
        if self.motion == Motion::Stirred || self.before_drag.is_some() || self.document.playback().playing {
            self.stillness = Stillness::default();
        }
        let Some(first) = &self.document.first().body else { return false };
        let is_down = self.document.world.stage().actors().any(|actor| actor.puppet().is_down());
        self.stillness.watch(self.document.world_balls(Member::pose).as_flattened(), first.rig.height(), is_down, dt)
    }

    /// How the bodies rest once a frame has been shown exactly. In wind, or with less tone, they do not, and one that is
    /// posed over a bare clip has yet to follow that.
    fn stillest(&self) -> Motion {
        let (document, is_weathered) = (&self.document, |body: &body::Body| body.settings.is_weathered());
        let rides = |(role, member): (usize, &Member)| {
            member.is_posed
                && role != document.number()
                && document.work.iter().any(|it| it.moves(role) && !it.animates(role))
        };
        if document.bodies().any(is_weathered) || document.cast().enumerate().any(rides) {
            Motion::Stirred
        } else {
            Motion::Held
        }
    }

    /// Whether [`Editor::advance`] would change anything. While not, the window sleeps.
    pub fn is_moving(&self) -> bool {
        let is_busy =
            self.is_behind || self.reduction.is_some() || self.monitor.is_snatching() || self.tracking.is_on();
        self.body_is_moving() || self.acting_is_moving() || self.is_swinging() || is_busy
    }

    fn body_is_moving(&self) -> bool {
        match self.motion {
            _ if self.recording.is_some() => self.is_rolling(),
            Motion::Stirred => true,
            Motion::Free => self.before_drag.is_some() || !self.document.is_at_rest(),
            Motion::Held => false,
        }
    }

    pub fn resize(&mut self, size: Vec2) {
        self.size = size;
    }

    /// In the selected character's scene space.
    pub fn view(&self) -> View {
        self.world_view().within(self.document.world_from(&self.document))
    }

    pub fn world_view(&self) -> View {
        self.camera.view(self.size)
    }

    /// The same from a quarter of the way round, in a picture of this size.
    pub fn inset_view(&self, size: Vec2) -> View {
        self.camera.beside(&self.document.framing()).view(size)
    }

    pub fn host(&self) -> &Arc<dyn Host> {
        &self.host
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

    /// Shows an error.
    pub fn complain(&mut self, error: impl Display) {
        self.notice = Some(Notice::error(error.to_string()));
    }

    /// Shows a message that is no error.
    pub fn inform(&mut self, text: String) {
        self.notice = Some(Notice { is_error: false, ..Notice::error(text) });
    }

    /// Shows a message until the next edit.
    fn remark(&mut self, text: String) {
        self.notice = Some(Notice { is_error: false, is_fleeting: true, ..Notice::error(text) });
    }

    fn report(&mut self, outcome: Result<(), impl Display>) {
        if let Err(error) = outcome {
            self.complain(error);
        }
    }

    fn begin_drag(&mut self, grip: &Grip) {
        let is_held = |ball: Ball| {
            self.document.is_linked(ball.joint()) || self.document.body.iter().any(|it| it.is_pinned(ball))
        };
        // In live mode a drag leaves nothing behind to undo, unless it moves a pin or ends a link.
        self.before_drag = Some((self.document.clone(), self.document.keeps_pose() || grip.balls().any(is_held)));
        // A hand that is pulled lets go of a prop, and takes another's hand along.
        let is_pulled =
            |ball: Ball| matches!(grip.hold, Hold::Pull(_)) && grip.balls().any(|it| it.joint() == ball.joint());
        self.document.unlink(|ball, is_to_a_prop| is_to_a_prop && is_pulled(ball));
        self.motion = Motion::Stirred;
        self.progress.has_dragged = true;
        self.notice.take_if(|notice| notice.is_fleeting);
        self.start_rolling();
    }

    /// A pinned ball is pinned anew where it has got to.
    fn end_drag(&mut self, grip: &Grip, link: Option<Action>) {
        self.document.is_slipping = self.document.keeps_pose();
        if let (Member { body: Some(body), pose, .. }, Hold::Pull(_)) = (&mut *self.document, &grip.hold) {
            body.move_holds(&pose.bones, |ball| grip.balls().any(|held| held == ball));
        }
        if self.recording.is_none() {
            let is_turned = matches!(grip.hold, Hold::Turn(_));
            self.document.body.iter_mut().for_each(|body| grip.balls().for_each(|ball| body.place(ball, is_turned)));
        }
        let before = self.before_drag.take().filter(|(_, is_undo_step)| *is_undo_step || link.is_some());
        link.into_iter().for_each(|link| self.document.link(link));
        self.motion = Motion::Stirred;
        if let Some((before, _)) = before {
            self.record(before);
            self.note_posing();
        }
    }

    /// A whole take is one step.
    fn record(&mut self, before: Document) {
        if self.recording.is_none() {
            self.history.record(before);
        }
        self.slide = None;
        self.notice.take_if(|notice| notice.is_fleeting);
    }

    /// Shows a snapshot exactly.
    fn restore(&mut self, document: Document) {
        self.document = document;
        self.resume();
    }

    /// Comes after the document has been swapped for another.
    fn resume(&mut self) {
        let outcome = self.document.work.iter().try_for_each(Work::resume);
        self.report(outcome);
        let is_still = self.document.keeps_pose() && !self.document.playback().playing;
        self.motion = if is_still { self.stillest() } else { Motion::Stirred };
        (self.slide, self.is_behind) = (None, self.document.work.iter().any(Work::has_any_take));
    }
}

/// Reads models and clips through the host.
pub fn opener(host: &dyn Host) -> Opener {
    let storage = host.storage();
    Arc::new(move |file| storage.open_scene(file))
}
