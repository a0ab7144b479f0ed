//! A slider for each expression and morph target.

use egui::{Button, Label, RichText, ScrollArea, Ui, vec2};
use glam::Vec3;
use humanoid::Expression;
use rig_io::Character;
use spring_rig::{Ball, Rig};

use super::thumbnails::Thumbnails;
use crate::draw::around;
use crate::state::{Command, Document, one_line};
use crate::ui::theme::{self, dim};
use crate::ui::{Context, widgets};

/// Points.
const CLOSE_UP_HEIGHT: f32 = 132.0;
const ROW: f32 = 20.0;
const NAME_WIDTH: f32 = 128.0;
const SLIDER_WIDTH: f32 = 92.0;

#[derive(Default)]
pub struct FacePanel {
    search: String,
    /// The weights in the close-up.
    pictured: Vec<Vec<f32>>,
}

enum Row<'a> {
    Heading(&'static str),
    Slider(&'a Expression),
}

impl FacePanel {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context, character: &Character, thumbnails: &mut Thumbnails) {
        let (document, all) = (cx.document, character.expressions());
        if all.is_empty() {
            ui.label(dim("This character has no expressions and no morph targets."));
            return;
        }
        self.close_up(ui, character.rig(), document, thumbnails);
        ui.horizontal(|ui| {
            ui.add(widgets::text_field(&mut self.search, "Search", widgets::FIELD_WIDTH));
            let used: Vec<&str> = all.iter().map(Expression::name).filter(|name| document.face(name) != 0.0).collect();
            if ui.add_enabled(!used.is_empty(), Button::new("Clear face")).clicked() {
                used.into_iter().for_each(|name| cx.send(Command::SetFace(name.to_owned(), 0.0)));
            }
        });
        let rows = self.rows(all);
        ui.spacing_mut().interact_size.y = ROW;
        ui.spacing_mut().slider_width = SLIDER_WIDTH;
        ScrollArea::vertical().id_salt("face").auto_shrink(false).show_rows(ui, ROW, rows.len(), |ui, visible| {
            for row in &rows[visible] {
                ui.horizontal(|ui| match row {
                    Row::Heading(text) => _ = ui.label(dim(*text)),
                    Row::Slider(expression) => slider(ui, cx, expression.name()),
                });
            }
        });
    }

    /// The scene's camera takes in the whole body, where a face is too small to judge.
    fn close_up(&mut self, ui: &mut Ui, rig: &Rig, document: &Document, thumbnails: &mut Thumbnails) {
        let is_stale = self.pictured != document.weights() && !document.playback().playing;
        let (_, frame) = ui.allocate_space(vec2(ui.available_width(), CLOSE_UP_HEIGHT));
        thumbnails.paint(ui, "face", frame, is_stale, |portrait| {
            let [neck, crown] = [Ball::Head, Ball::HeadTop].map(|ball| Vec3::from(rig.ball(&portrait.pose, ball)));
            self.pictured = document.weights().to_vec();
            (portrait.weights, portrait.yaw) = (self.pictured.clone(), 10.0);
            portrait.close_up = Some(around(neck.lerp(crown, 0.35), 0.75 * neck.distance(crown)));
        });
    }

    fn rows<'a>(&self, all: &'a [Expression]) -> Vec<Row<'a>> {
        let (search, mut rows) = (self.search.trim().to_lowercase(), Vec::new());
        for (heading, presets) in [("Expressions", true), ("This model's own", false)] {
            let is_wanted =
                |one: &&Expression| one.is_preset() == presets && one.name().to_lowercase().contains(&search);
            let mut group = all.iter().filter(is_wanted).map(Row::Slider).peekable();
            rows.extend(group.peek().map(|_| Row::Heading(heading)));
            rows.extend(group);
        }
        rows
    }
}

fn slider(ui: &mut Ui, cx: &mut Context, name: &str) {
    let mut weight = cx.document.face(name);
    widgets::cell(ui, vec2(NAME_WIDTH, ROW), Label::new(one_line(name)));
    cx.send_if(theme::slider(ui, &mut weight, 1.0).changed(), Command::SetFace(name.to_owned(), weight));
    let color = if weight == 0.0 { theme::DIM } else { theme::ACCENT };
    ui.label(RichText::new(format!("{weight:.2}")).small().color(color));
}
