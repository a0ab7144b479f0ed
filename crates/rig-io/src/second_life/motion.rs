//! A clip as the avatar plays it.

use glam::{Quat, Vec3};
use spring_rig::Transform;

use super::AvatarPart;
use super::avatar::{AVATAR, JOINTS, PELVIS};
use crate::Character;
use crate::export::Frames;

/// Degrees. A finger that turns less than this from the character's rest pose is not posed.
const POSED_FINGER: f32 = 0.5;

/// At least two frames, since Second Life plays nothing that takes no time.
pub(super) struct Motion {
    pub fps: f64,
    /// For each frame, how far the pelvis is from where it stands.
    pub hips: Vec<Vec3>,
    /// For each of the avatar's joints, its rotation in each frame. `None` if it is left to other animations.
    pub joints: Vec<Option<Vec<Quat>>>,
}

impl Motion {
    pub fn of(character: &Character, frames: &Frames, parts: &[AvatarPart], progress: &mut dyn FnMut(f32)) -> Motion {
        let on_avatar = |pose: &[Transform]| {
            let mut posed = AVATAR.scene().skeleton.rest_pose();
            AVATAR.from_human(&character.to_human(pose), &mut posed);
            posed
        };
        let mut poses = Vec::new();
        frames.for_each(progress, |pose| poses.push(on_avatar(pose)));
        if let [only] = &poses[..] {
            poses.push(only.clone());
        }
        let rotation = |pose: &[Transform], joint: usize| Quat::from_array(pose[joint].rotation).normalize();
        let rest = on_avatar(&character.scene().skeleton.rest_pose());
        let is_posed = |joint: usize| {
            poses.iter().any(|pose| degrees_between(rotation(pose, joint), rotation(&rest, joint)) > POSED_FINGER)
        };
        let is_written = |part: &AvatarPart| {
            !part.is_fingers() || (0..JOINTS.len()).any(|joint| JOINTS[joint].part == *part && is_posed(joint))
        };
        let parts: Vec<AvatarPart> = parts.iter().copied().filter(is_written).collect();
        let is_chosen = |joint: usize| parts.contains(&JOINTS[joint].part) && !JOINTS[joint].is_toes();
        let curve = |joint: usize| poses.iter().map(|pose| rotation(pose, joint)).collect();
        Motion {
            fps: frames.fps(),
            hips: poses.iter().map(|pose| Vec3::from(pose[PELVIS].translation) - JOINTS[PELVIS].offset).collect(),
            joints: (0..JOINTS.len()).map(|joint| is_chosen(joint).then(|| curve(joint))).collect(),
        }
    }

    /// The joints that are written, with their rotations.
    pub fn written(&self) -> impl Iterator<Item = (usize, &[Quat])> {
        self.joints.iter().enumerate().filter_map(|(joint, curve)| Some((joint, curve.as_deref()?)))
    }

    /// `None` if the hips are left to other animations.
    pub fn written_hips(&self) -> Option<&[Vec3]> {
        self.joints[PELVIS].as_ref().map(|_| &self.hips[..])
    }

    /// Seconds.
    pub fn duration(&self) -> f32 {
        ((self.hips.len() - 1) as f64 / self.fps) as f32
    }
}

/// By the chord, since the arc cosine of a dot product cannot tell small angles apart.
pub(super) fn degrees_between(a: Quat, b: Quat) -> f32 {
    let chord = (a - b).length().min((a + b).length());
    4.0 * (chord / 2.0).asin().to_degrees()
}
