//! Recognises a BVH that was made for Second Life's uploader, and plays it by the uploader's rules.
//!
//! Nothing in a file says so. Its joints' names are also Poser's, so they alone do not settle it.

use std::sync::Arc;

use glam::{Quat, Vec3};
use humanoid::{Clip, Property, Track, unit};

use super::avatar::{self, INCH, JOINTS, PELVIS};
use super::motion::degrees_between;
use super::read_anim::left_out;
use crate::Scene;

/// How far a joint's X and Y axes must move in sum, or the joint itself in inches, for the uploader to keep it.
const MOVED: f32 = 0.001;
/// Inches by which an offset may differ from the avatar's and still be a copy of it.
const SAME_OFFSET: f32 = 0.1;
/// Degrees from rest within which every joint of a reference frame lies.
const REFERENCE_TURN: f32 = 5.0;
/// Inches: the length of a person's thigh.
const THIGH: std::ops::Range<f32> = 10.0..28.0;
/// Without these, a file's own skeleton is no body.
const ESSENTIAL: [&str; 5] = ["mHead", "mWristLeft", "mWristRight", "mAnkleLeft", "mAnkleRight"];

/// Takes a BVH as it was read plainly. If it is an upload on the avatar's own skeleton, or on part of a body, gives the
/// avatar playing it. If it may be one, on a body of its own, adds that reading as a last clip. Else changes nothing.
pub(crate) fn as_uploaded(mut scene: Scene) -> Scene {
    let bones = scene.skeleton.bones();
    let is_upload = |clip: &&Clip| avatar::find(&bones[0].name) == Some(PELVIS) && clip.tracks()[0].times.len() > 1;
    let Some(clip) = scene.clips.first().filter(is_upload) else { return scene };
    let joints: Vec<Option<usize>> = bones.iter().map(|bone| avatar::find(&bone.name)).collect();
    let mut is_kept = vec![false; bones.len()];
    clip.tracks().iter().filter(|track| moves(track)).for_each(|track| is_kept[track.node] = true);
    let others = (0..bones.len()).filter(|&node| is_kept[node] && joints[node].is_none());
    let others: Vec<&str> = others.map(|node| bones[node].name.as_str()).collect();
    if !others.iter().all(|name| avatar::carrier_of_extended(name).is_some()) {
        return scene;
    }
    let offsets = || {
        let known = joints.iter().zip(bones).skip(1).filter_map(|(joint, bone)| Some((&JOINTS[(*joint)?], bone)));
        known
            .filter(|(joint, _)| !joint.part.is_fingers() && !joint.is_folded_spine())
            .map(|(joint, bone)| (joint, Vec3::from(bone.rest.translation)))
    };
    let is_whole = ESSENTIAL.iter().all(|name| joints.contains(&avatar::find(name)));
    let kept = || clip.tracks().iter().filter(|track| track.node == 0 || is_kept[track.node]);

    if !is_whole || offsets().all(|(joint, offset)| offset.distance(joint.offset / INCH) < SAME_OFFSET) {
        let on_avatar = |track: &Track| {
            Some(Track { node: joints[track.node]?, ..played(track, clip, JOINTS[PELVIS].offset, INCH)? })
        };
        let mut avatar = avatar::playing(&scene.file, kept().filter_map(on_avatar).collect());
        avatar.warnings = scene.warnings.iter().cloned().chain(left_out(&others)).collect();
        return avatar;
    }
    let is_in_inches = offsets().any(|(joint, offset)| joint.name == "mKneeLeft" && THIGH.contains(&offset.length()));
    let mut rotations = clip.tracks().iter().filter(|track| track.property == Property::Rotation);
    if is_in_inches && rotations.all(|track| degrees_between(unit(&track.values), Quat::IDENTITY) < REFERENCE_TURN) {
        let standing = first_of_root(clip, Property::Translation).map_or(Vec3::ZERO, Vec3::from_slice);
        let tracks = kept().filter_map(|track| played(track, clip, standing, 1.0)).collect();
        let as_played = Clip::new(format!("{} in Second Life", clip.name()), tracks);
        scene.clips.push(as_played);
    }
    scene
}

/// Whether a track ever differs from frame 0.
fn moves(track: &Track) -> bool {
    if track.property == Property::Rotation {
        let first = unit(&track.values);
        let moved = |key: Quat| (key * Vec3::X).distance(first * Vec3::X) + (key * Vec3::Y).distance(first * Vec3::Y);
        track.values.chunks_exact(4).any(|key| moved(unit(key)) > MOVED)
    } else {
        track.values.chunks_exact(3).any(|key| Vec3::from_slice(key).distance(Vec3::from_slice(&track.values)) > MOVED)
    }
}

fn first_of_root(clip: &Clip, property: Property) -> Option<&[f32]> {
    clip.tracks().iter().find(|track| track.node == 0 && track.property == property).map(|track| &track.values[..])
}

/// The track without frame 0, and relative to it if it is the root's. An inch of the file becomes `inch` long.
fn played(track: &Track, clip: &Clip, standing: Vec3, inch: f32) -> Option<Track> {
    let root_turn = first_of_root(clip, Property::Rotation).map_or(Quat::IDENTITY, unit);
    let (unturn, start, origin) = match track.node {
        0 => (root_turn.inverse(), Vec3::from_slice(&track.values), standing),
        _ => (Quat::IDENTITY, Vec3::ZERO, Vec3::ZERO),
    };
    let position = |key: &[f32]| (origin + unturn * (Vec3::from_slice(key) - start) * inch).to_array();
    let values: Arc<[f32]> = match track.property {
        Property::Rotation => {
            track.values[4..].chunks_exact(4).flat_map(|key| (unturn * unit(key)).to_array()).collect()
        }
        Property::Translation => track.values[3..].chunks_exact(3).flat_map(position).collect(),
        Property::Scale | Property::Weights => return None,
    };
    Some(Track { times: track.times[..track.times.len() - 1].into(), values, ..*track })
}
