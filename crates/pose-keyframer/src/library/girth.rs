//! Keeps hanging arms out of a wide body.

use glam::{Quat, Vec3};
use humanoid::HumanBone::{LeftShoulder, LeftUpperArm, UpperChest};
use humanoid::HumanPose;
use rig_io::Character;
use spring_rig::Transform;

use super::{Side, body_axes};

/// In arm lengths below the shoulder: from the elbow to the fingers. Higher up, arm and chest always meet.
const DROPS: std::ops::Range<f32> = 0.55..1.25;
/// In arm lengths: the room that a curled hand takes beside the body, and how far before and behind it a body is in its way.
const HAND: [f32; 2] = [0.11, 0.25];
/// rad. What stands further out than this is no flank, but a wing or something that is held.
const WIDEST: f32 = 0.65;
/// rad forward or back. An arm is moved less as it swings through this range, and beyond it not at all.
const SWINGS: [f32; 2] = [0.45, 0.8];

/// Swings a hanging arm out sideways until it clears the hips, a belly or a skirt.
pub(super) fn clear_arm(character: &Character, side: Side, human: &mut HumanPose) {
    let needed = flank_angle(character, side, &character.posed(&HumanPose::default()));
    let [shoulder, _, wrist] = character.limb(&character.posed(human), side as usize);
    let reach = human.turns()[UpperChest as usize].inverse() * (wrist - shoulder);
    let (out, swing) = ((outward(side) * reach.x).atan2(-reach.y), reach.z.abs().atan2(-reach.y));
    let share = ((SWINGS[1] - swing) / (SWINGS[1] - SWINGS[0])).clamp(0.0, 1.0);
    let turn = Quat::from_rotation_z(outward(side) * share * (needed - out).clamp(0.0, WIDEST));
    let (collar, upper_arm) = (Quat::from_array(human[LeftShoulder.on(side as usize)]), LeftUpperArm.on(side as usize));
    human[upper_arm] = (collar.inverse() * turn * collar * Quat::from_array(human[upper_arm])).normalize().into();
}

/// How far from straight down an arm must be. In the T-pose the arms themselves are out of the way.
fn flank_angle(character: &Character, side: Side, t_pose: &[Transform]) -> f32 {
    let (scene, to_body) = (character.scene(), body_axes(character.rig()).transpose());
    let ([shoulder, _, wrist], nodes) = (character.limb(t_pose, side as usize), scene.skeleton.scene_matrices(t_pose));
    let vertices = scene.instances.iter().flat_map(|part| scene.posed_vertices(part, &nodes, &part.weights)).flatten();
    let offsets = vertices.map(|vertex| (to_body * Vec3::from(vertex) - shoulder) / shoulder.distance(wrist));
    let in_way = offsets.filter(|offset| DROPS.contains(&-offset.y) && offset.z.abs() < HAND[1]);
    let angles = in_way.map(|offset| (outward(side) * offset.x + HAND[0]).atan2(-offset.y));
    angles.filter(|&angle| angle < WIDEST).fold(-WIDEST, f32::max)
}

fn outward(side: Side) -> f32 {
    if side == Side::Left { 1.0 } else { -1.0 }
}
