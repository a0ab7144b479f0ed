//! Animations, as clips.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use gltf::json::accessor::Type;
use gltf::json::animation::{self, Animation, Channel};
use gltf::json::validation::Checked::{Invalid, Valid};
use humanoid::{Clip, Interpolation, ParameterKind, Property, Track};
use marionette_plain_words::Mistake;

use super::accessor::{Accessor, of_width};
use super::pointers::{Animated, Pointers};
use super::schema::NOTHING;
use super::{GltfReader, lookup};
use crate::Scene;
use crate::error::quoted;

/// Accessors that have been read, by index. Most of a clip's channels share their times.
#[derive(Default)]
struct KnownKeys {
    times: HashMap<usize, Arc<[f32]>>,
    values: HashMap<(usize, Property), Arc<[f32]>>,
}

impl GltfReader<'_> {
    /// Pays for every animation from its stated sizes, before anything large is read.
    pub fn pay_for_keys(&self) -> Result<(), Mistake> {
        let mut paid = HashSet::new();
        let samplers = self.document.animations.iter().flat_map(|animation| &animation.samplers);
        for index in samplers.flat_map(|sampler| [sampler.input.value(), sampler.output.value()]) {
            if let Some((count, width)) = self.stated_size(index).filter(|_| paid.insert(index)) {
                self.budget.spend(count, width * size_of::<f32>(), format_args!("accessors[{index}]"))?;
            }
        }
        Ok(())
    }

    pub fn clips(&self, scene: &Scene, pointers: &Pointers) -> Result<Vec<Clip>, Mistake> {
        let (mut known, rest) = (KnownKeys::default(), scene.rest_weights());
        let mut clips = Vec::new();
        for (index, animation) in self.document.animations.iter().enumerate() {
            let (mut tracks, mut animated, mut singles) = (Vec::new(), HashSet::new(), BTreeMap::<_, Vec<_>>::new());
            // Backward, since of two channels on one property the later wins.
            for (number, channel) in animation.channels.iter().enumerate().rev() {
                let place = format!("animations[{index}].channels[{number}]");
                let (path, pointer) = self.path_and_pointer(index, number);
                let plain =
                    Some(channel.target.node.value()).filter(|&node| node != NOTHING).zip(Property::of_path(path));
                let aim = plain
                    .map(|(node, property)| Animated::Node(node, property))
                    .or(pointer.and_then(|to| pointers.aim(to)));
                let track = match aim {
                    Some(aim) => self.track(animation, channel, aim, scene, &mut known, &place),
                    None => pointer
                        .map_or(Ok(None), |to| Err(Mistake::at(&place, format!("{} is not in the file", quoted(to))))),
                };
                match (track, aim) {
                    // Other readers pass over a pointer, so its faults do not make the file unusable.
                    (Err(fault), _) if pointer.is_some() => self.warn(fault, "the channel is not played"),
                    (Ok(Some(track)), Some(Animated::Weight(node, target))) => {
                        singles.entry(node).or_default().push((target, track))
                    }
                    (track, _) => tracks.extend(track?.filter(|track| animated.insert((track.node, track.property)))),
                }
            }
            tracks.reverse();
            for (node, singles) in
                singles.into_iter().filter(|&(node, _)| !animated.contains(&(node, Property::Weights)))
            {
                tracks.extend(self.joined(node, &singles, &rest[node], &format!("animations[{index}]"))?);
            }
            clips.push(Clip::new(animation.name.clone().unwrap_or_default(), tracks));
        }
        Ok(clips)
    }

    /// One track of all a node's morph weights, from tracks that each have one target.
    fn joined(
        &self,
        node: usize,
        singles: &[(usize, Track)],
        rest: &[f32],
        place: &str,
    ) -> Result<Option<Track>, Mistake> {
        let singles: Vec<_> = singles.iter().rev().filter(|(target, _)| *target < rest.len()).collect();
        let times = Clip::new(String::new(), singles.iter().map(|(_, track)| track.clone()).collect()).key_times();
        self.budget.spend(times.len(), rest.len().max(singles.len()) * size_of::<f32>(), place)?;
        let mut values = rest.repeat(times.len());
        for (target, track) in &singles {
            let frames = values.chunks_exact_mut(rest.len()).zip(&*times);
            frames.for_each(|(frame, &time)| track.sample(time, &mut frame[*target..=*target]));
        }
        Ok((!singles.is_empty()).then(|| Track::linear(node, Property::Weights, &times, values)))
    }

    /// `None` for a channel that has no keys, or no morph targets to move.
    fn track(
        &self,
        animation: &Animation,
        channel: &Channel,
        aim: Animated,
        scene: &Scene,
        known: &mut KnownKeys,
        place: &str,
    ) -> Result<Option<Track>, Mistake> {
        let mesh =
            |node| lookup(&self.document.nodes, "nodes", node, place).map(|node| scene.meshes.get(node.mesh?.value()));
        let (node, property, kind, width) = match aim {
            Animated::Node(node, property) => match (property, mesh(node)?) {
                (Property::Translation | Property::Scale, _) => (node, property, Type::Vec3, 3),
                (Property::Rotation, _) => (node, property, Type::Vec4, 4),
                (Property::Weights, mesh) => {
                    (node, property, Type::Scalar, mesh.map_or(0, |mesh| mesh.target_names.len()))
                }
            },
            Animated::Weight(node, _) => (node, Property::Weights, Type::Scalar, usize::from(mesh(node)?.is_some())),
            Animated::Parameter(index) => {
                let width = scene.parameters[index].rest.len();
                (self.document.nodes.len() + index, Property::Weights, of_width(width), width)
            }
        };
        let sampler = lookup(&animation.samplers, "samplers", channel.sampler.value(), place)?;
        let (input, output) = (sampler.input.value(), sampler.output.value());
        let is_switch = scene.parameter(node).is_some_and(|it| matches!(it.kind, ParameterKind::Visibility(_)));
        let interpolation = match sampler.interpolation {
            Invalid => {
                return Err(Mistake::at(place, "its sampler's interpolation is not LINEAR, STEP or CUBICSPLINE"));
            }
            Valid(animation::Interpolation::Linear) if !is_switch => Interpolation::Linear,
            Valid(animation::Interpolation::CubicSpline) if !is_switch => Interpolation::Cubic,
            Valid(_) => Interpolation::Step,
        };
        let times = cached(&mut known.times, input, || times(&self.accessor(input, &[Type::Scalar], place)?))?;
        if times.is_empty() || width == 0 {
            return Ok(None);
        }
        let mut values =
            cached(&mut known.values, (output, property), || values(&self.accessor(output, &[kind], place)?))?;
        let needed = times.len().saturating_mul(interpolation.values_per_key() * width);
        if values.len() != needed {
            let (keys, found) = (times.len(), values.len());
            return Err(Mistake::at(
                place,
                format!("its {keys} keys need {needed} numbers, but its output has {found}"),
            ));
        }
        if is_switch {
            self.budget.spend(values.len(), size_of::<f32>(), place)?;
            values = values.iter().map(|&value| f32::from(value != 0.0)).collect();
        }
        Ok(Some(Track { node, property, interpolation, times, values }))
    }
}

