//! Bends the spine from the pelvis to the head: its channels, the gaze, and stooping to reach.

use glam::{Quat, Vec2, Vec3};
use spring_rig::Joint::{Chest, Head, Neck, Pelvis, Torso};
use spring_rig::figure::{Figure, posed, rotation};
use spring_rig::{Ball, Joint, Puppet, Rig};

use super::{Arm, JointBends, within_range};
use crate::channel::{Channel, Channels, SpineAxis};
use crate::ease::Damper;
use crate::gaze::{GazeAims, bearing, direction, heading, on_body_axes};
use crate::mix::Mix;

/// Degrees to the side and up that the neck turns with ease. The shoulders do what is beyond it.
const EASY_NECK: Vec2 = Vec2::new(62.0, 42.0);
/// How much less the shoulders follow a gaze up or down than sideways.
const STIFF_BACK: f32 = 0.3;
/// The neck's share of what it and the head do.
const NECK_SHARE: f32 = 0.45;
/// Each round of aiming the head leaves about a fifth of its error.
const ROUNDS: usize = 4;

pub(super) struct Spine<'a> {
    pub rig: &'a Rig,
    pub base: &'a Figure,
    /// The pelvis's frame and the chest's, as the base pose is about to turn them.
    pub trunk: [Quat; 2],
    pub puppet: &'a Puppet,
}

impl Spine<'_> {
    pub fn bend(&self, mix: &Mix, facing: GazeAims, bends: &mut JointBends) {
        self.add(&mix.posture, bends);
        let unbent = [Pelvis, Torso, Chest, Neck, Head].map(|joint| match joint {
            Pelvis => Vec3::ZERO,
            _ => self.base.angles(joint) + posed(self.puppet, joint),
        });
        if facing.shares != [0.0; 2] {
            self.turn_shoulders(facing, &unbent, bends);
            self.turn_head(facing, &unbent, bends);
        }
        self.add(&mix.accents, bends);
        for joint in [Torso, Chest, Neck, Head] {
            bends[joint as usize] = within_range(self.rig, joint, unbent[joint as usize], bends[joint as usize]);
        }
    }

    fn add(&self, channels: &Channels, bends: &mut JointBends) {
        for joint in [Pelvis, Torso, Chest, Neck, Head] {
            let radians = |axis| channels[Channel::spine(joint, axis)].to_radians();
            bends[self.standing_in_for(joint)] +=
                Vec3::new(radians(SpineAxis::Nod), -radians(SpineAxis::Tilt), radians(SpineAxis::Turn));
        }
    }

    /// A joint with no bone leaves its bend to a neighbour.
    fn standing_in_for(&self, joint: Joint) -> usize {
        let choices = match joint {
            Torso => [Torso, Chest, Pelvis],
            Chest => [Chest, Torso, Pelvis],
            Neck => [Neck, Head, Head],
            _ => [joint; 3],
        };
        choices.into_iter().find(|&joint| self.rig.definition().map[joint].is_some()).unwrap_or(joint) as usize
    }

    fn turned(&self, joints: [Joint; 2], unbent: &[Vec3; 5], bends: &JointBends) -> Quat {
        let [lower, upper] = joints.map(|joint| rotation(joint, unbent[joint as usize] + bends[joint as usize]));
        lower * upper
    }

    fn turn_shoulders(&self, GazeAims { heading, aims, shares }: GazeAims, unbent: &[Vec3; 5], bends: &mut JointBends) {
        let chest = self.trunk[0] * self.turned([Torso, Chest], unbent, bends);
        let faces = bearing(heading.inverse() * chest * -Vec3::Z);
        let willing = (aims[1] - faces) * Vec2::new(1.0, STIFF_BACK) * shares[1];
        let left_over = aims[0] - faces - willing;
        let turn = (willing + (left_over - left_over.clamp(-EASY_NECK, EASY_NECK)) * shares[0]) * 1f32.to_radians();
        for (joint, share) in [(Torso, 0.4), (Chest, 0.6)] {
            bends[self.standing_in_for(joint)] += Vec3::new(-turn.y, 0.0, turn.x) * share;
        }
    }

    /// From the chest as it really is, so that the gaze holds while the body is pushed about.
    fn turn_head(&self, GazeAims { heading, aims, shares }: GazeAims, unbent: &[Vec3; 5], bends: &mut JointBends) {
        let goal = bearing(on_body_axes(self.trunk[1].inverse() * heading * direction(aims[0])));
        let mut facing = *bends;
        for _ in 0..ROUNDS {
            let faces = bearing(on_body_axes(self.turned([Neck, Head], unbent, &facing) * -Vec3::Z));
            let off = (goal - faces) * 1f32.to_radians();
            for (joint, share) in [(Neck, NECK_SHARE), (Head, 1.0 - NECK_SHARE)] {
                let joint = self.standing_in_for(joint);
                // A joint nods before it turns, so a turned head nods partly by tilting.
                let nod =
                    Vec2::from_angle(faces.x.to_radians() * if joint == Neck as usize { 1.0 } else { 0.55 }) * -off.y;
                let bend = facing[joint] + Vec3::new(nod.x, nod.y, off.x) * share;
                facing[joint] = within_range(self.rig, Joint::ALL[joint], unbent[joint], bend);
            }
        }
        for joint in [Neck as usize, Head as usize] {
            bends[joint] = bends[joint].lerp(facing[joint], shares[0]);
        }
    }
}

