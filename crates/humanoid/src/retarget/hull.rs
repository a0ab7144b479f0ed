//! A body's outside, as spheres on its bones: the ends of its capsules, and its fingers and toes.
//!
//! Lengths are in metres as on a body 1.75 m tall, on body axes, from the floor under the place where it stands.

use std::sync::LazyLock;

use glam::{Quat, Vec3};
use spring_rig::{ADULT_HEIGHT, Joint, Transform, segment};

use crate::HumanBone::{self, *};
use crate::human::{BONES, Turns};
use crate::limb::hinge_axis;
use crate::{HumanPose, Humanoid};

/// The rigid pieces that a correction turns: five of the trunk, then three of each limb.
pub(super) const SEGMENTS: usize = TRUNK + 3 * LIMBS;
pub(super) const TRUNK: usize = 5;
/// The left arm, the right arm, the left leg and the right leg.
pub(super) const LIMBS: usize = 4;
/// What may rest on the floor: the seat, the chest, the head, and each limb's middle and end.
pub(super) const PARTS: usize = 3 + 2 * LIMBS;
/// What a hand may rest on: the pelvis, the waist, the chest, the head and the thighs.
pub(super) const BULKS: usize = 6;

/// Of the radius of a hand's capsule, which is as round as the hand is flat: half the thickness of its palm, and of a
/// finger.
const THICKNESS: [f32; 2] = [0.7, 0.3];
/// A finger's last bone, as a share of the one before.
const FINGERTIP: f32 = 0.7;

/// The bone at which a segment starts.
pub(super) fn bone_of(segment: usize) -> HumanBone {
    let Some(place) = segment.checked_sub(TRUNK) else { return [Hips, Spine, Chest, Neck, Head][segment] };
    HumanBone::LIMBS[place / 3][place % 3]
}

/// For each bone, the segment that it is in.
pub(super) static SEGMENT_OF: LazyLock<[usize; BONES]> = LazyLock::new(|| {
    let starting_at = |bone| (0..SEGMENTS).find(|&segment| bone_of(segment) == bone);
    HumanBone::ALL.map(|bone| bone.toward_hips().find_map(starting_at).unwrap_or_default())
});

/// The part that is a limb's hand or foot. The one before it is the elbow or knee.
pub(super) fn end_of(limb: usize) -> usize {
    4 + 2 * limb
}

/// The limb that a part is the end of.
pub(super) fn limb_ended_by(part: usize) -> Option<usize> {
    (0..LIMBS).find(|&limb| end_of(limb) == part)
}

pub(super) struct Sphere {
    node: usize,
    /// In the node's own space.
    local: Vec3,
    pub radius: f32,
    pub segment: usize,
    pub part: Option<usize>,
}

pub(super) struct Hull<'a> {
    pub human: &'a Humanoid,
    pub spheres: Vec<Sphere>,
    /// The two spheres that end each bulk.
    pub bulks: [[usize; 2]; BULKS],
    /// For each arm, the spheres at the elbow, the middle of the forearm and the middle of the hand.
    pub arms: [[usize; 3]; 2],
    /// For each limb, the sphere at the heel of the hand or at the ankle.
    pub heels: [usize; LIMBS],
    /// The length of each hand and foot.
    pub sizes: [f32; LIMBS],
    /// Each part's clearance when it stands with its arms hanging.
    pub standing: [f32; PARTS],
    /// Without one, the spheres are guesses.
    pub has_mesh: bool,
    /// In scene units.
    pub metre: f32,
    origin: Vec3,
}

/// A hull in one pose.
#[derive(Clone)]
pub(super) struct PosedHull {
    /// What each segment turns about. The hips turn about the point between the hip joints.
    pub pivots: [Vec3; SEGMENTS],
    /// What each elbow and knee folds about.
    pub hinges: [Vec3; LIMBS],
    pub centres: Vec<Vec3>,
    /// How the chest and the feet have turned from the T-pose.
    pub chest: Quat,
    pub feet: [Quat; 2],
}

