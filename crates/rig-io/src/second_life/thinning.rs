//! Which frames of a curve are worth a key.

/// Frames. A longer span is split only in its middle half, so that no curve takes time in the square of its length.
const LONG_SPAN: usize = 128;

/// For each frame, the error at which it stops being needed: to stay within some error, keep the frames above it.
///
/// `error(before, after, frame)` is how wrong `frame` plays between those two keys. A span is split at its worst frame
/// (Ramer, Douglas and Peucker) until it is within `tolerance`. So one run answers for every larger tolerance too.
pub(super) fn importance(frames: usize, tolerance: f32, error: impl Fn(usize, usize, usize) -> f32) -> Vec<f32> {
    let mut importance = vec![0.0; frames];
    (importance[0], importance[frames - 1]) = (f32::INFINITY, f32::INFINITY);
    let mut spans = vec![(0, frames - 1, f32::INFINITY)];
    while let Some((before, after, ceiling)) = spans.pop() {
        let errors: Vec<f32> = (before + 1..after).map(|frame| error(before, after, frame)).collect();
        let worst = errors.iter().copied().fold(0.0, f32::max);
        let margin = if errors.len() > LONG_SPAN { errors.len() / 4 } else { 0 };
        let split = (margin..errors.len() - margin).max_by(|&a, &b| errors[a].total_cmp(&errors[b]));
        if let Some(frame) = split.filter(|_| worst > tolerance).map(|split| before + 1 + split) {
            // A key is of use only with those that it was chosen between.
            importance[frame] = worst.min(ceiling);
            spans.extend([(before, frame, importance[frame]), (frame, after, importance[frame])]);
        }
    }
    importance
}

/// The least error, not below `tolerance`, at which no more than `most` keys are kept.
pub(super) fn threshold(mut importance: Vec<f32>, tolerance: f32, most: usize) -> f32 {
    if importance.len() <= most {
        return tolerance;
    }
    importance.select_nth_unstable_by(most, |a, b| b.total_cmp(a)).1.max(tolerance)
}
