//! What the pose prior adds to a world's frame, against a lone step of the solver.

mod race;

use marionette_benches::{FRAME, Job, Scene};
use race::Race;
use rig_io::Character;
use spring_rig::{Ball, Mode, Puppet};
use world::{Action, Place, Settings, World};

/// For one round of the hand.
const FRAMES: usize = 120;

fn main() {
    let mut race = Race::default();
    race.enter("posing/lone-step", 1, 1, || {
        let mut solo = Scene::new(Job::Drag, 1, Puppet::new);
        move || solo.singly()
    });
    let pairs = [(["posing/plain", "posing/natural"], true), (["posing/plain-idle", "posing/natural-idle"], false)];
    for (names, is_held) in pairs {
        for (name, natural) in names.into_iter().zip([0.0, 1.0]) {
            race.enter(name, 1, FRAMES, || posing(natural, is_held));
        }
    }
    let times = race.run();
    times.iter().for_each(|(name, seconds)| println!("{name:20} {:6.2} µs", seconds * 1e6));
    for (names, is_held) in pairs {
        if let [Some(plain), Some(natural), Some(step)] =
            [names[0], names[1], "posing/lone-step"].map(|it| times.get(it))
        {
            let when = if is_held { "a hand is led" } else { "nothing is held" };
            println!("While {when}, the prior costs {:.2} lone steps", (natural - plain) / step);
        }
    }
}

/// A hand of the mannequin goes round and round, far enough to bend the whole body. If it is not held, it has been let go
/// after a quarter of a round.
fn posing(natural: f32, is_held: bool) -> impl FnMut() {
    let (character, mut world) = (Character::open("mannequin".as_ref(), None).unwrap(), World::new());
    let id = world.add(&character, Place::default()).unwrap();
    let set = Settings { mode: Some(Mode::Pose), natural: Some(natural), ..Settings::default() };
    world.apply(id, Action::Set { set }).unwrap();
    let mut frame = 0;
    move || {
        frame += 1;
        let (sine, cosine) = (std::f32::consts::TAU * (frame % FRAMES) as f32 / FRAMES as f32).sin_cos();
        if is_held || frame < FRAMES / 4 {
            world.apply(id, Action::drag(Ball::LeftWrist, [0.35 + 0.15 * sine, 0.95 + 0.3 * cosine, 0.35])).unwrap();
        } else if frame == FRAMES / 4 {
            world.apply(id, Action::let_go(Ball::LeftWrist)).unwrap();
        }
        world.step(FRAME).unwrap();
    }
}
