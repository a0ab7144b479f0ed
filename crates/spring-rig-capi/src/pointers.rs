//! Turns C's pointers into references. Each function is safe under the crate's contract.

use std::mem::MaybeUninit;

use spring_rig::{Rig, Transform};

use crate::definition::SrTransform;
use crate::status::Outcome;
use crate::status::SrStatus::{SrBadCount, SrBadPointer};

pub(crate) fn check<T>(pointer: *const T, name: &str) -> Outcome {
    if pointer.is_null() {
        Err(SrBadPointer.because(format_args!("{name} is null")))
    } else if !pointer.is_aligned() {
        Err(SrBadPointer.because(format_args!("{name} is not aligned to {} bytes", align_of::<T>())))
    } else {
        Ok(())
    }
}

pub(crate) unsafe fn shared<'a, T>(pointer: *const T, name: &str) -> Outcome<&'a T> {
    // SAFETY: not null, so valid by the contract.
    check(pointer, name).map(|()| unsafe { &*pointer })
}

pub(crate) unsafe fn unique<'a, T>(pointer: *mut T, name: &str) -> Outcome<&'a mut T> {
    // SAFETY: not null, so valid and ours alone by the contract.
    check(pointer, name).map(|()| unsafe { &mut *pointer })
}

/// Hands a result to C, whose variable need not be initialised.
pub(crate) unsafe fn give<T>(pointer: *mut T, name: &str, value: impl FnOnce() -> T) -> Outcome {
    // SAFETY: the caller's contract is the same.
    unsafe { unique(pointer.cast::<MaybeUninit<T>>(), name) }?.write(value());
    Ok(())
}

/// An empty array may be null.
pub(crate) unsafe fn array<'a, T>(pointer: *const T, count: usize, most: usize, name: &str) -> Outcome<&'a [T]> {
    if count > most {
        return Err(SrBadCount.because(format_args!("the count of {name} is {count}, and at most {most} are allowed")));
    }
    if count == 0 {
        return Ok(&[]);
    }
    // SAFETY: not null, so valid for `count` by the contract.
    check(pointer, name).map(|()| unsafe { std::slice::from_raw_parts(pointer, count) })
}

pub(crate) fn check_bone_count(rig: &Rig, bone_count: usize) -> Outcome {
    let bones = rig.definition().skeleton.bones().len();
    if bone_count != bones {
        return Err(SrBadCount.because(format_args!("bone_count is {bone_count}, but the rig has {bones} bones")));
    }
    Ok(())
}

pub(crate) unsafe fn pose_of<'a>(rig: &Rig, pose: *const SrTransform, bone_count: usize) -> Outcome<&'a [Transform]> {
    check_bone_count(rig, bone_count)?;
    // SAFETY: the two transforms have one layout, and the caller's contract is the same.
    unsafe { array(pose.cast(), bone_count, bone_count, "pose") }
}
