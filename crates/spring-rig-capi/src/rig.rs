//! Building a rig, and what it can say about a pose.

use std::ffi::{CString, c_char};

use spring_rig::{Capsule, Refusal, Rig, RigDef};

use crate::definition::{SR_NO_BONE, SrRigDef, SrTransform};
use crate::enums::{BallCode, JointCode, SR_JOINT_COUNT, ball_of, joint_of};
use crate::pointers::{check, give, pose_of, shared};
use crate::status::SrStatus::{self, SrBadCount, SrBadNumber, SrNotHumanoid};
use crate::status::{Outcome, c_text, guard};

/// What never changes about a character. All its puppets share it.
pub struct SrRig {
    pub(crate) rig: Rig,
    warnings: CString,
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
    guard(|| unsafe {
        let definition = SrRigDef::read(definition)?;
        let found =
            RigDef::find(&definition.skeleton()?, &definition.hints()?).map_err(|error| match error.reason {
                Refusal::BadPose => SrBadNumber.because("bind_pose is not finite, or has a zero rotation"),
                _ => SrNotHumanoid.because(error),
            })?;
        let built = Rig::new(&found.definition).map_err(|error| SrNotHumanoid.because(error))?;
        let warnings = c_text(&found.warnings.join("\n"));
        give(rig, "rig", || Box::into_raw(Box::new(SrRig { rig: built, warnings })))
    })
}

/// Frees a rig; null is ignored. Its puppets go on working.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_rig_free(rig: *mut SrRig) {
    if !rig.is_null() {
        // SAFETY: `sr_rig_new` boxed it, and it is freed once by the crate's contract.
        drop(unsafe { Box::from_raw(rig) });
    }
}

/// What was guessed or is absent, a sentence on each line, or "". The text lives as long as the rig.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_rig_warnings(rig: *const SrRig, warnings: *mut *const c_char) -> SrStatus {
    // SAFETY: the crate's contract.
    guard(|| unsafe {
        let text = shared(rig, "rig")?.warnings.as_ptr();
        give(warnings, "warnings", || text)
    })
}

/// The index of the bone that a joint turns, or `SR_NO_BONE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_rig_bone(rig: *const SrRig, joint: JointCode, bone: *mut i32) -> SrStatus {
    // SAFETY: the crate's contract.
    guard(|| unsafe {
        let index = shared(rig, "rig")?.rig.definition().map[joint_of(joint)?];
        give(bone, "bone", || index.map_or(SR_NO_BONE, |index| index as i32))
    })
}

/// From the floor to the top of the head, standing, in scene units.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_rig_height(rig: *const SrRig, height: *mut f32) -> SrStatus {
    // SAFETY: the crate's contract.
    guard(|| unsafe {
        let rig = &shared(rig, "rig")?.rig;
        give(height, "height", || rig.height())
    })
}

/// How far along the up axis the soles are, standing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_rig_floor(rig: *const SrRig, height: *mut f32) -> SrStatus {
    // SAFETY: the crate's contract.
    guard(|| unsafe {
        let rig = &shared(rig, "rig")?.rig;
        give(height, "height", || rig.floor())
    })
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
    guard(|| unsafe {
        let rig = &shared(rig, "rig")?.rig;
        let found = rig.ball(pose_of(rig, pose, bone_count)?, ball_of(ball)?);
        check_finite(&found)?;
        give(point.cast(), "point", || found)
    })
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
    guard(|| unsafe {
        let rig = &shared(rig, "rig")?.rig;
        let all = rig.balls(pose_of(rig, pose, bone_count)?);
        let asked = all.get(..ball_count).ok_or_else(|| {
            SrBadCount.because(format_args!("ball_count is {ball_count}, but there are {} balls", all.len()))
        })?;
        check_finite(asked.as_flattened())?;
        check(points, "points")?;
        points.copy_from_nonoverlapping(asked.as_ptr(), ball_count);
        Ok(())
    })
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
    guard(|| unsafe {
        let rig = &shared(rig, "rig")?.rig;
        let all = rig.capsules(pose_of(rig, pose, bone_count)?).map(|capsule| {
            let Capsule { ends, radius } = capsule.unwrap_or_default();
            SrCapsule { ends, radius }
        });
        let asked = all.get(..joint_count).ok_or_else(|| {
            SrBadCount.because(format_args!("joint_count is {joint_count}, but there are {SR_JOINT_COUNT} joints"))
        })?;
        asked.iter().try_for_each(|capsule| check_finite(capsule.ends.as_flattened()))?;
        check(capsules, "capsules")?;
        capsules.copy_from_nonoverlapping(asked.as_ptr(), joint_count);
        Ok(())
    })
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
    guard(|| unsafe {
        let rig = &shared(rig, "rig")?.rig;
        let found = rig.orientation(pose_of(rig, pose, bone_count)?, joint_of(joint)?);
        check_finite(&found)?;
        give(orientation.cast(), "orientation", || found)
    })
}

fn check_finite(result: &[f32]) -> Outcome {
    if !result.iter().all(|number| number.is_finite()) {
        return Err(SrBadNumber.because("the pose is not finite, or has a zero rotation"));
    }
    Ok(())
}
