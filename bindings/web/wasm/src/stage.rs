//! Stages. A puppet stays the host's own, and the stage holds a stand-in of the same rig. The host has the two change
//! places round any call that reads or changes a puppet's state.

use std::fmt::Display;

use spring_rig::{Actor, ActorId, Anchor, Ball, Joint, LinkId, Place, Reaction, Stage};

use crate::surroundings::wind;
use crate::{State, with};

fn change<E: Display>(stage: usize, how: impl FnOnce(&mut Stage) -> Result<(), E>) -> i32 {
    with(|state| {
        let outcome = how(state.stages.get(stage));
        state.status(outcome)
    })
}

fn ask<const N: usize>(stage: usize, actor: u32, question: impl FnOnce(&mut Actor) -> [f32; N]) -> *const f32 {
    with(|state| {
        let numbers = question(&mut state.stages.get(stage)[ActorId(actor)]);
        state.answer(numbers)
    })
}

/// A place is passed as the first transform.
fn place(state: &State) -> Place {
    let transform = state.transforms[0];
    Place { translation: transform.translation, rotation: transform.rotation, scale: transform.scale[0] }
}

#[unsafe(no_mangle)]
extern "C" fn stage_new() -> i32 {
    with(|state| state.stages.insert(Stage::new()))
}

#[unsafe(no_mangle)]
extern "C" fn stage_free(stage: usize) {
    with(|state| state.stages.remove(stage));
}

#[unsafe(no_mangle)]
extern "C" fn stage_copy(stage: usize, source: usize) {
    with(|state| *state.stages.get(stage) = state.stages.get(source).clone());
}

#[unsafe(no_mangle)]
extern "C" fn stage_exchange(stage: usize, actor: u32, puppet: usize) {
    with(|state| std::mem::swap(state.stages.get(stage)[ActorId(actor)].puppet_mut(), state.puppets.get(puppet)));
}

#[unsafe(no_mangle)]
extern "C" fn stage_step(stage: usize, seconds: f32) -> i32 {
    change(stage, |stage| stage.step(seconds))
}

/// Returns the actor's number.
#[unsafe(no_mangle)]
extern "C" fn stage_add(stage: usize, puppet: usize) -> i32 {
    with(|state| {
        let (place, stand_in) = (place(state), (**state.puppets.get(puppet)).clone());
        state.stages.get(stage).add(stand_in, place).map_or_else(|error| state.refuse(error), |actor| actor.0 as i32)
    })
}

/// What was on the stage goes to `puppet`, unless that is negative.
#[unsafe(no_mangle)]
extern "C" fn stage_remove(stage: usize, actor: u32, puppet: i32) {
    with(|state| {
        if let (Some(removed), Ok(puppet)) = (state.stages.get(stage).remove(ActorId(actor)), puppet.try_into()) {
            **state.puppets.get(puppet) = removed;
        }
    });
}

#[unsafe(no_mangle)]
extern "C" fn stage_set_floor(stage: usize, has_floor: u32, floor: f32) -> i32 {
    change(stage, |stage| stage.set_floor((has_floor != 0).then_some(floor)))
}

#[unsafe(no_mangle)]
extern "C" fn stage_set_gravity(stage: usize, gravity: f32) -> i32 {
    change(stage, |stage| stage.set_gravity(gravity))
}

#[unsafe(no_mangle)]
extern "C" fn stage_set_wind(stage: usize, x: f32, y: f32, z: f32, gusts: f32, seed: u32) -> i32 {
    change(stage, |stage| stage.set_wind(wind([x, y, z], gusts, seed)))
}

/// Takes the list of shapes.
#[unsafe(no_mangle)]
extern "C" fn stage_set_shapes(stage: usize) -> i32 {
    with(|state| {
        let outcome = state.stages.get(stage).set_shapes(&state.shapes);
        state.status(outcome)
    })
}

