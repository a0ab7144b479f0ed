//! The mannequin's bare skeleton, rebuilt as other riggers would have made it.

use glam::{Mat4, Quat, Vec3};
use humanoid::HumanBone;
use rig_io::Character;
use serde_json::{Value, json};
use spring_rig::Transform;

use crate::characters::MANNEQUIN;
use crate::model::Model;

#[derive(Clone)]
pub struct Doll {
    pub names: Vec<String>,
    pub parents: Vec<Option<usize>>,
    pub points: Vec<Vec3>,
    /// The node that all hangs from.
    pub armature: Value,
    /// Seeds a random frame for each bone.
    pub axes: Option<u64>,
}

impl Doll {
    pub fn new() -> Doll {
        let skeleton = &MANNEQUIN.scene().skeleton;
        let bones = &skeleton.bones()[..skeleton.bones().len() - MANNEQUIN.scene().instances.len()];
        Doll {
            names: bones.iter().map(|bone| bone.name.clone()).collect(),
            parents: bones.iter().map(|bone| bone.parent).collect(),
            points: (0..bones.len()).map(|node| origin(&MANNEQUIN, &skeleton.rest_pose(), node)).collect(),
            armature: json!({}),
            axes: None,
        }
    }

    /// One of each kind, each with its own bone axes.
    pub fn all() -> Vec<(&'static str, Character)> {
        let turned = json!({ "rotation": Quat::from_rotation_y(2.0).to_array(), "scale": [100, 100, 100] });
        let dolls = [
            ("A-pose", Doll::new().a_pose()),
            ("centimetres, turned", Doll { armature: turned, ..Doll::new() }),
            ("mirrored", Doll { armature: json!({ "scale": [-1, 1, 1] }), ..Doll::new() }),
            ("long spine", Doll::new().split("chest").split("chest").split("neck").split("head")),
            ("twist bones", Doll::new().split("left_wrist").split("right_wrist")),
            ("loose feet", Doll::new().loose_feet()),
            ("squat", Doll::new().squat()),
        ];
        let build = |(seed, (name, doll))| (name, Doll { axes: Some(seed), ..doll }.character());
        (0..).zip(dolls).map(build).collect()
    }

    pub fn node(&self, name: &str) -> usize {
        self.names.iter().position(|own| own == name).unwrap()
    }

    /// Moves a bone and all that it carries, given where each is from that bone.
    fn carry(&mut self, name: &str, motion: impl Fn(Vec3) -> Vec3) {
        let (top, parents) = (self.node(name), &self.parents);
        let pivot = self.points[top];
        for (node, point) in self.points.iter_mut().enumerate() {
            if std::iter::successors(Some(node), |&node| parents[node]).any(|above| above == top) {
                *point = pivot + motion(*point - pivot);
            }
        }
    }

    /// With the arms down by 50° and the elbows a little bent.
    pub fn a_pose(mut self) -> Doll {
        for (side, sign) in [("left", -1.0), ("right", 1.0)] {
            self.carry(&format!("{side}_elbow"), |point| Quat::from_rotation_y(0.3 * sign) * point);
            self.carry(&format!("{side}_shoulder"), |point| Quat::from_rotation_z(0.87 * sign) * point);
        }
        self
    }

    /// With short shins, wide hips and long feet.
    pub fn squat(mut self) -> Doll {
        for (side, sign) in [("left", 1.0), ("right", -1.0)] {
            self.carry(&format!("{side}_hip"), |point| point + Vec3::X * 0.06 * sign);
            self.carry(&format!("{side}_ankle"), |point| point * Vec3::new(1.0, 1.0, 1.3) + Vec3::Y * 0.2);
        }
        self.carry("pelvis", |point| point - Vec3::Y * 0.2);
        self
    }

    pub fn on_tiptoe(mut self, radians: f32) -> Doll {
        for foot in ["left_ankle", "right_ankle"] {
            self.carry(foot, |point| Quat::from_rotation_x(radians) * point);
        }
        self
    }

    pub fn loose_feet(mut self) -> Doll {
        for foot in ["left_ankle", "right_ankle"].map(|name| self.node(name)) {
            self.parents[foot] = None;
        }
        self
    }

