//! The mannequin's clips, baked from closed curves.

use std::collections::BTreeMap;
use std::ops::{Add, Mul, Sub};

use glam::{EulerRot, Quat, Vec3};
use humanoid::{Clip, Property, Track, mirrored};

use super::bones::{CarvedBones, MIRROR};
use super::description::Cycle;
use super::face::CarvedFace;
use super::legs::CarvedLeg;
use super::patch::{Patch, shares};

/// Seconds from the moment that the eyes are shut, and how shut they are: a lid falls faster than it rises.
const BLINK: [(f32, f32); 5] = [(-0.08, 0.0), (0.0, 1.0), (0.03, 1.0), (0.11, 0.3), (0.2, 0.0)];

pub fn bake(cycle: &Cycle, bones: &CarvedBones, body: &[Patch], face: &CarvedFace) -> Clip {
    let (pelvis, leg) = (bones.index("pelvis"), CarvedLeg::new(bones, body));
    let mut root = Vec::new();
    let mut rotations = BTreeMap::<usize, Vec<f32>>::new();
    for phase in shares(cycle.frames).map(f32::fract) {
        let lagging = (phase + 1.0 - cycle.lag).fract();
        let mut pose = BTreeMap::new();
        for (name, keys) in &cycle.turns {
            // `right_` sorts after `left_`, so a right bone's own keys replace the mirrored ones.
            let bone = bones.index(name);
            pose.insert(bone, turn(keys, phase));
            pose.extend(bones.twin(bone).map(|twin| (twin, mirrored(turn(keys, lagging)))));
        }
        let (place, facing) = (bones.origin(pelvis) + closed_curve::<Vec3>(&cycle.sway, phase), pose[&pelvis]);
        pose.extend(leg.pose(&cycle.foot, phase, place, facing));
        let right = leg.pose(&cycle.foot, lagging, MIRROR * place, mirrored(facing));
        pose.extend(right.into_iter().filter_map(|(bone, turn)| Some((bones.twin(bone)?, mirrored(turn)))));
        root.extend(place.to_array());
        pose.into_iter()
            .for_each(|(bone, turn)| rotations.entry(bone).or_default().extend(turn.normalize().to_array()));
    }
    let times = shares(cycle.frames).map(|share| share * cycle.seconds).collect();
    let mut tracks = vec![Track::linear(pelvis, Property::Translation, &times, root)];
    tracks.extend(rotations.into_iter().map(|(bone, turns)| Track::linear(bone, Property::Rotation, &times, turns)));
    if !cycle.blinks.is_empty() {
        let keys = cycle.blinks.iter().flat_map(|time| BLINK.map(|(after, shut)| (time + after, shut)));
        let weights = keys.clone().flat_map(|(_, shut)| {
            face.targets.iter().map(move |(name, _)| if name.starts_with("eyeBlink") { shut } else { 0.0 })
        });
        // The face's node follows the bones and the body's.
        let (node, times) = (bones.0.len() + 1, keys.map(|(time, _)| time).collect());
        tracks.push(Track::linear(node, Property::Weights, &times, weights.collect()));
    }
    Clip::new(cycle.name.clone(), tracks)
}

/// The closed Catmull-Rom spline through evenly spaced `keys`, at a `phase` from 0 to 1.
pub fn closed_curve<T>(keys: &[impl Copy + Into<T>], phase: f32) -> T
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>,
{
    let at = phase * keys.len() as f32;
    let [before, from, to, after]: [T; 4] =
        [0, 1, 2, 3].map(|key| keys[(at as usize + keys.len() + key - 1) % keys.len()].into());
    hermite([from, to], [(to - before) * 0.5, (after - from) * 0.5], at.fract())
}

pub fn hermite<T>([from, to]: [T; 2], [leaving, arriving]: [T; 2], t: f32) -> T
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>,
{
    from + (to - from) * (t * t * (3.0 - 2.0 * t)) + (leaving * (1.0 - t) - arriving * t) * (t * (1.0 - t))
}

fn turn(keys: &[[f32; 3]], phase: f32) -> Quat {
    let angles = closed_curve::<Vec3>(keys, phase).map(f32::to_radians);
    Quat::from_euler(EulerRot::YXZ, angles.y, angles.x, angles.z)
}
