//! Going to a ready scene and back.

use egui::{Key, Modifiers};

use super::Screen;
use crate::scenes::Show;
use crate::state::Command;

fn visiting_with_a_key() -> Screen {
    let mut screen = Screen::new(1.0);
    screen.key(Key::K, Modifiers::NONE);
    screen.click_on("Demos");
    screen.click_on("Crowd");
    assert!(screen.find("of 1024").is_some());
    screen
}

#[test]
fn nothing_done_in_the_crowd_reaches_the_project() {
    let mut screen = visiting_with_a_key();
    let state = |screen: &Screen| {
        let (editor, document) = (&screen.editor, screen.editor.document());
        (document.project().cloned(), document.pose().to_vec(), editor.view().eye, editor.can_redo())
    };
    let before = state(&screen);
    screen.click_on("256");
    screen.run(40);
    assert!(screen.find("of 256").is_some() && screen.find(" ms").is_some());
    screen.key(Key::Z, Modifiers::COMMAND);
    screen.key(Key::Delete, Modifiers::NONE);
    let (middle, eye) = (screen.interface.scene_rect().center(), screen.interface.visit().unwrap().view().eye);
    screen.point(middle);
    screen.button(true);
    screen.point(middle + egui::vec2(60.0, 0.0));
    screen.button(false);
    assert_ne!(screen.interface.visit().unwrap().view().eye, eye);

    screen.key(Key::Escape, Modifiers::NONE);
    assert!(screen.interface.visit().is_none() && screen.find("Bone map").is_some());
    assert_eq!(state(&screen), before);
}

#[test]
fn closing_the_window_there_still_asks_about_unsaved_work() {
    let mut screen = visiting_with_a_key();
    screen.editor.apply(Command::Quit);
    screen.run(3);
    assert!(!screen.editor.has_quit() && screen.interface.visit().is_none() && screen.find("Cancel").is_some());
}

#[test]
fn a_script_that_is_opened_is_watched_and_a_bad_one_is_refused() {
    let (mut screen, folder) = (Screen::new(1.0), tempfile::tempdir().unwrap());
    let open = |screen: &mut Screen, fields: &str| {
        let file = folder.path().join("own.json");
        std::fs::write(&file, format!(r#"{{ "version": 1, "duration": 2, {fields} }}"#)).unwrap();
        screen.editor.apply(Command::Open(vec![file]));
        screen.run(3);
    };
    open(&mut screen, r#""actions": [{ "string": "wafe" }]"#);
    assert!(screen.interface.visit().is_none() && screen.find("own.json: actions[0].string").is_some());

    open(&mut screen, r#""others": [{ "name": "bo", "place": { "left": 1 } }], "scenery": [{ "file": "chair" }]"#);
    let Show::Play(play) = &screen.interface.visit().unwrap().show else { panic!("it is no play") };
    assert_eq!((play.draw_list().cast.len(), play.draw_list().props.len()), (2, 1));
    screen.key(Key::Escape, Modifiers::NONE);
    assert!(screen.interface.visit().is_none());
}
