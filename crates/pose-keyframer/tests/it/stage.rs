//! Plays a script on the mannequin, and reads the result back from the clip alone.

use std::path::Path;
use std::sync::LazyLock;

use glam::{Mat3, Quat, Vec3};
use pose_keyframer::{Error, Script, perform};
use rig_io::{Character, Clip};
use serde_json::{Value, json};
use spring_rig::{Ball, Joint, Transform};

pub static MANNEQUIN: LazyLock<Character> = LazyLock::new(|| Character::open(Path::new("mannequin"), None).unwrap());

/// Metres. How near a held ball comes to a target within reach.
pub const HELD: f32 = 0.002;

pub struct Take {
    pub clip: Clip,
    pub poses: Vec<Vec<Transform>>,
}

/// `fields` need not give the version.
pub fn try_play_on(character: &Character, mut fields: Value) -> Result<Take, Error> {
    fields["version"] = json!(1);
    let script = Script::from_json(&fields.to_string(), "test.json")?;
    let clip = perform(character, &script)?;
    let fps = fields["fps"].as_f64().unwrap_or(60.0);
    let poses = (0..script.frames()).map(|frame| sample(character, &clip, (frame as f64 / fps) as f32)).collect();
    Ok(Take { clip, poses })
}

pub fn play(fields: Value) -> Take {
    try_play_on(&MANNEQUIN, fields).unwrap()
}

pub fn sample(character: &Character, clip: &Clip, time: f32) -> Vec<Transform> {
    let mut pose = character.scene().skeleton.rest_pose();
    clip.sample(time, &mut pose);
    pose
}

/// A length on body axes, in the mannequin's scene.
pub fn by(offset: [f32; 3]) -> Vec3 {
    Mat3::from_cols_array_2d(&MANNEQUIN.rig().axes()) * Vec3::from(offset) * MANNEQUIN.rig().height() / 1.75
}

/// The furthest that any ball is from its place in the other pose.
pub fn apart(a: &[Transform], b: &[Transform]) -> f32 {
    let [a, b] = [a, b].map(|pose| MANNEQUIN.rig().balls(pose).map(Vec3::from));
    a.iter().zip(b).map(|(a, b)| a.distance(b)).max_by(f32::total_cmp).unwrap()
}

impl Take {
    pub fn ball(&self, ball: Ball, frame: usize) -> Vec3 {
        MANNEQUIN.rig().balls(&self.poses[frame])[ball as usize].into()
    }

    pub fn moved(&self, ball: Ball, frame: usize) -> Vec3 {
        self.ball(ball, frame) - self.ball(ball, 0)
    }

    pub fn turned(&self, joint: Joint, frame: usize) -> Quat {
        let at = |frame: usize| Quat::from_array(MANNEQUIN.rig().orientation(&self.poses[frame], joint));
        at(frame) * at(0).inverse()
    }

    /// The first frame whose pose is not frame 0's.
    pub fn first_motion(&self) -> Option<usize> {
        self.poses.iter().position(|pose| apart(pose, &self.poses[0]) > 1e-5)
    }
}

#[track_caller]
pub fn assert_near(found: Vec3, wanted: Vec3) {
    assert!(found.distance(wanted) < HELD, "{found} is not {wanted}");
}
