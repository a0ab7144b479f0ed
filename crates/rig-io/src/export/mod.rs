//! The one way out: a character's clip, written in any format.

mod files;
mod frames;
mod options;

use std::borrow::Cow;
use std::path::Path;

use crate::disk::Consent;
use crate::error::Fault;
use crate::limits::at_most;
use crate::{Character, Clip, Error, Scene, bvh, gltf, second_life};
pub use files::{Export, taken_from_outside};
pub(crate) use frames::Frames;
pub use options::{ExportFormat, ExportOptions};

/// Transforms held while a clip is given a new frame rate: a gigabyte.
const MOST_TRANSFORMS: usize = 25_000_000;

/// A file that is ready for the disk.
pub(crate) struct Written {
    pub bytes: Vec<u8>,
    pub warnings: Vec<String>,
}

/// Writes `clip`, an animation of `character`, to `path`. Returns what was changed or left out, in words for the user.
///
/// `progress` is told the share that is done, from 0 to 1. After a failure, an existing file is as it was. A file
/// that Second Life would refuse is not written. Nor is one that the character was read from, unless that is its own
/// glTF, unchanged since, which only gains the clip.
pub fn export(
    character: &Character,
    clip: &Clip,
    path: &Path,
    options: &ExportOptions,
    progress: impl FnMut(f32),
) -> Result<Vec<String>, Error> {
    let unknown = || Fault::new("file type", "only .glb, .gltf, .bvh, .vrma and .anim are written").in_file(path);
    let format = options.format.or(ExportFormat::of_path(path)).ok_or_else(unknown)?;
    Export::new(std::slice::from_ref(character), path, format, Consent::Named, &[])?
        .write([(clip, options.clone())], progress)
}

/// What Second Life would make of the file that [`export`] would write, without writing it.
///
/// Gives the warnings, or why the file would be refused. For a `format` that is not Second Life's, there are none.
pub fn review_for_second_life(
    character: &Character,
    clip: &Clip,
    options: &ExportOptions,
) -> Result<Vec<String>, String> {
    let Some(format) = options.format.filter(|format| format.is_for_second_life()) else { return Ok(Vec::new()) };
    Frames::new(character.scene(), clip, options.fps)
        .and_then(|frames| write(character, &frames, format, options, &mut |_| ()))
        .map(|written| written.warnings)
        .map_err(|fault| format!("{}: {}", fault.place, fault.cause))
}

fn write(
    character: &Character,
    frames: &Frames,
    format: ExportFormat,
    options: &ExportOptions,
    progress: &mut dyn FnMut(f32),
) -> Result<Written, Fault> {
    let scene = character.scene();
    let bytes = match format {
        ExportFormat::Glb => gltf::write(scene, &named_apart(scene, keyed(frames, options, progress)?))?,
        ExportFormat::Gltf => gltf::write_text(scene, &named_apart(scene, keyed(frames, options, progress)?))?,
        ExportFormat::Vrma => gltf::write_vrma(&character.as_bound(), keyed(frames, options, progress)?.as_ref())?,
        ExportFormat::Bvh => return bvh::write(&character.as_bound(), frames, progress),
        ExportFormat::SecondLifeAnim | ExportFormat::SecondLifeBvh => {
            return second_life::write(&character.as_bound(), frames, format, &options.second_life, progress);
        }
    };
    let left_out = format.holds_the_model().then(|| gltf::left_out(scene, frames.clip())).flatten();
    Ok(Written { bytes, warnings: Vec::from_iter(left_out) })
}

/// The clip for a format that stores keys: as it is, unless another frame rate is wanted.
fn keyed<'a>(
    frames: &Frames<'a>,
    options: &ExportOptions,
    progress: &mut dyn FnMut(f32),
) -> Result<Cow<'a, Clip>, Fault> {
    let (scene, clip) = (frames.scene(), frames.clip());
    if options.fps.is_none() || frames.are_the_keys() {
        return Ok(Cow::Borrowed(clip));
    }
    check_transforms(scene, frames.count())?;
    let (mut poses, mut weights) = (Vec::new(), scene.rest_weights());
    frames.for_each(&mut |done| progress(done / 2.0), |pose| poses.push(pose.to_vec()));
    let sample = |frame| {
        clip.sample_weights(frames.time(frame), &mut weights);
        weights.clone()
    };
    let weights: Vec<_> = (0..frames.count()).map(sample).collect();
    Ok(Cow::Owned(Clip::from_frames(clip.name(), frames.fps(), scene, &poses, &weights)))
}

fn check_transforms(scene: &Scene, frames: usize) -> Result<(), Fault> {
    /// Numbers in a transform.
    const TRANSFORM: usize = 10;
    let size = TRANSFORM * scene.skeleton.bones().len() + scene.rest_weights().iter().map(Vec::len).sum::<usize>();
    at_most(TRANSFORM * MOST_TRANSFORMS / size, frames, "frames of this character", "the clip")
}

/// Other programs look a clip up by name, and would find the older of two.
fn named_apart<'a>(scene: &Scene, clip: Cow<'a, Clip>) -> Cow<'a, Clip> {
    // A file that is not glTF has its own clip written only once.
    let is_beside = |own: &&Clip| scene.source.is_some() || **own != *clip;
    let is_taken = |name: &str| scene.clips.iter().filter(|own| own.name() == name).any(|own| is_beside(&own));
    let numbered = (2..).map(|number| format!("{} {number}", clip.name()));
    match numbered.take_while(|_| is_taken(clip.name())).find(|name| !is_taken(name)) {
        Some(name) => Cow::Owned(Clip::new(name, clip.tracks().to_vec())),
        None => clip,
    }
}
