use super::*;

#[test]
fn one_drag_is_one_undo_step_even_while_the_body_settles() {
    let (mut hand, mut random) = (Hand::new(), fastrand::Rng::with_seed(2));
    let start = hand.pose();
    let mut posed = Vec::new();
    for round in 0..50 {
        let ball = [Ball::LeftWrist, Ball::HeadTop, Ball::RightElbow, Ball::Pelvis, Ball::LeftKnee][round % 5];
        hand.drag(ball, [(random.f32() - 0.5) * 160.0, 30.0 + 40.0 * random.f32()]);
        assert!(hand.editor.is_moving());
        hand.wait(f32::from(random.u8(0..4)) * FRAME);
        posed = hand.pose();
        assert!(degrees_between(&start, &posed) > 1.0, "round {round}");

        hand.editor.apply(Command::Undo);
        assert!(degrees_between(&start, &hand.pose()) < 0.01, "round {round}");
        hand.wait(2.0);
        assert!(degrees_between(&start, &hand.pose()) < 0.01, "round {round}");
        assert!(!hand.editor.can_undo());
    }
    hand.editor.apply(Command::Redo);
    hand.wait(2.0);
    assert!(degrees_between(&posed, &hand.pose()) < 0.01);
    assert!(!hand.editor.can_redo());
}

#[test]
fn drags_made_in_a_rush_undo_one_by_one() {
    let mut hand = Hand::new();
    let mut poses = Vec::new();
    for ball in [Ball::LeftWrist, Ball::RightWrist, Ball::HeadTop] {
        poses.push(hand.pose());
        hand.drag(ball, [20.0, -50.0]);
        hand.wait(2.0 * FRAME);
    }
    for pose in poses.iter().rev() {
        hand.editor.apply(Command::Undo);
        hand.wait(2.0);
        assert!(degrees_between(pose, &hand.pose()) < 0.01);
    }
    assert!(!hand.editor.can_undo());
}

#[test]
fn escape_takes_back_a_drag_and_leaves_no_step() {
    let mut hand = Hand::new();
    let before = hand.pose();
    hand.take(Ball::LeftWrist, CTRL);
    hand.stroke([0.0, -120.0]);
    hand.editor.apply(Command::Cancel);
    hand.stroke([30.0, 0.0]);
    hand.release(Button::Primary);
    hand.settle();
    assert_eq!(hand.pose(), before);
    assert!(!hand.editor.can_undo());
}

#[test]
fn reset_clears_pose_and_pins_and_can_be_undone() {
    let mut hand = Hand::new();
    let rest = hand.pose();
    hand.drag(Ball::LeftWrist, [0.0, -120.0]);
    hand.editor.apply(Command::TogglePin(Ball::LeftWrist));
    hand.settle();
    let posed = hand.pose();
    hand.editor.apply(Command::Reset);
    hand.settle();
    assert!(hand.pose() == rest && !hand.is_pinned(Ball::LeftWrist));
    hand.editor.apply(Command::Undo);
    assert!(hand.pose() == posed && hand.is_pinned(Ball::LeftWrist));
}

#[test]
fn one_slide_of_the_tone_is_one_step() {
    let mut hand = Hand::new();
    let tone = |hand: &Hand| hand.editor.document().body.as_ref().unwrap().settings().tone;
    for slide in [[0.9, 0.8, 0.7], [0.6, 0.5, 0.4]] {
        for tone in slide {
            hand.editor.apply(Command::Configure(Settings { tone, ..Settings::new(Mode::Pose) }));
        }
        hand.editor.apply(Command::EndSlide);
    }
    for expected in [0.7, 1.0] {
        hand.editor.apply(Command::Undo);
        assert_eq!(tone(&hand), expected);
    }
}
