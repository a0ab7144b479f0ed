//! Clicks that send the character, the arrow keys, and a walk's path.

use super::*;

const NONE: Modifiers = Modifiers { grab: false, shift: false };

impl Hand {
    fn click_on(&mut self, point: Vec3) {
        self.point(self.editor.view().project(point).unwrap(), NONE);
        self.press(Button::Primary);
        self.release(Button::Primary);
        self.wait(0.1);
    }

    fn wait_out_the_walk(&mut self) {
        assert!(self.editor.recording().is_some(), "{}", self.error());
        for _ in 0..30 {
            self.wait(0.5);
        }
        assert!(self.editor.recording().is_none());
    }

    fn is_over(&self, point: Vec3) -> bool {
        (self.place(Ball::Pelvis) - point).with_y(0.0).length() < 0.12
    }
}

#[test]
fn a_click_in_live_or_two_in_pose_record_a_walk_as_one_step_of_the_history() {
    for (mode, clicks) in [(Mode::Live, 1), (Mode::Pose, 2)] {
        let (mut hand, goal) = (Hand::at_ease(), Vec3::new(0.8, 0.0, -0.7));
        hand.set_mode(mode);
        for _ in 0..clicks {
            assert!(hand.editor.recording().is_none());
            hand.click_on(goal);
        }
        hand.wait_out_the_walk();
        assert!(hand.is_over(goal) && hand.project().takes().len() == 1, "{}", hand.place(Ball::Pelvis));
        assert!(hand.place_at(0.0, Ball::Pelvis).with_y(0.0).length() < 0.1);
        hand.apply([Command::Undo]);
        assert!(!hand.editor.document().is_animated());
    }
}

#[test]
fn a_click_on_a_chair_sits_on_it_and_one_on_the_floor_gets_up_again() {
    let mut hand = Hand::at_ease();
    hand.apply([Command::AddProp("chair".into(), Transform::at([0.9, 0.0, -1.2]))]);
    hand.set_mode(Mode::Live);
    hand.click_on(Vec3::new(0.9, 0.45, -1.2));
    hand.wait_out_the_walk();
    assert!(hand.is_over(Vec3::new(0.9, 0.0, -1.25)) && (0.5..0.65).contains(&hand.place(Ball::Pelvis).y));
    assert!(hand.place(Ball::LeftKnee).z > hand.place(Ball::Pelvis).z + 0.3);

    hand.apply([Command::GoTo(Vec3::ZERO)]);
    hand.wait_out_the_walk();
    assert!(hand.is_over(Vec3::ZERO) && hand.place(Ball::Pelvis).y > 0.85);
}

#[test]
fn the_arrows_steer_across_the_screen_until_they_are_let_go() {
    let gone = [false, true].map(|runs| {
        let mut hand = Hand::at_ease();
        hand.set_mode(Mode::Live);
        let right = hand.editor.view().right;
        hand.apply([Command::Steer(Vec2::X, runs)]);
        hand.wait(3.0);
        hand.apply([Command::Steer(Vec2::ZERO, false)]);
        hand.wait_out_the_walk();
        hand.place(Ball::Pelvis).dot(right)
    });
    assert!((2.5..4.5).contains(&gone[0]) && gone[1] > 1.7 * gone[0], "{gone:?}");
}

#[test]
fn a_moved_spot_lengthens_its_walk_and_the_next_walk_makes_room() {
    let (mut hand, [near, far, last]) = (Hand::at_ease(), [Vec3::Z, 4.0 * Vec3::Z, Vec3::X]);
    for goal in [near, last] {
        hand.apply([Command::GoTo(goal)]);
        hand.wait_out_the_walk();
    }
    let before = hand.project();
    hand.apply([Command::Select(Selection::Take(0))]);
    let mut errand = hand.editor.document().errands().remove(0);
    errand.cue.action = Action::walk(far.into());
    hand.apply([Command::Select(Selection::Tag(0, errand.index)), Command::SetTag(errand.cue)]);
    let (project, end) = (hand.project(), hand.project().frames_of(&hand.project().takes()[0]).end);
    assert!(end > before.takes()[1].start() + 60 && project.takes()[1].start() == end, "{}", hand.error());
    hand.place_at(project.time_of(end), Ball::Pelvis);
    assert!(hand.is_over(far));
    hand.apply([Command::Undo]);
    assert_eq!(hand.project(), before);
}
