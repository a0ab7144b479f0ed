//! Which of the host's bones a step reads and writes, worked out once.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;

use branches::prefetch_read_data;
use glam::{Mat3, Mat4, Vec3};

use super::measure::Measures;
use super::origin;
use crate::anatomy::{ADULT_HEIGHT, ANKLES, SHARED, SPEC, coordinate, second_pivot};
use crate::definition::RigDef;
use crate::joint::{BALLS, CARRIER, JOINTS, Joint};
use crate::kernel::{Quad, has};
use crate::kinematics::{self, flip};
use crate::skeleton::{Skeleton, Transform};

/// Scales that differ by a smaller share than this are rounding errors in the file.
pub(crate) const EVEN: f32 = 1e-5;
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
    pub layout: Layout,
    /// A hash of the layout. Puppets whose rigs have the same can share a batch.
    pub fingerprint: u64,
    /// The host's bone for each read, and for each write.
    pub read_bones: Vec<usize>,
    pub written_bones: Vec<usize>,
    /// The other bones, which are only copied, in runs.
    pub unread: Vec<Range<usize>>,
    pub proportions: Proportions,
    /// The pelvis and its ancestors, each with one over the volume that its scale gives it in the standing pose.
    carriers: Vec<(usize, f32)>,
}

/// What a step does, in an order that depends neither on the character's measures nor on how its bones are listed.
#[derive(Debug, Hash)]
pub(crate) struct Layout {
    /// The written bones and their ancestors, parents first.
    pub reads: Vec<Read>,
    /// Parents first.
    pub writes: Vec<Write>,
    /// For each joint, the point that its children hang from: its ball, or its second pivot.
    pivots: [usize; JOINTS],
    /// As bits. A joint with no bone is held rigid.
    pub moving: u32,
    /// The writes that are translated, as bits.
    pub translated: u32,
}

/// The numbers in which rigs of one layout differ, as the kernel reads them.
#[derive(Debug)]
pub(crate) struct Proportions {
    /// Turns scene axes into body axes.
    pub to_body: Quad,
    /// The solver's metres in one scene unit. It is negative in a left-handed scene.
    pub scale: f32,
    /// From the frame of the bone that each joint rides on to the joint's own.
    pub to_anatomy: [Quad; JOINTS],
    /// Each ball, in the frame of the bone that it is on.
    pub offsets: [Quad; BALLS],
    /// For the write of a twist bone, its axis in its own frame and its share of the wrist's twist.
    pub twists: [Quad; MOST_WRITES],
    /// The most that each ankle flexes, then each leg's share of an adult's joint springs.
    pub legs: Quad,
    /// Each end of a joint's capsule, from its pivot in its own frame, with the radius.
    pub capsules: [[Quad; 2]; JOINTS],
}

#[derive(Debug, Hash)]
pub(crate) struct Read {
    pub parent_slot: Option<usize>,
    pub slot: usize,
    /// The axis of a half turn that is hidden in the bone's scale.
    pub flip: Option<usize>,
    pub write: Option<usize>,
    /// The points on this bone, each with whether it is away from the origin.
    pub points: Vec<(usize, bool)>,
    /// The joints whose frames ride on this bone.
    pub frames: Vec<usize>,
}

#[derive(Debug, Hash)]
pub(crate) struct Write {
    pub role: Role,
    /// The point at the bone's origin.
    pub point: usize,
    /// The write of the nearest written ancestor.
    pub above: Option<usize>,
    /// Rotations alone would not bring the bone to its point: the pelvis, or a foot parented to a root.
    pub translated: bool,
    /// Whether the bone of `above` is its own parent.
    pub direct: bool,
    /// As its read's.
    pub flip: Option<usize>,
}

#[derive(Clone, Copy, Debug, Hash)]
pub(crate) enum Role {
    /// Takes the joint's orientation.
    Whole(usize),
    /// Turns half-way from the parent's orientation to the joint's.
    Half(usize),
    /// Takes a share of this wrist's twist.
    Twist(usize),
}

