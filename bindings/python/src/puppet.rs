//! One body, and the drives that move it.

use numpy::PyArray2;
use pyo3::prelude::*;

use crate::arrays::{self, vector};
use crate::rig::{Rig, bone_count};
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
        Puppet { puppet: spring_rig::Puppet::new(&rig.rig) }
    }

    /// Advances by `seconds`, and returns `base` with the body's response laid over it.
    fn step<'py>(&mut self, seconds: f32, base: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyArray2<f32>>> {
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

    /// Sets how firmly a joint and all beyond it return to the base pose: 1 as usual, 0 not at all.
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

    /// Jumps to the base pose, and forgets the drives, the tone and what was posed.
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
    fn copy(&self) -> Puppet {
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
