//! What the panels and the keyboard can ask for.

use std::path::PathBuf;
use std::sync::Arc;

use glam::Vec3;
use rig_io::Scene;
use spring_rig::{Ball, DriveError, Joint, Transform};

use super::body::{Body, Settings};
use super::camera::Orbit;
use super::document::{Playback, Prop};
use super::{Editor, Motion, Options};

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Replaces the model with the first. If that file is refused, a notice says why and nothing else changes.
    Open(Vec<PathBuf>),
    /// Shows the notice's model, whose humanoid was not found, to be mapped by hand.
    OpenUnmapped,
    /// Gives a joint this bone, or none.
    MapJoint(Joint, Option<usize>),
    /// Exchanges the bones of left and right.
    SwapSides,
    /// Uses the map that was guessed for a model which was refused.
    InsistOnMap,
    /// Writes the map in use, for `--map`.
    SaveMap(PathBuf),
    /// Plays a clip from its start, or shows the still pose, with nothing posed over it.
    ChooseClip(Option<usize>),
    TogglePlay,
    /// Pauses, this many seconds into the clip.
    Seek(f32),
    Configure(Settings),
    /// Shows this pose, one transform for each node, to be posed further and keyed.
    #[allow(dead_code, reason = "the library panel sends it")]
    SetPose(Vec<Transform>),
    /// Sets an expression or a morph target, by name. It slides.
    #[allow(dead_code, reason = "the library panel sends it")]
    SetFace(String, f32),
    /// Adds a glTF file to the scene, as its last prop.
    #[allow(dead_code, reason = "the library panel sends it")]
    AddProp(PathBuf, Transform),
    /// Moves one of [`Document::props`](super::Document::props). It slides.
    #[allow(dead_code, reason = "the library panel sends it")]
    PlaceProp(usize, Transform),
    #[allow(dead_code, reason = "the library panel sends it")]
    RemoveProp(usize),
    /// A slider or a handle was let go. Until then, the commands that slide make one undo step.
    EndSlide,
    SetOptions(Options),
    TogglePin(Ball),
    UnpinAll,
    /// N·s on a body of 70 kg, on the scene's axes.
    Shove(Ball, Vec3),
    /// Back to the base pose, with no pins.
    Reset,
    Undo,
    Redo,
    /// Takes back the drag in progress or, if there is none, dismisses the notice.
    Cancel,
    /// Brings the whole model into view.
    Frame,
}

impl Editor {
    pub fn apply(&mut self, command: Command) {
        let playback = self.document.playback();
        match command {
            Command::Open(files) => self.open(&files),
            Command::OpenUnmapped => {
                if let Some(model) = self.notice.take().and_then(|notice| notice.unmapped) {
                    self.replace(model);
                }
            }
            Command::MapJoint(joint, bone) => self.map_joint(joint, bone),
            Command::SwapSides => self.swap_sides(),
            Command::InsistOnMap => self.remap(self.bone_map()),
            Command::SaveMap(path) => self.save_map(&path),
            Command::ChooseClip(clip) => self.restart(Playback { clip, time: 0.0, playing: true }),
            Command::TogglePlay => self.seek(Playback { playing: !playback.playing, ..playback }),
            Command::Seek(time) => self.seek(Playback { time, playing: false, ..playback }),
            Command::Configure(settings) => self.configure(settings),
            Command::SetPose(pose) => {
                self.begin_edit(true);
                self.document.set_pose(pose);
            }
            Command::SetFace(name, weight) => {
                self.begin_slide();
                self.document.face.insert(name, weight);
            }
            Command::AddProp(path, placement) => match Scene::open(&path) {
                Ok(scene) => {
                    self.begin_edit(true);
                    self.document.props.push(Prop { scene: Arc::new(scene), placement });
                }
                Err(error) => self.complain(error),
            },
            Command::PlaceProp(index, placement) => {
                self.begin_slide();
                self.document.props[index].placement = placement;
            }
            Command::RemoveProp(index) => {
                self.begin_edit(true);
                self.document.props.remove(index);
            }
            Command::EndSlide => self.sliding = false,
            Command::SetOptions(options) => self.options = options,
            Command::TogglePin(ball) => self.toggle_pin(ball),
            Command::UnpinAll => self.edit_body(true, |body, _| {
                Ball::ALL.into_iter().for_each(|ball| body.unpin(ball));
                Ok(())
            }),
            Command::Shove(ball, impulse) => {
                self.edit_body(self.document.keeps_pose(), |body, _| body.puppet.shove(ball, impulse.to_array()));
            }
            Command::Reset => self.restart(playback),
            Command::Undo => self.travel(|editor| editor.history.undo(&mut editor.document)),
            Command::Redo => self.travel(|editor| editor.history.redo(&mut editor.document)),
            Command::Cancel => self.cancel(),
            Command::Frame => {
                self.let_go();
                self.camera = Orbit::framing(&self.document.framing());
            }
        }
    }

