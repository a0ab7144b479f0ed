//! Which moments of which clip are drawn.

use std::f32::consts::FRAC_PI_2;

use anyhow::{Result, anyhow, ensure};
use editor::draw::Ground;
use glam::{Mat3, Vec3};
use pose_keyframer::{Part, Pose};
use rig_io::Format;
use rig_io::{Character, Clip, Scene};
use spring_rig::{Ball, Rig, Transform};

use super::animation::FRAME_SECONDS;
use super::options::{Args, Kind};
use crate::commands::source::find_clip;

/// Seconds.
const LONGEST_GIF: f32 = 600.0;

pub struct Shot<'a> {
    scene: &'a Scene,
    /// `None` is the still pose.
    clip: Option<&'a Clip>,
    /// What the clip is laid over.
    still: Vec<Transform>,
    start: f32,
    frames: usize,
}

impl<'a> Shot<'a> {
    /// Of one of the scene's own clips, or of its rest pose.
    pub fn new(scene: &'a Scene, args: &Args) -> Result<Shot<'a>> {
        let clip = match args.source.clip.as_deref() {
            Some(name) => Some(find_clip(scene, Some(name))?),
            None if args.output.kind == Kind::Gif || args.time.is_some() => Some(
                scene
                    .default_clip()
                    .ok_or_else(|| anyhow!("it has no clips, so only a .png with no --time can be drawn"))?,
            ),
            // These are files of motion, and a BVH's offsets alone need not even make a standing body.
            None => scene.clips.last().filter(|_| matches!(scene.format, Format::Bvh | Format::SecondLife)),
        };
        Shot::of_clip(scene, clip, args)
    }

    pub fn of_clip(scene: &'a Scene, clip: Option<&'a Clip>, args: &Args) -> Result<Shot<'a>> {
        let moving = args.output.kind == Kind::Gif;
        let seconds = clip.filter(|_| moving).map_or(0.0, Clip::duration);
        ensure!(seconds <= LONGEST_GIF, "the clip lasts {seconds} s, and a GIF may last {LONGEST_GIF} s");
        let frames = ((seconds / FRAME_SECONDS).round() as usize).max(1);
        Ok(Shot { scene, clip, still: scene.skeleton.rest_pose(), start: args.time.unwrap_or(0.0), frames })
    }

    pub fn of_pose(character: &'a Character, pose: &Pose, args: &Args) -> Result<Shot<'a>> {
        let mut still = character.rig().definition().standing.clone();
        pose.apply(character, Part::Whole, &mut still);
        Ok(Shot { still, ..Shot::of_clip(character.scene(), None, args)? })
    }

    pub fn scene(&self) -> &Scene {
        self.scene
    }

    pub fn frames(&self) -> usize {
        self.frames
    }

    pub fn pose(&self, frame: usize) -> Vec<Transform> {
        let mut pose = self.still.clone();
        self.clip.inspect(|clip| clip.sample(self.time(clip, frame), &mut pose));
        pose
    }

    pub fn weights(&self, frame: usize) -> Vec<Vec<f32>> {
        let mut weights = self.scene.rest_weights();
        self.clip.inspect(|clip| clip.sample_weights(self.time(clip, frame), &mut weights));
        weights
    }

    /// The floor, with its front turned by quarters to where the hips mostly face: captured motion faces any way.
    pub fn ground(&self, rig: Option<&Rig>) -> Ground {
        const SAMPLES: usize = 32;
        let ground = Ground::under(self.scene, rig);
        let Some((rig, clip)) = rig.zip(self.clip) else { return ground };
        let leftward = |sample: usize| {
            let mut pose = self.scene.skeleton.rest_pose();
            clip.sample(clip.duration() * sample as f32 / SAMPLES as f32, &mut pose);
            Vec3::from(rig.ball(&pose, Ball::LeftHip)) - Vec3::from(rig.ball(&pose, Ball::RightHip))
        };
        let left = ground.axes.transpose() * (0..SAMPLES).map(leftward).sum::<Vec3>();
        let quarters = ((-left.z).atan2(left.x) / FRAC_PI_2).round();
        Ground { axes: ground.axes * Mat3::from_rotation_y(quarters * FRAC_PI_2), ..ground }
    }

    /// The frames share the clip out evenly, so that the step from the last to the first is like any other.
    fn time(&self, clip: &Clip, frame: usize) -> f32 {
        clip.looped(self.start + clip.duration() * frame as f32 / self.frames as f32)
    }
}
