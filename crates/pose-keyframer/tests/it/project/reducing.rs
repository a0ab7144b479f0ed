//! Turning takes and clips into keys.

use std::ops::ControlFlow;

use pose_keyframer::{BaseClip, Edit, Error};
use spring_rig::Ball;

use super::bench::{Bench, lift, worst};
use crate::stage::MANNEQUIN;

/// Returns how many keys it took.
#[track_caller]
fn check_reduced(bench: &mut Bench, tolerance: f32) -> usize {
    let before = bench.all();
    let edit = bench.animation.reduce(0, tolerance, |_| ControlFlow::Continue(())).unwrap().remove(0).1;
    bench.edit(edit);
    assert!(bench.project.base().is_none() && bench.project.takes().is_empty());
    let after = bench.all();
    assert_eq!(after.len(), before.len());
    let miss = worst(before.iter().zip(&after).map(|(before, after)| bench.apart(before, after)));
    println!("{} frames, {} keys, {miss} of {tolerance}", before.len(), bench.frames().len());
    assert!(miss <= tolerance + 1e-5, "{miss}");
    bench.frames().len()
}

#[test]
fn a_clip_takes_fewer_keys_the_wider_the_tolerance() {
    let counts = [0.0, 0.003, 0.01, 0.04].map(|tolerance| check_reduced(&mut Bench::walking(), tolerance));
    assert!(counts[0] == 67 && counts.is_sorted_by(|a, b| a > b) && counts[3] <= 12, "{counts:?}");
}

#[test]
fn a_loop_stays_a_loop() {
    let mut bench = Bench::walking();
    bench.edit(Edit::Loop(true));
    check_reduced(&mut bench, 0.01);
    assert!(bench.project.is_looping() && bench.project.key_at(66).is_none());
}

#[test]
fn a_clip_that_does_not_close_is_not_made_to() {
    let mut bench = Bench::walking();
    bench.edit(Edit::Loop(true));
    bench.edit(Edit::Length(Some(40)));
    check_reduced(&mut bench, 0.01);
    assert!(!bench.project.is_looping());
}

#[test]
fn takes_become_a_few_keys() {
    let mut bench = Bench::waving();
    bench.edit(Edit::FollowThrough(1.0));
    bench.edit(Edit::AddTake(lift(Ball::LeftWrist, 20)));
    bench.edit(Edit::AddTake(lift(Ball::Head, 500)));
    assert!(check_reduced(&mut bench, 0.01) < 40);
}

#[test]
fn a_blink_is_not_lost() {
    let mut bench = Bench::new();
    bench.edit(Edit::Base(Some(BaseClip::own(MANNEQUIN.scene(), 0))));
    let faces = |bench: &mut Bench| -> Vec<f32> {
        let (mut pose, mut weights) = (bench.standing(), MANNEQUIN.scene().rest_weights());
        let mut face = |frame| {
            bench.animation.sample(f64::from(frame) / 60.0, &mut pose, &mut weights);
            weights.concat()
        };
        (0..480).flat_map(&mut face).collect()
    };
    let before = faces(&mut bench);
    check_reduced(&mut bench, 0.01);
    assert!(worst(before.iter().copied()) > 0.9);
    assert!(worst(faces(&mut bench).iter().zip(before).map(|(after, before)| after - before)) <= 0.2);
}

#[test]
fn nothing_is_one_key_and_the_work_can_be_stopped() {
    assert_eq!(check_reduced(&mut Bench::new(), 0.01), 1);
    let stop_late = |share| if share > 0.3 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    assert!(matches!(Bench::walking().animation.reduce(0, 0.01, stop_late), Err(Error::Stopped)));
    assert!(matches!(Bench::walking().animation.reduce(0, f32::NAN, stop_late), Err(Error::Limit { .. })));
}
