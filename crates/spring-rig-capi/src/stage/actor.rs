//! A puppet on a stage, with its poses and its place.

use spring_rig::{Actor, ActorId, Place, StageError};

use super::{SrStage, change};
use crate::definition::SrTransform;
use crate::enums::{BallCode, ball_of};
use crate::pointers::{check, give, pose_of, shared, unique};
use crate::puppet::SrPuppet;
use crate::status::SrStatus::{self, SrBadCount, SrBadNumber};
use crate::status::{Outcome, guard};

/// Takes a puppet's scene space into the world: scale first, then rotation, then translation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct SrPlace {
    /// In metres.
    pub translation: [f32; 3],
    /// A quaternion.
    pub rotation: [f32; 4],
    /// Metres in one scene unit.
    pub scale: f32,
}

unsafe fn place_of(place: *const SrPlace) -> Outcome<Place> {
    // SAFETY: the crate's contract.
    let &SrPlace { translation, rotation, scale } = unsafe { shared(place, "place") }?;
    Ok(Place { translation, rotation, scale })
}

unsafe fn direct(stage: *mut SrStage, actor: u32, how: impl FnOnce(&mut Actor) -> Outcome) -> SrStatus {
    let actor = ActorId(actor);
    // SAFETY: the crate's contract.
    unsafe { change(stage, |stage| how(stage.actor_mut(actor).ok_or(StageError::NoActor { actor })?)) }
}

unsafe fn watch(stage: *const SrStage, actor: u32, how: impl FnOnce(&Actor) -> Outcome) -> SrStatus {
    let actor = ActorId(actor);
    // SAFETY: the crate's contract.
    guard(|| how(unsafe { shared(stage, "stage") }?.stage.actor(actor).ok_or(StageError::NoActor { actor })?))
}

/// Brings a copy of a puppet on. Actors are numbered from 0, and no number is used twice.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_stage_add(
    stage: *mut SrStage,
    puppet: *const SrPuppet,
    place: *const SrPlace,
    actor: *mut u32,
) -> SrStatus {
    // SAFETY: the crate's contract. The puppet may be one of the stage's, so it is read before that is borrowed.
    guard(|| unsafe {
        let (puppet, place) = (shared(puppet, "puppet")?.puppet.clone(), place_of(place)?);
        check(actor, "actor")?;
        let added = unique(stage, "stage")?.stage.add(puppet, place)?;
        give(actor, "actor", || added.0)
    })
}

/// Takes an actor off, and ends its links.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_stage_remove(stage: *mut SrStage, actor: u32) -> SrStatus {
    let actor = ActorId(actor);
    // SAFETY: the crate's contract.
    unsafe { change(stage, |stage| Ok(stage.remove(actor).map(drop).ok_or(StageError::NoActor { actor })?)) }
}

/// Lends an actor's puppet, for its drives and settings. The pointer is good until the next `sr_stage_add`, `_remove`,
/// `_copy` or `_free` on this stage. Do not free or step it. The stage sets its floor, gravity, wind and acceleration.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_actor_puppet(stage: *mut SrStage, actor: u32, puppet: *mut *mut SrPuppet) -> SrStatus {
    // SAFETY: an `SrPuppet` is a transparent wrapper, and the rest is the crate's contract.
    unsafe { direct(stage, actor, |actor| give(puppet, "puppet", || std::ptr::from_mut(actor.puppet_mut()).cast())) }
}

/// Sets the base pose for the coming steps. At first it is the skeleton's rest pose.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_actor_set_base(
    stage: *mut SrStage,
    actor: u32,
    base: *const SrTransform,
    bone_count: usize,
) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { direct(stage, actor, |actor| Ok(actor.set_base(pose_of(actor.puppet().rig(), base, bone_count)?)?)) }
}

/// Copies out what the last step wrote, in the actor's scene space.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_actor_pose(
    stage: *const SrStage,
    actor: u32,
    pose: *mut SrTransform,
    bone_count: usize,
) -> SrStatus {
    // SAFETY: the two transforms have one layout, the count is the pose's, and the rest is the crate's contract.
    unsafe {
        watch(stage, actor, |actor| {
            let bones = actor.pose().len();
            if bone_count != bones {
                return Err(
                    SrBadCount.because(format_args!("bone_count is {bone_count}, but the actor has {bones} bones"))
                );
            }
            check(pose, "pose")?;
            pose.copy_from_nonoverlapping(actor.pose().as_ptr().cast(), bones);
            Ok(())
        })
    }
}

/// Where its scene is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_actor_place(stage: *const SrStage, actor: u32, place: *mut SrPlace) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe {
        watch(stage, actor, |actor| {
            let Place { translation, rotation, scale } = actor.place();
            give(place, "place", || SrPlace { translation, rotation, scale })
        })
    }
}

/// Has it travel to a place in the next step. It feels the change of speed, and meets what is in the way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_actor_move_to(stage: *mut SrStage, actor: u32, place: *const SrPlace) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { direct(stage, actor, |actor| Ok(actor.move_to(place_of(place)?)?)) }
}

/// Puts it in a place at once, with no jolt.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_actor_teleport(stage: *mut SrStage, actor: u32, place: *const SrPlace) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { direct(stage, actor, |actor| Ok(actor.teleport(place_of(place)?)?)) }
}

/// Sets how much it feels of its place's changes of speed, from 0 to 1. At first it is 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_actor_set_inertia(stage: *mut SrStage, actor: u32, share: f32) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { direct(stage, actor, |actor| Ok(actor.set_inertia(share)?)) }
}

/// Sets whether it and the other actors collide, as they do at first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_actor_set_solid(stage: *mut SrStage, actor: u32, solid: bool) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe {
        direct(stage, actor, |actor| {
            actor.set_solid(solid);
            Ok(())
        })
    }
}

/// Moves its place under a body that has fallen away from it, and gives that move in the world.
/// cbindgen:ptrs-as-arrays=[[travel; 3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_actor_take_travel(stage: *mut SrStage, actor: u32, travel: *mut f32) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { direct(stage, actor, |actor| give(travel.cast(), "travel", || actor.take_travel())) }
}

/// Where the last step left a ball, in the world.
/// cbindgen:ptrs-as-arrays=[[point; 3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_actor_ball(stage: *const SrStage, actor: u32, ball: BallCode, point: *mut f32) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe {
        watch(stage, actor, |actor| {
            let found = actor.ball(ball_of(ball)?);
            give(point.cast(), "point", || found)
        })
    }
}

/// Where a point of the world is in the actor's scene space, as its puppet's drives want it.
/// cbindgen:ptrs-as-arrays=[[world; 3], [scene; 3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_actor_to_scene(
    stage: *const SrStage,
    actor: u32,
    world: *const f32,
    scene: *mut f32,
) -> SrStatus {
    // SAFETY: the crate's contract. The two points may be one, so the first is read before the other is written.
    unsafe {
        watch(stage, actor, |actor| {
            let found = actor.place().to_scene(*shared(world.cast(), "world")?);
            if !found.iter().all(|number| number.is_finite()) {
                return Err(SrBadNumber.because("the point must be finite"));
            }
            give(scene.cast(), "scene", || found)
        })
    }
}
