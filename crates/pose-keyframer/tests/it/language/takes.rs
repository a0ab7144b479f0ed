//! Body language that is recorded, edited and exported as a take.

use std::ops::ControlFlow;

use body_language::{Habit, Loudness, Repertoire};
use pose_keyframer::{Edit, Take, capture_poses};
use serde_json::{Value, json};
use spring_rig::Ball;
use world::{Action, Cue, Script, Spot};

use super::{shape, shape_at};
use crate::project::bench::{Bench, Move, Pose, lift, worst};
use crate::stage::{MANNEQUIN, play};

type Shown = (Pose, Vec<Vec<f32>>);

fn pull(string: &str, seconds: Option<f32>) -> Cue {
    Cue { until: seconds.map(f64::from), ..Action::string(string).into() }
}

fn shown(bench: &mut Bench, frame: u32) -> Shown {
    let (mut pose, mut morphs) = (bench.standing(), MANNEQUIN.scene().rest_weights());
    bench.animation.sample(bench.project.time_of(frame), &mut pose, &mut morphs);
    (pose, morphs)
}

fn all(bench: &mut Bench) -> Vec<Shown> {
    (0..=bench.animation.extent().last()).map(|frame| shown(bench, frame)).collect()
}

fn faces_apart(a: &Shown, b: &Shown) -> f32 {
    worst(a.1.concat().into_iter().zip(b.1.concat()).map(|(a, b)| a - b))
}

/// Four seconds from frame 0, as the viewer would record them: alive from the start, then a shrug, a mood and a voice
/// that comes a little in each frame. Returns the take, and what was seen.
fn record(bench: &mut Bench) -> (Take, Vec<Shown>) {
    let (mut script, fps, mut heard) = (Script::default(), bench.project.fps() as u32, 2 * Loudness::RATE);
    script.seed = 7;
    script.add(-1.0, Action::Autonomy { autonomy: Habit::ALL.into() }.into());
    let (take, seen) = bench.record(script, 0..=4 * fps, |frame, _| {
        let timed = [(fps / 2, Action::string("shrug")), (fps, Action::mind("anger", 0.9))];
        let due = ((frame + 1) * Loudness::RATE / fps).max(heard);
        let voice = (std::mem::replace(&mut heard, due)..due).map(|index| (index / 15 % 2) as f32 * 0.2).collect();
        let timed = timed.into_iter().filter(|(at, _)| at + 1 == frame).map(|(_, action)| action);
        timed.chain([Action::speak(voice)]).map(Cue::from).collect()
    });
    (take.unwrap(), seen.into_iter().map(|pose| (pose.bones, pose.weights)).collect())
}

fn recorded() -> (Bench, Vec<Shown>) {
    let mut bench = Bench::new();
    let (take, seen) = record(&mut bench);
    bench.edit(Edit::AddTake(take));
    (bench, seen)
}

#[test]
fn a_take_replays_as_it_was_seen_and_opens_settled() {
    let (mut bench, seen) = recorded();
    assert!(all(&mut bench) == seen);
    assert!(seen.iter().any(|(_, morphs)| shape("jawOpen", morphs) > 0.2));
    assert!(bench.apart(&seen[0].0, &bench.standing()) > 0.1 && bench.apart(&seen[0].0, &seen[20].0) < 0.05);
    let cues = bench.project.takes()[0].cues();
    assert_eq!(cues.iter().filter(|(_, cue)| matches!(cue.action, Action::Speak { .. })).count(), 1);
}

#[test]
fn a_take_replays_at_another_frame_rate() {
    let (mut bench, seen) = recorded();
    bench.edit(Edit::Fps(30.0));
    assert!(all(&mut bench).iter().eq(seen.iter().step_by(2)));

    bench.edit(Edit::Fps(120.0));
    let replayed = all(&mut bench);
    let pairs = || seen.iter().zip(replayed.iter().step_by(2));
    let body = worst(pairs().map(|(seen, replayed)| bench.apart(&seen.0, &replayed.0)));
    let face = worst(pairs().map(|(seen, replayed)| faces_apart(seen, replayed)));
    println!("at 120 fps, the body is within {body} m and the face within {face}");
    assert!(body < 0.03 && face < 0.02, "{body} and {face}");
    // The frames in between move on too.
    let [early, late] = [0, 1]
        .map(|skip| replayed[skip..].chunks_exact(2).map(|pair| bench.apart(&pair[0].0, &pair[1].0)).sum::<f32>());
    assert!((0.8..1.25).contains(&(early / late)), "{early} and {late}");
}

#[test]
fn a_mode_makes_the_same_choices_at_any_frame_rate() {
    let mut bench = Bench::new();
    bench.edit(Edit::AddTake(Take::of_cues(
        "Dance",
        0,
        3,
        &Repertoire::built_in(),
        [(0.0, pull("dance", Some(30.0)))],
    )));
    let seen: Vec<Pose> = (0..30).map(|second| bench.at(60 * second)).collect();
    for fps in [25, 144] {
        bench.edit(Edit::Fps(fps.into()));
        let replayed: Vec<Pose> = (0..30).map(|second| bench.at(fps * second)).collect();
        let miss = worst(seen.iter().zip(&replayed).map(|(seen, replayed)| bench.apart(seen, replayed)));
        println!("at {fps} fps, a dance is within {miss} m");
        assert!(miss < 0.05, "{miss} at {fps}");
    }
}

