//! Second Life's `.anim`, written and read.

use glam::{Quat, Vec3};
use humanoid::HumanBone;
use rig_io::{AvatarPart, Clip, ExportFormat, ExportOptions, Format, Scene};
use spring_rig::{Ball, Joint};

use super::anim_reader::Anim;
use super::*;
use crate::model::assert_refused;

fn usual() -> ExportOptions {
    options(ExportFormat::SecondLifeAnim)
}

fn written(clip: &Clip, options: &ExportOptions) -> (Anim, Vec<String>) {
    let (bytes, warnings) = exported(&MANNEQUIN, clip, options).unwrap();
    assert!(bytes.len() <= 250_000);
    assert_eq!(encoded(&MANNEQUIN, clip, options).unwrap().warnings, warnings);
    (Anim::parse(&bytes), warnings)
}

/// In degrees, over every frame.
fn worst_error(anim: &Anim, clip: &Clip) -> f32 {
    let error = |frame: usize| {
        let local = |joint: Joint| anim.joint(AVATAR[joint as usize].0).rotation(frame as f32 / FPS as f32);
        avatar_error(local, &pose_at(&MANNEQUIN, clip, frame))
    };
    (0..=(f64::from(clip.duration()) * FPS).round() as usize).map(error).fold(0.0, f32::max)
}

#[test]
fn every_joint_comes_back_within_half_a_degree() {
    let clip = dance(&MANNEQUIN, 121, 3.0);
    let (anim, warnings) = written(&clip, &usual());
    assert!(worst_error(&anim, &clip) < 0.5, "{}°", worst_error(&anim, &clip));
    assert_eq!((anim.duration, anim.joints.len(), warnings), (4.0, 19, vec![]));
}

#[test]
fn a_slow_half_turn_survives_the_packing() {
    // Where w is near 0, plain rounding is wrong by up to 0.9°.
    let clip = clip_of(&MANNEQUIN, 200, |share, pose| turn(pose, Joint::Pelvis, Vec3::Y * (178.0 + 4.0 * share)));
    let error = worst_error(&written(&clip, &usual()).0, &clip);
    assert!(error < 0.5, "{error}°");
}

#[test]
fn it_plays_on_the_mannequin_as_it_was_made() {
    let clip = dance(&MANNEQUIN, 61, 2.0);
    let avatar = reopened("dance.anim", &exported(&MANNEQUIN, &clip, &usual()).unwrap().0);
    assert_eq!((avatar.scene().format, avatar.warnings()), (Format::SecondLife, &[][..]));
    for frame in 0..61 {
        let (made, mut back) = (pose_at(&MANNEQUIN, &clip, frame), MANNEQUIN.scene().skeleton.rest_pose());
        MANNEQUIN.from_human(&avatar.to_human(&pose_at(&avatar, &avatar.scene().clips[0], frame)), &mut back);
        for joint in Joint::ALL {
            let [made, back] = [&made, &back].map(|pose| Quat::from_array(MANNEQUIN.rig().orientation(pose, joint)));
            assert!(degrees_between(made, back) < 0.5, "{joint} in frame {frame}");
        }
        let [made, back] = [&made, &back].map(|pose| Vec3::from(MANNEQUIN.rig().ball(pose, Ball::Pelvis)));
        assert!(made.distance(back) < 0.002, "frame {frame}");
    }
}

#[test]
fn a_walk_that_is_retargeted_back_does_not_sink() {
    let walk = MANNEQUIN.scene().clips.iter().find(|clip| clip.name() == "Walk").unwrap();
    let avatar = reopened("walk.anim", &exported(&MANNEQUIN, walk, &usual()).unwrap().0);
    let back = rig_io::retarget(&avatar.scene().clips[0], &avatar, &MANNEQUIN);
    let miss = |(frame, ball)| {
        let [made, back] = [walk, &back].map(|clip| MANNEQUIN.rig().ball(&pose_at(&MANNEQUIN, clip, frame), ball));
        Vec3::from(made).distance(back.into())
    };
    let balls = [Ball::Pelvis, Ball::LeftAnkle, Ball::RightAnkle];
    let worst = (0..30).flat_map(|frame| balls.map(|ball| (frame, ball))).map(miss).fold(0.0, f32::max);
    // The ball of the mannequin's foot is 13 mm further forward than the avatar's.
    assert!(worst < 0.02, "{worst} m");
}

