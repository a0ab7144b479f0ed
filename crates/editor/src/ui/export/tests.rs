//! The dialog with no window: clicks in, painted words and files out.

use std::path::Path;

use egui::epaint::ClippedShape;
use egui::{Event, Modifiers, PointerButton, Pos2, RawInput, Rect, Shape, vec2};
use pose_keyframer::{BaseClip, Edit, Project};
use rig_io::{Character, Consent, ExportFormat, Scene};
use tempfile::TempDir;

use super::{ExportDialog, Subject};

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
        Screen::of_several(1, edits)
    }

    fn of_several(count: usize, edits: &[Edit]) -> Screen {
        Screen::of_model(Path::new("mannequin"), count, edits)
    }

    fn of_model(model: &Path, count: usize, edits: &[Edit]) -> Screen {
        let character = Character::open(model, None).unwrap();
        let mut project = Project::new(&character);
        let usual = [Edit::Fps(30.0), Edit::Base(Some(BaseClip::own(character.scene(), 0))), Edit::Loop(true)];
        usual.iter().chain(edits).for_each(|edit| _ = project.apply(edit.clone()).unwrap());
        let (egui, folder, mut dialog) = (egui::Context::default(), TempDir::new().unwrap(), ExportDialog::default());
        crate::ui::theme::install(&egui);
        for role in 1..count {
            project.add(&character).unwrap();
            project.apply_to(role, Edit::Base(project.base().cloned())).unwrap();
        }
        let characters = vec![character; count];
        let host = crate::host::tests::host();
        let subject = Subject { host, project, file: None, characters, name: "wave".into(), sources: Vec::new() };
        dialog.open(&subject, Some(folder.path().to_owned()));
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

    /// As if typed into the chooser, and any question of its own answered with yes.
    fn choose(&mut self, name: &str) {
        let (file, consent) =
            crate::ui::files::with_extension(self.folder.path().join(name), ExportFormat::Glb.extension());
        self.dialog.open.as_mut().unwrap().write((file, consent));
        self.settle();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.folder.path().join(name)).unwrap_or_default()
    }

    fn put(&self, name: &str) {
        std::fs::write(self.folder.path().join(name), "mine").unwrap();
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
fn a_project_over_a_second_life_file_starts_with_its_options() {
    let (character, folder) = (Character::open(Path::new("mannequin"), None).unwrap(), TempDir::new().unwrap());
    let (file, mut options) = (folder.path().join("nod.anim"), rig_io::ExportOptions::default());
    let own = &mut options.second_life;
    (own.priority, own.looped, own.hand_pose, own.parts) = (2, true, 3, vec![rig_io::AvatarPart::Head]);
    rig_io::export(&character, &character.scene().clips[0], &file, &options, |_| ()).unwrap();

    let base = BaseClip::imported(&Scene::open(&file).unwrap(), 0);
    let mut screen = Screen::new(&[Edit::Base(Some(base)), Edit::Loop(false)]);
    screen.click("Second Life .anim");
    assert!(screen.shows("Fist"));
    ["Export…", "Save"].into_iter().for_each(|label| screen.click(label));
    let bytes = std::fs::read(screen.folder.path().join("wave.anim")).unwrap();
    assert_eq!([4, 21, 33, 37].map(|at| bytes[at]), [2, 1, 3, 2]);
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
    screen.choose("absent/wave.glb");
    assert!(screen.shows("cannot write it") && screen.messages.is_empty());
}

#[test]
fn an_extension_is_added_and_the_file_of_that_name_is_asked_about() {
    let mut screen = Screen::new(&[]);
    screen.put("take 1.2.glb");
    screen.choose("take 1.2");
    assert!(screen.shows("Replace take 1.2.glb?") && screen.read("take 1.2.glb") == b"mine");
    screen.click("Replace");
    assert!(screen.read("take 1.2.glb").starts_with(b"glTF") && !screen.dialog.is_open());
}

#[test]
fn the_question_names_every_file_of_a_cast() {
    let (mut screen, names) = (Screen::of_several(3, &[]), ["take.glb", "take-2.glb", "take-3.glb"]);
    names.iter().for_each(|name| screen.put(name));
    screen.choose("take.glb");
    assert!(screen.shows("take.glb, take-2.glb, take-3.glb"));
    screen.click("Go back");
    assert!(names.iter().all(|name| screen.read(name) == b"mine") && screen.shows("Export…"));
    screen.choose("take.glb");
    screen.click("Replace");
    assert!(names.iter().all(|name| screen.read(name).starts_with(b"glTF")));
}

#[test]
fn if_one_file_of_a_cast_cannot_be_written_none_is_replaced() {
    let mut screen = Screen::of_several(3, &[]);
    screen.put("take.glb");
    screen.put("take-3.glb");
    std::fs::create_dir(screen.folder.path().join("take-2.glb")).unwrap();
    screen.choose("take.glb");
    assert!(screen.shows("take-2.glb: cannot write it: it is a folder"));
    assert!(screen.read("take.glb") == b"mine" && screen.read("take-3.glb") == b"mine");
}

#[test]
fn props_are_said_to_be_left_out() {
    let chair = Edit::AddProp { path: "chair".into(), placement: spring_rig::Transform::IDENTITY };
    assert!(Screen::new(&[chair]).shows("The prop is left out") && !Screen::new(&[]).shows("left out"));
}

#[test]
fn the_author_and_the_terms_are_shown_beforehand() {
    let mut plain = Screen::new(&[]);
    plain.click("glTF");
    plain.dialog.open.as_mut().unwrap().write((plain.folder.path().join("model.gltf"), Consent::Named));
    plain.settle();
    let mut model: serde_json::Value = serde_json::from_slice(&plain.read("model.gltf")).unwrap();
    model["asset"]["extras"] = serde_json::json!({ "author": "The studio", "license": "CC-BY-ND-4.0" });
    std::fs::write(plain.folder.path().join("model.gltf"), model.to_string()).unwrap();

    let mut screen = Screen::of_model(&plain.folder.path().join("model.gltf"), 1, &[]);
    assert!(screen.shows("Author: The studio") && screen.shows("⚠"));
    screen.click("VRM animation");
    assert!(screen.shows("Terms: ") && !screen.shows("⚠"), "only an export of the model is against them");
}
