//! Plays one character's clip on another.

mod face;
mod footing;
mod legs;
mod times;

use std::sync::Arc;

use glam::Vec3;
use spring_rig::Transform;

use crate::clip::{Property, Track};
use crate::human::Human;
use crate::{Character, Clip, HumanBone, Scene};
use legs::Legs;
pub(crate) use times::key_times;

/// The clip as `onto` would perform it, with the same name and duration.
///
/// Bones point as they do in `from`, whatever pose either was modelled in. Travel is scaled by the length of the legs,
/// which are then bent so that a foot that was planted stays so. Face weights are carried by name. Fingers, eyes and
/// a jaw that `from` lacks are left as they rest.
pub fn retarget(clip: &Clip, from: &Character, onto: &Character) -> Clip {
    if are_alike(from.scene(), onto.scene()) {
        return clip.clone();
    }
    let times = key_times(clip);
    let mut tracks =
        if from.scene().is_face_only() { vec![still(onto, &times)] } else { body(clip, from, onto, &times) };
    face::add(&mut tracks, clip, from, onto, &times);
    Clip::new(clip.name().to_owned(), tracks)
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

fn body(clip: &Clip, from: &Character, onto: &Character, times: &Arc<[f32]>) -> Vec<Track> {
    let (source, target) = (from.human(), onto.human());
    let (mut given, mut pose) = (from.scene().skeleton.rest_pose(), onto.scene().skeleton.rest_pose());
    // Twice through the clip, since where a foot is put down depends on what it does later.
    let measure = |&time: &f32| {
        clip.sample(time, &mut given);
        let human = source.read(&given);
        target.write(&human, &mut pose);
        let turns = human.turns();
        [Legs::new(source, &given, &turns), Legs::new(target, &pose, &turns)]
    };
    let free: Vec<[Legs; 2]> = times.iter().map(measure).collect();
    let steps = footing::plan(&free, times, [&source.t_pose, &target.t_pose]);

    let mut channels: Vec<_> = moved_nodes(source, target)
        .flat_map(|node| Property::OF_TRANSFORM.map(|property| (node, property, Vec::new())))
        .collect();
    for ((&time, [_, legs]), step) in times.iter().zip(&free).zip(steps) {
        clip.sample(time, &mut given);
        let mut turns = source.read(&given).turns();
        legs.reach(&step, &mut turns);
        target.write_turns(&turns, legs.seat() + Vec3::Y * step.lift, &mut pose);
        channels.iter_mut().for_each(|(node, property, values)| values.extend(property.of(&pose[*node])));
    }
    // The hips are always keyed, so that even a still clip has its duration.
    let (hips, bones) = (target.nodes[HumanBone::Hips as usize], onto.scene().skeleton.bones());
    let is_needed = |node: usize, property: Property, values: &[f32]| {
        (Some(node) == hips && property == Property::Translation) || differs(values, property, &bones[node].rest)
    };
    channels.retain(|(node, property, values)| is_needed(*node, *property, values));
    channels.into_iter().map(|(node, property, values)| Track::linear(node, property, times, values)).collect()
}

/// A flat hand would look stiff, so what the source has no bones for keeps the pose that it was modelled in.
fn moved_nodes<'a>(source: &Human, target: &'a Human) -> impl Iterator<Item = usize> + 'a {
    let is_unknown = |bone: HumanBone| match HumanBone::fingers(usize::from(bone.name().starts_with("right"))) {
        [thumb, ..] if thumb.contains(&bone) => !source.has(thumb[1]),
        [_, fingers @ ..] if bone.is_finger() => {
            !fingers.iter().any(|finger| finger[0] <= bone && source.has(finger[0]))
        }
        _ => matches!(bone, HumanBone::LeftEye | HumanBone::RightEye | HumanBone::Jaw) && !source.shows(bone),
    };
    let unknown = HumanBone::ALL.into_iter().filter(|&bone| is_unknown(bone));
    let left_alone: Vec<usize> = unknown.filter_map(|bone| target.nodes[bone as usize]).collect();
    target.written().iter().copied().filter(move |node| !left_alone.contains(node))
}

fn differs(values: &[f32], property: Property, rest: &Transform) -> bool {
    /// Of a unit quaternion's part: a ten-thousandth of a degree, which is rounding.
    const ROUNDING: f32 = 1e-6;
    let slack = if property == Property::Rotation { ROUNDING } else { 0.0 };
    values.iter().zip(property.of(rest).iter().cycle()).any(|(value, rest)| (value - rest).abs() > slack)
}
