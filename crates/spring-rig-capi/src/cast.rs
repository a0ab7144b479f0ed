//! Whole characters. An action crosses as JSON, so a new one needs nothing here.

use std::cell::OnceCell;
use std::ffi::{CString, c_char};

use world::{Action, ActorId, Cue, Script, Status, World};

use crate::definition::{SR_MOST_BONES, SrTransform};
use crate::enums::{BallCode, DoingCode, LieCode, ball_of};
use crate::handle::{Handle, ask, change, copy, free, make, read, take};
use crate::pointers::{array, check, check_count, give_all, give_pose, pose_of, shared, text, vector};
use crate::puppet::SrPuppet;
use crate::rig::SrRig;
use crate::shape::{SrShape, shapes_of};
use crate::stage::{SrPlace, lend_puppet, no_actor, place_of, plain_place};
use crate::status::Outcome;
use crate::status::SrStatus::{self, SrBadEnum, SrRefused};
use crate::step::SR_MOST_MEMBERS;

/// Six hours at 48 kHz, so a greater count is a mistake.
const MOST_SAMPLES: usize = 1 << 30;

/// Characters with body language and faces, scenery and links. It is in metres, with y up, and may be used by one
/// thread at a time.
#[derive(Clone)]
pub struct SrWorld(World, OnceCell<CString>);

impl Handle for SrWorld {
    const NAME: &str = "world";
}

impl SrWorld {
    fn id(&self, actor: u32) -> Outcome<ActorId> {
        Ok(self.0.stage().actor(ActorId(actor)).ok_or(no_actor(actor))?.id())
    }
}

/// What a character's body is doing. Its points and directions are in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct SrBodyStatus {
    /// What it is doing.
    pub doing: DoingCode,
    /// The side that is down.
    pub lies_on: LieCode,
    /// On the ground: between its feet or, if it is seated or down, under its hips.
    pub at: [f32; 3],
    /// The level way that it faces or, if it lies, that from its hips to its head.
    pub facing: [f32; 3],
    /// The point of the ground that it will stop on or, if it is on its way to none, `at`.
    pub to: [f32; 3],
    /// Whether it has given up its last walk, because the way was blocked after it had set off.
    pub blocked: bool,
}

unsafe fn direct(world: *mut SrWorld, actor: u32, how: impl FnOnce(&mut World, ActorId) -> Outcome) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { change(world, |it| it.id(actor).and_then(|id| how(&mut it.0, id))) }
}

/// Makes a world with nobody in it. Free it with `sr_world_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_world_new(world: *mut *mut SrWorld) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { make(world, || Ok(SrWorld(World::new(), OnceCell::new()))) }
}

/// Makes a world at the start of a script's JSON. Actor `n` has `rigs[n]`, and stands where the script puts role `n`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_world_of_script(
    script: *const c_char,
    rigs: *const *const SrRig,
    rig_count: usize,
    world: *mut *mut SrWorld,
) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe {
        make(world, || {
            let rigs = array(rigs, rig_count, SR_MOST_MEMBERS, "rigs")?.iter();
            let cast = rigs.map(|&rig| Ok(shared(rig, "a rig")?.humanoid())).collect::<Outcome<Vec<_>>>()?;
            Ok(SrWorld(
                World::of_script(&Script::from_json(text(script, "script", SrRefused)?)?, cast)?,
                OnceCell::new(),
            ))
        })
    }
}

/// Frees a world; null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_world_free(world: *mut SrWorld) {
    // SAFETY: the crate's contract.
    unsafe { free(world) }
}

/// Makes `world` the same as `source` in everything. Copy into a spare world to save, and back to restore.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_world_copy(world: *mut SrWorld, source: *const SrWorld) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { copy(world, source) }
}

/// Brings a character on. Actors are numbered from 0, and an action names another by its number, as in "who": "1".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_world_add(
    world: *mut SrWorld,
    rig: *const SrRig,
    place: *const SrPlace,
    actor: *mut u32,
) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { take(world, (actor, "actor"), |it| Ok(it.0.add(shared(rig, "rig")?.humanoid(), place_of(place)?)?.0)) }
}

