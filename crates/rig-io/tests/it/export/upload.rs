//! Second Life's upload BVH, written and read.

use glam::{DVec3, Quat, Vec3};
use rig_io::{AvatarPart, Clip, ExportFormat, ExportOptions, Format};
use spring_rig::Joint;

use super::bvh_reader::Bvh;
use super::*;

const INCH: f64 = 0.025_400_05;

/// A file as the uploader takes it: frame 0 is a hidden reference, and the hips are relative to it.
struct Upload(Bvh);

impl Upload {
    fn of(clip: &Clip, options: &ExportOptions) -> Upload {
        let bvh = Bvh::parse(&exported(&MANNEQUIN, clip, options).unwrap().0);
        assert!(bvh.entries[0].name == "hip" && bvh.entries[1..].iter().all(|entry| entry.channels.len() == 3));
        Upload(bvh)
    }

    /// The joints that differ from frame 0. The last frame is not looked at.
    fn kept(&self) -> Vec<Joint> {
        let is_kept = |joint: &Joint| {
            let entry = self.0.find(AVATAR[*joint as usize].1);
            let (start, first) = self.0.local(entry, 0);
            (1..(self.0.rows.len() - 1).max(2)).map(|frame| self.0.local(entry, frame)).any(|(position, rotation)| {
                let turned = [DVec3::X, DVec3::Y].map(|axis| (rotation * axis).distance(first * axis));
                turned[0] + turned[1] > 0.001 || position.zip(start).is_some_and(|(a, b)| a.distance(b) > 0.001)
            })
        };
        Joint::ALL.into_iter().filter(is_kept).collect()
    }

    fn rotation(&self, joint: Joint, played: usize) -> Quat {
        let [first, now] = [0, played + 1].map(|frame| self.0.local(self.0.find(AVATAR[joint as usize].1), frame).1);
        if joint == Joint::Pelvis { first.inverse() * now } else { now }.as_quat()
    }

    /// Metres.
    fn hips(&self, played: usize) -> Vec3 {
        let [(start, first), (now, _)] = [0, played + 1].map(|frame| self.0.local(0, frame));
        (first.inverse() * (now.unwrap() - start.unwrap()) * INCH).as_vec3()
    }
}

fn usual() -> ExportOptions {
    options(ExportFormat::SecondLifeBvh)
}

#[test]
fn a_still_pose_survives_the_uploader() {
    let clip = clip_of(&MANNEQUIN, 1, |_, pose| {
        turn(pose, Joint::LeftElbow, Vec3::Y * -80.0);
        turn(pose, Joint::RightElbow, Vec3::Y * 60.0);
        turn(pose, Joint::Pelvis, Vec3::Y * 35.0);
        shift(pose, Joint::Pelvis, Vec3::Y * -0.25);
    });
    let (upload, pose) = (Upload::of(&clip, &usual()), pose_at(&MANNEQUIN, &clip, 0));
    assert_eq!(upload.kept(), Joint::ALL);
    assert!(avatar_error(|joint| upload.rotation(joint, 0), &pose) < 0.1);

    // The mannequin has the avatar's legs.
    assert!(upload.hips(0).distance(Vec3::Y * -0.25) < 0.005, "{}", upload.hips(0));
    assert!((upload.0.rows[0][1] * INCH - 1.067).abs() < 0.001);
}

#[test]
fn every_frame_plays_at_its_own_time() {
    let clip = dance(&MANNEQUIN, 61, 2.0);
    let upload = Upload::of(&clip, &usual());
    assert!(upload.0.rows.len() == 62 && (upload.0.frame_time * FPS - 1.0).abs() < 1e-9);
    for frame in 0..61 {
        assert!(avatar_error(|joint| upload.rotation(joint, frame), &pose_at(&MANNEQUIN, &clip, frame)) < 0.1);
    }
}

#[test]
fn a_whole_minute_is_not_over_the_limit_by_the_uploader_s_arithmetic() {
    let (clip, mut options) = (clip_of(&MANNEQUIN, 1801, |_, _| ()), usual());
    for fps in [24.0, 30.0, 60.0] {
        options.fps = Some(fps);
        let Upload(bvh) = Upload::of(&clip, &options);
        let duration = (bvh.rows.len() - 2) as f32 * bvh.frame_time as f32;
        assert!((59.9999..=60.0).contains(&duration), "{duration} s at {fps} frames a second");
    }
}

