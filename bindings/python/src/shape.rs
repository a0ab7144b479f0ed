//! Solids for a body to meet.

use pyo3::prelude::*;

use crate::arrays::{Numbers, Optional, vector, vector_or};

/// A solid, as it is at the start of a step. It is made at rest and immovable, and its numbers are checked when it is
/// used. It never changes: make one that moves anew in each frame.
#[pyclass(module = "spring_rig", frozen)]
pub struct Shape(spring_rig::Shape);

#[pymethods]
impl Shape {
    /// A ball.
    #[staticmethod]
    fn sphere(centre: &Bound<PyAny>, radius: f32) -> PyResult<Shape> {
        Ok(Shape(spring_rig::Shape::sphere(vector("centre", centre)?, radius)))
    }

    /// All within `radius` of the line between two ends.
    #[staticmethod]
    fn capsule(ends: &Bound<PyAny>, radius: f32) -> PyResult<Shape> {
        let numbers = Numbers::new("ends", ends)?;
        let (ends, _) = numbers.shaped(&[&[2, 3]])?.as_chunks();
        Ok(Shape(spring_rig::Shape::capsule([ends[0], ends[1]], radius)))
    }

    /// A box. `rotation` is a quaternion (xyzw).
    #[staticmethod]
    #[pyo3(signature = (centre, half_size, rotation=None))]
    fn cuboid(centre: &Bound<PyAny>, half_size: &Bound<PyAny>, rotation: Optional) -> PyResult<Shape> {
        let rotation = vector_or("rotation", rotation, [0.0, 0.0, 0.0, 1.0])?;
        Ok(Shape(spring_rig::Shape::cuboid(vector("centre", centre)?, vector("half_size", half_size)?, rotation)))
    }

    /// All that lies behind a plane. `normal` points out of it.
    #[staticmethod]
    fn plane(point: &Bound<PyAny>, normal: &Bound<PyAny>) -> PyResult<Shape> {
        Ok(Shape(spring_rig::Shape::plane(vector("point", point)?, vector("normal", normal)?)))
    }

    /// A copy with other properties. `velocity` is in units a second, `spin` is an axis times radians a second, and
    /// `mass` is in kilograms beside a body of 70. `friction` is for a limp body.
    #[pyo3(signature = (*, velocity=None, spin=None, mass=None, friction=None))]
    fn replace(&self, velocity: Optional, spin: Optional, mass: Option<f32>, friction: Option<f32>) -> PyResult<Shape> {
        let mut shape = self.0;
        shape.velocity = vector_or("velocity", velocity, shape.velocity)?;
        shape.spin = vector_or("spin", spin, shape.spin)?;
        shape.mass = mass.unwrap_or(shape.mass);
        shape.friction = friction.unwrap_or(shape.friction);
        Ok(Shape(shape))
    }

    fn __repr__(&self) -> String {
        format!("{:?}", self.0)
    }
}

pub fn shapes(given: &[PyRef<Shape>]) -> Vec<spring_rig::Shape> {
    given.iter().map(|shape| shape.0).collect()
}
