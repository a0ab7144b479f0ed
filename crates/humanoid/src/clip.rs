//! Animation clips: keys in, poses out.

use std::any::Any;
use std::collections::HashSet;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use glam::{Quat, Vec4};
use spring_rig::Transform;

use crate::{ModelDef, ParameterKind, Pose};

/// Seconds. Keys nearer together than this are one; the fastest captures have 240 frames a second.
const NEAREST: f32 = 1.0 / 500.0;
/// Seconds. A longer gap is divided, since a foot that holds at two keys swings between them.
const LONGEST: f32 = 1.0 / 59.0;
/// That are added in all: an hour's. A longer clip is divided more coarsely.
const MOST_ADDED: f32 = 216_000.0;

/// An animation of one model's nodes. It keeps the key times of its file, and clones share them.
#[derive(Clone, Debug)]
pub struct Clip {
    name: Arc<str>,
    duration: f32,
    tracks: Arc<[Track]>,
    origin: Option<Arc<dyn Any + Send + Sync>>,
}

// An origin is only ever read.
impl UnwindSafe for Clip {}
impl RefUnwindSafe for Clip {}

impl PartialEq for Clip {
    fn eq(&self, other: &Clip) -> bool {
        self.name == other.name && (Arc::ptr_eq(&self.tracks, &other.tracks) || self.tracks == other.tracks)
    }
}

/// The keys of one property of one node.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    /// For weights, a place among [`ModelDef::rest_weights`], which may be past the nodes.
    pub node: usize,
    /// What of it is keyed.
    pub property: Property,
    /// What happens between keys.
    pub interpolation: Interpolation,
    /// Seconds, never falling; at least one.
    pub times: Arc<[f32]>,
    /// Key after key. A cubic key is in-tangent, value, out-tangent.
    pub values: Arc<[f32]>,
}

/// What a [`Track`] keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "these are glTF's")]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
}

/// How a [`Track`] goes from one key to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "UPPERCASE")]
#[allow(missing_docs, reason = "these are glTF's")]
pub enum Interpolation {
    Step,
    #[default]
    Linear,
    #[serde(rename = "CUBICSPLINE")]
    Cubic,
}

impl Clip {
    /// It lasts until the last key of any track.
    pub fn new(name: String, tracks: Vec<Track>) -> Clip {
        let duration = tracks.iter().filter_map(|track| track.times.last().copied()).fold(0.0, f32::max);
        Clip { name: name.into(), duration, tracks: tracks.into(), origin: None }
    }

    /// Keeps what a file says beyond the tracks, such as Second Life's priority and loop, for its writer to find.
    pub fn with_origin(self, origin: impl Any + Send + Sync) -> Clip {
        Clip { origin: Some(Arc::new(origin)), ..self }
    }

    /// What [`Clip::with_origin`] was given, if it is of this type.
    pub fn origin<T: Any>(&self) -> Option<&T> {
        self.origin.as_deref()?.downcast_ref()
    }

    /// This clip as a reworking of `base`, whose [origin](Clip::origin) it takes.
    pub fn made_from(self, base: Option<&Clip>) -> Clip {
        Clip { origin: base.and_then(|base| base.origin.clone()), ..self }
    }

    /// A clip of `model` with pose `k` keyed at `k / fps` seconds.
    ///
    /// A channel that never differs from rest is left out; if nothing moves, one is kept so that the clip has its
    /// duration.
    ///
    /// # Panics
    /// If a pose is shorter than the skeleton.
    pub fn from_poses(name: &str, fps: f64, model: &ModelDef, poses: &[Pose]) -> Clip {
        let times: Arc<[f32]> = (0..poses.len()).map(|frame| (frame as f64 / fps) as f32).collect();
        let track = |node, property, values| Track::linear(node, property, &times, values);
        let bake = |node: usize, property: Property| {
            track(node, property, poses.iter().flat_map(|pose| property.of(&pose.bones[node])).copied().collect())
        };
        let mut tracks = Vec::new();
        for (node, bone) in model.skeleton.bones().iter().enumerate() {
            for property in Property::OF_TRANSFORM {
                if poses.iter().any(|pose| property.of(&pose.bones[node]) != property.of(&bone.rest)) {
                    tracks.push(bake(node, property));
                }
            }
        }
        for (list, rest) in model.rest_weights().iter().enumerate().filter(|(_, rest)| !rest.is_empty()) {
            let frames = || poses.iter().map(|pose| pose.weights.get(list).unwrap_or(rest));
            if frames().any(|frame| frame != rest) {
                tracks.push(track(list, Property::Weights, frames().flatten().copied().collect()));
            }
        }
        if tracks.is_empty() && !poses.is_empty() && !model.skeleton.bones().is_empty() {
            // A skin's joint if there is one, since animating a skinned mesh's own node draws a validator's warning.
            let joint = model.skins.iter().find_map(|skin| skin.joints.first().copied());
            tracks.push(bake(joint.unwrap_or(0), Property::Translation));
        }
        Clip::new(name.to_owned(), tracks)
    }

    /// As [`Clip::from_poses`], with the bones and the weights apart. `weights` may be empty.
    pub fn from_frames(
        name: &str,
        fps: f64,
        model: &ModelDef,
        poses: &[Vec<Transform>],
        weights: &[Vec<Vec<f32>>],
    ) -> Clip {
        let weights = weights.iter().cloned().chain(std::iter::repeat(Vec::new()));
        let poses = poses.iter().cloned().zip(weights).map(|(bones, weights)| Pose { bones, weights });
        Clip::from_poses(name, fps, model, &Vec::from_iter(poses))
    }

