//! What a puppet remembers. All of it is relative to the base pose, so it rides on any clip and any teleport.

use crate::joint::{BALLS, JOINTS};
use crate::kernel::Quad;

const UNTURNED: Quad = [0.0, 0.0, 0.0, 1.0];

/// How the body differs from the base pose. Directions are in the frame of the base pose's pelvis.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Departure {
    /// The change of each joint's coordinates. The pelvis's entry is its shift.
    pub joints: [Quad; JOINTS],
    /// The pelvis's.
    pub turn: Quad,
}

/// How a foot differs from the base pose. It is kept apart so that a crouch laid over a walk keeps the walk's steps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Foot {
    pub shift: Quad,
    pub turn: Quad,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stance {
    pub body: Departure,
    pub feet: [Foot; 2],
}

impl Stance {
    pub const BASE: Stance = Stance {
        body: Departure { joints: [[0.0; 4]; JOINTS], turn: UNTURNED },
        feet: [Foot { shift: [0.0; 4], turn: UNTURNED }; 2],
    };
}

#[derive(Clone, Debug)]
pub(crate) struct Motion {
    pub now: Stance,
    /// On body axes.
    pub velocities: [Quad; BALLS],
}

impl Motion {
    pub const NONE: Motion = Motion { now: Stance::BASE, velocities: [[0.0; 4]; BALLS] };
}

/// How near a step left the body to being still, and to the base pose.
#[derive(Clone, Copy)]
pub(crate) struct Progress {
    pub speed_squared: f32,
    pub distance_squared: f32,
}
