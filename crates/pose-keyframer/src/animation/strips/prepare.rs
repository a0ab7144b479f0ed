//! A strip's clip: read, fitted to the character, mirrored and planted.

use std::path::PathBuf;

use glam::Quat;
use humanoid::{HumanBone, HumanPose, Humanoid, Pose, mirrored};
use rig_io::{Character, Clip, Scene};

use super::feet;
use crate::animation::binding::Binding;
use crate::error::{Error, InFile, Mistake, unknown};
use crate::perform::check_size;
use crate::project::open_scene;
use crate::{BaseClip, Opener, Strip};

/// Frames a second at which a clip is reworked.
const RATE: f64 = 60.0;

/// With the files that it came from, unless it is the model's own.
pub(super) fn load(base: &BaseClip, onto: &Character, open: &Opener) -> Result<(Clip, Vec<PathBuf>), Error> {
    let find = |scene: &Scene| {
        let cause = || match scene.clips.is_empty() {
            true => "it has no clips".to_owned(),
            false => unknown("clip", base.name(), scene.clips.iter().map(Clip::name)),
        };
        base.index_in(scene).ok_or_else(|| Mistake::at("the project's base clip", cause()).in_file(&scene.file))
    };
    let Some(file) = base.file() else { return Ok((onto.scene().clips[find(onto.scene())?].clone(), Vec::new())) };
    let from = Character::new(open_scene(file, open)?, None)?;
    Ok((rig_io::retarget(&from.scene().clips[find(from.scene())?], &from, onto), from.scene().sources.clone()))
}

pub(super) fn reworked(binding: &Binding, clip: &Clip, strip: &Strip) -> Result<Clip, Error> {
    if !(strip.mirror || strip.planted) {
        return Ok(clip.clone());
    }
    let (duration, scene) = (f64::from(clip.duration()), binding.character.scene());
    let steps = (duration * RATE).round().max(1.0);
    check_size([&**scene], steps as usize).map_err(InFile::into_limit)?;
    let fps = if duration > 0.0 { steps / duration } else { RATE };
    let mut poses: Vec<Pose> =
        (0..=steps as usize).map(|step| binding.clip_pose(clip, (step as f64 / fps) as f32)).collect();
    if strip.mirror {
        poses.iter_mut().for_each(|pose| mirror(&binding.character, pose));
    }
    if strip.planted {
        feet::plant(binding, &mut poses, fps as f32, clip.is_cycle());
    }
    Ok(Clip::from_poses(clip.name(), fps, scene, &poses))
}

fn mirror(humanoid: &Humanoid, pose: &mut Pose) {
    let (human, mut other) = (humanoid.to_human(&pose.bones), HumanPose::default());
    for bone in HumanBone::ALL {
        other[bone] = mirrored(Quat::from_array(human[bone.opposite()])).into();
    }
    other.hips = [-human.hips[0], human.hips[1], human.hips[2]];
    humanoid.from_human(&other, &mut pose.bones);
}
