use pose_keyframer::Easing;

use super::*;

/// Metres.
const EXACT: f32 = 1e-4;

#[test]
fn a_key_press_keeps_the_pose_in_view_and_moves_on_and_the_keys_loop() {
    let mut hand = Hand::new();
    let places = hand.key_wave(2);
    assert!(hand.sees(Ball::LeftWrist).distance(hand.at) < 1.0, "a key pressed at once waits for the hand to land");
    assert_eq!((hand.key_frames(), hand.editor.document().frame()), (vec![0, 30], 60));
    hand.settle();
    assert_eq!(hand.place(Ball::LeftWrist), places[1]);

    hand.apply([Command::TogglePlay]);
    for place in [places[1], places[0], places[1], places[0]] {
        hand.wait(0.5);
        assert!(hand.place(Ball::LeftWrist).distance(place) < EXACT);
    }
    hand.apply([Command::Loop(false)]);
    hand.wait(1.0);
    hand.settle();
    assert!(hand.place(Ball::LeftWrist).distance(places[1]) < EXACT);
}

#[test]
fn a_pose_left_without_a_key_is_one_undo_away_and_redo_outlives_a_scrub() {
    let mut hand = Hand::new();
    let places = hand.key_wave(2);
    hand.drag(Ball::RightWrist, [20.0, -90.0]);
    hand.settle();
    let posed = hand.pose();
    hand.apply([Command::Seek(2.0)]);
    assert_eq!(hand.pose(), posed, "past the keys, the pose comes along");
    assert!(hand.place_at(0.0, Ball::LeftWrist).distance(places[0]) < EXACT);
    assert!(hand.editor.notice().unwrap().text.contains("not keyed"));
    hand.apply([Command::Undo, Command::KeyPose]);
    assert_eq!((hand.key_frames(), hand.pose()), (vec![0, 30, 120], posed));

    hand.apply([Command::Undo, Command::Seek(0.2), Command::Redo]);
    assert_eq!(hand.key_frames(), [0, 30, 120]);
}

#[test]
fn a_key_dragged_across_another_spares_it_and_the_drag_is_one_step() {
    let mut hand = Hand::new();
    hand.key_wave(3);
    let before = hand.project();
    hand.apply([Command::Seek(0.5), Command::Select(Selection::Keys(vec![30]))]);
    hand.apply((1..=45).map(Command::MoveKeys).chain([Command::EndSlide]));
    assert_eq!((hand.key_frames(), hand.editor.document().frame()), (vec![0, 60, 75], 75));
    hand.apply([Command::SelectAll, Command::RetimeKeys(0.01), Command::RetimeKeys(2.0), Command::EndSlide]);
    assert_eq!(hand.key_frames(), [0, 120, 150]);
    hand.apply([Command::Undo, Command::Undo]);
    assert_eq!(hand.project(), before);
}

#[test]
fn copies_follow_one_another_with_their_easing() {
    let mut hand = Hand::new();
    let places = hand.key_wave(2);
    hand.apply([Command::Ease(Easing::Hold), Command::SelectAll, Command::Copy, Command::Paste, Command::Paste]);
    assert_eq!(hand.key_frames(), [0, 30, 60, 90, 120, 150]);
    hand.apply([Command::Delete, Command::ScaleTime(2.0)]);
    assert_eq!(hand.key_frames(), [0, 60, 120, 180]);
    assert!(hand.place_at(1.9, Ball::LeftWrist).distance(places[1]) < EXACT);
    assert!(hand.place_at(2.0, Ball::LeftWrist).distance(places[0]) < EXACT);
}

#[test]
fn with_auto_key_a_drag_and_its_key_are_one_step() {
    let mut hand = Hand::new();
    hand.apply([Command::SetOptions(Options { auto_key: true, ..Options::default() })]);
    let mut places = Vec::new();
    for time in [0.0, 1.0] {
        hand.apply([Command::Seek(time)]);
        hand.drag(Ball::LeftWrist, [-25.0, -50.0]);
        hand.settle();
        places.push(hand.place(Ball::LeftWrist));
    }
    assert_eq!(hand.key_frames(), [0, 60]);
    assert!(hand.place_at(0.0, Ball::LeftWrist).distance(places[0]) < 0.001);
    hand.apply([Command::Undo]);
    assert_eq!(hand.key_frames(), [0]);
}

