//! Poses that mean the same on every character.

mod bone;
mod fingers;
mod flat_foot;
mod hand;
mod links;
mod map;
mod pelvis;
mod t_pose;
mod tree;
pub(crate) mod twist;

use std::ops::{Index, IndexMut};

use glam::{Quat, Vec3};
use spring_rig::kinematics::{self, matrix, orientation};
use spring_rig::{Rig, Transform};

pub(crate) use bone::BONES;
pub use bone::HumanBone;
pub use hand::HandShape;
use links::{Drive, Link, Tether};
use pelvis::Pelvis;
pub use t_pose::TPose;
pub use t_pose::arc;
use tree::{Axes, Tree};

use crate::clip::unit;
use crate::{Humanoid, ModelDef};

/// A pose apart from any skeleton. The default is the T-pose: facing +Z, legs straight down, arms along X, palms
/// down, fingers straight, and thumbs level at 45° forward.
///
/// `pose[bone]` is VRM's normalised rotation, `xyzw`: what the bone's local rotation would be in a skeleton that rests
/// in that T-pose with no bone turned. So its axes are +X left, +Y up and +Z forward.
#[derive(Clone, Debug, PartialEq)]
pub struct HumanPose {
    rotations: [[f32; 4]; BONES],
    /// How far the point between the hip joints is from its place in the T-pose: left, up and forward, in lengths of
    /// the leg from hip to ankle.
    pub hips: [f32; 3],
}

impl Default for HumanPose {
    fn default() -> HumanPose {
        HumanPose { rotations: [Quat::IDENTITY.into(); BONES], hips: [0.0; 3] }
    }
}

impl Index<HumanBone> for HumanPose {
    type Output = [f32; 4];

    fn index(&self, bone: HumanBone) -> &[f32; 4] {
        &self.rotations[bone as usize]
    }
}

impl IndexMut<HumanBone> for HumanPose {
    fn index_mut(&mut self, bone: HumanBone) -> &mut [f32; 4] {
        &mut self.rotations[bone as usize]
    }
}

/// For each bone, how it has turned from the T-pose, on body axes and with all its parents' turns.
pub type Turns = [Quat; BONES];

/// For each bone, its node.
pub(crate) type Nodes = [Option<usize>; BONES];

impl HumanPose {
    /// How each bone has turned in all.
    pub fn turns(&self) -> Turns {
        let mut turns = [Quat::IDENTITY; BONES];
        for bone in HumanBone::ALL {
            let above = bone.parent().map_or(Quat::IDENTITY, |parent| turns[parent as usize]);
            turns[bone as usize] = (above * unit(&self[bone])).normalize();
        }
        turns
    }

    pub(crate) fn of_turns(turns: &Turns, hips: Vec3) -> HumanPose {
        let local = |bone: HumanBone| {
            let above = bone.parent().map_or(Quat::IDENTITY, |parent| turns[parent as usize]);
            let rotation = (above.inverse() * turns[bone as usize]).normalize();
            if rotation.w < 0.0 { -rotation } else { rotation }.into()
        };
        HumanPose { rotations: HumanBone::ALL.map(local), hips: hips.into() }
    }
}

/// A turn on body axes, as a mirror between left and right shows it.
pub fn mirrored(turn: Quat) -> Quat {
    Quat::from_xyzw(turn.x, -turn.y, -turn.z, turn.w)
}

/// How one skeleton stands for the humanoid's bones.
#[derive(Debug)]
pub(crate) struct Mapping {
    nodes: Nodes,
    t_pose: TPose,
    to_body: Axes,
    pelvis: Pelvis,
    /// The nodes that a pose turns, parents first.
    links: Vec<Link>,
    /// Those, and the nodes between them.
    written: Vec<usize>,
    tethers: Vec<Tether>,
}

impl Mapping {
    pub fn new(model: &ModelDef, rig: &Rig) -> Mapping {
        let tree = Tree::new(model, rig);
        let nodes = map::find(&tree);
        let t_pose = TPose::new(&tree, &nodes);
        let (links, tethers, written) = links::plan(&tree, &nodes, &t_pose);
        let pelvis = Pelvis::of(&tree, &nodes);
        Mapping { nodes, t_pose, to_body: tree.to_body, pelvis, links, written, tethers }
    }
}

/// Points are in scene units, on body axes: the standing character's left, up and forward.
impl Humanoid {
    /// The node of a bone, if the character has it. Fingers, toes, eyes, the jaw and the upper chest come from a VRM's
    /// own map, or else from names and shape. Where the puppet's chest is the top of a long spine, it is the upper chest
    /// here.
    pub fn bone(&self, bone: HumanBone) -> Option<usize> {
        self.mapping.nodes[bone as usize]
    }

    /// Whether the character has the bone.
    pub fn has(&self, bone: HumanBone) -> bool {
        self.bone(bone).is_some()
    }

    /// How it would stand in the default [`HumanPose`].
    pub fn t_pose(&self) -> &TPose {
        &self.mapping.t_pose
    }

    /// Where a bone is. One that the character lacks is where its parent is.
    pub fn position(&self, pose: &[Transform], bone: HumanBone) -> Vec3 {
        self.point(pose, self.node(bone), Vec3::ZERO)
    }

    /// Moves a bone along body axes, with what hangs from it, and turns nothing.
    pub fn shift(&self, pose: &mut [Transform], bone: HumanBone, by: Vec3) {
        let point = self.mapping.to_body.inverse() * (self.position(pose, bone) + by);
        kinematics::place(self.skeleton(), pose, self.node(bone), point);
    }

    /// A bone's node or, if the character lacks it, the nearest one's toward the hips.
    pub(crate) fn node(&self, bone: HumanBone) -> usize {
        bone.toward_hips().find_map(|bone| self.bone(bone)).unwrap_or_default()
    }

