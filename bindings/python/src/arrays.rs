//! Between numpy's arrays and the solver's vectors and poses.

use numpy::prelude::*;
use numpy::{PyArray1, PyArray2, PyArrayDyn, PyReadonlyArrayDyn, dtype};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use spring_rig::{Place, Transform};

use crate::refusal;

/// The numbers in a bone's row: translation, rotation and scale.
pub const ROW: usize = 10;

/// What every result with one dimension is.
pub type Vector<'py> = Bound<'py, PyArray1<f32>>;
/// A row for each bone.
pub type Bones<'py> = Bound<'py, PyArray2<f32>>;
/// Numbers that may be left out.
pub type Optional<'a, 'py> = Option<&'a Bound<'py, PyAny>>;

/// Whatever numpy can make numbers of, as `float32` in C order. An array that is so already is not copied.
pub struct Numbers<'py> {
    array: PyReadonlyArrayDyn<'py, f32>,
    name: &'static str,
}

impl<'py> Numbers<'py> {
    pub fn new(name: &'static str, value: &Bound<'py, PyAny>) -> PyResult<Self> {
        static CONVERT: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let py = value.py();
        let array = CONVERT
            .import(py, "numpy", "ascontiguousarray")?
            .call1((value, dtype::<f32>(py)))
            .map_err(|error| refusal(format!("{name} must be an array of numbers: {}", error.value(py))))?;
        Ok(Numbers { array: array.cast_into::<PyArrayDyn<f32>>()?.try_readonly()?, name })
    }

    pub fn shape(&self) -> &[usize] {
        self.array.shape()
    }

    /// The numbers, if they have one of these shapes.
    pub fn shaped(&self, shapes: &[&[usize]]) -> PyResult<&[f32]> {
        check_shape(self.name, self.shape(), shapes)?;
        Ok(self.array.as_slice()?)
    }

    /// The numbers, if they are a stack of any height with this shape.
    pub fn stacked(&self, shape: &[usize]) -> PyResult<&[f32]> {
        self.shaped(&[&[&self.shape()[..1], shape].concat()])
    }
}

pub fn check_shape(name: &str, shape: &[usize], allowed: &[&[usize]]) -> PyResult<()> {
    if allowed.contains(&shape) {
        return Ok(());
    }
    let allowed: Vec<String> = allowed.iter().map(|shape| format!("{shape:?}")).collect();
    Err(refusal(format!("{name} must have the shape {}, not {shape:?}", allowed.join(" or "))))
}

pub fn vector<const N: usize>(name: &'static str, value: &Bound<PyAny>) -> PyResult<[f32; N]> {
    Ok(Numbers::new(name, value)?.shaped(&[&[N]])?.as_chunks().0[0])
}

pub fn vector_or<const N: usize>(name: &'static str, value: Optional, otherwise: [f32; N]) -> PyResult<[f32; N]> {
    value.map_or(Ok(otherwise), |value| vector(name, value))
}

/// What is left out stays as in `from`.
pub fn place(from: Place, translation: &Bound<PyAny>, rotation: Optional, scale: Option<f32>) -> PyResult<Place> {
    let (translation, rotation) =
        (vector("translation", translation)?, vector_or("rotation", rotation, from.rotation)?);
    Ok(Place { translation, rotation, scale: scale.unwrap_or(from.scale) })
}

pub fn place_arrays(py: Python<'_>, Place { translation, rotation, scale }: Place) -> (Vector<'_>, Vector<'_>, f32) {
    (translation.to_pyarray(py), rotation.to_pyarray(py), scale)
}

pub fn pose(name: &'static str, value: &Bound<PyAny>, bones: usize) -> PyResult<Vec<Transform>> {
    Ok(transforms(Numbers::new(name, value)?.shaped(&[&[bones, ROW]])?).collect())
}

pub fn pose_array<'py>(py: Python<'py>, pose: &[Transform]) -> PyResult<Bones<'py>> {
    let mut numbers = vec![0.0; pose.len() * ROW];
    write_pose(pose, &mut numbers);
    PyArray1::from_vec(py, numbers).reshape([pose.len(), ROW])
}

pub fn transforms(numbers: &[f32]) -> impl Iterator<Item = Transform> {
    numbers.as_chunks::<ROW>().0.iter().map(|&[x, y, z, qx, qy, qz, qw, sx, sy, sz]| Transform {
        translation: [x, y, z],
        rotation: [qx, qy, qz, qw],
        scale: [sx, sy, sz],
    })
}

pub fn write_pose(pose: &[Transform], numbers: &mut [f32]) {
    for (bone, row) in pose.iter().zip(numbers.as_chunks_mut::<ROW>().0) {
        row[..3].copy_from_slice(&bone.translation);
        row[3..7].copy_from_slice(&bone.rotation);
        row[7..].copy_from_slice(&bone.scale);
    }
}
