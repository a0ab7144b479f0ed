//! Second Life's animations, in and out: its own `.anim`, and the BVH that its uploader takes.

mod avatar;
mod motion;
mod options;
mod packing;
mod read_anim;
mod read_upload;
mod review;
mod thinning;
mod write_anim;
mod write_upload;

use crate::error::Fault;
use crate::export::{Frames, Written};
use crate::{Character, ExportFormat};
use motion::Motion;
pub use options::{AvatarPart, SecondLife};
pub(crate) use read_anim::read as read_anim;
pub(crate) use read_upload::as_uploaded;

/// Seconds: the longest animation that Second Life takes.
const LONGEST: f32 = 60.0;
/// The largest, as a `.anim`.
const MOST_BYTES: usize = 250_000;
/// Frames a second. More would only be thinned out again.
const FASTEST: f64 = 120.0;
/// The share of the time that goes to putting the frames on the avatar.
const SAMPLING_SHARE: f32 = 0.5;

/// Refuses what Second Life would.
pub(crate) fn write(
    character: &Character,
    frames: &Frames,
    format: ExportFormat,
    options: &SecondLife,
    progress: &mut dyn FnMut(f32),
) -> Result<Written, Fault> {
    let frames = frames.at_most(FASTEST);
    review::check(&frames, options)?;
    let motion = Motion::of(character, &frames, &options.parts, &mut |done| progress(SAMPLING_SHARE * done));
    review::check_motion(&motion)?;
    let is_anim = format == ExportFormat::SecondLifeAnim;
    let mut written = if is_anim { write_anim::write(&motion, options) } else { write_upload::write(&motion) };
    written.warnings.extend(review::warnings(character, frames.clip(), &motion, format, options));
    Ok(written)
}
