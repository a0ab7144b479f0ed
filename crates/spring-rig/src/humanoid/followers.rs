//! Finds what the skin follows where the hierarchy does not say.
//!
//! Riggers tie bones to the body with constraints, which files do not keep. Such a bone hangs from no joint, or from one
//! nearer the pelvis than the part that it lies in. It is given the bone of that part as its leader.

use glam::Vec3;

use super::landmarks::{LEGS, Landmarks, MappedSkeleton};
use super::tree::{PosedTree, best};
use crate::definition::{BoneMap, Follower};
use crate::joint::Joint;
use crate::names::BodyPart;
use crate::segment::nearest;
use crate::skeleton::Transform;

// Lengths are in body sizes: a leg and the trunk together, which is 1.35 m on an adult.

/// A bone this near to the line between two joints was put there to move with them.
const ON_LINE: f32 = 0.015;
/// From the body's surface. A backpack or a wing starts within this, and what is further off is scenery.
const WITHIN_REACH: f32 = 0.2;
/// Of a part's length. Skin that lies this far along it is that part's, and no pad on the joint before it.
const WELL_ALONG: f32 = 0.4;
/// The same, for a bone that is named after a limb or as its twist bone.
const JUST_ALONG: f32 = 0.1;
/// Of all the skin. Less than this on a root is noise in the weights, and not worth moving the root for.
const STRAY_SHARE: f32 = 1e-3;

/// `other` is a second humanoid in the same skeleton, which moves by itself.
pub(super) fn followers(body: &MappedSkeleton, pose: &[Transform], other: Option<&BoneMap>) -> Vec<Follower> {
    let (hierarchy, search) = (body.hierarchy, LeaderSearch::new(body, pose));
    let joints: Vec<usize> = body.map.mapped().map(|(_, bone)| bone).collect();
    let armature = hierarchy.fork(&joints);
    let in_armature = |bone: usize| armature.is_some_and(|top| hierarchy.carries(top, bone));
    let stranger = other.and_then(|other| other[Joint::Pelvis]);
    let may_be_ours = |bone: usize| stranger.is_none_or(|stranger| in_armature(bone) && !in_armature(stranger));

    let (mut fates, mut followers) = (vec![Fate::Open; pose.len()], Vec::new());
    for &bone in hierarchy.order() {
        let inherited = hierarchy.parent(bone).map_or(Fate::Open, |parent| fates[parent]);
        if let Some(joint) = body.map.joint_of(bone) {
            fates[bone] = Fate::Hangs(joint);
            continue;
        }
        let carries_joint = joints.iter().any(|&joint| hierarchy.carries(bone, joint));
        let fate = match inherited {
            _ if search.skinned[bone] == 0 => None,
            Fate::Hangs(_) if carries_joint => None,
            Fate::Hangs(joint) => search.further_out(bone, joint),
            _ if carries_joint => search.root_s_leader(bone),
            Fate::Follows(joint, _) if is_extremity(joint) => None,
            Fate::Follows(..) => search.on_line(bone).map(|part| search.follow(bone, part)),
            Fate::Open if !may_be_ours(bone) => None,
            Fate::Open if search.has_skin(bone) => Some(search.nearest(bone)),
            Fate::Open => search.on_line(bone).filter(|_| in_armature(bone)).map(|part| search.follow(bone, part)),
            Fate::Stays => None,
        };
        if let Some(Fate::Follows(_, leader)) = fate.filter(|&fate| fate != inherited) {
            followers.push(Follower { bone, leader });
        }
        // What else hangs from a root is no more the root's than the body is.
        fates[bone] = fate.filter(|_| !carries_joint).unwrap_or(inherited);
    }
    followers
}

/// What moves a bone, and so its children.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    /// Nothing so far.
    Open,
    Hangs(Joint),
    /// A bone of this joint's part.
    Follows(Joint, usize),
    /// It is scenery.
    Stays,
}

/// The part of the body that a joint turns, roughly.
struct BodySegment {
    joint: Joint,
    ends: [Vec3; 2],
    radius: f32,
}

impl BodySegment {
    /// 0 at the joint, and 1 at the far end.
    fn along(&self, point: Vec3) -> f32 {
        let [start, end] = self.ends;
        (point - start).dot(end - start) / start.distance_squared(end).max(f32::MIN_POSITIVE)
    }

    fn distance(&self, point: Vec3) -> f32 {
        point.distance(nearest(self.ends, point))
    }

    /// In radii. The chest is rounded off below the neck, or it would take in the chin.
    fn remoteness(&self, point: Vec3) -> f32 {
        let [start, end] = self.ends;
        let end = if self.joint == Joint::Chest { end.move_towards(start, 0.7 * self.radius) } else { end };
        point.distance(nearest([start, end], point)) / self.radius
    }
}

