//! What is acting on a puppet, laid out as the kernel reads it.

use glam::Vec3;

use super::settling::Settling;
use super::tone::Tone;
use crate::anatomy::{ANKLES, LEGS};
use crate::capsule::Touch;
use crate::joint::{BALLS, Ball, JOINTS, Joint};
use crate::kernel::{Quad, has, members};
use crate::tuning::{HARDEST_SHOVE, SHOVE_TIME, TAKE_HOLD_TIME};

/// A grip that time does not tighten.
const OFF: f32 = f32::NEG_INFINITY;

/// Sets of balls and of joints are bits.
#[derive(Clone, Debug, Default)]
#[repr(C)]
pub(crate) struct Drives {
    /// Pulled or pinned.
    pub held: u32,
    pub pinned: u32,
    pub turned: u32,
    pub pushed: u32,
    /// Below full tone.
    pub slack: u32,
    /// The joints that have a first touch in the next step, a second and a third.
    pub touched: [u32; Touch::MOST_PER_JOINT],
    pub plant_feet: bool,
    pub collide: bool,
    /// From [`set_natural`](super::aim::set_natural).
    pub natural: bool,
    /// Whether a limb is caught behind another part, and may pass through it to get home.
    pub tangled: bool,
    /// Whether anything but bends has moved it since it was last idle and slow.
    pub handled: bool,
    pub balance: bool,
    /// From [`lend_feet`](super::footwork::lend_feet).
    pub lends_feet: bool,
    /// Whether there is wind or acceleration, whether the body has travelled or is unsteady, and whether the last step
    /// had touches. These spare an ordinary step any look at the surroundings.
    pub blown: bool,
    pub shifted: bool,
    pub felt: bool,
    /// Whether any touch of the next step moves.
    pub struck: bool,
    /// Whether the legs of the rest pose follow its pelvis.
    pub swayed: bool,
    /// The legs that have been shoved since the last step, left and right.
    pub kicked: [bool; 2],
    pub settling: Settling,
    /// How far the pulls and turns have taken hold, from 0 to 1.
    pub presence: f32,
    /// How far the floor has taken hold of the left foot's place and direction, then the right's.
    pub grips: Quad,
    /// 1 or 0: whether the body is carried, whether it keeps its balance, and whether it is down.
    pub stance: Quad,
    /// 1 or 0: whether each elbow, then each knee, finds its own direction.
    pub swivels: Quad,
    pub pulls: [PullState; BALLS],
    /// In scene space.
    pub orientations: [Quad; JOINTS],
    /// The force on body axes, and the seconds that it still lasts.
    pub pushes: [Quad; BALLS],
    pub tone: Tone,
}

/// Or a pin.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PullState {
    /// The point in scene space, and the most force.
    pub target: Quad,
    /// What it exerted in the last step, on body axes.
    pub effort: Quad,
    /// How far the curvature of the last substep took the ball from where it was aimed, and that of the one before.
    pub bends: [Quad; 2],
}

/// The joints that give way to a turn. The neck shares the head's.
pub(crate) fn loosened(turned: u32) -> u32 {
    turned | u32::from(has(turned, Joint::Head as usize)) << Joint::Neck as usize
}

impl Drives {
    pub fn new(plant_feet: bool, enabled: bool) -> Drives {
        let mut drives = Drives {
            plant_feet,
            balance: true,
            presence: if enabled { 1.0 } else { OFF },
            grips: [1.0; 4],
            orientations: [[0.0, 0.0, 0.0, 1.0]; JOINTS],
            tone: Tone::FULL,
            ..Drives::default()
        };
        drives.rearrange();
        drives
    }

    pub fn enabled(&self) -> bool {
        self.presence != OFF
    }

    pub fn set_enabled(&mut self, enabled: bool) {
        self.presence = if enabled { 0.0 } else { OFF };
        self.rearrange();
    }

    /// Whether anything but the floor acts on the body.
    pub fn act(&self) -> bool {
        self.pushed | self.slack != 0 || self.shifted || self.enabled() && (self.held | self.turned != 0 || self.blown)
    }

    /// Whether anything drags or turns it.
    #[inline]
    pub fn handle(&self) -> bool {
        self.held & !self.pinned | self.turned != 0
    }

