//! One tick of VRM's spring bones, as `VRMC_springBone` describes it.
//!
//! It works in the world's axes and the model's own units, so a character that is scaled moves as its maker tuned it.

use std::collections::BTreeMap;

use glam::{Affine3A, Quat, Vec3};
use spring_rig::kinematics::matrix;
use spring_rig::{Place, Skeleton, Transform, segment};

use super::TICK;
use crate::vrm::springs::{Chain, Form, Spring};
use crate::{Vrm, arc, blend};

/// The richest avatars have under a thousand.
const MOST_JOINTS: usize = 4_096;
/// Metres from a last bone to its tip, in VRM 0.x.
const LEAF: f32 = 0.07;
/// What a wind of 1 m/s adds beside a stiffness. At 10 m/s, hair of the usual stiffness then lies at 56°.
const WINDAGE: f32 = 0.15;
/// The cosine of half of 0.3°. A joint that comes to rest this near its rest pose is given that exactly.
const AT_REST: f32 = 0.999_996;

/// A *slot* is a place among the nodes that matter, parents first.
#[derive(Debug)]
pub(super) struct Springs {
    slots: Vec<Slot>,
    joints: Vec<Joint>,
    /// Each with its slot.
    colliders: Vec<(usize, Form)>,
}

#[derive(Debug)]
struct Slot {
    node: usize,
    parent: Option<usize>,
    joint: Option<usize>,
    /// Whether it is a joint, or hangs from one.
    swings: bool,
}

#[derive(Debug)]
struct Joint {
    slot: usize,
    rest: Transform,
    /// In its own space.
    tip: Vec3,
    is_leaf: bool,
    spring: Spring,
    center: Option<usize>,
    colliders: Vec<usize>,
    /// Which of the wind's three flows it is in, so that neighbouring locks do not move as one.
    flow: usize,
}

/// What moves the springs at one moment: the place, and each slot's transform.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Carriers(Transform, Vec<Transform>);

/// For each joint.
#[derive(Clone, Debug, Default)]
pub(super) struct Tails {
    pub turns: Vec<Quat>,
    /// The tip after the last tick and the one before, in its center's space or else the world's.
    tips: Vec<[Vec3; 2]>,
}

impl Carriers {
    pub fn blend(&self, other: &Carriers, share: f32) -> Carriers {
        let slots = self.1.iter().zip(&other.1).map(|(from, to)| blend(from, to, share));
        Carriers(blend(&self.0, &other.0, share), slots.collect())
    }
}

impl Springs {
    /// The nodes of `vrm` must exist.
    pub fn new(vrm: &Vrm, skeleton: &Skeleton) -> Springs {
        // A chain that took in a bone of the body would take that from the solver.
        let is_free = |node: usize| vrm.bones.iter().all(|&(_, own)| !skeleton.carries(node, own));
        let mut stated = BTreeMap::new();
        let all = vrm.springs.chains.iter().flat_map(|chain| tips(chain, skeleton).map(move |joint| (joint, chain)));
        for ((node, tip, spring), chain) in all.take(MOST_JOINTS) {
            if is_free(node) && tip.try_normalize().is_some() {
                stated.entry(node).or_insert((tip, spring, chain));
            }
        }
        let colliders = vrm.springs.colliders.iter().filter_map(|collider| collider.node);
        let centers = vrm.springs.chains.iter().filter_map(|chain| chain.center);
        let mut matters = vec![false; skeleton.bones().len()];
        for node in stated.keys().copied().chain(colliders).chain(centers).filter(|_| !stated.is_empty()) {
            skeleton.lineage(node).for_each(|node| matters[node] = true);
        }
        let nodes: Vec<usize> = skeleton.depth_first().iter().copied().filter(|&node| matters[node]).collect();
        let slot_of: BTreeMap<usize, usize> = nodes.iter().copied().zip(0..).collect();

        let (mut slots, mut joints, mut locks) = (Vec::<Slot>::new(), Vec::new(), 0);
        for (slot, node) in nodes.into_iter().enumerate() {
            let parent = skeleton.parent(node).map(|parent| slot_of[&parent]);
            let (hangs, own) = (parent.is_some_and(|parent| slots[parent].swings), stated.get(&node));
            slots.push(Slot { node, parent, joint: own.map(|_| joints.len()), swings: hangs || own.is_some() });
            let Some(&(tip, spring, chain)) = own else { continue };
            locks += usize::from(!hangs);
            let exists = |&at: &usize| vrm.springs.colliders.get(at).is_some_and(|collider| collider.node.is_some());
            let (rest, colliders) =
                (skeleton.bones()[node].rest, chain.colliders.iter().copied().filter(exists).collect());
            let center = chain.center.map(|center| slot_of[&center]);
            let is_leaf = skeleton.children(node).is_empty();
            joints.push(Joint { slot, rest, tip, is_leaf, spring, center, colliders, flow: locks % 3 });
        }
        let slot = |node: Option<usize>| node.and_then(|node| slot_of.get(&node).copied()).unwrap_or(0);
        let colliders = vrm.springs.colliders.iter().filter(|_| !slots.is_empty());
        Springs { colliders: colliders.map(|it| (slot(it.node), it.form)).collect(), slots, joints }
    }

