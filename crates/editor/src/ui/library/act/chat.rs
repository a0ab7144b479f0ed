//! The bar under the scene: a line to type speech in, a sound file or the microphone, and the level meter.

use body_language::{Meter, Rise, Speech};
use egui::{Align, Align2, Button, Event, FontId, Key, Layout, Panel, RichText, Sense, Stroke, TextEdit, Ui, vec2};
use world::Action;

use crate::state::{Act, Actor, Editor};
use crate::ui::files::Files;
use crate::ui::theme::{self, ACCENT, CAUTION, PIN};

/// Points.
const METER: egui::Vec2 = vec2(120.0, 22.0);
/// Points. In a narrower bar the line has a row to itself.
const ONE_ROW: f32 = 600.0;
/// Seconds for which a trigger lights the meter.
const GLOW: f32 = 0.6;
const EXAMPLE: &str = "Type a line, such as: No, I really don't know! :(";

#[derive(Default)]
pub struct Chat {
    pub has_focus: bool,
    wants_focus: bool,
    text: String,
    /// Why the text was refused.
    fault: Option<String>,
}

impl Chat {
    /// The Esc that leaves the line means nothing more.
    pub fn takes(&self, event: &Event) -> bool {
        self.has_focus && matches!(event, Event::Key { key: Key::Escape, .. })
    }

    pub fn key(&mut self, event: &Event) {
        self.wants_focus |= matches!(event, Event::Key { key: Key::Enter, pressed: true, .. });
    }

    pub fn show(&mut self, ui: &mut Ui, editor: &Editor, actor: &Actor, files: &mut Files, acts: &mut Vec<Act>) {
        Panel::bottom("chat").frame(theme::bar()).resizable(false).show_inside(ui, |ui| {
            self.fault.iter().for_each(|fault| _ = ui.label(RichText::new(fault).color(PIN)));
            let (is_roomy, row) = (ui.available_width() >= ONE_ROW, vec2(ui.available_width(), 26.0));
            ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
                meter(ui, actor.performer().meter());
                sounds(ui, editor, actor, files, acts);
                if is_roomy {
                    self.line(ui, editor, acts);
                }
            });
            if !is_roomy {
                self.line(ui, editor, acts);
            }
        });
    }

    fn line(&mut self, ui: &mut Ui, editor: &Editor, acts: &mut Vec<Act>) {
        let field = TextEdit::singleline(&mut self.text).id("chat line".into()).hint_text(EXAMPLE);
        let field = ui.add(field.desired_width(ui.available_width()).margin(vec2(8.0, 5.0)));
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if field.changed() {
            self.fault = None;
        }
        if is_entered && !self.text.trim().is_empty() {
            self.fault = Speech::parse(&self.text, editor.shelf().repertoire()).err().map(|error| error.to_string());
            acts.extend(self.fault.is_none().then(|| Act::Apply(Action::Say { say: std::mem::take(&mut self.text) })));
            // In a take, the keyboard goes back to the strings, and to the Space that ends it.
            self.wants_focus = self.fault.is_some() || editor.recording().is_none();
        }
        if std::mem::take(&mut self.wants_focus) {
            field.request_focus();
            ui.request_repaint();
        }
        self.has_focus = field.has_focus();
    }
}

/// From the right.
fn sounds(ui: &mut Ui, editor: &Editor, actor: &Actor, files: &mut Files, acts: &mut Vec<Act>) {
    let microphone = ui.add(Button::new("Microphone").selected(editor.is_listening()));
    if microphone.on_hover_text("Speak, and the character gestures. No sound is kept, only its loudness").clicked() {
        acts.push(Act::Listen(!editor.is_listening()));
    }
    let file = ui.button("Sound…").on_hover_text("Gesture to a WAV, Ogg Vorbis, FLAC or MP3 file. Or drop one here");
    if file.clicked() {
        files.ask_for_sound(editor.document());
    }
    let hush = ui.add_enabled(actor.is_acting() && !editor.is_listening(), Button::new("Hush"));
    acts.extend(
        hush.on_hover_text("Break off the line or the sound")
            .clicked()
            .then_some(Act::Apply(Action::Stop { stop: world::Stop::Speaking })),
    );
}

/// The level, a tick for each threshold, and the name of the last rise while it is fresh.
fn meter(ui: &mut Ui, meter: Meter) {
    let (rect, response) = ui.allocate_exact_size(METER, Sense::hover());
    let (painter, x) = (ui.painter(), |share: f32| egui::lerp(rect.x_range(), share.clamp(0.0, 1.0)));
    painter.rect_filled(rect, 4, theme::WELL);
    painter.with_clip_rect(rect.with_max_x(x(meter.level))).rect_filled(rect, 4, ui.visuals().selection.bg_fill);
    let rises = [(Rise::Small, "head", ACCENT), (Rise::Medium, "hands", CAUTION), (Rise::Large, "body", PIN)];
    for ((rise, moved, color), threshold) in rises.into_iter().zip(meter.thresholds) {
        painter.vline(x(threshold), rect.y_range().shrink(3.0), Stroke::new(1.5, color.gamma_multiply(0.7)));
        if meter.trigger == Some(rise) && meter.since_trigger < GLOW {
            painter.rect_stroke(rect, 4, Stroke::new(2.0, color), egui::StrokeKind::Inside);
            let at = rect.left_center() + vec2(6.0, 0.0);
            painter.text(at, Align2::LEFT_CENTER, moved, FontId::proportional(12.0), theme::TEXT);
        }
    }
    response.on_hover_text(
        "The voice's level. A rise past the first tick moves the head, the second the hands, and the third the body",
    );
}
