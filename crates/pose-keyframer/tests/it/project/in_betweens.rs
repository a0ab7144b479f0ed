//! The curves from key to key.

use std::ops::ControlFlow;

use glam::{Quat, Vec3};
use pose_keyframer::{Animation, Easing, Edit, Script, Take};
use spring_rig::{Ball, Joint};

use super::bench::{Bench, degrees_between, worst};

/// Keys the head's turn about the vertical: frames and degrees.
fn shaking(keys: &[(u32, f32)]) -> Bench {
    let mut bench = Bench::new();
    for &(frame, degrees) in keys {
        bench.key(frame, &bench.bent(Joint::Head, Quat::from_rotation_y(degrees.to_radians())), &[]);
    }
    bench
}

fn turn(bench: &mut Bench, frame: u32) -> f32 {
    let bone = bench.bone(Joint::Head);
    let turn = Quat::from_array(bench.at(frame)[bone].rotation)
        * Quat::from_array(bench.standing()[bone].rotation).conjugate();
    (2.0 * (turn.y / turn.w).atan()).to_degrees()
}

/// The fingertip's change of velocity at a frame, in metres a frame.
fn jerk(bench: &mut Bench, frame: u32) -> f32 {
    let [before, now, after] = [frame - 1, frame, frame + 1].map(|frame| bench.ball(frame, Ball::RightFingertip));
    (before - 2.0 * now + after).length()
}

#[test]
fn a_key_shows_as_posed_and_the_ends_hold() {
    let mut bench = shaking(&[(10, 20.0), (40, -30.0)]);
    let last = bench.bent(Joint::Head, Quat::from_rotation_y(-30_f32.to_radians()));
    assert_eq!(bench.animation.extent().last(), 40);
    assert_eq!((bench.at(40), bench.at(500)), (last.clone(), last));
    assert_eq!(bench.at(0), bench.at(10));
    assert_eq!(Bench::new().at(7), bench.standing());
}

#[test]
fn each_easing_has_its_curve() {
    // A steady turn, of which the span from frame 40 to 80 is looked at a quarter of the way along.
    let smoothstep = 0.25 * 0.25 * (3.0 - 2.0 * 0.25);
    for (easing, share) in
        [(Easing::Smooth, 0.25), (Easing::Linear, 0.25), (Easing::Ease, smoothstep), (Easing::Hold, 0.0)]
    {
        let mut bench = shaking(&[(0, -40.0), (40, 0.0), (80, 40.0), (120, 80.0)]);
        bench.edit(Edit::Ease { keys: bench.frames(), easing });
        assert!((turn(&mut bench, 50) - 40.0 * share).abs() < 0.01, "{easing:?}");
        assert!((turn(&mut bench, 80) - 40.0).abs() < 0.01);
        assert_eq!((turn(&mut bench, 10) + 30.0).abs() < 0.01, easing == Easing::Linear);
    }
}

#[test]
fn nothing_overshoots_a_key_or_drifts_between_equal_ones() {
    let keys = [(0, 0.0), (3, 60.0), (60, 62.0), (90, 62.0), (100, -20.0), (160, 10.0)];
    let mut bench = shaking(&keys);
    for pair in keys.windows(2) {
        let turns: Vec<f32> = (pair[0].0..=pair[1].0).map(|frame| turn(&mut bench, frame)).collect();
        let gone: f32 = turns.windows(2).map(|step| (step[1] - step[0]).abs()).sum();
        assert!((gone - (pair[1].1 - pair[0].1).abs()).abs() < 0.01, "{pair:?}: {gone}");
    }
}

#[test]
fn keys_of_opposite_sign_take_the_short_way() {
    let mut bench = shaking(&[(0, -10.0), (20, 370.0), (40, 30.0)]);
    assert!((0..40).all(|frame| (0.0..2.0).contains(&(turn(&mut bench, frame + 1) - turn(&mut bench, frame)))));
}

#[test]
fn motion_flows_through_a_key_and_round_a_loop() {
    let mut bench = Bench::waving();
    bench.edit(Edit::Loop(true));
    assert_eq!(bench.animation.extent().last(), 90);
    assert_eq!(bench.at(90), bench.at(0));
    assert_eq!(bench.at(97), bench.at(7));
    // A kink's jerk would fall with the frame time, and a curve's falls with its square.
    let coarse = [30, 60, 90].map(|frame| jerk(&mut bench, frame));
    assert!(bench.ball(29, Ball::RightFingertip).distance(bench.ball(31, Ball::RightFingertip)) > 0.005);
    bench.edit(Edit::Fps(240.0));
    let fine = [120, 240, 360].map(|frame| jerk(&mut bench, frame));
    assert!((0..3).all(|key| fine[key] < coarse[key] / 12.0), "{coarse:?} {fine:?}");
}

