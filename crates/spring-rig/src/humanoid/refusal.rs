//! Why a skeleton is refused, and the checks that decide it.

use super::Hints;
use super::limb::{LIMB_JOINTS, bones_of};
use super::tree::{Hierarchy, PosedTree};
use crate::definition::BoneMap;
use crate::joint::Joint;
use crate::skeleton::Skeleton;

/// No humanoid was found.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{reason}")]
#[non_exhaustive]
pub struct NotHumanoid {
    /// What is missing or wrong.
    pub reason: Refusal,
    /// The joints that were found, for a person to complete.
    pub guess: Box<BoneMap>,
}

/// What keeps a skeleton from being a humanoid. Bones are given by name and index.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Refusal {
    #[error("it is not a humanoid: no bone was found for {}", list(.0))]
    Missing(Vec<Joint>),
    #[error("it is not a standing biped: its trunk lies level over its legs, as an animal's does")]
    Stooped,
    #[error("{0} cannot be left without a bone: only the torso, chest, neck and collars can")]
    Required(Joint),
    #[error("{joint} is given bone {bone}, but there are only {count} bones, counted from 0")]
    UnknownBone { joint: Joint, bone: usize, count: usize },
    #[error("{} and {} are both given {bone}, and each needs a bone of its own", .joints[0], .joints[1])]
    SharedBone { joints: [Joint; 2], bone: String },
    #[error("{outer} is given {outer_bone}, which carries {inner}'s {inner_bone}: they are in the wrong order")]
    WrongOrder { outer: Joint, outer_bone: String, inner: Joint, inner_bone: String },
    #[error("{} and {} are in the same place, so the body has no length between them", .0[0], .0[1])]
    NoLength([Joint; 2]),
    #[error("a pose in the hints does not have one finite transform for each bone")]
    BadPose,
    #[error(
        "its rest pose is collapsed, with its bones on one line or point; give a bind pose, or frames of its motion"
    )]
    Collapsed,
}

pub(super) fn list(joints: &[Joint]) -> String {
    let names: Vec<&str> = joints.iter().map(|joint| joint.name()).collect();
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => names.concat(),
    }
}

pub(super) fn describe(skeleton: &Skeleton, bone: usize) -> String {
    match skeleton.bones()[bone].name.as_str() {
        "" => format!("bone {bone}"),
        name => format!("bone {bone} ({name:?})"),
    }
}

/// Checks what the host said, before any of it is relied on.
pub(super) fn check_hints(hierarchy: &Hierarchy, hints: &Hints) -> Result<(), Refusal> {
    let (count, mut map) = (hierarchy.indices().len(), BoneMap::default());
    for (&joint, &bone) in &hints.fixed {
        match bone {
            None if !joint.is_optional() => return Err(Refusal::Required(joint)),
            Some(bone) if bone >= count => return Err(Refusal::UnknownBone { joint, bone, count }),
            _ => map[joint] = bone,
        }
    }
    let mut poses = hints.bind_pose.iter().chain(&hints.frames);
    if !poses.all(|pose| pose.len() == count && pose.iter().all(|transform| transform.is_sound())) {
        return Err(Refusal::BadPose);
    }
    check_order(hierarchy, &map)
}

/// Checks that a map is whole, and describes a body in the tree's pose.
pub(super) fn check_map(tree: &PosedTree, map: &BoneMap) -> Result<(), Refusal> {
    let missing: Vec<Joint> =
        Joint::ALL.into_iter().filter(|&joint| !joint.is_optional() && map[joint].is_none()).collect();
    if !missing.is_empty() {
        return Err(Refusal::Missing(missing));
    }
    check_order(tree.hierarchy, map)?;
    let length = |joints| bones_of(map, joints).map_or(0.0, |[a, b]| tree.distance(a, b));
    let halves = LIMB_JOINTS.into_iter().flat_map(|[root, middle, end]| [[root, middle], [middle, end]]);
    let mut spans = halves.chain([[Joint::LeftHip, Joint::RightHip], [Joint::Pelvis, Joint::Head]]);
    let least = 1e-3 * length([Joint::Pelvis, Joint::Head]);
    spans
        .find(|&joints| !length(joints).is_normal() || length(joints) < least)
        .map_or(Ok(()), |joints| Err(Refusal::NoLength(joints)))
}

fn check_order(hierarchy: &Hierarchy, map: &BoneMap) -> Result<(), Refusal> {
    let name = |bone| describe(hierarchy.skeleton, bone);
    for (outer, bone) in map.mapped() {
        if let Some((other, _)) = map.mapped().find(|&(other, taken)| other < outer && taken == bone) {
            return Err(Refusal::SharedBone { joints: [other, outer], bone: name(bone) });
        }
        let mut above = outer.lineage().skip(1).filter_map(|joint| Some((joint, map[joint]?)));
        if let Some((inner, inner_bone)) = above.find(|&(_, inner_bone)| hierarchy.carries(bone, inner_bone)) {
            return Err(Refusal::WrongOrder { outer, outer_bone: name(bone), inner, inner_bone: name(inner_bone) });
        }
    }
    Ok(())
}
