//! The kernel's number for a lone puppet: one lane.
//!
//! It rounds exactly as the vectors of its instruction set do, and its workspace fits in the first-level cache.

use std::mem::ManuallyDrop;
use std::ops::{Add, Div, Mul, Neg, Sub};

use fearless_simd::f32x4;
use fearless_simd::prelude::*;

use super::real::{MOST_LANES, Quad, Real, compiled_apart};
use super::transpose::Transpose;

#[derive(Clone, Copy)]
pub(crate) struct Scalar<S>(pub f32, pub S);

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl<S> $operator for Scalar<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Scalar(self.0.$method(other.0), self.1)
            }
        }

        impl<S> $operator<f32> for Scalar<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                Scalar(self.0.$method(other), self.1)
            }
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul, Div div);

impl<S> Neg for Scalar<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Scalar(-self.0, self.1)
    }
}

/// Whether the instruction set multiplies and adds with one rounding: only then does (1 + ε)² keep its ε². The
/// compiler works this out.
#[inline(always)]
fn fuses(simd: impl Simd) -> bool {
    let near_one = f32x4::splat(simd, 1.0 + f32::EPSILON);
    SimdFloat::mul_add(near_one, near_one, -1.0 - 2.0 * f32::EPSILON)[0] != 0.0
}

impl<S: Simd> Real for Scalar<S> {
    const LANES: usize = 1;
    // Only for its `Deref`: no part owns anything that needs dropping.
    type Stored<T: 'static> = ManuallyDrop<T>;
    type Mask = bool;

    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        Scalar(value, self.1)
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, term: Self) -> Self {
        if fuses(self.1) { self.constant(self.0.mul_add(factor.0, term.0)) } else { self * factor + term }
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        self.constant(self.0.sqrt())
    }

    #[inline(always)]
    fn abs(self) -> Self {
        self.constant(self.0.abs())
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        if self.0 < other.0 { self } else { other }
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        if self.0 > other.0 { self } else { other }
    }

    #[inline(always)]
    fn copysign(self, other: Self) -> Self {
        self.constant(self.0.copysign(other.0))
    }

    #[inline(always)]
    fn lt(self, other: Self) -> bool {
        self.0 < other.0
    }

    #[inline(always)]
    fn select(flag: bool, set: Self, clear: Self) -> Self {
        if flag { set } else { clear }
    }

    #[inline(always)]
    fn bitmask(flag: bool) -> u32 {
        flag.into()
    }

    #[inline(always)]
    fn store<T: 'static>(self, make: impl FnOnce() -> T) -> ManuallyDrop<T> {
        ManuallyDrop::new(make())
    }

    #[inline(always)]
    fn apart<T>(self, phase: impl FnOnce() -> T) -> T {
        compiled_apart(self.1, phase)
    }
}

impl<S: Simd> Transpose for Scalar<S> {
    #[inline(always)]
    fn spread<const LENGTH: usize>(runs: &[&[f32; LENGTH]; MOST_LANES], numbers: &mut [Self; LENGTH]) {
        for (to, from) in numbers.iter_mut().zip(runs[0]) {
            to.0 = *from;
        }
    }

    #[inline(always)]
    fn collect(_: &mut [Self]) {}

    #[inline(always)]
    fn run<const LENGTH: usize>(numbers: &[Self; LENGTH], _: usize, run: &mut [f32; LENGTH]) {
        for (to, from) in run.iter_mut().zip(numbers) {
            *to = from.0;
        }
    }

    #[inline(always)]
    fn gather(self, quad: impl Fn(usize) -> Quad) -> [Self; 4] {
        let [x, y, z, w] = quad(0);
        [self.constant(x), self.constant(y), self.constant(z), self.constant(w)]
    }

    #[inline(always)]
    fn regroup(numbers: [Self; 4]) -> [Self; 4] {
        numbers
    }

    #[inline(always)]
    fn quad([x, y, z, w]: &[Self; 4], _: usize) -> Quad {
        [x.0, y.0, z.0, w.0]
    }
}
