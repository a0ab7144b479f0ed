//! What a walk costs a world's frame, against a lone step of the solver.

mod race;

use marionette_benches::{FRAME, Job, Scene};
use race::Race;
use rig_io::Character;
use spring_rig::{Puppet, Shape};
use world::{Action, Place, Spot, World};

/// Ten seconds, in which a walk or two is planned, begun and ended.
const FRAMES: usize = 600;
const LEVEL: [f32; 4] = Place::IDENTITY.rotation;

fn main() {
    let mut race = Race::default();
    race.enter("walking/lone-step", 1, 1, || {
        let mut solo = Scene::new(Job::Drag, 1, Puppet::new);
        move || solo.singly()
    });
    let walks = [("walking/open-floor", None, false), ("walking/run", Some(3.0), false), ("walking/room", None, true)];
    for (name, speed, is_furnished) in walks {
        race.enter(name, 1, FRAMES, || to_and_fro(speed, is_furnished));
    }
    let times = race.run();
    for (name, seconds) in &times {
        let steps = times.get("walking/lone-step").map(|step| format!(", {:.2} lone steps", seconds / step));
        println!("{name:20} {:6.2} µs{}", seconds * 1e6, steps.unwrap_or_default());
    }
}

/// The whole frame of a mannequin that goes 8 m and back, with no rest. The room has a table in its way, and a dais.
fn to_and_fro(speed: Option<f32>, is_furnished: bool) -> impl FnMut() {
    let (character, mut world) = (Character::open("mannequin".as_ref(), None).unwrap(), World::new());
    let id = world.add(&character, Place::default()).unwrap();
    if is_furnished {
        let table = Shape::cuboid([0.2, 0.375, 2.5], [0.6, 0.375, 0.4], LEVEL);
        world.set_scenery(&[table, Shape::cuboid([0.0, 0.08, 5.5], [3.0, 0.08, 0.8], LEVEL)]).unwrap();
    }
    let mut end = 0.0;
    move || {
        if !world.is_walking(id) {
            end = 8.0 - end;
            world.apply(id, Action::Walk { walk: vec![Spot::To([0.0, 0.0, end])], speed, face: None }).unwrap();
        }
        world.step(FRAME).unwrap();
    }
}