#[test]
fn the_header_holds_the_options_and_only_the_chosen_parts_follow() {
    let mut options = usual();
    let chosen = &mut options.second_life;
    chosen.parts = vec![AvatarPart::Head, AvatarPart::RightArm];
    (chosen.priority, chosen.looped, chosen.loop_in, chosen.loop_out) = (6, true, 0.25, Some(0.75));
    (chosen.ease_in, chosen.ease_out, chosen.hand_pose) = (0.5, 2.0, 12);
    let (anim, _) = written(&dance(&MANNEQUIN, 31, 1.0), &options);
    assert_eq!((anim.priority, anim.looped, anim.loop_times), (6, true, [0.25, 0.75]));
    assert_eq!((anim.eases, anim.hand_pose), ([0.5, 2.0], 12));
    let names: Vec<&str> = anim.joints.iter().map(|joint| joint.name.as_str()).collect();
    assert_eq!(names, ["mNeck", "mHead", "mCollarRight", "mShoulderRight", "mElbowRight", "mWristRight"]);
    assert!(anim.joints.iter().all(|joint| joint.priority == 6 && joint.positions.is_empty()));
}

#[test]
fn the_hips_are_a_displacement_on_the_avatar_s_axes() {
    let clip = clip_of(&MANNEQUIN, 31, |share, pose| shift(pose, Joint::Pelvis, Vec3::new(0.1, -0.2, 0.4) * share));
    let (anim, _) = written(&clip, &usual());
    let [hip, ankle] =
        [Ball::LeftHip, Ball::LeftAnkle].map(|ball| MANNEQUIN.rig().ball(&pose_at(&MANNEQUIN, &clip, 0), ball));
    let wanted = Vec3::new(0.1, -0.2, 0.4) * 0.962 / Vec3::from(hip).distance(ankle.into());
    let hips = anim.joint("mPelvis");
    assert!(hips.position(0.0).length() < 0.005 && hips.position(1.0).distance(wanted) < 0.005, "{:?}", hips.positions);
    assert!(anim.joints.iter().all(|joint| joint.rotations.len() == 2 && joint.positions.len() <= 2));
}

#[test]
fn fingers_are_written_only_when_posed() {
    let mut fist = humanoid::HumanPose::default();
    fist[HumanBone::LeftIndexIntermediate] = Quat::from_rotation_z(-1.2).into();
    let clip = clip_of(&MANNEQUIN, 2, |_, pose| MANNEQUIN.from_human(&fist, pose));
    let (bytes, _) = exported(&MANNEQUIN, &clip, &usual()).unwrap();
    let bend = degrees_between(Anim::parse(&bytes).joint("mHandIndex2Left").rotation(0.0), Quat::IDENTITY);
    assert!((bend - 1.2_f32.to_degrees()).abs() < 3.0, "{bend}°");
    let avatar = reopened("fist.anim", &bytes);
    let back = avatar.to_human(&pose_at(&avatar, &avatar.scene().clips[0], 0));
    let [back, fist] = [back, fist].map(|pose| Quat::from_array(pose[HumanBone::LeftIndexIntermediate]));
    assert!(degrees_between(back, fist) < 0.5);
}

#[test]
fn a_busy_minute_is_thinned_to_just_fit() {
    let clip = dance(&MANNEQUIN, 1801, 30.0);
    let (bytes, _) = exported(&MANNEQUIN, &clip, &usual()).unwrap();
    assert!((249_000..=250_000).contains(&bytes.len()), "{} bytes", bytes.len());
    let error = worst_error(&Anim::parse(&bytes), &clip);
    assert!(error < 0.5, "{error}°");

    let mut random = fastrand::Rng::with_seed(3);
    let mut shake = || Vec3::from([(); 3].map(|()| 20.0 * random.f32()));
    let noise =
        clip_of(&MANNEQUIN, 1801, |_, pose| Joint::ALL.into_iter().for_each(|joint| turn(pose, joint, shake())));
    assert_warned(&written(&noise, &usual()).1, "keys were thinned");
}

