//! The numbers that go into the network, and the posture that comes out.
//!
//! Each is two halves: the trunk with the left limbs, and the same of the body's mirror image.

use glam::{Quat, Vec3};
use nalgebra::SVector;
use spring_rig::{Ball, Joint};

use humanoid::chain::{ANGLE_MIRRORS, BALLS, Chain, JOINTS, POINT_MIRRORS, Posture};

const HALF_BALLS: [Ball; 15] = {
    use Ball::*;
    [
        Pelvis,
        Torso,
        Chest,
        Neck,
        Head,
        HeadTop,
        LeftCollar,
        LeftShoulder,
        LeftElbow,
        LeftWrist,
        LeftFingertip,
        LeftHip,
        LeftKnee,
        LeftAnkle,
        LeftToe,
    ]
};
const HALF_JOINTS: [Joint; 12] = {
    use Joint::*;
    [Pelvis, Torso, Chest, Neck, Head, LeftCollar, LeftShoulder, LeftElbow, LeftWrist, LeftHip, LeftKnee, LeftAnkle]
};
/// The joints whose frames may be given.
const TURNED: [Joint; 3] = [Joint::Head, Joint::LeftWrist, Joint::LeftAnkle];

const MEASURES: usize = 23;
pub const INPUTS: usize = 5 * HALF_BALLS.len() + 7 * TURNED.len() + 1 + MEASURES;
pub const OUTPUTS: usize = 3 + 3 * HALF_JOINTS.len();

/// For a metre. It brings the inputs to about 1.
const GAIN: f32 = 3.0;
/// m. The middle of the heights that handles have.
const WAIST: f32 = 0.8;

/// What is known of a pose, in the network's [`Space`](crate::Space).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Handles {
    pub points: [Option<Vec3>; BALLS],
    /// Those of the head, the hands and the feet count.
    pub frames: [Option<Quat>; JOINTS],
}

/// A body's proportions, as they differ from an adult's.
#[derive(Clone, Copy, Debug)]
pub struct Measures([f32; MEASURES]);

impl Measures {
    /// Of a chain of an adult's size, whose ankles stand so high.
    pub fn of(chain: &Chain, ankle: f32) -> Measures {
        /// For a metre, and the most that any counts. No body of the training was stranger.
        const SCALE: (f32, f32) = (10.0, 5.0);
        use Ball::*;
        let straight = chain.straight();
        let at = |ball: Ball| straight.at(ball).midpoint(straight.at(ball.opposite()) * POINT_MIRRORS[1]);
        let length = |ball: Ball| chain.length(ball).midpoint(chain.length(ball.opposite()));
        #[rustfmt::skip]
        let metres = [
            at(Pelvis).y - 0.07, at(Torso).y - 0.15, at(Chest).y - 0.3, at(Neck).y - 0.53, at(Head).y - 0.63,
            at(Pelvis).z, at(Torso).z, at(Chest).z, at(Neck).z, at(Head).z, (length(HeadTop) - 0.2) / 3.0,
            at(LeftCollar).x - 0.04, at(LeftCollar).y - 0.48,
            at(LeftShoulder).x - 0.18, at(LeftShoulder).y - 0.48, at(LeftShoulder).z,
            length(LeftElbow) - 0.28, length(LeftWrist) - 0.26, length(LeftFingertip) - 0.18,
            at(LeftHip).x - 0.09, length(LeftKnee) - length(LeftAnkle), length(LeftToe) - 0.18, ankle - 0.08,
        ];
        Measures(metres.map(|metres| (metres * SCALE.0).clamp(-SCALE.1, SCALE.1)))
    }
}

impl Handles {
    /// Of the points.
    pub fn centre(&self) -> Vec3 {
        let points = self.points.iter().flatten();
        points.clone().sum::<Vec3>() / points.count().max(1) as f32
    }

    pub fn encode(&self, measures: &Measures) -> [SVector<f32, INPUTS>; 2] {
        let centre = self.centre();
        [0, 1].map(|half| {
            let (mut input, mirror) = (SVector::<f32, INPUTS>::zeros(), POINT_MIRRORS[half]);
            let (points, rest) = input.as_mut_slice().split_at_mut(5 * HALF_BALLS.len());
            for (numbers, ball) in points.as_chunks_mut().0.iter_mut().zip(HALF_BALLS) {
                if let Some(point) = self.points[[ball, ball.opposite()][half] as usize] {
                    let away = (point - centre) * mirror * GAIN;
                    *numbers = [1.0, away.x, away.y, away.z, (point.y - WAIST) * GAIN / 2.0];
                }
            }
            let (frames, rest) = rest.split_at_mut(7 * TURNED.len());
            for (numbers, joint) in frames.as_chunks_mut().0.iter_mut().zip(TURNED) {
                if let Some(frame) = self.frames[[joint, joint.opposite()][half] as usize] {
                    // A mirror keeps these two axes of a frame, and reverses the third.
                    let [along, across] = [Vec3::X, Vec3::Z].map(|axis| frame * axis * mirror);
                    *numbers = [0.5, along.x, along.y, along.z, across.x, across.y, across.z];
                }
            }
            rest[0] = (centre.y - WAIST) * GAIN;
            rest[1..].copy_from_slice(&measures.0);
            input
        })
    }
}

/// For each three outputs of a half: the joint that they are of, or none for the seat, and what they are multiplied by.
fn meanings(half: usize) -> impl Iterator<Item = (Option<Joint>, Vec3)> {
    let angles = HALF_JOINTS.into_iter().map(move |joint| {
        let share = if joint == joint.opposite() { 0.5 } else { 1.0 };
        let freedoms = if joint.is_hinge() { Vec3::X } else { Vec3::ONE };
        (Some([joint, joint.opposite()][half]), ANGLE_MIRRORS[half] * freedoms * share)
    });
    [(None, POINT_MIRRORS[half] * (0.5 / GAIN))].into_iter().chain(angles)
}

/// `centre` is the handles'.
pub fn decode(outputs: [&[f32]; 2], centre: Vec3) -> Posture {
    let mut posture = Posture { seat: Vec3::ZERO, angles: [Vec3::ZERO; JOINTS] };
    for (half, output) in outputs.into_iter().enumerate() {
        for (&numbers, (joint, factor)) in output.as_chunks().0.iter().zip(meanings(half)) {
            *joint.map_or(&mut posture.seat, |joint| &mut posture.angles[joint as usize]) +=
                Vec3::from(numbers) * factor;
        }
    }
    Posture { seat: posture.seat + centre, ..posture }
}

/// Takes the gradient of a loss by the posture to its gradient by one half's outputs.
pub fn backpropagate(gradient: &Posture, half: usize, output: &mut [f32]) {
    for (numbers, (joint, factor)) in output.as_chunks_mut().0.iter_mut().zip(meanings(half)) {
        *numbers = (joint.map_or(gradient.seat, |joint| gradient.angles[joint as usize]) * factor).into();
    }
}
