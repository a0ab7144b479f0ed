//! A clip as evenly spaced frames.

use spring_rig::Transform;

use crate::clip::Interpolation;
use crate::error::Fault;
use crate::{Clip, Format, Scene};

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
    scene: &'a Scene,
    clip: &'a Clip,
    fps: f64,
}

impl<'a> Frames<'a> {
    /// With no `fps`, the rate is the clip's own.
    pub fn new(scene: &'a Scene, clip: &'a Clip, fps: Option<f64>) -> Result<Frames<'a>, Fault> {
        if let Some(fps) = fps.filter(|&fps| !(fps > 0.0 && fps <= FASTEST)) {
            return Err(Fault::new("fps", format!("it is {fps}, and must be above 0 and at most {FASTEST}")));
        }
        if !clip.tracks().iter().flat_map(|track| &*track.values).all(|number| number.is_finite()) {
            return Err(Fault::new("the clip", "a key is not a finite number"));
        }
        Ok(Frames { scene, clip, fps: fps.unwrap_or_else(|| own_rate(scene, clip)) })
    }

    pub fn scene(&self) -> &'a Scene {
        self.scene
    }

    pub fn clip(&self) -> &'a Clip {
        self.clip
    }

    pub fn fps(&self) -> f64 {
        self.fps
    }

    /// The last frame is the one nearest to the clip's end.
    pub fn count(&self) -> usize {
        ((f64::from(self.clip.duration()) * self.fps).round() as usize).saturating_add(1)
    }

    pub fn time(&self, frame: usize) -> f32 {
        (frame as f64 / self.fps) as f32
    }

    /// Whether the clip's keys are just these frames.
    pub fn are_the_keys(&self) -> bool {
        self.clip.tracks().iter().all(|track| track.times.len() == self.count()) && has_keys_on(self.clip, self.fps)
    }

    /// The same clip at no more than about `fps`, with a frame at its very end.
    pub fn at_most(&self, fps: f64) -> Frames<'a> {
        Frames { fps: if self.fps.round() <= fps { self.fps } else { ending_on_a_frame(self.clip, fps) }, ..*self }
    }

    /// Visits every frame's pose in order, and reports the share that is done.
    pub fn for_each(&self, progress: &mut dyn FnMut(f32), mut visit: impl FnMut(&[Transform])) {
        let (mut pose, count) = (self.scene.skeleton.rest_pose(), self.count());
        for frame in 0..count {
            self.clip.sample(self.time(frame), &mut pose);
            visit(&pose);
            progress((frame + 1) as f32 / count as f32);
        }
    }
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
