//! Which numbers a host may give.

/// For a drive. Squares of anything larger would overflow on the way through a step.
#[inline]
pub(crate) fn is_modest(numbers: &[f32]) -> bool {
    numbers.iter().all(|number| number.abs() < 1e12)
}

/// For the world. It leaves room for a change of units below what a drive takes.
pub(crate) fn is_within_bounds(numbers: &[f32]) -> bool {
    numbers.iter().all(|number| number.abs() < 1e9)
}

#[inline]
pub(crate) fn is_duration(seconds: f32) -> bool {
    seconds.is_finite() && seconds >= 0.0
}

#[inline]
pub(crate) fn ensure<E>(holds: bool, refusal: E) -> Result<(), E> {
    if holds { Ok(()) } else { Err(refusal) }
}