    pub fn nodes(&self) -> impl Iterator<Item = usize> {
        self.joints.iter().map(|joint| self.slots[joint.slot].node)
    }

    pub fn carriers(&self, Place { translation, rotation, scale }: Place, pose: &[Transform]) -> Carriers {
        let own = |slot: &Slot| match slot.joint {
            Some(joint) => Transform { rotation: self.joints[joint].rest.rotation, ..pose[slot.node] },
            None => pose[slot.node],
        };
        let place = Transform { rotation, ..Transform::at(translation.map(|length| length / scale)) };
        Carriers(place, self.slots.iter().map(own).collect())
    }

    /// How far apart the first joint is in two moments.
    pub fn travel(&self, from: &Carriers, to: &Carriers) -> f32 {
        let lineage =
            std::iter::successors(self.joints.first().map(|joint| joint.slot), |&slot| self.slots[slot].parent);
        let at = |Carriers(place, slots): &Carriers| {
            let outward = lineage.clone().map(|slot| &slots[slot]).chain([place]);
            outward.fold(Vec3::ZERO, |point, it| it.affine().transform_point3(point))
        };
        at(from).distance(at(to))
    }

    pub fn at_rest(&self, carriers: &Carriers) -> Tails {
        let turns: Vec<Quat> = self.joints.iter().map(|joint| Quat::from_array(joint.rest.rotation)).collect();
        let matrices = self.matrices(carriers, &turns);
        let tip = |joint: &Joint| [joint.own_to_kept(&matrices).transform_point3(joint.tip); 2];
        Tails { tips: self.joints.iter().map(tip).collect(), turns }
    }

    /// Takes the tips along from one moment to another, with their speed.
    pub fn carry(&self, tails: &mut Tails, moments: [&Carriers; 2]) {
        let [from, to] = moments.map(|carriers| self.matrices(carriers, &tails.turns));
        for (joint, tips) in self.joints.iter().zip(&mut tails.tips) {
            let moved = joint.own_to_kept(&to) * joint.own_to_kept(&from).inverse();
            *tips = tips.map(|tip| moved.transform_point3(tip));
        }
    }

    pub fn round_off(&self, tails: &mut Tails) {
        for (joint, turn) in self.joints.iter().zip(&mut tails.turns) {
            if turn.dot(joint.rest.quat()).abs() > AT_REST {
                *turn = Quat::from_array(joint.rest.rotation);
            }
        }
    }

