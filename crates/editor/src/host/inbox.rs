//! Carries sound from the microphone's thread to the frames, and keeps the body from falling behind it.

use std::sync::{Mutex, MutexGuard, PoisonError};

use body_language::Loudness;
use pose_keyframer::Sound;

/// Sound is handed on by whole values of loudness, so that a take's mouth and its sound stay in step.
const RATE: f32 = Loudness::RATE as f32;
/// Values, 0.1 s, that the body may be given ahead of its time, since a device delivers in bursts.
const SLACK: f32 = 0.1 * RATE;
/// Values kept while no frame comes: one second.
const MOST_KEPT: usize = Loudness::RATE as usize;
/// Seconds with no delivery after which the device has gone. A wireless headset takes up to three to start.
const PATIENCE: f32 = 5.0;

#[derive(Default)]
pub struct Inbox(Mutex<Contents>);

#[derive(Default)]
struct Contents {
    samples: Vec<f32>,
    rate: u32,
    /// Values that the body has been given and has not yet had the time to hear.
    backlog: f32,
    /// Seconds since the last delivery.
    waited: f32,
}

impl Inbox {
    /// Mono samples, always at the same rate.
    pub fn put(&self, samples: &[f32], rate: u32) {
        let Contents { samples: kept, rate: own, waited, .. } = &mut *self.contents();
        kept.extend_from_slice(samples);
        kept.drain(..kept.len().saturating_sub(MOST_KEPT * stretch(rate)));
        *own = rate;
        *waited = 0.0;
    }

    /// The newest values, and no more than the body can hear in `seconds`: it queues the rest, so after one stalled
    /// frame it would lag for good. `None` when the device has gone.
    pub fn take(&self, seconds: f32) -> Option<Option<Sound>> {
        let Contents { samples, rate, backlog, waited } = &mut *self.contents();
        let (room, whole) = ((seconds * RATE + SLACK - *backlog) as usize, samples.len() / stretch(*rate));
        let newest =
            samples.drain(..whole * stretch(*rate)).skip(whole.saturating_sub(room) * stretch(*rate)).collect();
        *backlog = (*backlog + whole.min(room) as f32 - seconds * RATE).max(0.0);
        *waited += seconds;
        (*waited < PATIENCE).then(|| Sound::new(newest, *rate))
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The samples of one value.
fn stretch(rate: u32) -> usize {
    rate.div_ceil(Loudness::RATE).max(1) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    fn deliver(inbox: &Inbox, seconds: f32, amplitude: f32) {
        let samples: Vec<f32> =
            (0..(seconds * 8000.0).round() as usize).map(|at| amplitude * (at as f32).sin()).collect();
        inbox.put(&samples, 8000);
    }

    #[test]
    fn bursts_lose_nothing() {
        let inbox = Inbox::default();
        let mut given = 0;
        for frame in 0..600 {
            if frame % 6 == 0 {
                deliver(&inbox, 0.1, 0.5);
            }
            given += inbox.take(1.0 / 60.0).unwrap().map_or(0, |sound| sound.loudness().len());
        }
        assert_eq!(given, 500);
    }

    #[test]
    fn a_stalled_frame_gets_only_the_newest() {
        let inbox = Inbox::default();
        deliver(&inbox, 3.0, 0.01);
        deliver(&inbox, 0.2, 0.5);
        let given = inbox.take(0.1).unwrap().unwrap().loudness();
        assert!(given.len() == 10 && given.iter().all(|&value| value > 0.3), "{given:?}");
        assert_eq!(inbox.take(0.1), Some(None));
    }

    #[test]
    fn a_silent_room_is_not_a_lost_device() {
        let inbox = Inbox::default();
        for _ in 0..100 {
            deliver(&inbox, 0.1, 0.0);
            assert!(inbox.take(0.1).is_some());
        }
        assert!(inbox.take(4.0).is_some());
        assert_eq!(inbox.take(1.0), None);
    }
}
