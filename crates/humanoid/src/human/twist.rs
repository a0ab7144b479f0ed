//! Twist with its whole turns.
//!
//! A rotation shows a twist only to within a whole turn, but half of 200° is not half of −160°. So a bone that takes a
//! share must know how the twist came about.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Quat, Vec3};

/// rad/s: eight turns a second. What is faster is a cut or a fault in a capture, and winds nothing up.
const FASTEST: f32 = 50.0;

/// The part of a rotation that is about a unit axis, within half a turn.
pub(super) fn about(axis: Vec3, rotation: Quat) -> f32 {
    2.0 * (rotation.xyz().dot(axis) * rotation.w.signum()).atan2(rotation.w.abs())
}

/// `twist`, with the whole turns that bring it nearest to `near`.
pub(super) fn nearest(twist: f32, near: f32) -> f32 {
    twist + ((near - twist) / TAU).round() * TAU
}

/// Adds whole turns to a twist at each of `times`, so that it never jumps.
pub(crate) fn unwrap(twists: &mut [f32], times: &[f32]) {
    let mut start = 0;
    for key in 1..twists.len() {
        let twist = nearest(twists[key], twists[key - 1]);
        if (twist - twists[key - 1]).abs() > FASTEST * (times[key] - times[key - 1]) {
            centre(&mut twists[start..key]);
            start = key;
        } else {
            twists[key] = twist;
        }
    }
    centre(&mut twists[start..]);
}

/// A run that starts far round may have come there either way. The way that leaves it less wound on the whole is taken.
fn centre(run: &mut [f32]) {
    let Some(&first) = run.first().filter(|first| first.abs() > FRAC_PI_2) else { return };
    let other_way = -TAU * first.signum();
    let wound = |shift: f32| run.iter().map(|twist| (twist + shift).abs()).sum::<f32>();
    if wound(other_way) < wound(0.0) {
        run.iter_mut().for_each(|twist| *twist += other_way);
    }
}
