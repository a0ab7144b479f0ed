//! What is placed, the selected joint, the root and the views.

use glam::Affine3A;
use spring_rig::Joint;

use super::*;
use crate::state::{RING_RADIUS, angles_of};

const RAISE: [f32; 2] = [40.0, -150.0];

impl Hand {
    fn placed(&self) -> Vec<Ball> {
        self.editor.document().body.as_ref().unwrap().placed().collect()
    }

    fn click(&mut self, at: Vec2, modifiers: Modifiers) {
        self.point(at, modifiers);
        self.press(Button::Primary);
        self.release(Button::Primary);
    }

    fn angles(&self, joint: Joint) -> Vec3 {
        angles_of(self.editor.document().model.rig().unwrap(), &self.pose(), joint)
    }
}

#[test]
fn a_placed_hand_outlasts_a_key_and_one_click_gives_it_back() {
    for auto_key in [false, true] {
        let mut hand = Hand::at_ease();
        hand.apply([Command::SetOptions(Options { auto_key, ..hand.editor.options() })]);
        hand.drag(Ball::LeftWrist, RAISE);
        hand.settle();
        hand.apply([Command::KeyPose]);
        let wrist = hand.place(Ball::LeftWrist);
        hand.drag(Ball::Pelvis, [0.0, 50.0]);
        hand.settle();
        assert_eq!(hand.placed(), [Ball::Pelvis, Ball::LeftWrist]);
        assert!(hand.place(Ball::LeftWrist).distance(wrist) < 0.003);

        hand.click(hand.sees(Ball::LeftWrist), Modifiers::default());
        hand.settle();
        assert!(hand.placed() == [Ball::Pelvis] && hand.place(Ball::LeftWrist).y < wrist.y - 0.35);
        hand.apply([Command::Undo]);
        assert!(hand.placed().len() == 2 && hand.place(Ball::LeftWrist).distance(wrist) < 0.003);
    }
}

#[test]
fn with_the_slider_at_nothing_a_hand_is_not_placed_and_goes_with_the_body() {
    let mut hand = Hand::at_ease();
    hand.apply([Command::Configure(Settings { natural: 0.0, ..Settings::new(Mode::Pose) }), Command::EndSlide]);
    hand.drag(Ball::LeftWrist, RAISE);
    hand.settle();
    let wrist = hand.place(Ball::LeftWrist);
    hand.drag(Ball::Pelvis, [0.0, 50.0]);
    hand.settle();
    assert!(hand.placed().is_empty() && hand.place(Ball::LeftWrist).y < wrist.y - 0.08);
}

#[test]
fn from_the_side_the_pelvis_comes_first_and_the_wheel_goes_through_the_rest() {
    let mut hand = Hand::at_ease();
    hand.apply([Command::Look(Viewpoint::Side)]);
    for ball in [Ball::Pelvis, Ball::LeftHip] {
        hand.point(hand.sees(ball), CTRL);
        assert_eq!(hand.editor.hovered(), Some(Ball::Pelvis), "over the {ball}");
    }
    let (stack, eye) = (hand.editor.stack(), hand.editor.view().eye);
    assert!(stack.contains(&Ball::LeftHip) && stack.contains(&Ball::RightHip), "{stack:?}");
    for next in stack.iter().cycle().skip(1).take(stack.len() + 1) {
        hand.editor.input(Input::Wheel(-1.0));
        assert_eq!(hand.editor.hovered(), Some(*next));
    }
    hand.press(Button::Primary);
    assert_eq!((hand.editor.grip().unwrap().ball, hand.editor.view().eye), (stack[1], eye));
}

#[test]
fn a_joint_stays_selected_and_its_ring_turns_it_about_one_axis_as_far_as_the_pointer_goes_round() {
    let mut hand = Hand::at_ease();
    hand.apply([Command::Look(Viewpoint::Side)]);
    hand.click(hand.sees(Ball::Head), CTRL);
    let (centre, before) = (hand.sees(Ball::Head), hand.angles(Joint::Head) + hand.angles(Joint::Neck));
    let on_ring = |degrees: f32| centre + Vec2::from_angle(degrees.to_radians()) * RING_RADIUS;
    hand.point(on_ring(-45.0), Modifiers::default());
    assert_eq!(hand.editor.hovered_ring().map(|(ring, _)| ring), Some(1));
    hand.press(Button::Primary);
    // The character faces left, so this bows the head.
    (1..=20).for_each(|step| hand.point(on_ring(-45.0 - step as f32), Modifiers::default()));
    hand.wait(1.0);
    hand.release(Button::Primary);
    hand.settle();
    let turned = hand.angles(Joint::Head) + hand.angles(Joint::Neck) - before;
    assert!(turned.abs_diff_eq(Vec3::X * 20.0, 2.0), "{turned}");
    assert_eq!(hand.editor.selected(), Some(Ball::Head));
    hand.click(Vec2::splat(50.0), Modifiers::default());
    assert_eq!(hand.editor.selected(), None);
}

