//! Turning a clip or takes into keys. A long one takes a while, so it is done on another thread.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

use pose_keyframer::Edit;
use pose_keyframer::{Animation, Error};

use super::Editor;
use super::playhead::Playback;

/// Dropping it stops the work.
pub(super) struct Reduction {
    done: Arc<Mutex<f32>>,
    thread: JoinHandle<Result<Edit, Error>>,
}

impl Editor {
    /// How much of the turning into keys is done, from 0 to 1, while that goes on.
    pub fn reduction(&self) -> Option<f32> {
        self.reduction.as_ref().map(|reduction| *reduction.done.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(super) fn start_reduction(&mut self, tolerance: f32) {
        self.go(Playback::paused_at(self.document.playback().time));
        let (Some(project), Ok(character)) = (self.document.project(), self.document.model.humanoid()) else { return };
        let (project, character, done) = (project.clone(), character.clone(), Arc::new(Mutex::new(0.0)));
        let watcher = Arc::downgrade(&done);
        let progress = move |share| match watcher.upgrade() {
            Some(done) => {
                *done.lock().unwrap_or_else(PoisonError::into_inner) = share;
                ControlFlow::Continue(())
            }
            None => ControlFlow::Break(()),
        };
        let thread = thread::spawn(move || Animation::new(&project, &character)?.reduce(tolerance, progress));
        self.reduction = Some(Reduction { done, thread });
    }

    pub(super) fn collect_reduction(&mut self) {
        let Some(reduction) = self.reduction.take_if(|reduction| reduction.thread.is_finished()) else { return };
        match reduction.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)) {
            Ok(edit) => {
                if self.edit([edit]) {
                    let count = std::mem::take(&mut self.document.selection).keys().len();
                    self.remark(format!("Turned into {count} {}.", if count == 1 { "key" } else { "keys" }));
                }
            }
            Err(error) => self.complain(error),
        }
    }
}
