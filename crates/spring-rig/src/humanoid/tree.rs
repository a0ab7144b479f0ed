//! A skeleton in one pose, with the facts that the searches keep asking for.

use std::ops::{Deref, Range};

use glam::Vec3;

use super::{Hints, in_scene};
use crate::joint::{Joint, Side};
use crate::kinematics::origin;
use crate::names::{BodyPart, Label};
use crate::skeleton::{Skeleton, Transform};

/// An arm with every finger and control has fewer bones than this.
const LIMB_BONES: usize = 256;

/// Pivots that may stand above one bone.
const PIVOTS: usize = 4;

/// A skeleton, and what its names say.
pub(super) struct Hierarchy<'a> {
    pub skeleton: &'a Skeleton,
    pub labels: Vec<Label>,
}

impl Deref for Hierarchy<'_> {
    type Target = Skeleton;

    fn deref(&self) -> &Skeleton {
        self.skeleton
    }
}

impl<'a> Hierarchy<'a> {
    pub fn new(skeleton: &'a Skeleton) -> Hierarchy<'a> {
        Hierarchy { skeleton, labels: Label::read_all(skeleton.bones().iter().map(|bone| bone.name.as_str())) }
    }

    pub fn indices(&self) -> Range<usize> {
        0..self.labels.len()
    }

    /// `bones`, and those of their descendants that `belong`, nearest first, until there are `most`.
    pub fn spread(&self, mut bones: Vec<usize>, most: usize, belong: impl Fn(&&usize) -> bool) -> Vec<usize> {
        let mut next = 0;
        while let Some(&bone) = bones.get(next) {
            bones.extend(self.children(bone).iter().filter(&belong).take(most - bones.len()));
            next += 1;
        }
        bones
    }

    /// For every bone, how many ancestors it shares with `anchor`. One character's bones share the most.
    pub fn kinship(&self, anchor: usize) -> Vec<usize> {
        let mut shared = vec![0; self.labels.len()];
        for &bone in self.depth_first() {
            shared[bone] =
                self.parent(bone).map_or(0, |parent| shared[parent]) + usize::from(self.carries(bone, anchor));
        }
        shared
    }
}

/// The skeleton as the searches see it.
#[derive(Clone)]
pub(super) struct PosedTree<'a> {
    pub hierarchy: &'a Hierarchy<'a>,
    pub labels: Vec<Label>,
    /// Each bone's origin in scene space.
    pub at: Vec<Vec3>,
    /// Where a bone without children ends, if that is known.
    pub end: Vec<Option<Vec3>>,
    /// The middle of each bone's skin, if that is known.
    pub skin_centre: Vec<Option<Vec3>>,
    /// Bones that the searches must leave alone.
    pub barred: Vec<bool>,
    weights: &'a [f32],
    loads: Vec<f32>,
}

