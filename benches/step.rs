//! One 60 Hz frame of the same wrist drag, on a puppet, a crowd of puppets and a rapier ragdoll.

mod ragdoll;

use std::hint::black_box;
use std::time::Instant;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, Throughput};
use marionette_benches::{Accuracy, Crowd, Scene, Solo};
use spring_rig::Puppet;

use ragdoll::Ragdoll;

const CROWD: usize = 1024;

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("drag");
    let puppet = measure(&mut group, "puppet", Solo::new(Puppet::new));
    let crowd = measure(&mut group, "crowd", Crowd::new(CROWD));
    let rapier = measure(&mut group, "rapier", Solo::new(Ragdoll::new));
    group.finish();
    criterion.final_summary();
    print_table(&[&puppet, &crowd, &rapier].map(Option::as_ref), rapier.as_ref());
}

struct Figures {
    name: &'static str,
    /// For one body and one frame.
    seconds: f64,
    accuracy: Accuracy,
}

/// `None` if the command line left this benchmark out, or asked only for a trial run.
fn measure(group: &mut BenchmarkGroup<WallTime>, name: &'static str, mut scene: impl Scene) -> Option<Figures> {
    let bodies = scene.results().count();
    let mut batches = Vec::new();
    group.throughput(Throughput::Elements(bodies as u64)).bench_function(name, |bencher| {
        if batches.is_empty() {
            scene.warm_up();
        }
        // Criterion hands no figures back, so each batch that it times is noted for the closing table.
        bencher.iter_custom(|frames| {
            let start = Instant::now();
            (0..frames).for_each(|_| black_box(&mut scene).frame());
            let elapsed = start.elapsed();
            batches.push(elapsed.as_secs_f64() / frames as f64 / bodies as f64);
            elapsed
        });
    });
    batches.sort_by(f64::total_cmp);
    (batches.len() > 1).then(|| Figures { name, seconds: batches[batches.len() / 2], accuracy: scene.accuracy(1) })
}

fn print_table(rows: &[Option<&Figures>], rapier: Option<&Figures>) {
    if rows.iter().any(Option::is_some) {
        println!("Per body   median µs   times rapier's speed   mean miss mm   worst miss mm   worst foot slip mm");
    }
    for Figures { name, seconds, accuracy } in rows.iter().flatten() {
        let ratio = rapier.map_or("-".to_owned(), |rapier| format!("{:.1}", rapier.seconds / seconds));
        let (micros, Accuracy { mean_miss, worst_miss, worst_slip }) = (seconds * 1e6, accuracy);
        println!("{name:<8} {micros:>11.2} {ratio:>22} {mean_miss:>14.3} {worst_miss:>15.3} {worst_slip:>20.3}");
    }
}
