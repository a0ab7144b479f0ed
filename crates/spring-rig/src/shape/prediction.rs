//! A body's capsules, and how far a step may take them.

use glam::Vec3;

use super::speculative::SweptCapsule;
use crate::anatomy::{ANKLES, SOLID, far_ball};
use crate::capsule::Capsule;
use crate::joint::{Ball, JOINTS};
use crate::kernel::members;
use crate::puppet::Puppet;
use crate::puppet::state::SPEED_SQUARED;
use crate::skeleton::Transform;
use crate::tuning::GRAVITY;

/// m. A surface this near is always given, so that one which is rested on does not come and go.
const LEAST_MARGIN: f32 = 0.01;
/// m/s. What a shove, a gust or a spring may add in one step to a part of a body that is awake.
const SURPRISE: f32 = 2.0;
/// m/s. The most that a pull whose point has jumped is allowed for.
const FASTEST_PULL: f32 = 20.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct SweptBody {
    pub each: [SweptCapsule; JOINTS],
    /// How far any may stray from its expected move.
    pub margin: f32,
    /// The feet that the floor holds, as bits.
    pub planted: u32,
}

impl SweptBody {
    /// In scene space, with only the body's own response for moves. `capsules` are those of `pose`.
    pub fn new(puppet: &Puppet, capsules: &[Option<Capsule>; JOINTS], pose: &[Transform], seconds: f32) -> SweptBody {
        let (metre, drives, mut limbs) = (puppet.scale().recip(), &puppet.drives, SweptBody::default());
        for joint in members(SOLID) {
            let Capsule { ends, radius } = capsules[joint].unwrap_or_default();
            limbs.each[joint] = SweptCapsule { line: ends.map(Vec3::from), radius, moves: [Vec3::ZERO; 2] };
        }
        limbs.margin = LEAST_MARGIN * metre;
        let stands = |side: usize| drives.grips[2 * side] >= 1.0 && !puppet.around.footing.is_stepping();
        limbs.planted = (0..2).map(|side| u32::from(stands(side)) << ANKLES[side]).sum();
        if puppet.is_asleep() {
            return limbs;
        }
        for joint in members(SOLID) {
            let moved = |ball: usize| Vec3::from(puppet.velocity(Ball::ALL[ball])) * seconds;
            limbs.each[joint].moves = [joint, far_ball(joint)].map(moved);
        }
        // A part that is stopped may fling another at the speed that it had.
        limbs.margin += (SURPRISE + puppet.motion[SPEED_SQUARED].sqrt() + GRAVITY * seconds) * seconds * metre;
        if drives.held != 0 {
            let balls = puppet.rig().balls(pose);
            let miss = |ball: usize| Vec3::from_slice(&drives.pulls[ball].target).distance(balls[ball].into());
            limbs.margin += members(drives.held).map(miss).fold(0.0, f32::max).min(FASTEST_PULL * seconds * metre);
        }
        limbs
    }

    /// The centre and radius of a ball round all that the body may reach.
    pub fn bound(&self) -> (Vec3, f32) {
        let centre = self.each[1].line[0].midpoint(self.each[1].line[1]);
        let furthest = |joint: usize| {
            let SweptCapsule { line, radius, moves } = self.each[joint];
            let longer = |[first, second]: [Vec3; 2]| first.length_squared().max(second.length_squared()).sqrt();
            longer(line.map(|end| end - centre)) + longer(moves) + radius
        };
        (centre, members(SOLID).map(furthest).fold(0.0, f32::max) + self.margin)
    }
}