    /// Comes before every change to the document.
    pub(super) fn begin_edit(&mut self, is_undo_step: bool) {
        self.let_go();
        if is_undo_step {
            self.record(self.document.clone());
        }
        self.motion = Motion::Stirred;
    }

    fn begin_slide(&mut self) {
        self.begin_edit(!self.sliding);
        self.sliding = true;
    }

    fn edit_body(&mut self, is_undo_step: bool, edit: impl FnOnce(&mut Body, &[Transform]) -> Result<(), DriveError>) {
        self.begin_edit(is_undo_step && self.document.body.is_some());
        let outcome = self.document.body_mut().map_or(Ok(()), |(body, pose)| edit(body, pose));
        self.report(outcome);
    }

    fn restart(&mut self, playback: Playback) {
        self.begin_edit(true);
        self.document.restart(playback);
        self.camera.catch_up(self.document.anchor());
    }

    fn seek(&mut self, playback: Playback) {
        self.document.seek(playback);
        self.camera.catch_up(self.document.anchor());
        self.motion = Motion::Stirred;
    }

    fn configure(&mut self, settings: Settings) {
        let Some(before) = self.document.body.as_ref().map(Body::settings) else { return };
        let slides = Settings { tone: before.tone, ..settings } == before;
        self.edit_body(!(slides && self.sliding), |body, _| body.configure(settings));
        self.sliding = slides;
    }

    fn toggle_pin(&mut self, ball: Ball) {
        let balls = if self.options.mirror { [ball, ball.opposite()] } else { [ball, ball] };
        self.edit_body(true, |body, pose| {
            if body.is_pinned(ball) {
                balls.into_iter().for_each(|ball| body.unpin(ball));
                return Ok(());
            }
            balls.into_iter().try_for_each(|ball| body.pin(ball, pose))
        });
    }

    fn cancel(&mut self) {
        if !self.is_pressed() {
            self.notice = None;
            return;
        }
        let before = self.grip().is_some().then(|| self.before_drag.take()).flatten();
        self.travel(|editor| before.map(|(before, _)| editor.document = before).is_some());
    }

    /// Lets `restore` swap the document for a snapshot, and shows that snapshot exactly.
    fn travel(&mut self, restore: impl FnOnce(&mut Editor) -> bool) {
        self.let_go();
        let (scene, had_body) = (self.document.model.scene().clone(), self.document.body.is_some());
        if !restore(self) {
            return;
        }
        if Arc::ptr_eq(&scene, self.document.model.scene()) && had_body == self.document.body.is_some() {
            self.camera.catch_up(self.document.anchor());
        } else {
            self.camera = Orbit::framing(&self.document.framing());
        }
        let still = self.document.keeps_pose() && !self.document.playback().playing;
        self.motion = if still { Motion::Held } else { Motion::Stirred };
        self.sliding = false;
    }
}
