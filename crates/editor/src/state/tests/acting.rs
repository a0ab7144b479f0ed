//! Body language: live, in takes, and as tags.

use body_language::{Habit, Tag};
use pose_keyframer::Animation;

use super::*;
use crate::state::Object;

fn mind(slider: &str, level: f32) -> Act {
    Act::Apply(Action::mind(slider, level))
}

fn pull(string: &str) -> Cue {
    Action::string(string).into()
}

impl Hand {
    fn shown(&self) -> (Vec<Transform>, Vec<Vec<f32>>) {
        let shown = self.editor.shown(self.editor.document()).clone();
        (shown.bones, shown.weights)
    }

    /// Metres: how far the ball gets from where it is now, and the most that any ball moves in one frame.
    pub(super) fn watch(&mut self, ball: Ball, seconds: f32) -> (f32, f32) {
        let (start, mut furthest, mut leap) = (self.place(ball), 0.0_f32, 0.0_f32);
        for _ in 0..(seconds / FRAME) as usize {
            let before = self.editor.balls().unwrap();
            self.wait(FRAME);
            furthest = furthest.max(self.place(ball).distance(start));
            leap =
                before.iter().zip(self.editor.balls().unwrap()).map(|(was, is)| was.distance(is)).fold(leap, f32::max);
        }
        (furthest, leap)
    }

    fn tags(&self) -> Vec<(f64, Cue)> {
        self.editor.document().markers(0).map(|marker| (marker.time, marker.cue)).collect()
    }
}

#[test]
fn acting_shows_but_reaches_neither_the_document_nor_its_keys_nor_undo() {
    let (mut hand, mut still) = (Hand::at_ease(), Hand::at_ease());
    hand.act([Act::Begin, mind("anxiety", 0.5)]);
    hand.tap("wave");
    hand.wait(0.8);
    assert!(degrees_between(&hand.shown().0, &hand.pose()) > 30.0 && hand.shown().1 != still.shown().1);
    assert!(hand.pose() == still.pose() && !hand.editor.can_undo() && !hand.editor.document().is_posed);

    [&mut hand, &mut still].into_iter().for_each(|hand| hand.apply([Command::KeyPose]));
    assert_eq!(hand.project(), still.project());
    hand.act([Act::Calm]);
    let (_, leap) = hand.watch(Ball::Head, 1.0);
    assert!(leap < 0.08, "calming moved a ball {leap} m in one frame");
    assert!(hand.shown() == still.shown() && !hand.editor.is_moving() && !hand.editor.is_acting());
}

#[test]
fn a_tapped_gesture_ends_a_held_one_lasts_and_then_the_window_sleeps() {
    let mut hand = Hand::at_ease();
    let hanging = hand.place(Ball::RightWrist);
    hand.tap("wave");
    assert!(hand.watch(Ball::RightWrist, 1.5).0 > 0.3);
    hand.settle();
    assert!(hand.place(Ball::RightWrist).distance(hanging) < 0.005);

    hand.act([Act::Press("wave".into(), 1.0)]);
    hand.wait(7.0);
    assert!(hand.place(Ball::RightWrist).distance(hanging) > 0.3);
    hand.act([Act::Lift("wave".into())]);
    hand.settle();
    assert!(hand.place(Ball::RightWrist).distance(hanging) < 0.005);

    // A posture that is kept is still, too.
    hand.tap("hands_on_hips");
    hand.settle();
    assert!(hand.place(Ball::RightWrist).distance(hanging) > 0.05 && hand.editor.is_acting());
}

