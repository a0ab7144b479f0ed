//! Turns C's pointers into references. Each function is safe under the crate's contract.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use spring_rig::{Rig, Transform};

use crate::definition::SrTransform;
use crate::status::Outcome;
use crate::status::SrStatus::{self, SrBadCount, SrBadPointer};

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

pub(crate) unsafe fn vector<const N: usize>(pointer: *const f32, name: &str) -> Outcome<[f32; N]> {
    // SAFETY: the caller's contract is the same.
    unsafe { shared(pointer.cast(), name) }.copied()
}

/// `status` is for a text that is not UTF-8.
pub(crate) unsafe fn text<'a>(pointer: *const c_char, name: &str, status: SrStatus) -> Outcome<&'a str> {
    check(pointer, name)?;
    // SAFETY: not null, so a C string by the contract.
    unsafe { CStr::from_ptr(pointer) }.to_str().map_err(|_| status.because(format_args!("{name} is not valid UTF-8")))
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

/// Copies an array out to C.
pub(crate) unsafe fn give_all<T>(pointer: *mut T, name: &str, values: &[T]) -> Outcome {
    // SAFETY: not null, so valid for that many by the contract. The values are the library's own.
    check(pointer, name).map(|()| unsafe { pointer.copy_from_nonoverlapping(values.as_ptr(), values.len()) })
}

/// `kind` is in the singular, such as "bone".
pub(crate) fn check_count(kind: &str, given: usize, own: usize) -> Outcome {
    if given != own {
        return Err(SrBadCount.because(format_args!("{kind}_count is {given}, but the rig has {own} {kind}s")));
    }
    Ok(())
}

pub(crate) fn check_bone_count(rig: &Rig, bone_count: usize) -> Outcome {
    check_count("bone", bone_count, rig.definition().skeleton.bones().len())
}

pub(crate) unsafe fn give_pose(pose: *mut SrTransform, bone_count: usize, own: &[Transform]) -> Outcome {
    check_count("bone", bone_count, own.len())?;
    // SAFETY: the two transforms have one layout, and the caller's contract is the same.
    unsafe { give_all(pose.cast(), "pose", own) }
}

pub(crate) unsafe fn pose_of<'a>(rig: &Rig, pose: *const SrTransform, bone_count: usize) -> Outcome<&'a [Transform]> {
    check_bone_count(rig, bone_count)?;
    // SAFETY: the two transforms have one layout, and the caller's contract is the same.
    unsafe { array(pose.cast(), bone_count, bone_count, "pose") }
}
