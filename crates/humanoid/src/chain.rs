//! A body as the pose prior and the walk know it: 19 joints with plain hinges, in a space of its own.

#![allow(missing_docs, reason = "it serves our own crates, and what a name does not say is said")]

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Quat, Vec3};
use spring_rig::figure::{self, Figure, Offset, coordinate, mounted, rotation};
use spring_rig::{Ball, Joint};

pub const JOINTS: usize = Joint::ALL.len();
pub const BALLS: usize = Ball::ALL.len();

/// The pelvis's frame when it stands and faces forward. Its axes are up, left and back.
pub const UPRIGHT: Quat = Quat::from_xyzw(FRAC_1_SQRT_2, FRAC_1_SQRT_2, 0.0, 0.0);
/// m, of an adult's leg and trunk together. Bodies are sized by these, since a head may be half of the height.
const ANKLE_TO_SHOULDER: f32 = 1.35;

/// For the left and the right: what makes a point, and a joint's angles, of the left's.
pub const POINT_MIRRORS: [Vec3; 2] = [Vec3::ONE, Vec3::new(-1.0, 1.0, 1.0)];
pub const ANGLE_MIRRORS: [Vec3; 2] = [Vec3::ONE, Vec3::new(1.0, -1.0, -1.0)];

/// A pose apart from any body's size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Posture {
    /// The point between the hip joints.
    pub seat: Vec3,
    /// As [`Figure::angles`]. The pelvis's count from standing upright, so its twist is the heading.
    pub angles: [Vec3; JOINTS],
}

/// Where a posture puts the balls, and the joints' anatomical frames.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub balls: [Vec3; BALLS],
    pub frames: [Quat; JOINTS],
}

/// Each ball from the joint that carries it, in that joint's frame. The pelvis is from the seat.
#[derive(Clone, Copy, Debug)]
pub struct Chain(pub [Vec3; BALLS]);

/// The joint in whose frame a ball is fixed.
pub fn carrier(ball: Ball) -> Joint {
    if ball.joint().ball() == ball { ball.joint().parent().unwrap_or(Joint::Pelvis) } else { ball.joint() }
}

impl Posture {
    pub fn lerp(&self, other: &Posture, share: f32) -> Posture {
        let angles = std::array::from_fn(|joint| self.angles[joint].lerp(other.angles[joint], share));
        Posture { seat: self.seat.lerp(other.seat, share), angles }
    }
}

impl Placement {
    /// Moves it, and the posture that it is of.
    pub fn shift(&mut self, posture: &mut Posture, by: Vec3) {
        self.balls.iter_mut().chain([&mut posture.seat]).for_each(|point| *point += by);
    }

    pub fn at(&self, ball: Ball) -> Vec3 {
        self.balls[ball as usize]
    }

    pub fn frame(&self, joint: Joint) -> Quat {
        self.frames[joint as usize]
    }

    /// The frame that a joint would have if its angles were zero.
    pub fn mount(&self, joint: Joint) -> Quat {
        joint.parent().map_or(UPRIGHT, |parent| mounted(joint, self.frame(parent)))
    }

    pub fn seat(&self) -> Vec3 {
        self.at(Ball::LeftHip).midpoint(self.at(Ball::RightHip))
    }

    /// The angles that give a joint this frame.
    pub fn angles_for(&self, joint: Joint, frame: Quat) -> Vec3 {
        figure::angles(joint, self.mount(joint).inverse() * frame)
    }

    pub fn posture(&self) -> Posture {
        Posture { seat: self.seat(), angles: Joint::ALL.map(|joint| self.angles_for(joint, self.frame(joint))) }
    }

    /// The turn about the vertical that is in the pelvis's frame.
    pub fn heading(&self) -> Quat {
        let turn = self.frame(Joint::Pelvis) * UPRIGHT.inverse();
        Quat::from_vec4(glam::vec4(0.0, turn.y, 0.0, turn.w).normalize_or(glam::Vec4::W))
    }

    /// The level of what is lowest, given the height of each ball when it lies on the floor.
    pub fn ground(&self, clearances: &[f32; BALLS]) -> f32 {
        self.balls.iter().zip(clearances).map(|(ball, clearance)| ball.y - clearance).fold(f32::INFINITY, f32::min)
    }
}

impl Chain {
    /// The one that gives this placement.
    pub fn of(placed: &Placement) -> Chain {
        Chain(Ball::ALL.map(|ball| {
            let from = if ball == Ball::Pelvis { placed.seat() } else { placed.at(carrier(ball).ball()) };
            placed.frame(carrier(ball)).inverse() * (placed.at(ball) - from)
        }))
    }

    pub fn place(&self, posture: &Posture) -> Placement {
        let mut placed = Placement { balls: [posture.seat; BALLS], frames: [UPRIGHT; JOINTS] };
        for joint in Joint::ALL {
            placed.frames[joint as usize] = placed.mount(joint) * rotation(joint, posture.angles[joint as usize]);
        }
        for ball in Ball::ALL {
            let from = carrier(ball);
            placed.balls[ball as usize] = placed.at(from.ball()) + placed.frame(from) * self.0[ball as usize];
        }
        placed
    }

    /// With all angles zero, which is the T-pose, and the seat at the origin.
    pub fn straight(&self) -> Placement {
        self.place(&Posture { seat: Vec3::ZERO, angles: [Vec3::ZERO; JOINTS] })
    }

