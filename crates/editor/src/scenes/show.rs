//! What a visit shows, and what the pointer can do to it.

use glam::{Vec2, Vec3};
use spring_rig::Ball;

use super::{Crowd, Play};
use crate::state::{Framing, Orbit, View, picking};

/// The front of the field. Its size lets the camera back off far enough to see the largest crowd.
const FIELD: Framing = Framing {
    centre: Vec3::new(0.0, 0.9, -5.5),
    radius: 5.0,
    up: Vec3::Y,
    forward: Vec3::Z,
    size: 6.0,
    anchor: Vec3::ZERO,
};
/// Points of orbiting from the usual view: nearer the front, and for the crowd high enough to see over the heads.
const VANTAGES: [Vec2; 2] = [Vec2::new(45.0, 14.0), Vec2::new(25.0, 3.0)];
/// Of an ordinary window's scene, across over down.
const ASPECT: f32 = 1.5;
/// Metres: about the flesh round a ball. A pointer so near it is on that body, and not on one behind.
const FLESH: f32 = 0.1;
/// Metres from the pelvis within which a ball can be offered.
const BODY_RADIUS: f32 = 2.0;

pub enum Show {
    Crowd(Crowd),
    Play(Box<Play>),
}

/// A ball of one body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    pub member: usize,
    pub ball: Ball,
}

impl Show {
    pub(super) fn camera(&self) -> Orbit {
        let (framing, vantage) = match self {
            Show::Crowd(_) => (FIELD, VANTAGES[0]),
            Show::Play(play) => {
                let [low, high] = play.bounds();
                let radius = 0.6 * (high.y - low.y).max((high.x - low.x) / ASPECT);
                (Framing { centre: low.midpoint(high), radius, size: radius, ..FIELD }, VANTAGES[1])
            }
        };
        let mut camera = Orbit::framing(&framing);
        camera.orbit(vantage);
        camera
    }

    pub fn place_of(&self, Spot { member, ball }: Spot) -> Vec3 {
        match self {
            Show::Crowd(crowd) => crowd.members()[member].ball(ball),
            Show::Play(play) => play.ball(member, ball),
        }
    }

    /// On the foremost body under the pointer, or else the nearest on the screen.
    pub(super) fn pick(&self, view: &View, pointer: Vec2) -> Option<Spot> {
        // In metres, at the point's own depth.
        let miss = |point: Vec3| view.unproject(pointer, view.depth(point)).distance(point);
        let offer = |(member, ball): (usize, Option<Ball>)| {
            let spot = Spot { member, ball: ball? };
            let (miss, depth) = (miss(self.place_of(spot)), view.depth(self.place_of(spot)));
            Some((spot, if miss < FLESH { 0.0 } else { miss / depth }, depth))
        };
        let picked: Vec<(usize, Option<Ball>)> = match self {
            Show::Crowd(crowd) => (crowd.members().iter().enumerate())
                .filter(|(_, one)| miss(one.ball(Ball::Pelvis)) < BODY_RADIUS)
                .map(|(member, one)| (member, one.puppet.rig(), &one.balls))
                .map(|(member, rig, balls)| (member, picking::pick(rig, &picking::dots(rig, balls, view, pointer))))
                .collect(),
            Show::Play(play) => (play.actors().enumerate())
                .map(|(role, actor)| {
                    // Picking works in the character's own units.
                    let (rig, mut view, scale) = (actor.puppet().rig(), *view, actor.place().scale);
                    (view.eye, view.depth_range) = (view.eye / scale, view.depth_range.map(|depth| depth / scale));
                    let balls = Ball::ALL.map(|ball| play.ball(role, ball) / scale);
                    (role, picking::pick(rig, &picking::dots(rig, &balls, &view, pointer)))
                })
                .collect(),
        };
        let offers = picked.into_iter().filter_map(offer);
        offers.min_by(|a, b| a.1.total_cmp(&b.1).then(a.2.total_cmp(&b.2))).map(|(spot, ..)| spot)
    }

    pub(super) fn pull(&mut self, Spot { member, ball }: Spot, target: Vec3) {
        match self {
            Show::Crowd(crowd) => crowd.puppet_mut(member).pull(ball, target.into()).expect("the camera is finite"),
            Show::Play(play) => play.pull(member, ball, target),
        }
    }

    pub(super) fn release(&mut self, Spot { member, ball }: Spot) {
        match self {
            Show::Crowd(crowd) => crowd.puppet_mut(member).release(ball),
            Show::Play(play) => play.release(),
        }
    }

    pub(super) fn shove(&mut self, Spot { member, ball }: Spot, impulse: Vec3) {
        match self {
            Show::Crowd(crowd) => crowd.puppet_mut(member).shove(ball, impulse.into()).expect("the camera is finite"),
            Show::Play(play) => play.shove(member, ball, impulse),
        }
    }
}