    pub fn loosened(&self) -> u32 {
        loosened(if self.enabled() { self.turned } else { 0 })
    }

    /// Whether nothing but its weight gives the body energy.
    pub fn only_falls(&self) -> bool {
        self.held | self.turned | self.pushed == 0 && !self.blown && !self.struck && self.tone.now == [0.0; JOINTS]
    }

    /// Whether the world has a part in the step.
    #[inline]
    pub fn are_worldly(&self) -> bool {
        self.pushed | self.slack | self.touched[0] != 0 || self.blown || self.shifted || self.felt
    }

    /// Gives up whatever tone is no longer wanted.
    pub fn retone_now(&mut self) {
        self.tone.lower(self.enabled());
        self.retone();
    }

    pub fn retone(&mut self) {
        self.slack = self.tone.slack();
        self.rearrange();
    }

    /// Works out what follows from which balls and joints are held, and which are limp.
    pub fn rearrange(&mut self) {
        let [held, pinned, turned] = [self.held, self.pinned, self.turned].map(|bits| bits * u32::from(self.enabled()));
        let down = self.tone.is_limp(Joint::Pelvis as usize);
        for (side, toe) in [Ball::LeftToe, Ball::RightToe].into_iter().enumerate() {
            let (ankle, on_toe) = (ANKLES[side], has(held, toe as usize));
            let moved = on_toe || has(held, ankle);
            // A pinned ankle stays flat on the floor.
            let tilted = on_toe || has(held & !pinned | turned, ankle);
            for (grip, freed) in self.grips[2 * side..].iter_mut().zip([moved, tilted]) {
                *grip = if freed || !self.plant_feet || down || self.tone.is_limp(ankle) { OFF } else { grip.max(0.0) };
            }
        }
        let is_free = |root: Ball| !has(held, root as usize + 1) && turned & 0b11 << root as usize == 0;
        let holds = |balls: &[Ball]| balls.iter().any(|&ball| has(held, ball as usize));
        let swivels = [
            is_free(Ball::LeftShoulder) && holds(&[Ball::LeftWrist, Ball::LeftFingertip]),
            is_free(Ball::RightShoulder) && holds(&[Ball::RightWrist, Ball::RightFingertip]),
            is_free(Ball::LeftHip),
            is_free(Ball::RightHip),
        ];
        self.swivels = swivels.map(f32::from);
        // Whoever holds the hips has taken the balance in hand.
        let hips_held = holds(&[Ball::Pelvis, Ball::Torso, Ball::LeftHip, Ball::RightHip]);
        let carried = !self.plant_feet && !down && held & !pinned != 0;
        self.stance = [carried, self.plant_feet && !hips_held, down, false].map(f32::from);
    }

    /// `impulse` is on body axes. It joins what is left of an earlier shove on the same ball.
    pub fn shove(&mut self, ball: usize, impulse: Vec3) {
        let [x, y, z, lasts] = self.pushes[ball];
        let impulse = (impulse + Vec3::new(x, y, z) * lasts).clamp_length_max(HARDEST_SHOVE);
        self.pushes[ball] = (impulse / SHOVE_TIME).extend(SHOVE_TIME).into();
        self.pushed |= 1 << ball;
        if has(LEGS, ball) && impulse != Vec3::ZERO {
            self.kicked[usize::from(Ball::ALL[ball] > Ball::ALL[ball].opposite())] = true;
        }
    }

    /// Returns whether anything is still changing with time.
    #[inline]
    pub fn pass(&mut self, seconds: f32) -> bool {
        let mut changing = self.pushed != 0;
        for ball in members(self.pushed) {
            self.pushes[ball][3] -= seconds;
            if self.pushes[ball][3] <= 0.0 {
                self.pushes[ball] = [0.0; 4];
                self.pushed &= !(1 << ball);
            }
        }
        if self.grips == [1.0; 4] && self.presence == 1.0 {
            return changing;
        }
        for grip in self.grips.iter_mut().chain([&mut self.presence]) {
            if (0.0..1.0).contains(grip) {
                *grip = (*grip + seconds / TAKE_HOLD_TIME).min(1.0);
                changing = true;
            }
        }
        changing
    }
}
