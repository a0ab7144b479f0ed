//! Body language with everything on, against a lone step of the solver.
//!
//! The layer is timed by itself on the poses that it and the solver made together in a rehearsal.

mod race;

use std::hint::black_box;

use body_language::{Habit, Look, Performer, Repertoire, Speech, Weights};
use marionette_benches::{FRAME, Job, Scene};
use race::Race;
use rig_io::{Character, Features};
use spring_rig::Puppet;

/// It is then played again from its start.
const FRAMES: usize = 600;
const SAMPLE_RATE: u32 = 48_000;

fn main() {
    let mut race = Race::default();
    race.enter("acting/lone-step", 1, 1, || {
        let mut solo = Scene::new(Job::Drag, 1, Puppet::new);
        move || solo.singly()
    });
    for (name, with_features, with_solver) in
        [("acting/layer", false, false), ("acting/with-face", true, false), ("acting/with-step", true, true)]
    {
        race.enter(name, 1, FRAMES, || rehearsed(with_features, with_solver));
    }
    let times = race.run();
    for (name, seconds) in &times {
        let steps = times.get("acting/lone-step").map_or(String::new(), |step| format!("{:.2} steps", seconds / step));
        println!("{name:20} {:6.2} µs   {steps}", seconds * 1e6);
    }
}

/// The frames, once they have been rehearsed.
fn rehearsed(with_features: bool, with_solver: bool) -> impl FnMut() {
    let character = Character::open("mannequin".as_ref(), None).unwrap();
    let (scene, features) = (character.scene(), Features::new(&character, Weights::NAMES));
    let walk = |frame: usize| {
        let mut base = scene.skeleton.rest_pose();
        scene.clips[1].sample(scene.clips[1].looped(frame as f32 * FRAME), &mut base);
        base
    };
    let opening = (busy(&character, &features), marionette_benches::solid(character.rig()));
    let (bases, sound): (Vec<_>, Vec<_>) = (0..FRAMES).map(|frame| (walk(frame), babble(frame))).unzip();
    let (mut poses, mut bones, mut morphs) = (bases.clone(), walk(0), scene.rest_weights());
    let (mut now, mut frame) = (opening.clone(), 0);
    let mut play = move |with_features: bool, with_solver: bool| {
        let (performer, puppet) = &mut now;
        performer.hear(&sound[frame], SAMPLE_RATE).unwrap();
        performer.drive(FRAME, puppet, &bases[frame]).unwrap();
        if with_solver {
            puppet.step(FRAME, &bases[frame], &mut poses[frame]).unwrap();
        }
        let weights = black_box(performer.observe(&poses[frame]));
        if with_features {
            bones.copy_from_slice(&poses[frame]);
            morphs.iter_mut().for_each(|morphs| morphs.fill(0.0));
            features.apply(weights.values(), &mut bones, &mut morphs);
        }
        frame = (frame + 1) % FRAMES;
        if frame == 0 {
            now = opening.clone();
        }
    };
    (0..FRAMES).for_each(|_| play(false, true));
    move || play(with_features, with_solver)
}

/// Every habit, all seven sliders, a mode, a gaze and typed speech. It hears sound as it goes.
fn busy(character: &Character, features: &Features) -> Performer {
    let repertoire = Repertoire::built_in();
    let mut performer = Performer::new(character.rig(), &repertoire, 1);
    performer.set_eyes(features.between_eyes());
    Habit::ALL.into_iter().for_each(|habit| performer.set_habit(habit, true));
    repertoire.sliders().for_each(|slider| performer.set_mind(slider.name(), 0.7).unwrap());
    performer.pull("drunk", 0.5).unwrap();
    performer.look(Look::at([1.0, 1.6, 2.0])).unwrap();
    let line = "Yes, I know :) But no, it was not like that at all! ".repeat(4);
    performer.say(&Speech::parse(&line, &repertoire).unwrap());
    performer
}

/// A frame of a buzz that comes in syllables of uneven loudness.
fn babble(frame: usize) -> Vec<f32> {
    let count = (SAMPLE_RATE as f32 * FRAME).round() as usize;
    let sample = |index: usize| {
        let time = index as f32 / SAMPLE_RATE as f32;
        (time * 900.0).sin() * (time * 19.0).sin().max(0.0) * (0.5 + 0.45 * (time * 2.3).sin())
    };
    (frame * count..(frame + 1) * count).map(sample).collect()
}