    /// Returns the furthest that a tip has moved.
    pub fn tick(&self, tails: &mut Tails, carriers: &Carriers, air: [Vec3; 3]) -> f32 {
        let (mut matrices, place) = (self.matrices(carriers, &tails.turns), carriers.0.affine());
        let forms: Vec<Form> = self.colliders.iter().map(|&(slot, form)| form.moved(&matrices[slot])).collect();
        let mut furthest = 0.0_f32;
        for (at, slot) in self.slots.iter().enumerate().filter(|(_, slot)| slot.swings) {
            let above = slot.parent.map_or(place, |parent| matrices[parent]);
            let last = std::mem::replace(&mut matrices[at], above * carriers.1[at].affine());
            let Some(index) = slot.joint else { continue };
            let (joint, unbent, [tip, before]) = (&self.joints[index], matrices[at], tails.tips[index]);
            let (root, bone) = (Vec3::from(unbent.translation), unbent.transform_vector3(joint.tip));
            // As three-vrm does: to where the child was before this tick turned the joints above it.
            let length = if joint.is_leaf { bone.length() } else { last.transform_point3(joint.tip).distance(root) };
            let at_length = |point: Vec3| root + (point - root).try_normalize().map_or(bone, |way| way * length);
            let Spring { radius, stiffness, gravity, drag } = joint.spring;
            let kept = joint.center.map_or(Affine3A::IDENTITY, |center| matrices[center]);
            let pull =
                stiffness * bone.normalize_or_zero() + place.transform_vector3(gravity + WINDAGE * air[joint.flow]);
            let mut next = at_length(kept.transform_point3(tip + (tip - before) * (1.0 - drag)) + pull * TICK as f32);
            for &collider in &joint.colliders {
                next = forms[collider].push(next, radius).map_or(next, |push| at_length(next + push));
            }
            let turn = joint.rest.quat() * arc(joint.tip, unbent.inverse().transform_point3(next));
            let next = if joint.center.is_some() { kept.inverse().transform_point3(next) } else { next };
            (tails.tips[index], tails.turns[index]) = ([next, tip], turn.normalize());
            matrices[at] = above * Transform { rotation: tails.turns[index].into(), ..carriers.1[at] }.affine();
            furthest = furthest.max(next.distance(tip));
        }
        furthest
    }

    fn matrices(&self, Carriers(place, own): &Carriers, turns: &[Quat]) -> Vec<Affine3A> {
        let mut matrices = Vec::<Affine3A>::with_capacity(own.len());
        for (slot, &own) in self.slots.iter().zip(own) {
            let own = slot.joint.map_or(own, |joint| Transform { rotation: turns[joint].into(), ..own });
            matrices.push(slot.parent.map_or_else(|| place.affine(), |parent| matrices[parent]) * own.affine());
        }
        matrices
    }
}

impl Joint {
    /// From its own space to the one that its tip is kept in.
    fn own_to_kept(&self, matrices: &[Affine3A]) -> Affine3A {
        self.center.map_or(matrices[self.slot], |center| matrices[center].inverse() * matrices[self.slot])
    }
}

/// Each joint of a chain: its node, its tip in that node's space, and its spring.
fn tips<'a>(chain: &'a Chain, skeleton: &'a Skeleton) -> impl Iterator<Item = (usize, Vec3, Spring)> {
    let offset = |node: usize| Vec3::from(skeleton.bones()[node].rest.translation);
    let below = move |&(root, spring): &(usize, Spring)| {
        skeleton.branch(root).iter().map(move |&node| {
            let child = skeleton.children(node).first();
            (node, child.map_or(offset(node).normalize_or_zero() * LEAF, |&child| offset(child)), spring)
        })
    };
    let rest = if chain.are_roots { Vec::new() } else { skeleton.rest_pose() };
    let toward_next = move |pair: &[(usize, Spring)]| {
        let [own, next] = [pair[0].0, pair[1].0].map(|node| matrix(skeleton, &rest, node));
        (pair[0].0, own.inverse().transform_point3(next.translation.into()), pair[0].1)
    };
    let (roots, linked) = if chain.are_roots { (&chain.joints[..], &[][..]) } else { (&[][..], &chain.joints[..]) };
    roots.iter().flat_map(below).chain(linked.windows(2).map(toward_next))
}

impl Form {
    fn moved(self, by: &Affine3A) -> Form {
        match self {
            Form::Capsule { ends, radius, inside } => {
                Form::Capsule { ends: ends.map(|end| by.transform_point3(end)), radius, inside }
            }
            Form::Plane { point, normal } => Form::Plane {
                point: by.transform_point3(point),
                normal: (by.matrix3.inverse().transpose() * normal).normalize_or_zero(),
            },
        }
    }

    /// What takes a ball out of it, if it is in.
    fn push(self, centre: Vec3, size: f32) -> Option<Vec3> {
        let (way, depth) = match self {
            Form::Plane { point, normal } => (normal, size - (centre - point).dot(normal)),
            Form::Capsule { ends, radius, inside } => {
                let out = centre - if ends[0] == ends[1] { ends[0] } else { segment::nearest(ends, centre) };
                if inside { (-out, out.length() + size - radius) } else { (out, size + radius - out.length()) }
            }
        };
        (depth > 0.0).then(|| way.normalize_or_zero() * depth)
    }
}
