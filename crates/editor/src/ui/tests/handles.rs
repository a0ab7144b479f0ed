//! The joint's card, the root's handles, the fingers' sliders, and input that comes faster than frames.

use egui::ImeEvent;
use humanoid::Fingers;

use super::*;
use crate::state::angles_of;
use crate::ui::Backlog;

impl Screen {
    fn select(&mut self, ball: Ball) {
        self.input.modifiers = Modifiers::COMMAND;
        self.click(self.sees(ball));
        self.input.modifiers = Modifiers::NONE;
        self.run(3);
    }

    fn flex(&self, joint: Joint) -> f32 {
        angles_of(self.editor.document().model.rig().unwrap(), self.editor.document().pose(), joint).x
    }
}

#[test]
fn an_angle_is_typed_pasted_or_composed_into_the_joints_card() {
    let composed = [ImeEvent::Enabled, ImeEvent::Preedit("7".into()), ImeEvent::Commit("75".into())].map(Event::Ime);
    for entry in [&[Event::Text("75".into())][..], &[Event::Paste("75°".into())], &composed] {
        let mut screen = Screen::new(1.0);
        screen.select(Ball::LeftElbow);
        screen.click(screen.find("Bend").unwrap() + vec2(105.0, 0.0));
        entry.iter().for_each(|event| screen.send(event.clone()));
        screen.key(Key::Enter, Modifiers::NONE);
        screen.run(5);
        assert!((screen.flex(Joint::LeftElbow) - 75.0).abs() < 0.1, "{entry:?} gave {}", screen.flex(Joint::LeftElbow));
    }
}

#[test]
fn the_roots_dot_is_dragged_over_the_floor() {
    let mut screen = Screen::new(1.0);
    screen.key(Key::H, Modifiers::NONE);
    let (before, view) = (screen.editor.balls().unwrap(), screen.editor.view());
    let dot = view.project(before[Ball::Pelvis as usize].with_y(0.0)).unwrap();
    let dot = screen.interface.scene_rect().min + vec2(dot.x, dot.y);
    screen.drag(dot, dot + vec2(100.0, 0.0));
    let moves = Ball::ALL.map(|ball| screen.editor.balls().unwrap()[ball as usize] - before[ball as usize]);
    assert!(moves[0].dot(view.right) > 0.3 && moves.iter().all(|it| it.distance(moves[0].with_y(0.0)) < 0.001));
    assert_eq!(screen.editor.view().eye, view.eye);
    screen.key(Key::Z, Modifiers::COMMAND);
    assert_eq!((screen.editor.balls().unwrap(), screen.editor.can_undo()), (before, false));
}

#[test]
fn one_finger_is_curled_and_the_others_stay_or_all_together() {
    let mut screen = Screen::new(1.0);
    ["Hands", "Fingers"].into_iter().for_each(|words| screen.click_on(words));
    screen.run(30);
    let before = screen.editor.document().pose().to_vec();
    screen.click(screen.find("Index").unwrap() + vec2(190.0, 0.0));
    let (pose, character) = (screen.editor.document().pose(), screen.editor.document().model.humanoid().ok().unwrap());
    assert!(Fingers::new(character, 0).read(pose).unwrap().fingers[1] > 0.7);
    assert_eq!(pose.iter().zip(&before).filter(|(now, before)| now != before).count(), 3);

    screen.click(screen.find("All").unwrap() + vec2(130.0, 0.0));
    let (pose, character) = (screen.editor.document().pose(), screen.editor.document().model.humanoid().ok().unwrap());
    let curls = Fingers::new(character, 0).read(pose).unwrap().fingers;
    assert!(curls.iter().all(|curl| (curl - curls[1]).abs() < 0.02 && (0.25..0.7).contains(curl)), "{curls:?}");
}

#[test]
fn all_the_clicks_and_keys_of_one_slow_frame_count() {
    let (mut screen, mut backlog) = (Screen::new(1.0), Backlog::default());
    for pos in ["Mirror", "Key pose", "Key pose", "Live"].map(|words| screen.find(words).unwrap()) {
        let button =
            |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
        screen.input.events.extend([Event::PointerMoved(pos), button(true), button(false)]);
    }
    let undo =
        Event::Key { key: Key::Z, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::COMMAND };
    screen.input.events.extend([undo, Event::PointerMoved(Pos2::new(500.0, 300.0))]);
    while backlog.deal(&mut screen.input) {
        screen.run(1);
    }
    screen.run(1);
    assert!(screen.editor.options().mirror && screen.editor.document().keeps_pose() && screen.editor.can_redo());
    assert_eq!(screen.key_frames(), [0, 30]);
}
