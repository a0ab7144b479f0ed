//! The manual's ranges of motion, measured on a pose with plain trigonometry.

use glam::{Quat, Vec3};
use spring_rig::{Joint, Transform};

use super::dummy::Dummy;

/// Degrees that a limit may give under load.
pub const GIVE: f32 = 3.05;

/// Flex, side and twist.
fn range(joint: Joint) -> [[f32; 2]; 3] {
    match joint {
        Joint::Pelvis => [[0.0; 2]; 3],
        Joint::Torso => [[-20.0, 45.0], [-20.0, 20.0], [-18.0, 18.0]],
        Joint::Chest => [[-15.0, 35.0], [-18.0, 18.0], [-27.0, 27.0]],
        Joint::Neck => [[-25.0, 30.0], [-25.0, 25.0], [-35.0, 35.0]],
        Joint::Head => [[-30.0, 25.0], [-20.0, 20.0], [-45.0, 45.0]],
        Joint::LeftCollar => [[-18.0, 22.0], [-40.0, 8.0], [-10.0, 10.0]],
        Joint::LeftShoulder => [[-65.0, 125.0], [-85.0, 100.0], [-140.0, 95.0]],
        Joint::LeftElbow => [[0.0, 150.0], [0.0; 2], [0.0; 2]],
        Joint::LeftWrist => [[-35.0, 25.0], [-70.0, 80.0], [-90.0, 90.0]],
        Joint::LeftHip => [[-30.0, 125.0], [-60.0, 30.0], [-45.0, 45.0]],
        Joint::LeftKnee => [[0.0, 145.0], [0.0; 2], [0.0; 2]],
        Joint::LeftAnkle => [[-50.0, 50.0], [-30.0, 30.0], [-35.0, 35.0]],
        right => {
            let [flex, side, twist] = range(right.opposite());
            [flex, [-side[1], -side[0]], [-twist[1], -twist[0]]]
        }
    }
}

/// A joint's flex, side and twist, in degrees.
pub fn angles(actor: &Dummy, pose: &[Transform], joint: Joint) -> Vec3 {
    let relative = |pose| actor.frame(pose, joint.parent().unwrap()).inverse() * actor.frame(pose, joint);
    let left = joint.min(joint.opposite());
    let neutral = match left {
        Joint::LeftCollar => relative(&actor.rig.definition().standing),
        Joint::LeftHip => Quat::from_xyzw(0.0, 0.0, 1.0, 0.0),
        Joint::LeftKnee | Joint::LeftAnkle => Quat::from_xyzw(1.0, 0.0, 0.0, 0.0),
        _ => Quat::IDENTITY,
    };
    let local = neutral.inverse() * relative(pose);
    let local = if local.w < 0.0 { -local } else { local };
    let twist = 2.0 * local.x.atan2(local.w);
    let untwist = Quat::from_rotation_x(-twist);
    let swing = if matches!(left, Joint::LeftWrist | Joint::LeftAnkle) { untwist * local } else { local * untwist };
    let part = |component: f32| 4.0 * component.atan2(1.0 + swing.w);
    Vec3::new(part(swing.y), part(swing.z), twist).map(f32::to_degrees)
}

/// The joint that is furthest past its limits, as widened to the base pose, and by how many degrees.
pub fn worst_trespass(actor: &Dummy) -> (Joint, f32) {
    let map = actor.rig.definition().map;
    let trespass = |joint: Joint| {
        let stands_in = [(Joint::Torso, Joint::Chest), (Joint::Chest, Joint::Torso), (Joint::Head, Joint::Neck)]
            .iter()
            .any(|&(present, absent)| joint == present && map[absent].is_none());
        let scale = if stands_in { 1.7 } else { f32::from(map[joint].is_some()) };
        let [low, high] = [0, 1].map(|end| Vec3::from(range(joint).map(|axis| axis[end] * scale)));
        let (base, now) = (angles(actor, &actor.base, joint), angles(actor, &actor.pose, joint));
        (joint, (now - now.clamp(low.min(base), high.max(base))).abs().max_element())
    };
    Joint::ALL[1..].iter().copied().map(trespass).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap()
}
