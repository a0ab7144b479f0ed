//! Finds the head, pelvis, spine and collars, once the limbs are known.

use glam::Vec3;

use super::Hints;
use super::limb::bones_of;
use super::tree::{PosedTree, best};
use crate::definition::BoneMap;
use crate::joint::Joint;
use crate::names::BodyPart;

/// Trunk lengths. Bones nearer together than this are in one place.
const APART: f32 = 0.04;
/// Trunk lengths from between the hips. A bone further off is a root on the floor, not a pelvis.
const PELVIS_RANGE: f32 = 0.5;
/// Trunk lengths. A spine may lie this far behind the line from the hips to the shoulders, and a neck a third of it.
const OFF_LINE: f32 = 0.3;
/// Of the way from the hips to the shoulders: where the neck may start.
const NECK_LEVEL: f32 = 0.9;
/// Bones that are tried for a spine apart. One has a handful; the cap keeps a strange file quick.
const SPINE_BONES: usize = 64;
/// Bones from the chest to the head, at most.
const NECK_BONES: usize = 8;

/// Completes a map that has both hips and both shoulders, leaving the host's choices as they are.
pub(super) fn complete(tree: &PosedTree, map: &mut BoneMap, hints: &Hints) {
    let hips = bones_of(map, [Joint::LeftHip, Joint::RightHip]);
    let shoulders = bones_of(map, [Joint::LeftShoulder, Joint::RightShoulder]);
    let (Some(hips), Some(shoulders)) = (hips, shoulders) else {
        for (joint, part) in
            [(Joint::Pelvis, BodyPart::Hip), (Joint::Neck, BodyPart::Neck), (Joint::Head, BodyPart::Head)]
        {
            offer(map, hints, joint, best(named(tree, part), |&bone| name_rank(tree, bone)));
        }
        return;
    };
    let (seat, yoke) = (tree.between(hips), tree.between(shoulders));
    let trunk = Trunk { tree, hips, shoulders, seat, yoke, length: seat.distance(yoke) };
    offer(map, hints, Joint::Head, trunk.head());
    // With no head, the rest of the trunk is still worth guessing.
    let Some(top) = map[Joint::Head].or(tree.hierarchy.fork(&shoulders)) else { return };
    let carrier = trunk.pelvis(top);
    let apart = trunk.spine_apart(carrier, top);
    offer(map, hints, Joint::Pelvis, trunk.pelvis_among(&apart, carrier));
    let Some(pelvis) = map[Joint::Pelvis] else { return };

    let mut spine = trunk.spine(pelvis, top);
    if !apart.is_empty() {
        let is_above =
            |&bone: &usize| trunk.level(bone) > trunk.level(pelvis) + APART && !tree.hierarchy.carries(bone, pelvis);
        spine.retain(|&bone| tree.weight(bone) > 0.0);
        spine.splice(..0, apart.into_iter().filter(is_above));
        spine.dedup_by(|&mut higher, &mut lower| tree.hierarchy.carries(higher, lower));
    }
    let after = |spine: &[usize], bone: Option<usize>| {
        spine.iter().position(|&other| Some(other) == bone).map(|place| place + 1)
    };
    let lowest_neck = after(&spine, map[Joint::Chest]).or(after(&spine, map[Joint::Torso])).unwrap_or(0);
    let neck = trunk.neck(&spine[lowest_neck..]);
    offer(map, hints, Joint::Neck, neck);
    spine.truncate(after(&spine, map[Joint::Neck].or(neck)).map_or(spine.len(), |place| place - 1));
    let below_chest = after(&spine, map[Joint::Chest]).map_or(spine.len(), |place| place - 1);
    offer(map, hints, Joint::Torso, trunk.torso(pelvis, &spine[..below_chest]));
    let above_torso = after(&spine, map[Joint::Torso]).unwrap_or(0);
    offer(map, hints, Joint::Chest, trunk.chest(map[Joint::Torso].unwrap_or(pelvis), &spine[above_torso..]));
    offer(map, hints, Joint::LeftCollar, trunk.collar(shoulders[0], top));
    offer(map, hints, Joint::RightCollar, trunk.collar(shoulders[1], top));
}