/// Takes a character off, and ends its links.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_world_remove(world: *mut SrWorld, actor: u32) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { change(world, |it| Ok(it.0.remove(ActorId(actor)).then_some(()).ok_or(no_actor(actor))?)) }
}

/// Has a character do any action of a script, given as its JSON: {"string": "wave"}. Its times count from now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_world_apply(world: *mut SrWorld, actor: u32, action: *const c_char) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe {
        direct(world, actor, |world, id| Ok(world.apply(id, Cue::from_json(text(action, "action", SrRefused)?)?)?))
    }
}

/// Pulls a ball toward a point of the world, or moves that point. {"let_go": "left_wrist"} ends it.
/// cbindgen:ptrs-as-arrays=[[point; 3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_world_drag(world: *mut SrWorld, actor: u32, ball: BallCode, point: *const f32) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { direct(world, actor, |it, id| Ok(it.apply(id, Action::drag(ball_of(ball)?, vector(point, "point")?))?)) }
}

/// Looks at a point of the world, or moves that point. {"stop": "looking"} ends it.
/// cbindgen:ptrs-as-arrays=[[point; 3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_world_look(world: *mut SrWorld, actor: u32, point: *const f32) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { direct(world, actor, |it, id| Ok(it.apply(id, Action::look(vector(point, "point")?))?)) }
}

/// Has a character speak mono sound of `rate` samples a second, given whole or piece by piece.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_world_hear(
    world: *mut SrWorld,
    actor: u32,
    samples: *const f32,
    count: usize,
    rate: u32,
) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { direct(world, actor, |it, id| Ok(it.hear(id, array(samples, count, MOST_SAMPLES, "samples")?, rate)?)) }
}

/// Starts a script's JSON, with one of `actors` for each of its roles, wherever those stand.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_world_play(
    world: *mut SrWorld,
    script: *const c_char,
    actors: *const u32,
    actor_count: usize,
) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe {
        change(world, |it| {
            let cast = array(actors, actor_count, SR_MOST_MEMBERS, "actors")?.iter().map(|&actor| it.id(actor));
            let cast = cast.collect::<Outcome<Vec<_>>>()?;
            Ok(it.0.play(&Script::from_json(text(script, "script", SrRefused)?)?, &cast)?)
        })
    }
}

/// Sets the pose underneath, for the end of the next step. With no weights, the face underneath stays as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_world_set_base(
    world: *mut SrWorld,
    actor: u32,
    base: *const SrTransform,
    bone_count: usize,
    weights: *const f32,
    weight_count: usize,
) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe {
        direct(world, actor, |world, id| {
            let mut pose = world.humanoid(id).rest_pose();
            pose.bones.copy_from_slice(pose_of(world.humanoid(id).rig(), base, bone_count)?);
            match array(weights, weight_count, SR_MOST_BONES, "weights")? {
                [] => pose.weights.clear(),
                given => {
                    check_count("weight", given.len(), pose.weights.iter().flatten().count())?;
                    pose.weights.iter_mut().flatten().zip(given).for_each(|(weight, given)| *weight = *given);
                }
            }
            Ok(world.set_base(id, &pose)?)
        })
    }
}

/// As `sr_actor_move_to`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_world_move_to(world: *mut SrWorld, actor: u32, place: *const SrPlace) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { direct(world, actor, |world, id| Ok(world.move_to(id, place_of(place)?)?)) }
}

/// As `sr_actor_teleport`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_world_teleport(world: *mut SrWorld, actor: u32, place: *const SrPlace) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { direct(world, actor, |world, id| Ok(world.teleport(id, place_of(place)?)?)) }
}

/// As `sr_actor_take_travel`, and also for a body that has walked.
/// cbindgen:ptrs-as-arrays=[[travel; 3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_world_take_travel(world: *mut SrWorld, actor: u32, travel: *mut f32) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { take(world, (travel.cast(), "travel"), |it| Ok(it.0.take_travel(it.id(actor)?)?)) }
}

