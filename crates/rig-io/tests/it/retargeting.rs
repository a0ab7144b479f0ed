//! One character's clips on another.

use glam::{Quat, Vec3};
use humanoid::{HumanBone, HumanPose};
use rig_io::{Character, Clip, ExportOptions, export, retarget};
use spring_rig::{Joint, Transform};

use crate::characters::{MANNEQUIN, figure, node_of};
use crate::doll::{Doll, degrees_apart, directions, origin, widest};
use crate::human_poses::posed;
use crate::model::Folder;
use crate::soles::{Soles, copied, poses};

pub fn own_clip(name: &str) -> &'static Clip {
    MANNEQUIN.scene().clips.iter().find(|clip| clip.name() == name).unwrap()
}

/// Three laps of the mannequin's walk, moved along at the speed at which its feet hold the ground.
fn stroll() -> Clip {
    let (scene, walk) = (MANNEQUIN.scene(), own_clip("Walk"));
    let frame = |frame: u8| {
        let (time, mut pose) = (f32::from(frame) / 60.0, scene.skeleton.rest_pose());
        walk.sample(walk.looped(time), &mut pose);
        pose[MANNEQUIN.bone(HumanBone::Hips).unwrap()].translation[2] += 1.2 * time;
        pose
    };
    Clip::from_frames("stroll", 60.0, scene, &(0..=198).map(frame).collect::<Vec<_>>(), &[])
}

#[test]
fn limbs_point_as_they_did_on_rigs_of_the_same_proportions() {
    let (clip, mut dolls) = (stroll(), Doll::all());
    dolls.retain(|(name, _)| *name != "squat");
    for (name, doll) in dolls {
        let result = retarget(&clip, &MANNEQUIN, &doll);
        assert_eq!((result.name(), result.duration()), (clip.name(), clip.duration()));
        for (given, pose) in poses(&MANNEQUIN, &clip).iter().zip(poses(&doll, &result)).step_by(5) {
            let off = widest(&directions(&MANNEQUIN, given), &directions(&doll, &pose));
            assert!(off < 1.0, "{name}: {off}°");
        }
    }
}

#[test]
fn no_sliding_is_added_where_copied_rotations_would_add_much() {
    let squat = Doll::new().squat().character();
    let loose = Doll { axes: Some(1), ..Doll::new().squat().a_pose().loose_feet() }.character();
    let there = stroll();
    let back = retarget(&there, &MANNEQUIN, &squat);
    for (clip, from, onto) in [(&there, &*MANNEQUIN, &squat), (&there, &MANNEQUIN, &loose), (&back, &squat, &MANNEQUIN)]
    {
        let given = poses(from, clip);
        let source = Soles::of(from, &given);
        let result = Soles::of(onto, &poses(onto, &retarget(clip, from, onto)));
        let naive = Soles::of(onto, &copied(&given, from, onto));
        let [before, after, naive] = [&source, &result, &naive].map(|soles| soles.slide_where_planted(&source));
        assert!(source.planted_seconds() > 2.0, "planted for {} s", source.planted_seconds());
        assert!(naive > before + 0.1, "copying slides {naive} m");
        assert!(after < before + 0.002, "{before} m became {after} m");
        for (foot, frame, point) in source.planted() {
            let sunk = source.0[foot][frame][point].y - result.0[foot][frame][point].y;
            assert!(sunk.abs() < 0.001, "frame {frame}: {sunk} m");
        }
    }
}

#[test]
fn a_loop_stays_a_loop() {
    let squat = Doll::new().squat().character();
    for clip in &MANNEQUIN.scene().clips {
        let result = retarget(clip, &MANNEQUIN, &squat);
        let [first, last] = [0.0, clip.duration()].map(|time| {
            let mut pose = squat.scene().skeleton.rest_pose();
            result.sample(time, &mut pose);
            pose
        });
        for (node, (a, b)) in first.iter().zip(&last).enumerate() {
            assert!(degrees_apart(a.rotation, b.rotation) < 0.1, "{}: node {node}", clip.name());
            assert!(Vec3::from(a.translation).distance(b.translation.into()) < 1e-4);
        }
    }
}

#[test]
fn travel_is_in_proportion_to_the_legs() {
    let giant = Doll { armature: serde_json::json!({ "scale": [3, 3, 3] }), ..Doll::new() }.character();
    let frames = poses(&giant, &retarget(&stroll(), &MANNEQUIN, &giant));
    let hips = |frame: usize| origin(&giant, &frames[frame], giant.bone(HumanBone::Hips).unwrap());
    assert!((hips(132) - hips(0)).distance(Vec3::Z * 3.0 * 1.2 * 2.2) < 0.005);
}

#[test]
fn a_clip_of_one_frame_is_a_pose() {
    let mut human = HumanPose::default();
    human[HumanBone::LeftLowerArm] = Quat::from_rotation_y(-1.0).into();
    let still = Clip::from_frames("", 30.0, MANNEQUIN.scene(), &[posed(&MANNEQUIN, &human)], &[]);
    let doll = Doll::new().a_pose().character();
    let result = poses(&doll, &retarget(&still, &MANNEQUIN, &doll));
    assert!(widest(&directions(&doll, &result[0]), &directions(&doll, &posed(&doll, &human))) < 0.5);
}