/// Gives `joint` the bone, unless the host has spoken or another joint has it.
pub(super) fn offer(map: &mut BoneMap, hints: &Hints, joint: Joint, bone: Option<usize>) {
    if !hints.fixed.contains_key(&joint) && map.mapped().all(|(_, taken)| Some(taken) != bone) {
        map[joint] = bone;
    }
}

fn named(tree: &PosedTree, part: BodyPart) -> impl Iterator<Item = usize> {
    let fits = move |&bone: &usize| tree.labels[bone].proper_part() == Some(part) && tree.labels[bone].side.is_none();
    tree.hierarchy.indices().filter(fits).filter(|&bone| !tree.barred[bone])
}

/// Of bones with one name, the best moves skin, is the first of its run, and carries the most.
fn name_rank(tree: &PosedTree, bone: usize) -> f32 {
    let share = tree
        .hierarchy
        .lineage(bone)
        .last()
        .map_or(0.0, |root| tree.load(bone) / tree.load(root).max(f32::MIN_POSITIVE));
    f32::from(4 * u8::from(tree.moves_skin(bone)) + 2 * u8::from(!tree.repeats_parent(bone)))
        + share.sqrt()
        + 0.05 * f32::from(tree.weight(bone) > 0.0)
}

struct Trunk<'a> {
    tree: &'a PosedTree<'a>,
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
        let hierarchy = self.tree.hierarchy;
        let of_a_limb = |&root: &usize| hierarchy.carries(root, bone) || hierarchy.carries(bone, root);
        !self.tree.barred[bone]
            && !self.hips.iter().chain(&self.shoulders).any(of_a_limb)
            && self.level(bone) > 0.7
            && self.tree.at[bone].distance(self.yoke) < 2.0 * self.length
    }

    fn head(&self) -> Option<usize> {
        let tree = self.tree;
        let kinship = tree.hierarchy.kinship(self.shoulders[0]);
        let candidates = named(tree, BodyPart::Head).filter(|&bone| self.may_be_head(bone));
        let by_name = best(candidates, |&bone| {
            name_rank(tree, bone) + 8.0 * kinship[bone] as f32 * f32::from(tree.moves_skin(bone))
        });
        let by_shape = self.heaviest_above_shoulders(&kinship).or_else(|| self.top_of_neck());
        let Some(named) = by_name else { return by_shape };
        // The name may be on a control or a helper, while the skin follows another bone.
        let is_apart = |&bone: &usize| !tree.hierarchy.carries(named, bone) && !tree.hierarchy.carries(bone, named);
        let is_twin = |&bone: &usize| {
            tree.weight(named) == 0.0 && tree.distance(named, bone) < APART * self.length && self.may_be_head(bone)
        };
        let twin = best(tree.hierarchy.indices().filter(is_twin).filter(is_apart), |&bone| tree.weight(bone));
        let outweighs = |bone: usize, times: f32| tree.weight(bone) > 0.0 && tree.load(bone) > times * tree.load(named);
        let heavier = by_shape.filter(|&bone| outweighs(bone, 10.0)).filter(is_apart);
        heavier.or(twin.filter(|&bone| outweighs(bone, 0.1))).or(by_name)
    }

    /// A face has more vertices than a neck, or than any one lock of hair.
    fn heaviest_above_shoulders(&self, kinship: &[usize]) -> Option<usize> {
        let (tree, hierarchy) = (self.tree, self.tree.hierarchy);
        let fits = |&bone: &usize| {
            let label = tree.labels[bone];
            let is_central =
                self.off_centre(bone) < 0.15 && label.side.is_none() && label.part != Some(BodyPart::Extra);
            tree.weight(bone) > 0.0 && self.may_be_head(bone) && self.level(bone) > 0.95 && is_central
        };
        // A bone that is less akin to the arms than the legs are may be another character's.
        let trust = |bone: usize| if kinship[bone] < kinship[self.hips[0]] { 0.25 } else { 1.0 };
        let heaviest = best(hierarchy.indices().filter(fits), |&bone| trust(bone) * tree.weight(bone))?;
        let heaviest = hierarchy.parent(heaviest).filter(|&skull| self.is_marker(heaviest, skull)).unwrap_or(heaviest);
        // Teeth or a mane can outweigh the skull that they hang from, along with the eyes.
        let is_skull =
            |&bone: &usize| hierarchy.children(bone).len() > 2 && tree.weight(bone) > 0.1 * tree.weight(heaviest);
        Some(hierarchy.lineage(heaviest).take(NECK_BONES).filter(fits).find(is_skull).unwrap_or(heaviest))
    }

    /// Whether a bone with the face's skin only marks the top of `skull`. A head's skin lies above its joint.
    fn is_marker(&self, bone: usize, skull: usize) -> bool {
        let (tree, hierarchy) = (self.tree, self.tree.hierarchy);
        let step = tree.at[bone] - tree.at[skull];
        let rise = |of: usize| Some((tree.skin_centre[of]? - tree.at[of]).dot(step) / step.length_squared());
        let neck = hierarchy.parent(skull).filter(|&neck| self.may_be_head(neck));
        // A neck's skin lies well below the next bone. A jaw and cheeks are level with a marker inside the skull.
        let shares_face = tree.weight(skull) > 0.1 * tree.weight(bone) && rise(skull).is_some_and(|rise| rise > 0.75);
        let is_on_top = match rise(bone) {
            Some(rise) => rise < -0.1 || (neck.is_some() && shares_face),
            None => neck.is_some_and(|neck| self.ends_in_marker(neck, skull, bone)),
        };
        is_on_top && hierarchy.children(bone).is_empty() && self.may_be_head(skull) && self.level(skull) > 1.0
    }

    /// A neck's bones are about alike in length, so a last step that is not leads to a marker on the skull or in it.
    fn ends_in_marker(&self, neck: usize, head: usize, last: usize) -> bool {
        let step = self.tree.distance(head, last) / self.tree.distance(neck, head);
        self.tree.end[last].is_none() && (step > 1.25 || (step < 0.55 && self.level(neck) > NECK_LEVEL))
    }

    /// Follows the bones up from between the arms until they end or fan out into eyes, jaw and hair.
    fn top_of_neck(&self) -> Option<usize> {
        let (tree, hierarchy) = (self.tree, self.tree.hierarchy);
        let next = |&bone: &usize| {
            let children = hierarchy
                .children(bone)
                .iter()
                .copied()
                .filter(|&child| tree.labels[child].part != Some(BodyPart::Extra));
            let highest = |child: usize| {
                hierarchy
                    .branch(child)
                    .iter()
                    .take(NECK_BONES)
                    .map(|&bone| self.level(bone) - 2.0 * self.off_centre(bone))
                    .fold(f32::MIN, f32::max)
            };
            let free = |&child: &usize| !self.shoulders.iter().any(|&shoulder| hierarchy.carries(child, shoulder));
            best(children.filter(free).filter(|&child| highest(child) > 0.9), |&child| highest(child))
        };
        let first = hierarchy.lineage(hierarchy.fork(&self.shoulders)?).take(2).find_map(|bone| next(&bone))?;
        let chain: Vec<usize> = std::iter::successors(Some(first), next).take(NECK_BONES).collect();
        let fans_out = chain.iter().skip(1).copied().find(|&bone| hierarchy.children(bone).len() > 1);
        let head = fans_out.unwrap_or(match chain[..] {
            [.., neck, head, last] if self.ends_in_marker(neck, head, last) => head,
            [.., head, hat] if self.level(hat) <= self.level(head) => head,
            _ => chain[chain.len() - 1],
        });
        self.may_be_head(head).then_some(head)
    }

    fn pelvis(&self, top: usize) -> Option<usize> {
        let (tree, hierarchy) = (self.tree, self.tree.hierarchy);
        let distance = |bone: usize| tree.at[bone].distance(self.seat) / self.length;
        let near = |&bone: &usize| self.is_seated(bone);
        let whole = hierarchy.fork(&[self.hips[0], self.hips[1], top]);
        // MikuMikuDance's centre carries everything from half way down the thighs, and has no skin.
        let is_no_centre =
            |&bone: &usize| !tree.has_skin() || tree.weight(bone) > 0.0 || distance(bone) < 0.6 * PELVIS_RANGE;
        if let Some(fork) = whole.filter(near).filter(is_no_centre) {
            // Some rigs hang the thighs from the spine. The skin of the pelvis above them must come along.
            let is_named = |bone: usize| tree.labels[bone].proper_part() == Some(BodyPart::Hip);
            let truer = |&bone: &usize| near(&bone) && (tree.weight(bone) > 0.0 || (is_named(bone) && !is_named(fork)));
            let above = hierarchy.ancestors(fork).find(|&bone| tree.skinned_twin(bone) != Some(fork));
            return Some(above.filter(truer).unwrap_or(fork));
        }
        let of_legs =
            hierarchy.fork(&self.hips).filter(near).filter(|&bone| !tree.has_skin() || tree.weight(bone) > 0.0);
        of_legs.or(best(hierarchy.lineage(top).filter(near), |&bone| -distance(bone))).or(whole)
    }

    /// The bones between the pelvis and `top`, from below, without those that carry the legs.
    fn spine(&self, pelvis: usize, top: usize) -> Vec<usize> {
        let hierarchy = self.tree.hierarchy;
        let is_above =
            |&bone: &usize| ![pelvis, self.hips[0], self.hips[1]].iter().any(|&low| hierarchy.carries(bone, low));
        let mut ceiling = f32::INFINITY;
        // Second Life's extra spine bones go up and come back down.
        let keeps_rising = |&bone: &usize| {
            let height = self.tree.distance(pelvis, bone) / self.length;
            ceiling = ceiling.min(height);
            height < ceiling + 2.0 * APART
        };
        let mut spine: Vec<usize> = hierarchy.ancestors(top).take_while(is_above).filter(keeps_rising).collect();
        spine.retain(|&bone| self.tree.skinned_twin(bone).is_none());
        spine.reverse();
        spine
    }

    /// Where only controls lead up to `top`, or nothing does, the bones that deform the trunk, from below. Rigify has
    /// them as a chain apart, and a flattened export has each on the root.
    fn spine_apart(&self, pelvis: Option<usize>, top: usize) -> Vec<usize> {
        let (tree, hierarchy) = (self.tree, self.tree.hierarchy);
        let own = pelvis.map_or(Vec::new(), |pelvis| self.spine(pelvis, top));
        let shows = |bone: usize| tree.weight(bone) > 0.0 || !tree.has_skin();
        let holds_arms =
            |pelvis| self.is_seated(pelvis) && shows(pelvis) && hierarchy.carries(pelvis, self.shoulders[0]);
        if pelvis.is_some_and(holds_arms) || own.iter().any(|&bone| shows(bone) && self.level(bone) < NECK_LEVEL) {
            return Vec::new();
        }
        let is_in_line = |bone: usize| {
            let (at, level) = (tree.at[bone], self.level(bone));
            let along_neck = ((level - 1.0) / (self.level(top) - 1.0)).max(0.0);
            match level < NECK_LEVEL {
                true => at.distance(self.seat.lerp(self.yoke, level.max(0.0))) < OFF_LINE * self.length,
                false => {
                    along_neck < 0.9
                        && at.distance(self.yoke.lerp(tree.at[top], along_neck)) < OFF_LINE / 3.0 * self.length
                }
            }
        };
        let taken = [&own[..], &self.hips, &self.shoulders, &[top]].concat();
        let fits = |&bone: &usize| {
            let label = tree.labels[bone];
            shows(bone)
                && !tree.barred[bone]
                && label.side.is_none()
                && matches!((label.part, label.helper), (None | Some(BodyPart::Hip), false) | (Some(BodyPart::Neck), _))
                && is_in_line(bone)
                && !hierarchy.carries(bone, top)
                && !taken.iter().any(|&above| hierarchy.carries(above, bone))
        };
        let mut apart: Vec<usize> = hierarchy.indices().filter(fits).take(SPINE_BONES).collect();
        apart.sort_by(|&a, &b| self.level(a).total_cmp(&self.level(b)));
        if apart.iter().any(|&bone| (0.2..NECK_LEVEL).contains(&self.level(bone))) { apart } else { Vec::new() }
    }

    /// The foot of a spine that is apart, unless the bone that `carrier` found has skin itself.
    fn pelvis_among(&self, apart: &[usize], carrier: Option<usize>) -> Option<usize> {
        let tree = self.tree;
        let is_named = |bone: usize| tree.labels[bone].part == Some(BodyPart::Hip);
        let score = |&bone: &usize| {
            let is_first = tree.hierarchy.children(bone).iter().any(|child| apart.contains(child));
            f32::from(is_named(bone)) + APART * f32::from(is_first) - tree.at[bone].distance(self.seat) / self.length
        };
        let lowest = best(apart.iter().copied().filter(|&bone| self.is_seated(bone)), score);
        carrier.filter(|&bone| self.is_seated(bone) && tree.weight(bone) > 0.0).or(lowest).or(carrier)
    }

    fn is_seated(&self, bone: usize) -> bool {
        self.tree.at[bone].distance(self.seat) < PELVIS_RANGE * self.length
    }

    fn neck(&self, spine: &[usize]) -> Option<usize> {
        let tree = self.tree;
        let carries_arms = |bone: usize| self.shoulders.iter().any(|&shoulder| tree.hierarchy.carries(bone, shoulder));
        let by_name = spine.iter().copied().find(|&bone| tree.labels[bone].proper_part() == Some(BodyPart::Neck));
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
        let (tree, hierarchy) = (self.tree, self.tree.hierarchy);
        let fork = hierarchy.fork(&self.shoulders).filter(|&fork| fork == torso || spine.contains(&fork));
        let carries_arms = |&bone: &usize| fork.is_none_or(|fork| hierarchy.carries(bone, fork));
        let middle = tree.at[torso].midpoint(self.yoke);
        best(spine.iter().copied().filter(carries_arms), |&bone| -tree.at[bone].distance(middle))
    }

    fn collar(&self, shoulder: usize, top: usize) -> Option<usize> {
        let (tree, hierarchy) = (self.tree, self.tree.hierarchy);
        let own = |&bone: &usize| {
            !hierarchy.carries(bone, top) && !self.shoulders.iter().all(|&other| hierarchy.carries(bone, other))
        };
        let span = |bone: usize| tree.distance(bone, shoulder) / self.length;
        let run: Vec<usize> = hierarchy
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
        let attached = called(BodyPart::Collar).or(called(BodyPart::Shoulder)).or(by_shape);
        // Rigify's deforming collar is no ancestor of the arm, and its skin would stay behind.
        let is_collar = |&bone: &usize| {
            let label = tree.labels[bone];
            matches!(label.proper_part(), Some(BodyPart::Collar | BodyPart::Shoulder))
                && label.side == tree.labels[shoulder].side
                && tree.weight(bone) > 0.0
                && !hierarchy.carries(shoulder, bone)
                && own(&bone)
                && (APART..0.6).contains(&span(bone))
        };
        let shows = attached.filter(|&bone| !tree.labels[bone].helper || tree.weight(bone) > 0.0);
        shows.or_else(|| best(hierarchy.indices().filter(is_collar), |&bone| tree.weight(bone))).or(attached)
    }
}
