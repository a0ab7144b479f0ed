//! Muscle tone, which goes at once and comes back slowly.

use crate::joint::{JOINTS, Joint};
use crate::tuning::LIMP;

/// A second. Tone rises at the first rate, plus the second times its own square. A body leaves the floor between
/// 0.1 and 0.5, so most of the two seconds is spent there.
const RISE: [f32; 2] = [0.22, 2.2];
/// m/s. A felled body that has been slower than this for so many seconds gets up.
const LYING: (f32, f32) = (0.3, 0.9);
/// m/s. What a body counts as doing when it is disturbed, so that its joints' friction lets go.
const STIRRED: f32 = 3.0;
/// s. How long that takes to fade.
const STIR_TIME: f32 = 0.25;
/// A limp joint's damping, as a share of a firm one's.
const LIMP_DAMPING: f32 = 0.2;
/// m/s. That share grows by this over the body's speed, which makes it dry friction.
const JOINT_FRICTION: f32 = 0.15;
/// m/s, and seconds. Friction grows once the trunk has been slower than this for so long, so that it ends its rolling.
const SETTLING: (f32, f32) = (0.5, 0.4);
/// s. After so long, the joints stiffen with this time constant.
const STIFFENING: (f32, f32) = (0.9, 0.14);
/// 1/s².
const SETTLING_GROWTH: f32 = 8.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Tone {
    pub now: [f32; JOINTS],
    pub wanted: [f32; JOINTS],
    /// As the last step left it. Tone that is taken and given back between two steps is not lost.
    had: [f32; JOINTS],
    /// For how long a body that was knocked down has lain.
    felled: Option<f32>,
    /// m/s. The fastest ball's recent speed.
    agitation: f32,
    /// Seconds for which the trunk has been slow.
    settling: f32,
}

impl Tone {
    pub const FULL: Tone = Tone {
        now: [1.0; JOINTS],
        wanted: [1.0; JOINTS],
        had: [1.0; JOINTS],
        felled: None,
        agitation: 0.0,
        settling: 0.0,
    };

    /// Returns whether that is a change.
    pub fn want(&mut self, joint: Joint, tone: f32) -> bool {
        let before = self.wanted;
        Joint::ALL.into_iter().filter(|&part| joint.carries(part)).for_each(|part| self.wanted[part as usize] = tone);
        before != self.wanted
    }

    pub fn lower(&mut self, enabled: bool) {
        if enabled {
            self.now = std::array::from_fn(|joint| self.had[joint].min(self.wanted[joint]));
        }
    }

    pub fn fell(&mut self) {
        (self.felled, self.now, self.had) = (Some(0.0), [0.0; JOINTS], [0.0; JOINTS]);
        self.stir();
    }

    pub fn is_felled(&self) -> bool {
        self.felled.is_some()
    }

    /// At once.
    pub fn restore(&mut self) {
        (self.felled, self.now, self.had) = (None, self.wanted, self.wanted);
    }

    pub fn stir(&mut self) {
        (self.agitation, self.settling) = (self.agitation.max(STIRRED), 0.0);
    }

    /// The joints below full tone, as bits.
    pub fn slack(&self) -> u32 {
        (0..JOINTS).map(|joint| u32::from(self.now[joint] < 1.0) << joint).sum()
    }

    pub fn limp(&self) -> u32 {
        (0..JOINTS).map(|joint| u32::from(self.is_limp(joint)) << joint).sum()
    }

    pub fn is_limp(&self, joint: usize) -> bool {
        self.now[joint] < LIMP
    }

    pub fn is_calm(&self) -> bool {
        self.agitation < LYING.0
    }

    /// A limp joint's damping, as a share of a firm one's.
    pub fn limp_damping(&self) -> f32 {
        let settled = (self.settling - SETTLING.1).clamp(0.0, 2.0);
        LIMP_DAMPING + JOINT_FRICTION * (1.0 + SETTLING_GROWTH * settled * settled) / (self.agitation + 0.002)
    }

    /// The share of its usual speed at which a fallen body's joints may still turn. A hand that is wedged under it would
    /// otherwise twitch for ever.
    pub fn liveliness(&self) -> f32 {
        (-(self.settling - STIFFENING.0).clamp(0.0, 7.5 * STIFFENING.1) / STIFFENING.1).exp()
    }

    /// The speeds are the fastest ball's and the trunk's. Returns whether the tone is still changing, or is going to.
    pub fn pass(&mut self, seconds: f32, [speed, trunk_speed]: [f32; 2], enabled: bool) -> bool {
        self.agitation = speed.max(self.agitation * (-seconds / STIR_TIME).exp());
        self.settling = if trunk_speed < SETTLING.0 { self.settling + seconds } else { 0.0 };
        let lain = self.felled.map(|lain| if speed < LYING.0 { lain + seconds } else { 0.0 });
        self.felled = lain.filter(|&lain| enabled && lain < LYING.1);
        if self.felled.is_some() {
            return true;
        }
        let before = self.now;
        for (now, wanted) in self.now.iter_mut().zip(self.wanted) {
            *now = (*now + seconds * (RISE[0] + RISE[1] * *now * *now)).min(if enabled { wanted } else { 1.0 });
        }
        self.had = self.now;
        if before != self.now {
            self.stir();
        }
        before != self.now
    }
}
