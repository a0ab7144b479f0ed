//! How the body behaves by itself: a personality's sliders, and its idle ranges.

use body_language::{Habit, IdleRange, Personality, Repertoire, Span, idle_channels};
use egui::{ComboBox, Ui};

use crate::state::LiveActing;
use crate::ui::dials::{self, percent, words};
use crate::ui::theme::{dim, quiet_button};
use crate::ui::widgets;

/// Seconds: what a slider of times spans.
const TIMES: [f32; 2] = [0.2, 20.0];
/// Seconds that a channel which is added takes for each move.
const FIRST_TIMES: Span = Span { low: 1.0, high: 3.0 };
/// The share of its slider that the range of such a channel starts with: plain to see, and not wild.
const FIRST_SHARE: f32 = 0.3;

pub fn show(ui: &mut Ui, own: &mut Personality, repertoire: &Repertoire) {
    let list = ComboBox::from_id_salt("personality").width(ui.available_width());
    widgets::choose(ui, list, own, repertoire.personalities().cloned(), |known| words(&known.name));
    let (a_minute, degrees) =
        (|rate| format!("{rate:.0} a minute"), |angle: f32| format!("{:.0}°", angle.round() + 0.0));
    dials::number(ui, "Breaths", &mut own.breath.rate, [4.0, 40.0], a_minute);
    dials::number(ui, "Breath depth", &mut own.breath.depth, [0.0, 2.0], percent);
    dials::number(ui, "Blinks", &mut own.blink.rate, [2.0, 60.0], a_minute);
    dials::number(ui, "Blinks, talking", &mut own.blink.talking_rate, [2.0, 60.0], a_minute);
    dials::range(ui, "Glances every", &mut own.glance.every, TIMES, " s");
    dials::number(ui, "Glance reach", &mut own.glance.reach, [0.0, 90.0], degrees);
    dials::number(ui, "Gaze height", &mut own.glance.pitch, [-30.0, 30.0], degrees);
    dials::number(ui, "Keeps to it", &mut own.glance.keep_pitch, [0.0, 1.0], percent)
        .on_hover_text("How likely a glance is to stay at that height");
    dials::range(ui, "Shifts every", &mut own.shift.every, TIMES, " s");
    dials::number(ui, "Shift", &mut own.shift.amount, [0.0, 2.0], percent);
    dials::number(ui, "Fidget", &mut own.fidget, [0.0, 2.0], percent);
}

pub fn idle_ranges(ui: &mut Ui, own: &mut Personality, actor: &LiveActing) {
    if !actor.habits().contains(&Habit::Idle) {
        ui.label(dim("These act while Idle is on.").small());
    }
    let list = ComboBox::from_id_salt("channel").width(ui.available_width()).selected_text("Add a channel");
    list.show_ui(ui, |ui| {
        for (name, reach) in idle_channels() {
            if !own.idle.contains_key(name) && ui.add(quiet_button(&words(name))).clicked() {
                let values = Span { low: FIRST_SHARE * reach.low, high: FIRST_SHARE * reach.high };
                own.idle.insert(name.to_owned(), IdleRange { values, times: FIRST_TIMES });
            }
        }
    });
    own.idle.retain(|name, range| {
        // A name with no side stands for both.
        let names = [name.clone(), format!("left_{name}"), format!("{name}Left")];
        let known = idle_channels().find(|(known, _)| names.iter().any(|name| name == known));
        let (reach, mut is_kept) = (known.map_or(range.values, |(_, reach)| reach), true);
        ui.add_space(2.0);
        let label = dials::range(ui, &words(name), &mut range.values, [reach.low, reach.high], "");
        dials::range(ui, "    each move", &mut range.times, TIMES, " s");
        label
            .on_hover_text(format!("{name}\nRight-click to remove it"))
            .context_menu(|ui| is_kept = !ui.button("Remove").clicked());
        is_kept
    });
}
