//! Easing, in space and over a clip's keys.

use spring_rig::smoothstep;

/// Seconds over which the body eases into a rise, a dip or a contact.
pub(super) const EASE: f32 = 0.1;

/// From 1, up to the first of `edges`, smoothly to 0 at the second.
pub(super) fn fade(value: f32, [near, far]: [f32; 2]) -> f32 {
    1.0 - smoothstep((value - near) / (far - near))
}

/// The keys within [`EASE`] of one, each with a weight that falls to 0 there.
pub(super) fn nearby(times: &[f32], key: usize) -> impl Iterator<Item = (usize, f32)> {
    within(EASE, times, key)
}

fn within(span: f32, times: &[f32], key: usize) -> impl Iterator<Item = (usize, f32)> {
    let now = times[key];
    let keys = times.partition_point(|time| now - time >= span)..times.partition_point(|time| time - now < span);
    keys.map(move |other| (other, 1.0 - (times[other] - now).abs() / span))
}

/// Each value's mean over the keys [`nearby`].
pub(super) fn smooth(values: &[f32], times: &[f32]) -> Vec<f32> {
    (0..values.len()).map(|key| mean(values.as_chunks::<1>().0, nearby(times, key))[0]).collect()
}

fn mean<const N: usize>(rows: &[[f32; N]], keys: impl Iterator<Item = (usize, f32)>) -> [f32; N] {
    let (mut sums, mut total) = ([0.0; N], 0.0);
    for (key, weight) in keys {
        sums.iter_mut().zip(rows[key]).for_each(|(sum, value)| *sum += weight * value);
        total += weight;
    }
    sums.map(|sum| sum / total)
}

/// As [`nearby`], but narrowing toward the clip's ends, which so keep their values: a loop stays closed.
fn around(times: &[f32], key: usize) -> impl Iterator<Item = (usize, f32)> {
    let to_end = times[key].min(times[times.len() - 1] - times[key]);
    within(to_end.clamp(f32::EPSILON, EASE), times, key)
}

/// Each number's mean over the keys [`around`] it.
pub(super) fn smooth_each<const N: usize>(rows: &[[f32; N]], times: &[f32]) -> Vec<[f32; N]> {
    (0..rows.len()).map(|key| mean(rows, around(times, key))).collect()
}

/// Eases each number in before it rises and out after it falls, so that it is smooth and still reaches its peaks.
pub(super) fn widen_each<const N: usize>(rows: &[[f32; N]], times: &[f32]) -> Vec<[f32; N]> {
    smooth_each(&extremes(rows, times, f32::max), times)
}

/// Each number without the peaks that last less than twice [`EASE`].
pub(super) fn drop_spikes<const N: usize>(rows: &[[f32; N]], times: &[f32]) -> Vec<[f32; N]> {
    extremes(&extremes(rows, times, f32::min), times, f32::max)
}

/// Each number's least or greatest over the keys [`around`] it.
fn extremes<const N: usize>(rows: &[[f32; N]], times: &[f32], pick: impl Fn(f32, f32) -> f32) -> Vec<[f32; N]> {
    let with = |best: [f32; N], (other, _): (usize, f32)| std::array::from_fn(|at| pick(best[at], rows[other][at]));
    (0..rows.len()).map(|key| around(times, key).fold(rows[key], with)).collect()
}
