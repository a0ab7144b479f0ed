//! A project's strips as one motion. It has no memory, so any time costs the same.

mod feet;
mod join;
mod prepare;

use std::path::PathBuf;

use glam::Affine3A;
use humanoid::{Pose, move_body};
use rig_io::Clip;

use super::binding::Binding;
use crate::{Error, Opener, Strip};
use join::Join;

/// Seconds. A lap's end is still that lap's, whatever the rounding.
const ROUNDING: f64 = 1e-6;

#[derive(Default)]
pub(super) struct Strips(Vec<Laid>);

/// Where a strip lies on the timeline, in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    /// When it starts.
    pub start: f64,
    /// When it ends.
    pub end: f64,
    /// How long it takes to play once.
    pub lap: f64,
    /// How long its whole clip is, at its own speed.
    pub clip: f64,
}

struct Laid {
    strip: Strip,
    /// As it is in its file, on this character; and mirrored and planted as the strip asks.
    clips: [Clip; 2],
    sources: Vec<PathBuf>,
    span: Span,
    /// The clip's own seconds at which a lap starts and ends.
    trim: [f64; 2],
    /// From the strip before, and from its own last lap.
    entrance: Option<Join>,
    seam: Option<Join>,
    /// From its clip's space to the scene's, in its first lap.
    place: Affine3A,
}

impl Strips {
    /// `binding` has no strips of its own yet. What `known` has read and prepared is used again.
    pub fn new(binding: &Binding, strips: &[Strip], known: &Strips, open: &Opener) -> Result<Strips, Error> {
        let mut all: Vec<Laid> = Vec::new();
        for strip in strips {
            let alike = || all.iter().chain(&known.0).filter(|it| it.strip.clip == strip.clip);
            let (plain, sources) = match alike().next() {
                Some(it) => (it.clips[0].clone(), it.sources.clone()),
                None => prepare::load(&strip.clip, &binding.character, open)?,
            };
            let prepared = match alike().find(|it| (it.strip.mirror, it.strip.planted) == (strip.mirror, strip.planted))
            {
                Some(it) => it.clips[1].clone(),
                None => prepare::reworked(binding, &plain, strip)?,
            };
            all.push(Laid::new(binding, strip, [plain, prepared], sources, all.last()));
        }
        Ok(Strips(all))
    }

    pub fn are_of(&self, strips: &[Strip]) -> bool {
        self.0.iter().map(|laid| &laid.strip).eq(strips)
    }

    pub fn first_clip(&self) -> Option<&Clip> {
        self.0.first().map(|laid| &laid.clips[0])
    }

    /// The files of the clips that are not the model's own.
    pub fn sources(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.iter().flat_map(|laid| &laid.sources)
    }

    pub fn spans(&self) -> impl Iterator<Item = Span> {
        self.0.iter().map(|laid| laid.span)
    }

    /// Seconds. `None` if there are no strips.
    pub fn duration(&self) -> Option<f64> {
        self.0.last().map(|laid| laid.span.end)
    }

    /// Whether there is only one, which starts again where it began.
    pub fn jump_back(&self) -> bool {
        matches!(&self.0[..], [only] if only.strip.jumps_back)
    }

    /// Past its end, the last goes on repeating.
    pub fn pose(&self, binding: &Binding, seconds: f64) -> Option<Pose> {
        let laid = self.0.iter().find(|laid| seconds <= laid.span.end).or(self.0.last())?;
        let (mut pose, place) = laid.at(binding, seconds - laid.span.start);
        carry(binding, &mut pose, laid.place * place);
        Some(pose)
    }
}

impl Laid {
    fn new(binding: &Binding, strip: &Strip, clips: [Clip; 2], sources: Vec<PathBuf>, before: Option<&Laid>) -> Laid {
        let clip = f64::from(clips[0].duration());
        let trim = [strip.from, strip.to.unwrap_or(clip)].map(|time| time.min(clip));
        let (start, lap) = (before.map_or(0.0, |it| it.span.end), (trim[1] - trim[0]) / strip.speed);
        let span = Span { start, end: start + lap * strip.repeat, lap, clip };
        let mut laid = Laid {
            strip: strip.clone(),
            clips,
            sources,
            span,
            trim,
            entrance: None,
            seam: None,
            place: Affine3A::IDENTITY,
        };
        if !strip.jumps_back && lap > 0.0 {
            let (from, into) = (|back: f64| laid.in_lap(binding, lap - back), |on: f64| laid.in_lap(binding, on));
            laid.seam = Some(Join::of_laps(binding, from, into, strip.blend.min(lap)));
        }
        if let Some(before) = before {
            let from = |back: f64| before.carried(binding, before.span.end - before.span.start - back);
            let join = Join::new(binding, from, |on| laid.carried(binding, on), strip.blend.min(span.end - start));
            (laid.place, laid.entrance) = (before.place * join.shift, Some(join));
        }
        laid
    }

    fn in_lap(&self, binding: &Binding, seconds: f64) -> Pose {
        let time = (self.trim[0] + seconds * self.strip.speed).clamp(self.trim[0], self.trim[1]);
        binding.clip_pose(&self.clips[1], time as f32)
    }

    /// So many seconds from its start: a pose, and what takes that into the space of its first lap.
    fn at(&self, binding: &Binding, seconds: f64) -> (Pose, Affine3A) {
        let lap = if self.span.lap > 0.0 { ((seconds - ROUNDING) / self.span.lap).max(0.0) as u32 } else { 0 };
        let within = seconds - f64::from(lap) * self.span.lap;
        let (mut pose, mut place) = (self.in_lap(binding, within), Affine3A::IDENTITY);
        if let Some(seam) = self.seam.as_ref().filter(|_| lap > 0) {
            seam.ease(binding, within, &mut pose);
            place = power(seam.shift, lap);
        }
        if let Some(entrance) = self.entrance.as_ref().filter(|it| seconds < it.seconds) {
            carry(binding, &mut pose, std::mem::take(&mut place));
            entrance.ease(binding, seconds.max(0.0), &mut pose);
        }
        (pose, place)
    }

    fn carried(&self, binding: &Binding, seconds: f64) -> Pose {
        let (mut pose, place) = self.at(binding, seconds);
        carry(binding, &mut pose, place);
        pose
    }
}

fn carry(binding: &Binding, pose: &mut Pose, by: Affine3A) {
    if by != Affine3A::IDENTITY {
        move_body(binding.rig(), &mut pose.bones, by);
    }
}

fn power(matrix: Affine3A, exponent: u32) -> Affine3A {
    match exponent {
        0 => Affine3A::IDENTITY,
        _ if exponent.is_multiple_of(2) => power(matrix * matrix, exponent / 2),
        _ => matrix * power(matrix, exponent - 1),
    }
}
