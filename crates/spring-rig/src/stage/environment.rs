//! The world's floor, gravity, wind and shapes, as each puppet has them in its own scene.

use glam::Vec3;

use super::actor::Actor;
use super::link::Links;
use super::overlap;
use crate::joint::Joint;
use crate::puppet::{DriveError, Wind};
use crate::shape::Shape;
use crate::shape::convex::Convex;
use crate::shape::meeting::Meeting;
use crate::tuning::GRAVITY;

/// A place whose up axis leans less than this many radians is upright.
const UPRIGHT: f32 = 1e-3;

#[derive(Clone, Debug)]
pub(super) struct Environment {
    pub floor: Option<f32>,
    pub gravity: f32,
    pub wind: Wind,
    pub shapes: Vec<Shape>,
    pub solids: Vec<Convex>,
}

impl Default for Environment {
    fn default() -> Environment {
        Environment { floor: Some(0.0), gravity: GRAVITY, wind: Wind::CALM, shapes: Vec::new(), solids: Vec::new() }
    }
}

/// The body's up axis in its scene, and whether that is up in the world too.
fn up(actor: &Actor) -> (Vec3, bool) {
    let up = actor.puppet.rig().on_scene_axes(Vec3::Y);
    (up, (actor.ride.next.turn() * up).distance(Vec3::Y) < UPRIGHT)
}

impl Environment {
    /// Sets a puppet's floor, gravity, acceleration and wind for a step.
    pub fn surround(&self, actor: &mut Actor, seconds: f32) -> Result<(), DriveError> {
        let felt = actor.ride(seconds);
        if actor.is_independent {
            // The host's own acceleration stands until the place has one.
            let acceleration = if actor.puppet.is_limp() { Vec3::ZERO } else { actor.ride.next.vector_inward(felt) };
            let is_jolted = std::mem::replace(&mut actor.is_jolted, felt != Vec3::ZERO) || actor.is_jolted;
            return if is_jolted { actor.puppet.set_acceleration(acceleration.into()) } else { Ok(()) };
        }
        let ((up, is_upright), place, puppet) = (up(actor), actor.ride.next, &mut actor.puppet);
        puppet
            .set_floor(self.floor.filter(|_| is_upright).map(|floor| (floor - place.translation[1]) / place.scale))?;
        let weight = place.vector_inward(Vec3::Y * self.gravity);
        puppet.set_gravity(if is_upright { self.gravity / place.scale } else { weight.dot(up) })?;
        // A body that is down is in the world and not on its place. All that it feels of a tilt is where down is.
        let acceleration = match (puppet.is_limp(), is_upright) {
            (true, true) => Vec3::ZERO,
            (true, false) => weight.reject_from_normalized(up),
            (false, _) => place.vector_inward(felt),
        };
        puppet.set_acceleration(acceleration.into())?;
        let velocity = (place.turn().inverse() * Vec3::from(self.wind.velocity)).into();
        puppet.set_wind(Wind { velocity, ..self.wind })
    }

    /// The floor, if it is a slope in an actor's scene, where the puppet's own floor cannot stand for it.
    pub fn slope(&self, actor: &Actor) -> Option<Shape> {
        self.floor
            .filter(|_| !actor.is_independent && !up(actor).1)
            .map(|y| Shape::plane([0.0, y, 0.0], Vec3::Y.into()))
    }

    /// Offers an actor its touches with the shapes.
    pub fn approach(&self, actor: &mut Actor, links: &Links, seconds: f32) {
        let slope = self.slope(actor).map(|floor| (floor, Convex::of(&floor)));
        let shapes =
            self.shapes.iter().zip(&self.solids).enumerate().map(|(index, (it, solid))| (Some(index), it, solid));
        let mut meeting = Meeting::default();
        for (index, shape, solid) in slope.iter().map(|(floor, solid)| (None, floor, solid)).chain(shapes) {
            let keeps = actor.keeps_overlaps && shape.is_scenery();
            let allowance = |joint: Joint| match index {
                Some(index) if links.spare_shape(actor.id, joint, index, solid) => None,
                _ if keeps => overlap::with_scenery(actor, joint as usize, solid),
                _ => Some(0.0),
            };
            if !(keeps && actor.puppet.is_asleep()) {
                meeting.consider((&actor.limbs, actor.bound), (index, shape, solid), seconds, allowance);
            }
        }
        actor.meeting = meeting;
    }
}
