//! Turns motion, or a pair of poses, into a string of the user's own.

use std::ops::RangeInclusive;

use body_language::Weights;
use humanoid::{Features, Pose};
use rig_io::Character;

use super::Animation;
use crate::error::{Error, InFile, Mistake};
use marionette_plain_words::within;

/// Seconds. A string is a gesture, and one that is longer than this is better kept as a take.
const LONGEST: f64 = 120.0;

impl Animation {
    /// The file of a string that does what a character does in these frames, with the face and fingers.
    pub fn capture(&mut self, role: usize, name: &str, frames: RangeInclusive<u32>) -> Result<String, Error> {
        let seconds = self.project.time_of(frames.end().saturating_sub(*frames.start()));
        within("a string's length in seconds", seconds, 0.0..=LONGEST).map_err(Mistake::into_limit)?;
        let (character, fps) = (self.bindings[role].character.clone(), self.project.fps());
        capture(name, &character, frames.map(|frame| self.body_pose(role, f64::from(frame) / fps)), fps as f32)
    }
}

/// The file of a string that stays, and whose amount goes from the first pose to the second.
pub fn capture_poses(name: &str, character: &Character, poses: [Pose; 2]) -> Result<String, Error> {
    capture(name, character, poses.into_iter(), 1.0)
}

fn capture(name: &str, character: &Character, frames: impl Iterator<Item = Pose>, fps: f32) -> Result<String, Error> {
    let features = Features::new(character, Weights::NAMES);
    let read = |Pose { bones, weights }| {
        let face = Weights::NAMES.iter().map(|name| name.to_string()).zip(features.read(&bones, &weights)).collect();
        (bones, face)
    };
    let (poses, faces): (Vec<_>, Vec<Vec<_>>) = frames.map(read).unzip();
    body_language::capture(name, character.rig(), &poses, &faces, fps).map_err(|why| Mistake::at("", why).into_limit())
}
