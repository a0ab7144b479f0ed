//! The card in the scene's corner: what the character can do with its target.

use body_language::{Level, Strand};
use egui::{Align2, Button, Ui};
use world::Action;

use crate::state::{Act, Command, LiveActing, Object};
use crate::ui::dials::{self, words};
use crate::ui::library::scene::add_cup;
use crate::ui::theme::{dim, quiet_button};
use crate::ui::{Context, widgets};

/// The gesture that takes a target as an action does.
const POINT: &str = "point";

pub fn show(ui: &Ui, cx: &mut Context, actor: &LiveActing) {
    let (scene, repertoire) = (ui.available_rect_before_wrap(), cx.editor.shelf().repertoire());
    let Some((name, point, is_watched)) = cx.editor.target() else {
        return widgets::overlay(ui, "no target", scene, Align2::RIGHT_TOP, |ui| ui.horizontal(|ui| offers(ui, cx)));
    };
    widgets::card(ui, "target", scene, Align2::RIGHT_TOP, |ui| {
        let close = |ui: &mut Ui| cx.add(ui, true, quiet_button("×"), "No target", Act::Aim(None));
        widgets::title_row(ui, format!("Target: {name}"), close)
            .on_hover_text("Interest and anger are directed at it too");
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().button_padding.x = 7.0;
            cx.add(ui, true, Button::new("Look").selected(is_watched), "", Act::Watch(!is_watched));
            cx.button(ui, "Go there", "Walk up to it or, if it is a seat, sit on it", Command::GoTo(point));
            let takes_target = |string: &&Strand| string.level() == Level::Action || string.name() == POINT;
            for name in repertoire.strings().filter(takes_target).map(Strand::name) {
                if ui.add(Button::new(words(name)).selected(actor.performer().amount(name) > 0.0)).clicked() {
                    cx.send(Act::Press(name.to_owned(), 1.0));
                    cx.send(Act::Lift(name.to_owned()));
                }
            }
        });
        if repertoire.strings().flat_map(Strand::tags).any(|tag| !tag.sliders.is_empty()) {
            widgets::fold(ui, "Gaze during actions", |ui| repertoire.strings().for_each(|it| tags(ui, cx, actor, it)));
        }
    });
}

/// Ways to a first target.
fn offers(ui: &mut Ui, cx: &mut Context) {
    let me = ui.button("Look at me").on_hover_text("Make the camera the target. Or click a prop or another character");
    if me.clicked() {
        cx.send(Act::Aim(Some(Object::Camera)));
        cx.send(Act::Watch(true));
    }
    let (is_bare, tip) = (cx.document.props().is_empty(), "On a table within reach, to pick up and drink from");
    if is_bare && cx.editor.recording().is_none() && ui.button("Add a cup").on_hover_text(tip).clicked() {
        add_cup(cx);
        cx.send(Act::Aim(Some(Object::Prop(1, glam::Vec3::ZERO))));
    }
}

/// The sliders that the string's author has offered.
fn tags(ui: &mut Ui, cx: &mut Context, actor: &LiveActing, string: &Strand) {
    for (index, authored) in string.tags().iter().enumerate().filter(|(_, tag)| !tag.sliders.is_empty()) {
        let before = actor.tag(string.name(), index).unwrap_or(authored);
        let mut tag = before.clone();
        ui.label(dim(format!("{}, at {:.1} s", words(string.name()), tag.t)).small());
        dials::gaze(ui, &mut tag, &authored.sliders);
        cx.send_if(tag != *before, Act::Apply(Action::Tag { of: string.name().to_owned(), index, tag }));
    }
}
