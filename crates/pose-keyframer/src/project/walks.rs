//! Takes in which a character goes somewhere. Such a take has the body until the next key after it.

use std::ops::Range;
use std::sync::Arc;

use humanoid::{Humanoid, Pose};
use world::{ActorId, Cue, Scenery};

use super::{Project, Take};
use crate::animation::begin;
use crate::error::{Error, InFile};

/// Seconds: the longest that a walk is waited for.
const PATIENCE: f64 = 120.0;

impl Take {
    /// Seconds for which a take goes on after its character has come to rest.
    pub const SETTLING: f64 = 0.6;

    /// Whether its own character walks, sits down, stands up or has company in it.
    pub fn is_a_walk(&self) -> bool {
        self.script.last_errand(0).is_some() || self.script.has_company()
    }

    /// The same take among other scenery, and as long as its walks now need. `cast` has each role's character and pose.
    pub fn walked_again<'a>(
        &self,
        scenery: Vec<Scenery>,
        cast: impl IntoIterator<Item = (&'a Humanoid, &'a Pose)>,
    ) -> Result<Take, Error> {
        let mut script = world::Script::clone(&self.script);
        script.scenery = scenery;
        let mut world = begin(&script, cast).map_err(InFile::into_limit)?;
        let last = script.actions.iter().map(Cue::start).fold(0.0, f64::max);
        let (frame, mut time) = (script.fps.recip(), 0.0);
        while time <= last || time < last + PATIENCE && !world.status(ActorId(0)).has_settled() {
            world.step(frame).map_err(|error| world::Error::at("", error.cause).into_limit())?;
            time += frame;
        }
        // Whatever else it holds may need the time that it had.
        let is_plain = script.actions.iter().all(|cue| cue.action.is_errand() || cue.action.is_setting());
        script.duration =
            (time + Take::SETTLING).max(if is_plain { 0.0 } else { script.duration }).min(script.longest());
        Ok(Take { script: Arc::new(script), ..self.clone() })
    }
}

impl Project {
    /// A take's first frame, and its last.
    pub fn frames_of(&self, take: &Take) -> Range<u32> {
        take.start..take.start + self.frame_at(take.duration())
    }

    /// The frames of each walk that plays over keys, and not over a clip.
    pub fn walks(&self) -> impl Iterator<Item = Range<u32>> {
        let takes = self.takes.iter().filter(|take| self.strips.is_empty() && !take.muted && take.is_a_walk());
        takes.map(|take| self.frames_of(take))
    }

    /// The frames over which a walk that ends on `end` hands the body to the next key: from the last walk before that.
    pub(crate) fn handover(&self, end: u32) -> Option<Range<u32>> {
        let key = self.keys().iter().map(|key| key.frame).find(|&frame| frame >= end)?;
        Some(self.walks().map(|walk| walk.end).filter(|&end| end <= key).max()?..key)
    }
}
