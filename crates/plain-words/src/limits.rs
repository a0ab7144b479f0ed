//! Refuses numbers and lists that are out of range.

use std::fmt::{Debug, Display};
use std::ops::{Neg, RangeInclusive};

use crate::Mistake;

pub fn within<T: PartialOrd + Debug + Display>(field: &str, value: T, range: RangeInclusive<T>) -> Result<(), Mistake> {
    if range.contains(&value) {
        return Ok(());
    }
    // `Debug` writes a huge number with an exponent, where `Display` would write every digit.
    Err(Mistake::at(field, format!("must be from {} to {}, not {value:?}", range.start(), range.end())))
}

pub fn no_larger<T>(field: &str, values: &[T], most: T) -> Result<(), Mistake>
where
    T: Copy + PartialOrd + Debug + Display + Neg<Output = T>,
{
    values.iter().try_for_each(|&value| within(field, value, -most..=most))
}

pub fn at_most(list: &str, count: usize, most: usize) -> Result<(), Mistake> {
    if count > most {
        return Err(Mistake::at(list, format!("{count} are over the limit of {most}")));
    }
    Ok(())
}

/// Places a mistake at its item of the list.
pub fn check_each<T>(
    list: &str,
    items: impl IntoIterator<Item = T>,
    mut check: impl FnMut(T) -> Result<(), Mistake>,
) -> Result<(), Mistake> {
    let mut items = items.into_iter().enumerate();
    items.try_for_each(|(index, item)| check(item).map_err(|mistake| mistake.within(format_args!("{list}[{index}]"))))
}