    /// Puts one more bone half way between a bone and its parent.
    pub fn split(mut self, name: &str) -> Doll {
        let node = self.node(name);
        let parent = self.parents[node].replace(self.names.len()).unwrap();
        self.names.push(format!("extra{}", self.names.len()));
        self.parents.push(Some(parent));
        self.points.push(self.points[parent].midpoint(self.points[node]));
        self
    }

    /// Adds a bone at `point`, and hangs `adopted` from it.
    pub fn with_bone(mut self, name: &str, parent: &str, point: Vec3, adopted: &[&str]) -> Doll {
        for child in adopted {
            let child = self.node(child);
            self.parents[child] = Some(self.names.len());
        }
        self.parents.push(Some(self.node(parent)));
        self.names.push(name.to_owned());
        self.points.push(point);
        self
    }

    pub fn renamed(mut self, rename: impl Fn(&str) -> String) -> Doll {
        self.names = self.names.iter().map(|name| rename(name)).collect();
        self
    }

    pub fn model(&self) -> Model {
        let mut random = self.axes.map(fastrand::Rng::with_seed);
        let frames: Vec<Quat> =
            self.points.iter().map(|_| random.as_mut().map_or(Quat::IDENTITY, |r| turn(r, 3.0))).collect();
        let children = |parent| Vec::from_iter((0..self.parents.len()).filter(|&node| self.parents[node] == parent));
        let node = |node: usize| {
            let (frame, point) =
                self.parents[node].map_or((Quat::IDENTITY, Vec3::ZERO), |p| (frames[p], self.points[p]));
            json!({
                "name": self.names[node],
                "translation": (frame.inverse() * (self.points[node] - point)).to_array(),
                "rotation": (frame.inverse() * frames[node]).to_array(),
                "children": children(Some(node)),
            })
        };
        let mut armature = self.armature.clone();
        armature["children"] = json!(children(None));
        let nodes: Vec<Value> = (0..self.names.len()).map(node).chain([armature]).collect();
        Model { json: json!({ "asset": { "version": "2.0" }, "nodes": nodes }), binary: Vec::new() }
    }

    pub fn character(&self) -> Character {
        Character::new(self.model().read(), None).unwrap()
    }
}

/// By up to `most` radians about each axis.
pub fn turn(random: &mut fastrand::Rng, most: f32) -> Quat {
    Quat::from_scaled_axis(Vec3::from_array([(); 3].map(|()| most * (2.0 * random.f32() - 1.0))))
}

pub fn origin(character: &Character, pose: &[Transform], node: usize) -> Vec3 {
    Mat4::from_cols_array_2d(&character.scene().skeleton.scene_matrices(pose)[node]).w_axis.truncate()
}

/// Where each bone of the limbs and of a finger points, on body axes. It uses nothing but the nodes' places.
pub fn directions(character: &Character, pose: &[Transform]) -> Vec<Vec3> {
    use HumanBone::*;
    let left = [LeftUpperArm, LeftLowerArm, LeftUpperLeg, LeftLowerLeg, LeftIndexProximal];
    let ends = [LeftLowerArm, LeftHand, LeftLowerLeg, LeftFoot, LeftIndexIntermediate];
    let pairs = left.into_iter().zip(ends).flat_map(|(a, b)| [[a, b], [a.opposite(), b.opposite()]]);
    let direction = |pair: [HumanBone; 2]| {
        let [start, end] = pair.map(|bone| origin(character, pose, character.bone(bone).unwrap()));
        Vec3::from(character.rig().axes().map(|axis| (end - start).dot(axis.into()))).normalize()
    };
    pairs.map(direction).collect()
}

/// The widest angle between two lists of directions, in degrees.
pub fn widest(a: &[Vec3], b: &[Vec3]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a.cross(*b).length().atan2(a.dot(*b)).to_degrees()).fold(0.0, f32::max)
}

pub fn degrees_apart(a: [f32; 4], b: [f32; 4]) -> f32 {
    2.0 * (Quat::from_array(a).inverse() * Quat::from_array(b)).xyz().length().min(1.0).asin().to_degrees()
}
