//! The buttons in the scene's corner that turn the camera.

use egui::{Align2, Area, Frame, Id, Order, Rect, Ui, vec2};

use super::theme::{self, quiet_button};
use crate::state::{Command, Viewpoint};

pub fn show(ui: &Ui, scene: Rect, commands: &mut Vec<Command>) {
    let area = Area::new(Id::new("viewpoints")).order(Order::Middle).pivot(Align2::RIGHT_BOTTOM);
    area.fixed_pos(scene.right_bottom() - vec2(12.0, 10.0)).show(ui, |ui| {
        Frame::new().fill(theme::WELL).corner_radius(6).show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            ui.horizontal(|ui| {
                for (text, tip, viewpoint) in [
                    ("Front", "To pose a wave or a lean (1)", Viewpoint::Front),
                    ("Side", "To pose a bow, a sit or a step. Again for the other side (2)", Viewpoint::Side),
                    ("Angled", "The usual view (3)", Viewpoint::ThreeQuarters),
                ] {
                    commands.extend(
                        ui.add(quiet_button(text)).on_hover_text(tip).clicked().then_some(Command::Look(viewpoint)),
                    );
                }
            });
        });
    });
}
