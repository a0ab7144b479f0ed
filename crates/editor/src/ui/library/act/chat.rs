//! The bar under the scene: a line to type speech in, a sound file or the microphone, and the level meter.

use body_language::{Meter, Rise, Speech};
use egui::{Align, Align2, Button, FontId, Layout, Panel, RichText, Sense, Stroke, Ui, vec2};
use world::{Action, Stop};

use crate::state::{Act, LiveActing};
use crate::ui::files::Purpose;
use crate::ui::theme::{self, ACCENT, CAUTION, PIN};
use crate::ui::{Context, Request, widgets};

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
    pub wants_focus: bool,
    text: String,
    /// Why the text was refused.
    fault: Option<String>,
}

impl Chat {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context, actor: &LiveActing) {
        Panel::bottom("chat").frame(theme::bar()).resizable(false).show_inside(ui, |ui| {
            self.fault.iter().for_each(|fault| _ = ui.label(RichText::new(fault).color(PIN)));
            let (is_roomy, row) = (ui.available_width() >= ONE_ROW, vec2(ui.available_width(), 26.0));
            ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
                meter(ui, actor.performer().meter());
                sounds(ui, cx, actor);
                if is_roomy {
                    self.line(ui, cx);
                }
            });
            if !is_roomy {
                self.line(ui, cx);
            }
        });
    }

    fn line(&mut self, ui: &mut Ui, cx: &mut Context) {
        let field = ui.add(widgets::text_field(&mut self.text, EXAMPLE, ui.available_width()).id("chat line".into()));
        if field.changed() {
            self.fault = None;
        }
        if widgets::is_submitted(&field) && !self.text.trim().is_empty() {
            self.fault = Speech::parse(&self.text, cx.editor.shelf().repertoire()).err().map(|error| error.to_string());
            if self.fault.is_none() {
                cx.send(Act::Apply(Action::say(&std::mem::take(&mut self.text))));
            }
            // In a take, the keyboard goes back to the strings, and to the Space that ends it.
            self.wants_focus = self.fault.is_some() || cx.editor.recording().is_none();
        }
        if std::mem::take(&mut self.wants_focus) {
            field.request_focus();
            ui.request_repaint();
        }
        self.has_focus = field.has_focus();
    }
}

/// From the right.
fn sounds(ui: &mut Ui, cx: &mut Context, actor: &LiveActing) {
    let (is_listening, hush) = (cx.editor.is_listening(), Act::Apply(Action::Stop { stop: Stop::Speaking }));
    let tip = "Speak, and the character gestures. Only a take that you record keeps the sound";
    cx.add(ui, true, Button::new("Microphone").selected(is_listening), tip, Act::Listen(!is_listening));
    let tip = "Gesture to a WAV, Ogg Vorbis, FLAC or MP3 file. Or drop one here";
    cx.button(ui, "Sound…", tip, Request::ChooseFile(Purpose::Sound));
    cx.add(ui, actor.is_acting() && !is_listening, Button::new("Hush"), "Break off the line or the sound", hush);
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
