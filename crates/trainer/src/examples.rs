//! Makes questions of captured frames: some body, some of its balls as handles, and the whole pose as the answer.

use fastrand::Rng;
use glam::{Quat, Vec3};
use humanoid::chain::{Chain, Placement, Space};
use pose_prior::encoding::{Handles, Measures};
use spring_rig::{Ball, Joint};

use crate::corpus::Frame;

pub const FIVE: [Ball; 5] = [Ball::Head, Ball::LeftWrist, Ball::RightWrist, Ball::LeftAnkle, Ball::RightAnkle];
const ANKLES: [Joint; 2] = [Joint::LeftAnkle, Joint::RightAnkle];
/// rad. How far the pelvis ends up facing from where it faced when it was grabbed.
const TURNING: f32 = 0.25;
/// m. Users put no handle just where a person would, and some far from there: this is the share, and how far.
const SLOPPINESS: (f32, f32, f32) = (0.008, 0.1, 0.08);

pub struct Example {
    pub chain: Chain,
    pub measures: Measures,
    pub handles: Handles,
    pub answer: Placement,
}

/// Frames to draw from, with the running sum of their weights.
pub struct Pool<'a>(Vec<(f64, &'a Frame)>);

impl<'a> Pool<'a> {
    pub fn new(frames: impl Iterator<Item = &'a Frame>) -> Pool<'a> {
        let summed = |sum: &mut f64, frame: &'a Frame| {
            *sum += f64::from(frame.weight);
            Some((*sum, frame))
        };
        Pool(frames.scan(0.0, summed).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn draw(&self, random: &mut Rng) -> &'a Frame {
        let place = random.f64() * self.0[self.0.len() - 1].0;
        self.0[self.0.partition_point(|(sum, _)| *sum < place)].1
    }
}

/// About normal, with a standard deviation of 1.
pub fn noise(random: &mut Rng) -> f32 {
    (random.f32() + random.f32() + random.f32() - 1.5) * 2.0
}

impl Example {
    /// With no handle yet. The body has been turned by so many radians.
    pub fn new(frame: &Frame, chain: Chain, ankle: f32, turn: f32) -> Example {
        let placed = chain.place(&frame.posture);
        let origin = Vec3::Y * (placed.ground(&chain.clearances(ankle)) - frame.lift);
        let answer = Space { origin, heading: Quat::from_rotation_y(turn), scale: 1.0 }.take(&placed);
        Example { chain, measures: Measures::of(&chain, ankle), handles: Handles::default(), answer }
    }

    pub fn hold(&mut self, ball: Ball) {
        self.handles.points[ball as usize] = Some(self.answer.at(ball));
    }

    /// As [`Example::hold`], with its frame.
    pub fn plant(&mut self, joint: Joint) {
        self.hold(joint.ball());
        self.handles.frames[joint as usize] = Some(self.answer.frame(joint));
    }

