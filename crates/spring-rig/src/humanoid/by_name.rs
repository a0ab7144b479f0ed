//! Finds limbs from names, where the hierarchy and the proportions bear them out.
//!
//! Every plausible root, middle and end is scored together, so that an ambiguous name (`Shoulder`, `Leg`) takes the
//! meaning that its neighbours leave for it. Scores are in points; a name that says it all is worth three.

use std::cmp::Reverse;

use super::limb::{LIMB_JOINTS, LIMBS, LimbBones, LimbKind};
use super::tree::{PosedTree, best};
use crate::definition::BoneMap;
use crate::joint::Side;
use crate::names::BodyPart;

/// Bones tried for each place in a limb. One character has a handful; the cap keeps a crowd quick.
const CANDIDATES: usize = 24;
/// Generations from one joint to the next, with room for twist and helper bones.
const GENERATIONS: usize = 6;
/// Two vague names (`Leg1`, `Leg2`) are enough for a limb; one clear name is not.
const LEAST_NAME_SCORE: f32 = 3.5;
/// The cost of a root and of an end outside the middle's line of descent. Rigs made for IK often detach feet.
const DETACHED: [f32; 2] = [2.5, 1.2];
/// The cost of passing over a root that is clearly named.
const VAGUE_ROOT: f32 = 2.2;
/// The cost of a limb that is further from the first limb than another is: it is probably another character's.
const STRANGER: f32 = 2.0;

/// Each of [`LIMBS`], where the names give it.
pub(super) fn limbs(tree: &PosedTree) -> [Option<LimbBones>; 4] {
    let mut kinship = None;
    LIMBS.map(|(kind, side)| {
        let limb = LimbSearch { tree, kind, side, kinship: kinship.as_deref() }.limb()?;
        kinship.get_or_insert_with(|| tree.hierarchy.kinship(limb[0]));
        Some(limb)
    })
}

/// Gives each empty joint of a limb the best-named bone that is free: the guess for a character that is refused.
pub(super) fn fill_gaps(tree: &PosedTree, map: &mut BoneMap) {
    for ((kind, side), joints) in LIMBS.into_iter().zip(LIMB_JOINTS) {
        let search = LimbSearch { tree, kind, side, kinship: None };
        for place in 0..3 {
            let free = |bone: &usize| joints.iter().all(|&joint| map[joint] != Some(*bone));
            let clear =
                search.named(place).into_iter().filter(free).filter(|&bone| search.name_score(bone, place) >= 2.0);
            map[joints[place]] = map[joints[place]].or(best(clear, |&bone| search.bone_score(bone, place)));
        }
    }
}

struct LimbSearch<'a> {
    tree: &'a PosedTree<'a>,
    kind: LimbKind,
    side: Side,
    /// To the first limb that was found.
    kinship: Option<&'a [usize]>,
}

