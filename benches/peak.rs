//! The most that one core's widest vectors can multiply and add, as a yardstick for the kernel.

use std::hint::black_box;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

/// Enough sums that none waits for its last result.
const SUMS: usize = 10;
/// So that reading the clock does not count.
const REPEATS: usize = 100;

/// How many times over [`thousand_multiply_adds`] does its work: once in each lane of each repeat.
pub fn lanes() -> usize {
    fn count<S: Simd>(_: S) -> usize {
        S::f32s::LEN
    }
    REPEATS * dispatch!(Level::new(), simd => count(simd))
}

pub fn thousand_multiply_adds() {
    #[inline(always)]
    fn work<S: Simd>(simd: S) {
        let half = black_box(S::f32s::splat(simd, 0.5));
        let mut sums = black_box([half; SUMS]);
        for _ in 0..REPEATS * 1000 / SUMS {
            for sum in &mut sums {
                *sum = sum.mul_add(half, half);
            }
        }
        black_box(sums);
    }
    dispatch!(Level::new(), simd => work(simd));
}
