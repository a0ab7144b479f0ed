//! Body language with everything on, against a lone step of the solver.
//!
//! The layer is timed by itself on the poses that it and the solver made together in a rehearsal.

mod race;

use std::hint::black_box;

use body_language::{Habit, Look, Performer, Repertoire, Speech, Weights};
use marionette_benches::{DragScene, Solo};
use race::Race;
use rig_io::{Character, Features};
use spring_rig::{Puppet, Transform};

const FRAME: f32 = 1.0 / 60.0;
/// It is then played again from its start.
const FRAMES: usize = 600;
const SAMPLE_RATE: u32 = 48_000;

fn main() {
    let mut race = Race::default();
    race.enter("acting/lone-step", 1, || {
        let mut solo = Solo::new(Puppet::new);
        move || solo.frame()
    });
    for (name, with_features, with_solver) in
        [("acting/layer", false, false), ("acting/with-face", true, false), ("acting/with-step", true, true)]
    {
        race.enter_cycle(name, 1, FRAMES, move || {
            let mut show = Rehearsal::rehearsed();
            move || show.frame(with_features, with_solver)
        });
    }
    let times = race.run();
    for (name, seconds) in &times {
        let steps = times.get("acting/lone-step").map_or(String::new(), |step| format!("{:.2} steps", seconds / step));
        println!("{name:20} {:6.2} µs   {steps}", seconds * 1e6);
    }
}

struct Rehearsal {
    opening: (Performer, Puppet),
    now: (Performer, Puppet),
    frame: usize,
    features: Features,
    /// For each frame: the walk, the rehearsal's pose, and the sound.
    bases: Vec<Vec<Transform>>,
    poses: Vec<Vec<Transform>>,
    sound: Vec<Vec<f32>>,
    shown: (Vec<Transform>, Vec<Vec<f32>>),
}

impl Rehearsal {
    fn rehearsed() -> Rehearsal {
        let character = Character::open("mannequin".as_ref(), None).unwrap();
        let (rig, scene, features) = (character.rig(), character.scene(), Features::new(&character, Weights::NAMES));
        let walk = |frame: usize| {
            let mut base = scene.skeleton.rest_pose();
            scene.clips[1].sample(scene.clips[1].looped(frame as f32 * FRAME), &mut base);
            base
        };
        let opening = (busy(&character, &features), marionette_benches::solid(rig));
        let (bases, sound): (Vec<_>, _) = ((0..FRAMES).map(walk).collect(), (0..FRAMES).map(babble).collect());
        let (poses, shown) = (bases.clone(), (walk(0), scene.rest_weights()));
        let mut show = Rehearsal { now: opening.clone(), opening, frame: 0, features, bases, poses, sound, shown };
        (0..FRAMES).for_each(|_| show.frame(false, true));
        show
    }

    fn frame(&mut self, with_features: bool, with_solver: bool) {
        let ((performer, puppet), frame) = (&mut self.now, self.frame);
        performer.hear(&self.sound[frame], SAMPLE_RATE).unwrap();
        performer.drive(FRAME, puppet, &self.bases[frame]).unwrap();
        if with_solver {
            puppet.step(FRAME, &self.bases[frame], &mut self.poses[frame]).unwrap();
        }
        let weights = black_box(performer.observe(&self.poses[frame]));
        if with_features {
            self.shown.0.copy_from_slice(&self.poses[frame]);
            self.shown.1.iter_mut().for_each(|morphs| morphs.fill(0.0));
            self.features.apply(weights.values(), &mut self.shown.0, &mut self.shown.1);
        }
        self.frame = (frame + 1) % FRAMES;
        if self.frame == 0 {
            self.now = self.opening.clone();
        }
    }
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