#[test]
fn a_grab_in_mid_gesture_wins_with_no_jump_in_either_mode_and_over_a_clip() {
    for (mode, walks) in [(Mode::Pose, false), (Mode::Live, false), (Mode::Live, true)] {
        let (mut hand, case) = (Hand::at_ease(), format!("{mode:?}, walking: {walks}"));
        hand.set_mode(mode);
        if walks {
            hand.play_walk();
        }
        let other_arm = hand.place(Ball::LeftWrist);
        hand.act([Act::Press("wave".into(), 1.0)]);
        // A swinging foot is as fast in the next stride, but for rounding.
        let own_leap = hand.watch(Ball::RightWrist, 1.2).1 + 1e-5;
        hand.take(Ball::RightWrist, CTRL);
        assert_eq!(hand.editor.grip().map(|grip| grip.ball), Some(Ball::RightWrist), "{case}");
        hand.point(hand.at + Vec2::new(0.0, 3.0), CTRL);
        let (strayed, leap) = hand.watch(Ball::RightWrist, 0.5);
        assert!(strayed < 0.04 && leap <= own_leap, "{case}: strayed {strayed} m, leapt {leap} m against {own_leap}");

        hand.stroke([-15.0, 50.0]);
        hand.wait(0.3);
        assert!(hand.sees(Ball::RightWrist).distance(hand.at) < 2.0, "{case}");
        let dropped = hand.place(Ball::RightWrist);
        hand.release(Button::Primary);
        let (resumed, leap) = hand.watch(Ball::RightWrist, 1.0);
        assert!(resumed > 0.05 && leap <= own_leap, "{case}: resumed {resumed} m, leapt {leap} m against {own_leap}");
        if mode == Mode::Pose {
            hand.act([Act::Lift("wave".into())]);
            hand.settle();
            assert!(hand.place(Ball::RightWrist).distance(dropped) < 0.01, "the hand stays where it was dropped");
            assert!(hand.place(Ball::LeftWrist).distance(other_arm) < 0.1);
        }
    }
}

#[test]
fn a_pin_holds_against_a_gesture() {
    let mut hand = Hand::at_ease();
    hand.apply([Command::TogglePin(Ball::RightWrist)]);
    hand.tap("wave");
    assert!(hand.watch(Ball::RightWrist, 1.5).0 < 0.005);
}

#[test]
fn acting_is_recorded_at_any_frame_rate_replayed_as_seen_and_baked_with_its_face() {
    let mut hand = Hand::at_ease();
    hand.act([Act::Begin, mind("anxiety", 0.4)]);
    hand.wait(1.0);
    hand.apply([Command::Loop(false), Command::ToggleRecord]);
    hand.wait(1.0);
    assert!(!hand.editor.is_rolling() && !hand.editor.is_moving(), "the timeline and the character wait");

    let (mut seen, mut random) = (Vec::new(), fastrand::Rng::with_seed(3));
    for frame in 0..120 {
        match frame {
            0 => hand.tap("shrug"),
            20 => hand.act([Act::Apply(Action::say("Well, no! I really don't know :("))]),
            50 => hand.take(Ball::LeftWrist, CTRL),
            51..70 => hand.point(hand.at + Vec2::new(1.0, -3.0), CTRL),
            70 => hand.release(Button::Primary),
            80 => hand.act([mind("anger", 0.7)]),
            _ => {}
        }
        hand.editor.advance(0.005 + 0.05 * random.f32());
        seen.push((hand.editor.document().playback().time, hand.editor.balls().unwrap(), hand.shown().1));
    }
    hand.apply([Command::TogglePlay]);
    assert!(hand.editor.actor().unwrap().habits().is_empty(), "nothing acts twice");

    let character = hand.editor.document().model.humanoid().ok().unwrap().clone();
    let clip = Animation::new(&hand.project(), &character).unwrap().bake("Acted").unwrap();
    let (rest, mut moved_face) = (character.scene().rest_weights(), 0.0_f32);
    // Until then, what was shown before the take fades out.
    for (time, balls, weights) in seen.iter().filter(|(time, ..)| *time > 0.5) {
        let (mut pose, mut face) = (hand.pose(), rest.clone());
        clip.sample(*time as f32, &mut pose);
        clip.sample_weights(*time as f32, &mut face);
        let misses = character.rig().balls(&pose).into_iter().zip(balls).map(|(at, seen)| seen.distance(at.into()));
        let miss = misses.fold(0.0, f32::max);
        assert!(miss < 0.005, "at {time} s a ball is {miss} m from where it was seen");
        for (baked, seen) in face.concat().into_iter().zip(weights.concat()) {
            assert!((baked - seen).abs() < 0.02, "at {time} s a weight is {baked}, and was seen at {seen}");
            moved_face = moved_face.max(baked);
        }
    }
    assert!(moved_face > 0.3);
    hand.apply([Command::Undo]);
    assert!(!hand.editor.document().is_animated());
}

#[test]
fn a_discarded_take_leaves_the_state_of_mind_for_another_try() {
    let mut hand = Hand::at_ease();
    let pose = hand.pose();
    hand.act([Act::Begin, mind("anger", 0.6)]);
    hand.apply([Command::ToggleRecord]);
    hand.tap("bow");
    hand.wait(0.7);
    hand.apply([Command::Cancel]);
    let actor = hand.editor.actor().unwrap();
    assert_eq!((actor.performer().mind("anger"), actor.habits()), (0.6, Habit::ALL.into()));
    assert!(hand.pose() == pose && !hand.editor.can_undo());
}

