//! Recording, layering and scrubbing takes.

use glam::{Quat, Vec3};
use pose_keyframer::{Edit, Handling, Recorder, Take};
use serde_json::json;
use spring_rig::{Ball, Drag, Joint, Knob, Mode, Puppet, Wind};

use super::bench::{Bench, Move, Pose, lift, take, worst, write_stranger};

/// Plays from frame 10 to 130 as the viewer would, and from 20 to 80 handles `ball` and a wrist, both mirrored.
/// Returns the take, and what was seen.
fn record(bench: &mut Bench, ball: Ball, mode: Mode) -> (Take, Vec<Pose>) {
    let rig = bench.character.rig().clone();
    let (mut puppet, mut recorder) = (Puppet::new(&rig), Recorder::new(&bench.project, &rig, 10, mode, true));
    puppet.set_mode(mode);
    puppet.set_collide(true);
    let (mut seen, mut grips, left) = (vec![bench.at(10)], None, [0.8, 0.0, 0.6]);
    for frame in 11..=130 {
        let (mut pose, mut held) = (seen.last().unwrap().clone(), Vec::new());
        if (20..80).contains(&frame) {
            let grab = || {
                (Drag::grab(&rig, &pose, ball).mirrored(left), Knob::grab(&rig, &pose, Joint::LeftWrist).mirrored(left))
            };
            let ((drag, knob), phase) = (*grips.get_or_insert_with(grab), (frame - 19) as f32 / 20.0);
            let by = Vec3::new(-phase.sin(), phase.cos() - 1.0, phase / 2.0) * 0.1;
            let turn = Quat::from_scaled_axis(Vec3::new(0.1, 0.2, 0.05) * phase).to_array();
            drag.move_to(&mut puppet, (Vec3::from(drag.origin()) + by).into()).unwrap();
            knob.turn_by(&mut puppet, turn).unwrap();
            held.push(Handling::Drag { ball, by: by.into(), mirror: Some(left) });
            held.push(Handling::Turn { joint: Joint::LeftWrist, by: turn, mirror: Some(left) });
        } else if let Some((drag, knob)) = grips.take() {
            drag.release(&mut puppet);
            knob.release(&mut puppet);
        }
        recorder.record(bench.project.time_of(frame), &held);
        puppet.step(1.0 / 60.0, &bench.at(frame), &mut pose).unwrap();
        seen.push(pose);
    }
    (recorder.finish("Take").unwrap(), seen)
}

#[test]
fn takes_replay_as_they_were_seen_one_over_another() {
    let mut bench = Bench::waving();
    for (ball, mode) in [(Ball::Chest, Mode::Pose), (Ball::LeftWrist, Mode::Live)] {
        let before = bench.at(60);
        let (take, seen) = record(&mut bench, ball, mode);
        assert!(bench.apart(&before, &seen[50]) > 0.1);
        bench.edit(Edit::AddTake(take));
        let replayed = bench.all();
        let miss = worst(seen.iter().zip(&replayed[10..]).map(|(seen, replayed)| bench.apart(seen, replayed)));
        assert!(replayed.len() == 131 && miss < 0.001, "{miss}");
    }
}

#[test]
fn shoves_wind_and_tone_replay_as_they_were_seen() {
    let mut bench = Bench::new();
    let rig = bench.character.rig().clone();
    let mut recorder = Recorder::new(&bench.project, &rig, 0, Mode::Live, true).with_collide(false);
    let (mut puppet, mut seen) = (Puppet::new(&rig), vec![bench.at(0)]);
    for frame in 1..=120 {
        let mut wind = Wind::new([if (10..70).contains(&frame) { 12.0 } else { 0.0 }, 0.0, 0.0]);
        wind.seed = 5;
        let (joint, tone) = (
            Joint::LeftShoulder,
            if frame < 30 {
                1.0
            } else if frame < 50 {
                0.5
            } else {
                0.25
            },
        );
        let mut held = vec![Handling::Wind(wind), Handling::Tone { joint, tone }];
        if frame == 40 {
            puppet.shove(Ball::Chest, [0.0, 0.0, -20.0]).unwrap();
            held.push(Handling::Shove { ball: Ball::Chest, impulse: [0.0, 0.0, -20.0] });
        }
        puppet.set_wind(wind).unwrap();
        puppet.set_tone(joint, tone).unwrap();
        recorder.record(bench.project.time_of(frame), &held);
        let mut pose = seen[0].clone();
        puppet.step(1.0 / 60.0, &seen[0], &mut pose).unwrap();
        seen.push(pose);
    }
    bench.edit(Edit::AddTake(recorder.finish("Take").unwrap()));
    let miss = worst(seen.iter().zip(&bench.all()).map(|(seen, replayed)| bench.apart(seen, replayed)));
    assert!(bench.apart(&seen[0], &seen[60]) > 0.1 && miss < 0.001, "{miss}");
}

