//! A project with its animation, and poses made as a user makes them: by handling the puppet.

use std::ops::RangeInclusive;
use std::path::Path;

use glam::{Quat, Vec3};
use pose_keyframer::{Animation, BaseClip, Edit, Key, Project, Recorder, Script, Take};
use rig_io::{Character, ExportFormat, ExportOptions};
use serde_json::{Value, json};
use spring_rig::{Ball, Joint, Mode, Puppet, Transform};
use world::{Action, ActorId, Cue, World};

use crate::stage::MANNEQUIN;

pub type Pose = Vec<Transform>;

pub struct Bench {
    pub character: Character,
    pub project: Project,
    pub animation: Animation,
}

/// On body axes, from where the pose has it: metres for a ball, degrees for a joint.
#[derive(Clone, Copy)]
pub enum Move {
    Drag(Ball, [f32; 3]),
    Turn(Joint, [f32; 3]),
    Pin(Ball),
}

pub const CROUCH_AND_TWIST: [Move; 3] = [
    Move::Drag(Ball::Pelvis, [0.0, -0.45, -0.12]),
    Move::Turn(Joint::Pelvis, [15.0, 35.0, 0.0]),
    Move::Turn(Joint::Chest, [25.0, 70.0, 0.0]),
];

impl Bench {
    pub fn new() -> Bench {
        Bench::on(&MANNEQUIN)
    }

    pub fn on(character: &Character) -> Bench {
        Bench::of(Project::new(character), character)
    }

    pub fn of(project: Project, character: &Character) -> Bench {
        Bench { animation: Animation::new(&project, character).unwrap(), project, character: character.clone() }
    }

    pub fn walking() -> Bench {
        let mut bench = Bench::new();
        bench.edit(Edit::Base(Some(BaseClip::own(MANNEQUIN.scene(), 1))));
        assert_eq!(bench.project.base().unwrap().name(), "Walk");
        bench
    }

    /// Three keys of the right arm, half a second apart.
    pub fn waving() -> Bench {
        let mut bench = Bench::new();
        for (frame, by) in [(0, [0.3, -0.3, 0.1]), (30, [0.15, 0.25, 0.15]), (60, [0.4, 0.3, 0.25])] {
            bench.key(frame, &bench.posed(&bench.standing(), &[Move::Drag(Ball::RightWrist, by)]), &[]);
        }
        bench
    }

    /// The same project, with nothing remembered.
    pub fn fresh(&self) -> Bench {
        Bench::of(self.project.clone(), &self.character)
    }

    pub fn edit(&mut self, edit: Edit) -> Vec<u32> {
        let placed = self.project.apply(edit).unwrap();
        self.animation.update(&self.project, std::slice::from_ref(&self.character)).unwrap();
        placed
    }

    pub fn key(&mut self, frame: u32, pose: &[Transform], pins: &[Ball]) {
        let key = self.key_of(frame, pose, &[], pins, true);
        self.edit(Edit::Key(key));
    }

    pub fn key_of(&mut self, frame: u32, pose: &[Transform], face: &[Vec<f32>], pins: &[Ball], plants: bool) -> Key {
        let pins: Vec<Action> = pins.iter().map(|&ball| Action::Pin { ball, to: None }).collect();
        self.animation.key(0, frame, &humanoid::Pose { bones: pose.to_vec(), weights: face.to_vec() }, &pins, plants)
    }

    /// Plays some frames as the viewer would, and before each step applies what `cues` gives for the frame to come.
    /// Returns the take, and what was seen.
    pub fn record(
        &mut self,
        script: world::Script,
        frames: RangeInclusive<u32>,
        mut cues: impl FnMut(u32, &World) -> Vec<Cue>,
    ) -> (Option<Take>, Vec<humanoid::Pose>) {
        let (id, start) = (ActorId(0), *frames.start());
        let mut base = |frame: u32| self.animation.pose(0, self.project.time_of(frame));
        let (mut recorder, mut world) = Recorder::start(script, [(self.character.humanoid(), &base(start))]).unwrap();
        let mut seen = vec![world.pose(id).clone()];
        for frame in frames.skip(1) {
            cues(frame, &world).into_iter().for_each(|cue| recorder.apply(&mut world, id, cue).unwrap());
            world.set_base(id, &base(frame)).and_then(|()| recorder.step(&mut world)).unwrap();
            seen.push(world.pose(id).clone());
        }
        (recorder.finish("Take", start), seen)
    }

    /// Poses over what the frame shows, and keys that.
    pub fn correct(&mut self, frame: u32, moves: &[Move]) -> Pose {
        let shown = self.at(frame);
        let pose = self.posed(&shown, moves);
        self.key(frame, &pose, &[]);
        pose
    }

