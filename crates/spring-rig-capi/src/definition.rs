//! The plain description of a character, as C gives it.

use std::ffi::c_char;
use std::mem::offset_of;

use spring_rig::{Bone, Hints, Skeleton, SkeletonError, Transform};

use crate::enums::{JointCode, SR_JOINT_COUNT, joint_of};
use crate::pointers::{array, shared, text};
use crate::status::Outcome;
use crate::status::SrStatus::{SrBadCount, SrBadNumber, SrBadSkeleton, SrNotHumanoid};

/// Stands for a bone's index where there is no bone.
pub const SR_NO_BONE: i32 = -1;
/// The most bones that a skeleton may have.
pub const SR_MOST_BONES: usize = 100_000;

/// No version's struct is larger, so a greater size is a field that was never set.
const LARGEST_STRUCT: usize = 1024;

/// A bone's place relative to its parent: scale first, then rotation, then translation. A pose is an array of these,
/// one for each bone.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct SrTransform {
    /// In the parent's units.
    pub translation: [f32; 3],
    /// A unit quaternion, xyzw.
    pub rotation: [f32; 4],
    /// Along the bone's own axes.
    pub scale: [f32; 3],
}

// Poses pass between the two types without a copy.
const _: () = assert!(
    size_of::<SrTransform>() == size_of::<Transform>()
        && align_of::<SrTransform>() == align_of::<Transform>()
        && offset_of!(SrTransform, rotation) == offset_of!(Transform, rotation)
        && offset_of!(SrTransform, scale) == offset_of!(Transform, scale)
);

/// One node of your skeleton.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SrBone {
    /// UTF-8. May be null, or shared with another bone.
    pub name: *const c_char,
    /// An index into the same array, before or after this bone, or `SR_NO_BONE` for a root.
    pub parent: i32,
    /// The bone's transform when no clip plays.
    pub rest: SrTransform,
}

/// Says which bone a joint turns.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SrJointBone {
    /// At most once in a definition.
    pub joint: JointCode,
    /// An index, or `SR_NO_BONE` where the character lacks a torso, chest, neck or collar.
    pub bone: i32,
}

/// A character. Zero it, then set `size`, `bones` and `bone_count`; in any other field, zero is the default.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct SrRigDef {
    /// `sizeof(SrRigDef)`. Later versions add fields at the end, and take those past this size as zero.
    pub size: usize,
    /// Your skeleton.
    pub bones: *const SrBone,
    /// At most `SR_MOST_BONES`.
    pub bone_count: usize,
    /// The joints whose bones you know: none, some or all. The others are found from names and shape.
    pub fixed: *const SrJointBone,
    /// At most `SR_JOINT_COUNT`.
    pub fixed_count: usize,
    /// The scene's up. Zero infers it.
    pub up: [f32; 3],
    /// Not zero if the scene's axes are left-handed, as in Unity and Unreal.
    pub left_handed: u32,
    /// Null, or the pose in which the skin was bound. It is measured if the rest pose is not standing.
    pub bind_pose: *const SrTransform,
    /// Null, or for each bone how much skin it moves, such as the sum of its vertex weights. Tells bones from controls.
    pub skin_weights: *const f32,
    /// The names of your morph targets, such as "jawOpen" or "Blink_L". A world gives their weights in this order.
    pub morph_targets: *const *const c_char,
    /// At most `SR_MOST_BONES`.
    pub morph_target_count: usize,
}

impl SrRigDef {
    /// Reads the struct of any version: what an older one lacks is zero, and what a newer one adds must be.
    pub(crate) unsafe fn read(pointer: *const SrRigDef) -> Outcome<SrRigDef> {
        // SAFETY: every version begins with its size.
        let size = *unsafe { shared(pointer.cast::<usize>(), "definition") }?;
        let plausible = (offset_of!(SrRigDef, fixed)..=LARGEST_STRUCT).contains(&size);
        if !plausible || !size.is_multiple_of(align_of::<SrRigDef>()) {
            return Err(SrBadCount.because(format_args!("the definition's size is {size}; set it to sizeof(SrRigDef)")));
        }
        // SAFETY: the struct is as long as it says, and has no padding.
        let bytes = unsafe { std::slice::from_raw_parts(pointer.cast::<u8>(), size) };
        let (known, unknown) = bytes.split_at(size.min(size_of::<SrRigDef>()));
        if unknown.iter().any(|&byte| byte != 0) {
            return Err(SrBadCount.because("the definition sets fields that only a newer spring-rig knows"));
        }
        let mut definition = SrRigDef::default();
        // SAFETY: `known` fits, and any bytes are valid in every field.
        unsafe { (&raw mut definition).cast::<u8>().copy_from_nonoverlapping(known.as_ptr(), known.len()) };
        Ok(definition)
    }

