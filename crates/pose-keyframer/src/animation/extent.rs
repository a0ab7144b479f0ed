//! Where on the timeline an animation starts and ends.

use std::sync::Arc;

use super::binding::Binding;
use crate::{Key, Project};

/// Seconds added after the last key, for follow-through to die away.
const SETTLING: f64 = 0.75;

/// The frames that one or more characters need. Only a loop whose keys lie late starts after frame 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    last: u32,
    /// Frames from the first to the last, at least.
    lap: u32,
    /// The first frame is no later than this.
    latest_first: u32,
}

impl Default for Extent {
    /// Needs nothing.
    fn default() -> Extent {
        Extent { last: 0, lap: 0, latest_first: u32::MAX }
    }
}

impl Extent {
    pub(super) fn new(first: u32, last: u32) -> Extent {
        Extent { last, lap: last - first, latest_first: first }
    }

    pub(super) fn of(binding: &Binding, project: &Project) -> Extent {
        let lanes = project.lanes().map(|(_, keys)| Extent::of_keys(binding, project, keys));
        lanes.reduce(Extent::with).unwrap_or_else(|| Extent::of_keys(binding, project, &[]))
    }

    fn of_keys(binding: &Binding, project: &Project, keys: &[Arc<Key>]) -> Extent {
        let playing = || project.takes().iter().filter(|take| !take.muted);
        let takes = playing().map(|take| take.start + project.frame_at(take.duration()));
        let clip = binding.strips.duration().map(|seconds| project.frame_at(seconds));
        let chosen = project.length().unwrap_or_else(|| takes.chain(clip).max().unwrap_or(0));
        let end = chosen.max(keys.last().map_or(0, |key| key.frame));
        match keys {
            _ if clip.is_some() => Extent::new(0, end),
            [first, .., last] if project.is_looping() => {
                let (spread, gaps) = (last.frame - first.frame, keys.len() as u32 - 1);
                // A second copy of the first key closes the loop. Otherwise the way back takes as long as the mean span.
                let is_closed = (&first.pose, &first.face) == (&last.pose, &last.face);
                let natural = spread + if is_closed { 0 } else { spread.div_ceil(gaps) };
                let lap = project.length().filter(|&length| length > spread).unwrap_or(natural);
                let latest_first = playing().map(|take| take.start).min().unwrap_or(u32::MAX);
                Extent { last: end.max(lap), lap, latest_first }
            }
            [_, .., last] if project.follow_through() > 0.0 && project.length().is_none() => {
                Extent::new(0, end.max(last.frame + project.frame_at(SETTLING)))
            }
            // It stands still, and so has no say in where a loop of the others starts.
            _ if project.is_looping() && playing().next().is_none() => {
                Extent { last: end, lap: end, ..Extent::default() }
            }
            _ => Extent::new(0, end),
        }
    }

    /// What both need.
    #[must_use]
    pub fn with(self, other: Extent) -> Extent {
        let (last, lap) = (self.last.max(other.last), self.lap.max(other.lap));
        Extent { last, lap, latest_first: self.latest_first.min(other.latest_first) }
    }

    /// Where it starts.
    pub fn first(self) -> u32 {
        (self.last - self.lap).min(self.latest_first)
    }

    /// Where it ends. In a loop, this frame is the first again.
    pub fn last(self) -> u32 {
        self.last
    }

    /// Frames from the first to the last.
    pub fn length(self) -> u32 {
        self.last - self.first()
    }
}
