//! Several puppets in one world.
//!
//! The solver's stage owns its puppets, but here each stays the user's own object. The stage holds a stand-in of the
//! same rig, and the two change places for any call that reads or changes a puppet's state.

use std::collections::BTreeMap;
use std::ops::RangeBounds;

use numpy::PyArray1;
use pyo3::prelude::*;
use spring_rig::{Actor, ActorId, LinkId, Place, Reaction, StageError, Wind};

use crate::anchor::Anchor;
use crate::arrays::{self, Bones, Optional, Vector, vector};
use crate::puppet::{Puppet, wind};
use crate::shape::{self, Shape};
use crate::{names, refusal};

/// Puppets that meet each other and the world's shapes. The world is in metres and kilograms, with y up.
///
/// It starts with a floor at 0, the Earth's gravity and no wind. An actor is named by the number that `add` returns.
#[pyclass(module = "spring_rig")]
#[derive(Default)]
pub struct Stage {
    stage: spring_rig::Stage,
    puppets: BTreeMap<u32, Py<Puppet>>,
}

#[pymethods]
impl Stage {
    #[new]
    fn new() -> Stage {
        Stage::default()
    }

    /// Advances every actor by `seconds`.
    fn step(&mut self, py: Python, seconds: f32) -> PyResult<()> {
        self.with_puppets(py, .., |stage| stage.step(seconds))?.map_err(refusal)
    }

    /// Brings a puppet on, and returns its actor's number. Go on driving the puppet, but let the stage step it.
    ///
    /// The place takes its scene space into the world: `scale` is the metres in one of its units.
    #[pyo3(signature = (puppet, translation, rotation=None, scale=1.0))]
    fn add(
        &mut self,
        puppet: Bound<Puppet>,
        translation: &Bound<PyAny>,
        rotation: Optional,
        scale: f32,
    ) -> PyResult<u32> {
        if let Some((actor, _)) = self.puppets.iter().find(|(_, other)| puppet.is(*other)) {
            return Err(refusal(format!("the puppet is on the stage already, as actor {actor}")));
        }
        let place = arrays::place(Place::IDENTITY, translation, rotation, Some(scale))?;
        let ActorId(actor) = self.stage.add(puppet.try_borrow()?.puppet.clone(), place).map_err(refusal)?;
        self.puppets.insert(actor, puppet.unbind());
        Ok(actor)
    }

    /// Takes an actor off, and ends its links.
    fn remove(&mut self, py: Python, actor: u32) -> PyResult<()> {
        let puppet = self.puppet(py, actor)?;
        if let Some(state) = self.with_puppets(py, .., |stage| stage.remove(ActorId(actor)))? {
            puppet.borrow_mut(py).puppet = state;
        }
        self.puppets.remove(&actor);
        Ok(())
    }

    /// An actor's puppet. Its drives are in its scene space. The stage sets its floor, gravity, wind and acceleration.
    fn puppet(&self, py: Python, actor: u32) -> PyResult<Py<Puppet>> {
        self.puppets.get(&actor).map(|puppet| puppet.clone_ref(py)).ok_or_else(|| no_actor(actor))
    }

    /// Sets the floor's height. With None there is none.
    #[pyo3(signature = (floor))]
    fn set_floor(&mut self, floor: Option<f32>) -> PyResult<()> {
        self.stage.set_floor(floor).map_err(refusal)
    }

    /// Sets the downward gravity, in metres a second squared.
    fn set_gravity(&mut self, gravity: f32) -> PyResult<()> {
        self.stage.set_gravity(gravity).map_err(refusal)
    }

    /// As `Puppet.set_wind`, along the world's axes.
    #[pyo3(signature = (velocity, *, gusts=Wind::CALM.gusts, seed=0))]
    fn set_wind(&mut self, velocity: &Bound<PyAny>, gusts: f32, seed: u32) -> PyResult<()> {
        self.stage.set_wind(wind(velocity, gusts, seed)?).map_err(refusal)
    }

    /// Replaces the shapes. The stage does not move them: give those that move again before each step, in one order.
    fn set_shapes(&mut self, py: Python, shapes: Vec<PyRef<Shape>>) -> PyResult<()> {
        self.with_puppets(py, .., |stage| stage.set_shapes(&shape::shapes(&shapes)))?.map_err(refusal)
    }

