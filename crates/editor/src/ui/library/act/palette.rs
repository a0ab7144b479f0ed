//! A button and a key for each string.

use body_language::{Level, Repertoire, Strand};
use egui::{Align2, Event, FontId, Key, Response, Sense, Ui, pos2, vec2};

use crate::state::{Act, Command, Editor, LiveActing};
use crate::ui::dials::words;
use crate::ui::widgets::ROW;
use crate::ui::{Context, theme};

/// Those that the rest of the viewer leaves free. W and S are free while no joint is held.
const FREE_KEYS: &str = "ACDEHIJNOQSUVWYZ4567890";
const COLUMNS: f32 = 3.0;
/// Points.
const GAP: f32 = 4.0;
/// Points. A press that strays less than this is no drag.
const CLICK_SLOP: f32 = 6.0;

pub struct Palette {
    pub amount: f32,
    /// The string whose button is down, and whether it has been dragged.
    pressed: Option<(String, bool)>,
}

impl Default for Palette {
    fn default() -> Palette {
        Palette { amount: 1.0, pressed: None }
    }
}

impl Palette {
    pub fn key(&self, event: &Event, is_ours: bool, editor: &mut Editor) {
        let &Event::Key { key, modifiers, repeat: false, pressed, .. } = event else { return };
        let is_taken = modifiers.command || modifiers.alt || editor.grip().is_some() && [Key::W, Key::S].contains(&key);
        let keys = keys(editor.shelf().repertoire());
        let Some((_, string)) = keys.into_iter().find(|(letter, _)| key.name().chars().eq([*letter])) else { return };
        match pressed {
            true if is_taken || !is_ours => {}
            true => editor.apply(Command::Act(Act::Press(string, self.amount))),
            false => editor.apply(Command::Act(Act::Lift(string))),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context, actor: &LiveActing, level: Level) {
        let shelf = cx.editor.shelf();
        let (keys, width) = (keys(shelf.repertoire()), ((ui.available_width() + GAP) / COLUMNS - GAP).floor());
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(GAP, GAP);
            for string in shelf.repertoire().strings().filter(|string| string.level() == level) {
                let (name, amount) = (string.name(), actor.performer().amount(string.name()));
                let key = keys.iter().find(|(_, its)| its == name).map(|&(key, _)| key);
                let button = button(ui, width, &words(name), key, amount);
                cx.hint_if(button.hovered(), &[("Click", "pull"), ("Hold", "keep it up"), ("Drag", "work its amount")]);
                self.follow(ui, cx, &button, name);
                let how = if string.duration().is_some() { "plays once" } else { "stays until you click it again" };
                let button = button.on_hover_text(format!("{name} {how}"));
                if shelf.has_own(name) {
                    button.context_menu(|ui| cx.button(ui, "Remove", "", Act::Forget(name.into())));
                }
            }
        });
    }

    /// A slow frame may hold both the press and the release.
    fn follow(&mut self, ui: &Ui, cx: &mut Context, button: &Response, string: &str) {
        let (is_down, origin) = ui.input(|input| (input.pointer.primary_down(), input.pointer.press_origin()));
        let is_down = is_down && button.is_pointer_button_down_on();
        if self.pressed.is_none() && (is_down || button.clicked()) {
            self.pressed = Some((string.to_owned(), false));
            cx.send(Act::Press(string.to_owned(), self.amount));
        }
        let Some((_, is_dragged)) = self.pressed.as_mut().filter(|(pressed, _)| pressed == string) else { return };
        if let Some((from, to)) = origin.zip(button.interact_pointer_pos()) {
            *is_dragged |= (to.x - from.x).abs() > CLICK_SLOP;
            let amount = egui::remap_clamp(to.x, button.rect.x_range(), 0.0..=1.0);
            cx.send_if(*is_dragged, Act::Work(string.to_owned(), amount));
        }
        self.pressed.take_if(|_| !is_down).into_iter().for_each(|(string, _)| cx.send(Act::Lift(string)));
    }
}

/// It fills from the left with the string's amount.
fn button(ui: &mut Ui, width: f32, name: &str, key: Option<char>, amount: f32) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(width, ROW), Sense::CLICK | Sense::DRAG);
    let painter = ui.painter();
    painter.rect_filled(rect, 6, ui.style().interact(&response).weak_bg_fill);
    let filled = rect.with_max_x(egui::lerp(rect.x_range(), amount.clamp(0.0, 1.0)));
    painter.with_clip_rect(filled).rect_filled(rect, 6, ui.visuals().selection.bg_fill);
    let right = rect.right_center() - vec2(5.0, 0.0);
    let cap = key.map(|key| painter.text(right, Align2::RIGHT_CENTER, key, FontId::proportional(10.5), theme::ACCENT));
    let (room, left) = (rect.with_max_x(cap.map_or(right.x, |cap| cap.left() - 1.0)), rect.left() + 5.0);
    let font = FontId::proportional(12.5);
    painter.with_clip_rect(room).text(pos2(left, rect.center().y), Align2::LEFT_CENTER, name, font, theme::TEXT);
    response
}

/// Each string has the key that it asks for, if that is free. The gestures and modes share out the rest.
fn keys(repertoire: &Repertoire) -> Vec<(char, String)> {
    let of_levels = |levels: &'static [Level]| repertoire.strings().filter(move |it| levels.contains(&it.level()));
    let mut keys: Vec<(char, String)> = Vec::new();
    let mut give = |string: &Strand, wishes: String| {
        let is_free = |wish: &char| FREE_KEYS.contains(*wish) && keys.iter().all(|(key, _)| key != wish);
        let has_none = keys.iter().all(|(_, name)| name != string.name());
        let key = wishes.to_uppercase().chars().find(is_free).filter(|_| has_none);
        keys.extend(key.map(|key| (key, string.name().to_owned())));
    };
    let (whole, all) = (&[Level::Gesture, Level::Mode], &[Level::Gesture, Level::Mode, Level::Single]);
    of_levels(all).for_each(|string| give(string, string.key().into_iter().collect()));
    of_levels(whole).for_each(|string| give(string, string.name().to_owned()));
    of_levels(whole).for_each(|string| give(string, FREE_KEYS.to_owned()));
    keys
}
