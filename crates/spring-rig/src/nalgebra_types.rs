//! Conversions from and to nalgebra's types. Its points and vectors turn into arrays by themselves, with `.into()`.

use nalgebra::{Isometry3, Matrix4, Quaternion, Similarity3, UnitQuaternion, Vector3};

use crate::skeleton::Transform;
use crate::stage::Place;

/// A rotation that passes to and from the solver's quaternions, which nalgebra has no `From` for.
pub trait Xyzw {
    /// As the solver takes it.
    fn xyzw(&self) -> [f32; 4];
    /// From what the solver gives. It is brought to unit length.
    fn from_xyzw(xyzw: [f32; 4]) -> Self;
}

impl Xyzw for UnitQuaternion<f32> {
    fn xyzw(&self) -> [f32; 4] {
        self.coords.into()
    }

    fn from_xyzw(xyzw: [f32; 4]) -> Self {
        UnitQuaternion::new_normalize(Quaternion::from(xyzw))
    }
}

impl From<Similarity3<f32>> for Place {
    fn from(similarity: Similarity3<f32>) -> Place {
        Place { scale: similarity.scaling(), ..similarity.isometry.into() }
    }
}

impl From<Isometry3<f32>> for Place {
    fn from(isometry: Isometry3<f32>) -> Place {
        Place { rotation: isometry.rotation.xyzw(), ..Place::at(isometry.translation.vector.into()) }
    }
}

/// # Panics
/// If the scale is zero, which no actor's is.
impl From<Place> for Similarity3<f32> {
    fn from(Place { translation, rotation, scale }: Place) -> Self {
        Similarity3::from_parts(translation.into(), UnitQuaternion::from_xyzw(rotation), scale)
    }
}

impl From<Similarity3<f32>> for Transform {
    fn from(similarity: Similarity3<f32>) -> Transform {
        (similarity.isometry, Vector3::repeat(similarity.scaling())).into()
    }
}

impl From<Isometry3<f32>> for Transform {
    fn from(isometry: Isometry3<f32>) -> Transform {
        (isometry, Vector3::repeat(1.0)).into()
    }
}

/// The vector is the scale along each of the bone's own axes.
impl From<(Isometry3<f32>, Vector3<f32>)> for Transform {
    fn from((isometry, scale): (Isometry3<f32>, Vector3<f32>)) -> Transform {
        let (translation, rotation) = (isometry.translation.vector.into(), isometry.rotation.xyzw());
        Transform { translation, rotation, scale: scale.into() }
    }
}

impl From<Transform> for (Isometry3<f32>, Vector3<f32>) {
    fn from(Transform { translation, rotation, scale }: Transform) -> Self {
        (Isometry3::from_parts(translation.into(), UnitQuaternion::from_xyzw(rotation)), scale.into())
    }
}

impl From<Transform> for Matrix4<f32> {
    fn from(transform: Transform) -> Self {
        transform.matrix().to_cols_array_2d().into()
    }
}
