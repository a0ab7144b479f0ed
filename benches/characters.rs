//! What a whole character costs in crowds of three sizes: it walks, talks and acts, and is solid.

mod race;

use std::cell::RefCell;

use body_language::Habit;
use marionette_benches::FRAME;
use race::Race;
use rig_io::Character;
use world::{Action, ActorId, Place, Quality, Settings, Spot, World};

/// Metres between two, and along a side of the square that each walks round.
const APART: f32 = 4.0;
const SIDE: f32 = 2.5;
/// Frames over which they set out, so that no two are in step.
const SETTING_OUT: u32 = 60;
const LINE: &str = "Haha, yes! I went down to the harbour this morning, and every boat had gone.";

fn main() {
    let (mut race, memory) = (Race::default(), RefCell::new(Vec::new()));
    let mannequin = Character::open("mannequin".as_ref(), None).unwrap();
    for (name, count, quality) in [
        ("near/100", 100, Quality::Full),
        ("near/1000", 1000, Quality::Full),
        ("near/10000", 10_000, Quality::Full),
        ("distant/1000", 1000, Quality::Draft),
    ] {
        race.enter(name, count as usize, 1, || {
            let mut built = None;
            let bytes = allocation_counter::measure(|| built = Some(crowd(&mannequin, count, quality))).bytes_current;
            memory.borrow_mut().push((name, bytes as f64 / f64::from(count)));
            built.unwrap()
        });
    }
    let times = race.run();
    for (name, bytes) in memory.take() {
        let Some(seconds) = times.get(name) else { continue };
        let (micros, fit) = (seconds * 1e6, f64::from(FRAME) / seconds);
        println!("{name:16} {micros:6.2} µs and {:5.1} kB each; {fit:.0} at that cost fill a 60 Hz frame", bytes / 1e3);
    }
}

fn crowd(mannequin: &Character, count: u32, quality: Quality) -> impl FnMut() + use<> {
    let (mut world, side) = (World::new(), f64::from(count).sqrt().ceil() as u32);
    let home = move |id: u32| [APART * (id % side) as f32, 0.0, APART * (id / side) as f32];
    for id in 0..count {
        let who = world.add(mannequin, Place::at(home(id))).unwrap();
        world.apply(who, Action::Set { set: Settings { quality: Some(quality), ..Settings::default() } }).unwrap();
        world.apply(who, Action::Autonomy { autonomy: Habit::ALL.into() }).unwrap();
    }
    let mut turn = 0;
    let mut frame = move || {
        // Each is looked at once a second.
        for id in (turn % SETTING_OUT..count).step_by(SETTING_OUT as usize) {
            let (who, [x, y, z]) = (ActorId(id), home(id));
            if !world.is_walking(who) {
                let corners = [[0.0, SIDE], [SIDE, SIDE], [SIDE, 0.0], [0.0, 0.0]].map(|it| [x + it[0], y, z + it[1]]);
                let walk = corners.into_iter().cycle().take(20).map(Spot::To).collect();
                world.apply(who, Action::Walk { walk, speed: None, face: None }).unwrap();
            }
            if !world.has_to_say(who) {
                world.apply(who, Action::say(LINE)).unwrap();
            }
        }
        turn += 1;
        world.step(FRAME).unwrap();
    };
    (0..SETTING_OUT).for_each(|_| frame());
    frame
}
