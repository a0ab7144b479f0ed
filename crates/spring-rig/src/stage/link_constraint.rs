//! How one link pulls its two ends.
//!
//! Each puppet is solved alone, so a link works with the forces of the step before. That is stable only while what
//! they move outweighs the limb that exerts them, which is why they are eased toward their new values.

use std::f32::consts::PI;

use glam::Vec3;

use super::actor::Actor;
use super::link_end::{BodyPoint, LinkEnd};
use super::{ActorId, LinkId, find};
use crate::anatomy::ARMS;
use crate::easing::smoothstep;
use crate::joint::{Ball, Joint};
use crate::kernel::has;
use crate::puppet::Mode;
use crate::shape::{Reaction, Shape};

/// s. The two ends come together over this time.
const REACHING_TIME: f32 = 0.6;
/// kg, and 1/s. The mass and the damping of the point that two adults' linked balls share.
const HANDLE_MASS: f32 = 12.0;
const HANDLE_DAMPING: f32 = 6.0;
/// kg. More than lies behind the hand of a slack arm.
const BEHIND_HAND: f32 = 20.0;
/// kg/N, and s. A loaded arm is straight, with the whole body behind it, so both masses grow with the recent load.
const TAUT_MASS: f32 = 0.15;
const SLACKENING_TIME: f32 = 0.3;
/// N/m. About the stiffest that a body is there. In a long frame it counts as more mass.
const TAUT: f32 = 10_000.0;
/// A hand that is laid on a body holds with this share of a pull's force, so that a hug is not a wrestle.
const EMBRACE: f32 = 0.25;
/// On its way there it swings out by this share of the distance.
const ROUNDING: f32 = 0.3;

/// m. Balls that a step leaves further apart are mended, unless both pull with over this share of their force.
const TOGETHER: f32 = 0.002;
const STRAINED: f32 = 0.9;
const MOST_RETRIES: usize = 2;
/// kg. The joints of a limp body seize as it settles, and each unit of their damping counts as this much more mass.
const SEIZED_MASS: f32 = 10.0;

/// The anchor's end.
#[derive(Clone, Copy, Debug)]
pub(super) enum FarEnd {
    Ball(LinkEnd),
    Body(BodyPoint),
    Shape { shape: usize, offset: Vec3, at: Vec3 },
    Point(Vec3),
}