struct LeaderSearch<'a> {
    body: &'a MappedSkeleton<'a>,
    tree: PosedTree<'a>,
    figure: Landmarks,
    size: f32,
    segments: Vec<BodySegment>,
    /// For each bone, how many in its branch have skin.
    skinned: Vec<usize>,
}

impl<'a> LeaderSearch<'a> {
    fn new(body: &'a MappedSkeleton<'a>, pose: &[Transform]) -> LeaderSearch<'a> {
        let (hierarchy, figure) = (body.hierarchy, body.figure(pose));
        let size = figure.length(LEGS[0]) + figure.middle(Joint::LeftHip).distance(figure.middle(Joint::LeftShoulder));
        let (tree, segments) = (PosedTree::new(hierarchy, pose, body.hints), segments(&body.map, &figure, size));
        let mut search = LeaderSearch { body, tree, figure, size, segments, skinned: Vec::new() };
        search.skinned = hierarchy.totals(|bone| usize::from(search.has_skin(bone)));
        search
    }

    fn has_skin(&self, bone: usize) -> bool {
        let hints = self.body.hints;
        hints.skin_weights.get(bone).is_some_and(|&weight| weight > 0.0)
            && (hints.skin_centres.is_empty() || self.tree.skin_centre[bone].is_some())
    }

    fn lies_on(&self, part: &BodySegment, bone: usize) -> bool {
        part.distance(self.tree.at[bone]) < ON_LINE * self.size
    }

    /// The part on whose line a bone lies. At a joint, that is the one with its skin, or else the one that starts there.
    fn on_line(&self, bone: usize) -> Option<&BodySegment> {
        let cost = |part: &BodySegment| {
            let (at, skin) =
                (self.tree.at[bone], self.tree.skin_centre[bone].map_or(0.0, |centre| part.distance(centre)));
            (part.distance(at) + skin) / self.size + ON_LINE * part.along(at).clamp(0.0, 1.0)
        };
        let is_worn = self.body.hierarchy.labels[bone].part == Some(BodyPart::Extra);
        best(self.segments.iter().filter(|part| !is_worn && self.lies_on(part, bone)), |part| -cost(part))
    }

    /// The hand or the foot of a bone that is named as a finger or a toe, or that leads to one.
    fn digit_s_part(&self, bone: usize) -> Option<&BodySegment> {
        let hierarchy = self.body.hierarchy;
        // A toe may be named after a finger, so its place tells which it is.
        let is_digit = |it: &&usize| matches!(hierarchy.labels[**it].part, Some(BodyPart::Finger | BodyPart::Toe));
        [bone].iter().chain(hierarchy.children(bone).first().filter(|_| self.has_skin(bone))).find(is_digit)?;
        let ends = self.segments.iter().filter(|part| is_extremity(part.joint) && part.joint != Joint::Head);
        best(ends, |part| -part.distance(self.tree.at[bone])).filter(|part| {
            part.distance(self.tree.at[bone]) < WITHIN_REACH * self.size && part.along(self.tree.at[bone]) > -0.4
        })
    }

    /// For a bone that hangs from `joint` but lies in a part beyond it, as a 3ds Max Biped's twist bones do.
    fn further_out(&self, bone: usize, joint: Joint) -> Option<Fate> {
        let (hierarchy, map) = (self.body.hierarchy, &self.body.map);
        let steps =
            |part: &BodySegment| part.joint.lineage().filter(|&it| map[it].is_some()).position(|it| it == joint);
        if let Some(part) = self.digit_s_part(bone).filter(|part| steps(part) == Some(1)) {
            return Some(self.follow(bone, part));
        }
        let label = hierarchy.labels[bone];
        let is_of_limb =
            matches!(label.part, Some(BodyPart::Forearm | BodyPart::Shin | BodyPart::UpperArm | BodyPart::Thigh))
                || (label.helper && label.side.is_some());
        let is_along = |part: &BodySegment| {
            let children = hierarchy.children(bone).iter().filter(|&&child| self.lies_on(part, child));
            let points = children.map(|&child| self.tree.at[child]).chain(self.tree.skin_centre[bone]);
            let least = if is_of_limb { JUST_ALONG } else { WELL_ALONG };
            part.along(self.tree.at[bone]) > JUST_ALONG || points.into_iter().any(|point| part.along(point) > least)
        };
        let part = self.on_line(bone)?;
        steps(part).filter(|&steps| steps > 1 || (steps == 1 && is_along(part))).map(|_| self.follow(bone, part))
    }

    /// For a bone above the joints. Its skin follows if it is on the body, and not if it is a pedestal.
    fn root_s_leader(&self, bone: usize) -> Option<Fate> {
        let weights = &self.body.hints.skin_weights;
        let counts = self.has_skin(bone) && weights[bone] > STRAY_SHARE * weights.iter().sum::<f32>();
        let skin = self.tree.skin_centre[bone].unwrap_or(self.tree.at[bone]);
        self.part_near(&[skin]).filter(|_| counts && !self.is_on_floor(skin)).map(|part| self.follow(bone, part))
    }

    /// For the first bone with skin of a branch that hangs from nothing.
    fn nearest(&self, bone: usize) -> Fate {
        let skin = |bone: usize| self.tree.skin_centre[bone].unwrap_or(self.tree.at[bone]);
        let mut branch = self.body.hierarchy.branch(bone).iter().filter(|&&below| self.has_skin(below));
        let stands_by_itself = branch.any(|&below| self.is_on_floor(skin(below)));
        // A sword is held by its bone's origin, but a bone that was left at the root says nothing.
        let points: Vec<Vec3> =
            [self.tree.at[bone], skin(bone)].into_iter().filter(|&it| !self.is_on_floor(it)).collect();
        let part = self.digit_s_part(bone).or(self.on_line(bone));
        let part = part.or(self.part_near(&points).filter(|_| !stands_by_itself));
        part.map_or(Fate::Stays, |part| self.follow(bone, part))
    }

    fn part_near(&self, points: &[Vec3]) -> Option<&BodySegment> {
        let pairs = self.segments.iter().flat_map(|part| points.iter().map(move |&point| (part, point)));
        let near = pairs.filter(|(part, point)| part.distance(*point) < part.radius + WITHIN_REACH * self.size);
        best(near, |(part, point)| -part.remoteness(*point)).map(|(part, _)| part)
    }

    /// Whether a point is below the ankles, and in neither foot.
    fn is_on_floor(&self, point: Vec3) -> bool {
        let (figure, from_ankles) = (&self.figure, point - self.figure.middle(Joint::LeftAnkle));
        let stance = figure.at(Joint::LeftAnkle).distance(figure.at(Joint::RightAnkle));
        let is_between_feet = from_ankles.dot(figure.left()).abs() < 0.2 * stance;
        let mut feet = self.segments.iter().filter(|part| LEGS.iter().any(|leg| leg[2] == part.joint));
        from_ankles.dot(figure.legs()) < 0.0 && (is_between_feet || feet.all(|foot| foot.remoteness(point) > 2.0))
    }

    /// Where a part has several bones, as a long spine has, the leader is the last that starts before this one.
    fn follow(&self, bone: usize, part: &BodySegment) -> Fate {
        let (hierarchy, map) = (self.body.hierarchy, &self.body.map);
        let Some(first) = map[part.joint] else { return Fate::Stays };
        let last =
            next_joint(map, part.joint).and_then(|next| map[next]).filter(|&last| hierarchy.carries(first, last));
        let mut chain = last.into_iter().flat_map(|last| hierarchy.ancestors(last).take_while(|&it| it != first));
        let reached = part.along(self.tree.at[bone]) + JUST_ALONG;
        Fate::Follows(part.joint, chain.find(|&it| part.along(self.tree.at[it]) < reached).unwrap_or(first))
    }
}

