//! Turns motion, or a pair of poses, into a string of the user's own.

use std::ops::RangeInclusive;

use body_language::Weights;
use rig_io::{Character, Features};
use spring_rig::Transform;

use super::Animation;
use crate::error::InFile;
use crate::error::{Error, Fault};
use marionette_plain_words::within;

/// Seconds. A string is a gesture, and one that is longer than this is better kept as a take.
const LONGEST: f64 = 120.0;

impl Animation {
    /// The file of a string that does what these frames show, with the face and fingers.
    pub fn capture(&mut self, name: &str, frames: RangeInclusive<u32>) -> Result<String, Error> {
        let seconds = self.project.time_of(frames.end().saturating_sub(*frames.start()));
        within("a string's length in seconds", seconds, 0.0..=LONGEST).map_err(Fault::into_limit)?;
        let (character, fps) = (self.character().clone(), self.project.fps());
        let shown = frames.map(|frame| {
            let (frame, mut morphs) = (self.frame(frame), character.scene().rest_weights());
            frame.write_face(&mut morphs);
            (frame.pose.clone(), morphs)
        });
        capture(name, &character, shown, fps as f32)
    }
}

/// The file of a string that stays, and whose amount goes from the first pose to the second.
///
/// Each pose comes with its morph weights, as [`rig_io::Scene::rest_weights`] gives them, or with none.
pub fn capture_poses(
    name: &str,
    character: &Character,
    poses: [(&[Transform], &[Vec<f32>]); 2],
) -> Result<String, Error> {
    capture(name, character, poses.into_iter().map(|(pose, morphs)| (pose.to_vec(), morphs.to_vec())), 1.0)
}

fn capture(
    name: &str,
    character: &Character,
    frames: impl Iterator<Item = (Vec<Transform>, Vec<Vec<f32>>)>,
    fps: f32,
) -> Result<String, Error> {
    let features = Features::new(character, Weights::NAMES);
    let read = |(pose, morphs): (Vec<Transform>, Vec<Vec<f32>>)| {
        let face = Weights::NAMES.iter().map(|name| name.to_string()).zip(features.read(&pose, &morphs)).collect();
        (pose, face)
    };
    let (poses, faces): (Vec<_>, Vec<Vec<_>>) = frames.map(read).unzip();
    body_language::capture(name, character.rig(), &poses, &faces, fps).map_err(|why| Fault::at("", why).into_limit())
}
