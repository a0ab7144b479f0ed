//! The world round a body: floor, weight, wind and jolts.

use spring_rig::Wind;

use crate::handle::{ask, change, set, take};
use crate::pointers::vector;
use crate::puppet::SrPuppet;
use crate::status::{Outcome, SrStatus};

/// Makes the body solid: its limbs keep out of its trunk and each other, and above the floor. It is off at first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_puppet_set_collide(puppet: *mut SrPuppet, collide: bool) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { set(puppet, |it| it.0.set_collide(collide)) }
}

/// Sets how far along the up axis the floor is. At first it is `sr_rig_floor`. With `-INFINITY` there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_puppet_set_floor(puppet: *mut SrPuppet, height: f32) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { change(puppet, |it| Ok(it.0.set_floor(floor_of(height))?)) }
}

/// Sets the gravity that takes what tone gives up, in scene units a second squared. At first it is the Earth's, as if
/// the character were 1.75 m tall.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_puppet_set_gravity(puppet: *mut SrPuppet, gravity: f32) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { change(puppet, |it| Ok(it.0.set_gravity(gravity)?)) }
}

/// With balance on, as it is at first, a hard shove brings a catching step, and a harder one fells the body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_puppet_set_balance(puppet: *mut SrPuppet, balance: bool) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { set(puppet, |it| it.0.set_balance(balance)) }
}

/// Sets the wind. Its mean velocity is in metres a second as on a body of 1.75 m: 20 is a gale. `gusts` is how far its
/// speed strays, from 0 to 1: open ground has 0.4. `seed` chooses them.
/// cbindgen:ptrs-as-arrays=[[velocity; 3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_puppet_set_wind(
    puppet: *mut SrPuppet,
    velocity: *const f32,
    gusts: f32,
    seed: u32,
) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { change(puppet, |it| Ok(it.0.set_wind(wind_of(velocity, gusts, seed)?)?)) }
}

/// Says how the whole scene is accelerating, in scene units a second squared. The body lurches the other way.
/// cbindgen:ptrs-as-arrays=[[acceleration; 3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_puppet_set_acceleration(puppet: *mut SrPuppet, acceleration: *const f32) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { change(puppet, |it| Ok(it.0.set_acceleration(vector(acceleration, "acceleration")?)?)) }
}

/// Adds a velocity to the whole body, in scene units a second, and fells it. It gets up when it has lain still.
/// cbindgen:ptrs-as-arrays=[[velocity; 3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_puppet_throw(puppet: *mut SrPuppet, velocity: *const f32) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { change(puppet, |it| Ok(it.0.throw(vector(velocity, "velocity")?)?)) }
}

/// Whether the body is off its feet: it lacks tone, or has been felled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_puppet_is_down(puppet: *const SrPuppet, answer: *mut bool) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { ask(puppet, (answer, "answer"), |it| Ok(it.0.is_down())) }
}

/// A body gets up where it lies. This takes that offset out of the puppet: move the character's own object by it, and
/// subtract it from the root bones of the last pose if you use that again.
/// cbindgen:ptrs-as-arrays=[[travel; 3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sr_puppet_take_travel(puppet: *mut SrPuppet, travel: *mut f32) -> SrStatus {
    // SAFETY: the crate's contract.
    unsafe { take(puppet, (travel.cast(), "travel"), |it| Ok(it.0.take_travel())) }
}

pub(crate) fn floor_of(height: f32) -> Option<f32> {
    (height != f32::NEG_INFINITY).then_some(height)
}

pub(crate) unsafe fn wind_of(velocity: *const f32, gusts: f32, seed: u32) -> Outcome<Wind> {
    // SAFETY: the crate's contract.
    let mut wind = Wind::new(unsafe { vector(velocity, "velocity") }?);
    (wind.gusts, wind.seed) = (gusts, seed);
    Ok(wind)
}
