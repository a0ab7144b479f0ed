//! The classic Second Life skeleton: 19 bones in a T-pose, in metres, with +X left, +Y up and +Z forward.

use glam::Vec3;
use spring_rig::{Ball, Bone, BoneMap, Joint, Rig, RigDef, Skeleton, Transform};

/// The figure's rig. Bone `i` is `Joint::ALL[i]`, and rests unturned.
pub fn rig() -> Rig {
    rig_with_legs(1.0)
}

/// The same from the hips up, with legs so many times as long.
pub(crate) fn rig_with_legs(length: f32) -> Rig {
    let offset = |ball: Ball| match ball {
        Ball::LeftKnee | Ball::LeftAnkle | Ball::RightKnee | Ball::RightAnkle => offset(ball) * length,
        _ => offset(ball),
    };
    let place = |joint: Joint| joint.lineage().map(|joint| offset(joint.ball())).sum::<Vec3>();
    let mut map = BoneMap::default();
    let bones = Joint::ALL.map(|joint| {
        map[joint] = Some(joint as usize);
        let parent = joint.parent().map(|parent| parent as usize);
        Bone { name: joint.name().to_owned(), parent, rest: Transform::at(offset(joint.ball()).into()) }
    });
    let mut definition = RigDef::new(Skeleton::new(bones.into()).expect("the joints form a tree"), map);
    definition.tips = Ball::TIPS.map(|tip| Some((place(tip.joint()) + offset(tip)).into()));
    Rig::new(&definition).expect("the figure is a humanoid")
}

/// Where a joint rests in the scene.
pub fn place(joint: Joint) -> Vec3 {
    offset(joint.ball()) + joint.parent().map_or(Vec3::ZERO, place)
}

/// Where a ball rests, from the joint that carries it.
pub fn offset(ball: Ball) -> Vec3 {
    Vec3::from(match ball {
        Ball::Pelvis => [0.0, 1.067, 0.0],
        Ball::Torso => [0.0, 0.084, 0.0],
        Ball::Chest => [0.0, 0.205, -0.015],
        Ball::Neck => [0.0, 0.251, -0.010],
        Ball::Head => [0.0, 0.076, 0.0],
        Ball::HeadTop => [0.0, 0.112, 0.0],
        Ball::LeftCollar => [0.085, 0.165, -0.021],
        Ball::LeftShoulder => [0.079, 0.0, 0.0],
        Ball::LeftElbow => [0.248, 0.0, 0.0],
        Ball::LeftWrist => [0.205, 0.0, 0.0],
        Ball::LeftFingertip => [0.223, -0.005, 0.009],
        Ball::RightCollar | Ball::RightShoulder | Ball::RightElbow | Ball::RightWrist | Ball::RightFingertip => {
            return offset(ball.opposite()) * Vec3::new(-1.0, 1.0, 1.0);
        }
        Ball::LeftHip => [0.127, -0.041, 0.034],
        Ball::RightHip => [-0.129, -0.041, 0.034],
        Ball::LeftKnee => [-0.046, -0.491, -0.001],
        Ball::RightKnee => [0.049, -0.491, -0.001],
        Ball::LeftAnkle => [0.001, -0.468, -0.029],
        Ball::RightAnkle => [0.0, -0.468, -0.029],
        Ball::LeftToe | Ball::RightToe => [0.0, -0.061, 0.241],
    })
}
