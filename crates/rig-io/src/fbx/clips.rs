//! Each animation stack as a clip of plain keys.

use std::collections::HashMap;
use std::sync::Arc;

use humanoid::{Clip, Property, Track};
use marionette_plain_words::Mistake;

use super::{PLACE, allowance, id, meshes, quaternion, refusal, triple};
use crate::Scene;
use crate::limits::at_most;

/// Keys into which one curved span is cut, at most: half a minute's.
const MOST_SEGMENTS: usize = 1_024;
/// Of all properties in all stacks: half an hour of 60 joints that move and turn, at 30 frames a second.
const MOST_KEYS: usize = 6_500_000;
/// Frames a second at which curves are sampled.
const RATES: [f64; 2] = [24.0, 120.0];
/// Keys a second. From one on every second frame up, they are a capture's samples, joined by straight lines as in Blender.
const SAMPLED: f64 = 11.5;

/// Stacks with no keys, which many exporters leave behind, are passed over.
pub(super) fn read(fbx: &ufbx::Scene, model: &Scene) -> Result<Vec<Clip>, Mistake> {
    let rate =
        Some(fbx.settings.frames_per_second).filter(|it| it.is_finite()).unwrap_or(0.0).clamp(RATES[0], RATES[1]);
    let keys = fbx
        .anim_stacks
        .iter()
        .flat_map(|stack| curves(stack))
        .map(|curves| curves.map(|curve| keys_of(curve, rate)).max());
    at_most(MOST_KEYS, keys.flatten().fold(0, usize::saturating_add), "keys", PLACE)?;
    let mut clips = Vec::new();
    for stack in &fbx.anim_stacks {
        let Some(span) = span(stack) else { continue };
        let options = ufbx::BakeOpts {
            temp_allocator: allowance(),
            result_allocator: allowance(),
            resample_rate: rate,
            minimum_sample_rate: SAMPLED,
            max_keyframe_segments: MOST_SEGMENTS,
            ..ufbx::BakeOpts::default()
        };
        let baked = ufbx::bake_anim(fbx, &stack.anim, options).map_err(refusal)?;
        let mut keys = Keys { span, times: HashMap::new(), tracks: Vec::new() };
        for node in &baked.nodes {
            let index = node.typed_id as usize;
            let vectors =
                |keys: &[ufbx::BakedVec3]| Vec::from_iter(keys.iter().map(|key| (key.time, triple(key.value))));
            let turns = Vec::from_iter(node.rotation_keys.iter().map(|key| (key.time, quaternion(key.value))));
            keys.add(model, index, Property::Translation, &vectors(&node.translation_keys));
            keys.add(model, index, Property::Rotation, &turns);
            keys.add(model, index, Property::Scale, &vectors(&node.scale_keys));
        }
        keys.add_faces(fbx, &baked, model);
        if keys.tracks.is_empty() {
            keys.push(0, Property::Translation, &span, model.skeleton.bones()[0].rest.translation.repeat(2));
        }
        clips.push(Clip::new(stack.element.name.to_string(), keys.tracks));
    }
    Ok(clips)
}

/// Those of each property that it animates.
fn curves(stack: &ufbx::AnimStack) -> impl Iterator<Item = impl Iterator<Item = &ufbx::AnimCurve>> {
    let properties = stack.layers.iter().flat_map(|layer| layer.anim_props.iter());
    properties.map(|property| property.anim_value.curves.iter().flatten().map(|curve| &**curve))
}

/// About how many it is baked to.
fn keys_of(curve: &ufbx::AnimCurve, rate: f64) -> usize {
    let (own, frames) = (curve.keyframes.len(), ((curve.max_time - curve.min_time) * rate) as usize);
    frames.min(own.saturating_mul(MOST_SEGMENTS)).max(own)
}

/// In seconds: the part of the stack's stated time that has keys or, if there is no such part, all the keys.
fn span(stack: &ufbx::AnimStack) -> Option<[f64; 2]> {
    let keyed =
        curves(stack).flatten().filter(|curve| !curve.keyframes.is_empty()).map(|it| [it.min_time, it.max_time]);
    let [first, last] = keyed.reduce(|[first, last], [from, to]| [first.min(from), last.max(to)])?;
    let stated = [first.max(stack.time_begin), last.min(stack.time_end)];
    Some(if stated[0] < stated[1] { stated } else { [first, last] })
}