/// Their count, and then each one's shape, joint, force and point.
#[unsafe(no_mangle)]
extern "C" fn stage_reactions(stage: usize) -> *const f32 {
    with(|state| {
        let row = |Reaction { shape, joint, force: [a, b, c], point: [x, y, z], .. }| {
            [shape as f32, f32::from(joint as u8), a, b, c, x, y, z]
        };
        let rows: Vec<_> = state.stages.get(stage).reactions().map(row).collect();
        state.answer([rows.len() as f32].into_iter().chain(rows.into_flattened()))
    })
}

/// `kind` is the anchor's place in its enum, `target` its actor or shape, and `part` its ball or joint.
#[unsafe(no_mangle)]
extern "C" fn stage_link(
    stage: usize,
    actor: u32,
    ball: usize,
    kind: u32,
    target: u32,
    part: usize,
    x: f32,
    y: f32,
    z: f32,
) -> i32 {
    let (other, offset) = (ActorId(target), [x, y, z]);
    let anchor = match kind {
        0 => Anchor::Ball { actor: other, ball: Ball::ALL[part] },
        1 => Anchor::Clasp { actor: other, ball: Ball::ALL[part] },
        2 => Anchor::Body { actor: other, joint: Joint::ALL[part], offset },
        _ => Anchor::Shape { shape: target as usize, offset },
    };
    with(|state| {
        let outcome = state.stages.get(stage).link(ActorId(actor), Ball::ALL[ball], anchor);
        outcome.map_or_else(|error| state.refuse(error), |link| link.0 as i32)
    })
}

#[unsafe(no_mangle)]
extern "C" fn stage_unlink(stage: usize, link: u32) -> bool {
    with(|state| state.stages.get(stage).unlink(LinkId(link)))
}

/// The base pose is the start of the transform buffer.
#[unsafe(no_mangle)]
extern "C" fn actor_set_base(stage: usize, actor: u32, bones: usize) -> i32 {
    with(|state| {
        let outcome = state.stages.get(stage)[ActorId(actor)].set_base(&state.transforms[..bones]);
        state.status(outcome)
    })
}

#[unsafe(no_mangle)]
extern "C" fn actor_pose(stage: usize, actor: u32) -> *const f32 {
    with(|state| state.stages.get(stage)[ActorId(actor)].pose().as_ptr().cast())
}

#[unsafe(no_mangle)]
extern "C" fn actor_place(stage: usize, actor: u32) -> *const f32 {
    ask(stage, actor, |actor| {
        let Place { translation: [x, y, z], rotation: [a, b, c, d], scale } = actor.place();
        [x, y, z, a, b, c, d, scale]
    })
}

#[unsafe(no_mangle)]
extern "C" fn actor_move_to(stage: usize, actor: u32) -> i32 {
    let place = with(|state| place(state));
    change(stage, |stage| stage[ActorId(actor)].move_to(place))
}

#[unsafe(no_mangle)]
extern "C" fn actor_teleport(stage: usize, actor: u32) -> i32 {
    let place = with(|state| place(state));
    change(stage, |stage| stage[ActorId(actor)].teleport(place))
}

#[unsafe(no_mangle)]
extern "C" fn actor_set_inertia(stage: usize, actor: u32, share: f32) -> i32 {
    change(stage, |stage| stage[ActorId(actor)].set_inertia(share))
}

#[unsafe(no_mangle)]
extern "C" fn actor_set_solid(stage: usize, actor: u32, solid: u32) {
    with(|state| state.stages.get(stage)[ActorId(actor)].set_solid(solid != 0));
}

#[unsafe(no_mangle)]
extern "C" fn actor_take_travel(stage: usize, actor: u32) -> *const f32 {
    ask(stage, actor, Actor::take_travel)
}

#[unsafe(no_mangle)]
extern "C" fn actor_ball(stage: usize, actor: u32, ball: usize) -> *const f32 {
    ask(stage, actor, |actor| actor.ball(Ball::ALL[ball]))
}

#[unsafe(no_mangle)]
extern "C" fn actor_to_scene(stage: usize, actor: u32, x: f32, y: f32, z: f32) -> *const f32 {
    ask(stage, actor, |actor| actor.place().to_scene([x, y, z]))
}
