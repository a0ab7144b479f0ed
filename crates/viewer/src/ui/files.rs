//! Files that the user chooses in a dialog, or drops on the window.

use std::path::Path;

use egui::{Align2, Color32, FontId, Id, LayerId, Order, Rect, Stroke, StrokeKind, Ui};
use egui_file_dialog::{DialogMode, DialogState, FileDialog, Filter};

use super::theme;
use crate::editor::{Command, Model};

const MODEL_EXTENSIONS: [&str; 4] = ["glb", "gltf", "vrm", "bvh"];

#[derive(Default)]
pub struct Files {
    dialog: Option<FileDialog>,
}

impl Files {
    pub fn is_asking(&self) -> bool {
        self.dialog.is_some()
    }

    pub fn ask_for_model(&mut self, current: &Model) {
        let is_model = |path: &Path| {
            path.extension().is_some_and(|its| MODEL_EXTENSIONS.iter().any(|known| its.eq_ignore_ascii_case(known)))
        };
        let filter = "Characters";
        let dialog = beside(current, "Open a character").add_file_filter(filter, Filter::new(is_model));
        self.dialog.insert(dialog.default_file_filter(filter)).pick_file();
    }

    pub fn ask_where_to_save_map(&mut self, model: &Model) {
        let name = Path::new(&model.name()).with_extension("map.json");
        self.dialog.insert(beside(model, "Save the bone map").default_file_name(&name.to_string_lossy())).save_file();
    }

    pub fn show(&mut self, ui: &Ui, scene: Rect, commands: &mut Vec<Command>) {
        if ui.input(|input| !input.raw.hovered_files.is_empty()) {
            invite_drop(ui, scene);
        }
        let dropped: Vec<_> =
            ui.input(|input| input.raw.dropped_files.iter().filter_map(|file| file.path.clone()).collect());
        if !dropped.is_empty() {
            commands.push(Command::Open(dropped));
            self.dialog = None;
        }

        let Some(dialog) = &mut self.dialog else { return };
        // Its layout is made for egui's own spacing.
        let ours = ui.global_style();
        ui.global_style_mut(|style| style.spacing = egui::Spacing::default());
        dialog.update(ui);
        ui.set_global_style(ours);
        commands.extend(dialog.take_picked().map(|path| match dialog.mode() {
            DialogMode::SaveFile => Command::SaveMap(path),
            _ => Command::Open(vec![path]),
        }));
        if *dialog.state() != DialogState::Open {
            self.dialog = None;
        }
    }
}

/// A dialog that starts in the model's folder.
fn beside(model: &Model, title: &str) -> FileDialog {
    let dialog = FileDialog::new().title(title).anchor(Align2::CENTER_CENTER, [0.0, 0.0]).default_size([760.0, 460.0]);
    match model.folder() {
        Some(folder) => dialog.initial_directory(folder),
        None => dialog,
    }
}

fn invite_drop(ui: &Ui, scene: Rect) {
    let painter = ui.layer_painter(LayerId::new(Order::Foreground, Id::new("drop")));
    let edge = Stroke::new(2.0, theme::ACCENT);
    painter.rect(scene.shrink(14.0), 14, Color32::from_black_alpha(130), edge, StrokeKind::Inside);
    painter.text(scene.center(), Align2::CENTER_CENTER, "Drop to open", FontId::proportional(28.0), theme::TEXT);
}
