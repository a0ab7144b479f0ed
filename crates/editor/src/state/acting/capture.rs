//! Making a string from what the user has made.

use anyhow::{Result, bail};
use pose_keyframer::capture_poses;

use crate::state::{Editor, Selection};

/// What a new string would be made from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    /// The first and the last frame of the selected take, or of three or more selected keys. It makes a gesture.
    Motion(u32, u32),
    /// The frames of two selected keys. It makes a posture, whose amount goes from the one to the other.
    Keys(u32, u32),
    /// Likewise, from the frame to what has been posed over it.
    Pose,
}

impl Editor {
    pub fn source(&self) -> Option<Source> {
        let project = self.document.project()?;
        match (&self.document.selection, self.document.selection.keys()) {
            _ if self.document.is_posed && !self.document.playback().playing => Some(Source::Pose),
            (&Selection::Take(take), _) => {
                let take = project.takes().get(take).filter(|take| !take.is_muted())?;
                Some(Source::Motion(take.start(), take.start() + project.frame_at(take.duration())))
            }
            (_, &[first, last]) => Some(Source::Keys(first, last)),
            (_, &[first, .., last]) => Some(Source::Motion(first, last)),
            _ => None,
        }
    }

    pub(super) fn capture(&mut self, name: &str) -> Result<()> {
        self.land();
        let document = &self.document;
        let (Some(source), Some(work), Ok(character)) = (self.source(), &document.work, document.model.humanoid())
        else {
            bail!("To make a string, first pose the body, or select a take or some keys.");
        };
        let name = self.shelf().name_for(name, "my_string");
        let sample = |frame: u32| match work.moves(work.selected) {
            true => work.animation().body_pose(work.selected, work.project().time_of(frame)),
            false => document.model.still_pose.clone(),
        };
        let text = match source {
            Source::Motion(first, last) => work.animation().capture(work.selected, &name, first..=last)?,
            Source::Keys(first, last) => capture_poses(&name, character, [sample(first), sample(last)])?,
            Source::Pose => capture_poses(&name, character, [sample(document.frame()), document.pose.clone()])?,
        };
        self.troupe.shelf.keep(&name, &text)?;
        self.troupe.handle = None;
        self.announce(&name);
        Ok(())
    }
}
