//! What always floats over the scene: the message at its top, and the buttons in its corner that turn the camera.

use egui::{Align2, Label, Rect, Stroke, Ui};

use super::theme::{self, quiet_button};
use super::{Context, widgets};
use crate::state::{Command, Viewpoint};

/// Points: a comfortable line of text.
const WIDEST: f32 = 520.0;
const VIEWPOINTS: [(&str, &str, Viewpoint); 4] = [
    ("Front", "To pose a wave or a lean (1)", Viewpoint::Front),
    ("Side", "To pose a bow, a sit or a step. Again for the other side (2)", Viewpoint::Side),
    ("Angled", "The usual view (3)", Viewpoint::ThreeQuarters),
    ("Top", "To place feet and hands on the floor (4)", Viewpoint::Top),
];

pub fn show(ui: &Ui, cx: &mut Context, scene: Rect) {
    widgets::overlay(ui, "viewpoints", scene, Align2::RIGHT_BOTTOM, |ui| {
        widgets::segmented(ui, |ui| {
            for (text, tip, viewpoint) in VIEWPOINTS {
                cx.add(ui, true, quiet_button(text), tip, Command::Look(viewpoint));
            }
            let mut options = cx.editor.options();
            ui.toggle_value(&mut options.inset, "Depth")
                .on_hover_text("While you pull a joint, show it from the side too");
            cx.send_if(options != cx.editor.options(), Command::SetOptions(options));
        });
    });
    notice(ui, cx, scene);
}

pub fn notice(ui: &Ui, cx: &mut Context, scene: Rect) {
    let Some(notice) = cx.editor.notice().filter(|_| cx.editor.question().is_none()) else { return };
    let edge = Stroke::new(1.0, if notice.is_error { theme::PIN } else { theme::ACCENT });
    widgets::overlay(ui, "notice", scene.shrink(8.0), Align2::CENTER_TOP, |ui| {
        theme::card().stroke(edge).show(ui, |ui| {
            ui.set_max_width(WIDEST.min(scene.width() - 60.0));
            ui.add(Label::new(&notice.text).wrap());
            ui.horizontal(|ui| {
                if notice.unmapped.is_some() {
                    cx.button(ui, "Map its bones by hand", "", Command::OpenUnmapped);
                }
                cx.button(ui, "Dismiss", "Esc", Command::Cancel);
            });
        });
    });
}
