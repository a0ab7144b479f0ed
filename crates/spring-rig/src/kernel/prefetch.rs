//! Fetches the next batch from memory while this one is solved, so that a crowd too large for the caches is no slower.

use std::cell::Cell;

use arrayvec::ArrayVec;
use branches::prefetch_read_data;

use crate::puppet::Puppet;
use crate::skeleton::Transform;

/// Bytes.
const CACHE_LINE: usize = 64;
/// The cache lines that are asked for at once. Many more would overflow the processor's queue, and stall it.
const LINES: usize = 5;
/// Enough for 16 puppets of 80 bones, and as many as one step finds time for.
const MOST_PIECES: usize = 384;
/// The first-level cache is too small even for this batch.
const SECOND_LEVEL: i32 = 1;
const FIRST_LEVEL: i32 = 0;

/// Pieces of memory that are about to be needed. They are only hints, and never read through.
pub(crate) struct Prefetcher {
    pieces: ArrayVec<*const u8, MOST_PIECES>,
    next: Cell<usize>,
}

impl Prefetcher {
    #[inline(always)]
    pub fn new() -> Prefetcher {
        Prefetcher { pieces: ArrayVec::new(), next: Cell::new(0) }
    }

    /// Notes a member of the next batch.
    ///
    /// The host will touch the batch after that before we see it. `unseen` guesses where one of those puppets is.
    #[inline(always)]
    pub fn note(&mut self, unseen: usize, (puppet, base, pose): (&Puppet, &[Transform], &[Transform])) {
        let stride = unseen.wrapping_sub(start(puppet).addr());
        let later = |place: *const u8, before: usize| place.wrapping_add(stride).wrapping_sub(before * CACHE_LINE);
        // The host's own fields are likely to come just before.
        prefetch_read_data::<_, SECOND_LEVEL>(later(start(puppet), 1));
        self.add(later(start(&puppet.drives), 1), 1);
        if let Some(held) = puppet.drives.held.checked_ilog2() {
            let pull = later(start(&puppet.drives.pulls[held as usize]), 0);
            prefetch_read_data::<_, SECOND_LEVEL>(pull);
            prefetch_read_data::<_, SECOND_LEVEL>(pull.wrapping_add(CACHE_LINE));
        }
        self.add(start(&puppet.motion), size_of_val(&puppet.motion));
        if puppet.drives.slack != 0 {
            self.add(start(&puppet.drives.tone), size_of_val(&puppet.drives.tone));
            self.add(start(&puppet.around.shifts), 1);
            self.add(start(&puppet.around.footing), 1);
            self.add(start(&puppet.around.memory), size_of_val(&puppet.around.memory));
        }
        self.add(start(base), size_of_val(base));
        self.add(start(pose), size_of_val(pose));
    }

    #[inline(always)]
    fn add(&mut self, start: *const u8, bytes: usize) {
        let mut offset = 0;
        while offset < bytes && self.pieces.try_push(start.wrapping_add(offset)).is_ok() {
            offset += LINES * CACHE_LINE;
        }
    }

    pub fn clear(&mut self) {
        self.pieces.clear();
        self.next.set(0);
    }

    /// Asks for one more piece.
    #[inline(always)]
    pub fn fetch(&self) {
        let Some(&piece) = self.pieces.get(self.next.get()) else { return };
        self.next.set(self.next.get() + 1);
        (0..LINES).for_each(|line| prefetch_read_data::<_, SECOND_LEVEL>(piece.wrapping_add(line * CACHE_LINE)));
    }
}

/// Asks for all of a pose at once, so that the waits for its cache lines overlap.
#[inline(always)]
pub(crate) fn prefetch_pose(pose: &[Transform]) {
    for offset in (0..size_of_val(pose)).step_by(CACHE_LINE) {
        prefetch_read_data::<_, FIRST_LEVEL>(start(pose).wrapping_add(offset));
    }
}

fn start<T: ?Sized>(value: &T) -> *const u8 {
    std::ptr::from_ref(value).cast()
}
