//! The toolbar's controls for tone and wind.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Button, Label, PopupCloseBehavior, Ui};

use super::dials::{self, percent};
use super::theme::{self, dim};
use crate::state::{LIMBS, Settings};

/// m/s: a storm.
const STRONGEST_WIND: f32 = 30.0;
/// Points.
const MENU_WIDTH: f32 = 300.0;
const QUARTERS: [&str; 8] = ["front", "front left", "left", "back left", "back", "back right", "right", "front right"];

pub fn show(ui: &mut Ui, settings: &mut Settings) {
    ui.add(Label::new(dim("Tone")).extend());
    ui.spacing_mut().slider_width = 52.0;
    theme::slider(ui, &mut settings.tone, 1.0).on_hover_text("With less the body slumps, and with none it falls");
    menu(ui, "Limbs", "The tone of one part, as for a dead arm", settings.limbs != [1.0; 5], |ui| {
        for ((_, name), tone) in LIMBS.into_iter().zip(&mut settings.limbs) {
            dials::number(ui, name, tone, [0.0, 1.0], percent);
        }
    });
    menu(ui, "Wind", "It blows on every character, in gusts", settings.wind > 0.0, |ui| {
        dials::number(ui, "Speed", &mut settings.wind, [0.0, STRONGEST_WIND], |speed| format!("{speed:.0} m/s"));
        let quarter = |from: f32| QUARTERS[(from / 45.0).round() as usize % 8].into();
        dials::number(ui, "From", &mut settings.wind_from, [0.0, 360.0], quarter);
    });
}

/// Its button is lit while `is_on`.
pub fn menu(ui: &mut Ui, name: &str, tip: &str, is_on: bool, rows: impl FnOnce(&mut Ui)) {
    let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let (button, _) = MenuButton::from_button(Button::new(name).selected(is_on)).config(config).ui(ui, |ui| {
        ui.set_width(MENU_WIDTH);
        rows(ui);
    });
    button.on_hover_text(tip);
}
