//! Times each entrant with Criterion, and then all of them in turns.
//!
//! A shared machine's speed drifts from one benchmark to the next. Short turns share the drift out, so that their
//! ratios hold.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use criterion::{Criterion, Throughput};
use marionette_benches::{FRAME, WARM_UP_FRAMES};

const ROUNDS: usize = 100;
const TURN: Duration = Duration::from_millis(20);

/// Median seconds for one body and one frame, by name.
pub type Times = BTreeMap<&'static str, f64>;

pub struct Race {
    criterion: Criterion,
    entrants: Vec<Entrant>,
}

struct Entrant {
    name: &'static str,
    bodies: usize,
    /// A turn is a whole number of times this many frames.
    cycle: usize,
    /// Whether it waits out each 60 Hz frame, as a game does. The wait is not timed.
    is_paced: bool,
    frame: Box<dyn FnMut()>,
    turns: Vec<f64>,
}

impl Default for Race {
    fn default() -> Race {
        let brisk = Criterion::default().sample_size(30).warm_up_time(Duration::from_secs(1));
        Race { criterion: brisk.measurement_time(Duration::from_secs(3)).configure_from_args(), entrants: Vec::new() }
    }
}

impl Race {
    /// `build` gives a function that plays one frame. It is called only if the command line asks for `name`. Where frames
    /// differ in cost, they come round after `cycle` of them.
    pub fn enter<F: FnMut() + 'static>(
        &mut self,
        name: &'static str,
        bodies: usize,
        cycle: usize,
        build: impl Fn() -> F,
    ) {
        let (group, function) = name.split_once('/').expect("a name has a group");
        let (mut built, mut samples) = (None, 0);
        let mut group = self.criterion.benchmark_group(group);
        group.throughput(Throughput::Elements(bodies as u64)).bench_function(function, |bencher| {
            samples += 1;
            bencher.iter(built.get_or_insert_with(|| {
                let mut frame = build();
                (0..WARM_UP_FRAMES).for_each(|_| frame());
                frame
            }));
        });
        // A trial run takes one sample.
        if let Some(frame) = built.filter(|_| samples > 1) {
            self.entrants.push(Entrant {
                name,
                bodies,
                cycle,
                is_paced: false,
                frame: Box::new(frame),
                turns: Vec::new(),
            });
        }
    }

    /// As [`Race::enter`], but in its turns it waits out each frame.
    #[allow(dead_code, reason = "not every benchmark has threads")]
    pub fn enter_paced<F: FnMut() + 'static>(&mut self, name: &'static str, bodies: usize, build: impl Fn() -> F) {
        self.enter(name, bodies, 1, build);
        self.entrants.iter_mut().for_each(|it| it.is_paced |= it.name == name);
    }

    pub fn run(mut self) -> Times {
        self.criterion.final_summary();
        (0..ROUNDS).for_each(|_| self.entrants.iter_mut().for_each(Entrant::take_turn));
        let median = |Entrant { name, mut turns, .. }| {
            turns.sort_by(f64::total_cmp);
            (name, turns[turns.len() / 2])
        };
        self.entrants.into_iter().map(median).collect()
    }
}

impl Entrant {
    fn take_turn(&mut self) {
        // The others have pushed it out of the caches.
        self.time(1);
        let (start, mut spent, mut frames) = (Instant::now(), Duration::ZERO, 0);
        while start.elapsed() < TURN {
            (spent, frames) = (spent + self.time(self.cycle), frames + self.cycle);
        }
        self.turns.push(spent.as_secs_f64() / (frames * self.bodies) as f64);
    }

    fn time(&mut self, frames: usize) -> Duration {
        let start = Instant::now();
        (0..frames).for_each(|_| (self.frame)());
        let spent = start.elapsed();
        if self.is_paced {
            std::thread::sleep(Duration::from_secs_f32(FRAME).saturating_sub(spent));
        }
        spent
    }
}
