//! The same drag on skeletons that differ in units, axes and helper bones.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3, vec3};
use spring_rig::{Ball, Bone, Hints, Joint, Puppet, Rig, RigDef, Skeleton, Transform};

use super::dummy::{Dummy, FRAME, MM, degrees_between, most_moved, most_turned};
use crate::doll::{Build, Doll};

fn reach(doll: &Doll, stage: Transform) -> Dummy {
    let mut actor = Dummy::of(doll, stage);
    let [left, up, forward] = actor.rig.axes().map(Vec3::from);
    let target = actor.at(Ball::LeftWrist) + (0.2 * up + 0.25 * forward - 0.25 * left) * actor.rig.height();
    actor.drag(Ball::LeftWrist, target, 1.0);
    actor.wait(1.0);
    assert!(actor.at(Ball::LeftWrist).distance(target) < 0.0003 * actor.rig.height());
    actor
}

#[test]
fn scale_and_axes_of_the_armature_change_no_local_rotation() {
    let doll = Doll::new("Mixamo", &Build::adult());
    let rotations = |actor: &Dummy| -> Vec<Quat> {
        actor.pose[..doll.nodes.len()].iter().map(|bone| Quat::from_array(bone.rotation)).collect()
    };
    let plain = rotations(&reach(&doll, Transform::IDENTITY));
    for scale in [0.01, 1.0, 100.0] {
        for turn in [Quat::IDENTITY, Quat::from_rotation_x(FRAC_PI_2), Quat::from_rotation_y(2.0)] {
            let actor = reach(&doll, Transform { scale: [scale; 3], rotation: turn.into(), ..Transform::IDENTITY });
            assert!(most_turned(&plain, &rotations(&actor)) < 0.05);
            assert!(actor.pose.iter().zip(&actor.base).all(|(pose, base)| pose.scale == base.scale));
        }
    }
}

#[test]
fn a_left_handed_host_gets_the_same_motion_in_its_own_terms() {
    let mut doll = Doll::new("Unreal", &Build::adult());
    // A straight knee would magnify the rounding of the conversion.
    for hip in [Joint::LeftHip as usize, Joint::RightHip as usize] {
        (hip..)
            .zip([-0.2, 0.4, -0.2])
            .for_each(|(joint, angle)| doll.turn(Joint::ALL[joint], Quat::from_rotation_x(angle)));
    }
    doll.jumble(&mut fastrand::Rng::with_seed(5));
    let ours = doll.skeleton(Transform::IDENTITY);
    // Exchanging y and z makes Z up and the axes left-handed; the unit is the centimetre.
    let point = |[x, y, z]: [f32; 3]| [x, z, y].map(|metres| 100.0 * metres);
    let rotation = |[x, y, z, w]: [f32; 4]| [-x, -z, -y, w];
    let bone = |bone: &Bone| {
        let rest = Transform { rotation: rotation(bone.rest.rotation), ..Transform::at(point(bone.rest.translation)) };
        Bone { rest, ..bone.clone() }
    };
    let theirs = Skeleton::new(ours.bones().iter().map(bone).collect()).unwrap();

    let play = |skeleton: &Skeleton, left_handed: bool| {
        let mut hints = Hints::default();
        (hints.left_handed, hints.up) = (left_handed, Some(if left_handed { Vec3::Z } else { Vec3::Y }.into()));
        let found = RigDef::find(skeleton, &hints).unwrap();
        assert_eq!(found.warnings, [""; 0]);
        let rig = Rig::new(&found.definition).unwrap();
        let (mut puppet, base, mut pose) = (Puppet::new(&rig), skeleton.rest_pose(), skeleton.rest_pose());
        let [left, up, forward] = rig.axes().map(Vec3::from);
        let target =
            Vec3::from(rig.ball(&base, Ball::LeftFingertip)) + (0.1 * up + 0.2 * forward - 0.2 * left) * rig.height();
        let nod = Quat::from_axis_angle(rig.joint_axes(&base, Joint::Head)[1].into(), 0.3);
        puppet.pull(Ball::LeftFingertip, target.into()).unwrap();
        puppet.turn(Joint::Head, (nod * Quat::from_array(rig.orientation(&base, Joint::Head))).into()).unwrap();
        (0..120).for_each(|_| puppet.step(FRAME, &base, &mut pose).unwrap());
        puppet.shove(Ball::Chest, (20.0 * forward).into()).unwrap();
        (0..8).for_each(|_| puppet.step(FRAME, &base, &mut pose).unwrap());
        rig.balls(&pose)
    };
    let apart = most_moved(&play(&ours, false).map(|ball| point(ball).into()), &play(&theirs, true).map(Vec3::from));
    assert!(apart < 0.01, "{apart} cm");
}