impl Plan {
    pub(super) fn new(definition: &RigDef, standing: &[Mat4], measures: &Measures, is_reflected: bool) -> Plan {
        let mut twists = [[0.0; 4]; MOST_WRITES];
        let (written_bones, writes) = writes(definition, standing, measures, &mut twists);
        let (read_bones, reads) = reads(&definition.skeleton, &written_bones, measures);
        let mut is_read = vec![false; standing.len()];
        read_bones.iter().for_each(|&bone| is_read[bone] = true);
        let unread = Vec::from_iter((0..standing.len()).filter(|&bone| !is_read[bone]));
        let layout = Layout {
            translated: writes.iter().enumerate().map(|(index, write)| u32::from(write.translated) << index).sum(),
            reads,
            writes,
            pivots: std::array::from_fn(|joint| measures.pivots[joint].map_or(joint, |_| second_pivot(joint))),
            moving: definition.map.mapped().map(|(joint, _)| 1 << joint as usize).sum(),
        };
        let [left, right] = ANKLES.map(|ankle| leg(standing, measures, ankle));
        let pelvis = measures.sites[0].bone;
        let carriers = definition.skeleton.lineage(pelvis);
        Plan {
            carriers: carriers.map(|bone| (bone, volume(&definition.standing[bone]).recip())).collect(),
            fingerprint: BuildHasherDefault::<DefaultHasher>::new().hash_one(&layout),
            layout,
            read_bones,
            written_bones,
            unread: unread.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[0] + run.len()).collect(),
            proportions: Proportions {
                to_body: measures.to_body.into(),
                scale: if is_reflected { -ADULT_HEIGHT } else { ADULT_HEIGHT } / measures.height,
                to_anatomy: measures.to_anatomy.map(Into::into),
                offsets: measures.sites.map(|site| site.offset.extend(0.0).into()),
                twists,
                capsules: measures.capsules.map(|capsules| capsules.solved),
                legs: [left.0, right.0, left.1, right.1],
            },
        }
    }

    /// Asks for the bones that are read. One of a crowd's poses is not in the cache, and they would come one by one.
    #[inline]
    pub fn prefetch(&self, pose: &[Transform]) {
        for bone in self.read_bones.iter().map(|&bone| &pose[bone]) {
            prefetch_read_data::<_, 0>(&bone.translation);
            prefetch_read_data::<_, 0>(&bone.scale[2]);
        }
    }

    /// The volume that a pose's scales give the pelvis, over the standing pose's.
    #[inline]
    pub fn volume(&self, pose: &[Transform]) -> f32 {
        self.carriers.iter().map(|&(bone, standing)| volume(&pose[bone]) * standing).product::<f32>().abs()
    }
}

#[inline]
fn volume(bone: &Transform) -> f32 {
    bone.scale.iter().product()
}

impl Layout {
    /// Scales the limits: a joint that stands in for a missing neighbour has most of both their ranges.
    #[inline(always)]
    pub fn range(&self, joint: usize) -> f32 {
        let partner = match Joint::ALL[joint] {
            Joint::Torso => Joint::Chest,
            Joint::Chest => Joint::Torso,
            Joint::Head => Joint::Neck,
            _ => return 1.0,
        };
        if has(self.moving, partner as usize) { 1.0 } else { 1.7 }
    }

    /// The point at which a second bone shares the bend at a ball.
    #[inline(always)]
    pub fn second_pivot(&self, ball: usize) -> Option<usize> {
        SHARED
            .iter()
            .any(|&joint| joint as usize == ball)
            .then(|| second_pivot(ball))
            .filter(|_| self.pivots[ball] != ball)
    }

    /// The point that a joint's children hang from.
    #[inline(always)]
    pub fn pivot(&self, joint: usize) -> usize {
        self.second_pivot(joint).unwrap_or(joint)
    }
}

