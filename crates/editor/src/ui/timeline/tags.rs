//! Tags on the timeline: what each is called, the menu that adds one, and the card that changes the selected one.

use body_language::{Level, Repertoire, Speech, Tag};
use egui::{
    Align, Align2, Area, Button, Color32, ComboBox, DragValue, Id, Layout, Order, Rect, RichText, TextEdit, Ui, vec2,
};
use world::{Action, Cue, Spot, Stop};

use crate::state::{Command, Editor, Marker, Selection, one_line};
use crate::ui::dials::{self, TAG_SLIDERS, percent, words};
use crate::ui::theme::{self, dim, quiet_button};

/// Points.
const WIDTH: f32 = 290.0;
/// Seconds: the longest that the card offers to keep a string up.
const LONGEST_HOLD: f32 = 20.0;

/// Its words, and its colour, which tells strings, gaze, speech and the rest apart.
pub fn title(cue: &Cue) -> (String, Color32) {
    let [string, gaze, speech, state] =
        [[36, 110, 160], [150, 104, 24], [40, 124, 84], [96, 104, 124]].map(|[r, g, b]| Color32::from_rgb(r, g, b));
    match &cue.action {
        Action::String { string: name, .. } => (words(name), string),
        Action::Release { release } => (format!("End {}", words(release).to_lowercase()), string),
        Action::Look { .. } => ("Look".into(), gaze),
        Action::Stop { stop: Stop::Looking } => ("Stop looking".into(), gaze),
        Action::Notice { .. } => ("Notice".into(), gaze),
        Action::Target { .. } => ("Target".into(), gaze),
        Action::Tag { of, .. } => (format!("Gaze in {}", words(of).to_lowercase()), gaze),
        Action::Say { say } => (format!("“{}”", one_line(say)), speech),
        Action::Speak { .. } => ("Sound".into(), speech),
        Action::Stop { stop: Stop::Speaking } => ("Hush".into(), speech),
        Action::Stop { .. } => ("Calm".into(), state),
        Action::Mind { mind, .. } => {
            let levels: Vec<_> = mind.iter().map(|(slider, level)| format!("{} {level:.2}", words(slider))).collect();
            (levels.join(", "), state)
        }
        Action::Hurt { hurt } => (format!("Pain in the {}", words(hurt.name()).to_lowercase()), state),
        Action::Autonomy { .. } => ("Habits".into(), state),
        Action::Personality { .. } => ("Personality".into(), state),
        _ => ("Action".into(), state),
    }
}

/// The target's name and point or, with none, the camera's.
fn target(editor: &Editor) -> (String, [f32; 3]) {
    editor.target().map_or(("camera".into(), editor.view().eye.into()), |(name, point, _)| (name, point.into()))
}

pub fn menu(ui: &mut Ui, editor: &Editor, commands: &mut Vec<Command>) {
    let menu = ui.menu_button("Add a tag", |ui| {
        let (name, spot) = (target(editor).0, Spot::To(target(editor).1));
        for (text, actions) in [
            ("A string".to_owned(), vec![Action::string("nod")]),
            ("A line of speech".to_owned(), vec![Action::say("Hello there!")]),
            ("A state of mind".to_owned(), vec![Action::mind("anxiety", 0.7)]),
            (format!("A look at the {name}"), vec![Action::Look { spot: spot.clone(), tag: Tag::default() }]),
            (format!("An action on the {name}"), vec![Action::Target { target: Some(spot) }, Action::string("reach")]),
        ] {
            commands.extend(
                ui.button(text).clicked().then(|| Command::AddTags(actions.into_iter().map(Cue::from).collect())),
            );
        }
    });
    menu.response.on_hover_text("Have the character do something at the playhead");
}

#[derive(Default)]
pub struct Card {
    /// A line as it is in its tag, and as it has been typed since.
    draft: (String, String),
}

