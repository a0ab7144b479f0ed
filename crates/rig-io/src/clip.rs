//! Animation clips: keys in, poses out.

use std::sync::Arc;

use glam::{Quat, Vec4};
use spring_rig::Transform;

use crate::Scene;
use crate::parameter::ParameterKind;
use crate::second_life::Anim;

/// An animation of one scene's nodes. It keeps the key times of its file.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    name: String,
    duration: f32,
    pub(crate) tracks: Vec<Track>,
    /// The Second Life file that it came from, which says more than the tracks do.
    pub(crate) anim: Option<Arc<Anim>>,
}

/// The keys of one property of one node.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Track {
    /// For weights, a place among [`Scene::rest_weights`], which may be past the nodes.
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// Seconds, never falling; at least one.
    pub times: Arc<[f32]>,
    /// Key after key. A cubic key is in-tangent, value, out-tangent.
    pub values: Arc<[f32]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(crate) enum Interpolation {
    Step,
    #[default]
    Linear,
    #[serde(rename = "CUBICSPLINE")]
    Cubic,
}

impl Clip {
    pub(crate) fn new(name: String, tracks: Vec<Track>) -> Clip {
        let duration = tracks.iter().filter_map(|track| track.times.last().copied()).fold(0.0, f32::max);
        Clip { name, duration, tracks, anim: None }
    }

    /// This clip as a reworking of `base`, whose priority, loop and the like it takes with it to Second Life.
    #[doc(hidden)]
    pub fn made_from(self, base: Option<&Clip>) -> Clip {
        Clip { anim: base.and_then(|base| base.anim.clone()), ..self }
    }

    /// A clip of `scene` with frame `k` keyed at `k / fps` seconds.
    ///
    /// `weights` is empty, or has for each frame what [`Scene::rest_weights`] has. A channel that never differs from
    /// rest is left out; if nothing moves, one is kept so that the clip has its duration.
    ///
    /// # Panics
    /// If a frame is shorter than the skeleton.
    pub fn from_frames(
        name: &str,
        fps: f64,
        scene: &Scene,
        poses: &[Vec<Transform>],
        weights: &[Vec<Vec<f32>>],
    ) -> Clip {
        let times: Arc<[f32]> = (0..poses.len()).map(|frame| (frame as f64 / fps) as f32).collect();
        let track = |node, property, values| Track::linear(node, property, &times, values);
        let bake = |node: usize, property: Property| {
            track(node, property, poses.iter().flat_map(|pose| property.of(&pose[node])).copied().collect())
        };
        let mut tracks = Vec::new();
        for (node, bone) in scene.skeleton.bones().iter().enumerate() {
            for property in Property::OF_TRANSFORM {
                if poses.iter().any(|pose| property.of(&pose[node]) != property.of(&bone.rest)) {
                    tracks.push(bake(node, property));
                }
            }
        }
        for (list, rest) in scene.rest_weights().iter().enumerate().filter(|(_, rest)| !rest.is_empty()) {
            let frames = || weights.iter().map(|frame| frame.get(list).unwrap_or(rest));
            if frames().any(|frame| frame != rest) {
                tracks.push(track(list, Property::Weights, frames().flatten().copied().collect()));
            }
        }
        if tracks.is_empty() && !poses.is_empty() && !scene.skeleton.bones().is_empty() {
            // A skin's joint if there is one, since animating a skinned mesh's own node draws a validator's warning.
            let joint = scene.skins.iter().find_map(|skin| skin.joints.first().copied());
            tracks.push(bake(joint.unwrap_or(0), Property::Translation));
        }
        Clip::new(name.to_owned(), tracks)
    }

    /// May be empty, or shared with another clip. A BVH's clip is named after its file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The time of the last key, in seconds. The first need not be at 0.
    pub fn duration(&self) -> f32 {
        self.duration
    }

    /// The time to sample when the clip has played in a loop for `time` seconds.
    ///
    /// The clip keeps its own key times: a lap runs from 0 to the last key, and any time before the first key, even
    /// a negative one, holds that key. The last key shows at exactly `duration`, and after it time wraps round.
    pub fn looped(&self, time: f32) -> f32 {
        if time <= self.duration {
            time
        } else if self.duration > 0.0 && time.is_finite() {
            time % self.duration
        } else {
            0.0
        }
    }

    /// Writes into `pose` what the clip animates, and leaves the rest. Outside its keys, a channel holds the nearest.
    pub fn sample(&self, time: f32, pose: &mut [Transform]) {
        for track in &self.tracks {
            let Some(transform) = pose.get_mut(track.node) else { continue };
            match track.property {
                Property::Translation => track.sample(time, &mut transform.translation),
                Property::Rotation => transform.rotation = track.sample_rotation(time),
                Property::Scale => track.sample(time, &mut transform.scale),
                Property::Weights => {}
            }
        }
    }

