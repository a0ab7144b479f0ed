//! Brings a held body to rest.
//!
//! Holds at odds have no pose that meets them all. The body may rock between two that nearly do, or roll on for many
//! seconds from one to the next. So once nothing has changed for a while, its joints grow viscous until it stops.
//! Viscosity moves no equilibrium, and any change takes it away before the next step.

use glam::Vec3;

use super::Puppet;
use crate::joint::Ball;
use crate::kernel::{has, members};
use crate::skeleton::Transform;

/// s. The wait, while a pull strains after a point that it cannot reach.
const STRAINING_WAIT: f32 = 0.9;
/// s. Otherwise. A body that has met its holds is by then within a millimetre of where it would end.
const EASY_WAIT: f32 = 1.9;
/// The share of its cap at which a pull counts as straining.
const STRAINING: f32 = 0.9;
/// s. From then on, the viscosity doubles in this time.
const DOUBLING: f32 = 0.05;
/// After so many doublings, the hardest pull turns a wrist too slowly to be seen.
const MOST_DOUBLINGS: f32 = 20.0;
/// s. The holds and the base pose are watched from this time on, which spares most steps of a drag or of a clip the work.
const WATCHED: f32 = 0.1;
/// m/s. A part that lacks tone and is faster than this is still swinging or falling, and is waited for.
const SWINGING: f32 = 0.1;
/// s. Its speed is a mean over about this long, in which trembling cancels out.
const SMOOTHING: f32 = 0.15;

#[derive(Clone, Debug, Default)]
pub(crate) struct Settling {
    /// For which the body has been held, and nothing that acts on it has changed.
    seconds: f32,
    /// Of the joints' damping.
    doublings: f32,
    /// A hash of the holds and the base pose, once they are watched.
    inputs: Option<u64>,
}

/// The mean velocity of each tip that lacks tone.
pub(crate) type Swings = [Vec3; Ball::TIPS.len()];

impl Settling {
    #[inline]
    pub fn restart(&mut self) {
        *self = Settling::default();
    }

    /// `strain` is the greatest share of its cap that a pull exerts.
    #[inline]
    pub fn pass(&mut self, seconds: f32, strain: f32) {
        self.seconds += seconds;
        let wait = if strain > STRAINING || self.has_set_in() { STRAINING_WAIT } else { EASY_WAIT };
        let late = (self.seconds - wait).clamp(0.0, seconds);
        self.doublings = (self.doublings + late / DOUBLING).min(MOST_DOUBLINGS);
    }

    #[inline]
    pub fn has_set_in(&self) -> bool {
        self.doublings > 0.0
    }

    /// The joints' damping, as a multiple of the usual.
    pub fn viscosity(&self) -> f32 {
        self.doublings.exp2()
    }
}

impl Puppet {
    /// Starts the wait again if the holds, the parts that are touched or the base pose are not the last step's.
    #[inline]
    pub(super) fn watch_inputs(&mut self, base: &[Transform]) {
        if self.drives.settling.seconds > WATCHED {
            let hash = self.hash_inputs(base);
            if self.drives.settling.inputs.replace(hash).is_some_and(|last| last != hash) {
                self.drives.settling.restart();
            }
        }
    }

    /// Starts it again while gravity is still at work.
    pub(super) fn watch_swings(&mut self, seconds: f32) {
        for (index, tip) in Ball::TIPS.into_iter().enumerate() {
            let now = if has(self.drives.slack, tip.joint() as usize) { self.heading(tip) } else { Vec3::ZERO };
            let mean = &mut self.around.swings[index];
            *mean = mean.lerp(now, (seconds / SMOOTHING).min(1.0));
            if mean.length() > SWINGING {
                self.drives.settling.restart();
            }
        }
    }

    /// FNV-1a on two numbers at a time, in five chains so that none waits for another.
    fn hash_inputs(&self, base: &[Transform]) -> u64 {
        let mix = |hash: u64, word: u64| (hash.rotate_left(23) ^ word).wrapping_mul(0x100_0000_01b3);
        let touched = self.drives.touched.into_iter().map(u64::from).fold(0, mix);
        let mut chains = [self.drives.held.into(), self.drives.turned.into(), touched, 0, 0];
        let mut add = |pairs: &[[f32; 2]]| {
            for (chain, [low, high]) in chains.iter_mut().zip(pairs) {
                *chain = mix(*chain, u64::from(high.to_bits()) << 32 | u64::from(low.to_bits()));
            }
        };
        members(self.drives.held).for_each(|ball| add(self.drives.pulls[ball].target.as_chunks().0));
        members(self.drives.turned).for_each(|joint| add(self.drives.orientations[joint].as_chunks().0));
        for &bone in &self.rig.plan().read_bones {
            let Transform { translation: [a, b, c], rotation: [d, e, f, g], scale: [h, i, j] } = base[bone];
            add(&[[a, b], [c, d], [e, f], [g, h], [i, j]]);
        }
        chains.into_iter().fold(0, mix)
    }
}
