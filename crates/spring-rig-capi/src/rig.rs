//! Building a rig, and what it can say about a pose.

use std::ffi::{CString, c_char};
use std::sync::OnceLock;

use humanoid::Humanoid;
use spring_rig::{Capsule, Refusal, Rig, RigDef};

use crate::definition::{SrRigDef, SrTransform, bone_code};
use crate::enums::{BallCode, JointCode, ball_of, joint_of};
use crate::handle::{Handle, ask, free, make, read};
use crate::model::Listing;
use crate::pointers::{give_all, pose_of};
use crate::status::SrStatus::{self, SrBadCount, SrBadNumber, SrNotHumanoid};
use crate::status::{Outcome, c_text};

/// What never changes about a character. All its puppets share it.
pub struct SrRig {
    pub(crate) rig: Rig,
    warnings: CString,
    /// The host's names for its morph targets.
    morph_targets: Vec<String>,
    /// These are made when they are first wanted, so a program that uses only the solver links neither.
    pub(crate) humanoid: OnceLock<Humanoid>,
    pub(crate) listing: OnceLock<Listing>,
}

impl Handle for SrRig {
    const NAME: &str = "rig";
}

impl SrRig {
    pub(crate) fn new(rig: Rig, warnings: &[String], morph_targets: Vec<String>) -> SrRig {
        let warnings = c_text(&warnings.join("\n"));
        SrRig { rig, warnings, morph_targets, humanoid: OnceLock::new(), listing: OnceLock::new() }
    }

    pub(crate) fn humanoid(&self) -> &Humanoid {
        self.humanoid.get_or_init(|| Humanoid::from_rig(&self.rig, std::slice::from_ref(&self.morph_targets)))
    }
}

/// All the points within `radius` of the line between two ends.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct SrCapsule {
    /// On a limb, the end nearer the trunk comes first; on a foot, the heel.
    pub ends: [[f32; 3]; 2],
    /// Zero for the neck and the collars, which have no capsule.
    pub radius: f32,
}

/// Finds the humanoid in a skeleton and measures it. Free the rig with `sr_rig_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_rig_new(definition: *const SrRigDef, rig: *mut *mut SrRig) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe {
        make(rig, || {
            let definition = SrRigDef::read(definition)?;
            let found =
                RigDef::find(&definition.skeleton()?, &definition.hints()?).map_err(|error| match error.reason {
                    Refusal::BadPose => SrBadNumber.because("bind_pose is not finite, or has a zero rotation"),
                    _ => SrNotHumanoid.because(error),
                })?;
            let built = Rig::new(&found.definition).map_err(|error| SrNotHumanoid.because(error))?;
            Ok(SrRig::new(built, &found.warnings, definition.morph_targets()?))
        })
    }
}

/// Frees a rig; null is ignored. Its puppets go on working.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_rig_free(rig: *mut SrRig) {
    // SAFETY: the crate's contract.
    unsafe { free(rig) }
}

/// What was guessed or is absent, a sentence on each line, or "". The text lives as long as the rig.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_rig_warnings(rig: *const SrRig, warnings: *mut *const c_char) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { ask(rig, (warnings, "warnings"), |it| Ok(it.warnings.as_ptr())) }
}

/// The index of the bone that a joint turns, or `SR_NO_BONE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_rig_bone(rig: *const SrRig, joint: JointCode, bone: *mut i32) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { ask(rig, (bone, "bone"), |it| Ok(bone_code(it.rig.definition().map[joint_of(joint)?]))) }
}

/// From the floor to the top of the head, standing, in scene units.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_rig_height(rig: *const SrRig, height: *mut f32) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { ask(rig, (height, "height"), |it| Ok(it.rig.height())) }
}

/// How far along the up axis the soles are, standing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_rig_floor(rig: *const SrRig, height: *mut f32) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { ask(rig, (height, "height"), |it| Ok(it.rig.floor())) }
}

/// Where a ball is in a pose.
/// cbindgen:ptrs-as-arrays=[[point; 3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_rig_ball(
    rig: *const SrRig,
    pose: *const SrTransform,
    bone_count: usize,
    ball: BallCode,
    point: *mut f32,
) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe {
        ask(rig, (point.cast(), "point"), |SrRig { rig, .. }| {
            finite(rig.ball(pose_of(rig, pose, bone_count)?, ball_of(ball)?))
        })
    }
}

/// Where the first `ball_count` balls are in a pose. `SR_BALL_COUNT` asks for all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_rig_balls(
    rig: *const SrRig,
    pose: *const SrTransform,
    bone_count: usize,
    points: *mut [f32; 3],
    ball_count: usize,
) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe {
        read(rig, |SrRig { rig, .. }| {
            let all = rig.balls(pose_of(rig, pose, bone_count)?);
            let asked = first(&all, ball_count, "ball")?;
            finite(asked.as_flattened())?;
            give_all(points, "points", asked)
        })
    }
}

/// Where the first `joint_count` joints' capsules are in a pose. `SR_JOINT_COUNT` asks for all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_rig_capsules(
    rig: *const SrRig,
    pose: *const SrTransform,
    bone_count: usize,
    capsules: *mut SrCapsule,
    joint_count: usize,
) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe {
        read(rig, |SrRig { rig, .. }| {
            let all = rig.capsules(pose_of(rig, pose, bone_count)?).map(Option::unwrap_or_default);
            let all = all.map(|Capsule { ends, radius }| SrCapsule { ends, radius });
            let asked = first(&all, joint_count, "joint")?;
            asked.iter().try_for_each(|capsule| finite(capsule.ends.as_flattened()).map(drop))?;
            give_all(capsules, "capsules", asked)
        })
    }
}

/// The scene orientation of a joint's bone in a pose, as `sr_puppet_turn` takes it.
/// cbindgen:ptrs-as-arrays=[[orientation; 4]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_rig_orientation(
    rig: *const SrRig,
    pose: *const SrTransform,
    bone_count: usize,
    joint: JointCode,
    orientation: *mut f32,
) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe {
        ask(rig, (orientation.cast(), "orientation"), |SrRig { rig, .. }| {
            finite(rig.orientation(pose_of(rig, pose, bone_count)?, joint_of(joint)?))
        })
    }
}

fn first<'a, T>(all: &'a [T], count: usize, kind: &str) -> Outcome<&'a [T]> {
    let too_many = || SrBadCount.because(format_args!("{kind}_count is {count}, but there are {} {kind}s", all.len()));
    all.get(..count).ok_or_else(too_many)
}

fn finite<T: AsRef<[f32]>>(result: T) -> Outcome<T> {
    let is_finite = result.as_ref().iter().all(|number| number.is_finite());
    is_finite.then_some(result).ok_or_else(|| SrBadNumber.because("the pose is not finite, or has a zero rotation"))
}
