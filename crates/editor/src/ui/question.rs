//! What must be decided or waited for before all else.

use std::task::Poll;
use std::time::Duration;

use egui::{Align, Button, Color32, Id, Label, Layout, Modal, ProgressBar, RichText, TextWrapMode, Ui};
use rig_io::Kept;

use super::files::Purpose;
use super::{Context, Request, theme, widgets};
use crate::host::FileChooser;
use crate::state::{Answer, Command, Editor, Question, file_name};

/// Points.
const WIDTH: f32 = 420.0;
const CHANGED: &str =
    "It has changed on disk since you opened it, perhaps in another window. Replacing it loses those changes.";

/// A question waits while a file is being chosen for it.
pub fn show(ui: &Ui, cx: &mut Context, is_choosing: bool) {
    if let Some(done) = cx.editor.reduction() {
        return card(ui, "Turning into keys", |ui| {
            ui.add(ProgressBar::new(done).desired_height(8.0));
            cx.button(ui, "Cancel", "", Command::Cancel);
        });
    }
    let Some(question) = cx.editor.question().filter(|_| !is_choosing) else { return };
    cx.requests.extend(put(ui, question, cx.editor));
}

/// Gives the reply, once one is chosen. The first is the usual one, which Enter gives.
pub fn ask<T>(ui: &Ui, title: &str, text: &str, error: Option<&str>, replies: Vec<(&str, T)>) -> Option<T> {
    let mut chosen = None;
    card(ui, title, |ui| {
        ui.add(Label::new(theme::dim(text)).wrap());
        error.map(|error| ui.add(Label::new(RichText::new(error).color(theme::PIN)).wrap()));
        let is_entered = theme::is_entered(ui);
        chosen = buttons(ui, replies, is_entered);
    });
    chosen
}

/// Asks only for a file's name, where the host has no folder but its root.
pub fn name_file(title: String, mut name: String) -> FileChooser {
    let mut is_new = true;
    Box::new(move |ui| {
        let mut reply = ui.input(|input| input.key_pressed(egui::Key::Escape)).then_some(false);
        card(ui, &title, |ui| {
            let field = ui.add(widgets::text_field(&mut name, "Name", f32::INFINITY));
            // The Enter that opened it must not close it.
            let is_entered = !std::mem::take(&mut is_new) && (widgets::is_submitted(&field) || theme::is_entered(ui));
            reply = reply.or(buttons(ui, vec![("Download", true), ("Cancel", false)], is_entered));
        });
        let name = name.trim().replace(['/', '\\'], "-");
        match reply {
            Some(true) if !name.is_empty() => Poll::Ready(Some(format!("/{name}").into())),
            Some(false) => Poll::Ready(None),
            _ => Poll::Pending,
        }
    })
}

fn buttons<T>(ui: &mut Ui, replies: Vec<(&str, T)>, is_entered: bool) -> Option<T> {
    ui.add_space(8.0);
    let (mut chosen, layout) = (None, Layout::right_to_left(Align::Center).with_main_wrap(true));
    ui.allocate_ui_with_layout([ui.available_width(), 28.0].into(), layout, |ui| {
        for (index, (text, reply)) in replies.into_iter().enumerate() {
            if ui.add(Button::new(text).selected(index == 0).wrap_mode(TextWrapMode::Extend)).clicked()
                || index == 0 && is_entered
            {
                chosen = Some(reply);
            }
        }
    });
    chosen
}

fn card(ui: &Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    let modal = Modal::new(Id::new("question")).backdrop_color(Color32::from_black_alpha(130));
    modal.frame(theme::card().inner_margin(20)).show(ui, |ui| {
        ui.set_width(super::layout::dialog_width(ui, WIDTH));
        ui.add(Label::new(RichText::new(title).size(18.0)).wrap());
        contents(ui);
    });
}

fn put(ui: &Ui, question: &Question, editor: &Editor) -> Option<Request> {
    let error = editor.notice().filter(|notice| notice.is_error).map(|notice| &*notice.text);
    let ask = |title: &str, text: &str, replies| ask(ui, title, text, error, replies);
    let answer = |text, answer| (text, Request::from(Command::Answer(answer)));
    let cancel = |text| (text, Request::from(Command::Cancel));
    match question {
        Question::Unsaved(_) => {
            let text = match editor.document().work.as_ref().and_then(|work| work.file()) {
                Some(file) => &format!("{} has changes that are not saved.", file_name(&file)),
                None => "It has not been saved yet.",
            };
            let discard = answer("Don't save", Answer::Discard);
            ask("Save your animation?", text, vec![("Save", Request::Save), cancel("Cancel"), discard])
        }
        Question::Replace { file, reason, .. } => {
            let text = if *reason == Kept::Changed { CHANGED } else { "There is a file of that name already." };
            let save_as = ("Save as…", Request::ChooseFile(Purpose::SaveProject));
            let replies = vec![save_as, cancel("Cancel"), answer("Replace it", Answer::Replace)];
            ask(&format!("Replace {}?", file_name(file)), text, replies)
        }
        Question::Recover(recovery) => {
            let what = recovery.origin.as_ref().map_or("your animation".to_owned(), |origin| file_name(&origin.path));
            let text = format!("Marionette stopped before {what} was saved. It kept a copy {}.", ago(recovery.age));
            let discard = answer("Discard it", Answer::Discard);
            ask("Recover your unsaved work?", &text, vec![answer("Recover", Answer::Open), cancel("Not now"), discard])
        }
        Question::Missing(file, opening) => {
            let text = match editor.host().is_desktop() {
                true => format!("The project uses {}, which is no longer there. Your keys are safe.", file.display()),
                false => "The project uses it, and a page has only the files that it is given.".to_owned(),
            };
            let mut replies = vec![("Find it…", Request::ChooseFile(Purpose::Find(file.clone()))), cancel("Cancel")];
            replies.extend(opening.can_forgo(file).then(|| answer("Open without it", Answer::Discard)));
            ask(&format!("Where is {}?", file_name(file)), &text, replies)
        }
        Question::CharacterOrClip(model) => {
            let shown = editor.document().model.name();
            let text = format!("It has a character, and animation that can be played on {shown}.");
            let (open, play) = (answer("Open the character", Answer::Open), answer("Play its animation", Answer::Play));
            ask(&format!("Open {}?", model.name()), &text, vec![open, play, cancel("Cancel")])
        }
    }
}

fn ago(age: Duration) -> String {
    match age.as_secs() / 60 {
        0..2 => "a moment ago".to_owned(),
        minutes @ 2..120 => format!("{minutes} minutes ago"),
        minutes @ 120..2880 => format!("{} hours ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}
