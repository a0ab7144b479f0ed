//! Tags on the timeline: what each is called, the menu that adds one, and the card that changes the selected one.

use body_language::{Level, Repertoire, Speech, Tag};
use egui::{Align2, Button, Color32, ComboBox, Rect, RichText, Ui};
use world::{Action, Cue, Spot, Stop};

use super::transport::seconds_field;
use crate::state::{Command, Editor, Marker, Selection, one_line};
use crate::ui::dials::{self, TAG_SLIDERS, percent, words};
use crate::ui::files::Purpose;
use crate::ui::theme::{self, dim, quiet_button};
use crate::ui::widgets::{self, CARD_WIDTH};
use crate::ui::{Context, Request};

/// Seconds: the longest that the card offers to keep a string up.
const LONGEST_HOLD: f32 = 20.0;
/// m/s: the speeds that it offers for a walk.
const SLOWEST: f32 = 0.3;
const FASTEST: f32 = 5.0;

/// Its words, and its colour, which tells walks, strings, gaze, speech and the rest apart.
pub fn title(cue: &Cue) -> (String, Color32) {
    let [legs, string, gaze, speech, state] =
        [[128, 72, 150], [36, 110, 160], [150, 104, 24], [40, 124, 84], [96, 104, 124]]
            .map(|[r, g, b]| Color32::from_rgb(r, g, b));
    match &cue.action {
        Action::String { string: name, .. } => (words(name), string),
        Action::Release { release } => (format!("End {}", words(release).to_lowercase()), string),
        Action::Look { .. } => ("Look".into(), gaze),
        Action::Stop { stop: Stop::Looking } => ("Stop looking".into(), gaze),
        Action::Notice { .. } => ("Notice".into(), gaze),
        Action::Target { .. } => ("Target".into(), gaze),
        Action::Tag { of, .. } => (format!("Gaze in {}", words(of).to_lowercase()), gaze),
        Action::Say { say, .. } => (format!("“{}”", one_line(say)), speech),
        Action::Speak { .. } => ("Voice".into(), speech),
        Action::Stop { stop: Stop::Speaking } => ("Hush".into(), speech),
        Action::Walk { .. } => ("Walk".into(), legs),
        Action::Steer { .. } => ("Steer".into(), legs),
        Action::Sit { .. } => ("Sit".into(), legs),
        Action::Stand { .. } => ("Stand up".into(), legs),
        Action::Stop { stop: Stop::Walking } => ("Stop".into(), legs),
        Action::Stop { stop: Stop::Company } => ("Withdraw".into(), state),
        Action::Stop { .. } => ("Calm".into(), state),
        Action::Mind { mind, .. } => {
            let levels: Vec<_> = mind.iter().map(|(slider, level)| format!("{} {level:.2}", words(slider))).collect();
            (levels.join(", "), state)
        }
        Action::Hurt { hurt } => (format!("Pain in the {}", words(hurt.name()).to_lowercase()), state),
        Action::Autonomy { .. } => ("Habits".into(), state),
        Action::Personality { .. } => ("Personality".into(), state),
        Action::Idiolect { .. } => ("Idiolect".into(), state),
        Action::Approach { approach, .. } => (format!("Join {}", one_line(approach)), legs),
        Action::Leave { .. } => ("Leave".into(), legs),
        Action::Attitude { attitude, .. } => (format!("Attitude {attitude:.1}"), state),
        Action::Culture { .. } => ("Culture".into(), state),
        Action::Activity { .. } => ("Activity".into(), state),
        Action::Chameleon { chameleon } => (format!("Chameleon {chameleon:.1}"), state),
        Action::Bml { .. } => ("BML".into(), string),
        Action::Fml { .. } => ("FML".into(), string),
        _ => ("Action".into(), state),
    }
}

/// The target's name and point or, with none, the camera's.
fn target(editor: &Editor) -> (String, Spot) {
    let (name, point, _) = editor.target().unwrap_or(("camera".into(), editor.view().eye, false));
    (name, Spot::To(point.into()))
}

pub fn menu(ui: &mut Ui, cx: &mut Context) {
    let menu = ui.menu_button("Add a tag", |ui| {
        let (name, spot) = target(cx.editor);
        for (text, actions) in [
            ("A string".to_owned(), vec![Action::string("nod")]),
            ("A line of speech".to_owned(), vec![Action::say("Hello there!")]),
            ("A state of mind".to_owned(), vec![Action::mind("anxiety", 0.7)]),
            (format!("A look at the {name}"), vec![Action::Look { spot: spot.clone(), tag: Tag::default() }]),
            (format!("An action on the {name}"), vec![Action::Target { target: Some(spot) }, Action::string("reach")]),
        ] {
            cx.button(ui, &text, "", Command::AddTags(actions.into_iter().map(Cue::from).collect()));
        }
        cx.button(ui, "A voice from a file…", "", Request::ChooseFile(Purpose::Voice));
    });
    menu.response.on_hover_text("Have the character do something at the playhead");
}

#[derive(Default)]
pub struct TagCard {
    /// A line as it is in its tag, and as it has been typed since.
    draft: (String, String),
}

