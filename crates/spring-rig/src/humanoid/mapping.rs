//! Puts the searches together into one bone map: the host's word first, then names, then shape.

use super::landmarks::MappedSkeleton;
use super::limb::{LIMB_JOINTS, LIMBS, LimbBones, bones_of};
use super::refusal::{NotHumanoid, check_map};
use super::stance::Poses;
use super::tree::PosedTree;
use super::{Hints, by_name, by_shape, helper_bones, trunk};
use crate::definition::BoneMap;
use crate::joint::{Joint, Side};

/// Leg lengths. Toes that are this far behind outweigh the names; a person's are about twice as far ahead.
const CLEARLY_BACKWARD: f32 = 0.08;
/// Leg lengths. With nothing else to go by, a character faces +Z.
const FACING_PRIOR: f32 = 0.005;

/// The logarithm of the ratio of a left bone to its right, past which the names are in doubt.
const LOPSIDED: f32 = 0.3;

/// Bones with skin that are far from a body. Props account for fewer than this.
const LEFT_OVER: usize = 4;

/// A whole map, and how it was come by.
pub(super) struct Mapping {
    pub map: BoneMap,
    /// Some limb was found by its shape.
    pub by_shape: bool,
    /// The bones named left are on the right.
    pub sides_exchanged: bool,
}

pub(super) fn find(tree: &PosedTree, hints: &Hints) -> Result<Mapping, NotHumanoid> {
    let mut named = by_name::limbs(tree).map(|limb| limb.map(|limb| helper_bones::of(tree, limb)));
    for (limb, joints) in named.iter_mut().zip(LIMB_JOINTS) {
        if let [Some(&Some(root)), Some(&Some(middle)), Some(&Some(end))] = joints.map(|joint| hints.fixed.get(&joint))
        {
            *limb = Some([root, middle, end]);
        }
    }
    let by_names = assemble(tree, named, hints).map(|map| check_sides(tree, map, hints));
    let host_chose = LIMB_JOINTS.as_flattened().iter().any(|joint| hints.fixed.contains_key(joint));
    // A limb that is named from end to end of one chain is believed, however unlike its twin.
    let is_chain =
        |[root, middle, end]: LimbBones| tree.hierarchy.carries(root, middle) && tree.hierarchy.carries(middle, end);
    let are_chains = named.iter().all(|limb| limb.is_some_and(is_chain));
    if by_names.is_ok() && (host_chose || are_chains || hang_together(tree, named)) {
        return by_names;
    }
    let Some(shaped) = by_shape::limbs(tree).map(|limbs| with_sides(tree, limbs, hints)) else { return by_names };
    let mixed = [0, 1, 2, 3].map(|limb| named[limb].or(Some(shaped[limb])));
    let tries = [mixed, shaped.map(Some)].into_iter().filter(|&limbs| host_chose || hang_together(tree, limbs));
    let is_body = |map: &BoneMap| host_chose || holds_the_skin(tree, map);
    let maps = tries.map(|limbs| assemble(tree, limbs, hints)).filter(|map| map.as_ref().map_or(true, is_body));
    let by_shape = maps.reduce(Result::or);
    match by_shape {
        Some(Ok(map)) => Ok(Mapping { map, by_shape: true, sides_exchanged: false }),
        // With all four limbs found, the second refusal says better what is missing.
        Some(Err(refusal)) if named == [None; 4] => Err(refusal),
        _ => by_names,
    }
}

/// Whether few of the armature's skinned bones lie a limb's length from every joint, and hang from none. Locks of hair and
/// the panels of a skirt pair off as limbs do, but leave the true limbs over.
fn holds_the_skin(tree: &PosedTree, map: &BoneMap) -> bool {
    let joints: Vec<usize> = map.mapped().map(|(_, bone)| bone).collect();
    let Some(armature) = tree.hierarchy.fork(&joints) else { return true };
    let length = |[root, middle, end]: LimbBones| tree.distance(root, middle) + tree.distance(middle, end);
    let limb = LIMB_JOINTS.into_iter().filter_map(|it| bones_of(map, it)).map(length).fold(f32::INFINITY, f32::min);
    let is_left_over = |&&bone: &&usize| {
        joints.iter().all(|&joint| !tree.hierarchy.carries(joint, bone) && tree.distance(joint, bone) > limb)
    };
    let bones =
        tree.hierarchy.branch(armature)[1..].iter().filter(is_left_over).filter(|&&bone| tree.weight(bone) > 0.0);
    bones.count() < LEFT_OVER
}

