//! Several puppets in one world.

mod actor;
mod actor_collision;
mod environment;
mod error;
mod link;
mod link_constraint;
mod link_end;
mod moving_frame;
mod overlap;
mod place;

use std::ops::{Index, IndexMut};

pub use actor::Actor;
pub use error::StageError;
pub use link::{Anchor, LinkId};
pub use place::Place;

use crate::checks::{ensure, is_duration, is_within_bounds};
use crate::joint::Ball;
use crate::puppet::{Puppet, Wind};
use crate::shape::convex::Convex;
use crate::shape::{Reaction, Shape, ShapeError, check};
use crate::step::step_crowd;
use crate::tuning::LONGEST_STEP;
use actor_collision::BroadPhase;
use environment::Environment;
use link::Links;
use link_constraint::FarEnd;

/// Names an actor. A stage counts them from 0 as they are added, and uses no number twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ActorId(pub u32);

/// Puppets that meet each other and the world's shapes. Clone it to save it.
///
/// The world is in metres and kilograms, with y up. A body 1.75 m tall weighs 70 kg, and others by the cube of their
/// height. `stage[id]` gives an [`Actor`], and panics if there is none.
#[derive(Clone, Debug, Default)]
pub struct Stage {
    /// In order of their ids.
    actors: Vec<Actor>,
    added: u32,
    environment: Environment,
    links: Links,
    broad_phase: BroadPhase,
}

impl Stage {
    /// An empty world with a floor at 0, the Earth's gravity and no wind.
    pub fn new() -> Stage {
        Stage::default()
    }

    /// Advances every actor by `seconds`, in one batch.
    ///
    /// After a bad time nothing has changed. If an actor's numbers overflow, the others have still stepped.
    pub fn step(&mut self, seconds: f32) -> Result<(), StageError> {
        ensure(is_duration(seconds), StageError::BadTime { seconds })?;
        let Stage { actors, environment, links, broad_phase, .. } = self;
        let (mut solid, mut meets_the_world) = (0, !environment.shapes.is_empty());
        for actor in &*actors {
            actor.check_lengths(&actor.base, &actor.pose)?;
            solid += usize::from(actor.is_solid);
            meets_the_world = meets_the_world || environment.slope(actor).is_some();
        }
        let mut overflowed = false;
        let mut surround = |actor: &mut Actor| overflowed |= environment.surround(actor, seconds).is_err();
        let solved = if !meets_the_world && solid < 2 && links.is_empty() {
            // Nothing can meet anything, so each actor is visited once, while it is in the processor's caches.
            let crowd = actors.iter_mut().map(|actor| {
                surround(actor);
                actor.stepped(false);
                actor.member()
            });
            step_crowd(seconds, crowd)
        } else {
            let (passing, looks) =
                (seconds.min(LONGEST_STEP), |actor: &Actor| meets_the_world || actor.is_solid && solid > 1);
            actors.iter_mut().for_each(surround);
            links.pull(actors, &environment.shapes, passing);
            for actor in &mut *actors {
                if links.embrace(actor.id) {
                    actor.lean();
                }
                if looks(actor) {
                    actor.foresee(passing);
                    environment.approach(actor, links, passing);
                }
            }
            broad_phase.approach(actors, links, passing);
            actors.iter_mut().filter(|actor| looks(actor)).for_each(|actor| actor.touch(passing));
            links.holding().for_each(|link| link.save(actors));
            let solved = step_crowd(seconds, actors.iter_mut().map(Actor::member));
            links.holding_mut().for_each(|link| link.mend(actors, seconds));
            actors.iter_mut().for_each(|actor| actor.stepped(looks(actor)));
            actor_collision::pass_on(actors, passing);
            links.holding_mut().for_each(|link| link.react(actors, &environment.shapes, passing));
            solved
        };
        ensure(!overflowed, StageError::BadNumber { of: "world in an actor's units" })?;
        solved.map_err(|refusal| StageError::Step { actor: actors[refusal.index].id, error: refusal.error })
    }

    /// Brings a puppet on, with its settings as they are.
    pub fn add(&mut self, puppet: Puppet, place: Place) -> Result<ActorId, StageError> {
        let id = ActorId(self.added);
        self.actors.push(Actor::new(id, puppet, place.checked()?));
        self.added += 1;
        Ok(id)
    }

    /// Takes an actor off, ends its links, and returns its puppet.
    pub fn remove(&mut self, actor: ActorId) -> Option<Puppet> {
        let index = find(&self.actors, actor)?;
        self.links.end_those_of(actor, &mut self.actors);
        Some(self.actors.remove(index).puppet)
    }

    /// An actor, if it is on the stage.
    pub fn actor(&self, actor: ActorId) -> Option<&Actor> {
        find(&self.actors, actor).map(|index| &self.actors[index])
    }

