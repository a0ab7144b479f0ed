//! A clip as the avatar plays it.

use glam::{Quat, Vec3};
use spring_rig::Transform;

use super::avatar::{AVATAR, JOINTS, PELVIS};
use super::{Anim, AvatarPart, SecondLife};
use crate::Character;
use crate::export::Frames;

/// Degrees. A finger that turns less than this from the character's standing pose is not posed.
const POSED_FINGER: f32 = 0.5;
/// Degrees, and metres. A joint that a `.anim` left alone may move this far on its way through another character.
const POSED_JOINT: f32 = 3.0;
const POSED_HIPS: f32 = 0.02;

/// At least two frames, since Second Life plays nothing that takes no time.
pub(super) struct AvatarMotion {
    pub fps: f64,
    /// For each frame, how far the pelvis is from where it stands.
    pub hips: Vec<Vec3>,
    /// Whether that is written.
    shifts_hips: bool,
    /// For each of the avatar's joints, its rotation in each frame. `None` if it is left to other animations.
    pub joints: Vec<Option<Vec<Quat>>>,
}

impl AvatarMotion {
    pub fn of(
        character: &Character,
        frames: &Frames,
        options: &SecondLife,
        progress: &mut dyn FnMut(f32),
    ) -> AvatarMotion {
        let on_avatar = |pose: &[Transform]| {
            let mut posed = AVATAR.scene().skeleton.rest_pose();
            AVATAR.from_human(&character.to_human(pose), &mut posed);
            posed
        };
        let mut both = Vec::new();
        frames.for_each(progress, |pose| both.push([pose.bones.clone(), on_avatar(&pose.bones)]));
        let times: Vec<f32> = (0..both.len()).map(|frame| frames.time(frame)).collect();
        let rises = humanoid::rises(character, &AVATAR, &both, &times);
        let mut poses: Vec<Vec<Transform>> = both.into_iter().map(|[_, pose]| pose).collect();
        poses.iter_mut().zip(rises).for_each(|(pose, rise)| pose[PELVIS].translation[1] += rise);
        if let [only] = &poses[..] {
            poses.push(only.clone());
        }
        let rotation = |pose: &[Transform], joint: usize| Quat::from_array(pose[joint].rotation).normalize();
        let standing = on_avatar(&character.rig().definition().standing);
        let leaves = |joint: usize, rest: Quat, least: f32| {
            poses.iter().any(|pose| degrees_between(rotation(pose, joint), rest) > least)
        };
        let is_curled = |joint: usize| leaves(joint, rotation(&standing, joint), POSED_FINGER);
        // What a `.anim` leaves alone is as the avatar rests, or for a hand with no keys as the character's does.
        let is_posed = |joint: usize| {
            leaves(joint, Quat::IDENTITY, POSED_JOINT) && (!JOINTS[joint].part.is_fingers() || is_curled(joint))
        };
        let is_written = |part: &AvatarPart| {
            !part.is_fingers() || (0..JOINTS.len()).any(|joint| JOINTS[joint].part == *part && is_curled(joint))
        };
        let parts: Vec<AvatarPart> = options.parts.iter().copied().filter(is_written).collect();
        let own: Option<&Anim> = frames.clip.origin::<Anim>().filter(|own| options.keeps_joints_of(own));
        let is_chosen = |joint: usize| {
            let (it, Some(bone)) = (&JOINTS[joint], JOINTS[joint].bone) else { return false };
            let Some(own) = own else { return parts.contains(&it.part) && !it.is_toes() };
            // Fingers and toes that the character lacks keep the keys that they had.
            let is_shown = character.bone(bone).is_some() || !(it.is_toes() || it.part.is_fingers());
            let is_own = own.joint(joint).is_some_and(|own| !own.rotations.is_empty());
            is_shown && (is_own || (!it.is_toes() && is_posed(joint)))
        };
        let hips: Vec<Vec3> =
            poses.iter().map(|pose| Vec3::from(pose[PELVIS].translation) - JOINTS[PELVIS].offset).collect();
        let shifts_hips = own.map_or(is_chosen(PELVIS), |own| {
            own.joint(PELVIS).is_some_and(|own| !own.positions.is_empty())
                || hips.iter().any(|shift| shift.length() > POSED_HIPS)
        });
        let curve = |joint: usize| poses.iter().map(|pose| rotation(pose, joint)).collect();
        let joints = (0..JOINTS.len()).map(|joint| is_chosen(joint).then(|| curve(joint))).collect();
        AvatarMotion { fps: frames.fps, hips, shifts_hips, joints }
    }

    /// The joints that are written, with their rotations.
    pub fn written(&self) -> impl Iterator<Item = (usize, &[Quat])> {
        self.joints.iter().enumerate().filter_map(|(joint, curve)| Some((joint, curve.as_deref()?)))
    }

    /// `None` if the hips are left to other animations.
    pub fn written_hips(&self) -> Option<&[Vec3]> {
        self.shifts_hips.then_some(&self.hips)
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
