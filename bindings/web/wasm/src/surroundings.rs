//! The world round a puppet: floor, weight, wind, jolts and shapes.

use spring_rig::{Puppet, Wind};

use crate::puppet::{drive, on};
use crate::with;

pub(crate) fn wind(velocity: [f32; 3], gusts: f32, seed: u32) -> Wind {
    let mut wind = Wind::new(velocity);
    (wind.gusts, wind.seed) = (gusts, seed);
    wind
}

#[unsafe(no_mangle)]
extern "C" fn usual_gusts() -> f32 {
    Wind::CALM.gusts
}

#[unsafe(no_mangle)]
extern "C" fn puppet_set_collide(puppet: usize, collide: u32) {
    on(puppet, |puppet| puppet.set_collide(collide != 0));
}

#[unsafe(no_mangle)]
extern "C" fn puppet_set_floor(puppet: usize, has_floor: u32, floor: f32) -> i32 {
    drive(puppet, |puppet| puppet.set_floor((has_floor != 0).then_some(floor)))
}

#[unsafe(no_mangle)]
extern "C" fn puppet_set_gravity(puppet: usize, gravity: f32) -> i32 {
    drive(puppet, |puppet| puppet.set_gravity(gravity))
}

#[unsafe(no_mangle)]
extern "C" fn puppet_set_balance(puppet: usize, balance: u32) {
    on(puppet, |puppet| puppet.set_balance(balance != 0));
}

#[unsafe(no_mangle)]
extern "C" fn puppet_set_wind(puppet: usize, x: f32, y: f32, z: f32, gusts: f32, seed: u32) -> i32 {
    drive(puppet, |puppet| puppet.set_wind(wind([x, y, z], gusts, seed)))
}

#[unsafe(no_mangle)]
extern "C" fn puppet_set_acceleration(puppet: usize, x: f32, y: f32, z: f32) -> i32 {
    drive(puppet, |puppet| puppet.set_acceleration([x, y, z]))
}

#[unsafe(no_mangle)]
extern "C" fn puppet_throw(puppet: usize, x: f32, y: f32, z: f32) -> i32 {
    drive(puppet, |puppet| puppet.throw([x, y, z]))
}

#[unsafe(no_mangle)]
extern "C" fn puppet_is_down(puppet: usize) -> bool {
    on(puppet, |puppet| puppet.is_down())
}

#[unsafe(no_mangle)]
extern "C" fn puppet_take_travel(puppet: usize) -> *const f32 {
    let travel = on(puppet, Puppet::take_travel);
    with(|state| state.answer(travel))
}

/// Meets the list of shapes. The last pose is the start of the transform buffer.
#[unsafe(no_mangle)]
extern "C" fn puppet_meet(puppet: usize, seconds: f32, bones: usize) -> i32 {
    with(|state| {
        let outcome = state.puppets.get(puppet).meet(seconds, &state.transforms[..bones], &state.shapes);
        state.status(outcome.map(drop))
    })
}
