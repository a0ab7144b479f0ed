//! Whole characters. An action crosses as JSON, so a new one needs nothing here.

use std::collections::BTreeMap;

use numpy::ToPyArray;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyString};
use world::{ActorId, Cue, Place, Script};

use crate::arrays::{self, Bones, Numbers, Optional, ROW, Vector};
use crate::rig::{Rig, bone_count, weight_count, whole_pose};
use crate::shape::{self, Shape};
use crate::stage::no_actor;
use crate::{names, refusal};

/// Characters with body language and faces, scenery and links. It is in metres, with y up.
///
/// A character is named by the number that `add` returns. An action or a script is a dict, or JSON text.
#[pyclass(module = "spring_rig")]
#[derive(Default)]
pub struct World(world::World);

#[pymethods]
impl World {
    #[new]
    fn new() -> World {
        World::default()
    }

    /// A world at the start of a script. Character `n` has `rigs[n]`, and stands where the script puts role `n`.
    #[staticmethod]
    fn of_script(script: &Bound<PyAny>, rigs: Vec<PyRef<Rig>>) -> PyResult<World> {
        let script = Script::from_json(&json(script)?).map_err(refusal)?;
        world::World::of_script(&script, rigs.iter().map(|rig| &rig.humanoid)).map(World).map_err(refusal)
    }

    /// Brings a character on, and returns its number. Actions know it by that, as text, and by `name`.
    #[pyo3(signature = (rig, translation=None, rotation=None, scale=1.0, *, name=None))]
    fn add(
        &mut self,
        rig: &Rig,
        translation: Optional,
        rotation: Optional,
        scale: f32,
        name: Option<&str>,
    ) -> PyResult<u32> {
        let translation = arrays::vector_or("translation", translation, [0.0; 3])?;
        let rotation = arrays::vector_or("rotation", rotation, Place::IDENTITY.rotation)?;
        let id = self.0.add(&rig.humanoid, Place { translation, rotation, scale }).map_err(refusal)?;
        name.map_or(Ok(()), |name| self.0.set_name(id, name)).map(|()| id.0).map_err(refusal)
    }

    /// Takes a character off, and ends its links.
    fn remove(&mut self, actor: u32) -> PyResult<()> {
        self.id(actor).map(|id| _ = self.0.remove(id))
    }

    /// Has a character do any action of a script, such as {"string": "wave"}. Its times count from now.
    fn apply(&mut self, actor: u32, action: &Bound<PyAny>) -> PyResult<()> {
        Cue::from_json(&json(action)?).and_then(|cue| self.0.apply(ActorId(actor), cue)).map_err(refusal)
    }

    /// Has a character speak mono sound of `rate` samples a second, given whole or piece by piece.
    fn hear(&mut self, actor: u32, samples: &Bound<PyAny>, rate: u32) -> PyResult<()> {
        self.0.hear(ActorId(actor), Numbers::new("samples", samples)?.stacked(&[])?, rate).map_err(refusal)
    }

    /// Starts a script, with one of `actors` for each of its roles, wherever those stand.
    fn play(&mut self, script: &Bound<PyAny>, actors: Vec<u32>) -> PyResult<()> {
        let cast: Vec<ActorId> = actors.into_iter().map(ActorId).collect();
        Script::from_json(&json(script)?).and_then(|script| self.0.play(&script, &cast)).map_err(refusal)
    }

    /// Sets the pose underneath, for the end of the next step. With no weights, the face underneath stays as it was.
    #[pyo3(signature = (actor, base, weights=None))]
    fn set_base(&mut self, actor: u32, base: &Bound<PyAny>, weights: Optional) -> PyResult<()> {
        let (humanoid, base) = (self.0.humanoid(self.id(actor)?), Numbers::new("base", base)?);
        let weights = weights.map(|weights| Numbers::new("weights", weights)).transpose()?;
        let weights = weights.as_ref().map(|weights| weights.shaped(&[&[weight_count(humanoid)]])).transpose()?;
        let pose = whole_pose(humanoid, base.shaped(&[&[bone_count(humanoid.rig()), ROW]])?, weights);
        self.0.set_base(ActorId(actor), &pose).map_err(refusal)
    }

