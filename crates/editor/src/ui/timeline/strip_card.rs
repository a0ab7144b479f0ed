//! The card that changes the selected strip, and the menu that adds one.

use egui::{Align2, Grid, Rect, ScrollArea, Ui};

use super::transport::{clip_name, seconds_field};
use crate::state::{Command, Selection};
use crate::ui::files::Purpose;
use crate::ui::theme::{dim, quiet_button};
use crate::ui::{Context, Request, widgets};

/// Points.
const MENU_HEIGHT: f32 = 380.0;

pub fn menu(ui: &mut Ui, cx: &mut Context) {
    let menu = ui.menu_button("Add a clip", |ui| {
        cx.button(ui, "A clip from a file…", "", Request::ChooseFile(Purpose::Strip));
        ScrollArea::vertical().max_height(MENU_HEIGHT).show(ui, |ui| {
            for clip in cx.editor.clips() {
                cx.button(ui, &clip_name(Some(&clip)), "", Command::AddStrip(clip));
            }
        });
    });
    menu.response.on_hover_text("It plays after the last, from where that has got to");
}

pub fn show(ui: &Ui, cx: &mut Context, scene: Rect) {
    let (&Selection::Strip(index), Some(work), None) =
        (&cx.document.selection, &cx.document.work, cx.editor.recording())
    else {
        return;
    };
    let (Some(old), Some(span)) = (work.project().strips().get(index), work.spans().get(index).copied()) else {
        return;
    };
    let (mut strip, mut to) = (old.clone(), old.to.unwrap_or(span.clip));
    widgets::card(ui, "strip", scene, Align2::LEFT_BOTTOM, |ui| {
        widgets::title_row(ui, dim(clip_name(Some(&old.clip))), |ui| {
            (ui.spacing_mut().button_padding.x, ui.spacing_mut().item_spacing.x) = (6.0, 2.0);
            cx.add(ui, true, quiet_button("×"), "Close (Esc)", Command::Select(Selection::Nothing));
            cx.add(
                ui,
                index + 1 < work.spans().len(),
                quiet_button("›"),
                "Play it later",
                Command::MoveStrip(index + 1),
            );
            cx.add(ui, index > 0, quiet_button("‹"), "Play it sooner", Command::MoveStrip(index.saturating_sub(1)));
        });
        Grid::new("strip's numbers").num_columns(4).show(ui, |ui| {
            ui.label(dim("From"));
            seconds_field(ui, &mut strip.from).on_hover_text("Where in the clip it starts");
            ui.label(dim("to"));
            if seconds_field(ui, &mut to).on_hover_text("Where in the clip it ends").changed() {
                strip.to = Some(to.max(strip.from)).filter(|&to| to < span.clip);
            }
            strip.from = if strip.from == old.from { old.from } else { strip.from.min(to).min(span.clip) };
            ui.end_row();
            ui.label(dim("Speed"));
            ui.add(widgets::number_field(&mut strip.speed, 0.1..=10.0, 0.01).fixed_decimals(2));
            ui.label(dim("Times"));
            ui.add(widgets::number_field(&mut strip.repeat, 1.0..=1000.0, 0.02).max_decimals(2));
            ui.end_row();
            ui.label(dim("Blend"));
            let blend = widgets::number_field(&mut strip.blend, 0.0..=3.0, 0.01).fixed_decimals(2).suffix(" s");
            ui.add(blend).on_hover_text("How long the body takes to come into it");
        });
        ui.horizontal(|ui| {
            ui.toggle_value(&mut strip.planted, "Stop sliding")
                .on_hover_text("Hold each foot still while it is down. A walk on the spot then travels");
            ui.toggle_value(&mut strip.mirror, "Mirror").on_hover_text("Exchange left and right");
            ui.toggle_value(&mut strip.jumps_back, "Jump back").on_hover_text("Start each repeat where the first did");
        });
    });
    if strip != *old {
        // Before the click that took the focus selects another.
        cx.requests.insert(0, Command::SetStrip(strip).into());
    }
}
