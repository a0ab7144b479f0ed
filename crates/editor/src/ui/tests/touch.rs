//! Fingers, on a phone's screen.

use egui::{Event, Modifiers, PointerButton, Pos2, TouchDeviceId, TouchId, TouchPhase, vec2};
use spring_rig::Ball;

use super::Screen;

fn phone() -> Screen {
    let mut screen = Screen::new(1.0);
    screen.pixels = vec2(390.0, 760.0);
    screen.run(3);
    screen
}

/// As a browser tells it: the first finger is the pointer too.
fn touch(screen: &mut Screen, finger: u64, phase: TouchPhase, pos: Pos2) {
    let button =
        |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
    let pointer = if phase == TouchPhase::Move { Event::PointerMoved(pos) } else { button(phase == TouchPhase::Start) };
    screen.input.events.extend((finger == 0).then_some(pointer));
    screen.send(Event::Touch { device_id: TouchDeviceId(0), id: TouchId(finger), phase, pos, force: None });
}

fn swipe(screen: &mut Screen, from: Pos2, to: Pos2) {
    touch(screen, 0, TouchPhase::Start, from);
    touch(screen, 0, TouchPhase::Move, to);
    screen.run(if from.distance(to) > 8.0 { 45 } else { 1 });
    touch(screen, 0, TouchPhase::End, to);
    screen.run(2);
}

#[test]
fn a_finger_pulls_a_joint_with_no_key_and_orbits_beside_the_body() {
    let mut screen = phone();
    assert!(screen.interface.scene_rect().height() > 500.0, "{:?}", screen.interface.scene_rect());
    let (hand, eye) = (screen.sees(Ball::LeftWrist), screen.editor.view().eye);
    swipe(&mut screen, hand, hand + vec2(-35.0, 30.0));
    let miss = screen.sees(Ball::LeftWrist).distance(hand + vec2(-35.0, 30.0));
    assert!(miss < 2.0 && screen.editor.view().eye == eye, "{miss}");
    assert!(screen.find("Tap Key pose").is_some() && screen.find("Ctrl").is_none());
    swipe(&mut screen, Pos2::new(20.0, 300.0), Pos2::new(70.0, 300.0));
    assert!(screen.editor.view().eye.distance(eye) > 0.3);
}

#[test]
fn two_rolling_taps_pin_and_the_turn_tool_turns() {
    let mut screen = phone();
    let hand = screen.sees(Ball::LeftWrist);
    (0..2).for_each(|_| swipe(&mut screen, hand, hand + vec2(4.0, 3.0)));
    assert!(screen.editor.document().body.as_ref().unwrap().is_pinned(Ball::LeftWrist));
    let (tool, head) = (screen.find("Turn").unwrap(), screen.sees(Ball::Head));
    swipe(&mut screen, tool, tool);
    touch(&mut screen, 0, TouchPhase::Start, head);
    assert!(matches!(screen.editor.grip().unwrap().hold, crate::state::Hold::Turn(_)));
}

#[test]
fn a_pinch_that_starts_on_the_body_zooms_and_poses_nothing() {
    let mut screen = phone();
    let (hand, depth) = (screen.sees(Ball::LeftWrist), screen.editor.view().focus_depth);
    touch(&mut screen, 0, TouchPhase::Start, hand);
    touch(&mut screen, 1, TouchPhase::Start, hand - vec2(60.0, 0.0));
    for step in 1..=6 {
        touch(&mut screen, 0, TouchPhase::Move, hand + vec2(10.0 * step as f32, 0.0));
    }
    [1, 0].into_iter().for_each(|finger| touch(&mut screen, finger, TouchPhase::End, hand));
    assert!(screen.editor.view().focus_depth < 0.7 * depth && !screen.editor.can_undo() && !screen.editor.is_pressed());
}
