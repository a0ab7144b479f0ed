//! Holding on to another's hand or to a prop, and takes of several.

use spring_rig::Joint;
use tempfile::TempDir;

use super::*;
use crate::state::MANNEQUIN;

const HAND: Joint = Joint::LeftWrist;

impl Hand {
    /// Two at ease and face to face.
    fn facing() -> Hand {
        let (mut hand, opposite) = (Hand::at_ease(), Mark { forward: 0.95, turn: 180.0, ..Mark::default() });
        hand.apply([Command::AddCharacter(MANNEQUIN.into()), Command::PlaceCharacter(opposite), Command::EndSlide]);
        hand.settle();
        hand
    }

    /// The second holds out its hand, and the first drops its own on that.
    fn shaking() -> Hand {
        let mut hand = Hand::facing();
        hand.hold_out();
        hand.take_the_hand();
        hand.settle();
        hand
    }

    fn look_at(&mut self, role: usize) {
        self.apply([Command::SelectCharacter(role), Command::Frame, Command::Look(Viewpoint::Side)]);
    }

    fn hold_out(&mut self) {
        self.look_at(1);
        self.take(Ball::LeftWrist, CTRL);
        self.lead_to(Vec3::new(0.2, 1.1, 0.35));
        self.release(Button::Primary);
        self.look_at(0);
    }

    fn take_the_hand(&mut self) {
        self.take(Ball::LeftWrist, CTRL);
        self.lead_to(self.palms()[1]);
        assert!(self.editor.hold_on_offer().is_some(), "{:?}", self.palms());
        self.release(Button::Primary);
    }

    fn palms(&self) -> [Vec3; 2] {
        [0, 1].map(|role| self.editor.palm(self.editor.document().cast().nth(role).unwrap(), HAND).unwrap())
    }

    fn gap(&self) -> f32 {
        self.palms()[0].distance(self.palms()[1])
    }

    fn gap_at(&mut self, time: f64) -> f32 {
        self.apply([Command::Seek(time)]);
        self.gap()
    }
}

#[test]
fn a_hand_that_is_dropped_on_another_holds_it_leads_it_and_lets_go() {
    let mut hand = Hand::shaking();
    let met = hand.palms()[1];
    assert!(hand.gap() < 0.003, "{}", hand.gap());
    hand.take(Ball::LeftWrist, CTRL);
    hand.lead_to(hand.place(Ball::LeftWrist) + Vec3::Y * 0.2);
    let dropped = hand.place(Ball::LeftWrist);
    hand.release(Button::Primary);
    hand.settle();
    assert!(hand.gap() < 0.003 && hand.palms()[1].y > met.y + 0.12, "{} {:?}", hand.gap(), hand.palms());
    assert!(hand.place(Ball::LeftWrist).distance(dropped) < 0.01, "{}", hand.place(Ball::LeftWrist) - dropped);

    // Either may let go.
    hand.apply([Command::SelectCharacter(1), Command::TogglePin(Ball::LeftFingertip)]);
    assert!(hand.editor.document().links().next().is_none() && !hand.is_pinned(Ball::LeftFingertip));
    hand.apply([Command::Undo]);
    assert_eq!(hand.editor.document().links().count(), 1);
}

#[test]
fn keyed_hands_stay_joined_between_keys_and_after_one_is_moved() {
    let mut hand = Hand::shaking();
    hand.apply([Command::KeyPose]);
    hand.take(Ball::LeftWrist, CTRL);
    hand.lead_to(hand.place(Ball::LeftWrist) + Vec3::new(0.0, 0.35, -0.15));
    hand.release(Button::Primary);
    hand.apply([Command::KeyPose]);
    let parts = hand.editor.document().whole().unwrap().parts();
    assert!(parts.iter().all(|part| part.keys().len() == 2), "both are keyed");
    let worst = |hand: &mut Hand| (0..60).map(|frame| hand.gap_at(f64::from(frame) / 60.0)).fold(0.0, f32::max);
    assert!(worst(&mut hand) < 0.001);
    hand.apply([Command::PlaceCharacter(Mark { left: 0.05, forward: 0.05, ..Mark::default() }), Command::EndSlide]);
    assert!(worst(&mut hand) < 0.001);
}

