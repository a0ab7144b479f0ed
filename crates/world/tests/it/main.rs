//! A world does what it is asked, live or by a script, and refuses the rest in plain words.

mod bml;
mod bodies;
mod cast;
mod company;
mod feet;
mod games;
mod live;
mod natural;
mod refusing;
mod rising;
mod walking;

use std::sync::LazyLock;

use glam::Vec3;
use rig_io::Character;
use serde_json::{Value, json};
use world::{ActorId, Ball, Cue, Error, Place, Script, World};

static MANNEQUIN: LazyLock<Character> = LazyLock::new(|| Character::open("mannequin".as_ref(), None).unwrap());

const ADA: ActorId = ActorId(0);
const BO: ActorId = ActorId(1);
const FRAME: f64 = 1.0 / 60.0;

fn alone() -> World {
    let mut world = World::new();
    world.add(&MANNEQUIN, Place::default()).unwrap();
    world
}

/// Ada, with Bo 0.9 m ahead and facing her, unless `fields` say otherwise.
fn script(fields: Value) -> Result<Script, Error> {
    let mut all = json!({ "version": 1, "duration": 6, "name": "ada",
        "others": [{ "name": "bo", "place": { "forward": 0.9, "turn": 180 } }] });
    all.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    Script::from_json(&all.to_string())
}

fn try_staged(fields: Value) -> Result<World, Error> {
    let script = script(fields)?;
    World::of_script(&script, script.roles().map(|_| MANNEQUIN.humanoid()))
}

fn staged(fields: Value) -> World {
    try_staged(fields).unwrap()
}

fn cue(action: Value) -> Cue {
    Cue::from_json(&action.to_string()).unwrap()
}

fn run(world: &mut World, seconds: f64) {
    (0..(seconds / FRAME).round() as u32).for_each(|_| world.step(FRAME).unwrap());
}

fn at(world: &World, id: ActorId, ball: Ball) -> Vec3 {
    world.ball(id, ball).into()
}

/// The furthest that any of Ada's balls is from its place in the other world.
fn apart(a: &World, b: &World) -> f32 {
    Ball::ALL.into_iter().map(|ball| at(a, ADA, ball).distance(at(b, ADA, ball))).fold(0.0, f32::max)
}