#[test]
fn chosen_parts_are_held_even_at_rest_and_others_are_dropped() {
    let mut options = usual();
    options.second_life.parts = vec![AvatarPart::Hips, AvatarPart::Head];
    // Only the last frame moves, and the uploader does not look at it.
    let clip = clip_of(&MANNEQUIN, 5, |share, pose| {
        turn(pose, Joint::Head, Vec3::X * 20.0 * share.floor());
        turn(pose, Joint::LeftKnee, Vec3::X * 50.0 * share);
    });
    let upload = Upload::of(&clip, &options);
    assert_eq!(upload.kept(), [Joint::Pelvis, Joint::Neck, Joint::Head]);
    assert!(upload.hips(0).length() < 0.005 && degrees_between(upload.rotation(Joint::Neck, 2), Quat::IDENTITY) < 0.01);
}

#[test]
fn what_the_uploader_needs_to_be_told_or_would_choke_on_is_said() {
    let mut options = usual();
    options.second_life.priority = 5;
    let (_, warnings) = exported(&MANNEQUIN, &dance(&MANNEQUIN, 1801, 90.0), &options).unwrap();
    assert_warned(&warnings, "Set them in the upload dialog, where the priority goes up to 4");
    assert_warned(&warnings, "refuses over 250000");
    assert_eq!(exported(&MANNEQUIN, &dance(&MANNEQUIN, 1801, 2.0), &usual()).unwrap().1, [""; 0]);
}

#[test]
fn an_upload_is_read_without_its_reference_frame() {
    let clip = dance(&MANNEQUIN, 31, 1.0);
    let avatar = reopened("dance.bvh", &exported(&MANNEQUIN, &clip, &usual()).unwrap().0);
    let (played, upload) = (&avatar.scene().clips[..], Upload::of(&clip, &usual()));
    assert_eq!((avatar.scene().format, played.len(), played[0].duration()), (Format::SecondLife, 1, 1.0));
    for frame in [0, 17, 30] {
        let (pose, map) = (pose_at(&avatar, &played[0], frame), avatar.rig().definition().map);
        let local = |joint: Joint| Quat::from_array(pose[map[joint].unwrap()].rotation);
        assert!(avatar_error(local, &pose_at(&MANNEQUIN, &clip, frame)) < 0.1);
        assert!(Vec3::from(pose[0].translation).distance(Vec3::Y * 1.067 + upload.hips(frame)) < 1e-4);
    }
    // The same skeleton in a plain BVH has no such frame.
    let plain = reopened("plain.bvh", &exported(&avatar, &played[0], &options(ExportFormat::Bvh)).unwrap().0);
    assert_eq!(plain.scene().clips.iter().map(Clip::duration).collect::<Vec<_>>(), [1.0]);
}

const PART_OF_A_BODY: &str = "HIERARCHY
ROOT avatar_mPelvis { OFFSET 0 0 0 CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
JOINT neckDummy { OFFSET 0 1 0 CHANNELS 1 Xrotation
JOINT neck { OFFSET 0 1 0 CHANNELS 1 Xrotation
JOINT mHead { OFFSET 0 1 0 CHANNELS 1 Xrotation } } } }
MOTION
Frames: 2
Frame Time: 0.1
5 40 0 0 0 90 0 25 10
15 40 0 0 0 120 0 25 40
";

#[test]
fn offsets_are_ignored_and_the_hips_are_relative() {
    let avatar = reopened("nod.bvh", PART_OF_A_BODY.as_bytes());
    let (pose, map) = (pose_at(&avatar, &avatar.scene().clips[0], 0), avatar.rig().definition().map);
    let turned =
        |joint: Joint| Quat::from_array(pose[map[joint].unwrap()].rotation).to_scaled_axis().map(f32::to_degrees);
    assert!(Vec3::from(pose[0].translation).distance(Vec3::new(0.0, 1.067, 0.254)) < 1e-4);
    assert!(
        turned(Joint::Pelvis).distance(Vec3::Y * 30.0) < 0.01 && turned(Joint::Head).distance(Vec3::X * 40.0) < 0.01
    );
    assert_eq!(turned(Joint::Neck), Vec3::ZERO);

    // A joint that Second Life lacks moves, so this was not made for it.
    let other = Folder::new().open("other.bvh", PART_OF_A_BODY.replace("120 0", "120 9")).unwrap();
    assert_eq!((other.format, other.clips.len()), (Format::Bvh, 1));
}

#[test]
fn a_body_of_its_own_is_read_both_ways() {
    let (bytes, _) = exported(&MANNEQUIN, &dance(&MANNEQUIN, 31, 1.0), &usual()).unwrap();
    let text = String::from_utf8(bytes).unwrap();
    let neck = text.lines().skip_while(|line| !line.ends_with("JOINT neck")).nth(2).unwrap();
    let scene = Folder::new().open("poser.bvh", text.replace(neck, "OFFSET 0 8 0")).unwrap();
    let clips: Vec<_> = scene.clips.iter().map(|clip| (clip.name(), (clip.duration() * FPS as f32).round())).collect();
    assert_eq!((scene.format, clips), (Format::Bvh, vec![("poser", 31.0), ("poser in Second Life", 30.0)]));
}
