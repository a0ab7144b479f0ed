//! What a panel reads, and how it asks for a change. Requests are carried out once every panel has been drawn.

use egui::{Button, Ui, Widget};

use super::files::Purpose;
use crate::scenes::Ready;
use crate::state::{Act, Command, Document, Editor, Hint};

pub enum Request {
    Command(Command),
    ChooseFile(Purpose),
    /// To the project's file. If it has none, one is asked for.
    Save,
    Export,
    Film,
    Visit(Ready),
    /// The room that the user has left.
    Join,
    /// With the Act tab open, to talk from.
    Party,
}

impl From<Command> for Request {
    fn from(command: Command) -> Request {
        Request::Command(command)
    }
}

impl From<Act> for Request {
    fn from(act: Act) -> Request {
        Command::Act(act).into()
    }
}

pub struct Context<'a> {
    pub editor: &'a Editor,
    pub document: &'a Document,
    pub requests: Vec<Request>,
    /// To show in place of the editor's own.
    pub hints: Option<&'static [Hint]>,
}

impl Context<'_> {
    pub fn send(&mut self, request: impl Into<Request>) {
        self.requests.push(request.into());
    }

    pub fn send_if(&mut self, is_wanted: bool, request: impl Into<Request>) {
        self.requests.extend(is_wanted.then(|| request.into()));
    }

    /// The first panel to offer any has the hint line.
    pub fn hint_if(&mut self, is_apt: bool, hints: &'static [Hint]) {
        self.hints = self.hints.or(is_apt.then_some(hints));
    }

    /// A plain [`Context::add`].
    pub fn button(&mut self, ui: &mut Ui, text: &str, tip: &str, request: impl Into<Request>) {
        self.add(ui, true, Button::new(text), tip, request);
    }

    /// A widget that sends `request` when it is clicked. The tip may be empty, and its Ctrl is Cmd on macOS.
    pub fn add(&mut self, ui: &mut Ui, is_enabled: bool, widget: impl Widget, tip: &str, request: impl Into<Request>) {
        let response = ui.add_enabled(is_enabled, widget);
        self.send_if(response.clicked(), request);
        if !tip.is_empty() {
            response.on_hover_text(super::keys::worded(ui, tip));
        }
    }
}
