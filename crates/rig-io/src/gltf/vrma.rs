//! Writes a VRM animation: a clip as turns of the humanoid's bones from a T-pose, and weights of named expressions.

use std::sync::Arc;

use glam::{Quat, Vec3};
use humanoid::{Clip, HumanBone, HumanPose, Humanoid, Property, Track, Turns};
use marionette_plain_words::Mistake;
use serde_json::{Map, Value, json};
use spring_rig::{ADULT_HEIGHT, Bone, Skeleton, Transform};

use super::GlbBuilder;
use super::size::{check_clip, check_frames, check_keys, key_bytes};
use crate::{Character, ExportFormat};

const BONES: usize = HumanBone::ALL.len();

pub(super) const EXTENSION: &str = "VRMC_vrm_animation";

/// Metres. A character whose height is outside this range is in some other unit, and is written as an adult.
const HEIGHTS: std::ops::Range<f32> = 0.3..3.0;
/// rad. A VRM whose limbs rest within this of straight keeps its own T-pose, which is the one that its apps go by.
const NEARLY_STRAIGHT: f32 = 0.26;

pub(crate) fn write(character: &Character, clip: &Clip) -> Result<Vec<u8>, Mistake> {
    check_clip(clip, character.scene().skeleton.bones().len(), character.scene().parameters.len())?;
    let (times, mut rest) = (clip.key_times(), character.scene().skeleton.rest_pose());
    check_frames(character.scene(), ExportFormat::Vrma, times.len(), None)?;
    let sample = |&time: &f32| {
        clip.sample(time, &mut rest);
        character.to_human(&rest)
    };
    let poses = (!character.scene().vrm.is_face_only).then(|| Vec::from_iter(times.iter().map(sample)));
    let mut file =
        VrmAnimation { times, bones: Vec::new(), tracks: Vec::new(), extension: json!({ "specVersion": "1.0" }) };
    poses.inspect(|poses| file.add_body(character, poses));
    file.add_gaze(character, clip);
    file.add_expressions(character, clip);

    let skeleton = Skeleton::new(file.bones).map_err(|cause| Mistake::at("the T-pose", cause))?;
    let clip = Clip::new(clip.name().to_owned(), file.tracks);
    check_clip(&clip, skeleton.bones().len(), 0)?;
    check_keys(None, false, key_bytes(&clip))?;
    let mut glb = GlbBuilder::of_skeleton(&skeleton);
    glb.json["extensionsUsed"] = json!([EXTENSION]);
    glb.json["extensions"] = json!({ EXTENSION: file.extension });
    glb.add_animation(&clip, &skeleton, &[]);
    glb.into_binary()
}

struct VrmAnimation {
    times: Arc<[f32]>,
    bones: Vec<Bone>,
    tracks: Vec<Track>,
    extension: Value,
}

impl VrmAnimation {
    fn add_node(&mut self, name: &str, parent: Option<usize>, offset: Vec3) -> usize {
        self.bones.push(Bone { name: name.to_owned(), parent, rest: Transform::at(offset.into()) });
        self.bones.len() - 1
    }

    fn add_track<const N: usize>(&mut self, node: usize, property: Property, keys: impl Iterator<Item = [f32; N]>) {
        self.tracks.push(Track::linear(node, property, &self.times, keys.flatten().collect()));
    }

    /// Every bone is keyed, even a still one, since a player leaves a bone with no keys as another animation had it.
    fn add_body(&mut self, character: &Character, poses: &[HumanPose]) {
        let (human, rest) = (character.humanoid(), VrmRest::of(character));
        let is_eye = |bone| matches!(bone, HumanBone::LeftEye | HumanBone::RightEye);
        let is_written = |&bone: &HumanBone| is_stand_in(human, bone) || (human.has(bone) && !is_eye(bone));
        let turns: Vec<Turns> = poses.iter().map(HumanPose::turns).collect();
        let (mut nodes, mut map) = ([None; BONES], Map::new());
        for bone in HumanBone::ALL.into_iter().filter(is_written) {
            let parent = bone.toward_hips().skip(1).map(|above| above as usize).find(|&above| nodes[above].is_some());
            let offset = rest.positions[bone as usize] - parent.map_or(Vec3::ZERO, |parent| rest.positions[parent]);
            let node = self.add_node(bone.name(), parent.and_then(|parent| nodes[parent]), offset);
            let local = |turns: &Turns| {
                let turn = |bone: usize| turns[bone] * rest.to_t_pose[bone];
                (parent.map_or(Quat::IDENTITY, turn).inverse() * turn(bone as usize)).to_array()
            };
            self.add_track(node, Property::Rotation, turns.iter().map(local));
            nodes[bone as usize] = Some(node);
            map.insert(bone.name().to_owned(), json!({ "node": node }));
        }
        let t_pose = human.t_pose();
        let hips = |(pose, turns): (&HumanPose, &Turns)| {
            let seat = t_pose.seat() + Vec3::from(pose.hips) * t_pose.leg;
            rest.place(seat + turns[0] * (t_pose.positions[0] - t_pose.seat())).to_array()
        };
        self.add_track(0, Property::Translation, poses.iter().zip(&turns).map(hips));
        // With no toes, a marker tells a reader how long the foot is.
        for side in (0..2).filter(|&side| !human.has(HumanBone::LeftToes.on(side))) {
            let foot = HumanBone::LeftFoot.on(side);
            self.add_node(&format!("{}End", foot.name()), nodes[foot as usize], t_pose.soles[side][1] * rest.scale);
        }
        self.extension["humanoid"] = json!({ "humanBones": map });
    }

