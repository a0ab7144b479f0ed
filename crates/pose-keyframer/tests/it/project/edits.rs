//! Each edit, and seeded runs of them all.

use std::ops::ControlFlow;
use std::path::Path;

use fastrand::Rng;
use glam::{Quat, Vec3};
use pose_keyframer::{BaseClip, Easing, Edit, History, Project};
use rig_io::Character;
use spring_rig::{Ball, Joint, Transform};

use super::bench::{Bench, lift};
use crate::stage::MANNEQUIN;

#[test]
fn keys_are_moved_retimed_copied_and_deleted() {
    let mut bench = Bench::waving();
    let poses = [0, 30, 60].map(|frame| bench.at(frame));
    assert_eq!(bench.edit(Edit::Move { keys: vec![60, 30, 31], by: 30 }), [60, 90]);
    assert_eq!(bench.edit(Edit::Retime { keys: vec![60, 90], factor: 0.5 }), [60, 75]);
    assert_eq!(bench.edit(Edit::Paste { keys: bench.project.keys()[..2].to_vec(), at: 75 }), [75, 135]);
    bench.edit(Edit::Delete(vec![0, 1]));
    assert_eq!(bench.frames(), [60, 75, 135]);
    assert_eq!([60, 75, 135].map(|frame| bench.at(frame)), [1, 0, 1].map(|key| poses[key].clone()));
    assert_eq!(bench.edit(Edit::Move { keys: vec![60, 75], by: i64::MIN }), [0, 15]);
}

#[test]
fn squeezing_loses_no_key() {
    let mut bench = Bench::waving();
    bench.edit(Edit::AddTake(lift(Ball::Head, 60)));
    bench.edit(Edit::Fps(24.0));
    assert_eq!((bench.frames(), bench.project.takes()[0].start()), (vec![0, 12, 24], 24));
    assert_eq!(bench.edit(Edit::Retime { keys: bench.frames(), factor: 0.0 }), [0, 1, 2]);
    bench.edit(Edit::Fps(1.0));
    assert_eq!(bench.frames(), [0, 1, 2]);
}

#[test]
fn keying_again_keeps_the_easing() {
    let mut bench = Bench::waving();
    bench.edit(Edit::Ease { keys: vec![30], easing: Easing::Hold });
    bench.key(30, &bench.standing(), &[Ball::Head]);
    let key = bench.project.key_at(30).unwrap();
    assert_eq!((key.easing(), key.pins(), bench.frames().len()), (Easing::Hold, &[Ball::Head][..], 3));
}

#[test]
fn a_refused_edit_says_why_and_changes_nothing() {
    let mut bench = Bench::waving();
    let broken = vec![Transform::at([f32::NAN; 3]); bench.standing().len()];
    let refusals = [
        (Edit::Key(bench.key_of(5, &broken, &[], &[], true)), "translation: must be from"),
        (Edit::Move { keys: vec![0, 30], by: i64::MAX }, "past the limit of 1000000"),
        (Edit::Retime { keys: vec![0, 30], factor: -1.0 }, "factor: must be from 0"),
        (Edit::Fps(0.0), "fps: must be from 1 to 240"),
        (Edit::FollowThrough(f32::NAN), "follow_through: must be from 0 to 1"),
        (Edit::RemoveTake(0), "takes: there is no number 0"),
        (Edit::AddProp { path: "chair".into(), placement: broken[0] }, "props[0].placement.translation"),
    ];
    for (edit, wanted) in refusals {
        let mut project = bench.project.clone();
        let message = project.apply(edit).unwrap_err().to_string();
        assert!(message.contains(wanted) && project == bench.project, "{message}");
    }
}

