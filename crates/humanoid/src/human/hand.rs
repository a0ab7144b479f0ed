//! Shapes for the fingers of one hand.

use glam::{Quat, Vec3};

use super::{HumanBone, mirrored};

/// Degrees, for a left hand that lies palm down along +X.
#[derive(Clone, Copy, Debug)]
pub struct HandShape {
    /// Where the thumb's first bone points: forward of the fingers' line, and then below the palm.
    thumb_aim: [f32; 2],
    /// How far the thumb is rolled from folding down to folding across the palm, and the curl of its two joints.
    thumb_curl: [f32; 3],
    /// For each finger, its spread toward the thumb and the curl of its three joints.
    fingers: [[f32; 4]; 4],
}

const CLOSED: [[f32; 4]; 4] =
    [[0.0, 80.0, 100.0, 55.0], [0.0, 84.0, 100.0, 55.0], [1.0, 87.0, 100.0, 55.0], [3.0, 90.0, 98.0, 55.0]];
/// Degrees that the open hand's thumb is further out than one that lies along the fingers.
const THUMB_FAN: f32 = 20.0;

impl HandShape {
    /// Straight and a little spread.
    pub const OPEN: HandShape = HandShape {
        thumb_aim: [48.0, 10.0],
        thumb_curl: [35.0, 4.0, 0.0],
        fingers: [[8.0, 1.0, 3.0, 2.0], [1.0, 1.0, 3.0, 2.0], [-6.0, 1.0, 4.0, 2.0], [-15.0, 1.0, 4.0, 2.0]],
    };
    /// As a hand hangs.
    pub const RELAXED: HandShape = HandShape {
        thumb_aim: [32.0, 26.0],
        thumb_curl: [55.0, 14.0, 14.0],
        fingers: [[3.0, 12.0, 20.0, 10.0], [0.0, 17.0, 27.0, 12.0], [-2.0, 21.0, 31.0, 14.0], [-5.0, 25.0, 33.0, 16.0]],
    };
    /// Closed, with the thumb across the fingers.
    pub const FIST: HandShape = HandShape { thumb_aim: [24.0, 40.0], thumb_curl: [76.0, 32.0, 54.0], fingers: CLOSED };
    /// A fist with the index finger out.
    pub const POINT: HandShape = HandShape {
        thumb_aim: [20.0, 40.0],
        thumb_curl: [76.0, 32.0, 48.0],
        fingers: [[2.0, 4.0, 3.0, 2.0], CLOSED[1], CLOSED[2], CLOSED[3]],
    };

    /// Spread further, by this multiple of the open hand's spread.
    pub(crate) fn fanned(mut self, by: f32) -> HandShape {
        self.thumb_aim[0] += by * THUMB_FAN;
        self.fingers.iter_mut().zip(HandShape::OPEN.fingers).for_each(|(finger, open)| finger[0] += by * open[0]);
        self
    }

    /// Each finger bone's rotation in a [`HumanPose`](super::HumanPose). `side` is 0 for the left and 1 for the right.
    pub fn rotations(self, side: usize) -> impl Iterator<Item = (HumanBone, Quat)> {
        let finger = |angles: [f32; 4]| {
            let [spread, knuckle, middle, last] = angles.map(|angle| -angle.to_radians());
            let [knuckle, middle, last] = [knuckle, middle, last].map(Quat::from_rotation_z);
            [knuckle * Quat::from_rotation_y(spread), middle, last]
        };
        let turns = [thumb(self.thumb_aim, self.thumb_curl)].into_iter().chain(self.fingers.map(finger)).flatten();
        let sided = move |turn: Quat| if side == 0 { turn } else { mirrored(turn) };
        HumanBone::fingers(side).into_iter().flatten().zip(turns.map(sided))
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
