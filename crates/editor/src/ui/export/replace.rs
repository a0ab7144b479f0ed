//! The question that names every file that an export would replace.

use std::path::PathBuf;

use egui::{Align, Button, Label, Layout, Ui};

use crate::state::file_name;
use crate::ui::question::{WIDTH, card};
use crate::ui::theme;

pub struct Replace {
    /// The first character's.
    pub file: PathBuf,
    pub existing: Vec<PathBuf>,
    /// One is the model's own, and holds something new.
    pub has_changed: bool,
}

impl Replace {
    /// Gives the answer, once there is one.
    pub fn show(&self, ui: &Ui) -> Option<bool> {
        let title = match &self.existing[..] {
            [only] => format!("Replace {}?", file_name(only)),
            all => format!("Replace these {} files?", all.len()),
        };
        let mut answer = ui.input(|input| input.key_pressed(egui::Key::Escape)).then_some(false);
        card(ui, &title, |ui| {
            let names: Vec<String> = self.existing.iter().map(|file| file_name(file)).collect();
            ui.add(Label::new(theme::dim(format!("The export would replace {}.", names.join(", ")))).wrap());
            if self.has_changed {
                let text = "The model's file has changed on disk since you opened it. Those changes would be lost.";
                ui.add(Label::new(theme::dim(text)).wrap());
            }
            ui.add_space(8.0);
            ui.allocate_ui_with_layout([WIDTH, 28.0].into(), Layout::right_to_left(Align::Center), |ui| {
                if ui.add(Button::new("Go back").selected(true)).clicked() {
                    answer = Some(false);
                }
                if ui.button("Replace").clicked() {
                    answer = Some(true);
                }
            });
        });
        answer
    }
}