    pub fn frames(&self) -> Vec<u32> {
        self.project.keys().iter().map(|key| key.frame()).collect()
    }

    pub fn standing(&self) -> Pose {
        self.character.rig().definition().standing.clone()
    }

    pub fn at(&mut self, frame: impl Into<f64>) -> Pose {
        self.animation.pose(0, frame.into() / self.project.fps()).bones
    }

    pub fn all(&mut self) -> Vec<Pose> {
        (0..=self.animation.extent().last()).map(|frame| self.at(frame)).collect()
    }

    /// In metres on a body 1.75 m tall.
    pub fn place(&self, pose: &[Transform], ball: Ball) -> Vec3 {
        Vec3::from(self.character.rig().ball(pose, ball)) * 1.75 / self.character.rig().height()
    }

    pub fn ball(&mut self, frame: impl Into<f64>, ball: Ball) -> Vec3 {
        let pose = self.at(frame);
        self.place(&pose, ball)
    }

    pub fn apart(&self, a: &[Transform], b: &[Transform]) -> f32 {
        worst(Ball::ALL.map(|ball| self.place(a, ball).distance(self.place(b, ball))))
    }

    /// The furthest that a ball gets from where it starts, on frames and between them.
    pub fn wander(&mut self, ball: Ball) -> f32 {
        let (start, quarters) = (self.ball(0, ball), 4 * self.animation.extent().last());
        worst((0..=quarters).map(|quarter| self.ball(f64::from(quarter) / 4.0, ball).distance(start)))
    }

    pub fn posed(&self, base: &[Transform], moves: &[Move]) -> Pose {
        let rig = self.character.rig();
        let in_scene = |on_body: [f32; 3]| glam::Mat3::from_cols_array_2d(&rig.axes()) * Vec3::from(on_body);
        let (mut puppet, mut pose) = (Puppet::new(rig), base.to_vec());
        puppet.set_mode(Mode::Pose);
        for step in 1..=150 {
            let share = (step as f32 / 60.0).min(1.0);
            for handling in moves {
                match *handling {
                    Move::Pin(ball) => puppet.pin(ball, rig.ball(base, ball)),
                    Move::Drag(ball, by) => {
                        let by = in_scene(by) * share * rig.height() / 1.75;
                        puppet.pull(ball, (Vec3::from(rig.ball(base, ball)) + by).into())
                    }
                    Move::Turn(joint, by) => {
                        let by = Quat::from_scaled_axis(in_scene(by.map(f32::to_radians)) * share);
                        puppet.turn(joint, (by * Quat::from_array(rig.orientation(base, joint))).into())
                    }
                }
                .unwrap();
            }
            puppet.step(1.0 / 60.0, base, &mut pose).unwrap();
        }
        pose
    }

    /// Standing, with one bone turned in its parent's frame.
    pub fn bent(&self, joint: Joint, turn: Quat) -> Pose {
        let mut pose = self.standing();
        let bone = &mut pose[self.bone(joint)];
        bone.rotation = (turn * Quat::from_array(bone.rotation)).into();
        pose
    }

    pub fn bone(&self, joint: Joint) -> usize {
        self.character.rig().definition().map[joint].unwrap()
    }
}

/// The greatest, or NaN if there is one.
pub fn worst(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().map(f32::abs).max_by(f32::total_cmp).unwrap()
}

pub fn degrees_between(a: [f32; 4], b: [f32; 4]) -> f32 {
    let turn = Quat::from_array(a).conjugate() * Quat::from_array(b);
    2.0 * turn.xyz().length().atan2(turn.w.abs()).to_degrees()
}

pub fn take(start: u32, duration: f64, actions: Value) -> Take {
    let text = json!({ "version": 1, "duration": duration, "actions": actions }).to_string();
    Take::new("Take", start, &Script::from_json(&text, "take.json").unwrap())
}

/// Raises a ball and lowers it, over a second.
pub fn lift(ball: Ball, start: u32) -> Take {
    let path = json!([{ "t": 0, "by": [0, 0, 0] }, { "t": 0.5, "by": [0, 0.15, 0.15] }, { "t": 1, "by": [0, 0, 0.1] }]);
    take(start, 1.0, json!([{ "drag": ball.name(), "until": 1, "path": path }]))
}

/// Writes the mannequin's walk on Second Life's skeleton: another body, with other names, in inches.
pub fn write_stranger(file: &Path) -> Character {
    let mut options = ExportOptions::default();
    options.format = Some(ExportFormat::SecondLifeBvh);
    rig_io::export(&MANNEQUIN, &MANNEQUIN.scene().clips[1], file, &options, |_| ()).unwrap();
    Character::open(file, None).unwrap()
}
