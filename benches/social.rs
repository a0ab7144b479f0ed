//! What conversations cost: whole characters that talk, gesture, look and nod, against a lone step of the solver.

mod race;

use marionette_benches::{FRAME, Job, Scene};
use race::Race;
use rig_io::Character;
use spring_rig::Puppet;
use world::{Action, ActorId, Place, World};

const GROUP: u32 = 4;
/// Between two of the manager's ticks.
const CYCLE: usize = 6;
/// Seconds that the groups are given to greet and settle.
const GATHERING: f32 = 12.0;
const LINES: [&str; 3] = [
    "I went down to the harbour this morning, and every boat had gone.",
    "Really? That seems very odd to me.",
    "They must have heard about the storm, because the whole coast was warned on Tuesday night.",
];

fn main() {
    let mut race = Race::default();
    race.enter("social/lone-step", 1, 1, || {
        let mut solo = Scene::new(Job::Drag, 1, Puppet::new);
        move || solo.singly()
    });
    for (name, count) in [("social/100", 100), ("social/1000", 1000)] {
        race.enter(name, count as usize, CYCLE, || party(count));
    }
    let times = race.run();
    times.iter().for_each(|(name, seconds)| println!("{name:24} {:6.2} µs", seconds * 1e6));
    if let [Some(lone), Some(few), Some(many)] =
        ["social/lone-step", "social/100", "social/1000"].map(|it| times.get(it))
    {
        let share = 100.0 * few / f64::from(FRAME);
        println!("100 characters take {:.0} % of a 60 Hz frame, at {:.1} lone steps each", 100.0 * share, few / lone);
        println!("1,000 cost {:.1} times as much", 10.0 * many / few);
    }
}

/// Groups of four, 8 m apart, in each of which somebody always speaks and the next waits.
fn party(count: u32) -> impl FnMut() {
    let (mut world, mannequin) = (World::new(), Character::open("mannequin".as_ref(), None).unwrap());
    let side = (f64::from(count / GROUP)).sqrt().ceil() as u32;
    for id in 0..count {
        let (group, [x, z]) = (id / GROUP, [[0.0, 0.0], [0.3, 2.0], [2.2, 0.5], [-2.0, 1.2]][(id % GROUP) as usize]);
        world
            .add(&mannequin, Place::at([8.0 * (group % side) as f32 + x, 0.0, 8.0 * (group / side) as f32 + z]))
            .unwrap();
        if id % GROUP > 0 {
            world.apply(ActorId(id), Action::approach(&(group * GROUP).to_string())).unwrap();
        }
    }
    let mut turns = Vec::from_iter(0..count / GROUP);
    let mut frame = move |world: &mut World| {
        for (first, turn) in (0..count).step_by(GROUP as usize).zip(&mut turns) {
            let id = ActorId(first + *turn % GROUP);
            if !world.has_to_say(id) && !world.has_to_say(ActorId(first + (*turn + 2) % GROUP)) {
                world.apply(id, Action::say(LINES[*turn as usize % LINES.len()])).unwrap();
                *turn += 1;
            }
        }
        world.step(FRAME).unwrap();
    };
    (0..(GATHERING / FRAME) as usize).for_each(|_| frame(&mut world));
    assert!(world.characters().all(|id| world.group(id).is_some()), "somebody has not joined its group");
    move || frame(&mut world)
}
