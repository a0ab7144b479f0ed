//! What rests on the floor or on the body still does on a character of another build.

use std::f32::consts::{FRAC_PI_2, PI};
use std::sync::LazyLock;

use glam::{Quat, Vec3};
use humanoid::HumanBone::{self, *};
use humanoid::HumanPose;
use rig_io::{Character, Clip, retarget};
use spring_rig::{Ball, Joint, Transform};

use crate::characters::{MANNEQUIN, figure, node_of};
use crate::doll::{Doll, degrees_apart};
use crate::human_poses::posed;
use crate::retargeting::{clip_of, through};
use crate::soles::poses;

/// The mannequin's skeleton, in a trunk and a head that are twice as deep.
static STOUT: LazyLock<Character> = LazyLock::new(|| {
    let mut model = figure();
    let primitives =
        model.json["meshes"].as_array().unwrap().iter().flat_map(|mesh| mesh["primitives"].as_array().unwrap());
    for primitive in primitives {
        let accessor = &model.json["accessors"][primitive["attributes"]["POSITION"].as_u64().unwrap() as usize];
        let view = &model.json["bufferViews"][accessor["bufferView"].as_u64().unwrap() as usize];
        let [start, length] = ["byteOffset", "byteLength"].map(|field| view[field].as_u64().unwrap_or(0) as usize);
        for vertex in model.binary[start..][..length].chunks_exact_mut(12) {
            let [x, y, z] = [0, 4, 8].map(|at| f32::from_le_bytes(vertex[at..at + 4].try_into().unwrap()));
            if y > 0.95 && x.abs() < 0.2 {
                vertex[8..].copy_from_slice(&(2.0 * z).to_le_bytes());
            }
        }
    }
    Character::new(model.read(), None).unwrap()
});

/// Turns of the trunk's bones and the left side's, which the right mirrors.
type Turns<'a> = &'a [(HumanBone, Vec3)];

const fn pitch(radians: f32) -> Vec3 {
    Vec3::new(radians, 0.0, 0.0)
}

const fn yaw(radians: f32) -> Vec3 {
    Vec3::new(0.0, radians, 0.0)
}

const fn roll(radians: f32) -> Vec3 {
    Vec3::new(0.0, 0.0, radians)
}

const ARMS_DOWN: (HumanBone, Vec3) = (LeftUpperArm, roll(-1.3));
const PALMS_FLAT: (HumanBone, Vec3) = (LeftHand, roll(FRAC_PI_2));
const ON_THE_BACK: Turns = &[(Hips, pitch(-FRAC_PI_2)), ARMS_DOWN];
const KNEELING: Turns = &[(LeftLowerLeg, pitch(1.6)), (LeftFoot, pitch(1.1)), ARMS_DOWN];
const PUSH_UP: Turns = &[(Hips, pitch(1.45)), (LeftUpperArm, yaw(-FRAC_PI_2)), PALMS_FLAT];
const HANDSTAND: Turns = &[(Hips, pitch(PI)), (LeftUpperArm, roll(FRAC_PI_2)), PALMS_FLAT];
const DOWN: [(&str, Turns); 8] = [
    ("on the back", ON_THE_BACK),
    ("on the face", &[(Hips, pitch(FRAC_PI_2)), (LeftFoot, pitch(1.2)), ARMS_DOWN]),
    ("on the side", &[(Hips, roll(1.5)), (LeftUpperArm, yaw(-FRAC_PI_2))]),
    ("kneeling", KNEELING),
    ("sitting", &[(LeftUpperLeg, pitch(-FRAC_PI_2)), (LeftUpperArm, yaw(-FRAC_PI_2))]),
    (
        "on all fours",
        &[
            (Hips, pitch(1.6)),
            (LeftUpperLeg, pitch(-1.6)),
            (LeftLowerLeg, pitch(1.6)),
            (LeftFoot, pitch(1.1)),
            (LeftUpperArm, yaw(-FRAC_PI_2)),
            PALMS_FLAT,
        ],
    ),
    ("in a push-up", PUSH_UP),
    ("in a handstand", HANDSTAND),
];

/// How far a joint's capsule is above the floor.
fn clearance(character: &Character, pose: &[Transform], joint: Joint) -> f32 {
    let clear = |it: spring_rig::Capsule| it.ends[0][1].min(it.ends[1][1]) - it.radius - character.rig().floor();
    character.rig().capsules(pose)[joint as usize].map_or(f32::INFINITY, clear)
}

fn lowest(character: &Character, pose: &[Transform]) -> f32 {
    Joint::ALL.into_iter().map(|joint| clearance(character, pose, joint)).fold(f32::INFINITY, f32::min)
}

