//! Gives each solid joint its capsule.

use glam::{Mat4, Quat, Vec3};

use super::measure::Measures;
use super::origin;
use crate::anatomy::ADULT_HEIGHT;
use crate::definition::RigDef;
use crate::joint::{Ball, JOINTS, Joint};
use crate::kernel::Quad;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FittedCapsule {
    /// In the frame of the joint's turned bone.
    pub ends: [Vec3; 2],
    /// In scene units.
    pub radius: f32,
    /// For the kernel: each end from the joint's pivot in its anatomical frame, and the radius.
    pub solved: [Quad; 2],
}

impl Measures {
    /// `frames` are the standing character's, on body axes.
    pub fn fit_capsules(
        &self,
        definition: &RigDef,
        matrices: &[Mat4],
        frames: &[Quat; JOINTS],
    ) -> [FittedCapsule; JOINTS] {
        let scale = ADULT_HEIGHT / self.height;
        std::array::from_fn(|joint| {
            let given =
                definition.capsules[joint].map(|it| (it.ends.map(|end| self.to_body * Vec3::from(end)), it.radius));
            let (ends, radius) = given.unwrap_or_else(|| self.estimate(Joint::ALL[joint]));
            let pivot = self.pivots[joint].map_or(self.balls[joint], |bone| self.to_body * origin(&matrices[bone]));
            let to_bone = matrices[self.turned_bones[joint]].inverse();
            FittedCapsule {
                ends: ends.map(|end| to_bone.transform_point3(self.to_body.inverse() * end)),
                radius,
                solved: ends.map(|end| ((frames[joint].inverse() * (end - pivot)).extend(radius) * scale).into()),
            }
        })
    }

    /// A slim adult's girths, as shares of its shoulders' width and of its bones' lengths.
    fn estimate(&self, joint: Joint) -> ([Vec3; 2], f32) {
        let (at, metre) = (|ball: Ball| self.balls[ball as usize], self.height / ADULT_HEIGHT);
        let [shoulders, hips] = [Ball::LeftShoulder, Ball::LeftHip].map(|left| [at(left), at(left.opposite())]);
        let [shoulder_width, hip_width] = [shoulders, hips].map(|[left, right]| left.distance(right));
        let depth = (0.29 * shoulder_width).clamp(0.08 * metre, 0.16 * metre);
        let across = |centre: Vec3, width: f32| {
            let half = Vec3::X * (width / 2.0 - depth).max(0.01 * metre);
            ([centre + half, centre - half], depth)
        };
        let here = at(joint.ball());
        let next = joint.tip().map_or(self.balls[joint as usize + 1], at);
        let bone = |radius: f32| ([here, next], radius * metre);
        match joint.min(joint.opposite()) {
            Joint::Pelvis => across(hips[0].midpoint(hips[1]) + Vec3::Y * 0.02 * metre, hip_width + 0.14 * metre),
            Joint::Torso => ([here, next], 0.95 * depth),
            Joint::Chest => across(here.lerp(shoulders[0].midpoint(shoulders[1]), 0.45), 0.82 * shoulder_width),
            Joint::Head => {
                let length = here.distance(next);
                let (radius, forward) = ((0.45 * length).max(0.075 * metre), Vec3::Z * 0.08 * length);
                ([here.lerp(next, 0.2) + forward, next - Vec3::Y * radius + forward], radius)
            }
            Joint::LeftShoulder => bone(0.045),
            Joint::LeftElbow => bone(0.036),
            Joint::LeftWrist => ([here.lerp(next, 0.2), here.lerp(next, 0.85)], 0.027 * metre),
            Joint::LeftHip => bone(0.065),
            Joint::LeftKnee => bone(0.048),
            Joint::LeftAnkle => {
                let radius = 0.035 * metre;
                let on_floor = |point: Vec3| point.with_y(self.floor + radius) - Vec3::Z * 0.7 * radius;
                ([on_floor(here), on_floor(next)], radius)
            }
            _ => bone(0.0),
        }
    }
}
