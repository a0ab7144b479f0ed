//! Conversions from and to nalgebra's types. Its points, vectors and a quaternion's `coords` turn into arrays by
//! themselves, with `.into()`.

use nalgebra::{Isometry3, Matrix4, Similarity3, UnitQuaternion};

use crate::skeleton::Transform;
use crate::stage::Place;

impl From<Similarity3<f32>> for Place {
    fn from(similarity: Similarity3<f32>) -> Place {
        Place { scale: similarity.scaling(), ..similarity.isometry.into() }
    }
}

impl From<Isometry3<f32>> for Place {
    fn from(isometry: Isometry3<f32>) -> Place {
        Place { rotation: isometry.rotation.coords.into(), ..Place::at(isometry.translation.vector.into()) }
    }
}

/// # Panics
/// If the scale is zero, which no actor's is.
impl From<Place> for Similarity3<f32> {
    fn from(Place { translation, rotation, scale }: Place) -> Self {
        Similarity3::from_parts(translation.into(), UnitQuaternion::new_normalize(rotation.into()), scale)
    }
}

impl From<Similarity3<f32>> for Transform {
    fn from(similarity: Similarity3<f32>) -> Transform {
        Transform { scale: [similarity.scaling(); 3], ..similarity.isometry.into() }
    }
}

impl From<Isometry3<f32>> for Transform {
    fn from(isometry: Isometry3<f32>) -> Transform {
        Transform { rotation: isometry.rotation.coords.into(), ..Transform::at(isometry.translation.vector.into()) }
    }
}

/// Without its scale, which may differ from axis to axis.
impl From<Transform> for Isometry3<f32> {
    fn from(Transform { translation, rotation, .. }: Transform) -> Self {
        Isometry3::from_parts(translation.into(), UnitQuaternion::new_normalize(rotation.into()))
    }
}

impl From<Transform> for Matrix4<f32> {
    fn from(transform: Transform) -> Self {
        transform.matrix().to_cols_array_2d().into()
    }
}
