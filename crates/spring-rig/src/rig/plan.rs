//! Which of the host's bones a step reads and writes, worked out once.

use glam::{Mat3, Mat4, Vec3};

use super::measure::Measures;
use super::{flip, origin};
use crate::anatomy::{ANKLES, SHARED, SPEC, coordinate, second_pivot};
use crate::definition::RigDef;
use crate::joint::{CARRIER, JOINTS, Joint};
use crate::skeleton::Skeleton;

/// From hip to ankle, as a share of the height.
const ADULT_LEG: f32 = 0.46;

/// Twist bones that each forearm may drive; rigs have one or two.
const MOST_TWIST_BONES: usize = 3;

pub(crate) const MOST_WRITES: usize = JOINTS + SHARED.len() + 2 * MOST_TWIST_BONES;

/// Reading takes the branch with the most written bones last, in its parent's slot. Any other branch has at most
/// half of them, so log₂ of [`MOST_WRITES`], plus one, is enough.
pub(crate) const SLOTS: usize = MOST_WRITES.ilog2() as usize + 1;

/// For each joint, the second real bone that shares its bend.
pub(super) type SecondPivots = [Option<usize>; JOINTS];

#[derive(Debug)]
pub(crate) struct Plan {
    /// The written bones and their ancestors, parents first.
    pub reads: Vec<Read>,
    /// The other bones, which are only copied.
    pub unread: Vec<usize>,
    /// Parents first.
    pub writes: Vec<Write>,
    pub joints: [JointPlan; JOINTS],
    /// The joint and the axis of every coordinate that moves, but for the pelvis.
    pub freedoms: Vec<(usize, usize)>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct JointPlan {
    /// The joint's frame with its coordinates at zero, relative to its parent's frame.
    pub neutral: [f32; 4],
    /// The point that the joint's children hang from: its ball, or its second pivot.
    pub pivot: usize,
    /// A joint with no bone is held rigid.
    pub moves: bool,
    /// The least and the greatest coordinates.
    pub low: [f32; 3],
    pub high: [f32; 3],
    /// N·m/rad.
    pub stiffness: [f32; 3],
}

#[derive(Debug)]
pub(crate) struct Read {
    pub bone: usize,
    pub parent_slot: Option<usize>,
    pub slot: usize,
    pub flip: Option<[f32; 4]>,
    pub write: Option<usize>,
    /// The points on this bone, each with its offset if it is not at the origin.
    pub points: Vec<(usize, Option<[f32; 3]>)>,
    /// The joints whose frames ride on this bone, each with the rotation from the bone's frame.
    pub frames: Vec<(usize, [f32; 4])>,
}

#[derive(Debug)]
pub(crate) struct Write {
    pub bone: usize,
    pub role: Role,
    /// The point at the bone's origin.
    pub point: usize,
    /// The write of the nearest written ancestor.
    pub above: Option<usize>,
    /// Rotations alone would not bring the bone to its point: the pelvis, or a foot parented to a root.
    pub translated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    /// Takes the joint's orientation.
    Whole(usize),
    /// Turns half-way from the parent's orientation to the joint's.
    Half(usize),
    /// Takes a share of a wrist's twist, about an axis in its own frame.
    Twist { wrist: usize, share: f32, axis: [f32; 3] },
}

impl Plan {
    pub(super) fn new(definition: &RigDef, standing: &[Mat4], pivots: &SecondPivots, measures: &Measures) -> Plan {
        let writes = writes(definition, standing, pivots, measures);
        let mut joints = Joint::ALL.map(|joint| JointPlan {
            neutral: measures.neutral[joint as usize].into(),
            pivot: if pivots[joint as usize].is_some() { second_pivot(joint as usize) } else { joint as usize },
            moves: definition.map[joint].is_some(),
            low: SPEC[joint as usize].low.map(|limit| limit * range(definition, joint)),
            high: SPEC[joint as usize].high.map(|limit| limit * range(definition, joint)),
            stiffness: SPEC[joint as usize].stiffness,
        });
        for ankle in ANKLES {
            let [hip, knee, foot] = [ankle - 2, ankle - 1, ankle].map(|j| origin(&standing[measures.sites[j].bone]));
            let (thigh, shin) = (hip.distance(knee), knee.distance(foot));
            joints[ankle].high[0] = joints[ankle].high[0].max(crouching_flex(thigh, shin));
            // Short legs are short levers: with an adult's springs, it would take a huge force to bend them.
            let share = ((thigh + shin) / (ADULT_LEG * measures.height)).min(1.0);
            joints[ankle - 2..=ankle].iter_mut().flat_map(|joint| &mut joint.stiffness).for_each(|k| *k *= share);
        }
        let reads = reads(&definition.skeleton, &writes, pivots, measures);
        let mut is_read = vec![false; standing.len()];
        reads.iter().for_each(|read| is_read[read.bone] = true);
        let unread = (0..standing.len()).filter(|&bone| !is_read[bone]).collect();
        let moving = (1..JOINTS).filter(|&joint| joints[joint].moves);
        let freedoms = moving.flat_map(|joint| (0..SPEC[joint].freedoms()).map(move |axis| (joint, axis))).collect();
        Plan { reads, unread, writes, joints, freedoms }
    }

