//! Curls the fingers of one hand.

use glam::{Quat, Vec4};
use spring_rig::Transform;

use super::{Slot, blend};
use crate::{HandShape, HumanBone, HumanPose, Humanoid};

/// The curl of a hand that hangs.
const RELAXED: f32 = 0.2;
/// How far the open hand, the relaxed one and the fist are [fanned](HandShape::fanned) at a spread of 0 and of 1.
const FANS: [[f32; 3]; 2] = [[-0.85, 0.0, 0.0], [0.4, 0.9, 0.0]];

#[derive(Clone, Debug)]
pub(super) struct Hand {
    share: Slot,
    spread: Slot,
    curls: [Slot; 5],
    bones: Vec<Phalanx>,
}

#[derive(Clone, Debug)]
struct Phalanx {
    node: usize,
    finger: usize,
    /// Local rotations, all on one side of the sphere: closed up and spread, each straight, relaxed and in a fist.
    keys: [[Vec4; 3]; 2],
}

impl Hand {
    pub fn new(humanoid: &Humanoid, [share, curls @ .., spread]: [Slot; 7], side: usize) -> Hand {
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
        Hand { share, spread, curls, bones: bones.collect() }
    }

    pub fn apply(&self, weights: &[f32], pose: &mut [Transform]) {
        let (share, spread) = (self.share.share(weights), self.spread.share(weights));
        if share == 0.0 {
            return;
        }
        let curls = self.curls.map(|slot| slot.share(weights));
        for bone in &self.bones {
            blend(&mut pose[bone.node], bone.rotation(curls[bone.finger], spread), share);
        }
    }

    /// The nearest of a grid of spreads and curls. A hand with no fingers sets nothing.
    pub fn read(&self, pose: &[Transform], weights: &mut [f32]) {
        let grid = |steps: u8| (0..=steps).map(move |step| f32::from(step) / f32::from(steps));
        let fit = |finger: usize, spread: f32| {
            let miss = |curl: f32| {
                let bones = self.bones.iter().filter(|bone| bone.finger == finger);
                bones.map(|bone| 1.0 - bone.rotation(curl, spread).dot(pose[bone.node].rotation.into()).abs()).sum()
            };
            least(grid(40).map(|curl| (miss(curl), curl)))
        };
        if !self.bones.is_empty() {
            let (_, spread) = least(grid(10).map(|spread| ((0..5).map(|finger| fit(finger, spread).0).sum(), spread)));
            self.share.set(1.0, weights);
            self.spread.set(spread, weights);
            self.curls.iter().enumerate().for_each(|(finger, slot)| slot.set(fit(finger, spread).1, weights));
        }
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
