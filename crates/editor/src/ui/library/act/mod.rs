//! The Act tab: habits, the state of mind and the strings, with the chat line and the target's card beside it.

mod chat;
pub mod company;
mod palette;
mod personality;
mod pointing;
mod target;
mod vmc;

use body_language::{Hurt, Level};
use egui::{Button, ComboBox, Event, Key, ScrollArea, Ui};
use world::Action;

use crate::state::{Act, Editor, Hint, LiveActing, Source};
use crate::ui::Context;
use crate::ui::dials::{self, words};
use crate::ui::theme::dim;
use crate::ui::widgets::{self, fold, heading, name_row};
use chat::Chat;
use palette::Palette;
use pointing::StringDrag;

const IDLE_HINTS: &[Hint] = &[
    ("Click a prop", "look at it or act on it"),
    ("Enter", "type a line"),
    ("T", "record"),
    ("Esc", "stop acting"),
    ("Drag", "orbit"),
];

#[derive(Default)]
pub struct ActPanel {
    pub chat: Chat,
    pub drag: Option<StringDrag>,
    palette: Palette,
    vmc: vmc::VmcPanel,
    /// For the next of each that is saved.
    string_name: String,
    personality_name: String,
    idiolect_name: String,
}

impl ActPanel {
    /// A key is heard if it `is_ours`. A string that is held is let go wherever the keyboard has gone since.
    pub fn key(&mut self, event: &Event, is_ours: bool, editor: &mut Editor) {
        self.chat.wants_focus |= is_ours && matches!(event, Event::Key { key: Key::Enter, pressed: true, .. });
        self.palette.key(event, is_ours, editor);
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        let Some(actor) = cx.editor.actor() else { return };
        cx.hint_if(self.chat.has_focus, &[("Enter", "say it"), ("Esc", "leave the line")]);
        let mut autonomy = actor.habits();
        ui.horizontal(|ui| dials::habits(ui, &mut autonomy));
        cx.send_if(autonomy != actor.habits(), Act::Apply(Action::Autonomy { autonomy }));
        ui.horizontal(|ui| {
            cx.add(
                ui,
                cx.editor.is_acting(),
                Button::new("Stop acting"),
                "Stand still again, as posed (Esc)",
                Act::Calm,
            );
            let tip = "Stop in this very pose, face included, so that K can key it";
            cx.add(ui, actor.is_acting(), Button::new("Keep as a pose"), tip, Act::Freeze);
        });
        ScrollArea::vertical().id_salt("act").auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            widgets::problems(ui, cx.editor.shelf().problems());
            // With others about, it comes first.
            if cx.document.has_company() {
                heading(ui, "Company");
                company::show(ui, cx);
            }
            mind(ui, cx, actor);
            heading(ui, "Gestures");
            self.palette.show(ui, cx, actor, Level::Gesture);
            heading(ui, "Modes");
            self.palette.show(ui, cx, actor, Level::Mode);
            dials::number(ui, "Amount", &mut self.palette.amount, [0.05, 1.0], dials::percent)
                .on_hover_text("How hard a click or a key pulls a string");
            fold(ui, "Single strings", |ui| self.palette.show(ui, cx, actor, Level::Single));
            let mut own = actor.performer().personality().clone();
            fold(ui, "Personality", |ui| {
                personality::show(ui, &mut own, cx.editor.shelf().repertoire());
                let name = name_row(ui, &mut self.personality_name, "Save as", "Keep it for any character", true);
                name.into_iter().for_each(|name| cx.send(Act::SavePersonality(name)));
            });
            fold(ui, "Idle ranges", |ui| personality::idle_ranges(ui, &mut own, actor));
            if own != *actor.performer().personality() {
                cx.send(Act::Apply(Action::Personality { personality: world::Given::Inline(own.into()) }));
            }
            if !cx.document.has_company() {
                fold(ui, "Company", |ui| company::show(ui, cx));
            }
            fold(ui, "Way of talking", |ui| company::idiolects(ui, cx, actor, &mut self.idiolect_name));
            if cx.editor.host().is_desktop() {
                fold(ui, "Tracking (VMC)", |ui| self.vmc.show(ui, cx));
            }
            fold(ui, "Make a string", |ui| self.make_string(ui, cx));
        });
    }

    /// The chat line under the scene, and the target's card over it.
    pub fn show_beside(&mut self, ui: &mut Ui, cx: &mut Context) {
        let Some(actor) = cx.editor.actor() else { return };
        self.chat.show(ui, cx, actor);
        target::show(ui, cx, actor);
        let is_busy = cx.editor.recording().is_some() || cx.editor.modifiers().grab || cx.editor.is_pressed();
        cx.hint_if(!is_busy, IDLE_HINTS);
    }

    fn make_string(&mut self, ui: &mut Ui, cx: &mut Context) {
        let source = cx.editor.source().filter(|_| cx.editor.recording().is_none());
        let what = match source {
            Some(Source::Pose) => "The pose that you have made becomes a posture.",
            Some(Source::Keys(..)) => "The two keys become a posture, whose amount goes from the one to the other.",
            Some(Source::Motion(..)) => "What is selected on the timeline becomes a gesture.",
            None => "First pose the body, or select a take or some keys. Or drop a string's .json file on the window.",
        };
        ui.label(dim(what).small());
        let name = name_row(ui, &mut self.string_name, "Save string", "Keep it for any character", source.is_some());
        name.into_iter().for_each(|name| cx.send(Act::Capture(name)));
    }
}

fn mind(ui: &mut Ui, cx: &mut Context, actor: &LiveActing) {
    let (performer, mut hurt) = (actor.performer(), actor.hurt());
    widgets::title_row(ui, dim("State of mind"), |ui| {
        ui.label(dim(format!("Walking speed × {:.2}", performer.walking_speed())).small())
            .on_hover_text("How fast a game should have it walk in this state. The viewer's clips keep their speed");
    });
    for slider in performer.repertoire().sliders() {
        let mut level = performer.mind(slider.name());
        let name = dials::number(ui, &words(slider.name()), &mut level, [0.0, 1.0], |level| format!("{level:.2}"));
        if name.on_hover_text("Click the name to make it neutral again").clicked() {
            level = slider.neutral();
        }
        cx.send_if(level != performer.mind(slider.name()), Act::Apply(Action::mind(slider.name(), level)));
    }
    if performer.mind("pain") > 0.0 {
        ui.horizontal(|ui| {
            ui.label(dim("Where it hurts"));
            widgets::choose(ui, ComboBox::from_id_salt("hurt"), &mut hurt, Hurt::ALL, |place| words(place.name()));
        });
        cx.send_if(hurt != actor.hurt(), Act::Apply(Action::Hurt { hurt }));
    }
}
