//! How far the parts that can bear a body are above the floor.

use std::collections::BTreeMap;

use glam::Vec3;
use humanoid::HumanBone;
use rig_io::Character;
use serde::{Deserialize, Serialize};
use spring_rig::{Ball, Rig, Transform};

use super::{ADULT_HEIGHT, Side, body_axes};

/// Metres. A support that is nearer than this to the floor, or to the lowest support, bears the body.
const BEARING: f32 = 0.03;
/// In body heights: the flesh between a hip joint and a seat.
pub(super) const SEAT_FLESH: f32 = 0.046;

/// What a body can rest on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Support {
    LeftFoot,
    RightFoot,
    LeftHand,
    RightHand,
    /// The knees, the seat, the trunk and the head.
    Body,
}

/// Metres above the floor on a body of the standard height, of the supports that bear it.
pub(super) type Heights = BTreeMap<Support, f32>;

impl Support {
    const ALL: [Support; 5] =
        [Support::LeftFoot, Support::RightFoot, Support::LeftHand, Support::RightHand, Support::Body];

    /// Left, then right.
    pub const FEET: [Support; 2] = [Support::LeftFoot, Support::RightFoot];
    pub const HANDS: [Support; 2] = [Support::LeftHand, Support::RightHand];

    pub fn side(self) -> Option<Side> {
        Side::of(self, self.opposite())
    }

    pub fn opposite(self) -> Support {
        Support::ALL[[1, 0, 3, 2, 4][self as usize]]
    }
}

/// The floor under one character. It is felt with the skeleton, since the lowest vertex may be a hem's or a sword's.
pub(super) struct Floor<'a> {
    rig: &'a Rig,
    /// For each foot, points of the sole: a node, and a place in its space.
    soles: [[(usize, Vec3); 3]; 2],
}

impl Floor<'_> {
    pub fn under(character: &Character) -> Floor<'_> {
        let rig = character.rig();
        let (standing, up) = (&rig.definition().standing, body_axes(rig).y_axis);
        let nodes = rig.definition().skeleton.matrices(standing);
        let grounded = |point: Vec3| point + up * (rig.floor() - point.dot(up));
        let sole = |(side, tip): (Side, Ball)| {
            let foot = character.bone(HumanBone::LeftFoot.on(side as usize)).unwrap_or_default();
            let toes = character.bone(HumanBone::LeftToes.on(side as usize)).unwrap_or(foot);
            let [ankle, ball, tip] =
                [nodes[foot].w_axis.truncate(), nodes[toes].w_axis.truncate(), rig.ball(standing, tip).into()]
                    .map(grounded);
            // A heel is about a third as long as the foot before the ankle.
            let points = [(foot, ankle.lerp(tip, -0.3)), (foot, ball), (toes, tip)];
            points.map(|(node, point)| (node, nodes[node].inverse().transform_point3(point)))
        };
        Floor { rig, soles: [(Side::Left, Ball::LeftToe), (Side::Right, Ball::RightToe)].map(sole) }
    }

    /// Scene units in one of the metres that heights are given in.
    pub fn metre(&self) -> f32 {
        self.rig.height() / ADULT_HEIGHT
    }

    /// Of each support, indexed by it.
    pub fn clearances(&self, pose: &[Transform]) -> [f32; 5] {
        let (nodes, up) = (self.rig.definition().skeleton.matrices(pose), body_axes(self.rig).y_axis);
        let balls = self.rig.balls(pose).map(Vec3::from);
        let flesh = |ball: Ball, thickness: f32| balls[ball as usize].dot(up) - thickness * self.rig.height();
        let pair = |left: Ball, thickness| flesh(left, thickness).min(flesh(left.opposite(), thickness));
        let foot = |side: usize| {
            let sole = self.soles[side].map(|(node, point)| nodes[node].transform_point3(point).dot(up));
            // The instep, for a foot that lies on it.
            let ankle = flesh([Ball::LeftAnkle, Ball::RightAnkle][side], 0.0);
            least(&sole).min(ankle)
        };
        let body = [
            pair(Ball::LeftKnee, 0.028),
            pair(Ball::LeftHip, SEAT_FLESH),
            pair(Ball::LeftShoulder, 0.03),
            flesh(Ball::Torso, 0.05),
            flesh(Ball::Chest, 0.055),
            flesh(Ball::Head, 0.04),
            flesh(Ball::HeadTop, 0.0),
        ];
        let hand =
            |side: Side| flesh(side.ball(Ball::LeftWrist), 0.014).min(flesh(side.ball(Ball::LeftFingertip), 0.005));
        [foot(0), foot(1), hand(Side::Left), hand(Side::Right), least(&body)]
            .map(|level| (level - self.rig.floor()) / self.metre())
    }

    pub fn heights(&self, pose: &[Transform]) -> Heights {
        let clearances = self.clearances(pose);
        let limit = least(&clearances).max(0.0) + BEARING;
        Support::ALL.into_iter().zip(clearances).filter(|&(_, height)| height < limit).collect()
    }
}

fn least(values: &[f32]) -> f32 {
    values.iter().copied().fold(f32::INFINITY, f32::min)
}
