//! What Second Life would refuse, and what it would drop or change without a word.

use humanoid::{Clip, Property, unit};
use marionette_plain_words::Mistake;
use spring_rig::{Joint, RigDef};

use super::avatar::JOINTS;
use super::motion::{AvatarMotion, degrees_between};
use super::packing::FURTHEST;
use super::{Anim, LONGEST, SecondLife, refuse};
use crate::error::listed;
use crate::export::Frames;
use crate::{Character, ExportFormat};

/// Degrees. A smaller turn is not missed.
const NOTICEABLE_TURN: f32 = 3.0;
/// Metres.
const NOTICEABLE_SHIFT: f32 = 0.03;
/// The highest that the upload dialog for BVH offers.
const HIGHEST_UPLOAD_PRIORITY: u8 = 4;

pub(crate) fn check_duration(seconds: f64) -> Result<(), Mistake> {
    if seconds as f32 <= LONGEST {
        Ok(())
    } else {
        refuse(format!("it lasts {seconds:.2} s, and the limit is {LONGEST} s"))
    }
}

/// Refuses what can be told before any frame is sampled.
pub(super) fn check(frames: &Frames, options: &SecondLife) -> Result<(), Mistake> {
    let duration = (frames.count() - 1).max(1) as f64 / frames.fps;
    let times = [options.ease_in, options.ease_out, options.loop_in, options.loop_out.unwrap_or(0.0)];
    let loop_out = options.loop_out.unwrap_or(f32::INFINITY).min(duration as f32);
    check_duration(duration)?;
    if options.priority > SecondLife::HIGHEST_PRIORITY {
        refuse(format!("the priority is {}, and the highest is {}", options.priority, SecondLife::HIGHEST_PRIORITY))
    } else if options.hand_pose >= SecondLife::HAND_POSES.len() {
        refuse(format!("there is no hand pose {}", options.hand_pose))
    } else if !times.iter().all(|time| (0.0..=LONGEST).contains(time)) {
        refuse(format!("ease and loop times must be from 0 to {LONGEST} s"))
    } else if options.looped && options.loop_in > loop_out {
        refuse(format!("the loop starts at {} s, after its end at {loop_out:.2} s", options.loop_in))
    } else {
        Ok(())
    }
}

/// The times to ease in and out. As the uploader does, they are shrunk to fit an animation that does not loop, unless
/// they are those of `own`, the file that it came from.
pub(super) fn eases(options: &SecondLife, own: Option<&Anim>, duration: f32) -> [f32; 2] {
    let (eases, both) = ([options.ease_in, options.ease_out], options.ease_in + options.ease_out);
    let fits = options.looped || both <= duration || own.is_some_and(|own| own.eases == eases && !own.looped);
    eases.map(|ease| if fits { ease } else { ease * duration / both })
}

pub(super) fn warnings(
    character: &Character,
    clip: &Clip,
    motion: &AvatarMotion,
    format: ExportFormat,
    options: &SecondLife,
) -> Vec<String> {
    let dialog = (format == ExportFormat::SecondLifeBvh).then(|| left_to_the_dialog(options)).flatten();
    let timing = timing(motion, options, clip.origin::<Anim>());
    let cause = "Second Life's animations hold no face weights, so those are left out.";
    let face = clip.moves_face(character.scene()).then(|| cause.into());
    let all = [far_hips(motion), other_bones(character, clip), face, timing, dialog];
    all.into_iter().flatten().collect()
}

fn far_hips(motion: &AvatarMotion) -> Option<String> {
    let frame = motion.written_hips()?.iter().position(|hips| hips.abs().max_element() > FURTHEST)?;
    let time = frame as f64 / motion.fps;
    Some(format!(
        "At {time:.2} s the hips are over {FURTHEST} m from where the avatar stands, and Second Life stops them there."
    ))
}

/// Bones that turn skin, and are neither the body's, nor between its joints, nor in a hand.
fn other_bones(character: &Character, clip: &Clip) -> Option<String> {
    let (scene, RigDef { map, standing, .. }) = (character.scene(), character.rig().definition());
    let bones = scene.skeleton.bones();
    let mut is_lost: Vec<bool> = scene.skin_joints().into_iter().map(|it| it || scene.skins.is_empty()).collect();
    map.mapped().flat_map(|(_, node)| scene.skeleton.lineage(node)).for_each(|node| is_lost[node] = false);
    // A `.anim`'s own toes are written again.
    let toes = (0..JOINTS.len()).filter(|&joint| clip.origin::<Anim>().is_some_and(|own| own.joint(joint).is_some()));
    toes.filter_map(|joint| character.bone(JOINTS[joint].bone?)).for_each(|node| is_lost[node] = false);
    let wrists = [map[Joint::LeftWrist], map[Joint::RightWrist]];
    let lost = clip.tracks().iter().filter(|track| {
        let rest = || standing[track.node].quat();
        let (per_key, width) = (track.interpolation.values_per_key(), 4);
        let mut keys = track.values.chunks_exact(width).skip(per_key / 2).step_by(per_key);
        track.property == Property::Rotation
            && is_lost.get(track.node) == Some(&true)
            && !scene.skeleton.lineage(track.node).any(|node| wrists.contains(&Some(node)))
            && keys.any(|key| degrees_between(unit(key), rest()) > NOTICEABLE_TURN)
    });
    let names: Vec<&str> = lost.map(|track| bones[track.node].name.as_str()).collect();
    (!names.is_empty()).then(|| {
        format!("Only the body and the fingers go to Second Life, so the motion of {} is left out.", listed(&names))
    })
}

fn timing(motion: &AvatarMotion, options: &SecondLife, own: Option<&Anim>) -> Option<String> {
    let duration = motion.duration();
    if !options.looped {
        let [ease_in, ease_out] = eases(options, own, duration);
        return ([ease_in, ease_out] != [options.ease_in, options.ease_out]).then(|| {
            format!(
                "It lasts {duration:.2} s, so easing in and out shrinks to {ease_in:.2} s and {ease_out:.2} s. \
                 To hold a pose, loop it."
            )
        });
    }
    let frame = |time: f32| ((f64::from(time) * motion.fps).round() as usize).min(motion.hips.len() - 1);
    let (start, end) = (frame(options.loop_in), frame(options.loop_out.unwrap_or(duration)));
    let shift = motion.written_hips().map_or(0.0, |hips| hips[start].distance(hips[end]));
    let turns = motion.written().map(|(joint, curve)| (joint, degrees_between(curve[start], curve[end])));
    let (joint, turn) = turns.max_by(|a, b| a.1.total_cmp(&b.1))?;
    let jump = if shift > NOTICEABLE_SHIFT {
        format!("the hips jump by {shift:.2} m")
    } else {
        format!("{} jumps by {turn:.0}°", JOINTS[joint].name)
    };
    (shift > NOTICEABLE_SHIFT || turn > NOTICEABLE_TURN)
        .then(|| format!("The loop does not close: at each lap, {jump}."))
}

fn left_to_the_dialog(options: &SecondLife) -> Option<String> {
    let is_set = *options != SecondLife { parts: options.parts.clone(), given: options.given, ..SecondLife::default() };
    let ceiling = if options.priority > HIGHEST_UPLOAD_PRIORITY { ", where the priority goes up to 4" } else { "" };
    is_set.then(|| format!("A BVH holds no priority, loop, ease or hand pose. Set them in the upload dialog{ceiling}."))
}
