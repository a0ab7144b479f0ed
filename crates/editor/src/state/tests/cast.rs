//! Several characters on one timeline.

use std::ops::ControlFlow;

use pose_keyframer::Animation;
use tempfile::TempDir;

use super::*;
use crate::state::{MANNEQUIN, opener};

const OPPOSITE: Mark = Mark { left: 0.9, forward: 0.4, turn: -90.0, height: None };

impl Hand {
    /// The second is selected.
    pub(super) fn with_two(place: Mark) -> Hand {
        let mut hand = Hand::new();
        hand.apply([Command::AddCharacter(MANNEQUIN.into()), Command::PlaceCharacter(place), Command::EndSlide]);
        hand.settle();
        hand
    }

    pub(super) fn in_world(&self, number: usize, ball: Ball) -> Vec3 {
        self.editor.document().world_balls(Member::pose)[number][ball as usize]
    }

    fn all_keys(&self) -> Vec<Vec<u32>> {
        let frames = |part: &Project| part.keys().iter().map(|key| key.frame()).collect();
        self.editor.document().whole().unwrap().parts().iter().map(frames).collect()
    }
}

#[test]
fn a_click_selects_and_a_turned_character_follows_the_pointer() {
    let mut hand = Hand::with_two(OPPOSITE);
    for number in [0, 1] {
        hand.point(hand.editor.world_view().project(hand.in_world(number, Ball::Chest)).unwrap(), Modifiers::default());
        hand.press(Button::Primary);
        hand.release(Button::Primary);
        assert_eq!(hand.editor.document().number(), number);
    }
    let first = hand.in_world(0, Ball::LeftWrist);
    hand.drag(Ball::LeftWrist, [10.0, -60.0]);
    hand.settle();
    assert!(hand.editor.world_view().project(hand.in_world(1, Ball::LeftWrist)).unwrap().distance(hand.at) < 2.0);
    assert_eq!(hand.in_world(0, Ball::LeftWrist), first);
}

#[test]
fn all_who_are_posed_are_keyed_together_and_keep_time() {
    let mut hand = Hand::with_two(OPPOSITE);
    hand.drag(Ball::LeftWrist, [10.0, -60.0]);
    hand.apply([Command::SelectCharacter(0)]);
    hand.key_wave(2);
    assert_eq!(hand.all_keys(), [vec![0, 30], vec![0]]);
    hand.apply([Command::SelectCharacter(1)]);
    hand.drag(Ball::LeftWrist, [0.0, 50.0]);
    hand.apply([Command::KeyPose]);
    let lowered = hand.in_world(1, Ball::LeftWrist);
    assert!(hand.editor.document().work.as_ref().unwrap().last_frame() == 120);
    hand.apply([Command::SelectCharacter(0), Command::Seek(0.0)]);
    assert!(hand.in_world(1, Ball::LeftWrist).distance(lowered) > 0.1);
    hand.apply([Command::TogglePlay]);
    hand.wait(1.0);
    assert!(hand.in_world(1, Ball::LeftWrist).distance(lowered) < 0.001);
    hand.apply([Command::Select(Selection::Nothing), Command::ScaleTime(2.0)]);
    assert_eq!(hand.all_keys(), [[0, 60], [0, 120]]);
}

#[test]
fn scrubbing_away_from_another_characters_pose_can_be_undone() {
    let mut hand = Hand::with_two(OPPOSITE);
    hand.key_wave(2);
    hand.apply([Command::Seek(0.25)]);
    hand.drag(Ball::HeadTop, [30.0, 0.0]);
    hand.apply([Command::SelectCharacter(0)]);
    let posed = hand.in_world(1, Ball::HeadTop);
    hand.apply([Command::Seek(0.0)]);
    assert!(hand.in_world(1, Ball::HeadTop).distance(posed) > 0.03);
    hand.apply([Command::Undo]);
    assert_eq!(hand.in_world(1, Ball::HeadTop), posed);
}

#[test]
fn removing_the_first_leaves_the_second_where_it_was_and_can_be_undone() {
    let mut hand = Hand::with_two(OPPOSITE);
    hand.key_wave(1);
    let (whole, wrist) = (hand.editor.document().whole().cloned(), hand.in_world(1, Ball::LeftWrist));
    hand.apply([Command::SelectCharacter(0), Command::RemoveCharacter, Command::RemoveCharacter]);
    assert!(hand.all_keys() == [[0]] && hand.in_world(0, Ball::LeftWrist).distance(wrist) < 1e-5);
    hand.apply([Command::Undo]);
    assert_eq!(hand.editor.document().whole(), whole.as_ref());
}

#[test]
fn a_cast_is_saved_recovered_and_baked_as_it_is_shown() {
    let (mut hand, folder) = (Hand::with_two(OPPOSITE), TempDir::new().unwrap());
    hand.key_wave(3);
    hand.apply([Command::SelectCharacter(0), Command::Seek(0.0)]);
    hand.key_wave(2);
    let (whole, file) = (hand.editor.document().whole().unwrap().clone(), folder.path().join("two.marionette"));
    hand.apply([Command::Save(file.clone())]);
    let opened = Editor::launch(host(), &[file], None).unwrap();
    assert!(opened.document().whole() == Some(&whole) && !opened.document().is_unsaved());

    let characters: Vec<_> = whole.parts().iter().map(|part| part.character().unwrap()).collect();
    let clips = Animation::of_cast(&whole, &characters, opener(&*host()))
        .unwrap()
        .bake_cast("two", true, |_| ControlFlow::Continue(()))
        .unwrap();
    hand.apply([Command::Seek(1.25)]);
    for (number, (character, clip)) in characters.iter().zip(clips).enumerate() {
        let mut pose = character.scene().skeleton.rest_pose();
        clip.sample(1.25, &mut pose);
        let wrist = Vec3::from(character.rig().ball(&pose, Ball::LeftWrist));
        assert!(clip.duration() == 1.5 && wrist.distance(hand.in_world(number, Ball::LeftWrist)) < 1e-4, "{number}");
    }

    hand.apply([Command::Loop(false)]);
    let unsaved = hand.editor.document().whole().cloned();
    hand.editor.autosave_with(crate::host::tests::AutosaveFolder::new(folder.path().join("state")));
    hand.editor.keep_safe();
    drop(hand);
    let mut next = mannequin();
    next.autosave_with(crate::host::tests::AutosaveFolder::new(folder.path().join("state")));
    next.apply(Command::Answer(Answer::Open));
    assert_eq!(next.document().whole(), unsaved.as_ref());
}