#[test]
fn tags_are_added_moved_changed_and_deleted_each_in_one_step() {
    let mut hand = Hand::at_ease();
    let look = Cue::from(Action::Look { spot: ::world::Spot::To([2.0, 1.6, 1.0]), tag: Tag::default() });
    hand.apply([Command::Seek(0.5), Command::AddTags(vec![pull("wave")])]);
    hand.apply([Command::Seek(1.0), Command::AddTags(vec![look.clone()])]);
    assert_eq!(hand.tags(), [(0.5, pull("wave")), (1.0, look.clone())], "{}", hand.error());
    let hanging = hand.place_at(0.4, Ball::RightWrist);
    assert!(hand.place_at(1.4, Ball::RightWrist).distance(hanging) > 0.3);

    let added = hand.project();
    hand.apply([Command::Select(Selection::Tag(0, 0)), Command::MoveTag(70), Command::MoveTag(120), Command::EndSlide]);
    assert_eq!(hand.tags(), [(1.0, look.clone()), (2.0, pull("wave"))]);
    assert!(hand.place_at(1.4, Ball::RightWrist).distance(hanging) < 0.1);
    assert!(hand.place_at(2.9, Ball::RightWrist).distance(hanging) > 0.3);

    hand.apply([Command::SetTag(pull("bow")), Command::EndSlide]);
    assert_eq!(hand.tags()[1], (2.0, pull("bow")));
    hand.apply([Command::Delete]);
    assert_eq!(hand.tags(), [(1.0, look)]);
    hand.apply([Command::Undo, Command::Undo, Command::Undo]);
    assert_eq!(hand.project(), added);
}

#[test]
fn a_prop_is_carried_live_and_in_the_take_and_stays_put_in_the_project() {
    let mut hand = Hand::at_ease();
    let placement = Transform::at([-0.25, 1.05, 0.4]);
    hand.apply([Command::AddProp("cup".into(), placement), Command::Loop(false), Command::ToggleRecord]);
    hand.act([Act::Aim(Some(Object::Prop(0, Vec3::ZERO)))]);
    assert!(!hand.editor.is_rolling(), "choosing a target starts no take");
    hand.tap("pick_up");
    hand.wait(3.0);
    let cup = |hand: &Hand| Vec3::from(hand.editor.placements()[0].translation);
    let (time, held) = (hand.editor.document().playback().time, cup(&hand));
    assert!(held.distance(placement.translation.into()) > 0.05 && held.distance(hand.place(Ball::RightWrist)) < 0.2);
    hand.wait(0.5);
    hand.apply([Command::TogglePlay, Command::Seek(time)]);
    assert!(cup(&hand).distance(held) < 0.005 && hand.editor.document().props()[0].placement == placement);

    hand.apply([Command::RemoveProp(0)]);
    hand.wait(FRAME);
    assert!(hand.editor.target().is_none());
}

#[test]
fn with_no_sound_device_it_says_so_and_a_sound_file_still_gestures() {
    let (mut hand, folder) = (Hand::at_ease(), tempfile::tempdir().unwrap());
    hand.act([Act::Listen(true)]);
    assert!(hand.error().contains("no microphone") && !hand.editor.is_listening());
    hand.settle();

    // Bursts of a tone, as 8-bit samples at 8 kHz.
    let sample = |at: u32| (128.0 + f32::from(at / 2400 % 2 == 1) * 100.0 * (at as f32 * 0.2).sin()) as u8;
    let header = b"RIFF\xa4\x3e\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\x80\x3e\0\0";
    let [sound, cut] = ["bursts.wav", "cut.wav"].map(|name| folder.path().join(name));
    std::fs::write(&sound, header.iter().copied().chain((0..16000).map(sample)).collect::<Vec<_>>()).unwrap();
    std::fs::write(&cut, &header[..20]).unwrap();
    hand.apply([Command::Drop(vec![cut])]);
    assert!(hand.error().contains("cut.wav"));
    hand.apply([Command::Drop(vec![sound])]);
    assert!(hand.error().is_empty() && hand.editor.notice().unwrap().text.contains("no speaker"));
    assert!(hand.watch(Ball::HeadTop, 2.0).0 > 0.005);
}
