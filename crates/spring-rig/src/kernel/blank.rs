//! The workspace's parts before their first step: all zeros, made from one, since only a vector can make another.

use super::real::Real;

pub(super) trait Blank<R> {
    fn blank(zero: R) -> Self;
}

impl<R: Real> Blank<R> for R {
    #[inline(always)]
    fn blank(zero: R) -> R {
        zero
    }
}

impl<R: Real> Blank<R> for u32 {
    #[inline(always)]
    fn blank(_: R) -> u32 {
        0
    }
}

impl<R: Real, T: Blank<R> + Copy, const LENGTH: usize> Blank<R> for [T; LENGTH] {
    #[inline(always)]
    fn blank(zero: R) -> Self {
        [T::blank(zero); LENGTH]
    }
}

/// Makes a struct [`Blank`] by its fields. Those after a semicolon are masks.
macro_rules! blank {
    ($name:ident: $($field:tt),* $(; $($mask:ident),*)?) => {
        impl<R: Real> $crate::kernel::blank::Blank<R> for $name<R> {
            #[inline(always)]
            fn blank(zero: R) -> Self {
                $name { $($field: $crate::kernel::blank::Blank::blank(zero),)* $($($mask: zero.over(1.0),)*)? }
            }
        }
    };
}
pub(super) use blank;
