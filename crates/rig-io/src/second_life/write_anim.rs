//! Writes Second Life's `.anim`.

use glam::Vec3;

use super::anim::{Anim, AnimJoint, PackedKey};
use super::avatar::{self, JOINTS, PELVIS};
use super::motion::AvatarMotion;
use super::packing::{FURTHEST, Packed, STEPS};
use super::{MOST_BYTES, SecondLife, review, thinning};

/// Degrees by which a joint may stray for a key to be saved. Eight joints from the pelvis to a wrist stay within 0.4°.
const TOLERANCE: f32 = 0.05;
/// Degrees. Thinning that strays further than this is worth a warning.
const NOTICEABLE: f32 = 0.5;

/// A curve with a packed key for every frame.
struct PackedCurve {
    keys: Vec<PackedKey>,
    importance: Vec<f32>,
}

/// The file `own` with these options, and its keys as they were. `None` if it is too large for that.
pub(super) fn copy(own: &Anim, options: &SecondLife) -> Option<Vec<u8>> {
    let joint = |joint: &AnimJoint| AnimJoint { priority: priority(options, Some(own), Some(joint)), ..joint.clone() };
    let joints = own.joints.iter().map(joint).collect();
    let anim = Anim { joints, constraints: own.constraints.clone(), ..header(options, Some(own), own.duration) };
    Some(anim.to_bytes()).filter(|bytes| bytes.len() <= MOST_BYTES)
}

/// `own` is the file that the clip came from. What it has and the motion cannot show is carried over.
pub(super) fn write(
    motion: &AvatarMotion,
    options: &SecondLife,
    own: Option<&Anim>,
    warnings: &mut Vec<String>,
) -> Vec<u8> {
    let (mut anim, mut curves) = (header(options, own, motion.duration()), Vec::new());
    for (joint, rotations) in motion.joints.iter().enumerate() {
        let reachable = |position: &Vec3| position.clamp(Vec3::splat(-FURTHEST), Vec3::splat(FURTHEST));
        let hips = motion.written_hips().filter(|_| joint == PELVIS);
        let positions = hips.map(|hips| PackedCurve::of(&hips.iter().map(reachable).collect::<Vec<_>>()));
        if rotations.is_some() || positions.is_some() {
            let priority = priority(options, own, own.and_then(|own| own.joint(joint)));
            anim.joints.push(AnimJoint { name: JOINTS[joint].name.clone(), priority, ..AnimJoint::default() });
            curves.push([rotations.as_deref().map(PackedCurve::of), positions]);
        }
    }
    warnings.extend(own.and_then(|own| carry_over(own, options, &mut anim)));

    let importance = curves.iter().flatten().flatten().flat_map(|curve| &curve.importance).copied().collect();
    let room = MOST_BYTES.saturating_sub(anim.to_bytes().len()) / size_of::<PackedKey>();
    // A curve's two ends are kept, whatever else has taken the room.
    let threshold = thinning::threshold(importance, TOLERANCE, room).min(f32::MAX);
    for (joint, curves) in anim.joints.iter_mut().zip(&curves) {
        for (keys, curve) in [&mut joint.rotations, &mut joint.positions].into_iter().zip(curves) {
            let all = curve.iter().flat_map(|curve| curve.keys.iter().zip(&curve.importance));
            keys.extend(all.filter(|(_, importance)| **importance > threshold).map(|(key, _)| *key));
        }
    }
    let thinned =
        format!("To fit Second Life's {MOST_BYTES} bytes, keys were thinned: a joint may be {threshold:.1}° off.");
    warnings.extend((threshold > NOTICEABLE).then_some(thinned));
    anim.to_bytes()
}

/// A file with no joints.
fn header(options: &SecondLife, own: Option<&Anim>, duration: f32) -> Anim {
    let looping = |options: &SecondLife| (options.looped, options.loop_in, options.loop_out);
    let same_loop = own.filter(|own| own.duration == duration && looping(&own.options()) == looping(options));
    let loop_points = [options.loop_in, options.loop_out.unwrap_or(duration).min(duration)];
    Anim {
        priority: options.priority.into(),
        duration,
        emote: own.map(|own| own.emote.clone()).unwrap_or_default(),
        loop_points: same_loop.map_or(loop_points, |own| own.loop_points),
        looped: options.looped,
        eases: review::eases(options, own, duration),
        hand_pose: options.hand_pose as u32,
        ..Anim::default()
    }
}

/// `joint` is the entry that `own` has for it.
fn priority(options: &SecondLife, own: Option<&Anim>, joint: Option<&AnimJoint>) -> i32 {
    let keeps_own = own.is_some_and(|own| options.keeps_priorities_of(own));
    joint.filter(|_| keeps_own).map_or(options.priority.into(), |joint| joint.priority)
}

/// Adds what no character plays: a face or a tail, the shifts of joints, and constraints. Warns if those must go.
fn carry_over(own: &Anim, options: &SecondLife, anim: &mut Anim) -> Option<String> {
    let is_whole = options.keeps_joints_of(own);
    let is_chosen = |joint: &&AnimJoint| is_whole || joint.part().is_some_and(|part| options.parts.contains(&part));
    for joint in own.joints.iter().filter(is_chosen) {
        let known = avatar::find(&joint.name);
        let [rotations, positions] = [&joint.rotations, &joint.positions].map(|keys| own.retimed(keys, anim.duration));
        // The motion has the folded spine's turns in the torso's and the chest's.
        let rotations = if known.is_some_and(|known| JOINTS[known].is_folded_spine()) { Vec::new() } else { rotations };
        match anim.joints.iter_mut().find(|new| known.is_some() && avatar::find(&new.name) == known) {
            Some(_) if known == Some(PELVIS) => {}
            Some(new) => new.positions = positions,
            None if rotations.is_empty() && positions.is_empty() => {}
            None => {
                let priority = priority(options, Some(own), Some(joint));
                anim.joints.push(AnimJoint { name: joint.name.clone(), priority, rotations, positions });
            }
        }
    }
    // Second Life refuses a constraint if a joint of its chain is missing.
    let is_unbroken = own.joints.iter().filter(|joint| avatar::find(&joint.name).is_some()).all(|it| is_chosen(&it));
    if is_unbroken {
        anim.constraints.clone_from(&own.constraints);
    }
    (anim.constraints != own.constraints).then(|| "Its constraints need all its parts, so they are left out.".into())
}

impl PackedCurve {
    fn of<T: Packed>(values: &[T]) -> PackedCurve {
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
        let keys: Vec<PackedKey> = (0..values.len()).map(key).collect();
        let played: Vec<(f32, T)> =
            keys.iter().map(|&[time, x, y, z]| (f32::from(time) * frames_per_step, T::unpack([x, y, z]))).collect();
        let error = |before: usize, after: usize, frame: usize| {
            let ((start, from), (end, to)) = (played[before], played[after]);
            values[frame].error(from, to, (frame as f32 - start) / (end - start))
        };
        PackedCurve { importance: thinning::importance(values.len(), TOLERANCE, error), keys }
    }
}
