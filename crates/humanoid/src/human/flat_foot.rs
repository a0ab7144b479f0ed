//! Finds how a captured foot lies when it is flat.
//!
//! A capture skeleton has no soles, and its zero pose often has the heel or the toes in the air. Its motion shows
//! better: a foot is flat while it bears a straight leg with the ankle at its lowest.

use glam::{Quat, Vec3};
use spring_rig::kinematics::{orientation, position};

use super::HumanBone::{LeftFoot, LeftToes, LeftUpperLeg};
use super::t_pose::arc;
use super::tree::Tree;
use super::{Nodes, mirrored};

const SAMPLES: usize = 120;
/// Seconds. A shorter clip is a pose, and its feet may be tilted on purpose.
const SHORTEST: f32 = 0.5;
/// Of the leg's length: how high a hip is over the ankle that bears it.
const UPRIGHT: f32 = 0.88;
/// Of the leg's length. An ankle that is never within this of its standing height is never put down.
const NEAR_FLOOR: f32 = 0.1;
/// Of the body's height. An ankle that stays this far above the other never has its heel down, and goes by the other.
const ON_TIPTOE: f32 = 0.012;
/// rad. Less is the actor's own stance, and more is no flat foot.
const TILTS: std::ops::Range<f32> = 0.035..0.6;

#[derive(Clone, Copy)]
pub(super) struct FlatFoot {
    /// What takes the foot, and the toes, from the standing pose to flat.
    pub straightening: [Quat; 2],
    /// The ankle's level.
    pub ankle: f32,
}

/// For each foot; `None` where the standing pose is the better guide.
pub(super) fn find(tree: &Tree, nodes: &Nodes) -> [Option<FlatFoot>; 2] {
    let feet = [0, 1].map(|side| measure(tree, nodes, side));
    let [Some(left), Some(right)] = feet else { return feet };
    let mirrored = |foot: FlatFoot| FlatFoot { straightening: foot.straightening.map(mirrored), ..foot };
    match (left.ankle - right.ankle) / tree.rig.height() {
        higher if higher > ON_TIPTOE => [mirrored(right), right],
        higher if higher < -ON_TIPTOE => [left, mirrored(left)],
        _ => [left, right],
    }
    .map(Some)
}

fn measure(tree: &Tree, nodes: &Nodes, side: usize) -> Option<FlatFoot> {
    let clip = tree.model.clips.first().filter(|clip| tree.model.is_captured() && clip.duration() >= SHORTEST)?;
    let (hip, foot) = (nodes[LeftUpperLeg.on(side) as usize]?, nodes[LeftFoot.on(side) as usize]?);
    let bones = [foot, nodes[LeftToes.on(side) as usize].unwrap_or(foot)];
    let (skeleton, leg) = (&tree.model.skeleton, tree.distance(hip, foot));
    let mut pose = skeleton.rest_pose();
    // The ankle's level, and the way up as each bone sees it, in the axes that it has when standing.
    let bear = |sample: usize| {
        clip.sample(clip.duration() * (sample as f32 + 0.5) / SAMPLES as f32, &mut pose);
        let [hip, ankle] = [hip, foot].map(|node| (tree.to_body * position(skeleton, &pose, node)).y);
        let up =
            |node| tree.orientation(node) * (tree.to_body * orientation(skeleton, &pose, node)).inverse() * Vec3::Y;
        (hip - ankle > UPRIGHT * leg).then(|| (ankle, bones.map(up)))
    };
    let mut bearing: Vec<(f32, [Vec3; 2])> = (0..SAMPLES).filter_map(bear).collect();
    bearing.sort_by(|a, b| a.0.total_cmp(&b.0));
    bearing.truncate(bearing.len() / 4);
    let ankle = bearing.get(bearing.len() / 2)?.0;
    let flatten = |bone: usize| {
        let up = Vec3::from_array(
            [0, 1, 2].map(|axis| crate::median(bearing.iter().map(|(_, ups)| ups[bone][axis])).unwrap_or(0.0)),
        );
        if TILTS.contains(&up.angle_between(Vec3::Y)) { arc(up, Vec3::Y) } else { Quat::IDENTITY }
    };
    let is_put_down = (ankle - tree.positions[foot].y).abs() < NEAR_FLOOR * leg;
    is_put_down.then(|| FlatFoot { straightening: [flatten(0), flatten(1)], ankle })
}