/// With `share` of these turns, and the pelvis where it stands.
fn turned(character: &Character, turns: Turns, share: f32) -> Vec<Transform> {
    let mut human = HumanPose::default();
    for &(bone, turn) in turns {
        human[bone.opposite()] = Quat::from_scaled_axis(share * turn * Vec3::new(1.0, -1.0, -1.0)).into();
        human[bone] = Quat::from_scaled_axis(share * turn).into();
    }
    posed(character, &human)
}

/// From the T-pose into these turns over a second and a half, by a hop, and then on the floor for half a second.
fn going_into(character: &Character, turns: Turns) -> Clip {
    let drop = lowest(character, &turned(character, turns, 1.0));
    clip_of(character, 121, |share, pose| {
        let share = (1.0 - (PI * (share / 0.75).min(1.0)).cos()) / 2.0;
        pose.copy_from_slice(&turned(character, turns, share));
        pose[node_of(Joint::Pelvis)].translation[1] += 0.4 * (PI * share).sin() - share * drop;
    })
}

fn at_the_end(turns: Turns, from: &Character, onto: &Character) -> Vec<Transform> {
    poses(onto, &retarget(&going_into(from, turns), from, onto)).pop().unwrap()
}

fn ball(character: &Character, pose: &[Transform], ball: Ball) -> Vec3 {
    character.rig().ball(pose, ball).into()
}

/// The most that a ball's step changes from one frame to the next.
fn jolt(character: &Character, frames: &[Vec<Transform>]) -> f32 {
    let balls: Vec<_> = frames.iter().map(|pose| character.rig().balls(pose).map(Vec3::from)).collect();
    let changes =
        balls.windows(3).flat_map(|at| (0..Joint::ALL.len()).map(|it| at[0][it] - 2.0 * at[1][it] + at[2][it]));
    changes.map(Vec3::length).fold(0.0, f32::max)
}

#[test]
fn a_body_that_goes_down_meets_its_own_floor_with_no_pop() {
    let squat = Doll::new().squat().character();
    for (case, (from, onto)) in
        [(&*MANNEQUIN, &*STOUT), (&STOUT, &MANNEQUIN), (&STOUT, &squat), (&squat, &STOUT)].into_iter().enumerate()
    {
        for (name, turns) in DOWN {
            let clip = going_into(from, turns);
            let frames = poses(onto, &retarget(&clip, from, onto));
            let height = lowest(onto, &frames[120]);
            // A capsule is rounder than the hand or the knee that it stands for.
            assert!(height.abs() < 0.025, "case {case}, {name}: {height} m above the floor");
            let (before, after) = (jolt(from, &poses(from, &clip)), jolt(onto, &frames));
            assert!(after < before + 0.025, "case {case}, {name}: a jolt of {before} m became {after} m");
        }
    }
}

#[test]
fn every_part_that_bore_on_the_floor_still_does() {
    let squat = Doll::new().squat().character();
    let cases: [(Turns, &Character, &[Joint]); 4] = [
        (ON_THE_BACK, &STOUT, &[Joint::Chest, Joint::Head]),
        (KNEELING, &squat, &[Joint::LeftKnee, Joint::RightKnee]),
        (PUSH_UP, &squat, &[Joint::LeftWrist, Joint::RightWrist, Joint::LeftAnkle]),
        (HANDSTAND, &squat, &[Joint::LeftWrist, Joint::RightWrist]),
    ];
    for (turns, onto, joints) in cases {
        let (given, pose) =
            (poses(&MANNEQUIN, &going_into(&MANNEQUIN, turns)).pop().unwrap(), at_the_end(turns, &MANNEQUIN, onto));
        for &joint in joints {
            let (before, after) = (clearance(&MANNEQUIN, &given, joint), clearance(onto, &pose, joint));
            assert!(before < 0.05 && (-0.02..before + 0.02).contains(&after), "{joint}: {before} m became {after} m");
        }
    }
}

