//! Where scenery is put when it is first added.

use glam::{Quat, Vec3};
use rig_io::Character;
use spring_rig::{Rig, Transform};

use super::floor::SEAT_FLESH;
use super::{ADULT_HEIGHT, Part, Pose, Side, body_axes};

/// Metres, on the built-in chair: the seat's height, from its middle to its front edge, and how far behind its middle
/// the hip joints can be before the body meets the back.
const SEAT: [f32; 3] = [0.45, 0.215, 0.06];
/// The share of a thigh that is over the seat.
const THIGH_ON_SEAT: f32 = 0.62;
/// The chair is at least this wide for the body's height. Sized by short legs alone, it would vanish under the body.
const LEAST_WIDTH: f32 = 0.85;

/// Puts a glTF file's origin on the floor at the scene's own, upright and facing as the character stands.
pub fn place_scenery(rig: &Rig) -> Transform {
    let (scale, rotation, translation) = world::scene_from_floor(rig).to_scale_rotation_translation();
    Transform { translation: translation.into(), rotation: rotation.normalize().into(), scale: [scale.x; 3] }
}

/// Puts the built-in chair, at a size to suit, where the starter pose `Sit` would seat a character who is now in `pose`.
///
/// # Panics
/// If `pose` is shorter than the skeleton.
pub fn place_chair(character: &Character, pose: &[Transform]) -> Transform {
    let (rig, mut seated) = (character.rig(), pose.to_vec());
    let sit = Pose::starters().into_iter().find(|pose| pose.name() == "Sit").expect("a starter pose is called Sit");
    sit.apply(character, Part::Whole, &mut seated);
    let [left, right] = Side::BOTH.map(|side| character.limb(&seated, 2 + side as usize));
    let [hips, knees] = [0, 1].map(|joint| left[joint].midpoint(right[joint]));
    let (across, above_floor) = (left[0] - right[0], hips.y - rig.floor());
    let (axes, turn) = (body_axes(rig), Quat::from_rotation_y((-across.z).atan2(across.x)));
    let tall = (above_floor - SEAT_FLESH * rig.height()).max(0.6 * above_floor) / SEAT[0];
    let wide = tall.max(LEAST_WIDTH * rig.height() / ADULT_HEIGHT);
    let ahead = (THIGH_ON_SEAT * hips.distance(knees) - SEAT[1] * wide).min(SEAT[2] * wide);
    let middle = (hips + turn * Vec3::Z * ahead).with_y(rig.floor());
    let rotation = (Quat::from_mat3(&axes) * turn).normalize().into();
    Transform { translation: (axes * middle).into(), rotation, scale: [wide, tall, wide] }
}
