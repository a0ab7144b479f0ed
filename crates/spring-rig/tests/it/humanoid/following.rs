//! Skin on bones that hang from no joint, or from the wrong one, goes with the body.

use fastrand::Rng;
use glam::{Mat4, Quat, Vec3};
use spring_rig::{Ball, Follower, Joint, Puppet, Rig, RigDef, RigError, Transform};

use crate::doll::{Build, Doll, all_conventions};

const STAGE: Transform = Transform { scale: [0.01; 3], ..Transform::at([1.0, 0.0, 2.0]) };

fn rig_of(doll: &Doll) -> Rig {
    Rig::new(&RigDef::find(&doll.skeleton(STAGE), &doll.hints()).unwrap().definition).unwrap()
}

/// The pose after the body has been made to crouch, lean, and fold an arm.
fn wrung(rig: &Rig, base: &[Transform]) -> Vec<Transform> {
    let (metre, before) = (rig.height() / 1.75, rig.balls(base).map(Vec3::from));
    let pulls =
        [(Ball::Pelvis, [0.0, -0.3, -0.1]), (Ball::Head, [0.2, -0.4, 0.2]), (Ball::LeftWrist, [-0.3, -0.5, 0.4])];
    let (mut puppet, mut pose) = (Puppet::new(rig), base.to_vec());
    for frame in 1..=40 {
        for (ball, by) in pulls {
            puppet
                .pull(ball, (before[ball as usize] + Vec3::from(by) * metre * frame as f32 / 40.0).to_array())
                .unwrap();
        }
        puppet.step(1.0 / 60.0, base, &mut pose).unwrap();
    }
    pose
}

/// In metres, how far `bone` has moved in the frame of `carrier`, with a point 10 cm along each of its axes.
fn slip(rig: &Rig, poses: [&[Transform]; 2], bone: usize, carrier: usize) -> f32 {
    let [before, after] = poses.map(|pose| {
        let matrices = rig.definition().skeleton.scene_matrices(pose);
        Mat4::from_cols_array_2d(&matrices[carrier]).inverse() * Mat4::from_cols_array_2d(&matrices[bone])
    });
    let moved = |axis: Vec3| before.transform_point3(0.1 * axis).distance(after.transform_point3(0.1 * axis));
    Vec3::AXES.map(moved).into_iter().fold(0.0, f32::max)
}