impl LimbSearch<'_> {
    fn limb(&self) -> Option<LimbBones> {
        let [roots, middles, ends] = [0, 1, 2].map(|place| self.named(place));
        let kinship = |bone: usize| self.kinship.map_or(0, |kinship| kinship[bone]);
        let nearest_kin = kinship(*middles.first()?);
        // Below a bone that is named as the thigh, one that is only named as the leg is the shin.
        let (tree, part) = (self.tree, |bone: usize| self.tree.labels[bone].proper_part());
        let is_clear =
            |&bone: &usize| matches!(part(bone), Some(BodyPart::Thigh | BodyPart::UpperArm)) && tree.weight(bone) > 0.0;
        let clear: Vec<usize> = roots.iter().copied().filter(is_clear).collect();
        let score = |limb @ [root, _, end]: LimbBones| {
            let is_above = |&bone: &usize| tree.distance(bone, end) > 1.2 * tree.distance(root, end);
            let is_vague = matches!(part(root), Some(BodyPart::Leg | BodyPart::Arm)) && clear.iter().any(is_above);
            Some(self.score(limb)? - if is_vague { VAGUE_ROOT } else { 0.0 })
        };
        let scored = middles.iter().filter_map(|&middle| {
            let above = self.tree.hierarchy.ancestors(middle).take(GENERATIONS);
            let ends = [&tree.hierarchy.spread(vec![middle], CANDIDATES + 1, |_| true)[1..], &ends].concat();
            let limbs =
                above.chain(roots.iter().copied()).flat_map(|root| ends.iter().map(move |&end| [root, middle, end]));
            let (score, limb) = best(limbs.filter_map(|limb| Some((score(limb)?, limb))), |found| found.0)?;
            Some((score - if kinship(middle) < nearest_kin { STRANGER } else { 0.0 }, limb))
        });
        best(scored, |found| found.0).map(|found| found.1)
    }

    /// The bones whose names fit this place in the limb, likeliest first.
    fn named(&self, place: usize) -> Vec<usize> {
        let tree = self.tree;
        let mut bones: Vec<usize> =
            tree.hierarchy.indices().filter(|&bone| !tree.barred[bone] && self.name_score(bone, place) > 0.0).collect();
        bones.sort_by_key(|&bone| {
            (!tree.moves_skin(bone), tree.labels[bone].helper, Reverse(self.kinship.map(|kinship| kinship[bone])))
        });
        bones.truncate(CANDIDATES);
        bones
    }

    fn score(&self, limb: LimbBones) -> Option<f32> {
        let (tree, [root, middle, end]) = (self.tree, limb);
        let carries = |top, bone| tree.hierarchy.carries(top, bone);
        let names: f32 = (0..3).map(|place| self.name_score(limb[place], place)).sum();
        // Upper and lower halves are near equal on people, and within a factor of two on cartoons.
        let unevenness = (tree.distance(middle, end) / tree.distance(root, middle)).log2().abs();
        let in_order = !carries(middle, root) && !carries(end, middle) && !carries(end, root);
        let usable = limb.iter().all(|&bone| !tree.barred[bone] && tree.labels[bone].part != Some(BodyPart::Extra));
        // A detached bone that moves nothing is a control, or a mesh that is named after its part.
        let attached = |top, bone| carries(top, bone) || (tree.moves_skin(top) && tree.moves_skin(bone));
        let whole = attached(root, middle) && attached(middle, end);
        (usable && whole && in_order && names >= LEAST_NAME_SCORE && unevenness < 2.3).then(|| {
            let detached = |top, bone, cost| if carries(top, bone) { 0.0 } else { cost };
            (0..3).map(|place| self.bone_score(limb[place], place)).sum::<f32>()
                - detached(root, middle, DETACHED[0])
                - detached(middle, end, DETACHED[1])
                - 0.2 * unevenness
                - 3.0 * (unevenness - 1.0).max(0.0)
        })
    }

    fn bone_score(&self, bone: usize, place: usize) -> f32 {
        let tree = self.tree;
        let vague = matches!(
            tree.labels[bone].part,
            None | Some(BodyPart::Arm | BodyPart::Leg | BodyPart::Hip | BodyPart::Shoulder)
        );
        let points = |holds: bool, points: f32| if holds { points } else { 0.0 };
        self.name_score(bone, place) + points(tree.moves_skin(bone), 1.2) + points(tree.weight(bone) > 0.0, 0.6)
            - points(!vague && tree.repeats_parent(bone), 1.2)
    }

    fn name_score(&self, bone: usize, place: usize) -> f32 {
        let label = self.tree.labels[bone];
        let by_place = match (self.kind, label.part.filter(|_| label.side == Some(self.side))) {
            (LimbKind::Arm, Some(BodyPart::UpperArm)) | (LimbKind::Leg, Some(BodyPart::Thigh)) => [3.0, 0.0, 0.0],
            (LimbKind::Arm, Some(BodyPart::Forearm)) | (LimbKind::Leg, Some(BodyPart::Shin)) => [0.0, 3.0, 0.0],
            (LimbKind::Arm, Some(BodyPart::Hand)) | (LimbKind::Leg, Some(BodyPart::Foot)) => [0.0, 0.0, 3.0],
            (LimbKind::Arm, Some(BodyPart::Shoulder)) | (LimbKind::Leg, Some(BodyPart::Hip)) => [2.0, 0.0, 0.0],
            (LimbKind::Arm, Some(BodyPart::Arm)) | (LimbKind::Leg, Some(BodyPart::Leg)) => [2.8, 1.8, 0.3],
            (_, Some(BodyPart::Finger | BodyPart::Toe)) => [-1.0; 3],
            _ => [0.0; 3],
        };
        by_place[place] * if label.helper { 0.45 } else { 1.0 }
    }
}
