//! One 60 Hz frame of the same wrist drag, and of the same fall, on a puppet, crowds of puppets and a rapier ragdoll.

mod limp_ragdoll;
mod peak;
mod plot;
mod race;
mod ragdoll;

use marionette_benches::{Accuracy, DragScene, DraggedCrowd, FALL_FRAMES, Faller, FallingCrowd, Falls, Solo, solid};
use rayon::ThreadPoolBuilder;
use spring_rig::{Puppet, Quality};

use limp_ragdoll::LimpRagdoll;
use race::{Race, Times};
use ragdoll::Ragdoll;

const CROWD: usize = 1024;
/// For the plot, with the names of their benchmarks on one thread and on two.
const SIZES: [(usize, &str, Option<&str>); 6] = [
    (1, "drag/puppet", None),
    (16, "size/16", None),
    (128, "size/128", Some("two-threads/128")),
    (CROWD, "drag/crowd", Some("two-threads/1024")),
    (8192, "size/8192", Some("two-threads/8192")),
    (50_000, "size/50000", Some("two-threads/50000")),
];

fn frames(mut scene: impl DragScene) -> impl FnMut() {
    move || scene.frame()
}

fn falls(mut falls: Falls<impl Faller>) -> impl FnMut() {
    move || falls.frame()
}

fn main() {
    ThreadPoolBuilder::new().num_threads(2).build_global().expect("two threads can be started");
    let mut race = Race::default();
    race.enter("drag/rapier", 1, || frames(Solo::new(Ragdoll::new)));
    race.enter("drag/puppet", 1, || frames(Solo::new(Puppet::new)));
    for (size, name, _) in &SIZES[1..] {
        race.enter(name, *size, move || frames(DraggedCrowd::new(*size)));
    }
    for (size, name) in SIZES.into_iter().filter_map(|(size, _, name)| Some((size, name?))) {
        race.enter(name, size, move || frames(DraggedCrowd::new(size).parallel()));
    }
    race.enter("drag/mixed", CROWD, || DraggedCrowd::mixed(CROWD));
    race.enter("stage/puppet", 1, || DraggedCrowd::staged(1));
    race.enter("stage/crowd", CROWD, || DraggedCrowd::staged(CROWD));
    race.enter("solid/puppet", 1, || frames(Solo::new(solid)));
    race.enter("solid/crowd", CROWD, || frames(DraggedCrowd::new(CROWD).solid()));
    race.enter_cycle("ragdoll/rapier", 1, FALL_FRAMES, || falls(Falls::new(LimpRagdoll::new)));
    race.enter_cycle("ragdoll/puppet", 1, FALL_FRAMES, || falls(Falls::new(Puppet::new)));
    race.enter("ragdoll/crowd", CROWD, || {
        let mut crowd = FallingCrowd::new(CROWD);
        move || crowd.frame()
    });
    for (name, quality) in
        [("haul/full", Quality::Full), ("haul/reduced", Quality::Reduced), ("haul/draft", Quality::Draft)]
    {
        race.enter(name, CROWD, move || on(DraggedCrowd::new(CROWD).with_quality(quality), DraggedCrowd::haul));
    }
    race.enter("asleep/crowd", CROWD, || on(DraggedCrowd::new(CROWD), DraggedCrowd::idle));
    race.enter("asleep/copy", CROWD, || on(DraggedCrowd::new(CROWD), DraggedCrowd::copy));
    race.enter("peak/1000-multiply-adds", peak::lanes(), || peak::thousand_multiply_adds);

    let times = race.run();
    print_times(&times);
    if times.contains_key("drag/rapier") {
        print_accuracy();
        plot::draw(&times, &SIZES);
    }
}

fn on(mut crowd: DraggedCrowd, frame: fn(&mut DraggedCrowd)) -> impl FnMut() {
    move || frame(&mut crowd)
}

fn print_times(times: &Times) {
    if !times.is_empty() {
        let headings = ["Taking turns, per body", "median µs", "times rapier's speed", "share of the drag's speed"];
        println!("\n{:<24} {:>12} {:>22} {:>27}", headings[0], headings[1], headings[2], headings[3]);
    }
    for (name, seconds) in times {
        let against = |other: Option<&str>, decimals: usize| {
            let other = other.and_then(|other| times.get(other));
            other.map_or("-".to_owned(), |other| format!("{:.decimals$}", other / seconds))
        };
        let rival = if name.starts_with("ragdoll/") { "ragdoll/rapier" } else { "drag/rapier" };
        let plain =
            name.strip_prefix("solid/").or(name.strip_prefix("stage/")).map(|function| format!("drag/{function}"));
        let (ratio, share) = (against(Some(rival), 1), against(plain.as_deref(), 2));
        println!("{name:<24} {:>12.3} {ratio:>22} {share:>27}", seconds * 1e6);
    }
}

fn print_accuracy() {
    fn print(name: &str, mut scene: impl DragScene) {
        scene.warm_up();
        let Accuracy { mean_miss, worst_miss, worst_slip } = scene.accuracy(1);
        println!("{name:<24} {mean_miss:>12.3} {worst_miss:>15.3} {worst_slip:>20.3}");
    }
    println!("\n{:<24} mean miss mm   worst miss mm   worst foot slip mm", "");
    print("drag/puppet", Solo::new(Puppet::new));
    print("drag/crowd", DraggedCrowd::new(CROWD));
    print("drag/rapier", Solo::new(Ragdoll::new));
}
