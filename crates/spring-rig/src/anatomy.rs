//! The human body in numbers: masses, ranges of motion and joint springs, for 70 kg and 1.75 m.
//!
//! Each joint has an *anatomical frame*, whatever axes the artist gave its bone: x runs along the bone, y is the
//! axis that flexes it, and z the axis that bends it sideways.

use std::f32::consts::FRAC_1_SQRT_2;

use crate::joint::{BALLS, Ball, JOINTS, Joint};

/// Metres. Lengths, forces and impulses are given as on a body this tall, whatever the character's own size.
pub const ADULT_HEIGHT: f32 = 1.75;

/// Kilograms, of that body.
pub const ADULT_MASS: f32 = 70.0;

/// kg. Each segment's share of the body (de Leva, 1996), split between the balls at its ends.
#[rustfmt::skip]
pub(crate) const MASS: [f32; BALLS] = [
    7.0, 9.0, 9.0, 3.0, 3.0,
    1.5, 2.0, 1.5, 0.8, 1.5, 2.0, 1.5, 0.8,
    4.5, 5.7, 2.0, 4.5, 5.7, 2.0,
    1.8, 0.2, 0.2, 0.4, 0.4,
];

/// How a joint's rotation is put together from its coordinates: flex, side and twist.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum JointKind {
    /// Swings, then twists about the swung bone.
    Socket,
    /// Twists about the bone above, then swings: the forearm turns the wrist's axes with it.
    Cuff,
    /// Flexes only.
    Hinge,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct JointSpec {
    pub kind: JointKind,
    /// Least flex, side and twist, as coordinates.
    pub low: [f32; 3],
    pub high: [f32; 3],
    /// N·m/rad toward the base pose. Their ratios choose which joints give first.
    pub stiffness: [f32; 3],
}

impl JointSpec {
    pub const fn freedoms(&self) -> usize {
        if matches!(self.kind, JointKind::Hinge) { 1 } else { 3 }
    }

    const fn new(kind: JointKind, degrees: [[f32; 2]; 3], stiffness: [f32; 3]) -> JointSpec {
        let [flex, side, twist] = degrees;
        let low = [coordinate(flex[0]), coordinate(side[0]), coordinate(twist[0])];
        let high = [coordinate(flex[1]), coordinate(side[1]), coordinate(twist[1])];
        JointSpec { kind, low, high, stiffness }
    }

    /// A reflection keeps the sense of flexing and reverses the other two.
    const fn mirrored(self) -> JointSpec {
        let JointSpec { low, high, .. } = self;
        JointSpec { low: [low[0], -high[1], -high[2]], high: [high[0], -low[1], -low[2]], ..self }
    }
}

/// An angle as a stereographic coordinate, 4·tan(angle / 4), which is near the angle in radians and gives a
/// quaternion with no trigonometry. The Padé form of the tangent is good to 0.001° here.
pub(crate) const fn coordinate(degrees: f32) -> f32 {
    let x = degrees.to_radians() / 4.0;
    let x2 = x * x;
    4.0 * x * (105.0 - 10.0 * x2) / (105.0 - 45.0 * x2 + x2 * x2)
}

// Degrees of flex, side and twist for the left side. They are the clinical ranges, shared among the joints of the
// spine and neck, and a little wider where a pose such as a deep crouch needs it.
const PELVIS: JointSpec = JointSpec::new(JointKind::Socket, [[0.0; 2]; 3], [200.0; 3]);
const TORSO: JointSpec =
    JointSpec::new(JointKind::Socket, [[-20.0, 45.0], [-20.0, 20.0], [-18.0, 18.0]], [120.0, 140.0, 90.0]);
const CHEST: JointSpec =
    JointSpec::new(JointKind::Socket, [[-15.0, 35.0], [-18.0, 18.0], [-27.0, 27.0]], [120.0, 140.0, 70.0]);
