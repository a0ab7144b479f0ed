//! Posing over a base clip.

use pose_keyframer::{BaseClip, Edit};
use spring_rig::Ball;

use super::bench::{Bench, Move, worst, write_stranger};
use crate::stage::{MANNEQUIN, sample};

#[test]
fn a_clip_with_nothing_posed_over_it_plays_as_it_is() {
    let mut bench = Bench::walking();
    bench.correct(20, &[]);
    assert_eq!(bench.animation.extent().last(), 66);
    for frame in 0..=66 {
        let shown = bench.at(frame);
        assert!(bench.apart(&shown, &sample(&MANNEQUIN, &MANNEQUIN.scene().clips[1], frame as f32 / 60.0)) < 1e-5);
    }
}

#[test]
fn one_crouch_lowers_a_whole_walk_and_keeps_its_steps() {
    let (mut walk, mut bench) = (Bench::walking(), Bench::walking());
    let posed = bench.correct(20, &[Move::Drag(Ball::Pelvis, [0.0, -0.2, 0.0])]);
    let shown = bench.at(20);
    assert!(bench.place(&shown, Ball::HeadTop).distance(bench.place(&posed, Ball::HeadTop)) < 1e-4);
    for frame in 0..=66 {
        let mut moved = |ball| bench.ball(frame, ball) - walk.ball(frame, ball);
        assert!((moved(Ball::Pelvis).y + 0.2).abs() < 0.005);
        assert!(worst([Ball::LeftAnkle, Ball::RightToe].map(|ball| moved(ball).length())) < 0.001);
    }
}

#[test]
fn a_correction_between_two_empty_keys_is_local_and_moves_with_its_key() {
    let (mut walk, mut bench) = (Bench::walking(), Bench::walking());
    bench.correct(10, &[]);
    bench.correct(50, &[]);
    bench.correct(30, &[Move::Drag(Ball::Pelvis, [0.0, -0.2, 0.0])]);
    bench.edit(Edit::Move { keys: vec![30], by: 8 });
    let mut drop = |frame: u32| walk.ball(frame, Ball::Pelvis).y - bench.ball(frame, Ball::Pelvis).y;
    let drops = [5, 38, 60].map(&mut drop);
    assert!(drops[0].abs() < 1e-5 && (drops[1] - 0.2).abs() < 0.005 && drops[2].abs() < 1e-5, "{drops:?}");
}

#[test]
fn a_crouch_too_deep_for_a_lifted_leg_raises_the_body_and_keeps_the_step() {
    let (mut walk, mut bench) = (Bench::walking(), Bench::walking());
    bench.correct(0, &[Move::Drag(Ball::Pelvis, [0.0, -0.62, -0.1])]);
    let moved =
        |bench: &mut Bench, walk: &mut Bench, frame: u32, ball| bench.ball(frame, ball) - walk.ball(frame, ball);
    let keyed = moved(&mut bench, &mut walk, 0, Ball::LeftAnkle);
    assert!(worst((0..66).map(|frame| moved(&mut bench, &mut walk, frame, Ball::LeftAnkle).distance(keyed))) < 0.001);
    let spans = (0..66).map(|frame| bench.ball(frame, Ball::LeftHip).distance(bench.ball(frame, Ball::LeftAnkle)));
    assert!(spans.fold(f32::MAX, f32::min) > 0.24);
}

#[test]
fn keys_show_as_posed_when_a_clip_is_put_under_them() {
    let mut bench = Bench::waving();
    let posed = bench.at(30);
    bench.edit(Edit::Base(Some(BaseClip::own(MANNEQUIN.scene(), 1))));
    let shown = bench.at(30);
    assert!(bench.apart(&shown, &posed) < 1e-4);
}

#[test]
fn a_clip_of_another_file_is_retargeted() {
    let folder = tempfile::tempdir().unwrap();
    let stranger = write_stranger(&folder.path().join("walk.bvh"));
    let mut bench = Bench::new();
    bench.edit(Edit::Base(Some(BaseClip::imported(stranger.scene(), 0))));
    let expected = rig_io::retarget(&stranger.scene().clips[0], &stranger, &MANNEQUIN);
    assert_eq!(bench.at(30), sample(&MANNEQUIN, &expected, 0.5));
    assert!(bench.wander(Ball::LeftAnkle) > 0.2);
}
