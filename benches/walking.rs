//! What a walk costs a world's frame, against a lone step of the solver.

mod race;

use marionette_benches::{FRAME, Job, Scene};
use race::Race;
use rig_io::Character;
use spring_rig::{Puppet, Shape};
use world::{Action, ActorId, Place, Spot, World};

/// About a walk there and back.
const FRAMES: usize = 1000;
const ID: ActorId = ActorId(0);

fn main() {
    let mut race = Race::default();
    race.enter("walking/lone-step", 1, 1, || {
        let mut solo = Scene::new(Job::Drag, 1, Puppet::new);
        move || solo.singly()
    });
    let walks = [("walking/open-floor", None, false), ("walking/run", Some(3.0), false), ("walking/room", None, true)];
    for (name, speed, is_furnished) in walks {
        race.enter(name, 1, FRAMES, || {
            let (mut world, mut walk) = (world(is_furnished), to_and_fro(speed));
            move || walk(&mut world)
        });
    }
    race.enter("walking/room-as-a-clip", 1, FRAMES, replayed);
    race.enter("walking/route", 1, 1, || {
        let mut world = world(true);
        move || world.apply(ID, Action::walk([0.0, 0.0, 8.0])).unwrap()
    });
    let times = race.run();
    times.iter().for_each(|(name, seconds)| println!("{name:24} {:6.2} µs", seconds * 1e6));
    let steps = |name: &str| Some(times.get(name)? / times.get("walking/lone-step")?);
    if let [Some(walk), Some(run)] = ["walking/open-floor", "walking/run"].map(steps) {
        println!("On an open floor, the whole frame costs {walk:.2} lone steps in a walk, and {run:.2} in a run");
    }
    if let [Some(room), Some(clip)] = ["walking/room", "walking/room-as-a-clip"].map(steps) {
        println!("Among scenery it costs {room:.2}, which is {:.2} more than a clip of the same walk", room - clip);
    }
}

/// With a mannequin. Its room has a table in the way, and a dais.
fn world(is_furnished: bool) -> World {
    let mut world = World::new();
    world.add(&Character::open("mannequin".as_ref(), None).unwrap(), Place::default()).unwrap();
    let room = [([0.2, 0.375, 2.5], [0.6, 0.375, 0.4]), ([0.0, 0.08, 5.5], [3.0, 0.08, 0.8])];
    let room = room.map(|(centre, half_size)| Shape::cuboid(centre, half_size, Place::IDENTITY.rotation));
    world.set_scenery(if is_furnished { &room } else { &[] }).unwrap();
    world
}

/// Goes 8 m and back, so often that finding the way does not count.
fn to_and_fro(speed: Option<f32>) -> impl FnMut(&mut World) {
    move |world| {
        if !world.is_walking(ID) {
            let walk = [8.0, 0.0].map(|end| Spot::To([0.0, 0.0, end])).into_iter().cycle().take(200).collect();
            world.apply(ID, Action::Walk { walk, speed, face: None }).unwrap();
        }
        world.step(FRAME).unwrap();
    }
}

/// The room's walk as a host's base pose, whose contacts are looked for just the same.
fn replayed() -> impl FnMut() {
    let ([mut walked, mut world], mut walk) = ([true; 2].map(world), to_and_fro(None));
    let poses: Vec<_> = (0..FRAMES).map(|_| (walk(&mut walked), walked.pose(ID).clone()).1).collect();
    let mut frame = 0;
    move || {
        frame += 1;
        world.set_base(ID, &poses[frame % FRAMES]).and_then(|()| world.step(FRAME)).unwrap();
    }
}
