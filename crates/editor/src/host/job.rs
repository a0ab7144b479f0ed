//! Work that is done beside the window, so that the window stays alive.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::sync::{Arc, Weak};

use super::Host;

/// Dropping it asks the work to stop.
pub struct Job<T> {
    outcome: Receiver<Result<T, String>>,
    /// The bits of the share that is done.
    done: Arc<AtomicU32>,
}

/// The work's line to its [`Job`].
pub struct Watch(Weak<AtomicU32>);

impl<T: Send + 'static> Job<T> {
    pub fn start(host: &dyn Host, work: impl FnOnce(Watch) -> Result<T, String> + Send + 'static) -> Job<T> {
        let (done, (sender, outcome)) = (Arc::new(AtomicU32::new(0)), mpsc::channel());
        let watch = Watch(Arc::downgrade(&done));
        host.spawn(Box::new(move || _ = sender.send(work(watch))));
        Job { outcome, done }
    }

    /// From 0 to 1.
    pub fn done(&self) -> f32 {
        f32::from_bits(self.done.load(Ordering::Relaxed))
    }

    /// Takes a job that has ended out of `slot`, and gives its outcome.
    pub fn finish(slot: &mut Option<Job<T>>) -> Option<Result<T, String>> {
        let outcome = match slot.as_ref()?.outcome.try_recv() {
            Err(TryRecvError::Empty) => return None,
            ended => ended.unwrap_or_else(|_| Err("the work stopped on a fault in Marionette".into())),
        };
        *slot = None;
        Some(outcome)
    }
}

impl Watch {
    /// Breaks once nobody waits for the outcome.
    pub fn report(&self, done: f32) -> ControlFlow<()> {
        let Some(shared) = self.0.upgrade() else { return ControlFlow::Break(()) };
        shared.store(done.to_bits(), Ordering::Relaxed);
        ControlFlow::Continue(())
    }
}
