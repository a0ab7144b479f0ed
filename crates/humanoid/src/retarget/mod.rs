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
mod touches;

use std::sync::Arc;

use crate::clip::{Property, Track};
use crate::{Clip, HumanBone, Humanoid, ModelDef};
pub use contacts::rises;
pub use resting::lift_out_of_floor;

/// The clip as `onto` would perform it, with the same name and duration.
///
/// Bones point as they do in `from`, whatever pose either was modelled in. Travel is scaled by the length of the legs,
/// which are then bent so that a foot that was planted stays so. What rests on the floor or on the body rests on
/// `onto`'s own. Face weights are carried by name. Fingers, eyes and
/// a jaw that `from` lacks are left as they rest.
pub fn retarget(clip: &Clip, from: &Humanoid, onto: &Humanoid) -> Clip {
    let (from, onto) = (from.as_bound(), onto.as_bound());
    if are_alike(from.model(), onto.model()) && !body::needs_more_room(clip, from, onto) {
        return clip.clone();
    }
    let times = clip.key_times();
    let mut tracks =
        if from.model().vrm.is_face_only { vec![still(onto, &times)] } else { body::tracks(clip, from, onto, &times) };
    face::add(&mut tracks, clip, from, onto, &times);
    Clip::new(clip.name().to_owned(), tracks).made_from(Some(clip))
}

/// The hips at rest, which give a clip its duration.
fn still(humanoid: &Humanoid, times: &Arc<[f32]>) -> Track {
    let hips = humanoid.bone(HumanBone::Hips).unwrap_or_default();
    let rest = humanoid.model().skeleton.bones()[hips].rest.translation;
    Track::linear(hips, Property::Translation, times, rest.repeat(times.len()))
}

/// Whether a clip of one is a clip of the other as it stands.
fn are_alike(a: &ModelDef, b: &ModelDef) -> bool {
    fn faces(model: &ModelDef) -> impl Iterator<Item = (usize, &[String])> {
        model.all_instances().map(|instance| (instance.node, &model.meshes[instance.mesh].target_names[..]))
    }
    a.skeleton == b.skeleton && faces(a).eq(faces(b)) && a.parameters == b.parameters
}
