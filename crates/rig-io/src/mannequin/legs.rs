//! The left leg in a clip: the foot is placed on the floor, and hip and knee follow from it.

use std::f32::consts::PI;

use glam::{Quat, Vec3};
use humanoid::TwoBones;

use super::bones::CarvedBones;
use super::description::{FootPath, Stepping};
use super::motion::{closed_curve, hermite};
use super::patch::Patch;

pub struct CarvedLeg {
    /// Hip, knee, ankle and toes.
    bones: [usize; 4],
    offsets: [Vec3; 4],
    ankle_height: f32,
    /// The foot's vertices, from the ankle.
    foot: Vec<Vec3>,
}

/// Where a foot is in its step.
#[derive(Default)]
struct Tread {
    /// From where it landed.
    travel: Vec3,
    /// Radians, positive with the heel up.
    pitch: f32,
    /// Radians that the toes are bent back.
    toes: f32,
}

impl CarvedLeg {
    pub fn new(skeleton: &CarvedBones, body: &[Patch]) -> CarvedLeg {
        let bones = ["left_hip", "left_knee", "left_ankle", "left_toes"].map(|name| skeleton.index(name));
        let ankle = skeleton.origin(bones[2]);
        let foot = body.iter().filter(|patch| patch.bone == bones[2]).flat_map(|patch| &patch.positions);
        let foot = foot.map(|point| point - ankle).collect();
        CarvedLeg { bones, offsets: bones.map(|bone| skeleton.offset(bone)), ankle_height: ankle.y, foot }
    }

    /// Each bone's local rotation, under a pelvis at `place` that is turned by `facing`.
    pub fn pose(&self, foot: &FootPath, phase: f32, place: Vec3, facing: Quat) -> impl Iterator<Item = (usize, Quat)> {
        let [to_hip, thigh, shin, _] = self.offsets;
        let step = foot.gait.as_ref().map(|gait| step(gait, phase)).unwrap_or_default();
        let turn_out = Quat::from_rotation_y(foot.turn_out.to_radians());
        let flat = Vec3::new(foot.place[0], self.ankle_height, foot.place[1]) + step.travel;
        let reach = flat + turn_out * self.rolled(step.pitch) - (place + facing * to_hip);

        let [knee, swing] = TwoBones::reach(thigh, shin, Vec3::X, turn_out.inverse() * reach);
        let hip = turn_out * swing;
        let ankle = (hip * knee).inverse() * turn_out * Quat::from_rotation_x(step.pitch);
        self.bones.into_iter().zip([facing.inverse() * hip, knee, ankle, Quat::from_rotation_x(-step.toes)])
    }

    /// How far the ankle moves as a flat foot tips by `pitch` without slipping.
    fn rolled(&self, pitch: f32) -> Vec3 {
        const STEPS: usize = 32;
        if pitch >= 0.0 {
            let hinge = self.offsets[3];
            return hinge - Quat::from_rotation_x(pitch) * hinge;
        }
        // The heel is round, so each small turn is about whichever vertex is lowest by then.
        let small_turn = |step: usize| {
            let [from, midway, to] =
                [0.0, 0.5, 1.0].map(|part| Quat::from_rotation_x(pitch * (step as f32 + part) / STEPS as f32));
            let up = midway.inverse() * Vec3::Y;
            let lowest = self.foot.iter().min_by(|a, b| a.dot(up).total_cmp(&b.dot(up)));
            lowest.map_or(Vec3::ZERO, |&pivot| from * pivot - to * pivot)
        };
        (0..STEPS).map(small_turn).sum()
    }
}

fn step(gait: &Stepping, phase: f32) -> Tread {
    let pitch = closed_curve::<f32>(&gait.pitch, phase).to_radians();
    if phase <= gait.stance {
        return Tread { travel: Vec3::NEG_Z * gait.stride * phase, pitch, toes: pitch.max(0.0) };
    }
    // The foot leaves and meets the ground at the ground's own speed.
    let swing = (phase - gait.stance) / (1.0 - gait.stance);
    let forward = gait.stride * hermite([-gait.stance, 0.0], [gait.stance - 1.0; 2], swing);
    let raised = (PI * swing).sin().powi(2);
    Tread { travel: Vec3::new(0.0, gait.lift * raised, forward), pitch, toes: pitch.max(0.0) * (1.0 - 0.4 * raised) }
}
