//! Keeps what is written to what can be read again.

use std::collections::HashMap;
use std::sync::Arc;

use humanoid::{Clip, Property};
use marionette_plain_words::Mistake;

use super::count_values;
use crate::limits::{MAX_FILE_BYTES, MAX_JSON_VALUES, MAX_UNPACKED_BYTES, MIB, check_text};
use crate::{ExportFormat, Scene};

const PLACE: &str = "the new animation";
/// In a frame of a body that moves: its time, a turn for each of the 14 joints that every humanoid has, and the hips.
const LEAST_NUMBERS: usize = 1 + 14 * 4 + 3;

/// Refuses, before they are made, frames that would be too many to read back. `base` is a clip of `scene` that they
/// will hold. It counts low, so the writer may still refuse what passes here.
pub(crate) fn check_frames(
    scene: &Scene,
    format: ExportFormat,
    frames: usize,
    base: Option<&Clip>,
) -> Result<(), Mistake> {
    let bytes = |numbers: usize| frames.saturating_mul(numbers * size_of::<f32>());
    if format == ExportFormat::Vrma {
        return check_keys(None, false, bytes(LEAST_NUMBERS));
    }
    check_keys(
        Some(scene),
        format == ExportFormat::Gltf,
        bytes(LEAST_NUMBERS.max(base.map_or(0, Clip::moving_numbers))),
    )
}

/// Refuses a clip that is not one of a model with so many nodes and parameters.
pub(super) fn check_clip(clip: &Clip, nodes: usize, parameters: usize) -> Result<(), Mistake> {
    if clip.tracks().is_empty() {
        return Err(Mistake::at(PLACE, "it has no keys"));
    }
    for track in clip.tracks() {
        let place = || format!("{PLACE}'s {} of nodes[{}]", track.property.path(), track.node);
        if track.node >= nodes + if track.property == Property::Weights { parameters } else { 0 } {
            return Err(Mistake::at(place(), "the model has no such node"));
        }
        if !track.times.iter().chain(&*track.values).all(|number| number.is_finite()) {
            return Err(Mistake::at(place(), "a key is not a finite number"));
        }
    }
    Ok(())
}

pub(super) fn key_bytes(clip: &Clip) -> usize {
    let times: HashMap<_, _> = clip.tracks().iter().map(|track| (Arc::as_ptr(&track.times), &track.times)).collect();
    times.into_values().chain(clip.tracks().iter().map(|track| &track.values)).map(|list| size_of_val(&**list)).sum()
}

/// Refuses so many bytes of new keys, in a file that also holds `model`.
pub(super) fn check_keys(model: Option<&Scene>, as_text: bool, keys: usize) -> Result<(), Mistake> {
    let source = model.and_then(|scene| scene.source.as_ref());
    if source.map_or(0, |source| source.unpacked_bytes).saturating_add(keys) > MAX_UNPACKED_BYTES {
        let limit = MAX_UNPACKED_BYTES / MIB;
        let cause =
            format!("with it, the model would unpack to over the limit of {limit} MiB; shorten it or lower fps");
        return Err(Mistake::at(PLACE, cause));
    }
    let buffers = source.into_iter().flat_map(|source| source.buffers.iter().flatten());
    check_file(buffers.map(|bytes| bytes.len()).fold(keys, usize::saturating_add), as_text, 0)
}

/// Refuses a file of this JSON and so many bytes of data.
pub(super) fn check_whole(json: &str, data: usize, as_text: bool) -> Result<(), Mistake> {
    check_text(json.as_bytes(), "the names")?;
    // A data URI has one comma.
    if count_values(json.as_bytes()) >= MAX_JSON_VALUES {
        let cause = format!(
            "with it, the JSON would be over the limit of {MAX_JSON_VALUES} values; the model has too many clips"
        );
        return Err(Mistake::at(PLACE, cause));
    }
    check_file(data, as_text, json.len())
}

fn check_file(data: usize, as_text: bool, json: usize) -> Result<(), Mistake> {
    /// Bytes: more than a GLB's headers and padding, or the start of a data URI.
    const WRAPPING: usize = 64;
    let size = |data: usize| data.saturating_add(json + WRAPPING);
    let bytes = size(if as_text { data.div_ceil(3).saturating_mul(4) } else { data });
    if bytes <= MAX_FILE_BYTES {
        return Ok(());
    }
    let (found, limit) = (bytes / MIB, MAX_FILE_BYTES / MIB);
    let advice =
        if size(data) <= MAX_FILE_BYTES { "write a .glb, which is smaller" } else { "shorten it or lower fps" };
    Err(Mistake::at(
        PLACE,
        format!("with it, the file would be {found} MiB or more, and only {limit} can be read; {advice}"),
    ))
}
