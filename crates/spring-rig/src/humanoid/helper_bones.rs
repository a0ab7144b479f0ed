//! Checks a limb against what its bones carry. A helper bone may have a joint's name and its place, but not its load.

use std::f32::consts::FRAC_PI_4;

use super::limb::LimbBones;
use super::tree::{PosedTree, best};
use crate::names::BodyPart;

/// Of half a limb. Bones this near together stand for the same joint.
const BESIDE: f32 = 0.2;
/// A bone with less than this share of another's load is its helper, whatever either is named.
const SLIGHT: f32 = 0.1;
/// Of two bones that are alike otherwise, the one that was found stays unless the other has this many times its load.
const CLEARLY_MORE: f32 = 1.5;
/// The lower half of a limb over the upper. Past this, the upper may be missing a piece.
const UNEVEN: f32 = 1.5;

/// The limb, with each helper exchanged for the bone beside it that does the work.
pub(super) fn of(tree: &PosedTree, [root, middle, end]: LimbBones) -> LimbBones {
    let end = true_end(tree, [root, middle, end]);
    let middle = true_inner(tree, middle, end);
    let root = past_spacer(tree, true_inner(tree, root, middle), middle);
    [whole_root(tree, [root, middle, end]), middle, end]
}

/// The bones in about the same place that are not in its line of descent.
fn beside(tree: &PosedTree, bone: usize, half: f32) -> impl Iterator<Item = usize> {
    let hierarchy = tree.hierarchy;
    hierarchy.indices().filter(move |&other| {
        tree.distance(bone, other) < BESIDE * half
            && !hierarchy.carries(bone, other)
            && !hierarchy.carries(other, bone)
            && !tree.barred[other]
            && !matches!(tree.labels[other].part, Some(BodyPart::Extra | BodyPart::Finger | BodyPart::Toe))
            && tree.labels[other].side.zip(tree.labels[bone].side).is_none_or(|(a, b)| a == b)
    })
}

/// A hand carries the fingers and a foot the toes. Where there are none, it has the most skin.
fn true_end(tree: &PosedTree, [_, middle, end]: LimbBones) -> usize {
    let hierarchy = tree.hierarchy;
    let below = |bone: usize| hierarchy.branch(bone)[1..].iter().copied();
    let has_digits = |bone: usize| {
        let is_digit = |it: usize| matches!(tree.labels[it].part, Some(BodyPart::Finger | BodyPart::Toe));
        below(bone).any(|it| is_digit(it) && tree.moves_skin(it))
    };
    let is_named = |bone: usize| matches!(tree.labels[bone].proper_part(), Some(BodyPart::Hand | BodyPart::Foot));
    let rank =
        |bone, favour: f32| (has_digits(bone), below(bone).any(|it| tree.moves_skin(it)), favour * tree.load(bone));
    // Rigs made for IK end a limb in a marker, and hang the foot from the root. With no skin, that is a control.
    let is_akin = |bone: usize| hierarchy.carries(middle, bone) || (tree.has_skin() && !tree.moves_skin(end));
    let does_more = |&bone: &usize| {
        let is_likely = is_named(bone) || has_digits(bone);
        let dwarfs = tree.has_skin() && tree.load(end) < SLIGHT * tree.load(bone);
        // A twist bone at the wrist may have more skin than a plain hand.
        let may_be_twist = tree.labels[bone].helper || (is_named(end) && below(bone).next().is_none());
        is_akin(bone)
            && !hierarchy.carries(bone, middle)
            && tree.moves_skin(bone)
            && rank(bone, 1.0) > rank(end, CLEARLY_MORE)
            && (is_likely || (dwarfs && !may_be_twist))
    };
    let rivals = beside(tree, end, tree.distance(middle, end)).filter(does_more);
    rivals.reduce(|a, b| if rank(b, 1.0) > rank(a, 1.0) { b } else { a }).unwrap_or(end)
}

/// A shoulder carries its elbow, if any bone in its place does.
fn true_inner(tree: &PosedTree, bone: usize, next: usize) -> usize {
    let (hierarchy, half) = (tree.hierarchy, tree.distance(bone, next));
    if hierarchy.carries(bone, next) {
        return bone;
    }
    // Deforming bones may each hang from a control, which then moves the skin through them.
    let is_proper = |other: usize| !tree.labels[other].helper || tree.weight(other) > 0.0;
    let carriers = beside(tree, bone, half).filter(|&other| hierarchy.carries(other, next) && is_proper(other));
    let is_sided = |&other: &usize| tree.labels[other].side.is_some() || tree.labels[bone].side.is_none();
    best(carriers.filter(is_sided), |&other| -tree.distance(bone, other)).unwrap_or(bone)
}

/// A bone that is named as the thigh or the upper arm, but runs across to another that is, only leads to the limb.
fn past_spacer(tree: &PosedTree, root: usize, middle: usize) -> usize {
    let is_limb = |&child: &usize| {
        let (across, along) = (tree.at[child] - tree.at[root], tree.at[middle] - tree.at[child]);
        matches!(tree.labels[child].proper_part(), Some(BodyPart::Thigh | BodyPart::UpperArm))
            && tree.repeats_parent(child)
            && child != middle
            && tree.hierarchy.carries(child, middle)
            && across.length() > 0.02 * along.length()
            && across.angle_between(along) > FRAC_PI_4
    };
    tree.hierarchy.children(root).iter().copied().find(is_limb).unwrap_or(root)
}

/// Auto-Rig Pro's upper arm and thigh start half way down, after a twist bone that starts at the true joint.
fn whole_root(tree: &PosedTree, [root, middle, end]: LimbBones) -> usize {
    let (upper, lower) = (tree.distance(root, middle), tree.distance(middle, end));
    let is_first_half = |&bone: &usize| {
        let (label, whole) = (tree.labels[bone], tree.distance(bone, middle));
        label.helper
            && (label.part, label.side) == (tree.labels[root].part, tree.labels[root].side)
            && tree.weight(bone) > 0.0
            && !tree.hierarchy.carries(root, bone)
            && (1.5 * upper..UNEVEN * lower).contains(&whole)
            && tree.distance(bone, root) + upper < 1.02 * whole
    };
    let halves = tree.hierarchy.indices().filter(|_| lower > UNEVEN * upper).filter(is_first_half);
    best(halves, |&bone| tree.distance(bone, middle)).unwrap_or(root)
}