#[test]
fn a_take_replays_on_another_character() {
    let folder = tempfile::tempdir().unwrap();
    let mut ours = Bench::new();
    let (take, _) = record(&mut ours, Ball::LeftWrist, Mode::Live);
    let theirs = Bench::on(&write_stranger(&folder.path().join("other.bvh")));
    assert!(pose_keyframer::perform(&theirs.character, &take.script()).is_ok());
    let [ours, theirs] = [ours, theirs].map(|mut bench| {
        bench.edit(Edit::AddTake(take.clone()));
        bench.ball(70, Ball::LeftWrist) - bench.ball(0, Ball::LeftWrist)
    });
    assert!(ours.length() > 0.2 && ours.distance(theirs) < 0.005, "{ours} {theirs}");
}

#[test]
fn a_rest_is_two_points_and_idleness_is_no_take() {
    let bench = Bench::new();
    let idle = Recorder::new(&bench.project, bench.character.rig(), 0, Mode::Live, true);
    let mut holding = idle.clone();
    for frame in (0..600).chain(0..10) {
        holding
            .record(bench.project.time_of(frame), &[Handling::Drag { ball: Ball::Head, by: [0.1; 3], mirror: None }]);
    }
    let take = holding.finish("Hold").unwrap();
    assert_eq!(take.script().to_json().matches("\"by\"").count(), 3);
    assert!((take.duration() - 599.0 / 60.0).abs() < 1e-3);
    assert!(idle.finish("Nothing").is_none());
}

#[test]
fn a_frame_is_the_same_however_it_is_reached() {
    let mut bench = Bench::waving();
    bench.edit(Edit::FollowThrough(0.6));
    for (ball, start) in [(Ball::LeftWrist, 25), (Ball::Head, 5), (Ball::RightWrist, 300)] {
        bench.edit(Edit::AddTake(lift(ball, start)));
    }
    let (played, mut scrubbed, mut prepared) = (bench.all(), bench.fresh(), bench.fresh());
    while prepared.animation.work_ahead(50) {}
    let mut random = fastrand::Rng::with_seed(3);
    for frame in (0..200).map(|_| random.u32(0..=360)) {
        assert!(
            scrubbed.at(frame) == played[frame as usize] && prepared.at(frame) == played[frame as usize],
            "{frame}"
        );
    }
}

#[test]
fn a_take_leaves_no_seam_in_a_loop_and_no_trace_when_muted() {
    let mut bench = Bench::waving();
    bench.edit(Edit::Loop(true));
    let plain = bench.all();
    let path = json!([{ "t": 0, "by": [0, 0, 0] }, { "t": 0.5, "by": [-0.2, 0.2, 0.2] }]);
    bench.edit(Edit::AddTake(take(0, 1.5, json!([{ "drag": "left_wrist", "path": path }]))));
    let played = bench.all();
    assert!(bench.apart(&played[60], &plain[60]) > 0.3 && bench.apart(&played[89], &played[0]) < 0.01);
    assert_eq!(played[90], played[0]);
    bench.edit(Edit::MuteTake { take: 0, muted: true });
    assert_eq!(bench.all(), plain);
}

#[test]
fn a_key_made_under_a_take_leaves_the_take_out() {
    let mut bench = Bench::waving();
    let (plain, ankle) = (bench.at(30), bench.ball(0, Ball::LeftAnkle));
    let path = json!([{ "t": 0, "by": [0, 0, 0] }, { "t": 0.3, "by": [0, -0.2, 0] }]);
    bench.edit(Edit::AddTake(take(0, 1.0, json!([{ "drag": "pelvis", "path": path }]))));
    bench.correct(30, &[Move::Drag(Ball::Head, [0.1, -0.03, 0.1])]);
    bench.edit(Edit::RemoveTake(0));
    assert!(bench.ball(30, Ball::Pelvis).y > bench.place(&plain, Ball::Pelvis).y - 0.05);
    assert!(bench.ball(30, Ball::Head).distance(bench.place(&plain, Ball::Head)) > 0.1);
    assert!(bench.ball(30, Ball::LeftAnkle).distance(ankle) < 0.001);
}

#[test]
fn any_time_can_be_asked_for() {
    let mut bench = Bench::waving();
    bench.edit(Edit::AddTake(lift(Ball::LeftWrist, 0)));
    assert_eq!((bench.at(-5.0), bench.at(f64::NAN)), (bench.at(0), bench.at(0)));
    assert_eq!(bench.at(f64::INFINITY), bench.at(1000));
}
