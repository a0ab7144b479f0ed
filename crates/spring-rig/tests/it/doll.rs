//! Skeletons whose true joints are known, and the ways in which real files disguise them.

use std::collections::BTreeMap;

use fastrand::Rng;
use glam::{Quat, Vec3, vec3};
use spring_rig::{Bone, Hints, Joint, Skeleton, Transform};

/// Where the landmarks of a standing body's left half are.
pub struct Build(BTreeMap<&'static str, Vec3>);

impl Build {
    /// An adult in a T-pose, 1.75 m tall.
    pub fn adult() -> Build {
        Build::new([1.0; 5], 0.0)
    }

    /// An adult whose legs are this share of their length.
    pub fn stubby(legs: f32) -> Build {
        Build::new([legs, 1.0, 1.0, 1.0, 1.0], 0.0)
    }

    /// From lanky to stubby, with arms from level to hanging.
    pub fn random(rng: &mut Rng) -> Build {
        let ranges = [(0.55, 1.15), (0.75, 1.15), (0.85, 1.1), (0.85, 1.4), (0.9, 2.2)];
        Build::new(ranges.map(|(low, high)| between(rng, low, high)), between(rng, 0.0, 1.3))
    }

    fn new([legs, arms, trunk, width, skull]: [f32; 5], droop: f32) -> Build {
        let hips = 0.08 + 0.84 * legs;
        let spine = |height: f32| Vec3::Y * (hips + height * trunk);
        let shoulder = spine(0.5) + Vec3::X * 0.18 * width;
        let arm = |out: f32, ahead: f32| shoulder + Quat::from_rotation_z(-droop) * vec3(out, 0.0, ahead) * arms;
        let leg = |height: f32, ahead: f32| vec3(0.09 * width, height, ahead);
        Build(BTreeMap::from([
            ("floor", Vec3::ZERO),
            ("pelvis", spine(0.05)),
            ("torso", spine(0.15)),
            ("chest", spine(0.35)),
            ("neck", spine(0.55)),
            ("head", spine(0.64)),
            ("eye", spine(0.64) + vec3(0.03, 0.07, 0.08) * skull),
            ("crown", spine(0.64) + Vec3::Y * 0.19 * skull),
            ("collar", spine(0.48) + Vec3::X * 0.03),
            ("shoulder", shoulder),
            ("elbow", arm(0.29, -0.01)),
            ("wrist", arm(0.55, 0.0)),
            ("thumb", arm(0.62, 0.06)),
            ("knuckle", arm(0.64, 0.0)),
            ("tip", arm(0.73, 0.0)),
            ("hip", leg(hips, 0.0)),
            ("knee", leg(0.08 + 0.41 * legs, 0.01)),
            ("pole", leg(0.08 + 0.41 * legs, 0.6)),
            ("ankle", leg(0.08, 0.0)),
            ("heel", leg(0.0, -0.05)),
            ("ball", leg(0.02, 0.12)),
            ("toe", leg(0.0, 0.19)),
        ]))
    }

    pub fn at(&self, place: &str) -> Vec3 {
        place.split('~').map(|landmark| self.0[landmark]).reduce(Vec3::midpoint).unwrap()
    }
}

pub fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

pub fn any_rotation(rng: &mut Rng) -> Quat {
    Quat::from_array(std::array::from_fn(|_| between(rng, -1.0, 1.0))).normalize()
}

/// A bone in scene space.
#[derive(Clone)]
pub struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub at: Vec3,
    pub orientation: Quat,
    pub weight: f32,
    pub joint: Option<Joint>,
}

#[derive(Clone, Default)]
pub struct Doll {
    pub nodes: Vec<Node>,
}

/// The title and the chains of each skeleton in `conventions.txt`.
pub fn conventions() -> impl Iterator<Item = (&'static str, &'static str)> {
    sections(include_str!("conventions.txt"))
}

/// Those, and the ones in `odd_conventions.txt`.
pub fn all_conventions() -> impl Iterator<Item = (&'static str, &'static str)> {
    conventions().chain(sections(include_str!("odd_conventions.txt")))
}

fn sections(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split("\n[").skip(1).map(|section| section.split_once(']').unwrap())
}

impl Doll {
    pub fn new(convention: &str, build: &Build) -> Doll {
        let mut doll = Doll::default();
        doll.add(all_conventions().find(|(title, _)| *title == convention).unwrap().1, build);
        doll
    }

    /// Adds chains written as in `conventions.txt`. A parent may also be given as `=joint`.
    pub fn add(&mut self, chains: &str, build: &Build) {
        for line in chains.lines().filter(|line| !line.is_empty()) {
            for side in 0..if line.contains('{') { 2 } else { 1 } {
                let parts = line.split(['{', '}']).map(|part| part.split('|').nth(side).unwrap_or(part));
                self.add_chain(&parts.collect::<String>(), side, build);
            }
        }
    }

    fn add_chain(&mut self, line: &str, side: usize, build: &Build) {
        let joint =
            |place: &str| Joint::from_name(place).or(Joint::from_name(&format!("{}_{place}", ["left", "right"][side])));
        let (parent, chain) = line.split_once(" > ").unwrap();
        let mut parent = match parent.strip_prefix('=') {
            Some(place) => Some(self.node_of(joint(place).unwrap())),
            None => (!parent.is_empty()).then(|| self.nodes.iter().rposition(|node| node.name == parent).unwrap()),
        };
        for bone in chain.split(", ") {
            let (name, place) = bone.trim_end_matches('!').split_once(['=', '@']).unwrap();
            let joint = joint(place).filter(|_| bone.contains('='));
            let skin = if joint == Some(Joint::Head) { 900.0 } else { 100.0 };
            self.nodes.push(Node {
                name: name.to_owned(),
                parent: parent.replace(self.nodes.len()),
                at: build.at(place) * vec3([1.0, -1.0][side], 1.0, 1.0),
                orientation: Quat::IDENTITY,
                weight: if bone.ends_with('!') { 0.0 } else { skin },
                joint,
            });
        }
    }

