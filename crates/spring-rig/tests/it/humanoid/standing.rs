//! Up, the standing pose, the tips and the floor.

use std::f32::consts::{FRAC_PI_2, PI};

use fastrand::Rng;
use glam::{Quat, Vec3};
use spring_rig::{Ball, Found, Hints, Joint, Rig, RigDef, Skeleton, Transform};

use crate::doll::{Build, Doll, any_rotation, conventions};

const HERE: Transform = Transform::IDENTITY;

fn jumbled(convention: &str) -> Doll {
    let mut doll = Doll::new(convention, &Build::adult());
    doll.jumble(&mut Rng::with_seed(7));
    doll
}

/// Knees up, toes pointed and arms overhead.
fn leaping(standing: &Doll) -> Doll {
    let mut doll = standing.clone();
    for (joint, angle) in
        [(Joint::LeftAnkle, 0.7), (Joint::LeftKnee, 1.7), (Joint::LeftHip, -1.3), (Joint::RightKnee, 1.2)]
    {
        doll.turn(joint, Quat::from_rotation_x(angle));
    }
    doll.turn(Joint::LeftElbow, Quat::from_rotation_y(-1.0));
    doll.turn(Joint::LeftShoulder, Quat::from_rotation_z(1.2));
    doll.turn(Joint::Pelvis, Quat::from_rotation_x(0.3));
    doll.nodes.iter_mut().for_each(|node| node.at.y += 0.5);
    doll
}

/// A march on the spot with swinging, bending arms, whose elbows point down by `roll`.
fn march(standing: &Doll, roll: f32, stage: Transform) -> Vec<Vec<Transform>> {
    let frame = |frame: usize| {
        let (mut doll, swing) = (standing.clone(), (frame as f32 * 0.3).sin());
        let (hip, knee) =
            if swing > 0.0 { (Joint::LeftHip, Joint::LeftKnee) } else { (Joint::RightHip, Joint::RightKnee) };
        doll.turn(knee, Quat::from_rotation_x(1.2 * swing.abs()));
        doll.turn(hip, Quat::from_rotation_x(-0.8 * swing.abs()));
        for (shoulder, elbow, sign) in
            [(Joint::LeftShoulder, Joint::LeftElbow, -1.0), (Joint::RightShoulder, Joint::RightElbow, 1.0)]
        {
            doll.turn(elbow, Quat::from_axis_angle(Quat::from_rotation_x(-roll) * Vec3::Y, sign * (0.8 + 0.5 * swing)));
            doll.turn(shoulder, Quat::from_rotation_x(0.4 * swing) * Quat::from_rotation_z(1.3 * sign));
        }
        doll.pose(stage)
    };
    (0..42).map(frame).collect()
}

/// Checks that the rig stands upright, as tall as the adult's bones allow, and returns it.
#[track_caller]
fn check_stands(found: &Found, up: Vec3, case: &str) -> Rig {
    let rig = Rig::new(&found.definition).unwrap();
    let at = |ball| Vec3::from(rig.ball(&found.definition.standing, ball));
    assert!(Vec3::from(rig.axes()[1]).distance(up) < 1e-4, "{case}: up is {:?}", rig.axes()[1]);
    for (low, high) in
        [(Ball::LeftAnkle, Ball::LeftHip), (Ball::RightAnkle, Ball::RightHip), (Ball::Pelvis, Ball::Head)]
    {
        let lean = (at(high) - at(low)).angle_between(up).to_degrees();
        assert!(lean < 5.0, "{case}: {low} to {high} leans {lean}°");
    }
    let foot = at(Ball::LeftToe) - at(Ball::LeftAnkle);
    assert!(foot.normalize().dot(rig.axes()[2].into()) > 0.8, "{case}: the foot points along {foot}");
    assert!((rig.height() - 1.75).abs() < 0.07, "{case}: height {}", rig.height());
    rig
}

#[test]
fn a_standing_rest_pose_is_used_as_it_is() {
    for (convention, _) in conventions() {
        let doll = jumbled(convention);
        let found = RigDef::find(&doll.skeleton(HERE), &doll.hints()).unwrap();
        assert_eq!(found.definition.standing, doll.pose(HERE), "{convention}");
        check_stands(&found, Vec3::Y, convention);
    }
}

#[test]
fn tips_are_at_the_markers() {
    let (doll, build) = (jumbled("Mixamo"), Build::adult());
    let rig = Rig::new(&RigDef::find(&doll.skeleton(HERE), &doll.hints()).unwrap().definition).unwrap();
    for (ball, place) in [(Ball::HeadTop, "crown"), (Ball::LeftFingertip, "tip"), (Ball::LeftToe, "toe")] {
        assert!(Vec3::from(rig.ball(&doll.pose(HERE), ball)).distance(build.at(place)) < 1e-4, "{ball}");
    }
    assert!(rig.floor().abs() < 1e-4);
}

