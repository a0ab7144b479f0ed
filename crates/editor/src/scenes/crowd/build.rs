//! Bodies of differing proportions, made from the mannequin's 19 joints.

use std::path::Path;

use fastrand::Rng;
use glam::Vec3;
use pose_keyframer::{Part, Pose};
use rig_io::Character;
use spring_rig::{Ball, Bone, BoneMap, Joint, Rig, RigDef, Skeleton, Transform};

use super::spread;

/// The starter poses that people stand in.
const STANCES: [&str; 2] = ["Stand", "At ease"];
/// One in so many is a child.
const CHILDREN: usize = 8;

/// One shape of body. Bone `i` is `Joint::ALL[i]`.
pub struct Build {
    pub rig: Rig,
    /// Standing at the origin with its arms down.
    pub stance: Vec<Transform>,
    /// How thick it is drawn, where the mannequin is 1.
    pub girth: f32,
}

/// Each is a multiple of the mannequin's.
struct Proportions {
    trunk: f32,
    width: f32,
    arms: f32,
    legs: f32,
    head: f32,
}

impl Build {
    pub fn assortment(count: usize, random: &mut Rng) -> Vec<Build> {
        let mannequin = Character::open(Path::new("mannequin"), None).expect("the mannequin is built in");
        let starters = Pose::starters();
        let stances = STANCES.map(|name| {
            let mut pose = mannequin.rig().definition().standing.clone();
            let starter = starters.iter().find(|pose| pose.name() == name).expect("it is a starter pose");
            starter.apply(&mannequin, Part::default(), &mut pose);
            pose
        });
        let build = |index: usize| {
            let size = if index.is_multiple_of(CHILDREN) { 0.66 } else { 0.95 } + spread(random, 0.07);
            let [trunk, width, arms, legs] = [0.1, 0.18, 0.1, 0.12].map(|by| size * (1.0 + spread(random, by)));
            // A child's head is large for its body.
            let proportions = Proportions { trunk, width, arms, legs, head: size.sqrt() };
            Build::new(mannequin.rig(), &stances[random.usize(..stances.len())], &proportions)
        };
        (0..count).map(build).collect()
    }

    /// The mannequin's bones rest unturned, with none between two joints, so its rotations fit these bones too.
    fn new(mannequin: &Rig, stance: &[Transform], proportions: &Proportions) -> Build {
        let model = mannequin.definition();
        let balls = mannequin.balls(&model.standing).map(Vec3::from);
        let mut places = [Vec3::ZERO; Ball::ALL.len()];
        for [from, to] in Ball::bones() {
            places[to as usize] =
                places[from as usize] + (balls[to as usize] - balls[from as usize]) * proportions.of(to);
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

        let mut posed = definition.standing;
        for joint in Joint::ALL {
            posed[joint as usize].rotation = stance[model.map[joint].expect("the mannequin has every joint")].rotation;
        }
        let [left, right] = [Ball::LeftToe, Ball::RightToe].map(|toe| rig.ball(&posed, toe)[1]);
        posed[Joint::Pelvis as usize].translation[1] -= left.min(right);
        Build { rig, stance: posed, girth: proportions.width }
    }
}

impl Proportions {
    /// Of the bone that ends at a ball.
    fn of(&self, ball: Ball) -> f32 {
        use Ball::*;
        match ball.min(ball.opposite()) {
            LeftShoulder | LeftHip => self.width,
            LeftElbow | LeftWrist | LeftFingertip => self.arms,
            LeftKnee | LeftAnkle | LeftToe => self.legs,
            HeadTop => self.head,
            _ => self.trunk,
        }
    }
}