    /// The point at which a second bone shares the bend at a ball.
    #[inline(always)]
    pub fn second_pivot(&self, ball: usize) -> Option<usize> {
        self.joints.get(ball).map(|joint| joint.pivot).filter(|&pivot| pivot != ball)
    }
}

/// How far an ankle flexes when its hip sinks straight down by a third of the leg. Short shins need more than ours.
fn crouching_flex(thigh: f32, shin: f32) -> f32 {
    let span = (thigh + shin) * 2.0 / 3.0;
    let cosine = (shin * shin + span * span - thigh * thigh) / (2.0 * shin * span);
    coordinate(cosine.clamp(0.0, 1.0).acos().to_degrees())
}

/// Scales the limits: a joint that stands in for a missing neighbour has most of both their ranges.
fn range(RigDef { map, .. }: &RigDef, joint: Joint) -> f32 {
    let partner = match joint {
        Joint::Torso => Joint::Chest,
        Joint::Chest => Joint::Torso,
        Joint::Head => Joint::Neck,
        _ => joint,
    };
    if map[partner].is_none() { 1.7 } else { 1.0 }
}

/// Of the unmapped bones that carry all that lies beyond a joint, picks the one nearest the middle of the way there.
pub(super) fn second_pivots(RigDef { skeleton, map, .. }: &RigDef, standing: &[Mat4]) -> SecondPivots {
    let mapped_parent =
        |joint: Joint| std::iter::successors(joint.parent(), |j| j.parent()).find(|&j| map[j].is_some());
    Joint::ALL.map(|joint| {
        let bone = map[joint].filter(|_| SHARED.contains(&joint))?;
        let beyond: Vec<usize> =
            Joint::ALL.into_iter().filter(|&j| mapped_parent(j) == Some(joint)).filter_map(|j| map[j]).collect();
        let (start, end) = (origin(&standing[bone]), origin(&standing[*beyond.first()?]));
        let off_middle = |candidate: usize| origin(&standing[candidate]).distance(start.midpoint(end));
        between(skeleton, bone, beyond[0])
            .into_iter()
            .filter(|&candidate| Joint::ALL.iter().all(|&j| map[j] != Some(candidate)))
            .filter(|&candidate| off_middle(candidate) < 0.4 * start.distance(end))
            .filter(|&candidate| beyond.iter().all(|&far| skeleton.ancestors(far).any(|b| b == candidate)))
            .min_by(|&a, &b| off_middle(a).total_cmp(&off_middle(b)))
    })
}

/// The bones strictly between two, from the top down. Empty if `top` does not carry `bottom`.
fn between(skeleton: &Skeleton, top: usize, bottom: usize) -> Vec<usize> {
    let mut chain: Vec<usize> = skeleton.ancestors(bottom).collect();
    chain.truncate(chain.iter().position(|&bone| bone == top).unwrap_or(0));
    chain.reverse();
    chain
}

/// The bones along a forearm, in its chain or beside it, each with the share of the twist that it adds.
fn twist_bones(definition: &RigDef, standing: &[Mat4], measures: &Measures, wrist: usize) -> Vec<(usize, Role)> {
    let RigDef { skeleton, map, .. } = definition;
    let [forearm, hand] = [wrist - 1, wrist].map(|joint| measures.sites[joint].bone);
    let [start, end] = [forearm, hand].map(|bone| origin(&standing[bone]));
    let chain = between(skeleton, forearm, hand);
    let beside = skeleton.bones().iter().enumerate().filter_map(|(index, bone)| {
        let named = ["twist", "roll"].iter().any(|word| bone.name.to_lowercase().contains(word));
        (bone.parent == Some(forearm) && named && !chain.contains(&index)).then_some(index)
    });

    let mut taken_by_chain = 0.0;
    let role = |bone: usize| {
        let point = origin(&standing[bone]);
        let along = (point - start).dot(end - start) / start.distance_squared(end);
        let on_axis = point.distance(start.lerp(end, along)) < 0.1 * start.distance(end);
        if !on_axis || !(0.1..0.9).contains(&along) || Joint::ALL.iter().any(|&joint| map[joint] == Some(bone)) {
            return None;
        }
        // Turning about the line to the wrist leaves the wrist where it is. A pseudovector maps by the transpose.
        let basis = Mat3::from_mat4(standing[bone]);
        let axis = (basis.transpose() * (end - point) * basis.determinant().signum()).try_normalize()?;
        let above = if chain.contains(&bone) { std::mem::replace(&mut taken_by_chain, along) } else { 0.0 };
        Some((bone, Role::Twist { wrist, share: along - above, axis: axis.into() }))
    };
    chain.iter().copied().chain(beside).filter_map(role).take(MOST_TWIST_BONES).collect()
}

fn writes(definition: &RigDef, standing: &[Mat4], pivots: &SecondPivots, measures: &Measures) -> Vec<Write> {
    let skeleton = &definition.skeleton;
    let mut roles: Vec<Option<(Role, usize)>> = vec![None; skeleton.bones().len()];
    for wrist in [Joint::LeftWrist as usize, Joint::RightWrist as usize] {
        for (bone, role) in twist_bones(definition, standing, measures, wrist) {
            roles[bone] = Some((role, wrist - 1));
        }
    }
    for (joint, second) in pivots.iter().enumerate() {
        let Some(bone) = definition.map[Joint::ALL[joint]] else { continue };
        roles[bone] = Some((if second.is_some() { Role::Half(joint) } else { Role::Whole(joint) }, joint));
        if let Some(second) = *second {
            roles[second] = Some((Role::Whole(joint), second_pivot(joint)));
        }
    }

    let mut writes: Vec<Write> = Vec::new();
    for &bone in skeleton.order() {
        let Some((role, point)) = roles[bone] else { continue };
        let above = skeleton.ancestors(bone).find_map(|above| writes.iter().position(|write| write.bone == above));
        let translated = point < JOINTS && !matches!(role, Role::Twist { .. }) && {
            let carrier = CARRIER[point];
            let carrying_bone = pivots[carrier].unwrap_or(measures.sites[carrier].bone);
            above.is_none_or(|above| match writes[above].role {
                Role::Twist { wrist, .. } => wrist != point,
                _ => writes[above].bone != carrying_bone,
            })
        };
        writes.push(Write { bone, role, point, above, translated });
    }
    writes
}

fn reads(skeleton: &Skeleton, writes: &[Write], pivots: &SecondPivots, measures: &Measures) -> Vec<Read> {
    let bones = skeleton.bones();
    let mut writes_below = vec![0; bones.len()];
    for write in writes {
        std::iter::once(write.bone).chain(skeleton.ancestors(write.bone)).for_each(|bone| writes_below[bone] += 1);
    }
    let mut needed: Vec<usize> = (0..bones.len()).filter(|&bone| writes_below[bone] > 0).collect();
    needed.sort_by_key(|&bone| std::cmp::Reverse(writes_below[bone]));
    let (mut children, mut pending) = (vec![Vec::new(); bones.len()], Vec::new());
    for bone in needed {
        match bones[bone].parent {
            Some(parent) => children[parent].push(bone),
            None => pending.push((bone, None, 0)),
        }
    }

    let mut reads = Vec::new();
    while let Some((bone, parent_slot, slot)) = pending.pop() {
        // The largest branch is pushed first, so it is read last and may overwrite its parent.
        pending.extend(children[bone].iter().enumerate().map(|(rank, &child)| (child, Some(slot), slot + rank.min(1))));
        let sites = measures.sites.iter().enumerate().filter(|(_, site)| site.bone == bone);
        let balls = sites.map(|(ball, site)| (ball, (site.offset != Vec3::ZERO).then(|| site.offset.into())));
        let pivot = pivots.iter().position(|&second| second == Some(bone)).map(|joint| (second_pivot(joint), None));
        let joints = (0..JOINTS).filter(|&joint| measures.turned_bones[joint] == bone);
        reads.push(Read {
            bone,
            parent_slot,
            slot,
            flip: flip(bones[bone].rest.scale).map(Into::into),
            write: writes.iter().position(|write| write.bone == bone),
            points: balls.chain(pivot).collect(),
            frames: joints.map(|joint| (joint, measures.to_anatomy[joint].into())).collect(),
        });
    }
    reads
}
