//! The card in the scene's corner: what the character can do with its target.

use body_language::{Level, Strand};
use egui::{Align, Align2, Area, Button, CollapsingHeader, Id, Label, Layout, Order, Ui, vec2};
use world::Action;

use crate::state::{Act, Actor, Command, Editor, Object};
use crate::ui::dials::{self, words};
use crate::ui::library::props::add_cup;
use crate::ui::theme::{self, dim, quiet_button};

/// Points.
const WIDTH: f32 = 290.0;
/// The gesture that takes a target as an action does.
const POINT: &str = "point";

pub fn show(ui: &Ui, editor: &Editor, actor: &Actor, acts: &mut Vec<Act>, commands: &mut Vec<Command>) {
    let corner = ui.available_rect_before_wrap().right_top() + vec2(-12.0, 10.0);
    let Some((name, _, is_watched)) = editor.target() else {
        let area = Area::new(Id::new("no target")).order(Order::Middle).pivot(Align2::RIGHT_TOP);
        area.fixed_pos(corner).show(ui, |ui| ui.horizontal(|ui| offers(ui, editor, acts, commands)));
        return;
    };
    Area::new(Id::new("target")).order(Order::Middle).pivot(Align2::RIGHT_TOP).fixed_pos(corner).show(ui, |ui| {
        theme::card().show(ui, |ui| {
            ui.set_width(WIDTH);
            ui.allocate_ui_with_layout(vec2(WIDTH, 24.0), Layout::right_to_left(Align::Center), |ui| {
                acts.extend(ui.add(quiet_button("×")).on_hover_text("No target").clicked().then_some(Act::Aim(None)));
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(Label::new(format!("Target: {name}")).truncate())
                        .on_hover_text("Interest and anger are directed at it too");
                });
            });
            let takes_target = |string: &&Strand| string.level() == Level::Action || string.name() == POINT;
            let actions: Vec<&Strand> = editor.shelf().repertoire().strings().filter(takes_target).collect();
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().button_padding.x = 7.0;
                acts.extend(
                    ui.add(Button::new("Look").selected(is_watched)).clicked().then_some(Act::Watch(!is_watched)),
                );
                for name in actions.iter().map(|action| action.name()) {
                    if ui.add(Button::new(words(name)).selected(actor.performer().amount(name) > 0.0)).clicked() {
                        acts.extend([Act::Press(name.to_owned(), 1.0), Act::Lift(name.to_owned())]);
                    }
                }
            });
            let is_offered = |string: &&Strand| string.tags().iter().any(|tag| !tag.sliders.is_empty());
            let tagged: Vec<&Strand> = editor.shelf().repertoire().strings().filter(is_offered).collect();
            if !tagged.is_empty() {
                ui.spacing_mut().interact_size.y = 20.0;
                CollapsingHeader::new("Gaze during actions")
                    .show_unindented(ui, |ui| tagged.into_iter().for_each(|string| tags(ui, actor, string, acts)));
            }
        });
    });
}

/// Ways to a first target.
fn offers(ui: &mut Ui, editor: &Editor, acts: &mut Vec<Act>, commands: &mut Vec<Command>) {
    let me = ui.button("Look at me").on_hover_text("Make the camera the target. Or click a prop or another character");
    if me.clicked() {
        acts.extend([Act::Aim(Some(Object::Camera)), Act::Watch(true)]);
    }
    if editor.document().props().is_empty() && editor.recording().is_none() {
        let cup = ui.button("Add a cup").on_hover_text("On a table within reach, to pick up and drink from");
        if cup.clicked() {
            commands.extend(add_cup(editor.document()));
            acts.push(Act::Aim(Some(Object::Prop(1, glam::Vec3::ZERO))));
        }
    }
}

/// The sliders that the string's author has offered.
fn tags(ui: &mut Ui, actor: &Actor, string: &Strand, acts: &mut Vec<Act>) {
    for (index, authored) in string.tags().iter().enumerate().filter(|(_, tag)| !tag.sliders.is_empty()) {
        let before = actor.tag(string.name(), index).unwrap_or(authored);
        let mut tag = before.clone();
        ui.label(dim(format!("{}, at {:.1} s", words(string.name()), tag.t)).small());
        dials::gaze(ui, &mut tag, &authored.sliders);
        if tag != *before {
            acts.push(Act::Apply(Action::Tag { of: string.name().to_owned(), index, tag }));
        }
    }
}
