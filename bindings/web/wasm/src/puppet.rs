//! Puppets, their drives and their settings.

use spring_rig::{Ball, DriveError, Joint, Mode, Puppet, Quality};

use crate::{State, with};

/// Keeps a leak from filling the module's 4 GiB, which would be the end of it.
const MOST_PUPPETS: usize = 500_000;

fn add(state: &mut State, puppet: Puppet) -> i32 {
    if state.puppets.len() >= MOST_PUPPETS {
        return state.refuse(format!("there are {MOST_PUPPETS} puppets already; call free() on those not needed"));
    }
    state.puppets.insert(Box::new(puppet))
}

pub(crate) fn on<T>(puppet: usize, action: impl FnOnce(&mut Puppet) -> T) -> T {
    with(|state| action(state.puppets.get(puppet)))
}

pub(crate) fn drive(puppet: usize, action: impl FnOnce(&mut Puppet) -> Result<(), DriveError>) -> i32 {
    let outcome = on(puppet, action);
    with(|state| state.status(outcome))
}

#[unsafe(no_mangle)]
extern "C" fn puppet_new(rig: usize) -> i32 {
    with(|state| {
        let puppet = Puppet::new(state.rigs.get(rig));
        add(state, puppet)
    })
}

#[unsafe(no_mangle)]
extern "C" fn puppet_free(puppet: usize) {
    with(|state| state.puppets.remove(puppet));
}

#[unsafe(no_mangle)]
extern "C" fn puppet_copy(puppet: usize, source: usize) {
    let copy = on(source, |source| source.clone());
    on(puppet, |puppet| *puppet = copy);
}

#[unsafe(no_mangle)]
extern "C" fn puppet_pull(puppet: usize, ball: usize, x: f32, y: f32, z: f32) -> i32 {
    drive(puppet, |puppet| puppet.pull(Ball::ALL[ball], [x, y, z]))
}

#[unsafe(no_mangle)]
extern "C" fn puppet_pin(puppet: usize, ball: usize, x: f32, y: f32, z: f32) -> i32 {
    drive(puppet, |puppet| puppet.pin(Ball::ALL[ball], [x, y, z]))
}

#[unsafe(no_mangle)]
extern "C" fn puppet_effort(puppet: usize, ball: usize) -> *const f32 {
    let effort = on(puppet, |puppet| puppet.effort(Ball::ALL[ball]));
    with(|state| state.answer(effort))
}

#[unsafe(no_mangle)]
extern "C" fn puppet_release(puppet: usize, ball: usize) {
    on(puppet, |puppet| puppet.release(Ball::ALL[ball]));
}

#[unsafe(no_mangle)]
extern "C" fn puppet_turn(puppet: usize, joint: usize, x: f32, y: f32, z: f32, w: f32) -> i32 {
    drive(puppet, |puppet| puppet.turn(Joint::ALL[joint], [x, y, z, w]))
}

#[unsafe(no_mangle)]
extern "C" fn puppet_release_turn(puppet: usize, joint: usize) {
    on(puppet, |puppet| puppet.release_turn(Joint::ALL[joint]));
}

#[unsafe(no_mangle)]
extern "C" fn puppet_shove(puppet: usize, ball: usize, x: f32, y: f32, z: f32) -> i32 {
    drive(puppet, |puppet| puppet.shove(Ball::ALL[ball], [x, y, z]))
}

#[unsafe(no_mangle)]
extern "C" fn puppet_set_tone(puppet: usize, joint: usize, tone: f32) -> i32 {
    drive(puppet, |puppet| puppet.set_tone(Joint::ALL[joint], tone))
}

#[unsafe(no_mangle)]
extern "C" fn puppet_set_mode(puppet: usize, mode: usize) {
    on(puppet, |puppet| puppet.set_mode([Mode::Live, Mode::Pose][mode]));
}

#[unsafe(no_mangle)]
extern "C" fn puppet_set_quality(puppet: usize, quality: usize) {
    on(puppet, |puppet| puppet.set_quality([Quality::Full, Quality::Reduced, Quality::Draft][quality]));
}

#[unsafe(no_mangle)]
extern "C" fn puppet_set_plant_feet(puppet: usize, planted: u32) {
    on(puppet, |puppet| puppet.set_plant_feet(planted != 0));
}

#[unsafe(no_mangle)]
extern "C" fn puppet_set_enabled(puppet: usize, enabled: u32) {
    on(puppet, |puppet| puppet.set_enabled(enabled != 0));
}

#[unsafe(no_mangle)]
extern "C" fn puppet_reset(puppet: usize) {
    on(puppet, Puppet::reset);
}

#[unsafe(no_mangle)]
extern "C" fn puppet_is_at_rest(puppet: usize) -> bool {
    on(puppet, |puppet| puppet.is_at_rest())
}

#[unsafe(no_mangle)]
extern "C" fn puppet_is_asleep(puppet: usize) -> bool {
    on(puppet, |puppet| puppet.is_asleep())
}
