//! Shapes for the fingers of one hand.

use glam::{Quat, Vec3};
use rig_io::Character;
use rig_io::internal::HumanBone::{self, *};
use serde::Deserialize;
use spring_rig::Transform;

use super::{Side, edit_in_place, reflected};

/// From the thumb to the little finger, each from the hand outward.
const LEFT_FINGERS: [[HumanBone; 3]; 5] = [
    [LeftThumbMetacarpal, LeftThumbProximal, LeftThumbDistal],
    [LeftIndexProximal, LeftIndexIntermediate, LeftIndexDistal],
    [LeftMiddleProximal, LeftMiddleIntermediate, LeftMiddleDistal],
    [LeftRingProximal, LeftRingIntermediate, LeftRingDistal],
    [LeftLittleProximal, LeftLittleIntermediate, LeftLittleDistal],
];

/// A shape for the fingers of one hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum HandPose {
    /// Straight and a little spread.
    Open,
    /// As a hand hangs.
    Relaxed,
    /// Closed, with the thumb across the fingers.
    Fist,
    /// A fist with the index finger out.
    Point,
}

/// Degrees, for a left hand that lies palm down along +X.
struct Angles {
    /// Where the thumb's first bone points: forward of the fingers' line, and then below the palm.
    thumb_aim: [f32; 2],
    /// How far the thumb is rolled from folding down to folding across the palm, and the curl of its two joints.
    thumb_curl: [f32; 3],
    /// For each finger, its spread toward the thumb and the curl of its three joints.
    fingers: [[f32; 4]; 4],
}

impl HandPose {
    /// From the most open to the most closed, and then the gesture.
    pub const ALL: [HandPose; 4] = [HandPose::Open, HandPose::Relaxed, HandPose::Fist, HandPose::Point];

    /// As a button shows it.
    pub fn label(self) -> &'static str {
        match self {
            HandPose::Open => "Open",
            HandPose::Relaxed => "Relaxed",
            HandPose::Fist => "Fist",
            HandPose::Point => "Point",
        }
    }

    /// Whether the character has any finger bone on that hand.
    pub fn fits(character: &Character, side: Side) -> bool {
        LEFT_FINGERS.as_flattened().iter().any(|&bone| character.bone(side.of(bone)).is_some())
    }

    /// Sets the fingers of one hand, and nothing else.
    ///
    /// # Panics
    /// If `pose` is shorter than the skeleton.
    pub fn apply(self, character: &Character, side: Side, pose: &mut [Transform]) {
        edit_in_place(character, pose, |human| self.rotations(side).for_each(|(bone, turn)| human[bone] = turn.into()));
    }

    pub(super) fn rotations(self, side: Side) -> impl Iterator<Item = (HumanBone, Quat)> {
        let Angles { thumb_aim, thumb_curl, fingers } = self.angles();
        let finger = |angles: [f32; 4]| {
            let [spread, knuckle, middle, last] = angles.map(|angle| -angle.to_radians());
            let [knuckle, middle, last] = [knuckle, middle, last].map(Quat::from_rotation_z);
            [knuckle * Quat::from_rotation_y(spread), middle, last]
        };
        let turns = [thumb(thumb_aim, thumb_curl)].into_iter().chain(fingers.map(finger)).flatten();
        let sided = move |(bone, turn)| (side.of(bone), if side == Side::Left { turn } else { reflected(turn) });
        LEFT_FINGERS.into_iter().flatten().zip(turns).map(sided)
    }

    fn angles(self) -> Angles {
        const CLOSED: [[f32; 4]; 4] =
            [[0.0, 80.0, 100.0, 55.0], [0.0, 84.0, 100.0, 55.0], [1.0, 87.0, 100.0, 55.0], [3.0, 90.0, 98.0, 55.0]];
        match self {
            HandPose::Open => Angles {
                thumb_aim: [48.0, 10.0],
                thumb_curl: [35.0, 4.0, 0.0],
                fingers: [[8.0, 1.0, 3.0, 2.0], [1.0, 1.0, 3.0, 2.0], [-6.0, 1.0, 4.0, 2.0], [-15.0, 1.0, 4.0, 2.0]],
            },
            HandPose::Relaxed => Angles {
                thumb_aim: [32.0, 26.0],
                thumb_curl: [55.0, 14.0, 14.0],
                fingers: [
                    [3.0, 12.0, 20.0, 10.0],
                    [0.0, 17.0, 27.0, 12.0],
                    [-2.0, 21.0, 31.0, 14.0],
                    [-5.0, 25.0, 33.0, 16.0],
                ],
            },
            HandPose::Fist => Angles { thumb_aim: [24.0, 40.0], thumb_curl: [76.0, 32.0, 54.0], fingers: CLOSED },
            HandPose::Point => Angles {
                thumb_aim: [20.0, 40.0],
                thumb_curl: [76.0, 32.0, 48.0],
                fingers: [[2.0, 4.0, 3.0, 2.0], CLOSED[1], CLOSED[2], CLOSED[3]],
            },
        }
    }
}

/// In the T-pose the thumb is level, half way between +X and +Z.
fn thumb(aim: [f32; 2], curl: [f32; 3]) -> [Quat; 3] {
    let ([forward, below], [roll, first, second]) = (aim.map(f32::to_radians), curl.map(f32::to_radians));
    let along = Vec3::new(1.0, 0.0, 1.0).normalize();
    let aim = Quat::from_rotation_y(-forward) * Quat::from_rotation_z(-below) * Vec3::X;
    // Only the hinge is rolled: a thumb is modelled that way already, and its skin would wring.
    let hinge = Quat::from_axis_angle(along, roll) * Vec3::Y.cross(along);
    [Quat::from_rotation_arc(along, aim), Quat::from_axis_angle(hinge, first), Quat::from_axis_angle(hinge, second)]
}
