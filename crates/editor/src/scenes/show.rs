//! What a visit shows, and what the pointer can do to it.

use glam::{Affine3A, Quat, Vec2, Vec3};
use spring_rig::Actor;
use world::{Action, ActorId, Ball};

use super::{Crowd, Gathering, Play};
use crate::draw::place_matrix;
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
/// The middle of a room, and its nearer entrances.
const ROOM: Framing = Framing { centre: Vec3::new(0.3, 1.0, 0.0), radius: 1.7, size: 2.5, ..FIELD };
/// Points of orbiting from the usual view: nearer the front, and for the crowd high enough to see over the heads.
const VANTAGES: [Vec2; 2] = [Vec2::new(45.0, 14.0), Vec2::new(25.0, 3.0)];
/// Of an ordinary window's scene, across over down.
const ASPECT: f32 = 1.5;
/// Metres: about the flesh round a ball. A pointer so near it is on that body, and not on one behind.
const FLESH: f32 = 0.1;
/// Metres from the pelvis within which a ball can be offered.
const BODY_RADIUS: f32 = 2.0;

pub enum Show {
    Crowd(Box<Crowd>),
    Play(Box<Play>),
    Room(Box<Gathering>),
}

/// A ball of one body, which is counted from 0.
pub type Handle = (usize, Ball);

impl Show {
    pub(super) fn camera(&self) -> Orbit {
        let (framing, vantage) = match self {
            Show::Crowd(_) => (FIELD, VANTAGES[0]),
            Show::Room(_) => (ROOM, VANTAGES[0]),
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

    /// In a room, they come and go.
    pub(super) fn bodies(&self) -> Vec<usize> {
        let world = match self {
            Show::Crowd(crowd) => return Vec::from_iter(0..crowd.members.len()),
            Show::Play(play) => &play.world,
            Show::Room(gathering) => gathering.room.world(),
        };
        world.characters().map(|id| id.0 as usize).collect()
    }

    pub(super) fn actor(&self, who: usize) -> &Actor {
        match self {
            Show::Crowd(crowd) => crowd.actor(who),
            Show::Play(play) => &play.world.stage()[ActorId(who as u32)],
            Show::Room(gathering) => &gathering.room.world().stage()[ActorId(who as u32)],
        }
    }

    pub(super) fn apply(&mut self, who: usize, action: Action) {
        match self {
            Show::Crowd(crowd) => crowd.apply(who, action),
            Show::Play(play) => play.world.apply(ActorId(who as u32), action).expect("the camera is finite"),
            Show::Room(gathering) => gathering.apply(ActorId(who as u32), action),
        }
    }

    pub fn place_of(&self, (who, ball): Handle) -> Vec3 {
        self.actor(who).ball(ball).into()
    }

    /// On the foremost body under the pointer, or else the nearest on the screen.
    pub(super) fn pick(&self, view: &View, pointer: Vec2) -> Option<Handle> {
        // In metres, at the point's own depth.
        let miss = |point: Vec3| view.unproject(pointer, view.depth(point)).distance(point);
        let offer = |who: usize| {
            let actor = self.actor(who);
            let (rig, own) = (actor.puppet().rig(), view.within(Affine3A::from_mat4(place_matrix(actor.place()))));
            let balls = rig.balls(actor.pose()).map(Vec3::from);
            let handle = (who, picking::pick(rig, &picking::dots(rig, &balls, &own, pointer))?);
            let (miss, depth) = (miss(self.place_of(handle)), view.depth(self.place_of(handle)));
            Some((handle, if miss < FLESH { 0.0 } else { miss / depth }, depth))
        };
        let near = self.bodies().into_iter().filter(|&who| miss(self.place_of((who, Ball::Pelvis))) < BODY_RADIUS);
        near.filter_map(offer).min_by(|a, b| a.1.total_cmp(&b.1).then(a.2.total_cmp(&b.2))).map(|(handle, ..)| handle)
    }
}

/// Turns a direction of the world onto a character's body axes, as actions have it.
pub(super) fn on_body_axes(actor: &Actor, direction: Vec3) -> [f32; 3] {
    let in_scene = Quat::from_array(actor.place().rotation).inverse() * direction;
    actor.puppet().rig().axes().map(|axis| in_scene.dot(axis.into()))
}
