//! Between world space and the solver's scene space, which is the character entity's own.

use bevy::math::Affine3A;
use bevy::prelude::*;
use spring_rig::{Form, Place, Shape};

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

    /// As near as a place can say it: that has no mirror, and one scale.
    pub fn place(&self) -> Place {
        let (_, rotation, translation) = self.to_world.to_scale_rotation_translation();
        Place { translation: translation.into(), rotation: rotation.into(), scale: self.scale() }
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

    pub fn vector_to_scene(&self, vector: Vec3) -> [f32; 3] {
        self.to_scene.transform_vector3(vector).into()
    }

    /// For an impulse or a wind. It keeps its size, since the solver takes every character for an adult.
    pub fn direction_to_scene(&self, vector: Vec3) -> [f32; 3] {
        (self.to_scene.transform_vector3(vector).normalize_or_zero() * vector.length()).into()
    }

    pub fn direction_to_world(&self, vector: Vec3) -> Vec3 {
        self.vector_to_world(vector).normalize_or_zero() * vector.length()
    }

    /// World units in one of the scene's.
    pub fn scale(&self) -> f32 {
        self.to_scene.matrix3.determinant().abs().cbrt().recip()
    }

    /// How far along the scene's `up` a height in the world is.
    pub fn height_to_scene(&self, y: f32, up: Vec3) -> f32 {
        self.to_scene.transform_vector3(Vec3::Y * (y - self.to_world.translation.y)).dot(up)
    }

    pub fn shape_to_scene(&self, mut shape: Shape) -> Shape {
        let (shrink, mut rotation) = (self.scale().recip(), Quat::from_array(shape.rotation));
        match &mut shape.form {
            Form::Sphere { radius } => *radius *= shrink,
            Form::Capsule { half_length, radius } => {
                (*half_length, *radius) = (*half_length * shrink, *radius * shrink)
            }
            Form::Cuboid { half_size } => *half_size = half_size.map(|size| size * shrink),
            // The only form that a mirror's sign does not map onto itself: a half turn gives it its side back.
            Form::Plane if self.to_scene.matrix3.determinant() < 0.0 => rotation *= Quat::from_xyzw(1.0, 0.0, 0.0, 0.0),
            _ => {}
        }
        shape.centre = self.point_to_scene(shape.centre.into());
        shape.rotation = self.orientation_to_scene(rotation);
        shape.velocity = self.vector_to_scene(shape.velocity.into());
        shape.spin = (self.rotation.conjugate() * Vec3::from(shape.spin)).into();
        shape
    }

    pub fn orientation_to_scene(&self, orientation: Quat) -> [f32; 4] {
        (self.rotation.conjugate() * orientation).into()
    }

    pub fn orientation_to_world(&self, orientation: [f32; 4]) -> Quat {
        self.rotation * Quat::from_array(orientation)
    }
}
