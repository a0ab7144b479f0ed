//! The row under the timeline: what can be done to the selection, and to the whole animation.

use egui::{Button, Label, Ui};
use pose_keyframer::Easing;

use crate::state::{Command, Selection, Work};
use crate::ui::theme::{self, quiet_button};
use crate::ui::{Context, layout, widgets};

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

pub fn show(ui: &mut Ui, cx: &mut Context, work: &Work) {
    let (project, selection) = (work.project(), &cx.document.selection);
    ui.allocate_ui([SELECTION_WIDTH, ui.spacing().interact_size.y].into(), |ui| {
        ui.set_min_width(SELECTION_WIDTH);
        let Some(take) = selection.take() else { return easings(ui, cx, selection.keys()) };
        let mut muted = project.takes().get(take).is_some_and(|take| take.is_muted());
        cx.send_if(ui.checkbox(&mut muted, "Mute this take").changed(), Command::MuteTake(take, muted));
    });
    let (has_keys, has_gaps) = (!selection.keys().is_empty(), project.lanes().any(|(_, keys)| keys.len() > 1));
    let whom = "the selected keys or, unless several are selected, all of them";
    for (text, is_enabled, tip, command) in [
        ("Copy", has_keys, "Copy the selected keys (Ctrl-C)", Command::Copy),
        ("Paste", cx.editor.can_paste(), "Put the copied keys at the playhead (Ctrl-V)", Command::Paste),
        ("Delete", *selection != Selection::Nothing, "Remove what is selected (Delete)", Command::Delete),
        ("Slower", has_gaps, &format!("Spread out {whom}"), Command::ScaleTime(SLOWER)),
        ("Faster", has_gaps, &format!("Close up {whom}"), Command::ScaleTime(1.0 / SLOWER)),
    ] {
        cx.add(ui, is_enabled, quiet_button(text), tip, command);
    }
    ui.separator();
    super::strip_card::menu(ui, cx);
    super::tags::menu(ui, cx);
    ui.separator();
    layout::make_room(ui, 190.0);
    ui.add(Label::new(theme::dim("Follow-through")).extend());
    ui.spacing_mut().slider_width = 80.0;
    let (mut amount, tip) = (project.follow_through(), "Let the spine, head and arms trail behind the keys");
    cx.send_if(theme::slider(ui, &mut amount, 1.0).on_hover_text(tip).changed(), Command::FollowThrough(amount));
    if project.base().is_some() || work.has_playing_takes() {
        ui.separator();
        let menu = ui.menu_button("Turn into keys", |ui| {
            for (text, tolerance) in TOLERANCES {
                cx.button(ui, text, "", Command::TurnIntoKeys(tolerance));
            }
        });
        menu.response.on_hover_text("Replace the clip and the takes by keys that you can edit");
    }
}

fn easings(ui: &mut Ui, cx: &mut Context, keys: &[u32]) {
    widgets::segmented(ui, |ui| {
        for (easing, text, tip) in EASINGS {
            let all_have = keys.iter().all(|&key| cx.document.key_at(key).is_some_and(|key| key.easing() == easing));
            let button = ui.add_enabled(!keys.is_empty(), Button::selectable(!keys.is_empty() && all_have, text));
            cx.send_if(button.clicked(), Command::Ease(easing));
            button.on_hover_text(tip).on_disabled_hover_text("Click a key to choose how the motion passes it");
        }
    });
}
