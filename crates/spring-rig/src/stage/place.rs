//! Where a puppet's scene is in the world.

use glam::{Quat, Vec3};

use super::StageError;
use crate::checks::is_within_bounds;

/// Takes a puppet's scene space into the world: scale first, then rotation, then translation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    /// In metres.
    pub translation: [f32; 3],
    /// A quaternion, `xyzw`.
    pub rotation: [f32; 4],
    /// Metres in one scene unit.
    pub scale: f32,
}

impl Place {
    /// Scene space is the world.
    pub const IDENTITY: Place = Place::at([0.0; 3]);

    /// A translation alone.
    pub const fn at(translation: [f32; 3]) -> Place {
        Place { translation, rotation: [0.0, 0.0, 0.0, 1.0], scale: 1.0 }
    }

    /// The same place, turned further about the world's up axis.
    #[must_use]
    pub fn turned(self, radians: f32) -> Place {
        Place { rotation: (Quat::from_rotation_y(radians) * self.turn()).into(), ..self }
    }

    /// Where a point of scene space is in the world. The rotation must be of unit length, as an actor's is.
    pub fn to_world(&self, point: [f32; 3]) -> [f32; 3] {
        self.outward(point.into()).into()
    }

    /// Where a point of the world is in scene space, as drives want it. The rotation must be of unit length.
    pub fn to_scene(&self, point: [f32; 3]) -> [f32; 3] {
        self.inward(point.into()).into()
    }

    pub(super) fn turn(&self) -> Quat {
        Quat::from_array(self.rotation)
    }

    pub(super) fn outward(&self, point: Vec3) -> Vec3 {
        self.vector_outward(point) + Vec3::from(self.translation)
    }

    pub(super) fn inward(&self, point: Vec3) -> Vec3 {
        self.vector_inward(point - Vec3::from(self.translation))
    }

    pub(super) fn vector_outward(&self, vector: Vec3) -> Vec3 {
        self.turn() * vector * self.scale
    }

    pub(super) fn vector_inward(&self, vector: Vec3) -> Vec3 {
        self.turn().inverse() * vector / self.scale
    }

    /// With its rotation of unit length.
    pub(super) fn checked(self) -> Result<Place, StageError> {
        let is_sound = is_within_bounds(&self.translation)
            && self.turn().length_squared().is_normal()
            && (1e-6..=1e6).contains(&self.scale);
        is_sound.then(|| Place { rotation: self.turn().normalize().into(), ..self }).ok_or(StageError::BadPlace)
    }
}

impl Default for Place {
    fn default() -> Place {
        Place::IDENTITY
    }
}
