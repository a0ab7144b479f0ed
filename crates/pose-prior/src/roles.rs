//! Which balls the network is told of, and why.

use glam::Vec3;
use spring_rig::figure::{Handling, centre_of_mass, is_among};
use spring_rig::{Ball, Joint, segment};

use crate::start::Start;
use humanoid::chain::{BALLS, carrier};

/// m. What is nearer than this to the ground bears weight.
const BEARING: f32 = 0.04;
/// m. A body whose weight is further than this behind its feet, with its knees bent by this many radians, is on a seat.
const SEATED: (f32, f32) = (0.15, 0.7);
/// Of the bones between two balls: the furthest apart that they are asked to be. No captured body is quite straight.
const STRETCH: f32 = 0.93;
/// Likewise how far beside its supports a ball is asked to be, as a share of its way to the pelvis, and in metres.
const OUTREACH: (f32, f32) = (0.72, 0.12);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It is being dragged.
    Led,
    /// Pinned, linked or planted.
    Fixed,
    /// The user put it there.
    Placed,
    /// It bears the body's weight.
    Bearing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Roles(pub [Option<Role>; BALLS]);

/// What moves as one when a ball is given back to the body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Trunk,
    Head,
    /// Left, or right.
    Arm(usize),
    Leg(usize),
}

impl Part {
    pub const ALL: [Part; 6] = [Part::Trunk, Part::Head, Part::Arm(0), Part::Arm(1), Part::Leg(0), Part::Leg(1)];

    /// Its place in [`Part::ALL`].
    pub fn index(self) -> usize {
        match self {
            Part::Trunk => 0,
            Part::Head => 1,
            Part::Arm(side) => 2 + side,
            Part::Leg(side) => 4 + side,
        }
    }

    pub fn is_arm(self) -> bool {
        matches!(self, Part::Arm(_))
    }

    /// Whether it is the trunk or a leg.
    pub fn is_low(self) -> bool {
        matches!(self, Part::Trunk | Part::Leg(_))
    }

    pub fn of(ball: Ball) -> Part {
        let side = usize::from(ball > ball.opposite());
        match ball.min(ball.opposite()) {
            Ball::Head | Ball::HeadTop => Part::Head,
            Ball::LeftElbow | Ball::LeftWrist | Ball::LeftFingertip => Part::Arm(side),
            Ball::LeftKnee | Ball::LeftAnkle | Ball::LeftToe => Part::Leg(side),
            _ => Part::Trunk,
        }
    }

    /// The part that a joint turns.
    pub fn turned_by(joint: Joint) -> Part {
        let next = Ball::ALL.get(joint as usize + 1).filter(|&&next| carrier(next) == joint && joint > Joint::Chest);
        match joint.min(joint.opposite()) {
            Joint::LeftCollar => Part::Arm(usize::from(joint == Joint::RightCollar)),
            _ => Part::of(next.copied().unwrap_or(joint.ball())),
        }
    }
}

pub fn balls(set: u32) -> impl Iterator<Item = Ball> + Clone {
    Ball::ALL.into_iter().filter(move |&ball| is_among(set, ball))
}

impl Roles {
    /// `moving` are the balls that are dragged, or have been given back.
    pub fn new(start: &Start, handling: &Handling, [led, moving, placed]: [u32; 3]) -> Roles {
        let is_planted =
            |ball: Ball| Joint::LEGS.iter().zip(handling.planted).any(|(leg, it)| it[0] && leg[2].ball() == ball);
        let is_left_alone = |ball: Ball| balls(moving).all(|it| ![Part::Trunk, Part::of(ball)].contains(&Part::of(it)));
        Roles(Ball::ALL.map(|ball| match ball {
            _ if is_among(led, ball) => Some(Role::Led),
            _ if is_among(handling.held, ball) || is_planted(ball) => Some(Role::Fixed),
            _ if is_among(placed, ball) && !is_planted(ball.joint().ball()) => Some(Role::Placed),
            _ => (is_left_alone(ball) && bears(start, ball)).then_some(Role::Bearing),
        }))
    }

