//! The puppets of one batch, read a quad at a time.

use super::real::{MOST_LANES, Quad, Real};
use crate::puppet::Puppet;
use crate::skeleton::Transform;

/// Spare lanes repeat the first puppet, so that they hold sound numbers and ask for no extra passes.
pub(crate) struct Lanes<'a, R> {
    pub zero: R,
    pub count: usize,
    pub puppets: [&'a Puppet; MOST_LANES],
    pub bases: [&'a [Transform]; MOST_LANES],
}

impl<R: Real> Lanes<'_, R> {
    #[inline(always)]
    pub fn of_puppets(&self, quad: impl Fn(&Puppet) -> Quad) -> [R; 4] {
        self.zero.gather(|lane| quad(self.puppets[lane]))
    }

    #[inline(always)]
    pub fn of_bone(&self, bone: usize, quad: impl Fn(&Transform) -> Quad) -> [R; 4] {
        self.zero.gather(|lane| quad(&self.bases[lane][bone]))
    }

    /// The bits that any puppet has. Work that no lane needs is skipped; in a lane that does not need it, it adds
    /// zero. So a puppet's result does not depend on its neighbours.
    #[inline(always)]
    pub fn any(&self, bits: impl Fn(&Puppet) -> u32) -> u32 {
        self.puppets[..self.count].iter().fold(0, |any, puppet| any | bits(puppet))
    }
}

/// The places of the bits that are set.
#[inline(always)]
pub(crate) fn members(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = bits.trailing_zeros() as usize;
        bits &= bits.wrapping_sub(1);
        (lowest < 32).then_some(lowest)
    })
}

#[inline(always)]
pub(crate) const fn has(bits: u32, member: usize) -> bool {
    bits >> member & 1 != 0
}
