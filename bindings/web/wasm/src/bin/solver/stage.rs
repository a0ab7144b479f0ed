//! A stage. `src/stage.ts` adds what depends on the identity of JavaScript's objects.

use std::collections::BTreeMap;

use spring_rig::{Actor, ActorId, Anchor, LinkId, Place};
use spring_rig_wasm::*;
use wasm_bindgen::prelude::*;

use crate::puppet::Puppet;
use crate::wind::{Gusts, wind};

typed! { GivenAnchor = "types.Anchor", Reactions = "types.Reaction[]" }

#[wasm_bindgen(js_name = SolverStage)]
#[derive(Default)]
pub struct Stage {
    /// Its actors hold stand-ins of the right rigs, since a puppet stays the host's own.
    stage: spring_rig::Stage,
    puppets: BTreeMap<ActorId, Puppet>,
}

impl Stage {
    fn id(&self, actor: f64) -> Outcome<ActorId> {
        let id = index(actor).map(ActorId).filter(|id| self.puppets.contains_key(id));
        id.map_or_else(|| refuse(format_args!("actor {actor} is not on the stage")), Ok)
    }

    fn actor(&mut self, actor: f64) -> Outcome<&mut Actor> {
        self.id(actor).map(|id| &mut self.stage[id])
    }

    /// Makes a change with each puppet that has not been freed in the place of its stand-in.
    fn with_puppets<T>(&mut self, change: impl FnOnce(&mut spring_rig::Stage) -> T) -> T {
        let exchange = |stage: &mut spring_rig::Stage| {
            for actor in stage.actors_mut() {
                if let Ok(mut puppet) = self.puppets[&actor.id()].state() {
                    std::mem::swap(actor.puppet_mut(), &mut puppet);
                }
            }
        };
        exchange(&mut self.stage);
        let outcome = change(&mut self.stage);
        exchange(&mut self.stage);
        outcome
    }

    fn anchor(&self, given: &Fields) -> Outcome<Anchor> {
        let (actor, offset) = (|| self.id(given.actor().as_number()), || given.offset().as_numbers("the offset"));
        Ok(match (given.kind().as_text().as_str(), given.shape().as_index()) {
            ("ball", _) => Anchor::Ball { actor: actor()?, ball: given.ball().as_ball()? },
            ("clasp", _) => Anchor::Clasp { actor: actor()?, ball: given.ball().as_ball()? },
            ("body", _) => Anchor::Body { actor: actor()?, joint: given.joint().as_joint()?, offset: offset()? },
            ("shape", Some(shape)) => Anchor::Shape { shape: shape as usize, offset: offset()? },
            ("shape", None) => return refuse(format_args!("there is no shape {}", given.shape().as_text())),
            _ => return refuse("an anchor's kind must be ball, clasp, body or shape"),
        })
    }
}

#[wasm_bindgen(js_class = SolverStage)]
impl Stage {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Stage {
        Stage::default()
    }

    /// Advances every actor by `seconds`.
    pub fn step(&mut self, seconds: f32) -> Outcome {
        self.puppets.values().try_for_each(|puppet| puppet.state().map(drop))?;
        Ok(self.with_puppets(|stage| stage.step(seconds))?)
    }

    pub fn add(&mut self, puppet: &Puppet, place: &GivenPlace) -> Outcome<u32> {
        let actor = self.stage.add(puppet.state()?.clone(), place.as_place(Place::IDENTITY)?)?;
        self.seat(actor.0, puppet);
        Ok(actor.0)
    }

    pub fn remove(&mut self, actor: f64) -> Outcome {
        let id = self.id(actor)?;
        let removed = self.with_puppets(|stage| stage.remove(id));
        if let (Some(removed), Some(puppet)) = (removed, self.puppets.remove(&id))
            && let Ok(mut state) = puppet.state()
        {
            *state = removed;
        }
        Ok(())
    }

    /// Sets the floor's height. With `null` there is none.
    pub fn setFloor(&mut self, floor: &Height) -> Outcome {
        Ok(self.stage.set_floor(floor.as_floor())?)
    }

    /// Sets the downward gravity, in metres a second squared.
    pub fn setGravity(&mut self, gravity: f32) -> Outcome {
        Ok(self.stage.set_gravity(gravity)?)
    }

    /// As a puppet's, along the world's axes.
    pub fn setWind(&mut self, velocity: &Vec3, gusts: Option<Gusts>) -> Outcome {
        Ok(self.stage.set_wind(wind(velocity, gusts)?)?)
    }

