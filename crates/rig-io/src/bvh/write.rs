//! Writes a clip as BVH, on the character's own skeleton.

use glam::{DMat3, DMat4, DQuat, DVec3, Vec3};
use marionette_plain_words::Mistake;
use spring_rig::{Ball, Joint};

use super::armature::{Armature, ArmatureBone};
use super::euler::OrderSurvey;
use super::text::{BvhText, JointEntry};
use super::{LONGEST_FRAME, names};
use crate::Character;
use crate::error::listed;
use crate::export::Frames;
use crate::limits::{MAX_BVH_NUMBERS, MAX_TEXT_BYTES, MIB, at_most};

/// Of the body's height: 0.02 mm. A joint that stays this near one place in its parent gets no position channels.
const STILL: f64 = 1e-5;
/// Of the body's height. A clip may hold a joint this far from its rest, and have that written as its offset.
const NEAR_REST: f64 = 0.01;
/// Of the body's height: the length of a last bone whose end is not known.
const STUB: f64 = 0.005;
/// The share of the time that goes to looking the frames over before any is written.
const SURVEY_SHARE: f32 = 0.25;
/// The name of an added entry that only carries the next one's change of position.
const SLIDE: &str = "slide";

/// How a member keeps its place in its parent.
#[derive(Clone, Copy, PartialEq)]
enum Mount {
    Fixed(DVec3),
    /// Position channels, and a zero offset. Blender takes the channels in place of the offset and three.js adds
    /// them to it, so only with a zero offset do they agree.
    Free,
    /// An offset that must stay, lest the zero pose fall apart. It hangs from an added entry that is free.
    OnSlide(DVec3),
}

pub(crate) fn write(
    character: &Character,
    frames: &Frames,
    progress: &mut dyn FnMut(f32),
    warnings: &mut Vec<String>,
) -> Result<Vec<u8>, Mistake> {
    if frames.count() > 1 && frames.fps * LONGEST_FRAME <= 1.0 {
        return Err(Mistake::at("fps", format!("it is {}, and a BVH needs over {}", frames.fps, 1.0 / LONGEST_FRAME)));
    }
    let (armature, height) = (Armature::of(character), f64::from(character.rig().height()));
    check_size(3 * armature.members.len(), frames.count())?;
    let survey = survey(&armature, frames, height, &mut |done| progress(SURVEY_SHARE * done));
    let entries = entries(character, &armature, &survey, warnings);
    if frames.clip.moves_face(character.scene()) {
        warnings.push("A BVH holds no face weights, so those are left out.".into());
    }
    check_size(entries.iter().map(|entry| if entry.has_position { 6 } else { 3 }).sum(), frames.count())?;

    let mut text = BvhText::new(&entries, frames.count(), frames.fps, height);
    frames.for_each(&mut |done| progress(SURVEY_SHARE + (1.0 - SURVEY_SHARE) * done), |pose| {
        let with_slide = |((position, rotation), (mount, _)): ((DVec3, DQuat), &(Mount, _))| match *mount {
            Mount::OnSlide(offset) => [Some((position - offset, DQuat::IDENTITY)), Some((offset, rotation))],
            Mount::Fixed(_) | Mount::Free => [None, Some((position, rotation))],
        };
        text.add_frame(armature.places(&pose.bones).into_iter().zip(&survey).flat_map(with_slide).flatten());
    });
    let bytes = text.into_bytes();
    at_most(MAX_TEXT_BYTES / MIB, bytes.len().div_ceil(MIB), "MiB of text", "the clip")?;
    Ok(bytes)
}

/// Refuses what is sure to be too long, before any frame has been made.
pub(crate) fn check_frames(character: &Character, frames: usize) -> Result<(), Mistake> {
    check_size(3 * Armature::of(character).members.len(), frames)
}

fn check_size(columns: usize, frames: usize) -> Result<(), Mistake> {
    at_most(MAX_BVH_NUMBERS / columns, frames, "frames of this skeleton", "the clip")
}

fn survey(
    armature: &Armature,
    frames: &Frames,
    height: f64,
    progress: &mut dyn FnMut(f32),
) -> Vec<(Mount, OrderSurvey)> {
    let mut seen = vec![(DVec3::INFINITY, DVec3::NEG_INFINITY, OrderSurvey::default()); armature.members.len()];
    frames.for_each(progress, |pose| {
        for ((low, high, orders), (position, rotation)) in seen.iter_mut().zip(armature.places(&pose.bones)) {
            (*low, *high) = (low.min(position), high.max(position));
            orders.add(rotation);
        }
    });
    let mount = |member: &ArmatureBone, rest: DVec3, low: DVec3, high: DVec3| {
        let middle = low.midpoint(high);
        let is_fixed = middle.distance(high) < STILL * height && middle.distance(rest) < NEAR_REST * height;
        if is_fixed && member.parent.is_some() {
            Mount::Fixed(middle)
        } else if member.carries_body || member.parent.is_none() || rest.length() < STILL * height {
            Mount::Free
        } else {
            Mount::OnSlide(rest)
        }
    };
    let members = armature.members.iter().zip(armature.places(&armature.zero_pose)).zip(seen);
    members.map(|((member, (rest, _)), (low, high, orders))| (mount(member, rest, low, high), orders)).collect()
}

