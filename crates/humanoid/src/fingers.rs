//! The fingers of one hand, as a curl for each and a spread for all.

use glam::{Quat, Vec3, Vec4};
use spring_rig::Transform;
use spring_rig::kinematics::point;

use crate::{HandShape, HumanBone, HumanPose, Humanoid};

/// The curl of a hand that hangs.
const RELAXED: f32 = 0.2;
/// How far the open hand, the relaxed one and the fist are [fanned](HandShape::fanned) at a spread of 0 and of 1.
const FANS: [[f32; 3]; 2] = [[-0.85, 0.0, 0.0], [0.4, 0.9, 0.0]];

/// How a hand's fingers lie.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Curls {
    /// From the thumb to the little finger: 0 is straight, and 1 as in a fist.
    pub fingers: [f32; 5],
    /// From 0, side by side, to 1.
    pub spread: f32,
}

/// One hand of one character.
#[derive(Clone, Debug)]
pub struct Fingers(Vec<Phalanx>);

#[derive(Clone, Debug)]
struct Phalanx {
    node: usize,
    finger: usize,
    /// Local rotations, all on one side of the sphere: closed up and spread, each straight, relaxed and in a fist.
    keys: [[Vec4; 3]; 2],
}

impl Fingers {
    /// `side` is 0 for the left hand, and 1 for the right.
    pub fn new(humanoid: &Humanoid, side: usize) -> Fingers {
        let posed = |shape: HandShape| {
            let mut human = HumanPose::default();
            shape.rotations(side).for_each(|(bone, turn)| human[bone] = turn.into());
            humanoid.posed(&human)
        };
        let shapes = [HandShape::OPEN, HandShape::RELAXED, HandShape::FIST];
        let poses = FANS.map(|fans| [0, 1, 2].map(|key| posed(shapes[key].fanned(fans[key]))));
        let phalanx = |finger: usize, node: usize| {
            let relaxed = Quat::from_array(poses[0][1][node].rotation);
            let key = |pose: &Vec<Transform>| {
                let rotation = Quat::from_array(pose[node].rotation);
                Vec4::from(if rotation.dot(relaxed) < 0.0 { -rotation } else { rotation })
            };
            Phalanx { node, finger, keys: poses.each_ref().map(|poses| poses.each_ref().map(key)) }
        };
        let bones = HumanBone::fingers(side).into_iter().flatten().enumerate();
        let bones = bones.filter_map(|(place, bone)| Some(phalanx(place / 3, humanoid.bone(bone)?)));
        Fingers(bones.collect())
    }

    /// Whether the character has a bone in that finger.
    pub fn has(&self, finger: usize) -> bool {
        self.0.iter().any(|bone| bone.finger == finger)
    }

    /// For each bone: its finger, its node and its local rotation.
    pub fn rotations(&self, curls: Curls) -> impl Iterator<Item = (usize, usize, Vec4)> {
        self.0.iter().map(move |bone| (bone.finger, bone.node, bone.rotation(curls.fingers[bone.finger], curls.spread)))
    }

    /// The nearest of a grid of spreads and curls. `None` of a hand with no fingers.
    pub fn read(&self, pose: &[Transform]) -> Option<Curls> {
        let grid = |steps: u8| (0..=steps).map(move |step| f32::from(step) / f32::from(steps));
        let fit = |finger: usize, spread: f32| {
            let miss = |curl: f32| {
                let bones = self.0.iter().filter(|bone| bone.finger == finger);
                bones.map(|bone| 1.0 - bone.rotation(curl, spread).dot(pose[bone.node].rotation.into()).abs()).sum()
            };
            least(grid(40).map(|curl| (miss(curl), curl)))
        };
        let (_, spread) = least(grid(10).map(|spread| ((0..5).map(|finger| fit(finger, spread).0).sum(), spread)));
        (!self.0.is_empty()).then(|| Curls { fingers: std::array::from_fn(|finger| fit(finger, spread).1), spread })
    }

    /// Curls each finger until it meets something, and no further than `most`. `clearance` says how far a point of scene
    /// space is from touching.
    pub fn close(
        &self,
        humanoid: &Humanoid,
        pose: &[Transform],
        most: Curls,
        clearance: impl Fn(Vec3) -> f32,
    ) -> Curls {
        const STEPS: u8 = 12;
        let mut pose = pose.to_vec();
        let mut close = |finger: usize| {
            let bones = || self.0.iter().filter(|bone| bone.finger == finger);
            let mut gap = |curl: f32| {
                bones().for_each(|bone| pose[bone.node].rotation = bone.rotation(curl, most.spread).into());
                // The last bone is about as long as the one before, and lies along the same axis of its own.
                let ends = bones()
                    .next_back()
                    .map(|last| [0.0, 0.85].map(|it| (last.node, Vec3::from(pose[last.node].translation) * it)));
                let gaps =
                    ends.into_iter().flatten().map(|(node, at)| clearance(point(humanoid.skeleton(), &pose, node, at)));
                (curl, gaps.fold(f32::INFINITY, f32::min))
            };
            let mut last = gap(0.0);
            for step in 1..=STEPS {
                let next = gap(most.fingers[finger] * f32::from(step) / f32::from(STEPS));
                if next.1 < 0.0 && next.1 < last.1 {
                    return last.0 + (next.0 - last.0) * (last.1 / (last.1 - next.1)).max(0.0);
                }
                last = next;
            }
            last.0
        };
        Curls { fingers: std::array::from_fn(&mut close), ..most }
    }
}

impl Phalanx {
    fn rotation(&self, curl: f32, spread: f32) -> Vec4 {
        let (key, along) = if curl < RELAXED { (0, curl / RELAXED) } else { (1, (curl - RELAXED) / (1.0 - RELAXED)) };
        let [closed, fanned] = &self.keys;
        let curled = |keys: &[Vec4; 3]| keys[key].lerp(keys[key + 1], along);
        curled(closed).lerp(curled(fanned), spread).normalize()
    }
}

/// Of pairs of a miss and a value, the first with the least miss.
fn least(tries: impl Iterator<Item = (f32, f32)>) -> (f32, f32) {
    tries.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
}
