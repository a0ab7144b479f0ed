//! A character as the solver sees it: built once, then shared.

mod capsule_fit;
mod check;
pub(crate) mod followers;
mod measure;
pub(crate) mod plan;

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

pub use check::RigError;

use crate::capsule::Capsule;
use crate::definition::RigDef;
use crate::joint::{BALLS, Ball, JOINTS, Joint};
use crate::kinematics::{orientation, origin};
use crate::skeleton::Transform;
use capsule_fit::FittedCapsule;
use followers::Followers;
use measure::Measures;
use plan::{Plan, Read, SLOTS};

/// What never changes about a character. Clones share it, and so do all its puppets.
///
/// The methods that take a pose panic if it is shorter than the skeleton.
#[derive(Clone, Debug)]
pub struct Rig(Arc<Built>);

#[derive(Debug)]
struct Built {
    definition: RigDef,
    measures: Measures,
    plan: Plan,
    followers: Followers,
}

impl Rig {
    /// Checks the definition and measures the character.
    pub fn new(definition: &RigDef) -> Result<Rig, RigError> {
        check::check(definition)?;
        let right_handed = if definition.left_handed { &definition.reflected() } else { definition };
        let standing = right_handed.skeleton.matrices(&right_handed.standing);
        let mut measures = Measures::take(right_handed, &standing)?;
        if definition.left_handed {
            measures.sites.iter_mut().for_each(|site| site.offset = -site.offset);
            measures.capsules.iter_mut().flat_map(|capsules| &mut capsules.ends).for_each(|end| *end = -*end);
        }
        let plan = Plan::new(right_handed, &standing, &measures, definition.left_handed);
        let followers = Followers::new(&definition.skeleton, &definition.map, &definition.followers);
        crate::step::reserve_lone_workspace();
        Ok(Rig(Arc::new(Built { definition: definition.clone(), measures, plan, followers })))
    }

    /// What the rig was built from.
    pub fn definition(&self) -> &RigDef {
        &self.0.definition
    }

    /// From the floor to the top of the head, standing, in scene units.
    pub fn height(&self) -> f32 {
        self.0.measures.height
    }

    /// How far along the up axis the soles are, standing.
    pub fn floor(&self) -> f32 {
        self.0.measures.floor
    }

    /// The standing character's left, up and forward directions in scene space.
    pub fn axes(&self) -> [[f32; 3]; 3] {
        [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| self.on_scene_axes(axis).into())
    }

    /// Where a ball is in scene space.
    pub fn ball(&self, pose: &[Transform], ball: Ball) -> [f32; 3] {
        self.balls(pose)[ball as usize]
    }

    /// Where every ball is in scene space, in the order of [`Ball::ALL`].
    pub fn balls(&self, pose: &[Transform]) -> [[f32; 3]; BALLS] {
        let mut balls = [[0.0; 3]; BALLS];
        self.walk(pose, |read, bone| {
            for &(ball, _) in read.points.iter().filter(|point| point.0 < BALLS) {
                balls[ball] = bone.transform_point3(self.0.measures.sites[ball].offset).into();
            }
        });
        balls
    }

    /// Where each [solid](Joint::is_solid) joint's capsule is in scene space, in the order of [`Joint::ALL`].
    pub fn capsules(&self, pose: &[Transform]) -> [Option<Capsule>; JOINTS] {
        let mut capsules = [None; JOINTS];
        self.walk(pose, |read, bone| {
            for &joint in read.frames.iter().filter(|&&joint| Joint::ALL[joint].is_solid()) {
                let FittedCapsule { ends, radius, .. } = self.0.measures.capsules[joint];
                capsules[joint] = Some(Capsule { ends: ends.map(|end| bone.transform_point3(end).into()), radius });
            }
        });
        capsules
    }

    /// Puts each [follower](RigDef::followers) of `pose` where it is from its leader in `from`. A step does this itself.
    #[inline]
    pub fn carry_followers(&self, from: &[Transform], pose: &mut [Transform]) {
        if !self.0.followers.is_empty() {
            self.0.followers.carry(&self.0.definition.skeleton, from, pose);
        }
    }

    /// The bones that [`Rig::carry_followers`] may change.
    pub fn carried_bones(&self) -> impl Iterator<Item = usize> {
        self.0.followers.bones()
    }

    /// Visits the bones that a step reads, each with its scene matrix.
    fn walk(&self, pose: &[Transform], mut visit: impl FnMut(&Read, &Affine3A)) {
        let mut slots = [Affine3A::IDENTITY; SLOTS];
        self.plan().prefetch(pose);
        for (read, &bone) in self.plan().layout.reads.iter().zip(&self.plan().read_bones) {
            let local = pose[bone].affine();
            slots[read.slot] = read.parent_slot.map_or(local, |parent| slots[parent] * local);
            visit(read, &slots[read.slot]);
        }
    }

    /// The scene orientation of a joint's bone: of the upper one where two share its bend, and of the bone that
    /// carries it where it has none.
    pub fn orientation(&self, pose: &[Transform], joint: Joint) -> [f32; 4] {
        orientation(&self.0.definition.skeleton, pose, self.0.measures.turned_bones[joint as usize]).into()
    }

    /// The scene directions about which a joint twists (shakes), flexes (nods) and bends sideways (waggles).
    pub fn joint_axes(&self, pose: &[Transform], joint: Joint) -> [[f32; 3]; 3] {
        let frame = Quat::from_array(self.orientation(pose, joint)) * self.to_anatomy(joint);
        [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| (frame * axis).into())
    }

    /// A direction in scene space, on body axes.
    pub(crate) fn on_body_axes(&self, vector: [f32; 3]) -> Vec3 {
        self.to_body() * Vec3::from(vector) * self.handedness()
    }

    pub(crate) fn on_scene_axes(&self, vector: Vec3) -> Vec3 {
        self.to_body().inverse() * vector * self.handedness()
    }

    /// The solver's metres in one scene unit.
    pub(crate) fn scale(&self) -> f32 {
        self.plan().proportions.scale.abs()
    }

    /// 1, or −1 in a left-handed scene.
    fn handedness(&self) -> f32 {
        self.plan().proportions.scale.signum()
    }

    /// Turns scene axes, times the handedness, into body axes: +X left, +Y up, +Z forward.
    pub(crate) fn to_body(&self) -> Quat {
        self.0.measures.to_body
    }

    /// A bone's orientation times this is its joint's anatomical frame.
    #[inline]
    pub(crate) fn to_anatomy(&self, joint: Joint) -> Quat {
        self.0.measures.to_anatomy[joint as usize]
    }

    /// One of the solver's points, in its bone's frame.
    #[inline]
    pub(crate) fn site(&self, point: usize) -> Vec3 {
        self.0.measures.sites[point].offset
    }

    pub(crate) fn plan(&self) -> &Plan {
        &self.0.plan
    }
}
