//! The Act tab: habits, the state of mind and the strings, with the chat line and the target's card beside it.

mod chat;
mod mind;
mod own;
mod palette;
mod personality;
mod scene;
mod target;

use body_language::{Habit, Level};
use egui::{Button, CollapsingHeader, Event, Rect, RichText, ScrollArea, Ui};
use world::Action;

use super::heading;
use super::placing::Placing;
use crate::state::{Act, Actor, Command, Editor, Hint};
use crate::ui::Glass;
use crate::ui::dials::{self, words};
use crate::ui::files::Files;
use crate::ui::theme;
use chat::Chat;
use own::Own;
use palette::Palette;
use scene::Pointing;

/// Of the files that could not be read, this many are named.
const PROBLEMS_SHOWN: usize = 5;

#[derive(Default)]
pub struct ActPanel {
    palette: Palette,
    own: Own,
    chat: Chat,
    pointing: Pointing,
}

impl ActPanel {
    pub fn hints(&self, editor: &Editor) -> Option<Vec<Hint>> {
        let is_busy = editor.modifiers().grab || editor.is_pressed();
        let hints: &[_] = match editor.recording() {
            _ if self.chat.has_focus => &[("Enter", "say it"), ("Esc", "leave the line")],
            _ if self.palette.is_pointed => &[("Click", "pull"), ("Hold", "keep it up"), ("Drag", "work its amount")],
            None if !is_busy => &[
                ("Click a prop", "look at it or act on it"),
                ("Enter", "type a line"),
                ("T", "record"),
                ("Esc", "stop acting"),
                ("Drag", "orbit"),
            ],
            _ => return None,
        };
        Some(hints.iter().map(|&(keys, effect)| (keys.to_owned(), effect)).collect())
    }

    /// Answers a string's key, a click on a target or a drag of a handle, and says whether the event was one.
    pub fn take(&mut self, ui: &Ui, event: &Event, scene: Rect, props: &mut Placing, editor: &mut Editor) -> bool {
        self.chat.takes(event) || self.pointing.take(ui, event, scene, props, editor)
    }

    /// For a key that no text field or dialog wants, and for any that comes up.
    pub fn key(&mut self, event: &Event, editor: &mut Editor) {
        self.chat.key(event);
        self.palette.key(event, editor);
    }

    pub fn show(&mut self, ui: &mut Ui, editor: &Editor, commands: &mut Vec<Command>) {
        let Some(actor) = editor.actor() else { return };
        let (mut acts, repertoire) = (Vec::new(), editor.shelf().repertoire());
        self.palette.is_pointed = false;
        habits(ui, actor, &mut acts);
        ui.horizontal(|ui| {
            let calm = ui.add_enabled(editor.is_acting(), Button::new("Stop acting"));
            acts.extend(calm.on_hover_text("Stand still again, as posed (Esc)").clicked().then_some(Act::Calm));
            let freeze = ui.add_enabled(actor.is_acting(), Button::new("Keep as a pose"));
            let tip = "Stop in this very pose, face included, so that K can key it";
            acts.extend(freeze.on_hover_text(tip).clicked().then_some(Act::Freeze));
        });
        ScrollArea::vertical().id_salt("act").auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            for problem in editor.shelf().problems().iter().take(PROBLEMS_SHOWN) {
                ui.label(RichText::new(problem).color(theme::CAUTION).small());
            }
            mind::show(ui, actor, &mut acts);
            heading(ui, "Gestures");
            self.palette.show(ui, editor, Level::Gesture, &mut acts);
            heading(ui, "Modes");
            self.palette.show(ui, editor, Level::Mode, &mut acts);
            dials::number(ui, "Amount", &mut self.palette.amount, [0.05, 1.0], dials::percent)
                .on_hover_text("How hard a click or a key pulls a string");
            fold(ui, "Single strings", |ui| self.palette.show(ui, editor, Level::Single, &mut acts));
            fold(ui, "Personality", |ui| {
                personality::show(ui, actor, repertoire, &mut acts);
                self.own.save_personality(ui, &mut acts);
            });
            fold(ui, "Idle ranges", |ui| personality::idle_ranges(ui, actor, &mut acts));
            fold(ui, "Make a string", |ui| self.own.make_string(ui, editor, &mut acts));
        });
        commands.extend(acts.into_iter().map(Command::Act));
    }

    /// The chat line under the scene, and the target's card over it.
    pub fn show_beside(&mut self, ui: &mut Ui, editor: &Editor, files: &mut Files, commands: &mut Vec<Command>) {
        let Some(actor) = editor.actor() else { return };
        let mut acts = Vec::new();
        self.chat.show(ui, editor, actor, files, &mut acts);
        target::show(ui, editor, actor, &mut acts, commands);
        commands.extend(acts.into_iter().map(Command::Act));
    }

    pub(in crate::ui) fn mark(&self, glass: &Glass, editor: &Editor) {
        self.pointing.paint(glass, editor);
    }
}

fn habits(ui: &mut Ui, actor: &Actor, acts: &mut Vec<Act>) {
    let tip = |habit| match habit {
        Habit::Breath => "The chest heaves",
        Habit::Blink => "The eyes blink",
        Habit::Glance => "The head and the eyes look about",
        Habit::Shift => "The weight shifts from foot to foot",
        Habit::Idle => "Everything wanders within the idle ranges",
        _ => habit.name(),
    };
    ui.horizontal(|ui| {
        for habit in Habit::ALL {
            let mut is_on = actor.performer().has_habit(habit);
            if ui.toggle_value(&mut is_on, words(habit.name())).on_hover_text(tip(habit)).changed() {
                let others = actor.habits().into_iter().filter(|&other| other != habit);
                acts.push(Act::Apply(Action::Autonomy { autonomy: others.chain(is_on.then_some(habit)).collect() }));
            }
        }
    });
}

fn fold(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 20.0;
        CollapsingHeader::new(title).show_unindented(ui, contents);
    });
}
