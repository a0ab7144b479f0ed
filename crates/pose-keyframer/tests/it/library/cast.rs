//! Characters that differ in all that a file is free to choose.

use std::f32::consts::{FRAC_PI_2, PI};
use std::path::Path;

use glam::{Mat3, Quat, Vec3};
use humanoid::HumanBone;
use pose_keyframer::{Part, Pose};
use rig_io::{Character, Format};
use serde_json::{Value, json};
use spring_rig::{Ball, Transform};

#[derive(Clone, Copy)]
struct Build {
    format: Format,
    /// Metres: thigh, shin, upper arm and forearm.
    limbs: [f32; 4],
    /// rad below level.
    arm_droop: f32,
    /// Scene units in a metre.
    unit: f32,
    /// Each bone has axes of its own, under a root that is Z-up.
    is_skewed: bool,
    has_fingers: bool,
}

const PLAIN: Build = Build {
    format: Format::Gltf,
    limbs: [0.42, 0.42, 0.28, 0.25],
    arm_droop: 0.0,
    unit: 1.0,
    is_skewed: false,
    has_fingers: true,
};

pub fn mannequin() -> Character {
    Character::open(Path::new("mannequin"), None).unwrap()
}

/// A VRM 0.x with long shins, a VRM 1.0 with long thighs, and a glTF in centimetres and an A-pose.
pub fn three_formats() -> [Character; 3] {
    [
        Build { format: Format::Vrm0, limbs: [0.3, 0.42, 0.22, 0.22], ..PLAIN },
        Build { format: Format::Vrm1, limbs: [0.5, 0.4, 0.34, 0.33], is_skewed: true, ..PLAIN },
        Build { arm_droop: 0.8, unit: 100.0, is_skewed: true, ..PLAIN },
    ]
    .map(Build::character)
}

pub fn everyone() -> Vec<Character> {
    [mannequin()].into_iter().chain(three_formats()).collect()
}

pub fn fingerless() -> Character {
    Build { has_fingers: false, ..PLAIN }.character()
}

pub fn standing(character: &Character) -> Vec<Transform> {
    character.rig().definition().standing.clone()
}

pub fn starter(name: &str) -> Pose {
    Pose::starters().into_iter().find(|pose| pose.name() == name).unwrap()
}

pub fn posed(character: &Character, pose: &Pose) -> Vec<Transform> {
    let mut posed = standing(character);
    pose.apply(character, Part::Whole, &mut posed);
    posed
}

/// To the left, above the floor and forward, in metres on a body 1.75 m tall.
fn on_body(character: &Character, point: Vec3) -> Vec3 {
    let rig = character.rig();
    (Mat3::from_cols_array_2d(&rig.axes()).transpose() * point - rig.floor() * Vec3::Y) * 1.75 / rig.height()
}

pub fn balls(character: &Character, pose: &[Transform]) -> [Vec3; 24] {
    character.rig().balls(pose).map(|ball| on_body(character, ball.into()))
}

pub fn ball(character: &Character, pose: &[Transform], ball: Ball) -> Vec3 {
    balls(character, pose)[ball as usize]
}

pub fn bone(character: &Character, pose: &[Transform], bone: HumanBone) -> Vec3 {
    let matrix = character.scene().skeleton.scene_matrices(pose)[character.bone(bone).unwrap()];
    on_body(character, Vec3::from_slice(&matrix[3]))
}

/// How far the ball that differs most is from its place in the other pose.
pub fn gap(character: &Character, a: &[Transform], b: &[Transform]) -> f32 {
    balls(character, a).iter().zip(balls(character, b)).map(|(a, b)| a.distance(b)).fold(0.0, f32::max)
}

