//! One body, and the drives that move it.

use numpy::PyArray1;
use pyo3::prelude::*;
use spring_rig::Wind;

use crate::arrays::{self, Bones, Vector, vector};
use crate::rig::{Rig, bone_count};
use crate::shape::{self, Shape};
use crate::{names, refusal};

/// One body's state. It starts on its base pose, in live mode, with its feet planted.
///
/// Points and orientations are in scene space. A drive lasts until it is released, and acts in each step.
#[pyclass(module = "spring_rig")]
pub struct Puppet {
    pub puppet: spring_rig::Puppet,
}

#[pymethods]
impl Puppet {
    #[new]
    fn new(rig: &Rig) -> Puppet {
        Puppet { puppet: spring_rig::Puppet::new(rig.humanoid.rig()) }
    }

    /// Advances by `seconds`, and returns `base` with the body's response laid over it.
    fn step<'py>(&mut self, seconds: f32, base: &Bound<'py, PyAny>) -> PyResult<Bones<'py>> {
        let (py, base) = (base.py(), arrays::pose("base", base, bone_count(self.puppet.rig()))?);
        let mut pose = base.clone();
        self.puppet.step(seconds, &base, &mut pose).map_err(refusal)?;
        arrays::pose_array(py, &pose)
    }

    /// Pulls a ball toward a point. Out of reach, the body strains after it. Pulling an ankle or a toe frees that foot.
    fn pull(&mut self, ball: &str, point: &Bound<PyAny>) -> PyResult<()> {
        self.puppet.pull(names::ball(ball)?, vector("point", point)?).map_err(refusal)
    }

    /// Holds a ball at a point, more firmly than any pull.
    fn pin(&mut self, ball: &str, point: &Bound<PyAny>) -> PyResult<()> {
        self.puppet.pin(names::ball(ball)?, vector("point", point)?).map_err(refusal)
    }

    /// What a pull or a pin on a ball exerted in the last step, in newtons as on a body of 70 kg.
    fn effort<'py>(&self, py: Python<'py>, ball: &str) -> PyResult<Vector<'py>> {
        Ok(PyArray1::from_slice(py, &self.puppet.effort(names::ball(ball)?)))
    }

    /// Ends a pull or a pin.
    fn release(&mut self, ball: &str) -> PyResult<()> {
        names::ball(ball).map(|ball| self.puppet.release(ball))
    }

    /// Turns a joint's bone toward an orientation (xyzw). Its parents help where its own range runs out.
    fn turn(&mut self, joint: &str, orientation: &Bound<PyAny>) -> PyResult<()> {
        self.puppet.turn(names::joint(joint)?, vector("orientation", orientation)?).map_err(refusal)
    }

    /// Ends a turn.
    fn release_turn(&mut self, joint: &str) -> PyResult<()> {
        names::joint(joint).map(|joint| self.puppet.release_turn(joint))
    }

    /// Pushes a ball. The impulse is in newton-seconds as on a body of 70 kg and 1.75 m, whatever the scene's units: 25
    /// is a firm push, and more than 500 counts as 500.
    fn shove(&mut self, ball: &str, impulse: &Bound<PyAny>) -> PyResult<()> {
        self.puppet.shove(names::ball(ball)?, vector("impulse", impulse)?).map_err(refusal)
    }

    /// Sets how firmly a joint and all beyond it keep to the base pose. Gravity takes what tone gives up: 1 is as
    /// usual, 0.5 slumps, and 0 is a ragdoll.
    fn set_tone(&mut self, joint: &str, tone: f32) -> PyResult<()> {
        self.puppet.set_tone(names::joint(joint)?, tone).map_err(refusal)
    }

    /// Chooses what the next release does: in "live" the part eases back, and in "pose" the body stays as it is.
    fn set_mode(&mut self, mode: &str) -> PyResult<()> {
        names::mode(mode).map(|mode| self.puppet.set_mode(mode))
    }

    /// Trades accuracy under rough handling for time: "full", "reduced" or "draft".
    fn set_quality(&mut self, quality: &str) -> PyResult<()> {
        names::quality(quality).map(|quality| self.puppet.set_quality(quality))
    }

    /// With its feet planted, each stays where the base pose puts it. Otherwise the body travels after what pulls it.
    fn set_plant_feet(&mut self, planted: bool) {
        self.puppet.set_plant_feet(planted);
    }

    /// Switched off, the body eases onto the base pose. Switched on again, it eases back to its pose and its drives.
    fn set_enabled(&mut self, enabled: bool) {
        self.puppet.set_enabled(enabled);
    }

    /// Makes the body solid: its limbs keep out of its trunk and each other, and above the floor. It is off at first.
    fn set_collide(&mut self, collide: bool) {
        self.puppet.set_collide(collide);
    }

    /// Sets how far along the up axis the floor is. At first it is `Rig.floor`. With None there is none.
    #[pyo3(signature = (floor))]
    fn set_floor(&mut self, floor: Option<f32>) -> PyResult<()> {
        self.puppet.set_floor(floor).map_err(refusal)
    }

    /// Sets gravity, in scene units a second squared. At first it is the Earth's, as if the character were 1.75 m tall.
    fn set_gravity(&mut self, gravity: f32) -> PyResult<()> {
        self.puppet.set_gravity(gravity).map_err(refusal)
    }

    /// With balance on, as it is at first, a hard shove brings a catching step, and a harder one fells the body.
    fn set_balance(&mut self, balance: bool) {
        self.puppet.set_balance(balance);
    }

    /// Sets the wind. Its mean velocity is in metres a second as on a body of 1.75 m: 20 is a gale. `gusts` is how far
    /// its speed strays, from 0 to 1, and `seed` chooses them.
    #[pyo3(signature = (velocity, *, gusts=Wind::CALM.gusts, seed=0))]
    fn set_wind(&mut self, velocity: &Bound<PyAny>, gusts: f32, seed: u32) -> PyResult<()> {
        self.puppet.set_wind(wind(velocity, gusts, seed)?).map_err(refusal)
    }

    /// Says how the whole scene is accelerating, in scene units a second squared. The body lurches the other way.
    fn set_acceleration(&mut self, acceleration: &Bound<PyAny>) -> PyResult<()> {
        self.puppet.set_acceleration(vector("acceleration", acceleration)?).map_err(refusal)
    }

    /// Adds a velocity to the whole body, in scene units a second, and fells it. It gets up when it has lain still.
    fn throw(&mut self, velocity: &Bound<PyAny>) -> PyResult<()> {
        self.puppet.throw(vector("velocity", velocity)?).map_err(refusal)
    }

    /// Makes shapes solid for the next step, which will last `seconds`. `pose` is what the last step returned.
    fn meet(&mut self, seconds: f32, pose: &Bound<PyAny>, shapes: Vec<PyRef<Shape>>) -> PyResult<()> {
        let pose = arrays::pose("pose", pose, bone_count(self.puppet.rig()))?;
        self.puppet.meet(seconds, &pose, &shape::shapes(&shapes)).map(drop).map_err(refusal)
    }

    /// Whether the body is off its feet: it lacks tone, or has been felled.
    fn is_down(&self) -> bool {
        self.puppet.is_down()
    }

    /// A body gets up where it lies. This takes that offset out of the puppet: move the character's own object by it,
    /// and subtract it from the root bones of the last pose if you use that again.
    fn take_travel<'py>(&mut self, py: Python<'py>) -> Vector<'py> {
        PyArray1::from_slice(py, &self.puppet.take_travel())
    }

    /// Jumps to the base pose, and forgets the drives, the tone, the wind and what was posed.
    fn reset(&mut self) {
        self.puppet.reset();
    }

    /// Whether a step on the same base pose would change nothing that can be seen.
    fn is_at_rest(&self) -> bool {
        self.puppet.is_at_rest()
    }

    /// Whether it is exactly on its base pose with nothing acting on it, so that a step only copies the pose.
    fn is_asleep(&self) -> bool {
        self.puppet.is_asleep()
    }

    /// A puppet in the same state. Keep it to save this one, and go on from a copy of it to restore.
    pub fn copy(&self) -> Puppet {
        Puppet { puppet: self.puppet.clone() }
    }

    fn __copy__(&self) -> Puppet {
        self.copy()
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Puppet {
        self.copy()
    }
}

pub fn wind(velocity: &Bound<PyAny>, gusts: f32, seed: u32) -> PyResult<Wind> {
    let mut wind = Wind::new(vector("velocity", velocity)?);
    (wind.gusts, wind.seed) = (gusts, seed);
    Ok(wind)
}
