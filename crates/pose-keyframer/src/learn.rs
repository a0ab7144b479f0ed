//! "Watch me and learn": from a clip and its voice to an idiolect.

use std::path::Path;

use body_language::{Idiolect, Lesson, TimedWord};
use marionette_plain_words::text;
use rig_io::{Character, Clip, Opened};

use crate::Error;
use crate::error::{InFile, Mistake};

/// A full vocabulary takes a third of one.
const MOST_MEBIBYTES: usize = 4;

/// Reads and checks an idiolect's file. The second value lets a later version replace it.
pub fn read_idiolect(path: &Path) -> Result<(Idiolect, Opened), Error> {
    let bytes = rig_io::read_whole(path, MOST_MEBIBYTES << 20)?;
    let text = text::decode(&bytes).map_err(|cause| Mistake::from(cause).in_file(path))?;
    let idiolect = Idiolect::from_json(&text).map_err(|cause| Mistake::at("", cause).in_file(path))?;
    Ok((idiolect, Opened::new(path, &bytes)))
}

/// What `old` becomes by watching a clip of somebody talking, or a new idiolect. `loudness` and `words` start with the
/// clip, and either may be empty.
pub fn learn(
    name: &str,
    old: Option<&Idiolect>,
    (character, clip): (&Character, &Clip),
    loudness: &[f32],
    words: &[TimedWord],
) -> Result<Idiolect, Error> {
    let refused = |cause: body_language::Error| Mistake::at("", cause).into_limit();
    let rig = character.rig();
    let pose = |frame: usize| {
        let mut pose = rig.definition().skeleton.rest_pose();
        clip.sample(frame as f32 / Lesson::FPS, &mut pose);
        pose
    };
    let poses = Vec::from_iter((0..Lesson::poses_in(clip.duration()).map_err(refused)?).map(pose));
    let lesson = Lesson { rig, poses: &poses, loudness, words };
    Idiolect::learn(name, old, &lesson).map_err(refused)
}
