//! A character as the solver sees it: built once, then shared.

mod check;
mod measure;
pub(crate) mod plan;

use std::sync::Arc;

use glam::{Mat4, Quat, Vec3, Vec4};

pub use check::RigError;

use crate::definition::RigDef;
use crate::joint::{BALLS, Ball, Joint};
use crate::skeleton::{Skeleton, Transform};
use measure::Measures;
use plan::Plan;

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
}

impl Rig {
    /// Checks the definition and measures the character.
    pub fn new(definition: &RigDef) -> Result<Rig, RigError> {
        check::check(definition)?;
        let right_handed = if definition.left_handed { &definition.reflected() } else { definition };
        let standing = right_handed.skeleton.matrices(&right_handed.standing);
        let pivots = plan::second_pivots(right_handed, &standing);
        let mut measures = Measures::take(right_handed, &standing, &pivots)?;
        if definition.left_handed {
            measures.handedness = -1.0;
            measures.sites.iter_mut().for_each(|site| site.offset = -site.offset);
        }
        let plan = Plan::new(right_handed, &standing, &pivots, &measures);
        Ok(Rig(Arc::new(Built { definition: definition.clone(), measures, plan })))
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
        [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| (self.to_body().inverse() * axis * self.handedness()).into())
    }

    /// Where a ball is in scene space.
    pub fn ball(&self, pose: &[Transform], ball: Ball) -> [f32; 3] {
        let site = self.0.measures.sites[ball as usize];
        let skeleton = &self.0.definition.skeleton;
        let chain = std::iter::once(site.bone).chain(skeleton.ancestors(site.bone));
        chain.fold(site.offset, |point, bone| pose[bone].matrix().transform_point3(point)).into()
    }

    /// Where every ball is in scene space, in the order of [`Ball::ALL`].
    pub fn balls(&self, pose: &[Transform]) -> [[f32; 3]; BALLS] {
        Ball::ALL.map(|ball| self.ball(pose, ball))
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

    /// 1, or −1 in a left-handed scene.
    pub(crate) fn handedness(&self) -> f32 {
        self.0.measures.handedness
    }

    /// Turns scene axes, times the handedness, into body axes: +X left, +Y up, +Z forward.
    pub(crate) fn to_body(&self) -> Quat {
        self.0.measures.to_body
    }

    /// A bone's orientation times this is its joint's anatomical frame.
    fn to_anatomy(&self, joint: Joint) -> Quat {
        self.0.measures.to_anatomy[joint as usize]
    }

    pub(crate) fn plan(&self) -> &Plan {
        &self.0.plan
    }
}

/// The product of the rotations from the root down to a bone.
fn orientation(skeleton: &Skeleton, pose: &[Transform], bone: usize) -> Quat {
    let chain = std::iter::once(bone).chain(skeleton.ancestors(bone));
    let rotation = |bone: usize| {
        let flip =
            flip(skeleton.bones()[bone].rest.scale).map_or(Quat::IDENTITY, |axis| Quat::from_vec4(Vec4::AXES[axis]));
        Quat::from_array(pose[bone].rotation).normalize() * flip
    };
    chain.fold(Quat::IDENTITY, |below, bone| rotation(bone) * below).normalize()
}

/// The axis of the half turn hidden in a scale of mixed signs. What is left, a sign on all three axes, commutes with every
/// rotation, so mirrored skeletons need no other care.
fn flip(scale: [f32; 3]) -> Option<usize> {
    let [x, y, z] = scale.map(f32::is_sign_negative);
    [y == z, x == z, x == y].iter().position(|&others_agree| others_agree).filter(|_| x != y || y != z)
}

fn origin(matrix: &Mat4) -> Vec3 {
    matrix.w_axis.truncate()
}