fn random_edit(random: &mut Rng, bench: &mut Bench, folder: &Path) -> Edit {
    let keys: Vec<u32> = bench.frames().into_iter().filter(|_| random.bool()).collect();
    let (frame, index) = (random.u32(0..120), random.usize(0..2));
    let vector = |random: &mut Rng| Vec3::new(random.f32(), random.f32(), random.f32()) - 0.5;
    let placement =
        Transform { rotation: Quat::from_scaled_axis(vector(random)).into(), ..Transform::at(vector(random).into()) };
    let path = folder.join(["a \"chair\".glb", "deep/{table}\n.glb", "mannequin"][random.usize(0..3)]);
    let ball = Ball::ALL[random.usize(0..24)];
    match random.u32(0..26) {
        0 => Edit::Delete(keys),
        1 => Edit::Move { keys, by: random.i64(-40..40) },
        2 => Edit::Retime { keys, factor: random.f64() * 1.5 },
        3 => Edit::Paste { keys: keys.iter().flat_map(|&key| bench.project.key_at(key).cloned()).collect(), at: frame },
        4 => Edit::Ease { keys, easing: Easing::ALL[random.usize(0..4)] },
        5 => Edit::Loop(random.bool()),
        6 => Edit::Length(random.bool().then_some(frame)),
        7 => Edit::Fps([24.0, 29.97, 60.0][random.usize(0..3)]),
        8 => Edit::FollowThrough(random.f32()),
        9 => Edit::Base(random.bool().then(|| BaseClip::own(MANNEQUIN.scene(), 1))),
        10 | 11 => Edit::AddTake(lift(ball, frame)),
        12 => Edit::MoveTake { take: index, start: frame },
        13 => Edit::MuteTake { take: index, muted: random.bool() },
        14 => Edit::RemoveTake(index),
        15 => Edit::AddProp { path, placement },
        16 => Edit::PlaceProp { prop: index, placement },
        17 => Edit::RemoveProp(index),
        18 => Edit::Relink { from: path, to: folder.join("../moved.glb") },
        19 => {
            let mut map = MANNEQUIN.rig().definition().map;
            map[[Joint::Neck, Joint::LeftCollar][index]] = None;
            Edit::Map(Character::with_map(MANNEQUIN.scene().clone(), &map).unwrap())
        }
        20 if random.bool() => bench.animation.reduce(0, 0.1, |_| ControlFlow::Continue(())).unwrap().remove(0).1,
        _ => {
            let pose = bench.bent(ball.joint(), Quat::from_scaled_axis(vector(random)));
            let mut weights = MANNEQUIN.scene().rest_weights();
            weights.iter_mut().flatten().take(index).for_each(|weight| *weight = random.f32());
            Edit::Key(bench.key_of(frame, &pose, &weights, &[ball][..index], random.bool()))
        }
    }
}

fn saved(project: &Project, file: &Path) -> Vec<u8> {
    project.save(file).unwrap();
    std::fs::read(file).unwrap()
}

#[test]
fn any_run_of_edits_is_undone_redone_saved_and_loaded_exactly() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run.marionette");
    for seed in 0..12 {
        let (mut random, mut bench, mut history) = (Rng::with_seed(seed), Bench::new(), History::new());
        // As text, which shares nothing with the project.
        let mut states = vec![saved(&bench.project, &file)];
        while states.len() < 30 {
            let (edit, before) = (random_edit(&mut random, &mut bench, folder.path()), bench.project.clone());
            if bench.project.apply(edit).is_ok() {
                history.record(before);
                bench.animation.update(&bench.project, std::slice::from_ref(&bench.character)).unwrap();
                states.push(saved(&bench.project, &file));
                let loaded = Project::open(&file).unwrap();
                assert_eq!(loaded, bench.project, "seed {seed}");
            }
        }
        for state in states.iter().rev().skip(1) {
            assert!(history.undo(&mut bench.project) && saved(&bench.project, &file) == *state, "seed {seed}");
        }
        assert!(!history.can_undo());
        while history.redo(&mut bench.project) {}
        assert!(Some(&saved(&bench.project, &file)) == states.last(), "seed {seed}");
    }
}

#[test]
fn what_an_animation_remembers_never_shows() {
    for seed in 100..112 {
        let (mut random, mut bench) = (Rng::with_seed(seed), Bench::new());
        for step in 0..40 {
            let edit = random_edit(&mut random, &mut bench, Path::new("/props"));
            let _ = bench.project.apply(edit);
            bench.animation.update(&bench.project, std::slice::from_ref(&bench.character)).unwrap();
            let mut fresh = bench.fresh();
            for frame in [(); 4].map(|()| random.f64() * 150.0) {
                let pose = bench.at(frame);
                assert!(pose == fresh.at(frame), "seed {seed}, step {step}, frame {frame}");
                assert!(Ball::ALL.iter().all(|&ball| bench.place(&pose, ball).is_finite()));
            }
        }
    }
}
