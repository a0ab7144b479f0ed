//! A slider for each expression and morph target.

use egui::{Align, Button, Label, Layout, RichText, ScrollArea, TextEdit, Ui, vec2};
use glam::Vec3;
use rig_io::Character;
use rig_io::Expression;
use spring_rig::Ball;

use super::thumbnails::Thumbnails;
use crate::draw::{Portrait, around};
use crate::state::{Command, Document, one_line};
use crate::ui::theme::{self, dim};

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
    pub fn show(
        &mut self,
        ui: &mut Ui,
        character: &Character,
        document: &Document,
        thumbnails: &mut Thumbnails,
        commands: &mut Vec<Command>,
    ) {
        let all = character.expressions();
        if all.is_empty() {
            ui.label(dim("This character has no expressions and no morph targets."));
            return;
        }
        self.close_up(ui, character, document, thumbnails);
        ui.horizontal(|ui| {
            ui.add(
                TextEdit::singleline(&mut self.search).hint_text("Search").desired_width(172.0).margin(vec2(8.0, 5.0)),
            );
            let used: Vec<&str> = all.iter().map(Expression::name).filter(|name| document.face(name) != 0.0).collect();
            if ui.add_enabled(!used.is_empty(), Button::new("Clear face")).clicked() {
                commands.extend(used.into_iter().map(|name| Command::SetFace(name.to_owned(), 0.0)));
                commands.push(Command::EndSlide);
            }
        });
        let rows = self.rows(all);
        ui.spacing_mut().interact_size.y = ROW;
        ui.spacing_mut().slider_width = SLIDER_WIDTH;
        ScrollArea::vertical().id_salt("face").auto_shrink(false).show_rows(ui, ROW, rows.len(), |ui, visible| {
            for row in &rows[visible] {
                ui.horizontal(|ui| match row {
                    Row::Heading(text) => _ = ui.label(dim(*text)),
                    Row::Slider(expression) => slider(ui, expression.name(), document, commands),
                });
            }
        });
    }

    /// The scene's camera takes in the whole body, where a face is too small to judge.
    fn close_up(&mut self, ui: &mut Ui, character: &Character, document: &Document, thumbnails: &mut Thumbnails) {
        let is_stale = self.pictured != document.weights() && !document.playback().playing;
        thumbnails.live(ui, "face", vec2(ui.available_width(), CLOSE_UP_HEIGHT), is_stale, |size| {
            let (rig, pose) = (character.rig(), character.rig().definition().standing.clone());
            let [neck, crown] = [Ball::Head, Ball::HeadTop].map(|ball| Vec3::from(rig.ball(&pose, ball)));
            self.pictured = document.weights().to_vec();
            let close_up = Some(around(neck.lerp(crown, 0.35), 0.75 * neck.distance(crown)));
            Portrait { pose, weights: self.pictured.clone(), close_up, yaw: 10.0, size }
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

fn slider(ui: &mut Ui, name: &str, document: &Document, commands: &mut Vec<Command>) {
    let mut weight = document.face(name);
    ui.allocate_ui_with_layout(vec2(NAME_WIDTH, ROW), Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_width(NAME_WIDTH);
        ui.add(Label::new(one_line(name)).truncate());
    });
    let slider = theme::slider(ui, &mut weight, 1.0);
    if slider.changed() {
        commands.push(Command::SetFace(name.to_owned(), weight));
    }
    if slider.drag_stopped() || (slider.changed() && !slider.dragged()) {
        commands.push(Command::EndSlide);
    }
    ui.label(RichText::new(format!("{weight:.2}")).small().color(if weight == 0.0 {
        theme::DIM
    } else {
        theme::ACCENT
    }));
}
