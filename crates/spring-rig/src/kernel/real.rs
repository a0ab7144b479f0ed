//! The kernel's number, with one puppet in each lane, and the SIMD vectors that serve as one.
//!
//! Everything that handles these is `#[inline(always)]`, which is how it comes to be compiled for the instruction
//! set that was chosen at run time. For the same reason no closure or iterator adapter computes with them.

use std::ops::{Add, BitAnd, BitOr, DerefMut, Div, Mul, Neg, Not, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, f32x16, mask32x4, mask32x8, mask32x16};

use super::transpose::Transpose;

/// The most lanes that any instruction set has.
pub(crate) const MOST_LANES: usize = 16;

/// Four numbers of one puppet: the unit in which they move between puppets and lanes.
pub(crate) type Quad = [f32; 4];

pub(crate) trait Real:
    Transpose
    + Copy
    + 'static
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
{
    const LANES: usize;
    /// On the heap for a batch, whose workspace is too large for a stack. In place for one puppet, which never allocates.
    type Stored<T: 'static>: DerefMut<Target = T> + 'static;
    type Mask: Copy + BitAnd<Output = Self::Mask> + BitOr<Output = Self::Mask> + Not<Output = Self::Mask>;

    /// `value` in every lane. It takes a vector, since only a vector proves that the processor has them.
    fn constant(self, value: f32) -> Self;
    /// `self * factor + term`.
    fn mul_add(self, factor: Self, term: Self) -> Self;
    fn sqrt(self) -> Self;
    fn abs(self) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn copysign(self, other: Self) -> Self;
    fn lt(self, other: Self) -> Self::Mask;
    fn select(mask: Self::Mask, set: Self, clear: Self) -> Self;
    /// One bit for each lane.
    fn bitmask(mask: Self::Mask) -> u32;
    /// Makes a part of the workspace. The closure must be inlined.
    fn store<T: 'static>(self, make: impl FnOnce() -> T) -> Self::Stored<T>;
    /// Runs a phase as a function of its own, compiled for this instruction set. The closure must be inlined.
    fn apart<T>(self, phase: impl FnOnce() -> T) -> T;

    /// `term - self * factor`.
    #[inline(always)]
    fn neg_mul_add(self, factor: Self, term: Self) -> Self {
        self.negated().mul_add(factor, term)
    }

    /// Unlike `-self`, which flips a bit, the compiler folds this into a multiply-add.
    #[inline(always)]
    fn negated(self) -> Self {
        self * -1.0
    }

    /// 1 or −1.
    #[inline(always)]
    fn signum(self) -> Self {
        self.constant(1.0).copysign(self)
    }

    #[inline(always)]
    fn recip(self) -> Self {
        self.constant(1.0) / self
    }

    #[inline(always)]
    fn at_least(self, bound: f32) -> Self {
        self.max(self.constant(bound))
    }

    #[inline(always)]
    fn at_most(self, bound: f32) -> Self {
        self.min(self.constant(bound))
    }

    #[inline(always)]
    fn under(self, bound: f32) -> Self::Mask {
        self.lt(self.constant(bound))
    }

    #[inline(always)]
    fn over(self, bound: f32) -> Self::Mask {
        self.constant(bound).lt(self)
    }

    /// Zero in the lanes that are outside the mask.
    #[inline(always)]
    fn only(self, mask: Self::Mask) -> Self {
        Self::select(mask, self, self.constant(0.0))
    }

    /// Takes another value in the lanes of the mask.
    #[inline(always)]
    fn overwrite(&mut self, mask: Self::Mask, value: Self) {
        // If it sees what this does, the compiler makes it a masked store. Before AVX-512 those are very slow on AMD's.
        let old = if Self::LANES == 8 { *std::hint::black_box(&*self) } else { *self };
        *self = Self::select(mask, value, old);
    }

    /// Rises smoothly from 0 at `start` to 1 at `end`.
    #[inline(always)]
    fn smoothstep(self, start: f32, end: f32) -> Self {
        let along = ((self - start) * (1.0 / (end - start))).at_least(0.0).at_most(1.0);
        along * along * (along * -2.0 + 3.0)
    }
}

#[inline(never)]
pub(super) fn compiled_apart<T>(simd: impl Simd, phase: impl FnOnce() -> T) -> T {
    simd.vectorize(phase)
}

/// A stack frame that holds one is aligned to a cache line. In any other, spilled vectors may straddle two.
#[repr(align(64))]
struct Aligned(#[expect(dead_code, reason = "it only takes up room")] u8);

/// Runs a block as a function of its own, so that it is compiled once however often it is called, has the
/// registers to itself, and in a debug build gives its stack back.
macro_rules! apart {
    ($any:expr, $phase:expr) => {
        $any.apart(
            #[inline(always)]
            || $phase,
        )
    };
}
pub(crate) use apart;

/// Operations that the vectors have already, under the same names.
macro_rules! forward {
    ($($owner:ident::$method:ident($($argument:ident),*)),*) => {$(
        #[inline(always)]
        fn $method(self $(, $argument: Self)*) -> Self {
            $owner::$method(self $(, $argument)*)
        }
    )*};
}

macro_rules! real {
    ($vector:ident, $mask:ident, $lanes:tt) => {
        impl<S: Simd> Real for $vector<S> {
            const LANES: usize = $lanes;
            type Stored<T: 'static> = Box<T>;
            type Mask = $mask<S>;

            #[inline(always)]
            fn constant(self, value: f32) -> Self {
                Self::splat(self.simd, value)
            }

            forward!(SimdFloat::mul_add(factor, term), SimdFloat::sqrt(), SimdFloat::copysign(sign));
            forward!(SimdBase::abs(), SimdBase::min(other), SimdBase::max(other));

            #[inline(always)]
            fn lt(self, other: Self) -> Self::Mask {
                self.simd_lt(other)
            }

            #[inline(always)]
            fn select(mask: Self::Mask, set: Self, clear: Self) -> Self {
                mask.select(set, clear)
            }

            #[inline(always)]
            fn bitmask(mask: Self::Mask) -> u32 {
                mask.to_bitmask() as u32
            }

            /// A value passes through the stack on its way to the heap, so each part has a frame of its own.
            #[inline(always)]
            fn store<T: 'static>(self, make: impl FnOnce() -> T) -> Box<T> {
                apart!(self, Box::new(make()))
            }

            #[inline(always)]
            fn apart<T>(self, phase: impl FnOnce() -> T) -> T {
                compiled_apart(
                    self.simd,
                    #[inline(always)]
                    || {
                        std::hint::black_box(&mut Aligned(0));
                        phase()
                    },
                )
            }
        }
    };
}

real!(f32x4, mask32x4, 4);
real!(f32x8, mask32x8, 8);
real!(f32x16, mask32x16, 16);
