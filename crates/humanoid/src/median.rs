//! The middle of some measurements.

/// Of an even number, the lower of the two in the middle.
pub fn median(values: impl Iterator<Item = f32>) -> Option<f32> {
    let mut values: Vec<f32> = values.collect();
    values.sort_unstable_by(f32::total_cmp);
    values.get(values.len().checked_sub(1)? / 2).copied()
}