    /// Eye bones and the presets that look are barred. Where they move, the gaze that they show is written; otherwise
    /// the player keeps its own.
    fn add_gaze(&mut self, character: &Character, clip: &Clip) {
        if let Some(gazes) = character.gaze_keys(clip, &self.times) {
            let node = self.add_node("lookAt", None, Vec3::ZERO);
            self.add_track(node, Property::Rotation, gazes.iter().map(|gaze| gaze.to_array()));
            self.extension["lookAt"] = json!({ "node": node });
        }
    }

    fn add_expressions(&mut self, character: &Character, clip: &Clip) {
        for (place, (expression, weights)) in character.expression_keys(clip, &self.times).into_iter().enumerate() {
            // Players find a node by its name, which must be unlike any bone's.
            let node = self.add_node(&format!("expression{place}"), None, Vec3::ZERO);
            self.add_track(node, Property::Translation, weights.into_iter().map(|weight| [weight, 0.0, 0.0]));
            let kind = if expression.is_preset() { "preset" } else { "custom" };
            self.extension["expressions"][kind][expression.name()] = json!({ "node": node });
        }
    }
}

/// Whether VRM requires a bone that the character lacks: a spine, and in a finger each bone before one that is there.
fn is_stand_in(human: &Humanoid, bone: HumanBone) -> bool {
    let carries = |other: HumanBone| human.has(other) && other.toward_hips().any(|above| above == bone);
    !human.has(bone) && (bone == HumanBone::Spine || (bone.is_finger() && HumanBone::ALL.into_iter().any(carries)))
}

/// The file's rest pose: in metres, facing +Z, and standing on the origin.
struct VrmRest {
    positions: [Vec3; BONES],
    /// What takes each bone from this pose to the exact T-pose.
    to_t_pose: Turns,
    origin: Vec3,
    scale: f32,
}

impl VrmRest {
    fn of(character: &Character) -> VrmRest {
        let (human, height) = (character.humanoid(), character.rig().height());
        let t_pose = human.t_pose();
        let is_straight = |bone: HumanBone| {
            bone.is_finger() || t_pose.straightening[bone as usize].angle_between(Quat::IDENTITY) < NEARLY_STRAIGHT
        };
        let is_vrm = !character.scene().vrm.bones.is_empty();
        let keeps_own = is_vrm && HumanBone::ALL.into_iter().all(is_straight);
        let (positions, to_t_pose) = if keeps_own {
            let standing = &character.rig().definition().standing;
            (HumanBone::ALL.map(|bone| human.position(standing, bone)), t_pose.straightening)
        } else {
            (t_pose.positions, [Quat::IDENTITY; BONES])
        };
        let scale = if HEIGHTS.contains(&height) { 1.0 } else { ADULT_HEIGHT / height };
        let origin = if keeps_own { Vec3::ZERO } else { positions[0] }.with_y(t_pose.floor);
        let mut rest = VrmRest { positions, to_t_pose, origin, scale };
        rest.positions = positions.map(|point| rest.place(point));
        if !human.has(HumanBone::Spine) {
            let above = [HumanBone::Chest, HumanBone::Neck].into_iter().find(|&bone| human.has(bone));
            let above = rest.positions[above.unwrap_or(HumanBone::Head) as usize];
            rest.positions[HumanBone::Spine as usize] = rest.positions[0].midpoint(above);
        }
        // From the tip inward, so that the next bone is in its place already.
        for finger in (0..2).flat_map(HumanBone::fingers) {
            for part in (0..2).rev().filter(|&part| is_stand_in(human, finger[part])) {
                let at = |bone: HumanBone| rest.positions[bone as usize];
                let (before, next) = (at(finger[part].parent().unwrap_or(finger[part])), at(finger[part + 1]));
                // In line with the rest of the finger, or a reader would straighten it.
                let along = finger
                    .get(part + 2)
                    .filter(|&&last| human.has(last))
                    .map_or(next - before, |&last| at(last) - next);
                rest.positions[finger[part] as usize] = next - along.normalize_or_zero() * next.distance(before) / 2.0;
            }
        }
        rest
    }

    fn place(&self, point: Vec3) -> Vec3 {
        (point - self.origin) * self.scale
    }
}
