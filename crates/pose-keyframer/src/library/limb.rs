//! An arm or a leg, and bending it to lift its end.

use glam::{Quat, Vec3};
use rig_io::Character;
use rig_io::{HumanBone, HumanPose};
use spring_rig::{Ball, Transform};

use super::{Side, body_axes, turn_of};
use crate::hinge::Hinge;

pub(super) struct Limb {
    bones: [HumanBone; 3],
    /// Where they start, on body axes.
    pub joints: [Vec3; 3],
    /// What the middle joint folds about in the T-pose.
    hinge: Vec3,
}

impl Limb {
    pub fn leg(character: &Character, side: Side, pose: &[Transform]) -> Limb {
        let balls = [Ball::LeftHip, Ball::LeftKnee, Ball::LeftAnkle];
        Limb::new(character, balls.map(|ball| side.ball(ball)), Vec3::X, pose)
    }

    pub fn arm(character: &Character, side: Side, pose: &[Transform]) -> Limb {
        let balls = [Ball::LeftShoulder, Ball::LeftElbow, Ball::LeftWrist];
        let hinge = if side == Side::Left { Vec3::NEG_Y } else { Vec3::Y };
        Limb::new(character, balls.map(|ball| side.ball(ball)), hinge, pose)
    }

    fn new(character: &Character, balls: [Ball; 3], hinge: Vec3, pose: &[Transform]) -> Limb {
        let rig = character.rig();
        let joints = balls.map(|ball| body_axes(rig).transpose() * Vec3::from(rig.ball(pose, ball)));
        Limb { bones: balls.map(|ball| HumanBone::of(ball.joint())), joints, hinge }
    }

    /// Folds the middle joint and swings the first, as far as the limb reaches. The hand or foot keeps its angle.
    pub fn lift_end(&self, lift: f32, human: &mut HumanPose) {
        let ([root, middle, end], turns) = (self.joints, self.bones.map(|bone| turn_of(human, bone)));
        let (upper, lower, wanted, axis) =
            (middle - root, end - middle, end + lift * Vec3::Y - root, turns[0] * self.hinge);
        let hinge = Hinge::new(upper, lower, axis);
        let Some(bend) = hinge.bend_for(wanted) else { return };
        let fold = Quat::from_axis_angle(axis, bend - hinge.bend);
        let Some((from, to)) = (upper + fold * lower).try_normalize().zip(wanted.try_normalize()) else { return };
        let swing = Quat::from_rotation_arc(from, to);
        let carrier = turns[0] * Quat::from_array(human[self.bones[0]]).inverse();
        let chain = [carrier, swing * turns[0], swing * fold * turns[1], turns[2]];
        for (bone, pair) in self.bones.into_iter().zip(chain.windows(2)) {
            human[bone] = (pair[0].inverse() * pair[1]).normalize().into();
        }
    }
}
