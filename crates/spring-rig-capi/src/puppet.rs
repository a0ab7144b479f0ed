//! One body, and the drives that move it.

use spring_rig::Puppet;

use crate::enums::{BallCode, JointCode, ModeCode, QualityCode, ball_of, joint_of, mode_of, quality_of};
use crate::handle::{Handle, ask, change, copy, free, make, set};
use crate::pointers::{shared, vector};
use crate::rig::SrRig;
use crate::status::SrStatus;

/// One body's state. A drive lasts until it is released, and acts in each step.
// A stage lends its own puppets as this type.
#[derive(Clone)]
#[repr(transparent)]
pub struct SrPuppet(pub(crate) Puppet);

impl Handle for SrPuppet {
    const NAME: &str = "puppet";
}

/// Makes a body on its base pose, in live mode, with its feet planted. Free it with `sr_puppet_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_puppet_new(rig: *const SrRig, puppet: *mut *mut SrPuppet) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { make(puppet, || Ok(SrPuppet(Puppet::new(&shared(rig, "rig")?.rig)))) }
}

/// Frees a puppet; null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_puppet_free(puppet: *mut SrPuppet) {
    // SAFETY: the crate's contract.
    unsafe { free(puppet) }
}

/// Makes `puppet` the same as `source` in everything, its rig included. Copy into a spare puppet to save, and back to
/// restore. It allocates nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_puppet_copy(puppet: *mut SrPuppet, source: *const SrPuppet) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { copy(puppet, source) }
}

/// Pulls a ball toward a point. Out of reach, the body strains after it. Pulling an ankle or a toe frees that foot.
/// cbindgen:ptrs-as-arrays=[[point; 3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_puppet_pull(puppet: *mut SrPuppet, ball: BallCode, point: *const f32) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { change(puppet, |it| Ok(it.0.pull(ball_of(ball)?, vector(point, "point")?)?)) }
}

/// Holds a ball at a point, more firmly than any pull.
/// cbindgen:ptrs-as-arrays=[[point; 3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_puppet_pin(puppet: *mut SrPuppet, ball: BallCode, point: *const f32) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { change(puppet, |it| Ok(it.0.pin(ball_of(ball)?, vector(point, "point")?)?)) }
}

/// What a pull or a pin on a ball exerted in the last step, in newtons as on a body of 70 kg.
/// cbindgen:ptrs-as-arrays=[[force; 3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_puppet_effort(puppet: *const SrPuppet, ball: BallCode, force: *mut f32) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { ask(puppet, (force.cast(), "force"), |it| Ok(it.0.effort(ball_of(ball)?))) }
}

/// Ends a pull or a pin.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_puppet_release(puppet: *mut SrPuppet, ball: BallCode) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { change(puppet, |it| ball_of(ball).map(|ball| it.0.release(ball))) }
}

/// Turns a joint's bone toward an orientation. Its parents help where its own range runs out.
/// cbindgen:ptrs-as-arrays=[[orientation; 4]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_puppet_turn(puppet: *mut SrPuppet, joint: JointCode, orientation: *const f32) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { change(puppet, |it| Ok(it.0.turn(joint_of(joint)?, vector(orientation, "orientation")?)?)) }
}

/// Ends a turn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_puppet_release_turn(puppet: *mut SrPuppet, joint: JointCode) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { change(puppet, |it| joint_of(joint).map(|joint| it.0.release_turn(joint))) }
}

/// Pushes a ball. The impulse is in newton-seconds as on a body of 70 kg and 1.75 m, whatever the scene's units: 25
/// is a firm push, and more than 500 counts as 500.
/// cbindgen:ptrs-as-arrays=[[impulse; 3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_puppet_shove(puppet: *mut SrPuppet, ball: BallCode, impulse: *const f32) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { change(puppet, |it| Ok(it.0.shove(ball_of(ball)?, vector(impulse, "impulse")?)?)) }
}

/// Sets how firmly a joint and all beyond it keep to the base pose. Gravity takes what tone gives up: 1 is as usual,
/// 0.5 slumps, and 0 is a ragdoll.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_puppet_set_tone(puppet: *mut SrPuppet, joint: JointCode, tone: f32) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { change(puppet, |it| Ok(it.0.set_tone(joint_of(joint)?, tone)?)) }
}

/// Chooses what the next release does. What was posed before stays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_puppet_set_mode(puppet: *mut SrPuppet, mode: ModeCode) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { change(puppet, |it| mode_of(mode).map(|mode| it.0.set_mode(mode))) }
}

/// Trades accuracy under rough handling for time. It may be changed in any frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_puppet_set_quality(puppet: *mut SrPuppet, quality: QualityCode) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { change(puppet, |it| quality_of(quality).map(|quality| it.0.set_quality(quality))) }
}

/// With its feet planted, each stays where the base pose puts it. Otherwise the body travels after what pulls it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_puppet_set_plant_feet(puppet: *mut SrPuppet, planted: bool) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { set(puppet, |it| it.0.set_plant_feet(planted)) }
}

/// Switched off, the body eases onto the base pose. Switched on again, it eases back to its pose and its drives.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_puppet_set_enabled(puppet: *mut SrPuppet, enabled: bool) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { set(puppet, |it| it.0.set_enabled(enabled)) }
}

/// Jumps to the base pose, and forgets the drives, the tone, the wind and what was posed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_puppet_reset(puppet: *mut SrPuppet) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { set(puppet, |it| it.0.reset()) }
}

/// Whether a step on the same base pose would change nothing that can be seen.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_puppet_is_at_rest(puppet: *const SrPuppet, answer: *mut bool) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { ask(puppet, (answer, "answer"), |it| Ok(it.0.is_at_rest())) }
}

/// Whether it is exactly on its base pose with nothing acting on it, so that a step only copies the pose.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_puppet_is_asleep(puppet: *const SrPuppet, answer: *mut bool) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { ask(puppet, (answer, "answer"), |it| Ok(it.0.is_asleep())) }
}
