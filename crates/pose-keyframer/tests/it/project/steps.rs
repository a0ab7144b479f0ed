//! Steps from key to key, and takes in which the character walks.

use glam::{Quat, Vec3};
use pose_keyframer::{Edit, Project};
use serde_json::json;
use spring_rig::{Ball, Joint};

use super::bench::{Bench, Move, Pose, take, worst};

const FEET: [[Ball; 2]; 2] = [[Ball::LeftAnkle, Ball::LeftToe], [Ball::RightAnkle, Ball::RightToe]];

/// The standing pose, somewhere else.
fn placed(bench: &Bench, by: [f32; 3], degrees: f32) -> Pose {
    let mut pose = bench.bent(Joint::Pelvis, Quat::from_rotation_y(degrees.to_radians()));
    let pelvis = &mut pose[bench.bone(Joint::Pelvis)];
    pelvis.translation = (Vec3::from(pelvis.translation) + Vec3::from(by)).into();
    pose
}

fn going(by: [f32; 3], degrees: f32, frames: u32) -> Bench {
    let mut bench = Bench::new();
    bench.key(0, &bench.standing(), &[]);
    bench.key(frames, &placed(&bench, by, degrees), &[]);
    bench
}

/// Metres: the most that the stiller foot moves in a frame, at the end of it that is stiller; and the lower of the two
/// feet's greatest lifts.
fn skating_and_lift(bench: &mut Bench) -> (f32, f32) {
    let poses = bench.all();
    let moved = |pair: &[Pose], ball| bench.place(&pair[0], ball).distance(bench.place(&pair[1], ball));
    let stillest = |pair: &[Pose]| FEET.as_flattened().iter().map(|&ball| moved(pair, ball)).fold(f32::MAX, f32::min);
    let lift = |[ankle, _]: [Ball; 2]| {
        worst(poses.iter().map(|pose| bench.place(pose, ankle).y - bench.place(&poses[0], ankle).y))
    };
    (worst(poses.windows(2).map(stillest)), lift(FEET[0]).min(lift(FEET[1])))
}

#[test]
fn between_keys_whose_feet_differ_the_feet_lift_and_one_always_stands() {
    for (by, degrees, frames) in [
        ([0.0, 0.0, 0.5], 0.0, 90),
        ([0.4, 0.0, 0.0], 0.0, 90),
        ([0.0, 0.0, -0.4], 0.0, 90),
        ([0.0; 3], 170.0, 120),
        ([1.0, 0.0, 2.5], -90.0, 240),
    ] {
        let mut bench = going(by, degrees, frames);
        let (skating, lift) = skating_and_lift(&mut bench);
        assert!(skating < 0.002 && lift > 0.02, "{by:?} {degrees}: {skating} {lift}");
        let (last, shown) = (placed(&bench, by, degrees), bench.at(f64::from(frames) - 0.01));
        assert!(bench.apart(&last, &shown) < 0.002, "{by:?} {degrees}");
    }
}

#[test]
fn keys_that_were_stored_without_steps_slide_as_they_did() {
    let (folder, bench) = (tempfile::tempdir().unwrap(), going([0.0, 0.0, 0.5], 0.0, 90));
    let file = folder.path().join("old.marionette");
    bench.project.clone().save(&file).unwrap();
    let open = || skating_and_lift(&mut Bench::of(Project::open(&file).unwrap(), &bench.character));
    assert!(open().1 > 0.02);

    let mut stored: serde_json::Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
    for key in stored["keys"].as_array_mut().unwrap() {
        key.as_object_mut().unwrap().remove("steps").unwrap();
    }
    std::fs::write(&file, stored.to_string()).unwrap();
    let (skating, lift) = open();
    assert!(skating > 0.005 && lift < 0.001, "{skating} {lift}");
}

#[test]
fn a_walk_has_the_body_until_the_next_key_and_no_key_may_cut_into_it() {
    let mut bench = Bench::new();
    bench.key(0, &bench.standing(), &[]);
    bench.edit(Edit::Loop(false));
    bench.edit(Edit::AddTake(take(0, 4.0, json!([{ "walk": [{ "by": [0, 0, 2] }] }]))));
    assert!((bench.ball(240, Ball::Pelvis).z - 2.0).abs() < 0.1);

    let midway = bench.at(60);
    let key = bench.key_of(60, &midway, &[], &[], true);
    assert!(bench.project.apply(Edit::Key(key)).unwrap_err().to_string().contains("a walk has the body"));

    let raised = bench.correct(300, &[Move::Drag(Ball::LeftWrist, [0.0, 0.4, 0.2])]);
    let [during, at_the_key] = [60, 300].map(|frame| bench.at(frame));
    assert!(bench.apart(&during, &midway) < 1e-4 && bench.apart(&at_the_key, &raised) < 0.002);
    let poses = bench.all();
    assert!(worst(poses[240..].windows(2).map(|pair| bench.apart(&pair[0], &pair[1]))) < 0.03);
    assert!(skating_and_lift(&mut bench).0 < 0.002);
}
