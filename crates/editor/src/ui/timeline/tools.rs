//! The row under the timeline: what can be done to the selection, and to the whole animation.

use egui::{Button, Frame, Label, Ui};
use pose_keyframer::Easing;

use crate::state::{Command, Editor, GRAB_KEY, Selection, Work};
use crate::ui::theme::{self, quiet_button};

const EASINGS: [(Easing, &str, &str); 4] = [
    (Easing::Smooth, "Smooth", "Flow through the key"),
    (Easing::Ease, "Ease", "Come to rest on the key, and set off gently"),
    (Easing::Linear, "Linear", "Keep one speed to the next key"),
    (Easing::Hold, "Hold", "Wait, and then jump to the next key"),
];
/// Metres on a body 1.75 m tall.
const TOLERANCES: [(&str, f32); 3] =
    [("Few keys: within 5 cm", 0.05), ("Close: within 2 cm", 0.02), ("Faithful: within 5 mm", 0.005)];
/// How much longer one click of Slower makes it.
const SLOWER: f64 = 1.25;
/// Points: the room for the easings, which Mute takes when a take is selected.
const SELECTION_WIDTH: f32 = 232.0;

pub fn show(ui: &mut Ui, editor: &Editor, work: &Work, commands: &mut Vec<Command>) {
    let (project, selection) = (work.project(), &editor.document().selection);
    ui.allocate_ui([SELECTION_WIDTH, ui.spacing().interact_size.y].into(), |ui| {
        ui.set_min_width(SELECTION_WIDTH);
        match selection.take() {
            Some(take) => mute(ui, work, take, commands),
            None => easings(ui, work, selection.keys(), commands),
        }
    });
    let (has_keys, has_gaps) = (!selection.keys().is_empty(), project.keys().len() > 1);
    let whom = "the selected keys or, unless several are selected, all of them";
    for (text, enabled, tip, command) in [
        ("Copy", has_keys, format!("Copy the selected keys ({GRAB_KEY}-C)"), Command::Copy),
        ("Paste", editor.can_paste(), format!("Put the copied keys at the playhead ({GRAB_KEY}-V)"), Command::Paste),
        ("Delete", *selection != Selection::Nothing, "Remove what is selected (Delete)".into(), Command::Delete),
        ("Slower", has_gaps, format!("Spread out {whom}"), Command::ScaleTime(SLOWER)),
        ("Faster", has_gaps, format!("Close up {whom}"), Command::ScaleTime(1.0 / SLOWER)),
    ] {
        if ui.add_enabled(enabled, quiet_button(text)).on_hover_text(tip).clicked() {
            commands.push(command);
        }
    }
    ui.separator();
    super::tags::menu(ui, editor, commands);
    ui.separator();
    follow_through(ui, project.follow_through(), commands);
    if project.base().is_some() || work.has_playing_takes() {
        ui.separator();
        let menu = ui.menu_button("Turn into keys", |ui| {
            for (text, tolerance) in TOLERANCES {
                commands.extend(ui.button(text).clicked().then_some(Command::TurnIntoKeys(tolerance)));
            }
        });
        menu.response.on_hover_text("Replace the clip and the takes by keys that you can edit");
    }
}

fn easings(ui: &mut Ui, work: &Work, keys: &[u32], commands: &mut Vec<Command>) {
    let all_have =
        |easing| keys.iter().all(|&key| work.project().key_at(key).is_some_and(|key| key.easing() == easing));
    Frame::new().fill(theme::WELL).corner_radius(6).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        for (easing, text, tip) in EASINGS {
            let button =
                ui.add_enabled(!keys.is_empty(), Button::selectable(!keys.is_empty() && all_have(easing), text));
            if button
                .on_hover_text(tip)
                .on_disabled_hover_text("Click a key to choose how the motion passes it")
                .clicked()
            {
                commands.push(Command::Ease(easing));
            }
        }
    });
}

fn mute(ui: &mut Ui, work: &Work, take: usize, commands: &mut Vec<Command>) {
    let mut muted = work.project().takes().get(take).is_some_and(|take| take.is_muted());
    if ui.checkbox(&mut muted, "Mute this take").changed() {
        commands.push(Command::MuteTake(take, muted));
    }
}

fn follow_through(ui: &mut Ui, mut amount: f32, commands: &mut Vec<Command>) {
    ui.add(Label::new(theme::dim("Follow-through")).extend());
    ui.spacing_mut().slider_width = 80.0;
    if theme::slider(ui, &mut amount, 1.0).on_hover_text("Let the spine, head and arms trail behind the keys").changed()
    {
        commands.push(Command::FollowThrough(amount));
    }
}
