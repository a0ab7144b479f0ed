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

use crate::export::Frames;
use crate::{Character, ExportFormat};
pub(crate) use anim::Anim;
use marionette_plain_words::Mistake;
use motion::AvatarMotion;
pub use options::{AvatarPart, SecondLife};
pub(crate) use read_anim::read as read_anim;
pub(crate) use read_upload::as_uploaded;
pub(crate) use review::check_duration;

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
    warnings: &mut Vec<String>,
) -> Result<Vec<u8>, Mistake> {
    let (clip, is_anim) = (frames.clip, format == ExportFormat::SecondLifeAnim);
    let own = clip.origin::<Anim>();
    let options = &if *options == SecondLife::default() { SecondLife::of(clip) } else { options.clone() };
    let thinned = frames.at_most(FASTEST);
    review::check(&thinned, options)?;
    let motion = AvatarMotion::of(character, &thinned, options, &mut |done| progress(SAMPLING_SHARE * done));
    let whole = own.filter(|own| is_anim && options.keeps_joints_of(own));
    if whole.is_none() && motion.written().next().is_none() && motion.written_hips().is_none() {
        return refuse("it moves no joint; choose a part of the body (fingers count only if the clip poses them)");
    }
    let unchanged = whole.filter(|own| own.tracks == clip.tracks() && frames.has_own_rate());
    let bytes = match unchanged.and_then(|own| write_anim::copy(own, options)) {
        Some(bytes) => bytes,
        None if is_anim => write_anim::write(&motion, options, own, warnings),
        None => write_upload::write(&motion, warnings),
    };
    // Keys that are carried over from another `.anim` are not thinned, and may be too many by themselves.
    if is_anim && bytes.len() > MOST_BYTES {
        return refuse(format!("it takes {} bytes, and the limit is {MOST_BYTES}; choose fewer parts", bytes.len()));
    }
    warnings.extend(review::warnings(character, clip, &motion, format, options));
    Ok(bytes)
}

fn refuse<T>(cause: impl ToString) -> Result<T, Mistake> {
    Err(Mistake::at("Second Life would refuse it", cause))
}
