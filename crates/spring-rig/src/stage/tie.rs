//! How one link pulls its two ends.
//!
//! Each puppet is solved alone, so a link works with the forces of the step before. That is stable only while what
//! they move outweighs the limb that exerts them, which is why they are eased toward their new values.

use glam::Vec3;

use super::actor::Actor;
use super::grasp::{Grasp, Spot};
use super::{ActorId, find};
use crate::joint::Joint;
use crate::shape::{Reaction, Shape};

/// s. The two ends come together over this time.
const REACHING_TIME: f32 = 0.6;
/// kg, and 1/s. The mass and the damping of the point that two adults' linked balls share.
const HANDLE_MASS: f32 = 20.0;
const HANDLE_DAMPING: f32 = 8.0;
/// kg. About the most that lies behind a hand, along a straight arm.
const BEHIND_HAND: f32 = 30.0;
/// N/m. About the stiffest that a body is there. In a long frame it counts as more mass.
const TAUT: f32 = 10_000.0;
/// m. This near a hand that is laid on a body, its arm may sink in.
const CUFF: f32 = 0.1;

/// The anchor's end.
#[derive(Clone, Copy, Debug)]
pub(super) enum Far {
    Grasp(Grasp),
    Spot(Spot),
    Prop { shape: usize, offset: Vec3, at: Vec3 },
}

impl Far {
    pub fn actor(&self) -> Option<ActorId> {
        match self {
            Far::Grasp(Grasp { spot, .. }) | Far::Spot(spot) => Some(spot.actor),
            Far::Prop { .. } => None,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Tie {
    pub near: Grasp,
    pub far: Far,
    /// From the far end to the near one when it took hold, and the seconds since.
    span: Vec3,
    age: f32,
    /// Of the shared point, apart from what the clips give it.
    velocity: Vec3,
    /// On the shared point, or on the prop.
    force: Vec3,
    /// The near body's size.
    size: f32,
}

/// A link ends when one of its actors leaves.
fn cast(actors: &mut [Actor], id: ActorId) -> &mut Actor {
    &mut actors[find(actors, id).expect("a link's actors are on the stage")]
}

impl Tie {
    pub fn new(near: Grasp, far: Far) -> Tie {
        Tie { near, far, span: Vec3::ZERO, age: 0.0, velocity: Vec3::ZERO, force: Vec3::ZERO, size: 1.0 }
    }

    pub fn grasps(&self) -> impl Iterator<Item = &Grasp> {
        std::iter::once(&self.near).chain(if let Far::Grasp(far) = &self.far { Some(far) } else { None })
    }

    pub fn ends(&self) -> [Vec3; 2] {
        match self.far {
            Far::Grasp(Grasp { spot: Spot { at, .. }, .. }) | Far::Spot(Spot { at, .. }) | Far::Prop { at, .. } => {
                [self.near.spot.at, at]
            }
        }
    }

    fn look(&mut self, actors: &mut [Actor]) {
        self.near.spot.look(cast(actors, self.near.spot.actor));
        if let Far::Grasp(Grasp { spot, .. }) | Far::Spot(spot) = &mut self.far {
            spot.look(cast(actors, spot.actor));
        }
    }

    /// Before a step.
    pub fn pull(&mut self, actors: &mut [Actor], shapes: &[Shape], seconds: f32) {
        self.look(actors);
        if let Far::Prop { shape, offset, at } = &mut self.far {
            *at = Vec3::from(shapes[*shape].centre) + shapes[*shape].turn() * *offset;
        }
        let [here, there] = self.ends();
        if self.age == 0.0 {
            self.span = here - there;
        }
        self.age += seconds;
        let progress = (self.age / REACHING_TIME).min(1.0);
        let slack = self.span * (1.0 - progress * progress * (3.0 - 2.0 * progress));

        let actor = cast(actors, self.near.spot.actor);
        let (lead, carried, strength) = (self.near.lead(actor), self.near.spot.carried(actor), actor.strength());
        self.size = actor.size();
        let anchor = match &mut self.far {
            Far::Prop { shape, .. } => there + shapes[*shape].velocity_at(there) * seconds,
            Far::Spot(spot) => {
                let other = cast(actors, spot.actor);
                there + spot.carried(other) + spot.velocity(other) * seconds
            }
            Far::Grasp(far) => {
                let other = cast(actors, far.spot.actor);
                let (far_lead, far_carried) = (far.lead(other), far.spot.carried(other));
                // The stronger body has more of its way.
                let share = strength / (strength + other.strength());
                let free = (there + far_carried).lerp(here + carried - slack, share) + self.velocity * seconds;
                let shared = far_lead.or(lead.map(|lead| lead - slack)).unwrap_or(free);
                far.pull(other, shared);
                shared
            }
        };
        self.near.pull(cast(actors, self.near.spot.actor), anchor + slack);
    }

    /// After a step.
    pub fn react(&mut self, actors: &mut [Actor], shapes: &[Shape], seconds: f32) {
        self.look(actors);
        let actor = cast(actors, self.near.spot.actor);
        let (effort, bulk) = (self.near.effort(actor), self.size.powi(3));
        let behind = (BEHIND_HAND + TAUT * seconds * seconds) * bulk;
        match &mut self.far {
            Far::Grasp(far) => {
                let other = cast(actors, far.spot.actor);
                let heavier = (other.size().powi(3) / bulk).max(1.0);
                let mass = (HANDLE_MASS + TAUT * seconds * seconds) * bulk * heavier;
                self.force = self.force.lerp(-effort - far.effort(other), mass / (mass + behind * heavier));
                self.velocity = (self.velocity + self.force * (seconds / mass)) / (1.0 + HANDLE_DAMPING * seconds);
                if self.near.is_led() || far.is_led() {
                    (self.velocity, self.force) = Default::default();
                }
            }
            Far::Spot(spot) => {
                let other = cast(actors, spot.actor);
                let impulse = other.ride.next.turn().inverse() * effort * (-seconds / other.strength());
                // An impulse too large to be a number is no loss: a shove is capped far below that.
                other.puppet.shove(spot.ball, impulse.into()).ok();
            }
            Far::Prop { shape, at, .. } => {
                let (prop, joint) = (&shapes[*shape], self.near.spot.ball.joint());
                self.force = self.force.lerp(-effort, 1.0 / (1.0 + behind / prop.mass));
                actor.reactions.push(Reaction { shape: *shape, joint, force: self.force.into(), point: (*at).into() });
                *at += prop.velocity_at(*at) * seconds;
            }
        }
    }

    pub fn release(&mut self, actors: &mut [Actor]) {
        self.near.release(cast(actors, self.near.spot.actor));
        if let Far::Grasp(far) = &mut self.far {
            far.release(cast(actors, far.spot.actor));
        }
    }

    /// Whether a part at the near end need not meet another at a point.
    pub fn spares(&self, (actor, joint): (ActorId, Joint), (other, met): (ActorId, Joint), point: Vec3) -> bool {
        self.near.is_on(actor, joint)
            && match &self.far {
                Far::Grasp(far) => far.is_on(other, met),
                Far::Spot(spot) => spot.actor == other && point.distance(spot.at) < CUFF * self.size,
                Far::Prop { .. } => false,
            }
    }
}