#[test]
fn what_second_life_would_refuse_is_not_written() {
    let (short, long) = (dance(&MANNEQUIN, 2, 1.0), dance(&MANNEQUIN, 1802, 1.0));
    type Change = fn(&mut rig_io::SecondLife);
    let cases: [(&Clip, Change, &str); 6] = [
        (&long, |_| (), "lasts 60.03 s, and the limit is 60 s"),
        (&short, |options| options.parts = vec![AvatarPart::LeftFingers], "moves no joint"),
        (&short, |options| options.priority = 7, "the priority is 7"),
        (&short, |options| options.hand_pose = 14, "no hand pose 14"),
        (&short, |options| options.ease_in = f32::NAN, "ease and loop times"),
        (&short, |options| (options.looped, options.loop_in) = (true, 1.0), "after its end"),
    ];
    for (clip, change, words) in cases {
        for mut options in [ExportFormat::SecondLifeAnim, ExportFormat::SecondLifeBvh].map(options) {
            change(&mut options.second_life);
            assert_refused(encoded(&MANNEQUIN, clip, &options), words);
            assert_refused(exported(&MANNEQUIN, clip, &options), words);
        }
    }
}

#[test]
fn what_second_life_would_drop_is_told() {
    let far = clip_of(&MANNEQUIN, 31, |share, pose| shift(pose, Joint::Pelvis, Vec3::Z * 9.0 * share));
    let mut looping = usual();
    looping.second_life.looped = true;
    let (anim, warnings) = written(&far, &looping);
    assert_eq!(anim.joint("mPelvis").position(1.0).z.round(), 5.0);
    assert_warned(&warnings, "over 5 m");
    assert_warned(&warnings, "the hips jump");

    let scene = MANNEQUIN.scene();
    let (mut pose, mut weights) = (scene.skeleton.rest_pose(), scene.rest_weights());
    let toes = MANNEQUIN.bone(HumanBone::LeftToes).unwrap();
    pose[toes].rotation = Quat::from_rotation_x(0.5).into();
    weights.iter_mut().flatten().for_each(|weight| *weight = 0.5);
    let (anim, warnings) = written(&Clip::from_frames("still", FPS, scene, &[pose], &[weights]), &usual());
    assert_warned(&warnings, &scene.skeleton.bones()[toes].name);
    assert_warned(&warnings, "face weights");
    assert_warned(&warnings, "To hold a pose, loop it");
    assert!(anim.duration > 0.0 && anim.eases.iter().sum::<f32>() <= anim.duration * 1.0001);
}

/// A file of two seconds, with these joints and this tail.
pub fn by_hand(version: [u8; 4], joints: &[(&str, [&[u8]; 2])], tail: &[u8]) -> Vec<u8> {
    let key_bytes = if version[0] == 1 { 8 } else { 16 };
    let mut file = [&version[..], &[3, 0, 0, 0], &2_f32.to_le_bytes(), b"express_smile\0", &[0; 24]].concat();
    file.extend((joints.len() as u32).to_le_bytes());
    for (name, curves) in joints {
        file.extend([name.as_bytes(), b"\0", &(-1_i32).to_le_bytes()].concat());
        curves.iter().for_each(|keys| file.extend([&(keys.len() as u32 / key_bytes).to_le_bytes(), *keys].concat()));
    }
    [&file, tail].concat()
}