impl<'a> PosedTree<'a> {
    pub fn new(hierarchy: &'a Hierarchy<'a>, pose: &[Transform], hints: &'a Hints) -> PosedTree<'a> {
        let matrices = hierarchy.matrices(pose);
        let mut labels = hierarchy.labels.clone();
        settle_sides(hierarchy, &mut labels);
        for (&joint, &bone) in &hints.fixed {
            if let Some(bone) = bone {
                labels[bone] = label_of(joint);
            }
        }
        let weighted = hints.skin_weights.iter().any(|&weight| weight > 0.0);
        let load =
            |bone: usize| if weighted { hints.skin_weights.get(bone).map_or(0.0, |it| it.max(0.0)) } else { 1.0 };
        PosedTree {
            hierarchy,
            labels,
            at: matrices.iter().map(origin).collect(),
            end: hierarchy.indices().map(|bone| in_scene(&hints.ends, bone, &matrices)).collect(),
            skin_centre: hierarchy.indices().map(|bone| in_scene(&hints.skin_centres, bone, &matrices)).collect(),
            barred: matrices.iter().map(|matrix| !matrix.is_finite()).collect(),
            weights: if weighted { &hints.skin_weights } else { &[] },
            loads: hierarchy.totals(load),
        }
    }

    /// Whether the host said which bones deform the skin.
    pub fn has_skin(&self) -> bool {
        !self.weights.is_empty()
    }

    /// How much skin the bone itself moves.
    pub fn weight(&self, bone: usize) -> f32 {
        self.weights.get(bone).copied().unwrap_or(0.0)
    }

    /// How much skin the bone and those below it move or, with no skin, how many they are.
    pub fn load(&self, bone: usize) -> f32 {
        self.loads[bone]
    }

    /// Whether turning the bone shows. With no skin, every bone does.
    pub fn moves_skin(&self, bone: usize) -> bool {
        self.loads[bone] > 0.0
    }

    pub fn distance(&self, a: usize, b: usize) -> f32 {
        self.at[a].distance(self.at[b])
    }

    pub fn between(&self, [a, b]: [usize; 2]) -> Vec3 {
        self.at[a].midpoint(self.at[b])
    }

    /// The bone that a bare pivot holds in the same place. Converters from FBX put several above each bone.
    pub fn skinned_twin(&self, pivot: usize) -> Option<usize> {
        let length =
            self.hierarchy.lineage(pivot).map(|above| self.distance(above, pivot)).take(PIVOTS + 2).fold(0.0, f32::max);
        let near = 1e-3 * length;
        let held = |&bone: &usize| match self.hierarchy.children(bone)[..] {
            [only] if self.distance(pivot, only) <= near => Some(only),
            _ => None,
        };
        std::iter::successors(Some(pivot), held).find(|&bone| self.weight(bone) > 0.0).filter(|&bone| bone != pivot)
    }

    /// Whether the bone only continues a parent of the same name, as `forearm.L.001` does.
    pub fn repeats_parent(&self, bone: usize) -> bool {
        self.hierarchy.parent(bone).is_some_and(|parent| self.labels[parent] == self.labels[bone])
    }
}

/// Gives a whole limb the side that most of its bones name, which mends a slip of the rigger's.
fn settle_sides(hierarchy: &Hierarchy, labels: &mut [Label]) {
    let mut next = 0;
    while let Some(&top) = hierarchy.depth_first().get(next) {
        let branch = Some(hierarchy.branch(top))
            .filter(|branch| labels[top].side.is_some() && branch.len() <= LIMB_BONES)
            .unwrap_or_default();
        let count = |side| branch.iter().filter(|&&bone| labels[bone].side == Some(side)).count();
        let (left, right) = (count(Side::Left), count(Side::Right));
        // A branch with a head, or an even split, is a whole body under a root that merely seems to have a side.
        let has_trunk =
            || branch.iter().any(|&bone| matches!(labels[bone].part, Some(BodyPart::Head | BodyPart::Neck)));
        if !branch.is_empty() && left.max(right) >= 2 * left.min(right) && !has_trunk() {
            let side = if left > right { Side::Left } else { Side::Right };
            branch.iter().for_each(|&bone| labels[bone].side = Some(side));
            next += branch.len();
        } else {
            next += 1;
        }
    }
}

/// The item with the highest score; of equals, the first.
pub(super) fn best<T>(items: impl IntoIterator<Item = T>, score: impl Fn(&T) -> f32) -> Option<T> {
    let scored = items.into_iter().map(|item| (score(&item), item)).filter(|(score, _)| !score.is_nan());
    scored.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, item)| item)
}

/// The name that a bone fixed to this joint might as well have.
fn label_of(joint: Joint) -> Label {
    let part = match joint.min(joint.opposite()) {
        Joint::Pelvis => Some(BodyPart::Hip),
        Joint::Neck => Some(BodyPart::Neck),
        Joint::Head => Some(BodyPart::Head),
        Joint::LeftCollar => Some(BodyPart::Collar),
        Joint::LeftShoulder => Some(BodyPart::UpperArm),
        Joint::LeftElbow => Some(BodyPart::Forearm),
        Joint::LeftWrist => Some(BodyPart::Hand),
        Joint::LeftHip => Some(BodyPart::Thigh),
        Joint::LeftKnee => Some(BodyPart::Shin),
        Joint::LeftAnkle => Some(BodyPart::Foot),
        _ => None,
    };
    Label { side: Side::of(joint, joint.opposite()), part, helper: false }
}