    /// What the actors did to the shapes in the last step: a shape's index, a joint, a force in newtons, and its point.
    fn reactions<'py>(&self, py: Python<'py>) -> Vec<(usize, &'static str, Vector<'py>, Vector<'py>)> {
        let array = |vector: [f32; 3]| PyArray1::from_slice(py, &vector);
        let row = |Reaction { shape, joint, force, point, .. }| (shape, joint.name(), array(force), array(point));
        self.stage.reactions().map(row).collect()
    }

    /// Joins an actor's ball to an anchor, and returns the link's number. They come together, and each pulls the other.
    fn link(&mut self, py: Python, actor: u32, ball: &str, anchor: &Anchor) -> PyResult<u32> {
        let ball = names::ball(ball)?;
        Ok(self.with_puppets(py, .., |stage| stage.link(ActorId(actor), ball, anchor.0))?.map_err(refusal)?.0)
    }

    /// Ends a link. Returns whether there was one.
    fn unlink(&mut self, py: Python, link: u32) -> PyResult<bool> {
        self.with_puppets(py, .., |stage| stage.unlink(LinkId(link)))
    }

    /// Sets an actor's base pose for the coming steps. At first it is the rest pose.
    fn set_base(&mut self, actor: u32, base: &Bound<PyAny>) -> PyResult<()> {
        let base = arrays::pose("base", base, self.actor(actor)?.base().len())?;
        self.actor_mut(actor)?.set_base(&base).map_err(refusal)
    }

    /// What the last step wrote, in the actor's scene space.
    fn pose<'py>(&self, py: Python<'py>, actor: u32) -> PyResult<Bones<'py>> {
        arrays::pose_array(py, self.actor(actor)?.pose())
    }

    /// Where an actor's scene is: a translation, a rotation and a scale.
    fn place<'py>(&self, py: Python<'py>, actor: u32) -> PyResult<(Vector<'py>, Vector<'py>, f32)> {
        Ok(arrays::place_arrays(py, self.actor(actor)?.place()))
    }

    /// Has an actor travel to a place in the next step, and feel it. A rotation or a scale that is not given stays.
    #[pyo3(signature = (actor, translation, rotation=None, scale=None))]
    fn move_to(
        &mut self,
        actor: u32,
        translation: &Bound<PyAny>,
        rotation: Optional,
        scale: Option<f32>,
    ) -> PyResult<()> {
        let actor = self.actor_mut(actor)?;
        actor.move_to(arrays::place(actor.place(), translation, rotation, scale)?).map_err(refusal)
    }

    /// As `move_to`, but at once and with no jolt.
    #[pyo3(signature = (actor, translation, rotation=None, scale=None))]
    fn teleport(
        &mut self,
        actor: u32,
        translation: &Bound<PyAny>,
        rotation: Optional,
        scale: Option<f32>,
    ) -> PyResult<()> {
        let actor = self.actor_mut(actor)?;
        actor.teleport(arrays::place(actor.place(), translation, rotation, scale)?).map_err(refusal)
    }

    /// Sets how much an actor feels of its place's changes of speed, from 0 to 1. At first it is 1.
    fn set_inertia(&mut self, actor: u32, share: f32) -> PyResult<()> {
        self.actor_mut(actor)?.set_inertia(share).map_err(refusal)
    }

    /// Sets whether an actor and the others collide, as they do at first.
    fn set_solid(&mut self, actor: u32, solid: bool) -> PyResult<()> {
        self.actor_mut(actor).map(|actor| actor.set_solid(solid))
    }

    /// Moves an actor's place under a body that has fallen away from it, and returns that move in the world.
    fn take_travel<'py>(&mut self, py: Python<'py>, actor: u32) -> PyResult<Vector<'py>> {
        let take = |stage: &mut spring_rig::Stage| stage.actor_mut(ActorId(actor)).map(Actor::take_travel);
        let travel = self.with_puppets(py, actor..=actor, take)?.ok_or_else(|| no_actor(actor))?;
        Ok(PyArray1::from_slice(py, &travel))
    }

    /// Where the last step left an actor's ball, in the world.
    fn ball<'py>(&self, py: Python<'py>, actor: u32, ball: &str) -> PyResult<Vector<'py>> {
        Ok(PyArray1::from_slice(py, &self.actor(actor)?.ball(names::ball(ball)?)))
    }

    /// Where a point of the world is in an actor's scene space, as its puppet's drives want it.
    fn to_scene<'py>(&self, actor: u32, point: &Bound<'py, PyAny>) -> PyResult<Vector<'py>> {
        Ok(PyArray1::from_slice(point.py(), &self.actor(actor)?.place().to_scene(vector("point", point)?)))
    }

    /// A stage in the same state, with the same numbers and with puppets of its own, which `puppet` gives.
    fn copy(&self, py: Python) -> PyResult<Stage> {
        let copy = |(&actor, puppet): (&u32, &Py<Puppet>)| Ok((actor, Py::new(py, puppet.try_borrow(py)?.copy())?));
        Ok(Stage { stage: self.stage.clone(), puppets: self.puppets.iter().map(copy).collect::<PyResult<_>>()? })
    }
}

impl Stage {
    fn actor(&self, actor: u32) -> PyResult<&Actor> {
        self.stage.actor(ActorId(actor)).ok_or_else(|| no_actor(actor))
    }

    fn actor_mut(&mut self, actor: u32) -> PyResult<&mut Actor> {
        self.stage.actor_mut(ActorId(actor)).ok_or_else(|| no_actor(actor))
    }

    /// Runs an action with these actors' puppets in the place of their stand-ins.
    fn with_puppets<T>(
        &mut self,
        py: Python,
        actors: impl RangeBounds<u32>,
        action: impl FnOnce(&mut spring_rig::Stage) -> T,
    ) -> PyResult<T> {
        let lent = self.puppets.range(actors).map(|(&actor, puppet)| Ok((ActorId(actor), puppet.try_borrow_mut(py)?)));
        let mut lent = lent.collect::<PyResult<Vec<_>>>()?;
        let mut exchange = |stage: &mut spring_rig::Stage| {
            for (actor, puppet) in &mut lent {
                if let Some(actor) = stage.actor_mut(*actor) {
                    std::mem::swap(actor.puppet_mut(), &mut puppet.puppet);
                }
            }
        };
        exchange(&mut self.stage);
        let outcome = action(&mut self.stage);
        exchange(&mut self.stage);
        Ok(outcome)
    }
}

pub fn no_actor(actor: u32) -> PyErr {
    refusal(StageError::NoActor { actor: ActorId(actor) })
}
