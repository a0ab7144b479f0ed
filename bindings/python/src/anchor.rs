//! What a ball on a stage can be linked to.

use pyo3::prelude::*;
use spring_rig::ActorId;

use crate::arrays::vector;
use crate::names;

/// What a ball is linked to.
#[pyclass(module = "spring_rig", frozen)]
pub struct Anchor(pub spring_rig::Anchor);

#[pymethods]
impl Anchor {
    /// A ball of another actor, as when they hold hands. Both reach.
    #[staticmethod]
    fn ball(actor: u32, ball: &str) -> PyResult<Anchor> {
        Ok(Anchor(spring_rig::Anchor::Ball { actor: ActorId(actor), ball: names::ball(ball)? }))
    }

    /// The same, but what meets is the middle of each ball's capsule, as in a handshake.
    #[staticmethod]
    fn clasp(actor: u32, ball: &str) -> PyResult<Anchor> {
        Ok(Anchor(spring_rig::Anchor::Clasp { actor: ActorId(actor), ball: names::ball(ball)? }))
    }

    /// A place on another actor. `offset` is left, up and forward from the joint, in metres as on a body of 1.75 m.
    #[staticmethod]
    fn body(actor: u32, joint: &str, offset: &Bound<PyAny>) -> PyResult<Anchor> {
        let (joint, offset) = (names::joint(joint)?, vector("offset", offset)?);
        Ok(Anchor(spring_rig::Anchor::Body { actor: ActorId(actor), joint, offset }))
    }

    /// A place on the stage's shape of this index. `offset` is from its centre, on its own axes.
    #[staticmethod]
    fn shape(shape: usize, offset: &Bound<PyAny>) -> PyResult<Anchor> {
        Ok(Anchor(spring_rig::Anchor::Shape { shape, offset: vector("offset", offset)? }))
    }

    fn __repr__(&self) -> String {
        format!("{:?}", self.0)
    }
}
