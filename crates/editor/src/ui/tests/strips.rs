//! Strips, parts and the trail, by their buttons.

use egui::{Key, Modifiers, vec2};
use pose_keyframer::{Part, Project};
use spring_rig::{Ball, Side};

use super::Screen;
use crate::state::Command;

impl Screen {
    fn project(&self) -> Project {
        self.editor.document().project().unwrap().clone()
    }

    fn add_clip(&mut self, name: &str) {
        self.click_on("Add a clip");
        self.click_on(name);
        self.editor.apply(Command::TogglePlay);
        self.run(3);
    }
}

#[test]
fn clips_are_chained_changed_and_deleted_and_each_is_one_step_to_undo() {
    let mut screen = Screen::new(1.0);
    screen.add_clip("Walk");
    ["Stop sliding", "Mirror"].into_iter().for_each(|label| screen.click_on(label));
    screen.add_clip("Idle");
    let chained = screen.project();
    let strips = Vec::from_iter(chained.strips().iter().map(|strip| (strip.clip.name(), strip.planted)));
    assert_eq!((strips, chained.is_looping()), (vec![("Walk", true), ("Idle", false)], false));
    screen.click_on("‹");
    assert_eq!(screen.project().strips()[0].clip.name(), "Idle");
    screen.key(Key::Delete, Modifiers::NONE);
    assert_eq!(screen.project().strips().len(), 1);
    (0..2).for_each(|_| screen.key(Key::Z, Modifiers::COMMAND));
    assert_eq!(screen.project().strips(), chained.strips());
}

#[test]
fn a_point_of_the_trail_is_dragged_and_becomes_a_key_of_the_chosen_part() {
    let (mut screen, arm) = (Screen::new(1.0), Part::Arm(Side::Left));
    screen.add_clip("Walk");
    ["Whole body", "Left arm", "Trail"].into_iter().for_each(|label| screen.click_on(label));
    screen.editor.apply(Command::Seek(0.5));
    screen.run(3);
    let point = screen.sees(Ball::LeftWrist);
    screen.editor.apply(Command::Seek(0.0));
    screen.run(3);
    screen.send(egui::Event::WindowFocused(true));
    screen.input.modifiers = Modifiers::COMMAND;
    screen.click(screen.sees(Ball::LeftWrist));
    screen.input.modifiers = Modifiers::NONE;
    screen.run(30);

    screen.drag(point, point + vec2(10.0, -40.0));
    screen.run(60);
    let project = screen.project();
    let frames = Vec::from_iter(project.lane(arm).iter().map(|key| key.frame()));
    assert!(frames.len() == 1 && frames[0].abs_diff(30) <= 6 && project.keys().is_empty(), "{frames:?}");
    assert!(screen.sees(Ball::LeftWrist).distance(point + vec2(10.0, -40.0)) < 8.0);
}