    /// Replaces the shapes. The stage does not move them: give those that move again before each step, in one order.
    pub fn setShapes(&mut self, shapes: &Shapes) -> Outcome {
        let shapes = shapes.read()?;
        Ok(self.with_puppets(|stage| stage.set_shapes(&shapes))?)
    }

    /// What the actors did to the shapes in the last step.
    pub fn reactions(&self) -> Reactions {
        list(self.stage.reactions().map(|it| {
            let (shape, joint) = (it.shape.into(), it.joint.name().into());
            object([("shape", shape), ("joint", joint), ("force", array(it.force)), ("point", array(it.point))])
        }))
    }

    /// Joins an actor's ball to an anchor, and returns the link's number. They come together, and each pulls the other.
    pub fn link(&mut self, actor: f64, ball: &BallName, anchor: &GivenAnchor) -> Outcome<u32> {
        let (actor, ball, anchor) = (self.id(actor)?, ball.as_ball()?, self.anchor(anchor.as_fields("an anchor")?)?);
        Ok(self.with_puppets(|stage| stage.link(actor, ball, anchor))?.0)
    }

    /// Ends a link. Returns whether there was one.
    pub fn unlink(&mut self, link: f64) -> bool {
        index(link).is_some_and(|link| self.with_puppets(|stage| stage.unlink(LinkId(link))))
    }

    /// Sets an actor's base pose for the coming steps. At first it is the rest pose.
    pub fn setBase(&mut self, actor: f64, base: &Floats) -> Outcome {
        let actor = self.actor(actor)?;
        Ok(actor.set_base(&base.as_pose("the base pose", actor.base().len())?)?)
    }

    /// What the last step wrote, in the actor's scene space.
    pub fn pose(&mut self, actor: f64, target: Option<Floats>) -> Outcome<Floats> {
        fill(target, floats(self.actor(actor)?.pose()))
    }

    /// Where an actor's scene is.
    pub fn place(&mut self, actor: f64) -> Outcome<WholePlace> {
        Ok(place(self.actor(actor)?.place()))
    }

    /// Has an actor travel to a place in the next step. It feels the change of speed, and meets what is in the way.
    pub fn moveTo(&mut self, actor: f64, place: &GivenPlace) -> Outcome {
        let actor = self.actor(actor)?;
        Ok(actor.move_to(place.as_place(actor.place())?)?)
    }

    /// Puts an actor in a place at once, with no jolt.
    pub fn teleport(&mut self, actor: f64, place: &GivenPlace) -> Outcome {
        let actor = self.actor(actor)?;
        Ok(actor.teleport(place.as_place(actor.place())?)?)
    }

    /// Sets how much an actor feels of its place's changes of speed, from 0 to 1. At first it is 1.
    pub fn setInertia(&mut self, actor: f64, share: f32) -> Outcome {
        Ok(self.actor(actor)?.set_inertia(share)?)
    }

    /// Sets whether an actor and the others collide, as they do at first.
    pub fn setSolid(&mut self, actor: f64, solid: bool) -> Outcome {
        Ok(self.actor(actor)?.set_solid(solid))
    }

    /// Moves an actor's place under a body that has fallen away from it, and returns that move in the world.
    pub fn takeTravel(&mut self, actor: f64) -> Outcome<Triple> {
        let id = self.id(actor)?;
        Ok(array(self.with_puppets(|stage| stage[id].take_travel())))
    }

    /// Where the last step left an actor's ball, in the world.
    pub fn ball(&mut self, actor: f64, ball: &BallName) -> Outcome<Triple> {
        Ok(array(self.actor(actor)?.ball(ball.as_ball()?)))
    }

    /// Where a point of the world is in an actor's scene space, as its puppet's drives want it.
    pub fn toScene(&self, actor: f64, point: &Vec3) -> Outcome<Triple> {
        Ok(array(self.stage[self.id(actor)?].place().to_scene(point.as_numbers("the point")?)))
    }

    /// Each actor must then be given its puppet, by `seat`. `source` is another stage.
    pub fn copy(&mut self, source: &Stage) {
        *self = Stage { stage: source.stage.clone(), puppets: BTreeMap::new() };
    }

    /// @internal
    pub fn seat(&mut self, actor: u32, puppet: &Puppet) {
        self.puppets.insert(ActorId(actor), puppet.clone());
    }
}
