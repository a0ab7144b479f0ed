//! Where a character stands among others, which may have other units and axes.

use glam::{Affine3A, Mat3, Quat, Vec3};
use marionette_plain_words::within;
use serde::{Deserialize, Serialize};
use spring_rig::{ADULT_HEIGHT, Place, Rig, Transform};

use crate::Error;

/// Metres. Further off, an `f32` no longer holds a millimetre.
const FURTHEST: f32 = 1e4;
/// Scene units. A character of such a height is taken to be measured in metres, as glTF asks.
const HEIGHTS_IN_METRES: std::ops::RangeInclusive<f32> = 0.3..=5.0;

/// How a character's whole scene is moved over the floor: the `place` of a script or a project. Its keys and takes know
/// nothing of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object such as { \"left\": 1, \"forward\": 0, \"turn\": 90 }")]
pub struct Mark {
    /// In metres, on the axes of a character that has not been turned.
    pub left: f32,
    /// As `left`.
    pub forward: f32,
    /// Degrees toward its own left, about its scene's origin.
    pub turn: f32,
    /// Metres that it is scaled to, so that the lengths of a script for several fit any characters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height: Option<f32>,
}

impl Mark {
    /// Takes the scene space of a character that stands here into a world: metres, with x left, y up and z forward.
    pub fn place(&self, rig: &Rig) -> Place {
        let (scale, rotation, translation) = self.floor_from_scene(rig).to_scale_rotation_translation();
        Place { translation: translation.into(), rotation: rotation.normalize().into(), scale: scale.x }
    }

    /// Takes the scene space of a character that stands here to that of `host`, before the host is placed itself.
    pub fn onto(&self, rig: &Rig, host: &Rig) -> Affine3A {
        let (from, to) = (scene_from_floor(rig), scene_from_floor(host));
        if from == to && self.is_home() {
            return Affine3A::IDENTITY;
        }
        let turn = Quat::from_rotation_y(self.turn.to_radians());
        let (scale, shift) = (Vec3::splat(self.scale(rig)), Vec3::new(self.left, 0.0, self.forward));
        to * Affine3A::from_scale_rotation_translation(scale, turn, shift) * from.inverse()
    }

    /// The mark with no height whose [`Mark::onto`] is nearest to `matrix`.
    pub fn of(matrix: Affine3A, rig: &Rig, host: &Rig) -> Mark {
        let on_floor = scene_from_floor(host).inverse() * matrix * scene_from_floor(rig);
        let (at, ahead) = (on_floor.translation, on_floor.z_axis);
        Mark { left: at.x, forward: at.z, turn: ahead.x.atan2(ahead.z).to_degrees(), height: None }
    }

    /// From the character's scene space to the floor's: metres, with x left, y up and z forward.
    pub fn floor_from_scene(&self, rig: &Rig) -> Affine3A {
        scene_from_floor(rig).inverse() * self.onto(rig, rig)
    }

    /// Turns a direction on the floor's axes to the character's scene axes.
    pub fn scene_from_floor_axes(&self, rig: &Rig) -> Mat3 {
        Mat3::from_cols_array_2d(&rig.axes()) * Mat3::from_rotation_y(-self.turn.to_radians())
    }

    /// Refuses one that is too far off.
    pub fn check(&self) -> Result<(), Error> {
        within("left", self.left, -FURTHEST..=FURTHEST)?;
        within("forward", self.forward, -FURTHEST..=FURTHEST)?;
        self.height.iter().try_for_each(|&height| within("height", height, HEIGHTS_IN_METRES))?;
        within("turn", self.turn, -360.0..=360.0)
    }

    /// Whether it moves nothing.
    pub fn is_home(&self) -> bool {
        *self == Mark::default()
    }

    /// Moves a pose here, by those of its roots that are listed.
    pub fn carry(&self, rig: &Rig, roots: &[usize], pose: &mut [Transform]) {
        let matrix = self.onto(rig, rig);
        let (factor, turn) = (self.scale(rig), matrix.to_scale_rotation_translation().1.normalize());
        for &root in roots {
            let Transform { translation, rotation, scale } = &mut pose[root];
            *translation = matrix.transform_point3((*translation).into()).into();
            *rotation = (turn * Quat::from_array(*rotation)).into();
            *scale = scale.map(|side| side * factor);
        }
    }

    fn scale(&self, rig: &Rig) -> f32 {
        self.height.map_or(1.0, |height| height * metre(rig) / rig.height())
    }
}

/// Takes metres, with y up and z forward, to the floor under the origin of a character's scene. So characters and props
/// agree on what a metre is. The scene's own units are kept, unless the character is plainly in another.
pub fn scene_from_floor(rig: &Rig) -> Affine3A {
    let axes = Mat3::from_cols_array_2d(&rig.axes());
    let rotation = Quat::from_mat3(&axes).normalize();
    Affine3A::from_scale_rotation_translation(Vec3::splat(metre(rig)), rotation, axes.y_axis * rig.floor())
}

/// In scene units.
fn metre(rig: &Rig) -> f32 {
    if HEIGHTS_IN_METRES.contains(&rig.height()) { 1.0 } else { rig.height() / ADULT_HEIGHT }
}