/// Degrees. The deepest bow for something that is out of reach.
const DEEPEST_BOW: f32 = 72.0;
/// The share of its legs' length by which a body crouches for something on the floor.
const DEEPEST_CROUCH: f32 = 0.52;
/// Of the arm's length with half the hand: a reach that still looks easy.
const EASY_REACH: f32 = 0.9;
/// s.
const STOOPING: f32 = 0.3;

/// How the body bows, turns and crouches to bring a hand to its errand.
#[derive(Clone, Default)]
pub(super) struct Stoop {
    /// Degrees forward, to the left and about the spine, and metres down.
    followers: [Damper; 4],
    goal: [f32; 4],
}

impl Stoop {
    pub fn is_still(&self) -> bool {
        self.followers.iter().zip(self.goal).all(|(follower, goal)| follower.is_at(goal))
    }

    pub fn pass(&mut self, seconds: f32, base: &Figure, mix: &mut Mix) {
        self.goal =
            mix.errand.map_or([0.0; 4], |(point, side, share)| stoop_for(base, point, side).map(|it| it * share));
        let [bow, lean, turn, crouch] =
            [0, 1, 2, 3].map(|it| self.followers[it].follow(self.goal[it], STOOPING, seconds));
        for (joint, share) in [(Pelvis, 0.55), (Torso, 0.28), (Chest, 0.17)] {
            mix.posture[Channel::spine(joint, SpineAxis::Nod)] += bow * share;
        }
        for (joint, share) in [(Pelvis, 0.25), (Torso, 0.35), (Chest, 0.4)] {
            mix.posture[Channel::spine(joint, SpineAxis::Tilt)] -= lean * share;
            mix.posture[Channel::spine(joint, SpineAxis::Turn)] += turn * share;
        }
        mix.posture[Channel::PELVIS_SHIFT[1]] -= crouch;
    }
}

/// Tries ever deeper stoops on a trunk that is one rod, and takes the first that brings the point within reach.
fn stoop_for(base: &Figure, point: Vec3, side: usize) -> [f32; 4] {
    const TRIES: usize = 16;
    let (to_body, hips) = (heading(base).inverse(), base.at(Ball::Pelvis));
    let [point, shoulder, ankle] =
        [point, base.at(Joint::ARMS[side][0].ball()), base.at(Ball::LeftAnkle)].map(|it| to_body * (it - hips));
    let (reach, leg) = (EASY_REACH * Arm::length(base, side), ankle.length());
    let turn = (bearing(point).x * 0.6).clamp(-50.0, 50.0) - super::OUTWARD[side] * 10.0;
    let way = Vec2::new(point.z.max(0.0), point.x * 0.6).normalize_or(Vec2::X);
    let crouch = DEEPEST_CROUCH * ((0.1 * leg - point.y) / (0.8 * leg)).clamp(0.0, 1.0);
    let short = |depth: f32| {
        // The spine takes part of the bow, and so takes the shoulder less far than the hips would.
        let bow = Quat::from_axis_angle(Vec3::new(way.x, 0.0, -way.y), (0.88 * DEEPEST_BOW * depth).to_radians());
        let sunk = Vec3::new(0.0, crouch * leg, super::SITTING_BACK * DEEPEST_BOW.to_radians() * 0.55 * way.x) * depth;
        point.distance(bow * Quat::from_rotation_y(turn.to_radians()) * shoulder - sunk) - reach
    };
    let (mut depth, mut before) = (0.0, short(0.0));
    while before > 0.0 && depth < 1.0 {
        let next = short(depth + 1.0 / TRIES as f32);
        if next >= before {
            break;
        }
        depth += (before / (before - next)).min(1.0) / TRIES as f32;
        before = next;
    }
    [DEEPEST_BOW * depth * way.x, DEEPEST_BOW * depth * way.y, turn, crouch * depth * super::ADULT_LEG]
}
