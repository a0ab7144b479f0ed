//! What a puppet remembers. All of it is relative to the base pose, so it rides on any clip and any teleport.
//!
//! It is one flat run of numbers, so that a batch reads and writes it a whole vector at a time. This module says
//! where each starts. Directions are in the frame of the base pose's pelvis, and velocities on body axes.

use crate::anatomy::{HINGES, SPEC};
use crate::joint::{BALLS, JOINTS};
use crate::kernel::MOST_LANES;

/// The pelvis, from its home.
pub(crate) const SHIFT: usize = 0;
pub(crate) const TURN: usize = SHIFT + 3;
/// The change of each joint's coordinates, but for the pelvis. The last entry is where they end.
pub(crate) const COORDINATES: [usize; JOINTS + 1] = {
    let (mut starts, mut joint) = ([TURN + 4; JOINTS + 1], 1);
    while joint < JOINTS {
        starts[joint + 1] = starts[joint] + SPEC[joint].freedoms();
        joint += 1;
    }
    starts
};
/// The feet are kept apart, so that a crouch laid over a walk keeps the walk's steps.
pub(crate) const FOOT_SHIFTS: [usize; 2] = [COORDINATES[JOINTS], COORDINATES[JOINTS] + 3];
pub(crate) const FOOT_TURNS: [usize; 2] = [FOOT_SHIFTS[1] + 3, FOOT_SHIFTS[1] + 7];
/// The greatest share of its cap that a pull exerts.
pub(crate) const STRAIN: usize = FOOT_TURNS[1] + 4;
/// Of the fastest ball.
pub(crate) const SPEED_SQUARED: usize = STRAIN + 1;
/// Of the joint that is furthest from the base pose.
pub(crate) const DISTANCE_SQUARED: usize = SPEED_SQUARED + 1;
pub(crate) const VELOCITIES: usize = DISTANCE_SQUARED + 1;
/// How many the last substep took. It changes no result, only which puppets share a batch.
pub(crate) const PASSES: usize = VELOCITIES + 3 * BALLS;

pub(crate) type Motion<T = f32> = [T; (PASSES + 1).next_multiple_of(MOST_LANES)];
/// The start of a [`Motion`], which says how the body and the feet differ from the base pose.
pub(crate) type PoseOffset<T = f32> = [T; STRAIN.next_multiple_of(MOST_LANES)];

/// On the base pose, and still.
pub(crate) const fn unmoved<const LENGTH: usize>() -> [f32; LENGTH] {
    let mut numbers = [0.0; LENGTH];
    numbers[TURN + 3] = 1.0;
    numbers[FOOT_TURNS[0] + 3] = 1.0;
    numbers[FOOT_TURNS[1] + 3] = 1.0;
    numbers
}

pub(crate) static BASE: PoseOffset = unmoved();

/// Where a foot's shift and its turn are.
pub(crate) fn foot(side: usize) -> [std::ops::Range<usize>; 2] {
    [FOOT_SHIFTS[side]..FOOT_SHIFTS[side] + 3, FOOT_TURNS[side]..FOOT_TURNS[side] + 4]
}

/// What a body that lacks tone knows of the last step, on body axes: the base pose's coordinates where a [`Motion`]
/// has their change, and its pelvis's frame at [`TURN`].
pub(crate) type Memory<T = f32> = [T; (HINGE_SHAPES + 7 * HINGES).next_multiple_of(MOST_LANES)];
/// The base pose's pelvis, with the body's travel, from the scene's origin.
pub(crate) const ORIGIN: usize = SHIFT;
/// How far the pelvis had come loose from the base pose, from 0 to 1.
pub(crate) const LOOSENESS: usize = COORDINATES[JOINTS];
/// The pelvis, from the base pose's.
pub(crate) const PLACE: usize = LOOSENESS + 1;
/// How far the body's lowest point is above the floor, and above the base pose's.
pub(crate) const CLEARANCE: usize = PLACE + 3;
pub(crate) const RISE: usize = CLEARANCE + 1;
/// The highest that the floor could be under the base pose when the body went down, from the scene's origin.
pub(crate) const FOOTING: usize = RISE + 1;
/// Each hinge's axis, and its rotation when straight.
pub(crate) const HINGE_SHAPES: usize = FOOTING + 1;
