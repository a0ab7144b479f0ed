//! The options for Second Life.

use egui::{ComboBox, DragValue, Grid, Ui};
use rig_io::{AvatarPart, Clip, SecondLife};

use crate::ui::dials::words;
use crate::ui::theme::dim;

/// Seconds. The upload dialog goes no further.
const LONGEST_EASE: f32 = 10.0;

/// A clip that came from a `.anim` starts with that file's options. Those do not stay for the next clip, as others do.
pub fn start(options: &mut SecondLife, clip: &Clip, project_loops: bool) {
    let own = SecondLife::of(clip);
    if own.is_from_a_file() || options.is_from_a_file() {
        *options = own;
        options.looped |= project_loops;
    }
}

pub fn parts(ui: &mut Ui, options: &mut SecondLife) {
    ui.label(dim("Parts to move. The others are left to the avatar's other animations."));
    if options.is_from_a_file() {
        ui.label(dim("Until you change them: the joints of its .anim, and any that you posed.").small());
    }
    ui.horizontal_wrapped(|ui| {
        for &part in AvatarPart::ALL {
            let mut is_chosen = options.parts.contains(&part);
            if ui.toggle_value(&mut is_chosen, words(part.name())).changed() {
                let others = options.parts.iter().copied().filter(|&other| other != part);
                options.choose_parts(others.chain(is_chosen.then_some(part)).collect());
            }
        }
    });
}

/// What a `.anim` holds, and an upload BVH does not.
pub fn playing(ui: &mut Ui, options: &mut SecondLife, duration: f32) {
    Grid::new("playing").num_columns(2).spacing([12.0, 6.0]).show(ui, |ui| {
        row(ui, "Priority", |ui| {
            for priority in 0..=SecondLife::HIGHEST_PRIORITY {
                let choice = ui.selectable_label(options.priority == priority, priority.to_string());
                if choice.on_hover_text("At each joint, the animation with the highest priority wins").clicked() {
                    options.choose_priority(priority);
                }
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
    let field = DragValue::new(value).range(0.0..=most).clamp_existing_to_range(false);
    ui.add(field.speed(0.01).max_decimals(2).suffix(" s")).changed()
}
