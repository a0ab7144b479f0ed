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

impl<R: Real, T: Blank<R> + Copy, const LENGTH: usize> Blank<R> for [T; LENGTH] {
    #[inline(always)]
    fn blank(zero: R) -> Self {
        [T::blank(zero); LENGTH]
    }
}

/// Makes a struct [`Blank`] by its fields. Those after one semicolon are masks, and those after two have a default.
macro_rules! blank {
    ($name:ident: $($field:tt),* $(; $($mask:ident),* $(; $($plain:ident),*)?)?) => {
        impl<R: Real> $crate::kernel::blank::Blank<R> for $name<R> {
            #[inline(always)]
            fn blank(zero: R) -> Self {
                $name {
                    $($field: $crate::kernel::blank::Blank::blank(zero),)*
                    $($($mask: zero.over(1.0),)* $($($plain: Default::default(),)*)?)?
                }
            }
        }
    };
}
pub(super) use blank;