#[test]
fn scrubbing_playing_and_exporting_agree_on_the_face() {
    let (mut bench, _) = recorded();
    let wink = Take::of_cues("Wink", 30, 0, &Repertoire::built_in(), [(0.5, pull("wink_left", Some(1.0)))]);
    bench.edit(Edit::AddTake(wink));
    bench.edit(Edit::AddTake(lift(Ball::LeftWrist, 40)));
    let (played, mut scrubbed, clip) = (all(&mut bench), bench.fresh(), bench.fresh().animation.bake("Talk").unwrap());
    assert!(shape("eyeBlinkLeft", &played[100].1) > 0.8 && shape("browDownLeft", &played[200].1) > 0.1);
    let mut random = fastrand::Rng::with_seed(3);
    for frame in (0..60).map(|_| random.u32(0..=240)) {
        assert!(shown(&mut scrubbed, frame) == played[frame as usize], "{frame}");
        let exported = shape_at("jawOpen", &clip, frame as f32 / 60.0);
        assert!((exported - shape("jawOpen", &played[frame as usize].1)).abs() < 1e-4);
    }
}

/// The furthest that a ball moves from one frame to the next.
fn fastest(bench: &Bench, frames: &[Shown]) -> f32 {
    worst(frames.windows(2).map(|pair| bench.apart(&pair[0].0, &pair[1].0)))
}

#[test]
fn a_take_eases_in_and_out_of_what_is_under_it() {
    let (mut bench, _) = recorded();
    bench.edit(Edit::MoveTake { take: 0, start: 30 });
    bench.edit(Edit::Length(Some(600)));
    let played = all(&mut bench);
    assert!(played[30] == played[0] && fastest(&bench, &played[..60]) < 0.05 && fastest(&bench, &played[270..]) < 0.05);
    assert!(bench.apart(&played[600].0, &played[0].0) < 0.002 && faces_apart(&played[600], &played[0]) < 0.01);
}

#[test]
fn a_loop_comes_round_to_the_settled_opening() {
    let (mut bench, seen) = recorded();
    bench.edit(Edit::Loop(true));
    let played = all(&mut bench);
    assert!(played[0] == seen[0] && played[200] == seen[200]);
    for last in &played[239..] {
        assert!(bench.apart(&last.0, &played[0].0) < 0.005 && faces_apart(last, &played[0]) < 0.01);
    }
}

#[test]
fn reducing_keeps_the_face() {
    let mut bench = Bench::new();
    let cues = [(0.1, pull("wink_left", Some(0.5))), (0.5, pull("raise_brows", Some(0.5)))];
    bench.edit(Edit::AddTake(Take::of_cues("Wink", 0, 0, &Repertoire::built_in(), cues)));
    let before = all(&mut bench);
    let edit = bench.animation.reduce(0, 0.005, |_| ControlFlow::Continue(())).unwrap().remove(0).1;
    bench.edit(edit);
    assert!(bench.project.takes().is_empty() && shape("eyeBlinkLeft", &before[30].1) > 0.8);
    assert!(worst(all(&mut bench).iter().zip(&before).map(|(now, before)| faces_apart(now, before))) <= 0.1);
}

#[test]
fn cues_are_edited_and_the_take_grows_to_hold_them() {
    let (mut bench, seen) = recorded();
    let (before, take) = (bench.project.clone(), bench.project.takes()[0].clone());
    assert_eq!(take.with_cues(take.cues()).cues(), take.cues());
    let cues = take.cues().into_iter().chain([(3.5, pull("wink_left", Some(2.0)))]);
    bench.edit(Edit::ReplaceTake { take: 0, with: take.with_cues(cues) });
    assert!(bench.animation.duration() == 5.5 && shape("eyeBlinkLeft", &shown(&mut bench, 300).1) > 0.8);

    let wrong = Edit::ReplaceTake { take: 0, with: take.with_cues([(0.0, pull("winkk", None))]) };
    assert!(bench.project.apply(wrong).unwrap_err().to_string().contains("unknown string"));
    bench.animation.update(&before, std::slice::from_ref(&bench.character)).unwrap();
    assert!(all(&mut bench) == seen);
}

#[test]
fn cues_that_show_nothing_are_no_take() {
    let idle = [Action::Target { target: Some(Spot::To([1.0; 3])) }, Action::Autonomy { autonomy: Vec::new() }];
    assert!(Bench::new().record(Script::default(), 0..=2, |_, _| idle.clone().map(Cue::from).into()).0.is_none());
}

fn pulled(string: &str, duration: f64) -> crate::stage::Take {
    let string: Value = serde_json::from_str(string).unwrap();
    play(json!({ "duration": duration, "repertoire": [string], "actions": [{ "string": "mine" }] }))
}

#[test]
fn a_take_becomes_a_string() {
    let mut bench = Bench::new();
    let cues = [(0.0, pull("wave", None)), (0.0, pull("wink_left", Some(2.0)))];
    bench.edit(Edit::AddTake(Take::of_cues("Hello", 0, 0, &Repertoire::built_in(), cues)));
    let again = pulled(&bench.animation.capture(0, "mine", 0..=120).unwrap(), 2.0);
    let miss = bench.place(&again.poses[70], Ball::RightWrist).distance(bench.ball(70, Ball::RightWrist));
    assert!(miss < 0.1 && shape_at("eyeBlinkLeft", &again.clip, 1.0) > 0.8, "{miss}");
}

#[test]
fn a_pair_of_poses_becomes_a_string() {
    let bench = Bench::new();
    let (from, to) =
        (bench.standing(), bench.posed(&bench.standing(), &[Move::Drag(Ball::LeftWrist, [-0.2, 0.4, 0.3])]));
    let again = pulled(
        &capture_poses(
            "mine",
            &MANNEQUIN,
            [from, to.clone()].map(|bones| humanoid::Pose { bones, weights: Vec::new() }),
        )
        .unwrap(),
        2.0,
    );
    let miss = bench.place(&again.poses[120], Ball::LeftWrist).distance(bench.place(&to, Ball::LeftWrist));
    assert!(miss < 0.03, "{miss}");
}
