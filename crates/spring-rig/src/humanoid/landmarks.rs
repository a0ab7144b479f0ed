//! A mapped skeleton in one pose, measured as a body.

use glam::{Mat3, Mat4, Vec3};

use super::limb::LIMB_JOINTS;
use super::tree::{Hierarchy, best};
use super::{Hints, in_scene};
use crate::definition::BoneMap;
use crate::joint::{JOINTS, Joint};
use crate::kinematics::origin;
use crate::names::{BodyPart, Label};
use crate::skeleton::Transform;

pub(super) const LEGS: [[Joint; 3]; 2] = Joint::LEGS;
pub(super) const ARMS: [[Joint; 3]; 2] = Joint::ARMS;

/// The sine of 25°. A slighter bend may point anywhere.
const CLEAR_BEND: f32 = 0.42;
/// Leg lengths between two copies of one joint.
const COPY: f32 = 0.02;
/// Bones under a hand, foot or head that are looked at for its tip: more than any hand has.
const EXTREMITY_BONES: usize = 64;

/// The skeleton and its map, ready to be measured in any pose.
pub(super) struct MappedSkeleton<'a> {
    pub hierarchy: &'a Hierarchy<'a>,
    pub map: BoneMap,
    pub hints: &'a Hints,
    /// The bones of each foot.
    feet: [Vec<usize>; 2],
}

impl<'a> MappedSkeleton<'a> {
    pub fn new(hierarchy: &'a Hierarchy<'a>, map: BoneMap, hints: &'a Hints) -> MappedSkeleton<'a> {
        let mut body = MappedSkeleton { hierarchy, map, hints, feet: Default::default() };
        body.feet = LEGS.map(|[_, _, ankle]| body.extremity(ankle));
        body
    }

    /// The joint's bone and those under it, without props and hair. A flattened export has its toes beside the foot.
    pub fn extremity(&self, joint: Joint) -> Vec<usize> {
        let (hierarchy, mut bones) = (self.hierarchy, Vec::from_iter(self.map[joint]));
        let is_foot = |&foot: &usize| hierarchy.children(foot).is_empty() && LEGS.iter().any(|leg| leg[2] == joint);
        if let Some((foot, parent)) = self.map[joint].filter(is_foot).and_then(|it| Some((it, hierarchy.parent(it)?))) {
            let toe = Label { part: Some(BodyPart::Toe), helper: false, ..hierarchy.labels[foot] };
            let is_toe = |&&bone: &&usize| bone != foot && toe.side.is_some() && hierarchy.labels[bone] == toe;
            bones.extend(hierarchy.children(parent).iter().find(is_toe));
        }
        hierarchy.spread(bones, EXTREMITY_BONES, |&&child| hierarchy.labels[child].part != Some(BodyPart::Extra))
    }

    /// The origins and known ends of `bones`.
    pub fn points(&self, bones: &[usize], matrices: &[Mat4]) -> impl Iterator<Item = Vec3> {
        bones.iter().flat_map(|&it| [Some(origin(&matrices[it])), in_scene(&self.hints.ends, it, matrices)]).flatten()
    }

    /// Whether another humanoid is only a copy of this one's skeleton, as clothes often come with.
    pub fn coincides_with(&self, other: &BoneMap, pose: &[Transform]) -> bool {
        let [ours, theirs] =
            [self, &MappedSkeleton::new(self.hierarchy, *other, self.hints)].map(|body| body.figure(pose));
        let near = COPY * ours.length(LEGS[0]);
        LIMB_JOINTS.as_flattened().iter().all(|&joint| ours.at(joint).distance(theirs.at(joint)) < near)
    }

    pub fn figure(&self, pose: &[Transform]) -> Landmarks {
        let matrices = self.hierarchy.matrices(pose);
        let mut joints = [Vec3::ZERO; JOINTS];
        for (joint, bone) in self.map.mapped() {
            joints[joint as usize] = origin(&matrices[bone]);
        }
        let toes = [0, 1].map(|side| {
            let ankle = joints[LEGS[side][2] as usize];
            best(self.points(&self.feet[side], &matrices), |point| point.distance(ankle)).unwrap_or(ankle)
        });
        let basis =
            |[root, ..]: [Joint; 3]| self.map[root].map_or(Mat3::IDENTITY, |bone| Mat3::from_mat4(matrices[bone]));
        Landmarks { joints, toes, limb_bases: LIMB_JOINTS.map(basis) }
    }
}

/// Where the joints are in one pose.
#[derive(Clone, Copy)]
pub(super) struct Landmarks {
    joints: [Vec3; JOINTS],
    /// The furthest point of each foot, or its ankle if the skeleton ends there.
    pub toes: [Vec3; 2],
    /// The scene axes of the first bone of each of [`LIMB_JOINTS`].
    pub limb_bases: [Mat3; 4],
}

impl Landmarks {
    pub fn at(&self, joint: Joint) -> Vec3 {
        self.joints[joint as usize]
    }

