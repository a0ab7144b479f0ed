//! spring-rig as a Python module. `spring_rig.pyi` has its types, and docs/python.md is its manual.

mod anchor;
mod arrays;
mod cast;
mod crowd;
mod files;
mod names;
mod puppet;
mod rig;
mod shape;
mod stage;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// Pull any joint of a humanoid skeleton and the whole body follows.
///
/// A pose is an array with a row for each bone: its local translation (3), rotation (4, xyzw) and scale (3).
#[pymodule(name = "spring_rig")]
mod module {
    use pyo3::prelude::*;
    use pyo3::types::PyTuple;
    use spring_rig::{Ball, Joint};

    #[pymodule_export]
    use crate::{
        anchor::Anchor,
        cast::World,
        crowd::{CrowdError, step_crowd, step_crowd_parallel},
        files::{Character, Clip},
        puppet::Puppet,
        rig::Rig,
        shape::Shape,
        stage::Stage,
    };

    #[pymodule_init]
    fn add_names(module: &Bound<PyModule>) -> PyResult<()> {
        module.add("BALLS", PyTuple::new(module.py(), Ball::ALL.map(Ball::name))?)?;
        module.add("JOINTS", PyTuple::new(module.py(), Joint::ALL.map(Joint::name))?)
    }
}

fn refusal(reason: impl ToString) -> PyErr {
    PyValueError::new_err(reason.to_string())
}