    pub(crate) unsafe fn skeleton(&self) -> Outcome<Skeleton> {
        if self.bone_count == 0 {
            return Err(SrBadCount.because("bone_count is 0"));
        }
        // SAFETY: the crate's contract.
        let given = unsafe { array(self.bones, self.bone_count, SR_MOST_BONES, "bones") }?;
        let bones = given.iter().enumerate().map(|(index, &SrBone { name, parent, rest })| {
            let whose = format!("the name of bone {index}");
            // SAFETY: the crate's contract.
            let name = if name.is_null() { "" } else { unsafe { text(name, &whose, SrBadSkeleton) }? };
            let parent = bone_index(parent).map_err(|_| {
                SrBadSkeleton.because(format_args!("bone {index} has parent {parent}; a root has SR_NO_BONE"))
            })?;
            let rest = Transform { translation: rest.translation, rotation: rest.rotation, scale: rest.scale };
            Ok(Bone { name: name.into(), parent, rest })
        });
        Skeleton::new(bones.collect::<Outcome<_>>()?).map_err(|error| match error {
            SkeletonError::BadRest { .. } => SrBadNumber.because(error),
            _ => SrBadSkeleton.because(error),
        })
    }

    pub(crate) unsafe fn hints(&self) -> Outcome<Hints> {
        let mut hints = Hints::default();
        // SAFETY: the crate's contract.
        for &SrJointBone { joint, bone } in unsafe { array(self.fixed, self.fixed_count, SR_JOINT_COUNT, "fixed") }? {
            let joint = joint_of(joint)?;
            let index =
                bone_index(bone).map_err(|_| SrNotHumanoid.because(format_args!("{joint} is given bone {bone}")))?;
            if hints.fixed.insert(joint, index).is_some() {
                return Err(SrNotHumanoid.because(format_args!("{joint} is in fixed twice")));
            }
        }
        if !self.bind_pose.is_null() {
            // SAFETY: the two transforms have one layout, and the rest is the crate's contract.
            let pose = unsafe { array(self.bind_pose.cast(), self.bone_count, SR_MOST_BONES, "bind_pose") }?;
            hints.bind_pose = Some(pose.to_vec());
        }
        if !self.skin_weights.is_null() {
            // SAFETY: the crate's contract.
            hints.skin_weights =
                unsafe { array(self.skin_weights, self.bone_count, SR_MOST_BONES, "skin_weights") }?.into();
        }
        for (name, numbers) in [("up", &self.up[..]), ("skin_weights", &hints.skin_weights)] {
            if !numbers.iter().all(|number| number.is_finite()) {
                return Err(SrBadNumber.because(format_args!("{name} must be finite")));
            }
        }
        hints.up = Some(self.up).filter(|up| *up != [0.0; 3]);
        hints.left_handed = self.left_handed != 0;
        Ok(hints)
    }

    pub(crate) unsafe fn morph_targets(&self) -> Outcome<Vec<String>> {
        // SAFETY: the crate's contract.
        unsafe {
            let names = array(self.morph_targets, self.morph_target_count, SR_MOST_BONES, "morph_targets")?;
            names.iter().map(|&name| text(name, "a morph target's name", SrBadSkeleton).map(String::from)).collect()
        }
    }
}

pub(crate) fn bone_code(index: Option<usize>) -> i32 {
    index.map_or(SR_NO_BONE, |index| index as i32)
}

fn bone_index(code: i32) -> Result<Option<usize>, std::num::TryFromIntError> {
    (code != SR_NO_BONE).then(|| code.try_into()).transpose()
}
