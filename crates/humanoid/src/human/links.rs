//! Plans how a character's own nodes follow the humanoid's bones.

use std::collections::BTreeSet;

use glam::{Quat, Vec3};
use spring_rig::kinematics::{matrix, twist_bones};

use super::HumanBone::{self, *};
use super::tree::Tree;
use super::{Nodes, TPose, Turns, twist};

/// A node that a pose turns.
#[derive(Debug)]
pub(super) struct Link {
    pub node: usize,
    pub drive: Drive,
    /// In the T-pose, on body axes.
    pub orientation: Quat,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Drive {
    Whole(HumanBone),
    /// A further bone of a long spine or neck, this share of the way from one bone's turn to the next's.
    Between(HumanBone, HumanBone, f32),
    /// A bone along a forearm, with this share of the hand's twist.
    Twist {
        forearm: HumanBone,
        hand: HumanBone,
        share: f32,
    },
}

/// Holds a bone to the one that it should hang from and does not, as a foot that is parented to a root.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tether {
    pub node: usize,
    pub carrier: usize,
    /// In the carrier's own space.
    pub offset: Vec3,
}

impl Drive {
    /// The twist that it has a share of, within half a turn.
    pub fn twist(self, turns: &Turns) -> Option<f32> {
        let (from, to, axis) = match self {
            Drive::Whole(_) => return None,
            Drive::Between(from, to, _) => (from, to, Vec3::Y),
            Drive::Twist { forearm, hand, .. } => (forearm, hand, Vec3::X),
        };
        Some(twist::about(axis, turns[from as usize].inverse() * turns[to as usize]))
    }

    /// `near` is about what the twist is with its whole turns, which no rotation shows.
    pub fn turn(self, turns: &Turns, near: f32) -> Quat {
        let twist = self.twist(turns).map_or(0.0, |twist| twist::nearest(twist, near));
        match self {
            Drive::Whole(bone) => turns[bone as usize],
            Drive::Between(from, to, share) => {
                let untwisted = turns[to as usize] * Quat::from_rotation_y(-twist);
                turns[from as usize].slerp(untwisted, share) * Quat::from_rotation_y(share * twist)
            }
            Drive::Twist { forearm, share, .. } => turns[forearm as usize] * Quat::from_rotation_x(share * twist),
        }
    }
}

/// The links, parents first; the tethers, from the hips outward; and every node that writing a pose sets.
pub(super) fn plan(tree: &Tree, nodes: &Nodes, t_pose: &TPose) -> (Vec<Link>, Vec<Tether>, Vec<usize>) {
    let (skeleton, standing) = (&tree.model.skeleton, &tree.rig.definition().standing);
    let top_of_spine = [UpperChest, Chest, Spine].into_iter().find(|&bone| nodes[bone as usize].is_some());
    // The bone that carries the shoulders stands for all of the spine above it.
    let source = |bone: HumanBone| if Some(bone) == top_of_spine { UpperChest } else { bone };
    let (mut links, mut tethers, mut written) = (Vec::new(), Vec::new(), BTreeSet::new());
    for (bone, node) in HumanBone::ALL.into_iter().filter_map(|bone| Some((bone, nodes[bone as usize]?))) {
        if let Some((parent, carrier)) = bone.toward_hips().skip(1).find_map(|b| Some((b, nodes[b as usize]?))) {
            let chain = skeleton.between(carrier, node);
            let extras: Vec<(usize, Drive)> = match bone {
                Chest | UpperChest | Head if parent != Hips && Some(parent) != top_of_spine => {
                    let share = |place: usize| (place + 1) as f32 / (chain.len() + 1) as f32;
                    let drive = |place| Drive::Between(parent, source(bone), share(place));
                    chain.iter().enumerate().map(|(place, &node)| (node, drive(place))).collect()
                }
                LeftHand | RightHand => {
                    let drive = |(node, share)| (node, Drive::Twist { forearm: parent, hand: bone, share });
                    let bones = twist_bones(skeleton, [carrier, node], |node| tree.positions[node]).into_iter();
                    bones
                        .filter(|(node, _)| chain.contains(node) || tree.children[carrier].contains(node))
                        .map(drive)
                        .collect()
                }
                _ => Vec::new(),
            };
            for (node, drive) in extras.into_iter().filter(|&(node, _)| !nodes.contains(&Some(node))) {
                let orientation = t_pose.straightening[parent as usize] * tree.orientation(node);
                links.push(Link { node, drive, orientation });
            }
            if !tree.carries(carrier, node) {
                let at = tree.to_body.inverse() * tree.positions[node];
                let offset = matrix(skeleton, standing, carrier).inverse().transform_point3(at);
                tethers.push(Tether { node, carrier, offset });
            }
            written.extend(chain);
        }
        links.push(Link { node, drive: Drive::Whole(source(bone)), orientation: t_pose.orientations[bone as usize] });
    }
    links.sort_by_cached_key(|link| skeleton.lineage(link.node).count());
    written.extend(links.iter().map(|link| link.node));
    written.extend(tree.rig.carried_bones());
    (links, tethers, written.into_iter().collect())
}
