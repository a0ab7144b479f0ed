//! The options for Second Life.

use egui::{ComboBox, DragValue, Grid, Ui};
use rig_io::{AvatarPart, SecondLife};

use crate::ui::theme::dim;

/// Seconds. The upload dialog goes no further.
const LONGEST_EASE: f32 = 10.0;

pub fn parts(ui: &mut Ui, options: &mut SecondLife) {
    ui.label(dim("Parts to move. The others are left to the avatar's other animations."));
    ui.horizontal_wrapped(|ui| {
        for &part in AvatarPart::ALL {
            let mut is_chosen = options.parts.contains(&part);
            if ui.toggle_value(&mut is_chosen, words(part.name())).changed() {
                options.parts.retain(|&other| other != part);
                options.parts.extend(is_chosen.then_some(part));
            }
        }
    });
}

/// What a `.anim` holds, and an upload BVH does not.
pub fn playing(ui: &mut Ui, options: &mut SecondLife, duration: f32) {
    Grid::new("playing").num_columns(2).spacing([12.0, 6.0]).show(ui, |ui| {
        row(ui, "Priority", |ui| {
            for priority in 0..=SecondLife::HIGHEST_PRIORITY {
                let choice = ui.selectable_value(&mut options.priority, priority, priority.to_string());
                choice.on_hover_text("At each joint, the animation with the highest priority wins");
            }
        });
        row(ui, "Repeat", |ui| {
            ui.checkbox(&mut options.looped, "Loop");
            if options.looped {
                let mut end = options.loop_out.unwrap_or(duration);
                seconds(ui, "from", &mut options.loop_in, end);
                if seconds(ui, "to", &mut end, duration) {
                    options.loop_out = (end < duration).then_some(end);
                }
            }
        });
        row(ui, "Ease", |ui| {
            seconds(ui, "in", &mut options.ease_in, LONGEST_EASE);
            seconds(ui, "out", &mut options.ease_out, LONGEST_EASE);
        });
        row(ui, "Hand pose", |ui| {
            let name = |index: usize| words(SecondLife::HAND_POSES[index]);
            let list = ComboBox::from_id_salt("hand pose").height(400.0);
            let choice = list.show_index(ui, &mut options.hand_pose, SecondLife::HAND_POSES.len(), name);
            choice.on_hover_text("The shape of the classic avatar's hands");
        });
    });
}

fn row(ui: &mut Ui, label: &str, add: impl FnOnce(&mut Ui)) {
    ui.label(dim(label));
    ui.horizontal(add);
    ui.end_row();
}

/// Returns whether it was changed.
fn seconds(ui: &mut Ui, label: &str, value: &mut f32, most: f32) -> bool {
    ui.label(dim(label));
    ui.add(DragValue::new(value).range(0.0..=most).speed(0.01).max_decimals(2).suffix(" s")).changed()
}

/// `left-arm` becomes `Left arm`.
fn words(name: &str) -> String {
    name[..1].to_uppercase() + &name[1..].replace('-', " ")
}