const NECK: JointSpec = JointSpec::new(JointKind::Socket, [[-25.0, 30.0], [-25.0, 25.0], [-35.0, 35.0]], [40.0; 3]);
const HEAD: JointSpec = JointSpec::new(JointKind::Socket, [[-30.0, 25.0], [-20.0, 20.0], [-45.0, 45.0]], [25.0; 3]);
// Flex is forward and side is down, from a T-pose; twist rolls the arm inward.
const COLLAR: JointSpec =
    JointSpec::new(JointKind::Socket, [[-18.0, 22.0], [-40.0, 8.0], [-10.0, 10.0]], [160.0, 110.0, 300.0]);
const SHOULDER: JointSpec =
    JointSpec::new(JointKind::Socket, [[-65.0, 125.0], [-85.0, 100.0], [-140.0, 95.0]], [14.0, 14.0, 7.0]);
const ELBOW: JointSpec = JointSpec::new(JointKind::Hinge, [[0.0, 150.0], [0.0; 2], [0.0; 2]], [5.0; 3]);
// Flex is toward the thumb and side toward the palm.
const WRIST: JointSpec =
    JointSpec::new(JointKind::Cuff, [[-35.0, 25.0], [-70.0, 80.0], [-90.0, 90.0]], [10.0, 8.0, 3.0]);
// Flex is forward and side is inward.
const HIP: JointSpec = JointSpec::new(JointKind::Socket, [[-30.0, 125.0], [-60.0, 30.0], [-45.0, 45.0]], [60.0; 3]);
const KNEE: JointSpec = JointSpec::new(JointKind::Hinge, [[0.0, 145.0], [0.0; 2], [0.0; 2]], [60.0; 3]);
// Flex lifts the toes.
const ANKLE: JointSpec =
    JointSpec::new(JointKind::Cuff, [[-50.0, 45.0], [-30.0, 30.0], [-35.0, 35.0]], [20.0, 30.0, 30.0]);

#[rustfmt::skip]
pub(crate) const SPEC: [JointSpec; JOINTS] = [
    PELVIS, TORSO, CHEST, NECK, HEAD,
    COLLAR, SHOULDER, ELBOW, WRIST,
    COLLAR.mirrored(), SHOULDER.mirrored(), ELBOW.mirrored(), WRIST.mirrored(),
    HIP, KNEE, ANKLE,
    HIP.mirrored(), KNEE.mirrored(), ANKLE.mirrored(),
];

/// What is added to the least and the most of a coordinate for posing. Weight presses a wrist back to 90°, a knee to 155°
/// and, in sitting cross-legged, a thigh round to 80°.
#[inline(always)]
pub(crate) const fn suppleness(joint: usize, axis: usize) -> [f32; 2] {
    const WRIST: f32 = coordinate(90.0) - coordinate(70.0);
    const KNEE: f32 = coordinate(155.0) - coordinate(145.0);
    const HIP: f32 = coordinate(80.0) - coordinate(45.0);
    match (Joint::ALL[joint], axis) {
        (Joint::LeftWrist, 1) => [-WRIST, 0.0],
        (Joint::RightWrist, 1) => [0.0, WRIST],
        (Joint::LeftKnee | Joint::RightKnee, 0) => [0.0, KNEE],
        (Joint::LeftHip, 2) => [-HIP, 0.0],
        (Joint::RightHip, 2) => [0.0, HIP],
        _ => [0.0; 2],
    }
}

/// Hips and ankles flex forward and knees backward, so their frames differ by a half turn about the bone.
pub(crate) const ABOUT_FACE: [f32; 4] = [1.0, 0.0, 0.0, 0.0];

/// A joint's frame with its coordinates at zero, from its parent's, where they differ. The trunk's x is up and its
/// y is left; a collar's x is outward and a hip's is down.
#[inline(always)]
pub(crate) const fn mount(joint: usize) -> Option<[f32; 4]> {
    match Joint::ALL[joint] {
        Joint::LeftCollar => Some([0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2]),
        Joint::RightCollar => Some([0.0, 0.0, -FRAC_1_SQRT_2, FRAC_1_SQRT_2]),
        Joint::LeftHip | Joint::RightHip => Some([0.0, 0.0, 1.0, 0.0]),
        Joint::LeftKnee | Joint::LeftAnkle | Joint::RightKnee | Joint::RightAnkle => Some(ABOUT_FACE),
        _ => None,
    }
}