    /// Half way between a joint and its opposite.
    pub fn middle(&self, joint: Joint) -> Vec3 {
        self.at(joint).midpoint(self.at(joint.opposite()))
    }

    pub fn direction(&self, from: Joint, to: Joint) -> Vec3 {
        (self.at(to) - self.at(from)).normalize_or_zero()
    }

    pub fn length(&self, [root, middle, end]: [Joint; 3]) -> f32 {
        self.at(root).distance(self.at(middle)) + self.at(middle).distance(self.at(end))
    }

    /// From the hips to the shoulders.
    pub fn trunk(&self) -> Vec3 {
        (self.middle(Joint::LeftShoulder) - self.middle(Joint::LeftHip)).normalize_or_zero()
    }

    /// From the ankles to the hips.
    pub fn legs(&self) -> Vec3 {
        (self.middle(Joint::LeftHip) - self.middle(Joint::LeftAnkle)).normalize_or_zero()
    }

    /// From the ankles to the shoulders.
    pub fn axis(&self) -> Vec3 {
        (self.middle(Joint::LeftShoulder) - self.middle(Joint::LeftAnkle)).normalize_or_zero()
    }

    pub fn left(&self) -> Vec3 {
        self.direction(Joint::RightHip, Joint::LeftHip)
    }

    /// The way that one of [`LIMB_JOINTS`] is folded, in its first bone's own space, if it clearly is.
    pub fn bend(&self, limb: usize) -> Option<Vec3> {
        let [root, middle, end] = LIMB_JOINTS[limb];
        let across = self.direction(middle, end).reject_from_normalized(self.direction(root, middle));
        (self.limb_bases[limb].inverse() * across).try_normalize().filter(|_| across.length() > CLEAR_BEND)
    }

    /// How far along `up` the lowest point of the feet is.
    pub fn lowest(&self, up: Vec3) -> f32 {
        let points = [self.toes[0], self.toes[1], self.at(Joint::LeftAnkle), self.at(Joint::RightAnkle)];
        points.iter().map(|point| point.dot(up)).fold(f32::INFINITY, f32::min)
    }

    /// Whether the feet are about level with the scene's origin.
    pub fn is_near_origin(&self, up: Vec3) -> bool {
        self.lowest(up).abs() < 0.2 * self.length(LEGS[0])
    }

    /// How far the toes and the knees are ahead, in leg lengths. Both are negative if left and right are exchanged.
    pub fn lead(&self) -> [f32; 2] {
        let mut lead = [0.0; 2];
        for (leg @ [hip, knee, ankle], toe) in LEGS.into_iter().zip(self.toes) {
            let ahead = |from| self.left().cross(self.direction(ankle, from)) / (2.0 * self.length(leg));
            lead[0] += (toe - self.at(ankle)).dot(ahead(knee));
            lead[1] += (self.at(knee) - self.at(hip)).dot(ahead(hip));
        }
        lead
    }
}

/// Degrees between two unit vectors.
pub(super) fn degrees(a: Vec3, b: Vec3) -> f32 {
    a.dot(b).clamp(-1.0, 1.0).acos().to_degrees()
}
