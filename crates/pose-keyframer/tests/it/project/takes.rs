//! Recording, layering and scrubbing takes.

use glam::Vec3;
use pose_keyframer::{Edit, Take};
use serde_json::json;
use spring_rig::{Ball, Joint, Mode};
use world::{Action, ActorId, Course, Cue, Goal, Script};

use super::bench::{Bench, Move, Pose, lift, take, worst, write_stranger};

/// Plays from frame 10 to 130, and from 20 to 80 drags `ball` and turns a wrist. Returns the take, and what was seen.
fn record(bench: &mut Bench, ball: Ball, mode: Mode) -> (Take, Vec<Pose>) {
    let (mut script, mut origin) = (Script::default(), None);
    script.mode = mode;
    // A hand goes against the way that the chest has carried it.
    let way = if ball == Ball::Chest { 0.15 } else { -0.15 };
    let (take, seen) = bench.record(script, 10..=130, |frame, world| {
        let phase = (frame as f32 - 19.0) / 20.0;
        let actions = match frame {
            20..80 => {
                let origin = *origin.get_or_insert(Vec3::from(world.ball(ActorId(0), ball)));
                let by = Vec3::new(-phase.sin(), phase.cos() - 1.0, phase / 2.0) * way;
                let course = Course::At(Goal::Degrees([6.0, 12.0, 3.0].map(|rate| rate * f64::from(phase))));
                let turn = Action::Turn { joint: Joint::LeftWrist, mirror: true, course };
                vec![Action::drag(ball, (origin + by).into()), turn]
            }
            80 => vec![Action::let_go(ball), Action::let_go(Ball::LeftWrist)],
            _ => Vec::new(),
        };
        actions.into_iter().map(Cue::from).collect()
    });
    (take.unwrap(), seen.into_iter().map(|pose| pose.bones).collect())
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
    let (take, seen) = bench.record(Script::default(), 0..=120, |frame, _| {
        let action = match frame {
            10 | 70 => {
                Action::Wind { velocity: [if frame == 10 { 12.0 } else { 0.0 }, 0.0, 0.0], gusts: 0.5, seed: Some(5) }
            }
            30 | 50 => Action::Tone { tone: if frame == 30 { 0.5 } else { 0.25 }, part: Joint::LeftShoulder },
            40 => Action::Shove { ball: Ball::Chest, impulse: [0.0, 0.0, -20.0] },
            100 => Action::Tone { tone: 1.0, part: Joint::Pelvis },
            _ => return Vec::new(),
        };
        vec![action.into()]
    });
    let seen: Vec<Pose> = seen.into_iter().map(|pose| pose.bones).collect();
    bench.edit(Edit::AddTake(take.unwrap()));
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
fn a_rest_needs_no_points_and_idleness_is_no_take() {
    let mut bench = Bench::new();
    let hold = |frame, _: &_| vec![Action::drag(Ball::Head, [0.1, if frame < 300 { 1.5 } else { 1.4 }, 0.1]).into()];
    let take = bench.record(Script::default(), 0..=600, hold).0.unwrap();
    assert_eq!((take.script().to_json().matches("\"by\"").count(), take.duration()), (4, 10.0));
    assert!(bench.record(Script::default(), 0..=5, |_, _| Vec::new()).0.is_none());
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
