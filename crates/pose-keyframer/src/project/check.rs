//! The limits of a project, which hold for edits and for files alike.

use std::ops::RangeInclusive;

use glam::Vec4;
use spring_rig::Transform;

use super::{Key, Project, Strip};
use crate::error::{Mistake, clipped};
use marionette_plain_words::{at_most, check_each, within};

const FPS: RangeInclusive<f64> = 1.0..=240.0;
/// Over four hours at 60 fps.
const LAST_FRAME: u32 = 1_000_000;
const MOST_KEYS: usize = 200_000;
/// Each is a puppet to be stepped for every frame.
const MOST_TAKES: usize = 256;
const MOST_STRIPS: usize = 256;
/// Seconds of a clip: a day.
const LATEST: f64 = 86_400.0;
const MOST_PROPS: usize = 1_000;
/// In the scene's own units, which may be millimetres.
const LARGEST_NUMBER: f32 = 1e9;

/// All but the contents of keys and takes, which are checked once, as they come in.
pub(super) fn outline(project: &Project) -> Result<(), Mistake> {
    fps(project.fps)?;
    within("follow_through", project.follow_through, 0.0..=1.0)?;
    frame("length", project.length.unwrap_or(0))?;
    at_most("keys", project.lanes().map(|(_, keys)| keys.len()).sum(), MOST_KEYS)?;
    at_most("strips", project.strips.len(), MOST_STRIPS)?;
    check_each("strips", &project.strips, strip)?;
    at_most("takes", project.takes.len(), MOST_TAKES)?;
    at_most("props", project.props.len(), MOST_PROPS)?;
    at_most("others", project.others.len(), Project::MOST_CHARACTERS - 1)?;
    check_each("others", &project.others, outline)?;
    check_each("others", project.others.iter().enumerate(), |(index, other)| {
        let is_taken = project.roles().take(index + 1).any(|earlier| earlier.name == other.name);
        let twice = || Mistake::at("name", format!("another character is called {:?} too", clipped(&other.name)));
        if is_taken { Err(twice()) } else { Ok(()) }
    })?;
    if project.place.height.is_some() {
        return Err(Mistake::at("place.height", "only a script can scale a character"));
    }
    project.place.check().map_err(|fault| fault.within("place"))?;
    project.lanes().flat_map(|(_, keys)| keys.last()).try_for_each(|key| frame("keys", key.frame))?;
    check_each("takes", &project.takes, |take| frame("start", take.start))?;
    check_each("props", &project.props, |prop| transform(&prop.placement).map_err(|fault| fault.within("placement")))
}

fn strip(strip: &Strip) -> Result<(), Mistake> {
    within("from", strip.from, 0.0..=LATEST)?;
    strip.to.map_or(Ok(()), |to| within("to", to, strip.from..=LATEST))?;
    within("speed", strip.speed, 0.01..=100.0)?;
    within("repeat", strip.repeat, 1.0..=10_000.0)?;
    within("blend", strip.blend, 0.0..=10.0)
}

pub(super) fn fps(fps: f64) -> Result<(), Mistake> {
    within("fps", fps, FPS)
}

pub(super) fn factor(factor: f64) -> Result<(), Mistake> {
    within("factor", factor, 0.0..=LAST_FRAME.into())
}

pub(super) fn key(key: &Key) -> Result<(), Mistake> {
    for (bone, channels) in &key.pose {
        let in_bone = |fault: Mistake| fault.within(format_args!("pose.{:?}", clipped(bone)));
        transform(&channels.or(&Transform::IDENTITY)).map_err(in_bone)?;
    }
    at_most("links", key.links.len(), spring_rig::Ball::ALL.len())?;
    key.face.values().try_for_each(|&weight| modest("face", &[weight]))
}

fn transform(transform: &Transform) -> Result<(), Mistake> {
    modest("translation", &transform.translation)?;
    modest("scale", &transform.scale)?;
    // Wide enough for numbers typed to one decimal, and narrow enough to catch angles.
    if !(0.5..=2.0).contains(&Vec4::from(transform.rotation).length()) {
        return Err(Mistake::at("rotation", "must be a quaternion [x, y, z, w] of length 1"));
    }
    Ok(())
}

fn modest(field: &str, numbers: &[f32]) -> Result<(), Mistake> {
    numbers.iter().try_for_each(|&number| within(field, number, -LARGEST_NUMBER..=LARGEST_NUMBER))
}

fn frame(field: &str, frame: u32) -> Result<(), Mistake> {
    if frame > LAST_FRAME {
        return Err(Mistake::at(field, format!("frame {frame} is past the limit of {LAST_FRAME}")));
    }
    Ok(())
}