    /// An actor, if it is on the stage.
    pub fn actor_mut(&mut self, actor: ActorId) -> Option<&mut Actor> {
        find(&self.actors, actor).map(|index| &mut self.actors[index])
    }

    /// Where an actor comes among [them all](Stage::actors), if it is on the stage.
    pub fn position(&self, actor: ActorId) -> Option<usize> {
        find(&self.actors, actor)
    }

    /// All the actors, in the order in which they were added.
    pub fn actors(&self) -> impl ExactSizeIterator<Item = &Actor> {
        self.actors.iter()
    }

    /// All the actors, in the order in which they were added.
    pub fn actors_mut(&mut self) -> impl ExactSizeIterator<Item = &mut Actor> {
        self.actors.iter_mut()
    }

    /// Sets the floor's height. With `None` there is no floor but the shapes.
    pub fn set_floor(&mut self, floor: Option<f32>) -> Result<(), StageError> {
        ensure(is_within_bounds(floor.as_slice()), StageError::BadNumber { of: "floor" })?;
        self.environment.floor = floor;
        Ok(())
    }

    /// Sets the downward gravity, in m/s².
    pub fn set_gravity(&mut self, gravity: f32) -> Result<(), StageError> {
        ensure(is_within_bounds(&[gravity]), StageError::BadNumber { of: "gravity" })?;
        self.environment.gravity = gravity;
        Ok(())
    }

    /// Sets the wind, along the world's axes.
    pub fn set_wind(&mut self, wind: Wind) -> Result<(), StageError> {
        ensure(is_within_bounds(&wind.velocity) && (0.0..=1.0).contains(&wind.gusts), StageError::BadWind)?;
        self.environment.wind = wind;
        Ok(())
    }

    /// Replaces the shapes. The stage does not move them: give those that move again before each step, in the same
    /// order. A link to a shape that is no longer there ends.
    pub fn set_shapes(&mut self, shapes: &[Shape]) -> Result<(), ShapeError> {
        check(shapes)?;
        shapes.clone_into(&mut self.environment.shapes);
        self.environment.solids.clear();
        self.environment.solids.extend(shapes.iter().map(Convex::of));
        self.links
            .end(&mut self.actors, |link| matches!(link.far, FarEnd::Shape { shape, .. } if shape >= shapes.len()));
        Ok(())
    }

    /// The shapes, as they were given.
    pub fn shapes(&self) -> &[Shape] {
        &self.environment.shapes
    }

    /// How far a point is from each shape, and which way is out of that. Inside, the distance is negative.
    pub fn clearances(&self, point: [f32; 3]) -> impl Iterator<Item = (f32, [f32; 3])> {
        let line = [point.into(); 2];
        let planes = self.environment.solids.iter().map(move |solid| solid.facing(line, 0.0));
        planes.map(move |plane| (plane.height(line), plane.normal.into()))
    }

    /// What all the actors did to the shapes in the last step.
    pub fn reactions(&self) -> impl Iterator<Item = Reaction> {
        self.actors.iter().flat_map(|actor| actor.reactions.iter().copied())
    }

    /// Joins a ball to an anchor. They come together over 0.6 s, and from then on each pulls the other.
    ///
    /// While the host pulls or pins a linked ball, that ball leads.
    pub fn link(&mut self, actor: ActorId, ball: Ball, anchor: Anchor) -> Result<LinkId, StageError> {
        self.links.add((actor, ball), anchor, &mut self.actors, &self.environment.shapes)
    }

    /// Ends a link, and its balls ease back. Returns whether there was one.
    pub fn unlink(&mut self, link: LinkId) -> bool {
        self.links.end(&mut self.actors, |it| it.id == link)
    }

    /// Where the last step left a link's ball and its anchor, in the world. They are apart while it is out of reach.
    pub fn link_ends(&self, link: LinkId) -> Option<[[f32; 3]; 2]> {
        self.links.holding().find(|it| it.id == link).map(|link| link.ends().map(Into::into))
    }
}

fn find(actors: &[Actor], id: ActorId) -> Option<usize> {
    // Until one is removed, each is at its own number. A search of a crowd misses the cache a dozen times.
    let own = Some(id.0 as usize).filter(|&own| actors.get(own).is_some_and(|actor| actor.id == id));
    own.or_else(|| actors.binary_search_by_key(&id, |actor| actor.id).ok())
}

impl Index<ActorId> for Stage {
    type Output = Actor;

    fn index(&self, actor: ActorId) -> &Actor {
        self.actor(actor).unwrap_or_else(|| panic!("{}", StageError::NoActor { actor }))
    }
}

impl IndexMut<ActorId> for Stage {
    fn index_mut(&mut self, actor: ActorId) -> &mut Actor {
        self.actor_mut(actor).unwrap_or_else(|| panic!("{}", StageError::NoActor { actor }))
    }
}
