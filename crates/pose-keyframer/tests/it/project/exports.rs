//! What is exported is what was shown, with no solver running.

use std::ops::ControlFlow;

use glam::Quat;
use pose_keyframer::{Edit, Error};
use rig_io::{Character, Clip, ExportOptions};
use spring_rig::{Ball, Joint};

use super::bench::{Bench, Move, degrees_between, lift, worst};
use crate::stage::sample;

/// The file read back, its clip, and its bytes.
fn exported(bench: &mut Bench, name: &str) -> (Character, Clip, Vec<u8>) {
    let folder = tempfile::tempdir().unwrap();
    let (file, clip) = (folder.path().join(name), bench.animation.bake("Keyed").unwrap());
    rig_io::export(&bench.character, &clip, &file, &ExportOptions::default(), |_| ()).unwrap();
    let read = Character::open(&file, None).unwrap();
    let clip = read.scene().clips.last().unwrap().clone();
    (read, clip, std::fs::read(file).unwrap())
}

#[test]
fn a_crouch_and_a_reach_over_a_walk_are_exported_as_shown() {
    let mut bench = Bench::walking();
    bench.edit(Edit::Fps(24.0));
    bench.correct(2, &[]);
    bench.correct(12, &[Move::Drag(Ball::Pelvis, [0.0, -0.3, 0.0])]);
    bench.correct(22, &[Move::Drag(Ball::RightWrist, [0.0, 0.7, 0.4])]);
    bench.edit(Edit::FollowThrough(0.5));
    bench.edit(Edit::AddTake(lift(Ball::LeftWrist, 3)));
    let (read, clip, _) = exported(&mut bench, "out.glb");
    assert!((f64::from(clip.duration()) - bench.animation.duration()).abs() < 1e-6);
    for third in (0..=3 * bench.animation.extent().last()).rev() {
        let shown = bench.at(f64::from(third) / 3.0);
        assert!(bench.apart(&shown, &sample(&read, &clip, third as f32 / 72.0)) < 1e-4);
    }
}

/// A full turn of the pelvis, while an arm goes through a right angle about each axis.
fn pirouette() -> Bench {
    let mut bench = Bench::new();
    for (third, axis) in [glam::Vec3::X, glam::Vec3::Y, glam::Vec3::Z, glam::Vec3::X].into_iter().enumerate() {
        let mut pose = bench.bent(Joint::Pelvis, Quat::from_rotation_y((120.0 * third as f32).to_radians()));
        pose[bench.bone(Joint::LeftShoulder)].rotation = Quat::from_axis_angle(axis, 1.8).into();
        bench.key(40 * third as u32, &pose, &[]);
    }
    bench
}

#[test]
fn a_full_turn_goes_all_the_way_round_in_gltf() {
    let mut bench = pirouette();
    let (read, clip, _) = exported(&mut bench, "out.glb");
    let pelvis =
        |frame: u32| Quat::from_array(sample(&read, &clip, frame as f32 / 60.0)[bench.bone(Joint::Pelvis)].rotation);
    assert!((0..120).all(|frame| pelvis(frame).dot(pelvis(frame + 1)) > 0.99 && pelvis(frame).is_normalized()));
    assert!(pelvis(0).dot(pelvis(120)) < -0.999);
}

#[test]
fn a_full_turn_comes_back_from_bvh() {
    let mut bench = pirouette();
    let (read, clip, text) = exported(&mut bench, "out.bvh");
    for joint in [Joint::Pelvis, Joint::LeftShoulder] {
        let from_rest = |character: &Character, pose: &[_]| {
            let [now, rest] = [pose, &character.scene().skeleton.rest_pose()]
                .map(|pose| Quat::from_array(character.rig().orientation(pose, joint)));
            (now * rest.conjugate()).to_array()
        };
        let misses = (0..=120).map(|frame| {
            let shown = bench.at(frame);
            degrees_between(
                from_rest(&bench.character, &shown),
                from_rest(&read, &sample(&read, &clip, frame as f32 / 60.0)),
            )
        });
        assert!(worst(misses) < 0.1, "{joint}");
    }
    let text = String::from_utf8(text).unwrap();
    let lines = text.lines().skip_while(|line| !line.starts_with("Frame Time")).skip(1);
    let frames: Vec<Vec<f32>> =
        lines.map(|line| line.split_whitespace().map(|n| n.parse().unwrap()).collect()).collect();
    assert_eq!(frames.len(), 121);
    assert!(worst(frames.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1]).map(|(a, b)| a - b))) < 170.0);
}

#[test]
fn baking_tells_its_progress_stops_when_asked_and_has_a_limit() {
    let (mut bench, mut heard) = (Bench::waving(), 0.0);
    let stopped = bench.animation.bake_cast("Wave", false, |share| {
        heard = share;
        if share > 0.5 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    assert!(matches!(stopped, Err(Error::Stopped)) && heard < 0.55);
    assert_eq!(bench.animation.bake("Walk").unwrap().name(), "Walk 2");
    bench.edit(Edit::Length(Some(1_000_000)));
    assert!(bench.animation.bake("Long").unwrap_err().to_string().contains("over the limit"));
}