    /// Where a point of a node's own space is.
    pub(crate) fn point(&self, pose: &[Transform], node: usize, local: Vec3) -> Vec3 {
        self.mapping.to_body * kinematics::point(self.skeleton(), pose, node, local)
    }

    /// The inverse of [`Humanoid::point`].
    pub(crate) fn in_node(&self, pose: &[Transform], node: usize, point: Vec3) -> Vec3 {
        matrix(self.skeleton(), pose, node).inverse().transform_point3(self.mapping.to_body.inverse() * point)
    }

    pub(crate) fn on_body_axes(&self, in_scene: [f32; 3]) -> Vec3 {
        self.mapping.to_body * Vec3::from(in_scene)
    }

    /// Turns the axes of a node's parent into the body's, with the rig standing.
    pub(crate) fn parent_axes(&self, node: usize) -> Quat {
        let turn = |parent: usize| orientation(self.skeleton(), self.standing(), parent);
        self.mapping.to_body * self.skeleton().parent(node).map_or(Quat::IDENTITY, turn)
    }

    /// The nodes that [`Humanoid::from_human`] may change.
    pub(crate) fn written(&self) -> &[usize] {
        &self.mapping.written
    }

    /// The pose in terms that any character can take. A bone that this one lacks is not turned, except that a missing
    /// finger copies its neighbour.
    ///
    /// # Panics
    /// If `pose` is shorter than the skeleton.
    pub fn to_human(&self, pose: &[Transform]) -> HumanPose {
        let skeleton = self.skeleton();
        let mut turns = [Quat::IDENTITY; BONES];
        for bone in HumanBone::ALL {
            turns[bone as usize] = match self.bone(bone) {
                Some(node) => {
                    let now = self.mapping.to_body * orientation(skeleton, pose, node);
                    now * self.t_pose().orientations[bone as usize].inverse()
                }
                None => bone.parent().map_or(Quat::IDENTITY, |parent| turns[parent as usize]),
            };
        }
        // A clip may shift a knee or a loose foot. What shows is where a bone points, whatever its rotation says.
        for [bone, end] in HumanBone::LIMBS.into_iter().flat_map(|[root, middle, end]| [[root, middle], [middle, end]])
        {
            let straight = self.t_pose().positions[end as usize] - self.t_pose().positions[bone as usize];
            let turn = &mut turns[bone as usize];
            *turn = arc(*turn * straight, self.position(pose, end) - self.position(pose, bone)) * *turn;
        }
        let [left, right] = [0, 1].map(|side| self.position(pose, HumanBone::LeftUpperLeg.on(side)));
        let turn_of = |node| self.mapping.to_body * orientation(skeleton, pose, node);
        turns[HumanBone::Hips as usize] =
            self.mapping.pelvis.turn(turns[HumanBone::Hips as usize], turn_of, left - right);
        let mut human = HumanPose::of_turns(&turns, (left.midpoint(right) - self.t_pose().seat()) / self.t_pose().leg);
        for side in 0..2 {
            // A hand of three fingers makes a fist on one of four.
            for pair in HumanBone::fingers(side)[1..].windows(2).filter(|pair| !self.has(pair[1][0])) {
                (0..3).for_each(|part| human[pair[1][part]] = human[pair[0][part]]);
            }
        }
        human
    }

    /// Writes the humanoid's bones, and those between them, into `pose`. Hair, props and roots are left as they are.
    ///
    /// # Panics
    /// If `pose` is shorter than the skeleton.
    pub fn from_human(&self, human: &HumanPose, pose: &mut [Transform]) {
        self.write_turns(&human.turns(), self.t_pose().seat() + Vec3::from(human.hips) * self.t_pose().leg, &[], pose);
    }

    /// [`Humanoid::from_human`], over the standing pose.
    pub fn posed(&self, human: &HumanPose) -> Vec<Transform> {
        let mut pose = self.standing().to_vec();
        self.from_human(human, &mut pose);
        pose
    }

    /// The twists that bones of a forearm, a long spine or a long neck have a share of, each within half a turn.
    pub(crate) fn twists(&self, turns: &Turns) -> impl Iterator<Item = f32> {
        self.mapping.links.iter().filter_map(|link| link.drive.twist(turns))
    }

    /// `seat` is where the point between the hip joints is to be. `twists` is empty, or has about what
    /// [`Humanoid::twists`] would give if it counted whole turns.
    pub(crate) fn write_turns(&self, turns: &Turns, seat: Vec3, twists: &[f32], pose: &mut [Transform]) {
        let (skeleton, to_scene) = (self.skeleton(), self.mapping.to_body.inverse());
        self.mapping.written.iter().for_each(|&node| pose[node] = self.standing()[node]);
        let mut twists = twists.iter().copied();
        for link in &self.mapping.links {
            let near = if matches!(link.drive, Drive::Whole(_)) { None } else { twists.next() };
            let turn = link.drive.turn(turns, near.unwrap_or(0.0));
            kinematics::orient(skeleton, pose, link.node, to_scene * turn * link.orientation);
        }
        let (hips, t_pose) = (HumanBone::Hips as usize, self.t_pose());
        let hips_at = seat + turns[hips] * (t_pose.positions[hips] - t_pose.seat());
        kinematics::place(skeleton, pose, self.bone(HumanBone::Hips).unwrap_or_default(), to_scene * hips_at);
        for &Tether { node, carrier, offset } in &self.mapping.tethers {
            kinematics::place(skeleton, pose, node, matrix(skeleton, pose, carrier).transform_point3(offset));
        }
        self.rig().carry_followers(self.standing(), pose);
    }
}
