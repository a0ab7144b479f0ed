//! A cell of the sheet as it was played, and what of it the camera should hold.

use editor::draw::around;
use glam::Vec3;
use spring_rig::{Ball, Rig, Transform};

/// Of the height. A ball that strays less than this is not part of the act.
const STILL: f32 = 0.012;
/// Of the height. A foot that goes this far is to be seen.
const STEP: f32 = 0.03;

pub struct Reel {
    pub label: String,
    /// One for each frame of a GIF. There is at least one.
    pub moments: Vec<Moment>,
    /// The most telling of them.
    pub peak: usize,
    /// Even if that keeps still.
    pub is_about_a_foot: bool,
}

#[derive(Clone, PartialEq)]
pub struct Moment {
    pub pose: world::Pose,
    pub target: Option<Vec3>,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Frame {
    /// The head
    Face,
    /// From the thighs up
    Upper,
    /// The whole figure
    Body,
}

impl Reel {
    /// The closest that shows all that moves.
    pub fn frame(&self, rig: &Rig) -> Frame {
        let first = rig.balls(&self.moments[0].pose.bones).map(Vec3::from);
        let mut strays = first.map(|_| 0.0_f32);
        for balls in self.moments.iter().map(|moment| rig.balls(&moment.pose.bones)) {
            for ((stray, first), now) in strays.iter_mut().zip(first).zip(balls) {
                *stray = stray.max(first.distance(now.into()) / rig.height());
            }
        }
        let moves = |ball: Ball, by: f32| strays[ball as usize] > by;
        let is_head = |ball: Ball| matches!(ball, Ball::Head | Ball::HeadTop);
        if self.is_about_a_foot || moves(Ball::LeftAnkle, STEP) || moves(Ball::RightAnkle, STEP) {
            Frame::Body
        } else if self.moments[0].target.is_some()
            || Ball::ALL.into_iter().any(|ball| !is_head(ball) && moves(ball, STILL))
        {
            Frame::Upper
        } else {
            Frame::Face
        }
    }
}

impl Frame {
    /// The points of a pose to keep in the picture. `outline` surrounds the whole body.
    pub fn points(self, rig: &Rig, pose: &[Transform], mut outline: Vec<Vec3>) -> Vec<Vec3> {
        let ball = |ball: Ball| Vec3::from(rig.ball(pose, ball));
        let up = Vec3::from(rig.axes()[1]);
        match self {
            Frame::Face => {
                let (joint, top) = (ball(Ball::Head), ball(Ball::HeadTop));
                return around(joint.lerp(top, 0.28), 0.8 * joint.distance(top));
            }
            Frame::Upper => {
                // Boxes round the thighs would end anywhere, so they are cut off level.
                let thighs = ball(Ball::LeftHip).lerp(ball(Ball::LeftKnee), 0.3);
                outline.retain(|&point| (point - thighs).dot(up) > 0.0);
                outline.extend([thighs, ball(Ball::LeftFingertip), ball(Ball::RightFingertip)]);
            }
            Frame::Body => {}
        }
        outline
    }
}

impl Moment {
    /// As [`Frame::points`], with its target.
    pub fn points(&self, frame: Frame, rig: &Rig, outline: Vec<Vec3>) -> Vec<Vec3> {
        let target =
            self.target.filter(|_| frame != Frame::Face).into_iter().flat_map(|it| around(it, 0.02 * rig.height()));
        frame.points(rig, &self.pose.bones, outline).into_iter().chain(target).collect()
    }
}
