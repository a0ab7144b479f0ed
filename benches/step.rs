//! One 60 Hz frame of a game's character, of a plain drag and of a fall, on a puppet, crowds of puppets and a rapier
//! ragdoll.

mod engine;
mod peak;
mod plot;
mod race;
mod ragdoll;

use marionette_benches::{Accuracy, Body, Job, Scene, solid};
use rayon::ThreadPoolBuilder;
use spring_rig::{Puppet, Quality, Rig};

use race::{Race, Times};
use ragdoll::Ragdoll;

const CROWD: usize = 1024;
/// The crowd that is stepped 60 times a second, with idle threads in between.
const PACED: usize = 8192;
/// For the plot, with the names of their benchmarks on one thread and on two.
const SIZES: [(usize, &str, Option<&str>); 6] = [
    (1, "drag/puppet", None),
    (16, "size/16", None),
    (128, "size/128", Some("two-threads/128")),
    (CROWD, "drag/crowd", Some("two-threads/1024")),
    (8192, "size/8192", Some("two-threads/8192")),
    (50_000, "size/50000", Some("two-threads/50000")),
];

/// `frame` is such as [`Scene::singly`].
fn enter<B: Body + 'static>(
    race: &mut Race,
    name: &'static str,
    job: Job,
    size: usize,
    build: impl Fn(&Rig) -> B,
    frame: fn(&mut Scene<B>),
) {
    // A crowd is at every stage at once.
    race.enter(name, size, if size == 1 { Scene::<B>::cycle(job) } else { 1 }, || {
        let mut scene = Scene::new(job, size, &build);
        move || frame(&mut scene)
    });
}

fn frames(size: usize, frame: fn(&mut Scene<Puppet>)) -> impl FnMut() {
    let mut scene = Scene::new(Job::Drag, size, Puppet::new);
    move || frame(&mut scene)
}

/// The crowds again, as a processor without AVX-512 would step them.
#[cfg(target_arch = "x86_64")]
fn enter_on_avx2(race: &mut Race) {
    use fearless_simd::Level;
    let Some(avx2) = Level::new().as_avx2().filter(|_| Level::new().as_avx512().is_some()) else { return };
    for (name, job) in
        [("real/crowd-avx2", Job::Real), ("drag/crowd-avx2", Job::Drag), ("ragdoll/crowd-avx2", Job::Fall)]
    {
        race.enter(name, CROWD, 1, || {
            let mut scene = Scene::new(job, CROWD, if job == Job::Real { solid } else { Puppet::new });
            move || scene.together_on(Level::Avx2(avx2))
        });
    }
}

fn main() {
    ThreadPoolBuilder::new().num_threads(2).build_global().expect("two threads can be started");
    let mut race = Race::default();
    enter(&mut race, "real/rapier", Job::Real, 1, Ragdoll::animated, Scene::singly);
    enter(&mut race, "real/puppet", Job::Real, 1, solid, Scene::singly);
    enter(&mut race, "real/crowd", Job::Real, CROWD, solid, Scene::together);
    race.enter("real/engine", CROWD, 1, || engine::animate(CROWD));
    enter(&mut race, "drag/rapier", Job::Drag, 1, Ragdoll::motorised, Scene::singly);
    enter(&mut race, "drag/puppet", Job::Drag, 1, Puppet::new, Scene::singly);
    for &(size, name, _) in &SIZES[1..] {
        enter(&mut race, name, Job::Drag, size, Puppet::new, Scene::together);
    }
    for (size, name) in SIZES.into_iter().filter_map(|(size, _, name)| Some((size, name?))) {
        enter(&mut race, name, Job::Drag, size, Puppet::new, Scene::in_parallel);
    }
    race.enter_paced("paced/one-thread", PACED, || frames(PACED, Scene::together));
    race.enter_paced("paced/two-threads", PACED, || frames(PACED, Scene::in_parallel));
    enter(&mut race, "drag/mixed", Job::MixedDrag, CROWD, Puppet::new, Scene::together);
    race.enter("stage/puppet", 1, 1, || Scene::new(Job::Drag, 1, Puppet::new).staged());
    race.enter("stage/crowd", CROWD, 1, || Scene::new(Job::Drag, CROWD, Puppet::new).staged());
    enter(&mut race, "solid/puppet", Job::Drag, 1, solid, Scene::singly);
    enter(&mut race, "solid/crowd", Job::Drag, CROWD, solid, Scene::together);
    enter(&mut race, "ragdoll/rapier", Job::Fall, 1, Ragdoll::limp, Scene::singly);
    enter(&mut race, "ragdoll/puppet", Job::Fall, 1, Puppet::new, Scene::singly);
    enter(&mut race, "ragdoll/crowd", Job::Fall, CROWD, Puppet::new, Scene::together);
    for (name, quality) in
        [("haul/full", Quality::Full), ("haul/reduced", Quality::Reduced), ("haul/draft", Quality::Draft)]
    {
        let build = |rig: &Rig| {
            let mut puppet = Puppet::new(rig);
            puppet.set_quality(quality);
            puppet
        };
        enter(&mut race, name, Job::Haul, CROWD, build, Scene::together);
    }
    #[cfg(target_arch = "x86_64")]
    enter_on_avx2(&mut race);
    enter(&mut race, "asleep/crowd", Job::Idle, CROWD, Puppet::new, Scene::together);
    enter(&mut race, "asleep/copy", Job::Idle, CROWD, Puppet::new, Scene::copy);
    race.enter("peak/1000-multiply-adds", peak::lanes(), 1, || peak::thousand_multiply_adds);

    let times = race.run();
    print_times(&times);
    if times.keys().any(|name| name.ends_with("/rapier")) {
        print_accuracy();
    }
    if times.contains_key("drag/rapier") {
        plot::draw(&times, &SIZES).expect("the plot can be written");
        println!("\nThe plot is {}", plot::FILE);
    }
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
        let own = ["real/rapier", "ragdoll/rapier"]
            .into_iter()
            .find(|rival| rival.split('/').next() == name.split('/').next());
        let rival = own.unwrap_or("drag/rapier");
        let plain =
            name.strip_prefix("solid/").or(name.strip_prefix("stage/")).map(|function| format!("drag/{function}"));
        let (ratio, share) = (against(Some(rival), 1), against(plain.as_deref(), 2));
        println!("{name:<24} {:>12.3} {ratio:>22} {share:>27}", seconds * 1e6);
    }
    if let Some((one, two)) = times.get("paced/one-thread").zip(times.get("paced/two-threads")) {
        println!("\nAt 60 frames a second, two threads are {:.2} times as fast as one", one / two);
    }
}

fn print_accuracy() {
    println!("\n{:<24} mean miss mm   worst miss mm   worst foot slip mm", "");
    for (name, Accuracy { mean_miss, worst_miss, worst_slip }) in [
        ("real/puppet", Scene::new(Job::Real, 1, solid).accuracy(Scene::singly, 8)),
        ("real/rapier", Scene::new(Job::Real, 1, Ragdoll::animated).accuracy(Scene::singly, 8)),
        ("drag/puppet", Scene::new(Job::Drag, 1, Puppet::new).accuracy(Scene::singly, 1)),
        ("drag/crowd", Scene::new(Job::Drag, CROWD, Puppet::new).accuracy(Scene::together, 1)),
        ("drag/rapier", Scene::new(Job::Drag, 1, Ragdoll::motorised).accuracy(Scene::singly, 1)),
    ] {
        println!("{name:<24} {mean_miss:>12.3} {worst_miss:>15.3} {worst_slip:>20.3}");
    }
}
