//! The layouts and fields that several panels share.

use std::ops::RangeInclusive;

use egui::emath::Numeric;
use egui::{
    Align, Align2, Area, Atom, Button, CollapsingHeader, ComboBox, DragValue, Frame, Key, Label, Layout, Order, Rect,
    Response, RichText, Sides, TextEdit, Ui, Vec2, WidgetText, vec2,
};

use super::theme::{self, dim};

/// Points: the height of a row in a list.
pub const ROW: f32 = 24.0;
/// Points: the width of a name or a search, which leaves room for a button.
pub const FIELD_WIDTH: f32 = 172.0;
/// Points.
pub const CARD_WIDTH: f32 = 290.0;
/// Characters.
const LONGEST_NAME: usize = 80;
/// Of the files that could not be read, this many are named.
const PROBLEMS_SHOWN: usize = 5;
/// Points. A longer list scrolls.
const LIST_HEIGHT: f32 = 320.0;

/// Floats over the scene, at one of its corners or edges.
pub fn overlay<T>(ui: &Ui, name: &str, scene: Rect, place: Align2, contents: impl FnOnce(&mut Ui) -> T) {
    let at = place.pos_in_rect(&(scene - theme::bar().inner_margin));
    Area::new(egui::Id::new(name)).order(Order::Middle).pivot(place).fixed_pos(at).show(ui, contents);
}

/// An [`overlay`] on a plate.
pub fn card(ui: &Ui, name: &str, scene: Rect, place: Align2, contents: impl FnOnce(&mut Ui)) {
    overlay(ui, name, scene, place, |ui| {
        theme::card().show(ui, |ui| {
            ui.set_width(CARD_WIDTH);
            contents(ui);
        })
    });
}

/// Buttons side by side in one well.
pub fn segmented(ui: &mut Ui, buttons: impl FnOnce(&mut Ui)) {
    Frame::new().fill(theme::WELL).corner_radius(6).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.horizontal(buttons);
    });
}

/// `buttons` are laid out from the right, and the title has what room they leave. Returns the title's response.
pub fn title_row(ui: &mut Ui, title: impl Into<WidgetText>, buttons: impl FnOnce(&mut Ui)) -> Response {
    Sides::new().shrink_left().show(ui, |ui| ui.add(Label::new(title).truncate()), buttons).0
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(4.0);
    ui.label(dim(text));
}

pub fn fold(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 20.0;
        CollapsingHeader::new(title).show_unindented(ui, contents);
    });
}

/// A label of a fixed size, so that what follows it lines up from row to row.
pub fn cell(ui: &mut Ui, size: Vec2, label: Label) -> Response {
    let shown = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_width(size.x);
        ui.add(label.truncate())
    });
    shown.inner
}

/// Returns whether it was clicked.
pub fn list_row(ui: &mut Ui, is_selected: bool, name: String) -> bool {
    let row = Button::selectable(is_selected, (name, Atom::grow())).truncate();
    ui.add_sized(vec2(ui.available_width(), ROW), row).clicked()
}

pub fn choose<T: PartialEq>(
    ui: &mut Ui,
    list: ComboBox,
    chosen: &mut T,
    options: impl IntoIterator<Item = T>,
    name: impl Fn(&T) -> String,
) -> Response {
    let named = options.into_iter().map(|option| (name(&option), option));
    let list = list.selected_text(name(chosen)).height(LIST_HEIGHT);
    list.show_ui(ui, |ui| named.for_each(|(name, option)| _ = ui.selectable_value(chosen, option, name))).response
}

pub fn problems(ui: &mut Ui, problems: &[String]) {
    for problem in problems.iter().take(PROBLEMS_SHOWN) {
        ui.label(RichText::new(problem).color(theme::CAUTION).small());
    }
}

pub fn text_field<'a>(text: &'a mut String, hint: &str, width: f32) -> TextEdit<'a> {
    TextEdit::singleline(text).hint_text(hint).desired_width(width).margin(vec2(8.0, 5.0))
}

/// Whether a text field has just been left by Enter.
pub fn is_submitted(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(Key::Enter))
}

/// A field and its button. Takes the name out, once it is entered.
pub fn name_row(ui: &mut Ui, name: &mut String, verb: &str, tip: &str, is_enabled: bool) -> Option<String> {
    let row = ui.horizontal(|ui| {
        let field = ui.add(text_field(name, "Name", FIELD_WIDTH).char_limit(LONGEST_NAME));
        ui.add_enabled(is_enabled, Button::new(verb)).on_hover_text(tip).clicked() || is_enabled && is_submitted(&field)
    });
    row.inner.then(|| std::mem::take(name))
}

/// What is typed counts once the field is left. A value from a file may lie beyond `range`, and stays until it is edited.
pub fn number_field<T: Numeric>(value: &mut T, range: RangeInclusive<T>, speed: f32) -> DragValue<'_> {
    // Much of the world types a decimal comma.
    let plain = |text: &str| text.trim_end_matches([' ', '°', 'm', 's']).replace(',', ".").replace('−', "-");
    let parse = move |text: &str| plain(text).trim().parse().ok().filter(|number: &f64| number.is_finite());
    let field = DragValue::new(value).range(range).speed(speed).custom_parser(parse);
    field.clamp_existing_to_range(false).update_while_editing(false)
}