/// How far an ankle flexes when its hip sinks straight down by a third of the leg. Short shins need more than ours.
fn crouching_flex(thigh: f32, shin: f32) -> f32 {
    let span = (thigh + shin) * 2.0 / 3.0;
    let cosine = (shin * shin + span * span - thigh * thigh) / (2.0 * shin * span);
    coordinate(cosine.clamp(0.0, 1.0).acos().to_degrees())
}

/// The most that an ankle flexes, and its leg's share of an adult's joint springs.
fn leg(standing: &[Mat4], measures: &Measures, ankle: usize) -> (f32, f32) {
    let [hip, knee, foot] = [ankle - 2, ankle - 1, ankle].map(|joint| origin(&standing[measures.sites[joint].bone]));
    let (thigh, shin) = (hip.distance(knee), knee.distance(foot));
    // Short legs are short levers: with an adult's springs, it would take a huge force to bend them.
    let share = ((thigh + shin) / (ADULT_LEG * measures.height)).min(1.0);
    (SPEC[ankle].high[0].max(crouching_flex(thigh, shin)), share)
}

/// Of the unmapped bones that carry all that lies beyond a joint, picks the one nearest the middle of the way there.
pub(super) fn second_pivots(RigDef { skeleton, map, .. }: &RigDef, standing: &[Mat4]) -> SecondPivots {
    let mapped_parent = |joint: Joint| joint.lineage().skip(1).find(|&above| map[above].is_some());
    Joint::ALL.map(|joint| {
        let bone = map[joint].filter(|_| SHARED.contains(&joint))?;
        let beyond: Vec<usize> =
            Joint::ALL.into_iter().filter(|&j| mapped_parent(j) == Some(joint)).filter_map(|j| map[j]).collect();
        let (start, end) = (origin(&standing[bone]), origin(&standing[*beyond.first()?]));
        let off_middle = |candidate: usize| origin(&standing[candidate]).distance(start.midpoint(end));
        skeleton
            .between(bone, beyond[0])
            .into_iter()
            .filter(|&candidate| map.joint_of(candidate).is_none())
            .filter(|&candidate| off_middle(candidate) < 0.4 * start.distance(end))
            .filter(|&candidate| beyond.iter().all(|&far| skeleton.carries(candidate, far)))
            .min_by(|&a, &b| off_middle(a).total_cmp(&off_middle(b)))
    })
}

/// The bones along a forearm, in its chain or beside it, each with its axis and the share of the twist that it adds.
fn twist_bones(definition: &RigDef, standing: &[Mat4], measures: &Measures, wrist: usize) -> Vec<(usize, Quad)> {
    let RigDef { skeleton, map, .. } = definition;
    let [forearm, hand] = [wrist - 1, wrist].map(|joint| measures.sites[joint].bone);
    let at = |bone: usize| origin(&standing[bone]);
    let mut taken_by_chain = 0.0;
    let twist = |(bone, along): (usize, f32)| {
        // Turning about the line to the wrist leaves the wrist where it is. A pseudovector maps by the transpose.
        let basis = Mat3::from_mat4(standing[bone]);
        let axis = (basis.transpose() * (at(hand) - at(bone)) * basis.determinant().signum()).try_normalize()?;
        let above = if skeleton.carries(bone, hand) { std::mem::replace(&mut taken_by_chain, along) } else { 0.0 };
        Some((bone, axis.extend(along - above).into()))
    };
    let bones = kinematics::twist_bones(skeleton, [forearm, hand], at).into_iter();
    bones.filter(|&(bone, _)| map.joint_of(bone).is_none()).filter_map(twist).take(MOST_TWIST_BONES).collect()
}

