//! Several puppets in one world.

mod actor;
mod link;

use spring_rig::{Reaction, Stage};

pub use actor::*;
pub use link::*;

use crate::enums::JointCode;
use crate::handle::{Handle, change, copy, free, make, read};
use crate::pointers::{check, give};
use crate::shape::{SrShape, shapes_of};
use crate::status::SrStatus;
use crate::surroundings::{floor_of, wind_of};

/// Puppets that meet each other and the world's shapes. The world is in metres and kilograms, with y up. A stage may
/// be used by one thread at a time.
#[derive(Clone)]
pub struct SrStage(Stage);

impl Handle for SrStage {
    const NAME: &str = "stage";
}

/// What a body did to a shape in the last step, at one place in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct SrReaction {
    /// The shape's index.
    pub shape: usize,
    /// The part of the body.
    pub joint: JointCode,
    /// On the shape, in newtons.
    pub force: [f32; 3],
    /// Where it acts.
    pub point: [f32; 3],
}

/// Makes an empty world with a floor at 0, the Earth's gravity and no wind. Free it with `sr_stage_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_stage_new(stage: *mut *mut SrStage) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { make(stage, || Ok(SrStage(Stage::new()))) }
}

/// Frees a stage and its actors; null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_stage_free(stage: *mut SrStage) {
    // SAFETY: the crate's contract.
    unsafe { free(stage) }
}

/// Makes `stage` the same as `source` in everything. Copy into a spare stage to save, and back to restore.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_stage_copy(stage: *mut SrStage, source: *const SrStage) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { copy(stage, source) }
}

/// Advances every actor by `seconds`. If one actor's numbers overflow, the others have still stepped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_stage_step(stage: *mut SrStage, seconds: f32) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { change(stage, |it| Ok(it.0.step(seconds)?)) }
}

/// Sets the floor's height. With `-INFINITY` there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_stage_set_floor(stage: *mut SrStage, height: f32) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { change(stage, |it| Ok(it.0.set_floor(floor_of(height))?)) }
}

/// Sets the downward gravity, in metres a second squared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_stage_set_gravity(stage: *mut SrStage, gravity: f32) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { change(stage, |it| Ok(it.0.set_gravity(gravity)?)) }
}

/// As `sr_puppet_set_wind`, along the world's axes.
/// cbindgen:ptrs-as-arrays=[[velocity; 3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_stage_set_wind(
    stage: *mut SrStage,
    velocity: *const f32,
    gusts: f32,
    seed: u32,
) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { change(stage, |it| Ok(it.0.set_wind(wind_of(velocity, gusts, seed)?)?)) }
}

/// Replaces the shapes. The stage does not move them: give those that move again before each step, in the same order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_stage_set_shapes(
    stage: *mut SrStage,
    shapes: *const SrShape,
    shape_count: usize,
) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { change(stage, |it| Ok(it.0.set_shapes(&shapes_of(shapes, shape_count)?)?)) }
}

/// What the actors did to the shapes in the last step. It writes the first `capacity`, and `count` is how many there
/// are. With no capacity, `reactions` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_stage_reactions(
    stage: *const SrStage,
    reactions: *mut SrReaction,
    capacity: usize,
    count: *mut usize,
) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe {
        read(stage, |SrStage(stage)| {
            if capacity > 0 {
                check(reactions, "reactions")?;
            }
            give(count, "count", || stage.reactions().count())?;
            for (index, Reaction { shape, joint, force, point, .. }) in stage.reactions().take(capacity).enumerate() {
                reactions.add(index).write(SrReaction { shape, joint: joint as JointCode, force, point });
            }
            Ok(())
        })
    }
}