    pub fn node_of(&self, joint: Joint) -> usize {
        self.nodes.iter().position(|node| node.joint == Some(joint)).unwrap()
    }

    /// Hair, a skirt, a tail, wings, something held, and controls.
    pub fn dress(&mut self, build: &Build, rng: &mut Rng) {
        let skinned = self.nodes.iter().any(|node| node.weight > 0.0);
        let mut strands = vec![("Tail", Joint::Pelvis, vec3(0.0, 0.0, -0.1), vec3(0.0, -0.05, -0.1), 7)];
        strands.push(("Sword", Joint::RightWrist, vec3(-0.08, 0.0, 0.0), Vec3::Z * 0.8, 2));
        for x in [1.0, -1.0] {
            strands.push(("Hair", Joint::Head, vec3(0.08 * x, 0.15, -0.05), vec3(0.02 * x, -0.12, -0.02), 6));
            for z in [0.1, 0.0, -0.1] {
                strands.push(("Skirt", Joint::Pelvis, vec3(0.13 * x, 0.0, z), vec3(0.03 * x, -0.11, 0.3 * z), 4));
            }
        }
        let worn = ["Tail", "Sword", "Hair", "Skirt"].map(|kind| rng.bool().then_some(kind));
        for (kind, joint, start, step, links) in strands.into_iter().filter(|strand| worn.contains(&Some(strand.0))) {
            let mut parent = self.node_of(joint);
            let start = self.nodes[parent].at + start;
            for link in 0..links {
                self.nodes.push(Node {
                    name: format!("{kind}_{}{link}", if start.x > 0.0 { 'L' } else { 'R' }),
                    parent: Some(std::mem::replace(&mut parent, self.nodes.len())),
                    at: start + step * link as f32,
                    orientation: Quat::IDENTITY,
                    weight: if skinned { 60.0 } else { 0.0 },
                    joint: None,
                });
            }
        }
        let extras = [
            " > Hand_IK.{L|R}@wrist!\n > Foot_IK.{L|R}@ankle!\n > Knee_Pole.{L|R}@pole!",
            "=elbow > Forearm_Twist.{L|R}@elbow~wrist!\n=hip > Thigh_Twist.{L|R}@hip~knee!",
            " > Head@floor!\n > Body@floor!\n > Hand.{L|R}@floor!\n > Camera@pole!",
        ];
        extras.into_iter().filter(|_| rng.bool()).for_each(|chains| self.add(chains, build));
    }

    /// Gives every bone axes of its own, and lists the bones in any order.
    pub fn jumble(&mut self, rng: &mut Rng) {
        let mut order: Vec<usize> = (0..self.nodes.len()).collect();
        rng.shuffle(&mut order);
        let moved = |old: usize| order.iter().position(|&other| other == old).unwrap();
        let node = |&old: &usize| {
            let node = self.nodes[old].clone();
            Node { parent: node.parent.map(moved), orientation: any_rotation(rng), ..node }
        };
        self.nodes = order.iter().map(node).collect();
    }

    /// Turns a joint, with every joint beyond it and all that hangs from them.
    pub fn turn(&mut self, joint: Joint, turn: Quat) {
        let pivot = self.nodes[self.node_of(joint)].at;
        let beyond = |other: Joint| std::iter::successors(Some(other), |j| j.parent()).any(|above| above == joint);
        for node in 0..self.nodes.len() {
            let mut lineage = std::iter::successors(Some(node), |&node| self.nodes[node].parent);
            if lineage.any(|above| self.nodes[above].joint.is_some_and(beyond)) {
                let node = &mut self.nodes[node];
                (node.at, node.orientation) = (pivot + turn * (node.at - pivot), turn * node.orientation);
            }
        }
    }

    /// The bones' local transforms, then those of one more bone, `stage`, that carries them all.
    pub fn pose(&self, stage: Transform) -> Vec<Transform> {
        let local = |node: &Node| {
            let parent = node.parent.map(|parent| &self.nodes[parent]);
            let (origin, inverse) = parent.map_or((Vec3::ZERO, Quat::IDENTITY), |p| (p.at, p.orientation.inverse()));
            Transform {
                rotation: (inverse * node.orientation).into(),
                ..Transform::at((inverse * (node.at - origin)).into())
            }
        };
        self.nodes.iter().map(local).chain([stage]).collect()
    }

    pub fn skeleton(&self, stage: Transform) -> Skeleton {
        let links = self.nodes.iter().map(|node| (node.name.clone(), node.parent.or(Some(self.nodes.len()))));
        let bones = links.chain([(String::new(), None)]).zip(self.pose(stage));
        Skeleton::new(bones.map(|((name, parent), rest)| Bone { name, parent, rest }).collect()).unwrap()
    }

    /// What a glTF file would give.
    pub fn hints(&self) -> Hints {
        let mut hints = Hints::default();
        hints.up = Some([0.0, 1.0, 0.0]);
        hints.skin_weights = self.nodes.iter().map(|node| node.weight).collect();
        hints
    }
}