/// As `sr_stage_set_shapes`. A script's scenery stays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_world_set_scenery(world: *mut SrWorld, shapes: *const SrShape, count: usize) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { change(world, |it| Ok(it.0.set_scenery(&shapes_of(shapes, count)?)?)) }
}

/// Lets up to 100 seconds pass. If an action was refused when its time came, the step is still made, and says why.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_world_step(world: *mut SrWorld, seconds: f64) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe {
        change(world, |it| {
            it.1.take();
            Ok(it.0.step(seconds)?)
        })
    }
}

/// What happened in the last step, as a JSON list: who joins, leaves and takes a turn, and BML's feedback. The text lives
/// until the world is next stepped, copied into or freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_world_events(world: *const SrWorld, events: *mut *const c_char) -> SrStatus {
    let written = |world: &World| CString::new(world.events_json()).expect("JSON writes a NUL as an escape");
    // SAFETY: the crate's contract.
    unsafe { ask(world, (events, "events"), |it| Ok(it.1.get_or_init(|| written(&it.0)).as_ptr())) }
}

/// Copies out a character's bones, with its eyes, jaw and fingers, in its scene space. Unless `weight_count` is 0, it
/// also gives a weight for each morph target, as `sr_rig_model` lists them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_world_pose(
    world: *const SrWorld,
    actor: u32,
    pose: *mut SrTransform,
    bone_count: usize,
    weights: *mut f32,
    weight_count: usize,
) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe {
        read(world, |it| {
            let own = it.0.pose(it.id(actor)?);
            if weight_count == 0 {
                return give_pose(pose, bone_count, &own.bones);
            }
            check_count("weight", weight_count, own.weights.iter().flatten().count()).and(check(weights, "weights"))?;
            give_pose(pose, bone_count, &own.bones).and_then(|()| give_all(weights, "weights", &own.weights.concat()))
        })
    }
}

/// What is asked of the face, eyes or fingers by a name such as "jawOpen" or "gazeLeft", whatever the model can show.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_world_face(
    world: *const SrWorld,
    actor: u32,
    name: *const c_char,
    weight: *mut f32,
) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe {
        ask(world, (weight, "weight"), |it| {
            let name = text(name, "name", SrBadEnum)?;
            let found = it.0.face(it.id(actor)?).find_map(|(known, weight)| (known == name).then_some(weight));
            found.ok_or_else(|| SrBadEnum.because(format_args!("no weight is named {name:?}")))
        })
    }
}

/// Where the last step left a ball, in the world.
/// cbindgen:ptrs-as-arrays=[[point; 3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_world_ball(world: *const SrWorld, actor: u32, ball: BallCode, point: *mut f32) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { ask(world, (point.cast(), "point"), |it| Ok(it.0.ball(it.id(actor)?, ball_of(ball)?))) }
}

/// What a character's body is doing, where, and which way round.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_world_status(world: *const SrWorld, actor: u32, status: *mut SrBodyStatus) -> SrStatus {
    let plain = |Status { doing, at, facing, to, lies_on, blocked, .. }| SrBodyStatus {
        doing: doing as u32,
        lies_on: lies_on.map_or(0, |side| side as u32 + 1),
        at,
        facing,
        to: to.unwrap_or(at),
        blocked,
    };
    // SAFETY: the crate's contract.
    unsafe { ask(world, (status, "status"), |it| Ok(plain(it.0.status(it.id(actor)?)))) }
}

/// As `sr_actor_place`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_world_place(world: *const SrWorld, actor: u32, place: *mut SrPlace) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { ask(world, (place, "place"), |it| Ok(plain_place(it.0.stage()[it.id(actor)?].place()))) }
}

/// Lends a character's puppet, for what no action does, until the next `sr_world_add`, `_remove`, `_copy` or `_free`.
/// Do not free, step or copy into it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_world_puppet(world: *mut SrWorld, actor: u32, puppet: *mut *mut SrPuppet) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { take(world, (puppet, "puppet"), |it| Ok(lend_puppet(it.0.actor_mut(it.id(actor)?)?))) }
}
