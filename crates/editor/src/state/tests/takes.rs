use super::*;

impl Hand {
    /// Records a drag out and back from the playhead, and returns where the ball was seen in each frame of it.
    fn perform(&mut self, ball: Ball, by: Vec2) -> Vec<(f64, Vec3)> {
        self.editor.apply(Command::ToggleRecord);
        self.wait(1.0);
        assert!(!self.editor.document().playback().playing, "the timeline waits for the hand");
        self.take(ball, CTRL);
        let (start, mut seen) = (self.at, Vec::new());
        for frame in 1..=60 {
            self.point(start + by * (frame as f32 * 0.04).sin(), CTRL);
            self.wait(FRAME);
            seen.extend(self.editor.is_rolling().then(|| (self.editor.document().playback().time, self.place(ball))));
        }
        self.release(Button::Primary);
        self.wait(1.0);
        if self.editor.recording().is_some() {
            self.editor.apply(Command::TogglePlay);
        }
        seen
    }

    /// Metres.
    fn worst_miss(&mut self, ball: Ball, seen: &[(f64, Vec3)]) -> f32 {
        assert!(seen.len() > 30);
        seen.iter().map(|&(time, place)| self.place_at(time, ball).distance(place)).fold(0.0, f32::max)
    }
}

#[test]
fn takes_replay_as_they_were_seen_one_over_another_and_each_is_one_step() {
    let mut hand = Hand::new();
    let left = hand.perform(Ball::LeftWrist, Vec2::new(-30.0, -100.0));
    let (first, duration) = (hand.project(), hand.editor.document().work.as_ref().unwrap().end());
    assert!(hand.editor.document().playback().playing && (duration - 2.0).abs() < 0.05);
    let right = hand.perform(Ball::RightWrist, Vec2::new(40.0, -80.0));
    assert_eq!(hand.editor.document().work.as_ref().unwrap().end(), duration, "a layer ends with the loop");

    assert!(hand.worst_miss(Ball::RightWrist, &right) < 0.002);
    hand.apply([Command::MuteTake(1, true)]);
    assert!(hand.worst_miss(Ball::LeftWrist, &left) < 0.002 && hand.worst_miss(Ball::RightWrist, &right) > 0.1);
    hand.apply([Command::Undo, Command::Undo]);
    assert_eq!(hand.project(), first);
    hand.apply([Command::Undo]);
    assert!(!hand.editor.document().is_animated() && !hand.editor.can_undo());
}

#[test]
fn a_lifted_knee_is_recorded_with_its_foot() {
    let mut hand = Hand::new();
    let floor = hand.place(Ball::LeftAnkle).y;
    let seen = hand.perform(Ball::LeftKnee, Vec2::new(10.0, -80.0));
    assert!(hand.worst_miss(Ball::LeftKnee, &seen) < 0.005);
    assert!(hand.place_at(0.6, Ball::LeftAnkle).y > floor + 0.15);
}

#[test]
fn an_empty_or_cancelled_take_leaves_nothing() {
    let mut hand = Hand::new();
    let pose = hand.pose();
    hand.apply([Command::ToggleRecord, Command::TogglePlay]);
    hand.wait(0.5);
    hand.apply([Command::ToggleRecord, Command::ToggleRecord]);
    hand.take(Ball::LeftWrist, CTRL);
    hand.stroke([0.0, -80.0]);
    hand.apply([Command::Cancel]);
    hand.settle();
    assert!(hand.pose() == pose && !hand.editor.document().is_animated() && !hand.editor.can_undo());
}

#[test]
fn a_take_becomes_a_few_keys_within_the_tolerance() {
    let mut hand = Hand::new();
    let seen = hand.perform(Ball::LeftWrist, Vec2::new(-30.0, -100.0));
    let before = hand.project();
    hand.apply([Command::TurnIntoKeys(0.02), Command::Cancel]);
    assert!(hand.editor.reduction().is_none() && hand.project() == before);

    hand.apply([Command::TurnIntoKeys(0.02)]);
    while hand.editor.reduction().is_some() {
        std::thread::yield_now();
        hand.wait(FRAME);
    }
    assert!(hand.project().takes().is_empty() && (3..20).contains(&hand.key_frames().len()), "{:?}", hand.key_frames());
    assert!(hand.worst_miss(Ball::LeftWrist, &seen) < 0.022);
    hand.apply([Command::Undo]);
    assert_eq!(hand.project(), before);
}
