//! What a definition must satisfy.

use glam::Vec3;

use crate::capsule::Capsule;
use crate::checks::ensure;
use crate::definition::RigDef;
use crate::joint::Joint;

/// Why a definition does not make a rig.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum RigError {
    #[error("no bone is given for {joint}, which a humanoid needs")]
    MissingJoint { joint: Joint },
    #[error("{joint} is given bone {bone}, but the skeleton has only {bones} bones")]
    UnknownBone { joint: Joint, bone: usize, bones: usize },
    #[error("{first} and {second} are given the same bone; each joint needs its own")]
    SharedBone { first: Joint, second: Joint },
    #[error("the bone of {joint} carries the bone of {parent}; it should be the other way round")]
    Reversed { joint: Joint, parent: Joint },
    #[error("the standing pose has {given} transforms for {bones} bones")]
    StandingLength { given: usize, bones: usize },
    #[error("the standing transform of bone {bone} is not finite, or has a zero rotation")]
    BadStanding { bone: usize },
    #[error("the up direction, the floor and the tips must be finite, and up must not be zero")]
    BadMeasure,
    #[error("the capsule of {joint} must be finite, with a radius above zero")]
    BadCapsule { joint: Joint },
    #[error("a follower or its leader is bone {bone}, but the skeleton has only {bones} bones")]
    UnknownFollower { bone: usize, bones: usize },
    #[error("the bone of {joint} is scaled to nothing in the standing pose")]
    Collapsed { joint: Joint },
    #[error("{first} and {second} are in the same place in the standing pose")]
    Coincident { first: Joint, second: Joint },
    #[error("the head is not above the feet in the standing pose; check the up direction and the bone map")]
    NotUpright,
}

pub(super) fn check(definition: &RigDef) -> Result<(), RigError> {
    let RigDef { skeleton, standing, up, tips, floor, .. } = definition;
    let bones = skeleton.bones().len();
    ensure(standing.len() == bones, RigError::StandingLength { given: standing.len(), bones })?;
    if let Some(bone) = standing.iter().position(|transform| !transform.is_sound()) {
        return Err(RigError::BadStanding { bone });
    }
    let finite = tips.iter().flatten().flatten().chain(floor).all(|number| number.is_finite());
    ensure(finite && Vec3::from(*up).try_normalize().is_some(), RigError::BadMeasure)?;
    let is_sound =
        |it: Capsule| it.radius > 0.0 && it.ends.as_flattened().iter().chain([&it.radius]).all(|n| n.is_finite());
    if let Some(joint) = Joint::ALL.into_iter().find(|&joint| !definition.capsules[joint as usize].is_none_or(is_sound))
    {
        return Err(RigError::BadCapsule { joint });
    }
    if let Some(bone) = definition.followers.iter().flat_map(|it| [it.bone, it.leader]).find(|&bone| bone >= bones) {
        return Err(RigError::UnknownFollower { bone, bones });
    }
    Joint::ALL.into_iter().try_for_each(|joint| check_joint(definition, joint))
}

/// Joints are checked parents first, so those before `joint` are known to be sound.
fn check_joint(RigDef { skeleton, map, .. }: &RigDef, joint: Joint) -> Result<(), RigError> {
    let Some(bone) = map[joint] else {
        return if joint.is_optional() { Ok(()) } else { Err(RigError::MissingJoint { joint }) };
    };
    let bones = skeleton.bones().len();
    ensure(bone < bones, RigError::UnknownBone { joint, bone, bones })?;
    if let Some(&first) = Joint::ALL[..joint as usize].iter().find(|&&other| map[other] == Some(bone)) {
        return Err(RigError::SharedBone { first, second: joint });
    }
    let carries = |parent: &Joint| map[*parent].is_some_and(|above| skeleton.carries(bone, above));
    match joint.lineage().skip(1).find(carries) {
        Some(parent) => Err(RigError::Reversed { joint, parent }),
        None => Ok(()),
    }
}
