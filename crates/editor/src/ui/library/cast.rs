//! The list of characters, and the numbers that place the selected one.

use egui::{Button, Grid, Ui, vec2};
use world::Mark;

use crate::state::{Command, Document, MANNEQUIN};
use crate::ui::files::Purpose;
use crate::ui::theme::dim;
use crate::ui::widgets::{ROW, list_row, number_field};
use crate::ui::{Context, Request};

/// Metres.
const FURTHEST: f32 = 1e4;

pub fn show(ui: &mut Ui, cx: &mut Context) {
    let (document, mut place) = (cx.document, cx.document.place());
    ui.horizontal(|ui| {
        cx.button(
            ui,
            "Add a character…",
            "Any .glb, .gltf, .vrm or .bvh file",
            Request::ChooseFile(Purpose::Character),
        );
        cx.button(ui, "Add a mannequin", "", Command::AddCharacter(MANNEQUIN.into()));
    });
    if !is_placeable(document) {
        return;
    }
    for (index, member) in document.cast().enumerate() {
        let name = format!("{}  {}", index + 1, member.model.name());
        cx.send_if(list_row(ui, index == document.number(), name), Command::SelectCharacter(index));
    }
    Grid::new("place").show(ui, |ui| {
        ui.spacing_mut().button_padding.x = 4.0;
        ["Left", "Forward", "Facing"].into_iter().for_each(|name| _ = ui.vertical_centered(|ui| ui.label(dim(name))));
        ui.end_row();
        for field in [
            number_field(&mut place.left, -FURTHEST..=FURTHEST, 0.005).fixed_decimals(2).suffix(" m"),
            number_field(&mut place.forward, -FURTHEST..=FURTHEST, 0.005).fixed_decimals(2).suffix(" m"),
            number_field(&mut place.turn, -360.0..=360.0, 0.5).fixed_decimals(0).suffix("°"),
        ] {
            ui.add_sized(vec2(60.0, ROW), field);
        }
        let tip = "Remove this character and its keys";
        cx.add(ui, document.has_company(), Button::new("Take out"), tip, Command::RemoveCharacter);
    });
    cx.send_if(place != document.place(), Command::PlaceCharacter(place));
}

/// A lone character stays where its file has it, and the props come to it.
pub fn is_placeable(document: &Document) -> bool {
    document.has_company() || document.place() != Mark::default()
}
