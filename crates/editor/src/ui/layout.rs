//! What changes on a phone, whose scene would otherwise be all bars and panels.

use egui::scroll_area::ScrollBarVisibility;
use egui::{Align, Id, Panel, ScrollArea, Ui};

use super::theme;

/// Points across, and down. A window is never smaller.
const PHONE: [f32; 2] = [560.0, 480.0];
/// Of the room that the bars leave, when a panel lies under the scene.
const SHEET: f32 = 0.55;

pub fn is_phone(ui: &Ui) -> bool {
    is_upright_phone(ui) || ui.content_rect().height() < PHONE[1]
}

fn is_upright_phone(ui: &Ui) -> bool {
    ui.content_rect().width() < PHONE[0]
}

/// A bar's row of controls. It wraps, or on a phone it scrolls.
pub fn row(ui: &mut Ui, name: &str, controls: impl FnOnce(&mut Ui)) {
    if is_phone(ui) {
        let area = ScrollArea::horizontal().id_salt(name).scroll_bar_visibility(ScrollBarVisibility::AlwaysHidden);
        area.show(ui, |ui| ui.horizontal(controls));
    } else {
        ui.horizontal_wrapped(controls);
    }
}

/// Wraps a row unless so many points are left. A list or a slider does not wrap by itself.
pub fn make_room(ui: &mut Ui, points: f32) {
    if ui.layout().main_wrap() && ui.available_size_before_wrap().x < points {
        ui.end_row();
    }
}

/// A panel on one side of the scene, or on an upright phone under it.
pub fn side(ui: &mut Ui, name: &str, side: Align, width: f32, contents: impl FnOnce(&mut Ui)) {
    let panel = match side {
        _ if is_upright_phone(ui) => Panel::bottom(Id::new((name, "sheet"))).exact_size(SHEET * ui.available_height()),
        Align::Min => Panel::left(Id::new(name)).exact_size(width),
        _ => Panel::right(Id::new(name)).exact_size(width),
    };
    panel.frame(theme::bar()).resizable(false).show_inside(ui, contents);
}

/// Points: so many, or what the window has room for, with a margin.
pub fn dialog_width(ui: &Ui, wanted: f32) -> f32 {
    wanted.min(ui.content_rect().width() - 60.0)
}
