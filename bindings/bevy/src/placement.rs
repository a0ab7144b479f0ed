//! Between world space and the solver's scene space, which is the character entity's own.

use bevy::math::Affine3A;
use bevy::prelude::*;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Placement {
    to_world: Affine3A,
    to_scene: Affine3A,
    rotation: Quat,
}

impl Placement {
    /// Returns whether the character moved. While it is scaled to nothing, the last way into its space is kept.
    pub fn follow(&mut self, character: &GlobalTransform) -> bool {
        if self.to_world == character.affine() {
            return false;
        }
        self.to_world = character.affine();
        let to_scene = self.to_world.inverse();
        // A mirror is a rotation times -1, and that sign commutes with every turn of a joint.
        let unmirrored = Mat3::from(self.to_world.matrix3 * self.to_world.matrix3.determinant().signum());
        let rotation = Affine3A::from_mat3(unmirrored).to_scale_rotation_translation().1.normalize();
        if to_scene.is_finite() && rotation.is_finite() {
            (self.to_scene, self.rotation) = (to_scene, rotation);
        }
        true
    }

    pub fn point_to_scene(&self, point: Vec3) -> [f32; 3] {
        self.to_scene.transform_point3(point).into()
    }

    pub fn point_to_world(&self, point: [f32; 3]) -> Vec3 {
        self.to_world.transform_point3(point.into())
    }

    pub fn vector_to_world(&self, vector: Vec3) -> Vec3 {
        self.to_world.transform_vector3(vector)
    }

    /// It keeps its size, since the solver takes every character for a body of 70 kg.
    pub fn impulse_to_scene(&self, impulse: Vec3) -> [f32; 3] {
        (self.to_scene.transform_vector3(impulse).normalize_or_zero() * impulse.length()).into()
    }

    pub fn orientation_to_scene(&self, orientation: Quat) -> [f32; 4] {
        (self.rotation.conjugate() * orientation).into()
    }

    pub fn orientation_to_world(&self, orientation: [f32; 4]) -> Quat {
        self.rotation * Quat::from_array(orientation)
    }
}