/// Whether four limbs could be one body's: each pair alike, and no limb with a bone in another's line of descent.
pub(super) fn hang_together(tree: &PosedTree, limbs: [Option<LimbBones>; 4]) -> bool {
    let [Some(a), Some(b), Some(c), Some(d)] = limbs else { return false };
    let alike = |left: LimbBones, right: LimbBones| {
        let ratio =
            |half: usize| tree.distance(left[half], left[half + 1]) / tree.distance(right[half], right[half + 1]);
        (0..2).all(|half| ratio(half).ln().abs() < LOPSIDED)
    };
    let limbs = [a, b, c, d];
    let tangled = |top: usize, other: usize| {
        top != other
            && limbs[top].iter().any(|&above| limbs[other].iter().any(|&bone| tree.hierarchy.carries(above, bone)))
    };
    alike(a, b) && alike(c, d) && !(0..4).any(|top| (0..4).any(|other| tangled(top, other)))
}

/// A humanoid besides the one in `map`.
pub(super) fn another(mut tree: PosedTree, map: &BoneMap) -> Option<BoneMap> {
    for (_, top) in map.mapped() {
        tree.hierarchy.branch(top).iter().for_each(|&bone| tree.barred[bone] = true);
    }
    for bone in tree.hierarchy.indices() {
        tree.barred[bone] |= !tree.moves_skin(bone) || tree.labels[bone].helper;
    }
    find(&tree, &Hints::default()).ok().map(|mapping| mapping.map)
}

fn limb_map(limbs: [Option<LimbBones>; 4]) -> BoneMap {
    let mut map = BoneMap::default();
    for (limb, joints) in limbs.into_iter().zip(LIMB_JOINTS) {
        (0..3).for_each(|place| map[joints[place]] = limb.map(|limb| limb[place]));
    }
    map
}

fn assemble(tree: &PosedTree, limbs: [Option<LimbBones>; 4], hints: &Hints) -> Result<BoneMap, NotHumanoid> {
    let mut map = limb_map(limbs);
    for (&joint, &bone) in &hints.fixed {
        map[joint] = bone;
    }
    if limbs.contains(&None) {
        by_name::fill_gaps(tree, &mut map);
    }
    trunk::complete(tree, &mut map, hints);
    for joint in Joint::ALL {
        if let twin @ Some(_) = map[joint].and_then(|bone| tree.skinned_twin(bone)) {
            trunk::offer(&mut map, hints, joint, twin);
        }
    }
    check_map(tree, &map).map(|()| map).map_err(|reason| NotHumanoid { reason, guess: Box::new(map) })
}

/// Exchanges left and right if the feet show that the names have them wrong, as in a mirrored model.
fn check_sides(tree: &PosedTree, map: BoneMap, hints: &Hints) -> Mapping {
    let [toes, knees, faces_z] = Poses::new(&MappedSkeleton::new(tree.hierarchy, map, hints)).facing();
    let host_chose = hints.fixed.keys().any(|&joint| joint != joint.opposite());
    // An end marker may point anywhere, so the knees or the usual facing must agree.
    let sides_exchanged = !host_chose && toes < -CLEARLY_BACKWARD && knees + FACING_PRIOR * faces_z < 0.0;
    let mut sided = map;
    if sides_exchanged {
        Joint::ALL.into_iter().for_each(|joint| sided[joint] = map[joint.opposite()]);
    }
    Mapping { map: sided, by_shape: false, sides_exchanged }
}

/// Puts the left of each pair first: by any side in the names, or else by the way that toes and knees point.
fn with_sides(tree: &PosedTree, mut limbs: [LimbBones; 4], hints: &Hints) -> [LimbBones; 4] {
    let across = |limbs: &[LimbBones]| (tree.at[limbs[0][0]] - tree.at[limbs[1][0]]).normalize_or_zero();
    if arms_cross(tree, &limbs, hints).unwrap_or(across(&limbs[..2]).dot(across(&limbs[2..])) < 0.0) {
        limbs.swap(2, 3);
    }
    let agrees = |side: Side, bone: usize| tree.labels[bone].side.map_or(0, |named| if named == side { 1 } else { -1 });
    let votes: i32 = limbs.iter().zip(LIMBS).flat_map(|(limb, (_, side))| limb.map(|bone| agrees(side, bone))).sum();
    let [toes, knees, faces_z] =
        Poses::new(&MappedSkeleton::new(tree.hierarchy, limb_map(limbs.map(Some)), hints)).facing();
    if votes < 0 || (votes == 0 && toes + knees + FACING_PRIOR * faces_z < 0.0) {
        limbs.swap(0, 1);
        limbs.swap(2, 3);
    }
    limbs
}

/// Whether, in the motion, the first arm is on the second leg's side. A collapsed rest pose cannot tell.
fn arms_cross(tree: &PosedTree, limbs: &[LimbBones; 4], hints: &Hints) -> Option<bool> {
    let map = limb_map(limbs.map(Some));
    let body = MappedSkeleton::new(tree.hierarchy, map, hints);
    let figures = hints.bind_pose.iter().chain(&hints.frames).map(|pose| body.figure(pose));
    let agreement =
        figures.map(|figure| figure.left().dot(figure.direction(Joint::RightShoulder, Joint::LeftShoulder)));
    agreement.reduce(|sum, next| sum + next).map(|sum| sum < 0.0)
}