impl Hull<'_> {
    pub fn of(human: &Humanoid) -> Hull<'_> {
        let (rig, pose) = (human.rig(), human.posed(&HumanPose::default()));
        let mut hull = Hull {
            human,
            spheres: Vec::new(),
            bulks: Default::default(),
            arms: Default::default(),
            heels: Default::default(),
            sizes: Default::default(),
            standing: Default::default(),
            has_mesh: human.model().mesh_nodes().contains(&true),
            metre: rig.height() / ADULT_HEIGHT,
            origin: human.t_pose().seat().with_y(human.t_pose().floor),
        };
        let capsules = rig.capsules(&pose).map(Option::unwrap_or_default);
        let capsule = |bone: HumanBone| {
            let capsule = capsules[bone.joint() as usize];
            (capsule.ends.map(|end| human.on_body_axes(end)), capsule.radius)
        };
        for (bulk, (bone, part)) in [(Hips, 0), (Spine, 1), (Chest, 1), (Head, 2)].into_iter().enumerate() {
            // The puppet's chest may be the upper one here.
            let is_upper = bone == Chest && human.bone(UpperChest) == rig.definition().map[Joint::Chest];
            let ((ends, radius), bone) = (capsule(bone), if is_upper { UpperChest } else { bone });
            hull.bulks[bulk] = ends.map(|end| hull.add(&pose, bone, end, radius, Some(part)));
        }
        for limb in 0..LIMBS {
            let [upper, lower, end] = HumanBone::LIMBS[limb];
            let (([root, middle], radius), (ends, thinner)) = (capsule(upper), capsule(lower));
            let root = hull.add(&pose, upper, root, radius, Some(usize::from(limb < 2)));
            // A thigh is thinner at the knee than its capsule is.
            let joint = hull.add(&pose, upper, middle, radius.min(thinner), Some(end_of(limb) - 1));
            if limb < 2 {
                let forearm = hull.add(&pose, lower, ends[0].midpoint(ends[1]), thinner, None);
                hull.arms[limb] = [joint, forearm, hull.add_hand(&pose, limb, capsule(end))];
            } else {
                hull.bulks[2 + limb] = [root, joint];
                hull.add_foot(&pose, limb, capsule(end), thinner);
            }
        }
        let figure = hull.figure(&pose, &HumanPose::default().turns());
        hull.standing = std::array::from_fn(|part| {
            let lowest = hull.lowest(&figure, part);
            let arm = part.checked_sub(3).map(|place| place / 2).filter(|&limb| limb < 2);
            let drop = arm.map_or(0.0, |arm| figure.centres[lowest].distance(figure.pivots[TRUNK + 3 * arm]));
            hull.clearance(&figure, lowest) - drop
        });
        hull
    }

    /// `centre` and `radius` are in scene units, in the T-pose. Gives its index.
    fn add(&mut self, pose: &[Transform], bone: HumanBone, centre: Vec3, radius: f32, part: Option<usize>) -> usize {
        let node = self.human.node(bone);
        let (local, segment) = (self.human.in_node(pose, node, centre), SEGMENT_OF[bone as usize]);
        self.spheres.push(Sphere { node, local, radius: radius / self.metre, segment, part });
        self.spheres.len() - 1
    }

    /// The capsule of a hand is straight, so fingers that can curl stand for its far half. Gives its middle sphere.
    fn add_hand(&mut self, pose: &[Transform], side: usize, ([heel, tip], radius): ([Vec3; 2], f32)) -> usize {
        let (human, hand, part) = (self.human, LeftHand.on(side), Some(end_of(side)));
        let [palm, finger] = THICKNESS.map(|share| share * radius);
        self.sizes[side] = (human.position(pose, hand).distance(tip) + palm) / self.metre;
        self.heels[side] = self.add(pose, hand, heel, palm, part);
        let middle = self.add(pose, hand, heel.lerp(tip, 0.4), palm, part);
        for bones in &HumanBone::fingers(side)[1..] {
            let bones: Vec<HumanBone> = bones.iter().copied().filter(|&bone| human.has(bone)).collect();
            if let [.., before, last] = bones[..] {
                let [start, end] = [before, last].map(|bone| human.position(pose, bone));
                self.add(pose, before, start, finger, part);
                self.add(pose, last, end + FINGERTIP * (end - start), finger, part);
            }
        }
        if self.spheres.len() == middle + 1 {
            self.add(pose, hand, tip, palm, part);
        }
        middle
    }

    fn add_foot(&mut self, pose: &[Transform], limb: usize, ([heel, toe], radius): ([Vec3; 2], f32), shin: f32) {
        let (side, part) = (limb - 2, Some(end_of(limb)));
        let (foot, floor) = (LeftFoot.on(side), self.human.t_pose().floor);
        let ankle = self.human.position(pose, foot);
        let ball = ankle + self.human.t_pose().soles[side][1];
        self.sizes[limb] = (ankle.distance(toe.with_y(floor)) + radius) / self.metre;
        self.heels[limb] = self.add(pose, foot, ankle, shin.min(ankle.y - floor), part);
        // With no toes, the ball is the very tip.
        let ball = if self.human.has(LeftToes.on(side)) { ball } else { toe };
        for (bone, centre) in [(foot, heel), (foot, ball), (LeftToes.on(side), toe)] {
            self.add(pose, bone, centre.with_y(floor + radius), radius, part);
        }
    }

    pub fn figure(&self, pose: &[Transform], turns: &Turns) -> PosedHull {
        let place = |point: Vec3| (point - self.origin) / self.metre;
        let mut pivots: [Vec3; SEGMENTS] = std::array::from_fn(|at| place(self.human.position(pose, bone_of(at))));
        pivots[0] = pivots[TRUNK + 6].midpoint(pivots[TRUNK + 9]);
        PosedHull {
            pivots,
            hinges: std::array::from_fn(|limb| hinge_axis(limb, turns)),
            centres: self.spheres.iter().map(|it| place(self.human.point(pose, it.node, it.local))).collect(),
            chest: turns[UpperChest as usize],
            feet: [0, 1].map(|side| turns[LeftFoot.on(side) as usize]),
        }
    }

    /// From hip to ankle.
    pub fn leg(&self) -> f32 {
        self.human.t_pose().leg / self.metre
    }

    /// How far a sphere is above the floor.
    pub fn clearance(&self, figure: &PosedHull, sphere: usize) -> f32 {
        figure.centres[sphere].y - self.spheres[sphere].radius
    }

    /// A part's lowest sphere.
    pub fn lowest(&self, figure: &PosedHull, part: usize) -> usize {
        let own = (0..self.spheres.len()).filter(|&sphere| self.spheres[sphere].part == Some(part));
        own.min_by(|&a, &b| self.clearance(figure, a).total_cmp(&self.clearance(figure, b))).unwrap_or_default()
    }

    /// From the line of a bulk to a sphere's centre by the shortest way, and how long that is when they touch.
    pub fn offset(&self, figure: &PosedHull, sphere: usize, bulk: usize) -> (Vec3, f32) {
        let ([start, end], centre) = (self.bulks[bulk].map(|end| figure.centres[end]), figure.centres[sphere]);
        let along = segment::along([start, end], centre);
        let [near, far] = self.bulks[bulk].map(|end| self.spheres[end].radius);
        (centre - start.lerp(end, along), near + (far - near) * along + self.spheres[sphere].radius)
    }
}

impl PosedHull {
    /// How far an elbow or a knee is folded, in radians.
    pub fn bend(&self, limb: usize) -> f32 {
        let [root, middle, end] = [0, 1, 2].map(|place| self.pivots[TRUNK + 3 * limb + place]);
        (middle - root).cross(end - middle).dot(self.hinges[limb]).atan2((middle - root).dot(end - middle))
    }
}