#[test]
fn a_loop_is_as_long_as_its_keys_say() {
    let lap = |keys: &[(u32, f32)], length| {
        let mut bench = shaking(keys);
        bench.edit(Edit::Loop(true));
        bench.edit(Edit::Length(length));
        let last = bench.animation.extent().last();
        let first = last - bench.project.frame_at(bench.animation.duration());
        assert_eq!(bench.at(last), bench.at(first));
        assert!(keys.iter().all(|&(frame, degrees)| (turn(&mut bench, frame) - degrees).abs() < 0.01));
        first..last
    };
    assert_eq!(lap(&[(0, 0.0), (20, 30.0), (50, 0.0)], None), 0..50);
    assert_eq!(lap(&[(0, 0.0), (20, 30.0)], None), 0..40);
    assert_eq!(lap(&[(0, 0.0), (20, 30.0)], Some(25)), 0..25);
    assert_eq!(lap(&[(0, 0.0), (20, 30.0)], Some(10)), 0..40);
    assert_eq!(lap(&[(0, 5.0)], None), 0..0);
    assert_eq!(lap(&[(10, 0.0), (30, 30.0)], None), 0..40);
    assert_eq!(lap(&[(30, 0.0), (50, 30.0)], None), 10..50);
    assert_eq!(lap(&[(30, 0.0), (50, 30.0)], Some(25)), 25..50);
    assert_eq!(lap(&[(30, 0.0), (50, 30.0)], Some(80)), 0..80);
    assert_eq!(lap(&[(30, 0.0), (50, 30.0), (80, 0.0)], None), 30..80);
}

#[test]
fn a_loop_that_is_keyed_late_bakes_as_it_would_from_the_start_also_with_a_take_or_beside_others() {
    let nod = Script::from_json(
        r#"{ "version": 1, "duration": 0.5, "opening": [{ "string": "smile" }],
        "actions": [{ "shove": "head", "impulse": [0, 0, 5] }] }"#,
        "nod",
    )
    .unwrap();
    let baked = |start: u32, has_take: bool, has_company: bool| {
        let mut bench = shaking(&[(start, 0.0), (start + 20, 30.0), (start + 50, 0.0)]);
        bench.edit(Edit::Loop(true));
        bench.edit(Edit::FollowThrough(0.5));
        if has_take {
            bench.edit(Edit::AddTake(Take::new("Nod", start, &nod)));
        }
        if has_company {
            bench.project.add(&bench.character).unwrap();
        }
        let (cast, open) = ([bench.character.clone(), bench.character], std::sync::Arc::new(rig_io::Scene::open));
        let mut cast = Animation::of_cast(&bench.project, &cast, open).unwrap();
        cast.bake_cast("Loop", true, |_| ControlFlow::Continue(())).unwrap()
    };
    for (has_take, has_company) in [(false, false), (true, false), (true, true)] {
        assert!(baked(45, has_take, has_company) == baked(0, has_take, has_company), "{has_take} {has_company}");
    }
}

#[test]
fn follow_through_trails_overshoots_and_settles() {
    let mut bench = shaking(&[(0, 0.0), (15, 40.0)]);
    let plain = turn(&mut bench, 8);
    bench.edit(Edit::FollowThrough(1.0));
    let (last, trailing) = (bench.animation.extent().last(), turn(&mut bench, 8));
    assert!(trailing < plain - 5.0);
    assert!((41.0..50.0).contains(&worst((0..last).map(|frame| turn(&mut bench, frame)))));
    assert!(turn(&mut bench, 0).abs() < 0.01 && (turn(&mut bench, last) - 40.0).abs() < 0.05);
    bench.edit(Edit::FollowThrough(0.5));
    assert!((trailing + 1.0..plain - 1.0).contains(&turn(&mut bench, 8)));
}

#[test]
fn follow_through_closes_a_loop_and_is_not_keyed_in() {
    let mut bench = Bench::waving();
    bench.edit(Edit::Loop(true));
    let plain = bench.at(30);
    bench.edit(Edit::FollowThrough(1.0));
    assert_eq!(bench.at(90), bench.at(0));
    assert!(jerk(&mut bench, 90) < worst((1..89).map(|frame| jerk(&mut bench, frame))) * 1.1);
    let trailing = bench.at(30);
    assert!(bench.apart(&plain, &trailing) > 0.01);
    bench.key(30, &trailing, &[]);
    let again = bench.at(30);
    assert!(bench.apart(&again, &trailing) < 1e-4);
}

#[test]
fn an_elbow_stays_a_hinge() {
    let mut bench = Bench::waving();
    bench.edit(Edit::FollowThrough(1.0));
    let (bone, poses) = (bench.bone(Joint::RightElbow), bench.all());
    let bend = |pose: &[spring_rig::Transform]| {
        (Quat::from_array(bench.standing()[bone].rotation).conjugate() * Quat::from_array(pose[bone].rotation)).xyz()
    };
    let axis: Vec3 = bend(&poses[60]).normalize();
    assert!(degrees_between(poses[0][bone].rotation, poses[60][bone].rotation) > 5.0);
    assert!(worst(poses.iter().map(|pose| bend(pose).cross(axis).length())) < 1e-3);
}

#[test]
fn the_face_is_keyed_with_the_body() {
    let mut bench = Bench::new();
    let (rest, mut pose) = (bench.character.scene().rest_weights(), bench.standing());
    let node = rest.iter().position(|weights| weights.len() > 3).unwrap();
    let mut weights = rest.clone();
    for (frame, weight) in [(0, 0.0), (20, 1.0)] {
        weights[node][3] = weight;
        let key = bench.key_of(frame, &pose, &weights, &[], true);
        bench.edit(Edit::Key(key));
    }
    bench.animation.sample(10.0 / 60.0, &mut pose, &mut weights);
    let mut halfway = rest.clone();
    halfway[node][3] = 0.5;
    assert_eq!(weights, halfway);
    let mut baked = rest;
    bench.animation.bake("Face").unwrap().sample_weights(10.0 / 60.0, &mut baked);
    assert_eq!(baked, halfway);
}