pub fn packed(keys: &[[u16; 4]]) -> Vec<u8> {
    keys.as_flattened().iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn local(scene: &Scene, name: &str, time: f32) -> (Vec3, Quat) {
    let node = scene.skeleton.bones().iter().position(|bone| bone.name == name).unwrap();
    let transform = crate::model::pose_at(scene, 0, time)[node];
    (transform.translation.into(), Quat::from_array(transform.rotation))
}

#[test]
fn aliases_disorder_constraints_and_other_joints_are_read() {
    const ZERO: u16 = 32767;
    // Out of order, and with two at the start, of which the later counts.
    let knee = packed(&[[16384, ZERO, ZERO, ZERO], [0, ZERO, ZERO, 50000], [0, ZERO, 55938, ZERO]]);
    let hips = packed(&[[0, ZERO + 6554, ZERO, ZERO]]);
    let joints = [("lShin", [&knee[..], &[]]), ("avatar_mPelvis", [&[], &hips]), ("mTail1", [&knee, &[]])];
    let scene =
        Folder::new().open("A.ANIM", by_hand([1, 0, 0, 0], &joints, &[&[1, 0, 0, 0][..], &[0; 86]].concat())).unwrap();
    assert_eq!((scene.clips[0].name(), scene.clips[0].duration()), ("A", 2.0));
    assert!(degrees_between(local(&scene, "mKneeLeft", 0.0).1, Quat::from_rotation_x(90_f32.to_radians())) < 0.01);
    assert_eq!(local(&scene, "mKneeLeft", 1.5).1, Quat::IDENTITY);
    assert!(local(&scene, "mPelvis", 1.0).0.distance(Vec3::new(0.0, 1.067, 1.0)) < 0.001);
    assert_warned(&scene.warnings, "mTail1");
    assert_warned(&scene.warnings, "constraints");
}

#[test]
fn the_folded_spine_carries_the_upper_body() {
    // 45° forward, about the avatar's left.
    let bow = packed(&[[0, 32767, 45307, 32767]]);
    // How far each pivot is below the chest and behind it.
    for (name, [below, behind]) in [
        ("mSpine1", [0.205, -0.015]),
        ("mSpine2", [0.289, -0.015]),
        ("mSpine3", [0.0; 2]),
        ("mSpine4", [0.205, -0.015]),
    ] {
        let avatar = reopened("bow.anim", &by_hand([1, 0, 0, 0], &[(name, [&bow, &[]])], &[0; 4]));
        assert_eq!(avatar.warnings(), [""; 0]);
        let (clip, turn) = (&avatar.scene().clips[0], Quat::from_rotation_x(45_f32.to_radians()));
        let chest = |pose: &[Transform]| Vec3::from(avatar.rig().ball(pose, Ball::Chest));
        let (moved, lever) = (
            chest(&pose_at(&avatar, clip, 0)) - chest(&avatar.scene().skeleton.rest_pose()),
            Vec3::new(0.0, below, behind),
        );
        assert!(moved.distance(turn * lever - lever) < 1e-3, "{name}: {moved}");

        let pose = pose_at(&MANNEQUIN, &rig_io::retarget(clip, &avatar, &MANNEQUIN), 0);
        let turned = |joint| Quat::from_array(MANNEQUIN.rig().orientation(&pose, joint));
        assert!(degrees_between(turned(Joint::Head), turn) < 0.1 && turned(Joint::Pelvis).is_near_identity(), "{name}");
    }
}

#[test]
fn the_old_version_is_read() {
    let key = crate::model::bytes_of(&[0.0, 30.0, 0.0, 50.0]);
    let scene = Folder::new().open("old.anim", by_hand([0, 0, 1, 0], &[("mHead", [&key, &[]])], &[0; 4])).unwrap();
    let wanted = Quat::from_rotation_z(30_f32.to_radians()) * Quat::from_rotation_y(50_f32.to_radians());
    assert!(degrees_between(local(&scene, "mHead", 0.0).1, wanted) < 0.01);
}

#[test]
fn a_damaged_file_is_refused_or_read_but_never_panics() {
    let mut options = usual();
    options.second_life.parts = vec![AvatarPart::Hips, AvatarPart::LeftLeg];
    let (whole, folder) = (exported(&MANNEQUIN, &dance(&MANNEQUIN, 3, 1.0), &options).unwrap().0, Folder::new());
    (1..whole.len()).for_each(|length| assert_refused(folder.open("cut.anim", &whole[..length]), "cut short"));
    let with = |at: usize, bytes: [u8; 4]| folder.open("bad.anim", [&whole[..at], &bytes, &whole[at + 4..]].concat());
    assert_refused(with(0, [2, 0, 0, 0]), "bad.anim: byte 0: this is not a Second Life animation");
    assert_refused(with(8, f32::NAN.to_le_bytes()), "byte 8: the duration is not a finite number");
    assert_refused(with(8, (-1_f32).to_le_bytes()), "byte 8: the duration is -1.0 s");
    assert_refused(with(37, [0; 4]), "byte 37: there are 0 joints");
    assert_refused(with(53, i32::MAX.to_le_bytes()), "byte 53: a joint has 2147483647 rotation keys");
    assert_refused(with(53, [255; 4]), "byte 53: a joint has -1 rotation keys");
    assert_refused(folder.open("unity.anim", "%YAML 1.1\n"), "Unity");

    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..300 {
        let Ok(scene) = with(random.usize(..whole.len() - 4), random.u32(..).to_le_bytes()) else { continue };
        let pose = crate::model::pose_at(&scene, 0, random.f32() * scene.clips[0].duration());
        assert!(scene.skeleton.scene_matrices(&pose).as_flattened().as_flattened().iter().all(|x| x.is_finite()));
        Character::new(scene, None).unwrap();
    }
}
