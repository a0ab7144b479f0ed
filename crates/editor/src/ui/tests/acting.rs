//! The Act tab and the tags, from the pointer and the keyboard.

use std::time::Duration;

use body_language::Performer;
use egui::{Event, Key, Modifiers, vec2};
use spring_rig::Ball;
use world::Action;

use super::Screen;
use crate::state::{Command, MANNEQUIN};

impl Screen {
    fn acting() -> Screen {
        let mut screen = Screen::new(1.0);
        screen.click_on("Act");
        screen
    }

    fn performer(&self) -> &Performer {
        self.editor.actor().unwrap().performer()
    }

    fn enter(&mut self, text: &str) {
        self.send(Event::Text(text.into()));
        self.key(Key::Enter, Modifiers::NONE);
        self.run(2);
    }
}

#[test]
fn the_tab_brings_life_a_click_a_key_and_a_slider_act_and_escape_brings_sleep() {
    let mut screen = Screen::acting();
    assert!(screen.editor.actor().unwrap().habits().len() == 5 && screen.editor.is_moving());
    screen.click_on("Shrug");
    assert_eq!(screen.performer().amount("shrug"), 1.0);
    screen.key(Key::N, Modifiers::NONE);
    assert_eq!(screen.performer().amount("nod"), 1.0);
    let posture = screen.find("Cross arms").unwrap();
    screen.drag(posture, posture + vec2(20.0, 0.0));
    assert!((0.4..0.8).contains(&screen.performer().amount("cross_arms")));
    screen.click(screen.find("Anxiety").unwrap() + vec2(170.0, 0.0));
    assert!(screen.performer().mind("anxiety") > 0.5);

    screen.point(screen.interface.scene_rect().center());
    screen.key(Key::Escape, Modifiers::NONE);
    screen.run(90);
    assert_eq!((screen.sleep, screen.editor.is_moving(), screen.editor.can_undo()), (Duration::MAX, false, false));
}

#[test]
fn a_line_with_a_bad_tag_is_kept_with_the_place_and_typing_pulls_no_string() {
    let mut screen = Screen::acting();
    screen.key(Key::Enter, Modifiers::NONE);
    screen.key(Key::N, Modifiers::NONE);
    let line = "Hello <PoseSequencer-MINMAX pelvicIdleTwistLimit,params=?-2,2/>";
    screen.enter(line);
    assert!(screen.find(line).is_some() && screen.find("column 7").is_some());
    assert!(!screen.performer().is_speaking() && screen.performer().amount("nod") == 0.0);

    screen.key(Key::A, Modifiers::COMMAND);
    screen.enter("Hello there, how are you?");
    screen.run(20);
    assert!(screen.performer().is_speaking() && screen.find("column 7").is_none());
    screen.key(Key::Escape, Modifiers::NONE);
    assert!(screen.performer().is_speaking(), "that Esc only left the line");
}

#[test]
fn a_click_on_a_character_or_a_prop_makes_it_the_target() {
    let mut screen = Screen::acting();
    screen.click_on("Add a cup");
    let cup = screen.editor.target().unwrap().1;
    screen.editor.apply(Command::AddCharacter(MANNEQUIN.into()));
    screen.run(2);
    let other = screen.sees(Ball::Torso);
    screen.editor.apply(Command::SelectCharacter(0));
    screen.click(other);
    assert_eq!((screen.editor.target().unwrap().0.as_str(), screen.editor.document().number()), ("mannequin", 0));
    let at = screen.editor.view().project(cup).unwrap();
    screen.click(screen.interface.scene_rect().min + vec2(at.x, at.y));
    screen.click_on("Reach");
    assert!(screen.editor.target().unwrap().0 == "cup" && screen.performer().amount("reach") > 0.0);
}

#[test]
fn a_line_is_put_on_the_timeline_dragged_and_retyped() {
    let mut screen = Screen::new(1.0);
    screen.click_on("Add a tag");
    screen.click_on("A line of speech");
    let mark = screen.find("“Hello there!”").unwrap();
    screen.drag(mark, mark + vec2(200.0, 0.0));
    let field = screen.shapes.iter().find_map(|shape| match shape {
        egui::Shape::Text(text) if text.galley.text() == "Hello there!" => Some(text.visual_bounding_rect()),
        _ => None,
    });
    screen.click(field.unwrap().right_center() + vec2(40.0, 0.0));
    screen.enter(" Yes.");
    let marker = screen.editor.document().selected_marker().unwrap();
    assert!(marker.time > 0.5 && marker.cue.action == Action::say("Hello there! Yes."), "{marker:?}");
}
