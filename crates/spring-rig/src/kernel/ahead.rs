//! Fetches the next batch from memory while this one is solved, so that a crowd too large for the caches is no slower.

use std::cell::Cell;

use branches::prefetch_read_data;

use super::real::{MOST_LANES, Quad};
use crate::puppet::Puppet;
use crate::skeleton::Transform;

/// Bytes.
const CACHE_LINE: usize = 64;
/// The first-level cache is too small even for this batch.
const SECOND_LEVEL: i32 = 1;
const RUNS_PER_PUPPET: usize = 4;

/// Runs of memory that are about to be needed. They are only hints, and never read through.
pub(crate) struct Ahead {
    runs: [(*const u8, usize); RUNS_PER_PUPPET * MOST_LANES],
    left: Cell<usize>,
}

impl Ahead {
    pub fn new() -> Ahead {
        Ahead { runs: [(std::ptr::null(), 0); _], left: Cell::new(0) }
    }

    /// Notes a member of the next batch.
    ///
    /// The host will touch the batch after that before we see it. Its puppets are likely to be in one array, so their
    /// drives, and the host's own fields before them, are looked for as far on from this one as this is from `earlier`, its lane's present puppet.
    #[inline(always)]
    pub fn note(&mut self, earlier: &Puppet, (puppet, base, pose): (&Puppet, &[Transform], &[Transform])) {
        fn run<T: ?Sized>(value: &T) -> (*const u8, usize) {
            (std::ptr::from_ref(value).cast(), size_of_val(value))
        }
        let (start, last_held) = (run(puppet).0, (puppet.drives.held | 1).ilog2() as usize);
        let stride = start.addr().wrapping_sub(run(earlier).0.addr());
        let drives = run(&puppet.drives.targets[last_held]).0.addr() + size_of::<Quad>() - start.addr();
        let later = (start.wrapping_add(stride).wrapping_sub(CACHE_LINE), CACHE_LINE + drives);
        let runs = [run(&puppet.motion), run(base), run(pose), later];
        self.runs[self.left.get()..][..RUNS_PER_PUPPET].copy_from_slice(&runs);
        *self.left.get_mut() += RUNS_PER_PUPPET;
    }

    pub fn clear(&mut self) {
        self.left.set(0);
    }

    /// Asks for one more run. All at once would overflow the processor's queue, and stall it.
    #[inline(always)]
    pub fn fetch(&self) {
        let Some(next) = self.left.get().checked_sub(1) else { return };
        self.left.set(next);
        let (start, length) = self.runs[next];
        let mut line = start.map_addr(|address| address & !(CACHE_LINE - 1));
        while line < start.wrapping_add(length) {
            prefetch_read_data::<_, SECOND_LEVEL>(line);
            line = line.wrapping_add(CACHE_LINE);
        }
    }
}
