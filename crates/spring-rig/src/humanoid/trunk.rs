//! Finds the head, pelvis, spine and collars, once the limbs are known.

use glam::Vec3;

use super::limb::{bones_of, mapped};
use super::names::Part;
use super::tree::{Tree, best};
use super::{Fixed, Hints};
use crate::definition::BoneMap;
use crate::joint::Joint;

/// Trunk lengths. Bones nearer together than this are in one place.
const APART: f32 = 0.04;
/// Trunk lengths from between the hips. A bone further off is a root on the floor, not a pelvis.
const PELVIS_RANGE: f32 = 0.5;
/// Bones from the chest to the head, at most.
const NECK_BONES: usize = 8;

/// Completes a map that has both hips and both shoulders, leaving the host's choices as they are.
pub(super) fn complete(tree: &Tree, map: &mut BoneMap, hints: &Hints) {
    let hips = bones_of(map, [Joint::LeftHip, Joint::RightHip]);
    let shoulders = bones_of(map, [Joint::LeftShoulder, Joint::RightShoulder]);
    let (Some(hips), Some(shoulders)) = (hips, shoulders) else {
        for (joint, part) in [(Joint::Pelvis, Part::Hip), (Joint::Neck, Part::Neck), (Joint::Head, Part::Head)] {
            offer(map, &hints.fixed, joint, best(named(tree, part), |&bone| name_rank(tree, bone)));
        }
        return;
    };
    let (seat, yoke) = (tree.between(hips), tree.between(shoulders));
    let trunk = Trunk { tree, hips, shoulders, seat, yoke, length: seat.distance(yoke) };
    let fixed = &hints.fixed;
    offer(map, fixed, Joint::Head, trunk.head());
    // With no head, the rest of the trunk is still worth guessing.
    let Some(top) = map[Joint::Head].or(tree.family.fork(&shoulders)) else { return };
    offer(map, fixed, Joint::Pelvis, trunk.pelvis(top));
    let Some(pelvis) = map[Joint::Pelvis] else { return };

    let mut spine = trunk.spine(pelvis, top);
    let after = |spine: &[usize], bone: Option<usize>| {
        spine.iter().position(|&other| Some(other) == bone).map(|place| place + 1)
    };
    let lowest_neck = after(&spine, map[Joint::Chest]).or(after(&spine, map[Joint::Torso])).unwrap_or(0);
    let neck = trunk.neck(&spine[lowest_neck..]);
    offer(map, fixed, Joint::Neck, neck);
    spine.truncate(after(&spine, map[Joint::Neck].or(neck)).map_or(spine.len(), |place| place - 1));
    let below_chest = after(&spine, map[Joint::Chest]).map_or(spine.len(), |place| place - 1);
    offer(map, fixed, Joint::Torso, trunk.torso(pelvis, &spine[..below_chest]));
    let above_torso = after(&spine, map[Joint::Torso]).unwrap_or(0);
    offer(map, fixed, Joint::Chest, trunk.chest(map[Joint::Torso].unwrap_or(pelvis), &spine[above_torso..]));
    offer(map, fixed, Joint::LeftCollar, trunk.collar(shoulders[0], top));
    offer(map, fixed, Joint::RightCollar, trunk.collar(shoulders[1], top));
}

/// Gives `joint` the bone, unless the host has spoken or another joint has it.
fn offer(map: &mut BoneMap, fixed: &Fixed, joint: Joint, bone: Option<usize>) {
    if !fixed.contains_key(&joint) && mapped(map).all(|(_, taken)| Some(taken) != bone) {
        map[joint] = bone;
    }
}

fn named(tree: &Tree, part: Part) -> impl Iterator<Item = usize> {
    let fits = move |&bone: &usize| tree.labels[bone].proper_part() == Some(part) && tree.labels[bone].side.is_none();
    tree.family.bones().filter(fits).filter(|&bone| !tree.barred[bone])
}

/// Of bones with one name, the best deforms the skin and is the first of its run.
fn name_rank(tree: &Tree, bone: usize) -> f32 {
    f32::from(
        4 * u8::from(tree.moves_skin(bone))
            + 2 * u8::from(!tree.repeats_parent(bone))
            + u8::from(tree.weight(bone) > 0.0),
    )
}

struct Trunk<'a> {
    tree: &'a Tree<'a>,
    hips: [usize; 2],
    shoulders: [usize; 2],
    /// Between the hips.
    seat: Vec3,
    /// Between the shoulders.
    yoke: Vec3,
    length: f32,
}