    /// A network that has seen only fixed sets of handles is lost on any other.
    pub fn draw([all, planted]: &[Pool; 2], random: &mut Rng) -> Example {
        let kind = random.f32();
        let frame = if kind < 0.35 { planted } else { all }.draw(random);
        let (chain, ankle) = some_body(&frame.chain, random);
        let mut example = Example::new(frame, chain, ankle, TURNING * noise(random));
        if kind > 0.8 {
            FIVE.into_iter().for_each(|ball| example.hold(ball));
        } else {
            for ankle in ANKLES {
                match random.f32() {
                    chance if chance < 0.5 || kind < 0.35 => example.plant(ankle),
                    chance if chance < 0.88 => example.hold(ankle.ball()),
                    _ => {}
                }
            }
        }
        let density = if kind > 0.8 { 0.15 } else { 0.3 + 1.5 * random.f32().powi(2) };
        for ball in Ball::ALL {
            if random.f32() < density * popularity(ball) {
                example.hold(ball);
            }
        }
        for joint in [Joint::Head, Joint::LeftWrist, Joint::RightWrist] {
            if random.f32() < 0.08 {
                example.handles.frames[joint as usize] = Some(example.answer.frame(joint));
            }
        }
        // Nobody is to sit on thin air unless they are put there.
        if frame.is_propped && kind < 0.8 || example.handles.points.iter().all(Option::is_none) {
            example.hold(Ball::Pelvis);
        }
        for (point, ball) in example.handles.points.iter_mut().zip(Ball::ALL) {
            let Some(point) = point.as_mut().filter(|_| example.handles.frames[ball.joint() as usize].is_none()) else {
                continue;
            };
            let size = if kind < 0.8 && random.f32() < SLOPPINESS.1 { SLOPPINESS.2 } else { SLOPPINESS.0 };
            *point += Vec3::new(noise(random), noise(random), noise(random)) * size;
        }
        example
    }
}

/// How often a ball is held, besides the ankles.
fn popularity(ball: Ball) -> f32 {
    match ball.min(ball.opposite()) {
        Ball::LeftWrist => 0.55,
        Ball::Pelvis | Ball::Head => 0.3,
        Ball::LeftKnee | Ball::LeftElbow => 0.1,
        Ball::LeftHip | Ball::Chest | Ball::LeftShoulder | Ball::LeftFingertip | Ball::HeadTop => 0.06,
        Ball::LeftAnkle => 0.0,
        _ => 0.04,
    }
}

/// A body of an adult's size, and the height of its ankles. Most are like people, and some are cartoons. Riggers also
/// put the joints of the trunk wherever they like.
fn some_body(like: &Chain, random: &mut Rng) -> (Chain, f32) {
    use Ball::*;
    let (mut chain, strangeness) = (*like, if random.f32() < 0.3 { random.f32() } else { 0.0 });
    let mut stretch = |balls: &[Ball], spread: f32, extremes: [f32; 2]| {
        let extreme = extremes[0] * (extremes[1] / extremes[0]).powf(random.f32());
        let factor = (spread * noise(random)).exp() * extreme.powf(strangeness.sqrt());
        for &ball in balls {
            chain.0[ball as usize] *= factor;
            if ball != ball.opposite() {
                chain.0[ball.opposite() as usize] *= factor;
            }
        }
    };
    stretch(&[LeftKnee, LeftAnkle], 0.07, [0.3, 1.4]);
    stretch(&[LeftElbow, LeftWrist], 0.07, [0.6, 1.4]);
    stretch(&[LeftShoulder], 0.15, [0.7, 1.8]);
    stretch(&[Head], 0.3, [0.5, 1.8]);
    stretch(&[HeadTop], 0.2, [1.0, 5.0]);
    stretch(&[LeftFingertip], 0.15, [0.6, 1.8]);
    stretch(&[LeftToe], 0.15, [0.6, 1.6]);
    [LeftKnee, LeftElbow].into_iter().for_each(|ball| stretch(&[ball], 0.07, [0.8, 1.25]));
    [Chest, Torso].into_iter().for_each(|ball| stretch(&[ball], 0.25, [0.8, 1.25]));

    // In the trunk's frames, x is up, y left and z back.
    let mut jitter = |size: Vec3| Vec3::new(noise(random), noise(random), noise(random)) * size;
    for ball in [Torso, Chest, Neck, Head] {
        chain.0[ball as usize] += jitter(Vec3::new(0.015, 0.0, 0.015));
    }
    let [collar, hip] = [Vec3::new(0.02, 0.02, 0.015), Vec3::new(0.0, 0.012, 0.0)].map(&mut jitter);
    let (pelvis, wider) = (jitter(Vec3::new(0.045, 0.0, 0.015)), Vec3::Y * 0.08 * strangeness * random.f32());
    let pelvis = pelvis + Vec3::X * (0.06 - chain.0[Pelvis as usize].x);
    chain.0[Pelvis as usize] += pelvis;
    chain.0[Torso as usize] -= pelvis;
    for (left, change) in [(LeftCollar, collar + wider), (LeftHip, hip + wider - pelvis)] {
        chain.0[left as usize] += change;
        chain.0[left.opposite() as usize] += change * Vec3::new(1.0, -1.0, 1.0);
    }
    let chain = chain.scaled(chain.scale());
    (chain, chain.0[LeftToe as usize].x + 0.03 * random.f32())
}