#[test]
fn in_every_convention_all_the_skin_stays_on_its_part() {
    let mut failures = Vec::new();
    for (convention, _) in all_conventions() {
        let mut doll = Doll::new(convention, &Build::adult());
        doll.jumble(&mut Rng::with_seed(1));
        let (rig, base) = (rig_of(&doll), doll.pose(STAGE));
        let pose = wrung(&rig, &base);
        let origins = |pose: &[Transform]| {
            let matrices = rig.definition().skeleton.scene_matrices(pose);
            Vec::from_iter(matrices.iter().map(|matrix| Vec3::from_slice(&matrix[3]) / STAGE.scale[0]))
        };
        let (before, after) = (origins(&base), origins(&pose));
        let joints: Vec<usize> = Joint::ALL.into_iter().filter_map(|joint| rig.definition().map[joint]).collect();
        for (bone, node) in doll.nodes.iter().enumerate().filter(|(_, node)| node.weight > 0.0) {
            let apart = |at: &[Vec3], joint: usize| at[bone].distance(at[joint]);
            // A twist bone half way along is as near to one joint as to the next, and must keep to both.
            let nearest = joints.iter().map(|&joint| apart(&before, joint)).fold(f32::MAX, f32::min);
            let near = joints.iter().filter(|&&joint| apart(&before, joint) < nearest + 0.002);
            let off = near.map(|&joint| (apart(&after, joint) - apart(&before, joint)).abs()).fold(0.0, f32::max);
            failures.extend((off > 0.02).then(|| format!("{convention}: {} is {off} m off", node.name)));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_loose_bone_turns_with_the_part_that_it_is_on() {
    let cases = [
        (" > Hair@crown, Hair1@head, Hair2@neck, Hair3@chest", Joint::Head),
        (" > Teeth@neck~eye", Joint::Head),
        (" > Sword@knuckle, Blade@knuckle~pole", Joint::LeftWrist),
        (" > Toe@ball", Joint::LeftAnkle),
        (" > Pouch@hip~pelvis~pelvis", Joint::Pelvis),
        ("=elbow > Thumb@thumb", Joint::LeftWrist),
        ("=elbow > Palm@wrist~thumb~wrist, Index@knuckle", Joint::LeftWrist),
        ("=shoulder > L ForeTwist@elbow, L ForeTwist1@elbow~wrist", Joint::LeftElbow),
        ("=collar > Pad@shoulder", Joint::LeftCollar),
    ];
    for (chain, joint) in cases {
        let mut doll = Doll::new("Unity", &Build::adult());
        let first = doll.nodes.len();
        doll.add(chain, &Build::adult());
        let mut hints = doll.hints();
        hints.fixed.insert(Joint::LeftWrist, Some(doll.node_of(Joint::LeftWrist)));
        let rig = Rig::new(&RigDef::find(&doll.skeleton(STAGE), &hints).unwrap().definition).unwrap();
        let base = doll.pose(STAGE);
        let pose = wrung(&rig, &base);
        for bone in first..doll.nodes.len() {
            let slip = slip(&rig, [&base, &pose], bone, doll.node_of(joint));
            assert!(slip < 1e-3, "{chain}: {slip} m");
        }
    }
}

#[test]
fn skin_on_a_root_follows_and_the_joints_are_where_they_would_be_without_it() {
    let doll = Doll::new("Feet on the root", &Build::adult());
    let mut hints = doll.hints();
    hints.skin_weights[0] = 50.0;
    hints.skin_centres = vec![Some([0.0; 3]); doll.nodes.len()];
    hints.skin_centres[0] = Some([0.0, 0.95, -0.05]);
    let rig = Rig::new(&RigDef::find(&doll.skeleton(STAGE), &hints).unwrap().definition).unwrap();
    let base = doll.pose(STAGE);
    let (pose, plain) = (wrung(&rig, &base), wrung(&rig_of(&doll), &base));
    assert!(slip(&rig, [&base, &pose], 0, doll.node_of(Joint::Pelvis)) < 1e-3);
    for (ball, wanted) in rig.balls(&pose).into_iter().zip(rig.balls(&plain)) {
        assert!(Vec3::from(ball).distance(wanted.into()) < 1e-3 * rig.height());
    }
}

#[test]
fn a_pedestal_a_pet_and_a_neighbour_stay_where_they_are() {
    let build = Build::adult();
    let neighbour = all_conventions().find(|(title, _)| *title == "Rigify, deforming bones").unwrap().1;
    for (chains, aside) in
        [(" > Base@floor", 0.0), (" > Dog@knee, Paw@floor", 0.3), (" > Bird@head", 1.5), (neighbour, 0.5)]
    {
        let mut doll = Doll::new("Unreal", &build);
        let first = doll.nodes.len();
        doll.nodes[0].weight = 300.0;
        doll.add(chains, &build);
        doll.nodes[first..].iter_mut().for_each(|node| node.at.z += aside);
        let mut hints = doll.hints();
        hints
            .fixed
            .extend(doll.nodes[..first].iter().zip(0..).filter_map(|(node, bone)| Some((node.joint?, Some(bone)))));
        assert_eq!(RigDef::find(&doll.skeleton(STAGE), &hints).unwrap().definition.followers, [], "{chains}");
    }
}

#[test]
fn clothes_on_a_copy_of_the_skeleton_move_with_the_body() {
    let mut doll = Doll::new("Mixamo", &Build::adult());
    let count = doll.nodes.len();
    doll.add(all_conventions().next().unwrap().1, &Build::adult());
    let (rig, base) = (rig_of(&doll), doll.pose(STAGE));
    let pose = wrung(&rig, &base);
    for bone in (0..count).filter(|&bone| doll.nodes[bone].weight > 0.0) {
        let slip = slip(&rig, [&base, &pose], bone, bone + count);
        assert!(slip < 1e-3, "{}: {slip} m", doll.nodes[bone].name);
    }
}

#[test]
fn a_follower_keeps_what_the_base_pose_does_with_it() {
    let mut doll = Doll::new("Unity", &Build::adult());
    doll.add(" > Hat@crown", &Build::adult());
    let (rig, hat) = (rig_of(&doll), doll.nodes.len() - 1);
    (doll.nodes[hat].at.z, doll.nodes[hat].orientation) = (0.2, Quat::from_rotation_x(1.0));
    let base = doll.pose(STAGE);
    assert!(slip(&rig, [&base, &wrung(&rig, &base)], hat, doll.node_of(Joint::Head)) < 1e-3);
}

#[test]
fn a_follower_that_is_no_bone_is_refused() {
    let mut definition = rig_of(&Doll::new("Unity", &Build::adult())).definition().clone();
    definition.followers.push(Follower { bone: 999, leader: 1 });
    assert!(matches!(Rig::new(&definition), Err(RigError::UnknownFollower { bone: 999, .. })));
}