impl Trunk<'_> {
    /// How far up the trunk a bone is: 0 at the hips and 1 at the shoulders.
    fn level(&self, bone: usize) -> f32 {
        (self.tree.at[bone] - self.seat).dot(self.yoke - self.seat) / (self.length * self.length)
    }

    /// How much nearer a bone is to one shoulder than to the other, in trunk lengths.
    fn off_centre(&self, bone: usize) -> f32 {
        (self.tree.distance(bone, self.shoulders[0]) - self.tree.distance(bone, self.shoulders[1])).abs() / self.length
    }

    fn may_be_head(&self, bone: usize) -> bool {
        let family = self.tree.family;
        let of_a_limb = |&root: &usize| family.carries(root, bone) || family.carries(bone, root);
        !self.tree.barred[bone]
            && !self.hips.iter().chain(&self.shoulders).any(of_a_limb)
            && self.level(bone) > 0.7
            && self.tree.at[bone].distance(self.yoke) < 2.0 * self.length
    }

    fn head(&self) -> Option<usize> {
        let tree = self.tree;
        let kinship = tree.family.kinship(self.shoulders[0]);
        let candidates = named(tree, Part::Head).filter(|&bone| self.may_be_head(bone));
        let by_name = best(candidates, |&bone| {
            name_rank(tree, bone) + 8.0 * kinship[bone] as f32 * f32::from(tree.moves_skin(bone))
        });
        let by_shape = self.heaviest_above_shoulders(&kinship).or_else(|| self.top_of_neck());
        match (by_name, by_shape) {
            // The name is on a control, and the skin follows another bone.
            (Some(named), Some(skinned))
                if tree.weight(named) == 0.0
                    && tree.weight(skinned) > 0.0
                    && !tree.family.carries(named, skinned)
                    && !tree.family.carries(skinned, named) =>
            {
                by_shape
            }
            _ => by_name.or(by_shape),
        }
    }

    /// A face has more vertices than a neck, or than any one lock of hair.
    fn heaviest_above_shoulders(&self, kinship: &[usize]) -> Option<usize> {
        let (tree, family) = (self.tree, self.tree.family);
        let fits = |&bone: &usize| {
            let label = tree.labels[bone];
            let is_central = self.off_centre(bone) < 0.15 && label.side.is_none() && label.part != Some(Part::Extra);
            tree.weight(bone) > 0.0 && self.may_be_head(bone) && self.level(bone) > 0.95 && is_central
        };
        // A bone that is less akin to the arms than the legs are may be another character's.
        let trust = |bone: usize| if kinship[bone] < kinship[self.hips[0]] { 0.25 } else { 1.0 };
        let heaviest = best(family.bones().filter(fits), |&bone| trust(bone) * tree.weight(bone))?;
        // Teeth or a mane can outweigh the skull that they hang from, along with the eyes.
        let is_skull =
            |&bone: &usize| family.children[bone].len() > 2 && tree.weight(bone) > 0.1 * tree.weight(heaviest);
        Some(family.lineage(heaviest).take(NECK_BONES).filter(fits).find(is_skull).unwrap_or(heaviest))
    }

    /// Follows the bones up from between the arms until they end or fan out into eyes, jaw and hair.
    fn top_of_neck(&self) -> Option<usize> {
        let (tree, family) = (self.tree, self.tree.family);
        let next = |&bone: &usize| {
            let children =
                family.children[bone].iter().copied().filter(|&child| tree.labels[child].part != Some(Part::Extra));
            let highest = |child: usize| {
                family
                    .branch(child)
                    .iter()
                    .take(NECK_BONES)
                    .map(|&bone| self.level(bone) - 2.0 * self.off_centre(bone))
                    .fold(f32::MIN, f32::max)
            };
            let free = |&child: &usize| !self.shoulders.iter().any(|&shoulder| family.carries(child, shoulder));
            best(children.filter(free).filter(|&child| highest(child) > 0.9), |&child| highest(child))
        };
        let first = family.lineage(family.fork(&self.shoulders)?).take(2).find_map(|bone| next(&bone))?;
        let chain: Vec<usize> = std::iter::successors(Some(first), next).take(NECK_BONES).collect();
        let fans_out = chain.iter().skip(1).copied().find(|&bone| family.children[bone].len() > 1);
        let head = fans_out.unwrap_or(match chain[..] {
            // A skull is longer than any bone of the neck, so a long last step leads to a marker on its top.
            [.., neck, head, last]
                if tree.end[last].is_none() && tree.distance(head, last) > 1.25 * tree.distance(neck, head) =>
            {
                head
            }
            _ => chain[chain.len() - 1],
        });
        self.may_be_head(head).then_some(head)
    }

    fn pelvis(&self, top: usize) -> Option<usize> {
        let (tree, family) = (self.tree, self.tree.family);
        let distance = |bone: usize| tree.at[bone].distance(self.seat) / self.length;
        let near = |&bone: &usize| distance(bone) < PELVIS_RANGE;
        let whole = family.fork(&[self.hips[0], self.hips[1], top]);
        // MikuMikuDance's centre carries everything from half way down the thighs, and has no skin.
        let is_seated =
            |&bone: &usize| !tree.has_skin() || tree.weight(bone) > 0.0 || distance(bone) < 0.6 * PELVIS_RANGE;
        if let Some(fork) = whole.filter(near).filter(is_seated) {
            // Some rigs hang the thighs from the spine. The skin of the pelvis above them must come along.
            let is_named = |bone: usize| tree.labels[bone].proper_part() == Some(Part::Hip);
            let truer = |&bone: &usize| near(&bone) && (tree.weight(bone) > 0.0 || (is_named(bone) && !is_named(fork)));
            let above = family.skeleton.ancestors(fork).find(|&bone| tree.skinned_twin(bone) != Some(fork));
            return Some(above.filter(truer).unwrap_or(fork));
        }
        let of_legs = family.fork(&self.hips).filter(near).filter(|&bone| !tree.has_skin() || tree.weight(bone) > 0.0);
        of_legs.or(best(family.lineage(top).filter(near), |&bone| -distance(bone))).or(whole)
    }

    /// The bones between the pelvis and `top`, from below, without those that carry the legs.
    fn spine(&self, pelvis: usize, top: usize) -> Vec<usize> {
        let family = self.tree.family;
        let is_above =
            |&bone: &usize| ![pelvis, self.hips[0], self.hips[1]].iter().any(|&low| family.carries(bone, low));
        let mut ceiling = f32::INFINITY;
        // Second Life's extra spine bones go up and come back down.
        let keeps_rising = |&bone: &usize| {
            let height = self.tree.distance(pelvis, bone) / self.length;
            ceiling = ceiling.min(height);
            height < ceiling + 2.0 * APART
        };
        let mut spine: Vec<usize> = family.skeleton.ancestors(top).take_while(is_above).filter(keeps_rising).collect();
        spine.retain(|&bone| self.tree.skinned_twin(bone).is_none());
        spine.reverse();
        spine
    }

    fn neck(&self, spine: &[usize]) -> Option<usize> {
        let tree = self.tree;
        let carries_arms = |bone: usize| self.shoulders.iter().any(|&shoulder| tree.family.carries(bone, shoulder));
        let by_name = spine.iter().copied().find(|&bone| tree.labels[bone].proper_part() == Some(Part::Neck));
        let above_arms = spine.iter().copied().find(|&bone| !carries_arms(bone) && self.level(bone) > 0.6);
        // A 3ds Max Biped hangs its collars from the neck.
        let among_arms = spine.last().copied().filter(|&bone| spine.len() > 2 && self.level(bone) > 0.97);
        if spine.iter().any(|&bone| carries_arms(bone)) {
            by_name.or(above_arms).or(among_arms)
        } else {
            by_name.or(spine.iter().copied().find(|&bone| self.level(bone) > 0.97))
        }
    }

    fn torso(&self, pelvis: usize, spine: &[usize]) -> Option<usize> {
        // The last bone is kept for the chest.
        let mut lower = spine.iter().copied().take(spine.len().saturating_sub(1));
        lower.find(|&bone| self.tree.distance(pelvis, bone) > APART * self.length).or(spine.first().copied())
    }

    /// The bone nearest to half way from the torso to the shoulders.
    fn chest(&self, torso: usize, spine: &[usize]) -> Option<usize> {
        let (tree, family) = (self.tree, self.tree.family);
        let fork = family.fork(&self.shoulders).filter(|&fork| fork == torso || spine.contains(&fork));
        let carries_arms = |&bone: &usize| fork.is_none_or(|fork| family.carries(bone, fork));
        let middle = tree.at[torso].midpoint(self.yoke);
        best(spine.iter().copied().filter(carries_arms), |&bone| -tree.at[bone].distance(middle))
    }

    fn collar(&self, shoulder: usize, top: usize) -> Option<usize> {
        let (tree, family) = (self.tree, self.tree.family);
        let own = |&bone: &usize| {
            !family.carries(bone, top) && !self.shoulders.iter().all(|&other| family.carries(bone, other))
        };
        let span = |bone: usize| tree.distance(bone, shoulder) / self.length;
        let run: Vec<usize> = family
            .skeleton
            .ancestors(shoulder)
            .take_while(own)
            .filter(|&bone| (0.25 * APART..1.0).contains(&span(bone)))
            .collect();
        let called = |part| {
            let bones = run.iter().copied().rev().filter(|&bone| tree.labels[bone].proper_part() == Some(part));
            best(bones, |&bone| f32::from(tree.weight(bone) > 0.0))
        };
        let longest = run.iter().map(|&bone| span(bone)).fold(0.0, f32::max);
        let by_shape = run.iter().copied().find(|&bone| span(bone) > 0.6 * longest);
        let attached = called(Part::Collar).or(called(Part::Shoulder)).or(by_shape);
        // Rigify's deforming collar is no ancestor of the arm, and its skin would stay behind.
        let is_collar = |&bone: &usize| {
            let label = tree.labels[bone];
            matches!(label.proper_part(), Some(Part::Collar | Part::Shoulder))
                && label.side == tree.labels[shoulder].side
                && tree.weight(bone) > 0.0
                && !family.carries(shoulder, bone)
                && own(&bone)
                && (APART..0.6).contains(&span(bone))
        };
        let shows = attached.filter(|&bone| !tree.labels[bone].helper || tree.weight(bone) > 0.0);
        shows.or_else(|| best(family.bones().filter(is_collar), |&bone| tree.weight(bone))).or(attached)
    }
}
