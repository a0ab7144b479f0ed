//! The message over the top of the scene.

use egui::{Align2, Area, Id, Label, Order, Rect, Stroke, Ui, vec2};

use super::theme;
use crate::state::{Command, Editor};

/// Points: a comfortable line of text.
const WIDEST: f32 = 520.0;

pub fn show(ui: &Ui, scene: Rect, editor: &Editor, commands: &mut Vec<Command>) {
    let Some(notice) = editor.notice().filter(|_| editor.question().is_none()) else { return };
    let edge = Stroke::new(1.0, if notice.is_error { theme::PIN } else { theme::ACCENT });
    let area = Area::new(Id::new("notice")).order(Order::Middle).pivot(Align2::CENTER_TOP);
    area.fixed_pos(scene.center_top() + vec2(0.0, 16.0)).show(ui, |ui| {
        theme::card().stroke(edge).show(ui, |ui| {
            ui.set_max_width(WIDEST.min(scene.width() - 60.0));
            ui.add(Label::new(&notice.text).wrap());
            ui.horizontal(|ui| {
                if notice.unmapped.is_some() && ui.button("Map its bones by hand").clicked() {
                    commands.push(Command::OpenUnmapped);
                }
                if ui.button("Dismiss").on_hover_text("Esc").clicked() {
                    commands.push(Command::Cancel);
                }
            });
        });
    });
}