pub(crate) const HINGES: usize = 4;

/// A hinge's place among the hinges.
pub(crate) const fn hinge(joint: usize) -> usize {
    (joint > Joint::LeftElbow as usize) as usize
        + (joint > Joint::RightElbow as usize) as usize
        + (joint > Joint::LeftKnee as usize) as usize
}

pub(crate) const ANKLES: [usize; 2] = [Joint::LeftAnkle as usize, Joint::RightAnkle as usize];

/// The pelvis, the spine and the hips, as bits.
pub(crate) const TRUNK: u32 = 0b111 | 1 << Joint::LeftHip as usize | 1 << Joint::RightHip as usize;

/// The balls fixed in the pelvis, the spine and the chest, as bits.
pub(crate) const CORE: u32 =
    TRUNK | 1 << Ball::Neck as usize | 1 << Ball::LeftCollar as usize | 1 << Ball::RightCollar as usize;

/// The balls from the knees to the toes, as bits.
pub(crate) const LEGS: u32 =
    0b11 << Ball::LeftKnee as usize | 0b11 << Ball::RightKnee as usize | 0b11 << Ball::LeftToe as usize;

/// The hips, the knees and the ankles, as bits.
pub(crate) const LEG_JOINTS: u32 = 0b111 << Joint::LeftHip as usize | 0b111 << Joint::RightHip as usize;

/// The balls from the shoulders to the fingertips, as bits.
pub(crate) const ARMS: u32 =
    0b111 << Ball::LeftShoulder as usize | 0b111 << Ball::RightShoulder as usize | 0b11 << Ball::LeftFingertip as usize;

/// The wrists and the fingertips, as bits.
pub(crate) const HANDS: u32 =
    1 << Ball::LeftWrist as usize | 1 << Ball::RightWrist as usize | 0b11 << Ball::LeftFingertip as usize;

/// The joints that carry a capsule, as bits.
pub(crate) const SOLID: u32 = {
    let (mut bits, mut joint) = (0, 0);
    while joint < JOINTS {
        bits |= (Joint::ALL[joint].is_solid() as u32) << joint;
        joint += 1;
    }
    bits
};

/// Whether several branches hang from a joint.
#[inline(always)]
pub(crate) const fn forks(joint: usize) -> bool {
    matches!(Joint::ALL[joint], Joint::Pelvis | Joint::Chest)
}

/// The ball that the second end of a joint's capsule moves with.
pub(crate) fn far_ball(joint: usize) -> usize {
    Joint::ALL[joint].tip().map_or(joint + usize::from(joint > Joint::Chest as usize), |tip| tip as usize)
}

/// The joints whose bend may be shared with a second real bone, which has a pivot of its own.
pub(crate) const SHARED: [Joint; 3] = [Joint::Torso, Joint::Chest, Joint::Neck];

/// The balls, then the second pivots of the [`SHARED`] joints.
pub(crate) const POINTS: usize = BALLS + SHARED.len();

/// Where a [`SHARED`] joint's second pivot is among the points.
pub(crate) const fn second_pivot(joint: usize) -> usize {
    BALLS + joint - SHARED[0] as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn masses_add_up() {
        assert!((MASS.iter().sum::<f32>() - ADULT_MASS).abs() < 1e-3);
    }

    #[test]
    fn coordinates_are_stereographic() {
        for degrees in [-140.0_f32, -20.0, 0.0, 45.0, 150.0] {
            assert!((coordinate(degrees) - 4.0 * (degrees.to_radians() / 4.0).tan()).abs() < 3e-5, "{degrees}");
        }
    }
}
