//! A clip as evenly spaced frames.

use std::borrow::Cow;

use humanoid::{Clip, Interpolation, Pose};
use marionette_plain_words::Mistake;
use spring_rig::Transform;

use crate::limits::{MAX_BAKED_NUMBERS, at_most};
use crate::{Format, Scene};

/// Frames a second. Even keys that are sparser than this are an animator's, with motion between them to be sampled.
const SLOWEST_BAKED: f64 = 10.0;
/// Frames a second. Beyond any capture system.
const FASTEST: f64 = 1000.0;
/// Frames a second at which a clip with uneven keys may have been made.
const USUAL_RATES: [f64; 4] = [30.0, 24.0, 25.0, 60.0];
/// Frames a second for a clip whose keys fit none of those.
const FALLBACK_RATE: f64 = 60.0;
/// Of a frame: how far a key's time may be from it.
const ON_FRAME: f64 = 0.02;

/// Frame `k` shows the clip at `k / fps` seconds.
pub(crate) struct Frames<'a> {
    pub scene: &'a Scene,
    pub clip: &'a Clip,
    pub fps: f64,
    /// Or else it is the clip's own.
    is_rate_given: bool,
}

impl<'a> Frames<'a> {
    /// With no `fps`, the rate is the clip's own.
    pub fn new(scene: &'a Scene, clip: &'a Clip, fps: Option<f64>) -> Result<Frames<'a>, Mistake> {
        if let Some(fps) = fps.filter(|&fps| !(fps > 0.0 && fps <= FASTEST)) {
            return Err(Mistake::at("fps", format!("it is {fps}, and must be above 0 and at most {FASTEST}")));
        }
        if !clip.tracks().iter().flat_map(|track| &*track.values).all(|number| number.is_finite()) {
            return Err(Mistake::at("the clip", "a key is not a finite number"));
        }
        Ok(Frames { scene, clip, fps: fps.unwrap_or_else(|| own_rate(scene, clip)), is_rate_given: fps.is_some() })
    }

    pub fn has_own_rate(&self) -> bool {
        !self.is_rate_given || self.fps == own_rate(self.scene, self.clip)
    }

    /// The last frame is the one nearest to the clip's end.
    pub fn count(&self) -> usize {
        ((f64::from(self.clip.duration()) * self.fps).round() as usize).saturating_add(1)
    }

    pub fn time(&self, frame: usize) -> f32 {
        (frame as f64 / self.fps) as f32
    }

    /// The clip for a format that stores keys: as it is, unless a rate was given that its keys do not have.
    pub fn keyed(&self, progress: &mut dyn FnMut(f32)) -> Result<Cow<'a, Clip>, Mistake> {
        let is_dense = self.clip.tracks().iter().all(|track| track.times.len() == self.count());
        if !self.is_rate_given || (is_dense && has_keys_on(self.clip, self.fps)) {
            return Ok(Cow::Borrowed(self.clip));
        }
        check_count(self.scene, self.count())?;
        let mut poses: Vec<Pose> = Vec::new();
        self.for_each(&mut |done| progress(done / 2.0), |pose| poses.push(pose.clone()));
        Ok(Cow::Owned(Clip::from_poses(self.clip.name(), self.fps, self.scene, &poses)))
    }

    /// The same clip at no more than about `fps`, with a frame at its very end.
    pub fn at_most(&self, fps: f64) -> Frames<'a> {
        Frames { fps: if self.fps.round() <= fps { self.fps } else { ending_on_a_frame(self.clip, fps) }, ..*self }
    }

    /// Visits every frame's pose in order, and reports the share that is done.
    pub fn for_each(&self, progress: &mut dyn FnMut(f32), mut visit: impl FnMut(&Pose)) {
        let (mut pose, count) = (self.scene.rest_pose(), self.count());
        for frame in 0..count {
            self.clip.sample_pose(self.time(frame), &mut pose);
            visit(&pose);
            progress((frame + 1) as f32 / count as f32);
        }
    }
}

impl Scene {
    /// The most frames of it that may be baked at once: a gigabyte of poses.
    pub fn most_frames(&self) -> usize {
        let bones = self.skeleton.bones().len() * size_of::<Transform>() / size_of::<f32>();
        MAX_BAKED_NUMBERS / (bones + self.rest_weights().iter().map(Vec::len).sum::<usize>()).max(1)
    }
}

pub(super) fn check_count(scene: &Scene, frames: usize) -> Result<(), Mistake> {
    at_most(scene.most_frames(), frames, "frames of this character", "the clip")
}

/// A rate at which every key is a frame, if there is a likely one.
fn own_rate(scene: &Scene, clip: &Clip) -> f64 {
    let densest = clip.tracks().iter().max_by_key(|track| track.times.len());
    let even = densest.filter(|track| track.interpolation != Interpolation::Cubic).map(|track| {
        let span = f64::from(track.times[track.times.len() - 1]) - f64::from(track.times[0]);
        let fps = (track.times.len() - 1) as f64 / span;
        // Times are stored in single precision, which leaves seven digits of the rate.
        let plain = (fps * 1000.0).round() / 1000.0;
        if (plain / fps - 1.0).abs() < 2e-7 { plain } else { fps }
    });
    let slowest = if scene.format == Format::Bvh { f64::MIN_POSITIVE } else { SLOWEST_BAKED };
    let mut rates = even.filter(|fps| (slowest..=FASTEST).contains(fps)).into_iter().chain(USUAL_RATES);
    rates.find(|&fps| has_keys_on(clip, fps)).unwrap_or_else(|| ending_on_a_frame(clip, FALLBACK_RATE))
}

fn has_keys_on(clip: &Clip, fps: f64) -> bool {
    let mut frames = clip.tracks().iter().flat_map(|track| &*track.times).map(|&time| f64::from(time) * fps);
    frames.all(|frame| (frame - frame.round()).abs() < ON_FRAME)
}

/// The rate nearest to `fps` that puts a frame at the clip's end, so that a loop still closes.
fn ending_on_a_frame(clip: &Clip, fps: f64) -> f64 {
    let duration = f64::from(clip.duration());
    let steps = (duration * fps).round();
    if steps == 0.0 { fps } else { steps / duration }
}
