//! The editor under a hand that moves, presses and waits.

mod acting;
mod cast;
mod company;
mod files;
mod handling;
mod history;
mod keying;
mod links;
mod own_poses;
mod own_strings;
mod posing;
mod reference;
mod saving;
mod takes;
mod tracking;
mod walking;
mod world;

use std::path::Path;

use ::world::{Action, Cue, Mark};
use glam::{DQuat, Quat, Vec2, Vec3};
use pose_keyframer::Project;
use spring_rig::{Ball, Mode, Transform};

use super::{
    Act, Answer, Button, Command, Editor, Input, Jump, Member, Model, Modifiers, Options, Question, Selection,
    Settings, Viewpoint,
};
use crate::host::tests::{Disk, host};

pub const FRAME: f32 = 1.0 / 60.0;
const CTRL: Modifiers = Modifiers { grab: true, shift: false };
const CTRL_SHIFT: Modifiers = Modifiers { grab: true, shift: true };

/// With its arms held out, and no clip.
pub fn mannequin() -> Editor {
    let mut model = Model::open(&Disk, Path::new(super::MANNEQUIN)).unwrap();
    model.still_pose.bones = model.rig().unwrap().definition().standing.clone();
    Editor::new(host(), model)
}

/// The most that any bone is turned between two poses, in degrees.
pub fn degrees_between(a: &[Transform], b: &[Transform]) -> f64 {
    let rotation = |bone: &Transform| Quat::from_array(bone.rotation).as_dquat().normalize();
    let angle = |turn: DQuat| 2.0 * turn.xyz().length().atan2(turn.w.abs()).to_degrees();
    a.iter().zip(b).map(|(a, b)| angle(rotation(a).inverse() * rotation(b))).fold(0.0, f64::max)
}

struct Hand {
    editor: Editor,
    at: Vec2,
    time: f64,
}

impl Hand {
    fn new() -> Hand {
        Hand::on(mannequin())
    }

    /// With the mannequin's arms down, as the viewer opens.
    fn at_ease() -> Hand {
        Hand::on(Editor::new(host(), Model::open(&Disk, Path::new(super::MANNEQUIN)).unwrap()))
    }

    fn on(editor: Editor) -> Hand {
        let mut hand = Hand { editor, at: Vec2::ZERO, time: 0.0 };
        hand.editor.resize(Vec2::new(1000.0, 700.0));
        hand.settle();
        hand
    }

    fn set_mode(&mut self, mode: Mode) {
        self.editor.apply(Command::Configure(Settings::new(mode)));
    }

    fn play_walk(&mut self) {
        let walk = self.editor.clips().into_iter().find(|clip| clip.name().eq_ignore_ascii_case("walk")).unwrap();
        self.editor.apply(Command::ChooseClip(Some(walk)));
    }

    fn apply(&mut self, commands: impl IntoIterator<Item = Command>) {
        commands.into_iter().for_each(|command| self.editor.apply(command));
    }

    fn act(&mut self, acts: impl IntoIterator<Item = Act>) {
        self.apply(acts.into_iter().map(Command::Act));
    }

    fn tap(&mut self, string: &str) {
        self.act([Act::Press(string.into(), 1.0), Act::Lift(string.into())]);
    }

    fn error(&self) -> &str {
        self.editor.notice().filter(|notice| notice.is_error).map_or("", |notice| &notice.text)
    }

    fn project(&self) -> Project {
        self.editor.document().project().unwrap().clone()
    }

    fn key_frames(&self) -> Vec<u32> {
        self.project().keys().iter().map(|key| key.frame()).collect()
    }

    /// Keys the left hand in as many places, and returns them.
    fn key_wave(&mut self, keys: usize) -> Vec<Vec3> {
        let key = |index: usize| {
            self.drag(Ball::LeftWrist, [[-25.0, -90.0], [-40.0, -20.0], [30.0, 50.0]][index % 3]);
            self.editor.apply(Command::KeyPose);
            self.place(Ball::LeftWrist)
        };
        (0..keys).map(key).collect()
    }

    fn place_at(&mut self, time: f64, ball: Ball) -> Vec3 {
        self.editor.apply(Command::Seek(time));
        self.wait(0.5);
        self.place(ball)
    }

    fn pose(&self) -> Vec<Transform> {
        self.editor.document().pose().to_vec()
    }

    fn place(&self, ball: Ball) -> Vec3 {
        self.editor.balls().unwrap()[ball as usize]
    }

    fn sees(&self, ball: Ball) -> Vec2 {
        self.editor.view().project(self.place(ball)).unwrap()
    }

    fn is_pinned(&self, ball: Ball) -> bool {
        self.editor.document().body.as_ref().unwrap().is_pinned(ball)
    }

    fn wait(&mut self, seconds: f32) {
        for _ in 0..(seconds / FRAME).round() as usize {
            self.editor.advance(FRAME);
            self.time += f64::from(FRAME);
        }
    }

    #[track_caller]
    fn settle(&mut self) {
        self.wait(5.0);
        assert!(!self.editor.is_moving(), "the body is still moving");
    }

    fn point(&mut self, at: Vec2, modifiers: Modifiers) {
        self.at = at;
        self.editor.input(Input::Modifiers(modifiers));
        self.editor.input(Input::Moved(at));
    }

    fn press(&mut self, button: Button) {
        self.editor.input(Input::Pressed(button, self.time));
    }

    fn release(&mut self, button: Button) {
        self.editor.input(Input::Released(button));
    }

    fn take(&mut self, ball: Ball, modifiers: Modifiers) {
        self.point(self.sees(ball), modifiers);
        let behind = self.editor.stack().iter().position(|&it| it == ball);
        (0..behind.unwrap_or(0)).for_each(|_| self.editor.apply(Command::CycleDots));
        self.press(Button::Primary);
    }

    /// Takes a third of a second.
    fn stroke(&mut self, by: [f32; 2]) {
        for _ in 0..20 {
            self.point(self.at + Vec2::from(by) / 20.0, self.editor.modifiers());
            self.wait(FRAME);
        }
    }

    fn drag(&mut self, ball: Ball, by: [f32; 2]) {
        self.take(ball, CTRL);
        self.stroke(by);
        self.release(Button::Primary);
    }
}
