//! What a body means to do. A second puppet, alone in its scene, is pulled and turned through the score, and its pose is
//! the base pose of the one on the stage. So one score fits any character, and all else is laid over it as over a clip.

use std::f32::consts::PI;
use std::ops::Range;

use glam::{EulerRot, Mat3, Quat, Vec3};
use pose_keyframer::{HandPose, Side};
use pose_keyframer::{Part, Pose};
use rig_io::HumanPose;
use rig_io::{Character, Clip};
use spring_rig::{Ball, DriveError, Joint, Puppet, Rig, Transform};

use super::ADULT;
use super::score::{Action, Keys, Role, Track};

/// Metres by which a stepping foot rises.
const LIFT: f32 = 0.07;

pub struct Mime {
    puppet: Puppet,
    idling: Option<Clip>,
    stance: Vec<Transform>,
    t_pose: Vec<Transform>,
    pub pose: Vec<Transform>,
    /// Where each reach and each turn in hand began.
    reached_from: [Vec3; 24],
    turned_from: [Quat; 19],
    /// In scene space: how far its place has moved.
    pub travel: Vec3,
}

impl Mime {
    pub fn new(character: &Character, role: &Role) -> Mime {
        let mut stance = character.rig().definition().standing.clone();
        let mut t_pose = stance.clone();
        character.from_human(&HumanPose::default(), &mut t_pose);
        let name = role.pose.as_deref().unwrap_or("Stand");
        let starter = Pose::starters().into_iter().find(|pose| pose.name() == name).expect("it is a starter pose");
        starter.apply(character, Part::Whole, &mut stance);
        for side in Side::BOTH.into_iter().filter(|_| role.open_hands) {
            HandPose::Open.apply(character, side, &mut stance);
        }
        let idling = role.pose.is_none().then(|| {
            let mannequin = super::mannequin();
            rig_io::retarget(&mannequin.scene().clips[0], &mannequin, character)
        });
        idling.iter().for_each(|clip| clip.sample(0.0, &mut stance));
        let mut puppet = Puppet::new(character.rig());
        puppet.set_balance(false);
        let (reached_from, turned_from, travel) = Default::default();
        Mime { puppet, idling, pose: stance.clone(), stance, t_pose, reached_from, turned_from, travel }
    }

    pub fn rewind(&mut self) {
        self.puppet.reset();
        self.idling.iter().for_each(|clip| clip.sample(0.0, &mut self.stance));
        self.pose.clone_from(&self.stance);
        self.travel = Vec3::ZERO;
    }

    /// In scene space.
    pub fn standing(&self, ball: Ball) -> Vec3 {
        self.rig().ball(&self.stance, ball).into()
    }

    /// As [`Mime::standing`], for all.
    pub fn balls(&self) -> [[f32; 3]; 24] {
        self.rig().balls(&self.stance)
    }

    /// `theirs` gives where a ball of the other body stands, in this one's scene space as it was at the start.
    pub fn act(&mut self, tracks: &[Track], step: &Range<f32>, theirs: impl Fn(Ball) -> Vec3) {
        self.idling.iter().for_each(|clip| clip.sample(clip.looped(step.end), &mut self.stance));
        if let Some(track) = tracks.iter().find(|track| matches!(track.action, Action::Travel)) {
            self.travel = self.in_scene(track.keys.at(step.end));
        }
        for Track { action, keys, .. } in tracks {
            let driven = match *action {
                Action::Step { ball } => self.tread(ball.0, keys, step.end),
                Action::Reach { ball, their } => {
                    let origin = their.map_or(self.standing(ball.0), |their| theirs(their.0) - self.travel);
                    self.reach(ball.0, origin, keys, step)
                }
                Action::Turn { joint } => self.turn(joint.0, keys, step),
                _ => Ok(()),
            };
            driven.expect("a score is finite");
        }
        self.puppet.step(step.end - step.start, &self.stance, &mut self.pose).expect("the stance is sound");
    }

    fn rig(&self) -> &Rig {
        self.puppet.rig()
    }

    fn in_scene(&self, metres: Vec3) -> Vec3 {
        Mat3::from_cols_array_2d(&self.rig().axes()) * metres * (self.rig().height() / ADULT)
    }

    fn tread(&mut self, ankle: Ball, keys: &Keys, time: f32) -> Result<(), DriveError> {
        let ([from, to], share) = keys.around(time);
        let lift = if keys.0[from].value == keys.0[to].value { 0.0 } else { LIFT * (PI * share).sin().max(0.0).sqrt() };
        let point = self.standing(ankle) + self.in_scene(keys.at(time) + Vec3::Y * lift) - self.travel;
        self.puppet.pull(ankle, point.into())?;
        self.puppet.turn(ankle.joint(), self.rig().orientation(&self.stance, ankle.joint()))
    }

    fn reach(&mut self, ball: Ball, origin: Vec3, keys: &Keys, step: &Range<f32>) -> Result<(), DriveError> {
        if step.contains(&keys.span().start) {
            self.reached_from[ball as usize] = self.rig().ball(&self.pose, ball).into();
        }
        if step.contains(&keys.span().end) {
            self.puppet.release(ball);
        }
        let Some((pair, share)) = in_hand(keys, step) else { return Ok(()) };
        let [from, to] = pair.map(|index| match index {
            0 => self.reached_from[ball as usize],
            _ => origin + self.in_scene(keys.0[index].value),
        });
        self.puppet.pull(ball, from.lerp(to, share).into())
    }

    fn turn(&mut self, joint: Joint, keys: &Keys, step: &Range<f32>) -> Result<(), DriveError> {
        if step.contains(&keys.span().start) {
            self.turned_from[joint as usize] = Quat::from_array(self.rig().orientation(&self.pose, joint));
        }
        if step.contains(&keys.span().end) {
            self.puppet.release_turn(joint);
        }
        let Some((pair, share)) = in_hand(keys, step) else { return Ok(()) };
        let axes = Quat::from_mat3(&Mat3::from_cols_array_2d(&self.rig().axes()));
        let unturned = axes.inverse() * Quat::from_array(self.rig().orientation(&self.t_pose, joint));
        let [from, to] = pair.map(|index| {
            let [pitch, yaw, roll] = keys.0[index].value.to_array().map(f32::to_radians);
            let keyed = axes * Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll) * unturned;
            if index == 0 { self.turned_from[joint as usize] } else { keyed }
        });
        self.puppet.turn(joint, from.slerp(to, share).into())
    }
}

/// [`Keys::around`] the end of a step, if a drive has taken hold by then and not let go.
fn in_hand(keys: &Keys, step: &Range<f32>) -> Option<([usize; 2], f32)> {
    (keys.span().start < step.end && step.end <= keys.span().end).then(|| keys.around(step.end))
}