#[test]
fn a_capture_that_rests_on_tiptoe_plays_with_flat_feet() {
    let (capture, folder) = (Doll::new().on_tiptoe(0.35).character(), Folder::new());
    // The doll's feet are raised in its rest pose only: in the clip they are as flat as the mannequin's.
    let flatten = |mut pose: Vec<spring_rig::Transform>| {
        for foot in [HumanBone::LeftFoot, HumanBone::RightFoot].map(|bone| capture.bone(bone).unwrap()) {
            pose[foot].rotation = (Quat::from_array(pose[foot].rotation) * Quat::from_rotation_x(-0.35)).into();
        }
        pose
    };
    let frames: Vec<_> = poses(&capture, own_clip("Idle")).into_iter().map(flatten).collect();
    let clip = Clip::from_frames("idle", 60.0, capture.scene(), &frames, &[]);
    export(&capture, &clip, &folder.path("idle.bvh"), &ExportOptions::default(), |_| ()).unwrap();

    let bvh = Character::open(&folder.path("idle.bvh"), None).unwrap();
    let soles = Soles::of(&MANNEQUIN, &poses(&MANNEQUIN, &retarget(&bvh.scene().clips[0], &bvh, &MANNEQUIN)));
    let highest = soles.0.iter().flatten().flatten().map(|point| point.y.abs()).fold(0.0, f32::max);
    assert!(highest < 0.002, "{highest} m");
}

/// At 60 frames a second: the rest pose, changed by `pose` for the share of the clip that has passed.
pub fn clip_of(character: &Character, frames: usize, pose: impl Fn(f32, &mut [Transform])) -> Clip {
    let frame = |frame: usize| {
        let mut posed = character.scene().skeleton.rest_pose();
        pose(frame as f32 / (frames - 1) as f32, &mut posed);
        posed
    };
    Clip::from_frames("test", 60.0, character.scene(), &(0..frames).map(frame).collect::<Vec<_>>(), &[])
}

/// Written to this file, and opened as a character with that clip.
pub fn through(name: &str, character: &Character, clip: &Clip) -> (Character, Clip) {
    let folder = Folder::new();
    export(character, clip, &folder.path(name), &ExportOptions::default(), |_| ()).unwrap();
    let opened = Character::open(&folder.path(name), None).unwrap();
    let clip = opened.scene().clips[0].clone();
    (opened, clip)
}

fn orientation(character: &Character, pose: &[Transform], node: usize) -> Quat {
    let matrix = glam::Mat4::from_cols_array_2d(&character.scene().skeleton.scene_matrices(pose)[node]);
    matrix.to_scale_rotation_translation().1
}

#[test]
fn no_bone_flips_as_a_twist_goes_round_and_round() {
    let joints = ["left_wrist", "right_wrist", "left_elbow", "left_knee", "chest", "head"];
    let target = joints.into_iter().fold(Doll::new(), Doll::split).character();
    for (joint, axis) in [
        (Joint::LeftWrist, Vec3::X),
        (Joint::RightWrist, -Vec3::X),
        (Joint::LeftShoulder, Vec3::X),
        (Joint::LeftHip, Vec3::Y),
        (Joint::Chest, Vec3::Y),
        (Joint::Head, -Vec3::Y),
    ] {
        // Two and a half turns, at 7.5° a frame.
        let turn = |share: f32| Quat::from_axis_angle(axis, 900_f32.to_radians() * share).into();
        let clip = clip_of(&MANNEQUIN, 121, |share, pose| pose[node_of(joint)].rotation = turn(share));
        for pair in poses(&target, &retarget(&clip, &MANNEQUIN, &target)).windows(2) {
            let step = pair[0].iter().zip(&pair[1]).map(|(a, b)| degrees_apart(a.rotation, b.rotation));
            let step = step.fold(0.0, f32::max);
            assert!(step < 10.0, "{joint}: {step}° in a frame");
        }
    }
}

#[test]
fn a_twist_bone_is_unwound_when_the_hand_is() {
    let doll = Doll::new().split("left_wrist");
    let (bone, target) = (doll.names.len() - 1, doll.character());
    // A hand that starts past half a turn, and one whose capture jumps round in two frames.
    let rolls: [fn(f32) -> f32; 2] = [
        |share| 200.0 * (1.0 - 2.0 * share).max(0.0),
        |share| [0.0, 130.0, 250.0, 360.0][((share * 60.0).round() as usize).min(3)],
    ];
    for roll in rolls {
        let turn = |share| Quat::from_rotation_x(roll(share).to_radians()).into();
        let clip = clip_of(&MANNEQUIN, 61, |share, pose| pose[node_of(Joint::LeftWrist)].rotation = turn(share));
        let last = poses(&target, &retarget(&clip, &MANNEQUIN, &target)).pop().unwrap();
        assert!(degrees_apart(last[bone].rotation, Quat::IDENTITY.into()) < 0.1);
    }
}