impl Card {
    pub fn show(&mut self, ui: &Ui, scene: Rect, editor: &Editor, commands: &mut Vec<Command>) {
        let Some(marker) = editor.document().selected_marker().filter(|_| editor.recording().is_none()) else { return };
        let area = Area::new(Id::new("tag")).order(Order::Middle).pivot(Align2::LEFT_BOTTOM);
        area.fixed_pos(scene.left_bottom() + vec2(12.0, -10.0)).show(ui, |ui| {
            theme::card().show(ui, |ui| {
                ui.set_width(WIDTH);
                header(ui, editor, &marker, commands);
                let mut cue = marker.cue.clone();
                self.fields(ui, editor, &mut cue);
                if cue != marker.cue {
                    // Before the click that took the focus selects another.
                    commands.insert(0, Command::SetTag(cue));
                }
            });
        });
    }

    fn fields(&mut self, ui: &mut Ui, editor: &Editor, cue: &mut Cue) {
        let repertoire = editor.shelf().repertoire();
        let strings = repertoire.strings().filter(|string| string.level() != Level::Part).map(|string| string.name());
        let aim = |ui: &mut Ui, spot: &mut Spot| {
            let (name, target) = target(editor);
            if ui.add_enabled(*spot != Spot::To(target), Button::new(format!("Aim it at the {name}"))).clicked() {
                *spot = Spot::To(target);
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
            Action::Say { say } => self.line(ui, repertoire, say),
            Action::Autonomy { autonomy: habits } => {
                ui.horizontal_wrapped(|ui| {
                    ui.spacing_mut().button_padding.x = 6.0;
                    for habit in body_language::Habit::ALL {
                        let mut is_on = habits.contains(&habit);
                        if ui.toggle_value(&mut is_on, words(habit.name())).changed() {
                            habits.retain(|&other| other != habit);
                            habits.extend(is_on.then_some(habit));
                        }
                    }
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
        let field = ui.add(TextEdit::singleline(&mut self.draft.1).desired_width(WIDTH).margin(vec2(8.0, 5.0)));
        match Speech::parse(&self.draft.1, repertoire) {
            Err(fault) => _ = ui.label(RichText::new(fault.to_string()).color(theme::PIN).small()),
            Ok(_) if field.lost_focus() => text.clone_from(&self.draft.1),
            Ok(_) => {}
        }
    }
}

fn header(ui: &mut Ui, editor: &Editor, marker: &Marker, commands: &mut Vec<Command>) {
    let (document, &Marker { take, index, mut time, .. }) = (editor.document(), marker);
    ui.allocate_ui_with_layout(vec2(WIDTH, 24.0), Layout::right_to_left(Align::Center), |ui| {
        (ui.spacing_mut().button_padding.x, ui.spacing_mut().item_spacing.x) = (6.0, 2.0);
        let close = ui.add(quiet_button("×")).on_hover_text("Close (Esc)");
        commands.extend(close.clicked().then_some(Command::Select(Selection::Nothing)));
        let next = Some(index + 1).filter(|&next| document.markers(take).nth(next).is_some());
        for (sign, tip, index) in [("›", "The next tag", next), ("‹", "The tag before", index.checked_sub(1))] {
            let button = ui.add_enabled(index.is_some(), quiet_button(sign)).on_hover_text(tip);
            commands
                .extend(index.filter(|_| button.clicked()).map(|index| Command::Select(Selection::Tag(take, index))));
        }
        let field = DragValue::new(&mut time).range(0.0..=3600.0).speed(0.01).fixed_decimals(2).suffix(" s");
        if ui.add(field.update_while_editing(false)).changed() {
            commands.extend(document.project().map(|project| Command::MoveTag(project.frame_at(time))));
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(egui::Label::new(dim(title(&marker.cue).0)).truncate());
        });
    });
}

fn choose<'a>(ui: &mut Ui, chosen: &mut String, names: impl Iterator<Item = &'a str>) {
    ComboBox::from_id_salt("tag's name").width(WIDTH).height(320.0).selected_text(words(chosen)).show_ui(ui, |ui| {
        for name in names {
            if ui.selectable_label(name == chosen, words(name)).clicked() {
                name.clone_into(chosen);
            }
        }
    });
}