#[test]
fn ghosts_are_the_keys_either_side_and_go_while_playing() {
    let mut hand = Hand::new();
    let places = hand.key_wave(3);
    let ghosts = |hand: &Hand| {
        let (document, rig) = (hand.editor.document(), hand.editor.document().model.rig().unwrap());
        let which = |pose: &[Transform]| {
            places.iter().position(|at| at.distance(rig.ball(pose, Ball::LeftWrist).into()) < EXACT)
        };
        document.ghosts.each_ref().map(|ghost| which(ghost.as_ref()?))
    };
    for (time, expected) in [(0.5, [0, 2]), (0.7, [1, 2]), (1.0, [1, 0]), (0.0, [2, 1])] {
        hand.apply([Command::Seek(time)]);
        assert_eq!(ghosts(&hand), expected.map(Some), "at {time} s");
    }
    hand.apply([Command::TogglePlay]);
    assert_eq!(ghosts(&hand), [None; 2]);
}

#[test]
fn a_pin_is_carried_from_key_to_key_and_holds_between_them() {
    let mut hand = Hand::new();
    hand.key_wave(1);
    hand.apply([Command::Jump(Jump::Start), Command::TogglePin(Ball::LeftWrist), Command::KeyPose]);
    let wrist = hand.place(Ball::LeftWrist);
    hand.drag(Ball::Pelvis, [0.0, 40.0]);
    hand.apply([Command::KeyPose]);
    assert!(hand.project().keys().iter().all(|key| key.pins() == [Ball::LeftWrist]));
    assert!(hand.place_at(0.25, Ball::LeftWrist).distance(wrist) < 0.002 && hand.is_pinned(Ball::LeftWrist));
}

#[test]
fn follow_through_does_not_bend_a_key_that_is_added_after_it() {
    let mut hand = Hand::new();
    hand.key_wave(2);
    hand.apply([Command::FollowThrough(1.0), Command::EndSlide]);
    let place = hand.key_wave(1)[0];
    let trailing = hand.place_at(1.0, Ball::LeftWrist);
    hand.apply([Command::FollowThrough(0.0)]);
    assert!(hand.place_at(1.0, Ball::LeftWrist).distance(place) < EXACT && trailing.distance(place) > 0.005);
}

#[test]
fn a_pose_over_a_clip_corrects_it_and_the_clip_goes_on_underneath() {
    let mut hand = Hand::new();
    hand.play_walk();
    let [foot, wrist] = [Ball::LeftAnkle, Ball::LeftWrist].map(|ball| hand.place_at(0.7, ball));
    hand.place_at(0.3, Ball::LeftWrist);
    hand.drag(Ball::LeftWrist, [30.0, -120.0]);
    hand.settle();
    let posed = hand.place(Ball::LeftWrist);
    hand.apply([Command::KeyPose]);
    assert!(hand.place_at(0.3, Ball::LeftWrist).distance(posed) < 0.001);
    assert!(hand.place_at(0.7, Ball::LeftAnkle).distance(foot) < 0.002);
    assert!(hand.place(Ball::LeftWrist).distance(wrist) > 0.1);
}

#[test]
fn a_face_is_keyed_and_a_new_bone_map_keeps_the_keys() {
    let mut hand = Hand::new();
    let name = hand.editor.document().model.humanoid().ok().unwrap().expressions()[0].name().to_owned();
    let face = |weight| Command::SetFace(name.clone(), weight);
    hand.apply([Command::KeyPose, face(1.0), face(0.8), Command::KeyPose]);
    hand.apply([Command::MapJoint(spring_rig::Joint::Neck, None)]);
    for (time, weight) in [(0.0, 0.0), (0.25, 0.4), (0.5, 0.8)] {
        hand.apply([Command::Seek(time)]);
        assert!((hand.editor.document().face(&name) - weight).abs() < 1e-3, "at {time} s");
    }
}

#[test]
fn reset_goes_back_to_the_key_and_then_to_standing() {
    let mut hand = Hand::new();
    let (standing, keyed) = (hand.place(Ball::LeftWrist), hand.key_wave(1)[0]);
    hand.drag(Ball::LeftWrist, [-30.0, 0.0]);
    for expected in [keyed, standing] {
        hand.apply([Command::Reset]);
        hand.settle();
        assert!(hand.place(Ball::LeftWrist).distance(expected) < EXACT);
    }
}

#[test]
fn a_loop_that_is_keyed_late_plays_round_its_keys_alone() {
    let mut hand = Hand::new();
    hand.apply([Command::Seek(2.0)]);
    hand.key_wave(2);
    hand.apply([Command::TogglePlay]);
    let times: Vec<f64> = (0..200).map(|_| (hand.wait(FRAME), hand.editor.document().playback().time).1).collect();
    let (first, last) = times.iter().fold((f64::MAX, 0.0_f64), |(low, high), &time| (low.min(time), high.max(time)));
    assert!((first - 1.5).abs() < 0.02 && (last - 2.5).abs() < 0.02, "{first} to {last}");
}
