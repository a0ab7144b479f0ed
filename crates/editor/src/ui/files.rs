//! Files that the user chooses in a dialog, or drops on the window.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::task::Poll;

use egui::{Align2, Color32, FontId, Id, LayerId, Order, Rect, Stroke, StrokeKind, Ui};
use pose_keyframer::Project;
use pose_keyframer::Sound;

use super::theme;
use crate::host::{FileChooser, FileRequest, Host};
use crate::state::{Act, Answer, Command, Document, Model, Work, file_name};

const MODELS: &[&str] = &["glb", "gltf", "vrm", "bvh", "vrma", "anim"];
pub const SCENERY: &[&str] = &["glb", "gltf"];

/// Makes the command for the file that was chosen.
type Purpose = fn(PathBuf) -> Command;

pub struct Files {
    host: Arc<dyn Host>,
    dialog: Option<(FileChooser, Purpose)>,
}

impl Files {
    pub fn new(host: Arc<dyn Host>) -> Files {
        Files { host, dialog: None }
    }

    pub fn is_asking(&self) -> bool {
        self.dialog.is_some()
    }

    pub fn ask_what_to_open(&mut self, document: &Document) {
        let extensions = [MODELS, &[Project::EXTENSION]].concat();
        let request = request("Open a project or a character", home(document), "Projects and characters", &extensions);
        self.ask(request, |path| Command::Open(vec![path]));
    }

    pub fn ask_for_clip(&mut self, document: &Document) {
        self.ask(request("Play a clip on this character", home(document), "Animations", MODELS), Command::Import);
    }

    pub fn ask_for_character(&mut self, document: &Document) {
        self.ask(request("Add a character", home(document), "Characters", MODELS), Command::AddCharacter);
    }

    pub fn ask_for_scenery(&mut self, document: &Document) {
        self.ask(request("Add scenery", home(document), "glTF", SCENERY), Command::AddScenery);
    }

    pub fn ask_for_sound(&mut self, document: &Document) {
        let request = request("Gesture to a sound", home(document), "Sounds", Sound::EXTENSIONS);
        self.ask(request, |path| Command::Act(Act::Speak(path)));
    }

    pub fn ask_where_it_went(&mut self, file: &Path) {
        let request = request(&format!("Find {}", file_name(file)), file.to_owned(), "Models and clips", MODELS);
        self.ask(request, |path| Command::Answer(Answer::Found(path)));
    }

    /// The command that saves the project to its file. If it has none, asks for one.
    pub fn save(&mut self, document: &Document) -> Option<Command> {
        let file = document.work.as_ref()?.file();
        if file.is_none() {
            self.ask_where_to_save(document);
        }
        file.map(Command::Save)
    }

    pub fn ask_where_to_save(&mut self, document: &Document) {
        let request = request("Save the project", home(document), "Marionette project", &[Project::EXTENSION]);
        let new_name = Some(renamed(&document.name(), Project::EXTENSION));
        self.ask(FileRequest { new_name, ..request }, Command::Save);
    }

    pub fn ask_where_to_save_map(&mut self, model: &Model) {
        let request = request("Save the bone map", model.scene().file.clone(), "Bone map", &["json"]);
        self.ask(FileRequest { new_name: Some(renamed(&model.name(), "map.json")), ..request }, Command::SaveMap);
    }

    fn ask(&mut self, request: FileRequest, purpose: Purpose) {
        self.dialog = Some((self.host.choose_file(request), purpose));
    }

    pub fn show(&mut self, ui: &Ui, scene: Rect, commands: &mut Vec<Command>) {
        if ui.input(|input| !input.raw.hovered_files.is_empty()) {
            invite_drop(ui, scene);
        }
        let dropped: Vec<_> =
            ui.input(|input| input.raw.dropped_files.iter().filter_map(|file| file.path.clone()).collect());
        if !dropped.is_empty() {
            commands.push(Command::Drop(dropped));
            self.dialog = None;
        }

        if let Some((dialog, purpose)) = &mut self.dialog
            && let Poll::Ready(chosen) = dialog(ui)
        {
            commands.extend(chosen.map(*purpose));
            self.dialog = None;
        }
    }
}

/// The project's file or, until it has one, the model's.
pub fn home(document: &Document) -> PathBuf {
    document.work.as_ref().and_then(Work::file).unwrap_or_else(|| document.model.scene().file.clone())
}

pub fn request(title: &str, near: PathBuf, kind: &'static str, extensions: &[&'static str]) -> FileRequest {
    FileRequest { title: title.to_owned(), near, kind, extensions: extensions.to_vec(), new_name: None }
}

/// With another extension, or none.
pub fn renamed(name: &str, extension: &str) -> String {
    Path::new(name).with_extension(extension).to_string_lossy().into_owned()
}

fn invite_drop(ui: &Ui, scene: Rect) {
    let painter = ui.layer_painter(LayerId::new(Order::Foreground, Id::new("drop")));
    let edge = Stroke::new(2.0, theme::ACCENT);
    painter.rect(scene.shrink(14.0), 14, Color32::from_black_alpha(130), edge, StrokeKind::Inside);
    painter.text(
        scene.center(),
        Align2::CENTER_CENTER,
        "Drop a character, a clip, a project, a sound or a string",
        FontId::proportional(22.0),
        theme::TEXT,
    );
}