    /// As [`Clip::sample`], for morph weights. `weights` is as [`Scene::rest_weights`] gives.
    pub fn sample_weights(&self, time: f32, weights: &mut [Vec<f32>]) {
        for track in self.tracks.iter().filter(|track| track.property == Property::Weights) {
            if let Some(weights) = weights.get_mut(track.node) {
                track.sample(time, weights);
            }
        }
    }

    /// The lists among `scene`'s weights that it takes from their rest values.
    pub(crate) fn moved_weights(&self, scene: &Scene) -> impl Iterator<Item = usize> {
        let rest = scene.rest_weights();
        let differs = move |track: &&Track| {
            let rest = rest.get(track.node).filter(|_| track.property == Property::Weights);
            rest.is_some_and(|rest| (0..track.times.len()).any(|key| track.value(key) != rest))
        };
        self.tracks.iter().filter(differs).map(|track| track.node)
    }

    /// Whether it moves a morph target or an expression of `scene`.
    pub(crate) fn moves_face(&self, scene: &Scene) -> bool {
        self.moved_weights(scene)
            .any(|list| scene.parameter(list).is_none_or(|it| it.kind == ParameterKind::Expression))
    }

    /// The numbers in one frame of the channels that change.
    pub(crate) fn moving_numbers(&self) -> usize {
        let changes = |track: &&Track| (1..track.times.len()).any(|key| track.value(key) != track.value(0));
        self.tracks.iter().filter(changes).map(|track| track.value(0).len()).sum()
    }
}

impl Property {
    pub const OF_TRANSFORM: [Property; 3] = [Property::Translation, Property::Rotation, Property::Scale];

    /// glTF's name for it.
    pub fn path(self) -> &'static str {
        match self {
            Property::Translation => "translation",
            Property::Rotation => "rotation",
            Property::Scale => "scale",
            Property::Weights => "weights",
        }
    }

    pub fn of_path(path: &str) -> Option<Property> {
        Property::OF_TRANSFORM.into_iter().chain([Property::Weights]).find(|property| property.path() == path)
    }

    pub fn of(self, transform: &Transform) -> &[f32] {
        match self {
            Property::Translation => &transform.translation,
            Property::Rotation => &transform.rotation,
            Property::Scale => &transform.scale,
            Property::Weights => &[],
        }
    }
}

impl Interpolation {
    pub fn values_per_key(self) -> usize {
        if self == Interpolation::Cubic { 3 } else { 1 }
    }
}

impl Track {
    pub fn linear(node: usize, property: Property, times: &Arc<[f32]>, values: Vec<f32>) -> Track {
        Track { node, property, interpolation: Interpolation::Linear, times: times.clone(), values: values.into() }
    }

    /// The last key at or before `time`, and how far `time` is toward the next: 0 where the key is to be held.
    fn locate(&self, time: f32) -> (usize, f32) {
        let key = self.times.partition_point(|&key| key <= time).saturating_sub(1);
        match self.times.get(key + 1) {
            Some(next) if time > self.times[key] && self.interpolation != Interpolation::Step => {
                (key, (time - self.times[key]) / (next - self.times[key]))
            }
            _ => (key, 0.0),
        }
    }

    /// One of the equal rows of `values`.
    fn row(&self, row: usize) -> &[f32] {
        let width = self.values.len() / (self.times.len() * self.interpolation.values_per_key());
        &self.values[row * width..][..width]
    }

    fn value(&self, key: usize) -> &[f32] {
        self.row(if self.interpolation == Interpolation::Cubic { 3 * key + 1 } else { key })
    }

    pub fn sample(&self, time: f32, out: &mut [f32]) {
        let (key, s) = self.locate(time);
        for (i, (out, &from)) in out.iter_mut().zip(self.value(key)).enumerate() {
            *out = if s == 0.0 {
                from
            } else if self.interpolation == Interpolation::Cubic {
                // Hermite, with the tangents scaled by the time between the keys.
                let span = self.times[key + 1] - self.times[key];
                let (leave, enter) = (span * self.row(3 * key + 2)[i], span * self.row(3 * key + 3)[i]);
                let rise = self.value(key + 1)[i] - from;
                from + s * s * (3.0 - 2.0 * s) * rise + s * (1.0 - s) * ((1.0 - s) * leave - s * enter)
            } else {
                from + s * (self.value(key + 1)[i] - from)
            };
        }
    }

    fn sample_rotation(&self, time: f32) -> [f32; 4] {
        let (key, s) = self.locate(time);
        let mut blend = [0.0; 4];
        if s != 0.0 && self.interpolation == Interpolation::Linear {
            blend = unit(self.value(key)).slerp(unit(self.value(key + 1)), s).to_array();
        } else {
            self.sample(time, &mut blend);
        }
        unit(&blend).to_array()
    }
}

/// Rotations in files are rounded, quantised and now and then zero. One that is already of unit length keeps its bits.
pub(crate) fn unit(xyzw: &[f32]) -> Quat {
    let raw = Vec4::from_slice(xyzw);
    if (raw.length_squared() - 1.0).abs() <= 4.0 * f32::EPSILON {
        return Quat::from_vec4(raw);
    }
    raw.try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}
