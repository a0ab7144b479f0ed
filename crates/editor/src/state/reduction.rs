//! Turning a clip or takes into keys. A long one takes a while, so it is a job for the host.

use pose_keyframer::{Animation, Edit};

use super::playhead::Playback;
use super::{Editor, opener};
use crate::host::Job;

/// It gives edits, each with the number of its character.
pub(super) type Reduction = Job<Vec<(usize, Edit)>>;

impl Editor {
    /// How much of the turning into keys is done, from 0 to 1, while that goes on.
    pub fn reduction(&self) -> Option<f32> {
        self.reduction.as_ref().map(Job::done)
    }

    pub(super) fn start_reduction(&mut self, tolerance: f32) {
        self.go(Playback::paused_at(self.document.playback().time));
        let Some(work) = &self.document.work else { return };
        let (whole, cast, role, open) =
            (work.whole().clone(), work.cast().to_vec(), work.selected, opener(&*self.host));
        self.reduction = Some(Job::start(&*self.host, move |watch| {
            let animation = Animation::of_cast(&whole, &cast, open);
            let edits = animation.and_then(|mut it| it.reduce(role, tolerance, |done| watch.report(done)));
            edits.map_err(|error| error.to_string())
        }));
    }

    pub(super) fn collect_reduction(&mut self) {
        let edits = match Job::finish(&mut self.reduction) {
            None => return,
            Some(Err(error)) => return self.complain(error),
            Some(Ok(edits)) => edits,
        };
        self.document.lane = pose_keyframer::Part::Whole;
        if self.attempt(|document| edits.into_iter().try_for_each(|(role, edit)| document.edit_part(role, edit))) {
            self.refresh();
            let count = std::mem::take(&mut self.document.selection).keys().len();
            self.remark(format!("Turned into {count} {}.", if count == 1 { "key" } else { "keys" }));
        }
    }
}
