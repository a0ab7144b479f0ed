//! Bodies of differing proportions, made from the mannequin's 19 joints.

use fastrand::Rng;
use glam::Vec3;
use humanoid::{Humanoid, Pose};
use pose_keyframer::Part;
use rig_io::Character;
use spring_rig::{Ball, Bone, BoneMap, Joint, Rig, RigDef, Skeleton, Transform};

/// One shape of body. Bone `i` is `Joint::ALL[i]`.
pub struct Build {
    pub humanoid: Humanoid,
    /// Standing at the origin with its arms down.
    pub stance: Pose,
    /// How thick it is drawn, where the mannequin is 1.
    pub girth: f32,
}

impl Build {
    /// About `size` times the mannequin's.
    pub fn new(mannequin: &Character, size: f32, stance: &pose_keyframer::Pose, random: &mut Rng) -> Build {
        use Ball::*;
        let [trunk, girth, arms, legs] = [0.1, 0.18, 0.1, 0.12].map(|by| size * (1.0 + spread(random, by)));
        let (model, mut places) = (mannequin.rig().definition(), [Vec3::ZERO; Ball::ALL.len()]);
        let balls = mannequin.rig().balls(&model.standing).map(Vec3::from);
        for [from, to] in Ball::bones() {
            let factor = match to.min(to.opposite()) {
                LeftShoulder | LeftHip => girth,
                LeftElbow | LeftWrist | LeftFingertip => arms,
                LeftKnee | LeftAnkle | LeftToe => legs,
                // A child's head is large for its body.
                HeadTop => size.sqrt(),
                _ => trunk,
            };
            places[to as usize] = places[from as usize] + (balls[to as usize] - balls[from as usize]) * factor;
        }
        let mut map = BoneMap::default();
        let bones = Joint::ALL.map(|joint| {
            map[joint] = Some(joint as usize);
            let parent = joint.parent().map(|parent| parent as usize);
            let offset = places[joint as usize] - places[parent.unwrap_or(0)];
            Bone { name: joint.name().to_owned(), parent, rest: Transform::at(offset.into()) }
        });
        let mut definition = RigDef::new(Skeleton::new(bones.into()).expect("the joints form a tree"), map);
        definition.tips = Ball::TIPS.map(|tip| Some(places[tip as usize].into()));
        let rig = Rig::new(&definition).expect("it has a person's proportions");

        // The mannequin's bones rest unturned, with none between two joints, so its rotations fit these bones too.
        let (mut bones, mut posed) = (definition.standing, model.standing.clone());
        stance.apply(mannequin, Part::Whole, &mut posed);
        for joint in Joint::ALL {
            bones[joint as usize].rotation = posed[model.map[joint].expect("the mannequin has every joint")].rotation;
        }
        let [left, right] = [LeftToe, RightToe].map(|toe| rig.ball(&bones, toe)[1]);
        bones[Joint::Pelvis as usize].translation[1] -= left.min(right);
        Build { humanoid: Humanoid::from_rig(&rig, &[]), stance: Pose { bones, weights: Vec::new() }, girth }
    }
}

/// A number within `by` of 0.
pub fn spread(random: &mut Rng, by: f32) -> f32 {
    by * (2.0 * random.f32() - 1.0)
}