#[test]
fn a_handshake_is_recorded_with_both_and_replays_as_it_was_seen() {
    for mode in [Mode::Pose, Mode::Live] {
        let (mut hand, folder, mut seen) = (Hand::facing(), TempDir::new().unwrap(), Vec::new());
        hand.hold_out();
        hand.apply([Command::AddCharacter(MANNEQUIN.into()), Command::SelectCharacter(0), Command::KeyPose]);
        hand.set_mode(mode);
        hand.look_at(0);
        hand.apply([Command::Loop(false), Command::ToggleRecord]);
        hand.take_the_hand();
        hand.wait(1.0);
        hand.take(Ball::LeftWrist, CTRL);
        let start = hand.at;
        for frame in 0..150 {
            match frame {
                ..90 => hand.point(start + Vec2::Y * 25.0 * (frame as f32 * 0.15).sin(), CTRL),
                90 => hand.release(Button::Primary),
                _ => {}
            }
            hand.wait(FRAME);
            seen.push((hand.editor.document().playback().time, hand.palms()));
        }
        let file = folder.path().join("shake.marionette");
        hand.apply([Command::TogglePlay, Command::Save(file.clone())]);
        assert!(hand.project().takes()[0].partners().eq(["2"]), "the bystander is not in it");

        let mut hand = Hand::on(Editor::launch(host(), &[file], None).unwrap());
        let heights: Vec<f32> = seen.iter().map(|(_, palms)| palms[1].y).collect();
        assert!(heights.iter().any(|height| (height - heights[0]).abs() > 0.05), "{mode:?}: {heights:?}");
        for (time, palms) in seen {
            let (gap, miss) = (hand.gap_at(time), hand.palms()[1].distance(palms[1]));
            assert!(gap < 0.001 && miss < 0.002, "{mode:?} at {time}: {gap} apart, and {miss} off");
        }
        // With its partner gone, the hand is still dragged as it was.
        hand.apply([Command::SelectCharacter(1), Command::RemoveCharacter]);
        let [low, high] = [2.02, 2.37].map(|time| hand.place_at(time, Ball::LeftWrist).y);
        assert!(hand.error().is_empty() && high - low > 0.05, "{mode:?}: {low} {high}");
    }
}

#[test]
fn a_hand_holds_on_to_a_table_until_it_is_pulled_off() {
    let mut hand = Hand::at_a_table();
    hand.take(Ball::LeftWrist, CTRL);
    hand.lead_to(hand.place(Ball::LeftWrist).with_x(0.6).with_y(1.0));
    hand.release(Button::Primary);
    hand.settle();
    let (held, head) = (hand.place(Ball::LeftWrist), hand.place(Ball::Head));
    hand.apply([Command::KeyPose]);
    hand.drag(Ball::Head, [50.0, 30.0]);
    hand.apply([Command::KeyPose]);
    assert!(hand.place(Ball::Head).distance(head) > 0.1);
    for time in [0.5, 0.25] {
        assert!(hand.place_at(time, Ball::LeftWrist).distance(held) < 0.005, "{}", hand.place(Ball::LeftWrist) - held);
    }
    hand.drag(Ball::LeftWrist, [0.0, -80.0]);
    hand.settle();
    assert!(hand.editor.document().links().next().is_none() && hand.place(Ball::LeftWrist).y > held.y + 0.1);
}

#[test]
fn a_take_replays_with_the_scenery_that_it_met_and_no_other() {
    let mut hand = Hand::at_a_table();
    hand.apply([Command::AddProp("cup".into(), Transform::at([-3.0, 0.0, 0.0])), Command::ToggleRecord]);
    hand.take(Ball::LeftWrist, CTRL);
    hand.lead_to(hand.place(Ball::LeftWrist).with_x(0.6).with_y(0.9));
    hand.wait(1.0);
    let (time, performed) = (hand.editor.document().playback().time, hand.place(Ball::LeftWrist));
    hand.wait(1.0);
    hand.apply([Command::TogglePlay, Command::RemoveProp(0)]);
    assert_eq!(hand.project().takes()[0].script().scenery.len(), 1);
    assert!(performed.y > 1.1 && hand.place_at(time, Ball::LeftWrist).distance(performed) < 0.002);
}
