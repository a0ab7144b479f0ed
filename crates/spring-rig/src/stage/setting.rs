//! The world's floor, gravity, wind and shapes, as each puppet has them in its own scene.

use glam::Vec3;

use super::actor::Actor;
use super::link::Links;
use crate::puppet::{DriveError, Wind};
use crate::shape::Shape;
use crate::shape::solid::Solid;
use crate::tuning::GRAVITY;

/// A place whose up axis leans less than this many radians is upright.
const UPRIGHT: f32 = 1e-3;

#[derive(Clone, Debug)]
pub(super) struct Setting {
    pub floor: Option<f32>,
    pub gravity: f32,
    pub wind: Wind,
    pub shapes: Vec<Shape>,
    pub solids: Vec<Solid>,
}

impl Default for Setting {
    fn default() -> Setting {
        Setting { floor: Some(0.0), gravity: GRAVITY, wind: Wind::CALM, shapes: Vec::new(), solids: Vec::new() }
    }
}

/// The body's up axis in its scene, and whether that is up in the world too.
fn up(actor: &Actor) -> (Vec3, bool) {
    let up = actor.puppet.rig().on_scene_axes(Vec3::Y);
    (up, (actor.ride.next.turn() * up).distance(Vec3::Y) < UPRIGHT)
}

impl Setting {
    /// Sets a puppet's floor, gravity, acceleration and wind for a step.
    pub fn surround(&self, actor: &mut Actor, seconds: f32) -> Result<(), DriveError> {
        if !actor.has_begun {
            actor.ride.jump_to(actor.ride.next);
        }
        let (seat, height) = (actor.seat(), actor.puppet.rig().height() * actor.ride.next.scale);
        let felt = actor.ride.pass(seat, height, seconds);
        actor.ride.leave_behind(&mut actor.puppet);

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

    /// Offers an actor its touches with the shapes.
    pub fn approach(&self, actor: &mut Actor, links: &Links, seconds: f32) {
        let tilted_floor = self.floor.filter(|_| !up(actor).1).map(|y| Shape::plane([0.0, y, 0.0], Vec3::Y.into()));
        let (id, body) = (actor.id, (&actor.limbs, actor.bound));
        if let Some(floor) = tilted_floor {
            actor.meeting.consider(body, (None, &floor, &Solid::of(&floor)), seconds, |_| true);
        }
        for (index, (shape, solid)) in self.shapes.iter().zip(&self.solids).enumerate() {
            let counts = |joint| !links.spare_shape(id, joint, index);
            actor.meeting.consider(body, (Some(index), shape, solid), seconds, counts);
        }
    }
}
