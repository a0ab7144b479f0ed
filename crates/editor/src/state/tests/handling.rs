use super::*;

/// Points: up, and in toward the body, so that the left hand can reach it.
const RAISE: [f32; 2] = [-25.0, -90.0];

#[test]
fn dots_show_only_near_the_pointer_and_with_ctrl_held() {
    let mut hand = Hand::new();
    hand.point(hand.sees(Ball::LeftWrist), Modifiers::default());
    assert!(hand.editor.dots().is_empty());
    hand.point(hand.at, CTRL);
    let shown: Vec<Ball> = hand.editor.dots().iter().map(|dot| dot.ball).collect();
    assert!(shown.contains(&Ball::LeftElbow) && !shown.contains(&Ball::RightToe), "{shown:?}");
    assert_eq!(hand.editor.hovered(), Some(Ball::LeftWrist));
    hand.editor.input(Input::Left);
    assert!(hand.editor.dots().is_empty());
}

#[test]
fn holding_a_joint_off_centre_in_a_paused_clip_moves_nothing() {
    let mut hand = Hand::new();
    hand.play_walk();
    hand.editor.apply(Command::Seek(0.3));
    hand.settle();
    let before = hand.pose();
    hand.point(hand.sees(Ball::LeftElbow) + Vec2::new(5.0, -4.0), CTRL);
    hand.press(Button::Primary);
    // A wheel that does not turn makes the touch a real grip.
    hand.editor.input(Input::Wheel(0.0));
    hand.wait(1.0);
    assert!(degrees_between(&before, &hand.pose()) < 0.1);
    hand.release(Button::Primary);
    hand.settle();
    assert!(degrees_between(&before, &hand.pose()) < 0.1);
}

#[test]
fn a_flick_lands_where_it_was_dropped() {
    let mut hand = Hand::new();
    hand.take(Ball::LeftWrist, CTRL);
    hand.point(hand.at + Vec2::from(RAISE), CTRL);
    hand.release(Button::Primary);
    hand.settle();
    assert!(hand.sees(Ball::LeftWrist).distance(hand.at) < 1.0, "{} {}", hand.sees(Ball::LeftWrist), hand.at);
}

#[test]
fn a_knee_dragged_up_brings_its_foot_and_one_dragged_down_leaves_it_planted() {
    let mut hand = Hand::new();
    let watched = [Ball::LeftAnkle, Ball::RightAnkle, Ball::Pelvis];
    let before = watched.map(|ball| hand.place(ball));
    hand.drag(Ball::LeftKnee, [10.0, -80.0]);
    hand.settle();
    let [lifted, standing, pelvis] = [0, 1, 2].map(|i| hand.place(watched[i]) - before[i]);
    assert!(hand.sees(Ball::LeftKnee).distance(hand.at) < 2.0);
    assert!(lifted.y > 0.2 && lifted.z > 0.2, "{lifted}");
    assert!(standing.length() < 0.001 && pelvis.length() < 0.15, "{standing} {pelvis}");

    hand.editor.apply(Command::Undo);
    hand.drag(Ball::LeftKnee, [25.0, 10.0]);
    hand.settle();
    assert!(hand.place(Ball::LeftAnkle).distance(before[0]) < 0.001);
}

#[test]
fn the_wheel_moves_a_held_joint_in_depth_under_the_pointer() {
    let mut hand = Hand::new();
    hand.take(Ball::LeftWrist, CTRL);
    hand.stroke(RAISE);
    hand.wait(0.5);
    let (view, before) = (hand.editor.view(), hand.place(Ball::LeftWrist));
    hand.editor.input(Input::Wheel(-4.0));
    hand.wait(1.0);
    assert!(view.depth(before) - view.depth(hand.place(Ball::LeftWrist)) > 0.1);
    assert!(hand.sees(Ball::LeftWrist).distance(hand.at) < 1.0);
    assert_eq!(hand.editor.view().eye, view.eye);
}

#[test]
fn live_mode_springs_back_and_leaves_nothing_to_undo() {
    let mut hand = Hand::new();
    hand.set_mode(Mode::Live);
    let before = hand.pose();
    hand.drag(Ball::LeftWrist, RAISE);
    assert!(degrees_between(&before, &hand.pose()) > 10.0);
    hand.settle();
    assert!(degrees_between(&before, &hand.pose()) < 0.1);
    hand.editor.apply(Command::Undo);
    assert!(hand.editor.document().keeps_pose(), "the last step is the change of mode");
}

#[test]
fn mirror_moves_the_other_side_alike() {
    let mut hand = Hand::new();
    hand.editor.apply(Command::SetOptions(crate::state::Options { mirror: true, ..Default::default() }));
    let before = hand.place(Ball::RightWrist);
    hand.drag(Ball::LeftWrist, RAISE);
    hand.settle();
    let [left, right] = [Ball::LeftWrist, Ball::RightWrist].map(|ball| hand.place(ball));
    assert!(right.distance(before) > 0.2);
    assert!(right.distance(left * Vec3::new(-1.0, 1.0, 1.0)) < 0.005, "{left} {right}");
}

