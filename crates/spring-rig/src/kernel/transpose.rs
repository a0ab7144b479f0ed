//! Moves numbers between lanes: from each puppet's own run of them to vectors, and back.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, f32x16};

use super::real::{MOST_LANES, Quad};

pub(crate) trait Transpose: Sized {
    /// Spreads each lane's run of numbers over as many vectors. The length is a multiple of [`MOST_LANES`].
    fn spread<const LENGTH: usize>(runs: &[&[f32; LENGTH]; MOST_LANES], vectors: &mut [Self; LENGTH]);
    /// Reorders such vectors so that [`Transpose::run`] can read each lane's numbers.
    fn collect(vectors: &mut [Self]);
    fn run<const LENGTH: usize>(collected: &[Self; LENGTH], lane: usize, run: &mut [f32; LENGTH]);
    /// Spreads each lane's quad over four vectors.
    fn gather(self, quad: impl Fn(usize) -> Quad) -> [Self; 4];
    /// Reorders four vectors so that [`Transpose::quad`] can read each lane's numbers in one piece.
    fn regroup(vectors: [Self; 4]) -> [Self; 4];
    fn quad(regrouped: &[Self; 4], lane: usize) -> Quad;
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
    (8, $rows:expr, $zip:path) => { transposed_by_halves($rows) };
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

/// The methods that move whole runs, a square at a time.
macro_rules! by_squares {
    ($lanes:tt) => {
        #[inline(always)]
        fn spread<const LENGTH: usize>(runs: &[&[f32; LENGTH]; MOST_LANES], vectors: &mut [Self; LENGTH]) {
            let simd = vectors[0].simd;
            for (index, square) in vectors.as_chunks_mut::<$lanes>().0.iter_mut().enumerate() {
                let mut rows = [Self::splat(simd, 0.0); $lanes];
                for lane in 0..$lanes {
                    rows[lane] = Self::load_array(simd, runs[lane].as_chunks().0[index]);
                }
                *square = transposed!($lanes, rows, Self::interleave);
            }
        }

        #[inline(always)]
        fn collect(vectors: &mut [Self]) {
            for square in vectors.as_chunks_mut::<$lanes>().0 {
                *square = transposed!($lanes, *square, Self::interleave);
            }
        }

        #[inline(always)]
        fn run<const LENGTH: usize>(collected: &[Self; LENGTH], lane: usize, run: &mut [f32; LENGTH]) {
            for (index, part) in run.as_chunks_mut::<$lanes>().0.iter_mut().enumerate() {
                part.copy_from_slice(collected[index * $lanes + lane % $lanes].as_slice());
            }
        }
    };
}

/// For the instruction sets that interleave two whole vectors in one step.
macro_rules! by_interleaving {
    ($vector:ident, $lanes:tt) => {
        impl<S: Simd> Transpose for $vector<S> {
            by_squares!($lanes);

            #[inline(always)]
            fn gather(self, quad: impl Fn(usize) -> Quad) -> [Self; 4] {
                let (simd, quads) = (self.simd, $lanes / 4);
                let (xz0, yw0) = join!($lanes, simd, quad, 0).deinterleave(join!($lanes, simd, quad, quads));
                let (xz1, yw1) =
                    join!($lanes, simd, quad, 2 * quads).deinterleave(join!($lanes, simd, quad, 3 * quads));
                let ((x, z), (y, w)) = (xz0.deinterleave(xz1), yw0.deinterleave(yw1));
                [x, y, z, w]
            }

            #[inline(always)]
            fn regroup(vectors: [Self; 4]) -> [Self; 4] {
                transposed!(4, vectors, Self::interleave)
            }

            #[inline(always)]
            fn quad(regrouped: &[Self; 4], lane: usize) -> Quad {
                let quads = $lanes / 4;
                regrouped[lane / quads % 4].as_slice().as_chunks().0[lane % quads]
            }
        }
    };
}

by_interleaving!(f32x4, 4);
by_interleaving!(f32x16, 16);

/// AVX2 is quick only within each half of a vector, so the halves are two squares of four.
impl<S: Simd> Transpose for f32x8<S> {
    by_squares!(8);

    #[inline(always)]
    fn gather(self, quad: impl Fn(usize) -> Quad) -> [Self; 4] {
        macro_rules! halves {
            ($($lane:literal)*) => { [$(join!(4, self.simd, quad, $lane).combine(join!(4, self.simd, quad, $lane + 4))),*] };
        }
        Self::regroup(halves!(0 1 2 3))
    }

    #[inline(always)]
    fn regroup(vectors: [Self; 4]) -> [Self; 4] {
        transposed!(4, vectors, zipped)
    }

    #[inline(always)]
    fn quad(regrouped: &[Self; 4], lane: usize) -> Quad {
        regrouped[lane % 4].as_slice().as_chunks().0[lane / 4 % 2]
    }
}

#[inline(always)]
fn transposed_by_halves<S: Simd>([a, b, c, d, e, f, g, h]: [f32x8<S>; 8]) -> [f32x8<S>; 8] {
    let ([a, b, c, d], [e, f, g, h]) = (f32x8::regroup([a, b, c, d]), f32x8::regroup([e, f, g, h]));
    let ((a, e), (b, f), (c, g), (d, h)) = (paired(a, e), paired(b, f), paired(c, g), paired(d, h));
    [a, b, c, d, e, f, g, h]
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
    use std::array::from_fn;

    use fearless_simd::{Level, dispatch};

    use super::*;

    /// Every width can be had on any processor, though the kernel uses only its own.
    #[test]
    fn each_number_reaches_its_lane_and_comes_back_at_every_width() {
        macro_rules! check {
            ($simd:expr, $vector:ident, $lanes:tt) => {{
                let number = |lane: usize, place: usize| (100 * lane + place) as f32;
                let quad = |lane| from_fn(|place| number(lane, place));
                let runs: [[f32; 32]; MOST_LANES] = from_fn(|lane| from_fn(|place| number(lane, place)));
                let (mut spread, mut run) = ([$vector::splat($simd, 0.0); 32], [0.0; 32]);
                $vector::spread(&runs.each_ref(), &mut spread);
                let (mut collected, gathered) = (spread, spread[0].gather(quad));
                $vector::collect(&mut collected);
                for lane in 0..$lanes {
                    $vector::run(&collected, lane, &mut run);
                    assert_eq!([spread.map(|vector| vector[lane]), run], [runs[lane]; 2]);
                    assert_eq!(gathered.map(|vector| vector[lane]), quad(lane));
                    assert_eq!($vector::quad(&$vector::regroup(gathered), lane), quad(lane));
                }
            }};
        }
        dispatch!(Level::new(), simd => {
            check!(simd, f32x4, 4);
            check!(simd, f32x8, 8);
            check!(simd, f32x16, 16);
        });
    }
}
