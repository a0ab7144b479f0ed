//! Works out how a character would stand in the T-pose, whatever pose it was modelled in.

use glam::{Mat3, Quat, Vec3};
use spring_rig::{Ball, Joint};

use super::HumanBone::{self, *};
use super::tree::Tree;
use super::{BONES, Nodes, Turns, flat_foot};

/// rad. Knuckles show a hand's direction and roll only this well, so a smaller difference is left as modelled.
const HAND_SLACK: [f32; 2] = [0.2, 0.35];
/// rad. If the axes of a finger's last bone are turned further than this from the bone before, they are not its aim.
const MOST_CURL: f32 = 1.0;

/// A humanoid in the T-pose, on body axes and in scene units. A bone that the character lacks is where its parent is.
#[derive(Debug)]
pub struct TPose {
    pub(super) orientations: [Quat; BONES],
    /// Of each bone.
    pub positions: [Vec3; BONES],
    /// What takes each bone from the standing pose to this one.
    pub straightening: Turns,
    /// From hip to ankle, the mean of the two.
    pub leg: f32,
    /// The level of the soles.
    pub floor: f32,
    /// For each foot, from the ankle to the points of the sole that it rocks on: the heel and the ball.
    pub soles: [[Vec3; 2]; 2],
}

impl TPose {
    pub(super) fn new(tree: &Tree, nodes: &Nodes) -> TPose {
        let node = |bone: HumanBone| bone.toward_hips().find_map(|bone| nodes[bone as usize]).unwrap_or_default();
        let standing = HumanBone::ALL.map(|bone| tree.positions[node(bone)]);
        let mut straightening = [Quat::IDENTITY; BONES];
        let ankle = |side| LeftFoot.on(side) as usize;
        let mut ankle_levels = [0, 1].map(|side| standing[ankle(side)].y);
        for (side, flat) in flat_foot::find(tree, nodes).into_iter().enumerate() {
            if let Some(flat) = flat {
                [straightening[ankle(side)], straightening[LeftToes.on(side) as usize]] = flat.straightening;
                ankle_levels[side] = flat.ankle;
            }
            straighten_limbs(tree, side, &mut straightening);
            straighten_hand(tree, nodes, side, &mut straightening);
        }
        let mut positions = standing;
        for (bone, parent) in HumanBone::ALL.into_iter().filter_map(|bone| Some((bone as usize, bone.parent()?))) {
            let parent = parent as usize;
            positions[bone] = positions[parent] + straightening[parent] * (standing[bone] - standing[parent]);
        }
        // Straight legs are longer than bent ones, and the feet stay on the floor.
        let mean = |of: &dyn Fn(usize) -> f32| (of(0) + of(1)) / 2.0;
        let rise = mean(&|side| ankle_levels[side] - positions[ankle(side)].y);
        positions.iter_mut().for_each(|position| position.y += rise);
        let floor = tree.rig.floor();
        let sole = |side: usize| {
            let tip = tree.rig.ball(&tree.rig.definition().standing, [Ball::LeftToe, Ball::RightToe][side]);
            let toes = nodes[LeftToes.on(side) as usize];
            let ball = toes.map_or(tree.to_body * Vec3::from(tip), |toes| tree.positions[toes]);
            let ahead = straightening[ankle(side)] * (ball - standing[ankle(side)]);
            [Vec3::ZERO, ahead].map(|point| point.with_y(floor - ankle_levels[side]))
        };
        TPose {
            orientations: HumanBone::ALL.map(|bone| straightening[bone as usize] * tree.orientation(node(bone))),
            leg: mean(&|side| positions[LeftUpperLeg.on(side) as usize].distance(positions[ankle(side)])),
            soles: [sole(0), sole(1)],
            positions,
            straightening,
            floor,
        }
    }

    /// The point between the hip joints.
    pub fn seat(&self) -> Vec3 {
        self.positions[LeftUpperLeg as usize].midpoint(self.positions[RightUpperLeg as usize])
    }
}

fn outward(side: usize) -> Vec3 {
    [Vec3::X, Vec3::NEG_X][side]
}