fn cached<K: std::hash::Hash + Eq>(
    known: &mut HashMap<K, Arc<[f32]>>,
    key: K,
    read: impl FnOnce() -> Result<Vec<f32>, Mistake>,
) -> Result<Arc<[f32]>, Mistake> {
    if let Some(numbers) = known.get(&key) {
        return Ok(numbers.clone());
    }
    Ok(known.entry(key).or_insert(read()?.into()).clone())
}

/// glTF forbids equal and negative times, but exporters write both, and they have a plain meaning.
fn times(accessor: &Accessor) -> Result<Vec<f32>, Mistake> {
    let times = values(accessor)?;
    match times.windows(2).position(|pair| pair[1] < pair[0]) {
        Some(key) => Err(accessor.fault(format!("key {} is earlier than the key before it", key + 1))),
        None => Ok(times),
    }
}

fn values(accessor: &Accessor) -> Result<Vec<f32>, Mistake> {
    match accessor.width {
        4 => accessor.finite_rows::<4>(None).map(Vec::into_flattened),
        3 => accessor.finite_rows::<3>(None).map(Vec::into_flattened),
        2 => accessor.finite_rows::<2>(None).map(Vec::into_flattened),
        _ => accessor.finite_rows::<1>(None).map(Vec::into_flattened),
    }
}
