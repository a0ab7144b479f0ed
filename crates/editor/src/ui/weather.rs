//! The toolbar's controls for tone and wind.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Button, Grid, Label, PopupCloseBehavior, Ui};

use super::theme::{self, dim};
use crate::state::{LIMBS, Settings};

/// m/s: a storm.
const STRONGEST_WIND: f32 = 30.0;
const QUARTERS: [&str; 8] = ["front", "front left", "left", "back left", "back", "back right", "right", "front right"];

pub fn show(ui: &mut Ui, settings: &mut Settings) {
    ui.add(Label::new(dim("Tone")).extend());
    ui.spacing_mut().slider_width = 72.0;
    theme::slider(ui, &mut settings.tone, 1.0).on_hover_text("With less the body slumps, and with none it falls");
    menu(ui, "Limbs", "The tone of one part, as for a dead arm", settings.limbs != [1.0; 5], |ui| {
        for ((_, name), tone) in LIMBS.into_iter().zip(&mut settings.limbs) {
            row(ui, name, tone, 1.0, |tone| format!("{:.0}%", 100.0 * tone));
        }
    });
    menu(ui, "Wind", "It blows on every character, in gusts", settings.wind > 0.0, |ui| {
        row(ui, "Speed", &mut settings.wind, STRONGEST_WIND, |speed| format!("{speed:.0} m/s"));
        row(ui, "From", &mut settings.wind_from, 360.0, |from| QUARTERS[(from / 45.0).round() as usize % 8].into());
    });
}

/// Its button is lit while `is_on`.
fn menu(ui: &mut Ui, name: &str, tip: &str, is_on: bool, rows: impl FnOnce(&mut Ui)) {
    let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let (button, _) = MenuButton::from_button(Button::new(name).selected(is_on)).config(config).ui(ui, |ui| {
        ui.spacing_mut().slider_width = 140.0;
        Grid::new(name).min_col_width(68.0).min_row_height(24.0).show(ui, rows);
    });
    button.on_hover_text(tip);
}

fn row(ui: &mut Ui, name: &str, value: &mut f32, most: f32, words: fn(f32) -> String) {
    ui.label(name);
    theme::slider(ui, value, most);
    ui.label(dim(words(*value)));
    ui.end_row();
}