#[test]
fn an_arm_bends_at_its_elbow_and_not_at_its_twist_bones() {
    let build = Build::adult();
    let mut doll = Doll::new("Mixamo", &build);
    let mut twist_bones = Vec::new();
    for (above, below, place) in
        [("shoulder", Joint::LeftElbow, "shoulder~elbow"), ("elbow", Joint::LeftWrist, "elbow~wrist")]
    {
        doll.add(&format!("={above} > Twist@{place}"), &build);
        twist_bones.push(doll.nodes.len() - 1);
        let below = doll.node_of(below);
        doll.nodes[below].parent = twist_bones.last().copied();
    }
    let mut actor = Dummy::of(&doll, Transform::IDENTITY);
    let target = actor.at(Ball::LeftShoulder) + vec3(0.08, 0.0, 0.15);
    actor.drag(Ball::LeftWrist, target, 1.0);
    let forearm = (actor.at(Ball::LeftWrist) - actor.at(Ball::LeftElbow)).normalize();
    let rolled = Quat::from_axis_angle(forearm, 1.0) * actor.orientation(Joint::LeftWrist);
    actor.puppet.turn(Joint::LeftWrist, rolled.into()).unwrap();
    actor.wait(1.0);

    assert!(actor.at(Ball::LeftWrist).distance(target) < 0.5 * MM);
    let [upper, lower] = [0, 1].map(|twist| Quat::from_array(actor.pose[twist_bones[twist]].rotation));
    assert_eq!(upper, Quat::IDENTITY);
    let bone = Vec3::from(actor.base[doll.node_of(Joint::LeftWrist)].translation).normalize();
    assert!((lower * bone).distance(bone).to_degrees() < 0.1);
    assert!((20.0..35.0).contains(&degrees_between(lower, Quat::IDENTITY)), "it takes half of the roll");
}

#[test]
fn a_long_spine_shares_its_bend_and_the_hand_still_arrives() {
    let doll = Doll::new("Unreal", &Build::adult());
    let mut actor = Dummy::of(&doll, Transform::IDENTITY);
    let target = vec3(0.1, 0.8, 0.65);
    actor.drag(Ball::LeftWrist, target, 1.0);
    actor.wait(1.0);
    assert!(actor.at(Ball::LeftWrist).distance(target) < 0.5 * MM);
    let spine = doll.nodes.iter().zip(&actor.pose).filter(|(node, _)| node.name.starts_with("spine"));
    assert!(
        spine.filter(|(_, bone)| degrees_between(Quat::from_array(bone.rotation), Quat::IDENTITY) > 1.0).count() >= 3
    );
}

#[test]
fn a_clip_that_scales_bones_unevenly_is_grabbed_with_no_pop() {
    let mut actor = Dummy::adult();
    actor.stride(0.4);
    let map = actor.rig.definition().map;
    actor.base[map[Joint::Torso].unwrap()].scale = [1.1, 0.9, 1.05];
    actor.base[map[Joint::RightWrist].unwrap()].scale = [0.0; 3];
    actor.step(FRAME);
    let before: Vec<Vec3> = actor.matrices().iter().map(|bone| bone.w_axis.truncate()).collect();
    actor.pull(Ball::LeftWrist, actor.at(Ball::LeftWrist));
    actor.wait(0.5);
    let after: Vec<Vec3> = actor.matrices().iter().map(|bone| bone.w_axis.truncate()).collect();
    assert!(most_moved(&before, &after) < 0.1 * MM);
}
