//! Second Life's animations, in and out: its own `.anim`, and the BVH that its uploader takes.

mod anim;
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
pub(crate) use anim::Anim;
use motion::Motion;
pub use options::{AvatarPart, SecondLife};
pub(crate) use read_anim::read as read_anim;
pub(crate) use read_upload::as_uploaded;
pub(crate) use review::check_frames;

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
    let (clip, is_anim) = (frames.clip(), format == ExportFormat::SecondLifeAnim);
    let own = clip.origin::<Anim>();
    let options = &if *options == SecondLife::default() { SecondLife::of(clip) } else { options.clone() };
    let has_own_rate = Frames::new(frames.scene(), clip, None)?.fps() == frames.fps();
    let frames = frames.at_most(FASTEST);
    review::check(&frames, options)?;
    let motion = Motion::of(character, &frames, options, &mut |done| progress(SAMPLING_SHARE * done));
    let whole = own.filter(|own| is_anim && options.keeps_joints_of(own));
    review::check_motion(&motion, whole.is_some())?;
    let unchanged = whole.filter(|own| own.tracks == clip.tracks() && has_own_rate);
    let mut written = match unchanged.and_then(|own| write_anim::copy(own, options)) {
        Some(bytes) => Written { bytes, warnings: Vec::new() },
        None if is_anim => write_anim::write(&motion, options, own),
        None => write_upload::write(&motion),
    };
    if is_anim {
        review::check_size(&written.bytes)?;
    }
    written.warnings.extend(review::warnings(character, clip, &motion, format, options));
    Ok(written)
}
