//! Files that the user chooses in a dialog, or drops on the window.

use std::path::{Path, PathBuf};

use egui::{Align2, Color32, FontId, Id, LayerId, Order, Rect, Stroke, StrokeKind, Ui};
use egui_file_dialog::{DialogState, FileDialog, Filter};
use pose_keyframer::Project;

use super::theme;
use crate::editor::{Act, Answer, Command, Document, Model, Work, is_sound};

const MODEL_EXTENSIONS: [&str; 6] = ["glb", "gltf", "vrm", "bvh", "vrma", "anim"];

/// Makes the command for the file that was chosen.
type Purpose = fn(PathBuf) -> Command;

#[derive(Default)]
pub struct Files {
    dialog: Option<(FileDialog, Purpose)>,
}

impl Files {
    pub fn is_asking(&self) -> bool {
        self.dialog.is_some()
    }

    pub fn ask_what_to_open(&mut self, document: &Document) {
        let opens = |path: &Path| is_model(path) || Project::is_named_by(path);
        let dialog = only(dialog("Open a project or a character", folder(document)), "Projects and characters", opens);
        self.dialog.insert((dialog, |path| Command::Open(vec![path]))).0.pick_file();
    }

    pub fn ask_for_clip(&mut self, document: &Document) {
        let dialog = only(dialog("Play a clip on this character", folder(document)), "Animations", is_model);
        self.dialog.insert((dialog, Command::Import)).0.pick_file();
    }

    pub fn ask_for_character(&mut self, document: &Document) {
        let dialog = only(dialog("Add a character", folder(document)), "Characters", is_model);
        self.dialog.insert((dialog, Command::AddCharacter)).0.pick_file();
    }

    pub fn ask_for_scenery(&mut self, document: &Document) {
        let dialog = only(dialog("Add scenery", folder(document)), "glTF", super::library::is_scenery);
        self.dialog.insert((dialog, Command::AddScenery)).0.pick_file();
    }

    pub fn ask_for_sound(&mut self, document: &Document) {
        let dialog = only(dialog("Gesture to a sound", folder(document)), "Sounds", is_sound);
        self.dialog.insert((dialog, |path| Command::Act(Act::Speak(path)))).0.pick_file();
    }

    pub fn ask_where_it_went(&mut self, file: &Path) {
        let title = format!("Find {}", file.file_name().unwrap_or_default().display());
        let nearest = file.ancestors().find(|folder| folder.is_dir()).map(Path::to_owned);
        let dialog = only(dialog(&title, nearest), "Models and clips", is_model);
        self.dialog.insert((dialog, |path| Command::Answer(Answer::Found(path)))).0.pick_file();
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
        const KIND: &str = "Marionette project";
        let name = Path::new(&document.name()).with_extension(Project::EXTENSION);
        let dialog = dialog("Save the project", folder(document)).default_file_name(&name.to_string_lossy());
        let dialog = dialog.add_save_extension(KIND, Project::EXTENSION).default_save_extension(KIND);
        self.dialog.insert((dialog, Command::Save)).0.save_file();
    }

    pub fn ask_where_to_save_map(&mut self, model: &Model) {
        let name = Path::new(&model.name()).with_extension("map.json");
        let dialog = dialog("Save the bone map", model.folder()).default_file_name(&name.to_string_lossy());
        self.dialog.insert((dialog, Command::SaveMap)).0.save_file();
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

        let Some((dialog, purpose)) = &mut self.dialog else { return };
        // Its layout is made for egui's own spacing.
        let ours = ui.global_style();
        ui.global_style_mut(|style| style.spacing = egui::Spacing::default());
        dialog.update(ui);
        ui.set_global_style(ours);
        commands.extend(dialog.take_picked().map(purpose));
        if *dialog.state() != DialogState::Open {
            self.dialog = None;
        }
    }
}

fn is_model(path: &Path) -> bool {
    path.extension().is_some_and(|its| MODEL_EXTENSIONS.iter().any(|known| its.eq_ignore_ascii_case(known)))
}

/// The project's folder or, until it has one, the model's.
pub fn folder(document: &Document) -> Option<PathBuf> {
    let file = document.work.as_ref().and_then(Work::file);
    file.and_then(|file| Some(file.parent()?.to_owned())).or_else(|| document.model.folder())
}

fn dialog(title: &str, folder: Option<PathBuf>) -> FileDialog {
    let dialog = FileDialog::new().title(title).anchor(Align2::CENTER_CENTER, [0.0, 0.0]).default_size([760.0, 460.0]);
    folder.into_iter().fold(dialog, FileDialog::initial_directory)
}

fn only(dialog: FileDialog, kind: &str, accepts: fn(&Path) -> bool) -> FileDialog {
    dialog.add_file_filter(kind, Filter::new(accepts)).default_file_filter(kind)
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