    pub fn of(&self, ball: Ball) -> Option<Role> {
        self.0[ball as usize]
    }

    pub fn balls(&self) -> impl Iterator<Item = (Ball, Role)> + Clone {
        Ball::ALL.into_iter().zip(self.0).filter_map(|(ball, role)| Some((ball, role?)))
    }

    pub fn leads(&self, is_meant: impl Fn(Ball) -> bool) -> bool {
        self.balls().any(|(ball, role)| role == Role::Led && is_meant(ball))
    }

    /// A body that is held by its hands alone is only led about.
    pub fn say_where_the_body_is(&self) -> bool {
        self.balls().any(|(ball, _)| Part::of(ball).is_low())
    }

    /// Draws the points in to where a body could have them all. What was placed gives way to what is led.
    pub fn bring_within_reach(&self, start: &Start, points: &mut [Option<Vec3>; BALLS]) {
        let rank = |ball: Ball, role: Role| match (role, Part::of(ball)) {
            (Role::Fixed, _) => 3,
            (Role::Led, Part::Trunk | Part::Leg(_)) => 2,
            (Role::Led, _) | (_, Part::Trunk) => 1,
            _ => 0,
        };
        let is_afoot = self.balls().all(|(ball, role)| Part::of(ball) != Part::Trunk && role != Role::Bearing);
        for (ball, role) in self.balls().filter(|&(_, role)| role != Role::Fixed) {
            let (Some(mut point), from) = (points[ball as usize], start.placed.at(ball)) else { continue };
            let stronger =
                |&(other, its): &(Ball, Role)| rank(other, its) + usize::from(its != role) > rank(ball, role);
            for (other, _) in self.balls().filter(|it| stronger(it) && rank(it.0, it.1) >= rank(ball, role)) {
                let (anchor, was) = (points[other as usize].unwrap_or_default(), from.distance(start.placed.at(other)));
                point = anchor + (point - anchor).clamp_length_max(was.max(STRETCH * way(start, ball, other)));
            }
            let feet = [Ball::LeftAnkle, Ball::RightAnkle];
            if is_afoot
                && !matches!(Part::of(ball), Part::Leg(_))
                && feet.iter().all(|&it| self.of(it) == Some(Role::Fixed))
            {
                let beside =
                    |point: Vec3| point - segment::nearest(feet.map(|it| start.placed.at(it).with_y(point.y)), point);
                let most = (OUTREACH.0 * way(start, ball, Ball::Pelvis) + OUTREACH.1).max(beside(from).length());
                point += beside(point).clamp_length_max(most) - beside(point);
            }
            points[ball as usize] = Some(point.with_y(point.y.max(from.y.min(start.clearances[ball as usize] / 2.0))));
        }
    }
}

fn bears(start: &Start, ball: Ball) -> bool {
    let is_down = |ball: Ball| start.height(ball, start.placed.at(ball)) < BEARING;
    let is_seated = || {
        let weight = centre_of_mass(&start.placed.balls);
        let is_ahead = |[_, knee, ankle]: [Joint; 3]| {
            start.placed.at(ankle.ball()).z > weight.z + SEATED.0 && start.posture.angles[knee as usize].x > SEATED.1
        };
        Joint::LEGS.into_iter().all(is_ahead)
    };
    match ball.min(ball.opposite()) {
        Ball::Pelvis => is_down(Ball::LeftHip) || is_down(Ball::RightHip) || is_seated(),
        Ball::Chest | Ball::LeftKnee | Ball::LeftWrist | Ball::LeftElbow => is_down(ball),
        _ => false,
    }
}

/// m, along the bones from one ball to another.
fn way(start: &Start, mut from: Ball, mut to: Ball) -> f32 {
    let mut sum = 0.0;
    while from != to {
        // A ball comes after its carrier.
        let outer = if from > to { &mut from } else { &mut to };
        sum += start.chain.length(*outer);
        *outer = carrier(*outer).ball();
    }
    sum
}