fn writes(
    definition: &RigDef,
    standing: &[Mat4],
    measures: &Measures,
    twists: &mut [Quad; MOST_WRITES],
) -> (Vec<usize>, Vec<Write>) {
    let (skeleton, pivots) = (&definition.skeleton, &measures.pivots);
    let mut roles = Vec::new();
    for (joint, second) in pivots.iter().enumerate() {
        let Some(bone) = definition.map[Joint::ALL[joint]] else { continue };
        if matches!(Joint::ALL[joint], Joint::LeftWrist | Joint::RightWrist) {
            let bones = twist_bones(definition, standing, measures, joint);
            roles.extend(bones.into_iter().map(|(bone, twist)| (bone, Role::Twist(joint), joint - 1, twist)));
        }
        roles.push((bone, if second.is_some() { Role::Half(joint) } else { Role::Whole(joint) }, joint, [0.0; 4]));
        roles.extend(second.map(|bone| (bone, Role::Whole(joint), second_pivot(joint), [0.0; 4])));
    }
    roles.sort_by_cached_key(|&(bone, ..)| skeleton.ancestors(bone).count());

    let (mut bones, mut writes): (Vec<usize>, Vec<Write>) = Default::default();
    for ((bone, role, point, twist), place) in roles.into_iter().zip(twists) {
        let above = skeleton.ancestors(bone).find_map(|above| bones.iter().position(|&written| written == above));
        let translated = point < JOINTS && !matches!(role, Role::Twist(_)) && {
            let carrier = CARRIER[point];
            let carrying_bone = pivots[carrier].unwrap_or(measures.sites[carrier].bone);
            above.is_none_or(|above| match writes[above].role {
                Role::Twist(wrist) => wrist != point,
                _ => bones[above] != carrying_bone,
            })
        };
        *place = twist;
        let direct = above.is_some_and(|above| skeleton.bones()[bone].parent == Some(bones[above]));
        bones.push(bone);
        writes.push(Write { role, point, above, translated, direct, flip: flip(skeleton.bones()[bone].rest.scale) });
    }
    (bones, writes)
}

fn reads(skeleton: &Skeleton, written: &[usize], measures: &Measures) -> (Vec<usize>, Vec<Read>) {
    let (bones, pivots) = (skeleton.bones(), &measures.pivots);
    let write_of = |bone: usize| written.iter().position(|&written| written == bone);
    let writes_below = skeleton.totals(|bone| write_of(bone).map_or(0_u32, |write| 1 << write));
    let mut needed: Vec<usize> = (0..bones.len()).filter(|&bone| writes_below[bone] != 0).collect();
    needed.sort_by_key(|&bone| std::cmp::Reverse((writes_below[bone].count_ones(), writes_below[bone])));
    let (mut children, mut pending) = (vec![Vec::new(); bones.len()], Vec::new());
    for bone in needed {
        match bones[bone].parent {
            Some(parent) => children[parent].push(bone),
            None => pending.push((bone, None, 0)),
        }
    }

    let (mut read_bones, mut reads) = (Vec::new(), Vec::new());
    while let Some((bone, parent_slot, slot)) = pending.pop() {
        // The largest branch is pushed first, so it is read last and may overwrite its parent.
        pending.extend(children[bone].iter().enumerate().map(|(rank, &child)| (child, Some(slot), slot + rank.min(1))));
        let sites = measures.sites.iter().enumerate().filter(|(_, site)| site.bone == bone);
        let balls = sites.map(|(ball, site)| (ball, site.offset != Vec3::ZERO));
        let pivot = pivots.iter().position(|&second| second == Some(bone)).map(|joint| (second_pivot(joint), false));
        read_bones.push(bone);
        reads.push(Read {
            parent_slot,
            slot,
            flip: flip(bones[bone].rest.scale),
            write: write_of(bone),
            points: balls.chain(pivot).collect(),
            frames: (0..JOINTS).filter(|&joint| measures.turned_bones[joint] == bone).collect(),
        });
    }
    (read_bones, reads)
}
