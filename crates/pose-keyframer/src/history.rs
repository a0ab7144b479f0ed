//! Undo and redo, by whole snapshots.

use std::collections::VecDeque;

/// Steps kept. Snapshots share their model, keys and takes.
const DEPTH: usize = 500;

/// The last 500 states of a [`Project`](crate::Project), or of whatever holds one.
#[derive(Debug)]
pub struct History<T> {
    past: VecDeque<T>,
    future: Vec<T>,
}

impl<T> Default for History<T> {
    fn default() -> History<T> {
        History::new()
    }
}

impl<T> History<T> {
    /// With nothing to undo.
    pub fn new() -> History<T> {
        History { past: VecDeque::new(), future: Vec::new() }
    }

    /// Notes the state that an edit is about to replace.
    pub fn record(&mut self, before: T) {
        self.future.clear();
        if self.past.len() == DEPTH {
            self.past.pop_front();
        }
        self.past.push_back(before);
    }

    /// Whether there is a step back.
    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    /// Whether there is a step forward.
    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// Steps `present` back, and says whether there was a step to take.
    pub fn undo(&mut self, present: &mut T) -> bool {
        self.past.pop_back().map(|past| self.future.push(std::mem::replace(present, past))).is_some()
    }

    /// Steps `present` forward, and says whether there was a step to take.
    pub fn redo(&mut self, present: &mut T) -> bool {
        self.future.pop().map(|future| self.past.push_back(std::mem::replace(present, future))).is_some()
    }
}
