//! Writes the BVH that Second Life's uploader takes: its skeleton, in inches, after a frame of reference.
//!
//! The uploader plays no frame 0, takes the hips relative to it, and drops every joint that never differs from it.
//! So a joint that is left to other animations is written at rest throughout, and one that is to be held at rest is
//! turned a little in frame 0.

use glam::{DQuat, DVec3, Quat, Vec3};

use super::avatar::{self, INCH, JOINTS, PELVIS};
use super::motion::{AvatarMotion, degrees_between};
use super::{LONGEST, MOST_BYTES};
use crate::bvh::euler::OrderSurvey;
use crate::bvh::text::{BvhText, JointEntry};

/// Degrees. The uploader sees a turn from 0.06° on.
const SURELY_TURNED: f32 = 0.2;
/// Degrees by which frame 0 is turned for a joint that stays nearer to rest than that.
const NUDGE: f32 = 1.0;
/// Inches. The uploader sees a shift from 0.001 on.
const SURELY_SHIFTED: f32 = 0.003;
/// Inches by which frame 0 is lowered for hips that stay nearer to rest than that.
const SHIFT: f32 = 0.01;

pub(super) fn write(motion: &AvatarMotion, warnings: &mut Vec<String>) -> Vec<u8> {
    let mut listed = avatar::with_fingers(|hand| motion.written().any(|(joint, _)| JOINTS[joint].part == hand));
    listed.retain(|&joint| !JOINTS[joint].is_toes());
    let entries: Vec<JointEntry> = listed.iter().map(|&joint| entry(motion, &listed, joint)).collect();
    let standing = inches(JOINTS[PELVIS].offset);
    let mut text = BvhText::new(&entries, motion.hips.len() + 1, stated_rate(motion), standing.y);

    let (shift, rotations) = reference(motion);
    text.add_frame(listed.iter().map(|&joint| (standing - shift, rotations[joint].as_dquat())));
    for frame in 0..motion.hips.len() {
        let hips = standing + motion.written_hips().map_or(DVec3::ZERO, |hips| inches(hips[frame]));
        let rotation =
            |joint: usize| motion.joints[joint].as_ref().map_or(DQuat::IDENTITY, |all| all[frame].as_dquat());
        text.add_frame(listed.iter().map(|&joint| (hips, rotation(joint).normalize())));
    }
    let size = uploaded_size(motion, &listed);
    let too_large = format!(
        "The uploader would make about {size} bytes of this, and Second Life refuses over {MOST_BYTES}. \
         Lower the frame rate, or write a .anim, which is thinned to fit."
    );
    warnings.extend((size > MOST_BYTES).then_some(too_large));
    text.into_bytes()
}

/// The uploader multiplies the frames by the frame time in single precision, which takes a minute at 30 frames a second
/// to 60.000004 s. The frame time is then the next lower one that it accepts.
fn stated_rate(motion: &AvatarMotion) -> f64 {
    let is_refused = |frame_time: f32| (motion.hips.len() - 1) as f32 * frame_time > LONGEST;
    let mut frame_time = (1.0 / motion.fps) as f32;
    if !is_refused(frame_time) {
        return motion.fps;
    }
    while is_refused(frame_time) {
        frame_time = frame_time.next_down();
    }
    1.0 / f64::from(frame_time)
}

fn inches(metres: Vec3) -> DVec3 {
    (metres / INCH).as_dvec3()
}

fn entry(motion: &AvatarMotion, listed: &[usize], joint: usize) -> JointEntry {
    let mut orders = OrderSurvey::default();
    motion.joints[joint].iter().flatten().for_each(|rotation| orders.add(rotation.as_dquat()));
    JointEntry {
        name: JOINTS[joint].alias.clone(),
        depth: std::iter::successors(JOINTS[joint].parent, |&above| JOINTS[above].parent).count(),
        offset: if joint == PELVIS { DVec3::ZERO } else { inches(JOINTS[joint].offset) },
        has_position: joint == PELVIS,
        order: orders.best(),
        end_site: avatar::end_site(joint, listed).map(inches),
    }
}

/// Frame 0: how far below standing height the hips are, and every joint's rotation.
fn reference(motion: &AvatarMotion) -> (DVec3, Vec<Quat>) {
    // The uploader does not look at the last frame.
    let tested = motion.hips.len() - 1;
    let is_seen = |curve: &[Quat]| curve[..tested].iter().any(|&q| degrees_between(q, Quat::IDENTITY) > SURELY_TURNED);
    let mut rotations = vec![Quat::IDENTITY; JOINTS.len()];
    let mut shift = DVec3::ZERO;
    for (joint, _) in motion.written().filter(|(_, curve)| !is_seen(curve)) {
        if joint != PELVIS {
            rotations[joint] = Quat::from_rotation_z(NUDGE.to_radians());
        } else if motion.hips[0].length() < SURELY_SHIFTED * INCH {
            shift.y = SHIFT.into();
        }
    }
    (shift, rotations)
}

/// An estimate, by the uploader's rule for removing keys that lie near the line between their neighbours.
fn uploaded_size(motion: &AvatarMotion, listed: &[usize]) -> usize {
    const HEADER_BYTES: usize = 41;
    const JOINT_BYTES: usize = 25;
    const KEY_BYTES: usize = 8;
    /// How far a joint's X and Y axes may be off, in sum, if it has at most three levels of joints below it.
    const TURN: f32 = 0.01;
    /// Inches.
    const SHIFT: f32 = 0.03;

    let mut levels = vec![0.0_f32; JOINTS.len()];
    for (joint, parent) in listed.iter().rev().filter_map(|&joint| Some((joint, JOINTS[joint].parent?))) {
        levels[parent] = levels[parent].max(levels[joint] + 1.0);
    }
    let frames = motion.hips.len();
    let joint_bytes = |(joint, curve): (usize, &[Quat])| {
        let stands_out = |kept: usize, frame: usize, share| {
            let line = curve[kept].lerp(curve[frame + 1], share);
            let off = |axis: Vec3| (line * axis).distance(curve[frame] * axis);
            off(Vec3::X) + off(Vec3::Y) >= TURN / (0.33 * levels[joint]).max(1.0)
        };
        JOINT_BYTES + KEY_BYTES * keys_kept(frames, stands_out)
    };
    let hips_keys = motion.written_hips().map_or(0, |hips| {
        keys_kept(frames, |kept, frame, share| {
            hips[kept].lerp(hips[frame + 1], share).distance(hips[frame]) >= SHIFT * INCH
        })
    });
    HEADER_BYTES + KEY_BYTES * hips_keys + motion.written().map(joint_bytes).sum::<usize>()
}

/// `stands_out(kept, frame, share)` tests `frame` against the line from the last key kept to the next frame.
fn keys_kept(frames: usize, stands_out: impl Fn(usize, usize, f32) -> bool) -> usize {
    let (mut kept, mut count) = (0, 2);
    for frame in 1..frames - 1 {
        if stands_out(kept, frame, (frame - kept) as f32 / (frame + 1 - kept) as f32) {
            // After a run of removed keys, the uploader puts the worst of them back.
            count += if frame - kept > 2 { 2 } else { 1 };
            kept = frame;
        }
    }
    count
}
