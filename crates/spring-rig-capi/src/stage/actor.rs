//! A puppet on a stage, with its poses and its place.

use spring_rig::{Actor, ActorId, Place, StageError};

use super::SrStage;
use crate::definition::SrTransform;
use crate::enums::{BallCode, ball_of};
use crate::handle::{ask, change, read, take};
use crate::pointers::{give_pose, pose_of, shared, vector};
use crate::puppet::SrPuppet;
use crate::status::Outcome;
use crate::status::SrStatus::{self, SrBadNumber};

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

pub(crate) unsafe fn place_of(place: *const SrPlace) -> Outcome<Place> {
    // SAFETY: the crate's contract.
    let &SrPlace { translation, rotation, scale } = unsafe { shared(place, "place") }?;
    Ok(Place { translation, rotation, scale })
}

pub(crate) fn plain_place(Place { translation, rotation, scale }: Place) -> SrPlace {
    SrPlace { translation, rotation, scale }
}

pub(crate) fn no_actor(actor: u32) -> StageError {
    StageError::NoActor { actor: ActorId(actor) }
}

impl SrStage {
    fn actor(&self, actor: u32) -> Outcome<&Actor> {
        Ok(self.0.actor(ActorId(actor)).ok_or(no_actor(actor))?)
    }

    fn actor_mut(&mut self, actor: u32) -> Outcome<&mut Actor> {
        Ok(self.0.actor_mut(ActorId(actor)).ok_or(no_actor(actor))?)
    }
}

pub(crate) fn lend_puppet(actor: &mut Actor) -> *mut SrPuppet {
    // An `SrPuppet` is a transparent wrapper.
    std::ptr::from_mut(actor.puppet_mut()).cast()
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
    unsafe {
        let copy = shared(puppet, "puppet").cloned();
        take(stage, (actor, "actor"), |it| Ok(it.0.add(copy?.0, place_of(place)?)?.0))
    }
}

/// Takes an actor off, and ends its links.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_stage_remove(stage: *mut SrStage, actor: u32) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { change(stage, |it| Ok(it.0.remove(ActorId(actor)).map(drop).ok_or(no_actor(actor))?)) }
}

/// Lends an actor's puppet, for its drives and settings. The pointer is good until the next `sr_stage_add`, `_remove`,
/// `_copy` or `_free` on this stage. Do not free or step it. The stage sets its floor, gravity, wind and acceleration.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_actor_puppet(stage: *mut SrStage, actor: u32, puppet: *mut *mut SrPuppet) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { take(stage, (puppet, "puppet"), |it| it.actor_mut(actor).map(lend_puppet)) }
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
    unsafe {
        change(stage, |it| {
            let base = pose_of(it.actor(actor)?.puppet().rig(), base, bone_count)?;
            Ok(it.actor_mut(actor)?.set_base(base)?)
        })
    }
}

/// Copies out what the last step wrote, in the actor's scene space.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_actor_pose(
    stage: *const SrStage,
    actor: u32,
    pose: *mut SrTransform,
    bone_count: usize,
) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { read(stage, |it| give_pose(pose, bone_count, it.actor(actor)?.pose())) }
}

/// Where its scene is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_actor_place(stage: *const SrStage, actor: u32, place: *mut SrPlace) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { ask(stage, (place, "place"), |it| Ok(plain_place(it.actor(actor)?.place()))) }
}

/// Has it travel to a place in the next step. It feels the change of speed, and meets what is in the way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_actor_move_to(stage: *mut SrStage, actor: u32, place: *const SrPlace) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { change(stage, |it| Ok(it.actor_mut(actor)?.move_to(place_of(place)?)?)) }
}

/// Puts it in a place at once, with no jolt.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_actor_teleport(stage: *mut SrStage, actor: u32, place: *const SrPlace) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { change(stage, |it| Ok(it.actor_mut(actor)?.teleport(place_of(place)?)?)) }
}

/// Sets how much it feels of its place's changes of speed, from 0 to 1. At first it is 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_actor_set_inertia(stage: *mut SrStage, actor: u32, share: f32) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { change(stage, |it| Ok(it.actor_mut(actor)?.set_inertia(share)?)) }
}

/// Sets whether it and the other actors collide, as they do at first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_actor_set_solid(stage: *mut SrStage, actor: u32, solid: bool) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { change(stage, |it| it.actor_mut(actor).map(|actor| actor.set_solid(solid))) }
}

/// Moves its place under a body that has fallen away from it, and gives that move in the world.
/// cbindgen:ptrs-as-arrays=[[travel; 3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_actor_take_travel(stage: *mut SrStage, actor: u32, travel: *mut f32) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { take(stage, (travel.cast(), "travel"), |it| Ok(it.actor_mut(actor)?.take_travel())) }
}

/// Where the last step left a ball, in the world.
/// cbindgen:ptrs-as-arrays=[[point; 3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_actor_ball(stage: *const SrStage, actor: u32, ball: BallCode, point: *mut f32) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { ask(stage, (point.cast(), "point"), |it| Ok(it.actor(actor)?.ball(ball_of(ball)?))) }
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
    // SAFETY: the crate's contract.
    unsafe {
        ask(stage, (scene.cast(), "scene"), |it| {
            let found = it.actor(actor)?.place().to_scene(vector(world, "world")?);
            let is_finite = found.iter().all(|number| number.is_finite());
            is_finite.then_some(found).ok_or_else(|| SrBadNumber.because("the point must be finite"))
        })
    }
}