#[test]
fn a_leaping_character_is_measured_in_its_bind_pose_or_a_clip_or_else_straightened() {
    for convention in ["Mixamo", "Unreal", "Feet on the root", "Rigify, deforming bones", "French"] {
        let standing = jumbled(convention);
        let skeleton = leaping(&standing).skeleton(HERE);
        let [mut bound, mut animated, bare] = [(); 3].map(|()| standing.hints());
        bound.bind_pose = Some(standing.pose(HERE));
        animated.frames = march(&standing, 0.0, HERE);
        for (hints, source) in [(bound, "bind pose"), (animated, "frame"), (bare, "straightened")] {
            let (found, case) = (RigDef::find(&skeleton, &hints).unwrap(), format!("{convention}, {source}"));
            let rig = check_stands(&found, Vec3::Y, &case);
            assert!(rig.axes()[2][2] > 0.99, "{case}: faces {:?}", rig.axes()[2]);
            assert!(source == "straightened" || rig.floor().abs() < 0.03, "{case}: floor {}", rig.floor());
            assert!(found.warnings.concat().contains(source), "{case}: {:?}", found.warnings);
        }
    }
}

#[test]
fn a_character_lying_any_way_round_is_stood_up() {
    let doll = jumbled("Mixamo");
    let mut rng = Rng::with_seed(3);
    let quarter_turns =
        [Quat::from_rotation_x(FRAC_PI_2), Quat::from_rotation_x(-FRAC_PI_2), Quat::from_rotation_z(PI)];
    let toppled = std::iter::repeat_with(|| any_rotation(&mut rng)).filter(|turn| (*turn * Vec3::Y).y < 0.7);
    for rotation in quarter_turns.into_iter().chain(toppled.take(30)) {
        let skeleton = doll.skeleton(Transform { rotation: rotation.into(), ..HERE });
        check_stands(&RigDef::find(&skeleton, &doll.hints()).unwrap(), Vec3::Y, &rotation.to_string());
    }
}

/// As some capture tools write it: every bone along its own x axis, so that with no rotations the body is a line.
fn collapsed(convention: &str) -> (Doll, Skeleton) {
    let mut doll = Doll::new(convention, &Build::adult());
    for child in (0..doll.nodes.len()).rev() {
        let Some(parent) = doll.nodes[child].parent else { continue };
        let along = (doll.nodes[child].at - doll.nodes[parent].at).normalize();
        doll.nodes[parent].orientation = Quat::from_rotation_arc(Vec3::X, along);
    }
    let mut bones = doll.skeleton(HERE).bones().to_vec();
    bones.iter_mut().for_each(|bone| bone.rest.rotation = HERE.rotation);
    (doll, Skeleton::new(bones).unwrap())
}

#[test]
fn a_collapsed_capture_takes_its_up_floor_and_stance_from_its_motion() {
    for convention in ["Bandai Namco", "100STYLE", "French"] {
        for up in [Vec3::Y, Vec3::Z] {
            let (doll, skeleton) = collapsed(convention);
            let stage =
                Transform { rotation: Quat::from_rotation_arc(Vec3::Y, up).into(), ..Transform::at((up * 3.0).into()) };
            let mut hints = Hints::default();
            hints.frames = march(&doll, 0.0, stage);
            let found = RigDef::find(&skeleton, &hints).unwrap();
            let rig = check_stands(&found, up, convention);
            assert_eq!(found.definition.map[Joint::LeftWrist], Some(doll.node_of(Joint::LeftWrist)), "{convention}");
            assert!((rig.floor() - 3.0).abs() < 0.03, "{convention}: floor {}", rig.floor());
        }
    }
}

#[test]
fn a_capture_is_z_up_if_it_stands_so_and_not_if_it_only_lies_along_z() {
    let doll = jumbled("100STYLE");
    let tipped =
        |translation| Transform { rotation: Quat::from_rotation_x(FRAC_PI_2).into(), ..Transform::at(translation) };
    for (stage, up) in [(tipped([0.0; 3]), Vec3::Z), (tipped([0.0, 0.1, -0.9]), Vec3::Y)] {
        let mut hints = Hints::default();
        hints.frames = march(&doll, 0.0, stage);
        check_stands(&RigDef::find(&doll.skeleton(HERE), &hints).unwrap(), up, "tipped");
    }
}

#[test]
fn a_capture_s_elbows_hinge_as_they_move() {
    let doll = jumbled("100STYLE");
    for roll in [0.0, 0.6, FRAC_PI_2] {
        let mut hints = Hints::default();
        hints.frames = march(&doll, roll, HERE);
        let rig = Rig::new(&RigDef::find(&doll.skeleton(HERE), &hints).unwrap().definition).unwrap();
        let frame = &hints.frames[5];
        for elbow in [Joint::LeftElbow, Joint::RightElbow] {
            let [shoulder, middle, wrist] =
                [0, 1, 2].map(|place| Vec3::from(rig.balls(frame)[elbow as usize - 1 + place]));
            let hinge = Vec3::from(rig.joint_axes(frame, elbow)[1]);
            let off = hinge.angle_between((middle - shoulder).cross(wrist - middle)).to_degrees();
            assert!(off < 6.0, "{elbow} rolled by {roll} is {off}° off its hinge");
        }
    }
}
