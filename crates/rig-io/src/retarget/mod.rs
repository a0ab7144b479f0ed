//! Plays one character's clip on another.

mod body;
mod contacts;
mod correction;
mod extras;
mod face;
mod footing;
mod hull;
mod legs;
mod resting;
mod smoothing;
mod times;
mod touches;

use std::sync::Arc;

use crate::clip::{Property, Track};
use crate::{Character, Clip, HumanBone, Scene};
pub(crate) use contacts::rises;
pub use resting::lift_out_of_floor;
pub(crate) use times::key_times;

/// The clip as `onto` would perform it, with the same name and duration.
///
/// Bones point as they do in `from`, whatever pose either was modelled in. Travel is scaled by the length of the legs,
/// which are then bent so that a foot that was planted stays so. What rests on the floor or on the body rests on
/// `onto`'s own. Face weights are carried by name. Fingers, eyes and
/// a jaw that `from` lacks are left as they rest.
pub fn retarget(clip: &Clip, from: &Character, onto: &Character) -> Clip {
    let (from, onto) = (from.as_bound(), onto.as_bound());
    if are_alike(from.scene(), onto.scene()) && !body::needs_more_room(clip, from, onto) {
        return clip.clone();
    }
    let times = key_times(clip);
    let mut tracks =
        if from.scene().is_face_only() { vec![still(onto, &times)] } else { body::tracks(clip, from, onto, &times) };
    face::add(&mut tracks, clip, from, onto, &times);
    Clip::new(clip.name().to_owned(), tracks).made_from(Some(clip))
}

/// The hips at rest, which give a clip its duration.
fn still(character: &Character, times: &Arc<[f32]>) -> Track {
    let hips = character.bone(HumanBone::Hips).unwrap_or_default();
    let rest = character.scene().skeleton.bones()[hips].rest.translation;
    Track::linear(hips, Property::Translation, times, rest.repeat(times.len()))
}

/// Whether a clip of one is a clip of the other as it stands.
fn are_alike(a: &Scene, b: &Scene) -> bool {
    fn faces(scene: &Scene) -> impl Iterator<Item = (usize, &[String])> {
        scene.all_instances().map(|instance| (instance.node, &scene.meshes[instance.mesh].target_names[..]))
    }
    a.skeleton == b.skeleton && faces(a).eq(faces(b)) && a.parameters == b.parameters
}
