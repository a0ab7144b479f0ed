//! The puppets of one batch, read a quad at a time.

use super::algebra::{Rotation, Vector};
use super::prefetch::Prefetcher;
use super::real::{MOST_LANES, Quad, Real};
use crate::capsule::Touch;
use crate::joint::JOINTS;
use crate::puppet::Puppet;
use crate::rig::plan::{Layout, Plan, Proportions};
use crate::skeleton::Transform;

pub(crate) struct Lanes<'a, R> {
    pub zero: R,
    pub layout: &'a Layout,
    pub puppets: [&'a Puppet; MOST_LANES],
    pub any: Any,
    pub prefetcher: &'a Prefetcher,
    bases: [&'a [Transform]; MOST_LANES],
    plans: [&'a Plan; MOST_LANES],
    one_rig: bool,
}

/// The balls and joints that are driven in any lane, as bits. Work that no lane needs is skipped; in a lane that does
/// not need it, it adds zero. So a puppet's result does not depend on its neighbours.
#[derive(Default)]
pub(crate) struct Any {
    pub held: u32,
    pub turned: u32,
    pub pushed: u32,
    pub slack: u32,
    pub touched: [u32; Touch::MOST_PER_JOINT],
    pub displaced: bool,
    pub collide: bool,
    pub natural: bool,
    pub blown: bool,
    pub swayed: bool,
    pub resized: bool,
    pub settling: bool,
}

impl<'a, R: Real> Lanes<'a, R> {
    /// Spare lanes repeat the first puppet, so that they hold sound numbers and ask for no extra passes.
    #[inline(always)]
    pub fn new(zero: R, (puppet, base): (&'a Puppet, &'a [Transform]), prefetcher: &'a Prefetcher) -> Self {
        let plan = puppet.rig().plan();
        let (puppets, bases, plans) = ([puppet; MOST_LANES], [base; MOST_LANES], [plan; MOST_LANES]);
        let mut lanes =
            Lanes { zero, layout: &plan.layout, puppets, any: Any::default(), prefetcher, bases, plans, one_rig: true };
        lanes.set(0, puppet, base);
        lanes
    }

    /// The puppet's rig has the same layout as the first's.
    #[inline(always)]
    pub fn set(&mut self, lane: usize, puppet: &'a Puppet, base: &'a [Transform]) {
        (self.puppets[lane], self.bases[lane], self.plans[lane]) = (puppet, base, puppet.rig().plan());
        self.one_rig &= std::ptr::eq(self.plans[lane], self.plans[0]);
        self.any.held |= puppet.drives.held;
        self.any.turned |= puppet.drives.turned;
        self.any.pushed |= puppet.drives.pushed;
        self.any.slack |= puppet.drives.slack;
        self.any.displaced |= puppet.is_displaced();
        self.any.collide |= puppet.drives.collide;
        self.any.natural |= puppet.drives.natural;
        self.any.blown |= puppet.drives.blown;
        self.any.swayed |= puppet.drives.swayed;
        self.any.resized |= puppet.size.magnification != 1.0;
        self.any.settling |= puppet.drives.settling.has_set_in();
        self.any.touched = std::array::from_fn(|slot| self.any.touched[slot] | puppet.drives.touched[slot]);
    }

    #[inline(always)]
    pub fn of_puppets(&self, quad: impl Fn(&Puppet) -> Quad) -> [R; 4] {
        self.zero.gather(|lane| quad(self.puppets[lane]))
    }

    #[inline(always)]
    pub fn number(&self, number: impl Fn(&Puppet) -> f32) -> R {
        self.of_puppets(|puppet| [number(puppet); 4])[0]
    }

    #[inline(always)]
    pub fn which(&self, flag: impl Fn(&Puppet) -> bool) -> R::Mask {
        self.number(|puppet| f32::from(flag(puppet))).over(0.0)
    }

    /// The lanes in which the body is down.
    #[inline(always)]
    pub fn down(&self) -> R::Mask {
        self.of_puppets(|puppet| puppet.drives.stance)[2].over(0.0)
    }

    /// Each joint's.
    #[inline(always)]
    pub fn tones(&self, tones: &mut [R; JOINTS]) {
        // The last quad overlaps the one before.
        for first in (0..JOINTS).step_by(4).map(|first| first.min(JOINTS - 4)) {
            let quad = self.of_puppets(|puppet| std::array::from_fn(|i| puppet.drives.tone.now[first + i]));
            tones[first..first + 4].copy_from_slice(&quad);
        }
    }

    #[inline(always)]
    pub fn of_rigs(&self, quad: impl Fn(&Proportions) -> Quad) -> [R; 4] {
        if R::LANES > 1 && !self.one_rig {
            return self.zero.gather(|lane| quad(&self.plans[lane].proportions));
        }
        let ([x, y, z, w], any) = (quad(&self.plans[0].proportions), self.zero);
        [any.constant(x), any.constant(y), any.constant(z), any.constant(w)]
    }

    /// Each lane's translation, rotation and scale for one of the layout's reads.
    #[inline(always)]
    pub fn bone(&self, read: usize) -> (Vector<R>, Rotation<R>, Vector<R>) {
        // Each quad is four neighbours in memory, so that it is one load.
        let mut bones = [&self.bases[0][self.plans[0].read_bones[read]]; MOST_LANES];
        self.find_bones(read, &mut bones);
        let translation = self.zero.gather(|lane| {
            let Transform { translation: [x, y, z], rotation, .. } = *bones[lane];
            [x, y, z, rotation[0]]
        });
        let rotation = self.zero.gather(|lane| bones[lane].rotation);
        // Or the compiler would piece the last quad together from the one before.
        let bones = if R::LANES > 1 { std::hint::black_box(&bones) } else { &bones };
        let [_, scale @ ..] = self.zero.gather(|lane| {
            let Transform { rotation, scale: [x, y, z], .. } = *bones[lane];
            [rotation[3], x, y, z]
        });
        (Vector::of(translation), Rotation::of(rotation), Vector(scale))
    }

    #[inline(always)]
    fn find_bones(&self, read: usize, bones: &mut [&'a Transform; MOST_LANES]) {
        let bone = self.plans[0].read_bones[read];
        for (lane, found) in bones.iter_mut().enumerate().take(R::LANES).skip(1) {
            *found = &self.bases[lane][if self.one_rig { bone } else { self.plans[lane].read_bones[read] }];
        }
    }
}

/// The places of the bits that are set.
#[inline(always)]
pub(crate) fn members(bits: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut bits = bits.into();
    std::iter::from_fn(move || {
        let lowest = bits.trailing_zeros() as usize;
        bits &= bits.wrapping_sub(1);
        (lowest < 64).then_some(lowest)
    })
}

#[inline(always)]
pub(crate) const fn has(bits: u32, member: usize) -> bool {
    bits >> member & 1 != 0
}