    pub fn scaled(&self, factor: f32) -> Chain {
        Chain(self.0.map(|offset| offset * factor))
    }

    pub fn length(&self, ball: Ball) -> f32 {
        self.0[ball as usize].length()
    }

    /// What makes it as large as an adult.
    pub fn scale(&self) -> f32 {
        let straight = self.straight();
        let trunk = straight.at(Ball::LeftShoulder).midpoint(straight.at(Ball::RightShoulder)).length();
        let legs = [Ball::LeftKnee, Ball::LeftAnkle, Ball::RightKnee, Ball::RightAnkle].map(|ball| self.length(ball));
        ANKLE_TO_SHOULDER / (trunk + legs.iter().sum::<f32>() / 2.0)
    }

    /// How high each ball is when it lies on the floor, for a chain of an adult's size whose ankles stand so high.
    pub fn clearances(&self, ankle: f32) -> [f32; BALLS] {
        Ball::ALL.map(|ball| match ball.min(ball.opposite()) {
            Ball::LeftAnkle => ankle,
            // A foot's x is down.
            Ball::LeftToe => ankle - self.0[ball as usize].x,
            Ball::Pelvis | Ball::Torso | Ball::Chest | Ball::LeftHip | Ball::Head => 0.09,
            Ball::LeftWrist => 0.025,
            Ball::LeftFingertip | Ball::HeadTop => 0.01,
            _ => 0.05,
        })
    }
}

/// Takes a figure's space to one of an adult's size, with the body facing forward over the origin.
#[derive(Clone, Copy, Debug)]
pub struct Space {
    pub origin: Vec3,
    pub heading: Quat,
    pub scale: f32,
}

impl Space {
    pub fn inward(&self, point: Vec3) -> Vec3 {
        self.heading.inverse() * (point - self.origin) * self.scale
    }

    pub fn outward(&self, point: Vec3) -> Vec3 {
        self.origin + self.heading * point / self.scale
    }

    pub fn take(&self, placed: &Placement) -> Placement {
        let frames = placed.frames.map(|frame| self.heading.inverse() * frame);
        Placement { balls: placed.balls.map(|ball| self.inward(ball)), frames }
    }
}

/// How a real skeleton's joints differ from a chain's. Its hinges fold about any axis, and its forearms may be twisted.
#[derive(Clone, Debug)]
pub struct Rigging {
    /// The figure that it was measured on, as a chain has it.
    pub base: Placement,
    angles: [Vec3; JOINTS],
    /// For each joint, what comes before and after its real rotation to make the chain's.
    fixes: [[Quat; 2]; JOINTS],
}

impl Rigging {
    pub fn of(figure: &Figure) -> Rigging {
        let mut frames = Joint::ALL.map(|joint| figure.frame(joint));
        let (mut fixes, mut angles) = ([[Quat::IDENTITY; 2]; JOINTS], [Vec3::ZERO; JOINTS]);
        for [root, middle, end] in Joint::ARMS.into_iter().chain(Joint::LEGS) {
            let hinge = figure.hinge(middle);
            let roll = Quat::from_rotation_x(hinge.axis.z.atan2(hinge.axis.y));
            frames[root as usize] *= roll;
            frames[middle as usize] = mounted(middle, frames[root as usize]) * Quat::from_rotation_y(hinge.flex);
            fixes[root as usize][1] = roll;
            fixes[end as usize][0] = mounted(end, frames[middle as usize]).inverse() * figure.mount(end);
            angles[middle as usize].x = coordinate(hinge.flex);
        }
        for joint in Joint::ALL.into_iter().skip(1).filter(|joint| !joint.is_hinge()) {
            angles[joint as usize] = figure.angles(joint);
        }
        Rigging { base: Placement { balls: Ball::ALL.map(|ball| figure.at(ball)), frames }, angles, fixes }
    }

    /// The base with an offset, in the figure's space. `chain` is the base's.
    pub fn posture(&self, chain: &Chain, offset: &Offset) -> Posture {
        let frame = offset.pelvis.1 * self.base.frame(Joint::Pelvis);
        let angles = Joint::ALL.map(|joint| {
            let (real, [before, after]) =
                (self.angles[joint as usize] + offset.angles[joint as usize], self.fixes[joint as usize]);
            match joint {
                Joint::Pelvis => self.base.angles_for(joint, frame),
                _ if before == after => real,
                _ => figure::angles(joint, before * rotation(joint, real) * after),
            }
        });
        Posture { seat: self.base.at(Ball::Pelvis) + offset.pelvis.0 - frame * chain.0[0], angles }
    }

    /// The inverse of [`Rigging::posture`], from a space. It leaves the feet as `offset` has them.
    pub fn offset(&self, (chain, space): (&Chain, &Space), posture: &Posture, offset: &mut Offset) {
        let frame = UPRIGHT * rotation(Joint::Pelvis, posture.angles[0]);
        let shift = space.outward(posture.seat + frame * chain.0[0]) - self.base.at(Ball::Pelvis);
        offset.pelvis = (shift, space.heading * frame * self.base.frame(Joint::Pelvis).inverse());
        for joint in Joint::ALL.into_iter().skip(1) {
            let (plain, [before, after]) = (posture.angles[joint as usize], self.fixes[joint as usize]);
            let real = || figure::angles(joint, before.inverse() * rotation(joint, plain) * after.inverse());
            offset.angles[joint as usize] = if before == after { plain } else { real() } - self.angles[joint as usize];
        }
    }
}