fn is_extremity(joint: Joint) -> bool {
    matches!(joint.min(joint.opposite()), Joint::Head | Joint::LeftWrist | Joint::LeftAnkle)
}

/// The next joint with a bone, up the spine or down a limb.
fn next_joint(map: &BoneMap, joint: Joint) -> Option<Joint> {
    let is_beyond = |other: &Joint| *other != joint && joint.carries(*other);
    map.mapped().map(|(other, _)| other).find(is_beyond)
}

/// An adult's thickness round each joint's bone, and an adult's head, hands and feet.
fn segments(map: &BoneMap, figure: &Landmarks, size: f32) -> Vec<BodySegment> {
    let half_width = figure.at(Joint::LeftShoulder).distance(figure.at(Joint::RightShoulder)) / 2.0;
    let segment = |(joint, _): (Joint, usize)| {
        let (start, behind) = (figure.at(joint), figure.at(joint.parent().unwrap_or(joint)));
        let end = match joint.min(joint.opposite()) {
            Joint::Head => start + 0.14 * size * figure.trunk(),
            Joint::LeftWrist => start + 0.7 * (start - behind),
            Joint::LeftAnkle => start + size * (0.12 * figure.left().cross(figure.legs()) - 0.045 * figure.legs()),
            _ => next_joint(map, joint).map_or(start, |next| figure.at(next)),
        };
        let radius = match joint.min(joint.opposite()) {
            Joint::Pelvis | Joint::Torso | Joint::Chest => (0.8 * half_width).max(0.08 * size),
            Joint::Head => 0.085 * size,
            Joint::LeftHip | Joint::LeftWrist | Joint::LeftAnkle => 0.05 * size,
            _ => 0.035 * size,
        };
        BodySegment { joint, ends: [start, end], radius }
    };
    map.mapped().map(segment).collect()
}
