//! Exports, read back by readers that share no code with the product.

mod anim;
mod anim_again;
mod anim_reader;
mod bvh;
mod bvh_reader;
mod entry;
mod upload;

use glam::{Quat, Vec3};
use rig_io::{Character, Clip, Encoded, Error, Export, ExportFormat, ExportOptions, Planned, export};
use spring_rig::{Joint, Transform};

use crate::characters::{MANNEQUIN, node_of};
use crate::model::Folder;

const FPS: f64 = 30.0;

/// A clip whose frames are the rest pose, changed by `pose` for the share of the clip that has passed.
fn clip_of(character: &Character, frames: usize, mut pose: impl FnMut(f32, &mut [Transform])) -> Clip {
    let frame = |frame: usize| {
        let mut posed = character.scene().skeleton.rest_pose();
        pose(frame as f32 / (frames - 1).max(1) as f32, &mut posed);
        posed
    };
    Clip::from_frames("test", FPS, character.scene(), &(0..frames).map(frame).collect::<Vec<_>>(), &[])
}

fn turn(pose: &mut [Transform], joint: Joint, degrees: Vec3) {
    let rotation = &mut pose[node_of(joint)].rotation;
    *rotation = (Quat::from_scaled_axis(degrees.map(f32::to_radians)) * Quat::from_array(*rotation)).into();
}

fn shift(pose: &mut [Transform], joint: Joint, by: Vec3) {
    let translation = &mut pose[node_of(joint)].translation;
    *translation = (Vec3::from(*translation) + by).into();
}

/// Every joint sways its own way, `laps` times, while the body walks off and turns right round.
fn dance(character: &Character, frames: usize, laps: f32) -> Clip {
    clip_of(character, frames, |share, pose| {
        let mut random = fastrand::Rng::with_seed(7);
        for joint in Joint::ALL {
            let mut sway =
                || 40.0 * (std::f32::consts::TAU * (laps * share * (0.5 + random.f32()) + random.f32())).sin();
            turn(pose, joint, Vec3::new(sway(), sway(), sway()));
        }
        turn(pose, Joint::Pelvis, Vec3::Y * 360.0 * share);
        shift(pose, Joint::Pelvis, Vec3::new(1.0, -0.2, 2.0) * share);
    })
}

fn pose_at(character: &Character, clip: &Clip, frame: usize) -> Vec<Transform> {
    let mut pose = character.scene().skeleton.rest_pose();
    clip.sample((frame as f64 / FPS) as f32, &mut pose);
    pose
}

fn options(format: ExportFormat) -> ExportOptions {
    let mut options = ExportOptions::default();
    options.format = Some(format);
    options
}

/// The file's bytes, and the warnings.
fn exported(character: &Character, clip: &Clip, options: &ExportOptions) -> Result<(Vec<u8>, Vec<String>), Error> {
    let folder = Folder::new();
    let warnings = export(character, clip, &folder.path("out"), options, |_| ())?;
    Ok((std::fs::read(folder.path("out")).unwrap(), warnings))
}

/// With no disk, under a name whose folder does not exist.
fn encoded(character: &Character, clip: &Clip, options: &ExportOptions) -> Result<Encoded, Error> {
    let export = Export::new([(character, Planned::Ready)], "nowhere/out".as_ref(), options.format.unwrap())?;
    export.encode([(clip, options.clone())], |_| ())
}

fn reopened(name: &str, bytes: &[u8]) -> Character {
    Character::new(Folder::new().open(name, bytes).unwrap(), None).unwrap()
}

fn degrees_between(a: Quat, b: Quat) -> f32 {
    let difference = (a.as_dquat().normalize().inverse() * b.as_dquat().normalize()).to_array();
    let [x, y, z, w] = difference;
    (2.0 * (x * x + y * y + z * z).sqrt().atan2(w.abs())).to_degrees() as f32
}

/// Second Life's joints in the order of [`Joint::ALL`]: the name, and the name in a BVH.
#[rustfmt::skip]
const AVATAR: [(&str, &str); 19] = [
    ("mPelvis", "hip"), ("mTorso", "abdomen"), ("mChest", "chest"), ("mNeck", "neck"), ("mHead", "head"),
    ("mCollarLeft", "lCollar"), ("mShoulderLeft", "lShldr"), ("mElbowLeft", "lForeArm"), ("mWristLeft", "lHand"),
    ("mCollarRight", "rCollar"), ("mShoulderRight", "rShldr"), ("mElbowRight", "rForeArm"), ("mWristRight", "rHand"),
    ("mHipLeft", "lThigh"), ("mKneeLeft", "lShin"), ("mAnkleLeft", "lFoot"),
    ("mHipRight", "rThigh"), ("mKneeRight", "rShin"), ("mAnkleRight", "rFoot"),
];

/// The avatar's limb bones, each with the offset of the next joint: metres left, up and forward.
const AVATAR_LIMBS: [(Joint, [f32; 3]); 8] = [
    (Joint::LeftShoulder, [0.248, 0.0, 0.0]),
    (Joint::LeftElbow, [0.205, 0.0, 0.0]),
    (Joint::RightShoulder, [-0.248, 0.0, 0.0]),
    (Joint::RightElbow, [-0.205, 0.0, 0.0]),
    (Joint::LeftHip, [-0.046, -0.491, -0.001]),
    (Joint::LeftKnee, [0.001, -0.468, -0.029]),
    (Joint::RightHip, [0.049, -0.491, -0.001]),
    (Joint::RightKnee, [0.0, -0.468, -0.029]),
];

/// The most degrees by which the avatar, with these local rotations on glTF's axes, differs from the mannequin in
/// `pose`: in the direction of a limb bone, or in how any other joint has turned from rest.
fn avatar_error(local: impl Fn(Joint) -> Quat, pose: &[Transform]) -> f32 {
    let (rig, rest) = (MANNEQUIN.rig(), MANNEQUIN.scene().skeleton.rest_pose());
    let error = |joint: Joint| {
        let chain = std::iter::successors(Some(joint), |joint| joint.parent());
        let turned = chain.fold(Quat::IDENTITY, |below, joint| local(joint) * below);
        match AVATAR_LIMBS.iter().find(|(limb, _)| *limb == joint) {
            Some(&(_, offset)) => {
                let [from, to] = [0, 1].map(|i| Vec3::from(rig.ball(pose, Joint::ALL[joint as usize + i].ball())));
                let (ours, theirs) = (to - from, turned * Vec3::from(offset));
                ours.cross(theirs).length().atan2(ours.dot(theirs)).to_degrees()
            }
            None => {
                let [now, rest] = [pose, &rest].map(|pose| Quat::from_array(rig.orientation(pose, joint)));
                degrees_between(now * rest.inverse(), turned)
            }
        }
    };
    Joint::ALL.map(error).into_iter().fold(0.0, f32::max)
}

#[track_caller]
fn assert_warned(warnings: &[String], words: &str) {
    assert!(warnings.iter().any(|warning| warning.contains(words)), "expected {words:?} in {warnings:?}");
}