/// Lays each limb bone along its axis, rolled so that its hinge folds as a person's does. The rig knows the hinges.
fn straighten_limbs(tree: &Tree, side: usize, straightening: &mut Turns) {
    let arm = [outward(side), outward(side).cross(Vec3::Z)];
    let (thigh, shin) = ([Vec3::NEG_Y, Vec3::NEG_X], [Vec3::NEG_Y, Vec3::X]);
    let ([shoulder, elbow, _], [hip, knee, _]) = (Joint::ARMS[side], Joint::LEGS[side]);
    for (joint, [along, hinge]) in [(shoulder, arm), (elbow, arm), (hip, thigh), (knee, shin)] {
        let axes = tree.rig.joint_axes(&tree.rig.definition().standing, joint);
        let now = tree.to_body * Quat::from_mat3(&Mat3::from_cols_array_2d(&axes));
        let wanted = Quat::from_mat3(&Mat3::from_cols(along, hinge, along.cross(hinge)));
        straightening[HumanBone::of(joint) as usize] = (wanted * now.inverse()).normalize();
    }
}

fn straighten_hand(tree: &Tree, nodes: &Nodes, side: usize, straightening: &mut Turns) {
    let (hand, fingers, out) = (LeftHand.on(side) as usize, HumanBone::fingers(side), outward(side));
    let at = |bone: usize| nodes[bone].map(|node| tree.positions[node]);
    let knuckles: Vec<Vec3> = fingers[1..].iter().filter_map(|finger| at(finger[0] as usize)).collect();
    let mut turn = straightening[LeftLowerArm.on(side) as usize];
    if let (Some(wrist), [index, .., last]) = (at(hand), &knuckles[..]) {
        let beyond =
            |fix: Quat, slack: f32| if fix.angle_between(Quat::IDENTITY) > slack { fix } else { Quat::IDENTITY };
        let middle = knuckles.iter().sum::<Vec3>() / knuckles.len() as f32;
        turn = beyond(arc(turn * (middle - wrist), out), HAND_SLACK[0]) * turn;
        let across = turn * (index - last);
        turn = beyond(Quat::from_rotation_x(across.y.atan2(across.z)), HAND_SLACK[1]) * turn;
    }
    straightening[hand] = turn;
    for (finger, bones) in fingers.into_iter().enumerate() {
        let (mut turn, mut before) = (turn, None);
        for (part, bone) in bones.into_iter().enumerate() {
            if let Some(node) = nodes[bone as usize] {
                let next = bones[part + 1..].iter().find_map(|&next| nodes[next as usize]);
                let aim = next.map(|next| tree.positions[next] - tree.positions[node]);
                let aim = aim.or_else(|| last_aim(tree, node, before?)).unwrap_or_default();
                turn = arc(turn * aim, if finger == 0 { out + Vec3::Z } else { out }) * turn;
                before = Some(node);
            }
            straightening[bone as usize] = turn.normalize();
        }
    }
}

/// A finger's last bone points to its end marker, or else along the same axis of its own as the bone before it.
fn last_aim(tree: &Tree, node: usize, before: usize) -> Option<Vec3> {
    // A VRM rests with straight fingers, and its animations have no markers.
    if !tree.model.vrm.bones.is_empty() {
        return None;
    }
    let previous = tree.positions[node] - tree.positions[before];
    let aim = match tree.children[node][..] {
        [end] => tree.positions[end] - tree.positions[node],
        _ => tree.orientation(node) * tree.orientation(before).inverse() * previous,
    };
    (aim.angle_between(previous) < MOST_CURL).then_some(aim)
}

/// The least turn from one direction to another; none if either is no direction.
pub fn arc(from: Vec3, to: Vec3) -> Quat {
    let Some((from, to)) = from.try_normalize().zip(to.try_normalize()) else { return Quat::IDENTITY };
    // By the half-way vector, which stays exact for the tiny turns that `from_rotation_arc` rounds to none.
    match (from + to).try_normalize().filter(|_| from.dot(to) > -0.999) {
        Some(half) => Quat::from_vec4(from.cross(half).extend(from.dot(half))).normalize(),
        None => Quat::from_rotation_arc(from, to),
    }
}