/// The hierarchy. It warns of how it differs from the character's.
fn entries(
    character: &Character,
    armature: &Armature,
    survey: &[(Mount, OrderSurvey)],
    warnings: &mut Vec<String>,
) -> Vec<JointEntry> {
    let bones = character.scene().skeleton.bones();
    // A bone with no name goes by its joint's.
    let map = &character.rig().definition().map;
    let joint = |node| map.joint_of(node).map_or("", Joint::name);
    let name = |node: usize| if bones[node].name.is_empty() { joint(node) } else { &bones[node].name };
    let own: Vec<&str> = armature.members.iter().map(|member| member.node.map_or("root", name)).collect();
    let is_sliding = |member: &usize| matches!(survey[*member].0, Mount::OnSlide(_));
    let sliding: Vec<&str> = (0..own.len()).filter(is_sliding).map(|member| own[member]).collect();
    let mut names = names::fit(&[own.clone(), vec![SLIDE; sliding.len()]].concat());
    let mut slide_names = names.split_off(own.len()).into_iter();
    warn(&own, &names, &sliding, warnings);

    let (mut entries, mut depths) = (Vec::new(), Vec::new());
    let members = armature.members.iter().zip(survey).zip(names).zip(end_sites(character, armature));
    for (((member, (mount, orders)), name), end_site) in members {
        let mut depth = member.parent.map_or(0, |parent| depths[parent] + 1);
        if let Mount::OnSlide(_) = mount {
            let (name, order) = (slide_names.next().unwrap_or_default(), OrderSurvey::default().best());
            entries.push(JointEntry { name, depth, offset: DVec3::ZERO, has_position: true, order, end_site: None });
            depth += 1;
        }
        let offset = if let Mount::Fixed(offset) | Mount::OnSlide(offset) = mount { *offset } else { DVec3::ZERO };
        let has_position = *mount == Mount::Free;
        entries.push(JointEntry { name, depth, offset, has_position, order: orders.best(), end_site });
        depths.push(depth);
    }
    entries
}

fn warn(own: &[&str], written: &[String], sliding: &[&str], warnings: &mut Vec<String>) {
    let renamed = own.iter().zip(written).filter(|(own, written)| !own.is_empty() && own != written);
    let (before, after): (Vec<&str>, Vec<&str>) = renamed.map(|(own, written)| (*own, written.as_str())).unzip();
    if !before.is_empty() {
        let (before, after) = (listed(&before), listed(&after));
        warnings.push(format!("A BVH name is one plain word, used once, so {before} became {after}."));
    }
    if !sliding.is_empty() {
        warnings.push(format!(
            "The clip shifts or stretches {}. So that every BVH reader shows this, each hangs from an added joint, \
             named \"{SLIDE}\".",
            listed(sliding)
        ));
    }
}

/// For each member with none below it: the file's own end site, else the body's tip, else a stub.
fn end_sites(character: &Character, armature: &Armature) -> Vec<Option<DVec3>> {
    let (scene, rig) = (character.scene(), character.rig());
    let rest = armature.scene_matrices(&armature.zero_pose);
    let origin = |node: Option<usize>| node.map_or(DMat4::IDENTITY, |node| rest[node]).w_axis.truncate();
    let mut known = vec![None; rest.len()];
    for tip in Ball::TIPS {
        if let Some(node) = rig.definition().map[tip.joint()] {
            known[node] = Some(Vec3::from(rig.ball(&armature.zero_pose, tip)).as_dvec3() - origin(Some(node)));
        }
    }
    for site in &scene.end_sites {
        known[site.node] = Some(DMat3::from_mat4(rest[site.node]) * Vec3::from(site.offset).as_dvec3());
    }
    let end = |(index, member): (usize, &ArmatureBone)| {
        if armature.members.get(index + 1).is_some_and(|next| next.parent == Some(index)) {
            return None;
        }
        let onward = origin(member.node) - origin(member.parent.and_then(|parent| armature.members[parent].node));
        let stub = onward.normalize_or(DVec3::Y) * STUB * f64::from(rig.height());
        Some(member.node.and_then(|node| known[node]).unwrap_or(stub))
    };
    armature.members.iter().enumerate().map(end).collect()
}
