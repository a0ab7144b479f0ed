//! Saving a string or a personality under a name.

use egui::{Button, Key, TextEdit, Ui, vec2};

use crate::state::{Act, Editor, Source};
use crate::ui::theme::dim;

#[derive(Default)]
pub struct Own {
    string: String,
    personality: String,
}

impl Own {
    pub fn make_string(&mut self, ui: &mut Ui, editor: &Editor, acts: &mut Vec<Act>) {
        let source = editor.source().filter(|_| editor.recording().is_none());
        let what = match source {
            Some(Source::Pose) => "The pose that you have made becomes a posture.",
            Some(Source::Keys(..)) => "The two keys become a posture, whose amount goes from the one to the other.",
            Some(Source::Motion(..)) => "What is selected on the timeline becomes a gesture.",
            None => "First pose the body, or select a take or some keys. Or drop a string's .json file on the window.",
        };
        ui.label(dim(what).small());
        acts.extend(name_row(ui, &mut self.string, "Save string", source.is_some()).map(Act::Capture));
    }

    pub fn save_personality(&mut self, ui: &mut Ui, acts: &mut Vec<Act>) {
        acts.extend(name_row(ui, &mut self.personality, "Save as", true).map(Act::SavePersonality));
    }
}

/// Returns the name once it is entered.
fn name_row(ui: &mut Ui, name: &mut String, verb: &str, is_enabled: bool) -> Option<String> {
    let row = ui.horizontal(|ui| {
        let field = ui.add(TextEdit::singleline(name).hint_text("Name").desired_width(172.0).margin(vec2(8.0, 5.0)));
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        ui.add_enabled(is_enabled, Button::new(verb)).clicked() || is_entered && is_enabled
    });
    row.inner.then(|| std::mem::take(name))
}
