//! The list of characters, and the numbers that place the selected one.

use egui::{Button, DragValue, Ui, vec2};
use world::Mark;

use super::props::number;
use crate::state::{Command, Document, MANNEQUIN};
use crate::ui::files::Files;
use crate::ui::theme::dim;

/// Metres.
const FURTHEST: f32 = 1e4;

pub fn show(ui: &mut Ui, document: &Document, files: &mut Files, commands: &mut Vec<Command>) {
    ui.horizontal(|ui| {
        if ui.button("Add a character…").on_hover_text("Any .glb, .gltf, .vrm or .bvh file").clicked() {
            files.ask_for_character(document);
        }
        commands.extend(ui.button("Add a mannequin").clicked().then(|| Command::AddCharacter(MANNEQUIN.into())));
    });
    if !is_placeable(document) {
        return;
    }
    for (index, member) in document.cast().enumerate() {
        let name = format!("{}  {}", index + 1, member.model.name());
        let row = Button::selectable(index == document.number(), (name, egui::Atom::grow())).truncate();
        if ui.add_sized(vec2(ui.available_width(), 24.0), row).clicked() {
            commands.push(Command::SelectCharacter(index));
        }
    }
    let (mut place, mut is_done) = (document.place(), false);
    egui::Grid::new("place").show(ui, |ui| {
        ui.spacing_mut().button_padding.x = 4.0;
        ["Left", "Forward", "Facing"].into_iter().for_each(|name| _ = ui.vertical_centered(|ui| ui.label(dim(name))));
        ui.end_row();
        let Mark { left, forward, turn, .. } = &mut place;
        for (value, most, speed, decimals, unit) in
            [(left, FURTHEST, 0.005, 2, " m"), (forward, FURTHEST, 0.005, 2, " m"), (turn, 360.0, 0.5, 0, "°")]
        {
            let mut edited = *value;
            let field = DragValue::new(&mut edited).range(-most..=most).speed(speed).fixed_decimals(decimals);
            let field = field.suffix(unit).custom_parser(|text| number(text.trim().trim_end_matches('m')));
            let response = ui.add_sized(vec2(60.0, 24.0), field.update_while_editing(false));
            if response.changed() && edited.is_finite() {
                *value = edited;
            }
            is_done |= response.drag_stopped() || response.lost_focus();
        }
        let remove = ui.add_enabled(document.has_company(), Button::new("Take out"));
        commands.extend(
            remove.on_hover_text("Remove this character and its keys").clicked().then_some(Command::RemoveCharacter),
        );
    });
    commands.extend((place != document.place()).then_some(Command::PlaceCharacter(place)));
    commands.extend(is_done.then_some(Command::EndSlide));
}

/// A lone character stays where its file has it, and the props come to it.
pub fn is_placeable(document: &Document) -> bool {
    document.has_company() || document.place() != Mark::default()
}