impl Build {
    /// From its parent, for a bone of the trunk or the left side, facing +Z.
    fn offset(self, bone: HumanBone) -> Option<Vec3> {
        use HumanBone::*;
        let ([thigh, shin, upper_arm, forearm], droop) = (self.limbs, Quat::from_rotation_z(-self.arm_droop));
        let knuckle = |forward: f32| droop * Vec3::new(0.09, 0.0, forward);
        Some(match bone {
            _ if bone.is_finger() && !self.has_fingers => return None,
            Jaw | LeftEye => return None,
            Hips => Vec3::Y * (thigh + shin + 0.13),
            Spine | Chest | UpperChest | Neck | Head => Vec3::Y * 0.12,
            LeftUpperLeg => Vec3::new(0.09, -0.05, 0.0),
            LeftLowerLeg => Vec3::NEG_Y * thigh,
            LeftFoot => Vec3::NEG_Y * shin,
            LeftToes => Vec3::new(0.0, -0.07, 0.13),
            LeftShoulder => Vec3::new(0.03, 0.08, 0.0),
            LeftUpperArm => Vec3::X * 0.14,
            LeftLowerArm => droop * Vec3::X * upper_arm,
            LeftHand => droop * Vec3::X * forearm,
            LeftThumbMetacarpal | LeftThumbProximal | LeftThumbDistal => droop * Vec3::new(0.026, -0.004, 0.022),
            LeftIndexProximal => knuckle(0.03),
            LeftMiddleProximal => knuckle(0.01),
            LeftRingProximal => knuckle(-0.01),
            LeftLittleProximal => knuckle(-0.03),
            _ => droop * Vec3::X * 0.032,
        })
    }

    fn character(self) -> Character {
        let facing = Quat::from_rotation_y(if self.format == Format::Vrm0 { PI } else { 0.0 });
        let skew = |turn: Quat| if self.is_skewed { turn } else { Quat::IDENTITY };
        let mut turns = vec![skew(Quat::from_rotation_x(-FRAC_PI_2))];
        let mut nodes = vec![json!({ "name": "Armature", "rotation": turns[0].to_array() })];
        let mut named: Vec<(HumanBone, usize)> = Vec::new();
        for bone in HumanBone::ALL {
            let Some(offset) = self.offset(bone.min(bone.opposite())) else { continue };
            let offset = if bone > bone.opposite() { offset.with_x(-offset.x) } else { offset };
            let parent = named.iter().find(|(other, _)| Some(*other) == bone.parent()).map_or(0, |&(_, node)| node);
            let (node, inward) = (nodes.len(), turns[parent].inverse());
            turns.push(skew(Quat::from_euler(glam::EulerRot::XYZ, node as f32, 2.0 * node as f32, 0.5)));
            let (translation, rotation) = (inward * facing * offset * self.unit, (inward * turns[node]).normalize());
            nodes.push(
                json!({ "name": bone.name(), "translation": translation.to_array(), "rotation": rotation.to_array() }),
            );
            let siblings = nodes[parent]["children"].as_array().into_iter().flatten().cloned();
            nodes[parent]["children"] = siblings.chain([node.into()]).collect();
            named.push((bone, node));
        }
        let mut gltf = json!({ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": nodes });
        if self.format == Format::Vrm0 {
            let old = |name: &str| name.replace("ThumbProximal", "ThumbIntermediate").replace("Metacarpal", "Proximal");
            let bones: Value =
                named.iter().map(|(bone, node)| json!({ "bone": old(bone.name()), "node": node })).collect();
            gltf["extensions"] = json!({ "VRM": { "humanoid": { "humanBones": bones } } });
        } else if self.format == Format::Vrm1 {
            let bones: Value = named.iter().map(|(bone, node)| (bone.name(), json!({ "node": node }))).collect();
            gltf["extensions"] = json!({ "VRMC_vrm": { "specVersion": "1.0", "humanoid": { "humanBones": bones } } });
        }
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("character.gltf");
        std::fs::write(&file, gltf.to_string()).unwrap();
        let character = Character::open(&file, None).unwrap();
        assert_eq!(character.scene().format, self.format);
        character
    }
}
