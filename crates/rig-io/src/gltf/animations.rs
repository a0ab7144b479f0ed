//! Animations, as clips.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::schema::{Animation, Channel, Shape};
use super::{Reader, accessor::Accessor, lookup};
use crate::clip::{Property, Track};
use crate::error::Fault;
use crate::{Clip, Mesh};

/// Accessors that have been read, by index. Most of a clip's channels share their times.
#[derive(Default)]
struct Known {
    times: HashMap<usize, Arc<[f32]>>,
    values: HashMap<(usize, Property), Arc<[f32]>>,
}

impl Reader<'_> {
    /// Pays for every animation from its stated sizes, before anything large is read.
    pub fn pay_for_keys(&self) -> Result<(), Fault> {
        let mut paid = HashSet::new();
        let samplers = self.document.animations.iter().flat_map(|animation| &animation.samplers);
        for index in samplers.flat_map(|sampler| [sampler.input.0, sampler.output.0]) {
            if let Some(accessor) = self.document.accessors.get(index).filter(|_| paid.insert(index)) {
                let bytes_each = accessor.shape.width() * size_of::<f32>();
                self.budget.spend(accessor.count.0, bytes_each, format_args!("accessors[{index}]"))?;
            }
        }
        Ok(())
    }

    pub fn clips(&self, meshes: &[Mesh]) -> Result<Vec<Clip>, Fault> {
        let mut known = Known::default();
        let mut clips = Vec::new();
        for (index, animation) in self.document.animations.iter().enumerate() {
            let (mut tracks, mut animated) = (Vec::new(), HashSet::new());
            // Backward, since of two channels on one property the later wins.
            for (number, channel) in animation.channels.iter().enumerate().rev() {
                let place = format!("animations[{index}].channels[{number}]");
                let track = self.track(animation, channel, meshes, &mut known, &place)?;
                tracks.extend(track.filter(|track| animated.insert((track.node, track.property))));
            }
            tracks.reverse();
            clips.push(Clip::new(animation.name.clone().unwrap_or_default(), tracks));
        }
        Ok(clips)
    }

    /// `None` for a channel that moves no node, or has no keys.
    fn track(
        &self,
        animation: &Animation,
        channel: &Channel,
        meshes: &[Mesh],
        known: &mut Known,
        place: &str,
    ) -> Result<Option<Track>, Fault> {
        let mut properties = Property::OF_TRANSFORM.into_iter().chain([Property::Weights]);
        let property = properties.find(|property| property.path() == channel.target.path);
        let Some((node, property)) = channel.target.node.0.zip(property) else { return Ok(None) };
        let mesh = lookup(&self.document.nodes, "nodes", node, place)?.mesh.0.and_then(|mesh| meshes.get(mesh));
        let (shape, width) = match property {
            Property::Translation | Property::Scale => (Shape::Vec3, 3),
            Property::Rotation => (Shape::Vec4, 4),
            Property::Weights => (Shape::Scalar, mesh.map_or(0, |mesh| mesh.target_names.len())),
        };
        let sampler = lookup(&animation.samplers, "samplers", channel.sampler.0, place)?;
        let (input, output, interpolation) = (sampler.input.0, sampler.output.0, sampler.interpolation);
        let times = cached(&mut known.times, input, || times(&self.accessor(input, &[Shape::Scalar], place)?))?;
        if times.is_empty() || width == 0 {
            return Ok(None);
        }
        let values =
            cached(&mut known.values, (output, property), || values(&self.accessor(output, &[shape], place)?))?;
        let needed = times.len().saturating_mul(interpolation.values_per_key() * width);
        if values.len() != needed {
            let (keys, found) = (times.len(), values.len());
            return Err(Fault::new(
                place,
                format!("its {keys} keys need {needed} numbers, but its output has {found}"),
            ));
        }
        Ok(Some(Track { node, property, interpolation, times, values }))
    }
}

fn cached<K: std::hash::Hash + Eq>(
    known: &mut HashMap<K, Arc<[f32]>>,
    key: K,
    read: impl FnOnce() -> Result<Vec<f32>, Fault>,
) -> Result<Arc<[f32]>, Fault> {
    if let Some(numbers) = known.get(&key) {
        return Ok(numbers.clone());
    }
    Ok(known.entry(key).or_insert(read()?.into()).clone())
}

/// glTF forbids equal and negative times, but exporters write both, and they have a plain meaning.
fn times(accessor: &Accessor) -> Result<Vec<f32>, Fault> {
    let times = values(accessor)?;
    match times.windows(2).position(|pair| pair[1] < pair[0]) {
        Some(key) => Err(accessor.fault(format!("key {} is earlier than the key before it", key + 1))),
        None => Ok(times),
    }
}

fn values(accessor: &Accessor) -> Result<Vec<f32>, Fault> {
    match accessor.width {
        4 => accessor.finite_rows::<4>(None).map(Vec::into_flattened),
        3 => accessor.finite_rows::<3>(None).map(Vec::into_flattened),
        _ => accessor.finite_rows::<1>(None).map(Vec::into_flattened),
    }
}
