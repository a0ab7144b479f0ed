//! The dialog with no window: clicks in, painted words and files out.

use std::path::Path;

use egui::epaint::ClippedShape;
use egui::{Event, Modifiers, PointerButton, Pos2, RawInput, Rect, Shape, vec2};
use pose_keyframer::Project;
use pose_keyframer::internal::{BaseClip, Edit};
use rig_io::{Character, ExportFormat, Scene};
use tempfile::TempDir;

use super::{ExportDialog, with_extension};

struct Screen {
    egui: egui::Context,
    dialog: ExportDialog,
    folder: TempDir,
    /// Those in full view in the last frame.
    words: Vec<(String, Pos2)>,
    messages: Vec<String>,
}

impl Screen {
    /// The dialog on a looping project of the mannequin's first clip, after these edits.
    fn new(edits: &[Edit]) -> Screen {
        let character = Character::open(Path::new("mannequin"), None).unwrap();
        let mut project = Project::new(&character);
        let usual = [Edit::Fps(30.0), Edit::Base(Some(BaseClip::own(character.scene(), 0))), Edit::Loop(true)];
        usual.iter().chain(edits).for_each(|edit| _ = project.apply(edit.clone()).unwrap());
        let (egui, folder, mut dialog) = (egui::Context::default(), TempDir::new().unwrap(), ExportDialog::default());
        crate::ui::theme::install(&egui);
        dialog.open(&project, &[character], "wave", Some(folder.path().to_owned()));
        let mut screen = Screen { egui, dialog, folder, words: Vec::new(), messages: Vec::new() };
        screen.settle();
        screen
    }

    fn frame(&mut self, events: Vec<Event>) {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1100.0, 800.0)));
        let input = RawInput { events, screen_rect, ..RawInput::default() };
        let output = self.egui.run_ui(input, |ui| self.messages.extend(self.dialog.show(ui)));
        let text = |clipped: ClippedShape| match clipped.shape {
            Shape::Text(text) if clipped.clip_rect.contains_rect(text.visual_bounding_rect()) => {
                Some((text.galley.text().to_owned(), text.visual_bounding_rect().center()))
            }
            _ => None,
        };
        self.words = output.shapes.into_iter().filter_map(text).collect();
    }

    /// Runs until the work has ended, and the layout has come to rest.
    fn settle(&mut self) {
        let mut calm_frames = 0;
        while calm_frames < 12 {
            self.frame(Vec::new());
            let is_busy = self.dialog.open.as_ref().is_some_and(|open| open.errand.is_busy());
            calm_frames = if is_busy { 0 } else { calm_frames + 1 };
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
    }

    fn shows(&self, words: &str) -> bool {
        self.words.iter().any(|(text, _)| text.contains(words))
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        let found = self.words.iter().rfind(|(text, _)| text.ends_with(label));
        let pos = found.unwrap_or_else(|| panic!("no {label:?} in {:?}", self.words)).1;
        self.frame(vec![Event::PointerMoved(pos)]);
        for pressed in [true, false] {
            let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
            self.frame(vec![Event::PointerButton { pos, button, pressed, modifiers }]);
        }
        self.settle();
    }
}

#[test]
fn a_second_life_animation_is_written_with_the_chosen_options() {
    let mut screen = Screen::new(&[]);
    screen.click("Second Life .anim");
    assert!(screen.shows("Hand pose"));
    for label in ["Left leg", "5", "Export…", "Save"] {
        screen.click(label);
    }
    let file = screen.folder.path().join("wave.anim");
    assert!(!screen.dialog.is_open() && screen.messages.len() == 1 && screen.messages[0].ends_with("wave.anim"));
    let bytes = std::fs::read(&file).unwrap();
    let has = |name: &str| bytes.windows(name.len()).any(|window| window == name.as_bytes());
    let (priority, looped) = (bytes[4], bytes[21]);
    assert_eq!((priority, looped, has("mKneeRight"), has("mKneeLeft")), (5, 1, true, false));
    assert_eq!(Scene::open(&file).unwrap().clips.len(), 1);
}

#[test]
fn a_refusal_is_shown_beforehand_and_only_for_second_life() {
    let mut screen = Screen::new(&[Edit::Fps(2.0), Edit::Length(Some(130))]);
    screen.click("Second Life BVH");
    assert!(screen.shows("Second Life would refuse it: it lasts 65.00 s"));
    screen.click("Export…");
    assert!(!screen.shows("Export as"));
    screen.click("GLB");
    assert!(!screen.shows("refuse"));
    screen.click("Cancel");
    assert!(!screen.dialog.is_open() && screen.messages.is_empty());
}

#[test]
fn a_file_that_cannot_be_written_leaves_the_dialog_open() {
    let mut screen = Screen::new(&[]);
    screen.dialog.open.as_mut().unwrap().errand.write(screen.folder.path().join("absent/wave.glb"));
    screen.settle();
    assert!(screen.shows("cannot write it") && screen.messages.is_empty());
}

#[test]
fn an_extension_is_added_unless_that_would_replace_a_file_unasked() {
    let folder = TempDir::new().unwrap();
    let complete = |name: &str| with_extension(folder.path().join(name), ExportFormat::Bvh);
    assert_eq!(complete("take 1.2"), Ok(folder.path().join("take 1.2.bvh")));
    std::fs::write(folder.path().join("old.bvh"), "").unwrap();
    assert_eq!(complete("old.bvh"), Ok(folder.path().join("old.bvh")));
    assert!(complete("old").unwrap_err().contains("exists"));
}
