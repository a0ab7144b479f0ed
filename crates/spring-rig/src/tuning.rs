//! How the body feels, in physical units, for 70 kg and 1.75 m.

/// rad/s. Tone springs every ball home at this frequency; joint springs alone leave the body swaying.
pub(crate) const TONE_FREQUENCY: f32 = 8.4;
/// 1/s. With the joints' own damping, about critical.
pub(crate) const BALL_DAMPING: f32 = 13.0;
/// s. A joint's damping over its stiffness. A light part, such as a hand, returns in about this time.
pub(crate) const JOINT_DAMPING: f32 = 0.12;
/// The share of its mass that a body keeps while it is carried about with its feet free.
pub(crate) const CARRIED_MASS: f32 = 0.03;

/// m/s².
pub(crate) const GRAVITY: f32 = 9.81;
/// With less tone than this, a body no longer stands on its feet, and a part takes no motion from the clip.
pub(crate) const LIMP: f32 = 0.12;
/// Of cloth on a floor.
pub(crate) const FRICTION: f32 = 0.7;

/// N/m. A ball held against 1,000 N misses by 0.1 mm.
pub(crate) const HOLD_STIFFNESS: f32 = 1e7;
/// N. The most that a pull exerts, so that a target out of reach strains the body and does not uproot it.
pub(crate) const LIMB_PULL: f32 = 1000.0;
/// N. The trunk has the whole body to move.
pub(crate) const TRUNK_PULL: f32 = 4000.0;
/// N. A pin outpulls three drags on the trunk.
pub(crate) const PIN_PULL: f32 = 13_000.0;
/// N. A planted foot outpulls everything.
pub(crate) const PLANTED_PULL: f32 = 400_000.0;
/// N/m, for the trunk and the feet, which bear more. What a foot gives comes back as creep when a pose is let go.
pub(crate) const BEARING_STIFFNESS: f32 = 4e7;

/// N·m/rad.
pub(crate) const TURN_STIFFNESS: f32 = 2e5;
/// N·m/rad, for a foot.
pub(crate) const SOLE_STIFFNESS: f32 = 3e6;
/// N·m. The most that a turn exerts: enough to twist the spine, not to lay the body flat.
pub(crate) const LIMB_TORQUE: f32 = 150.0;
/// N·m. The trunk and the thighs have the whole body to turn.
pub(crate) const TRUNK_TORQUE: f32 = 1000.0;
/// m. A planted foot's torque over its force.
pub(crate) const FOOT_LEVER: f32 = 0.1;
/// The share of its stiffness that a turned joint keeps, so that its parents help only where its range runs out.
pub(crate) const TURNED_STIFFNESS: f32 = 0.05;
/// s. A foot that is let go, or a puppet that is switched on, takes hold over this time.
pub(crate) const TAKE_HOLD_TIME: f32 = 0.7;

/// N·m/rad. A limit gives 0.1° under the trunk's whole pull on a metre.
pub(crate) const LIMIT_STIFFNESS: f32 = 2e6;
/// rad. No load takes a joint further than this past its limit: 3°.
pub(crate) const LIMIT_GIVE: f32 = 0.052;
/// rad. A hinge straighter than this (11°) answers a push along its limb as if it were bent this far.
pub(crate) const NUDGE: f32 = 0.19;

/// s. An impulse given in one frame would snap the joint, and depend on the frame rate.
pub(crate) const SHOVE_TIME: f32 = 0.1;
/// N·s. A harder shove is cut to this, which would throw a person at 7 m/s.
pub(crate) const HARDEST_SHOVE: f32 = 500.0;

/// rad. No drive turns a bone further in 1/60 s: 12.3°. It goes with the root of the substep, as the turn of a straight
/// limb that is pushed steadily does, so that the bound bites alike at any frame rate.
pub(crate) const FURTHEST_TURN: f32 = 0.215;
/// s. Frames at 60 fps take one substep even if they come a little late.
pub(crate) const LONGEST_SUBSTEP: f32 = 0.02;
/// s. In less, rounding errors would pass for speed.
pub(crate) const SHORTEST_SUBSTEP: f32 = 0.0005;
/// Caps the work of a long frame. The rest of its time is dropped.
pub(crate) const MOST_SUBSTEPS: usize = 16;
/// Seconds: 0.32. Of a longer step the rest is dropped.
pub const LONGEST_STEP: f32 = LONGEST_SUBSTEP * MOST_SUBSTEPS as f32;

/// m/s. Under a pixel a second at full-figure zoom, so it looks still.
pub(crate) const REST_SPEED: f32 = 0.001;
/// m. A bone that only twists moves no ball, but it moves the skin about this far from its axis.
pub(crate) const SKIN_RADIUS: f32 = 0.08;
/// m, or rad. This near the base pose, an undriven body at rest is put on it exactly. Rounding can hold a straight leg
/// two thirds as far off.
pub(crate) const REST_DISTANCE: f32 = 1.5e-3;
