//! When to sample a clip that is to be keyed again.

use std::collections::HashSet;
use std::sync::Arc;

use crate::Clip;

/// Seconds. Keys nearer together than this are one; the fastest captures have 240 frames a second.
const NEAREST: f32 = 1.0 / 500.0;
/// Seconds. A longer gap is divided, since a foot that holds at two keys swings between them.
const LONGEST: f32 = 1.0 / 59.0;
/// That are added in all: an hour's. A longer clip is divided more coarsely.
const MOST_ADDED: f32 = 216_000.0;

/// From 0 to the clip's duration, rising: the times of its own keys, and enough between them.
pub(crate) fn key_times(clip: &Clip) -> Arc<[f32]> {
    let mut seen = HashSet::new();
    let lists = clip.tracks.iter().filter(|track| seen.insert(Arc::as_ptr(&track.times)));
    let mut own: Vec<f32> = lists.flat_map(|track| track.times.iter().copied()).collect();
    own.retain(|&time| time > 0.0 && time < clip.duration() - NEAREST);
    own.sort_by(f32::total_cmp);

    let longest = LONGEST.max(clip.duration() / MOST_ADDED);
    let (mut times, mut last) = (vec![0.0], 0.0);
    for time in own.into_iter().chain([clip.duration()]) {
        if time - last >= NEAREST || (time == clip.duration() && time > last) {
            let parts = ((time - last) / longest).ceil();
            times.extend((1..parts as usize).map(|part| last + (time - last) * part as f32 / parts));
            times.push(time);
            last = time;
        }
    }
    times.dedup();
    times.into()
}
