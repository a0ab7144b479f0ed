//! Links, and the list of them.

use glam::Vec3;

use super::actor::Actor;
use super::link_constraint::{FarEnd, Link, cast};
use super::link_end::{BodyPoint, LinkEnd};
use super::{ActorId, StageError, find};
use crate::checks::{ensure, is_within_bounds};
use crate::joint::{Ball, Joint};
use crate::shape::Shape;
use crate::shape::convex::Convex;

/// s. Parts that were linked pass through each other for this long after, while they ease apart.
const PARTING_TIME: f32 = 1.0;
/// m. A fixed point this near a shape is on it: a wrist could come no nearer.
const ON_A_SHAPE: f32 = 0.04;

/// Names a link. A stage uses no number twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LinkId(pub u32);

/// What a ball is [linked](super::Stage::link) to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Anchor {
    /// A ball of another actor, as when they hold hands. Both reach, and meet on the way.
    Ball { actor: ActorId, ball: Ball },
    /// The same, but what meets is the middle of each ball's capsule. Two wrists then clasp palm to palm.
    Clasp { actor: ActorId, ball: Ball },
    /// A place on another actor, as a hand on a back. Only the linked ball reaches. `offset` is from the joint and turns
    /// with it: left, up and forward on the standing body, in metres as if that were 1.75 m tall.
    Body { actor: ActorId, joint: Joint, offset: [f32; 3] },
    /// A place on one of the stage's shapes. `offset` is from its centre, on its own axes.
    Shape { shape: usize, offset: [f32; 3] },
    /// A fixed point of the world.
    Point { point: [f32; 3] },
}

#[derive(Clone, Debug, Default)]
pub(super) struct Links {
    all: Vec<Link>,
    added: u32,
}

impl Links {
    pub fn add(
        &mut self,
        (actor, ball): (ActorId, Ball),
        anchor: Anchor,
        actors: &mut [Actor],
        shapes: &[Shape],
    ) -> Result<LinkId, StageError> {
        let present = |actor: ActorId| find(actors, actor).map(|it| &actors[it]).ok_or(StageError::NoActor { actor });
        let other = |id: ActorId| if id == actor { Err(StageError::SelfLink { actor }) } else { present(id) };
        let grasp = |actor: &Actor, ball: Ball| {
            actor.check_lengths(&actor.base, &actor.pose)?;
            let holds = |link: &&Link| link.grasps().any(|it| (it.spot.actor, it.spot.ball) == (actor.id, ball));
            match self.holding().find(holds) {
                Some(link) => Err(StageError::AlreadyLinked { actor: actor.id, ball, link: link.id }),
                None => Ok(LinkEnd::new(actor, ball, matches!(anchor, Anchor::Clasp { .. }))),
            }
        };
        let sound = |of, vector: [f32; 3]| {
            ensure(is_within_bounds(&vector), StageError::BadNumber { of }).map(|()| Vec3::from(vector))
        };
        let near = grasp(present(actor)?, ball)?;
        let far = match anchor {
            Anchor::Ball { actor, ball } | Anchor::Clasp { actor, ball } => FarEnd::Ball(grasp(other(actor)?, ball)?),
            Anchor::Body { actor, joint, offset } => {
                FarEnd::Body(BodyPoint::new(other(actor)?, joint.ball(), sound("anchor's offset", offset)?))
            }
            Anchor::Shape { shape, offset } => {
                let (prop, offset) =
                    (shapes.get(shape).ok_or(StageError::NoShape { shape })?, sound("anchor's offset", offset)?);
                FarEnd::Shape { shape, offset, at: Vec3::from(prop.centre) + prop.turn() * offset }
            }
            Anchor::Point { point } => FarEnd::Point(sound("anchor's point", point)?),
        };
        let (id, link) = (LinkId(self.added), Link::new(LinkId(self.added), near, far));
        // A hand that is still being withdrawn would look as if the host held it.
        for old in &mut self.all {
            if link.grasps().any(|new| (new.spot.actor, new.spot.ball) == (old.near.spot.actor, old.near.spot.ball)) {
                old.near.release(cast(actors, old.near.spot.actor));
            }
        }
        self.all.push(link);
        self.added += 1;
        Ok(id)
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn holding(&self) -> impl Iterator<Item = &Link> {
        self.all.iter().filter(|link| link.ended.is_none())
    }

    pub fn holding_mut(&mut self) -> impl Iterator<Item = &mut Link> {
        self.all.iter_mut().filter(|link| link.ended.is_none())
    }

    pub fn end_those_of(&mut self, actor: ActorId, actors: &mut [Actor]) {
        self.end(actors, |link| link.near.spot.actor == actor || link.far.actor() == Some(actor));
        for link in self.all.iter_mut().filter(|link| link.near.spot.actor == actor) {
            link.near.release(cast(actors, actor));
        }
    }

    /// Returns whether any did.
    pub fn end(&mut self, actors: &mut [Actor], ends: impl Fn(&Link) -> bool) -> bool {
        let any = self.holding().any(&ends);
        self.holding_mut().filter(|link| ends(link)).for_each(|link| link.let_go(actors));
        any
    }

    /// Before a step.
    pub fn pull(&mut self, actors: &mut [Actor], shapes: &[Shape], seconds: f32) {
        self.all.retain(|link| link.ended.is_none_or(|ended| ended < PARTING_TIME));
        for link in &mut self.all {
            match &mut link.ended {
                Some(ended) => {
                    *ended += seconds;
                    link.withdraw(actors, seconds);
                }
                None => link.pull(actors, shapes, seconds),
            }
        }
    }

    /// Whether an actor has a hand on another's body, or another's on its own.
    pub fn embrace(&self, actor: ActorId) -> bool {
        let holds =
            |link: &Link| matches!(link.far, FarEnd::Body(spot) if [spot.actor, link.near.spot.actor].contains(&actor));
        self.all.iter().any(holds)
    }

    /// Whether a link excuses a part from meeting a shape.
    pub fn spare_shape(&self, actor: ActorId, joint: Joint, index: usize, solid: &Convex) -> bool {
        let holds = |link: &Link| match link.far {
            FarEnd::Shape { shape, .. } => shape == index,
            FarEnd::Point(point) => solid.distance(point) < ON_A_SHAPE,
            _ => false,
        };
        self.all.iter().any(|link| link.near.is_on(actor, joint) && holds(link))
    }

    /// Whether a link excuses two parts from meeting.
    pub fn spare_pair(&self, [one, other]: [(ActorId, Joint); 2]) -> bool {
        self.all.iter().any(|link| link.spares(one, other) || link.spares(other, one))
    }
}
