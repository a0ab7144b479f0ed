//! Up, the standing pose, the tips and the floor.

use std::f32::consts::{FRAC_PI_2, PI};

use fastrand::Rng;
use glam::{Quat, Vec3};
use spring_rig::{Ball, Found, Hints, Joint, Refusal, Rig, RigDef, Skeleton, Transform};

use crate::doll::{Build, Doll, all_conventions, any_rotation};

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
    for (convention, _) in all_conventions() {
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
fn a_collapsed_skeleton_with_no_other_pose_is_told_to_give_one() {
    for convention in ["Bandai Namco", "100STYLE", "Mixamo", "Unity"] {
        for up in [None, Some([0.0, 1.0, 0.0])] {
            let (doll, skeleton) = collapsed(convention);
            let mut hints = Hints::default();
            hints.up = up;
            let refusal = RigDef::find(&skeleton, &hints).map(|found| found.warnings).unwrap_err();
            assert_eq!(refusal.reason, Refusal::Collapsed, "{convention}");
            assert!(refusal.to_string().contains("give a bind pose, or frames"));
            hints.bind_pose = Some(doll.pose(HERE));
            check_stands(&RigDef::find(&skeleton, &hints).unwrap(), Vec3::Y, convention);
        }
    }
}

#[test]
fn a_skeleton_with_no_offsets_or_only_those_of_its_limbs_is_collapsed_too() {
    let doll = Doll::new("Mixamo", &Build::adult());
    let kept = [Joint::Pelvis, Joint::LeftShoulder, Joint::RightShoulder, Joint::LeftHip, Joint::RightHip];
    for share in [0.0, 1.0] {
        let mut bones = doll.skeleton(HERE).bones().to_vec();
        for (bone, node) in bones.iter_mut().zip(&doll.nodes) {
            let (offset, is_kept) =
                (Vec3::from(bone.rest.translation), node.joint.is_some_and(|it| kept.contains(&it)));
            bone.rest.translation = (share * if is_kept { offset } else { Vec3::X * offset.length() }).into();
        }
        let found = RigDef::find(&Skeleton::new(bones).unwrap(), &Hints::default());
        assert_eq!(found.map(|found| found.warnings).unwrap_err().reason, Refusal::Collapsed, "{share}");
    }
}

#[test]
fn a_bind_pose_of_another_size_is_not_believed() {
    let standing = jumbled("Mixamo");
    for scale in [0.01, 100.0] {
        let mut hints = standing.hints();
        hints.bind_pose = Some(standing.pose(Transform { scale: [scale; 3], ..HERE }));
        check_stands(&RigDef::find(&leaping(&standing).skeleton(HERE), &hints).unwrap(), Vec3::Y, "scaled");
    }
}

#[test]
fn a_character_stored_in_a_stance_is_measured_as_it_was_bound_and_shown_as_it_is_stored() {
    let turns = [(Joint::Head, Vec3::Y * 0.6), (Joint::Torso, Vec3::X * 0.25), (Joint::LeftAnkle, Vec3::Y * 0.3)];
    for convention in ["Mixamo", "Character Creator", "Rigify, deforming bones"] {
        for ((joint, turn), yaw) in turns.into_iter().flat_map(|turn| [(turn, 0.0), (turn, 2.0)]) {
            let (bound, stage) =
                (jumbled(convention), Transform { rotation: Quat::from_rotation_y(yaw).into(), ..HERE });
            let mut stored = bound.clone();
            stored.turn(joint, Quat::from_scaled_axis(turn));
            stored.turn(Joint::Pelvis, Quat::from_rotation_y(0.3));
            let mut hints = bound.hints();
            hints.bind_pose = Some(bound.pose(stage));
            let found = RigDef::find(&stored.skeleton(stage), &hints).unwrap();
            let forward = Vec3::from(Rig::new(&found.definition).unwrap().axes()[2]);
            assert!(forward.distance(Quat::from_rotation_y(yaw + 0.3) * Vec3::Z) < 1e-4, "{convention}: {forward}");
            let rig = Rig::new(found.as_bound.as_ref().unwrap()).unwrap();
            let [measured, wanted] = [&rig.definition().standing, &bound.pose(stage)].map(|pose| rig.balls(pose));
            let off = measured.iter().zip(wanted).map(|(a, b)| Vec3::from(*a).distance(b.into())).fold(0.0, f32::max);
            assert!(off < 1e-4, "{convention}, {joint}, {yaw}: {off}");
            assert_eq!(found.still_pose, stored.pose(stage));
        }
    }
}

#[test]
fn a_bind_pose_in_a_space_of_its_own_stands_where_the_rest_pose_does() {
    let doll = jumbled("Mixamo");
    let tipped = Transform { rotation: Quat::from_rotation_x(FRAC_PI_2).into(), ..HERE };
    for space in [Transform::at([0.0, -0.08, 0.0]), Transform::at([0.5, 0.0, 0.0]), tipped] {
        let mut hints = doll.hints();
        (hints.bind_pose, hints.frames) = (Some(doll.pose(space)), march(&doll, 0.0, Transform::at([0.0, 0.0, 0.1])));
        let rig = Rig::new(&RigDef::find(&doll.skeleton(HERE), &hints).unwrap().definition).unwrap();
        let [measured, wanted] = [&rig.definition().standing, &doll.pose(HERE)].map(|pose| rig.balls(pose));
        let off = measured.iter().zip(wanted).map(|(a, b)| Vec3::from(*a).distance(b.into())).fold(0.0, f32::max);
        assert!(off < 1e-4, "{space:?}: {off}");
    }
}

#[test]
fn a_t_pose_is_kept_over_a_bind_pose_that_is_less_plain() {
    let rest = jumbled("Mixamo");
    let (mut a_pose, mut in_action) = (rest.clone(), rest.clone());
    a_pose.turn(Joint::LeftShoulder, Quat::from_rotation_z(-0.7));
    a_pose.turn(Joint::RightShoulder, Quat::from_rotation_z(0.7));
    in_action.turn(Joint::RightElbow, Quat::from_rotation_y(1.2));
    for bound in [a_pose, in_action] {
        let mut hints = rest.hints();
        hints.bind_pose = Some(bound.pose(HERE));
        assert_eq!(RigDef::find(&rest.skeleton(HERE), &hints).unwrap().definition.standing, rest.pose(HERE));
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