#[test]
fn a_double_click_pins_and_the_pin_holds_against_a_drag() {
    let mut hand = Hand::new();
    hand.drag(Ball::LeftWrist, RAISE);
    hand.settle();
    for _ in 0..2 {
        assert!(!hand.is_pinned(Ball::LeftWrist));
        hand.take(Ball::LeftWrist, CTRL);
        hand.release(Button::Primary);
        hand.wait(0.1);
    }
    assert!(hand.is_pinned(Ball::LeftWrist));
    let [wrist, pelvis] = [Ball::LeftWrist, Ball::Pelvis].map(|ball| hand.place(ball));
    hand.drag(Ball::Pelvis, [0.0, 40.0]);
    hand.settle();
    assert!(hand.place(Ball::Pelvis).distance(pelvis) > 0.08);
    assert!(hand.place(Ball::LeftWrist).distance(wrist) < 0.002);
}

#[test]
fn the_head_shakes_and_nods_the_way_the_pointer_goes() {
    for stroke in [[60.0, 0.0], [-60.0, 0.0], [0.0, 40.0], [0.0, -40.0]] {
        let mut hand = Hand::new();
        let rig = hand.editor.document().model.rig().unwrap().clone();
        let head = |hand: &Hand| Quat::from_array(rig.orientation(&hand.pose(), spring_rig::Joint::Head));
        let before = head(&hand);
        hand.take(Ball::Head, CTRL_SHIFT);
        hand.stroke(stroke);
        hand.release(Button::Primary);
        hand.settle();
        let nose = hand.editor.view().flatten(head(&hand) * before.inverse() * Vec3::Z - Vec3::Z);
        assert!(nose.dot(Vec2::from(stroke).normalize()) > 0.25, "{stroke:?} moved the nose by {nose}");
    }
}

#[test]
fn a_shove_goes_the_way_it_is_drawn() {
    let mut hand = Hand::new();
    hand.set_mode(Mode::Live);
    hand.point(hand.sees(Ball::Chest), CTRL);
    let before = hand.at;
    hand.press(Button::Secondary);
    hand.stroke([-150.0, 0.0]);
    hand.release(Button::Secondary);
    hand.wait(0.2);
    assert!(hand.sees(Ball::Chest).x < before.x - 5.0);
}

#[test]
fn without_ctrl_the_pointer_moves_only_the_camera() {
    let mut hand = Hand::new();
    let (pose, eye) = (hand.pose(), hand.editor.view().eye);
    hand.take(Ball::LeftWrist, Modifiers::default());
    hand.stroke([80.0, 20.0]);
    hand.release(Button::Primary);
    assert!(hand.editor.view().eye.distance(eye) > 1.0);

    hand.point(hand.sees(Ball::Head), Modifiers::default());
    let depth = hand.editor.view().depth(hand.place(Ball::Head));
    hand.editor.input(Input::Wheel(5.0));
    assert!(hand.editor.view().depth(hand.place(Ball::Head)) < 0.6 * depth);
    assert!(hand.sees(Ball::Head).distance(hand.at) < 0.1, "zoom keeps what is under the pointer");
    assert_eq!(hand.pose(), pose);
    assert!(!hand.editor.can_undo() && !hand.editor.is_moving());
}

#[test]
fn the_editor_sleeps_after_a_pull_that_leaves_the_legs_taut() {
    let mut hand = Hand::new();
    for ball in [Ball::Torso, Ball::Chest, Ball::LeftKnee] {
        hand.drag(ball, [50.0, -50.0]);
        hand.settle();
    }
}

#[test]
fn losing_the_focus_lets_go() {
    let mut hand = Hand::new();
    hand.take(Ball::LeftWrist, CTRL);
    hand.stroke(RAISE);
    hand.editor.input(Input::FocusLost);
    hand.settle();
    assert!(hand.editor.grip().is_none() && hand.editor.dots().is_empty() && hand.editor.can_undo());
}

#[test]
fn the_hints_lead_to_every_way_of_handling_the_body() {
    let mut hand = Hand::new();
    assert!(hand.editor.hints()[0].0.starts_with("Hold"));
    hand.point(hand.sees(Ball::Head), CTRL);
    let effects: Vec<&str> = hand.editor.hints().iter().map(|hint| hint.1).collect();
    assert_eq!(effects, ["pull", "turn", "pin", "shove", "mirror"]);
    hand.take(Ball::Head, CTRL_SHIFT);
    let effects: Vec<&str> = hand.editor.hints().iter().map(|hint| hint.1).collect();
    assert_eq!(effects, ["shake", "nod", "waggle", "keep to an axis", "cancel"]);
}

#[test]
fn from_the_side_the_body_hides_the_far_hand_and_a_pull_bows_straight_ahead() {
    let mut hand = Hand::new();
    hand.apply([Command::Open(vec!["mannequin".into()]), Command::Look(Viewpoint::Side)]);
    let before = hand.place(Ball::HeadTop);
    hand.drag(Ball::HeadTop, [-110.0, 60.0]);
    hand.settle();
    let moved = hand.place(Ball::HeadTop) - before;
    assert!(moved.z > 0.3 && moved.x.abs() < 0.02, "{moved}");

    // From a little above, the far hand is drawn in the clear between the trunk's dots.
    hand.apply([Command::Undo]);
    hand.editor.camera.orbit(Vec2::new(0.0, 17.5));
    hand.point(hand.sees(Ball::RightWrist), CTRL);
    assert!(matches!(hand.editor.hovered(), Some(Ball::Pelvis | Ball::Torso)), "{:?}", hand.editor.hovered());
}

#[test]
fn a_clip_that_is_chosen_plays_at_once() {
    let mut hand = Hand::new();
    hand.play_walk();
    assert!(hand.watch(Ball::LeftAnkle, 0.5).0 > 0.1);
}
