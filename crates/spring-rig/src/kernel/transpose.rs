//! Moves numbers between lanes: from each puppet's own run of them to vectors, and back.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, f32x16};

use super::real::Quad;

pub(super) trait Transpose<const LANES: usize>: Sized {
    /// Exchanges a square's rows and columns.
    fn transposed(rows: [Self; LANES]) -> [Self; LANES];
    /// As [`Real::gather`](super::Real::gather).
    fn gathered(self, quad: impl Fn(usize) -> Quad) -> [Self; 4];
    /// As [`Real::regroup`](super::Real::regroup).
    fn regrouped(vectors: [Self; 4]) -> [Self; 4];
    /// Which of those four has a lane's quad, and which of its quads that is.
    fn place(lane: usize) -> (usize, usize);
}

/// As many perfect shuffles as the side has bits exchange a square's rows and columns.
macro_rules! transposed {
    (@shuffled $rows:expr, $zip:path, $half:literal, $($row:literal)*) => {{
        let rows = $rows;
        let pairs = [$($zip(rows[$row], rows[$row + $half])),*];
        [$(pairs[$row].0, pairs[$row].1),*]
    }};
    (@times [] $rows:expr, $($shuffle:tt)*) => { $rows };
    (@times [$once:tt $($more:tt)*] $rows:expr, $($shuffle:tt)*) => {
        transposed!(@times [$($more)*] transposed!(@shuffled $rows, $($shuffle)*), $($shuffle)*)
    };
    (4, $rows:expr, $zip:path) => { transposed!(@times [1 2] $rows, $zip, 2, 0 1) };
    (16, $rows:expr, $zip:path) => { transposed!(@times [1 2 3 4] $rows, $zip, 8, 0 1 2 3 4 5 6 7) };
}

/// One vector of consecutive quads, from quad `$first` on.
macro_rules! join {
    (4, $simd:expr, $quad:expr, $first:expr) => {
        f32x4::load_array($simd, $quad($first))
    };
    (8, $simd:expr, $quad:expr, $first:expr) => {
        join!(4, $simd, $quad, $first).combine(join!(4, $simd, $quad, $first + 1))
    };
    (16, $simd:expr, $quad:expr, $first:expr) => {
        join!(8, $simd, $quad, $first).combine(join!(8, $simd, $quad, $first + 2))
    };
}

/// For the instruction sets that interleave two whole vectors in one step.
macro_rules! by_interleaving {
    ($vector:ident, $lanes:tt) => {
        impl<S: Simd> Transpose<$lanes> for $vector<S> {
            #[inline(always)]
            fn transposed(rows: [Self; $lanes]) -> [Self; $lanes] {
                transposed!($lanes, rows, Self::interleave)
            }

            #[inline(always)]
            fn gathered(self, quad: impl Fn(usize) -> Quad) -> [Self; 4] {
                let (simd, quads) = (self.simd, $lanes / 4);
                let (xz0, yw0) = join!($lanes, simd, quad, 0).deinterleave(join!($lanes, simd, quad, quads));
                let (xz1, yw1) =
                    join!($lanes, simd, quad, 2 * quads).deinterleave(join!($lanes, simd, quad, 3 * quads));
                let ((x, z), (y, w)) = (xz0.deinterleave(xz1), yw0.deinterleave(yw1));
                [x, y, z, w]
            }

            #[inline(always)]
            fn regrouped(vectors: [Self; 4]) -> [Self; 4] {
                transposed!(4, vectors, Self::interleave)
            }

            #[inline(always)]
            fn place(lane: usize) -> (usize, usize) {
                let quads = $lanes / 4;
                (lane / quads % 4, lane % quads)
            }
        }
    };
}

by_interleaving!(f32x4, 4);
by_interleaving!(f32x16, 16);

/// AVX2 is quick only within each half of a vector, so the halves are two squares of four.
impl<S: Simd> Transpose<8> for f32x8<S> {
    #[inline(always)]
    fn transposed([a, b, c, d, e, f, g, h]: [Self; 8]) -> [Self; 8] {
        let ([a, b, c, d], [e, f, g, h]) = (Self::regrouped([a, b, c, d]), Self::regrouped([e, f, g, h]));
        let ((a, e), (b, f), (c, g), (d, h)) = (paired(a, e), paired(b, f), paired(c, g), paired(d, h));
        [a, b, c, d, e, f, g, h]
    }

    #[inline(always)]
    fn gathered(self, quad: impl Fn(usize) -> Quad) -> [Self; 4] {
        macro_rules! halves {
            ($($lane:literal)*) => { [$(join!(4, self.simd, quad, $lane).combine(join!(4, self.simd, quad, $lane + 4))),*] };
        }
        Self::regrouped(halves!(0 1 2 3))
    }

    #[inline(always)]
    fn regrouped(vectors: [Self; 4]) -> [Self; 4] {
        transposed!(4, vectors, zipped)
    }

    #[inline(always)]
    fn place(lane: usize) -> (usize, usize) {
        (lane % 4, lane / 4 % 2)
    }
}

/// Interleaves each half by itself. The compiler makes that one instruction for each result.
#[inline(always)]
fn zipped<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    let (low, high) = a.interleave(b);
    paired(low, high)
}

/// The first halves of both, and their second halves.
#[inline(always)]
fn paired<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    let ((a_first, a_second), (b_first, b_second)) = (a.split(), b.split());
    (a_first.combine(b_first), a_second.combine(b_second))
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    /// Every width can be had on any processor, though the kernel uses only its own.
    #[test]
    fn each_number_reaches_its_lane_and_comes_back_at_every_width() {
        macro_rules! check {
            ($simd:expr, $vector:ident, $lanes:tt) => {{
                let number = |lane: usize, place: usize| (100 * lane + place) as f32;
                let quad = |lane| std::array::from_fn(|place| number(lane, place));
                let rows = std::array::from_fn(|lane| $vector::from_fn($simd, |place| number(lane, place)));
                let (columns, gathered) = ($vector::transposed(rows), rows[0].gathered(quad));
                let regrouped = $vector::regrouped(gathered);
                for lane in 0..$lanes {
                    assert!((0..$lanes).all(|place| columns[place][lane] == number(lane, place)));
                    assert_eq!(gathered.map(|vector| vector[lane]), quad(lane));
                    let (vector, place) = place_like(&gathered, lane);
                    assert_eq!(regrouped[vector].as_slice().as_chunks().0[place], quad(lane));
                }
            }};
        }
        fn place_like<const LANES: usize, V: Transpose<LANES>>(_: &[V; 4], lane: usize) -> (usize, usize) {
            V::place(lane)
        }
        dispatch!(Level::new(), simd => {
            check!(simd, f32x4, 4);
            check!(simd, f32x8, 8);
            check!(simd, f32x16, 16);
        });
    }
}
