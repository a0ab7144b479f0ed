//! The curve that every fade follows.

/// Rises from 0 to 1 as `share` does, and is level at both ends and beyond them.
#[inline]
pub fn smoothstep(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
