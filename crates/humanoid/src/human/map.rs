//! Finds the humanoid's bones beyond the puppet's 19 joints.

use std::collections::BTreeSet;

use spring_rig::names::Detail;
use spring_rig::{Ball, Joint};

use super::HumanBone::{self, *};
use super::tree::Tree;
use super::{BONES, Nodes, fingers};

/// Of the way from the ankle to the tip of the foot. Nearer is a heel, and further a marker.
const BALL_OF_FOOT: std::ops::Range<f32> = 0.25..0.97;

pub(super) fn find(tree: &Tree) -> Nodes {
    let mut nodes: Nodes = [None; BONES];
    for joint in Joint::ALL {
        nodes[HumanBone::of(joint) as usize] = tree.rig.definition().map[joint];
    }
    // A bone is taken only where it hangs in its place, since the user's map may have overruled the file's.
    let offer = |nodes: &mut Nodes, bone: HumanBone, node: usize| {
        let above = bone.toward_hips().skip(1).find_map(|above| nodes[above as usize]);
        let carries_joint = || nodes.iter().flatten().any(|&other| tree.carries(node, other));
        let fits = above.is_some_and(|above| tree.carries(above, node))
            && if bone == UpperChest { upper_spine(tree, nodes).contains(&node) } else { !carries_joint() };
        if fits && nodes[bone as usize].is_none() && !nodes.contains(&Some(node)) {
            nodes[bone as usize] = Some(node);
        }
    };
    let is_puppets = |bone: HumanBone| HumanBone::of(bone.joint()) == bone;
    // Parents first.
    for &(bone, node) in BTreeSet::from_iter(&tree.model.vrm.bones).into_iter().filter(|(bone, _)| !is_puppets(*bone)) {
        offer(&mut nodes, bone, node);
    }
    let mut found = Vec::from_iter(upper_spine(tree, &nodes).last().map(|&node| (UpperChest, node)));
    found.extend(face(tree, &nodes));
    for side in 0..2 {
        found.extend(toes(tree, &nodes, side).map(|node| (LeftToes.on(side), node)));
        let bones = HumanBone::fingers(side);
        let has_fingers = bones.as_flattened().iter().any(|&bone| nodes[bone as usize].is_some());
        if let Some(hand) = nodes[LeftHand.on(side) as usize].filter(|_| !has_fingers) {
            let pairs = bones.as_flattened().iter().zip(fingers::find(tree, hand).into_iter().flatten());
            found.extend(pairs.filter_map(|(&bone, node)| Some((bone, node?))));
        }
    }
    found.into_iter().for_each(|(bone, node)| offer(&mut nodes, bone, node));
    use_whole_spine(tree, &mut nodes);
    nodes
}

/// Where the puppet's chest is the top of a spine of three or more, it is the upper chest and a lower bone the chest.
fn use_whole_spine(tree: &Tree, nodes: &mut Nodes) {
    let [Some(spine), Some(top), None] = [Spine, Chest, UpperChest].map(|bone| nodes[bone as usize]) else { return };
    let chain = tree.model.skeleton.between(spine, top);
    let is_stated = !tree.model.vrm.bones.is_empty();
    if let Some(&middle) = chain.get(chain.len() / 2).filter(|&&node| !is_stated && !nodes.contains(&Some(node))) {
        (nodes[Chest as usize], nodes[UpperChest as usize]) = (Some(middle), Some(top));
    }
}

/// The bones above the chest that carry the neck and both arms, from the lowest up.
fn upper_spine(tree: &Tree, nodes: &Nodes) -> Vec<usize> {
    let first = |bones: [HumanBone; 2]| bones.into_iter().find_map(|bone| nodes[bone as usize]);
    let (Some(chest), Some(neck)) = (nodes[Chest as usize], first([Neck, Head])) else { return Vec::new() };
    let arms = [0, 1].map(|side| first([LeftShoulder.on(side), LeftUpperArm.on(side)]));
    let mut chain = tree.model.skeleton.between(chest, neck);
    chain.retain(|&node| arms.iter().flatten().all(|&arm| tree.carries(node, arm)));
    chain
}

/// The eyes and the jaw, by name. Where an eye is tells its side.
fn face(tree: &Tree, nodes: &Nodes) -> Vec<(HumanBone, usize)> {
    let Some(head) = nodes[Head as usize] else { return Vec::new() };
    let role = |node: usize| {
        let (name, left) = (tree.name(node), tree.positions[node].x - tree.positions[head].x);
        let is_eye = Detail::Eye.is_in(name) && left.abs() > 0.003 * tree.rig.height();
        let bone =
            if is_eye { Some(LeftEye.on(usize::from(left < 0.0))) } else { Detail::Jaw.is_in(name).then_some(Jaw) };
        bone.filter(|_| tree.is_bone(node)).map(|bone| (bone, node))
    };
    let mut found: Vec<_> = tree.below(head).into_iter().filter_map(role).collect();
    found.sort_by_key(|&(bone, _)| bone);
    found.dedup_by_key(|&mut (bone, _)| bone);
    found
}

/// The first bone at the ball of the foot, and of several the one that is named so.
fn toes(tree: &Tree, nodes: &Nodes, side: usize) -> Option<usize> {
    let foot = nodes[LeftFoot.on(side) as usize]?;
    let tip = tree.rig.ball(&tree.rig.definition().standing, [Ball::LeftToe, Ball::RightToe][side]);
    let ahead = |point: glam::Vec3| (point - tree.positions[foot]).with_y(0.0);
    let length = ahead(tree.to_body * glam::Vec3::from(tip));
    let share = |node: usize| ahead(tree.positions[node]).dot(length) / length.length_squared();
    let is_named = |node: usize| Detail::Toes.is_in(tree.name(node));
    let mut candidates = tree.below(foot);
    // With no mesh, the tip was measured at the last bone, which may well be the toes.
    let is_placed = |node| BALL_OF_FOOT.contains(&share(node)) || (share(node) > BALL_OF_FOOT.start && is_named(node));
    candidates.retain(|&node| is_placed(node) && !tree.is_end(node));
    candidates.iter().copied().find(|&node| is_named(node)).or(candidates.first().copied())
}