#[test]
fn a_locked_pull_keeps_to_its_axis() {
    for axis in 0..3 {
        let mut hand = Hand::at_ease();
        hand.drag(Ball::LeftWrist, RAISE);
        hand.settle();
        let before = hand.place(Ball::LeftWrist);
        hand.take(Ball::LeftWrist, CTRL);
        hand.apply([Command::LockDrag(axis)]);
        hand.stroke([-20.0, -25.0]);
        hand.wait(1.0);
        let moved = hand.place(Ball::LeftWrist) - before;
        assert!(moved[axis].abs() > 0.03 && moved.reject_from(Vec3::AXES[axis]).length() < 0.002, "{moved}");
    }
}

#[test]
fn typed_angles_are_taken_exactly_on_both_sides_and_undone_in_one_step() {
    let mut hand = Hand::at_ease();
    hand.apply([Command::SetOptions(Options { mirror: true, ..hand.editor.options() })]);
    let before = hand.pose();
    for (joint, degrees) in [(Joint::LeftElbow, Vec3::X * 90.0), (Joint::LeftShoulder, Vec3::new(40.0, 20.0, -30.0))] {
        hand.apply([Command::SetAngles(joint, degrees / 2.0), Command::SetAngles(joint, degrees), Command::EndSlide]);
        hand.settle();
        assert!(hand.angles(joint).abs_diff_eq(degrees, 0.1), "{}", hand.angles(joint));
        assert!(hand.angles(joint.opposite()).abs_diff_eq(degrees * Vec3::new(1.0, -1.0, -1.0), 0.1));
    }
    hand.apply([Command::Undo, Command::Undo]);
    assert_eq!(hand.pose(), before);
}

#[test]
fn the_root_takes_the_whole_body_and_its_pins_along_and_is_keyed() {
    let mut hand = Hand::at_ease();
    hand.apply([Command::KeyPose, Command::TogglePin(Ball::LeftWrist)]);
    let (before, by) = (
        hand.editor.balls().unwrap(),
        Affine3A::from_rotation_translation(Quat::from_rotation_y(2.0), Vec3::new(0.5, 0.2, 1.0)),
    );
    hand.apply([Command::MoveRoot(Affine3A::from_translation(Vec3::X)), Command::MoveRoot(by), Command::EndSlide]);
    hand.settle();
    hand.apply([Command::KeyPose, Command::Seek(0.0), Command::Seek(0.5)]);
    for ball in Ball::ALL {
        assert!(hand.place(ball).distance(by.transform_point3(before[ball as usize])) < 0.001, "{ball}");
    }
}

#[test]
fn framing_keeps_the_angle_and_the_character_fills_the_window() {
    let mut hand = Hand::at_ease();
    let height = hand.sees(Ball::LeftToe).y - hand.sees(Ball::HeadTop).y;
    assert!((0.75..0.9).contains(&(height / 700.0)), "{height}");
    hand.apply([Command::Look(Viewpoint::Top)]);
    let view = hand.editor.view();
    assert!(view.ahead.y < -0.99);
    hand.point(Vec2::splat(100.0), Modifiers::default());
    hand.editor.input(Input::Wheel(5.0));
    hand.apply([Command::Frame]);
    assert!(hand.editor.view().ahead == view.ahead && hand.editor.view().eye.distance(view.eye) < 0.001);
}

#[test]
fn a_file_in_a_t_pose_opens_with_its_arms_down_and_is_exported_so() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("avatar.glb");
    std::fs::write(&file, rig_io::mannequin_glb()).unwrap();
    let mut hand = Hand::on(Editor::new(host(), Model::open(&Disk, &file).unwrap()));
    let (seen, character) = (hand.pose(), hand.editor.document().model.humanoid().ok().unwrap().clone());
    assert!((hand.place(Ball::LeftWrist) - hand.place(Ball::LeftShoulder)).angle_between(Vec3::NEG_Y) < 0.25);
    hand.apply([Command::PrepareExport]);
    let mut exported = character.rest_pose().bones;
    pose_keyframer::Animation::new(&hand.project(), &character)
        .unwrap()
        .bake("Still")
        .unwrap()
        .sample(0.0, &mut exported);
    assert!(degrees_between(&seen, &exported) < 0.01);
}
