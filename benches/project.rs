//! A project at its usual size and at ten times that: sampling should cost the same, and the rest ten times as much.

use std::hint::black_box;
use std::path::Path;
use std::time::Duration;

use criterion::{BatchSize, BenchmarkId, Criterion, SamplingMode};
use pose_keyframer::{Animation, Edit, Project, Script, Take};
use rig_io::{Character, ExportOptions};
use serde_json::json;

/// Frames.
const KEY_SPACING: u32 = 4;

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    let character = Character::open(Path::new("mannequin"), None).unwrap();
    for count in [1_000, 10_000] {
        measure(&mut criterion, "keys", count, &keyed(&character, count), &character);
    }
    for minutes in [1, 10] {
        measure(&mut criterion, "take", minutes, &recorded(&character, minutes), &character);
    }
    criterion.final_summary();
}

/// Keys of the whole body, taken from the mannequin's walk.
fn keyed(character: &Character, count: u32) -> Project {
    let (mut project, scene) = (Project::new(character), character.scene());
    let (mut animation, mut pose) = (Animation::new(&project, character).unwrap(), character.rest_pose());
    let key = |frame: u32| {
        scene.clips[1].sample(scene.clips[1].looped(frame as f32 / 60.0), &mut pose.bones);
        animation.key(0, frame, &pose, &[], true).into()
    };
    project.apply(Edit::Paste { keys: (0..count).map(|key| key * KEY_SPACING).map(key).collect(), at: 0 }).unwrap();
    project
}

/// A hand that is led round in circles, with a point for every frame, and let go every ten seconds.
fn recorded(character: &Character, minutes: u32) -> Project {
    let mut project = Project::new(character);
    // With as many digits as a recording has.
    let time_of = |frame: u32| (project.time_of(frame) * 1e5).round() / 1e5;
    let circles = |start: u32| {
        let point = |frame: u32| {
            let (sine, cosine) = (f64::from(frame) / 20.0).sin_cos();
            let by = [0.2 * (cosine - 1.0), 0.2 * sine, 0.15 * (1.0 - cosine)].map(|it| (it * 1e5).round() / 1e5);
            json!({ "t": time_of(start + frame), "by": by })
        };
        json!({ "drag": "left_wrist", "path": Vec::from_iter((0..570).map(point)), "until": time_of(start + 569) })
    };
    let actions = Vec::from_iter((0..minutes * 3600).step_by(600).map(circles));
    let script = json!({ "version": 1, "duration": 60 * minutes, "actions": actions }).to_string();
    project.apply(Edit::AddTake(Take::new("Circles", 0, &Script::from_json(&script, "circles").unwrap()))).unwrap();
    project
}

fn measure(criterion: &mut Criterion, kind: &str, size: u32, project: &Project, character: &Character) {
    let folder = tempfile::tempdir().unwrap();
    let (file, glb) = (folder.path().join("p.marionette"), folder.path().join("p.glb"));
    let fresh = || Animation::new(project, character).unwrap();
    let (mut animation, mut pose) = (fresh(), character.scene().skeleton.rest_pose());
    let (last, mut random, mut time) = (animation.duration(), fastrand::Rng::with_seed(1), 0.0);
    while animation.work_ahead(u32::MAX) {}
    project.save(&file).unwrap();

    let mut group = criterion.benchmark_group(kind);
    group.sampling_mode(SamplingMode::Flat);
    let mut time_of = |name: &str, work: &mut dyn FnMut()| {
        group.bench_function(BenchmarkId::new(name, size), |bencher| bencher.iter(&mut *work));
    };
    time_of("play", &mut || {
        time = (time + 1.0 / 60.0) % last;
        animation.sample(time, black_box(&mut pose), &mut []);
    });
    time_of("scrub", &mut || animation.sample(random.f64() * last, black_box(&mut pose), &mut []));
    time_of("prepare", &mut || fresh().sample(last, black_box(&mut pose), &mut []));
    time_of("save", &mut || project.save(&file).unwrap());
    time_of("load", &mut || drop(black_box(Project::open(&file).unwrap())));
    time_of("export", &mut || {
        let clip = fresh().bake("Bench").unwrap();
        rig_io::export(character, &clip, &glb, &ExportOptions::default(), |_| ()).unwrap();
    });
    let key = animation.key(0, animation.extent().last() / 2, &character.rest_pose(), &[], true);
    group.bench_function(BenchmarkId::new("edit", size), |bencher| {
        let edit = |mut edited: Project| (edited.apply(Edit::Key(key.clone())).unwrap(), edited);
        bencher.iter_batched(|| project.clone(), edit, BatchSize::PerIteration);
    });
    group.finish();
}
