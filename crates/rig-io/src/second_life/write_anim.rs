//! Writes Second Life's `.anim`.

use glam::{Quat, Vec3};

use super::avatar::{JOINTS, PELVIS};
use super::motion::{Motion, degrees_between};
use super::packing::{self, FURTHEST, STEPS};
use super::{MOST_BYTES, SecondLife, thinning};
use crate::export::Written;

/// Degrees by which a joint may stray for a key to be saved. Eight joints from the pelvis to a wrist stay within 0.4°.
const TOLERANCE: f32 = 0.05;
/// Degrees. Thinning that strays further than this is worth a warning.
const NOTICEABLE: f32 = 0.5;
/// A degree at the pelvis moves the head or a foot about a centimetre, which weighs a shift against a turn.
const DEGREES_PER_METRE: f32 = 100.0;
const KEY_BYTES: usize = 8;

/// A curve with a packed key for every frame.
struct Curve {
    keys: Vec<[u16; 4]>,
    importance: Vec<f32>,
}

/// The motion's curves for one joint.
struct Curves {
    name: &'static str,
    rotation: Curve,
    position: Option<Curve>,
}

pub(super) fn write(motion: &Motion, options: &SecondLife) -> Written {
    let curves = |(joint, rotations): (usize, &[Quat])| Curves {
        name: &JOINTS[joint].name,
        rotation: Curve::of(rotations),
        position: (joint == PELVIS).then(|| {
            let reachable = |position: &Vec3| position.clamp(Vec3::splat(-FURTHEST), Vec3::splat(FURTHEST));
            Curve::of(&motion.hips.iter().map(reachable).collect::<Vec<_>>())
        }),
    };
    let joints: Vec<Curves> = motion.written().map(curves).collect();
    let without_keys = bytes(motion, options, &joints, f32::INFINITY).len();
    let all = joints.iter().flat_map(|joint| joint.position.iter().chain([&joint.rotation]));
    let importance = all.flat_map(|curve| &curve.importance).copied().collect();
    let threshold = thinning::threshold(importance, TOLERANCE, (MOST_BYTES - without_keys) / KEY_BYTES);
    let thinned =
        format!("To fit Second Life's {MOST_BYTES} bytes, keys were thinned: a joint may be {threshold:.1}° off.");
    let warnings = (threshold > NOTICEABLE).then_some(thinned).into_iter().collect();
    Written { bytes: bytes(motion, options, &joints, threshold), warnings }
}

/// The file, with the keys that are more important than `threshold`.
fn bytes(motion: &Motion, options: &SecondLife, joints: &[Curves], threshold: f32) -> Vec<u8> {
    let (duration, priority) = (motion.duration(), i32::from(options.priority).to_le_bytes());
    let [ease_in, ease_out] = super::review::eases(options, duration);
    let loop_out = options.loop_out.unwrap_or(duration).min(duration);
    let count = |count: usize| (count as u32).to_le_bytes();
    let mut file = [1_u16, 0].map(u16::to_le_bytes).concat();
    file.extend([priority, duration.to_le_bytes()].as_flattened());
    // No emote.
    file.push(0);
    file.extend([options.loop_in.to_le_bytes(), loop_out.to_le_bytes(), count(options.looped.into())].as_flattened());
    file.extend([ease_in.to_le_bytes(), ease_out.to_le_bytes()].as_flattened());
    file.extend([count(options.hand_pose), count(joints.len())].as_flattened());
    for joint in joints {
        file.extend(joint.name.bytes().chain([0]).chain(priority));
        for curve in [Some(&joint.rotation), joint.position.as_ref()] {
            let keys = curve.into_iter().flat_map(|curve| curve.keys.iter().zip(&curve.importance));
            let kept: Vec<_> = keys.filter(|(_, importance)| **importance > threshold).map(|(key, _)| *key).collect();
            file.extend(count(kept.len()));
            file.extend(kept.as_flattened().iter().flat_map(|number| number.to_le_bytes()));
        }
    }
    // No constraints.
    file.extend(count(0));
    file
}

/// A rotation or a position.
trait Value: Copy {
    fn pack(self) -> [u16; 3];
    fn unpack(packed: [u16; 3]) -> Self;
    fn blend(self, to: Self, share: f32) -> Self;
    /// In degrees, how far `self` is from what plays at `share` of the way between two keys.
    fn error(self, from: Self, to: Self, share: f32) -> f32;
}

impl Value for Quat {
    fn pack(self) -> [u16; 3] {
        packing::pack_rotation(self)
    }

    fn unpack(packed: [u16; 3]) -> Quat {
        packing::unpack_rotation(packed)
    }

    fn blend(self, to: Quat, share: f32) -> Quat {
        self.lerp(to, share)
    }

    /// Second Life blends along the chord, and most other readers along the arc. Both must come out right.
    fn error(self, from: Quat, to: Quat, share: f32) -> f32 {
        degrees_between(self, from.lerp(to, share)).max(degrees_between(self, from.slerp(to, share).normalize()))
    }
}

impl Value for Vec3 {
    fn pack(self) -> [u16; 3] {
        packing::pack_position(self)
    }

    fn unpack(packed: [u16; 3]) -> Vec3 {
        packing::unpack_position(packed)
    }

    fn blend(self, to: Vec3, share: f32) -> Vec3 {
        self.lerp(to, share)
    }

    fn error(self, from: Vec3, to: Vec3, share: f32) -> f32 {
        self.distance(from.lerp(to, share)) * DEGREES_PER_METRE
    }
}

impl Curve {
    fn of<T: Value>(values: &[T]) -> Curve {
        let last = values.len() - 1;
        let frames_per_step = last as f32 / STEPS;
        // A key's time is rounded too, by up to half a millisecond, so it takes the value of that moment.
        let key = |frame: usize| {
            let time = (frame as f32 / frames_per_step).round();
            let at = time * frames_per_step;
            let before = (at as usize).min(last - 1);
            let [x, y, z] = values[before].blend(values[before + 1], at - before as f32).pack();
            [time as u16, x, y, z]
        };
        let keys: Vec<[u16; 4]> = (0..values.len()).map(key).collect();
        let played: Vec<(f32, T)> =
            keys.iter().map(|&[time, x, y, z]| (f32::from(time) * frames_per_step, T::unpack([x, y, z]))).collect();
        let error = |before: usize, after: usize, frame: usize| {
            let ((start, from), (end, to)) = (played[before], played[after]);
            values[frame].error(from, to, (frame as f32 - start) / (end - start))
        };
        Curve { importance: thinning::importance(values.len(), TOLERANCE, error), keys }
    }
}