    /// As `Stage.move_to`, or with `teleport` at once and with no jolt.
    #[pyo3(signature = (actor, translation, rotation=None, *, teleport=false))]
    fn move_to(&mut self, actor: u32, translation: &Bound<PyAny>, rotation: Optional, teleport: bool) -> PyResult<()> {
        let id = self.id(actor)?;
        let place = arrays::place(self.0.stage()[id].place(), translation, rotation, None)?;
        if teleport { self.0.teleport(id, place) } else { self.0.move_to(id, place) }.map_err(refusal)
    }

    /// As `Stage.take_travel`, and also for a body that has walked.
    fn take_travel<'py>(&mut self, py: Python<'py>, actor: u32) -> PyResult<Vector<'py>> {
        Ok(self.0.take_travel(ActorId(actor)).map_err(refusal)?.to_pyarray(py))
    }

    /// As `Stage.set_shapes`. A script's scenery stays.
    fn set_scenery(&mut self, shapes: Vec<PyRef<Shape>>) -> PyResult<()> {
        self.0.set_scenery(&shape::shapes(&shapes)).map_err(refusal)
    }

    /// Lets up to 100 seconds pass. An action that is refused when its time comes raises, after the step is made.
    fn step(&mut self, py: Python, seconds: f64) -> PyResult<()> {
        py.detach(|| self.0.step(seconds)).map_err(refusal)
    }

    /// A character's bones, with its eyes, jaw and fingers, in its scene space.
    fn pose<'py>(&self, py: Python<'py>, actor: u32) -> PyResult<Bones<'py>> {
        arrays::pose_array(py, &self.0.pose(self.id(actor)?).bones)
    }

    /// A weight for each of its rig's `morph_targets`.
    fn weights<'py>(&self, py: Python<'py>, actor: u32) -> PyResult<Vector<'py>> {
        Ok(self.0.pose(self.id(actor)?).weights.concat().to_pyarray(py))
    }

    /// What is asked of the face, eyes and fingers, by names such as "jawOpen", whatever the model can show.
    fn face(&self, actor: u32) -> PyResult<BTreeMap<&'static str, f32>> {
        Ok(self.0.face(self.id(actor)?).collect())
    }

    /// Where the last step left a character's ball, in the world.
    fn ball<'py>(&self, py: Python<'py>, actor: u32, ball: &str) -> PyResult<Vector<'py>> {
        Ok(self.0.ball(self.id(actor)?, names::ball(ball)?).to_pyarray(py))
    }

    /// What a character's body is doing, where, and which way round: "doing", "at", "facing", "to", "lies_on", "blocked".
    fn status<'py>(&self, py: Python<'py>, actor: u32) -> PyResult<Bound<'py, PyAny>> {
        py.import("json")?.call_method1("loads", (self.0.status(self.id(actor)?).to_json(),))
    }

    /// What happened in the last step. Each has a time "t", a "who" and an "event", such as "joins" or "takes_turn".
    fn events<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        py.import("json")?.call_method1("loads", (self.0.events_json(),))
    }

    /// As `Stage.place`.
    fn place<'py>(&self, py: Python<'py>, actor: u32) -> PyResult<(Vector<'py>, Vector<'py>, f32)> {
        Ok(arrays::place_arrays(py, self.0.stage()[self.id(actor)?].place()))
    }

    /// A world in the same state, which plays on to the same bits.
    fn copy(&self) -> World {
        World(self.0.clone())
    }
}

impl World {
    fn id(&self, actor: u32) -> PyResult<ActorId> {
        self.0.stage().actor(ActorId(actor)).map(|found| found.id()).ok_or_else(|| no_actor(actor))
    }
}

/// Arrays, and numpy's own numbers, are written as plain ones.
fn json(value: &Bound<PyAny>) -> PyResult<String> {
    if value.is_instance_of::<PyString>() {
        return value.extract();
    }
    let py = value.py();
    let options = [("default", wrap_pyfunction!(plain, py)?)].into_py_dict(py)?;
    options.set_item("allow_nan", false)?;
    py.import("json")?.call_method("dumps", (value,), Some(&options))?.extract()
}

#[pyfunction]
fn plain<'py>(value: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    value.call_method0("tolist").map_err(|_| refusal(format!("{value:?} cannot be written as JSON")))
}
