//! The selected joint's card: its angles as numbers, and the axis lock.

use egui::{Align2, Grid, Rect, RichText, Ui, vec2};
use spring_rig::Joint;

use super::dials::words;
use super::marks::RING_COLORS;
use super::theme::{self, dim, quiet_button};
use super::{Context, widgets};
use crate::state::{Command, Options, Turn, angle_ranges, angles_of};

/// Points.
const WIDTH: f32 = 164.0;
/// For each ring, of twist, flex and tilt: its place among a joint's angles.
const ANGLES: [usize; 3] = [2, 0, 1];

pub fn show(ui: &Ui, cx: &mut Context, scene: Rect) {
    let (Some(ball), Some(body), false) = (cx.editor.selected(), &cx.document.body, cx.editor.is_pressed()) else {
        return;
    };
    let joint = ball.joint();
    widgets::overlay(ui, "joint", scene, Align2::RIGHT_CENTER, |ui| {
        theme::card().show(ui, |ui| {
            ui.set_width(WIDTH);
            widgets::title_row(ui, words(joint.name()), |ui| {
                cx.add(ui, true, quiet_button("×"), "Esc", Command::SelectJoint(None))
            });
            if joint != Joint::Pelvis && body.rig.definition().map[joint].is_some() {
                let (before, [least, most]) =
                    (angles_of(&body.rig, cx.document.pose(), joint), angle_ranges(&body.rig, joint));
                let (mut angles, mut is_edited) = (before, false);
                Grid::new("angles").min_col_width(88.0).show(ui, |ui| {
                    for (ring, at) in ANGLES.into_iter().enumerate().filter(|&(_, at)| at == 0 || !joint.is_hinge()) {
                        ui.label(RichText::new(words(Turn::verbs(joint)[ring])).color(RING_COLORS[ring]));
                        let field = widgets::number_field(&mut angles[at], least[at]..=most[at], 0.5);
                        is_edited |=
                            ui.add_sized(vec2(60.0, widgets::ROW), field.fixed_decimals(0).suffix("°")).changed();
                        ui.end_row();
                    }
                });
                cx.send_if(is_edited, Command::SetAngles(joint, angles));
            }
            lock(ui, cx);
            if body.placed().any(|placed| placed == ball) {
                cx.button(ui, "Give back", "It goes where a person would have it", Command::GiveBack(ball));
            }
        })
    });
}

fn lock(ui: &mut Ui, cx: &mut Context) {
    let options = cx.editor.options();
    let tips = [
        "Pull only sideways, or only twist",
        "Pull only up and down, or only bend",
        "Pull only forward and back, or only tilt",
    ];
    ui.horizontal(|ui| {
        ui.label(dim("Lock"));
        widgets::segmented(ui, |ui| {
            for (axis, (name, tip)) in ["X", "Y", "Z"].into_iter().zip(tips).enumerate() {
                let is_on = options.lock == Some(axis);
                let lock = Some(axis).filter(|_| !is_on);
                cx.add(
                    ui,
                    true,
                    egui::Button::selectable(is_on, name),
                    tip,
                    Command::SetOptions(Options { lock, ..options }),
                );
            }
        });
    });
}