impl FarEnd {
    pub fn actor(&self) -> Option<ActorId> {
        match self {
            FarEnd::Ball(LinkEnd { spot, .. }) | FarEnd::Body(spot) => Some(spot.actor),
            FarEnd::Shape { .. } | FarEnd::Point(_) => None,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Link {
    pub id: LinkId,
    pub near: LinkEnd,
    pub far: FarEnd,
    /// Seconds since it ended.
    pub ended: Option<f32>,
    /// From the far end to the near one when it took hold, and the seconds since.
    span: Vec3,
    age: f32,
    /// Of the shared point or the prop, apart from what the clips give it.
    velocity: Vec3,
    acceleration: Vec3,
    /// On the shared point, or on the prop.
    force: Vec3,
    /// The recent peak of the near end's effort, in newtons as on an adult.
    tension: f32,
}

/// A link ends when one of its actors leaves.
pub(super) fn cast(actors: &mut [Actor], id: ActorId) -> &mut Actor {
    &mut actors[find(actors, id).expect("a link's actors are on the stage")]
}

/// Away from the body on a ball's own side, in the world.
fn outward(actor: &Actor, ball: Ball) -> Vec3 {
    let [left, right] = [Ball::LeftShoulder, Ball::RightShoulder].map(|ball| Vec3::from(actor.ball(ball)));
    (left - right).normalize_or_zero() * f32::from(ball.opposite().cmp(&ball) as i8)
}

fn seized(actor: &Actor) -> f32 {
    if actor.puppet.is_limp() { SEIZED_MASS * actor.puppet.drives.tone.limp_damping() } else { 0.0 }
}

impl Link {
    pub fn new(id: LinkId, near: LinkEnd, far: FarEnd) -> Link {
        let [span, velocity, acceleration, force] = [Vec3::ZERO; 4];
        Link { id, near, far, ended: None, span, age: 0.0, velocity, acceleration, force, tension: 0.0 }
    }

    pub fn grasps(&self) -> impl Iterator<Item = &LinkEnd> {
        std::iter::once(&self.near).chain(if let FarEnd::Ball(far) = &self.far { Some(far) } else { None })
    }

    pub fn ends(&self) -> [Vec3; 2] {
        match self.far {
            FarEnd::Ball(LinkEnd { spot: BodyPoint { at, .. }, .. })
            | FarEnd::Body(BodyPoint { at, .. })
            | FarEnd::Shape { at, .. }
            | FarEnd::Point(at) => [self.near.spot.at, at],
        }
    }

    fn look(&mut self, actors: &mut [Actor]) {
        self.near.spot.look(cast(actors, self.near.spot.actor));
        if let FarEnd::Ball(LinkEnd { spot, .. }) | FarEnd::Body(spot) = &mut self.far {
            spot.look(cast(actors, spot.actor));
        }
    }

    /// From 0 to 1, easing in and out.
    fn progress(&self) -> f32 {
        smoothstep(self.age / REACHING_TIME)
    }

    /// Before a step.
    pub fn pull(&mut self, actors: &mut [Actor], shapes: &[Shape], seconds: f32) {
        self.look(actors);
        if let FarEnd::Shape { shape, offset, at } = &mut self.far {
            *at = Vec3::from(shapes[*shape].centre) + shapes[*shape].turn() * *offset;
        }
        let [here, there] = self.ends();
        if self.age == 0.0 {
            self.span = here - there;
        }
        self.age += seconds;
        let eased = self.progress();
        let slack = self.span * (1.0 - eased);

        let actor = cast(actors, self.near.spot.actor);
        let (lead, carried, strength) = (self.near.lead(actor), self.near.carried(actor), actor.strength());
        let side = if eased < 1.0 { outward(actor, self.near.spot.ball) } else { Vec3::ZERO };
        let mut vigour = 1.0;
        let anchor = match &mut self.far {
            FarEnd::Point(point) => *point,
            FarEnd::Shape { shape, .. } => {
                let moved = shapes[*shape].velocity_at(there) * seconds;
                if seconds > 0.0 {
                    let before = std::mem::replace(&mut self.velocity, (moved - carried) / seconds);
                    self.acceleration =
                        if self.age > seconds { (self.velocity - before) / seconds } else { Vec3::ZERO };
                }
                there + moved
            }
            FarEnd::Body(spot) => {
                let other = cast(actors, spot.actor);
                vigour = EMBRACE * (other.strength() / strength).min(1.0);
                // The straight way to a back is through the chest.
                let round = side * (ROUNDING * self.span.length() * (PI * eased).sin());
                there + round + spot.carried(other) + spot.velocity(other) * seconds
            }
            FarEnd::Ball(far) => {
                let other = cast(actors, far.spot.actor);
                let (far_lead, far_carried) = (far.lead(other), far.carried(other));
                // The stronger body has more of its way.
                let share = strength / (strength + other.strength());
                let free = (there + far_carried).lerp(here + carried - slack, share) + self.velocity * seconds;
                let shared = far_lead.or(lead.map(|lead| lead - slack)).unwrap_or(free);
                far.pull(other, shared, 1.0);
                shared
            }
        };
        self.near.pull(cast(actors, self.near.spot.actor), anchor + slack, vigour);
    }

    /// Just before a step.
    pub fn save(&self, actors: &mut [Actor]) {
        if let FarEnd::Ball(far) = &self.far {
            cast(actors, self.near.spot.actor).save();
            cast(actors, far.spot.actor).save();
        }
    }

    /// Just after a step. If one ball could not get to the shared point, because its own hip or a joint's limit was in
    /// the way, the other takes its step again to where that one is.
    pub fn mend(&mut self, actors: &mut [Actor], seconds: f32) {
        let slack = self.span * (1.0 - self.progress());
        let FarEnd::Ball(far) = &mut self.far else { return };
        for _ in 0..MOST_RETRIES {
            let [(here, near_strain), (there, far_strain)] = [&self.near, &*far].map(|grasp| {
                let actor = cast(actors, grasp.spot.actor);
                (grasp.spot.landed(actor), grasp.strain(actor))
            });
            let gap = here - slack - there;
            if gap.length() < TOGETHER || near_strain.min(far_strain) > STRAINED {
                return;
            }
            let (easier, shift) = if near_strain < far_strain { (&mut self.near, -gap) } else { (&mut *far, gap) };
            easier.pull_again(cast(actors, easier.spot.actor), shift, seconds);
        }
    }

    /// After a step.
    pub fn react(&mut self, actors: &mut [Actor], shapes: &[Shape], seconds: f32) {
        self.look(actors);
        let actor = cast(actors, self.near.spot.actor);
        let (effort, bulk) = (self.near.effort(actor), actor.size().powi(3));
        self.tension = (effort.length() / actor.strength()).max(self.tension * (-seconds / SLACKENING_TIME).exp());
        let taut = TAUT_MASS * self.tension + TAUT * seconds * seconds;
        let behind = (BEHIND_HAND + taut) * bulk;
        let handle = (HANDLE_MASS + taut) * bulk;
        match &mut self.far {
            FarEnd::Point(_) => {}
            FarEnd::Ball(far) => {
                let seized = seized(actor).max(seized(cast(actors, far.spot.actor)));
                let other = cast(actors, far.spot.actor);
                let heavier = (other.size().powi(3) / bulk).max(1.0);
                let mass = (handle + seized * bulk) * heavier;
                self.force = self.force.lerp(-effort - far.effort(other), mass / (mass + behind * heavier));
                self.velocity = (self.velocity + self.force * (seconds / mass)) / (1.0 + HANDLE_DAMPING * seconds);
                if self.near.is_led() || far.is_led() {
                    (self.velocity, self.force) = Default::default();
                }
            }
            FarEnd::Body(spot) => cast(actors, spot.actor).push(spot.ball, -effort, seconds),
            FarEnd::Shape { shape, at, .. } => {
                let (prop, joint) = (&shapes[*shape], self.near.spot.ball.joint());
                // A light prop is steadied by a weightless handle, which moves with it.
                let handle = if prop.mass.is_finite() { handle } else { 0.0 };
                let steadying = (self.acceleration + self.velocity * HANDLE_DAMPING) * handle;
                let lever = *at - Vec3::from(prop.centre);
                let mass =
                    Vec3::AXES.map(|axis| prop.mass_against(lever.cross(axis))).into_iter().fold(prop.mass, f32::min);
                self.force = self.force.lerp(-effort - steadying, 1.0 / (1.0 + (handle + behind) / mass));
                actor.reactions.push(Reaction { shape: *shape, joint, force: self.force.into(), point: (*at).into() });
                *at += prop.velocity_at(*at) * seconds;
            }
        }
    }

    /// Begins to end it. A hand on a body would spring home through that body, so it is [withdrawn](Link::withdraw).
    pub fn let_go(&mut self, actors: &mut [Actor]) {
        self.ended = Some(0.0);
        let actor = cast(actors, self.near.spot.actor);
        if matches!(self.far, FarEnd::Body(_)) && actor.puppet.mode == Mode::Live {
            (self.span, self.age) = (self.near.spot.at - self.near.spot.home(actor), 0.0);
        } else {
            self.near.release(actor);
        }
        if let FarEnd::Ball(far) = &mut self.far {
            far.release(cast(actors, far.spot.actor));
        }
    }

    /// Before each step after [`Link::let_go`].
    pub fn withdraw(&mut self, actors: &mut [Actor], seconds: f32) {
        let Some(actor) = find(actors, self.near.spot.actor).map(|index| &mut actors[index]) else { return };
        self.age += seconds;
        let eased = self.progress();
        if eased == 1.0 || !self.near.holds(actor) || actor.puppet.is_limp() {
            return self.near.release(actor);
        }
        self.near.carried(actor);
        let round = outward(actor, self.near.spot.ball) * (ROUNDING * self.span.length() * (PI * eased).sin());
        self.near.pull(actor, self.near.spot.home(actor) + self.span * (1.0 - eased) + round, EMBRACE);
    }

    /// Whether a part at the near end need not meet another.
    pub fn spares(&self, (actor, joint): (ActorId, Joint), (other, met): (ActorId, Joint)) -> bool {
        // It goes by parts and not by distance, since a contact that came and went would tremble.
        let is_held = self.near.is_on(actor, joint);
        match &self.far {
            FarEnd::Ball(far) => {
                let is_near =
                    |grasp: &LinkEnd, actor, joint| grasp.is_on(actor, joint) || grasp.shares_arm(actor, joint);
                is_near(&self.near, actor, joint) && is_near(far, other, met)
            }
            FarEnd::Body(spot) if spot.actor == other => {
                // Arms that reach round each other cannot choose which goes over, and would lock.
                let would_lock = self.near.shares_arm(actor, joint) && has(ARMS, met as usize);
                would_lock || is_held
            }
            _ => false,
        }
    }
}
