//! Rows that set a number, a range of them, a gaze or the habits.

use body_language::{Habit, Span, Tag, TagSlider};
use egui::{Align, Label, Layout, Rect, Response, RichText, Sense, Stroke, Ui, pos2, vec2};

use super::theme::{self, dim};
use super::widgets;

/// Points.
const NAME_WIDTH: f32 = 98.0;
const RAIL_WIDTH: f32 = 120.0;
const ROW: f32 = 18.0;
const KNOB: f32 = 6.0;
/// Seconds: the longest gaze that a tag's slider offers.
const LONGEST_GAZE: f32 = 8.0;

pub const TAG_SLIDERS: [TagSlider; 5] =
    [TagSlider::Probability, TagSlider::Seconds, TagSlider::Eyes, TagSlider::Head, TagSlider::Shoulders];

/// A name as people write it: "Hands on hips".
pub fn words(name: &str) -> String {
    let mut letters =
        name.chars().map(|letter| if matches!(letter, '_' | '-') || letter.is_control() { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub fn percent(share: f32) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// Returns the name's response.
pub fn number(ui: &mut Ui, name: &str, value: &mut f32, ends: [f32; 2], reading: fn(f32) -> String) -> Response {
    let [least, most] = ends;
    row(ui, name, |ui| {
        // A value from a file may lie beyond the slider, and stays until the slider is touched.
        let mut above = (*value - least).clamp(0.0, most - least);
        if theme::slider(ui, &mut above, most - least).changed() {
            *value = least + (above * 100.0).round() / 100.0;
        }
        reading(*value)
    })
}

/// A rail with a knob for each end of `span`.
pub fn range(ui: &mut Ui, name: &str, span: &mut Span, [least, most]: [f32; 2], unit: &str) -> Response {
    row(ui, name, |ui| {
        let (rect, response) = ui.allocate_exact_size(vec2(RAIL_WIDTH, ROW), Sense::CLICK | Sense::DRAG);
        let rail = rect.x_range().shrink(KNOB);
        let decimals = (2.0 - (most - least).log10().round()).clamp(0.0, 3.0) as usize;
        if let Some(at) = response.interact_pointer_pos() {
            let steps = 10_f32.powi(decimals as i32);
            let value = (egui::remap_clamp(at.x, rail, least..=most) * steps).round() / steps + 0.0;
            // The end that stays is chosen at the press, so that the other can be dragged across it.
            let further = if value - span.low < span.high - value { span.high } else { span.low };
            let pressed = ui.input(|input| input.pointer.any_pressed());
            let stays = ui.data_mut(|data| {
                let stays = data.get_temp_mut_or(response.id, further);
                *stays = if pressed { further } else { *stays };
                *stays
            });
            *span = Span { low: value.min(stays), high: value.max(stays) };
        }
        let knobs = [span.low, span.high].map(|end| pos2(egui::remap_clamp(end, least..=most, rail), rect.center().y));
        ui.painter().rect_filled(Rect::from_center_size(rect.center(), vec2(RAIL_WIDTH, 4.0)), 2, theme::RAISED);
        ui.painter().line_segment(knobs, Stroke::new(4.0, ui.visuals().selection.bg_fill));
        for knob in knobs {
            ui.painter().circle(knob, KNOB - 0.5, theme::RAISED, Stroke::new(2.0, theme::TEXT));
        }
        match span.low == span.high {
            _ if span.low.is_infinite() => "for good".into(),
            true => format!("{:.decimals$}{unit}", span.low),
            false => format!("{:.decimals$}…{:.decimals$}{unit}", span.low, span.high),
        }
    })
}

/// `control` adds the slider, and returns its reading.
fn row(ui: &mut Ui, name: &str, control: impl FnOnce(&mut Ui) -> String) -> Response {
    let layout = Layout::left_to_right(Align::Center);
    let shown = ui.allocate_ui_with_layout(vec2(ui.available_width(), ROW), layout, |ui| {
        (ui.spacing_mut().interact_size.y, ui.spacing_mut().slider_width) = (ROW, RAIL_WIDTH);
        let label = Label::new(RichText::new(name).size(13.0)).sense(Sense::CLICK);
        let name = widgets::cell(ui, vec2(NAME_WIDTH, ROW), label);
        let reading = control(ui);
        ui.add(Label::new(dim(reading).size(11.5)).truncate());
        name
    });
    shown.inner
}

/// Those of a gaze tag's sliders that are `offered`.
pub fn gaze(ui: &mut Ui, tag: &mut Tag, offered: &[TagSlider]) {
    let (share, seconds) = ([0.0, 1.0], [0.1, LONGEST_GAZE]);
    for slider in offered {
        let (name, tip) = match slider {
            TagSlider::Probability => {
                (number(ui, "Probability", &mut tag.probability, share, percent), "How likely it is to look")
            }
            TagSlider::Seconds => (range(ui, "Lasts", &mut tag.seconds, seconds, " s"), "How long it looks"),
            TagSlider::Eyes => (range(ui, "Eyes", &mut tag.eyes, share, ""), "How far the eyes join in"),
            TagSlider::Head => (range(ui, "Head", &mut tag.head, share, ""), "How far the head joins in"),
            TagSlider::Shoulders => {
                (range(ui, "Shoulders", &mut tag.shoulders, share, ""), "How far the shoulders join in")
            }
            _ => continue,
        };
        name.on_hover_text(tip);
    }
}

/// A switch for each habit.
pub fn habits(ui: &mut Ui, habits: &mut Vec<Habit>) {
    for habit in Habit::ALL {
        let tip = match habit {
            Habit::Breath => "The chest heaves",
            Habit::Blink => "The eyes blink",
            Habit::Glance => "The head and the eyes look about",
            Habit::Shift => "The weight shifts from foot to foot",
            Habit::Idle => "Everything wanders within the idle ranges",
            _ => habit.name(),
        };
        let mut is_on = habits.contains(&habit);
        if ui.toggle_value(&mut is_on, words(habit.name())).on_hover_text(tip).changed() {
            habits.retain(|&other| other != habit);
            habits.extend(is_on.then_some(habit));
        }
    }
}
