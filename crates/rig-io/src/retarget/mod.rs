//! Plays one character's clip on another.

mod footing;
mod legs;
mod times;

use std::sync::Arc;

use glam::{Vec2, Vec3};
use spring_rig::Transform;

use crate::clip::{Property, Track};
use crate::face::{Carrier, Kind};
use crate::features::Gaze;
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
    let looks = Looks::of(clip, from, onto, &times);
    let mut tracks = body(clip, from, onto, &times, looks.as_ref());
    tracks.extend(face(clip, from, onto, &times, looks.as_ref()));
    Clip::new(clip.name().to_owned(), tracks)
}

/// A gaze that the two characters show in different ways.
struct Looks {
    onto: Gaze,
    /// For each time.
    gazes: Vec<Vec2>,
}

impl Looks {
    /// `None` where the eyes pass as any bone does, or by their morph targets' names.
    fn of(clip: &Clip, from: &Character, onto: &Character, times: &[f32]) -> Option<Looks> {
        let (source, onto) = (Gaze::of(from), Gaze::of(onto)?);
        let both_plain = source.as_ref().is_none_or(Gaze::is_plain) && onto.is_plain();
        let both_shaped = source.is_some_and(|source| !source.has_bones()) && !onto.has_bones();
        let gazes = (!both_plain && !both_shaped).then(|| Gaze::follow(from, clip, times))?;
        Gaze::ever_moves(&gazes).then_some(Looks { onto, gazes })
    }
}

/// Whether a clip of one is a clip of the other as it stands.
fn are_alike(a: &Scene, b: &Scene) -> bool {
    fn faces(scene: &Scene) -> impl Iterator<Item = (usize, &[String])> {
        scene.instances.iter().map(|instance| (instance.node, &scene.meshes[instance.mesh].target_names[..]))
    }
    a.skeleton == b.skeleton && faces(a).eq(faces(b))
}

fn body(clip: &Clip, from: &Character, onto: &Character, times: &Arc<[f32]>, looks: Option<&Looks>) -> Vec<Track> {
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

    let mut channels: Vec<_> = moved_nodes(source, target, looks.is_some())
        .flat_map(|node| Property::OF_TRANSFORM.map(|property| (node, property, Vec::new())))
        .collect();
    for (frame, ((&time, [_, legs]), step)) in times.iter().zip(&free).zip(steps).enumerate() {
        clip.sample(time, &mut given);
        let mut turns = source.read(&given).turns();
        legs.reach(&step, &mut turns);
        target.write_turns(&turns, legs.seat() + Vec3::Y * step.lift, &mut pose);
        looks.inspect(|looks| looks.onto.turn_eyes(looks.gazes[frame], 1.0, &mut pose));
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
fn moved_nodes<'a>(source: &Human, target: &'a Human, looks: bool) -> impl Iterator<Item = usize> + 'a {
    let is_unknown = |bone: HumanBone| match HumanBone::fingers(usize::from(bone.name().starts_with("right"))) {
        [thumb, ..] if thumb.contains(&bone) => !source.has(thumb[1]),
        [_, fingers @ ..] if bone.is_finger() => {
            !fingers.iter().any(|finger| finger[0] <= bone && source.has(finger[0]))
        }
        _ if matches!(bone, HumanBone::LeftEye | HumanBone::RightEye) => !looks && !source.shows(bone),
        _ => bone == HumanBone::Jaw && !source.shows(bone),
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

fn face(clip: &Clip, from: &Character, onto: &Character, times: &Arc<[f32]>, looks: Option<&Looks>) -> Vec<Track> {
    let shared =
        from.expressions().iter().filter(|one| one.kind != Kind::Unnamed && onto.expression(one.name()).is_some());
    let carrier = Carrier::new(shared.filter(|one| looks.is_none() || !one.is_of_gaze()), true);
    let takers: Vec<_> = carrier.0.iter().filter_map(|expression| onto.expression(expression.name())).collect();
    let rest = onto.scene().rest_weights();
    let may_move = !takers.is_empty() || looks.is_some();
    let instances = onto.scene().instances.iter().filter(|instance| may_move && !instance.weights.is_empty());
    let mut channels: Vec<(usize, Vec<f32>)> = instances.map(|instance| (instance.node, Vec::new())).collect();
    if channels.is_empty() {
        return Vec::new();
    }
    for (frame, named) in carrier.play(clip, from.scene(), times).enumerate() {
        let mut weights = rest.clone();
        looks.inspect(|looks| looks.onto.shape_eyes(looks.gazes[frame], 1.0, [1.0; 2], &mut weights));
        takers.iter().zip(named).for_each(|(taker, weight)| taker.add(weight, &mut weights));
        channels.iter_mut().for_each(|(node, values)| values.extend(&weights[*node]));
    }
    channels.retain(|(node, values)| values.chunks(rest[*node].len()).any(|frame| frame != rest[*node]));
    channels.into_iter().map(|(node, values)| Track::linear(node, Property::Weights, times, values)).collect()
}
