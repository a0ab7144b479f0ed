//! The sliders of the mental state.

use body_language::Hurt;
use egui::{Align, ComboBox, Layout, Ui};
use world::Action;

use crate::state::{Act, Actor};
use crate::ui::dials::{self, words};
use crate::ui::theme::dim;

pub fn show(ui: &mut Ui, actor: &Actor, acts: &mut Vec<Act>) {
    let performer = actor.performer();
    ui.horizontal(|ui| {
        ui.label(dim("State of mind"));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.label(dim(format!("Walking speed × {:.2}", performer.walking_speed())).small()).on_hover_text(
                "How fast a game should have it walk in this state. The viewer's clips keep their speed",
            );
        });
    });
    for slider in performer.repertoire().sliders() {
        let mut level = performer.mind(slider.name());
        let name = dials::number(ui, &words(slider.name()), &mut level, [0.0, 1.0], |level| format!("{level:.2}"));
        if name.on_hover_text("Click the name to make it neutral again").clicked() {
            level = slider.neutral();
        }
        if level != performer.mind(slider.name()) {
            acts.push(Act::Apply(Action::mind(slider.name(), level)));
        }
    }
    if performer.mind("pain") > 0.0 {
        ui.horizontal(|ui| {
            ui.label(dim("Where it hurts"));
            let mut hurt = actor.hurt();
            ComboBox::from_id_salt("hurt").selected_text(words(hurt.name())).show_ui(ui, |ui| {
                Hurt::ALL.into_iter().for_each(|place| _ = ui.selectable_value(&mut hurt, place, words(place.name())));
            });
            acts.extend((hurt != actor.hurt()).then_some(Act::Apply(Action::Hurt { hurt })));
        });
    }
}