struct Keys {
    span: [f64; 2],
    /// By their bits. Tracks that share their times are stored with one list of them.
    times: HashMap<Vec<u32>, Arc<[f32]>>,
    tracks: Vec<Track>,
}

impl Keys {
    /// What only repeats the rest pose is left out.
    fn add<const N: usize>(&mut self, model: &Scene, node: usize, property: Property, keys: &[(f64, [f32; N])]) {
        let rest = property.of(&model.skeleton.bones()[node].rest);
        if keys.iter().any(|(_, value)| value != rest) {
            let changes = keys.iter().any(|(_, value)| *value != keys[0].1);
            let times = self.within(keys.iter().filter(|_| changes).map(|(time, _)| *time));
            self.push(node, property, &times, times.iter().flat_map(|&time| at(keys, time)).collect());
        }
    }

    /// FBX keys each blend shape by itself, in percent, and glTF all of a mesh's together.
    fn add_faces(&mut self, fbx: &ufbx::Scene, baked: &ufbx::BakedAnim, model: &Scene) {
        let weights = |element: &ufbx::BakedElement| {
            let keys = &element.props.iter().find(|property| property.name == "DeformPercent")?.keys;
            Some((element.element_id, Vec::from_iter(keys.iter().map(|key| (key.time, [key.value.x as f32 / 100.0])))))
        };
        let keyed: HashMap<_, _> = baked.elements.iter().filter_map(weights).filter(|it| !it.1.is_empty()).collect();
        for (node, mesh) in model.instances.iter().filter_map(|it| Some((it, fbx.nodes[it.node].mesh.as_ref()?))) {
            let channels: Vec<_> =
                meshes::channels(mesh).map(|channel| keyed.get(&channel.element.element_id)).collect();
            if channels.iter().any(Option::is_some) {
                let times = self.within(channels.iter().flatten().flat_map(|keys| keys.iter().map(|(time, _)| *time)));
                let frame = |&time: &f64| {
                    channels
                        .iter()
                        .zip(&node.weights)
                        .map(move |(keys, &rest)| keys.map_or(rest, |keys| at(keys, time)[0]))
                };
                self.push(
                    id(&fbx.nodes[node.node].element),
                    Property::Weights,
                    &times,
                    times.iter().flat_map(frame).collect(),
                );
            }
        }
    }

    /// Those in the span, and its ends, in order.
    fn within(&self, times: impl Iterator<Item = f64>) -> Vec<f64> {
        /// Seconds. Any nearer are one in single precision.
        const SAME: f64 = 1e-5;
        let [first, last] = self.span;
        let mut times: Vec<f64> = times.filter(|time| (first..last).contains(time)).chain(self.span).collect();
        times.sort_by(f64::total_cmp);
        times.dedup_by(|later, earlier| *later - *earlier < SAME);
        times
    }

    fn push(&mut self, node: usize, property: Property, times: &[f64], values: Vec<f32>) {
        let times: Vec<f32> = times.iter().map(|time| (time - self.span[0]) as f32).collect();
        let shared =
            self.times.entry(times.iter().map(|time| time.to_bits()).collect()).or_insert_with(|| times.into());
        self.tracks.push(Track::linear(node, property, shared, values));
    }
}

/// There is at least one key. Neighbouring rotations are near each other, and on one side.
fn at<const N: usize>(keys: &[(f64, [f32; N])], time: f64) -> [f32; N] {
    let (before, from) = keys[keys.partition_point(|key| key.0 <= time).saturating_sub(1)];
    let Some(&(after, to)) = keys.get(keys.partition_point(|key| key.0 <= time)).filter(|_| time > before) else {
        return from;
    };
    let share = ((time - before) / (after - before)) as f32;
    std::array::from_fn(|part| from[part] + share * (to[part] - from[part]))
}