#[test]
fn hands_stay_put_through_push_ups_that_still_loop() {
    let (top, squat) =
        (poses(&MANNEQUIN, &going_into(&MANNEQUIN, PUSH_UP)).pop().unwrap(), Doll::new().squat().character());
    // The body rocks over its straight arms, about the left wrist.
    let wrist = ball(&MANNEQUIN, &top, Ball::LeftWrist);
    let clip = clip_of(&MANNEQUIN, 121, |share, pose| {
        pose.copy_from_slice(&top);
        let (rock, pelvis) = (Quat::from_rotation_x(0.4 * (2.0 * PI * share).sin()), node_of(Joint::Pelvis));
        for shoulder in [Joint::LeftShoulder, Joint::RightShoulder].map(node_of) {
            pose[shoulder].rotation = (rock * Quat::from_array(pose[shoulder].rotation)).into();
        }
        for wrist in [Joint::LeftWrist, Joint::RightWrist] {
            let [flat, now] = [&top[..], pose].map(|pose| Quat::from_array(MANNEQUIN.rig().orientation(pose, wrist)));
            let rotation = &mut pose[node_of(wrist)].rotation;
            *rotation = (Quat::from_array(*rotation) * now.inverse() * flat).into();
        }
        let slid = ball(&MANNEQUIN, pose, Ball::LeftWrist) - wrist;
        pose[pelvis].translation = (Vec3::from(pose[pelvis].translation) - slid).into();
    });
    let frames = poses(&squat, &retarget(&clip, &MANNEQUIN, &squat));
    let wrist = |pose: &Vec<Transform>| ball(&squat, pose, Ball::LeftWrist).with_y(0.0);
    let slide = frames.iter().map(|pose| wrist(pose).distance(wrist(&frames[0]))).fold(0.0, f32::max);
    assert!(slide < 0.01, "{slide} m");
    let gap =
        frames[0].iter().zip(&frames[120]).map(|(a, b)| degrees_apart(a.rotation, b.rotation)).fold(0.0, f32::max);
    assert!(gap < 0.5, "{gap}°");
}

#[test]
fn a_swimmer_is_not_lifted_out_of_the_water() {
    let lying = poses(&MANNEQUIN, &going_into(&MANNEQUIN, ON_THE_BACK)).pop().unwrap();
    let clip = clip_of(&MANNEQUIN, 2, |_, pose| {
        pose.copy_from_slice(&lying);
        pose[node_of(Joint::Pelvis)].translation[1] = -0.5;
    });
    let pose = poses(&STOUT, &retarget(&clip, &MANNEQUIN, &STOUT)).remove(0);
    assert!((ball(&STOUT, &pose, Ball::Pelvis).y + 0.5).abs() < 0.005);
}

#[test]
fn second_life_s_avatar_lies_on_its_own_floor() {
    let (avatar, clip) = through("down.anim", &STOUT, &going_into(&STOUT, ON_THE_BACK));
    let height = lowest(&avatar, &poses(&avatar, &clip).pop().unwrap());
    assert!(height.abs() < 0.04, "{height} m");
}

#[test]
fn hands_that_meet_do_so_on_broader_shoulders() {
    let mut broad = Doll::new();
    broad
        .points
        .iter_mut()
        .filter(|point| point.y > 1.3 && point.x.abs() > 0.12)
        .for_each(|point| point.x += 0.08 * point.x.signum());
    let (broad, clap): (_, Turns) = (broad.character(), &[(LeftUpperArm, yaw(-1.2)), (LeftLowerArm, yaw(-1.15))]);
    let apart = |who: &Character, pose: &[Transform]| {
        ball(who, pose, Ball::LeftWrist).distance(ball(who, pose, Ball::RightWrist))
    };
    let before = apart(&MANNEQUIN, &poses(&MANNEQUIN, &going_into(&MANNEQUIN, clap)).pop().unwrap());
    let after = apart(&broad, &at_the_end(clap, &MANNEQUIN, &broad));
    assert!(before < 0.25 && (after - before).abs() < 0.015, "{before} m became {after} m");
}

#[test]
fn hands_that_rest_on_the_chest_rest_on_a_deeper_or_a_flatter_one() {
    let gap = |who: &Character, pose: &[Transform]| {
        let [hand, chest] =
            [Joint::LeftWrist, Joint::Chest].map(|joint| who.rig().capsules(pose)[joint as usize].unwrap());
        let along = |it: spring_rig::Capsule, share: f32| Vec3::from(it.ends[0]).lerp(it.ends[1].into(), share);
        let distances = (0..=20).map(|step| along(hand, 0.4).distance(along(chest, step as f32 / 20.0)));
        distances.fold(f32::INFINITY, f32::min) - chest.radius - hand.radius
    };
    let squat = Doll::new().squat().character();
    // The swing of the arms at which the hands just touch.
    let folded = |swing: f32| [(LeftUpperArm, Vec3::new(0.0, -swing, -0.45)), (LeftLowerArm, yaw(-2.55))];
    let miss = |swing: &f32| gap(&squat, &turned(&squat, &folded(*swing), 1.0)).abs();
    let swing = (40..115).map(|step| step as f32 / 50.0).min_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap();
    assert!(miss(&swing) < 0.02, "{} m at {swing}", miss(&swing));
    for onto in [&*MANNEQUIN, &*STOUT] {
        let after = gap(onto, &at_the_end(&folded(swing), &squat, onto));
        assert!(after.abs() < 0.03, "{after} m");
    }
}