    /// May be empty, or shared with another clip. A BVH's clip is named after its file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The time of the last key, in seconds. The first need not be at 0.
    pub fn duration(&self) -> f32 {
        self.duration
    }

    /// Its keys.
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// When to sample it to key it again. From 0 to its duration, rising: the times of its own keys, and enough between.
    pub fn key_times(&self) -> Arc<[f32]> {
        let mut seen = HashSet::new();
        let lists = self.tracks.iter().filter(|track| seen.insert(Arc::as_ptr(&track.times)));
        let mut own: Vec<f32> = lists.flat_map(|track| track.times.iter().copied()).collect();
        own.retain(|&time| time > 0.0 && time < self.duration() - NEAREST);
        own.sort_by(f32::total_cmp);

        let longest = LONGEST.max(self.duration() / MOST_ADDED);
        let (mut times, mut last) = (vec![0.0], 0.0);
        for time in own.into_iter().chain([self.duration()]) {
            if time - last >= NEAREST || (time == self.duration() && time > last) {
                let parts = ((time - last) / longest).ceil();
                times.extend((1..parts as usize).map(|part| last + (time - last) * part as f32 / parts));
                times.push(time);
                last = time;
            }
        }
        times.dedup();
        times.into()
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
    pub fn sample_pose(&self, time: f32, pose: &mut Pose) {
        self.sample(time, &mut pose.bones);
        self.sample_weights(time, &mut pose.weights);
    }

    /// As [`Clip::sample_pose`], for the bones alone.
    pub fn sample(&self, time: f32, pose: &mut [Transform]) {
        for track in self.tracks.iter() {
            let Some(transform) = pose.get_mut(track.node) else { continue };
            match track.property {
                Property::Translation => track.sample(time, &mut transform.translation),
                Property::Rotation => transform.rotation = track.sample_rotation(time),
                Property::Scale => track.sample(time, &mut transform.scale),
                Property::Weights => {}
            }
        }
    }

    /// As [`Clip::sample`], for morph weights. `weights` is as [`ModelDef::rest_weights`] gives.
    pub fn sample_weights(&self, time: f32, weights: &mut [Vec<f32>]) {
        for track in self.tracks.iter().filter(|track| track.property == Property::Weights) {
            if let Some(weights) = weights.get_mut(track.node) {
                track.sample(time, weights);
            }
        }
    }

    /// The lists among `model`'s weights that it takes from their rest values.
    pub fn moved_weights(&self, model: &ModelDef) -> impl Iterator<Item = usize> {
        let rest = model.rest_weights();
        let differs = move |track: &&Track| {
            let rest = rest.get(track.node).filter(|_| track.property == Property::Weights);
            rest.is_some_and(|rest| (0..track.times.len()).any(|key| track.value(key) != rest))
        };
        self.tracks.iter().filter(differs).map(|track| track.node)
    }

    /// Whether it moves a morph target or an expression of `model`.
    pub fn moves_face(&self, model: &ModelDef) -> bool {
        self.moved_weights(model)
            .any(|list| model.parameter(list).is_none_or(|it| it.kind == ParameterKind::Expression))
    }

    /// The numbers in one frame of the channels that change.
    pub fn moving_numbers(&self) -> usize {
        self.tracks.iter().filter(|track| track.changes()).map(|track| track.value(0).len()).sum()
    }

    /// Whether every bone ends turned as it began, wherever the body has got to.
    pub fn is_cycle(&self) -> bool {
        /// The cosine of half of 3°.
        const SAME: f32 = 0.999_66;
        let closes = |track: &Track| unit(track.value(0)).dot(unit(track.value(track.times.len() - 1))).abs() > SAME;
        self.tracks.iter().filter(|track| track.property == Property::Rotation).all(closes)
    }
}

impl Property {
    /// All but the weights.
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

    /// The one with this [path](Property::path).
    pub fn of_path(path: &str) -> Option<Property> {
        Property::OF_TRANSFORM.into_iter().chain([Property::Weights]).find(|property| property.path() == path)
    }

    /// Its numbers in a transform. Weights have none.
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
    /// One, or three with the tangents.
    pub fn values_per_key(self) -> usize {
        if self == Interpolation::Cubic { 3 } else { 1 }
    }
}

impl Track {
    /// Straight from key to key.
    pub fn linear(node: usize, property: Property, times: &Arc<[f32]>, values: Vec<f32>) -> Track {
        Track { node, property, interpolation: Interpolation::Linear, times: times.clone(), values: values.into() }
    }

    /// Whether it has keys, each with the numbers that its property takes.
    pub(crate) fn is_well_formed(&self) -> bool {
        let rows = self.times.len() * self.interpolation.values_per_key();
        let width = self.property.of(&Transform::IDENTITY).len();
        rows > 0 && self.values.len().is_multiple_of(rows) && (width == 0 || self.values.len() == rows * width)
    }

    /// Whether any two of its keys differ.
    pub fn changes(&self) -> bool {
        (1..self.times.len()).any(|key| self.value(key) != self.value(0))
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

    /// Its numbers at a time. A rotation's are not brought to unit length.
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
pub fn unit(xyzw: &[f32]) -> Quat {
    let raw = Vec4::from_slice(xyzw);
    if (raw.length_squared() - 1.0).abs() <= 4.0 * f32::EPSILON {
        return Quat::from_vec4(raw);
    }
    raw.try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}