#[test]
fn the_turn_of_a_second_pelvis_reaches_every_target_and_format() {
    let plain = Doll::new().renamed(|name| if name == "pelvis" { "hip" } else { name }.into());
    let doll = plain.clone().with_bone("pelvis", "hip", plain.points[plain.node("hip")], &["left_hip", "right_hip"]);
    let (source, other) = (doll.character(), Doll { axes: Some(1), ..doll.clone().a_pose() }.character());
    for turn in [Vec3::Y * 0.5, Vec3::Z * 0.25, Vec3::X * 0.3].map(Quat::from_scaled_axis) {
        let clip = clip_of(&source, 2, |_, pose| {
            pose[doll.node("pelvis")].rotation = turn.into();
            ["left_hip", "right_hip"].iter().for_each(|hip| pose[doll.node(hip)].rotation = turn.inverse().into());
        });
        let files = ["a.vrma", "a.anim"].map(|name| through(name, &source, &clip));
        let targets = [&*MANNEQUIN, &other].map(|onto| (onto.clone(), retarget(&clip, &source, onto)));
        for (case, (character, clip)) in targets.iter().chain(&files).enumerate() {
            let turned = |bone| {
                let at = |pose: &[Transform]| orientation(character, pose, character.bone(bone).unwrap());
                (at(&poses(character, clip)[0]) * at(&character.scene().skeleton.rest_pose()).inverse()).into()
            };
            assert!(degrees_apart(turned(HumanBone::Hips), turn.into()) < 0.1, "case {case}");
            assert!(degrees_apart(turned(HumanBone::Chest), Quat::IDENTITY.into()) < 0.1, "case {case}");
        }
    }
}

#[test]
fn a_tail_that_both_have_is_carried_by_name() {
    let doll = Doll::new().with_bone("rig:Tail", "pelvis", Vec3::new(0.0, 1.0, -0.2), &[]);
    let (tail, source) = (doll.node("rig:Tail"), doll.character());
    let target = Doll { axes: Some(3), ..doll.squat().renamed(|name| name.replace("rig:T", "_t")) }.character();
    let clip = clip_of(&source, 2, |_, pose| pose[tail].rotation = Quat::from_rotation_y(0.7).into());
    let [now, rest] = [&poses(&target, &retarget(&clip, &source, &target))[0], &target.scene().skeleton.rest_pose()];
    let turned = orientation(&target, now, tail) * orientation(&target, rest, tail).inverse();
    assert!(degrees_apart(turned.into(), Quat::from_rotation_y(0.7).into()) < 0.05);
}

#[test]
fn a_file_that_is_stored_in_a_pose_gives_and_takes_as_its_bind_pose_does() {
    use HumanBone::*;
    let mut model = figure();
    let turns = [
        (Hips, Vec3::Y * 0.2),
        (Chest, Vec3::X * 0.25),
        (Head, Vec3::Y * 0.6),
        (LeftUpperArm, Vec3::Z * -1.2),
        (LeftIndexProximal, Vec3::Z * -1.0),
        (RightFoot, Vec3::X * 0.3),
        (LeftEye, Vec3::Y * 0.3),
    ];
    for (bone, turn) in turns {
        model.json["nodes"][MANNEQUIN.bone(bone).unwrap()]["rotation"] =
            Quat::from_scaled_axis(turn).to_array().to_vec().into();
    }
    let stored = Character::new(model.read(), None).unwrap();
    let assert_alike = |a: &[Transform], b: &[Transform], case: &str| {
        let apart = a.iter().zip(b).map(|(a, b)| degrees_apart(a.rotation, b.rotation)).fold(0.0, f32::max);
        assert!(apart < 0.5, "{case}: {apart}°");
    };
    // The avatar has neither fingers nor eyes, so those are to be as they were bound.
    let (avatar, walk) = through("walk.anim", &MANNEQUIN, own_clip("Walk"));
    let [plain, posed] = [&*MANNEQUIN, &stored].map(|onto| poses(onto, &retarget(&walk, &avatar, onto)));
    assert_alike(&plain[20], &posed[20], "as a target");

    let (doll, shown) = (Doll::new().squat().character(), stored.scene().skeleton.rest_pose());
    let [plain, posed] = [&*MANNEQUIN, &stored].map(|from| clip_of(from, 2, |_, pose| pose.copy_from_slice(&shown)));
    let on_doll = |(from, clip): (Character, Clip)| poses(&doll, &retarget(&clip, &from, &doll)).remove(0);
    assert_alike(
        &on_doll((MANNEQUIN.clone(), plain.clone())),
        &on_doll((stored.clone(), posed.clone())),
        "as a source",
    );
    for name in ["a.bvh", "a.vrma", "a.anim"] {
        assert_alike(&on_doll(through(name, &MANNEQUIN, &plain)), &on_doll(through(name, &stored, &posed)), name);
    }
}
