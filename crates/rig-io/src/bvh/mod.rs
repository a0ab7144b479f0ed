//! Reads and writes BVH motion capture.

mod armature;
pub(crate) mod euler;
mod hierarchy;
mod motion;
mod names;
mod scanner;
pub(crate) mod text;
mod write;

use std::path::Path;

use humanoid::Clip;
use marionette_plain_words::Mistake;
use spring_rig::Skeleton;

use crate::limits::check_text;
use crate::{Format, Scene};
use scanner::Scanner;
pub(crate) use write::{check_frames, write};

/// Seconds. Even a row of poses is shown faster, and a frame rate or a time in milliseconds is seldom less.
const LONGEST_FRAME: f64 = 5.0;

pub(crate) fn read(file: &Path, bytes: &[u8]) -> Result<Scene, Mistake> {
    check_text(bytes, "BVH")?;
    let text = marionette_plain_words::text::decode(bytes)?;
    let mut scanner = Scanner::new(&text);
    let hierarchy = hierarchy::read(&mut scanner)?;
    let mut warnings = Vec::new();
    let tracks = motion::read(&mut scanner, &hierarchy, &mut warnings)?;

    let skeleton = Skeleton::new(hierarchy.bones).map_err(|cause| Mistake::at("HIERARCHY", cause))?;
    let mut scene = Scene::of_nodes(file, Format::Bvh, skeleton);
    if !tracks.is_empty() {
        scene.clips.push(Clip::new(file.file_stem().unwrap_or_default().to_string_lossy().into_owned(), tracks));
    }
    (scene.end_sites, scene.warnings) = (hierarchy.end_sites, warnings);
    Ok(scene)
}
