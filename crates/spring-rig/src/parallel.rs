//! Spreads a crowd over threads.

use std::sync::{Mutex, PoisonError};

use fearless_simd::Level;

use crate::kernel::MOST_LANES;
use crate::puppet::Puppet;
use crate::skeleton::Transform;
use crate::step::{CrowdError, step_widest};

/// A thread takes this many puppets at a time: few, so that all threads end together even where many puppets sleep.
const SHARE: usize = 2 * MOST_LANES;
/// One thread for each this many puppets: a small crowd is done before another thread has woken.
const WORTH_A_THREAD: usize = 96;

/// As [`step_crowd`](crate::step_crowd), and to the same bits, but on as many threads as rayon's current pool has. The
/// calling thread is one of them, and rayon allocates a small job for each of the others.
///
/// `parts` gives a member's puppet, its base pose and its output.
pub fn step_crowd_parallel<T: Send>(
    seconds: f32,
    members: &mut [T],
    parts: impl Fn(&mut T) -> (&mut Puppet, &[Transform], &mut [Transform]) + Sync,
) -> Result<(), CrowdError> {
    let threads = rayon::current_num_threads().min(members.len().div_ceil(WORTH_A_THREAD));
    let shares = Mutex::new(members.chunks_mut(SHARE).enumerate());
    let outcome = Mutex::new(Ok(()));
    // Threads work from both ends, so that from frame to frame most puppets stay in one core's caches.
    let work = |from_end: bool| {
        let take = || {
            let mut shares = shares.lock().unwrap_or_else(PoisonError::into_inner);
            if from_end { shares.next_back() } else { shares.next() }
        };
        let taken = std::iter::from_fn(take).flat_map(|(before, share)| {
            let mut share = share.iter_mut().enumerate().map(move |(index, member)| (before * SHARE + index, member));
            std::iter::from_fn(move || if from_end { share.next_back() } else { share.next() })
        });
        let mut crowd = taken.map(|(index, member)| (index, parts(member)));
        if let Err(refusal) = step_widest(Level::new(), seconds, &mut crowd) {
            refusal.keep_if_first(&mut outcome.lock().unwrap_or_else(PoisonError::into_inner));
        }
    };
    // The caller starts at once, and does not sleep while a worker wakes.
    rayon::in_place_scope(|scope| {
        let work = &work;
        (1..threads).for_each(|thread| scope.spawn(move |_| work(thread % 2 == 1)));
        work(false);
    });
    outcome.into_inner().unwrap_or_else(PoisonError::into_inner)
}