impl TagCard {
    pub fn show(&mut self, ui: &Ui, cx: &mut Context, scene: Rect) {
        let Some(marker) = cx.document.selected_marker().filter(|_| cx.editor.recording().is_none()) else { return };
        widgets::card(ui, "tag", scene, Align2::LEFT_BOTTOM, |ui| {
            widgets::title_row(ui, dim(title(&marker.cue).0), |ui| buttons(ui, cx, &marker));
            let mut cue = marker.cue.clone();
            self.fields(ui, cx.editor, &mut cue);
            if cue != marker.cue {
                // Before the click that took the focus selects another.
                cx.requests.insert(0, Command::SetTag(cue).into());
            }
        });
    }

    fn fields(&mut self, ui: &mut Ui, editor: &Editor, cue: &mut Cue) {
        let repertoire = editor.shelf().repertoire();
        let strings = repertoire.strings().filter(|string| string.level() != Level::Part).map(|string| string.name());
        let aim = |ui: &mut Ui, spot: &mut Spot| {
            let (name, target) = target(editor);
            if ui.add_enabled(*spot != target, Button::new(format!("Aim it at the {name}"))).clicked() {
                *spot = target;
            }
        };
        match &mut cue.action {
            Action::String { string, amount, .. } => {
                choose(ui, string, strings);
                dials::number(ui, "Amount", amount, [0.0, 1.0], percent);
                let before = cue.until.unwrap_or(0.0) as f32;
                let mut lasts = before;
                dials::number(ui, "Lasts", &mut lasts, [0.0, LONGEST_HOLD], |seconds| match seconds {
                    0.0 => "as usual".into(),
                    _ if f64::from(seconds) >= Cue::NEVER => "until ended".into(),
                    _ => format!("{seconds:.1} s"),
                });
                cue.until = if lasts == before { cue.until } else { (lasts > 0.0).then_some(lasts.into()) };
            }
            Action::Walk { walk, speed, .. } => {
                let mut pace = speed.unwrap_or(0.0);
                dials::number(ui, "Speed", &mut pace, [0.0, FASTEST], |pace| match pace {
                    ..SLOWEST => "as its mood".into(),
                    _ => format!("{pace:.1} m/s"),
                });
                *speed = Some(pace).filter(|&pace| pace >= SLOWEST || Some(pace) == *speed);
                if walk.len() > 1 && ui.button("Go straight there").clicked() {
                    walk.drain(..walk.len() - 1);
                }
            }
            Action::Release { release } => choose(ui, release, strings),
            Action::Mind { mind, .. } => {
                for (index, (mut slider, mut level)) in std::mem::take(mind).into_iter().enumerate() {
                    ui.push_id(index, |ui| {
                        choose(ui, &mut slider, repertoire.sliders().map(|slider| slider.name()));
                        dials::number(ui, "Level", &mut level, [0.0, 1.0], |level| format!("{level:.2}"));
                    });
                    mind.insert(slider, level);
                }
            }
            Action::Look { spot, tag } => {
                dials::gaze(ui, tag, &TAG_SLIDERS);
                aim(ui, spot);
            }
            Action::Tag { tag, .. } => dials::gaze(ui, tag, &TAG_SLIDERS),
            Action::Target { target: Some(spot) } | Action::Notice { notice: spot } => aim(ui, spot),
            Action::Say { say, .. } => self.line(ui, repertoire, say),
            Action::Autonomy { autonomy: habits } => {
                ui.horizontal_wrapped(|ui| {
                    ui.spacing_mut().button_padding.x = 6.0;
                    dials::habits(ui, habits);
                });
            }
            _ => {}
        }
    }

    /// The text is taken when the field is left, if it can be said.
    fn line(&mut self, ui: &mut Ui, repertoire: &Repertoire, text: &mut String) {
        if self.draft.0 != *text {
            self.draft = (text.clone(), text.clone());
        }
        let field = ui.add(widgets::text_field(&mut self.draft.1, "", CARD_WIDTH));
        match Speech::parse(&self.draft.1, repertoire) {
            Err(fault) => _ = ui.label(RichText::new(fault.to_string()).color(theme::PIN).small()),
            Ok(_) if field.lost_focus() => text.clone_from(&self.draft.1),
            Ok(_) => {}
        }
    }
}

/// From the right.
fn buttons(ui: &mut Ui, cx: &mut Context, &Marker { take, index, mut time, .. }: &Marker) {
    (ui.spacing_mut().button_padding.x, ui.spacing_mut().item_spacing.x) = (6.0, 2.0);
    let select = |index| Command::Select(Selection::Tag(take, index));
    let has_next = cx.document.markers(take).nth(index + 1).is_some();
    cx.add(ui, true, quiet_button("×"), "Close (Esc)", Command::Select(Selection::Nothing));
    cx.add(ui, has_next, quiet_button("›"), "The next tag", select(index + 1));
    cx.add(ui, index > 0, quiet_button("‹"), "The tag before", select(index.saturating_sub(1)));
    if let (true, Some(project)) = (seconds_field(ui, &mut time).changed(), cx.document.project()) {
        cx.send(Command::MoveTag(project.frame_at(time)));
    }
}

fn choose<'a>(ui: &mut Ui, chosen: &mut String, names: impl Iterator<Item = &'a str>) {
    let list = ComboBox::from_id_salt("tag's name").width(CARD_WIDTH).height(320.0);
    widgets::choose(ui, list, chosen, names.map(String::from), |name| words(name));
}
