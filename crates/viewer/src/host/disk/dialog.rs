//! The dialog in which a file on the disk is chosen.

use std::path::Path;
use std::task::Poll;

use editor::host::{FileChooser, FileRequest, has_extension};
use egui::{Align2, Ui};
use egui_file_dialog::{DialogState, FileDialog, Filter};

pub fn choose_file(FileRequest { title, near, kind, extensions, new_name }: FileRequest) -> FileChooser {
    let mut dialog =
        FileDialog::new().title(&title).anchor(Align2::CENTER_CENTER, [0.0, 0.0]).default_size([760.0, 460.0]);
    if let Some(folder) = near.canonicalize().unwrap_or(near).ancestors().find(|folder| folder.is_dir()) {
        dialog = dialog.initial_directory(folder.to_owned());
    }
    if let Some(name) = new_name {
        dialog = dialog.default_file_name(&name).add_save_extension(kind, extensions[0]).default_save_extension(kind);
        dialog.save_file();
    } else {
        let filter = Filter::new(move |file: &Path| has_extension(file, &extensions));
        dialog = dialog.add_file_filter(kind, filter).default_file_filter(kind);
        dialog.pick_file();
    }
    Box::new(move |ui: &Ui| {
        // Its layout is made for egui's own spacing.
        let ours = ui.global_style();
        ui.global_style_mut(|style| style.spacing = egui::Spacing::default());
        dialog.update(ui);
        ui.set_global_style(ours);
        if *dialog.state() == DialogState::Open { Poll::Pending } else { Poll::Ready(dialog.take_picked()) }
    })
}
