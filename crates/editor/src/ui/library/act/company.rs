//! Others to talk to, each one's manners, and the shelf of idiolects.

use body_language::Worn;
use egui::{Button, ComboBox, Ui, vec2};
use world::{Action, Culture, Given};

use crate::state::{Act, Command, Editor, LiveActing};
use crate::ui::dials::{self, percent, words};
use crate::ui::theme::dim;
use crate::ui::widgets::{self, name_row};
use crate::ui::{Context, Glass, marks};

pub fn show(ui: &mut Ui, cx: &mut Context) {
    let (is_talking, is_free, mut options) =
        (cx.editor.is_talking(), cx.editor.recording().is_none(), cx.editor.options());
    ui.horizontal(|ui| {
        cx.add(
            ui,
            is_free,
            Button::new("Party"),
            "Add three guests, and walk up to them. It is recorded as a take",
            Command::Party,
        );
        cx.add(ui, is_talking, Button::new("Leave"), "Say goodbye and walk off, which ends the take", Command::Leave);
        ui.toggle_value(&mut options.small_talk, "Small talk")
            .on_hover_text("The others chat by themselves, and answer you");
    });
    cx.send_if(options != cx.editor.options(), Command::SetOptions(options));
    for (role, member) in cx.document.cast().enumerate() {
        let Some(actor) = cx.editor.actor_of(role) else { continue };
        let (mut attitude, mut culture) = (actor.attitude(), actor.culture().clone());
        widgets::title_row(ui, dim(format!("{}  {}", role + 1, member.model.name())), |ui| {
            if role != cx.document.number() {
                cx.button(ui, "Join", "Walk up, greet and talk. It is recorded as a take", Command::Join(role));
            }
            let cultures = Culture::built_in().iter().chain(cx.editor.shelf().cultures()).cloned();
            widgets::choose(ui, ComboBox::from_id_salt(("culture", role)).width(90.0), &mut culture, cultures, |it| {
                words(it.name())
            })
            .on_hover_text("Its culture: how it greets, how near it stands, and how much it looks");
        });
        dials::number(ui, "Attitude", &mut attitude, [-1.0, 1.0], feeling);
        cx.send_if(attitude != actor.attitude(), Act::SetFor(role, Action::Attitude { attitude, toward: None }));
        if culture != *actor.culture() {
            let is_built_in = Culture::built_in().contains(&culture);
            let culture = if is_built_in { Given::Named(culture.name().to_owned()) } else { Given::Inline(culture) };
            cx.send(Act::SetFor(role, Action::Culture { culture }));
        }
    }
}

fn feeling(attitude: f32) -> String {
    let word = [(0.75, "fond"), (-0.04, "polite"), (-0.24, "cool")].into_iter().find(|it| attitude >= it.0);
    word.map_or("hostile", |it| it.1).to_owned()
}

/// `name` is for the next that is learned.
pub fn idiolects(ui: &mut Ui, cx: &mut Context, actor: &LiveActing, name: &mut String) {
    let (mut worn, mut chameleon) = (actor.performer().idiolect().cloned(), actor.chameleon());
    let shelf = [None].into_iter().chain(cx.editor.shelf().idiolects().iter().cloned().map(Some));
    let title =
        |worn: &Option<Worn>| worn.as_ref().map_or("Built-in gestures".to_owned(), |it| words(&it.idiolect().name));
    widgets::choose(ui, ComboBox::from_id_salt("idiolect").width(ui.available_width()), &mut worn, shelf, title);
    if worn.as_ref() != actor.performer().idiolect() {
        cx.send(Act::Apply(Action::Idiolect { idiolect: worn.map(Given::Inline) }));
    }
    dials::number(ui, "Chameleon", &mut chameleon, [0.0, 1.0], percent)
        .on_hover_text("How far it picks up the way of talking of those whom it listens to");
    cx.send_if(chameleon != actor.chameleon(), Act::Apply(Action::Chameleon { chameleon }));
    let how = "It learns from the selected take, or else the whole timeline, with its voice. With no name, the one that \
               it wears learns on.";
    ui.label(dim(how).small());
    let name = name_row(ui, name, "Watch me and learn", "Keep it for any character", cx.editor.recording().is_none());
    name.into_iter().for_each(|name| cx.send(Act::WatchAndLearn(name)));
}

/// What is being said, over its speaker's head.
pub fn captions(glass: &Glass, editor: &Editor) {
    let said = editor.captions().into_iter().map(|(text, head)| (glass.origin + vec2(head.x, head.y), text.to_owned()));
    marks::speech(&glass.painter, said);
}
