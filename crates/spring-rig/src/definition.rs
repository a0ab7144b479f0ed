//! The plain description from which a rig is built.

use std::ops::{Index, IndexMut};

use crate::capsule::Capsule;
use crate::joint::{JOINTS, Joint, TIPS};
use crate::skeleton::{Skeleton, Transform, reflected, reflected_pose};

/// Which of the host's bones each joint turns: `map[Joint::Head] = Some(12)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BoneMap([Option<usize>; JOINTS]);

impl BoneMap {
    /// Every joint that has a bone, with that bone, parents first.
    pub fn mapped(&self) -> impl Iterator<Item = (Joint, usize)> {
        Joint::ALL.into_iter().zip(&self.0).filter_map(|(joint, &bone)| Some((joint, bone?)))
    }

    /// The joint that turns a bone.
    pub fn joint_of(&self, bone: usize) -> Option<Joint> {
        self.mapped().find(|&(_, own)| own == bone).map(|(joint, _)| joint)
    }
}

impl Index<Joint> for BoneMap {
    type Output = Option<usize>;

    fn index(&self, joint: Joint) -> &Option<usize> {
        &self.0[joint as usize]
    }
}

impl IndexMut<Joint> for BoneMap {
    fn index_mut(&mut self, joint: Joint) -> &mut Option<usize> {
        &mut self.0[joint as usize]
    }
}

/// A bone that goes with a part of the body without hanging from it, as one does that a rigger's constraint moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Follower {
    /// It keeps the place and the turn that the base pose gives it from its leader.
    pub bone: usize,
    /// A joint's bone, or one between two joints.
    pub leader: usize,
}

/// All that the solver needs to know about a character. Points and lengths are in scene space.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RigDef {
    /// The host's bones.
    pub skeleton: Skeleton,
    /// Only [optional](Joint::is_optional) joints may be left out.
    pub map: BoneMap,
    /// A pose in which the character stands upright on flat feet, with its arms anywhere from level to hanging.
    /// Joint limits and the directions in which hinges bend are measured from it.
    pub standing: Vec<Transform>,
    /// The direction from the feet to the head when standing.
    pub up: [f32; 3],
    /// Where each of [`Ball::TIPS`](crate::Ball::TIPS) is when standing. `None` estimates it from the proportions.
    pub tips: [Option<[f32; 3]>; TIPS],
    /// How far along `up` the soles are when standing. `None` takes the lower toe.
    pub floor: Option<f32>,
    /// The shape of each [solid](Joint::is_solid) joint's part when standing, in the order of [`Joint::ALL`]. `None`
    /// estimates it from the proportions. The pelvis's and the chest's lie across; leave no slot between them.
    pub capsules: [Option<Capsule>; JOINTS],
    /// The other bones that a step moves, so that their skin stays on the body.
    pub followers: Vec<Follower>,
    /// Whether the scene's axes are left-handed, as in Unity and Unreal.
    pub left_handed: bool,
}

impl RigDef {
    /// A character that stands in its rest pose, with +Y up.
    pub fn new(skeleton: Skeleton, map: BoneMap) -> RigDef {
        let (standing, up) = (skeleton.rest_pose(), [0.0, 1.0, 0.0]);
        RigDef {
            standing,
            skeleton,
            map,
            up,
            tips: [None; TIPS],
            floor: None,
            capsules: [None; JOINTS],
            followers: Vec::new(),
            left_handed: false,
        }
    }

    /// The same character in a scene of the other handedness.
    pub(crate) fn reflected(&self) -> RigDef {
        RigDef {
            skeleton: self.skeleton.reflected(),
            standing: reflected_pose(&self.standing),
            up: reflected(self.up),
            tips: self.tips.map(|tip| tip.map(reflected)),
            capsules: self.capsules.map(|given| given.map(|it| Capsule { ends: it.ends.map(reflected), ..it })),
            followers: self.followers.clone(),
            left_handed: !self.left_handed,
            ..*self
        }
    }
}
